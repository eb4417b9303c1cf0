//! The signatures of the intrinsics' table, parsed when first needed.

use std::sync::OnceLock;

use super::intrinsics::{Family, Intrinsic, QueryMethod, Row};
use super::names::Spelling;
use crate::hir::Modifiers;
use crate::types::Scalar;

#[derive(Debug)]
pub struct Signature {
    pub result: Pattern,
    pub parameters: Vec<Pattern>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub direction: Modifiers,
    pub base: Base,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Void,
    Generic,
    Named(Spelling),
    Struct,
    Scene,
    Ray,
    Uav,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
    AnyShape,
    AnyVector,
}

macro_rules! parsed_once {
    ($($table:ident),*) => {$(
        impl $table {
            pub(crate) fn signatures(self) -> &'static [Signature] {
                const COUNT: usize = $table::ROWS.len();
                static PARSED: [OnceLock<Vec<Signature>>; COUNT] = [const { OnceLock::new() }; COUNT];
                PARSED[self as usize].get_or_init(|| parse(&Self::ROWS[self as usize]))
            }
        }
    )*};
}
parsed_once!(Intrinsic, QueryMethod);

fn parse<T>(row: &Row<T>) -> Vec<Signature> {
    let signature = |text: &str| {
        let (result, parameters) = text.trim().trim_end_matches(')').split_once('(')?;
        let parameters = parameters.split_terminator(", ").map(pattern).collect();
        Some(Signature { result: pattern(result), parameters })
    };
    row.signatures.split('|').filter_map(signature).collect()
}

fn pattern(text: &str) -> Pattern {
    let (direction, text) = match text.split_once(' ') {
        Some(("out", rest)) => (Modifiers::OUT, rest),
        Some((_, rest)) => (Modifiers::INOUT, rest),
        None => (Modifiers::IN, text),
    };
    let (suffix, extent) = match *text.as_bytes() {
        [.., b'*'] => (1, Extent::AnyShape),
        [.., b'N'] => (1, Extent::AnyVector),
        [.., rows, b'x', columns @ b'1'..=b'4'] => (3, Extent::Matrix(rows - b'0', columns - b'0')),
        [.., length @ b'1'..=b'4'] => (1, Extent::Vector(length - b'0')),
        _ => (0, Extent::Scalar),
    };
    let base = match &text[..text.len() - suffix] {
        "void" => Base::Void,
        "T" => Base::Generic,
        "struct" => Base::Struct,
        "scene" => Base::Scene,
        "ray" => Base::Ray,
        "uav" => Base::Uav,
        name => Base::Named(Spelling::named(name).expect("the table names only scalars")),
    };
    Pattern { direction, base, extent }
}

impl Family {
    /// What `T` becomes when its arguments meet in `scalar`.
    pub(crate) fn admit(self, scalar: Scalar) -> Option<Scalar> {
        use Scalar::*;
        let natural = match scalar {
            LiteralInt => Int,
            LiteralFloat => Float,
            PackedS8 | PackedU8 => UInt,
            other => other,
        };
        match (self, natural) {
            (Self::Numeric, Bool) => Some(Float),
            (Self::Fixed | Self::Any | Self::Numeric, _) => Some(natural),
            (Self::Real, Min10Float | Min16Float | Half | WideHalf) => Some(natural),
            (Self::AnyFloat, _) if natural.is_float() => Some(natural),
            (Self::Real | Self::AnyFloat, _) => Some(Float),
            (Self::Integer | Self::Packable, Min16UInt) => Some(UInt),
            (Self::Integer, Int64 | UInt64) => Some(natural),
            (Self::Integer | Self::Packable, Int16 | UInt16 | UInt) => Some(natural),
            (Self::Integer | Self::Packable, _) => Some(Int),
            (Self::Unsigned, _) if scalar == LiteralInt => Some(UInt),
            (Self::Unsigned, UInt16 | UInt | UInt64) => Some(natural),
            (Self::Bits16, _) if scalar == LiteralInt => Some(Int16),
            (Self::Bits16, _) if scalar == LiteralFloat => Some(Half),
            (Self::Bits16, Int16 | UInt16 | Half) => Some(natural),
            (Self::Bits32, Int | UInt | WideHalf | Float) => Some(natural),
            (Self::Double, _) if scalar == Double || scalar.is_literal() => Some(Double),
            (Self::SignedPackable, Int16 | Int) => Some(natural),
            _ => None,
        }
    }
}
