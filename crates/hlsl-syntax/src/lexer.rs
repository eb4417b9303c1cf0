//! Splits text, whose lines are already spliced, into preprocessing tokens. It refuses nothing:
//! what is wrong with a token matters only if the preprocessor lets it through.

use crate::Symbol;
use crate::token::{Kind, Token, sym};

#[derive(Default)]
pub(crate) struct Lexed {
    pub tokens: Vec<Token>,
    /// The index of each `#` that starts a line.
    pub directives: Vec<usize>,
    /// The offset of a `/*` that nothing closes.
    pub open_comment: Option<u32>,
}

pub(crate) fn lex(text: &str) -> Lexed {
    const NEW_LINE: u8 = Token::STARTS_LINE | Token::AFTER_SPACE;
    let bytes = text.as_bytes();
    let mut lexed = Lexed::default();
    let mut flags = NEW_LINE;
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at] {
            b'\n' => flags = NEW_LINE,
            // 0x1A is the end-of-file mark of old Windows tools.
            b' ' | b'\t' | b'\r' | 0x0B | 0x0C | 0x1A | 0 => flags |= Token::AFTER_SPACE,
            b'/' if matches!(byte(bytes, at + 1), b'/') => {
                at = text[at..].find('\n').map_or(bytes.len(), |length| at + length);
                continue;
            }
            b'/' if matches!(byte(bytes, at + 1), b'*') => {
                let Some(length) = text[at + 2..].find("*/") else {
                    lexed.open_comment = Some(at as u32);
                    break;
                };
                at += length + 3;
                flags |= Token::AFTER_SPACE;
            }
            0x80.. if is_space(first_char(&text[at..])) => {
                at += first_char(&text[at..]).len_utf8() - 1;
                flags |= Token::AFTER_SPACE;
            }
            _ => {
                let (kind, symbol, end) = scan(text, at);
                if matches!(symbol, sym::HASH) && flags == NEW_LINE {
                    lexed.directives.push(lexed.tokens.len());
                }
                let length = if end - at > 0xFFFF { 0xFFFF } else { (end - at) as u16 };
                let offset = at as u32;
                lexed.tokens.push(Token { symbol, offset, expansion: 0, length, kind, flags });
                (at, flags) = (end, 0);
                continue;
            }
        }
        at += 1;
    }
    lexed.tokens.shrink_to_fit();
    lexed
}

/// The token that starts at `start`, and where it ends.
pub(crate) fn scan(text: &str, start: usize) -> (Kind, Symbol, usize) {
    let bytes = text.as_bytes();
    let (kind, end) = match bytes[start] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => (Kind::Word, word_end(text, start)),
        b'0'..=b'9' => (Kind::Number, number_end(bytes, start)),
        b'.' if byte(bytes, start + 1).is_ascii_digit() => (Kind::Number, number_end(bytes, start)),
        b'"' => quoted(bytes, start, Kind::String),
        b'\'' => quoted(bytes, start, Kind::Char),
        first => {
            let next = [first, byte(bytes, start + 1), byte(bytes, start + 2)];
            if let Some((symbol, length)) = punctuator(next) {
                return (Kind::Punctuator, symbol, start + length);
            }
            match first_char(&text[start..]) {
                letter if letter.is_alphabetic() => (Kind::Word, word_end(text, start)),
                other => (Kind::Stray, start + other.len_utf8()),
            }
        }
    };
    (kind, Symbol::intern(&text[start..end]), end)
}

#[inline(always)]
fn byte(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

fn first_char(text: &str) -> char {
    text.chars().next().unwrap_or('\0')
}

/// Includes what pasting from a web page, or joining two files, leaves behind.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        match byte(bytes, at) {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => at += 1,
            0x80.. if first_char(&text[at..]).is_alphanumeric() => {
                at += first_char(&text[at..]).len_utf8();
            }
            _ => return at,
        }
    }
}

/// As in C, except that a swizzle (`1.xxx`, `0.5.rr`) is no part of it, and `1.#INF` is.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_hexadecimal = matches!(byte(bytes, start + 1), b'x' | b'X');
    let mut has_point = false;
    let mut at = start;
    loop {
        match byte(bytes, at) {
            b'.' if has_point || matches!(byte(bytes, at + 1), b'x' | b'r') => return at,
            b'.' => has_point = true,
            b'#' if has_point && bytes[at..].starts_with(b"#INF") => {}
            b'+' | b'-' if !is_hexadecimal && matches!(bytes[at - 1], b'e' | b'E') => {}
            b'+' | b'-' if is_hexadecimal && matches!(bytes[at - 1], b'p' | b'P') => {}
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => {}
            _ => return at,
        }
        at += 1;
    }
}

