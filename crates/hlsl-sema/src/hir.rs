//! The checked program: names resolved, overloads chosen, templates instantiated and every
//! conversion spelled out.
//!
//! Operands are evaluated left to right, except that an assignment evaluates its value first, and
//! a call evaluates its object and then its arguments from right to left.
//! An expression is a *place* if it is a `Local`, `Global`, `Element` or `Contents`, or a `Field`,
//! `Index` or `Swizzle` of a place. Used as an operand, a place is read.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
pub use hlsl_syntax::ast::{BinaryOp, Modifiers, UnaryOp};
use hlsl_syntax::{Span, Symbol};
use smallvec::SmallVec;

use crate::Arena;
pub use crate::builtins::intrinsics::{Intrinsic, QueryMethod};
pub use crate::builtins::methods::{Method, Role};
pub use crate::constant::Constant;
use crate::options::Options;
use crate::types::{StructId, SubobjectKind, TypeId, Types};

macro_rules! ids {
    ($($id:ident $prefix:literal),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);
        entity_impl!($id, $prefix);
    )*};
}
ids!(GlobalId "global", BufferId "buffer", FunctionId "function", LocalId "local", ExprId "expr");

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub options: Options,
    pub types: Types,
    /// In declaration order.
    pub globals: Arena<GlobalId, Global>,
    pub buffers: PrimaryMap<BufferId, Buffer>,
    pub functions: Arena<FunctionId, Function>,
    pub exprs: Arena<ExprId, Expr, 128>,
    pub subobjects: Vec<Subobject>,
    /// The functions that initialisers call, until [`Self::reach`] adds the others.
    pub(crate) reached: Vec<FunctionId>,
}

/// `a::b::name`
pub fn qualified_name(scope: &[Symbol], name: Symbol) -> String {
    let parts: Vec<_> = scope.iter().chain([&name]).map(|part| part.as_str()).collect();
    parts.join("::")
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    /// The enclosing namespaces, structs and function, outermost first.
    pub scope: Vec<Symbol>,
    pub span: Span,
    pub ty: TypeId,
    pub storage: Storage,
    /// Declared inside a function.
    pub is_local: bool,
    pub modifiers: Modifiers,
    pub annotations: Annotations,
    /// Only a static has one; without it a static starts as zero. Initialisers run in the order
    /// of the globals, before the entry point, and may call functions and read uniforms.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Supplied by the host: a resource, or a constant in the given buffer or else `$Globals`.
    Uniform(Option<BufferId>),
    Static,
    GroupShared,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: Symbol,
    pub scope: Vec<Symbol>,
    pub span: Span,
    pub is_tbuffer: bool,
    pub annotations: Annotations,
    /// Its uniforms, resources included.
    pub members: Vec<GlobalId>,
}

