//! The expressions of `#if` and `#elif`.

use super::macros::Fault;
use super::stretch::Reader;
use crate::ast::Literal;
use crate::token::{Kind, Token, sym};
use crate::{Symbol, limits, literal};

impl Reader<'_, '_> {
    /// A malformed condition is reported, and does not hold.
    pub fn condition(&mut self, directive: Token, line: &[Token]) -> bool {
        let value = self.reading(line, Self::expand_condition).and_then(|tokens| {
            let last = *line.last().unwrap_or(&directive);
            let mut evaluator = Evaluator { rest: &tokens, last, depth: 0 };
            let value = evaluator.binary(0, true)?;
            match evaluator.rest.first() {
                Some(&extra) => Err(fault(extra, "token is not a valid binary operator")),
                None => Ok(value),
            }
        });
        value.map_err(|(at, message)| self.error(at, message)).is_ok_and(|value| value.bits != 0)
    }

    fn expand_condition(&mut self) -> Result<Vec<Token>, Fault> {
        let mut tokens = Vec::new();
        while let Some(token) = self.next_expanded() {
            if token.symbol != sym::DEFINED {
                tokens.push(token);
                continue;
            }
            let mut name = self.next_raw();
            if name.is_some_and(|open| open.symbol == sym::L_PAREN) {
                name = self.next_raw();
                if self.next_raw().is_none_or(|close| close.symbol != sym::R_PAREN) {
                    return Err((token, "missing ')' after 'defined'".into()));
                }
            }
            let name = name.filter(|name| name.is_word());
            let name = name.ok_or((token, "macro name must be an identifier".to_owned()))?;
            let is_defined = self.shader.macros.get(name.symbol).is_some();
            let symbol = if is_defined { sym::ONE } else { sym::ZERO };
            tokens.push(Token { symbol, kind: Kind::Number, ..token });
        }
        Ok(tokens)
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self { bits: holds.into(), unsigned: false }
    }
}

impl Value {
    fn widen(self, unsigned: bool) -> i128 {
        if unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }
}

struct Evaluator<'a> {
    rest: &'a [Token],
    /// Where to report that something is missing.
    last: Token,
    depth: usize,
}

impl Evaluator<'_> {
    fn next(&mut self, expected: &str) -> Result<Token, Fault> {
        let token = self.rest.split_off_first().copied();
        token.ok_or_else(|| fault(self.last, &format!("expected {expected}")))
    }

    fn expect(&mut self, symbol: Symbol) -> Result<(), Fault> {
        match self.next(&format!("'{symbol}'"))? {
            token if token.symbol == symbol => Ok(()),
            other => Err(fault(other, &format!("expected '{symbol}'"))),
        }
    }

    /// Operators that bind at least as tightly as `floor`. Only a `live` operand can fail.
    fn binary(&mut self, floor: u8, live: bool) -> Result<Value, Fault> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let error = limits::exceeded(None, "the condition nests deeper", limits::NESTING);
            return Err((self.last, error.message));
        }
        let mut left = self.operand(live)?;
        while let Some(&operator) = self.rest.first()
            && let Some(level) = precedence(operator.symbol).filter(|&level| level >= floor)
        {
            self.rest = &self.rest[1..];
            let holds = left.bits != 0;
            left = match operator.symbol {
                sym::QUESTION => {
                    let then = self.binary(0, live && holds)?;
                    self.expect(sym::COLON)?;
                    let otherwise = self.binary(level, live && !holds)?;
                    let bits = if holds { then.bits } else { otherwise.bits };
                    Value { bits, unsigned: then.unsigned || otherwise.unsigned }
                }
                sym::AND => (holds & (self.binary(level + 1, live && holds)?.bits != 0)).into(),
                sym::OR => (holds | (self.binary(level + 1, live && !holds)?.bits != 0)).into(),
                _ => match apply(operator.symbol, left, self.binary(level + 1, live)?) {
                    Some(value) => value,
                    None if live => return Err(fault(operator, "division by zero")),
                    None => left,
                },
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Result<Value, Fault> {
        const UNARY: u8 = u8::MAX;
        let token = self.next("value")?;
        Ok(match (token.kind, token.symbol) {
            (Kind::Word, name) => (name == sym::TRUE).into(),
            (Kind::Number, text) => match literal::number(text.as_str()) {
                Ok(Literal::Int { value, unsigned, .. }) => {
                    Value { bits: value, unsigned: unsigned || i64::try_from(value).is_err() }
                }
                Ok(_) => return Err(fault(token, "floating point literal")),
                Err(cause) => return Err((token, cause)),
            },
            (Kind::Char, text) => {
                let value = literal::character(text.as_str()).map_err(|cause| (token, cause))?;
                Value { bits: value.into(), unsigned: false }
            }
            (_, sym::L_PAREN) => {
                let value = self.binary(0, live)?;
                self.expect(sym::R_PAREN)?;
                value
            }
            (_, sym::PLUS) => self.binary(UNARY, live)?,
            (_, sym::NOT) => (self.binary(UNARY, live)?.bits == 0).into(),
            (_, sym::MINUS | sym::TILDE) => {
                let Value { bits, unsigned } = self.binary(UNARY, live)?;
                let bits = if token.symbol == sym::MINUS { bits.wrapping_neg() } else { !bits };
                Value { bits, unsigned }
            }
            _ => return Err(fault(token, "expected value")),
        })
    }
}

fn fault(at: Token, what: &str) -> Fault {
    (at, format!("{what} in preprocessor expression"))
}

fn precedence(operator: Symbol) -> Option<u8> {
    Some(match operator {
        sym::COMMA => 0,
        sym::QUESTION => 1,
        sym::OR => 2,
        sym::AND => 3,
        sym::BAR => 4,
        sym::CARET => 5,
        sym::AMPERSAND => 6,
        sym::EQUAL | sym::NOT_EQUAL => 7,
        sym::LESS | sym::LESS_EQUAL | sym::GREATER | sym::GREATER_EQUAL => 8,
        sym::SHIFT_LEFT | sym::SHIFT_RIGHT => 9,
        sym::PLUS | sym::MINUS => 10,
        sym::STAR | sym::SLASH | sym::PERCENT => 11,
        _ => return None,
    })
}

/// `None` for a division by zero.
fn apply(operator: Symbol, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(operator, sym::SHIFT_LEFT | sym::SHIFT_RIGHT);
    let unsigned = left.unsigned || right.unsigned && !is_shift;
    let (a, b) = (left.widen(unsigned), right.widen(unsigned));
    let result = match operator {
        sym::COMMA => return Some(right),
        sym::EQUAL => return Some((a == b).into()),
        sym::NOT_EQUAL => return Some((a != b).into()),
        sym::LESS => return Some((a < b).into()),
        sym::LESS_EQUAL => return Some((a <= b).into()),
        sym::GREATER => return Some((a > b).into()),
        sym::GREATER_EQUAL => return Some((a >= b).into()),
        sym::BAR => a | b,
        sym::CARET => a ^ b,
        sym::AMPERSAND => a & b,
        sym::SHIFT_LEFT => a << right.bits.min(64),
        sym::SHIFT_RIGHT => a >> right.bits.min(64),
        sym::PLUS => a + b,
        sym::MINUS => a - b,
        sym::STAR => a.wrapping_mul(b),
        sym::SLASH => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Value { bits: result as u64, unsigned })
}
