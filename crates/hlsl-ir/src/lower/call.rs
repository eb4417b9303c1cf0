//! Inlines calls.
//!
//! Arguments are copied in and out. Where no program could tell, the parameter is the argument's
//! own place instead, which spares copying arrays and large structs.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use hlsl_sema::hir::{ExprId, FunctionId, LocalId, Modifiers};
use hlsl_sema::types::{Type, TypeId};
use hlsl_syntax::Diagnostic;
use smallvec::SmallVec;

use super::effects::{Name, Summary};
use super::flow::TargetId;
use super::loops::Jumps;
use super::place::{Place, Root};
use super::variable::Declaration;
use super::{Leaves, Lowerer};
use crate::Value;

/// The function whose body is being lowered.
#[derive(Default)]
pub(super) struct Activation {
    function: Option<FunctionId>,
    pub summary: Rc<Summary>,
    pub first_local: usize,
    pub jumps: Jumps,
    end: Option<TargetId>,
    /// The columns from here on go away with the call.
    first_column: u32,
    /// The result, if it is a place that outlives the call.
    returned: Option<Place>,
}

/// The variable or the memory that a place is in.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Declaration(hlsl_syntax::Span),
    Pointer(Value),
}

/// As in DXC, the object comes first and then the arguments from right to left.
pub(super) fn evaluation_order(
    function: &hlsl_sema::hir::Function,
) -> impl Iterator<Item = usize> + use<> {
    let objects = usize::from(function.owner.is_some());
    (0..objects).chain((objects..function.parameters.len()).rev())
}

