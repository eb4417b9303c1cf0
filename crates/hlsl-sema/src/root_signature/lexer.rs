//! Splits root signature text into words, numbers and punctuation.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Empty at the end of the text.
    pub text: &'a str,
    start: usize,
}

impl<'a> Token<'a> {
    /// The first token at or after `start`.
    pub fn at(text: &'a str, mut start: usize) -> Self {
        let bytes = text.as_bytes();
        while start < bytes.len() && bytes[start].is_ascii_whitespace() {
            start += 1;
        }
        let mut end = start;
        while end < bytes.len() && !is_separator(bytes[end]) {
            end += 1;
        }
        if end == start && end < bytes.len() {
            end += 1;
        }
        Self { text: &text[start..end], start }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<u32> {
        self.start as u32..self.end() as u32
    }

    /// Keywords ignore case.
    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// The letter and digits of a word such as `t3`.
    pub fn register(self) -> Option<(char, &'a str)> {
        match self.text.as_bytes() {
            [letter @ (b'b' | b't' | b'u' | b's'), b'0'..=b'9', ..] => {
                Some((char::from(*letter), &self.text[1..]))
            }
            _ => None,
        }
    }

    pub fn float(self) -> Option<f32> {
        let digits = self.text.strip_suffix(['f', 'F']).unwrap_or(self.text);
        let value = match self.text.parse::<i64>() {
            // An integer has no negative zero.
            Ok(integer) => integer as f64,
            Err(_) => digits.parse::<f64>().ok()?,
        };
        (value.abs() <= f32::MAX.into()).then_some(value as f32)
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b'=' | b'|' | b'(' | b')') || byte.is_ascii_whitespace()
}
