//! `dx.resources`, and the global variables that a library's resources are.

use hlsl_sema::interface::Origin;
use hlsl_sema::types::{Handle, Norm, ResourceClass, ResourceKind, Scalar};

use super::{Purpose, Translator};
use crate::analysis::resources::{Bound, OPEN, is_array};
use crate::llvm::{self, Metadata, TypeId, Value};
use crate::shader::ComponentType;
use crate::{Shader, mangle};

pub(super) struct Symbol {
    /// A pointer to the resource's type, or to an array of that.
    pointer: TypeId,
    /// In a library, the variable and the type that is loaded from it.
    pub variable: Option<(Value, TypeId)>,
}

/// What a texture or typed buffer is declared to hold. Types that no format has are kept as `uint`.
pub fn texel_type(shader: &Shader, handle: &Handle) -> ComponentType {
    use ComponentType::*;
    let types = &shader.program().types;
    let mut scalar = None;
    if let Some(texel) = handle.contained.filter(|_| !handle.rows) {
        types.for_each_leaf(texel, &mut |leaf| scalar = scalar.or(types.scalar(leaf)));
    }
    match (scalar.unwrap_or(Scalar::UInt).into(), handle.norm) {
        _ if handle.acceleration_structure => I32,
        (I1 | I64 | U64 | F64, _) => U32,
        (F16, Some(Norm::Signed)) => SNormF16,
        (F16, Some(Norm::Unsigned)) => UNormF16,
        (F32, Some(Norm::Signed)) => SNormF32,
        (F32, Some(Norm::Unsigned)) => UNormF32,
        (other, _) => other,
    }
}

impl Translator<'_> {
    pub(super) fn declare_resources(&mut self) {
        for bound in self.analysis.resources.iter() {
            let element = self.resource_type(bound);
            let whole = self.range_type(bound, element);
            let pointer = self.module.types.pointer(whole, 0);
            let variable = self.shader.is_library().then(|| self.resource_variable(bound, element));
            self.resources.push(Symbol { pointer, variable });
        }
    }

    fn range_type(&mut self, bound: &Bound, element: TypeId) -> TypeId {
        if !is_array(self.shader, bound.resource) {
            return element;
        }
        self.module.types.array(element, if bound.count == OPEN { 0 } else { bound.count })
    }

    fn resource_variable(&mut self, bound: &Bound, element: TypeId) -> (Value, TypeId) {
        let program = self.shader.program();
        let element = if self.shader.minor() >= 6 { self.handle_type() } else { element };
        let name = match self.shader.resources[bound.resource].origin {
            Origin::Global(id) if !bound.handle.rows => {
                mangle::global(&program.types, &program.globals[id])
            }
            _ => bound.name.clone(),
        };
        let ty = self.range_type(bound, element);
        let variable = self.module.add_variable(llvm::Variable {
            name,
            ty,
            address_space: 0,
            is_constant: true,
            is_internal: false,
            initializer: None,
            alignment: 4,
        });
        (variable, element)
    }

    /// Null if there are none.
    pub(super) fn describe_resources(&mut self) -> Metadata {
        if self.resources.is_empty() {
            return Metadata::NULL;
        }
        let classes = ResourceClass::ALL.map(|class| {
            let of_class = self.analysis.resources.of_class(class).iter();
            let records: Vec<_> = of_class.map(|bound| self.describe_resource(bound)).collect();
            self.module.md_list(&records)
        });
        self.module.md_node(&classes)
    }

    fn describe_resource(&mut self, bound: &Bound) -> Metadata {
        let (handle, shader) = (bound.handle, self.shader);
        let symbol = self.symbol(bound);
        let properties = self.properties(bound);
        let has_name = self.purpose == Purpose::Reflection || shader.is_library();
        let module = &mut self.module;
        let name = if has_name { module.md_text(bound.name.clone()) } else { module.md_text("") };
        let mut record = Vec::with_capacity(11);
        record.extend([module.md_i32(bound.id), module.md_value(symbol), name]);
        record.extend([bound.space, bound.first, bound.count].map(|number| module.md_i32(number)));
        match handle.class {
            ResourceClass::Srv => {
                let numbers = [handle.kind() as u32, handle.samples.unwrap_or(0)];
                record.extend(numbers.map(|number| module.md_i32(number)));
            }
            ResourceClass::Uav => {
                record.push(module.md_i32(handle.kind() as u32));
                let flags = [handle.globally_coherent, bound.has_counter, handle.rov];
                record.extend(flags.map(|flag| module.md_i1(flag)));
            }
            ResourceClass::Cbv => {
                record.push(module.md_i32(shader.resources.data_size(bound.resource).unwrap_or(0)))
            }
            ResourceClass::Sampler => record.push(module.md_i32(handle.comparison.into())),
        }
        record.push(module.md_numbers(&properties));
        module.md_node(&record)
    }

    fn symbol(&mut self, bound: &Bound) -> Value {
        let Symbol { pointer, variable } =
            self.resources[self.analysis.resources.place(bound.resource) as usize];
        match variable {
            Some((variable, _)) if self.module.type_of(variable) == pointer => variable,
            Some((variable, _)) => self.module.constant_bitcast(variable, pointer),
            None => self.module.undef(pointer),
        }
    }

    /// Pairs of a tag and a value.
    fn properties(&self, bound: &Bound) -> Vec<u32> {
        const TEXEL_TYPE: u32 = 0;
        const STRIDE: u32 = 1;
        const FEEDBACK_KIND: u32 = 2;
        const ATOMIC64: u32 = 3;
        let mut properties = match (bound.handle.kind(), bound.handle.feedback) {
            (ResourceKind::CBuffer | ResourceKind::Sampler | ResourceKind::RawBuffer, _) => vec![],
            (ResourceKind::StructuredBuffer, _) => {
                vec![STRIDE, self.shader.resources.data_size(bound.resource).unwrap_or(0)]
            }
            (_, Some(kind)) => vec![FEEDBACK_KIND, kind as u32],
            _ => vec![TEXEL_TYPE, texel_type(self.shader, bound.handle) as u32],
        };
        if bound.has_atomic64 {
            properties.extend([ATOMIC64, 1]);
        }
        properties
    }
}
