//! Folds and simplifies casts between scalars.

use super::{Builder, mask, sign_extend};
use crate::ir::Cast::{self, *};
use crate::ir::{Kind, Value};
use crate::op::{Prim, decode, encode};

/// Direct3D clamps a float that does not fit an integer, and makes NaN zero, as Rust does.
fn fold(cast: Cast, from: Prim, to: Prim, bits: u64) -> u64 {
    let signed = sign_extend(from, bits);
    let greatest_signed = (mask(to) >> 1) as i64;
    match cast {
        Trunc | ZExt | Bitcast => bits,
        SExt => signed as u64,
        FpToUi => (decode(from, bits) as u64).min(mask(to)),
        FpToSi => (decode(from, bits) as i64).clamp(!greatest_signed, greatest_signed) as u64,
        // By way of a double, 64 bits would be rounded twice.
        UiToFp if to == Prim::F32 => (bits as f32).to_bits().into(),
        SiToFp if to == Prim::F32 => (signed as f32).to_bits().into(),
        UiToFp => encode(to, bits as f64),
        SiToFp => encode(to, signed as f64),
        FpTrunc | FpExt => encode(to, decode(from, bits)),
    }
}

impl Builder {
    /// A cast to the type that the value has gives the value.
    pub fn cast(&mut self, cast: Cast, value: Value, to: Prim) -> Value {
        let from = self.prim(value);
        match self.kind(value) {
            _ if from == to => return value,
            Kind::Constant(bits) => return self.constant(to, fold(cast, from, to, bits)),
            Kind::Uninitialized => return self.uninitialized(to),
            Kind::Cast(inner) => {
                let source = self.operands(value)[0];
                if let Some(single) = joined(inner, cast, self.prim(source), to) {
                    return self.cast(single, source, to);
                }
            }
            Kind::Select => {
                if let [condition, yes, no] = *self.operands(value)
                    && self.bits(yes).and(self.bits(no)).is_some()
                {
                    let [yes, no] = [yes, no].map(|arm| self.cast(cast, arm, to));
                    return self.select(condition, yes, no);
                }
            }
            _ => {}
        }
        self.pure(Kind::Cast(cast), to.into(), &[value])
    }
}

/// The one cast from `source` to `to` that equals `first` and then `second`.
fn joined(first: Cast, second: Cast, source: Prim, to: Prim) -> Option<Cast> {
    let widens = source.bits() < to.bits();
    match (first, second) {
        (Bitcast, Bitcast) | (Trunc, Trunc) | (SExt, SExt | SiToFp) => Some(second),
        (FpExt, FpExt) => Some(FpExt),
        (ZExt, ZExt | SExt) => Some(ZExt),
        (ZExt, UiToFp | SiToFp) => Some(UiToFp),
        (ZExt | SExt, Trunc) | (FpExt, FpTrunc) => Some(if widens { first } else { second }),
        _ => None,
    }
}
