//! Every rewrite must keep the value: a random expression over unknowns, simplified and then
//! evaluated, equals the same expression folded on the unknowns' values.

use cranelift_entity::EntityRef;
use fastrand::Rng;
use hlsl_sema::hir::FunctionId;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::op::{Op, Prim, encode};
use crate::{BinaryOp, Cast, Function, Kind, Predicate, Role, Value};

const PROGRAMS: u64 = 3000;
const STEPS: usize = 40;
const PRIMS: [Prim; 6] = [Prim::I1, Prim::I16, Prim::I32, Prim::I64, Prim::F32, Prim::F64];

/// A value in terms of the unknowns, and the constant that it should come to.
type Pair = [Value; 2];

struct Program {
    b: Builder,
    rng: Rng,
    pairs: Vec<Pair>,
}

impl Program {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn constant(&mut self, prim: Prim) -> Value {
        let floats = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 3.0, 1e30, f64::INFINITY, f64::NAN];
        let bits = match self.rng.u8(..4) {
            _ if prim.is_float() => encode(prim, self.pick(&floats)),
            0 => self.rng.u64(..),
            1 => (1u64 << self.rng.u32(..prim.bits())) - self.rng.u64(..2),
            _ => self.pick(&[0, 0, 1, 2, 3, 255, u64::MAX]),
        };
        self.b.constant(prim, bits)
    }

    /// Mostly a recent value, so that patterns of several instructions come about.
    fn operand(&mut self, prim: Prim) -> Pair {
        let fitting = self.pairs.iter().rev().filter(|pair| self.b.prim(pair[0]) == prim);
        let recent: Vec<_> = fitting.take(3).copied().collect();
        if self.rng.u8(..3) == 0 { [self.constant(prim); 2] } else { self.pick(&recent) }
    }

    fn step(&mut self, prim: Prim) {
        use {BinaryOp::*, Predicate::*};
        let (x, mut y) = (self.operand(prim), self.operand(prim));
        let (kind, result, operands) = match self.rng.u8(..9) {
            0 | 1 => {
                let predicate = match prim {
                    Prim::I1 => self.pick(&[Eq, Ne]),
                    _ if prim.is_float() => self.pick(&[FOeq, FUne, FOlt, FOle, FOgt, FOge]),
                    _ => self.pick(&[Eq, Ne, Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]),
                };
                (Kind::Compare(predicate), Prim::I1, vec![x, y])
            }
            2 => (Kind::Select, prim, vec![self.operand(Prim::I1), x, y]),
            3 => {
                let to = self.pick(&PRIMS[1..]);
                let cast = match (prim.is_float(), to.is_float(), prim.bits() < to.bits()) {
                    (true, true, true) => Cast::FpExt,
                    (true, true, false) => Cast::FpTrunc,
                    (true, false, _) => self.pick(&[Cast::FpToSi, Cast::FpToUi]),
                    (false, true, _) => self.pick(&[Cast::SiToFp, Cast::UiToFp]),
                    (false, false, true) => self.pick(&[Cast::SExt, Cast::ZExt]),
                    (false, false, false) => Cast::Trunc,
                };
                (Kind::Cast(cast), to, vec![x])
            }
            4 if prim == Prim::I32 => {
                (Kind::Op(Op::UMad, Some(prim)), prim, vec![x, y, self.operand(prim)])
            }
            _ => {
                let op = match prim {
                    Prim::I1 => self.pick(&[And, Or, Xor]),
                    _ if prim.is_float() => self.pick(&[FAdd, FSub, FMul, FDiv]),
                    _ => self.pick(&[
                        Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor,
                    ]),
                };
                if matches!(op, Shl | LShr | AShr) {
                    y = y.map(|count| self.b.with_constant(And, count, u64::from(prim.bits() - 1)));
                }
                (Kind::Binary(op), prim, vec![x, y])
            }
        };
        let build = |side: usize| {
            let operands: Vec<_> = operands.iter().map(|pair| pair[side]).collect();
            self.b.build(kind, result.into(), &operands)
        };
        let pair = [0, 1].map(build);
        self.pairs.push(pair);
    }

    fn evaluate(&mut self, value: Value, known: &mut FxHashMap<Value, Value>) -> Value {
        if let Some(&constant) = known.get(&value) {
            return constant;
        }
        let operands = self.b.operands(value).to_vec();
        let operands: Vec<_> = operands.into_iter().map(|it| self.evaluate(it, known)).collect();
        let constant = self.b.build(self.b.kind(value), self.b.ty(value), &operands);
        known.insert(value, constant);
        constant
    }
}

#[test]
fn simplifying_keeps_every_value() {
    for seed in 0..PROGRAMS {
        let b = Builder::new(Function::new(FunctionId::new(0), Role::Export), 0);
        let mut program = Program { b, rng: Rng::with_seed(seed), pairs: Vec::new() };
        for prim in PRIMS.into_iter().chain(PRIMS) {
            let pair = [program.b.add_parameter(prim.into()), program.constant(prim)];
            program.pairs.push(pair);
        }
        let mut known = program.pairs.iter().map(|&[unknown, value]| (unknown, value)).collect();
        let favourite = program.pick(&PRIMS[1..]);
        for step in 0..STEPS {
            let other = program.pick(&PRIMS);
            let prim = program.pick(&[favourite, favourite, Prim::I1, other]);
            program.step(prim);
            let [simplified, expected] = *program.pairs.last().expect("a step adds one");
            let found = program.evaluate(simplified, &mut known);
            let b = &program.b;
            let is_nan = |it| b.prim(it).is_float() && b.float_value(it).is_some_and(f64::is_nan);
            assert!(
                b.bits(expected).is_some()
                    && (found == expected || is_nan(found) && is_nan(expected)),
                "seed {seed}, step {step}: {:?} gives {:?}, not {:?}",
                b.kind(simplified),
                b.kind(found),
                b.kind(expected)
            );
        }
    }
}
