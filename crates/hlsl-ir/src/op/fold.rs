//! What the operations give for constant operands. Values are bits, zero-extended.

use half::f16;

use super::{Op, Prim};

/// The floating-point number with these bits.
pub fn decode(prim: Prim, bits: u64) -> f64 {
    match prim {
        Prim::F16 => f16::from_bits(bits as u16).to_f64(),
        Prim::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The bits of the nearest number of a floating-point type.
pub fn encode(prim: Prim, value: f64) -> u64 {
    match prim {
        Prim::F16 => f16::from_f64(value).to_bits().into(),
        Prim::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The result of an operation that gives a scalar, if it can be known.
pub fn fold(op: Op, overload: Prim, operands: &[u64]) -> Option<u64> {
    match (op, operands) {
        (Op::MakeDouble, &[low, high]) => Some(high << 32 | low),
        (Op::LegacyF16ToF32, &[half]) => Some(encode(Prim::F32, decode(Prim::F16, half))),
        (Op::LegacyF32ToF16, &[float]) => exact_half(decode(Prim::F32, float)),
        (Op::FAbs, &[bits]) => Some(bits & !(1 << (overload.bits() - 1))),
        _ if overload.is_float() => fold_float(op, overload, operands),
        _ => fold_integer(op, overload, operands),
    }
}

/// A field of the result of an operation that gives a record.
pub fn fold_field(op: Op, operands: &[u64], index: u32) -> Option<u64> {
    let both = match (op, operands) {
        (Op::SplitDouble, &[bits]) => bits,
        (Op::UAddc, &[a, b]) => a + b,
        _ => return None,
    };
    Some(both >> (32 * index) & u64::from(u32::MAX))
}

/// Hardware differs in how it rounds to a half, so only a value that needs no rounding is folded.
fn exact_half(value: f64) -> Option<u64> {
    let bits = encode(Prim::F16, value);
    (decode(Prim::F16, bits) == value).then_some(bits)
}

fn fold_integer(op: Op, prim: Prim, operands: &[u64]) -> Option<u64> {
    const NOT_FOUND: u64 = u32::MAX as u64;
    let unused = 64 - prim.bits();
    let signed = |bits: u64| (bits << unused) as i64 >> unused;
    let from_top = |bits: u64| match bits << unused {
        0 => NOT_FOUND,
        aligned => aligned.leading_zeros().into(),
    };
    Some(match (op, operands) {
        (Op::Bfrev, &[x]) => x.reverse_bits() >> unused,
        (Op::Countbits, &[x]) => x.count_ones().into(),
        (Op::FirstbitLo, &[0]) => NOT_FOUND,
        (Op::FirstbitLo, &[x]) => x.trailing_zeros().into(),
        (Op::FirstbitSHi, &[x]) if signed(x) < 0 => from_top(!x),
        (Op::FirstbitHi | Op::FirstbitSHi, &[x]) => from_top(x),
        (Op::IMax, &[x, y]) => signed(x).max(signed(y)) as u64,
        (Op::IMin, &[x, y]) => signed(x).min(signed(y)) as u64,
        (Op::UMax, &[x, y]) => x.max(y),
        (Op::UMin, &[x, y]) => x.min(y),
        (Op::IMad | Op::UMad, &[x, y, z]) => x.wrapping_mul(y).wrapping_add(z),
        _ => return None,
    })
}

fn fold_float(op: Op, prim: Prim, operands: &[u64]) -> Option<u64> {
    let operand = |index: usize| decode(prim, operands[index]);
    let rounded = |value| decode(prim, encode(prim, value));
    let x = operand(0);
    let result = match op {
        Op::IsNan => return Some(x.is_nan().into()),
        Op::IsInf => return Some(x.is_infinite().into()),
        Op::IsFinite => return Some(x.is_finite().into()),
        Op::IsNormal if prim == Prim::F16 => return Some(f16::from_f64(x).is_normal().into()),
        Op::IsNormal => return Some((x as f32).is_normal().into()),
        Op::Saturate if x > 0.0 => x.min(1.0),
        Op::Saturate => 0.0,
        Op::FMax | Op::FMin => extreme(op == Op::FMax, x, operand(1)),
        Op::FMad => rounded(x * operand(1)) + operand(2),
        Op::Fma => x.mul_add(operand(1), operand(2)),
        Op::Dot2 | Op::Dot3 | Op::Dot4 => {
            let length = operands.len() / 2;
            let products =
                (0..length).map(|index| rounded(operand(index) * operand(length + index)));
            products.reduce(|sum, product| rounded(sum + product))?
        }
        _ => function(op)?(x),
    };
    // The sign of a new NaN depends on the host.
    Some(encode(prim, if result.is_nan() { f64::NAN } else { result }))
}

/// A NaN gives way to the other operand. Of two zeros, the negative one is the lesser.
fn extreme(greatest: bool, x: f64, y: f64) -> f64 {
    if y.is_nan() || !x.is_nan() && x.total_cmp(&y).is_gt() == greatest { x } else { y }
}

/// `libm` gives the same bits on every host, which the standard library does not promise.
fn function(op: Op) -> Option<fn(f64) -> f64> {
    Some(match op {
        Op::Cos => libm::cos,
        Op::Sin => libm::sin,
        Op::Tan => libm::tan,
        Op::Acos => libm::acos,
        Op::Asin => libm::asin,
        Op::Atan => libm::atan,
        Op::Hcos => libm::cosh,
        Op::Hsin => libm::sinh,
        Op::Htan => libm::tanh,
        Op::Exp => libm::exp2,
        Op::Log => libm::log2,
        Op::Sqrt => f64::sqrt,
        Op::Rsqrt => |x| 1.0 / x.sqrt(),
        Op::Frc => |x| x - x.floor(),
        Op::RoundNearest => f64::round_ties_even,
        Op::RoundDown => f64::floor,
        Op::RoundUp => f64::ceil,
        Op::RoundTowardZero => f64::trunc,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn float(op: Op, operands: &[f64]) -> Option<f64> {
        let bits: Vec<_> = operands.iter().map(|&value| encode(Prim::F32, value)).collect();
        fold(op, Prim::F32, &bits).map(|bits| decode(Prim::F32, bits))
    }

    #[test]
    fn nan_gives_way_in_minimum_maximum_and_saturate() {
        assert_eq!(float(Op::FMax, &[f64::NAN, -2.0]), Some(-2.0));
        assert_eq!(float(Op::FMin, &[3.0, f64::NAN]), Some(3.0));
        assert_eq!(float(Op::FMin, &[3.0, 2.0]), Some(2.0));
        assert_eq!(float(Op::Saturate, &[f64::NAN]), Some(0.0));
    }

    #[test]
    fn high_bits_are_counted_from_the_top_of_their_type() {
        assert_eq!(fold(Op::FirstbitHi, Prim::I16, &[1]), Some(15));
        assert_eq!(fold(Op::FirstbitSHi, Prim::I32, &[0xffff_fffe]), Some(31));
        assert_eq!(fold(Op::FirstbitSHi, Prim::I32, &[0xffff_ffff]), Some(0xffff_ffff));
    }

    #[test]
    fn rounding_to_half_is_left_to_the_hardware() {
        let half = |value| fold(Op::LegacyF32ToF16, Prim::I32, &[encode(Prim::F32, value)]);
        assert_eq!(half(1.5), Some(0x3e00));
        assert_eq!(half(0.1), None);
    }
}
