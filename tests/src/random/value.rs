//! Expressions as text, with the bounds that keep them well defined.
//!
//! Unsigned arithmetic wraps. Everything else is a small multiple of a power of two, so nothing
//! overflows or rounds, however a compiler regroups it.

use fastrand::Rng;

use super::types::{Numeric, Scalar, Shape};
use super::{one_in, one_of};

#[derive(Clone, Copy)]
pub struct Range {
    /// Of the magnitude.
    pub bound: f64,
    /// The bits after the binary point.
    pub fraction: u32,
}

impl Range {
    pub const ANY: Self = Self { bound: f64::INFINITY, fraction: u32::MAX };
    pub const INTEGER: Self = Self { bound: f64::INFINITY, fraction: 0 };
    pub const UNIT: Self = Self { bound: 1.0, fraction: 0 };
    /// What signed and floating-point variables hold.
    pub const STORED: Self = Self { bound: 511.0, fraction: 1 };
    /// A `float` holds the sum of four products of these.
    pub const FACTOR: Self = Self { bound: 1023.0, fraction: 1 };
    /// A `float` holds the sum of four of these.
    pub const TERM: Self = Self { bound: 1_048_575.0, fraction: 2 };

    pub fn stored(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::UNIT,
            Scalar::UInt | Scalar::UInt64 => Self::INTEGER,
            Scalar::Int | Scalar::Int64 => Self { fraction: 0, ..Self::STORED },
            Scalar::Float | Scalar::Double => Self::STORED,
        }
    }

    /// Covers their difference and their bitwise combinations too.
    pub fn sum(self, other: Self) -> Self {
        let bound = 2.0 * self.bound.max(other.bound) + 1.0;
        Self { bound, ..self.union(other) }
    }

    pub fn product(self, other: Self) -> Self {
        let bound = self.bound.max(1.0) * other.bound.max(1.0);
        Self { bound, fraction: self.fraction + other.fraction }
    }

    pub fn union(self, other: Self) -> Self {
        Self { bound: self.bound.max(other.bound), fraction: self.fraction.max(other.fraction) }
    }

    pub fn times(self, count: u32) -> Self {
        Self { bound: self.bound * f64::from(count), ..self }
    }
}

const CONDITIONAL: usize = 0;
const UNARY: usize = BINARY.len() + 1;
const POSTFIX: usize = UNARY + 1;
/// From the loosest to the tightest.
const BINARY: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];

#[derive(Clone)]
pub struct Value {
    pub text: String,
    pub ty: Numeric,
    pub range: Range,
    precedence: usize,
}

impl Value {
    pub fn new(text: impl Into<String>, ty: Numeric, range: Range) -> Self {
        let range = match ty.0 {
            Scalar::Bool => Range::UNIT,
            scalar if scalar.is_float() => range,
            _ => Range { fraction: 0, ..range },
        };
        Self { text: text.into(), ty, range, precedence: POSTFIX }
    }

    /// Of a variable or a function's result.
    pub fn stored(text: impl Into<String>, ty: Numeric) -> Self {
        Self::new(text, ty, Range::stored(ty.0))
    }

    pub fn number(scalar: Scalar, number: f64) -> Self {
        let text = match scalar {
            Scalar::Bool => (number != 0.0).to_string(),
            Scalar::Int => format!("{number}"),
            Scalar::UInt => format!("{number}u"),
            Scalar::Int64 => format!("{number}ll"),
            Scalar::UInt64 => format!("{number}ull"),
            Scalar::Float => format!("{number:?}"),
            Scalar::Double => format!("{number:?}L"),
        };
        let range = Range { bound: number.abs(), fraction: (number.fract() != 0.0).into() };
        let precedence = if number < 0.0 { UNARY } else { POSTFIX };
        Self { precedence, ..Self::new(text, Numeric(scalar, Shape::Single), range) }
    }

    pub fn literal(random: &mut Rng, scalar: Scalar) -> Self {
        let number = match random.u32(..4) {
            0 => random.u32(..2),
            1 => 1 << random.u32(..8),
            2 => random.u32(..10),
            _ if scalar.is_unsigned() => one_of(random, &[u32::MAX, 1 << 31, 0x9e37_79b9, 0xff00]),
            _ => random.u32(..200),
        };
        let is_negative = one_in(random, 4) && number != 0 && !scalar.is_unsigned();
        let scale = if scalar.is_float() && random.bool() { 0.5 } else { 1.0 };
        match scalar {
            Scalar::Bool => Self::number(scalar, random.bool().into()),
            _ => Self::number(scalar, f64::from(number) * if is_negative { -scale } else { scale }),
        }
    }

