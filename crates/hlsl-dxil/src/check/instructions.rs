//! Rules about the instructions that are LLVM's own, and about handles.

use hlsl_ir::{Cast, Function, Kind, Shape, Space, Terminator, Type, Value};

use super::Checker;
use crate::analysis::Facts;
use crate::needs::need;

impl Checker<'_> {
    pub(super) fn instructions(&mut self, facts: &Facts) {
        let function = facts.function;
        self.signature(function);
        for block in facts.graph.blocks.values() {
            block.phis.iter().for_each(|phi| self.merged(facts, phi.value));
            block.insts.iter().for_each(|&value| self.instruction(facts, value));
            if let Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } =
                block.terminator
                && function[value].kind == Kind::Undef
            {
                self.error(
                    self.declaration(function),
                    "a branch depends on an uninitialised value",
                );
            }
        }
    }

    fn signature(&mut self, function: &Function) {
        if function.parameters.iter().chain([&function.result]).any(|&ty| ty == Type::Handle) {
            let message = "a library's function cannot take or return a resource";
            self.error(self.declaration(function), message);
        }
    }

    fn merged(&mut self, facts: &Facts, value: Value) {
        match facts.function[value].ty {
            Type::Handle => self.error_at(
                facts,
                value,
                "a local resource must stand for one global resource, or for elements of one array",
            ),
            Type::Pointer(..) => self.error_at(
                facts,
                value,
                "which variable this is must be known when the shader is compiled",
            ),
            _ => {}
        }
    }

    fn instruction(&mut self, facts: &Facts, value: Value) {
        let (function, inst) = (facts.function, &facts.function[value]);
        let operands = function.operands(value);
        let is_arithmetic = matches!(
            inst.kind,
            Kind::Binary(_) | Kind::Compare(_) | Kind::Cast(_) | Kind::Select | Kind::Address
        );
        for source in operands.iter().map(|&operand| &function[operand]) {
            match (source.kind, source.ty) {
                (Kind::Undef | Kind::Uninitialized, Type::Handle) => {
                    self.error(
                        inst.span,
                        "this uses a local resource that stands for no global one",
                    );
                }
                (Kind::Undef | Kind::Uninitialized, _) if is_arithmetic => {
                    self.error(inst.span, "this reads an uninitialised value");
                }
                _ => {}
            }
        }
        if !is_arithmetic
            && let Some(need) = need(self.shader.resources, function, value, self.stage_of(facts))
        {
            self.require(need.minor, inst.span, need);
        }
        match inst.kind {
            Kind::Binary(op)
                if op.is_integer_division() && function.constant(operands[1]) == Some(0) =>
            {
                self.error(inst.span, "integer division by zero");
            }
            Kind::Cast(Cast::Bitcast) if matches!(inst.ty, Type::Scalar(prim) if !self.shader.is_exact(prim)) =>
            {
                self.error(
                    inst.span,
                    "the bits of a minimum-precision value cannot be reinterpreted",
                );
            }
            Kind::Call(callee) => self.signature(&self.shader.module.functions[callee]),
            Kind::OutOfBounds => self.error(inst.span, "the index is outside the array"),
            Kind::Address => self.address(facts, value),
            Kind::Select | Kind::Load => self.merged(facts, value),
            Kind::Atomic(_) | Kind::CompareExchange
                if !matches!(function[operands[0]].ty, Type::Pointer(_, Space::GroupShared)) =>
            {
                let message =
                    "an atomic operation needs group-shared memory or a writable resource";
                self.error(inst.span, message);
            }
            Kind::Handle { resource, .. } => {
                let count = self.shader.resources[resource].count;
                let index = function.constant(operands[0]);
                let bound = &self.analysis.resources[resource];
                let limit = count
                    .map_or(u64::from(u32::MAX - bound.first.min(i32::MAX as u32)) + 1, u64::from);
                if let Some(index) = index.filter(|&index| index >= limit) {
                    self.error(
                        inst.span,
                        format!("the index {} is outside `{}`", index as i32, bound.name),
                    );
                }
            }
            _ => {}
        }
    }

    fn address(&mut self, facts: &Facts, value: Value) {
        let function = facts.function;
        let [pointer, indices @ ..] = function.operands(value) else { return };
        let Type::Pointer(mut shape, _) = function[*pointer].ty else { return };
        for &index in indices {
            let constant = function.constant(index);
            let length = match self.shader.module.shapes[shape] {
                Shape::Struct { ref fields, .. } => {
                    shape = fields[constant.unwrap_or(0) as usize];
                    continue;
                }
                Shape::Array(element, length) => {
                    shape = element;
                    length
                }
                Shape::Vector(_, length) => length.into(),
                Shape::Scalar(_) => 1,
            };
            if constant.is_some_and(|index| index >= length.into()) {
                self.error_at(facts, value, "the index is outside the array");
            }
        }
    }
}
