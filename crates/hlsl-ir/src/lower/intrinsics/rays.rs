//! What a ray-tracing shader can ask about its ray, and the methods of a ray query.

use hlsl_sema::hir::{Intrinsic, QueryMethod};
use smallvec::smallvec;

use super::vectors::transpose;
use crate::lower::Leaves;
use crate::op::{Op, Prim, Slot};
use crate::{Builder, Value};

/// An operation, and whether the matrix that it gives is wanted transposed.
pub(super) type Getter = (Op, bool);

pub(super) fn system_value(intrinsic: Intrinsic) -> Option<Getter> {
    use Intrinsic::*;
    let op = match intrinsic {
        AcceptHitAndEndSearch => Op::AcceptHitAndEndSearch,
        DispatchRaysDimensions => Op::DispatchRaysDimensions,
        DispatchRaysIndex => Op::DispatchRaysIndex,
        GeometryIndex => Op::GeometryIndex,
        HitKind => Op::HitKind,
        IgnoreHit => Op::IgnoreHit,
        InstanceId => Op::InstanceId,
        InstanceIndex => Op::InstanceIndex,
        ObjectRayDirection => Op::ObjectRayDirection,
        ObjectRayOrigin => Op::ObjectRayOrigin,
        ObjectToWorld | ObjectToWorld3x4 | ObjectToWorld4x3 => Op::ObjectToWorld,
        PrimitiveIndex => Op::PrimitiveIndex,
        RayFlags => Op::RayFlags,
        RayTCurrent => Op::RayTCurrent,
        RayTMin => Op::RayTMin,
        WorldRayDirection => Op::WorldRayDirection,
        WorldRayOrigin => Op::WorldRayOrigin,
        WorldToObject | WorldToObject3x4 | WorldToObject4x3 => Op::WorldToObject,
        _ => return None,
    };
    Some((op, matches!(intrinsic, ObjectToWorld4x3 | WorldToObject4x3)))
}

pub(super) fn query_method(method: QueryMethod) -> Getter {
    use QueryMethod::*;
    let op = match method {
        Abort => Op::QueryAbort,
        CandidateGeometryIndex => Op::QueryCandidateGeometryIndex,
        CandidateInstanceContributionToHitGroupIndex => {
            Op::QueryCandidateInstanceContributionToHitGroupIndex
        }
        CandidateInstanceId => Op::QueryCandidateInstanceId,
        CandidateInstanceIndex => Op::QueryCandidateInstanceIndex,
        CandidateObjectRayDirection => Op::QueryCandidateObjectRayDirection,
        CandidateObjectRayOrigin => Op::QueryCandidateObjectRayOrigin,
        CandidateObjectToWorld3x4 | CandidateObjectToWorld4x3 => Op::QueryCandidateObjectToWorld3x4,
        CandidatePrimitiveIndex => Op::QueryCandidatePrimitiveIndex,
        CandidateProceduralPrimitiveNonOpaque => Op::QueryCandidateProceduralPrimitiveNonOpaque,
        CandidateTriangleBarycentrics => Op::QueryCandidateTriangleBarycentrics,
        CandidateTriangleFrontFace => Op::QueryCandidateTriangleFrontFace,
        CandidateTriangleRayT => Op::QueryCandidateTriangleRayT,
        CandidateType => Op::QueryCandidateType,
        CandidateWorldToObject3x4 | CandidateWorldToObject4x3 => Op::QueryCandidateWorldToObject3x4,
        CommitNonOpaqueTriangleHit => Op::QueryCommitNonOpaqueTriangleHit,
        CommitProceduralPrimitiveHit => Op::QueryCommitProceduralPrimitiveHit,
        CommittedGeometryIndex => Op::QueryCommittedGeometryIndex,
        CommittedInstanceContributionToHitGroupIndex => {
            Op::QueryCommittedInstanceContributionToHitGroupIndex
        }
        CommittedInstanceId => Op::QueryCommittedInstanceId,
        CommittedInstanceIndex => Op::QueryCommittedInstanceIndex,
        CommittedObjectRayDirection => Op::QueryCommittedObjectRayDirection,
        CommittedObjectRayOrigin => Op::QueryCommittedObjectRayOrigin,
        CommittedObjectToWorld3x4 | CommittedObjectToWorld4x3 => Op::QueryCommittedObjectToWorld3x4,
        CommittedPrimitiveIndex => Op::QueryCommittedPrimitiveIndex,
        CommittedRayT => Op::QueryCommittedRayT,
        CommittedStatus => Op::QueryCommittedStatus,
        CommittedTriangleBarycentrics => Op::QueryCommittedTriangleBarycentrics,
        CommittedTriangleFrontFace => Op::QueryCommittedTriangleFrontFace,
        CommittedWorldToObject3x4 | CommittedWorldToObject4x3 => Op::QueryCommittedWorldToObject3x4,
        Proceed => Op::QueryProceed,
        RayFlags => Op::QueryRayFlags,
        RayTMin => Op::QueryRayTMin,
        TraceRayInline => Op::QueryTraceRayInline,
        WorldRayDirection => Op::QueryWorldRayDirection,
        WorldRayOrigin => Op::QueryWorldRayOrigin,
    };
    let is_transposed = matches!(
        method,
        CandidateObjectToWorld4x3
            | CandidateWorldToObject4x3
            | CommittedObjectToWorld4x3
            | CommittedWorldToObject4x3
    );
    (op, is_transposed)
}

/// Calls the operation for each of `count` components. What it takes beyond `given` is the
/// component's column, or its row and column.
pub(super) fn get(
    b: &mut Builder,
    (op, is_transposed): Getter,
    given: &[Value],
    count: u8,
) -> Leaves {
    const COLUMNS: u8 = 4;
    let overload = op.info().overloads.first().copied();
    if op.result() == Slot::Void {
        b.op(op, overload, given);
        return smallvec![];
    }
    let component = |index: u8| {
        let place = op.operands()[given.len()..].iter().map(|&slot| match slot {
            Slot::Fixed(Prim::I8) => b.u8(index % COLUMNS),
            _ => b.u32((index / COLUMNS).into()),
        });
        let operands: Leaves = given.iter().copied().chain(place).collect();
        b.op(op, overload, &operands)
    };
    let components: Leaves = (0..count).map(component).collect();
    if is_transposed { transpose(&components, COLUMNS.into()) } else { components }
}
