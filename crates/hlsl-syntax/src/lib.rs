//! Sources, diagnostics, preprocessor and syntax tree for HLSL.
//!
//! [`preprocess`] turns a file into tokens, and [`parse`] turns those into an [`ast::Unit`]. Both
//! share their work on headers through a [`Session`]. Later phases describe a fault as a
//! [`Diagnostic`] on tokens, which [`Preprocessed::report`] turns into a [`Report`] on text.

pub mod ast;
mod diagnostic;
mod files;
mod lexer;
pub mod limits;
mod literal;
mod parse;
mod preprocess;
mod report;
mod session;
mod source;
mod symbol;
mod table;
mod token;

pub use diagnostic::{Diagnostic, Severity, Span};
pub use files::{Files, MemoryFiles};
pub use parse::{NameKind, parse, parse_source};
pub use preprocess::{Dependency, PreprocessOptions, Preprocessed, preprocess};
pub use report::{Expansion, Place, Report};
pub use session::Session;
pub use symbol::Symbol;
