//! Folds and simplifies floating-point arithmetic. Constants arrive on the right.

use super::Builder;
use crate::ir::BinaryOp::{self, *};
use crate::ir::Value;
use crate::op::{self, Prim};

/// A `double` holds more than twice the digits of a `float`, so rounding twice changes nothing.
fn fold(op: BinaryOp, a: f64, b: f64) -> f64 {
    let result = match op {
        FAdd => a + b,
        FSub => a - b,
        FMul => a * b,
        FDiv => a / b,
        FRem => a % b,
        _ => unreachable!("{op:?} is not for floats"),
    };
    // The sign of a new NaN depends on the host.
    if result.is_nan() { f64::NAN } else { result }
}

/// `value` rounded to `prim`, unless that is zero, denormal or not finite.
fn normal(prim: Prim, value: f64) -> Option<f64> {
    let rounded = op::decode(prim, op::encode(prim, value));
    let least = match prim {
        Prim::F16 => half::f16::MIN_POSITIVE.to_f64(),
        Prim::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    (rounded.is_finite() && rounded.abs() >= least).then_some(rounded)
}

fn is_power_of_two(value: f64) -> bool {
    value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1
}

impl Builder {
    pub fn float_negate(&mut self, value: Value) -> Value {
        let zero = self.float(self.prim(value), -0.0);
        self.binary(FSub, zero, value)
    }

    /// The value that `value` is the negation of.
    pub(super) fn negated(&self, value: Value) -> Option<Value> {
        let (zero, negated) = self.as_binary(FSub, value)?;
        self.is_negative_zero(self.float_value(zero)?).then_some(negated)
    }

    fn is_negative_zero(&self, value: f64) -> bool {
        value == 0.0 && (value.is_sign_negative() || self.relaxed)
    }

    fn with_float(&mut self, op: BinaryOp, left: Value, right: f64) -> Value {
        let right = self.float(self.prim(left), right);
        self.binary(op, left, right)
    }

    pub(super) fn simplify_float(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        match (self.float_value(x), self.float_value(y)) {
            (Some(a), Some(b)) => Some(self.float(self.prim(x), fold(op, a, b))),
            (None, Some(b)) => {
                self.float_by_constant(op, x, b).or_else(|| self.regrouped(op, x, b))
            }
            (Some(a), None) => self.constant_by_float(op, a, y),
            (None, None) => self.float_by_variable(op, x, y),
        }
    }

    fn float_by_constant(&mut self, op: BinaryOp, x: Value, c: f64) -> Option<Value> {
        let prim = self.prim(x);
        Some(match op {
            FAdd if self.is_negative_zero(c) => x,
            FSub if !c.is_nan() => self.with_float(FAdd, x, -c),
            FMul | FDiv if c == 1.0 => x,
            FMul if c == -1.0 => self.float_negate(x),
            FMul if c == 0.0 && self.relaxed => self.zero(prim),
            FDiv if self.relaxed || is_power_of_two(c) => {
                self.with_float(FMul, x, normal(prim, 1.0 / c)?)
            }
            FMul | FDiv => self.with_float(op, self.negated(x)?, -c),
            FAdd => {
                let (negated, c) = (self.negated(x)?, self.float(prim, c));
                self.binary(FSub, c, negated)
            }
            _ => return None,
        })
    }

    /// Joins the constants of `(x op a) op b`.
    fn regrouped(&mut self, op: BinaryOp, left: Value, b: f64) -> Option<Value> {
        if !self.relaxed || !matches!(op, FAdd | FMul) || self.function[left].precise {
            return None;
        }
        let prim = self.prim(left);
        let joined = |a: f64| match fold(op, a, b) {
            0.0 if op == FAdd => Some(0.0),
            joined => normal(prim, joined),
        };
        if let Some((x, a)) = self.as_binary(op, left) {
            let joined = joined(self.float_value(a)?)?;
            return Some(self.with_float(op, x, joined));
        }
        let inverse = if op == FAdd { FSub } else { FDiv };
        let (a, x) = self.as_binary(inverse, left)?;
        let joined = self.float(prim, joined(self.float_value(a)?)?);
        Some(self.binary(inverse, joined, x))
    }

    fn constant_by_float(&mut self, op: BinaryOp, c: f64, y: Value) -> Option<Value> {
        let prim = self.prim(y);
        match op {
            FSub if self.negated(y).is_some() => Some(self.with_float(FAdd, self.negated(y)?, c)),
            FDiv if c == 0.0 && self.relaxed => Some(self.zero(prim)),
            FSub if self.relaxed && !self.function[y].precise => {
                if let Some((x, a)) = self.as_binary(FAdd, y) {
                    let difference = self.float(prim, c - self.float_value(a)?);
                    return Some(self.binary(FSub, difference, x));
                }
                let (a, x) = self.as_binary(FSub, y)?;
                Some(self.with_float(FAdd, x, c - self.float_value(a)?))
            }
            _ => None,
        }
    }

    fn float_by_variable(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        match (op, self.negated(x), self.negated(y)) {
            (FSub, ..) if x == y && self.relaxed => Some(self.zero(self.prim(x))),
            (FAdd, _, Some(y)) => Some(self.binary(FSub, x, y)),
            (FAdd, Some(x), _) => Some(self.binary(FSub, y, x)),
            (FSub, _, Some(y)) => Some(self.binary(FAdd, x, y)),
            (FMul | FDiv, Some(x), Some(y)) => Some(self.binary(op, x, y)),
            _ => None,
        }
    }
}
