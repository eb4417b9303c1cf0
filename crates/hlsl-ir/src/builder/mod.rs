//! Builds a function. Asked for an instruction, it gives a value that is equal to it: a constant,
//! something simpler, an instruction that is there already, or else a new one.
//!
//! Floating-point rewrites are exact unless [`Builder::relaxed`] is set. Lowering cannot set it,
//! since `precise` reaches backwards.

mod cast;
mod compare;
mod control;
mod flatten;
mod float;
mod integer;
mod memory;
mod numbering;
mod operation;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use cranelift_entity::PrimaryMap;
use hlsl_syntax::Span;

use crate::ir::{BinaryOp, Function, Inst, Kind, Label, Node, Type, Value};
use crate::op::{self, Prim};
use control::{Jumps, OpenBlock, Region};
use numbering::Numbering;

pub struct Builder {
    /// Given to new instructions.
    pub span: Span,
    /// Given to new instructions.
    pub precise: bool,
    /// Allows what LLVM's fast-math flags do.
    pub relaxed: bool,
    /// Whether short branches become selections.
    pub flattens: bool,
    function: Function,
    /// Handles with constant indices, which go to the top of the function.
    prologue: Vec<Node>,
    open: Vec<OpenBlock>,
    /// Which of the open blocks gets new instructions.
    cursor: usize,
    /// Each region's place among the open blocks. What is in an open region dominates the cursor.
    depths: PrimaryMap<Region, u32>,
    /// By value.
    homes: Vec<Region>,
    jumps: PrimaryMap<Label, Jumps>,
    numbers: Numbering,
    /// The most wanted constants: the first 32-bit integers.
    small: [Option<Value>; 32],
    memory: memory::Knowledge,
    /// Advances whenever a resource or other outside state may have changed.
    epoch: u32,
    wave_operations: u32,
}

/// The values that come out of a construct.
pub type Merged = smallvec::SmallVec<[Value; 16]>;

/// The epoch of an instruction that reads nothing that changes.
const TIMELESS: u32 = 0;

/// All the bits of an integer type.
pub fn mask(prim: Prim) -> u64 {
    u64::MAX >> (64 - prim.bits())
}

pub fn sign_extend(prim: Prim, bits: u64) -> i64 {
    let unused = 64 - prim.bits();
    (bits << unused) as i64 >> unused
}

impl Builder {
    /// `capacity` is a guess at the number of instructions.
    pub fn new(mut function: Function, capacity: usize) -> Self {
        function.insts.reserve(capacity);
        function.operands.reserve(3 * capacity);
        let mut builder = Self {
            span: Span::default(),
            precise: false,
            relaxed: false,
            flattens: true,
            function,
            prologue: Vec::new(),
            open: Vec::new(),
            cursor: 0,
            depths: Region::fixed(),
            homes: Vec::with_capacity(capacity),
            jumps: PrimaryMap::new(),
            numbers: Numbering::with_capacity(capacity),
            small: [None; 32],
            memory: memory::Knowledge::default(),
            epoch: TIMELESS + 1,
            wave_operations: 0,
        };
        builder.open_block();
        builder
    }

    pub fn finish(mut self) -> Function {
        let mut body = self.close_block();
        body.nodes.splice(..0, self.prologue);
        Function { body, label_count: self.jumps.len() as u32, ..self.function }
    }

