//! A function's instructions, kept as the records that they will be written as.

use hlsl_ir::{AtomicOp, BinaryOp, Cast, Predicate};

use super::{Attachment, Metadata, TypeId, Value};
use Operand::{Absolute, Literal, Relative, Signed};

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Literal(u32),
    /// The distance back to a value.
    Relative(Value),
    /// The same with a sign, as the value may lie ahead.
    Signed(Value),
    Absolute(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub code: u8,
    pub has_result: bool,
    pub length: u32,
}

/// Where a phi's values go once they are all known.
#[derive(Clone, Copy)]
pub struct PhiOperands(usize);

#[derive(Default)]
pub struct Body {
    pub(super) parameters: u32,
    pub(super) blocks: u32,
    pub(super) records: Vec<Record>,
    pub(super) operands: Vec<Operand>,
    /// With the number of the instruction.
    pub(super) attachments: Vec<(usize, Attachment, Metadata)>,
    locals: u32,
}

const FAST_MATH: Operand = Literal(31);
const NOT_VOLATILE: Operand = Literal(0);
const SEQUENTIALLY_CONSISTENT: Operand = Literal(6);
const CROSS_THREAD: Operand = Literal(1);

impl From<TypeId> for Operand {
    fn from(ty: TypeId) -> Self {
        Literal(ty.0)
    }
}

pub(super) fn encoded_alignment(bytes: u32) -> u32 {
    bytes.ilog2() + 1
}

impl Body {
    /// The parameters are the first local values.
    pub fn new(parameters: u32, instructions: usize) -> Self {
        Self {
            parameters,
            locals: parameters,
            records: Vec::with_capacity(instructions),
            operands: Vec::with_capacity(instructions * 5),
            ..Self::default()
        }
    }

    /// Gives the result, if the instruction has one.
    #[inline]
    fn push(&mut self, code: u8, has_result: bool, head: &[Operand], rest: &[Value]) -> Value {
        self.operands.extend_from_slice(head);
        self.operands.extend(rest.iter().map(|&value| Relative(value)));
        self.records.push(Record { code, has_result, length: (head.len() + rest.len()) as u32 });
        let result = Value::Local(self.locals);
        self.locals += u32::from(has_result);
        result
    }

    fn terminate(&mut self, code: u8, operands: &[Operand]) {
        self.push(code, false, operands, &[]);
        self.blocks += 1;
    }

    /// Applies to the latest instruction, which may have one attachment of each kind.
    pub fn attach(&mut self, kind: Attachment, node: Metadata) {
        self.attachments.push((self.records.len() - 1, kind, node));
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value, is_fast: bool) -> Value {
        let code = match op {
            BinaryOp::FAdd => BinaryOp::Add,
            BinaryOp::FSub => BinaryOp::Sub,
            BinaryOp::FMul => BinaryOp::Mul,
            BinaryOp::FDiv => BinaryOp::SDiv,
            BinaryOp::FRem => BinaryOp::SRem,
            integer => integer,
        };
        let operands = [Relative(left), Relative(right), Literal(code as u32), FAST_MATH];
        self.push(2, true, &operands[..3 + usize::from(is_fast)], &[])
    }

    pub fn compare(&mut self, how: Predicate, left: Value, right: Value, is_fast: bool) -> Value {
        let operands = [Relative(left), Relative(right), Literal(how as u32), FAST_MATH];
        self.push(28, true, &operands[..3 + usize::from(is_fast)], &[])
    }

