//! Folds and simplifies integer and boolean arithmetic. Constants arrive on the right.

use super::{Builder, mask, sign_extend};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Cast, Kind, Predicate, Type, Value};
use crate::op::{Op, Prim};

/// How many instructions deep to look for bits that must be zero.
const KNOWN_BITS_DEPTH: u32 = 4;

/// Direct3D defines a quotient or remainder by zero to have all its bits set.
const BY_ZERO: u64 = u64::MAX;

fn fold(op: BinaryOp, prim: Prim, a: u64, b: u64) -> u64 {
    let (signed_a, signed_b) = (sign_extend(prim, a), sign_extend(prim, b));
    match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv | SDiv | URem | SRem if b == 0 => BY_ZERO,
        UDiv => a / b,
        URem => a % b,
        SDiv => signed_a.wrapping_div(signed_b) as u64,
        SRem => signed_a.wrapping_rem(signed_b) as u64,
        Shl => a.wrapping_shl(b as u32),
        LShr => a.wrapping_shr(b as u32),
        AShr => signed_a.wrapping_shr(b as u32) as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("{op:?} is not for integers"),
    }
}

impl Builder {
    /// The complement of an integer or a `bool`.
    pub fn not(&mut self, value: Value) -> Value {
        self.with_constant(Xor, value, u64::MAX)
    }

    /// `left op right`, where `right` is cut to the type of `left`.
    pub fn with_constant(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.constant(self.prim(left), right);
        self.binary(op, left, right)
    }

    pub(super) fn simplify_integer(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let prim = self.prim(x);
        match (self.bits(x), self.bits(y)) {
            (Some(a), Some(b)) => Some(self.constant(prim, fold(op, prim, a, b))),
            (None, Some(b)) => self.by_constant(op, x, b).or_else(|| self.chained(op, x, b)),
            (Some(0), None) if matches!(op, Shl | LShr | AShr) => Some(x),
            _ => self.by_variable(op, x, y),
        }
    }

