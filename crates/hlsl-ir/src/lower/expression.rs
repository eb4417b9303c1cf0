//! Lowers expressions to the values of their leaves.

use cranelift_entity::EntityRef;
use hlsl_sema::hir::{self, Constant, ExprId, ExprKind, UnaryOp};
use hlsl_sema::types::{ResourceClass, Scalar, TypeId};
use smallvec::{SmallVec, smallvec};

use super::place::{Place, Root};
use super::variable::Position;
use super::{Leaves, Lowerer, prim};
use crate::{BinaryOp, Kind, Predicate, Type, Value};

impl Lowerer<'_> {
    pub(super) fn scalar(&mut self, expr: ExprId) -> Value {
        self.value(expr)[0]
    }

    /// Runs an expression for its effects.
    pub(super) fn evaluate(&mut self, expr: ExprId) {
        match self.program.exprs[expr].kind {
            ExprKind::Assign { .. } | ExprKind::Update { .. } => drop(self.value(expr)),
            _ => drop(self.place(expr)),
        }
    }

    pub(super) fn value(&mut self, id: ExprId) -> Leaves {
        let expr = &self.program.exprs[id];
        let (ty, span) = (expr.ty, expr.span);
        self.b.span = span;
        match expr.kind {
            ExprKind::Error | ExprKind::String(_) => self.placeholder(ty),
            ExprKind::Constant(constant) => {
                let value = self.constant(constant, self.scalar_of(ty));
                Leaves::from_elem(value, self.types.leaf_count(ty) as usize)
            }
            ExprKind::Local(_) | ExprKind::Field(..)
                if let Some((column, position)) = self.in_local(id) =>
            {
                self.read_variable(ty, column, position)
            }
            ExprKind::Swizzle(base, ref picks)
                if let Some((column, position)) = self.in_local(base) =>
            {
                let mut values = Leaves::new();
                for &pick in picks.as_slice() {
                    values.push(self.read_cell(column + u32::from(pick), position));
                }
                values
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Element { .. }
            | ExprKind::Contents(_)
            | ExprKind::Conditional(..)
            | ExprKind::Call(..) => {
                let place = self.place(id);
                self.b.span = span;
                match place {
                    Place { root: Root::Values(values), lanes: None, ref dynamics, .. }
                        if dynamics.is_empty()
                            && values.len() == self.flats.of(ty).leaves as usize =>
                    {
                        values
                    }
                    _ => self.read(&place),
                }
            }
            ExprKind::FromHeap { index, declared } => {
                let index = self.scalar(index);
                let writable =
                    self.types.handle(declared).is_some_and(|it| it.class == ResourceClass::Uav);
                self.b.span = span;
                let kind = Kind::HeapHandle { declared, writable, non_uniform: false };
                smallvec![self.b.build(kind, Type::Handle, &[index])]
            }
            ExprKind::Unary(op, operand) => {
                let mut values = self.value(operand);
                self.b.span = span;
                values.iter_mut().for_each(|value| *value = self.unary(op, *value));
                values
            }
            ExprKind::Binary(op, left, right) => {
                let (values, others) = (self.value(left), self.value(right));
                self.b.span = span;
                self.binaries(op, self.ty(left), values, &others)
            }
            ExprKind::Select { condition, yes, no, is_call } => {
                let [conditions, mut values, others] = if is_call {
                    let [no, yes, condition] = [no, yes, condition].map(|it| self.value(it));
                    [condition, yes, no]
                } else {
                    [condition, yes, no].map(|it| self.value(it))
                };
                self.b.span = span;
                for ((value, other), &condition) in
                    values.iter_mut().zip(others).zip(conditions.iter().cycle())
                {
                    *value = self.b.select(condition, *value, other);
                }
                values
            }
            ExprKind::Convert(source) if ty == TypeId::VOID => {
                self.evaluate(source);
                Leaves::new()
            }
            ExprKind::Convert(source) => {
                let values = self.value(source);
                self.b.span = span;
                self.convert(values, self.ty(source), ty)
            }
            ExprKind::Construct(ref parts) => self.construct(ty, parts),
            ExprKind::Assign { place, value } => {
                let (values, place) = (self.value(value), self.place(place));
                self.b.span = span;
                self.assign(&place, values)
            }
            ExprKind::Update { op, place, value, postfix } => {
                let (others, place) = (self.value(value), self.place(place));
                self.b.span = span;
                let (old, own, common) =
                    (self.read(&place), self.types.plain(place.ty), self.ty(value));
                let values = self.convert(old.clone(), own, common);
                let values = self.binaries(op, common, values, &others);
                let values = self.convert(values, common, own);
                let new = self.assign(&place, values);
                if postfix { old } else { new }
            }
            ExprKind::Comma(first, second) => {
                self.evaluate(first);
                self.value(second)
            }
            ExprKind::Intrinsic(intrinsic, ref arguments) => {
                self.intrinsic(id, intrinsic, arguments)
            }
            ExprKind::Query(method, ref arguments) => self.query(id, method, arguments),
            ExprKind::Method(ref call) => {
                let mut moved = call.arguments.iter().map(|argument| argument.1).chain([id]);
                if moved.any(|it| self.is_too_large(self.ty(it))) {
                    self.placeholder(ty)
                } else {
                    self.method(id, call)
                }
            }
            ExprKind::Atomic(ref atomic) => {
                self.atomic(atomic);
                Leaves::new()
            }
        }
    }

    /// Where a local or a field of one starts, which spares most reads the making of a [`Place`].
    fn in_local(&self, id: ExprId) -> Option<(u32, Position)> {
        match self.program.exprs[id].kind {
            ExprKind::Local(local) => {
                match self.state.locals.get(self.state.call.first_local + local.index()) {
                    Some(&Some(Place { root: Root::Variable { column, position }, .. })) => {
                        Some((column, position))
                    }
                    _ => None,
                }
            }
            ExprKind::Field(base, field) => {
                let (column, position) = self.in_local(base)?;
                Some((column + self.flats.of(self.ty(base)).fields[field as usize].1, position))
            }
            _ => None,
        }
    }

    pub(super) fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId) -> Place {
        let (condition, ty) = (self.scalar(condition), self.ty(yes));
        if let Some(holds) = self.b.truth(condition) {
            let chosen = self.place(if holds { yes } else { no });
            return self.detached(chosen);
        }
        let values =
            self.branch(condition, None, |this, holds| this.value(if holds { yes } else { no }));
        self.outcome(ty, values)
    }

    /// The results of a construct, which has none if control cannot get past it.
    pub(super) fn outcome(&mut self, ty: TypeId, values: Leaves) -> Place {
        if self.b.is_reachable() {
            Place::values(ty, values)
        } else {
            Place::new(Root::Nowhere, ty)
        }
    }

    fn constant(&mut self, constant: Constant, scalar: Scalar) -> Value {
        match constant {
            Constant::Float(value) => self.b.float(prim(scalar), value),
            _ => self.b.int(prim(scalar), constant.as_int()),
        }
    }

    /// Gives the place's new contents.
    fn assign(&mut self, place: &Place, mut values: Leaves) -> Leaves {
        self.write(place, &values);
        if let Some(bits) = place.bits {
            values[0] = self.wrapped(values[0], self.scalar_of(place.ty), bits.width);
        }
        values
    }

    fn construct(&mut self, ty: TypeId, parts: &[ExprId]) -> Leaves {
        let (mut values, mut sources) = (Leaves::new(), SmallVec::new());
        let target = self.types.scalar(ty);
        for &part in parts {
            let leaves = self.value(part);
            match (target, self.types.scalar(self.ty(part))) {
                (Some(to), Some(from)) => {
                    values.extend(leaves.into_iter().map(|it| self.convert_scalar(it, from, to)));
                }
                (Some(to), None) => {
                    for (leaf, (from, _)) in leaves.into_iter().zip(self.leaf_types(self.ty(part)))
                    {
                        values.push(self.convert_scalar(leaf, self.scalar_of(from), to));
                    }
                }
                (None, _) => {
                    values.extend(leaves);
                    sources.extend(self.leaf_types(self.ty(part)));
                }
            }
        }
        if target.is_some() {
            return values;
        }
        let targets = self.leaf_types(ty);
        self.convert_leaves(values, &sources, targets)
    }

    fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        let prim = self.b.prim(value);
        match op {
            UnaryOp::Plus => value,
            UnaryOp::Negate if prim.is_float() => self.b.float_negate(value),
            UnaryOp::Negate => {
                let zero = self.b.zero(prim);
                self.b.binary(BinaryOp::Sub, zero, value)
            }
            UnaryOp::Not | UnaryOp::Complement => self.b.not(value),
        }
    }

    fn binaries(
        &mut self,
        op: hir::BinaryOp,
        ty: TypeId,
        mut left: Leaves,
        right: &[Value],
    ) -> Leaves {
        use {BinaryOp::*, Predicate::*, hir::BinaryOp as Source};
        let scalar = self.scalar_of(ty);
        let kind = if scalar.is_float() { 0 } else { 1 + usize::from(!scalar.is_signed_integer()) };
        // For floats, signed integers and unsigned ones.
        let operation = match op {
            Source::Add => Ok([FAdd, Add, Add]),
            Source::Subtract => Ok([FSub, Sub, Sub]),
            Source::Multiply => Ok([FMul, Mul, Mul]),
            Source::Divide => Ok([FDiv, SDiv, UDiv]),
            Source::Remainder => Ok([FRem, SRem, URem]),
            Source::ShiftLeft => Ok([Shl; 3]),
            Source::ShiftRight => Ok([AShr, AShr, LShr]),
            Source::BitAnd | Source::And => Ok([And; 3]),
            Source::BitOr | Source::Or => Ok([Or; 3]),
            Source::BitXor => Ok([Xor; 3]),
            Source::Equal => Err([FOeq, Eq, Eq]),
            Source::NotEqual => Err([FUne, Ne, Ne]),
            Source::Less => Err([FOlt, Slt, Ult]),
            Source::LessEqual => Err([FOle, Sle, Ule]),
            Source::Greater => Err([FOgt, Sgt, Ugt]),
            Source::GreaterEqual => Err([FOge, Sge, Uge]),
        };
        for (x, &y) in left.iter_mut().zip(right) {
            *x = match operation.map(|ops| ops[kind]) {
                Ok(op @ (Shl | AShr | LShr)) => {
                    let count = self.b.with_constant(And, y, u64::from(scalar.bits() - 1));
                    self.b.binary(op, *x, count)
                }
                Ok(op) => self.b.binary(op, *x, y),
                Err(predicates) => self.b.compare(predicates[kind], *x, y),
            };
        }
        left
    }
}
