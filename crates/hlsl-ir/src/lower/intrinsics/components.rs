//! The intrinsics that treat each component alone. The expansions are DXC's, so that results agree
//! with its own to the last bit.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use hlsl_sema::hir::Intrinsic::{self, *};
use hlsl_sema::types::Scalar;

use super::arithmetic::by_kind;
use crate::op::{Op, Prim};
use crate::{BinaryOp, Builder, Cast, Predicate, Value};

/// The operation that is the whole of an intrinsic.
fn operation(intrinsic: Intrinsic, scalar: Scalar) -> Option<Op> {
    Some(match intrinsic {
        Abs if scalar.is_float() => Op::FAbs,
        Acos => Op::Acos,
        Asin => Op::Asin,
        Atan => Op::Atan,
        Ceil => Op::RoundUp,
        Cos => Op::Cos,
        Cosh => Op::Hcos,
        CountBits => Op::Countbits,
        Ddx | DdxCoarse => Op::DerivCoarseX,
        DdxFine => Op::DerivFineX,
        Ddy | DdyCoarse => Op::DerivCoarseY,
        DdyFine => Op::DerivFineY,
        Exp2 => Op::Exp,
        FirstBitLow => Op::FirstbitLo,
        Floor => Op::RoundDown,
        Fma => Op::Fma,
        Frac => Op::Frc,
        Log2 => Op::Log,
        Mad => by_kind(scalar, Op::FMad, Op::IMad, Op::UMad),
        Max => by_kind(scalar, Op::FMax, Op::IMax, Op::UMax),
        Min => by_kind(scalar, Op::FMin, Op::IMin, Op::UMin),
        ReverseBits => Op::Bfrev,
        Round => Op::RoundNearest,
        Rsqrt => Op::Rsqrt,
        Saturate => Op::Saturate,
        Sin => Op::Sin,
        Sinh => Op::Hsin,
        Sqrt => Op::Sqrt,
        Tan => Op::Tan,
        Tanh => Op::Htan,
        Trunc => Op::RoundTowardZero,
        _ => return None,
    })
}

/// One component of the result, from that component of each argument.
pub(super) fn component(
    b: &mut Builder,
    intrinsic: Intrinsic,
    scalar: Scalar,
    arguments: &[Value],
) -> Value {
    if let Some(op) = operation(intrinsic, scalar) {
        return b.apply(op, arguments);
    }
    if let Some(constant) = exactly(b, intrinsic, arguments) {
        return constant;
    }
    match (intrinsic, arguments) {
        (_, &[x]) => of_one(b, intrinsic, scalar, x),
        (_, &[x, y]) => of_two(b, intrinsic, x, y),
        (Clamp, &[x, least, greatest]) => {
            let raised = component(b, Max, scalar, &[x, least]);
            component(b, Min, scalar, &[raised, greatest])
        }
        (Lerp, &[from, to, amount]) => {
            let distance = b.minus(to, from);
            let step = b.times(amount, distance);
            b.plus(from, step)
        }
        (SmoothStep, &[from, to, x]) => smooth_step(b, from, to, x),
        _ => unreachable!("{intrinsic:?} does not work by component"),
    }
}

