//! Instructions and their types.

use std::ops::Range;

use cranelift_entity::entity_impl;
use hlsl_sema::interface::ResourceId;
use hlsl_sema::types::TypeId;
use hlsl_syntax::Span;

use super::{FunctionId, ShapeId, Space, VariableId};
use crate::op::{Op, Prim, Record};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// Minimum-precision values are 16 bits wide.
    Scalar(Prim),
    Handle,
    /// An operation's result and its overload, which is `I32` where it has none.
    Record(Record, Prim),
    Pointer(ShapeId, Space),
    /// A vector or matrix as one value. Only libraries have them, in memory and across calls.
    Composite(ShapeId),
}

impl From<Prim> for Type {
    fn from(prim: Prim) -> Self {
        Self::Scalar(prim)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub kind: Kind,
    pub ty: Type,
    /// Forbids whatever may change a floating-point result. Set on instructions of any type.
    pub precise: bool,
    pub span: Span,
    pub(crate) first_operand: u32,
    pub(crate) operand_count: u32,
}

impl Inst {
    #[inline(always)]
    pub(crate) fn operand_range(&self) -> Range<usize> {
        self.first_operand as usize..(self.first_operand + self.operand_count) as usize
    }
}

/// What an instruction does. Its operands are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The bits of a scalar, zero-extended.
    Constant(u64),
    /// An operand that its operation ignores, or what a phi gets from an edge that does not matter.
    Undef,
    /// What a variable holds before it is written. Gone from a finished module.
    Uninitialized,
    Parameter(u32),
    /// The variable's address.
    Variable(VariableId),
    /// `[one for each edge to its label]`
    Phi,
    /// `[left, right]`. Shift counts are already masked.
    Binary(BinaryOp),
    /// `[left, right]`
    Compare(Predicate),
    /// `[value]`
    Cast(Cast),
    /// `[condition, if true, if false]`
    Select,
    /// `[the operation's operands]`, with the overload if that is a scalar type.
    Op(Op, Option<Prim>),
    /// `[record or vector]`
    Extract(u32),
    /// `[components]` of a vector.
    Compose,
    /// `[index]`, counted from the start of the resource's range.
    Handle {
        resource: ResourceId,
        writable: bool,
        non_uniform: bool,
    },
    /// `[index]` into the descriptor heap that holds resources of the declared type.
    HeapHandle {
        declared: TypeId,
        writable: bool,
        non_uniform: bool,
    },
    /// `[value]`, which may differ between lanes. Gone from a finished module.
    NonUniform,
    /// An access at a constant index outside its array: an error unless it turns out to be dead.
    OutOfBounds,
    /// `[pointer, indices]`: `getelementptr inbounds` without its leading zero.
    Address,
    /// `[pointer]`
    Load,
    /// `[pointer, value]`
    Store,
    /// `[pointer, value]`, giving the previous contents.
    Atomic(AtomicOp),
    /// `[pointer, expected, value]`, giving the previous contents.
    CompareExchange,
    /// `[arguments]`
    Call(FunctionId),
}

impl Kind {
    /// Whether instructions of this kind stand in a block.
    #[inline(always)]
    pub fn is_placed(self) -> bool {
        use Kind::*;
        !matches!(self, Constant(_) | Undef | Uninitialized | Parameter(_) | Variable(_))
    }

    /// The kind of handle that can stand for either, given its index.
    pub(crate) fn joined(self, other: Self) -> Option<Self> {
        let split = |mut kind| match &mut kind {
            Self::Handle { non_uniform, .. } | Self::HeapHandle { non_uniform, .. } => {
                let varies = std::mem::take(non_uniform);
                Some((kind, varies))
            }
            _ => None,
        };
        let ((source, varies), (other_source, _)) = (split(self)?, split(other)?);
        (source == other_source).then_some(if varies { self } else { other })
    }
}

/// LLVM's binary operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self as u8 >= Self::FAdd as u8
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    pub fn is_integer_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }
}

/// LLVM's comparisons, with its discriminants. The bits of a floating-point one say whether it
/// holds for equal (1), greater (2), less (4) and unordered (8) operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    FOeq = 1,
    FOgt,
    FOge,
    FOlt,
    FOle,
    FOne,
    FOrd,
    FUno,
    FUeq,
    FUgt,
    FUge,
    FUlt,
    FUle,
    FUne,
    Eq = 32,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

impl Predicate {
    pub fn is_float(self) -> bool {
        (self as u8) < Self::Eq as u8
    }

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use Predicate::*;
        self.partner(&[
            (FOeq, FUne),
            (FOgt, FUle),
            (FOge, FUlt),
            (FOlt, FUge),
            (FOle, FUgt),
            (FOne, FUeq),
            (FOrd, FUno),
            (Eq, Ne),
            (Ugt, Ule),
            (Uge, Ult),
            (Sgt, Sle),
            (Sge, Slt),
        ])
    }

    /// The predicate that gives the same result with the operands exchanged.
    pub fn swapped(self) -> Self {
        use Predicate::*;
        self.partner(&[
            (FOgt, FOlt),
            (FOge, FOle),
            (FUgt, FUlt),
            (FUge, FUle),
            (Ugt, Ult),
            (Uge, Ule),
            (Sgt, Slt),
            (Sge, Sle),
        ])
    }

    fn partner(self, pairs: &[(Self, Self)]) -> Self {
        match pairs.iter().find(|&&(a, b)| a == self || b == self) {
            Some(&(a, b)) if a == self => b,
            Some(&(a, _)) => a,
            None => self,
        }
    }
}

/// LLVM's casts, with their codes in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    FpTrunc,
    FpExt,
    /// Between scalars of one width, or between pointers.
    Bitcast = 11,
}

/// The operators of `atomicrmw`, with their codes in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Exchange,
    Add,
    And = 3,
    Or = 5,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
}
