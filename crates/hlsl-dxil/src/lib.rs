//! Writes signed DXIL containers without LLVM.
//!
//! `analysis` finds what the IR uses, `check` refuses what Microsoft's validator would, `program`
//! builds an `llvm` module, and `container` wraps its bitcode with the parts that Direct3D reads.

mod analysis;
mod check;
pub mod container;
mod llvm;
mod mangle;
mod needs;
mod program;
mod shader;

use hlsl_ir::Module;
use hlsl_sema::Profile;
use hlsl_sema::interface::{Bindings, EntryPoint, Resources};
use hlsl_sema::root_signature::{self, RootSignature};
use hlsl_syntax::Diagnostic;
pub use needs::{counters, minimum_model};

/// The validator versions 1.x whose layouts can be written. The first is the default.
pub const VALIDATORS: std::ops::RangeInclusive<u8> = 6..=8;

/// Everything that goes into one container.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub module: &'a Module,
    pub resources: &'a Resources<'a>,
    /// Those that the module was lowered from: exactly one, unless this is a library.
    pub entries: &'a [EntryPoint],
    pub bindings: &'a Bindings,
    pub profile: Profile,
    /// Checked against the resources in use. A library has none.
    pub root_signature: Option<&'a RootSignature>,
    pub options: &'a Options,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// `-Qstrip_reflect`
    pub strip_reflection: bool,
    /// `-Qstrip_rootsignature`
    pub strip_root_signature: bool,
    /// `-Od`, which the shader's flags pass on to the driver.
    pub unoptimized: bool,
    /// `-Gis`: all arithmetic is precise.
    pub ieee_strict: bool,
    /// `-all-resources-bound`
    pub all_resources_bound: bool,
    /// `-res-may-alias`
    pub resources_may_alias: bool,
    /// `-denorm`
    pub denormals: Denormals,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`. On from shader model 6.7.
    pub payload_qualifiers: Option<bool>,
    /// `-validator-version`: the `x` of 1.x, within [`VALIDATORS`]. It is raised to the shader
    /// model's own.
    pub validator: Option<u8>,
    /// That of a library's root signature subobjects.
    pub root_signature_version: root_signature::Version,
}

/// What becomes of 32-bit denormal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

/// The signed container, or an error for everything that Microsoft's validator would reject.
pub fn emit(shader: &Shader) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let analysis = analysis::Analysis::new(shader);
    let errors = check::check(shader, &analysis);
    if !errors.is_empty() {
        return Err(errors);
    }
    container::writer::write(shader, &analysis).map_err(|error| vec![*error])
}
