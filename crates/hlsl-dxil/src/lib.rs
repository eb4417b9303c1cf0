//! Writes signed DXIL containers without LLVM.
