//! Generates Rust bindings for HLSL shaders.
//!
//! [`describe`] turns what sema knows of one shader file into a [`Shader`], a plain value that can
//! be cached. [`generate`] turns a package's values into the text of `hlsl.rs`.

mod package;
pub mod wire;

use hlsl_sema::Profile;
use hlsl_sema::interface::{Bindings, EntryPoint, ResourceId, Resources};
use hlsl_sema::root_signature::RootSignature;
use hlsl_syntax::Span;
pub use package::*;

/// One compiled container: an entry point, or a library.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    pub profile: Profile,
    /// One, unless it is a library.
    pub entries: &'a [EntryPoint],
    pub bindings: &'a Bindings,
    /// Whether the registers are the project's, which every entry point of the file shares.
    pub planned: bool,
    /// The resources whose hidden counter it uses.
    pub counters: &'a [ResourceId],
    pub root_signature: Option<&'a RootSignature>,
}

/// All that the host can see of one variant of a shader file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shader {
    spans: Vec<Span>,
}
wire_struct!(Shader { spans });

impl Shader {
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn reload_header(&self, _container: usize) -> Vec<u8> {
        Vec::new()
    }
}

pub fn describe(_resources: &Resources, _containers: &[Container]) -> Shader {
    Shader::default()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Generated {
    pub rust: String,
    /// The Rust name of each of the package's modules.
    pub module_names: Vec<String>,
}

pub fn generate(_package: &Package) -> Result<Generated, Vec<Error>> {
    Ok(Generated::default())
}
