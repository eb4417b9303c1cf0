//! The syntax tree.
//!
//! A tree holds no file positions, only token offsets ([`At`]) from the start of its top-level
//! [`Item`]. Equal declarations therefore share one tree between shaders and threads.

use std::sync::Arc;

use crate::{Span, Symbol};

/// A parsed shader file with everything that it includes.
#[derive(Debug, Default)]
pub struct Unit {
    pub items: Vec<Item>,
    /// Each `#pragma pack_matrix` in order: the index of the token after it, and whether it
    /// asks for row-major matrices.
    pub pack_matrix: Vec<(u32, bool)>,
    /// A syntax error cost a declaration or statement, so a name may seem undeclared.
    pub incomplete: bool,
}

/// One top-level declaration.
#[derive(Clone, Debug)]
pub struct Item {
    /// The index of the item's first token in the preprocessed stream.
    pub first_token: u32,
    /// Equal for two items of one process only if their tokens are spelled the same.
    pub fingerprint: u128,
    pub decl: Arc<Decl>,
}

/// An inclusive range of tokens, counted from the start of the enclosing [`Item`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct At {
    pub first: u32,
    pub last: u32,
}

impl At {
    /// The same tokens, counted from the start of the preprocessed stream.
    pub fn span(self, item_start: u32) -> Span {
        Span { first: item_start + self.first, last: item_start + self.last }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub at: At,
}

/// A possibly qualified name: `x`, `::a::b`, `Pair<int>::first`.
///
/// An operator's name is one symbol without spaces: `operator+`, `operator[]`, `operator()`.
#[derive(Debug)]
pub struct Path {
    /// Starts with `::`.
    pub rooted: bool,
    pub qualifiers: Vec<Segment>,
    pub last: Segment,
    pub at: At,
}

#[derive(Debug)]
pub struct Segment {
    pub name: Name,
    pub arguments: Option<Vec<TemplateArgument>>,
}

/// A bare name may arrive as either kind; sema looks it up.
#[derive(Debug)]
pub enum TemplateArgument {
    Type(TypeName),
    Value(Expr),
}

#[derive(Debug)]
pub enum Decl {
    /// Variables, fields or, with [`Modifiers::TYPEDEF`], type names. `struct S {};` is one with
    /// no declarators.
    Variables(Variables),
    Function(Box<Function>),
    Buffer(Buffer),
    Namespace {
        name: Option<Name>,
        decls: Vec<Decl>,
    },
    /// `using Name = Type;`
    Alias {
        name: Name,
        ty: TypeName,
    },
    /// `using a::b;`
    Using(Path),
    UsingNamespace(Path),
    /// An explicit specialisation has no parameters.
    Template {
        parameters: Vec<TemplateParameter>,
        decl: Box<Decl>,
    },
    StaticAssert {
        condition: Expr,
        message: Option<Symbol>,
    },
    /// A stray `;`, an access specifier, or a `technique` block, all of which mean nothing.
    Empty,
}

#[derive(Debug)]
pub struct Variables {
    pub specifiers: Specifiers,
    pub declarators: Vec<Declarator>,
}

/// What stands before a declared name.
#[derive(Debug)]
pub struct Specifiers {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub ty: TypeSpecifier,
    pub at: At,
}

#[derive(Debug)]
pub enum TypeSpecifier {
    /// Also `void`, `auto`, `typename T::U`, and `struct S` where it only refers to `S`.
    Named(Path),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
    Decltype(Box<Expr>),
}

/// A type on its own, as in a cast: `const float4[2]`.
#[derive(Debug)]
pub struct TypeName {
    pub specifiers: Specifiers,
    pub dimensions: Vec<Option<Expr>>,
}

#[derive(Debug)]
pub struct Declarator {
    /// The `S` of `int S::x = 1;`.
    pub qualifiers: Vec<Segment>,
    /// `None` for an unnamed parameter or bit-field.
    pub name: Option<Name>,
    /// The name again, where arguments follow it to specialise a variable template.
    pub specialized: Option<Box<Path>>,
    /// Outermost first; `None` for `[]`.
    pub dimensions: Vec<Option<Expr>>,
    pub annotations: Vec<Annotation>,
    pub bit_width: Option<Expr>,
    /// Also a parameter's default argument.
    pub initializer: Option<Expr>,
    pub at: At,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const UNIFORM = 1 << 3;
        const VOLATILE = 1 << 4;
        const INLINE = 1 << 5;
        const EXPORT = 1 << 6;
        const TYPEDEF = 1 << 7;
        const SHARED = 1 << 8;
        const GROUPSHARED = 1 << 9;
        const GLOBALLYCOHERENT = 1 << 10;
        const PRECISE = 1 << 11;
        const IN = 1 << 12;
        const OUT = 1 << 13;
        const INOUT = Self::IN.bits() | Self::OUT.bits();
        const ROW_MAJOR = 1 << 14;
        const COLUMN_MAJOR = 1 << 15;
        const SNORM = 1 << 16;
        const UNORM = 1 << 17;
        /// A bare `unsigned` has this and the type `int`.
        const UNSIGNED = 1 << 18;
        const SIGNED = 1 << 19;
        const LINEAR = 1 << 20;
        const CENTROID = 1 << 21;
        const NOINTERPOLATION = 1 << 22;
        const NOPERSPECTIVE = 1 << 23;
        const SAMPLE = 1 << 24;
        const CENTER = 1 << 25;
        const POINT = 1 << 26;
        const LINE = 1 << 27;
        const TRIANGLE = 1 << 28;
        const LINEADJ = 1 << 29;
        const TRIANGLEADJ = 1 << 30;
        const VERTICES = 1 << 31;
        const INDICES = 1 << 32;
        const PRIMITIVES = 1 << 33;
        const PAYLOAD = 1 << 34;
    }
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`, wherever in a declaration it stands.
#[derive(Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    pub name: Name,
    /// `1D`, `2D` and `3D` arrive as names.
    pub arguments: Vec<Expr>,
    pub at: At,
}

/// What follows a `:` after a declared name. Malformed ones are reported and left out.
#[derive(Debug)]
pub enum Annotation {
    /// As written, with its trailing index.
    Semantic(Name),
    Register(Register),
    PackOffset {
        row: u32,
        component: u8,
        at: At,
    },
    /// `read(caller, miss)` or `write(...)` on a field of a ray payload.
    PayloadAccess {
        write: bool,
        stages: Vec<Name>,
        at: At,
    },
}

#[derive(Debug)]
pub struct Register {
    pub profile: Option<Name>,
    pub slot: Option<RegisterSlot>,
    pub space: Option<(u32, At)>,
    /// The `2` of `register(t1[2])`.
    pub subscript: Option<Expr>,
    pub at: At,
}

#[derive(Clone, Copy, Debug)]
pub struct RegisterSlot {
    /// One of `bcistu`, in lower case.
    pub letter: char,
    /// `None` for `register(u)`.
    pub number: Option<u32>,
    pub at: At,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Debug)]
pub struct Buffer {
    pub is_tbuffer: bool,
    pub attributes: Vec<Attribute>,
    pub name: Name,
    pub annotations: Vec<Annotation>,
    pub decls: Vec<Decl>,
}

/// A `struct`, `class` or `interface`.
#[derive(Debug)]
pub struct Struct {
    pub is_interface: bool,
    /// Those after the keyword, such as `[raypayload]`.
    pub attributes: Vec<Attribute>,
    /// Has template arguments in a specialisation.
    pub name: Option<Path>,
    pub bases: Vec<Path>,
    /// `None` for `struct S;`.
    pub members: Option<Vec<Decl>>,
    pub at: At,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Option<Name>,
    pub scoped: bool,
    pub underlying: Option<TypeName>,
    pub enumerators: Vec<(Name, Option<Expr>)>,
    pub at: At,
}

#[derive(Debug)]
pub struct Function {
    /// The attributes, the modifiers and the result type.
    pub specifiers: Specifiers,
    /// The `[2]` of `float f()[2]`.
    pub result_dimensions: Vec<Option<Expr>>,
    /// `operator float()` is named `operator`, and has `float` as its result type.
    pub name: Path,
    /// Empty for `(void)`.
    pub parameters: Vec<Parameter>,
    pub is_const: bool,
    pub annotations: Vec<Annotation>,
    pub body: Option<Block>,
}

#[derive(Debug)]
pub struct Parameter {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Option<Name>,
    /// The type of a value parameter; `None` for `typename`.
    pub value_type: Option<TypeName>,
    pub default: Option<TemplateArgument>,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub at: At,
}

#[derive(Debug)]
pub struct Stmt {
    pub attributes: Vec<Attribute>,
    pub kind: StmtKind,
    pub at: At,
}

#[derive(Debug)]
pub enum StmtKind {
    Empty,
    Expr(Expr),
    Decl(Box<Decl>),
    Block(Block),
    If {
        condition: Condition,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    For {
        init: Box<Stmt>,
        condition: Option<Condition>,
        step: Option<Expr>,
        body: Box<Stmt>,
    },
    While {
        condition: Condition,
        body: Box<Stmt>,
    },
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    Switch {
        value: Condition,
        body: Box<Stmt>,
    },
    /// Only the label: the statements that it marks follow it in the same block.
    Case(Expr),
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

#[derive(Debug)]
pub enum Condition {
    Expr(Expr),
    /// `if (int n = count())`
    Decl(Box<Variables>),
}

/// Parentheses leave no node.
#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: At,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    Path(Box<Path>),
    This,
    Unary(UnaryOp, Box<Expr>),
    Step {
        increment: bool,
        postfix: bool,
        operand: Box<Expr>,
    },
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `=`, or a compound assignment with its operator.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Comma(Box<Expr>, Box<Expr>),
    Cast(Box<TypeName>, Box<Expr>),
    /// Also a constructor such as `float3(a, b)`, whose callee is a path that names a type.
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// A field, swizzle or method. The path is qualified in `object.Base::method()`.
    Member(Box<Expr>, Box<Path>),
    SizeOf(Box<TemplateArgument>),
    /// `{ a, b }`
    List(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    /// `longs` counts the letters `l` in its suffix.
    Int {
        value: u64,
        unsigned: bool,
        longs: u8,
        decimal: bool,
    },
    Float(f64, FloatSuffix),
    Char(u8),
    /// Adjacent strings joined, with escapes resolved.
    String(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}
