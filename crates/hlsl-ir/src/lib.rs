//! Scalar SSA for HLSL: lowering, optimiser, verifier and printer.

mod builder;
mod graph;
mod ir;
mod lower;
pub mod op;
mod optimize;
mod print;
mod verify;

pub use builder::Builder;
pub use graph::{BasicBlock, BlockId, Graph, Phi, Terminator};
use hlsl_sema::interface::{EntryPoint, Resources};
use hlsl_sema::{Profile, hir};
use hlsl_syntax::Diagnostic;
pub use ir::*;
pub use lower::{MAX_FUNCTION_SIZE, MAX_INLINED_DEPTH, MAX_UNROLLED_ITERATIONS};
pub use print::print;
pub use verify::verify;

/// What to compile. The program must be free of errors, and have the bodies that the roots reach.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub resources: &'a Resources<'a>,
    /// Exactly one, unless the profile is a library's.
    pub entries: &'a [EntryPoint],
    /// A library's exported functions.
    pub exports: &'a [hir::FunctionId],
    /// The code is also valid for any later shader model.
    pub profile: Profile,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// `-Od`: branches and loops stay as they are written.
    pub unoptimized: bool,
    /// `-Gis`: all arithmetic is precise.
    pub ieee_strict: bool,
    /// Runs the verifier after each pass, and panics at the first fault.
    pub verify: bool,
}

/// Lowers and optimises. There is a module unless one of the diagnostics is an error.
pub fn compile(request: &Request) -> (Option<Module>, Vec<Diagnostic>) {
    let (mut module, mut diagnostics) = lower::lower(request);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend(optimize::optimize(&mut module, request));
    }
    let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
    (is_valid.then_some(module), diagnostics)
}
