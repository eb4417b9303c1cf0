//! Conversions between types.

use std::ops::Range;

use hlsl_sema::interface::{BitField, Packing};
use hlsl_sema::types::{Scalar, Type, TypeId};
use smallvec::SmallVec;

use super::objects::{extract_bits, insert_bits};
use super::{Leaves, Lowerer, prim};
use crate::{BinaryOp, Cast, Value};

/// A leaf's type, and its bits if it is a bit-field.
type LeafTypes = SmallVec<[(TypeId, Option<BitField>); 16]>;

impl Lowerer<'_> {
    pub(super) fn scalar_of(&self, ty: TypeId) -> Scalar {
        self.types.scalar(ty).expect("the type is a scalar, a vector or a matrix")
    }

    /// An uninitialised value.
    pub(super) fn placeholder(&mut self, ty: TypeId) -> Leaves {
        let leaves = self.leaf_types(ty).into_iter();
        leaves.map(|(leaf, _)| self.b.uninitialized(self.flats.of(leaf).columns[0].ty)).collect()
    }

    pub(super) fn convert_scalar(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let cast = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            _ if to == Scalar::Bool => return self.b.is_nonzero(value),
            (true, true) if from.bits() < to.bits() => Cast::FpExt,
            (true, true) => Cast::FpTrunc,
            (true, false) if to.is_signed_integer() => Cast::FpToSi,
            (true, false) => Cast::FpToUi,
            (false, true) if from.is_signed_integer() => Cast::SiToFp,
            (false, true) => Cast::UiToFp,
            _ if from.bits() > to.bits() => Cast::Trunc,
            _ if from.is_signed_integer() => Cast::SExt,
            _ => Cast::ZExt,
        };
        self.b.cast(cast, value, prim(to))
    }

    /// What a bit-field holds once `value` is stored in it.
    pub(super) fn wrapped(&mut self, value: Value, scalar: Scalar, width: u8) -> Value {
        let unused = u64::from(scalar.bits().saturating_sub(width.into()));
        if width == 0 {
            return self.b.zero(prim(scalar));
        }
        let back = if scalar.is_signed_integer() { BinaryOp::AShr } else { BinaryOp::LShr };
        let at_top = self.b.with_constant(BinaryOp::Shl, value, unused);
        self.b.with_constant(back, at_top, unused)
    }

    /// Follows the rules of [`hlsl_sema::hir::ExprKind::Convert`].
    pub(super) fn convert(&mut self, mut values: Leaves, from: TypeId, to: TypeId) -> Leaves {
        if from == to {
            return values;
        }
        let (Some(source), Some(target), Some((rows, columns))) =
            (self.types.scalar(from), self.types.scalar(to), self.types.shape(to))
        else {
            return self.convert_flat(values, from, to);
        };
        let count = usize::from(rows * columns);
        if let (Type::Matrix { columns: wider, .. }, Type::Matrix { .. }, 2..) =
            (self.types[from], self.types[to], values.len())
            && wider > columns
            && values.len() >= usize::from(wider * rows)
        {
            let kept = values.chunks(wider.into()).flat_map(|row| &row[..columns.into()]);
            values = kept.copied().collect();
        }
        values.truncate(count);
        for value in &mut values {
            *value = self.convert_scalar(*value, source, target);
        }
        values.resize(count, values[0]);
        values
    }

    /// As in DXC, a cast sees the whole integer that a bit-field is in, which is what lets
    /// `(uint)fields` and `(Fields)word` pack and unpack.
    fn convert_flat(&mut self, mut values: Leaves, from: TypeId, to: TypeId) -> Leaves {
        let (sources, targets) = (self.leaf_types(from), self.leaf_types(to));
        if values.len() != sources.len() {
            return self.placeholder(to);
        }
        for (unit, run) in units(&sources) {
            let mut word = self.b.zero(prim(unit));
            for index in run.clone() {
                word = sources[index]
                    .1
                    .map_or(word, |bits| insert_bits(&mut self.b, word, bits, values[index]));
            }
            values[run].fill(word);
        }
        let as_units = |leaves: &LeafTypes| -> LeafTypes {
            let widen = |&(ty, bits): &(TypeId, Option<BitField>)| {
                (bits.map_or(ty, |bits| TypeId::scalar(bits.unit)), None)
            };
            leaves.iter().map(widen).collect()
        };
        let mut values = self.convert_leaves(values, &as_units(&sources), as_units(&targets));
        for (_, run) in units(&targets) {
            let word = values[run.end - 1];
            for index in run {
                if let (ty, Some(bits)) = targets[index] {
                    let scalar = self.scalar_of(ty);
                    values[index] = extract_bits(&mut self.b, word, bits, scalar);
                }
            }
        }
        values
    }

    /// Gives each of the `targets` the value in its place, or the only value.
    pub(super) fn convert_leaves(
        &mut self,
        values: Leaves,
        sources: &LeafTypes,
        targets: LeafTypes,
    ) -> Leaves {
        let convert = |(index, (ty, bits)): (usize, (TypeId, Option<BitField>))| {
            let index = if values.len() == 1 { 0 } else { index };
            let source = values.get(index).zip(sources.get(index));
            let scalars =
                source.map(|(_, from)| (self.types.scalar(from.0), self.types.scalar(ty)));
            match (source, scalars) {
                (Some((&value, _)), Some((Some(from), Some(to)))) => {
                    let value = self.convert_scalar(value, from, to);
                    bits.map_or(value, |bits| self.wrapped(value, to, bits.width))
                }
                (Some((&value, _)), Some((None, None))) => value,
                _ => self.b.uninitialized(self.flats.of(ty).columns[0].ty),
            }
        };
        targets.into_iter().enumerate().map(convert).collect()
    }

    pub(super) fn leaf_types(&mut self, ty: TypeId) -> LeafTypes {
        let mut leaves = LeafTypes::new();
        if !self.is_too_large(ty) {
            self.add_leaf_types(ty, None, &mut leaves);
        }
        leaves
    }

    fn add_leaf_types(&self, ty: TypeId, bits: Option<BitField>, leaves: &mut LeafTypes) {
        match self.types[ty] {
            Type::Array(element, length) => {
                (0..length.unwrap_or(0)).for_each(|_| self.add_leaf_types(element, None, leaves));
            }
            Type::Struct(id) => {
                for (index, field) in self.types.fields(ty).iter().enumerate() {
                    let layout = || self.resources.layouts.of_struct(id, Packing::Natural);
                    self.add_leaf_types(
                        field.ty,
                        field.bit_width.and_then(|_| layout().fields[index].bits),
                        leaves,
                    );
                }
            }
            _ => self.types.for_each_leaf(ty, &mut |leaf| leaves.push((leaf, bits))),
        }
    }
}

/// Each integer that holds bit-fields, and which leaves those are.
fn units(leaves: &LeafTypes) -> Vec<(Scalar, Range<usize>)> {
    let mut units = Vec::<(Scalar, Range<usize>)>::new();
    for (index, (_, bits)) in leaves.iter().enumerate() {
        match (bits, units.last_mut()) {
            (Some(bits), Some((_, run))) if bits.shift > 0 => run.end = index + 1,
            (Some(bits), _) => units.push((bits.unit, index..index + 1)),
            (None, _) => {}
        }
    }
    units
}
