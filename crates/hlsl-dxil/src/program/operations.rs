//! Calls of DXIL operations, and the declarations that they share.

use hlsl_ir::op::{self, Class, Op, Prim, Slot};
use hlsl_ir::{self as ir, Type};

use super::Translator;
use super::function::BodyTranslator;
use crate::llvm::{Attachment, Attribute, KnownAttribute, TypeId, Value};

/// A class and its overload, which is `void` where it has none.
pub(super) type Key = (Class, TypeId);

impl BodyTranslator<'_, '_> {
    pub fn operation(
        &mut self,
        value: ir::Value,
        op: Op,
        overload: Option<Prim>,
        operands: &[Value],
    ) -> Value {
        // Before shader model 6.2, raw buffers share the operations of typed ones.
        let op = match op {
            Op::RawBufferLoad if self.outer.shader.minor() < 2 => Op::BufferLoad,
            Op::RawBufferStore if self.outer.shader.minor() < 2 => Op::BufferStore,
            _ => op,
        };
        let slots = op.operands();
        let overload = match overload {
            Some(prim) => prim.into(),
            None if op.result() == Slot::StructPointer => self.type_of(value),
            None if slots.last() == Some(&Slot::StructPointer) => {
                self.type_of(self.function.operands(value)[slots.len() - 1])
            }
            None => TypeId::VOID,
        };
        let ty = self.function[value].ty;
        let call = self.call(op, overload, ty, &operands[..slots.len()]);
        // The validator takes no minimum-precision value as precise.
        let can_be_precise = |prim: Prim| prim.is_float() && self.outer.shader.is_exact(prim);
        if self.is_precise(value)
            && matches!(ty, Type::Scalar(prim) | Type::Record(_, prim) if can_be_precise(prim))
        {
            self.mark(Attachment::Precise);
        }
        call
    }

    pub fn call(&mut self, op: Op, overload: TypeId, result: Type, operands: &[Value]) -> Value {
        let key = (op.info().class, overload);
        let (callee, ty) = match self.outer.operations.get(&key) {
            Some(&declared) => declared,
            None => self.outer.declare_operation(key, result),
        };
        let opcode = self.outer.module.i32(op.opcode());
        self.body.call(callee, ty, result != Type::Void, Some(opcode), operands)
    }
}

impl Translator<'_> {
    fn declare_operation(&mut self, key @ (class, overload): Key, result: Type) -> (Value, TypeId) {
        let mut parameters = vec![Prim::I32.into()];
        parameters.extend(class.operands().iter().map(|&slot| self.slot_type(slot, overload)));
        let result = self.ty(result);
        let ty = self.module.types.function(result, parameters);

        let types = &self.module.types;
        let prim = Prim::ALL.into_iter().find(|&prim| overload == prim.into());
        let suffix = prim.map_or_else(|| types.name(types.target(overload)), |prim| prim.name());
        let name =
            ["dx.op.", class.name(), if suffix.is_empty() { "" } else { "." }, suffix].concat();
        let own = match class.attribute() {
            op::Attribute::Any => None,
            op::Attribute::ReadNone => Some(KnownAttribute::ReadNone),
            op::Attribute::ReadOnly => Some(KnownAttribute::ReadOnly),
            op::Attribute::NoDuplicate => Some(KnownAttribute::NoDuplicate),
            op::Attribute::NoReturn => Some(KnownAttribute::NoReturn),
        };
        let attributes: Vec<_> =
            [KnownAttribute::NoUnwind].into_iter().chain(own).map(Attribute::Known).collect();
        let declared = (self.module.add_function(name, ty, &attributes), ty);
        self.operations.insert(key, declared);
        declared
    }

    pub(super) fn slot_type(&mut self, slot: Slot, overload: TypeId) -> TypeId {
        let (i32, i8) = (Prim::I32.into(), Prim::I8.into());
        match slot {
            Slot::Fixed(prim) => prim.into(),
            Slot::Overload | Slot::StructPointer | Slot::ResourceValue => overload,
            Slot::Handle => self.handle_type(),
            Slot::ResBind => self.module.types.named("dx.types.ResBind", vec![i32, i32, i32, i8]),
            Slot::ResourceProperties => {
                self.module.types.named("dx.types.ResourceProperties", vec![i32; 2])
            }
            Slot::Void | Slot::Record(_) => unreachable!("no operation takes {slot:?}"),
        }
    }
}
