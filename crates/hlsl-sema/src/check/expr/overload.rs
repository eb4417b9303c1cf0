//! Chooses among overloads as DXC does: by the sum of what their conversions cost.

use std::cmp::Reverse;

use hlsl_syntax::ast::TemplateArgument;
use hlsl_syntax::{Diagnostic, Span, Symbol};
use smallvec::SmallVec;

use super::convert::{Mode, Reshape};
use crate::check::scope::{Entities, Entity};
use crate::check::{Checked, Checker};
use crate::hir::{ExprId, FunctionId, Modifiers};
use crate::types::{Scalar, TypeId};

const MAX_CANDIDATES_SHOWN: usize = 8;

/// From the cheapest to the dearest; any number of one kind costs less than one of the next.
/// "Up" is the argument's way to the type in which it meets the parameter, and "down" the rest.
#[derive(Clone, Copy)]
enum Cost {
    /// Not one of DXC's: it breaks ties that DXC calls ambiguous.
    Inexact,
    Splat,
    Promotion,
    SignDown,
    SignUp,
    CastDown,
    CastUp,
    Truncation,
    Operator,
}

impl Cost {
    fn weight(self) -> u128 {
        1 << (12 * self as u32)
    }
}

fn is_promotion(from: Scalar, to: Scalar) -> bool {
    use Scalar::*;
    match (from, to) {
        (Min12Int | Min16Int, Int | Int64) | (Min16UInt, UInt | UInt64) | (Min12Int, Min16Int) => {
            true
        }
        _ if from.is_float() => from < to && !from.is_literal(),
        _ => {
            from.is_integer()
                && to.is_integer()
                && !from.is_min_precision()
                && from.bits() < to.bits()
        }
    }
}

fn scalar_cost(from: Scalar, to: Scalar) -> u128 {
    let meeting = from.combine(to);
    let step = |from: Scalar, to: Scalar, sign: Cost, cast: Cost| match () {
        _ if from == to => 0,
        _ if from.is_literal() && from.is_float() == to.is_float() && !to.is_min_precision() => {
            if from.by_default() == to {
                0
            } else {
                Cost::Inexact.weight()
            }
        }
        _ if is_promotion(from, to) => Cost::Promotion.weight(),
        _ if from.is_integer() && to.is_integer() && from.bits() == to.bits() => sign.weight(),
        _ => cast.weight(),
    };
    let detour = from.is_literal()
        && from.is_float() != to.is_float()
        && !matches!(to, Scalar::Int | Scalar::Float);
    step(from, meeting, Cost::SignUp, Cost::CastUp)
        + step(meeting, to, Cost::SignDown, Cost::CastDown)
        + u128::from(detour)
}

impl<'a> Checker<'a> {
    /// `None` if there is no implicit conversion between these plain types.
    pub(super) fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<u128> {
        if from == to {
            return Some(0);
        }
        let types = self.types();
        let shape = match self.conversion(from, to, Mode::Implicit)? {
            Reshape::Splat => Cost::Splat.weight(),
            Reshape::Truncate => Cost::Truncation.weight(),
            Reshape::Same => match types.scalar(from) {
                Some(scalar) if types.with_scalar(to, scalar) == from => 0,
                _ => self.with_bases(from).position(|base| base == to).unwrap_or(1) as u128,
            },
        };
        Some(shape + types.scalar(from).zip(types.scalar(to)).map_or(0, |(a, b)| scalar_cost(a, b)))
    }

    fn takes(&self, id: FunctionId, count: usize) -> bool {
        let most = self.program.functions[id].written_parameters().len();
        (most.saturating_sub(self.sources[id].defaults.len())..=most).contains(&count)
    }

    fn call_cost(&self, id: FunctionId, arguments: &[TypeId]) -> Option<u128> {
        let mut total = 0;
        for (parameter, &given) in
            self.program.functions[id].written_parameters().iter().zip(arguments)
        {
            let wanted = self.types().plain(parameter.ty);
            if parameter.modifiers.contains(Modifiers::IN) || self.derives_from(given, wanted) {
                total += self.conversion_cost(given, wanted).or_else(|| {
                    self.conversion_operator(given, wanted, Mode::Implicit)
                        .map(|_| Cost::Operator.weight())
                })?;
            }
            if parameter.modifiers.contains(Modifiers::OUT) && !self.derives_from(given, wanted) {
                total += self.conversion_cost(wanted, given)?;
            }
        }
        self.takes(id, arguments.len()).then_some(total)
    }

    pub(super) fn choose_overload(
        &mut self,
        entities: &Entities,
        name: Symbol,
        written: Option<&'a [TemplateArgument]>,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<FunctionId> {
        let types: SmallVec<[TypeId; 8]> = arguments.iter().map(|&it| self.ty(it)).collect();
        let mut ranked = SmallVec::<[_; 4]>::new();
        for &entity in entities {
            let candidate = match entity {
                Entity::Function(id) if written.is_none() => Some(id),
                Entity::FunctionTemplate(id) => {
                    self.instance_for_call(id, written.unwrap_or_default(), &types, span)
                }
                _ => None,
            };
            if let Some((id, cost)) =
                candidate.and_then(|id| Some((id, self.call_cost(id, &types)?)))
            {
                // A template's declaration and its definition each give an instance.
                let is_worse = (
                    self.sources[id].syntax.is_const,
                    !self.program.functions[id].is_defined && self.sources[id].instance.is_some(),
                );
                ranked.push(((cost, Reverse(self.specificity(id)), is_worse), id));
            }
        }
        ranked.sort();
        let (error, shown) = match ranked[..] {
            [first, second, ..] if first.0 == second.0 => {
                let tied = ranked.iter().filter(|it| it.0 == first.0).map(|it| it.1);
                (format!("call to '{name}' is ambiguous"), tied.collect())
            }
            [best, ..] => return Ok(best.1),
            [] => {
                let as_function = |entity: &Entity| {
                    if let Entity::Function(id) = *entity { Some(id) } else { None }
                };
                let shown: Vec<_> = entities.iter().filter_map(as_function).collect();
                (format!("no matching function for call to '{name}'"), shown)
            }
        };
        let mut error =
            Diagnostic::error(span, error).with_note(self.describe_arguments(arguments));
        for &id in shown.iter().take(MAX_CANDIDATES_SHOWN) {
            error = error.with_label(self.program.functions[id].span, self.describe_candidate(id));
        }
        Err(self.report(error))
    }

    pub(super) fn describe_arguments(&self, arguments: &[ExprId]) -> String {
        let names: Vec<_> = arguments.iter().map(|&it| self.type_name(self.ty(it))).collect();
        format!("the arguments are ({})", names.join(", "))
    }

    fn describe_candidate(&self, id: FunctionId) -> String {
        let describe = |parameter: &crate::hir::Parameter| {
            let direction = match parameter.modifiers & Modifiers::INOUT {
                Modifiers::INOUT => "inout ",
                Modifiers::OUT => "out ",
                _ => "",
            };
            format!("{direction}{}", self.type_name(parameter.ty))
        };
        let names: Vec<_> =
            self.program.functions[id].written_parameters().iter().map(describe).collect();
        format!("this candidate takes ({})", names.join(", "))
    }
}
