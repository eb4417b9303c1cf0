//! Structured control flow, much as WebAssembly has it: a block ends by jumping to the end of a
//! construct that encloses it, or by repeating the loop whose body it is.

use cranelift_entity::entity_impl;
use hlsl_sema::hir::BranchHint;
use hlsl_syntax::Span;

use super::Value;

/// The place just after a construct.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);
entity_impl!(Label, "label");

#[derive(Clone, Debug)]
pub struct Block {
    pub nodes: Vec<Node>,
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub enum Node {
    Inst(Value),
    Construct(Box<Construct>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The label's phis take their operands with the index `edge`.
    Jump {
        label: Label,
        edge: u32,
    },
    /// Ends only a loop's own body.
    Repeat,
    /// Ends only the function's own body.
    Return(Option<Value>),
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Construct {
    pub control: Control,
    pub label: Label,
    /// How many jumps to the label there are. Without any, nothing follows the construct.
    pub edges: u32,
    pub phis: Vec<Value>,
}

#[derive(Clone, Debug)]
pub enum Control {
    /// Runs once. Gives an early `return`, `continue` or fall-through somewhere to jump to.
    Scope(Block),
    /// The first arm runs if the condition holds.
    If { condition: Value, arms: [Block; 2], hint: Option<BranchHint> },
    /// Exactly one case is the default. None falls through.
    Switch { value: Value, cases: Vec<Case>, hint: Option<BranchHint> },
    /// Each `carried` phi has its first value, then the one for a repeat. `keep` is `[loop]`.
    Loop { carried: Vec<Value>, body: Block, keep: bool, span: Span },
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Zero-extended, as constants are.
    pub values: Vec<u64>,
    pub is_default: bool,
    pub body: Block,
}

impl Control {
    /// The value that chooses among the blocks.
    pub fn selector(&self) -> Option<Value> {
        match *self {
            Self::If { condition: value, .. } | Self::Switch { value, .. } => Some(value),
            Self::Scope(_) | Self::Loop { .. } => None,
        }
    }

    pub fn carried(&self) -> &[Value] {
        match self {
            Self::Loop { carried, .. } => carried,
            _ => &[],
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (blocks, cases): (&[Block], &[Case]) = match self {
            Self::Scope(body) | Self::Loop { body, .. } => (std::slice::from_ref(body), &[]),
            Self::If { arms, .. } => (arms, &[]),
            Self::Switch { cases, .. } => (&[], cases),
        };
        blocks.iter().chain(cases.iter().map(|case| &case.body))
    }

    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (blocks, cases): (&mut [Block], &mut [Case]) = match self {
            Self::Scope(body) | Self::Loop { body, .. } => (std::slice::from_mut(body), &mut []),
            Self::If { arms, .. } => (arms, &mut []),
            Self::Switch { cases, .. } => (&mut [], cases),
        };
        blocks.iter_mut().chain(cases.iter_mut().map(|case| &mut case.body))
    }
}

impl Block {
    /// Visits the instructions and phis, nested ones too, in program order.
    pub fn for_each_inst(&self, visit: &mut impl FnMut(Value)) {
        for node in &self.nodes {
            match node {
                Node::Inst(value) => visit(*value),
                Node::Construct(construct) => {
                    construct.control.carried().iter().copied().for_each(&mut *visit);
                    construct.control.blocks().for_each(|block| block.for_each_inst(visit));
                    construct.phis.iter().copied().for_each(&mut *visit);
                }
            }
        }
    }
}
