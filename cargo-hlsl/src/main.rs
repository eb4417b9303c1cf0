//! A Cargo subcommand that compiles HLSL to signed DXIL and Rust bindings.

fn main() {}
