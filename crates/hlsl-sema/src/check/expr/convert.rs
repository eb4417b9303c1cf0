//! Which types convert to which, and the expressions that do it.

use hlsl_syntax::{Diagnostic, Symbol};

use crate::check::scope::{Entity, Query};
use crate::check::{Checked, Checker, Reported};
use crate::hir::{ExprId, ExprKind, FunctionId};
use crate::types::{Object, ResourceClass, Type, TypeId};

/// What a conversion does to the number of components.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reshape {
    Same,
    Splat,
    Truncate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Implicit,
    Explicit,
}

impl Checker<'_> {
    pub(in crate::check) fn convert(&mut self, value: ExprId, to: TypeId) -> Checked<ExprId> {
        self.change(value, to, Mode::Implicit)
    }

    pub(in crate::check) fn cast(&mut self, value: ExprId, to: TypeId) -> Checked<ExprId> {
        self.change(value, to, Mode::Explicit)
    }

    fn change(&mut self, value: ExprId, declared: TypeId, mode: Mode) -> Checked<ExprId> {
        let (from, to) = (self.ty(value), self.types().plain(declared));
        if from == to {
            return Ok(value);
        }
        let span = self.span_of(value);
        if let Some(operator) = self.conversion_operator(from, to, mode) {
            let result = self.call_function(operator, Some(value), &[], span)?;
            return self.change(result, declared, mode);
        }
        let Some(reshape) = self.conversion(from, to, mode) else {
            return Err(self.inconvertible(value, to, mode));
        };
        if reshape == Reshape::Truncate && mode == Mode::Implicit {
            self.warn(span, "conversion", "implicit truncation of vector type");
        }
        match (self.types()[from], self.types()[to]) {
            (Type::Object(Object::HeapElement { .. }), _) => {
                let kind = match self.program.exprs[value].kind {
                    ExprKind::FromHeap { index, .. } => ExprKind::FromHeap { index, declared },
                    ExprKind::Conditional(test, yes, no)
                    | ExprKind::Select { condition: test, yes, no, .. } => ExprKind::Conditional(
                        test,
                        self.convert(yes, declared)?,
                        self.convert(no, declared)?,
                    ),
                    _ => return self.first_class(value),
                };
                Ok(self.node(kind, to, span))
            }
            (Type::Resource(_), _) if self.decayed_type(from) != from => {
                let contents = self.decay(value);
                self.change(contents, to, mode)
            }
            (_, Type::Array(_, None)) | (Type::Array(_, None), _) => Ok(value),
            (Type::Struct(_), _) if self.derives_from(from, to) => Ok(self.upcast(value, to)),
            _ => Ok(self.convert_numbers(value, to)),
        }
    }

    fn convert_numbers(&mut self, value: ExprId, to: TypeId) -> ExprId {
        match self.types().scalar(self.types().innermost(to)) {
            Some(scalar) => self.settle(value, scalar),
            None => _ = self.concrete(value),
        }
        let (from, span) = (self.ty(value), self.span_of(value));
        let scalars = self.types().scalar(from).zip(self.types().scalar(to));
        let kind = match (self.types()[from], self.types()[to], self.folded(value).zip(scalars)) {
            _ if from == to => return value,
            (_, Type::Scalar(_) | Type::Enum(_), Some((constant, (from, to)))) => {
                ExprKind::Constant(constant.convert(from, to))
            }
            // As in DXC, the leading components of a vector can still be assigned to.
            (Type::Vector(from, long), Type::Vector(to, short @ 2..), _)
                if from == to && short < long =>
            {
                ExprKind::Swizzle(value, (0..short).collect())
            }
            _ => ExprKind::Convert(value),
        };
        self.node(kind, to, span)
    }

    fn inconvertible(&mut self, value: ExprId, to: TypeId, mode: Mode) -> Reported {
        let from = self.ty(value);
        if [from, to].iter().any(|&ty| self.types().contains(ty, &|it| *it == Type::Error)) {
            return Reported;
        }
        let names = format!("from '{}' to '{}'", self.type_name(from), self.type_name(to));
        let span = self.span_of(value);
        self.report(
            match self.conversion(from, to, Mode::Explicit).filter(|_| mode == Mode::Implicit) {
                Some(_) => Diagnostic::error(span, format!("cannot implicitly convert {names}"))
                    .with_help("add a cast"),
                None => Diagnostic::error(span, format!("cannot convert {names}")),
            },
        )
    }

    /// A `ConstantBuffer<T>` or `TextureBuffer<T>` can stand for its `T`.
    pub(super) fn decayed_type(&self, ty: TypeId) -> TypeId {
        self.types().handle(ty).filter(|it| it.rows).and_then(|it| it.contained).unwrap_or(ty)
    }

    pub(super) fn decay(&mut self, value: ExprId) -> ExprId {
        match self.decayed_type(self.ty(value)) {
            ty if ty == self.ty(value) => value,
            ty => self.node(ExprKind::Contents(value), ty, self.span_of(value)),
        }
    }

    /// The type, then its base, then that one's base.
    pub(in crate::check) fn with_bases(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        let base =
            |&ty: &TypeId| self.types().fields(ty).first().filter(|it| it.is_base).map(|it| it.ty);
        std::iter::successors(Some(ty), base)
    }

    pub(super) fn derives_from(&self, ty: TypeId, base: TypeId) -> bool {
        self.with_bases(ty).any(|it| it == base)
    }

    /// The value's type must derive from `base`.
    pub(super) fn upcast(&mut self, mut value: ExprId, base: TypeId) -> ExprId {
        while self.ty(value) != base {
            let ty = self.types().fields(self.ty(value))[0].ty;
            value = self.node(ExprKind::Field(value, 0), ty, self.span_of(value));
        }
        value
    }

    /// The `operator T()` of `from` that gives `to`, or failing that something that converts to it.
    pub(super) fn conversion_operator(
        &self,
        from: TypeId,
        to: TypeId,
        mode: Mode,
    ) -> Option<FunctionId> {
        let Type::Struct(id) = self.types()[from] else { return None };
        let query =
            Query { name: Symbol::intern("operator"), position: u32::MAX, types_only: false };
        let is_otherwise_possible = || self.conversion(from, to, mode).is_some();
        let rank = |entity| {
            let Entity::Function(id) = entity else { return None };
            let result = self.types().plain(self.program.functions[id].result);
            let cost = self
                .conversion_cost(result, to)
                .filter(|_| result == to || !is_otherwise_possible())?;
            Some((cost, id))
        };
        let operators = self.scopes.find_member(self.struct_scopes[id], query);
        operators.into_iter().filter_map(rank).min().map(|best| best.1)
    }

    /// Both types are plain. Conversion operators are not considered.
    pub(super) fn conversion(&self, from: TypeId, to: TypeId, mode: Mode) -> Option<Reshape> {
        let types = self.types();
        let is_explicit = mode == Mode::Explicit;
        let same_if = |condition: bool| condition.then_some(Reshape::Same);
        match (types[from], types[to]) {
            _ if from == to => Some(Reshape::Same),
            (Type::Object(Object::HeapElement { samplers }), Type::Resource(handle)) => {
                same_if(samplers == (handle.class == ResourceClass::Sampler))
            }
            (Type::Object(Object::Heap { .. } | Object::HeapElement { .. }), _) => None,
            (_, Type::Void) => same_if(is_explicit),
            (Type::Resource(_), _) if self.decayed_type(from) != from => {
                self.conversion(self.decayed_type(from), to, mode)
            }
            (Type::Array(given, _), Type::Array(wanted, None))
            | (Type::Array(given, None), Type::Array(wanted, _)) => same_if(given == wanted),
            (Type::Array(_, None), _) | (Type::Error | Type::Void | Type::String, _) => None,
            (_, Type::Enum(_)) if !is_explicit => None,
            (Type::Enum(id), _) if !is_explicit && types.enums[id].scoped => None,
            (Type::Struct(_) | Type::Array(..), _) | (_, Type::Struct(_) | Type::Array(..)) => {
                same_if(self.derives_from(from, to) || self.flattens_to(from, to, mode))
            }
            _ => self.reshape(from, to),
        }
    }

    fn reshape(&self, from: TypeId, to: TypeId) -> Option<Reshape> {
        let types = self.types();
        let ((rows, columns), (to_rows, to_columns)) = (types.shape(from)?, types.shape(to)?);
        let (count, to_count) = (rows * columns, to_rows * to_columns);
        let is_matrix = |ty| matches!(types[ty], Type::Matrix { .. });
        let is_line = |rows, columns| rows == 1 || columns == 1;
        let fits = match (is_matrix(from), is_matrix(to)) {
            _ if count == 1 => {
                return Some(if to_count == 1 { Reshape::Same } else { Reshape::Splat });
            }
            _ if to_count == 1 => true,
            (true, true) => to_rows <= rows && to_columns <= columns,
            _ if is_line(rows, columns) && is_line(to_rows, to_columns) => to_count <= count,
            _ => to_count == count,
        };
        fits.then_some(if to_count < count { Reshape::Truncate } else { Reshape::Same })
    }

    /// Conversions that take a struct or array leaf by leaf.
    fn flattens_to(&self, from: TypeId, to: TypeId, mode: Mode) -> bool {
        let types = self.types();
        let (count, to_count) = (types.leaf_count(from), types.leaf_count(to));
        if mode == Mode::Explicit {
            if types.is_numeric(from) && types.is_numeric(to) {
                return count >= to_count || types.shape(from) == Some((1, 1));
            }
            let leaf_fits =
                |(from, to)| from == to || types.scalar(from).and(types.scalar(to)).is_some();
            return count >= to_count
                && self.leaves(from).into_iter().zip(self.leaves(to)).all(leaf_fits);
        }
        let is_allowed = match (types[from], types[to]) {
            (Type::Struct(_), Type::Struct(id)) => {
                !self.is_2021() || types.structs[id].name.as_str().is_empty()
            }
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => true,
            _ => false,
        };
        is_allowed && count == to_count && self.leaves(from) == self.leaves(to)
    }

    pub(super) fn leaves(&self, ty: TypeId) -> Vec<TypeId> {
        self.declared_leaves(ty).into_iter().map(|leaf| self.types().plain(leaf)).collect()
    }

    pub(super) fn declared_leaves(&self, ty: TypeId) -> Vec<TypeId> {
        let mut leaves = Vec::new();
        // An array of resources can be longer than any value that could be built.
        if self.types().leaf_count(ty) <= crate::check::sizes::MAX_LEAVES {
            self.types().for_each_leaf(ty, &mut |leaf| leaves.push(leaf));
        }
        leaves
    }
}
