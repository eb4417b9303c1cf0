//! Turns HLSL's and files' names into Rust identifiers. Any text gives a valid one, and no two
//! names in a scope give the same.

use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Snake,
    Upper,
    Camel,
    /// As in HLSL, for names that differ only in their case or underscores.
    Verbatim,
}

fn is_keyword(name: &str) -> bool {
    #[rustfmt::skip]
    const KEYWORDS: &[&str] = &[
        "Self", "_", "abstract", "as", "async", "await", "become", "box", "break", "const",
        "continue", "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for",
        "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut",
        "override", "priv", "pub", "ref", "return", "self", "static", "struct", "super", "trait",
        "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while",
        "yield",
    ];
    name.len() <= 8 && KEYWORDS.contains(&name)
}

pub fn convert(text: &str, case: Case) -> String {
    let mut name = String::with_capacity(text.len() + 4);
    let bytes = text.as_bytes();
    let mut in_word = false;
    for (at, character) in text.char_indices() {
        if !character.is_alphanumeric() && (case, character) != (Case::Verbatim, '_') {
            in_word = false;
            continue;
        }
        let starts = !in_word || (case != Case::Verbatim && starts_word(bytes, at));
        if starts && !name.is_empty() && case != Case::Camel {
            name.push('_');
        }
        in_word = true;
        let letter = if character.is_ascii() { character } else { 'u' };
        name.push(match case {
            Case::Verbatim => letter,
            Case::Upper => letter.to_ascii_uppercase(),
            Case::Camel if starts => letter.to_ascii_uppercase(),
            Case::Snake | Case::Camel => letter.to_ascii_lowercase(),
        });
        if letter != character {
            let digits = format!("{:x}", u32::from(character));
            name += &if case == Case::Upper { digits.to_uppercase() } else { digits };
        }
    }
    match name.bytes().next() {
        None => convert("unnamed", case),
        Some(b'0'..=b'9') => format!("_{name}"),
        _ if is_keyword(&name) => name + "_",
        _ => name,
    }
}

/// Words start at the capitals of `fooBar`, `CSMain` and `blur2CS`, but not at that of `tex2D`.
fn starts_word(text: &[u8], at: usize) -> bool {
    text[at].is_ascii_uppercase()
        && (text[at - 1].is_ascii_lowercase()
            || text.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            || (text[at - 1].is_ascii_digit() && text[at] != b'D'))
}

/// The names that one Rust module, struct or enum has given out.
#[derive(Clone, Default)]
pub struct Scope {
    reserved: &'static [&'static str],
    taken: FxHashSet<String>,
}

impl Scope {
    pub fn reserving(reserved: &'static [&'static str]) -> Self {
        Self { reserved, ..Self::default() }
    }

    /// For a module, whose items must not hide what generated code refers to.
    #[rustfmt::skip]
    pub fn of_module() -> Self {
        Self::reserving(&[
            "bool", "str", "usize", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32",
            "f64", "hlsl", "bindings", "root", "exports", "variant", "value", "index", "excluded", "dxil",
            "Variant", "Option", "Some", "None",
        ])
    }

    /// Names all `items` at once. Those that want the same name all go on to their next
    /// candidate, so no name depends on the order of declarations. A number is the last resort.
    pub fn assign<T>(
        &mut self,
        items: &[T],
        rounds: usize,
        candidate: impl Fn(&T, usize) -> String,
    ) -> Vec<String> {
        let mut names = vec![String::new(); items.len()];
        let mut waiting: Vec<usize> = (0..items.len()).collect();
        self.taken.reserve(items.len());
        for round in 0..rounds {
            if waiting.is_empty() {
                break;
            }
            waiting.iter().for_each(|&at| names[at] = candidate(&items[at], round));
            let mut is_sole = are_sole(waiting.iter().map(|&at| &names[at])).into_iter();
            waiting.retain(|&at| !(is_sole.next() == Some(true) && self.reserve(&names[at])));
        }
        for at in waiting {
            names[at] = self.fresh(candidate(&items[at], 0));
        }
        names
    }

    /// Converts each name, keeping HLSL's spelling where two would become one.
    pub fn convert_all(&mut self, names: &[impl AsRef<str>], case: Case) -> Vec<String> {
        self.assign(names, 2, |name, round| convert(name.as_ref(), [case, Case::Verbatim][round]))
    }

    /// As [`Self::convert_all`], for names with a label that tells equal ones apart.
    pub fn convert_labelled(&mut self, names: &[(&str, &str)], case: Case) -> Vec<String> {
        self.assign(names, 3, |(name, label), round| match round {
            0 => convert(name, case),
            _ => convert(&format!("{name} {label}"), [case, Case::Verbatim][round - 1]),
        })
    }

    /// Gives whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        !self.reserved.contains(&name) && self.taken.insert(name.to_owned())
    }

    /// `name` if it is free, and otherwise with a number.
    pub fn fresh(&mut self, name: String) -> String {
        if self.reserve(&name) {
            return name;
        }
        let mut numbered = (2..).map(|number| format!("{name}_{number}"));
        numbered.find(|unique| self.reserve(unique)).expect("the numbers do not end")
    }
}

/// For each key, whether no other is equal to it.
pub fn are_sole<T: Eq + Hash>(keys: impl ExactSizeIterator<Item = T>) -> Vec<bool> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(keys.len(), FxBuildHasher);
    let mut is_sole = vec![true; keys.len()];
    for (index, key) in keys.enumerate() {
        let first = *firsts.entry(key).or_insert(index);
        if first != index {
            (is_sole[first], is_sole[index]) = (false, false);
        }
    }
    is_sole
}

/// Help for a name that is none of `known`.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let distance = |each: &str| strsim::osa_distance(&name.to_lowercase(), &each.to_lowercase());
    match known.iter().min_by_key(|each| distance(each)) {
        None => "there are none".to_owned(),
        Some(nearest) if distance(nearest) <= name.len().div_ceil(3) || known.len() > 16 => {
            format!("did you mean '{nearest}'?")
        }
        Some(_) => format!("the choices are {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_an_identifier() {
        for (text, expected) in [
            ("g_fooBar", "g_foo_bar G_FOO_BAR GFooBar"),
            ("CSMain", "cs_main CS_MAIN CsMain"),
            ("tex2DArray", "tex2d_array TEX2D_ARRAY Tex2dArray"),
            ("Blur2CS", "blur2_cs BLUR2_CS Blur2Cs"),
            ("2d-blur", "_2d_blur _2D_BLUR _2dBlur"),
            ("ns::Pair<float, 3>", "ns_pair_float_3 NS_PAIR_FLOAT_3 NsPairFloat3"),
            ("self", "self_ SELF Self_"),
            ("$Globals", "globals GLOBALS Globals"),
            ("é", "ue9 UE9 Ue9"),
            ("*/\"", "unnamed UNNAMED Unnamed"),
        ] {
            let names = [Case::Snake, Case::Upper, Case::Camel].map(|case| convert(text, case));
            assert_eq!(names.join(" "), expected);
        }
    }

    #[test]
    fn names_that_collide_keep_their_spelling_in_any_order() {
        let convert = |names| Scope::default().convert_all(names, Case::Snake);
        assert_eq!(convert(&["fooBar", "foo_bar", "Other"]), ["fooBar", "foo_bar", "other"]);
        assert_eq!(convert(&["foo_bar", "Other", "fooBar"]), ["foo_bar", "other", "fooBar"]);
        assert_eq!(convert(&["a.b", "a::b", "a_b_2"]), ["a_b", "a_b_3", "a_b_2"]);
    }
}
