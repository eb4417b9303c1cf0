//! Where each part of a value lies in a buffer. Offsets and sizes are in bytes.

use std::sync::OnceLock;

use crate::Program;
use crate::types::{Field, Scalar, StructId, Type, TypeId, Types};

/// The size of a constant buffer's row.
pub(super) const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Constant and texture buffers: nothing small straddles a 16-byte row, and arrays, structs
    /// and the vectors of a matrix each start a new one.
    Rows,
    /// Structured and byte-address buffers, payloads and `sizeof`: as in C, with vectors and
    /// matrices aligned like their components.
    Natural,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StructLayout {
    /// One for each field of the struct, its base included.
    pub fields: Vec<FieldLayout>,
    pub size: u32,
    pub alignment: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldLayout {
    /// For a bit-field, the offset of the integer that holds it.
    pub offset: u32,
    pub bits: Option<BitField>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// The unsigned integer that holds it and its neighbours.
    pub unit: Scalar,
    /// Its lowest bit in that integer.
    pub shift: u8,
    pub width: u8,
}

/// Lays out a struct when first asked. Takes declared types, as those know a matrix's orientation.
#[derive(Debug)]
pub struct Layouts<'a> {
    types: &'a Types,
    /// The orientation of matrices that state none.
    row_major: bool,
    structs: Vec<[OnceLock<StructLayout>; 2]>,
}

impl<'a> Layouts<'a> {
    /// Enough for [`Packing::Natural`], which no option changes.
    pub fn new(types: &'a Types) -> Self {
        Self { types, row_major: false, structs: vec![Default::default(); types.structs.len()] }
    }

    pub(super) fn of(program: &'a Program) -> Self {
        Self { row_major: program.options.row_major, ..Self::new(&program.types) }
    }

    /// In rows, nothing pads the end: not after an array's last element, nor a struct's last field.
    /// A size too large for a `u32` is `u32::MAX`.
    pub fn size(&self, ty: TypeId, packing: Packing) -> u32 {
        match self.types[ty] {
            Type::Array(element, Some(length @ 1..)) => {
                let all_but_last = self.stride(element, packing).saturating_mul(length - 1);
                all_but_last.saturating_add(self.size(element, packing))
            }
            Type::Struct(id) => self.of_struct(id, packing).size,
            Type::Matrix { scalar, .. } if packing == Packing::Rows => {
                // DXC counts four bytes for each component of the last vector, even a 16-bit one.
                let vectors = self.vectors(ty);
                vectors.row_stride() * (vectors.count - 1) + vectors.length * scalar.size().max(4)
            }
            _ => self.vectors(ty).bytes(),
        }
    }

    pub fn alignment(&self, ty: TypeId, packing: Packing) -> u32 {
        match (self.types[ty], packing) {
            (Type::Array(..) | Type::Struct(_), Packing::Rows) => ROW,
            (Type::Matrix { .. }, Packing::Rows) if self.vectors(ty).count > 1 => ROW,
            (Type::Array(element, _), _) => self.alignment(element, packing),
            (Type::Struct(id), _) => self.of_struct(id, packing).alignment,
            _ => self.types.scalar(ty).map_or(1, Scalar::size),
        }
    }

    /// The distance between the elements of an array, or of a structured buffer, of `element`.
    pub fn stride(&self, element: TypeId, packing: Packing) -> u32 {
        let size = self.size(element, packing);
        if packing == Packing::Rows { round_up(size, ROW) } else { size }
    }

    pub fn of_struct(&self, id: StructId, packing: Packing) -> &StructLayout {
        self.structs[id.as_u32() as usize][packing as usize]
            .get_or_init(|| self.lay_out(&self.types.structs[id].fields, packing))
    }

    /// Component `(row, column)` lies at `row * strides.0 + column * strides.1`. A vector is a row.
    pub fn component_strides(&self, ty: TypeId, packing: Packing) -> (u32, u32) {
        let vectors = self.vectors(ty);
        let between_vectors = match packing {
            Packing::Rows => vectors.row_stride(),
            Packing::Natural => vectors.length * vectors.component,
        };
        match self.types[ty] {
            Type::Matrix { row_major: false, .. } => (vectors.component, between_vectors),
            _ => (between_vectors, vectors.component),
        }
    }