/// Constants get the true value and not the expansion's, as in DXC: `pow(5, 3)` is 125, and
/// `pow(-2, 3)` is a number.
fn exactly(b: &mut Builder, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Value> {
    let constant = |index: usize| b.float_value(arguments[index]);
    let result = match intrinsic {
        Atan2 => libm::atan2(constant(0)?, constant(1)?),
        Exp => libm::exp(constant(0)?),
        Log => libm::log(constant(0)?),
        Log10 => libm::log10(constant(0)?),
        Pow => libm::pow(constant(0)?, constant(1)?),
        _ => return None,
    };
    (!result.is_nan()).then(|| b.like(arguments[0], result))
}

fn of_one(b: &mut Builder, intrinsic: Intrinsic, scalar: Scalar, x: Value) -> Value {
    match intrinsic {
        Abs if scalar.is_signed_integer() => {
            let zero = b.zero(b.prim(x));
            let negated = b.minus(zero, x);
            b.apply(Op::IMax, &[x, negated])
        }
        Abs => x,
        AsFloat => b.cast(Cast::Bitcast, x, Prim::F32),
        AsFloat16 => b.cast(Cast::Bitcast, x, Prim::F16),
        AsInt | AsUint => b.cast(Cast::Bitcast, x, Prim::I32),
        AsInt16 | AsUint16 => b.cast(Cast::Bitcast, x, Prim::I16),
        // A status is made a truth value as soon as it is read.
        CheckAccessFullyMapped => b.is_nonzero(x),
        Degrees => b.scaled(x, 180.0 / PI),
        Radians => b.scaled(x, PI / 180.0),
        Exp => {
            let exponent = b.scaled(x, LOG2_E);
            b.apply(Op::Exp, &[exponent])
        }
        Log | Log10 => {
            let log2 = b.apply(Op::Log, &[x]);
            b.scaled(log2, if intrinsic == Log { LN_2 } else { LOG10_2 })
        }
        F16ToF32 => b.op(Op::LegacyF16ToF32, None, &[x]),
        F32ToF16 => b.op(Op::LegacyF32ToF16, None, &[x]),
        FirstBitHigh => first_bit_high(b, scalar, x),
        Fwidth => {
            let [across, down] = [Op::DerivCoarseX, Op::DerivCoarseY].map(|op| {
                let difference = b.apply(op, &[x]);
                b.apply(Op::FAbs, &[difference])
            });
            b.plus(across, down)
        }
        IsFinite => classify(b, Op::IsFinite, x),
        IsInf => classify(b, Op::IsInf, x),
        IsNan => classify(b, Op::IsNan, x),
        IsNormal if scalar == Scalar::Half => is_normal_half(b, x),
        IsNormal => classify(b, Op::IsNormal, x),
        NonUniformResourceIndex => b.non_uniform(x),
        Rcp => {
            let one = b.like(x, 1.0);
            b.binary(BinaryOp::FDiv, one, x)
        }
        Sign => sign(b, scalar, x),
        _ => unreachable!("{intrinsic:?} does not work by component"),
    }
}

fn of_two(b: &mut Builder, intrinsic: Intrinsic, x: Value, y: Value) -> Value {
    match intrinsic {
        And => b.binary(BinaryOp::And, x, y),
        Or => b.binary(BinaryOp::Or, x, y),
        AsDouble => b.op(Op::MakeDouble, Prim::F64, &[x, y]),
        Atan2 => angle(b, x, y),
        Fmod => remainder(b, x, y),
        Ldexp => {
            let factor = b.apply(Op::Exp, &[y]);
            b.times(factor, x)
        }
        Pow => power(b, x, y),
        Step => {
            let is_below = b.compare(Predicate::FOlt, y, x);
            let [zero, one] = [0.0, 1.0].map(|level| b.like(x, level));
            b.select(is_below, zero, one)
        }
        _ => unreachable!("{intrinsic:?} does not work by component"),
    }
}

/// One component of each of the two results of an intrinsic that has `out` parameters.
pub(super) fn two_results(b: &mut Builder, intrinsic: Intrinsic, x: Value) -> [Value; 2] {
    match intrinsic {
        AsUint => {
            let halves = b.apply(Op::SplitDouble, &[x]);
            [0, 1].map(|index| b.extract(halves, index))
        }
        Frexp => mantissa_and_exponent(b, x),
        Modf => {
            let whole = b.apply(Op::RoundTowardZero, &[x]);
            [b.minus(x, whole), whole]
        }
        SinCos => [Op::Sin, Op::Cos].map(|op| b.apply(op, &[x])),
        _ => unreachable!("{intrinsic:?} has one result"),
    }
}

/// Drivers need not have the 16-bit overloads before shader model 6.9.
fn classify(b: &mut Builder, op: Op, x: Value) -> Value {
    let wide = b.cast(Cast::FpExt, x, Prim::F32);
    b.apply(op, &[wide])
}

fn is_normal_half(b: &mut Builder, x: Value) -> Value {
    const EXPONENT: u64 = 0x7c00;
    let bits = b.cast(Cast::Bitcast, x, Prim::I16);
    let exponent = b.with_constant(BinaryOp::And, bits, EXPONENT);
    let differs = [0, EXPONENT].map(|extreme| {
        let extreme = b.constant(Prim::I16, extreme);
        b.compare(Predicate::Ne, exponent, extreme)
    });
    b.reduce(BinaryOp::And, &differs)
}

/// DXIL counts from the highest bit, and HLSL from the lowest.
fn first_bit_high(b: &mut Builder, scalar: Scalar, x: Value) -> Value {
    let op = if scalar.is_signed_integer() { Op::FirstbitSHi } else { Op::FirstbitHi };
    let from_top = b.apply(op, &[x]);
    let (top, none) = (b.u32(scalar.bits() - 1), b.i32(-1));
    let from_bottom = b.minus(top, from_top);
    let is_none = b.compare(Predicate::Eq, from_top, none);
    b.select(is_none, none, from_bottom)
}

fn sign(b: &mut Builder, scalar: Scalar, x: Value) -> Value {
    use Predicate::*;
    let [above, below] = by_kind(scalar, [FOgt, FOlt], [Sgt, Slt], [Ne, Ult]).map(|predicate| {
        let holds = b.compare_to_zero(predicate, x);
        b.widened(holds)
    });
    b.minus(above, below)
}

fn angle(b: &mut Builder, y: Value, x: Value) -> Value {
    use Predicate::*;
    let slope = b.binary(BinaryOp::FDiv, y, x);
    let principal = b.apply(Op::Atan, &[slope]);
    let [pi, up, down] = [PI, FRAC_PI_2, -FRAC_PI_2].map(|angle| b.like(x, angle));
    let (second, third) = (b.plus(principal, pi), b.minus(principal, pi));
    let cases = [(FOlt, FOge, second), (FOlt, FOlt, third), (FOeq, FOlt, down), (FOeq, FOge, up)];
    cases.into_iter().fold(principal, |otherwise, (of_x, of_y, angle)| {
        let both = [b.compare_to_zero(of_x, x), b.compare_to_zero(of_y, y)];
        let applies = b.reduce(BinaryOp::And, &both);
        b.select(applies, angle, otherwise)
    })
}

fn remainder(b: &mut Builder, x: Value, y: Value) -> Value {
    let quotient = b.binary(BinaryOp::FDiv, x, y);
    let negated = b.float_negate(quotient);
    let is_positive = b.compare(Predicate::FOge, quotient, negated);
    let size = b.apply(Op::FAbs, &[quotient]);
    let fraction = b.apply(Op::Frc, &[size]);
    let negative = b.float_negate(fraction);
    let signed = b.select(is_positive, fraction, negative);
    b.times(signed, y)
}

pub(super) fn power(b: &mut Builder, base: Value, exponent: Value) -> Value {
    if b.float_value(exponent) == Some(2.0) {
        return b.times(base, base);
    }
    let logarithm = b.apply(Op::Log, &[base]);
    let product = b.times(logarithm, exponent);
    b.apply(Op::Exp, &[product])
}

fn smooth_step(b: &mut Builder, from: Value, to: Value, x: Value) -> Value {
    let (range, offset) = (b.minus(to, from), b.minus(x, from));
    let ratio = b.binary(BinaryOp::FDiv, offset, range);
    let t = b.apply(Op::Saturate, &[ratio]);
    let twice = b.scaled(t, 2.0);
    let rest = b.taken_from(3.0, twice);
    let once = b.times(t, rest);
    b.times(t, once)
}

/// The mantissa has no sign, as with DXC and FXC.
fn mantissa_and_exponent(b: &mut Builder, x: Value) -> [Value; 2] {
    const EXPONENT: u64 = 0x7f80_0000;
    const FRACTION: u64 = 0x007f_ffff;
    const ONE_HALF: u64 = 0x3f00_0000;
    let is_nonzero = b.is_nonzero(x);
    let kept = b.cast(Cast::SExt, is_nonzero, Prim::I32);
    let bits = b.cast(Cast::Bitcast, x, Prim::I32);

    let biased = b.with_constant(BinaryOp::And, bits, EXPONENT);
    let unbiased = b.with_constant(BinaryOp::Sub, biased, ONE_HALF);
    let shifted = b.binary(BinaryOp::And, unbiased, kept);
    let exponent = b.with_constant(BinaryOp::AShr, shifted, FRACTION.count_ones().into());

    let fraction = b.with_constant(BinaryOp::And, bits, FRACTION);
    let scaled = b.with_constant(BinaryOp::Or, fraction, ONE_HALF);
    let mantissa = b.binary(BinaryOp::And, scaled, kept);
    [b.cast(Cast::Bitcast, mantissa, Prim::F32), b.cast(Cast::SiToFp, exponent, Prim::F32)]
}
