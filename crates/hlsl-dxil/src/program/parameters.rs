//! The directions and component types of a library's parameters, which linkers read.

use hlsl_ir::{Function, Role, Type};
use hlsl_sema::hir::Modifiers;
use hlsl_sema::types::TypeId;

use super::Translator;
use crate::llvm::Metadata;

#[derive(Clone, Copy)]
enum Direction {
    In,
    Out,
    InOut,
}

impl Translator<'_> {
    /// Pairs of a function and a node for its result and each of its parameters.
    pub(super) fn describe_functions(&mut self) -> Vec<Metadata> {
        let mut pairs = Vec::new();
        let functions = self.shader.module.functions.iter().filter(|_| self.shader.is_library());
        for (id, function) in functions {
            let Some(value) = self.functions[id] else { continue };
            let parameters = self.parameters(function).into_iter();
            let nodes: Vec<_> = parameters.map(|each| self.describe_parameter(each)).collect();
            pairs.extend([self.module.md_value(value), self.module.md_node(&nodes)]);
        }
        pairs
    }

    /// The result comes first. One that is passed by address is a parameter too.
    fn parameters(&self, function: &Function) -> Vec<(Direction, TypeId)> {
        let source = &self.shader.program().functions[function.source];
        let nothing = (Direction::In, TypeId::VOID);
        if function.role != Role::Export
            && function.parameters.is_empty()
            && function.result == Type::Void
        {
            return vec![nothing];
        }
        let declared = source.parameters.iter().map(|parameter| {
            let has = |modifier| parameter.modifiers.contains(modifier);
            let direction = match (has(Modifiers::IN), has(Modifiers::OUT)) {
                (_, false) => Direction::In,
                (false, true) => Direction::Out,
                (true, true) => Direction::InOut,
            };
            (direction, parameter.ty)
        });
        let has_address = function.parameters.len() > source.parameters.len();
        let result = has_address.then_some(nothing).into_iter();
        result.chain([(Direction::Out, source.result)]).chain(declared).collect()
    }

    fn describe_parameter(&mut self, (direction, ty): (Direction, TypeId)) -> Metadata {
        let (numbers, empty) = (self.describe_numbers(ty), self.module.md_node(&[]));
        let numbers = if numbers.is_empty() { empty } else { self.tagged(&numbers) };
        let direction = self.module.md_i32(direction as u32);
        self.module.md_node(&[direction, numbers, empty])
    }
}
