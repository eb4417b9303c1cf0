//! Scalar SSA for HLSL: lowering, optimiser, verifier and printer.

mod builder;
mod graph;
mod ir;
pub mod op;

pub use builder::Builder;
pub use graph::{BasicBlock, BlockId, Graph, Phi, Terminator};
pub use ir::*;
