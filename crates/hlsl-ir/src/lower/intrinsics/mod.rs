//! Lowers the intrinsic functions and the methods of ray queries.

mod arithmetic;
mod components;
mod helper_lanes;
mod interpolants;
mod packed;
mod rays;
mod tessellation;
mod vectors;
mod wave;

use hlsl_sema::Version;
use hlsl_sema::hir::{ExprId, Intrinsic, QueryMethod};
use hlsl_sema::types::{Scalar, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::{Leaves, Lowerer};
use crate::op::{Op, Prim};
use crate::{BinaryOp, Predicate, Value};
use tessellation::{Rule, Tessellator};
pub(super) use vectors::transpose;

impl Lowerer<'_> {
    pub(in crate::lower) fn intrinsic(
        &mut self,
        call: ExprId,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
    ) -> Leaves {
        use Intrinsic::*;
        if let Some(rule) = Rule::of(intrinsic) {
            self.process_tess_factors(intrinsic, rule, arguments);
            return Leaves::new();
        }
        match (intrinsic, arguments) {
            (Frexp | Modf | SinCos, &[x, ref outputs @ ..]) | (AsUint, &[x, ref outputs @ ..])
                if !outputs.is_empty() =>
            {
                self.with_two_results(intrinsic, x, outputs)
            }
            (CallShader, _) => self.with_payload(Op::CallShader, arguments, true),
            (DispatchMesh, _) => self.with_payload(Op::DispatchMesh, arguments, false),
            (ReportHit, _) => self.with_payload(Op::ReportHit, arguments, false),
            (TraceRay, _) => self.with_payload(Op::TraceRay, arguments, true),
            _ => {
                let values = self.each_value(arguments);
                let values: SmallVec<[&[Value]; 3]> = values.iter().map(|v| &v[..]).collect();
                self.of_values(call, intrinsic, arguments, &values)
            }
        }
    }

    pub(in crate::lower) fn query(
        &mut self,
        call: ExprId,
        method: QueryMethod,
        arguments: &[ExprId],
    ) -> Leaves {
        let operands = self.each_value(arguments).concat();
        let count = self.types.leaf_count(self.ty(call)) as u8;
        rays::get(&mut self.b, rays::query_method(method), &operands, count)
    }

    pub(in crate::lower) fn new_ray_query(&mut self, flags: u32) -> Value {
        let flags = self.b.u32(flags);
        self.b.op(Op::AllocateRayQuery, None, &[flags])
    }

    /// Evaluates a call's arguments from right to left, and comes back to its place in the source.
    fn each_value(&mut self, arguments: &[ExprId]) -> SmallVec<[Leaves; 3]> {
        let span = self.b.span;
        let mut values: SmallVec<_> = arguments.iter().rev().map(|&it| self.value(it)).collect();
        values.reverse();
        self.b.span = span;
        values
    }

    fn of_values(
        &mut self,
        call: ExprId,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
        values: &[&[Value]],
    ) -> Leaves {
        use Intrinsic::*;
        let first = arguments.first().map(|&first| self.ty(first));
        let scalar = first.and_then(|ty| self.types.scalar(ty)).unwrap_or(Scalar::UInt);
        let b = &mut self.b;
        match (intrinsic, values) {
            (AddUint64, &[x, _]) if x.len() % 2 != 0 => {
                self.error("`AddUint64` takes `uint2` or `uint4`: pairs of a low and a high word");
                x.into()
            }
            (Dot2Add, &[x, _, sum]) if b.prim(x[0]) != Prim::F16 => {
                self.error("`dot2add` needs -enable-16bit-types");
                sum.into()
            }
            (Barrier, &[&[memory], &[semantics]]) => {
                let is_handle = b.ty(memory) == crate::Type::Handle;
                let op =
                    if is_handle { Op::BarrierByMemoryHandle } else { Op::BarrierByMemoryType };
                b.op(op, None, &[memory, semantics]);
                Leaves::new()
            }
            (Clip, &[x]) => {
                let below: Leaves =
                    x.iter().map(|&x| b.compare_to_zero(Predicate::FOlt, x)).collect();
                let any = b.reduce(BinaryOp::Or, &below);
                self.discard_if(any);
                Leaves::new()
            }
            (
                EvaluateAttributeAtSample
                | EvaluateAttributeCentroid
                | EvaluateAttributeSnapped
                | GetAttributeAtVertex,
                _,
            ) => self.evaluate_attribute(intrinsic, values),
            (GetRenderTargetSampleCount, _) => {
                smallvec![b.op(Op::RenderTargetGetSampleCount, None, &[])]
            }
            (GetRenderTargetSamplePosition, &[index]) => {
                let position = b.op(Op::RenderTargetGetSamplePosition, None, index);
                b.fields(position, 2)
            }
            (IsHelperLane, _) => smallvec![self.is_helper_lane()],
            (Mul, &[left, right]) => self.multiply(scalar, arguments, left, right),
            (QuadAll | QuadAny, &[&[x]]) => {
                smallvec![wave::quad_vote(b, intrinsic == QuadAll, x, self.model.minor >= 7)]
            }
            (SetMeshOutputCounts, &[&[vertices], &[primitives]]) => {
                b.op(Op::SetMeshOutputCounts, None, &[vertices, primitives]);
                Leaves::new()
            }
            (Transpose, &[matrix]) => {
                let (_, columns) = first.and_then(|ty| self.types.shape(ty)).expect("a matrix");
                transpose(matrix, columns.into())
            }
            _ => self.by_table(call, intrinsic, scalar, values),
        }
    }

    /// `scalar` is that of the first argument.
    fn by_table(
        &mut self,
        call: ExprId,
        intrinsic: Intrinsic,
        scalar: Scalar,
        values: &[&[Value]],
    ) -> Leaves {
        let count = self.types.leaf_count(self.ty(call)) as u8;
        let (b, is_like_fxc) = (&mut self.b, self.program.options.version == Version::V2016);
        vectors::evaluate(b, intrinsic, scalar, values)
            .or_else(|| {
                (is_like_fxc && intrinsic == Intrinsic::Pow)
                    .then(|| vectors::whole_power(b, values[0], values[1]))?
            })
            .or_else(|| packed::evaluate(b, intrinsic, values))
            .or_else(|| wave::evaluate(b, intrinsic, scalar, values))
            .or_else(|| Some(rays::get(b, rays::system_value(intrinsic)?, &[], count)))
            .unwrap_or_else(|| {
                let component = |index| {
                    let operands: Leaves = values.iter().map(|value| value[index]).collect();
                    components::component(b, intrinsic, scalar, &operands)
                };
                (0..count.into()).map(component).collect()
            })
    }

    fn multiply(
        &mut self,
        scalar: Scalar,
        arguments: &[ExprId],
        left: &[Value],
        right: &[Value],
    ) -> Leaves {
        let types = [0, 1].map(|side| self.types[self.ty(arguments[side])]);
        let b = &mut self.b;
        match types {
            [Type::Matrix { columns, .. }, Type::Matrix { .. } | Type::Vector(..)]
            | [Type::Vector(_, columns), Type::Matrix { .. }] => {
                vectors::product(b, scalar, left, right, columns.into())
            }
            [Type::Vector(..), Type::Vector(..)] => smallvec![vectors::dot(b, scalar, left, right)],
            _ if left.len() == 1 => vectors::scale(b, right, left[0]),
            _ => vectors::scale(b, left, right[0]),
        }
    }

    /// The results that have no `out` parameter come first, and are returned.
    fn with_two_results(&mut self, intrinsic: Intrinsic, x: ExprId, outputs: &[ExprId]) -> Leaves {
        let values = self.each_value(&[x]).remove(0);
        let pairs = values.iter().map(|&x| components::two_results(&mut self.b, intrinsic, x));
        let (first, second): (Leaves, Leaves) =
            pairs.map(|[first, second]| (first, second)).unzip();
        let ty = match intrinsic {
            Intrinsic::AsUint => self.types.with_scalar(self.ty(x), Scalar::UInt),
            _ => self.ty(x),
        };
        for (&output, result) in outputs.iter().zip(&[&first, &second][2 - outputs.len()..]) {
            let place = self.place(output);
            self.write_converted(&place, result, ty);
        }
        if outputs.len() == 1 { first } else { Leaves::new() }
    }

    /// An operation whose last operand points to a struct.
    fn with_payload(&mut self, op: Op, arguments: &[ExprId], is_changed: bool) -> Leaves {
        let (&payload, others) = arguments.split_last().expect("there is a payload");
        let span = self.b.span;
        let mut operands = self.each_value(others).concat();
        let loan = self.lend(payload);
        operands.push(loan.pointer);
        self.b.span = span;
        let result = self.b.op(op, None, &operands);
        if is_changed {
            self.give_back(loan);
        }
        if op == Op::ReportHit { smallvec![result] } else { Leaves::new() }
    }

    fn process_tess_factors(&mut self, intrinsic: Intrinsic, rule: Rule, arguments: &[ExprId]) {
        let (inputs, outputs) = arguments.split_at(2);
        let partitioning = self.port_function.and_then(|(entry, _)| entry.attributes.partitioning);
        let Some(partitioning) = partitioning else {
            return self.error(format!("`{}` needs a hull shader", intrinsic.name()));
        };
        let inputs = self.each_value(inputs);
        let mut tessellator = Tessellator { b: &mut self.b, partitioning };
        for (&output, result) in
            outputs.iter().zip(tessellator.process(rule, &inputs[0], &inputs[1]))
        {
            let place = self.place(output);
            let ty = TypeId::scalar_or_vector(Scalar::Float, result.len() as u8);
            self.write_converted(&place, &result, ty);
        }
    }
}
