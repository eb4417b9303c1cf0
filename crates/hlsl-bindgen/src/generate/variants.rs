//! The typed key of a shader's variants, and items whose value depends on it.

use std::fmt::Display;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::code::{Code, Grouped, Quoted, list};
use super::names::{Case, Scope, convert};
use crate::{AxisValue, Module};

pub struct Key {
    fields: Vec<KeyField>,
    default: Vec<usize>,
    /// The variant that each value of `Variant::index` stands for, unless it is excluded.
    table: Vec<Option<usize>>,
}

struct KeyField {
    define: String,
    name: String,
    /// `None` for a `bool`.
    enum_name: Option<String>,
    choices: Vec<Choice>,
    /// What it adds to the index with each step.
    weight: usize,
}

struct Choice {
    /// As it is defined in HLSL.
    text: String,
    /// A `bool`, or the name of an enumerator.
    name: String,
    /// Its value as a `usize`.
    ordinal: usize,
}

/// An item that is a constant if all variants agree on it, and otherwise a function.
pub struct Varying<'a> {
    pub constant: &'a str,
    pub function: &'a str,
    pub ty: &'a str,
    /// The path of the module that has `Variant`, ending in `::` unless it is this one.
    pub key_path: &'a str,
    /// Makes it a function wherever there are variants.
    pub keyed: bool,
}

fn words(value: &AxisValue) -> String {
    match value {
        AxisValue::Bool(value) => value.to_string(),
        AxisValue::Int(value) => value.to_string(),
        AxisValue::Text(text) => text.clone(),
    }
}

fn choices(values: &[AxisValue], is_bool: bool) -> Vec<Choice> {
    let texts: Vec<String> = values.iter().map(words).collect();
    let pronounceable = texts.iter().map(|text| match text.bytes().next() {
        Some(b'-') => format!("minus {text}"),
        Some(b'0'..=b'9') => format!("v{}", text.replace('.', " point ")),
        _ => text.clone(),
    });
    let names = Scope::default().convert_all(&pronounceable.collect::<Vec<_>>(), Case::Camel);
    let choice = |(ordinal, (text, name)): (usize, (String, String))| match is_bool {
        true => Choice { name: text.clone(), ordinal: usize::from(text == "true"), text },
        false => Choice { text, name, ordinal },
    };
    texts.into_iter().zip(names).enumerate().map(choice).collect()
}

impl KeyField {
    fn len(&self) -> usize {
        if self.enum_name.is_some() { self.choices.len() } else { 2 }
    }

    fn expression(&self, choice: &Choice) -> String {
        match &self.enum_name {
            Some(name) => format!("{name}::{}", choice.name),
            None => choice.name.clone(),
        }
    }

    /// Its value at `index`.
    fn decoded(&self) -> String {
        let mut ordinal = String::from("index");
        if self.weight > 1 {
            ordinal += &format!(" / {}", Grouped(self.weight));
        }
        let all = list(self.choices.iter().map(|choice| self.expression(choice)));
        match (&self.enum_name, self.len()) {
            (None, _) => format!("{ordinal} % 2 == 1"),
            (_, 1) => all,
            (_, length) => format!("[{all}][{ordinal} % {length}]"),
        }
    }
}

impl Key {
    pub fn new(module: &Module) -> Self {
        let defines: Vec<&str> = module.axes.iter().map(|axis| axis.define.as_str()).collect();
        let names = Scope::default().convert_all(&defines, Case::Snake);
        let enum_names = Scope::of_module().convert_all(&defines, Case::Camel);
        let (mut fields, mut weight) = (Vec::new(), 1);
        for ((axis, name), enum_name) in module.axes.iter().zip(names).zip(enum_names) {
            let is_bool = axis.values.iter().all(|value| matches!(value, AxisValue::Bool(_)));
            let (define, choices) = (axis.define.clone(), choices(&axis.values, is_bool));
            let enum_name = (!is_bool).then_some(enum_name);
            let field = KeyField { define, name, enum_name, choices, weight };
            weight *= field.len();
            fields.push(field);
        }
        let mut table = vec![None; weight];
        for (number, variant) in module.variants.iter().enumerate() {
            let parts = fields.iter().zip(variant.choice);
            let index: usize = parts.map(|(x, &at)| x.choices[at].ordinal * x.weight).sum();
            table[index] = Some(number);
        }
        let default = module.variants.first().map_or(Vec::new(), |first| first.choice.to_vec());
        Self { fields, default, table }
    }

