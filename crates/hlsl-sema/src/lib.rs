//! Semantic analysis for HLSL: types, overloads, bindings, layouts and signatures.

pub mod builtins;
mod constant;
pub mod hir;
pub mod interface;
mod options;
pub mod root_signature;
pub mod types;

pub use hir::Program;
pub use options::{Options, Profile, ShaderModel, Stage, Version};
