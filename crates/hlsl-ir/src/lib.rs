//! Scalar SSA for HLSL: lowering, optimiser, verifier and printer.

pub mod op;
