//! `ISG1`, `OSG1` and `PSG1`: a record for each row of each element, then the names.

use hlsl_sema::Stage;
use hlsl_sema::interface::{Domain, Element, SignatureKind, SystemValue};

use super::part::Part;
use crate::Shader;
use crate::analysis::signatures::{Usage, component_type};
use crate::shader::ComponentType;

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;

pub fn write(shader: &Shader, usage: &Usage, kind: SignatureKind) -> Part {
    let entry = &shader.entries[0];
    let is_input = kind == SignatureKind::Input
        || kind == SignatureKind::PatchConstant && entry.stage == Stage::Domain;
    let count: u32 = entry.signature(kind).iter().map(Element::rows).sum();
    let (mut names, mut shared) = (Part::default(), Vec::new());
    let mut records = Vec::new();
    for (element, columns) in usage.elements(entry, kind) {
        let known =
            shared.iter().find(|&&(name, _)| name == element.name).map(|&(_, offset)| offset);
        let is_shared = shader.validator() >= 7 || element.system_value.is_some();
        let offset = known.filter(|_| is_shared).unwrap_or_else(|| names.text(element.name));
        shared.extend(is_shared.then_some((element.name, offset)));

        let name = HEADER_SIZE + RECORD_SIZE * count + offset;
        let first_column = element.start.map_or(0, |start| start.1);
        let used = u32::from(columns.used) << first_column;
        let masks = ((1 << element.columns) - 1) << first_column
            | if is_input { used } else { used ^ 15 } << 8;
        let (code, min_precision) = type_codes(element);
        let min_precision = if shader.native_16bit() { 0 } else { min_precision };
        for (&index, row) in element.indices.iter().zip(0..) {
            let register = element.start.map_or(u32::MAX, |start| u32::from(start.0) + row);
            let system = element
                .system_value
                .map_or(0, |value| system_code(value, entry.attributes.domain, row));
            records.push([
                element.stream.into(),
                name,
                index,
                system,
                code,
                register,
                masks,
                min_precision,
            ]);
        }
    }
    records.sort_by_key(|&[stream, name, _, _, _, register, ..]| (stream, register, name));
    let mut part = Part::of_words(&[count, HEADER_SIZE]);
    part.words(records.as_flattened());
    part.bytes(&names.0);
    if shader.validator() >= 7 {
        part.pad_to_word();
    }
    part
}

/// `D3D_REGISTER_COMPONENT_TYPE`, and `D3D_MIN_PRECISION` unless 16-bit types are native.
pub fn type_codes(element: &Element) -> (u32, u32) {
    match component_type(element) {
        ComponentType::I32 => (2, 0),
        ComponentType::F32 => (3, 0),
        ComponentType::U16 => (4, 5),
        ComponentType::I16 => (5, 4),
        ComponentType::F16 => (6, 1),
        ComponentType::U64 => (7, 0),
        ComponentType::I64 => (8, 0),
        ComponentType::F64 => (9, 0),
        _ => (1, 0),
    }
}

/// `D3D_NAME`
fn system_code(value: SystemValue, domain: Option<Domain>, row: u32) -> u32 {
    use SystemValue::*;
    match (value, domain) {
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexId, _) => 6,
        (PrimitiveId, _) => 7,
        (InstanceId, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, Some(Domain::Quad)) => 11,
        (InsideTessFactor, Some(Domain::Quad)) => 12,
        (TessFactor, Some(Domain::Triangle)) => 13,
        (InsideTessFactor, Some(Domain::Triangle)) => 14,
        (TessFactor, Some(Domain::Isoline)) if row > 0 => 15,
        (TessFactor, Some(Domain::Isoline)) => 16,
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
        (InnerCoverage, _) => 70,
        _ => 0,
    }
}
