//! Makes lowered functions legal and small. Each pass has a file; this one gives their order.

mod dead_code;
mod masks;
mod non_uniform;
mod precise;
mod rebuild;
mod resources;
mod uninitialized;

use hlsl_syntax::Diagnostic;

use crate::{Function, Module, Request, Role, Shapes, verify};

/// Settling one loop's phis can settle another's, but seldom more than this many times over.
const MAX_ROUNDS: usize = 4;

pub fn optimize(module: &mut Module, request: &Request) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let Module { functions, shapes, .. } = module;
    for function in functions.values_mut().filter(|function| function.role != Role::Import) {
        let check = |pass, function: &Function| check(request, shapes, pass, function);
        check("lowering", function);
        dead_code::remove(function);
        check("dead code removal", function);
        precise::propagate(function, request.options.ieee_strict);
        non_uniform::mark_handles(function);
        for _ in 0..MAX_ROUNDS {
            let is_settled = rebuild::rebuild(function, request.options, &mut diagnostics);
            check("rebuilding", function);
            dead_code::remove(function);
            check("dead code removal", function);
            if is_settled {
                break;
            }
        }
        masks::narrow(function);
        check("narrowing loads", function);
        uninitialized::finish(function, &mut diagnostics);
    }
    resources::list_used(module, request.resources);
    diagnostics
}

fn check(request: &Request, shapes: &Shapes, pass: &str, function: &Function) {
    if request.options.verify
        && let Err(fault) = verify(function, shapes)
    {
        let listing = crate::print::Listing(function);
        panic!("after {pass}: {fault}\n{listing}");
    }
}
