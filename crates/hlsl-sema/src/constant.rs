//! Scalar values known at compile time.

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
