//! Which functions of a file are its entry points.

use hlsl_syntax::Diagnostic;

use crate::hir::FunctionId;
use crate::{Program, Stage};

/// A function that is compiled for its own sake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub function: FunctionId,
    /// [`Stage::Library`] for a plain function that a library exports.
    pub stage: Stage,
}

/// The entry points of a file that has no metadata, in declaration order. None means a header.
pub fn discover(_program: &Program, _file_stem: &str) -> Result<Vec<Root>, Diagnostic> {
    Ok(Vec::new())
}

/// The function that `-E` or the `entry` key names.
pub fn find_function(_program: &Program, name: &str) -> Result<FunctionId, Diagnostic> {
    Err(Diagnostic::error(None, name))
}

/// The stage of an entry point that was named without one.
pub fn infer_stage(
    _program: &Program,
    _function: FunctionId,
    file_stem: &str,
) -> Result<Stage, Diagnostic> {
    Err(Diagnostic::error(None, file_stem))
}

/// What a library exports, in declaration order.
pub fn exports(_program: &Program) -> Vec<Root> {
    Vec::new()
}
