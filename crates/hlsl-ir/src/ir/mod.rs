//! The intermediate representation: scalar SSA under structured control flow.
//!
//! Every instruction is a [`Value`]. A value may be used wherever its definition dominates, which
//! can be outside the block that holds it. Constants, parameters and the addresses of variables
//! stand in no block. [`crate::Graph`] gives the same code as basic blocks.

mod control;
mod inst;
mod memory;

use cranelift_entity::{PrimaryMap, entity_impl};
use hlsl_sema::hir;
use hlsl_sema::interface::ResourceId;

pub use control::{Block, Case, Construct, Control, Exit, Label, Node};
pub use inst::{AtomicOp, BinaryOp, Cast, Inst, Kind, Predicate, Type, Value};
pub use memory::{Shape, ShapeId, Shapes, Space, Variable, VariableId};

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The entry points in the order given, each followed by its patch constant function; then
    /// exported functions; then the declarations that are called.
    pub functions: PrimaryMap<FunctionId, Function>,
    /// Holds unused ones too: only those that a placed instruction names belong in DXIL.
    pub variables: PrimaryMap<VariableId, Variable>,
    pub shapes: Shapes,
    /// The resources that the code still uses, in the order of their first use.
    pub used_resources: Vec<ResourceId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

/// Why a function is in the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The entry point with this index.
    Entry(usize),
    /// The patch constant function of the entry point with this index.
    PatchConstants(usize),
    /// A function that a library offers.
    Export,
    /// Declared and called, but defined by another library. It has no body.
    Import,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub source: hir::FunctionId,
    pub role: Role,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub body: Block,
    /// Holds unused values too: walk [`Self::body`] to find the code.
    pub insts: Vec<Inst>,
    pub(crate) operands: Vec<Value>,
    pub(crate) label_count: u32,
}

impl std::ops::Index<Value> for Function {
    type Output = Inst;

    #[inline(always)]
    fn index(&self, value: Value) -> &Inst {
        &self.insts.as_slice()[value.0 as usize]
    }
}

impl std::ops::IndexMut<Value> for Function {
    #[inline(always)]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts.as_mut_slice()[value.0 as usize]
    }
}

impl Function {
    pub(crate) fn new(source: hir::FunctionId, role: Role) -> Self {
        Self {
            source,
            role,
            parameters: Vec::new(),
            result: Type::Void,
            body: Block { nodes: Vec::new(), exit: Exit::Unreachable },
            insts: Vec::new(),
            operands: Vec::new(),
            label_count: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, inst: Inst) -> Value {
        self.insts.push(inst);
        Value(self.insts.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operands.as_slice()[self[value].operand_range()]
    }

    pub(crate) fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let range = self[value].operand_range();
        &mut self.operands[range]
    }

    /// A constant's bits, zero-extended.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<u64> {
        match self[value].kind {
            Kind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// The variable, parameter or operation that a pointer is derived from.
    pub fn root_pointer(&self, mut pointer: Value) -> Value {
        while matches!(self[pointer].kind, Kind::Address | Kind::Cast(_)) {
            pointer = self.operands(pointer)[0];
        }
        pointer
    }

    /// Visits the placed instructions, phis included, in program order.
    pub fn for_each_inst(&self, mut visit: impl FnMut(Value)) {
        self.body.for_each_inst(&mut visit);
    }
}