    pub fn cast(&mut self, cast: Cast, value: Value, ty: TypeId) -> Value {
        self.push(3, true, &[Relative(value), ty.into(), Literal(cast as u32)], &[])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(29, true, &[], &[if_true, if_false, condition])
    }

    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        self.push(6, true, &[], &[vector, index])
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.push(7, true, &[], &[vector, element, index])
    }

    pub fn extract_value(&mut self, record: Value, index: u32) -> Value {
        self.push(26, true, &[Relative(record), Literal(index)], &[])
    }

    /// The values are given later, by [`Self::set_incoming`].
    pub fn phi(&mut self, ty: TypeId, blocks: impl Iterator<Item = u32>) -> (Value, PhiOperands) {
        let pairs = blocks.flat_map(|block| [Literal(0), Literal(block)]);
        let operands: Vec<_> = [ty.into()].into_iter().chain(pairs).collect();
        let first = PhiOperands(self.operands.len() + 1);
        (self.push(16, true, &operands, &[]), first)
    }

    pub fn set_incoming(&mut self, phi: PhiOperands, index: usize, value: Value) {
        self.operands[phi.0 + 2 * index] = Signed(value);
    }

    /// `one` is the 32-bit constant.
    pub fn alloca(&mut self, ty: TypeId, one: Value, alignment: u32) -> Value {
        const EXPLICIT_TYPE: u32 = 1 << 6;
        let count_type = TypeId::from(hlsl_ir::op::Prim::I32);
        let alignment = Literal(encoded_alignment(alignment) | EXPLICIT_TYPE);
        self.push(19, true, &[ty.into(), count_type.into(), Absolute(one), alignment], &[])
    }

    /// `operands` are a pointer to `target`, and the indices.
    pub fn address(&mut self, target: TypeId, operands: &[Value]) -> Value {
        const IN_BOUNDS: Operand = Literal(1);
        self.push(43, true, &[IN_BOUNDS, target.into()], operands)
    }

    pub fn load(&mut self, pointer: Value, ty: TypeId, alignment: u32) -> Value {
        let alignment = Literal(encoded_alignment(alignment));
        self.push(20, true, &[Relative(pointer), ty.into(), alignment, NOT_VOLATILE], &[])
    }

    pub fn store(&mut self, pointer: Value, value: Value, alignment: u32) {
        let alignment = Literal(encoded_alignment(alignment));
        self.push(44, false, &[Relative(pointer), Relative(value), alignment, NOT_VOLATILE], &[]);
    }

    pub fn atomic(&mut self, op: AtomicOp, pointer: Value, value: Value) -> Value {
        let (pointer, value, op) = (Relative(pointer), Relative(value), Literal(op as u32));
        let operands = [pointer, value, op, NOT_VOLATILE, SEQUENTIALLY_CONSISTENT, CROSS_THREAD];
        self.push(38, true, &operands, &[])
    }

    /// Gives the previous contents.
    pub fn compare_exchange(&mut self, pointer: Value, expected: Value, value: Value) -> Value {
        const STRONG: Operand = Literal(0);
        let [pointer, expected, value] = [pointer, expected, value].map(Relative);
        let order = SEQUENTIALLY_CONSISTENT;
        let operands = [pointer, expected, value, NOT_VOLATILE, order, CROSS_THREAD, order, STRONG];
        let outcome = self.push(46, true, &operands, &[]);
        self.extract_value(outcome, 0)
    }

    /// `ty` is that of the function itself. The value is meaningless unless it `has_result`.
    pub fn call(
        &mut self,
        callee: Value,
        ty: TypeId,
        has_result: bool,
        first: Option<Value>,
        rest: &[Value],
    ) -> Value {
        const NO_ATTRIBUTES: Operand = Literal(0);
        const EXPLICIT_TYPE: Operand = Literal(1 << 15);
        let first_or_none = first.map_or(Literal(0), Relative);
        let head = [NO_ATTRIBUTES, EXPLICIT_TYPE, ty.into(), Relative(callee), first_or_none];
        self.push(34, has_result, &head[..4 + usize::from(first.is_some())], rest)
    }

    pub fn jump(&mut self, block: u32) {
        self.terminate(11, &[Literal(block)]);
    }

    pub fn branch(&mut self, condition: Value, [if_true, if_false]: [u32; 2]) {
        self.terminate(11, &[Literal(if_true), Literal(if_false), Relative(condition)]);
    }

    pub fn switch(&mut self, ty: TypeId, value: Value, default: u32, cases: &[(Value, u32)]) {
        let mut operands = vec![ty.into(), Relative(value), Literal(default)];
        operands.extend(cases.iter().flat_map(|&(case, block)| [Absolute(case), Literal(block)]));
        self.terminate(12, &operands);
    }

    pub fn ret(&mut self, value: Option<Value>) {
        self.terminate(10, value.map(Relative).as_slice());
    }

    pub fn unreachable(&mut self) {
        self.terminate(15, &[]);
    }
}
