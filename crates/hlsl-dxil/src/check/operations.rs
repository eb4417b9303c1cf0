//! Rules about DXIL operations: where each may be used, and with what operands.

use hlsl_ir::op::{Lanes, Op, Prim};
use hlsl_ir::{Kind, Type, Value};
use hlsl_sema::Stage;
use hlsl_sema::interface::{Domain, Interpolation, Primitive, StageAttributes, SystemValue};
use hlsl_sema::types::{Scalar, TypeId};
use hlsl_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::analysis::Facts;
use crate::analysis::flags::{is_group_barrier, texel_offsets};
use crate::analysis::signatures::Access;
use crate::program::texel_type;

impl Checker<'_> {
    pub(super) fn operations(&mut self, facts: &Facts) {
        let stage = self.stage_of(facts);
        for &(value, op) in &facts.operations {
            self.availability(facts, value, op, stage);
            self.offsets(facts, value, op);
            self.sampled_type(facts, value, op);
            self.signature_access(facts, value, op);
            self.operands(facts, value, op);
        }
        self.counters(facts);
    }

    fn availability(&mut self, facts: &Facts, value: Value, op: Op, stage: Stage) {
        let (function, span) = (facts.function, facts.function[value].span);
        let has_group =
            matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Library);
        if !op.info().stages.contains(stage) {
            let names: Vec<_> = op
                .info()
                .stages
                .iter()
                .filter(|&each| each != Stage::Library)
                .map(Stage::name)
                .collect();
            let place = if stage == Stage::Library {
                "an exported function".into()
            } else {
                format!("a {stage} shader")
            };
            let mut error = Diagnostic::error(
                span,
                format!("the operation `{}` is not available in {place}", op.name()),
            );
            error.notes.push(format!("it is available in these stages: {}", names.join(", ")));
            if op.info().lanes == Lanes::Derivative {
                error.helps.push("it takes derivatives; to sample without them, use `SampleLevel` or `SampleGrad`".into());
            }
            return self.report(error);
        }
        if !has_group && is_group_barrier(function, op, function.operands(value)) {
            self.error(span, format!("a {stage} shader has no thread group, so its barriers can only be for device memory"));
        }
        if op.info().lanes == Lanes::Derivative
            && let Some(threads) =
                self.shader.entry_of(function).and_then(|entry| entry.attributes.threads)
            && !forms_quads(threads)
        {
            let error = Diagnostic::error(
                span,
                format!(
                    "derivatives need quads, which a group of {threads:?} threads does not form"
                ),
            );
            self.report(error.with_help(
                "make a one-dimensional group a multiple of 4, or else make X and Y even",
            ));
        }
    }

    fn offsets(&mut self, facts: &Facts, value: Value, op: Op) {
        let function = facts.function;
        for &offset in texel_offsets(op, function.operands(value)) {
            let offset = function.constant(offset).map(|bits| bits as i32);
            if let Some(offset) = offset.filter(|offset| !(-8..=7).contains(offset)) {
                self.error_at(
                    facts,
                    value,
                    format!("the texel offset {offset} is not between -8 and 7"),
                );
            }
        }
    }

    fn sampled_type(&mut self, facts: &Facts, value: Value, op: Op) {
        use Op::*;
        let is_comparison = match op {
            Sample | SampleBias | SampleLevel | SampleGrad => false,
            SampleCmp | SampleCmpBias | SampleCmpLevel | SampleCmpLevelZero | SampleCmpGrad => true,
            _ => return,
        };
        let texture = self.shader.handle_type(facts.function, facts.function.operands(value)[0]);
        if texture.is_none_or(|texture| texel_type(self.shader, texture).is_float()) {
            return;
        }
        if is_comparison {
            self.error_at(facts, value, "only a texture of `float` or `half` can be compared with");
        } else {
            self.require(7, facts.function[value].span, "sampling a texture of integers");
        }
    }

    fn texel(&self, facts: &Facts, texture: Value) -> Option<TypeId> {
        self.shader.handle_type(facts.function, texture)?.contained
    }

    fn has_raw_texels(&self, facts: &Facts, texture: Value) -> bool {
        let types = &self.shader.program().types;
        self.texel(facts, texture).is_none_or(|texel| {
            matches!(types.scalar(texel), Some(Scalar::UInt16 | Scalar::UInt | Scalar::UInt64))
                && types.leaf_count(texel) == 1
        })
    }

    fn has_wide_texels(&self, facts: &Facts, texture: Value) -> bool {
        let texel = self.texel(facts, texture);
        let scalar = texel.and_then(|texel| self.shader.program().types.scalar(texel));
        scalar.is_some_and(|scalar| scalar.bits() == 64)
    }

    fn signature_access(&mut self, facts: &Facts, value: Value, op: Op) {
        let (Some(access), Some(entry)) =
            (Access::of(facts.function, value, op), self.shader.entry_of(facts.function))
        else {
            return;
        };
        let element = &entry.signature(access.signature)[access.element];
        let (name, is_flat) = (element.name, element.interpolation == Interpolation::Constant);
        let is_evaluation = matches!(op, Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid);
        let vertex = facts.function.operands(value).get(3).filter(|_| op == Op::LoadInput);
        let vertex = vertex.and_then(|&vertex| facts.function.constant(vertex));
        let fault = if access.row.is_some_and(|row| row >= element.rows())
            || vertex.is_some_and(|vertex| vertex >= input_vertices(&entry.attributes).into())
        {
            format!("the index is outside `{name}`")
        } else if access.row.is_none() && access.is_write && entry.stage == Stage::Pixel {
            "a pixel shader's outputs cannot be indexed by a variable".into()
        } else if is_evaluation && element.system_value == Some(SystemValue::Position) {
            "`SV_Position` cannot be evaluated at another place".into()
        } else if is_evaluation && is_flat {
            format!("`{name}` is not interpolated, so it cannot be evaluated at another place")
        } else if op == Op::AttributeAtVertex && !is_flat {
            format!("`GetAttributeAtVertex` needs `{name}` to be `nointerpolation`")
        } else {
            return;
        };
        self.error_at(facts, value, fault);
    }

    fn operands(&mut self, facts: &Facts, value: Value, op: Op) {
        use Op::*;
        let (function, operands) = (facts.function, facts.function.operands(value));
        let constant = |index: usize| function.constant(operands[index]);
        let fault = match op {
            Asin | Acos | Log | DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY
                if is_infinite(facts, operands[0]) =>
            {
                format!("`{}` of infinity is not defined", op.name())
            }
            SampleBias | SampleCmpBias => {
                let bias = constant(operands.len() - 2).map(|bits| f32::from_bits(bits as u32));
                let Some(bias) = bias.filter(|bias| !(-16.0..=15.99).contains(bias)) else {
                    return;
                };
                format!("the bias {bias} is not between -16 and 15.99")
            }
            TextureGather | TextureGatherCmp if self.has_wide_texels(facts, operands[0]) => {
                "a texture of 64-bit numbers cannot be gathered from".into()
            }
            TextureGatherRaw if !self.has_raw_texels(facts, operands[0]) => {
                "`GatherRaw` needs a texture of `uint16_t`, `uint` or `uint64_t`".into()
            }
            CBufferLoadLegacy => {
                let Kind::Handle { resource, .. } = function[operands[0]].kind else { return };
                let size = self.shader.resources.data_size(resource).unwrap_or(0);
                if constant(1).is_none_or(|row| row * 16 < size.into()) {
                    return;
                }
                format!("this reads past the end of `{}`", self.analysis.resources[resource].name)
            }
            TextureStore | TextureStoreSample | BufferStore | RawBufferStore => {
                let first = if matches!(op, BufferStore | RawBufferStore) { 3 } else { 4 };
                let mask = constant(first + 4).unwrap_or(0);
                if (0..4).all(|lane| {
                    mask >> lane & 1 == 0 || function[operands[first + lane]].kind != Kind::Undef
                }) {
                    return;
                }
                "this stores an uninitialised value in a resource".into()
            }
            DomainLocation if constant(0) >= Some(2) => {
                let domain = self.shader.entry_of(function).and_then(|it| it.attributes.domain);
                if domain == Some(Domain::Triangle) && constant(0) == Some(2) {
                    return;
                }
                "`SV_DomainLocation` has three components for triangles, and otherwise two".into()
            }
            AttributeAtVertex if constant(3).is_some_and(|vertex| vertex > 2) => {
                "a triangle has the vertices 0, 1 and 2".into()
            }
            QuadReadLaneAt if constant(1).is_some_and(|lane| lane > 3) => {
                "a quad has the lanes 0 to 3".into()
            }
            BarrierByMemoryType | BarrierByMemoryHandle => return self.barrier(facts, value, op),
            _ => return,
        };
        self.error_at(facts, value, fault);
    }

    fn barrier(&mut self, facts: &Facts, value: Value, op: Op) {
        const ALL_MEMORY: u64 = 15;
        let constant =
            |index: usize| facts.function.constant(facts.function.operands(value)[index]);
        let memory = if op == Op::BarrierByMemoryType { constant(0) } else { Some(0) };
        let fault = match (memory, constant(1)) {
            (Some(0..=3 | ALL_MEMORY), Some(0..=7)) => return,
            (Some(0..ALL_MEMORY), Some(0..=7)) => "only a node shader has node memory",
            (Some(_), Some(_)) => "this is not a combination of a barrier's flags",
            _ => "a barrier's flags must be constants",
        };
        self.error_at(facts, value, fault);
    }

    fn counters(&mut self, facts: &Facts) {
        let (function, mut directions) = (facts.function, FxHashMap::default());
        for value in facts.uses_of(Op::BufferUpdateCounter) {
            let &[handle, direction] = function.operands(value) else { continue };
            let direction = function.constant(direction);
            let Kind::Handle { resource, .. } = function[handle].kind else { continue };
            if *directions.entry(resource).or_insert(direction) != direction {
                let name = &self.analysis.resources[resource].name;
                self.error_at(
                    facts,
                    value,
                    format!(
                        "a shader may increment or decrement the counter of `{name}`, but not both"
                    ),
                );
            }
        }
    }
}

fn input_vertices(attributes: &StageAttributes) -> u32 {
    match attributes.input_primitive {
        Some(Primitive::Point) => 1,
        Some(Primitive::Line) => 2,
        Some(Primitive::Triangle) => 3,
        Some(Primitive::LineAdjacent) => 4,
        Some(Primitive::TriangleAdjacent) => 6,
        Some(Primitive::Patch) | None => attributes.input_control_points,
    }
}

fn forms_quads(threads: [u32; 3]) -> bool {
    match threads {
        [x, 1, 1] => x % 4 == 0,
        [x, y, _] => x % 2 == 0 && y % 2 == 0,
    }
}

fn is_infinite(facts: &Facts, value: Value) -> bool {
    match (facts.function.constant(value), facts.function[value].ty) {
        (Some(bits), Type::Scalar(Prim::F16)) => bits & 0x7fff == 0x7c00,
        (Some(bits), _) => f32::from_bits(bits as u32).is_infinite(),
        _ => false,
    }
}
