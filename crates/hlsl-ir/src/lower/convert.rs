//! Conversions between types.

use hlsl_sema::types::{Scalar, Type, TypeId};
use smallvec::SmallVec;

use super::{Leaves, Lowerer, prim};
use crate::{BinaryOp, Cast, Value};

/// A leaf's type, and its width if it is a bit-field.
type LeafTypes = SmallVec<[(TypeId, Option<u8>); 16]>;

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
            let sources = self.leaf_types(from);
            return self.convert_leaves(values, &sources, to);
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

    /// Gives each leaf of `to` the value in its place, or the only value.
    pub(super) fn convert_leaves(
        &mut self,
        values: Leaves,
        sources: &LeafTypes,
        to: TypeId,
    ) -> Leaves {
        let targets = self.leaf_types(to);
        let convert = |(index, (ty, width)): (usize, (TypeId, Option<u8>))| {
            let index = if values.len() == 1 { 0 } else { index };
            let source = values.get(index).zip(sources.get(index));
            let scalars =
                source.map(|(_, from)| (self.types.scalar(from.0), self.types.scalar(ty)));
            match (source, scalars) {
                (Some((&value, _)), Some((Some(from), Some(to)))) => {
                    let value = self.convert_scalar(value, from, to);
                    width.map_or(value, |width| self.wrapped(value, to, width))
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

    fn add_leaf_types(&self, ty: TypeId, width: Option<u8>, leaves: &mut LeafTypes) {
        match self.types[ty] {
            Type::Array(element, length) => {
                (0..length.unwrap_or(0)).for_each(|_| self.add_leaf_types(element, None, leaves));
            }
            Type::Struct(_) => {
                for field in self.types.fields(ty) {
                    self.add_leaf_types(field.ty, field.bit_width, leaves);
                }
            }
            _ => self.types.for_each_leaf(ty, &mut |leaf| leaves.push((leaf, width))),
        }
    }
}
