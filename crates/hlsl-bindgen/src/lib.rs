//! Generates Rust bindings for HLSL shaders.
//!
//! [`describe`] turns what sema knows of one shader file into a [`Shader`], a plain value that can
//! be cached. [`generate`] turns a package's values into the text of `hlsl.rs`. The fixed part of
//! that text is in `templates/`.

mod data;
mod describe;
mod generate;
mod package;
mod packed;
mod shader;
mod vertex;
pub mod wire;

pub use describe::{Container, describe};
pub use generate::{Generated, generate};
pub use package::*;
pub use packed::Pool;
pub use shader::Shader;
