//! The intrinsics that read a pixel shader's input again, at another place.

use hlsl_sema::hir::Intrinsic;

use crate::lower::{Leaves, Lowerer};
use crate::op::{Op, Prim};
use crate::{Builder, Cast, Kind, Value};

impl Lowerer<'_> {
    pub(super) fn evaluate_attribute(
        &mut self,
        intrinsic: Intrinsic,
        values: &[&[Value]],
    ) -> Leaves {
        let mut place: Leaves = values[1..].iter().copied().flatten().copied().collect();
        let op = match intrinsic {
            Intrinsic::EvaluateAttributeAtSample => Op::EvalSampleIndex,
            Intrinsic::EvaluateAttributeCentroid => Op::EvalCentroid,
            Intrinsic::EvaluateAttributeSnapped => Op::EvalSnapped,
            _ => {
                place[0] = self.b.cast(Cast::Trunc, place[0], Prim::I8);
                Op::AttributeAtVertex
            }
        };
        let evaluated = values[0].iter().map(|&value| read_again(&mut self.b, op, value, &place));
        evaluated.collect::<Option<_>>().unwrap_or_else(|| {
            let kind = if op == Op::AttributeAtVertex { "an" } else { "a floating-point" };
            let name = intrinsic.name();
            self.error(format!("`{name}` needs {kind} input of the pixel shader, unchanged"));
            values[0].into()
        })
    }
}

/// Follows `value` back to the inputs that it is, or is chosen among.
fn read_again(b: &mut Builder, op: Op, value: Value, place: &[Value]) -> Option<Value> {
    let mut operands: Leaves = b.operands(value).into();
    match (b.kind(value), &operands[..]) {
        (Kind::Op(Op::LoadInput, Some(prim)), _) if op.info().overloads.contains(&prim) => {
            operands.pop();
            operands.extend_from_slice(place);
            Some(b.op(op, prim, &operands))
        }
        (Kind::Select, &[condition, yes, no]) => {
            let (yes, no) = (read_again(b, op, yes, place)?, read_again(b, op, no, place)?);
            Some(b.select(condition, yes, no))
        }
        (Kind::Cast(cast @ (Cast::FpExt | Cast::FpTrunc)), &[source]) => {
            let source = read_again(b, op, source, place)?;
            Some(b.cast(cast, source, b.prim(value)))
        }
        _ => None,
    }
}