impl Lowerer<'_> {
    pub(super) fn declaration(&self, local: LocalId) -> Declaration {
        let call = &self.state.call;
        self.declaration_in(call.function.expect("locals are in functions"), &call.summary, local)
    }

    fn declaration_in(&self, function: FunctionId, summary: &Summary, id: LocalId) -> Declaration {
        let body = self.program.functions[function].body.as_ref().expect("it has locals");
        let local = &body.locals[id];
        let is_mutated = summary.mutated.contains(id);
        Declaration { ty: local.ty, span: local.span, is_mutated, precise: local.precise }
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Place {
        let function = &self.program.functions[id];
        if function.body.is_none() {
            return Place::values(function.result, self.call_import(id, arguments));
        }
        let (span, summary) = (self.b.span, self.analyzer.function(id));
        let first_column = self.state.columns.len() as u32;
        let mut parameters = SmallVec::<[Place; 4]>::new();
        let mut copies = SmallVec::<[(usize, Place); 1]>::new();
        for index in evaluation_order(function) {
            let (parameter, argument) = (&function.parameters[index], arguments[index]);
            let declaration = self.declaration_in(id, &summary, LocalId::new(index));
            let is_output = parameter.modifiers.contains(Modifiers::OUT);
            if !is_output && !self.is_large(declaration.ty) {
                parameters.push(self.declare_as(declaration, Some(argument)));
                continue;
            }
            let place = self.place(argument);
            self.b.span = span;
            let is_object = index == 0 && function.owner.is_some();
            let own = self.types.plain(declaration.ty);
            let is_shared = match place.root {
                Root::Values(_) => false,
                Root::Port(_) if is_output => true,
                _ if is_object => !(place.is_frozen && declaration.is_mutated),
                _ if !is_output && (declaration.is_mutated || place.is_frozen) => false,
                _ => {
                    own == self.types.plain(place.ty)
                        && !declaration.precise
                        && self.is_unaliased(&place, id, &summary, arguments, index)
                }
            };
            if is_shared {
                parameters.push(place);
            } else if !is_output || is_object {
                parameters.push(self.declare_from(declaration, place));
            } else {
                let declaration = Declaration { is_mutated: true, ..declaration };
                parameters.push(if parameter.modifiers.contains(Modifiers::IN) {
                    let values = self.read(&place);
                    let values = self.convert(values, self.types.plain(place.ty), own);
                    self.declare_with(declaration, &values)
                } else {
                    self.declare(declaration)
                });
                copies.push((index, place));
            }
        }
        parameters[usize::from(function.owner.is_some())..].reverse();
        let copies: SmallVec<[_; 1]> = copies
            .into_iter()
            .rev()
            .map(|(index, place)| (parameters[index].clone(), place))
            .collect();
        let result = self.run(id, summary, parameters, first_column);
        self.b.span = span;
        for (copy, place) in copies {
            let values = self.read(&copy);
            self.write_converted(&place, &values, self.types.plain(copy.ty));
        }
        result
    }

    /// Whether a copy costs more than finding out if one is needed.
    fn is_large(&self, ty: TypeId) -> bool {
        const LARGEST_MATRIX: u32 = 16;
        let flat = self.flats.of(ty);
        flat.has_arrays || flat.leaves > LARGEST_MATRIX
    }

    fn owner(&self, place: &Place) -> Option<Owner> {
        match &place.root {
            Root::Variable { column, .. } => {
                let column = self.state.columns.get(*column as usize)?;
                Some(Owner::Declaration(column.origin.0))
            }
            Root::Pointer(pointer) => Some(Owner::Pointer(pointer.base)),
            _ => None,
        }
    }

    /// The owner of the variable that a place expression starts from.
    fn owner_of(&self, name: Name) -> Option<Owner> {
        let state = &self.state;
        self.owner(match name {
            Name::Local(local) => {
                state.locals.get(state.call.first_local + local.index())?.as_ref()?
            }
            Name::Global(global) => state.globals.get(&global)?,
        })
    }

    /// Whether the call can reach the argument `index` by no other way than its parameter.
    fn is_unaliased(
        &mut self,
        place: &Place,
        callee: FunctionId,
        summary: &Summary,
        arguments: &[ExprId],
        index: usize,
    ) -> bool {
        let owner = self.owner(place);
        if owner.is_none() || place.lanes.is_some() || place.bits.is_some() {
            return false;
        }
        let function = &self.program.functions[callee];
        let is_output =
            |index: usize| function.parameters[index].modifiers.contains(Modifiers::OUT);
        let is_same = |this: &Self, name| this.owner_of(name) == owner;
        if self.is_group_shared(place) {
            // DXC does not copy an aggregate in shared memory, and shaders count on that.
            let is_aggregate = self.is_aggregate(place.ty);
            if is_output(index) || !is_aggregate || summary.effects.acts {
                return is_output(index) && is_aggregate;
            }
        }
        let mut by_callee = summary.effects.globals.iter().map(|&global| Name::Global(global));
        let later = evaluation_order(function).skip_while(|&other| other != index).skip(1);
        let later: SmallVec<[ExprId; 4]> = later.map(|other| arguments[other]).collect();
        let later = self.analyzer.expressions(&later);
        let is_passed_again = |other: usize| {
            other != index
                && (is_output(other)
                    || is_output(index) && self.is_large(function.parameters[other].ty))
                && self.analyzer.variable_of(arguments[other]).is_some_and(|it| is_same(self, it))
        };
        !by_callee.any(|name| {
            is_same(self, name) && (is_output(index) || summary.effects.writes_to(name))
        }) && !later.writes.iter().any(|write| is_same(self, write.0))
            && !(0..arguments.len()).any(is_passed_again)
    }

    /// Runs a function on places that it may use as its `out` parameters.
    pub(super) fn inline(&mut self, id: FunctionId, arguments: &[Place]) -> Leaves {
        let function = &self.program.functions[id];
        if function.body.is_none() {
            self.error(format!("`{}` is declared but never defined", function.name));
            return self.placeholder(function.result);
        }
        let summary = self.analyzer.function(id);
        let mut parameters = SmallVec::new();
        for (index, (parameter, place)) in function.parameters.iter().zip(arguments).enumerate() {
            let declaration = self.declaration_in(id, &summary, LocalId::new(index));
            let is_kept = matches!(place.root, Root::Pointer(_)) && !declaration.is_mutated;
            parameters.push(if is_kept || parameter.modifiers.contains(Modifiers::OUT) {
                place.clone()
            } else {
                self.declare_from(declaration, place.clone())
            });
        }
        let result = self.run(id, summary, parameters, 0);
        self.read(&result)
    }

    fn run(
        &mut self,
        id: FunctionId,
        summary: Rc<Summary>,
        parameters: SmallVec<[Place; 4]>,
        first_column: u32,
    ) -> Place {
        let function = &self.program.functions[id];
        let body = function.body.as_ref().expect("the function is defined");
        self.warn_of_unwritten_outputs(id, &summary);
        let first_local = self.state.locals.len();
        self.state.locals.extend(parameters.into_iter().map(Some));
        self.state.locals.resize_with(first_local + body.locals.len(), || None);
        let end = self.open_target();
        let activation = Activation {
            function: Some(id),
            summary,
            first_local,
            end: Some(end),
            first_column,
            ..Activation::default()
        };
        let caller = std::mem::replace(&mut self.state.call, activation);
        self.statements(&body.statements);
        if self.b.is_reachable() {
            let nothing = self.placeholder(function.result);
            self.leave(end, &nothing);
        }
        let values = self.close_target(None);
        let callee = std::mem::replace(&mut self.state.call, caller);
        self.state.locals.truncate(first_local);
        if function.modifiers.contains(Modifiers::PRECISE) {
            values.iter().for_each(|&value| self.b.mark_precise(value));
        }
        callee.returned.unwrap_or_else(|| self.outcome(function.result, values))
    }

    fn warn_of_unwritten_outputs(&mut self, id: FunctionId, summary: &Summary) {
        for (index, parameter) in self.program.functions[id].parameters.iter().enumerate() {
            if parameter.modifiers.intersection(Modifiers::INOUT) == Modifiers::OUT
                && !summary.mutated.contains(LocalId::new(index))
                && self.types.is_numeric(parameter.ty)
                && self.types.leaf_count(parameter.ty) > 0
            {
                let message = format!("the `out` parameter `{}` is never written", parameter.name);
                self.report(
                    Diagnostic::warning(parameter.span, message).in_group("parameter-usage"),
                );
            }
        }
    }

    pub(super) fn lower_return(&mut self, value: Option<ExprId>) {
        let end = self.state.call.end.expect("`return` is in a function");
        let values = match value {
            Some(value) if self.is_aggregate(self.ty(value)) => {
                let place = self.place(value);
                let outlives = match place.root {
                    Root::Variable { column, .. } => column < self.state.call.first_column,
                    _ => true,
                };
                if place.is_frozen && outlives && self.is_at(end) {
                    self.state.call.returned = Some(place);
                    Leaves::new()
                } else {
                    self.read(&place)
                }
            }
            Some(value) => self.value(value),
            None => Leaves::new(),
        };
        self.leave_loops(end, &values);
    }

    fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Struct(_) | Type::Array(..))
    }
}
