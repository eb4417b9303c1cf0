//! Root signatures: the HLSL notation, the rules, and the serialised form.
//!
//! A [`RootSignature`] comes only from [`parse`], so every one obeys Direct3D's rules.

mod coverage;
mod keywords;
mod lexer;
mod parser;
mod rules;
mod serialize;
#[cfg(test)]
mod tests;

use std::ops::Range;

use hlsl_syntax::{Diagnostic, Span};

use crate::hir::{AttributeArgument, Function, Subobject};
use crate::options::Stage;
use crate::types::{ResourceClass, SubobjectKind};
pub use coverage::{Location, ResourceUse};

/// Parses and checks `text`. `span` is that of the string literals whose joined value it is;
/// an error then points into them.
pub fn parse(
    text: &str,
    span: Option<Span>,
    version: Version,
    scope: Scope,
) -> Result<RootSignature, Box<Diagnostic>> {
    let checked = parser::parse(text, span, version, scope)
        .and_then(|signature| rules::check(&signature).map(|()| signature.indexed()));
    checked.map_err(|fault| {
        let mut error = Diagnostic::error(span, format!("root signature: {}", fault.message));
        error.helps.extend(fault.help);
        error.within_string = span.map(|_| fault.at);
        Box::new(error)
    })
}

/// The root signature in a function's `[RootSignature("...")]`, if it has one. Of several, the
/// last counts.
pub fn of_function(
    function: &Function,
    version: Version,
) -> Result<Option<RootSignature>, Box<Diagnostic>> {
    let mut attributes = function.annotations.attributes.iter();
    let Some(attribute) =
        attributes.rfind(|each| each.namespace.is_none() && each.name.as_str() == "rootsignature")
    else {
        return Ok(None);
    };
    parse_argument(&attribute.arguments, attribute.span, version, Scope::Global).map(Some)
}

/// The root signature of a `GlobalRootSignature` or `LocalRootSignature`; nothing for any other
/// subobject.
pub fn of_subobject(
    subobject: &Subobject,
    version: Version,
) -> Result<Option<RootSignature>, Box<Diagnostic>> {
    let scope = match subobject.kind {
        SubobjectKind::GlobalRootSignature => Scope::Global,
        SubobjectKind::LocalRootSignature => Scope::Local,
        _ => return Ok(None),
    };
    parse_argument(&subobject.arguments, subobject.span, version, scope).map(Some)
}

fn parse_argument(
    arguments: &[(AttributeArgument, Span)],
    whole: Span,
    version: Version,
    scope: Scope,
) -> Result<RootSignature, Box<Diagnostic>> {
    match *arguments {
        [(AttributeArgument::String(text), span)] => {
            parse(text.as_str(), Some(span), version, scope)
        }
        _ => Err(Box::new(Diagnostic::error(whole, "a root signature is one string literal"))),
    }
}

/// The discriminants are those of the serialised form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

impl Version {
    /// Reads `rootsig_1_0` or `rootsig_1_1`, as given to `-force-rootsig-ver`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "rootsig_1_0" => Some(Self::V1_0),
            "rootsig_1_1" => Some(Self::V1_1),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Global,
    /// Its arguments come from a ray-tracing shader table.
    Local,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootSignature {
    pub text: String,
    pub span: Option<Span>,
    pub version: Version,
    pub flags: RootFlags,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
    /// Every clause, sorted for searching.
    claims: Vec<coverage::Claim>,
}

impl RootSignature {
    /// The most that Direct3D lets the parameters of a global root signature take.
    pub const MAX_DWORDS: u64 = 64;

    /// The 32-bit words that the parameters take.
    pub fn dwords(&self) -> u64 {
        self.parameters.iter().map(|parameter| u64::from(parameter.dwords())).sum()
    }
}

bitflags::bitflags! {
    /// Named as in HLSL, with Direct3D's values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RootFlags: u32 {
        const ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1;
        const DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2;
        const DENY_HULL_SHADER_ROOT_ACCESS = 0x4;
        const DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8;
        const DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10;
        const DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20;
        const ALLOW_STREAM_OUTPUT = 0x40;
        const LOCAL_ROOT_SIGNATURE = 0x80;
        const DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100;
        const DENY_MESH_SHADER_ROOT_ACCESS = 0x200;
        const CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400;
        const SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800;
    }

    /// What a root descriptor or a table's range promises not to change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DescriptorFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000;
    }
}

impl DescriptorFlags {
    const DATA: Self =
        Self::DATA_VOLATILE.union(Self::DATA_STATIC_WHILE_SET_AT_EXECUTE).union(Self::DATA_STATIC);
}

/// The discriminants are Direct3D's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Visibility {
    #[default]
    All,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
}

impl Visibility {
    /// The narrowest visibility that reaches `stage`.
    pub fn of(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::Vertex,
            Stage::Hull => Self::Hull,
            Stage::Domain => Self::Domain,
            Stage::Geometry => Self::Geometry,
            Stage::Pixel => Self::Pixel,
            Stage::Amplification => Self::Amplification,
            Stage::Mesh => Self::Mesh,
            _ => Self::All,
        }
    }

    pub fn reaches(self, stage: Stage) -> bool {
        self == Self::All || self == Self::of(stage)
    }

    /// Its word in HLSL.
    pub fn keyword(self) -> &'static str {
        keywords::VISIBILITIES[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub visibility: Visibility,
    pub kind: ParameterKind,
}

impl Parameter {
    pub fn dwords(&self) -> u32 {
        match self.kind {
            ParameterKind::Constants { dwords, .. } => dwords,
            ParameterKind::Descriptor { .. } => 2,
            ParameterKind::Table(_) => 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParameterKind {
    Constants { registers: Registers, dwords: u32 },
    Descriptor { registers: Registers, flags: DescriptorFlags },
    Table(Vec<DescriptorRange>),
}

/// The registers that one clause of a root signature binds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registers {
    pub class: ResourceClass,
    pub space: u32,
    pub first: u32,
    /// `None` if unbounded.
    pub count: Option<u32>,
    /// The clause's bytes in the text.
    pub source: Range<u32>,
}

impl Registers {
    fn last(&self) -> u64 {
        self.count.map_or(u32::MAX.into(), |count| u64::from(self.first) + u64::from(count) - 1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DescriptorRange {
    pub registers: Registers,
    pub flags: DescriptorFlags,
    /// In descriptors from the table's start; `None` to follow the range before it.
    pub offset: Option<u32>,
}

/// Each range of a table with the offset at which it starts.
pub fn range_offsets(table: &[DescriptorRange]) -> impl Iterator<Item = (&DescriptorRange, u64)> {
    table.iter().scan(0, |next, range| {
        let start = range.offset.map_or(*next, u64::from);
        *next = start + range.registers.count.map_or(1 << 32, u64::from);
        Some((range, start))
    })
}

/// Its enumerations hold Direct3D's values.
#[derive(Clone, Debug, PartialEq)]
pub struct StaticSampler {
    pub registers: Registers,
    pub visibility: Visibility,
    pub filter: u32,
    pub address: [u32; 3],
    pub mip_lod_bias: f32,
    pub max_anisotropy: u32,
    pub comparison: u32,
    pub border_color: u32,
    pub min_lod: f32,
    pub max_lod: f32,
}

/// An error at some bytes of the text.
struct Fault {
    at: Range<u32>,
    message: String,
    help: Option<String>,
}

impl Fault {
    fn new(at: &Range<u32>, message: impl Into<String>) -> Self {
        Self { at: at.clone(), message: message.into(), help: None }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
