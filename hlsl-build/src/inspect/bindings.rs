//! Each resource with its registers, its handle's attributes and its users.

use hlsl_sema::interface::{Binding, Bindings, ResourceId, Resources};
use hlsl_sema::types::{Counter, Dimension, Handle, ResourceClass, Types};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::pipeline::Analysis;

/// Registers, and the entry points that find a resource there.
type Use<'a> = (Option<Binding>, Vec<&'a str>);

/// Under DXC's numbering a resource has a row for each register that an entry point gives it.
pub(super) fn report(analysis: &Analysis) -> Vec<Value> {
    let resources = analysis.resources;
    let planned = analysis.plan.map(|plan| Bindings::planned(resources, plan));
    let mut users: FxHashMap<ResourceId, Vec<Use>> = FxHashMap::default();
    for (unit, bindings) in &analysis.units {
        let user = unit.entry().map_or("library", |entry| entry.name.as_str());
        for &used in bindings.used() {
            // An array that has registers of its own stands for its elements.
            let id = if planned.is_some() { resources.whole(used) } else { used };
            let rows = users.entry(id).or_default();
            match rows.iter_mut().find(|row| row.0 == bindings.get(id)) {
                Some((_, names)) if names.contains(&user) => {}
                Some((_, names)) => names.push(user),
                None => rows.push((bindings.get(id), vec![user])),
            }
        }
    }
    let mut rows = Vec::new();
    for (id, _) in resources.iter() {
        let has_used_elements = || {
            let elements = (0..).map_while(|index| resources.element(id, index));
            elements.into_iter().any(|element| users.contains_key(&element))
        };
        match users.get(&id) {
            Some(uses) => rows.extend(uses.iter().map(|it| row(resources, id, it.0, &it.1))),
            None if resources.whole(id) != id || has_used_elements() => {}
            None => rows.push(row(resources, id, planned.as_ref().and_then(|it| it.get(id)), &[])),
        }
    }
    rows
}

fn row(resources: &Resources, id: ResourceId, binding: Option<Binding>, users: &[&str]) -> Value {
    let (types, resource) = (&resources.program.types, &resources[id]);
    let block = if resource.handle.class == ResourceClass::Cbv { "cbuffer" } else { "tbuffer" };
    json!({
        "name": resources.name(id),
        "type": resource.ty.map_or(block.into(), |ty| types.name(ty)),
        "letter": resource.handle.class.letter().to_string(),
        "register": binding.map(|it| it.register).or(resource.register),
        "space": binding.map(|it| it.space).or(resource.space),
        "count": resource.count,
        "explicit": resource.register.is_some(),
        "handle": handle(types, &resource.handle),
        "used_by": users,
    })
}

fn handle(types: &Types, handle: &Handle) -> Value {
    json!({
        "class": match handle.class {
            ResourceClass::Srv => "SRV",
            ResourceClass::Uav => "UAV",
            ResourceClass::Cbv => "CBuffer",
            ResourceClass::Sampler => "Sampler",
        },
        "contained": handle.contained.map(|ty| types.name(ty)),
        "dimension": handle.dimension.map(|dimension| match dimension {
            Dimension::D1 => "1D",
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            Dimension::Cube => "Cube",
        }),
        "counter": handle.counter.map(|counter| match counter {
            Counter::Explicit => "optional",
            Counter::Append => "append",
            Counter::Consume => "consume",
        }),
        "arrayed": handle.arrayed,
        "multisampled": handle.samples.is_some(),
        "rov": handle.rov,
        "raw": handle.raw,
        "feedback": handle.feedback.is_some(),
        "comparison": handle.comparison,
        "acceleration_structure": handle.acceleration_structure,
        "globally_coherent": handle.globally_coherent,
    })
}
