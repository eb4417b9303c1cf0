//! Semantic analysis for HLSL: types, overloads, bindings, layouts and signatures.

mod arena;
pub mod builtins;
mod check;
mod constant;
mod evaluate;
pub mod hir;
pub mod interface;
mod options;
mod reach;
pub mod root_signature;
pub mod suggest;
pub mod types;

pub use arena::Arena;
pub use builtins::names::builtin_name_kind;
pub use check::{CheckCache, check, check_without_bodies};
pub use hir::Program;
pub use options::{Options, Profile, ShaderModel, Stage, Version};
