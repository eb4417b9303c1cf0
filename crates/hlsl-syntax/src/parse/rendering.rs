//! The canonical rendering: what tree-sitter is given in place of the user's text.
//!
//! Its grammar extends C++'s. It refuses much HLSL, and silently misreads some, as when it takes
//! `(a)+(b)*c` for a cast. So it never sees a user's spelling. The source is cut into *phrases*
//! (an expression, a declaration, or a statement that controls others), and a phrase into
//! [`Piece`]s, each of which has one fixed spelling that the grammar can read in only one way:
//!
//! | Source | Rendering | Why |
//! |---|---|---|
//! | a name, with its qualifiers and template arguments; a literal | `0` | A number is never a type, a keyword or a template. |
//! | whatever stands in `()`, `[]`, `{}` or `<>` | a phrase of its own | Short phrases recur, and no bracket can be mistaken for a cast. |
//! | a cast; `+ - ! ~ ++ --` and `sizeof` before an operand | `!` | They bind alike, but the grammar ranks them differently. |
//! | a call, an index, a member; `++ --` after an operand | `()` | The same. |
//! | a binary operator | one of its rank | `<` and `>` become `<=`, which opens no template. |
//! | `=` and the compound assignments | `?0:` | It has their rank and leaning. The grammar would read `(T)a = b` as `(T)(a = b)`. |
//! | `for (…)`, `while (…)`, `switch (…)` | `while(0)` | Each governs the next statement. |
//! | any other statement | `{}` | |
//! | attributes, modifiers and a type | `int` | The grammar lacks most of HLSL's. |
//! | a declared name; its `: annotations` | `a` | They ride on the name, and have their own diagnostics. |
//!
//! Tree-sitter decides how a phrase's pieces nest: precedence, association, and which `if` an
//! `else` belongs to. Every spelling and position comes from the tokens. The heads of namespaces,
//! buffers, structs, enums and templates nest in only one way, and are read straight from them.

use crate::ast::{
    Annotation, At, Attribute, BinaryOp, Block, Condition, Decl, Expr, Parameter, Path, Specifiers,
    Stmt, TypeName, UnaryOp,
};

pub(super) enum Piece {
    Operand(Expr),
    /// With the index of its first token.
    Prefix(Prefix, u32),
    /// With the index of its last token.
    Postfix(Postfix, u32),
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Question,
    Colon,
    Comma,

    Statement(Box<Stmt>),
    Control(Box<Control>),
    Else,
    /// With the index of its `;`.
    DoCondition(Expr, u32),

    Specifiers(Box<Specifiers>),
    Declared(Box<Declared>),
    /// With the index of its `]`.
    Dimension(Option<Expr>, u32),
    Parameters(Vec<Parameter>),
    Initializer(Expr),
    Body(Block),
    Semicolon,

    // What only building yields.
    ElseBranch(Box<Stmt>),
    Declaration(Box<Decl>),
}

pub(super) enum Prefix {
    Unary(UnaryOp),
    Step { increment: bool },
    Cast(Box<TypeName>),
    SizeOf,
}

pub(super) enum Postfix {
    Call(Vec<Expr>),
    Index(Box<Expr>),
    Member(Box<Path>),
    Step { increment: bool },
}

/// The head of a statement that governs the next.
pub(super) struct Control {
    pub attributes: Vec<Attribute>,
    pub head: Head,
    pub first: u32,
}

pub(super) enum Head {
    If(Condition),
    For { init: Box<Stmt>, condition: Option<Condition>, step: Option<Expr> },
    While(Condition),
    Switch(Condition),
    Do,
}

/// A declared name, and what has been joined to it so far.
#[derive(Default)]
pub(super) struct Declared {
    pub name: Option<Path>,
    pub annotations: Vec<Annotation>,
    pub bit_width: Option<Expr>,
    pub is_const: bool,
    pub dimensions: Vec<Option<Expr>>,
    pub parameters: Option<Vec<Parameter>>,
    pub initializer: Option<Expr>,
    pub at: At,
}

macro_rules! rules {
    ($($name:ident $spelling:literal)*) => {
        /// How a piece is rendered.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Rule { $($name),* }
        /// By `Rule as u8`, in which form phrases are compared.
        const SPELLINGS: &[&str] = &[$($spelling),*];
    };
}

rules! {
    Operand "0" Prefix "!" Parentheses "()"
    Product "/" Sum "+" Shift "<<" Order "<=" Equality "=="
    BitAnd "&" BitXor "^" BitOr "|" And "&&" Or "||"
    Assign "?0:" Question "?" Colon ":" Comma ","
    Braces "{}" If "if(0)" Else "else" Loop "while(0)" Do "do" DoCondition "while(0);"
    Specifiers "int" Name "a" Dimension "[0]" Initializer "=0" Semicolon ";"
}

/// The text of a block that holds a phrase, and the offset at which each piece ends.
pub(super) fn render(rules: &[u8]) -> (String, Vec<usize>) {
    let mut text = String::from("{");
    let mut ends = Vec::with_capacity(rules.len());
    for (index, &rule) in rules.iter().enumerate() {
        text.push_str(SPELLINGS[usize::from(rule)]);
        // An expression is parsed as a statement.
        let is_open = index + 1 == rules.len() && !text.ends_with([';', '}']);
        text.push(if is_open { ';' } else { ' ' });
        ends.push(text.len());
    }
    (text + "}", ends)
}

impl Piece {
    pub fn rule(&self) -> Rule {
        use BinaryOp::*;
        match self {
            Self::Operand(_) => Rule::Operand,
            Self::Prefix(..) => Rule::Prefix,
            Self::Postfix(..) | Self::Parameters(_) => Rule::Parentheses,
            Self::Binary(Multiply | Divide | Remainder) => Rule::Product,
            Self::Binary(Add | Subtract) => Rule::Sum,
            Self::Binary(ShiftLeft | ShiftRight) => Rule::Shift,
            Self::Binary(Less | LessEqual | Greater | GreaterEqual) => Rule::Order,
            Self::Binary(Equal | NotEqual) => Rule::Equality,
            Self::Binary(BitAnd) => Rule::BitAnd,
            Self::Binary(BitXor) => Rule::BitXor,
            Self::Binary(BitOr) => Rule::BitOr,
            Self::Binary(And) => Rule::And,
            Self::Binary(Or) => Rule::Or,
            Self::Assign(_) => Rule::Assign,
            Self::Question => Rule::Question,
            Self::Colon => Rule::Colon,
            Self::Comma => Rule::Comma,
            Self::Statement(_) | Self::Body(_) | Self::Declaration(_) => Rule::Braces,
            Self::Control(control) => match control.head {
                Head::If(_) => Rule::If,
                Head::For { .. } | Head::While(_) | Head::Switch(_) => Rule::Loop,
                Head::Do => Rule::Do,
            },
            Self::Else | Self::ElseBranch(_) => Rule::Else,
            Self::DoCondition(..) => Rule::DoCondition,
            Self::Specifiers(_) => Rule::Specifiers,
            Self::Declared(_) => Rule::Name,
            Self::Dimension(..) => Rule::Dimension,
            Self::Initializer(_) => Rule::Initializer,
            Self::Semicolon => Rule::Semicolon,
        }
    }
}
