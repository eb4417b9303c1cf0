//! The intrinsics that involve other lanes: waves, quads and barriers.

use hlsl_sema::hir::Intrinsic::{self, *};
use hlsl_sema::types::Scalar;
use smallvec::smallvec;

use crate::lower::Leaves;
use crate::op::Op;
use crate::{BinaryOp, Builder, Value};

/// `None` if the intrinsic is of another kind.
pub(super) fn evaluate(
    b: &mut Builder,
    intrinsic: Intrinsic,
    scalar: Scalar,
    arguments: &[&[Value]],
) -> Option<Leaves> {
    let flat = || arguments.iter().copied().flatten().copied().collect::<Leaves>();
    if let Some(mode) = barrier_mode(intrinsic) {
        let mode = b.u32(mode);
        b.op(Op::Barrier, None, &[mode]);
        return Some(Leaves::new());
    }
    if let Some(op) = without_overload(intrinsic) {
        return Some(smallvec![b.op(op, None, &flat())]);
    }
    if let Some((op, modes)) = by_component(intrinsic, scalar) {
        let mut operands: Leaves = arguments[0][..1].into();
        operands.extend(arguments[1..].iter().copied().flatten().copied());
        operands.extend(modes.into_iter().flatten().map(|mode| b.u8(mode)));
        return Some(arguments[0].iter().map(|&x| exchange(b, op, x, &mut operands)).collect());
    }
    Some(match (intrinsic, arguments) {
        (WaveActiveBallot, &[x]) => {
            let lanes = b.op(Op::WaveActiveBallot, None, x);
            b.fields(lanes, 4)
        }
        (WaveMatch, &[x]) => {
            let matches: Leaves = x.iter().map(|&x| b.apply(Op::WaveMatch, &[x])).collect();
            let word = |index| {
                let words: Leaves = matches.iter().map(|&lanes| b.extract(lanes, index)).collect();
                b.reduce(BinaryOp::And, &words)
            };
            (0..4).map(word).collect()
        }
        _ => return None,
    })
}

/// Shader model 6.7 brought an operation for it.
pub(super) fn quad_vote(b: &mut Builder, all: bool, x: Value, has_operation: bool) -> Value {
    if has_operation {
        let mode = b.u8(all.into());
        return b.apply(Op::QuadVote, &[x, mode]);
    }
    let own = b.widened(x);
    let [across, down, diagonal] = [0, 1, 2].map(|neighbour| {
        let neighbour = b.u8(neighbour);
        b.apply(Op::QuadOp, &[own, neighbour])
    });
    let vote =
        b.reduce(if all { BinaryOp::And } else { BinaryOp::Or }, &[across, down, diagonal, own]);
    b.is_nonzero(vote)
}

fn barrier_mode(intrinsic: Intrinsic) -> Option<u32> {
    const SYNC: u32 = 1;
    const DEVICE: u32 = 2;
    const GROUP: u32 = 8;
    Some(match intrinsic {
        AllMemoryBarrier => DEVICE | GROUP,
        AllMemoryBarrierWithGroupSync => DEVICE | GROUP | SYNC,
        DeviceMemoryBarrier => DEVICE,
        DeviceMemoryBarrierWithGroupSync => DEVICE | SYNC,
        GroupMemoryBarrier => GROUP,
        GroupMemoryBarrierWithGroupSync => GROUP | SYNC,
        _ => return None,
    })
}

/// The operation that takes the arguments as they are.
fn without_overload(intrinsic: Intrinsic) -> Option<Op> {
    Some(match intrinsic {
        WaveActiveAllTrue => Op::WaveAllTrue,
        WaveActiveAnyTrue => Op::WaveAnyTrue,
        WaveActiveCountBits => Op::WaveAllBitCount,
        WaveGetLaneCount => Op::WaveGetLaneCount,
        WaveGetLaneIndex => Op::WaveGetLaneIndex,
        WaveIsFirstLane => Op::WaveIsFirstLane,
        WaveMultiPrefixCountBits => Op::WaveMultiPrefixBitCount,
        WavePrefixCountBits => Op::WavePrefixBitCount,
        _ => return None,
    })
}

/// The operation for each component of the first argument, and the constants that end its operands.
fn by_component(intrinsic: Intrinsic, scalar: Scalar) -> Option<(Op, [Option<u8>; 2])> {
    let unsigned = Some(scalar.is_unsigned_integer().into());
    let (op, kind, sign) = match intrinsic {
        QuadReadAcrossX => (Op::QuadOp, Some(0), None),
        QuadReadAcrossY => (Op::QuadOp, Some(1), None),
        QuadReadAcrossDiagonal => (Op::QuadOp, Some(2), None),
        QuadReadLaneAt => (Op::QuadReadLaneAt, None, None),
        WaveActiveAllEqual => (Op::WaveActiveAllEqual, None, None),
        WaveActiveBitAnd => (Op::WaveActiveBit, Some(0), None),
        WaveActiveBitOr => (Op::WaveActiveBit, Some(1), None),
        WaveActiveBitXor => (Op::WaveActiveBit, Some(2), None),
        WaveActiveSum => (Op::WaveActiveOp, Some(0), unsigned),
        WaveActiveProduct => (Op::WaveActiveOp, Some(1), unsigned),
        WaveActiveMin => (Op::WaveActiveOp, Some(2), unsigned),
        WaveActiveMax => (Op::WaveActiveOp, Some(3), unsigned),
        WaveMultiPrefixSum => (Op::WaveMultiPrefixOp, Some(0), unsigned),
        WaveMultiPrefixBitAnd => (Op::WaveMultiPrefixOp, Some(1), Some(0)),
        WaveMultiPrefixBitOr => (Op::WaveMultiPrefixOp, Some(2), Some(0)),
        WaveMultiPrefixBitXor => (Op::WaveMultiPrefixOp, Some(3), Some(0)),
        WaveMultiPrefixProduct => (Op::WaveMultiPrefixOp, Some(4), unsigned),
        WavePrefixSum => (Op::WavePrefixOp, Some(0), unsigned),
        WavePrefixProduct => (Op::WavePrefixOp, Some(1), unsigned),
        WaveReadLaneAt => (Op::WaveReadLaneAt, None, None),
        WaveReadLaneFirst => (Op::WaveReadLaneFirst, None, None),
        _ => return None,
    };
    Some((op, [kind, sign]))
}

/// Applies `op` with `x` as the first operand. A `bool` travels as a word where it must.
fn exchange(b: &mut Builder, op: Op, x: Value, operands: &mut [Value]) -> Value {
    let fits = op.info().overloads.contains(&b.prim(x));
    operands[0] = if fits { x } else { b.widened(x) };
    let result = b.apply(op, operands);
    if fits { result } else { b.is_nonzero(result) }
}
