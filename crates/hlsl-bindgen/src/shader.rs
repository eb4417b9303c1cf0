//! All that the host can see of a compiled shader file, as a value that can be cached.

use std::hash::Hash;

use hlsl_sema::root_signature::Version;
use hlsl_sema::types::{ResourceClass, ResourceKind};
use hlsl_sema::{Profile, Stage};
use hlsl_syntax::Span;

use crate::data::{Name, Number, Place, Ty, Usage, fingerprint};
use crate::packed::{Packed, Pool};
use crate::vertex::Attribute;
use crate::wire::Wire;
use crate::{wire_enum, wire_struct};

/// One variant of a shader file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shader {
    pub(crate) spans: Vec<Span>,
    /// Each comes after those that it holds. One id comes again for each of its usages.
    pub(crate) definitions: Vec<(Packed, Usage)>,
    /// The ids of those that the shader's resources, inputs and payloads have directly.
    pub(crate) direct: Vec<u64>,
    pub(crate) values: Vec<Packed>,
    pub(crate) resources: Vec<Resource>,
    pub(crate) units: Vec<Unit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    /// Unique in its shader.
    pub name: String,
    pub place: Place,
    /// Its type as HLSL spells it.
    pub declaration: String,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// Of a constant, texture or structured buffer.
    pub contents: Option<Ty>,
    pub stride: u32,
}

/// What one container holds: an entry point, or a library.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub profile: Profile,
    pub entries: Vec<Entry>,
    /// Those that it uses. Where all units share their registers, the first lists the rest too.
    pub bindings: Vec<Bound>,
    pub root_signature: Option<Written>,
    pub subobjects: Vec<Subobject>,
    /// The types that the file reaches through heaps and byte addresses, and its payloads.
    pub indirect: Vec<u64>,
    pub resource_heap: bool,
    pub sampler_heap: bool,
    /// The largest among a library's rays.
    pub payload_size: u32,
    pub attribute_size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    /// An index into [`Shader::resources`].
    pub resource: u32,
    pub space: u32,
    pub register: u32,
    /// `None` if unbounded.
    pub count: Option<u32>,
    pub used: bool,
    pub counter: bool,
}

/// A root signature in HLSL, known to be valid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Written {
    pub text: String,
    pub version: Version,
    pub local: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subobject {
    pub name: Name,
    pub place: Place,
    pub root_signature: Option<Written>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: Name,
    pub place: Place,
    pub stage: Stage,
    pub threads: Vec<u32>,
    pub payload_size: u32,
    pub attribute_size: u32,
    pub inputs: Vec<Row>,
    pub outputs: Vec<Row>,
    /// Patch constants, or a mesh shader's primitive outputs.
    pub patch: Vec<Row>,
    /// What a vertex shader takes from vertex buffers.
    pub attributes: Vec<Attribute>,
    /// The id of the struct that holds those.
    pub vertex: Option<u64>,
}

/// One row of a signature's element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub link: Link,
    pub place: Place,
}

/// What two stages must agree on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub semantic: Name,
    pub index: u32,
    pub row: u8,
    pub column: u8,
    pub columns: u8,
    pub number: Number,
    /// False if the hardware can supply it.
    pub required: bool,
}

impl Unit {
    /// `None` for a library.
    pub fn entry(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| self.profile.stage != Stage::Library)
    }

    pub fn name(&self) -> &str {
        self.entry().map_or("library", |entry| &entry.name)
    }
}

impl Shader {
    /// The places that generation mentions. See [`crate::Locations`].
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Leaves it without them. They move with every edit, and generation reads only their lines.
    pub fn take_spans(&mut self) -> Vec<Span> {
        std::mem::take(&mut self.spans)
    }

    /// All but the spans, which move with every token that a variant adds.
    pub(crate) fn interface(&self) -> impl Eq + Hash {
        let Self { spans: _, definitions, direct, values, resources, units } = self;
        (definitions, direct, values, resources, units)
    }

    /// Makes it small, for keeping.
    pub fn compact(&mut self, pool: &mut Pool) {
        let definitions = self.definitions.iter_mut().map(|each| &mut each.0);
        definitions.chain(&mut self.values).for_each(|packed| pool.share(packed));
        self.definitions.shrink_to_fit();
        self.values.shrink_to_fit();
        self.resources.shrink_to_fit();
        self.units.shrink_to_fit();
    }

    /// What goes before a container's DXIL in the file that a running program reloads.
    pub fn reload_header(&self, container: usize) -> Vec<u8> {
        self.needs(&self.units[container]).to_bytes()
    }

    /// A hash of each thing that a container needs from its host. A program can reload a shader
    /// that needs nothing new, so an edit may stop using a resource.
    pub(crate) fn needs(&self, unit: &Unit) -> Vec<u64> {
        let shape = fingerprint(|bytes| {
            unit.profile.stage.put(bytes);
            unit.root_signature.put(bytes);
            (unit.resource_heap, unit.sampler_heap).put(bytes);
            (unit.payload_size, unit.attribute_size).put(bytes);
            for subobject in &unit.subobjects {
                subobject.name.put(bytes);
                subobject.root_signature.put(bytes);
            }
            for entry in &unit.entries {
                entry.name.put(bytes);
                entry.threads.put(bytes);
                (entry.vertex, entry.payload_size).put(bytes);
                for rows in [&entry.inputs, &entry.outputs, &entry.patch] {
                    rows.len().put(bytes);
                    rows.iter().for_each(|row| row.link.put(bytes));
                }
            }
        });
        let resources = unit.bindings.iter().filter(|bound| bound.used).map(|bound| {
            let resource = &self.resources[bound.resource as usize];
            fingerprint(|bytes| {
                resource.name.put(bytes);
                resource.declaration.put(bytes);
                resource.contents.put(bytes);
                Bound { resource: 0, ..*bound }.put(bytes);
            })
        });
        [shape].into_iter().chain(resources).chain(unit.indirect.iter().copied()).collect()
    }
}

wire_struct!(Shader { spans, definitions, direct, values, resources, units });
wire_struct!(Resource { name, place, declaration, class, kind, contents, stride });
wire_struct!(Unit {
    profile,
    entries,
    bindings,
    root_signature,
    subobjects,
    indirect,
    resource_heap,
    sampler_heap,
    payload_size,
    attribute_size
});
wire_struct!(Bound { resource, space, register, count, used, counter });
wire_struct!(Written { text, version, local });
wire_struct!(Subobject { name, place, root_signature });
wire_struct!(Entry {
    name,
    place,
    stage,
    threads,
    payload_size,
    attribute_size,
    inputs,
    outputs,
    patch,
    attributes,
    vertex
});
wire_struct!(Row { link, place });
wire_struct!(Link { semantic, index, row, column, columns, number, required });
wire_enum!(Version { 0 => V1_0, 1 => V1_1 });
wire_enum!(ResourceClass { 0 => Srv, 1 => Uav, 2 => Cbv, 3 => Sampler });
wire_enum!(ResourceKind {
    1 => Texture1D, 2 => Texture2D, 3 => Texture2DMs, 4 => Texture3D, 5 => TextureCube,
    6 => Texture1DArray, 7 => Texture2DArray, 8 => Texture2DMsArray, 9 => TextureCubeArray,
    10 => TypedBuffer, 11 => RawBuffer, 12 => StructuredBuffer, 13 => CBuffer, 14 => Sampler,
    15 => TBuffer, 16 => AccelerationStructure, 17 => FeedbackTexture2D,
    18 => FeedbackTexture2DArray,
});