    /// The names that it takes in its module.
    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(|field| field.enum_name.as_deref())
    }

    /// The axes on which `choice` is not the default.
    pub fn differences(&self, choice: &[usize]) -> impl Iterator<Item = usize> {
        (0..self.fields.len()).filter(move |&axis| choice[axis] != self.default[axis])
    }

    /// `skinned quality HIGH`
    pub fn label(&self, choice: &[usize]) -> String {
        let words = self.differences(choice).map(|axis| {
            let field = &self.fields[axis];
            match (&field.enum_name, &field.choices[choice[axis]]) {
                (None, Choice { ordinal: 0, .. }) => format!("no {}", field.name),
                (None, _) => field.name.clone(),
                (_, choice) => format!("{} {}", field.name, choice.text),
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn write(&self, code: &mut Code) {
        if self.fields.is_empty() {
            return;
        }
        doc!(code, "Picks one of this shader's variants.");
        put!(code, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]");
        put!(code, "pub struct Variant {{");
        for field in &self.fields {
            put!(code, "/// {}", Quoted(&field.define));
            put!(code, "pub {}: {},", field.name, field.enum_name.as_deref().unwrap_or("bool"));
        }
        put!(code, "}}");
        self.write_methods(code);
        for field in &self.fields {
            let Some(name) = &field.enum_name else { continue };
            doc!(code, "The values of {}.", Quoted(&field.define));
            put!(code, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]");
            put!(code, "pub enum {name} {{");
            for choice in &field.choices {
                put!(code, "/// {}", Quoted(&choice.text));
                put!(code, "{},", choice.name);
            }
            put!(code, "}}");
        }
    }

    fn write_methods(&self, code: &mut Code) {
        let fields = || self.fields.iter();
        let default = fields().zip(&self.default);
        let default =
            default.map(|(x, &at)| format!("{}: {}", x.name, x.expression(&x.choices[at])));
        let terms = fields().map(|field| match field.weight {
            1 => format!("self.{} as usize", field.name),
            weight => format!("self.{} as usize * {}", field.name, Grouped(weight)),
        });
        let excluded = (0..self.table.len()).filter(|&index| self.table[index].is_none());
        code.gap();
        put!(code, "impl Variant {{");
        doc!(code, "The first combination that is not excluded.");
        put!(code, "pub const DEFAULT: Self = Self {{ {} }};", list(default));
        doc!(code, "Every combination that is not excluded.");
        put!(code, "pub fn all() -> impl ::core::iter::Iterator<Item = Self> {{");
        put!(code, "let excluded: &[usize] = &[{}];", list(excluded.map(Grouped)));
        let kept = "filter(|index| excluded.binary_search(index).is_err())";
        put!(code, "(0..{}).{kept}.map(|index: usize| Self {{", Grouped(self.table.len()));
        fields().for_each(|field| put!(code, "{}: {},", field.name, field.decoded()));
        put!(code, "}})");
        put!(code, "}}");
        doc!(code, "A number below {} that no other combination has.", self.table.len());
        put!(code, "pub const fn index(self) -> usize {{");
        put!(code, "{}", terms.collect::<Vec<_>>().join(" + "));
        put!(code, "}}");
        put!(code, "}}");
        code.gap();
        put!(code, "impl ::core::default::Default for Variant {{");
        put!(code, "fn default() -> Self {{ Self::DEFAULT }}");
        put!(code, "}}");
    }

    /// For each labelled item, its name as a constant and, if there are variants, as a function.
    pub fn item_names(&self, scope: &mut Scope, items: &[(&str, &str)]) -> Vec<(String, String)> {
        let constants = scope.convert_labelled(items, Case::Upper).into_iter();
        let both = constants.map(|constant| match self.fields.is_empty() {
            true => (constant, String::new()),
            false => (constant.clone(), scope.fresh(convert(&constant, Case::Snake))),
        });
        both.collect()
    }

    /// Writes an item, given its value in each variant that has it. A function gives an `Option`
    /// if some key has no value.
    pub fn define<T: Eq + Hash, R: Display>(
        &self,
        code: &mut Code,
        item: &Varying,
        value_in: impl Fn(usize) -> Option<T>,
        mut render: impl FnMut(&T) -> R,
    ) {
        let Varying { constant, function, ty, key_path, keyed } = *item;
        let values: Vec<_> = self.table.iter().map(|variant| value_in((*variant)?)).collect();
        let mut present = values.iter().flatten();
        let first = present.next().expect("some variant has the item");
        if self.fields.is_empty() || (!keyed && present.all(|value| value == first)) {
            return put!(code, "pub const {constant}: {ty} = {};", render(first));
        }
        let is_partial = values.iter().any(Option::is_none);
        let ty = if is_partial { format!("::core::option::Option<{ty}>") } else { ty.to_owned() };
        put!(code, "pub const fn {function}(variant: {key_path}Variant) -> {ty} {{");
        put!(code, "let value: &[{ty}] = const {{ &[");
        let (mut numbers, mut indices) = (FxHashMap::default(), Vec::new());
        for value in &values {
            let next = numbers.len();
            indices.push(*numbers.entry(value).or_insert_with(|| {
                match value {
                    None => put!(code, "None,"),
                    Some(value) if is_partial => put!(code, "Some({}),", render(value)),
                    Some(value) => put!(code, "{},", render(value)),
                }
                next
            }));
        }
        put!(code, "] }};");
        if numbers.len() == values.len() {
            put!(code, "value[variant.index()]");
        } else {
            put!(code, "let index: &[u32] = &[{}];", list(indices.into_iter().map(Grouped)));
            put!(code, "value[index[variant.index()] as usize]");
        }
        put!(code, "}}");
    }
}
