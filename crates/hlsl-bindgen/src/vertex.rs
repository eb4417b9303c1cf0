//! How a vertex shader's inputs lie in a vertex buffer.

use crate::data::{Body, Field, Name, Number, Place, Ty};
use crate::wire_struct;

/// One input of a vertex shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// The fields that lead to it, joined by `.`.
    pub name: String,
    pub place: Place,
    pub semantic: Name,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub number: Number,
    pub columns: u8,
    /// For a matrix, whether it is row-major.
    pub row_major: Option<bool>,
}

wire_struct!(Attribute { name, place, semantic, indices, number, columns, row_major });

/// A `DXGI_FORMAT` that the input assembler reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    pub name: &'static str,
    pub value: u8,
    /// It is stored as `count` of these.
    number: Number,
    count: u8,
}

macro_rules! formats {
    ($($name:ident = $value:literal, $count:literal $number:ident;)*) => {
        &[$(Format {
            name: stringify!($name),
            value: $value,
            number: Number::$number,
            count: $count,
        }),*]
    };
}

pub const FORMATS: &[Format] = formats! {
    R32G32B32A32_FLOAT = 2, 4 F32;
    R32G32B32A32_UINT = 3, 4 U32;
    R32G32B32A32_SINT = 4, 4 I32;
    R32G32B32_FLOAT = 6, 3 F32;
    R32G32B32_UINT = 7, 3 U32;
    R32G32B32_SINT = 8, 3 I32;
    R16G16B16A16_FLOAT = 10, 4 Half;
    R16G16B16A16_UNORM = 11, 4 U16;
    R16G16B16A16_UINT = 12, 4 U16;
    R16G16B16A16_SNORM = 13, 4 I16;
    R16G16B16A16_SINT = 14, 4 I16;
    R32G32_FLOAT = 16, 2 F32;
    R32G32_UINT = 17, 2 U32;
    R32G32_SINT = 18, 2 I32;
    R8G8B8A8_UNORM = 28, 4 U8;
    R8G8B8A8_UINT = 30, 4 U8;
    R8G8B8A8_SNORM = 31, 4 I8;
    R8G8B8A8_SINT = 32, 4 I8;
    R16G16_FLOAT = 34, 2 Half;
    R16G16_UNORM = 35, 2 U16;
    R16G16_UINT = 36, 2 U16;
    R16G16_SNORM = 37, 2 I16;
    R16G16_SINT = 38, 2 I16;
    R32_FLOAT = 41, 1 F32;
    R32_UINT = 42, 1 U32;
    R32_SINT = 43, 1 I32;
    R8G8_UNORM = 49, 2 U8;
    R8G8_UINT = 50, 2 U8;
    R8G8_SNORM = 51, 2 I8;
    R8G8_SINT = 52, 2 I8;
    R16_FLOAT = 54, 1 Half;
    R16_UNORM = 56, 1 U16;
    R16_UINT = 57, 1 U16;
    R16_SNORM = 58, 1 I16;
    R16_SINT = 59, 1 I16;
    R8_UNORM = 61, 1 U8;
    R8_UINT = 62, 1 U8;
    R8_SNORM = 63, 1 I8;
    R8_SINT = 64, 1 I8;
    B8G8R8A8_UNORM = 87, 4 U8;
    R10G10B10A2_UNORM = 24, 1 U32;
    R10G10B10A2_UINT = 25, 1 U32;
    R11G11B10_FLOAT = 26, 1 U32;
};

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("DXGI_FORMAT_").unwrap_or(name);
        FORMATS.iter().copied().find(|format| format.name == name)
    }

    /// Whether a shader can read it as `number`.
    pub fn feeds(self, number: Number) -> bool {
        match self.name.rsplit('_').next() {
            Some("SINT") => number.is_signed_integer(),
            Some("UINT") => !number.is_float() && !number.is_signed_integer(),
            _ => number.is_float(),
        }
    }

    pub fn size(self) -> u32 {
        self.number.size() * u32::from(self.count)
    }
}

impl Attribute {
    /// The format that holds it unconverted. No 16-bit format has three components.
    pub fn format(&self) -> Format {
        let number = if self.number == Number::Bool { Number::U32 } else { self.number };
        let fits = |format: &&Format| {
            format.number == number && format.feeds(number) && format.count >= self.columns
        };
        let narrowest = FORMATS.iter().filter(fits).min_by_key(|format| format.count);
        *narrowest.expect("a signature holds up to four 16- or 32-bit numbers in a row")
    }

    fn ty(&self, format: Format) -> Ty {
        let row = match (format.count, self.row_major) {
            (1, None) => Ty::Number(format.number),
            (count, _) => Ty::vector(format.number, count.into()),
        };
        let rows = |row| Ty::array(row, self.indices.len() as u32, format.size());
        match self.row_major {
            Some(row_major) => Ty::Matrix { row_major, vectors: Box::new(rows(row)) },
            None if self.indices.len() > 1 => rows(row),
            None => row,
        }
    }
}

/// The offset of each attribute in one buffer, and the struct that holds them all.
pub fn lay_out<'a>(
    attributes: impl Iterator<Item = (&'a Attribute, Format)>,
) -> (Vec<u32>, u32, Body) {
    let (mut end, mut alignment) = (0u32, 1);
    let field = |(attribute, format): (&Attribute, Format)| {
        // Direct3D aligns an element to its size, or to four bytes if that is less.
        let own_alignment = format.size().min(4);
        let (ty, offset) = (attribute.ty(format), end.next_multiple_of(own_alignment));
        (end, alignment) = (offset + ty.size(), alignment.max(own_alignment));
        Field { name: attribute.name.clone().into(), ty, offset, bits: None }
    };
    let fields: Vec<Field> = attributes.map(field).collect();
    let size = end.next_multiple_of(alignment);
    (fields.iter().map(|field| field.offset).collect(), size, Body::Struct { size, fields })
}
