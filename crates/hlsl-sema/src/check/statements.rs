//! Checks statements, and follows where control can get to.

use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Condition, StmtKind};

use super::attributes::Hints;
use super::scope::ScopeKind;
use super::{Checked, Checker, Reported};
use crate::hir::{ExprId, Loop, Stmt};
use crate::types::TypeId;

/// The parts of any of the three loops.
struct LoopSyntax<'a> {
    condition: Option<LoopCondition<'a>>,
    step: Option<&'a ast::Expr>,
    body: &'a ast::Stmt,
}

#[derive(Clone, Copy)]
enum LoopCondition<'a> {
    First(&'a Condition),
    Last(&'a ast::Expr),
}

impl<'a> Checker<'a> {
    pub(super) fn statement(&mut self, statement: &'a ast::Stmt, out: &mut Vec<Stmt>) {
        if self.try_statement(statement, out).is_err() {
            self.frame.has_invalid_statement = true;
        }
    }

    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.add(Some(self.context.scope), ScopeKind::Block, None);
        self.in_scope(scope, check)
    }

    fn try_statement(&mut self, statement: &'a ast::Stmt, out: &mut Vec<Stmt>) -> Checked<()> {
        let span = self.span(statement.at);
        let hints = self.hints(statement);
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => out.push(Stmt::Expr(self.discarded(expr)?)),
            StmtKind::Decl(decl) => self.local_declaration(decl, out),
            StmtKind::Block(block) => {
                self.in_block(|this| {
                    block.statements.iter().for_each(|it| this.statement(it, out))
                });
            }
            StmtKind::If { condition, then, otherwise } => {
                let check = |this: &mut Self| {
                    this.branch(condition, then, otherwise.as_deref(), hints, out)
                };
                // A scope for each link of an `else if` chain would slow every lookup in it.
                match condition {
                    Condition::Expr(_) => check(self)?,
                    Condition::Decl(_) => self.in_block(check)?,
                }
            }
            StmtKind::For { init, condition, step, body } => {
                let condition = condition.as_ref().map(LoopCondition::First);
                let syntax = LoopSyntax { condition, step: step.as_ref(), body };
                if self.is_2021() {
                    self.in_block(|this| {
                        this.statement(init, out);
                        this.any_loop(syntax, hints, span, out)
                    })?;
                } else {
                    self.leaking_initializer(init, out);
                    self.any_loop(syntax, hints, span, out)?;
                }
            }
            StmtKind::While { condition, body } => {
                let condition = Some(LoopCondition::First(condition));
                self.any_loop(LoopSyntax { condition, step: None, body }, hints, span, out)?;
            }
            StmtKind::DoWhile { body, condition } => {
                let condition = Some(LoopCondition::Last(condition));
                self.any_loop(LoopSyntax { condition, step: None, body }, hints, span, out)?;
            }
            StmtKind::Switch { value, body } => {
                self.in_block(|this| this.switch(value, body, hints.branch, out))?;
            }
            StmtKind::Case(value) => self.label(Some(value), span, out.len())?,
            StmtKind::Default => self.label(None, span, out.len())?,
            StmtKind::Break => {
                let Some(breaks) = &mut self.frame.breaks else {
                    return self.error(span, "'break' statement not in loop or switch statement");
                };
                *breaks |= std::mem::take(&mut self.frame.is_reachable);
                out.push(Stmt::Break);
            }
            StmtKind::Continue => {
                let Some(continues) = &mut self.frame.continues else {
                    return self.error(span, "'continue' statement not in loop statement");
                };
                *continues |= std::mem::take(&mut self.frame.is_reachable);
                out.push(Stmt::Continue);
            }
            StmtKind::Discard => out.push(Stmt::Discard(span)),
            StmtKind::Return(value) => {
                self.frame.is_reachable = false;
                self.return_statement(value.as_ref(), span, out)?;
            }
        }
        Ok(())
    }

    fn return_statement(
        &mut self,
        value: Option<&'a ast::Expr>,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let function = &self.program.functions[self.frame.function.ok_or(Reported)?];
        let (name, result) = (function.name, function.result);
        match value {
            None if result == TypeId::VOID => out.push(Stmt::Return(None)),
            None => {
                return self
                    .error(span, format!("non-void function '{name}' should return a value"));
            }
            Some(value) if result == TypeId::VOID => {
                let value = self.expr(value)?;
                if self.ty(value) != TypeId::VOID {
                    return self
                        .error(span, format!("void function '{name}' should not return a value"));
                }
                out.extend([Stmt::Expr(value), Stmt::Return(None)]);
            }
            Some(value) => {
                let value = self.expr(value)?;
                out.push(Stmt::Return(Some(self.convert(value, result)?)));
            }
        }
        Ok(())
    }

    /// A statement under an `if` or a loop.
    fn nested(&mut self, statement: &'a ast::Stmt) -> Vec<Stmt> {
        let labels = self.frame.labels.take();
        let mut out = Vec::new();
        match statement.kind {
            StmtKind::Decl(_) | StmtKind::For { .. } => {
                self.in_block(|it| it.statement(statement, &mut out))
            }
            _ => self.statement(statement, &mut out),
        }
        self.frame.labels = labels;
        out
    }

    /// A declaration in the condition goes to `out`.
    pub(super) fn condition_value(
        &mut self,
        condition: &'a Condition,
        out: &mut Vec<Stmt>,
    ) -> Checked<ExprId> {
        match condition {
            Condition::Expr(expr) => self.expr(expr),
            Condition::Decl(variables) => {
                self.local_variables(variables, out);
                let name = variables.declarators.first().and_then(|it| it.name).ok_or(Reported)?;
                let declared = self.scopes.own(self.context.scope, name.symbol).last();
                self.entity_value(declared.ok_or(Reported)?.entity, name.symbol, self.span(name.at))
            }
        }
    }

    fn truth(&mut self, value: ExprId) -> Checked<ExprId> {
        let ty = self.ty(value);
        if self.types().shape(ty).is_some_and(|shape| shape != (1, 1)) {
            let message = format!("a condition must be a scalar, not '{}'", self.type_name(ty));
            let error = hlsl_syntax::Diagnostic::error(self.span_of(value), message);
            return Err(self.report(error.with_help("use any() or all()")));
        }
        self.convert(value, TypeId::BOOL)
    }

    fn known_truth(&self, condition: Checked<ExprId>) -> Option<bool> {
        Some(self.folded(condition.ok()?)?.is_true())
    }

    fn branch(
        &mut self,
        condition: &'a Condition,
        then: &'a ast::Stmt,
        otherwise: Option<&'a ast::Stmt>,
        hints: Hints,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let condition = self.condition_value(condition, out).and_then(|value| self.truth(value));
        let (known, is_entered) = (self.known_truth(condition), self.frame.is_reachable);
        self.frame.is_reachable = is_entered && known != Some(false);
        let then = self.nested(then);
        let then_ends = self.frame.is_reachable;
        self.frame.is_reachable = is_entered && known != Some(true);
        let otherwise = otherwise.map(|it| self.nested(it)).unwrap_or_default();
        self.frame.is_reachable |= then_ends;
        out.push(Stmt::If { condition: condition?, then, otherwise, hint: hints.branch });
        Ok(())
    }

    fn any_loop(
        &mut self,
        syntax: LoopSyntax<'a>,
        hints: Hints,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let outer = (self.frame.breaks.replace(false), self.frame.continues.replace(false));
        let checked = self.in_block(|this| this.loop_parts(syntax, hints, span));
        (self.frame.breaks, self.frame.continues) = outer;
        out.push(Stmt::Loop(Box::new(checked?)));
        Ok(())
    }

    fn loop_parts(&mut self, syntax: LoopSyntax<'a>, hints: Hints, span: Span) -> Checked<Loop> {
        let mut is_tested = self.frame.is_reachable;
        let mut body = Vec::new();
        let mut condition = None;
        if let Some(LoopCondition::First(first)) = syntax.condition {
            condition = Some(self.condition_value(first, &mut body).and_then(|it| self.truth(it)));
        }
        // A variable in the condition is declared anew each time round, so the test moves inside.
        if let (false, Some(Ok(test))) = (body.is_empty(), condition) {
            body.push(Stmt::If {
                condition: test,
                then: vec![],
                otherwise: vec![Stmt::Break],
                hint: None,
            });
            (condition, self.frame.breaks) = (None, Some(is_tested));
        }
        let step = syntax.step.map(|step| self.discarded(step));
        body.append(&mut self.nested(syntax.body));
        if let Some(LoopCondition::Last(last)) = syntax.condition {
            is_tested = self.frame.is_reachable || self.frame.continues == Some(true);
            condition = Some(self.expr(last).and_then(|it| self.truth(it)));
        }
        let can_fail = condition.is_some_and(|it| self.known_truth(it) != Some(true));
        self.frame.is_reachable = self.frame.breaks == Some(true) || (is_tested && can_fail);
        Ok(Loop {
            condition: condition.transpose()?,
            test_first: !matches!(syntax.condition, Some(LoopCondition::Last(_))),
            body,
            step: step.transpose()?,
            hint: hints.looping,
            span,
        })
    }
}
