//! Compiles a crate's HLSL shaders to signed DXIL and Rust bindings from build.rs.