    /// How many values have been made.
    pub fn size(&self) -> usize {
        self.function.insts.len()
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// The type of a scalar.
    #[inline(always)]
    pub fn prim(&self, value: Value) -> Prim {
        match self.ty(value) {
            Type::Scalar(prim) => prim,
            other => unreachable!("{value} is a {other:?}, not a scalar"),
        }
    }

    #[inline(always)]
    pub fn kind(&self, value: Value) -> Kind {
        self.function[value].kind
    }

    #[inline(always)]
    pub fn operands(&self, value: Value) -> &[Value] {
        self.function.operands(value)
    }

    /// A constant's bits, zero-extended.
    #[inline(always)]
    pub fn bits(&self, value: Value) -> Option<u64> {
        self.function.constant(value)
    }

    /// The bits of a constant, or the zero that an uninitialised value counts as.
    pub fn known_bits(&self, value: Value) -> Option<u64> {
        match self.kind(value) {
            Kind::Constant(bits) => Some(bits),
            Kind::Uninitialized => Some(0),
            _ => None,
        }
    }

    /// Whether a condition holds, if that is known.
    pub fn truth(&self, condition: Value) -> Option<bool> {
        self.known_bits(condition).map(|bits| bits != 0)
    }

    /// An integer constant, sign-extended.
    pub fn int_value(&self, value: Value) -> Option<i64> {
        self.bits(value).map(|bits| sign_extend(self.prim(value), bits))
    }

    pub fn float_value(&self, value: Value) -> Option<f64> {
        self.bits(value).map(|bits| op::decode(self.prim(value), bits))
    }

    #[inline(always)]
    pub fn is_uninitialized(&self, value: Value) -> bool {
        matches!(self.kind(value), Kind::Uninitialized)
    }

    pub fn mark_precise(&mut self, value: Value) {
        self.function[value].precise |= self.kind(value).is_placed();
    }

    pub fn set_result(&mut self, ty: Type) {
        self.function.result = ty;
    }

    pub fn constant(&mut self, prim: Prim, bits: u64) -> Value {
        let is_small = matches!(prim, Prim::I32) && bits < self.small.len() as u64;
        if is_small && let Some(value) = self.small[bits as usize] {
            return value;
        }
        let value = self.unplaced(Kind::Constant(bits & mask(prim)), Type::Scalar(prim));
        if is_small {
            self.small[bits as usize] = Some(value);
        }
        value
    }

    pub fn zero(&mut self, prim: Prim) -> Value {
        self.constant(prim, 0)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Prim::I1, value.into())
    }

