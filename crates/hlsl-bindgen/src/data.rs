//! The types and values that the host shares with a shader, laid out and free of sema's ids.

use std::borrow::Cow;

use hlsl_sema::types::Scalar;

use crate::wire::Wire;
use crate::{wire_enum, wire_struct};

/// Borrowed from the symbol table, or owned when it comes from the cache.
pub type Name = Cow<'static, str>;

/// An index into [`crate::Shader::spans`].
pub type Place = u32;

/// A hash that is the same on every host.
pub fn hash(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}

/// The [`hash`] of what `write` writes.
pub fn fingerprint(write: impl FnOnce(&mut Vec<u8>)) -> u64 {
    let mut bytes = Vec::with_capacity(256);
    write(&mut bytes);
    hash(&bytes)
}

/// A scalar as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    Half,
    F32,
    F64,
}

impl Number {
    pub fn of(scalar: Scalar) -> Self {
        let by_size = |choices: [Self; 3]| choices[scalar.size() as usize / 4];
        match scalar {
            Scalar::Bool => Self::Bool,
            _ if scalar.is_float() => by_size([Self::Half, Self::F32, Self::F64]),
            _ if scalar.is_signed_integer() => by_size([Self::I16, Self::I32, Self::I64]),
            _ => by_size([Self::U16, Self::U32, Self::U64]),
        }
    }

    pub fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::Half => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::F32 | Self::F64)
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Number(Number),
    /// Also a vector. Nothing pads the last element.
    Array {
        element: Box<Ty>,
        length: u32,
        stride: u32,
    },
    /// `vectors` is an array of the rows or of the columns.
    Matrix {
        row_major: bool,
        vectors: Box<Ty>,
    },
    /// The [`Definition`] with this id.
    Named {
        id: u64,
        size: u32,
        alignment: u32,
    },
}

impl Ty {
    pub fn array(element: Ty, length: u32, stride: u32) -> Self {
        let stride = if length > 1 { stride } else { element.size() };
        Self::Array { element: Box::new(element), length, stride }
    }

    pub fn vector(number: Number, length: u32) -> Self {
        Self::array(Self::Number(number), length, number.size())
    }

    pub fn size(&self) -> u32 {
        match self {
            Self::Number(number) => number.size(),
            Self::Array { length: 0, .. } => 0,
            Self::Array { element, length, stride } => {
                (length - 1).saturating_mul(*stride).saturating_add(element.size())
            }
            Self::Matrix { vectors, .. } => vectors.size(),
            Self::Named { size, .. } => *size,
        }
    }

    /// Of the Rust type, on a 64-bit host.
    pub fn alignment(&self) -> u32 {
        match self {
            Self::Number(number) => number.size(),
            Self::Array { element: inner, .. } | Self::Matrix { vectors: inner, .. } => {
                inner.alignment()
            }
            Self::Named { alignment, .. } => *alignment,
        }
    }

    /// The definition that it is, or is an array of.
    pub fn definition(&self) -> Option<u64> {
        match self {
            Self::Array { element, .. } => element.definition(),
            Self::Named { id, .. } => Some(*id),
            _ => None,
        }
    }
}

/// What a struct is laid out for. It tells apart the Rust types of one HLSL name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Usage {
    Structured,
    Constant,
    /// The members of a `cbuffer`, a `tbuffer` or `$Globals`.
    Block,
    Vertex,
}

/// A struct or an enum. Its id is the hash of its bytes, so equal in every shader that agrees on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub name: String,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    /// The fields are in the order of their offsets.
    Struct {
        size: u32,
        fields: Vec<Field>,
    },
    Enum {
        number: Number,
        enumerators: Vec<(Name, i64)>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    pub ty: Ty,
    /// For a bit-field, that of the integer that holds it.
    pub offset: u32,
    pub bits: Option<Bits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub unit: Number,
    pub shift: u8,
    pub width: u8,
}

impl Field {
    /// The type of its bytes.
    pub fn stored(&self) -> Cow<'_, Ty> {
        self.bits.map_or(Cow::Borrowed(&self.ty), |bits| Cow::Owned(Ty::Number(bits.unit)))
    }
}

impl Definition {
    pub fn ty(&self, id: u64) -> Ty {
        let (size, alignment) = match &self.body {
            Body::Enum { number, .. } => (number.size(), number.size()),
            Body::Struct { size, fields } => {
                (*size, packing(*size, fields).unwrap_or_else(|| natural_alignment(fields)))
            }
        };
        Ty::Named { id, size, alignment }
    }
}

fn natural_alignment(fields: &[Field]) -> u32 {
    fields.iter().map(|field| field.stored().alignment()).max().unwrap_or(1)
}

/// The `packed(N)` that a struct needs where Rust would add padding. In a constant buffer nothing
/// pads a struct's end: one with a `double` and a `float` takes 12 bytes.
pub fn packing(size: u32, fields: &[Field]) -> Option<u32> {
    let natural = natural_alignment(fields);
    let misfits = fields.iter().filter(|field| field.offset % field.stored().alignment() != 0);
    let bits = misfits.fold(size | natural, |bits, field| bits | field.offset);
    Some(1 << bits.trailing_zeros()).filter(|&alignment| alignment < natural)
}

/// A `static const`, or a value of an enum that has no name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub name: Name,
    pub ty: Ty,
    /// In flattened order: an integer's bits, or a float's as an `f64`.
    pub leaves: Vec<u64>,
}

wire_enum!(Number {
    0 => Bool, 1 => I8, 2 => U8, 3 => I16, 4 => U16, 5 => I32, 6 => U32, 7 => I64, 8 => U64,
    9 => Half, 10 => F32, 11 => F64,
});
wire_enum!(Ty {
    0 => Number(number),
    1 => Array { element, length, stride },
    2 => Matrix { row_major, vectors },
    3 => Named { id, size, alignment },
});
wire_enum!(Usage { 0 => Structured, 1 => Constant, 2 => Block, 3 => Vertex });
wire_enum!(Body { 0 => Struct { size, fields }, 1 => Enum { number, enumerators } });
wire_struct!(Definition { name, body });
wire_struct!(Field { name, ty, offset, bits });
wire_struct!(Bits { unit, shift, width });
wire_struct!(Value { name, ty, leaves });

impl Wire for Box<Ty> {
    fn put(&self, out: &mut Vec<u8>) {
        Ty::put(self, out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Ty::take(input).map(Box::new)
    }
}
