//! Lists the resources that the finished code uses.

use cranelift_entity::EntitySet;
use hlsl_sema::interface::Resources;

use crate::{Inst, Kind, Module};

/// An array in a struct that only constants index gives way to its elements, as in DXC.
pub fn list_used(module: &mut Module, resources: &Resources) {
    let (mut handles, mut indexed) = (Vec::new(), EntitySet::new());
    for (id, function) in &module.functions {
        function.for_each_inst(|value| {
            if let Kind::Handle { resource, .. } = function[value].kind {
                let index = function.constant(function.operands(value)[0]);
                let element = index.and_then(|index| resources.element(resource, index as u32));
                if element.is_none() {
                    indexed.insert(resource);
                }
                handles.push((id, value, element));
            }
        });
    }
    let mut seen = EntitySet::new();
    for (id, value, element) in handles {
        let function = &mut module.functions[id];
        let Kind::Handle { resource, .. } = &mut function[value].kind else { continue };
        let element = element.filter(|_| !indexed.contains(*resource));
        *resource = element.unwrap_or(*resource);
        if seen.insert(*resource) {
            module.used_resources.push(*resource);
        }
        if element.is_some() {
            let first = Inst { kind: Kind::Constant(0), ..function[function.operands(value)[0]] };
            function.operands_mut(value)[0] = function.push(first);
        }
    }
}