    pub fn u8(&mut self, value: u8) -> Value {
        self.constant(Prim::I8, value.into())
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Prim::I32, value.into())
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.int(Prim::I32, value.into())
    }

    pub fn int(&mut self, prim: Prim, value: i64) -> Value {
        self.constant(prim, value as u64)
    }

    pub fn float(&mut self, prim: Prim, value: f64) -> Value {
        self.constant(prim, op::encode(prim, value))
    }

    /// An operand that its operation ignores.
    pub fn undef(&mut self, ty: impl Into<Type>) -> Value {
        self.unplaced(Kind::Undef, ty.into())
    }

    /// What a variable holds before it is written. It counts as zero wherever it is used.
    pub fn uninitialized(&mut self, ty: impl Into<Type>) -> Value {
        self.unplaced(Kind::Uninitialized, ty.into())
    }

    pub fn add_parameter(&mut self, ty: Type) -> Value {
        self.function.parameters.push(ty);
        self.unplaced(Kind::Parameter(self.function.parameters.len() as u32 - 1), ty)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let (mut left, mut right) = (self.defined(left), self.defined(right));
        if op.is_commutative() && self.is_out_of_order(left, right) {
            (left, right) = (right, left);
        }
        let simpler = if op.is_float() {
            self.simplify_float(op, left, right)
        } else {
            self.simplify_integer(op, left, right)
        };
        simpler.unwrap_or_else(|| self.pure(Kind::Binary(op), self.ty(left), &[left, right]))
    }

    /// Builds an instruction of any kind but a phi.
    pub fn build(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        match (kind, ty, operands) {
            (Kind::Binary(op), _, &[left, right]) => self.binary(op, left, right),
            (Kind::Compare(predicate), _, &[left, right]) => self.compare(predicate, left, right),
            (Kind::Cast(cast), Type::Scalar(to), &[value]) => self.cast(cast, value, to),
            (Kind::Select, _, &[condition, yes, no]) => self.select(condition, yes, no),
            (Kind::Op(op, overload), ..) => self.operation(op, overload, operands, ty),
            (Kind::Extract(index), _, &[whole]) => self.extract_as(whole, index, ty),
            (Kind::NonUniform, _, &[value]) => self.non_uniform(value),
            (Kind::Handle { .. } | Kind::HeapHandle { .. }, _, &[index]) => {
                self.any_handle(kind, index)
            }
            (Kind::Load, _, &[pointer]) => self.load(pointer, ty),
            (Kind::Store, _, &[pointer, value]) => self.store(pointer, value),
            (Kind::Atomic(_) | Kind::CompareExchange | Kind::Call(_), ..) => {
                self.forget_memory();
                let operands = self.all_defined(operands);
                self.append(kind, ty, &operands)
            }
            (Kind::OutOfBounds, ..) => self.append(kind, ty, operands),
            _ if !kind.is_placed() => self.unplaced(kind, ty),
            _ => {
                let operands = self.all_defined(operands);
                self.pure(kind, ty, &operands)
            }
        }
    }

    /// Constants go on the right, and otherwise the older value on the left.
    fn is_out_of_order(&self, left: Value, right: Value) -> bool {
        match (self.bits(left), self.bits(right)) {
            (Some(_), None) => true,
            (None, Some(_)) => false,
            _ => left.0 > right.0,
        }
    }

    #[inline(always)]
    fn defined(&mut self, value: Value) -> Value {
        match self.function[value] {
            Inst { kind: Kind::Uninitialized, ty: Type::Scalar(prim), .. } => self.zero(prim),
            _ => value,
        }
    }

    fn all_defined<'v>(&mut self, values: &'v [Value]) -> Cow<'v, [Value]> {
        for &value in values {
            if self.is_uninitialized(value) {
                return values.iter().map(|&value| self.defined(value)).collect();
            }
        }
        Cow::Borrowed(values)
    }

    /// The operands of `value`, if it is this binary operation.
    fn as_binary(&self, op: BinaryOp, value: Value) -> Option<(Value, Value)> {
        match self.kind(value) {
            Kind::Binary(own) if own as u8 == op as u8 => {
                let operands = self.operands(value);
                Some((operands[0], operands[1]))
            }
            _ => None,
        }
    }

    fn unplaced(&mut self, kind: Kind, ty: Type) -> Value {
        let probe = self.numbers.find(&self.function, kind, ty, &[], TIMELESS);
        if let Some(value) = probe.found {
            return value;
        }
        let value = self.create(kind, ty, &[], Region::EVERYWHERE);
        self.numbers.insert(probe, value);
        value
    }

    fn create(&mut self, kind: Kind, ty: Type, operands: &[Value], home: Region) -> Value {
        let first_operand = self.function.operands.len() as u32;
        self.function.operands.extend_from_slice(operands);
        self.homes.push(home);
        self.function.push(Inst {
            kind,
            ty,
            precise: self.precise,
            span: self.span,
            first_operand,
            operand_count: operands.len() as u32,
        })
    }

    /// Adds an instruction at the cursor, unless control cannot get there.
    fn append(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        if !self.is_reachable() {
            return self.create(kind, ty, operands, Region::NOWHERE);
        }
        let block = &mut self.open[self.cursor];
        block.nodes.push(Node::Inst(Value(self.homes.len() as u32)));
        let region = block.region;
        self.create(kind, ty, operands, region)
    }

    fn pure(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        self.numbered(kind, ty, operands, TIMELESS)
    }

    /// Reuses an equal instruction of the same epoch if it dominates the cursor.
    fn numbered(&mut self, kind: Kind, ty: Type, operands: &[Value], epoch: u32) -> Value {
        let probe = self.numbers.find(&self.function, kind, ty, operands, epoch);
        if let Some(value) = probe.found
            && self.is_available(value)
        {
            self.function[value].precise |= self.precise;
            return value;
        }
        let value = Value(self.size() as u32);
        self.numbers.insert(probe, value);
        if matches!(kind, Kind::Handle { .. }) && self.bits(operands[0]).is_some() {
            self.prologue.push(Node::Inst(value));
            return self.create(kind, ty, operands, Region::EVERYWHERE);
        }
        self.append(kind, ty, operands)
    }
}