    /// In parentheses only if it needs them.
    fn operand(&self, precedence: usize) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn postfix(&self, suffix: &str, shape: Shape) -> Self {
        let is_number = self.text.starts_with(|c: char| c.is_ascii_digit());
        let base = self.operand(POSTFIX + usize::from(is_number));
        Self::new(base + suffix, Numeric(self.ty.0, shape), self.range)
    }

    pub fn unary(&self, operator: &str, ty: Numeric, range: Range) -> Self {
        let text = operator.to_owned() + &self.operand(UNARY + usize::from(operator == "-"));
        Self { precedence: UNARY, ..Self::new(text, ty, range) }
    }

    pub fn binary(&self, operator: &str, right: &Self, ty: Numeric, range: Range) -> Self {
        let row = BINARY.iter().position(|row| row.split(' ').any(|each| each == operator));
        let precedence = row.expect("it is an operator") + 1;
        let (left, right) = (self.operand(precedence), right.operand(precedence + 1));
        Self { precedence, ..Self::new(format!("{left} {operator} {right}"), ty, range) }
    }

    pub fn conditional(&self, [yes, no]: [&Self; 2], ty: Numeric) -> Self {
        let text = format!("{} ? {} : {}", self.operand(CONDITIONAL + 1), yes.text, no.text);
        Self { precedence: CONDITIONAL, ..Self::new(text, ty, yes.range.union(no.range)) }
    }

    pub fn call(name: &str, arguments: &[&Self], ty: Numeric, range: Range) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|each| each.text.as_str()).collect();
        Self::new(format!("{name}({})", arguments.join(", ")), ty, range)
    }

    /// The conversion must be one that [`Self::convertible`] prepared.
    pub fn cast(&self, ty: Numeric) -> Self {
        self.unary(&format!("({ty})"), ty, self.range)
    }

    /// Makes a conversion to `target` safe, and gives the range that it will then have.
    pub fn convertible(self, random: &mut Rng, target: Scalar, limit: Range) -> Self {
        let source = self.ty.0;
        match target {
            Scalar::Bool => Self { range: Range::UNIT, ..self },
            _ if target.is_unsigned() && source.is_float() => {
                Self::call("abs", &[&self], self.ty, Range::INTEGER)
            }
            _ if target.is_unsigned() => Self { range: Range::INTEGER, ..self },
            _ if target.is_float() && !source.is_float() => {
                self.fit(random, Range::TERM).fit(random, limit)
            }
            _ => self.fit(random, limit),
        }
    }

    /// Brings it within `limit`, whose bound is one less than a power of two.
    pub fn fit(self, random: &mut Rng, limit: Range) -> Self {
        let (ty @ Numeric(scalar, shape), range) = (self.ty, self.range);
        let whole = Range { fraction: 0, ..limit };
        if range.bound <= limit.bound && range.fraction <= limit.fraction {
            return self;
        }
        if scalar.is_float() {
            let bound = range.bound.ceil();
            return match random.bool() {
                true if range.fraction <= limit.fraction => self.clamp(limit),
                true if scalar == Scalar::Float => {
                    let name = one_of(random, &["floor", "ceil", "trunc"]);
                    Self::call(name, &[&self], ty, Range { bound, fraction: 0 }).fit(random, limit)
                }
                _ => self.cast(Numeric(Scalar::Int, shape)).fit(random, whole).cast(ty),
            };
        }
        let (operator, number) = match random.u32(..5) {
            0 if !scalar.is_unsigned() => return self.clamp(whole),
            0..3 => ("%", limit.bound - one_of(random, &[-1.0, 0.0, 2.0])),
            _ => ("&", limit.bound),
        };
        self.binary(operator, &Self::number(scalar, number), ty, whole)
    }

    fn clamp(&self, limit: Range) -> Self {
        let [low, high] = [-limit.bound, limit.bound].map(|end| Self::number(self.ty.0, end));
        Self::call(
            "clamp",
            &[self, &low, &high],
            self.ty,
            Range { bound: limit.bound, ..self.range },
        )
    }
}
