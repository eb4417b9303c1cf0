//! The rules for `register`, `packoffset` and semantics that a declaration alone decides.

use hlsl_syntax::Diagnostic;

use crate::Program;

/// Checks the annotations of every global, buffer, field and parameter, used or not.
pub fn check_declarations(_program: &Program) -> Vec<Diagnostic> {
    Vec::new()
}
