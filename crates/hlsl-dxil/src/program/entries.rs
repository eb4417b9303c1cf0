//! `dx.entryPoints`: each entry point's signatures and the settings of its stage.

use hlsl_ir::Role;
use hlsl_ir::op::Prim;
use hlsl_sema::Stage;
use hlsl_sema::interface::{Element, EntryPoint, Primitive, StageAttributes, Topology};
use hlsl_sema::types::{Field, Type};

use super::Translator;
use crate::analysis::Facts;
use crate::analysis::flags::Flags;
use crate::analysis::signatures::{Columns, LISTED, component_type};
use crate::llvm::Metadata;

mod tag {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTES_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

type Properties = Vec<(u32, Metadata)>;

/// Direct3D's code for a geometry shader's input primitive.
pub fn geometry_input(attributes: &StageAttributes) -> u32 {
    match attributes.input_primitive {
        None => 0,
        Some(Primitive::Point) => 1,
        Some(Primitive::Line) => 2,
        Some(Primitive::Triangle) => 3,
        Some(Primitive::LineAdjacent) => 6,
        Some(Primitive::TriangleAdjacent) => 7,
        Some(Primitive::Patch) => 7 + attributes.input_control_points,
    }
}

/// Each stage has codes of its own for what it puts out.
pub fn output_topology(entry: &EntryPoint) -> u32 {
    match (entry.stage, entry.attributes.topology) {
        (_, None) => 0,
        (Stage::Geometry, Some(Topology::Line)) => 3,
        (Stage::Geometry, Some(Topology::Triangle)) => 5,
        (Stage::Mesh, Some(Topology::Line)) => 1,
        (Stage::Mesh, Some(_)) => 2,
        (_, Some(topology)) => topology as u32,
    }
}

impl Translator<'_> {
    /// A library's first record stands for the library itself.
    pub(super) fn describe_entries(&mut self, resources: Metadata) -> Vec<Metadata> {
        let flags = self.analysis.flags;
        if !self.shader.is_library() {
            return vec![self.describe_entry(0, resources, flags)];
        }
        let properties = self.flags_property(flags);
        let (name, properties) = (self.module.md_text(""), self.tagged(&properties));
        let library =
            self.module.md_node(&[Metadata::NULL, name, Metadata::NULL, resources, properties]);
        let entries = 0..self.shader.entries.len();
        let entries =
            entries.map(|index| self.describe_entry(index, Metadata::NULL, Flags::empty()));
        [library].into_iter().chain(entries).collect()
    }

    fn describe_entry(&mut self, index: usize, resources: Metadata, mut flags: Flags) -> Metadata {
        let entry = &self.shader.entries[index];
        let (id, facts) =
            self.analysis.find(Role::Entry(index)).expect("an entry point has a function");
        flags.set(Flags::EARLY_DEPTH_STENCIL, entry.attributes.early_depth_stencil);
        let mut properties = self.flags_property(flags);
        if self.shader.is_library() {
            properties.push((tag::STAGE, self.module.md_i32(entry.stage as u32)));
        }
        properties.extend(self.stage_properties(index, facts));
        let record = [
            self.module.md_value(self.function(id)),
            self.module.md_text(self.analysis.symbol(id).to_owned()),
            self.describe_signatures(index),
            resources,
            self.tagged(&properties),
        ];
        self.module.md_node(&record)
    }

    fn flags_property(&mut self, flags: Flags) -> Properties {
        if flags.is_empty() {
            return Vec::new();
        }
        let bits = self.module.scalar(Prim::I64, flags.bits());
        vec![(tag::FLAGS, self.module.md_value(bits))]
    }

    fn stage_properties(&mut self, index: usize, facts: &Facts) -> Properties {
        let entry = &self.shader.entries[index];
        let (given, topology) = (&entry.attributes, output_topology(entry));
        let domain = given.domain.map_or(0, |domain| domain as u32);
        let module = &mut self.module;
        match entry.stage {
            Stage::Pixel
            | Stage::Vertex
            | Stage::Library
            | Stage::RayGeneration
            | Stage::Intersection => vec![],
            Stage::Compute => self.compute_properties(given),
            Stage::Geometry => {
                let streams = given.stream_mask.into();
                let state =
                    [geometry_input(given), given.max_vertices, streams, topology, given.instances];
                vec![(tag::GEOMETRY, module.md_numbers(&state))]
            }
            Stage::Domain => {
                vec![(tag::DOMAIN, module.md_numbers(&[domain, given.input_control_points]))]
            }
            Stage::Hull => {
                let (id, _) = self
                    .analysis
                    .find(Role::PatchConstants(index))
                    .expect("a hull shader has two functions");
                let mut state = vec![self.module.md_value(self.function(id))];
                let partitioning = given.partitioning.map_or(0, |partitioning| partitioning as u32);
                let numbers = [
                    given.input_control_points,
                    given.output_control_points,
                    domain,
                    partitioning,
                    topology,
                ];
                state.extend(numbers.map(|number| self.module.md_i32(number)));
                let limit = self.module.scalar(Prim::F32, given.max_tess_factor.to_bits().into());
                state.push(self.module.md_value(limit));
                vec![(tag::HULL, self.module.md_node(&state))]
            }
            Stage::Mesh => {
                let numbers =
                    [given.max_vertices, given.max_primitives, topology, given.payload_size];
                vec![(tag::MESH, self.group_state(given, &numbers))]
            }
            Stage::Amplification => {
                vec![(
                    tag::AMPLIFICATION,
                    self.group_state(given, &[facts.dispatched_size(self.shader) as u32]),
                )]
            }
            Stage::Miss | Stage::Callable => {
                vec![(tag::PAYLOAD_SIZE, module.md_i32(given.payload_size))]
            }
            Stage::AnyHit | Stage::ClosestHit => vec![
                (tag::PAYLOAD_SIZE, module.md_i32(given.payload_size)),
                (tag::ATTRIBUTES_SIZE, module.md_i32(given.hit_attributes_size)),
            ],
        }
    }

