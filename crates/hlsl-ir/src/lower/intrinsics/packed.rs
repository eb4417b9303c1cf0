//! The intrinsics that work on numbers packed into words, or spread over several.

use hlsl_sema::hir::Intrinsic::{self, *};
use smallvec::smallvec;

use crate::lower::Leaves;
use crate::op::{Op, Prim};
use crate::{BinaryOp, Builder, Cast, Value};

/// `None` if the intrinsic is of another kind.
pub(super) fn evaluate(
    b: &mut Builder,
    intrinsic: Intrinsic,
    arguments: &[&[Value]],
) -> Option<Leaves> {
    Some(match (intrinsic, arguments) {
        (AddUint64, &[x, y]) => {
            x.chunks(2).zip(y.chunks(2)).flat_map(|(x, y)| add_with_carry(b, x, y)).collect()
        }
        (ColorToUByte4, &[&[red, green, blue, alpha]]) => {
            // A little over 255, so that truncation gives back the byte that a channel came from.
            let byte = |channel| {
                let scaled = b.scaled(channel, 255.001953);
                b.cast(Cast::FpToSi, scaled, Prim::I32)
            };
            [blue, green, red, alpha].into_iter().map(byte).collect()
        }
        (Dot2Add, &[x, y, &[sum]]) => {
            smallvec![b.apply(Op::Dot2AddHalf, &[sum, x[0], x[1], y[0], y[1]])]
        }
        (Dot4AddI8Packed, &[&[x], &[y], &[sum]]) => {
            smallvec![b.apply(Op::Dot4AddI8Packed, &[sum, x, y])]
        }
        (Dot4AddU8Packed, &[&[x], &[y], &[sum]]) => {
            smallvec![b.apply(Op::Dot4AddU8Packed, &[sum, x, y])]
        }
        (Msad4, &[&[reference], &[low, high], sums]) => {
            let compare = |(skipped, &sum)| {
                let window = bytes_from(b, low, high, skipped);
                b.apply(Op::Msad, &[reference, window, sum])
            };
            (0..).zip(sums).map(compare).collect()
        }
        (PackS8 | PackU8, &[x]) => pack(b, 0, x),
        (PackClampU8, &[x]) => pack(b, 1, x),
        (PackClampS8, &[x]) => pack(b, 2, x),
        (UnpackU8U16, &[&[x]]) => unpack(b, false, Prim::I16, x),
        (UnpackU8U32, &[&[x]]) => unpack(b, false, Prim::I32, x),
        (UnpackS8S16, &[&[x]]) => unpack(b, true, Prim::I16, x),
        (UnpackS8S32, &[&[x]]) => unpack(b, true, Prim::I32, x),
        _ => return None,
    })
}

/// Each operand is its low word, then its high word.
fn add_with_carry(b: &mut Builder, x: &[Value], y: &[Value]) -> [Value; 2] {
    let sum = b.apply(Op::UAddc, &[x[0], y[0]]);
    let [low, carry] = [0, 1].map(|index| b.extract(sum, index));
    let carry = b.widened(carry);
    [low, b.reduce(BinaryOp::Add, &[x[1], y[1], carry])]
}

/// Four bytes out of eight.
fn bytes_from(b: &mut Builder, low: Value, high: Value, skipped: u64) -> Value {
    if skipped == 0 {
        return low;
    }
    let low = b.with_constant(BinaryOp::LShr, low, 8 * skipped);
    let high = b.with_constant(BinaryOp::Shl, high, 32 - 8 * skipped);
    b.binary(BinaryOp::Or, low, high)
}

/// The mode truncates (0), or clamps to unsigned (1) or signed (2) bytes.
fn pack(b: &mut Builder, mode: u8, x: &[Value]) -> Leaves {
    let mode = b.u8(mode);
    smallvec![b.op(Op::Pack4x8, b.prim(x[0]), &[mode, x[0], x[1], x[2], x[3]])]
}

fn unpack(b: &mut Builder, signed: bool, to: Prim, x: Value) -> Leaves {
    let mode = b.u8(signed.into());
    let bytes = b.op(Op::Unpack4x8, to, &[mode, x]);
    b.fields(bytes, 4)
}
