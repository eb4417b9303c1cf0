//! Types as HLSL spells them.

use super::{Feedback, Handle, Norm, Object, Type, TypeId, Types};
use crate::builtins::resources::resource_name;
use crate::hir::qualified_name;

impl Types {
    pub fn name(&self, id: TypeId) -> String {
        match self[id] {
            Type::Error => "<error>".into(),
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(scalar, length) => format!("{}{length}", scalar.name()),
            Type::Matrix { scalar, rows, columns, row_major } => {
                let orientation = if row_major { "row_major " } else { "" };
                format!("{orientation}{}{rows}x{columns}", scalar.name())
            }
            Type::Array(..) => self.array_name(id),
            Type::Struct(id) => match &self.structs[id] {
                definition if definition.name.as_str().is_empty() => "(anonymous struct)".into(),
                definition => qualified_name(&definition.scope, definition.name),
            },
            Type::Enum(id) => qualified_name(&self.enums[id].scope, self.enums[id].name),
            Type::Resource(handle) => self.handle_name(&handle),
            Type::Object(object) => self.object_name(object),
        }
    }

    fn array_name(&self, mut id: TypeId) -> String {
        let mut name = self.name(self.innermost(id));
        while let Type::Array(element, length) = self[id] {
            name += &length.map_or("[]".into(), |length| format!("[{length}]"));
            id = element;
        }
        name
    }

    /// The built-in type with these attributes.
    pub fn handle_name(&self, handle: &Handle) -> String {
        let name = resource_name(handle).unwrap_or("__hlsl_resource_t");
        let norm = match handle.norm {
            Some(Norm::Signed) => "snorm ",
            Some(Norm::Unsigned) => "unorm ",
            None => "",
        };
        match (handle.feedback, handle.contained, handle.samples) {
            (Some(Feedback::MinMip), ..) => format!("{name}<SAMPLER_FEEDBACK_MIN_MIP>"),
            (Some(Feedback::MipRegionUsed), ..) => {
                format!("{name}<SAMPLER_FEEDBACK_MIP_REGION_USED>")
            }
            (_, Some(element), Some(samples @ 1..)) => {
                format!("{name}<{norm}{}, {samples}>", self.name(element))
            }
            (_, Some(element), _) => format!("{name}<{norm}{}>", self.name(element)),
            (_, None, _) => name.into(),
        }
    }

    fn object_name(&self, object: Object) -> String {
        let heap =
            |samplers| if samplers { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
        match object {
            Object::InputPatch(point, count) => {
                format!("InputPatch<{}, {count}>", self.name(point))
            }
            Object::OutputPatch(point, count) => {
                format!("OutputPatch<{}, {count}>", self.name(point))
            }
            Object::Stream(topology, vertex) => {
                format!("{topology:?}Stream<{}>", self.name(vertex))
            }
            Object::RayQuery { flags } => format!("RayQuery<{flags}>"),
            Object::Heap { samplers } => heap(samplers).into(),
            Object::HeapElement { samplers } => format!("{}[]", heap(samplers)),
            Object::Subobject(kind) => format!("{kind:?}"),
        }
    }
}