    fn compute_properties(&mut self, given: &StageAttributes) -> Properties {
        let threads = (tag::THREADS, self.module.md_numbers(&given.threads.unwrap_or_default()));
        let wave_size = given.wave_size.map(|size| {
            if self.shader.minor() < 8 {
                return (tag::WAVE_SIZE, self.module.md_numbers(&[size.min]));
            }
            let range = [size.min, size.max.unwrap_or(0), size.preferred.unwrap_or(0)];
            (tag::WAVE_SIZE_RANGE, self.module.md_numbers(&range))
        });
        [threads].into_iter().chain(wave_size).collect()
    }

    fn group_state(&mut self, given: &StageAttributes, numbers: &[u32]) -> Metadata {
        let mut state = vec![self.module.md_numbers(&given.threads.unwrap_or_default())];
        state.extend(numbers.iter().map(|&number| self.module.md_i32(number)));
        self.module.md_node(&state)
    }

    fn describe_signatures(&mut self, index: usize) -> Metadata {
        let (entry, usage) = (&self.shader.entries[index], &self.analysis.signatures[index]);
        let signatures = LISTED.map(|kind| {
            let elements = usage.elements(entry, kind).zip(0..);
            let records: Vec<_> = elements
                .map(|((element, columns), id)| self.describe_element(id, element, columns))
                .collect();
            self.module.md_list(&records)
        });
        if signatures == [Metadata::NULL; 3] {
            Metadata::NULL
        } else {
            self.module.md_node(&signatures)
        }
    }

    fn describe_element(&mut self, id: u32, element: &Element, columns: Columns) -> Metadata {
        const STREAM: u32 = 0;
        const INDEXED: u32 = 2;
        const USED: u32 = 3;
        let extra = [(STREAM, element.stream), (INDEXED, columns.indexed), (USED, columns.used)];
        let extra: Vec<_> = extra
            .iter()
            .filter(|pair| pair.1 != 0)
            .flat_map(|&(tag, value)| [tag, value.into()])
            .collect();
        let module = &mut self.module;
        let record = [
            module.md_i32(id),
            module.md_text(element.name),
            module.md_i8(component_type(element) as u8),
            module.md_i8(element.system_value.map_or(0, |kind| kind as u8)),
            module.md_numbers(&element.indices),
            module.md_i8(element.interpolation as u8),
            module.md_i32(element.rows()),
            module.md_i8(element.columns),
            module.md_i32(element.start.map_or(u32::MAX, |start| start.0.into())),
            module.md_i8(element.start.map_or(u8::MAX, |start| start.1)),
            module.md_numbers(&extra),
        ];
        module.md_node(&record)
    }

    /// Pairs of a `[raypayload]` struct and the stages that may read and write each of its fields.
    pub(super) fn describe_payloads(&mut self) -> Vec<Metadata> {
        const ACCESS: u32 = 0;
        let (shader, types) = (self.shader, &self.shader.program().types);
        let is_enabled = shader.options.payload_qualifiers.unwrap_or(shader.minor() >= 7);
        if !(is_enabled && shader.is_library() && shader.minor() >= 6) {
            return Vec::new();
        }
        let mut pairs = Vec::new();
        for (source, ty) in std::mem::take(&mut self.memory_structs) {
            let Type::Struct(id) = types[source] else { continue };
            let definition = &types.structs[id];
            let is_payload =
                definition.attributes.iter().any(|each| each.name.as_str() == "raypayload");
            if is_payload && definition.fields.len() == self.module.types.fields(ty).len() {
                let fields = definition.fields.iter();
                let fields: Vec<_> = fields
                    .map(|field| self.module.md_numbers(&[ACCESS, access_mask(field)]))
                    .collect();
                pairs.extend([self.md_type(ty), self.module.md_node(&fields)]);
            }
        }
        pairs
    }
}

/// Four bits for each stage, of which the first says that it reads and the second that it writes.
fn access_mask(field: &Field) -> u32 {
    const STAGES: [&str; 4] = ["caller", "closesthit", "miss", "anyhit"];
    let mut mask = 0;
    for access in &field.annotations.payload_access {
        for (stage, _) in &access.stages {
            let place = STAGES.iter().position(|&name| name == stage.as_str());
            mask |= place.map_or(0, |place| 1 << (4 * place + usize::from(access.write)));
        }
    }
    mask
}
