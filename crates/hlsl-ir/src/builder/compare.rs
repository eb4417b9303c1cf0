//! Folds and simplifies comparisons and selections.

use std::cmp::Ordering;

use super::{Builder, sign_extend};
use crate::ir::{BinaryOp, Cast, Kind, Predicate, Value};
use crate::op::{self, Prim};

fn holds(predicate: Predicate, prim: Prim, a: u64, b: u64) -> bool {
    use Predicate::*;
    let (signed_a, signed_b) = (sign_extend(prim, a), sign_extend(prim, b));
    match predicate {
        Eq => a == b,
        Ne => a != b,
        Ugt => a > b,
        Uge => a >= b,
        Ult => a < b,
        Ule => a <= b,
        Sgt => signed_a > signed_b,
        Sge => signed_a >= signed_b,
        Slt => signed_a < signed_b,
        Sle => signed_a <= signed_b,
        _ => {
            let outcome = match op::decode(prim, a).partial_cmp(&op::decode(prim, b)) {
                Some(Ordering::Equal) => 1,
                Some(Ordering::Greater) => 2,
                Some(Ordering::Less) => 4,
                None => 8,
            };
            predicate as u8 & outcome != 0
        }
    }
}

impl Builder {
    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let (left, right) = (self.defined(left), self.defined(right));
        if self.is_out_of_order(left, right) {
            return self.compare(predicate.swapped(), right, left);
        }
        let prim = self.prim(left);
        let simpler = match (self.bits(left), self.bits(right)) {
            (Some(a), Some(b)) => Some(self.bool(holds(predicate, prim, a, b))),
            (None, Some(b)) => self.compare_with_constant(predicate, left, b),
            _ if predicate.is_float() => None,
            _ if left == right => Some(self.bool(holds(predicate, prim, 0, 0))),
            _ => self.compare_booleans(predicate, left, right),
        };
        simpler
            .unwrap_or_else(|| self.pure(Kind::Compare(predicate), Prim::I1.into(), &[left, right]))
    }

    fn compare_with_constant(&mut self, predicate: Predicate, x: Value, c: u64) -> Option<Value> {
        use Predicate::*;
        let prim = self.prim(x);
        if let Some((condition, outcomes)) = self.two_valued(x) {
            let [yes, no] = outcomes.map(|bits| self.bool(holds(predicate, prim, bits, c)));
            return Some(self.select(condition, yes, no));
        }
        if predicate.is_float() {
            return None;
        }
        let greatest = self.possible_bits(x);
        let [at_least, at_most] = [0, greatest].map(|bits| holds(predicate, prim, bits, c));
        let is_decided = match predicate {
            Eq | Ne => c & !greatest != 0,
            Ugt | Uge | Ult | Ule => at_least == at_most,
            _ => at_least == at_most && self.is_non_negative(x),
        };
        if is_decided {
            return Some(self.bool(at_least));
        }
        let (predicate, c) = match (predicate, c) {
            (Ugt, 0) | (Uge, 1) => (Ne, 0),
            (Ule, 0) | (Ult, 1) => (Eq, 0),
            _ => return None,
        };
        let c = self.constant(prim, c);
        Some(self.compare(predicate, x, c))
    }

    /// The condition that chooses between the only two values that `value` can have, and those.
    fn two_valued(&self, value: Value) -> Option<(Value, [u64; 2])> {
        let prim = self.prim(value);
        match (self.kind(value), self.operands(value)) {
            _ if prim == Prim::I1 => Some((value, [1, 0])),
            (Kind::Select, &[condition, yes, no]) => {
                Some((condition, [self.bits(yes)?, self.bits(no)?]))
            }
            (Kind::Cast(Cast::UiToFp), &[source]) if self.prim(source) == Prim::I1 => {
                Some((source, [op::encode(prim, 1.0), 0]))
            }
            _ => Some((self.widened_boolean(value)?, [1, 0])),
        }
    }

    fn compare_booleans(&mut self, predicate: Predicate, x: Value, y: Value) -> Option<Value> {
        let narrow = |value| match self.prim(value) {
            Prim::I1 => Some(value),
            _ => self.widened_boolean(value),
        };
        let (x, y) = (narrow(x)?, narrow(y)?);
        let differ = self.binary(BinaryOp::Xor, x, y);
        match predicate {
            Predicate::Ne => Some(differ),
            Predicate::Eq => Some(self.not(differ)),
            _ => None,
        }
    }

    /// The `bool` that `value` is the complement of.
    pub fn complemented(&self, value: Value) -> Option<Value> {
        let (source, one) = self.as_binary(BinaryOp::Xor, value)?;
        (self.bits(one) == Some(1)).then_some(source)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let condition = self.defined(condition);
        match self.bits(condition) {
            Some(0) => return no,
            Some(_) => return yes,
            None if yes == no || self.is_uninitialized(no) => return yes,
            None if self.is_uninitialized(yes) => return no,
            None => {}
        }
        let mut arms = [yes, no];
        if let Some(kind) = self.take_indices(&mut arms) {
            let index = self.select(condition, arms[0], arms[1]);
            return self.any_handle(kind, index);
        }
        if let Some(opposite) = self.complemented(condition) {
            return self.select(opposite, no, yes);
        }
        let [yes, no] = [(yes, 1), (no, 2)].map(|(arm, taken)| match self.operands(arm) {
            inner if self.kind(arm) == Kind::Select && inner[0] == condition => inner[taken],
            _ => arm,
        });
        self.select_as_logic(condition, yes, no)
            .unwrap_or_else(|| self.pure(Kind::Select, self.ty(yes), &[condition, yes, no]))
    }

    fn select_as_logic(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let is_boolean = self.ty(yes) == Prim::I1.into();
        Some(match (self.bits(yes), self.bits(no)) {
            (Some(1), Some(0)) if !self.prim(yes).is_float() => {
                self.cast(Cast::ZExt, condition, self.prim(yes))
            }
            _ if !is_boolean => return None,
            (Some(1), _) => self.binary(BinaryOp::Or, condition, no),
            (_, Some(0)) => self.binary(BinaryOp::And, condition, yes),
            (Some(_), _) => {
                let opposite = self.not(condition);
                self.binary(BinaryOp::And, opposite, no)
            }
            (_, Some(_)) => {
                let opposite = self.not(condition);
                self.binary(BinaryOp::Or, opposite, yes)
            }
            _ => return None,
        })
    }
}
