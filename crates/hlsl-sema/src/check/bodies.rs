//! Checks the bodies of functions.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use hlsl_syntax::{Diagnostic, Span};

use super::scope::{Entity, ScopeKind};
use super::switch::Labels;
use super::{Checker, Context};
use crate::hir::{Body, ExprId, FunctionId, Local, LocalId, Modifiers};
use crate::types::TypeId;

/// The state of the body that is being checked.
#[derive(Clone, Default)]
pub struct Frame {
    pub function: Option<FunctionId>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub facts: PrimaryMap<LocalId, Facts>,
    pub calls: Vec<(FunctionId, Span)>,
    /// Whether control can get to the point being checked.
    pub is_reachable: bool,
    /// Whether a reachable `break` leaves the innermost loop or switch, if there is one.
    pub breaks: Option<bool>,
    /// The same for `continue`.
    pub continues: Option<bool>,
    /// Those of the switch that the current statement is directly in.
    pub labels: Option<Labels>,
    pub has_invalid_statement: bool,
    /// The last expression that was written as `-x`.
    pub negation: Option<ExprId>,
}

/// What only the checker needs to know of a local.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub is_const: bool,
    pub is_named: bool,
    /// With its orientation or coherence, if the local's own type leaves that out.
    pub declared: Option<TypeId>,
    /// Declared by a `for` whose variable outlives it, as before HLSL 2021.
    pub is_leaked: bool,
    /// Only for a constant.
    pub initializer: Option<ExprId>,
}

impl Checker<'_> {
    /// An instance may lack its definition, or something that it calls, until the unit `is_whole`.
    pub(super) fn check_pending_bodies(&mut self, is_whole: bool) {
        let mut next = 0;
        while let Some(&id) = self.pending.get(next) {
            next += 1;
            if self.program.functions[id].body.is_some() || self.deferred.contains(&id) {
                continue;
            }
            let before = self.diagnostics.len();
            let body = self.check_body(id);
            let has_failed =
                body.is_none() || self.diagnostics[before..].iter().any(Diagnostic::is_error);
            if has_failed && !is_whole && self.sources[id].context.depth > 0 {
                self.diagnostics.truncate(before);
                self.deferred.push(id);
            } else if let Some(body) = body {
                let callees = body.calls.iter().map(|call| call.0);
                self.pending
                    .extend(callees.filter(|&callee| self.sources[callee].context.depth > 0));
                self.program.functions[id].body = Some(Arc::new(body));
            }
        }
        self.pending.clear();
        self.scopes.forget_locals();
    }

    fn check_body(&mut self, id: FunctionId) -> Option<Body> {
        if self.sources[id].syntax.body.is_none() {
            self.find_late_definition(id);
        }
        let (syntax, context) = (self.sources[id].syntax, self.sources[id].context);
        let block = syntax.body.as_ref()?;
        let name = self.program.functions[id].name;
        let scope = self.scopes.add(Some(context.scope), ScopeKind::Block, Some(name));
        self.frame = Frame { function: Some(id), is_reachable: true, ..Frame::default() };
        let first_expr = self.program.exprs.len();
        let mut statements = Vec::with_capacity(block.statements.len());
        self.within(Context { scope, ..context }, |this| {
            this.declare_parameters(id);
            block.statements.iter().for_each(|it| this.statement(it, &mut statements));
            // Leaving out a statement without a word would give a wrong shader.
            if this.frame.has_invalid_statement && !this.is_incomplete && !this.has_errors() {
                this.complain(
                    this.program.functions[id].span,
                    "this function could not be checked",
                );
            }
            let has_result = this.program.functions[id].result != TypeId::VOID;
            // A `return` may be among what did not parse.
            let is_whole = !this.frame.has_invalid_statement && !this.is_incomplete;
            if has_result && this.frame.is_reachable && is_whole {
                let end = this.span(block.at).last;
                this.complain(
                    Span { first: end, last: end },
                    "control reaches end of non-void function",
                );
            }
        });
        let Frame { locals, calls, .. } = std::mem::take(&mut self.frame);
        Some(Body { locals, statements, calls, exprs: first_expr..self.program.exprs.len() })
    }

    fn declare_parameters(&mut self, id: FunctionId) {
        let syntax = self.sources[id].syntax;
        let object = usize::from(self.program.functions[id].owner.is_some());
        for index in 0..self.program.functions[id].parameters.len() {
            let parameter = &self.program.functions[id].parameters[index];
            let local = self.frame.locals.push(Local {
                name: parameter.name,
                span: parameter.span,
                ty: parameter.ty,
                precise: parameter.modifiers.contains(Modifiers::PRECISE),
            });
            let is_const = parameter.modifiers.contains(Modifiers::CONST);
            self.frame.facts.push(Facts { is_const, ..Facts::default() });
            let written = index.checked_sub(object).map(|index| &syntax.parameters[index]);
            if let Some(name) = written.and_then(|it| it.declarator.name) {
                self.bind(name, Entity::Local(id, local));
            }
        }
    }
}
