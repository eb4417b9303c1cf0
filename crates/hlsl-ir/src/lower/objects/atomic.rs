//! The `Interlocked` functions and methods.

use hlsl_sema::hir::{self, Atomic, AtomicTarget};
use hlsl_sema::types::{ResourceClass, Scalar, TypeId};
use smallvec::{SmallVec, smallvec};

use crate::lower::place::{BufferAddress, Target};
use crate::lower::{Lowerer, prim};
use crate::op::{Op, Prim};
use crate::{AtomicOp, Cast, Kind, Space, Type, Value};

/// The operator on group-shared memory and its code for resources. A comparison has neither.
fn operator(op: hir::AtomicOp, is_signed: bool) -> Option<(AtomicOp, u32)> {
    Some(match (op, is_signed) {
        (hir::AtomicOp::Add, _) => (AtomicOp::Add, 0),
        (hir::AtomicOp::And, _) => (AtomicOp::And, 1),
        (hir::AtomicOp::Or, _) => (AtomicOp::Or, 2),
        (hir::AtomicOp::Xor, _) => (AtomicOp::Xor, 3),
        (hir::AtomicOp::Min, true) => (AtomicOp::Min, 4),
        (hir::AtomicOp::Max, true) => (AtomicOp::Max, 5),
        (hir::AtomicOp::Min, false) => (AtomicOp::UMin, 6),
        (hir::AtomicOp::Max, false) => (AtomicOp::UMax, 7),
        (hir::AtomicOp::Exchange, _) => (AtomicOp::Exchange, 8),
        (hir::AtomicOp::CompareExchange, _) => return None,
    })
}

impl Lowerer<'_> {
    pub(in crate::lower) fn atomic(&mut self, atomic: &Atomic) {
        let span = self.b.span;
        let original = atomic.original.map(|original| self.place(original));
        let ty = self.ty(atomic.value);
        let scalar = self.types.scalar(ty).expect("an atomic's value is a number");
        let bits = if scalar.is_float() { Prim::I32 } else { prim(scalar) };
        let mut values = SmallVec::<[Value; 2]>::new();
        for operand in [atomic.value].into_iter().chain(atomic.compare) {
            let value = self.scalar(operand);
            values.insert(0, self.b.cast(Cast::Bitcast, value, bits));
        }
        let target = self.atomic_target(atomic.target);
        self.b.span = span;
        let operator = operator(atomic.op, scalar.is_signed_integer());
        let previous = match target {
            Some(Target::Memory(pointer)) => {
                self.atomic_in_memory(operator.map(|both| both.0), pointer, scalar, &values)
            }
            Some(Target::Buffer(address)) if address.ty.class == ResourceClass::Uav => {
                let [handle, coordinates @ ..] = self.locate(&address, 0);
                self.atomic_in_resource(operator.map(|both| both.1), handle, &coordinates, &values)
            }
            Some(Target::Texel(texel)) if texel.ty.class == ResourceClass::Uav => {
                if texel.ty.contained.is_some_and(|element| self.types.leaf_count(element) > 1) {
                    return self.error("an atomic operation needs a typed resource of scalars");
                }
                let code = operator.map(|both| both.1);
                self.atomic_in_resource(code, texel.handle, &texel.coordinates, &values)
            }
            _ => {
                return self.error(
                    "an atomic operation needs a scalar in group-shared memory or in a writable \
                     resource",
                );
            }
        };
        if let Some(original) = original {
            let previous = self.b.cast(Cast::Bitcast, previous, prim(scalar));
            self.write_converted(&original, &[previous], ty);
        }
    }

    fn atomic_target(&mut self, target: AtomicTarget) -> Option<Target> {
        match target {
            AtomicTarget::Place(place) => {
                let place = self.place(place);
                self.target(&place)
            }
            AtomicTarget::Bytes { buffer, offset } => {
                let ty = *self.types.handle(self.ty(buffer))?;
                let (handle, index) = (self.scalar(buffer), self.scalar(offset));
                Some(Target::Buffer(BufferAddress { handle, ty, index, offset: None }))
            }
        }
    }

    fn atomic_in_memory(
        &mut self,
        operator: Option<AtomicOp>,
        mut pointer: Value,
        scalar: Scalar,
        values: &[Value],
    ) -> Value {
        if scalar.is_float() {
            let to_word = Type::Pointer(self.shape(TypeId::UINT), Space::GroupShared);
            pointer = self.b.build(Kind::Cast(Cast::Bitcast), to_word, &[pointer]);
        }
        let kind = operator.map_or(Kind::CompareExchange, Kind::Atomic);
        self.b.build(kind, self.b.ty(values[0]), &[&[pointer], values].concat())
    }

    fn atomic_in_resource(
        &mut self,
        code: Option<u32>,
        handle: Value,
        coordinates: &[Value],
        values: &[Value],
    ) -> Value {
        let mut operands: SmallVec<[Value; 6]> = smallvec![handle];
        operands.extend(code.map(|code| self.b.u32(code)));
        operands.extend_from_slice(coordinates);
        operands.extend(std::iter::repeat_n(self.b.undef(Prim::I32), 3 - coordinates.len()));
        operands.extend_from_slice(values);
        let op = if code.is_some() { Op::AtomicBinOp } else { Op::AtomicCompareExchange };
        self.b.op(op, self.b.prim(values[0]), &operands)
    }
}
