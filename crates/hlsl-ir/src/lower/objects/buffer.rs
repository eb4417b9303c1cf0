//! Moves values of any type to and from structured and byte-address buffers.

use hlsl_sema::interface::{BitField, Packing};
use hlsl_sema::types::{Scalar, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::Loaded;
use super::stored::{Carrier, extract_bits, insert_bits};
use crate::lower::intrinsics::transpose;
use crate::lower::place::BufferAddress;
use crate::lower::{Leaves, Lowerer, prim};
use crate::op::{Op, Prim};
use crate::{BinaryOp, Value};

/// How many numbers one operation moves.
const LANES: usize = 4;

/// A part of a value that is moved on its own. The parts come in the order of the value's leaves.
enum Piece {
    /// A scalar, vector or matrix.
    Numbers { offset: u32, scalar: Scalar, rows: usize, columns: usize, by_columns: bool },
    /// The bit-fields that share an integer.
    Bits { offset: u32, fields: Vec<(BitField, Scalar)> },
}

type Pieces = SmallVec<[Piece; 1]>;

impl Lowerer<'_> {
    pub(in crate::lower) fn load_buffer(
        &mut self,
        address: &BufferAddress,
        declared: TypeId,
    ) -> Leaves {
        self.read_buffer(address, declared, false).values
    }

    pub(in crate::lower) fn store_buffer(
        &mut self,
        address: &BufferAddress,
        declared: TypeId,
        values: &[Value],
    ) {
        self.write_buffer(address, declared, false, values);
    }

    /// `row_major` overrides the orientation of a matrix that is in no struct.
    pub(super) fn read_buffer(
        &mut self,
        address: &BufferAddress,
        ty: TypeId,
        row_major: bool,
    ) -> Loaded {
        let mut all = Loaded::default();
        for piece in self.pieces(ty, row_major) {
            match piece {
                Piece::Numbers { offset, scalar, rows, columns, by_columns } => {
                    let Loaded { values, records } =
                        self.read_run(address, offset, scalar, rows * columns);
                    all.values.extend(if by_columns { transpose(&values, rows) } else { values });
                    all.records.extend(records);
                }
                Piece::Bits { offset, fields } => {
                    let Loaded { values, records } =
                        self.read_run(address, offset, fields[0].0.unit, 1);
                    let read =
                        |(field, scalar)| extract_bits(&mut self.b, values[0], field, scalar);
                    all.values.extend(fields.into_iter().map(read));
                    all.records.extend(records);
                }
            }
        }
        all
    }

    pub(super) fn write_buffer(
        &mut self,
        address: &BufferAddress,
        ty: TypeId,
        row_major: bool,
        values: &[Value],
    ) {
        let mut values = values.iter().copied();
        for piece in self.pieces(ty, row_major) {
            match piece {
                Piece::Numbers { offset, scalar, rows, columns, by_columns } => {
                    let own: Leaves = values.by_ref().take(rows * columns).collect();
                    let run = if by_columns { transpose(&own, columns) } else { own };
                    self.write_run(address, offset, scalar, &run);
                }
                Piece::Bits { offset, fields } => {
                    let unit = fields[0].0.unit;
                    let mut bits = self.b.zero(prim(unit));
                    for ((field, _), value) in fields.into_iter().zip(&mut values) {
                        bits = insert_bits(&mut self.b, bits, field, value);
                    }
                    self.write_run(address, offset, unit, &[bits]);
                }
            }
        }
    }

    fn pieces(&self, ty: TypeId, row_major: bool) -> Pieces {
        let mut pieces = Pieces::new();
        self.add_pieces(&mut pieces, ty, 0, row_major);
        pieces
    }

    fn add_pieces(&self, pieces: &mut Pieces, ty: TypeId, offset: u32, row_major: bool) {
        let layouts = &self.resources.layouts;
        match (self.types[ty], self.types.scalar(ty), self.types.shape(ty)) {
            (Type::Array(element, length), ..) => {
                let stride = layouts.stride(element, Packing::Natural);
                for index in 0..length.unwrap_or(0) {
                    self.add_pieces(pieces, element, offset + index * stride, row_major);
                }
            }
            (Type::Struct(id), ..) => {
                let places = &layouts.of_struct(id, Packing::Natural).fields;
                for (field, place) in self.types.fields(ty).iter().zip(places) {
                    let start = offset + place.offset;
                    match (place.bits.zip(self.types.scalar(field.ty)), pieces.last_mut()) {
                        (Some(bits), Some(Piece::Bits { offset, fields })) if *offset == start => {
                            fields.push(bits);
                        }
                        (Some(bits), _) => {
                            pieces.push(Piece::Bits { offset: start, fields: vec![bits] })
                        }
                        (None, _) => self.add_pieces(pieces, field.ty, start, false),
                    }
                }
            }
            (ty, Some(scalar), Some((rows, columns))) => {
                let by_columns = !row_major && matches!(ty, Type::Matrix { row_major: false, .. });
                let (rows, columns) = (rows.into(), columns.into());
                pieces.push(Piece::Numbers { offset, scalar, rows, columns, by_columns });
            }
            (other, ..) => unreachable!("a buffer cannot hold a {other:?}"),
        }
    }

    /// Shader model 6.3 brought the 64-bit overloads.
    fn carrier(&self, scalar: Scalar) -> Carrier {
        Carrier::raw(scalar, self.model.minor >= 3)
    }

    /// The handle, index and offset of an operation that starts `bytes` after the address.
    pub(super) fn locate(&mut self, address: &BufferAddress, bytes: u32) -> [Value; 3] {
        let start = address.offset.unwrap_or(address.index);
        let moved = self.b.with_constant(BinaryOp::Add, start, bytes.into());
        match address.offset {
            Some(_) => [address.handle, address.index, moved],
            None => [address.handle, moved, self.b.undef(Prim::I32)],
        }
    }

    fn mask_and_alignment(
        &mut self,
        address: &BufferAddress,
        lane: Prim,
        lanes: usize,
    ) -> [Value; 2] {
        let promised = if address.offset.is_some() { 8 } else { 4 };
        [self.b.u8((1 << lanes) - 1), self.b.u32((lane.bits() / 8).min(promised))]
    }

    /// Reads numbers that lie side by side.
    fn read_run(
        &mut self,
        address: &BufferAddress,
        offset: u32,
        scalar: Scalar,
        count: usize,
    ) -> Loaded {
        let carrier = self.carrier(scalar);
        let (mut parts, mut records) = (Leaves::new(), SmallVec::new());
        let total = count * carrier.parts();
        for first in (0..total).step_by(LANES) {
            let lanes = LANES.min(total - first);
            let [handle, index, start] =
                self.locate(address, offset + first as u32 * carrier.prim.bits() / 8);
            let [mask, alignment] = self.mask_and_alignment(address, carrier.prim, lanes);
            let record = self.b.op(
                Op::RawBufferLoad,
                carrier.prim,
                &[handle, index, start, mask, alignment],
            );
            parts.extend(self.b.fields(record, lanes));
            records.push(record);
        }
        let values = parts.chunks(carrier.parts()).map(|parts| carrier.join(&mut self.b, parts));
        Loaded { values: values.collect(), records }
    }

    fn write_run(
        &mut self,
        address: &BufferAddress,
        offset: u32,
        scalar: Scalar,
        values: &[Value],
    ) {
        let carrier = self.carrier(scalar);
        let parts: Leaves =
            values.iter().flat_map(|&value| carrier.split(&mut self.b, value)).collect();
        let starts = (offset..).step_by(LANES * carrier.prim.bits() as usize / 8);
        for (start, lanes) in starts.zip(parts.chunks(LANES)) {
            let mut operands: SmallVec<[Value; 9]> = smallvec![];
            operands.extend(self.locate(address, start));
            operands.extend_from_slice(lanes);
            operands.extend(std::iter::repeat_n(self.b.undef(carrier.prim), LANES - lanes.len()));
            operands.extend(self.mask_and_alignment(address, carrier.prim, lanes.len()));
            self.b.op(Op::RawBufferStore, carrier.prim, &operands);
        }
    }
}