    fn by_constant(&mut self, op: BinaryOp, x: Value, c: u64) -> Option<Value> {
        let prim = self.prim(x);
        let all = mask(prim);
        let log = u64::from(c.trailing_zeros());
        Some(match (op, c) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => x,
            (Mul | And, 0) | (URem | SRem, 1) => self.zero(prim),
            (UDiv | SDiv | URem | SRem, 0) => self.constant(prim, BY_ZERO),
            (Sub, _) => self.with_constant(Add, x, c.wrapping_neg()),
            (Mul, _) if c.is_power_of_two() => self.with_constant(Shl, x, log),
            (UDiv, _) if c.is_power_of_two() => self.with_constant(LShr, x, log),
            (URem, _) if c.is_power_of_two() => self.with_constant(And, x, c - 1),
            (Or, _) if c == all => self.constant(prim, all),
            (And, _) if self.possible_bits(x) & !c == 0 => x,
            (And, _) if self.possible_bits(x) & c == 0 => self.zero(prim),
            (LShr, _) if self.possible_bits(x).wrapping_shr(c as u32) == 0 => self.zero(prim),
            (AShr, _) if self.is_non_negative(x) => self.with_constant(LShr, x, c),
            (SDiv | SRem, _) if c <= all >> 1 && self.is_non_negative(x) => {
                self.with_constant(if op == SDiv { UDiv } else { URem }, x, c)
            }
            (Xor, 1) if prim == Prim::I1 => {
                let Kind::Compare(predicate) = self.kind(x) else { return None };
                // An unordered comparison may lose its answer for NaN to fast math.
                if predicate.is_float() && !self.relaxed {
                    return None;
                }
                let (left, right) = (self.operands(x)[0], self.operands(x)[1]);
                self.compare(predicate.inverse(), left, right)
            }
            _ => return None,
        })
    }

    /// `(x inner a) op b`
    fn chained(&mut self, op: BinaryOp, left: Value, b: u64) -> Option<Value> {
        let Kind::Binary(inner) = self.kind(left) else { return None };
        let (x, right) = (self.operands(left)[0], self.operands(left)[1]);
        let prim = self.prim(left);
        if let (Sub, Add, Some(a)) = (inner, op, self.bits(x)) {
            let sum = self.constant(prim, a.wrapping_add(b));
            return Some(self.binary(Sub, sum, right));
        }
        let a = self.bits(right)?;
        Some(match (inner, op) {
            (Add, Xor) if b == mask(prim) && prim != Prim::I1 => {
                let difference = self.constant(prim, !a);
                self.binary(Sub, difference, x)
            }
            (Add, Add) | (Mul, Mul) | (And, And) | (Or, Or) | (Xor, Xor) | (Mul, Shl) => {
                self.with_constant(inner, x, fold(op, prim, a, b))
            }
            (Shl, Mul) => self.with_constant(Mul, x, fold(Shl, prim, b, a)),
            (Shl, Shl) | (LShr, LShr) | (AShr, AShr) if a + b < prim.bits().into() => {
                self.with_constant(op, x, a + b)
            }
            (Shl, LShr) if a == b => self.with_constant(And, x, mask(prim) >> a),
            (LShr, Shl) if a == b => self.with_constant(And, x, mask(prim) << a),
            (Or | Xor, And) if a & b == 0 => self.with_constant(And, x, b),
            (And, Shl) if !a << b & mask(prim) == 0 => self.with_constant(Shl, x, b),
            (And, LShr) if (!a & mask(prim)) >> b == 0 => self.with_constant(LShr, x, b),
            _ => return None,
        })
    }

    fn by_variable(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        match op {
            And | Or if x == y => Some(x),
            Sub | Xor if x == y => Some(self.zero(self.prim(x))),
            Sub => match self.as_binary(Add, x) {
                Some((a, b)) if a == y => Some(b),
                Some((a, b)) if b == y => Some(a),
                _ => self.integer_negated(y).map(|y| self.binary(Add, x, y)),
            },
            Add => {
                [(x, y), (y, x)].into_iter().find_map(|(x, y)| match self.as_binary(Sub, y)? {
                    (a, b) if b == x => Some(a),
                    (a, b) => (self.bits(a) == Some(0)).then(|| self.binary(Sub, x, b)),
                })
            }
            _ => None,
        }
        .or_else(|| self.on_widened_booleans(op, x, y))
        .or_else(|| self.on_zero_tests(op, x, y))
    }

    /// `a == 0 && b == 0` is `(a | b) == 0`, and `a != 0 || b != 0` is `(a | b) != 0`.
    fn on_zero_tests(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let predicate = match op {
            And => Predicate::Eq,
            Or => Predicate::Ne,
            _ => return None,
        };
        let tested = |value| match (self.kind(value), self.operands(value)) {
            (Kind::Compare(own), &[tested, zero])
                if own == predicate && self.bits(zero) == Some(0) =>
            {
                Some((tested, zero))
            }
            _ => None,
        };
        let ((a, zero), (b, _)) = tested(x).zip(tested(y)).filter(|(a, b)| a.1 == b.1)?;
        let either = match (self.as_binary(And, a), self.as_binary(And, b)) {
            (Some((a, kept)), Some((b, other))) if kept == other => {
                let either = self.binary(Or, a, b);
                self.binary(And, either, kept)
            }
            _ => self.binary(Or, a, b),
        };
        Some(self.compare(predicate, either, zero))
    }

    fn integer_negated(&self, value: Value) -> Option<Value> {
        self.as_binary(Sub, value)
            .filter(|&(zero, _)| self.bits(zero) == Some(0))
            .map(|pair| pair.1)
    }

    /// HLSL widens `bool` for `&`, `|` and `^`, which need not be done before the operation.
    fn on_widened_booleans(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        if !matches!(op, And | Or | Xor) {
            return None;
        }
        let (a, b) = (self.widened_boolean(x)?, self.widened_boolean(y)?);
        let narrow = self.binary(op, a, b);
        Some(self.cast(Cast::ZExt, narrow, self.prim(x)))
    }

    /// The `bool` that `value` is the zero extension of.
    pub(super) fn widened_boolean(&self, value: Value) -> Option<Value> {
        let source = (self.kind(value) == Kind::Cast(Cast::ZExt)).then(|| self.operands(value)[0]);
        source.filter(|&source| self.ty(source) == Type::Scalar(Prim::I1))
    }

    pub(super) fn is_non_negative(&self, value: Value) -> bool {
        self.possible_bits(value) <= mask(self.prim(value)) >> 1
    }

    /// The bits of an integer that are not known to be zero.
    pub(super) fn possible_bits(&self, value: Value) -> u64 {
        self.possible_bits_within(value, KNOWN_BITS_DEPTH)
    }

    fn possible_bits_within(&self, value: Value, depth: u32) -> u64 {
        let all = mask(self.prim(value));
        let operand =
            |index: usize| self.possible_bits_within(self.operands(value)[index], depth - 1);
        let count = || self.bits(self.operands(value)[1]).map(|count| count as u32);
        all & match self.kind(value) {
            Kind::Constant(bits) => bits,
            _ if depth == 0 => all,
            Kind::Binary(And) => operand(0) & operand(1),
            Kind::Binary(Or | Xor) => operand(0) | operand(1),
            Kind::Binary(Shl) => count().map_or(all, |count| operand(0).wrapping_shl(count)),
            Kind::Binary(LShr) => count().map_or(all, |count| operand(0).wrapping_shr(count)),
            Kind::Cast(Cast::ZExt) => operand(0),
            Kind::Select => operand(1) | operand(2),
            Kind::Op(Op::LegacyF32ToF16, _) => u16::MAX.into(),
            _ => all,
        }
    }
}
