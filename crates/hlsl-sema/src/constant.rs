//! Scalar values known at compile time.

use std::cmp::Ordering;

use hlsl_syntax::ast::{BinaryOp, UnaryOp};

use crate::types::Scalar;

/// A value, already wrapped or rounded to the scalar type that it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Bool(bool),
    /// Sign-extended if its type is signed, and zero-extended if not.
    Int(i64),
    Float(f64),
}

impl Constant {
    pub fn is_true(self) -> bool {
        match self {
            Self::Bool(value) => value,
            Self::Int(value) => value != 0,
            Self::Float(value) => value != 0.0,
        }
    }

    pub fn as_int(self) -> i64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value,
            Self::Float(value) => value as i64,
        }
    }

    /// The value of type `to` that this value of type `from` converts to.
    pub fn convert(self, from: Scalar, to: Scalar) -> Self {
        match self {
            _ if to == Scalar::Bool => Self::Bool(self.is_true()),
            Self::Float(value) if to.is_float() => Self::float(value, to),
            Self::Float(value) => Self::saturated(value, to),
            Self::Int(value) if to.is_float() && from == Scalar::UInt64 => {
                Self::float(value as u64 as f64, to)
            }
            _ if to.is_float() => Self::float(self.as_int() as f64, to),
            _ => Self::int(self.as_int(), to),
        }
    }

    pub fn unary(self, op: UnaryOp, scalar: Scalar) -> Self {
        match (op, self) {
            (UnaryOp::Plus, _) => self,
            (UnaryOp::Not, _) => Self::Bool(!self.is_true()),
            (_, Self::Float(value)) => Self::Float(-value),
            (UnaryOp::Negate, _) => Self::int(self.as_int().wrapping_neg(), scalar),
            (UnaryOp::Complement, _) => Self::int(!self.as_int(), scalar),
        }
    }

    /// Both operands have the type `scalar`. An integer divided by zero has no value.
    pub fn binary(self, op: BinaryOp, other: Self, scalar: Scalar) -> Option<Self> {
        use BinaryOp::*;
        let order = self.compare(other, scalar);
        Some(Self::Bool(match (op, self, other) {
            (And, ..) => self.is_true() && other.is_true(),
            (Or, ..) => self.is_true() || other.is_true(),
            (Equal, ..) => order.is_some_and(Ordering::is_eq),
            (NotEqual, ..) => !order.is_some_and(Ordering::is_eq),
            (Less, ..) => order.is_some_and(Ordering::is_lt),
            (LessEqual, ..) => order.is_some_and(Ordering::is_le),
            (Greater, ..) => order.is_some_and(Ordering::is_gt),
            (GreaterEqual, ..) => order.is_some_and(Ordering::is_ge),
            (_, Self::Float(a), Self::Float(b)) => {
                return float_arithmetic(op, a, b).map(|value| Self::float(value, scalar));
            }
            _ => {
                let value = integer_arithmetic(op, self.as_int(), other.as_int(), scalar)?;
                return Some(Self::Int(value).convert(scalar, scalar));
            }
        }))
    }

    /// Both have the type `scalar`.
    pub fn compare(self, other: Self, scalar: Scalar) -> Option<Ordering> {
        match (self, other) {
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b),
            _ if scalar.is_signed_integer() => Some(self.as_int().cmp(&other.as_int())),
            _ => Some((self.as_int() as u64).cmp(&(other.as_int() as u64))),
        }
    }

    /// Wraps `value` to the width of `scalar`.
    pub fn int(value: i64, scalar: Scalar) -> Self {
        let unused = 64 - scalar.bits();
        let shifted = value << unused;
        Self::Int(if scalar.is_signed_integer() {
            shifted >> unused
        } else {
            (shifted as u64 >> unused) as i64
        })
    }

    /// Rounds `value` to the precision of `scalar`.
    pub fn float(value: f64, scalar: Scalar) -> Self {
        Self::Float(match scalar.bits() {
            16 => half::f16::from_f64(value).to_f64(),
            32 => f64::from(value as f32),
            _ => value,
        })
    }

    /// Direct3D clamps a float that does not fit an integer, and makes NaN zero.
    fn saturated(value: f64, scalar: Scalar) -> Self {
        let unused = 64 - scalar.bits();
        Self::Int(if scalar.is_signed_integer() {
            (value as i64).clamp(i64::MIN >> unused, i64::MAX >> unused)
        } else {
            (value as u64).min(u64::MAX >> unused) as i64
        })
    }
}

fn float_arithmetic(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        _ => return None,
    })
}

fn integer_arithmetic(op: BinaryOp, a: i64, b: i64, scalar: Scalar) -> Option<i64> {
    use BinaryOp::*;
    let signed = scalar.is_signed_integer();
    // HLSL takes a shift's amount modulo the width.
    let amount = b as u32 & (scalar.bits() - 1);
    Some(match op {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        Divide | Remainder if b == 0 => return None,
        Divide if signed => a.wrapping_div(b),
        Divide => (a as u64 / b as u64) as i64,
        Remainder if signed => a.wrapping_rem(b),
        Remainder => (a as u64 % b as u64) as i64,
        ShiftLeft => a << amount,
        ShiftRight if signed => a >> amount,
        ShiftRight => (a as u64 >> amount) as i64,
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        _ => return None,
    })
}