/// A declaration's annotations as written, well formed but not yet held against its type.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub semantics: Vec<(Symbol, Span)>,
    pub registers: Vec<Register>,
    pub pack_offset: Option<PackOffset>,
    pub payload_access: Vec<PayloadAccess>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub profile: Option<(Symbol, Span)>,
    pub slot: Option<RegisterSlot>,
    pub space: Option<(u32, Span)>,
    pub has_subscript: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct RegisterSlot {
    /// One of `bcistu`.
    pub letter: char,
    pub number: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct PackOffset {
    pub row: u32,
    pub component: u8,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct PayloadAccess {
    pub write: bool,
    pub stages: Vec<(Symbol, Span)>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    /// In lower case, as attributes ignore case.
    pub name: Symbol,
    pub arguments: Vec<(AttributeArgument, Span)>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttributeArgument {
    Constant(Constant),
    String(Symbol),
}

/// A state object's part, declared in a library.
#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: Symbol,
    pub span: Span,
    pub kind: SubobjectKind,
    /// Of the number and types that the kind calls for.
    pub arguments: Vec<(AttributeArgument, Span)>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    pub scope: Vec<Symbol>,
    pub span: Span,
    /// Set for a method that is not static. Its first parameter is then the object, `inout`.
    pub owner: Option<StructId>,
    pub is_template_instance: bool,
    pub parameters: Vec<Parameter>,
    pub result: TypeId,
    /// `export`, `static`, `precise` and the result's interpolation.
    pub modifiers: Modifiers,
    /// The function's attributes and its result's semantic.
    pub annotations: Annotations,
    /// Whether the source gives it a body.
    pub is_defined: bool,
    /// Present if it is defined. A template's instance has one only if something calls it.
    pub body: Option<Arc<Body>>,
}

impl Function {
    /// The parameters without a method's object.
    pub fn written_parameters(&self) -> &[Parameter] {
        &self.parameters[usize::from(self.owner.is_some())..]
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    /// Always has `IN`, `OUT` or both.
    pub modifiers: Modifiers,
    pub annotations: Annotations,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The parameters come first, in order.
    pub locals: PrimaryMap<LocalId, Local>,
    pub statements: Vec<Stmt>,
    pub(crate) calls: Vec<(FunctionId, Span)>,
    /// The indices of its expressions.
    pub(crate) exprs: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub precise: bool,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Expr(ExprId),
    /// Without an initialiser the local becomes undefined, or a fresh ray query.
    Declare(LocalId, Option<ExprId>),
    If {
        condition: ExprId,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
        hint: Option<BranchHint>,
    },
    Loop(Box<Loop>),
    Switch {
        value: ExprId,
        cases: Vec<Case>,
        hint: Option<BranchHint>,
    },
    Break,
    Continue,
    Discard(Span),
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    Branch,
    Flatten,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub condition: Option<ExprId>,
    /// False for `do ... while`.
    pub test_first: bool,
    pub body: Vec<Stmt>,
    /// Runs after the body and after `continue`.
    pub step: Option<ExprId>,
    pub hint: Option<LoopHint>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    Unroll(Option<u32>),
    Loop,
}

/// Falls through into the next case unless it breaks.
#[derive(Clone, Debug)]
pub struct Case {
    /// Of the switch value's type, which is an integer of at least 32 bits.
    pub labels: Vec<i64>,
    pub is_default: bool,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Plain, and never a literal type.
    pub ty: TypeId,
    pub span: Span,
}

pub type Operands = SmallVec<[ExprId; 4]>;

/// An argument for an `out` or `inout` parameter is a place, and its type may differ from the
/// parameter's: copying in and out converts as [`ExprKind::Convert`] does. Every other argument
/// has its parameter's type.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Only in a program that has errors.
    Error,
    Constant(Constant),
    String(Symbol),
    Local(LocalId),
    Global(GlobalId),
    Field(ExprId, u32),
    /// An element of an array, patch or vector, or a matrix's row. The index is `int` or `uint`.
    Index(ExprId, ExprId),
    /// Leaves of a scalar, vector or matrix, by their number in flattened order.
    Swizzle(ExprId, SmallVec<[u8; 4]>),
    /// `resource[coordinate]`, with `uint` coordinates. `sample` is for `t.sample[s][c]` on a
    /// writable multisampled texture.
    Element {
        resource: ExprId,
        coordinate: ExprId,
        sample: Option<ExprId>,
    },
    /// The struct in a `ConstantBuffer` or `TextureBuffer`.
    Contents(ExprId),
    /// A descriptor heap's element, as a resource of this declared type.
    FromHeap {
        index: ExprId,
        declared: TypeId,
    },
    /// Component-wise; the operand has the result's type. Never `Plus`.
    Unary(UnaryOp, ExprId),
    /// Component-wise, on two operands of one type, shifts included. That type is `bool` only for
    /// `And`, `Or`, the bitwise operators and equality. `And` and `Or` evaluate both operands.
    Binary(BinaryOp, ExprId, ExprId),
    /// Evaluates only the chosen operand, of any type or `void`. Also HLSL 2021's `&&` and `||`.
    Conditional(ExprId, ExprId, ExprId),
    /// Evaluates all three. The condition is one `bool`, or one for each component.
    Select {
        condition: ExprId,
        yes: ExprId,
        no: ExprId,
        /// `select()` goes from right to left, and HLSL 2018's `?:` from left to right.
        is_call: bool,
    },
    /// A source of one leaf fills every leaf of the result; a matrix becomes a matrix by keeping
    /// its upper left part; otherwise the result takes the source's leading leaves. Each leaf is
    /// converted to its new scalar type. A conversion to `void` discards the value.
    Convert(ExprId),
    /// The operands' leaves in order, each converted to the type of the result's leaf.
    Construct(Operands),
    /// Gives the value, which has the place's type.
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `+=`, `++` and their kin. Converts the place's contents to the type of `value`, applies
    /// `op`, and converts back. Gives the new contents, or the old if `postfix`.
    Update {
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        postfix: bool,
    },
    Comma(ExprId, ExprId),
    /// Default arguments are filled in. A method's object may be a value instead of a place.
    Call(FunctionId, Operands),
    /// Never `select`. `mul` has operands whose sizes fit; a vector on its left is a row.
    Intrinsic(Intrinsic, Operands),
    /// The first operand is the ray query.
    Query(QueryMethod, Operands),
    Method(Box<MethodCall>),
    Atomic(Box<Atomic>),
}

#[derive(Clone, Debug)]
pub struct MethodCall {
    pub method: Method,
    pub object: ExprId,
    /// In the order written.
    pub arguments: SmallVec<[(Role, ExprId); 4]>,
}

#[derive(Clone, Debug)]
pub struct Atomic {
    pub op: AtomicOp,
    pub target: AtomicTarget,
    pub compare: Option<ExprId>,
    /// Its type is the operation's: a 32- or 64-bit integer, or a `float` taken as its bits.
    pub value: ExprId,
    /// A place that receives the previous contents, converted to its own type.
    pub original: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub enum AtomicTarget {
    /// Lowering reports one that is neither group-shared nor in a writable resource.
    Place(ExprId),
    Bytes {
        buffer: ExprId,
        offset: ExprId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    CompareExchange,
}

impl ExprKind {
    /// Visits the direct operands.
    pub fn for_each_operand(&self, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match *self {
            Error | Constant(_) | String(_) | Local(_) | Global(_) => {}
            Field(a, _)
            | Swizzle(a, _)
            | Contents(a)
            | Unary(_, a)
            | Convert(a)
            | FromHeap { index: a, .. } => visit(a),
            Index(a, b)
            | Binary(_, a, b)
            | Comma(a, b)
            | Assign { place: b, value: a }
            | Update { place: b, value: a, .. } => {
                [a, b].into_iter().for_each(visit);
            }
            Conditional(a, b, c) | Select { condition: a, yes: b, no: c, .. } => {
                [a, b, c].into_iter().for_each(visit)
            }
            Element { resource, coordinate, sample } => {
                [resource, coordinate].into_iter().chain(sample).for_each(visit);
            }
            Construct(ref all) | Call(_, ref all) | Intrinsic(_, ref all) | Query(_, ref all) => {
                all.iter().copied().for_each(visit);
            }
            Method(ref call) => {
                visit(call.object);
                call.arguments.iter().for_each(|&(_, argument)| visit(argument));
            }
            Atomic(ref atomic) => {
                match atomic.target {
                    AtomicTarget::Place(place) => visit(place),
                    AtomicTarget::Bytes { buffer, offset } => {
                        [buffer, offset].into_iter().for_each(&mut visit)
                    }
                }
                atomic
                    .compare
                    .into_iter()
                    .chain([atomic.value])
                    .chain(atomic.original)
                    .for_each(visit);
            }
        }
    }
}
