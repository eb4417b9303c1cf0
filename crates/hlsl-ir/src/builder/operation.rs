//! DXIL operations, their results' fields, and handles.

use hlsl_sema::interface::ResourceId;
use smallvec::SmallVec;

use super::{Builder, TIMELESS};
use crate::ir::{BinaryOp, Exit, Kind, Type, Value};
use crate::op::{self, Effect, Lanes, Op, Prim, Slot};

impl Builder {
    pub fn op(&mut self, op: Op, overload: impl Into<Option<Prim>>, operands: &[Value]) -> Value {
        let overload = overload.into();
        let ty = match op.result() {
            Slot::Void => Type::Void,
            Slot::Fixed(prim) => prim.into(),
            Slot::Overload => overload.expect("the operation has an overload").into(),
            Slot::Record(record) => Type::Record(record, overload.unwrap_or(Prim::I32)),
            other => unreachable!("the caller must give the type of a {other:?}"),
        };
        self.operation(op, overload, operands, ty)
    }

    /// An operation whose result is a pointer.
    pub fn op_typed(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.operation(op, None, operands, ty)
    }

    pub(super) fn operation(
        &mut self,
        op: Op,
        overload: Option<Prim>,
        operands: &[Value],
        ty: Type,
    ) -> Value {
        let (kind, info) = (Kind::Op(op, overload), op.info());
        let operands = &self.all_defined(operands)[..];
        if let Some(simpler) = self.simplify_operation(op, overload, operands, ty) {
            return simpler;
        }
        if info.lanes == Lanes::Wave {
            self.wave_operations += 1;
            return self.append(kind, ty, operands);
        }
        match info.effect {
            Effect::Pure => self.pure(kind, ty, operands),
            Effect::ReadsResource if self.is_read_only(operands[0]) => {
                self.numbered(kind, ty, operands, TIMELESS)
            }
            Effect::ReadsResource | Effect::ReadsState => {
                self.numbered(kind, ty, operands, self.epoch)
            }
            Effect::Writes | Effect::Terminates => {
                self.epoch += 1;
                if info.lanes == Lanes::Group || op.operands().contains(&Slot::StructPointer) {
                    self.forget_memory();
                }
                let value = self.append(kind, ty, operands);
                if info.effect == Effect::Terminates {
                    self.terminate(Exit::Unreachable);
                }
                value
            }
        }
    }

    fn all_bits(&self, values: &[Value]) -> Option<SmallVec<[u64; 8]>> {
        values.iter().map(|&value| self.bits(value)).collect()
    }

    fn simplify_operation(
        &mut self,
        op: Op,
        overload: Option<Prim>,
        operands: &[Value],
        ty: Type,
    ) -> Option<Value> {
        if let Type::Scalar(prim) = ty
            && operands.first().is_some_and(|&first| self.bits(first).is_some())
            && let Some(bits) = self.all_bits(operands)
            && let Some(result) = op::fold(op, overload.unwrap_or(prim), &bits)
        {
            return Some(self.constant(prim, result));
        }
        let repeats = |value| self.kind(value) == Kind::Op(op, overload);
        match (op, operands) {
            (Op::Discard, &[never]) if self.bits(never) == Some(0) => Some(self.undef(Type::Void)),
            (Op::FAbs | Op::Saturate, &[x]) if repeats(x) => Some(x),
            (Op::FAbs, &[x]) => self.negated(x).map(|x| self.op(op, overload, &[x])),
            (Op::FMax | Op::FMin | Op::IMax | Op::IMin | Op::UMax | Op::UMin, &[x, y]) => {
                (x == y).then_some(x)
            }
            (Op::IMad | Op::UMad, &[x, y, z]) => {
                let is = |value, bits| self.bits(value) == Some(bits);
                let is_trivial = |factor| is(factor, 0) || is(factor, 1);
                (is_trivial(x) || is_trivial(y) || is(z, 0)).then(|| {
                    let product = self.binary(BinaryOp::Mul, x, y);
                    self.binary(BinaryOp::Add, product, z)
                })
            }
            (Op::FMad, &[x, y, z]) if self.relaxed => {
                let [a, b, c] = [x, y, z].map(|value| self.float_value(value));
                let is_trivial = |factor| factor == Some(0.0) || factor == Some(1.0);
                (is_trivial(a) || is_trivial(b) || c == Some(0.0)).then(|| {
                    let product = self.binary(BinaryOp::FMul, x, y);
                    self.binary(BinaryOp::FAdd, product, z)
                })
            }
            _ => None,
        }
    }

    /// A field of an operation's result.
    pub fn extract(&mut self, record: Value, index: u32) -> Value {
        let Type::Record(kind, overload) = self.ty(record) else {
            unreachable!("{record} is not a record");
        };
        self.extract_as(record, index, kind.field(overload, index).into())
    }

    pub(super) fn extract_as(&mut self, whole: Value, index: u32, ty: Type) -> Value {
        match (self.kind(whole), ty) {
            (Kind::Compose, _) => return self.operands(whole)[index as usize],
            (Kind::Op(op @ (Op::SplitDouble | Op::UAddc), _), Type::Scalar(prim)) => {
                let bits = self.all_bits(self.operands(whole));
                if let Some(field) = bits.and_then(|bits| op::fold_field(op, &bits, index)) {
                    return self.constant(prim, field);
                }
            }
            _ => {}
        }
        self.pure(Kind::Extract(index), ty, &[whole])
    }

    pub fn non_uniform(&mut self, value: Value) -> Value {
        if !self.kind(value).is_placed() || self.kind(value) == Kind::NonUniform {
            return value;
        }
        self.pure(Kind::NonUniform, self.ty(value), &[value])
    }

    pub fn handle(&mut self, resource: ResourceId, writable: bool, index: Value) -> Value {
        self.any_handle(Kind::Handle { resource, writable, non_uniform: false }, index)
    }

    pub(super) fn any_handle(&mut self, mut kind: Kind, index: Value) -> Value {
        let index = self.defined(index);
        if let Kind::Handle { non_uniform, .. } | Kind::HeapHandle { non_uniform, .. } = &mut kind {
            *non_uniform &= self.bits(index).is_none();
        }
        self.pure(kind, Type::Handle, &[index])
    }

    pub fn handle_index(&mut self, handle: Value) -> Value {
        match self.kind(handle) {
            Kind::Handle { .. } | Kind::HeapHandle { .. } => self.operands(handle)[0],
            _ => self.uninitialized(Prim::I32),
        }
    }

    /// DXIL cannot merge handles. Where they come from one array or heap, this replaces them with
    /// their indices, and gives the kind of handle to make from the merged one.
    pub(super) fn take_indices(&mut self, handles: &mut [Value]) -> Option<Kind> {
        if self.ty(handles[0]) != Type::Handle || handles.iter().all(|&it| it == handles[0]) {
            return None;
        }
        let mut kinds =
            handles.iter().map(|&it| self.kind(it)).filter(|&it| it != Kind::Uninitialized);
        let first = kinds.next()?;
        let kind = kinds.try_fold(first.joined(first)?, Kind::joined)?;
        handles.iter_mut().for_each(|handle| *handle = self.handle_index(*handle));
        Some(kind)
    }

    /// Whether the handle is known to be of a resource that no shader can write.
    pub fn is_read_only(&self, handle: Value) -> bool {
        matches!(
            self.kind(handle),
            Kind::Handle { writable: false, .. } | Kind::HeapHandle { writable: false, .. }
        )
    }
}
