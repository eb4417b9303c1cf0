//! Each entry point with the semantics that are applied to its fields.

use hlsl_sema::interface::{Element, SignatureKind};
use hlsl_sema::types::Types;
use serde_json::{Value, json};

use crate::pipeline::Analysis;

pub(super) fn report(analysis: &Analysis) -> Vec<Value> {
    let types = &analysis.resources.program.types;
    let entries = analysis.units.iter().flat_map(|(unit, _)| {
        unit.entries.iter().map(|entry| {
            let signature = |kinds: &[SignatureKind]| -> Vec<Value> {
                let elements = kinds.iter().flat_map(|&kind| entry.signature(kind));
                elements.map(|it| element(types, it)).collect()
            };
            json!({
                "name": entry.name.as_str(),
                "stage": entry.stage.name(),
                "profile": unit.profile.to_string(),
                "threads": entry.attributes.threads,
                "inputs": signature(&[SignatureKind::Input, SignatureKind::Intrinsic]),
                "outputs": signature(&[SignatureKind::Output]),
                "patch_constants": signature(&[SignatureKind::PatchConstant]),
            })
        })
    });
    entries.collect()
}

fn element(types: &Types, element: &Element) -> Value {
    json!({
        "semantic": element.name,
        "indices": element.indices,
        "path": element.path,
        "type": types.name(element.ty),
        "system_value": element.system_value.is_some(),
        "row": element.start.map(|start| start.0),
        "column": element.start.map(|start| start.1),
        "columns": element.columns,
        "stream": element.stream,
        "interpolation": Some(element.interpolation.name()).filter(|name| !name.is_empty()),
        "vk_location": element.vk_location,
    })
}
