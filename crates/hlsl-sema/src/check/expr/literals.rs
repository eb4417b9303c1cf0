//! Literals, and how one without a type of its own gets one.

use hlsl_syntax::Span;
use hlsl_syntax::ast::{FloatSuffix, Literal};

use crate::check::Checker;
use crate::hir::{Constant, ExprId, ExprKind};
use crate::options::Version;
use crate::types::{Scalar, TypeId};

/// The narrowest of the usual integer types that holds `value`.
fn fitting(value: i64, may_be_unsigned: bool) -> Scalar {
    match value {
        _ if i32::try_from(value).is_ok() => Scalar::Int,
        _ if may_be_unsigned && u32::try_from(value).is_ok() => Scalar::UInt,
        _ => Scalar::Int64,
    }
}

impl Checker<'_> {
    pub(super) fn literal(&mut self, literal: Literal, span: Span) -> ExprId {
        let options = self.program.options;
        let conforms = options.version >= Version::V202x;
        let (value, scalar) = match literal {
            Literal::String(text) => {
                return self.node(ExprKind::String(text), TypeId::STRING, span);
            }
            Literal::Bool(value) => (Constant::Bool(value), Scalar::Bool),
            Literal::Char(value) => (Constant::Int(value.into()), Scalar::Int),
            Literal::Int { value, unsigned, longs, decimal } => {
                let value = value as i64;
                let scalar = match longs {
                    0 if !conforms && !unsigned => Scalar::LiteralInt,
                    // Before 202x, only `ll` makes room for 64 bits.
                    0 | 1 if !conforms && (unsigned || !decimal) => Scalar::UInt,
                    1 if !conforms => Scalar::Int,
                    _ if conforms && value < 0 => Scalar::UInt64,
                    0 if unsigned => fitting(value, true).to_unsigned(),
                    0 => fitting(value, !decimal),
                    _ if unsigned => Scalar::UInt64,
                    _ => Scalar::Int64,
                };
                (Constant::int(value, scalar), scalar)
            }
            Literal::Float(value, suffix) => {
                let scalar = match suffix {
                    FloatSuffix::None if !conforms => Scalar::LiteralFloat,
                    FloatSuffix::Half if options.native_16bit => Scalar::Half,
                    FloatSuffix::Half if conforms => Scalar::WideHalf,
                    FloatSuffix::Double => Scalar::Double,
                    _ => Scalar::Float,
                };
                (Constant::float(value, scalar), scalar)
            }
        };
        self.constant(value, TypeId::scalar(scalar), span)
    }

    pub(super) fn is_literal(&self, value: ExprId) -> bool {
        self.types().scalar(self.ty(value)).is_some_and(Scalar::is_literal)
    }

    /// The operands whose literal type an expression passes on.
    fn literal_sources(&self, value: ExprId) -> [Option<ExprId>; 2] {
        use ExprKind::*;
        match self.program.exprs[value].kind {
            Conditional(_, yes, no) | Select { yes, no, .. } => [Some(yes), Some(no)],
            Swizzle(source, _) | Index(source, _) | Convert(source) | Comma(_, source) => {
                [Some(source), None]
            }
            _ => [None, None],
        }
    }

    /// Gives an expression of a literal type the components `scalar`. Others stay as they are.
    pub(super) fn settle(&mut self, value: ExprId, scalar: Scalar) {
        let ty = self.ty(value);
        let Some(from) = self.types().scalar(ty).filter(|from| from.is_literal()) else { return };
        self.literal_sources(value).into_iter().flatten().for_each(|it| self.settle(it, scalar));
        let settled = &mut self.program.exprs[value];
        settled.ty = self.program.types.with_scalar(ty, scalar);
        if let ExprKind::Constant(constant) = &mut settled.kind {
            *constant = constant.convert(from, scalar);
        }
    }

    /// The components that a number has when nothing else decides.
    pub(super) fn natural_scalar(&self, value: ExprId) -> Option<Scalar> {
        match (self.types().scalar(self.ty(value))?, self.folded(value)) {
            (Scalar::LiteralInt, Some(constant)) => Some(fitting(constant.as_int(), true)),
            (Scalar::LiteralInt, None) => self
                .literal_sources(value)
                .into_iter()
                .filter_map(|it| self.natural_scalar(it?))
                .max(),
            (other, _) => Some(other.by_default()),
        }
    }

    pub(in crate::check) fn concrete(&mut self, value: ExprId) -> ExprId {
        if self.is_literal(value) {
            self.settle(value, self.natural_scalar(value).unwrap_or(Scalar::Int));
        }
        value
    }
}
