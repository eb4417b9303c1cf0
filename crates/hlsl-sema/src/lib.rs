//! Semantic analysis for HLSL: types, overloads, bindings, layouts and signatures.

pub mod builtins;
mod check;
mod constant;
mod evaluate;
pub mod hir;
pub mod interface;
mod options;
pub mod root_signature;
pub mod suggest;
pub mod types;

pub use builtins::names::builtin_name_kind;
pub use check::{CheckCache, Checker};
pub use hir::Program;
pub use options::{Options, Profile, ShaderModel, Stage, Version};
