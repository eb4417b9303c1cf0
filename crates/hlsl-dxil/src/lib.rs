//! Writes signed DXIL containers without LLVM.

pub mod container;
