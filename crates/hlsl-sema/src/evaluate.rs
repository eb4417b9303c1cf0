//! Computes the expressions that must be known at compile time, such as array lengths.
//!
//! Lowering folds far more. This only has to cover what the language calls constant.

use smallvec::{SmallVec, smallvec};

use crate::hir::{
    Constant, ExprId, ExprKind, Intrinsic, LocalId, Modifiers, Program, Storage, UnaryOp,
};
use crate::types::{Scalar, Type, TypeId};

/// Constants that are defined by one another can make the work exponential, or very deep.
const MAX_LEAVES_COMPUTED: u64 = 1 << 20;
const MAX_DEPTH: u32 = 2048;

type Leaves = SmallVec<[Constant; 4]>;

impl Program {
    /// The leaves of a constant expression, in flattened order.
    pub fn constant_leaves(&self, expr: ExprId) -> Option<Vec<Constant>> {
        evaluate(self, &|_| None, expr).map(Leaves::into_vec)
    }
}

/// `initializer_of` knows the constant locals.
pub(crate) fn evaluate(
    program: &Program,
    initializer_of: &dyn Fn(LocalId) -> Option<ExprId>,
    expr: ExprId,
) -> Option<Leaves> {
    Evaluator { program, initializer_of, fuel: MAX_LEAVES_COMPUTED, depth: 0 }.leaves(expr)
}

struct Evaluator<'p> {
    program: &'p Program,
    initializer_of: &'p dyn Fn(LocalId) -> Option<ExprId>,
    fuel: u64,
    depth: u32,
}

impl Evaluator<'_> {
    fn ty(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    fn scalar(&self, expr: ExprId) -> Option<Scalar> {
        self.program.types.scalar(self.ty(expr))
    }

    fn leaves(&mut self, expr: ExprId) -> Option<Leaves> {
        let count = self.program.types.leaf_count(self.ty(expr));
        self.fuel = self.fuel.checked_sub(count.max(1)).filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let leaves = self.compute(expr, count as usize);
        self.depth -= 1;
        leaves
    }

    fn compute(&mut self, expr: ExprId, count: usize) -> Option<Leaves> {
        let Program { types, globals, exprs, .. } = self.program;
        let part =
            |all: Leaves, start: usize| all.get(start..start + count).map(Leaves::from_slice);
        match exprs[expr].kind {
            ExprKind::Constant(value) => Some(smallvec![value]),
            ExprKind::Local(local) => self.leaves((self.initializer_of)(local)?),
            ExprKind::Global(id) => {
                let global = &globals[id];
                let is_fixed = global.storage == Storage::Static
                    && global.modifiers.contains(Modifiers::CONST);
                self.leaves(global.initializer.filter(|_| is_fixed)?)
            }
            ExprKind::Field(object, index) => {
                let fields = types.fields(self.ty(object));
                let before = fields[..index as usize].iter().map(|it| types.leaf_count(it.ty));
                part(self.leaves(object)?, before.sum::<u64>() as usize)
            }
            ExprKind::Index(array, index) => {
                let index = u32::try_from(self.leaves(index)?[0].as_int()).ok()?;
                part(self.leaves(array)?, index as usize * count)
            }
            ExprKind::Swizzle(source, ref picks) => {
                let all = self.leaves(source)?;
                Some(picks.iter().map(|&pick| all[usize::from(pick)]).collect())
            }
            ExprKind::Unary(op, operand) => {
                let scalar = self.scalar(operand)?;
                Some(self.leaves(operand)?.iter().map(|leaf| leaf.unary(op, scalar)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                let scalar = self.scalar(left)?;
                let pairs = self.leaves(left)?.into_iter().zip(self.leaves(right)?);
                pairs.map(|(left, right)| left.binary(op, right, scalar)).collect()
            }
            ExprKind::Conditional(condition, yes, no)
            | ExprKind::Select { condition, yes, no, .. } => {
                let condition = self.leaves(condition)?;
                if let [only] = condition[..] {
                    return self.leaves(if only.is_true() { yes } else { no });
                }
                let sides = [self.leaves(no)?, self.leaves(yes)?];
                Some((0..count).map(|at| sides[usize::from(condition[at].is_true())][at]).collect())
            }
            ExprKind::Convert(source) => {
                let all = self.typed_leaves(source)?;
                let position = |at: usize| match (types[self.ty(source)], types[self.ty(expr)]) {
                    _ if all.len() == 1 => 0,
                    (Type::Matrix { columns: from, .. }, Type::Matrix { columns: to, .. }) => {
                        at / usize::from(to) * usize::from(from) + at % usize::from(to)
                    }
                    _ => at,
                };
                self.fill(self.ty(expr), (0..count).map(|at| all[position(at)]))
            }
            ExprKind::Construct(ref operands) => {
                let mut all = Vec::with_capacity(count);
                for &operand in operands {
                    all.extend(self.typed_leaves(operand)?);
                }
                self.fill(self.ty(expr), all.into_iter())
            }
            ExprKind::Intrinsic(id, ref operands) => self.intrinsic(id, operands, count),
            _ => None,
        }
    }

    fn scalars(&self, ty: TypeId) -> Option<SmallVec<[Scalar; 4]>> {
        let types = &self.program.types;
        let mut scalars = SmallVec::new();
        types.for_each_leaf(ty, &mut |leaf| scalars.extend(types.scalar(leaf)));
        types.is_numeric(ty).then_some(scalars)
    }

    fn typed_leaves(&mut self, expr: ExprId) -> Option<SmallVec<[(Constant, Scalar); 4]>> {
        Some(self.leaves(expr)?.into_iter().zip(self.scalars(self.ty(expr))?).collect())
    }

    fn fill(&self, ty: TypeId, from: impl Iterator<Item = (Constant, Scalar)>) -> Option<Leaves> {
        Some(
            from.zip(self.scalars(ty)?)
                .map(|((value, from), to)| value.convert(from, to))
                .collect(),
        )
    }

    /// Only those whose result is exact, and so the same here as in the shader.
    fn intrinsic(&mut self, id: Intrinsic, operands: &[ExprId], count: usize) -> Option<Leaves> {
        use Intrinsic::*;
        if !matches!(id, Abs | Min | Max | Clamp | AsFloat | AsInt | AsUint) {
            return None;
        }
        let scalar = self.scalar(*operands.first()?)?;
        let all: Vec<_> = operands.iter().map(|&it| self.leaves(it)).collect::<Option<_>>()?;
        let sorted =
            |a: Constant, b| Some(if a.compare(b, scalar)?.is_le() { [a, b] } else { [b, a] });
        let component = |at: usize| {
            let value = all[0][at];
            let bits = match value {
                Constant::Float(value) => (value as f32).to_bits(),
                _ => value.as_int() as u32,
            };
            Some(match (id, value) {
                (Abs, Constant::Float(value)) => Constant::Float(value.abs()),
                (Abs, _) if scalar.is_unsigned_integer() => value,
                (Abs, _) => sorted(value, value.unary(UnaryOp::Negate, scalar))?[1],
                (Min, _) => sorted(value, all[1][at])?[0],
                (Max, _) => sorted(value, all[1][at])?[1],
                (Clamp, _) => sorted(sorted(value, all[1][at])?[1], all[2][at])?[0],
                // Widening a NaN may change its bits.
                (AsFloat, _) if f32::from_bits(bits).is_nan() => return None,
                (AsFloat, _) => Constant::Float(f32::from_bits(bits).into()),
                (AsInt, _) => Constant::int(bits.into(), Scalar::Int),
                _ => Constant::Int(bits.into()),
            })
        };
        (0..count).map(component).collect()
    }
}
