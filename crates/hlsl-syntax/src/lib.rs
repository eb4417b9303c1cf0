//! Sources, diagnostics, preprocessor and syntax tree for HLSL.

pub mod ast;
mod diagnostic;
pub mod limits;
mod symbol;

pub use diagnostic::{Diagnostic, Severity, Span};
pub use symbol::Symbol;

/// What the parser must know of a name to tell a cast from a product, or `<` from a bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// May stand without arguments too, as `Texture2D` and `matrix` do.
    TypeTemplate,
    FunctionTemplate,
}
