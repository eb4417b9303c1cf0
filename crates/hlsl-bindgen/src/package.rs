//! What generation is given: a package's compiled shaders and its settings.

use std::sync::Arc;

use crate::Shader;
use crate::wire_struct;

#[derive(Clone, Debug, Default)]
pub struct Package<'a> {
    pub modules: Vec<Module<'a>>,
    pub pipelines: &'a [Pipeline],
    pub adapters: &'a [Adapter],
    pub hot_reload: bool,
}

/// A shader file with one set of settings.
#[derive(Clone, Debug)]
pub struct Module<'a> {
    /// The `name` key. Without it the module is named after its file.
    pub name: Option<&'a str>,
    /// Spelled as the locations in the file spell it.
    pub file: &'a str,
    pub axes: &'a [Axis],
    /// Those that are not excluded, the default first. A module without axes has one.
    pub variants: Vec<Variant<'a>>,
}

/// A define and the values that it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    pub define: String,
    pub values: Vec<AxisValue>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AxisValue {
    Bool(bool),
    Int(i64),
    Text(String),
}

#[derive(Clone, Debug)]
pub struct Variant<'a> {
    /// For each axis, the index of its value.
    pub choice: &'a [usize],
    pub shader: &'a Shader,
    pub locations: &'a Locations,
    /// One for each container that the shader was described with.
    pub artifacts: Vec<Artifact<'a>>,
}

/// The files of one container, by their names.
#[derive(Clone, Copy, Debug)]
pub struct Artifact<'a> {
    /// The DXIL, beside the generated Rust. Equal containers name one file, and are stored once.
    pub dxil: &'a str,
    /// What the watcher writes for this entry point and variant: see [`Shader::reload_header`].
    pub reload: &'a str,
}

/// Where the [`Shader::spans`] of one shader are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locations {
    /// With `/` between folders, and relative to the package where that is possible.
    pub files: Vec<Arc<str>>,
    /// For each span, an index into `files` and a line from 1.
    pub lines: Vec<(u32, u32)>,
}

wire_struct!(Locations { files, lines });

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: String,
    /// From 1; 0 for the file as a whole.
    pub line: u32,
}

/// A string of the settings, with its place there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setting {
    pub text: String,
    pub location: Location,
}

/// Entry points that run together. Resources are named as in HLSL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pipeline {
    pub name: Setting,
    /// Each `module::EntryPoint`, or `module` for all that it has.
    pub entries: Vec<Setting>,
    /// The pipeline whose root signature this one shares.
    pub share_root_signature: Option<Setting>,
    pub root_constants: Vec<Setting>,
    pub root_descriptors: Vec<Setting>,
    /// Each table's name and resources.
    pub tables: Vec<(Setting, Vec<Setting>)>,
    /// Each sampler, with the arguments that follow the register in HLSL's `StaticSampler(...)`.
    pub static_samplers: Vec<(Setting, Setting)>,
    pub vertex_inputs: Vec<VertexInput>,
}

/// How the input assembler reads one semantic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexInput {
    pub semantic: Setting,
    /// A DXGI format such as `R8G8B8A8_UNORM`.
    pub format: Option<Setting>,
    pub slot: Option<u32>,
    /// Makes it per-instance data that advances after this many instances.
    pub instance_step: Option<u32>,
}

/// Extra source that is compiled against the user's own version of a crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Adapter {
    Windows,
    Bytemuck,
    Glam,
}

impl Adapter {
    pub const ALL: [Self; 3] = [Self::Windows, Self::Bytemuck, Self::Glam];

    /// The name of its crate.
    pub fn name(self) -> &'static str {
        ["windows", "bytemuck", "glam"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    /// Each with a label, the main one first.
    pub places: Vec<(Location, String)>,
    pub help: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), places: Vec::new(), help: None }
    }

    pub(crate) fn at(mut self, location: &Location, label: impl Into<String>) -> Self {
        self.places.push((location.clone(), label.into()));
        self
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
