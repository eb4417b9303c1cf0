//! Where each part of a value lies in a buffer. Offsets and sizes are in bytes.

use std::sync::OnceLock;

use crate::types::{Scalar, StructId, Type, TypeId, Types};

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
    structs: Vec<[OnceLock<StructLayout>; 2]>,
}

impl<'a> Layouts<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self { types, structs: vec![Default::default(); types.structs.len()] }
    }

    /// In rows, nothing pads the end: not after an array's last element, nor a struct's last field.
    pub fn size(&self, _ty: TypeId, _packing: Packing) -> u32 {
        0
    }

    pub fn alignment(&self, _ty: TypeId, _packing: Packing) -> u32 {
        0
    }

    /// The distance between the elements of an array, or of a structured buffer, of `element`.
    pub fn stride(&self, _element: TypeId, _packing: Packing) -> u32 {
        0
    }

    pub fn of_struct(&self, id: StructId, packing: Packing) -> &StructLayout {
        self.structs[id.as_u32() as usize][packing as usize].get_or_init(Default::default)
    }

    /// Component `(row, column)` lies at `row * strides.0 + column * strides.1`. A vector is a row.
    pub fn component_strides(&self, ty: TypeId, _packing: Packing) -> (u32, u32) {
        (u32::from(self.types[ty] == Type::Void), 0)
    }

    /// Visits each number in the order of [`Types::for_each_leaf`], with its place from `offset`.
    pub fn for_each_leaf(
        &self,
        _ty: TypeId,
        _packing: Packing,
        _offset: u32,
        _visit: &mut impl FnMut(Scalar, FieldLayout),
    ) {
    }
}
