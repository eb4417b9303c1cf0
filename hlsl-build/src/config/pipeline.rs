//! The `[[package.metadata.hlsl.pipeline]]` tables. What they mean is hlsl-bindgen's business.

use hlsl_bindgen::{Pipeline, VertexInput};

use super::toml::{Result, Value};

const TABLE: &str = "[[package.metadata.hlsl.pipeline]]";
const KEYS: [&str; 8] = [
    "name",
    "entries",
    "share-root-signature",
    "root-constants",
    "root-descriptors",
    "tables",
    "static-samplers",
    "vertex-inputs",
];

pub fn read(table: Value) -> Result<Pipeline> {
    let mut pipeline = Pipeline::default();
    for value in table.entries()? {
        match value.key {
            "name" => pipeline.name = value.setting()?,
            "entries" => pipeline.entries = value.settings()?,
            "share-root-signature" => pipeline.share_root_signature = Some(value.setting()?),
            "root-constants" => pipeline.root_constants = value.settings()?,
            "root-descriptors" => pipeline.root_descriptors = value.settings()?,
            "tables" => pipeline.tables = each(value, |it| Ok((it.key_setting(), it.settings()?)))?,
            "static-samplers" => {
                pipeline.static_samplers = each(value, |it| Ok((it.key_setting(), it.setting()?)))?;
            }
            "vertex-inputs" => pipeline.vertex_inputs = each(value, vertex_input)?,
            _ => return Err(value.unknown_key(TABLE, &KEYS)),
        }
    }
    match ["name", "entries"].into_iter().find(|key| table.get(key).is_none()) {
        Some(key) => Err(table.place().error(&format!("this pipeline has no `{key}`"))),
        None => Ok(pipeline),
    }
}

fn each<T>(table: Value, read: impl Fn(Value) -> Result<T>) -> Result<Vec<T>> {
    table.entries()?.into_iter().map(read).collect()
}

fn vertex_input(table: Value) -> Result<VertexInput> {
    let mut input = VertexInput { semantic: table.key_setting(), ..VertexInput::default() };
    for value in table.entries()? {
        match value.key {
            "format" => input.format = Some(value.setting()?),
            "slot" => input.slot = Some(value.integer()?),
            "instance-step" => input.instance_step = Some(value.integer()?),
            _ => {
                let keys = ["format", "slot", "instance-step"];
                return Err(value.unknown_key("`vertex-inputs`", &keys));
            }
        }
    }
    Ok(input)
}
