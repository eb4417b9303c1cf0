//! Lowers statements.

use cranelift_entity::EntityRef;
use hlsl_sema::hir::{self, BranchHint, ExprId, LocalId, Stmt};

use super::{Leaves, Lowerer};
use crate::builder::mask;
use crate::{Case, Control};

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            if !self.b.is_reachable() || self.is_exhausted() {
                return;
            }
            self.state.statements += 1;
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match *statement {
            Stmt::Expr(expr) => self.evaluate(expr),
            Stmt::Declare(local, value) => self.declare_local(local, value),
            Stmt::If { condition, ref then, ref otherwise, hint } => {
                let condition = self.scalar(condition);
                self.branch(condition, hint, |this, holds| {
                    this.statements(if holds { then } else { otherwise });
                    Leaves::new()
                });
            }
            Stmt::Loop(ref source) => self.lower_loop(source),
            Stmt::Switch { value, ref cases, hint } => self.switch(value, cases, hint),
            Stmt::Break => self.lower_break(),
            Stmt::Continue => {
                let target = self.state.call.jumps.to_continue.expect("`continue` is in a loop");
                self.leave(target, &[]);
            }
            Stmt::Discard(span) => {
                self.b.span = span;
                self.discard();
            }
            Stmt::Return(value) => self.lower_return(value),
        }
    }

    fn declare_local(&mut self, local: LocalId, value: Option<ExprId>) {
        let slot = self.state.call.first_local + local.index();
        if self.state.call.summary.between_cases.contains(local) {
            if let (Some(value), Some(place)) = (value, self.state.locals[slot].clone()) {
                let values = self.value(value);
                self.write(&place, &values);
            }
            return;
        }
        // An initialiser that names its own variable must not find that of an earlier iteration.
        self.state.locals[slot] = None;
        let declaration = self.declaration(local);
        self.state.locals[slot] = Some(self.declare_as(declaration, value));
    }

    /// A case that the one before falls into stands after the `switch`, which jumps to it.
    fn switch(&mut self, value: ExprId, cases: &[hir::Case], hint: Option<BranchHint>) {
        let value = self.scalar(value);
        for statement in cases.iter().flat_map(|case| &case.body) {
            if let Stmt::Declare(local, _) = *statement
                && self.state.call.summary.between_cases.contains(local)
            {
                let place = self.declare_as(self.declaration(local), None);
                self.state.locals[self.state.call.first_local + local.index()] = Some(place);
            }
        }
        let all = mask(self.b.prim(value));
        let labels = |case: &hir::Case| case.labels.iter().map(|&it| it as u64 & all).collect();
        let labels: Vec<Vec<u64>> = cases.iter().map(labels).collect();
        let outer = self.state.call.jumps;
        let end = self.open_target();
        self.state.call.jumps.enter_switch(end);

        if let Some(bits) = self.b.known_bits(value) {
            let chosen = labels.iter().position(|labels| labels.contains(&bits));
            let first = chosen.or_else(|| cases.iter().position(|case| case.is_default));
            for case in &cases[first.unwrap_or(cases.len())..] {
                self.statements(&case.body);
            }
            self.leave(end, &[]);
            self.close_target(None);
            self.state.call.jumps = outer;
            return;
        }

        // Where each case starts if it is fallen into, then the end.
        let mut starts = vec![None; cases.len() + 1];
        for index in (1..cases.len()).rev() {
            if may_complete(&cases[index - 1].body) {
                starts[index] = Some(self.open_target());
            }
        }
        let is_wrapped = starts.iter().any(Option::is_some);
        if is_wrapped {
            self.open_target();
        }
        let run = |this: &mut Self, index: usize| {
            this.statements(&cases[index].body);
            this.leave(starts[index + 1].unwrap_or(end), &[]);
        };
        let mut lowered = Vec::with_capacity(cases.len() + 1);
        for ((index, case), values) in cases.iter().enumerate().zip(labels) {
            let body = self.block(|this| match starts[index] {
                Some(start) => this.leave(start, &[]),
                None => run(this, index),
            });
            lowered.push(Case { values, is_default: case.is_default, body });
        }
        if !cases.iter().any(|case| case.is_default) {
            let body = self.block(|this| this.leave(end, &[]));
            lowered.push(Case { values: Vec::new(), is_default: true, body });
        }
        self.close_target(Some(Control::Switch { value, cases: lowered, hint }));
        for index in (0..cases.len()).filter(|&index| starts[index].is_some()) {
            self.close_target(None);
            run(self, index);
        }
        if is_wrapped {
            self.close_target(None);
        }
        self.state.call.jumps = outer;
    }
}

/// Whether control may get to the end of the statements.
fn may_complete(statements: &[Stmt]) -> bool {
    statements.iter().all(|statement| match statement {
        Stmt::Break | Stmt::Continue | Stmt::Return(_) => false,
        Stmt::If { then, otherwise, .. } => may_complete(then) || may_complete(otherwise),
        _ => true,
    })
}
