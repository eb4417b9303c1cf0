//! How numbers are held in resources, where that differs from registers.

use hlsl_sema::interface::BitField;
use hlsl_sema::types::Scalar;

use crate::lower::prim;
use crate::op::{Op, Prim};
use crate::{BinaryOp, Builder, Cast, Value};

/// How one number is moved to or from a resource or a signature.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Carrier {
    scalar: Scalar,
    /// The overload of the operation.
    pub prim: Prim,
}

impl Carrier {
    /// For texels and signatures, whose operations know minimum precision but not 64 bits.
    pub fn typed(scalar: Scalar) -> Self {
        let is_words = scalar == Scalar::Bool || scalar.bits() == 64;
        Self { scalar, prim: if is_words { Prim::I32 } else { prim(scalar) } }
    }

    /// For structured and byte-address buffers.
    pub fn raw(scalar: Scalar, has_64_bits: bool) -> Self {
        let overload = match scalar {
            Scalar::Min16Float => Prim::F32,
            _ if scalar.is_min_precision() => Prim::I32,
            _ if scalar.bits() == 64 && has_64_bits => prim(scalar),
            _ => return Self::typed(scalar),
        };
        Self { scalar, prim: overload }
    }

    /// How many of [`Self::prim`] make one number.
    pub fn parts(self) -> usize {
        self.scalar.bits().div_ceil(self.prim.bits()) as usize
    }

    pub fn join(self, b: &mut Builder, parts: &[Value]) -> Value {
        match (prim(self.scalar), parts) {
            (Prim::F64, [_, _]) => b.op(Op::MakeDouble, Prim::F64, parts),
            (_, &[low, high]) => {
                let [low, high] = [low, high].map(|half| b.cast(Cast::ZExt, half, Prim::I64));
                let high = b.with_constant(BinaryOp::Shl, high, 32);
                b.binary(BinaryOp::Or, low, high)
            }
            (Prim::I1, _) => b.is_nonzero(parts[0]),
            (prim, _) if prim.is_float() => b.cast(Cast::FpTrunc, parts[0], prim),
            (prim, _) => b.cast(Cast::Trunc, parts[0], prim),
        }
    }

    pub fn split(self, b: &mut Builder, value: Value) -> impl Iterator<Item = Value> + use<> {
        let parts = match (prim(self.scalar), self.parts()) {
            (Prim::F64, 2) => {
                let halves = b.op(Op::SplitDouble, Prim::F64, &[value]);
                [0, 1].map(|index| b.extract(halves, index))
            }
            (_, 2) => {
                let high = b.with_constant(BinaryOp::LShr, value, 32);
                [value, high].map(|half| b.cast(Cast::Trunc, half, Prim::I32))
            }
            _ => [b.cast(extension(self.scalar), value, self.prim); 2],
        };
        parts.into_iter().take(self.parts())
    }
}

fn extension(scalar: Scalar) -> Cast {
    match scalar {
        _ if scalar.is_float() => Cast::FpExt,
        _ if scalar.is_signed_integer() => Cast::SExt,
        _ => Cast::ZExt,
    }
}

fn resized(b: &mut Builder, value: Value, scalar: Scalar, to: Prim) -> Value {
    let narrows = to.bits() < b.prim(value).bits();
    b.cast(if narrows { Cast::Trunc } else { extension(scalar) }, value, to)
}

fn low_bits(width: u8) -> u64 {
    u64::MAX.checked_shr(64 - u32::from(width)).unwrap_or(0)
}

/// The value of a bit-field of type `scalar`, given the integer that holds it.
pub(in crate::lower) fn extract_bits(
    b: &mut Builder,
    unit: Value,
    field: BitField,
    scalar: Scalar,
) -> Value {
    let value = if scalar.is_signed_integer() && field.width > 0 {
        let unused = u64::from(field.unit.bits() - u32::from(field.width));
        let at_top = b.with_constant(BinaryOp::Shl, unit, unused - u64::from(field.shift));
        b.with_constant(BinaryOp::AShr, at_top, unused)
    } else {
        let at_bottom = b.with_constant(BinaryOp::LShr, unit, field.shift.into());
        b.with_constant(BinaryOp::And, at_bottom, low_bits(field.width))
    };
    resized(b, value, scalar, prim(scalar))
}

/// The integer `unit` with one of its bit-fields replaced.
pub(in crate::lower) fn insert_bits(
    b: &mut Builder,
    unit: Value,
    field: BitField,
    value: Value,
) -> Value {
    let mask = low_bits(field.width);
    let value = resized(b, value, field.unit, prim(field.unit));
    let bits = b.with_constant(BinaryOp::And, value, mask);
    let placed = b.with_constant(BinaryOp::Shl, bits, field.shift.into());
    let others = b.with_constant(BinaryOp::And, unit, !(mask << field.shift));
    b.binary(BinaryOp::Or, others, placed)
}
