//! The values of number, character and string tokens.

use crate::ast::{FloatSuffix, Literal};

/// An integer or floating-point literal, or what is wrong with it.
pub(crate) fn number(text: &str) -> Result<Literal, String> {
    let (radix, rest) = match text.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', _, ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, suffix) = split_digits(rest, radix);
    match (radix, suffix.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) => decimal_float(text),
        (16, Some(b'.' | b'p' | b'P')) => hexadecimal_float(digits, suffix),
        (10, _) if digits.len() > 1 && digits.starts_with('0') => integer(digits, 8, suffix),
        _ => integer(digits, radix, suffix),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<Literal, String> {
    let (unsigned, longs) = match suffix {
        "" => (false, 0),
        "u" | "U" => (true, 0),
        "l" | "L" | "ll" | "LL" => (false, suffix.len() as u8),
        _ if ["ul", "lu", "ull", "llu"].iter().any(|known| suffix.eq_ignore_ascii_case(known)) => {
            (true, suffix.len() as u8 - 1)
        }
        "f" | "F" | "h" | "H" => {
            return Err(format!(
                "invalid suffix '{suffix}' on integer constant; write {digits}.0{suffix}"
            ));
        }
        _ => return Err(format!("invalid suffix '{suffix}' on integer constant")),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Literal::Int { value, unsigned, longs, decimal: radix == 10 }),
        Err(_) if digits.is_empty() => Err("integer constant has no digits".into()),
        Err(_) => Err(match digits.chars().find(|digit| !digit.is_digit(radix)) {
            Some(digit) => format!("invalid digit '{digit}' in octal constant"),
            None => "integer literal is too large to be represented in any integer type".into(),
        }),
    }
}

fn decimal_float(text: &str) -> Result<Literal, String> {
    let (_, mut rest) = split_digits(text, 10);
    if let Some(fraction) = rest.strip_prefix('.') {
        rest = split_digits(fraction, 10).1;
    }
    if let Some(suffix) = rest.strip_prefix("#INF") {
        return Ok(Literal::Float(f64::INFINITY, float_suffix(suffix)?));
    }
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        rest = split_exponent(exponent)?.1;
    }
    let digits = &text[..text.len() - rest.len()];
    let suffix = float_suffix(rest)?;
    let value: f64 = digits.parse().map_err(|_| "invalid floating constant")?;
    // Rounding to 64 bits and then to 32 differs from rounding once only at a halfway point.
    let is_halfway = value.to_bits() & 0x1FFF_FFFF == 0x1000_0000;
    if suffix == FloatSuffix::Float && is_halfway {
        return Ok(Literal::Float(digits.parse::<f32>().map_or(value, f64::from), suffix));
    }
    Ok(Literal::Float(value, suffix))
}

fn hexadecimal_float(whole: &str, rest: &str) -> Result<Literal, String> {
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, 16));
    let exponent = rest
        .strip_prefix(['p', 'P'])
        .ok_or("hexadecimal floating constants require an exponent")?;
    let (exponent, suffix) = split_exponent(exponent)?;
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
    let exponent = exponent.saturating_sub(4 * fraction.len() as i32).clamp(-2044, 2044);
    // In two steps, as the power alone may be out of range where the product is not.
    let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
    let value = mantissa * power(exponent / 2) * power(exponent - exponent / 2);
    Ok(Literal::Float(value, float_suffix(suffix)?))
}

fn split_exponent(text: &str) -> Result<(i32, &str), String> {
    let (digits, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text), 10);
    if digits.is_empty() {
        return Err("exponent has no digits".into());
    }
    let magnitude = digits.parse().unwrap_or(i32::MAX);
    Ok((if text.starts_with('-') { -magnitude } else { magnitude }, rest))
}

fn float_suffix(suffix: &str) -> Result<FloatSuffix, String> {
    match suffix {
        "" => Ok(FloatSuffix::None),
        "h" | "H" | "f16" | "F16" => Ok(FloatSuffix::Half),
        "f" | "F" | "f32" | "F32" => Ok(FloatSuffix::Float),
        "l" | "L" | "f64" | "F64" => Ok(FloatSuffix::Double),
        _ => Err(format!("invalid suffix '{suffix}' on floating constant")),
    }
}

/// The characters between a token's quotes, each with its offset in the token.
pub(crate) fn characters(token: &str) -> impl Iterator<Item = (usize, char)> {
    let mut rest = &token[1..token.len() - 1];
    std::iter::from_fn(move || {
        let offset = token.len() - 1 - rest.len();
        let (character, length) = match rest.strip_prefix('\\') {
            Some(escape) => unescape(escape).map(|(character, length)| (character, length + 1))?,
            None => rest.chars().next().map(|character| (character, character.len_utf8()))?,
        };
        rest = &rest[length..];
        Some((offset, character))
    })
}

/// What follows a backslash, and its length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let code = |digits: &str, radix| {
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).unwrap_or('\u{FFFD}')
    };
    Some(match text.chars().next()? {
        'n' => ('\n', 1),
        't' => ('\t', 1),
        'r' => ('\r', 1),
        'a' => ('\x07', 1),
        'b' => ('\x08', 1),
        'f' => ('\x0C', 1),
        'v' => ('\x0B', 1),
        'x' => {
            let digits = split_digits(&text[1..], 16).0;
            (code(digits, 16), 1 + digits.len())
        }
        '0'..='7' => {
            let length = split_digits(text, 8).0.len().min(3);
            (code(&text[..length], 8), length)
        }
        other => (other, other.len_utf8()),
    })
}

pub(crate) fn string(token: &str) -> String {
    match token.contains('\\') {
        true => characters(token).map(|(_, character)| character).collect(),
        false => token[1..token.len() - 1].to_owned(),
    }
}

pub(crate) fn character(token: &str) -> Result<u8, String> {
    let mut values = characters(token).map(|(_, character)| u8::try_from(character));
    match (values.next(), values.next()) {
        (Some(Ok(value)), None) => Ok(value),
        _ => Err("a character constant must hold one character of one byte".into()),
    }
}
