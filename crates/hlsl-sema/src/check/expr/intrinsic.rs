//! Matches the arguments of a call against an intrinsic's signatures.

use hlsl_syntax::ast::Name;
use hlsl_syntax::{Diagnostic, Span};
use smallvec::{SmallVec, smallvec};

use super::convert::Mode;
use crate::builtins::intrinsics::Family;
use crate::builtins::names::{Builtin, builtin};
use crate::builtins::signature::{Base, Extent, Pattern, Signature};
use crate::check::{Checked, Checker, Reported};
use crate::hir::{ExprId, ExprKind, Intrinsic, Modifiers, Operands};
use crate::types::{Handle, ResourceClass, Scalar, Type, TypeId};

/// A signature with its types decided.
pub(super) struct Fit {
    parameters: SmallVec<[(TypeId, Modifiers); 4]>,
    pub result: TypeId,
}

impl Checker<'_> {
    /// `None` if the arguments fit none of its signatures.
    pub(super) fn intrinsic(
        &mut self,
        id: Intrinsic,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Checked<ExprId>> {
        let family = Intrinsic::ROWS[id as usize].family;
        let fit = match (id, arguments) {
            (Intrinsic::Select, &[condition, yes, no]) => {
                let is_aggregate =
                    |it| matches!(self.type_of(it), Type::Struct(_) | Type::Array(..));
                let fits = !is_aggregate(condition)
                    && (self.ty(yes) == self.ty(no) || !(is_aggregate(yes) || is_aggregate(no)));
                return fits.then(|| self.select(condition, yes, no, true, span));
            }
            (Intrinsic::Mul, &[left, right]) => self.fit_product(left, right)?,
            (Intrinsic::Transpose | Intrinsic::Determinant, &[matrix]) => {
                self.fit_matrix(id, family, matrix)?
            }
            _ => self.fit_any(id.signatures(), family, arguments)?,
        };
        let operands = self.pass_all(&fit, arguments);
        Some(
            operands.map(|operands| self.node(ExprKind::Intrinsic(id, operands), fit.result, span)),
        )
    }

    pub(super) fn pass_all(&mut self, fit: &Fit, arguments: &[ExprId]) -> Checked<Operands> {
        let pairs = arguments.iter().zip(&fit.parameters);
        pairs.map(|(&argument, &(ty, direction))| self.pass(argument, ty, direction)).collect()
    }

    pub(super) fn no_intrinsic_fits(&mut self, name: Name, arguments: &[ExprId]) -> Reported {
        let message = format!("no matching function for call to '{}'", name.symbol);
        let mut error = Diagnostic::error(self.span(name.at), message)
            .with_note(self.describe_arguments(arguments));
        if let Some(Builtin::Intrinsic(id)) = builtin(name.symbol) {
            let counts: Vec<_> = id.signatures().iter().map(|it| it.parameters.len()).collect();
            if let [count] = counts[..]
                && count != arguments.len()
            {
                error = error.with_note(format!(
                    "it takes {count} argument{}",
                    if count == 1 { "" } else { "s" }
                ));
            }
        }
        self.report(error)
    }

    /// What `T` is, given the arguments that have it.
    fn generic_scalar(
        &self,
        family: Family,
        arguments: impl Iterator<Item = ExprId> + Clone,
    ) -> Option<Scalar> {
        let mut scalars = arguments.clone().map(|it| self.types().scalar(self.ty(it)));
        let first = scalars.next()??;
        let met = scalars.try_fold(first, |met, scalar| Some(met.combine(scalar?)))?;
        let is_native = self.program.options.native_16bit && met.is_min_precision();
        if is_native && family.admit(met) != Some(met) {
            return family.admit(met.implemented(true));
        }
        // A literal too large for an `int` is not wrapped into one.
        let natural = arguments
            .filter(|_| met == Scalar::LiteralInt)
            .filter_map(|it| self.natural_scalar(it))
            .max();
        natural
            .filter(|&it| it != Scalar::Int)
            .and_then(|it| family.admit(it))
            .or(family.admit(met))
    }

    /// The smallest shape among the arguments. A scalar goes with any, but as in DXC, a vector of
    /// one component cuts the others short.
    fn generic_shape(&self, mut arguments: impl Iterator<Item = ExprId>) -> Option<TypeId> {
        let types = self.types();
        arguments.try_fold(TypeId::INT, |met, argument| {
            let ty = self.ty(argument);
            match (types[met], types[ty]) {
                (Type::Vector(_, length), Type::Vector(_, other)) => {
                    Some(TypeId::vector(Scalar::Int, length.min(other)))
                }
                (Type::Matrix { rows, columns, .. }, Type::Matrix { rows: r, columns: c, .. }) => {
                    Some(TypeId::matrix(Scalar::Int, rows.min(r), columns.min(c)))
                }
                (Type::Scalar(_), _) => types.shape(ty).map(|_| types.with_scalar(ty, Scalar::Int)),
                _ => types.shape(ty).and(self.meet(met, ty, Scalar::Int)),
            }
        })
    }

    pub(super) fn fit_any(
        &mut self,
        signatures: &[Signature],
        family: Family,
        arguments: &[ExprId],
    ) -> Option<Fit> {
        let mut candidates = signatures.iter().filter(|it| it.parameters.len() == arguments.len());
        candidates.find_map(|signature| self.fit(signature, family, arguments))
    }

    fn fit(&mut self, signature: &Signature, family: Family, arguments: &[ExprId]) -> Option<Fit> {
        let pairs = || signature.parameters.iter().zip(arguments.iter().copied());
        let inputs = || pairs().filter(|pair| pair.0.direction == Modifiers::IN);
        let generics = inputs().filter(|pair| pair.0.base == Base::Generic).map(|pair| pair.1);
        let scalar = match generics.clone().next() {
            Some(_) => self.generic_scalar(family, generics)?,
            None => Scalar::Int,
        };
        let is_open =
            |pattern: &Pattern| matches!(pattern.extent, Extent::AnyShape | Extent::AnyVector);
        let shape =
            self.generic_shape(inputs().filter(|pair| is_open(pair.0)).map(|pair| pair.1))?;

        let mut parameters = SmallVec::new();
        for (pattern, argument) in pairs() {
            let given = self.ty(argument);
            let ty = self.pattern_type(pattern, scalar, shape, given)?;
            let (from, to) =
                if pattern.direction == Modifiers::IN { (given, ty) } else { (ty, given) };
            self.conversion(from, to, Mode::Implicit)?;
            parameters.push((ty, pattern.direction));
        }
        Some(Fit {
            parameters,
            result: self.pattern_type(&signature.result, scalar, shape, TypeId::VOID)?,
        })
    }

    fn pattern_type(
        &mut self,
        pattern: &Pattern,
        generic: Scalar,
        shape: TypeId,
        given: TypeId,
    ) -> Option<TypeId> {
        let scalar = match pattern.base {
            Base::Generic => generic,
            Base::Named(spelling) => spelling.scalar(&self.program.options)?,
            Base::Void => return Some(TypeId::VOID),
            Base::Ray => return Some(self.ray_desc()),
            Base::Struct => {
                let ty = self.decayed_type(given);
                return matches!(self.types()[ty], Type::Struct(_)).then_some(ty);
            }
            Base::Scene => {
                let scene =
                    Handle { acceleration_structure: true, ..Handle::new(ResourceClass::Srv) };
                return Some(self.program.types.intern(Type::Resource(scene)));
            }
            Base::Uav => {
                return self
                    .types()
                    .handle(given)
                    .filter(|it| it.class == ResourceClass::Uav)
                    .and(Some(given));
            }
        };
        match (pattern.extent, self.types()[shape]) {
            (Extent::AnyVector, Type::Matrix { rows, columns, .. }) => {
                (rows == 1 || columns == 1).then(|| TypeId::vector(scalar, rows * columns))
            }
            (Extent::AnyShape | Extent::AnyVector, _) => {
                Some(self.types().with_scalar(shape, scalar))
            }
            (extent, _) => Some(extent.of(scalar)),
        }
    }

    /// Where the inner sizes differ, the larger is cut down.
    fn fit_product(&self, left: ExprId, right: ExprId) -> Option<Fit> {
        let scalar = self.generic_scalar(Family::Numeric, [left, right].into_iter())?;
        let [a, b] = [left, right].map(|it| self.types().with_scalar(self.ty(it), scalar));
        let (vector, matrix) = (
            |length| TypeId::vector(scalar, length),
            |rows, columns| TypeId::matrix(scalar, rows, columns),
        );
        let (a, b, result) = match (self.types()[a], self.types()[b]) {
            (Type::Scalar(_), _) => (a, b, b),
            (_, Type::Scalar(_)) => (a, b, a),
            (Type::Vector(_, m), Type::Vector(_, n)) => {
                (vector(m.min(n)), vector(m.min(n)), TypeId::scalar(scalar))
            }
            (Type::Vector(_, length), Type::Matrix { rows, columns, .. }) => {
                let inner = length.min(rows);
                (vector(inner), matrix(inner, columns), vector(columns))
            }
            (Type::Matrix { rows, columns, .. }, Type::Vector(_, length)) => {
                let inner = length.min(columns);
                (matrix(rows, inner), vector(inner), vector(rows))
            }
            (Type::Matrix { rows, columns: m, .. }, Type::Matrix { rows: n, columns, .. }) => {
                (matrix(rows, m.min(n)), matrix(m.min(n), columns), matrix(rows, columns))
            }
            _ => return None,
        };
        Some(Fit { parameters: smallvec![(a, Modifiers::IN), (b, Modifiers::IN)], result })
    }

    fn fit_matrix(&self, id: Intrinsic, family: Family, argument: ExprId) -> Option<Fit> {
        let scalar = self.generic_scalar(family, [argument].into_iter())?;
        let (rows, columns) = match self.type_of(argument) {
            Type::Matrix { rows, columns, .. } => (rows, columns),
            Type::Scalar(_) => (1, 1),
            _ => return None,
        };
        let side = rows.min(columns);
        let (parameter, result) = match id {
            Intrinsic::Transpose => {
                (TypeId::matrix(scalar, rows, columns), TypeId::matrix(scalar, columns, rows))
            }
            _ => (TypeId::matrix(scalar, side, side), TypeId::scalar(scalar)),
        };
        Some(Fit { parameters: smallvec![(parameter, Modifiers::IN)], result })
    }
}