    /// Visits each number in the order of [`Types::for_each_leaf`], with its place from `offset`.
    pub fn for_each_leaf(
        &self,
        ty: TypeId,
        packing: Packing,
        offset: u32,
        visit: &mut impl FnMut(Scalar, FieldLayout),
    ) {
        match self.types[ty] {
            Type::Array(element, length) => {
                let stride = self.stride(element, packing);
                for index in 0..length.unwrap_or(0) {
                    let offset = offset.saturating_add(index.saturating_mul(stride));
                    self.for_each_leaf(element, packing, offset, visit);
                }
            }
            Type::Struct(id) => {
                let places = &self.of_struct(id, packing).fields;
                for (field, place) in self.types.structs[id].fields.iter().zip(places) {
                    let offset = offset.saturating_add(place.offset);
                    match (place.bits, self.types.scalar(field.ty)) {
                        (Some(_), Some(scalar)) => visit(scalar, FieldLayout { offset, ..*place }),
                        _ => self.for_each_leaf(field.ty, packing, offset, visit),
                    }
                }
            }
            _ => {
                let Some((scalar, (rows, columns))) =
                    self.types.scalar(ty).zip(self.types.shape(ty))
                else {
                    return;
                };
                let strides = self.component_strides(ty, packing);
                for row in 0..u32::from(rows) {
                    for column in 0..u32::from(columns) {
                        let offset = offset.saturating_add(row * strides.0 + column * strides.1);
                        visit(scalar, FieldLayout { offset, bits: None });
                    }
                }
            }
        }
    }

    /// The first place at or after `end` for a `ty` whose first `extent` bytes must share a row.
    pub(super) fn next_offset(&self, end: u32, ty: TypeId, extent: u32, packing: Packing) -> u32 {
        let straddles = packing == Packing::Rows && extent > ROW - end % ROW;
        round_up(end, if straddles { ROW } else { self.alignment(ty, packing) })
    }

    fn lay_out(&self, fields: &[Field], packing: Packing) -> StructLayout {
        let mut layout =
            StructLayout { fields: Vec::with_capacity(fields.len()), size: 0, alignment: 1 };
        for field in fields {
            let place = self.place_field(field, &mut layout, packing);
            layout.fields.push(place);
        }
        match packing {
            Packing::Rows => layout.alignment = ROW,
            Packing::Natural => layout.size = round_up(layout.size, layout.alignment),
        }
        layout
    }

    /// Places a field after those in `layout`, whose size and alignment grow to hold it.
    fn place_field(
        &self,
        field: &Field,
        layout: &mut StructLayout,
        packing: Packing,
    ) -> FieldLayout {
        let bits = field.bit_width.map(|width| {
            let unit = match self.size(field.ty, packing) {
                2 => Scalar::UInt16,
                8 => Scalar::UInt64,
                _ => Scalar::UInt,
            };
            BitField { unit, shift: 0, width }
        });
        if let Some(bits) = bits {
            if let Some(shared) = layout.fields.last().and_then(|last| last.share_unit(bits)) {
                return shared;
            }
            if bits.width == 0 {
                return FieldLayout { offset: 0, bits: Some(bits) };
            }
        }
        // DXC decides whether a matrix in a struct starts a row by the default orientation.
        let aligned_as = match self.types[field.ty] {
            Type::Matrix { scalar, rows, columns, .. } if self.row_major => {
                TypeId::matrix(scalar, columns, rows)
            }
            Type::Matrix { .. } => self.types.plain(field.ty),
            _ => field.ty,
        };
        // And it aligns by four bytes all that is not spelled as a type of 16 or 64 bits.
        let is_widened = packing == Packing::Rows && self.types.is_alias_of_narrow(field.ty);
        let end = round_up(layout.size, if is_widened { 4 } else { 1 });
        let offset = self.next_offset(end, aligned_as, self.vectors(field.ty).bytes(), packing);
        layout.size = offset.saturating_add(self.size(field.ty, packing));
        layout.alignment = layout.alignment.max(self.alignment(field.ty, packing));
        FieldLayout { offset, bits }
    }

    fn vectors(&self, ty: TypeId) -> Vectors {
        let (rows, columns) = self.types.shape(ty).unwrap_or((0, 0));
        let (count, length) = match self.types[ty] {
            Type::Matrix { row_major: false, .. } => (columns, rows),
            _ => (rows, columns),
        };
        let component = self.types.scalar(ty).map_or(0, Scalar::size);
        Vectors { count: count.into(), length: length.into(), component }
    }
}

impl FieldLayout {
    /// As in Microsoft's C, a bit-field joins the one before it if their types have one size and it
    /// fits. A width of zero ends the run.
    fn share_unit(self, next: BitField) -> Option<Self> {
        let last =
            self.bits.filter(|last| last.unit == next.unit && last.width.min(next.width) > 0)?;
        let shift = last.shift.saturating_add(last.width);
        let fits = u32::from(shift) + u32::from(next.width) <= next.unit.bits();
        fits.then_some(Self { bits: Some(BitField { shift, ..next }), ..self })
    }
}

/// A scalar, vector or matrix as the vectors that it is stored in. Any other type has none.
struct Vectors {
    count: u32,
    length: u32,
    /// The size of one component.
    component: u32,
}

impl Vectors {
    fn bytes(&self) -> u32 {
        self.count * self.length * self.component
    }

    fn row_stride(&self) -> u32 {
        round_up(self.length * self.component, ROW)
    }
}

pub(super) fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
