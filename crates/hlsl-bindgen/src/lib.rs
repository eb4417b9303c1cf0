//! Generates Rust bindings for HLSL shaders.
