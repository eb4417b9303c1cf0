//! The `Interlocked` functions, and the methods of byte-address buffers that have their names.

use hlsl_syntax::Span;

use crate::builtins::names::{AtomicForm, AtomicSuffix};
use crate::check::{Checked, Checker};
use crate::hir::{Atomic, AtomicOp, AtomicTarget, ExprId, ExprKind};
use crate::types::{Scalar, TypeId};

/// The arguments after the destination.
struct Rest {
    compare: Option<ExprId>,
    value: ExprId,
    original: Option<ExprId>,
}

impl Checker<'_> {
    fn atomic_arguments(&self, form: AtomicForm, arguments: &[ExprId]) -> Option<Rest> {
        let (compare, rest) =
            arguments.split_at_checked(usize::from(form.op == AtomicOp::CompareExchange))?;
        let (value, original) = match (rest, form.has_original) {
            (&[value], None | Some(false)) => (value, None),
            (&[value, original], None | Some(true)) => (value, Some(original)),
            _ => return None,
        };
        let are_numbers = arguments.iter().all(|&it| self.types().scalar(self.ty(it)).is_some());
        are_numbers.then_some(Rest { compare: compare.first().copied(), value, original })
    }

    /// `None` if the arguments do not fit.
    pub(super) fn atomic_function(
        &mut self,
        form: AtomicForm,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Checked<ExprId>> {
        let (&place, rest) = arguments.split_first()?;
        let rest = self.atomic_arguments(form, rest)?;
        let ty = self.ty(place);
        let scalar = self.types().scalar(ty).filter(|_| self.types().leaf_count(ty) == 1)?;
        let fits = match scalar {
            Scalar::Float | Scalar::WideHalf => {
                form.suffix == AtomicSuffix::Float || form.op == AtomicOp::Exchange
            }
            Scalar::Int | Scalar::UInt | Scalar::Int64 | Scalar::UInt64 => {
                form.suffix == AtomicSuffix::None
            }
            _ => false,
        };
        fits.then(|| {
            self.require_writable(place)?;
            self.atomic(form.op, AtomicTarget::Place(place), scalar, rest, span)
        })
    }

    /// `None` if the arguments do not fit.
    pub(super) fn atomic_method(
        &mut self,
        form: AtomicForm,
        buffer: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Checked<ExprId>> {
        let (&offset, rest) = arguments.split_first()?;
        let rest = self.atomic_arguments(form, rest)?;
        let scalar = match form.suffix {
            AtomicSuffix::None => Scalar::Int,
            AtomicSuffix::Wide => Scalar::Int64,
            AtomicSuffix::Float => Scalar::Float,
        };
        let compares = matches!(form.op, AtomicOp::Min | AtomicOp::Max);
        let is_signed = compares && self.compared_as(rest.value) != Some(scalar.to_unsigned());
        let scalar = if is_signed { scalar } else { scalar.to_unsigned() };
        let target =
            self.convert(offset, TypeId::UINT).map(|offset| AtomicTarget::Bytes { buffer, offset });
        Some(target.and_then(|target| self.atomic(form.op, target, scalar, rest, span)))
    }

    /// Bytes have no sign, so a value's type decides how `Min` and `Max` compare. As in DXC, a
    /// literal is unsigned unless it is negated.
    fn compared_as(&self, value: ExprId) -> Option<Scalar> {
        let is_unsigned = self.is_literal(value) && self.frame.negation != Some(value);
        let scalar = self.natural_scalar(value)?;
        Some(if is_unsigned && scalar.is_integer() { scalar.to_unsigned() } else { scalar })
    }

    fn atomic(
        &mut self,
        op: AtomicOp,
        target: AtomicTarget,
        scalar: Scalar,
        rest: Rest,
        span: Span,
    ) -> Checked<ExprId> {
        let ty = TypeId::scalar(scalar);
        let atomic = Atomic {
            op,
            target,
            compare: rest.compare.map(|it| self.convert(it, ty)).transpose()?,
            value: self.convert(rest.value, ty)?,
            original: rest.original.map(|it| self.output(it, ty)).transpose()?,
        };
        Ok(self.node(ExprKind::Atomic(Box::new(atomic)), TypeId::VOID, span))
    }
}
