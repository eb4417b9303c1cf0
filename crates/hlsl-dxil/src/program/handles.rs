//! The ways to make a handle: from an id, from registers (6.6 on), from a library's global
//! variable, or from a descriptor heap.

use hlsl_ir::op::{Op, Slot};
use hlsl_ir::{self as ir, BinaryOp, Type};
use hlsl_sema::interface::{Packing, ResourceId};
use hlsl_sema::types::{Handle, ResourceClass, ResourceKind};
use smallvec::smallvec;

use super::function::{BodyTranslator, is_local};
use super::resources::texel_type;
use crate::analysis::resources::{Bound, is_array};
use crate::llvm::{Attachment, TypeId, Value};

impl BodyTranslator<'_, '_> {
    pub fn handle(
        &mut self,
        value: ir::Value,
        resource: ResourceId,
        index: Value,
        non_uniform: bool,
    ) -> Value {
        let (shader, bound) = (self.outer.shader, &self.outer.analysis.resources[resource]);
        let handle = if shader.is_library() {
            self.library_handle(resource, index, non_uniform)
        } else {
            let register = match self.function.constant(self.function.operands(value)[0]) {
                Some(offset) => self.outer.module.i32(bound.first.wrapping_add(offset as u32)),
                None if bound.first == 0 => index,
                None => self.body.binary(
                    BinaryOp::Add,
                    index,
                    self.outer.module.i32(bound.first),
                    false,
                ),
            };
            self.bound_handle(bound, register, non_uniform)
        };
        if shader.minor() < 6 {
            return handle;
        }
        self.annotate(handle, bound.handle, shader.resources.data_size(resource), bound.has_counter)
    }

    fn bound_handle(&mut self, bound: &Bound, register: Value, non_uniform: bool) -> Value {
        let class = self.outer.module.i8(bound.handle.class as u8);
        let non_uniform = self.outer.module.i1(non_uniform);
        if self.outer.shader.minor() < 6 {
            let operands = [class, self.outer.module.i32(bound.id), register, non_uniform];
            return self.call(Op::CreateHandle, TypeId::VOID, Type::Handle, &operands);
        }
        let ty = self.outer.slot_type(Slot::ResBind, TypeId::VOID);
        let module = &mut self.outer.module;
        let [first, last, space] =
            [bound.first, bound.last(), bound.space].map(|each| module.i32(each));
        let operands =
            [module.aggregate(ty, vec![first, last, space, class]), register, non_uniform];
        self.call(Op::CreateHandleFromBinding, TypeId::VOID, Type::Handle, &operands)
    }

    fn library_handle(&mut self, resource: ResourceId, index: Value, non_uniform: bool) -> Value {
        let symbol = &self.outer.resources[self.outer.analysis.resources.place(resource) as usize];
        let (mut pointer, element) = symbol.variable.expect("a library's resources are variables");
        if is_array(self.outer.shader, resource) {
            let module = &mut self.outer.module;
            let (from, to) = (module.type_of(pointer), module.types.pointer(element, 0));
            pointer = self.address(from, to, smallvec![pointer, index]);
            if non_uniform && is_local(&pointer) {
                self.mark(Attachment::NonUniform);
            }
        }
        let loaded = self.body.load(pointer, element, 4);
        self.call(Op::CreateHandleForLib, element, Type::Handle, &[loaded])
    }

    pub fn heap_handle(&mut self, value: ir::Value, index: Value, non_uniform: bool) -> Value {
        let shader = self.outer.shader;
        let declared = shader.handle_type(self.function, value).expect("a heap holds resources");
        let module = &mut self.outer.module;
        let operands =
            [index, module.i1(declared.class == ResourceClass::Sampler), module.i1(non_uniform)];
        let handle = self.call(Op::CreateHandleFromHeap, TypeId::VOID, Type::Handle, &operands);
        let layouts = &shader.resources.layouts;
        let size = declared.contained.map(|ty| match declared.rows {
            true => layouts.size(ty, Packing::Rows),
            false => layouts.stride(ty, Packing::Natural),
        });
        self.annotate(handle, declared, size, self.facts.counted.binary_search(&value).is_ok())
    }

    /// `size` is a structured buffer's stride, or the size of a constant or texture buffer.
    fn annotate(
        &mut self,
        handle: Value,
        declared: &Handle,
        size: Option<u32>,
        has_counter: bool,
    ) -> Value {
        let shader = self.outer.shader;
        let mut basic = declared.kind() as u32
            | u32::from(declared.class == ResourceClass::Uav) << 12
            | u32::from(declared.rov) << 13
            | u32::from(declared.globally_coherent) << 14
            | u32::from(declared.comparison || has_counter) << 15;
        let detail = match (declared.kind(), declared.contained) {
            (ResourceKind::StructuredBuffer, Some(element)) => {
                basic |=
                    shader.resources.layouts.alignment(element, Packing::Natural).max(1).ilog2()
                        << 8;
                size.unwrap_or(0)
            }
            (ResourceKind::CBuffer | ResourceKind::TBuffer, _) => size.unwrap_or(0),
            (_, Some(texel)) => {
                let count = shader.program().types.leaf_count(texel) as u32;
                texel_type(shader, declared) as u32
                    | count << 8
                    | declared.samples.unwrap_or(0) << 16
            }
            _ => declared.feedback.map_or(0, |kind| kind as u32),
        };
        let ty = self.outer.slot_type(Slot::ResourceProperties, TypeId::VOID);
        let words = vec![self.outer.module.i32(basic), self.outer.module.i32(detail)];
        let properties = self.outer.module.aggregate(ty, words);
        self.call(Op::AnnotateHandle, TypeId::VOID, Type::Handle, &[handle, properties])
    }
}
