//! Checks a `switch` and cuts its body into cases.

use hlsl_syntax::ast::{self, Condition};
use hlsl_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::{Checked, Checker};
use crate::hir::{BranchHint, Case, Constant, ExprId, ExprKind, Stmt};
use crate::types::{Scalar, Type, TypeId};

/// The labels seen so far. `None` is `default`.
#[derive(Clone)]
pub struct Labels {
    scalar: Scalar,
    is_entered: bool,
    /// Each with the number of statements before it.
    in_order: Vec<(Option<i64>, usize)>,
    spans: FxHashMap<Option<i64>, Span>,
}

impl<'a> Checker<'a> {
    pub(super) fn switch(
        &mut self,
        value: &'a Condition,
        body: &'a ast::Stmt,
        hint: Option<BranchHint>,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let written = self.condition_value(value, out);
        let ty = written.map_or(TypeId::INT, |value| self.ty(value));
        let value = written.and_then(|value| self.switch_value(value));
        let scalar =
            value.ok().and_then(|it| self.types().scalar(self.ty(it))).unwrap_or(Scalar::Int);

        let is_entered = std::mem::take(&mut self.frame.is_reachable);
        let labels =
            Labels { scalar, is_entered, in_order: Vec::new(), spans: FxHashMap::default() };
        let outer = (self.frame.labels.replace(labels), self.frame.breaks.replace(false));
        let mut statements = Vec::new();
        self.statement(body, &mut statements);
        let labels = std::mem::replace(&mut self.frame.labels, outer.0).expect("it was set above");
        let breaks = std::mem::replace(&mut self.frame.breaks, outer.1) == Some(true);
        self.frame.is_reachable |= breaks || (is_entered && !self.covers(&labels, ty));

        let cases = self.cases(statements, &labels, out);
        out.push(Stmt::Switch { value: value?, cases, hint });
        Ok(())
    }

    fn switch_value(&mut self, value: ExprId) -> Checked<ExprId> {
        let value = self.concrete(value);
        let ty = self.ty(value);
        match self.types().scalar(ty).filter(|_| self.types().leaf_count(ty) == 1) {
            Some(scalar) if scalar.bits() < 32 || scalar.is_float() => {
                self.cast(value, TypeId::INT)
            }
            Some(scalar) => self.cast(value, TypeId::scalar(scalar)),
            None => {
                let message = format!("a switch needs a scalar, not '{}'", self.type_name(ty));
                self.error(self.span_of(value), message)
            }
        }
    }

    fn covers(&self, labels: &Labels, ty: TypeId) -> bool {
        let has = |label| labels.spans.contains_key(&label);
        has(None)
            || matches!(self.types()[ty], Type::Enum(id)
                if self.types().enums[id].enumerators.iter().all(|it| has(Some(it.1))))
    }

    /// `position` is the number of statements before the label.
    pub(super) fn label(
        &mut self,
        value: Option<&'a ast::Expr>,
        span: Span,
        position: usize,
    ) -> Checked<()> {
        let Some(&Labels { scalar, is_entered, .. }) = self.frame.labels.as_ref() else {
            return self.error(span, "a case label must stand directly in a switch statement");
        };
        self.frame.is_reachable |= is_entered;
        let value = value.map(|value| self.constant_integer(value, "a case label")).transpose()?;
        let label = value.map(|value| Constant::int(value, scalar).as_int());
        let labels = self.frame.labels.as_mut().expect("it was seen above");
        if let Some(previous) = labels.spans.insert(label, span) {
            let message = match label {
                Some(value) => format!("duplicate case value '{value}'"),
                None => "multiple default labels in one switch".to_owned(),
            };
            return Err(self.report(
                Diagnostic::error(span, message).with_label(previous, "previous case is here"),
            ));
        }
        labels.in_order.push((label, position));
        Ok(())
    }

    fn cases(
        &mut self,
        statements: Vec<Stmt>,
        labels: &Labels,
        before: &mut Vec<Stmt>,
    ) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        let mut pending = labels.in_order.iter().peekable();
        let mut statements = statements.into_iter();
        for position in 0..=statements.len() {
            if pending.peek().is_some_and(|next| next.1 == position) {
                let here: Vec<_> =
                    std::iter::from_fn(|| pending.next_if(|it| it.1 == position)).collect();
                let labels = here.iter().filter_map(|label| label.0).collect();
                let is_default = here.iter().any(|label| label.0.is_none());
                cases.push(Case { labels, is_default, body: Vec::new() });
            }
            let statement = statements.next().and_then(|it| self.hoist_declaration(it, before));
            if let Some(case) = cases.last_mut() {
                case.body.extend(statement);
            }
        }
        cases
    }

    /// A later case may use a variable whose declaration it jumps over.
    fn hoist_declaration(&mut self, statement: Stmt, before: &mut Vec<Stmt>) -> Option<Stmt> {
        let Stmt::Declare(local, value) = statement else { return Some(statement) };
        before.push(Stmt::Declare(local, None));
        let (ty, span) = (self.frame.locals[local].ty, self.frame.locals[local].span);
        let place = self.node(ExprKind::Local(local), ty, span);
        Some(Stmt::Expr(self.node(ExprKind::Assign { place, value: value? }, ty, span)))
    }
}
