//! `PSV0`: what Direct3D reads to check a pipeline state, without looking at the bitcode.

use hlsl_sema::Stage;
use hlsl_sema::interface::{Element, EntryPoint, Interpolation, SignatureKind, SystemValue};
use hlsl_sema::types::{ResourceClass, ResourceKind};

use super::part::Part;
use super::signature::type_codes;
use crate::Shader;
use crate::analysis::flags::Flags;
use crate::analysis::resources::Bound;
use crate::analysis::signatures::{Columns, LISTED, scalar_count};
use crate::analysis::{Analysis, Facts};
use crate::program::{geometry_input, output_topology};

const RESOURCE_SIZE: u32 = 24;
const ELEMENT_SIZE: u32 = 16;

pub fn write(shader: &Shader, analysis: &Analysis) -> Part {
    let entry = &shader.entries[0];
    let mut elements = Elements::new();
    for kind in LISTED {
        analysis.signatures[0]
            .elements(entry, kind)
            .for_each(|(element, columns)| elements.add(element, columns));
    }
    let mut info = runtime_info(shader, analysis);
    if shader.validator() >= 8 {
        info.words(&[elements.names.text(entry.name.as_str())]);
    }
    let mut part = Part::of_words(&[info.len()]);
    part.bytes(&info.0);

    let resources = analysis.resources.iter();
    part.words(
        &[resources.len() as u32, RESOURCE_SIZE][..if resources.len() == 0 { 1 } else { 2 }],
    );
    for bound in resources {
        let kind = bound.handle.kind() as u32;
        part.words(&[
            resource_type(bound),
            bound.space,
            bound.first,
            bound.last(),
            kind,
            bound.has_atomic64.into(),
        ]);
    }
    elements.write(&mut part);

    let tables = || analysis.dependencies.iter().flat_map(|dependencies| &dependencies.tables);
    tables().for_each(|table| part.words(&table.on_view));
    for table in tables() {
        part.words(&table.on_inputs);
        // Here the inputs are whole rows.
        part.words(&vec![
            0;
            (table.input_count.next_multiple_of(4) - table.input_count) * table.width
        ]);
    }
    part
}

fn runtime_info(shader: &Shader, analysis: &Analysis) -> Part {
    let (entry, given) = (&shader.entries[0], &shader.entries[0].attributes);
    let facts = analysis.functions.values().next().expect("an entry point has a function");
    let mut info = Part::of_words(&stage_info(shader, entry, facts));
    info.words(
        &given.wave_size.map_or([0, u32::MAX], |size| [size.min, size.max.unwrap_or(size.min)]),
    );

    let rows = |kind, stream| scalar_count(entry.signature(kind), stream).div_ceil(4) as u8;
    info.bytes(&[entry.stage as u8, analysis.flags.contains(Flags::VIEW_ID).into()]);
    info.bytes(&match entry.stage {
        Stage::Geometry => (given.max_vertices as u16).to_le_bytes(),
        Stage::Mesh => [rows(SignatureKind::PatchConstant, 0), output_topology(entry) as u8],
        _ => [rows(SignatureKind::PatchConstant, 0), 0],
    });
    info.bytes(&LISTED.map(|kind| entry.signature(kind).len() as u8));
    info.bytes(&[rows(SignatureKind::Input, 0)]);
    info.bytes(&[0, 1, 2, 3].map(|stream| rows(SignatureKind::Output, stream)));
    info.words(&given.threads.unwrap_or_default());
    info
}

fn stage_info(shader: &Shader, entry: &EntryPoint, facts: &Facts) -> [u32; 4] {
    use SystemValue::*;
    let given = &entry.attributes;
    let outputs =
        || entry.signature(SignatureKind::Output).iter().filter_map(|element| element.system_value);
    let has_position = outputs().any(|value| value == Position).into();
    let domain = given.domain.map_or(0, |domain| domain as u32);
    match entry.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => [
            given.input_control_points,
            given.output_control_points,
            domain,
            output_topology(entry),
        ],
        Stage::Domain => [given.input_control_points, has_position, domain, 0],
        Stage::Geometry => [
            geometry_input(given),
            output_topology(entry),
            given.stream_mask.max(1).into(),
            has_position,
        ],
        Stage::Pixel => {
            let has_depth =
                outputs().any(|value| matches!(value, Depth | DepthLessEqual | DepthGreaterEqual));
            let runs_per_sample = entry.signature(SignatureKind::Input).iter().any(|element| {
                matches!(
                    element.interpolation,
                    Interpolation::LinearSample | Interpolation::NoPerspectiveSample
                ) || element.system_value == Some(SampleIndex)
            });
            [u32::from(has_depth) | u32::from(runs_per_sample) << 8, 0, 0, 0]
        }
        Stage::Mesh => {
            let limits = given.max_vertices | given.max_primitives << 16;
            [facts.group_shared_size(shader) as u32, 0, given.payload_size, limits]
        }
        Stage::Amplification => [facts.dispatched_size(shader) as u32, 0, 0, 0],
        _ => [0; 4],
    }
}

fn resource_type(bound: &Bound) -> u32 {
    let typed = match bound.handle.class {
        ResourceClass::Sampler => return 1,
        ResourceClass::Cbv => return 2,
        ResourceClass::Srv => 3,
        ResourceClass::Uav => 6,
    };
    match bound.handle.kind() {
        ResourceKind::RawBuffer | ResourceKind::AccelerationStructure => typed + 1,
        ResourceKind::StructuredBuffer => typed + 2 + u32::from(bound.has_counter),
        _ => typed,
    }
}

/// The elements of all signatures, with the tables that they point into.
struct Elements {
    names: Part,
    indices: Vec<u32>,
    records: Part,
}

impl Elements {
    /// The first name is the empty one, which system values have.
    fn new() -> Self {
        Self { names: Part(vec![0]), indices: Vec::new(), records: Part::default() }
    }

    fn add(&mut self, element: &Element, columns: Columns) {
        const HAS_PLACE: u8 = 0x40;
        let name = if element.system_value.is_some() { 0 } else { self.names.text(element.name) };
        let known =
            self.indices.windows(element.indices.len()).position(|run| run == element.indices);
        let indices = known.unwrap_or_else(|| {
            self.indices.extend(&element.indices);
            self.indices.len() - element.indices.len()
        });
        self.records.words(&[name, indices as u32]);
        self.records.bytes(&[
            element.rows() as u8,
            element.start.map_or(0, |start| start.0),
            element.columns | element.start.map_or(0, |start| HAS_PLACE | start.1 << 4),
            element.system_value.map_or(0, |value| value as u8),
            type_codes(element).0 as u8,
            element.interpolation as u8,
            columns.indexed | element.stream << 4,
            0,
        ]);
    }

    fn write(mut self, part: &mut Part) {
        self.names.pad_to_word();
        part.words(&[self.names.len()]);
        part.bytes(&self.names.0);
        part.words(&[self.indices.len() as u32]);
        part.words(&self.indices);
        if self.records.len() > 0 {
            part.words(&[ELEMENT_SIZE]);
            part.bytes(&self.records.0);
        }
    }
}
