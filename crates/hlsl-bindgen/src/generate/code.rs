//! Writes indented Rust.

use std::fmt::{self, Write};

/// Adds one formatted line.
macro_rules! put {
    ($code:expr, $($format:tt)*) => {
        $code.line(format_args!($($format)*))
    };
}

/// Starts an item with a line of documentation.
macro_rules! doc {
    ($code:expr, $($format:tt)*) => {{
        $code.gap();
        $code.line(format_args!("/// {}", format_args!($($format)*)))
    }};
}

const INDENT: &str = "    ";

#[derive(Default)]
pub struct Code {
    pub text: String,
    depth: usize,
}

impl Code {
    /// For items that go in one module.
    pub fn nested() -> Self {
        Self { text: String::new(), depth: 1 }
    }

    /// A line that ends in a bracket indents those after it, up to one that starts with a bracket.
    pub fn line(&mut self, line: fmt::Arguments) {
        self.indent();
        let start = self.text.len();
        self.text.write_fmt(line).expect("a string takes any text");
        let bytes = self.text.as_bytes();
        let opens = matches!(bytes.last(), Some(b'{' | b'['));
        if matches!(bytes.get(start), Some(b'}' | b']')) {
            self.depth -= 1;
            self.text.drain(start - INDENT.len()..start);
        } else if let Some(end) = self.text[start..].find('\n') {
            for continued in self.text.split_off(start + end).split('\n').skip(1) {
                self.text.push('\n');
                self.indent();
                self.text.push_str(continued);
            }
        }
        self.text.push('\n');
        self.depth += usize::from(opens);
    }

    /// Adds text that has its own indentation.
    pub fn template(&mut self, text: &str) {
        self.gap();
        for line in text.lines() {
            if !line.is_empty() {
                self.indent();
            }
            self.text.push_str(line);
            self.text.push('\n');
        }
    }

    /// An empty line, except at the start of a block.
    pub fn gap(&mut self) {
        if !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    /// Re-exports an item. Such lines stand together.
    pub fn import(&mut self, path: &str, name: &str) {
        let last = self.text.trim_end().rsplit('\n').next().unwrap_or_default();
        if !last.trim_start().starts_with("pub use") {
            self.gap();
        }
        match path.rsplit("::").next() == Some(name) {
            true => put!(self, "pub use {path};"),
            false => put!(self, "pub use {path} as {name};"),
        }
    }

    /// Writes a documented module, unless `body` writes nothing.
    pub fn module(&mut self, doc: &str, name: &str, body: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        doc!(self, "{doc}");
        put!(self, "pub mod {name} {{");
        put!(self, "use super::hlsl;");
        let empty = self.text.len();
        body(self);
        let is_empty = self.text.len() == empty;
        put!(self, "}}");
        if is_empty {
            self.text.truncate(start);
        }
    }

    fn indent(&mut self) {
        (0..self.depth).for_each(|_| self.text.push_str(INDENT));
    }
}

/// For the outermost module. These lints judge what the HLSL decides (its names, sizes and
/// numbers) or what only the user's program can (which items it uses).
pub const ATTRIBUTES: &str = "#[rustfmt::skip]
#[allow(unused, unsafe_code, unreachable_pub, nonstandard_style, clippy::approx_constant, clippy::cast_lossless)]
#[allow(clippy::cast_possible_truncation, clippy::cast_possible_wrap, clippy::cast_sign_loss, clippy::enum_variant_names)]
#[allow(clippy::large_const_arrays, clippy::large_stack_arrays, clippy::large_types_passed_by_value, clippy::module_inception)]
#[allow(clippy::must_use_candidate, clippy::pub_underscore_fields, clippy::return_self_not_must_use, clippy::struct_excessive_bools)]
#[allow(clippy::struct_field_names, clippy::too_many_lines, clippy::trivially_copy_pass_by_ref, clippy::type_complexity)]
#[allow(clippy::similar_names, clippy::unused_self, clippy::upper_case_acronyms, clippy::used_underscore_binding, clippy::wrong_self_convention)]
";

/// Users' text as a code span of a comment. Nothing in it can end the span or the line.
pub struct Quoted<T>(pub T);

impl<T: AsRef<str>> fmt::Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", Escaped(self.0.as_ref()))
    }
}

/// The inside of a [`Quoted`].
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |all, byte| all & matches!(byte, b' '..=b'_' | b'a'..=b'~');
        match self.0.bytes().fold(true, is_plain) {
            true => f.write_str(self.0),
            false => self.0.replace('`', "'").escape_debug().fmt(f),
        }
    }
}

/// An integer whose digits are grouped if it has many.
pub struct Grouped<T>(pub T);

impl<T: fmt::Display + Copy + TryInto<u16>> fmt::Display for Grouped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.try_into() {
            Ok(_) => self.0.fmt(f),
            Err(_) => f.write_str(&group_digits(self.0.to_string())),
        }
    }
}

/// Takes an integer or a float.
pub fn group_digits(text: String) -> String {
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.len() <= 5 && fraction.len() <= 5 {
        return text;
    }
    let mut grouped = String::with_capacity(2 * text.len()) + sign;
    for (index, digit) in whole.chars().enumerate() {
        grouped.extend((index > 0 && (whole.len() - index) % 3 == 0).then_some('_'));
        grouped.push(digit);
    }
    for (index, digit) in fraction.chars().enumerate() {
        grouped.extend((index % 3 == 0).then_some(if index == 0 { '.' } else { '_' }));
        grouped.push(digit);
    }
    grouped + exponent
}

/// The items, separated by commas.
pub fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let separator = if index == 0 { "" } else { ", " };
        write!(text, "{separator}{item}").expect("a string takes any text");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_are_grouped() {
        assert_eq!(list([65535, -1234567].map(Grouped)), "65535, -1_234_567");
        let floats =
            [0.5, 0.12345678, 1.1754944e-38, 100000.0f32].map(|it| group_digits(format!("{it:?}")));
        assert_eq!(list(floats), "0.5, 0.123_456_78, 1.175_494_4e-38, 100_000.0");
    }

    #[test]
    fn quoted_text_stays_in_its_span_and_line() {
        assert_eq!(Quoted("a`\r\nfn b() {}\u{202e}").to_string(), r"`a\'\r\nfn b() {}\u{202e}`");
    }
}
