//! Initialiser lists and constructors. Both flatten their operands and ignore inner braces.

use hlsl_syntax::Span;
use hlsl_syntax::ast;

use crate::check::{Checked, Checker};
use crate::hir::{ExprId, ExprKind, Operands};
use crate::types::{Object, Type, TypeId};

impl<'a> Checker<'a> {
    /// The value that a variable of type `ty` starts with. It gives an open array its length.
    pub(in crate::check) fn initializer(
        &mut self,
        written: &'a ast::Expr,
        ty: TypeId,
    ) -> Checked<ExprId> {
        let ast::ExprKind::List(items) = &written.kind else {
            let value = self.expr(written)?;
            return self.convert(value, ty);
        };
        let span = self.span(written.at);
        let mut operands = Operands::new();
        self.flatten(items, &mut operands)?;
        self.construct(ty, operands, span)
    }

    fn flatten(&mut self, items: &'a [ast::Expr], operands: &mut Operands) -> Checked<()> {
        let mut outcome = Ok(());
        for item in items {
            let checked = match &item.kind {
                ast::ExprKind::List(inner) => self.flatten(inner, operands),
                _ => self.expr(item).map(|value| operands.push(value)),
            };
            outcome = outcome.and(checked);
        }
        outcome
    }

    /// `float3(a, b)`
    pub(super) fn constructor(
        &mut self,
        ty: TypeId,
        operands: Operands,
        span: Span,
    ) -> Checked<ExprId> {
        if let (Type::Struct(_), &[only]) = (self.types()[ty], &operands[..]) {
            return self.cast(only, ty);
        }
        let Some(shape) = self.types().shape(ty) else {
            return self.error(span, "constructors only defined for numeric base types");
        };
        if let [only] = operands[..] {
            let from = self.ty(only);
            let is_one_for_one = shape == (1, 1) && self.types().shape(from) == Some(shape);
            let has_operator =
                self.conversion_operator(from, ty, super::convert::Mode::Explicit).is_some();
            if is_one_for_one || has_operator {
                return self.cast(only, ty);
            }
        }
        self.construct(ty, operands, span)
    }

    fn construct(
        &mut self,
        declared: TypeId,
        mut operands: Operands,
        span: Span,
    ) -> Checked<ExprId> {
        let mut ty = self.types().plain(declared);
        // The leaves of every element are alike, so one element's stand for them all.
        let element = self.types().innermost(declared);
        let uniform = self.types().scalar(element).map(|scalar| [TypeId::scalar(scalar)]);
        let varied = if uniform.is_some() { Vec::new() } else { self.declared_leaves(element) };
        let pattern = uniform.as_ref().map_or(&varied[..], |only| only);
        let mut count = 0;
        for operand in &mut operands {
            *operand = self.fit_operand(*operand, pattern, count)?;
            count += self.types().leaf_count(self.ty(*operand));
        }
        if let Type::Array(inner, None) = self.types()[ty] {
            let length =
                count.div_ceil(self.types().leaf_count(inner).max(1)).clamp(1, u32::MAX.into());
            ty = self.program.types.intern(Type::Array(inner, Some(length as u32)));
            self.limit_size(ty, span)?;
        }
        let wanted = self.types().leaf_count(ty);
        if count != wanted {
            let (amount, name) = (if count < wanted { "few" } else { "many" }, self.type_name(ty));
            return self.error(
                span,
                format!(
                    "too {amount} elements to initialize '{name}' (expected {wanted}, have {count})"
                ),
            );
        }
        match operands[..] {
            [only]
                if matches!(self.types()[ty], Type::Scalar(_) | Type::Enum(_) | Type::String) =>
            {
                self.cast(only, ty)
            }
            _ => Ok(self.node(ExprKind::Construct(operands), ty, span)),
        }
    }

    /// Makes `operand` fit the leaves that start at `position` in the repeating `pattern`.
    fn fit_operand(
        &mut self,
        operand: ExprId,
        pattern: &[TypeId],
        position: u64,
    ) -> Checked<ExprId> {
        let leaf_at = |offset: usize| {
            pattern.get((position as usize + offset) % pattern.len().max(1)).copied()
        };
        let first = leaf_at(0).unwrap_or(TypeId::INT);
        if matches!(self.type_of(operand), Type::Object(Object::HeapElement { .. })) {
            return self.convert(operand, first);
        }
        let operand = if self.ty(operand) == self.types().plain(first) {
            operand
        } else {
            self.decay(operand)
        };
        let (types, from) = (self.types(), self.ty(operand));
        let wanted = types.scalar(first);
        if let (Some(scalar), true) = (wanted, types.leaf_count(from) == 1 || pattern.len() == 1) {
            self.settle(operand, scalar);
        }
        let (operand, span) = (self.concrete(operand), self.span_of(operand));
        let types = self.types();
        if wanted.is_some() && pattern.len() == 1 && types.is_numeric(from) {
            return Ok(operand);
        }
        let fits = |(offset, leaf): (usize, TypeId)| {
            leaf_at(offset).is_none_or(|to| {
                types.plain(to) == leaf || types.scalar(to).and(types.scalar(leaf)).is_some()
            })
        };
        let is_value = !matches!(types[from], Type::Void | Type::Array(_, None));
        if is_value && self.leaves(from).into_iter().enumerate().all(fits) {
            return Ok(operand);
        }
        self.error(
            span,
            format!(
                "cannot initialize '{}' with '{}'",
                self.type_name(first),
                self.type_name(from)
            ),
        )
    }
}
