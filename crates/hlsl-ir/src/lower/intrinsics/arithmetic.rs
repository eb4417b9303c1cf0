//! Shorthand for the arithmetic that intrinsics expand to.

use hlsl_sema::types::Scalar;

use crate::lower::Leaves;
use crate::op::{Op, Prim};
use crate::{BinaryOp, Builder, Cast, Predicate, Value};

/// Chooses by the kind of number.
pub(super) fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed_integer() => signed,
        _ => unsigned,
    }
}

impl Builder {
    /// An operation whose overload is the type of its first operand.
    pub(super) fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.op(op, self.prim(operands[0]), operands)
    }

    /// A floating-point constant of the same type as `value`.
    pub(super) fn like(&mut self, value: Value, constant: f64) -> Value {
        self.float(self.prim(value), constant)
    }

    fn either(&mut self, float: BinaryOp, integer: BinaryOp, x: Value, y: Value) -> Value {
        self.binary(if self.prim(x).is_float() { float } else { integer }, x, y)
    }

    pub(in crate::lower) fn plus(&mut self, x: Value, y: Value) -> Value {
        self.either(BinaryOp::FAdd, BinaryOp::Add, x, y)
    }

    pub(super) fn minus(&mut self, x: Value, y: Value) -> Value {
        self.either(BinaryOp::FSub, BinaryOp::Sub, x, y)
    }

    pub(super) fn times(&mut self, x: Value, y: Value) -> Value {
        self.either(BinaryOp::FMul, BinaryOp::Mul, x, y)
    }

    pub(super) fn scaled(&mut self, x: Value, factor: f64) -> Value {
        let factor = self.like(x, factor);
        self.times(x, factor)
    }

    /// `constant - x`
    pub(super) fn taken_from(&mut self, constant: f64, x: Value) -> Value {
        let constant = self.like(x, constant);
        self.minus(constant, x)
    }

    pub(super) fn bounded(&mut self, op: Op, x: Value, bound: f64) -> Value {
        let bound = self.like(x, bound);
        self.apply(op, &[x, bound])
    }

    pub(super) fn compare_to_zero(&mut self, predicate: Predicate, x: Value) -> Value {
        let zero = self.zero(self.prim(x));
        self.compare(predicate, x, zero)
    }

    pub(in crate::lower) fn is_nonzero(&mut self, x: Value) -> Value {
        match self.prim(x) {
            Prim::I1 => x,
            prim if prim.is_float() => self.compare_to_zero(Predicate::FUne, x),
            _ => self.compare_to_zero(Predicate::Ne, x),
        }
    }

    pub(in crate::lower) fn widened(&mut self, x: Value) -> Value {
        self.cast(Cast::ZExt, x, Prim::I32)
    }

    /// The leading fields of an operation's result.
    pub(in crate::lower) fn fields(&mut self, record: Value, count: usize) -> Leaves {
        (0..count as u32).map(|index| self.extract(record, index)).collect()
    }

    /// Joins at least one value, from the left.
    pub(in crate::lower) fn reduce(&mut self, op: BinaryOp, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |joined, &next| self.binary(op, joined, next))
    }
}
