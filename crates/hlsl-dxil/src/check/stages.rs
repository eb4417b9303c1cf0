//! Rules about an entry point as a whole.

use hlsl_ir::op::Op;
use hlsl_ir::{BlockId, Kind, Role, Space, Terminator, Value};
use hlsl_sema::Stage;
use hlsl_sema::interface::{EntryPoint, SignatureKind, SystemValue};

use super::Checker;
use super::flow::reached_without;
use crate::analysis::Facts;
use crate::analysis::flags::Flags;
use crate::analysis::signatures::{Usage, scalar_count};

const MAX_GROUP_SHARED_SIZE: u64 = 32768;
const MAX_MESH_GROUP_SHARED_SIZE: u64 = 28672;
const MAX_PAYLOAD_SIZE: u64 = 16384;

impl Checker<'_> {
    pub(super) fn stage(&mut self, facts: &Facts) {
        let Some(entry) = self.shader.entry_of(facts.function) else { return };
        self.group_shared(facts, entry.stage);
        let Role::Entry(index) = facts.function.role else { return };
        self.outputs(entry, &self.analysis.signatures[index]);
        match entry.stage {
            Stage::Mesh => self.mesh(facts),
            Stage::Amplification => self.amplification(facts),
            Stage::Pixel => self.pixel(facts, entry),
            _ => {}
        }
    }

    fn group_shared(&mut self, facts: &Facts, stage: Stage) {
        let mut variables = facts.variables.iter().map(|&id| &self.shader.module.variables[id]);
        let Some(last) = variables.rfind(|variable| variable.space == Space::GroupShared) else {
            return;
        };
        let span = last
            .source
            .map_or(self.declaration(facts.function), |id| self.shader.program().globals[id].span);
        let limit = match stage {
            Stage::Compute | Stage::Amplification => MAX_GROUP_SHARED_SIZE,
            Stage::Mesh => MAX_MESH_GROUP_SHARED_SIZE,
            _ => {
                return self
                    .error(span, format!("a {stage} shader cannot use group-shared memory"));
            }
        };
        let size = facts.group_shared_size(self.shader);
        if size > limit {
            self.error(span, format!("the shader uses {size} bytes of group-shared memory, but a {stage} shader has {limit}"));
        }
    }

    fn outputs(&mut self, entry: &EntryPoint, usage: &Usage) {
        let kind = if entry.stage == Stage::Hull {
            SignatureKind::PatchConstant
        } else {
            SignatureKind::Output
        };
        for (element, columns) in usage.elements(entry, kind) {
            let is_required =
                element.system_value.is_some_and(|value| value != SystemValue::Target);
            if is_required && columns.used != (1 << element.columns) - 1 {
                self.error(
                    element.span,
                    format!("not every component of `{}` is written", element.name),
                );
            }
        }
    }

    fn pixel(&mut self, facts: &Facts, entry: &EntryPoint) {
        const LAST_ROW: usize = 31;
        if facts.flags.contains(Flags::VIEW_ID)
            && scalar_count(entry.signature(SignatureKind::Input), 0) > 4 * LAST_ROW
        {
            self.error(
                self.declaration(facts.function),
                "`SV_ViewID` needs a free row in the input signature",
            );
        }
        if let (Some(_), Some(inner)) =
            (facts.uses_of(Op::Coverage).next(), facts.uses_of(Op::InnerCoverage).next())
        {
            self.error_at(
                facts,
                inner,
                "a pixel shader cannot read both `SV_Coverage` and `SV_InnerCoverage`",
            );
        }
    }

    /// As in the validator, the order within one block does not matter.
    fn mesh(&mut self, facts: &Facts) {
        use Op::*;
        let counts = self.only_call(facts, SetMeshOutputCounts);
        let uncounted = counts.map(|(block, _)| reached_without(&facts.graph, block));
        let is_output = |&&value: &&Value| {
            let kind = facts.function[value].kind;
            matches!(kind, Kind::Op(StoreVertexOutput | StorePrimitiveOutput | EmitIndices, _))
        };
        let blocks = facts.graph.blocks.iter();
        let early = blocks.filter(|(id, _)| uncounted.as_ref().is_none_or(|all| all.contains(*id)));
        if let Some(&output) = early.flat_map(|(_, block)| &block.insts).find(is_output) {
            let message = "`SetMeshOutputCounts` must be called on every path to an output";
            self.error_at(facts, output, message);
        }
    }

    fn amplification(&mut self, facts: &Facts) {
        let Some((block, call)) = self.only_call(facts, Op::DispatchMesh) else {
            return self.error(
                self.declaration(facts.function),
                "an amplification shader must call `DispatchMesh`",
            );
        };
        let without = reached_without(&facts.graph, block);
        if without
            .iter()
            .any(|block| matches!(facts.graph.blocks[block].terminator, Terminator::Return(_)))
        {
            self.error_at(facts, call, "`DispatchMesh` must be called on every path");
        }
        let size = facts.dispatched_size(self.shader);
        if size > MAX_PAYLOAD_SIZE {
            self.error_at(
                facts,
                call,
                format!("the payload takes {size} bytes, but the limit is {MAX_PAYLOAD_SIZE}"),
            );
        }
    }

    /// The first call of an operation that may be called only once, with its block.
    fn only_call(&mut self, facts: &Facts, op: Op) -> Option<(BlockId, Value)> {
        let mut calls = facts.uses_of(op);
        let first = calls.next()?;
        if let Some(second) = calls.next() {
            self.error_at(
                facts,
                second,
                format!("`{}` may be called in one place only", op.name()),
            );
        }
        facts
            .graph
            .blocks
            .iter()
            .find(|(_, block)| block.insts.contains(&first))
            .map(|(id, _)| (id, first))
    }
}
