//! What a shader's entry points can reach.

use cranelift_entity::{EntityRef, SecondaryMap};
use hlsl_syntax::Diagnostic;

use crate::hir::{Expr, ExprId, FunctionId, Program};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unseen,
    Running,
    Returned,
}

impl Program {
    /// Notes the functions that `roots` and the initialisers call, and refuses recursion among them.
    pub fn reach(&mut self, roots: &[FunctionId]) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut states = SecondaryMap::<FunctionId, State>::new();
        let starts = std::mem::take(&mut self.reached);
        let mut stack: Vec<_> = roots.iter().chain(&starts).map(|&start| (start, 0)).collect();
        while let Some((caller, next)) = stack.pop() {
            if next == 0 && states[caller] != State::Unseen {
                continue;
            }
            let body = self.functions[caller].body.as_ref();
            let Some(&(callee, span)) = body.and_then(|body| body.calls.get(next)) else {
                states[caller] = State::Returned;
                self.reached.push(caller);
                continue;
            };
            states[caller] = State::Running;
            if states[callee] == State::Running {
                let name = self.functions[callee].name;
                errors.push(Diagnostic::error(
                    span,
                    format!("recursive functions are not allowed: '{name}' calls itself"),
                ));
            }
            stack.extend([(caller, next + 1), (callee, 0)]);
        }
        self.reached.sort_unstable();
        errors
    }

    /// The expressions of the globals' initialisers and of the functions that have been reached.
    pub fn reached_exprs(&self) -> impl Iterator<Item = &Expr> {
        let mut pending: Vec<_> = self
            .globals
            .values()
            .filter(|it| !it.is_local)
            .filter_map(|it| it.initializer)
            .collect();
        let initializers = std::iter::from_fn(move || {
            let expr = &self.exprs[pending.pop()?];
            expr.kind.for_each_operand(|operand| pending.push(operand));
            Some(expr)
        });
        let bodies = self.reached.iter().filter_map(|&id| self.functions[id].body.as_ref());
        initializers.chain(
            bodies.flat_map(|body| body.exprs.clone()).map(|index| &self.exprs[ExprId::new(index)]),
        )
    }
}
