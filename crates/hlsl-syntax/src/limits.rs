//! The bounds within which any input is handled in seconds. `docs/limits.md` lists them for users.

use crate::{Diagnostic, Span};

/// The stack that a thread needs to compile a shader that reaches the limits below.
pub const STACK_SIZE: usize = 64 << 20;

/// Brackets, blocks and macro calls inside one another.
pub const NESTING: usize = 256;

/// The height of a syntax tree. Each `+` of a sum and each `else if` of a chain adds one.
pub const EXPRESSION_DEPTH: usize = 2048;

/// Operands and operators in one expression, or names and sizes in one declaration, not counting
/// what stands in brackets.
pub const PHRASE: usize = 32 << 10;

/// Bytes in one source file.
pub const FILE_SIZE: usize = 16 << 20;

/// Files that include one another.
pub const INCLUDE_DEPTH: usize = 200;

/// `#include` directives carried out for one shader.
pub const INCLUDES: usize = 100_000;

/// Tokens in one shader after preprocessing.
pub const TOKENS: usize = 1 << 20;

/// Tokens that the macros of one shader handle, counting those that other macros then consume.
pub const MACRO_EXPANSION: usize = 8 << 20;

/// Macros that expand to one another.
pub const MACRO_DEPTH: usize = 1024;

/// Bytes in one name, number or string.
pub const TOKEN_SIZE: usize = 60_000;

/// `#pragma` directives that have an effect on one shader.
pub const PRAGMAS: usize = 10_000;

/// Errors that the preprocessor or the parser reports for one shader before it gives up.
pub const ERRORS: usize = 100;

/// The error for going past a limit. `what` ends in a comparative: "blocks nest deeper".
pub(crate) fn exceeded(span: Option<Span>, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::error(span, format!("{what} than the limit of {limit}"))
}