/// A quote that nothing closes takes the rest of its line.
fn quoted(bytes: &[u8], start: usize, kind: Kind) -> (Kind, usize) {
    let mut at = start + 1;
    while at < bytes.len() && !matches!(bytes[at], b'\n' | b'\r') {
        if bytes[at] == bytes[start] {
            return (kind, at + 1);
        }
        let escapes = bytes[at] == b'\\' && matches!(byte(bytes, at + 1), b'\\' | b'"' | b'\'');
        at += if escapes { 2 } else { 1 };
    }
    (Kind::Stray, at)
}

fn punctuator(next: [u8; 3]) -> Option<(Symbol, usize)> {
    Some(match next {
        [b'(', ..] => (sym::L_PAREN, 1),
        [b')', ..] => (sym::R_PAREN, 1),
        [b'[', ..] => (sym::L_BRACKET, 1),
        [b']', ..] => (sym::R_BRACKET, 1),
        [b'{', ..] => (sym::L_BRACE, 1),
        [b'}', ..] => (sym::R_BRACE, 1),
        [b',', ..] => (sym::COMMA, 1),
        [b';', ..] => (sym::SEMICOLON, 1),
        [b'?', ..] => (sym::QUESTION, 1),
        [b'~', ..] => (sym::TILDE, 1),
        [b':', b':', _] => (sym::SCOPE, 2),
        [b':', ..] => (sym::COLON, 1),
        [b'.', b'.', b'.'] => (sym::ELLIPSIS, 3),
        [b'.', ..] => (sym::DOT, 1),
        [b'#', b'#', _] => (sym::PASTE, 2),
        [b'#', ..] => (sym::HASH, 1),
        [b'!', b'=', _] => (sym::NOT_EQUAL, 2),
        [b'!', ..] => (sym::NOT, 1),
        [b'=', b'=', _] => (sym::EQUAL, 2),
        [b'=', ..] => (sym::ASSIGN, 1),
        [b'+', b'+', _] => (sym::INCREMENT, 2),
        [b'+', b'=', _] => (sym::PLUS_ASSIGN, 2),
        [b'+', ..] => (sym::PLUS, 1),
        [b'-', b'-', _] => (sym::DECREMENT, 2),
        [b'-', b'=', _] => (sym::MINUS_ASSIGN, 2),
        [b'-', b'>', _] => (sym::ARROW, 2),
        [b'-', ..] => (sym::MINUS, 1),
        [b'*', b'=', _] => (sym::STAR_ASSIGN, 2),
        [b'*', ..] => (sym::STAR, 1),
        [b'/', b'=', _] => (sym::SLASH_ASSIGN, 2),
        [b'/', ..] => (sym::SLASH, 1),
        [b'%', b'=', _] => (sym::PERCENT_ASSIGN, 2),
        [b'%', ..] => (sym::PERCENT, 1),
        [b'^', b'=', _] => (sym::CARET_ASSIGN, 2),
        [b'^', ..] => (sym::CARET, 1),
        [b'&', b'&', _] => (sym::AND, 2),
        [b'&', b'=', _] => (sym::AMPERSAND_ASSIGN, 2),
        [b'&', ..] => (sym::AMPERSAND, 1),
        [b'|', b'|', _] => (sym::OR, 2),
        [b'|', b'=', _] => (sym::BAR_ASSIGN, 2),
        [b'|', ..] => (sym::BAR, 1),
        [b'<', b'<', b'='] => (sym::SHIFT_LEFT_ASSIGN, 3),
        [b'<', b'<', _] => (sym::SHIFT_LEFT, 2),
        [b'<', b'=', _] => (sym::LESS_EQUAL, 2),
        [b'<', ..] => (sym::LESS, 1),
        [b'>', b'>', b'='] => (sym::SHIFT_RIGHT_ASSIGN, 3),
        [b'>', b'>', _] => (sym::SHIFT_RIGHT, 2),
        [b'>', b'=', _] => (sym::GREATER_EQUAL, 2),
        [b'>', ..] => (sym::GREATER, 1),
        _ => return None,
    })
}
