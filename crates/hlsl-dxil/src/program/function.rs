//! Translates one function's body, instruction by instruction.

use cranelift_entity::SecondaryMap;
use hlsl_ir::op::Effect;
use hlsl_ir::{
    self as ir, BasicBlock, Cast, Function, FunctionId, Kind, Shape, ShapeId, Space, Terminator,
    Type, VariableId,
};
use hlsl_sema::hir::BranchHint;
use smallvec::SmallVec;

use super::Translator;
use crate::analysis::Facts;
use crate::llvm::{Attachment, Body, PhiOperands, TypeId, Value};

pub(super) type Operands = SmallVec<[Value; 20]>;

pub(super) struct BodyTranslator<'a, 'b> {
    pub outer: &'b mut Translator<'a>,
    pub facts: &'a Facts<'a>,
    pub function: &'a Function,
    pub body: Body,
    values: SecondaryMap<ir::Value, Option<Value>>,
    locals: SecondaryMap<VariableId, Option<Value>>,
}

impl<'a> Translator<'a> {
    pub(super) fn define(&mut self, id: FunctionId, facts: &'a Facts<'a>) {
        let function = facts.function;
        let length =
            facts.graph.blocks.values().map(|block| block.phis.len() + block.insts.len() + 1).sum();
        let mut values = SecondaryMap::new();
        values.resize(function.insts.len());
        let mut translator = BodyTranslator {
            outer: self,
            facts,
            function,
            body: Body::new(function.parameters.len() as u32, length),
            values,
            locals: SecondaryMap::new(),
        };
        translator.allocate_locals();
        translator.blocks();
        let body = translator.body;
        self.module.define(self.function(id), body);
    }
}

impl BodyTranslator<'_, '_> {
    fn allocate_locals(&mut self) {
        let shader = self.outer.shader;
        for &id in &self.facts.variables {
            let variable = &shader.module.variables[id];
            if variable.space == Space::Local {
                self.locals[id] = Some(self.allocate(variable.shape));
            }
        }
    }

    /// Only a struct may hold an array of arrays, so one that a library passes on is a flat one.
    fn allocate(&mut self, shape: ShapeId) -> Value {
        let shader = self.outer.shader;
        let (mut element, mut count, mut depth) = (shape, 1, 0);
        while let Shape::Array(inner, length) = shader.module.shapes[element] {
            (element, count, depth) = (inner, count * length, depth + 1);
        }
        let (ty, one) = (self.outer.shape(shape), self.outer.module.i32(1));
        if depth < 2 {
            return self.body.alloca(ty, one, shader.alignment(shape));
        }
        let element = self.outer.shape(element);
        let types = &mut self.outer.module.types;
        let flat = self.body.alloca(types.array(element, count), one, shader.alignment(shape));
        self.body.cast(Cast::Bitcast, flat, types.pointer(ty, 0))
    }

    fn blocks(&mut self) {
        let mut phis: Vec<(PhiOperands, &ir::Phi)> = Vec::new();
        for block in self.facts.graph.blocks.values() {
            for phi in &block.phis {
                let ty = self.type_of(phi.value);
                let (value, operands) =
                    self.body.phi(ty, phi.incoming.iter().map(|edge| edge.1.as_u32()));
                self.values[phi.value] = Some(value);
                phis.push((operands, phi));
            }
            for &value in &block.insts {
                self.values[value] = self.instruction(value);
            }
            self.terminator(block);
        }
        for (operands, phi) in phis {
            for (index, &(value, _)) in phi.incoming.iter().enumerate() {
                let value = self.value(value);
                self.body.set_incoming(operands, index, value);
            }
        }
    }

    pub fn type_of(&mut self, value: ir::Value) -> TypeId {
        self.outer.ty(self.function[value].ty)
    }

    #[inline]
    pub fn value(&mut self, value: ir::Value) -> Value {
        self.values[value].unwrap_or_else(|| self.unplaced(value))
    }

    fn unplaced(&mut self, value: ir::Value) -> Value {
        let translated = match (self.function[value].kind, self.function[value].ty) {
            (Kind::Constant(bits), Type::Scalar(prim)) => self.outer.module.scalar(prim, bits),
            (Kind::Parameter(index), _) => Value::Local(index),
            (Kind::Variable(id), _) => self.locals[id].unwrap_or_else(|| self.outer.global(id)),
            (Kind::Undef | Kind::Uninitialized, _) => {
                let ty = self.type_of(value);
                self.outer.module.undef(ty)
            }
            (kind, _) => unreachable!("{value} ({kind:?}) is used before its definition"),
        };
        *self.values[value].insert(translated)
    }

    pub fn is_precise(&self, value: ir::Value) -> bool {
        self.function[value].precise || self.outer.shader.options.ieee_strict
    }

    fn instruction(&mut self, value: ir::Value) -> Option<Value> {
        let (function, kind) = (self.function, self.function[value].kind);
        let sources = function.operands(value);
        let mut operands = Operands::new();
        for &source in sources {
            operands.push(self.value(source));
        }
        let is_fast = !self.is_precise(value);
        Some(match (kind, &operands[..]) {
            (Kind::Binary(op), &[left, right]) => {
                self.body.binary(op, left, right, is_fast && op.is_float())
            }
            (Kind::Compare(how), &[left, right]) => {
                self.body.compare(how, left, right, is_fast && how.is_float())
            }
            (Kind::Select, &[condition, if_true, if_false]) => {
                self.body.select(condition, if_true, if_false)
            }
            (Kind::Cast(cast), &[operand]) => {
                let ty = self.type_of(value);
                match function[value].ty {
                    Type::Pointer(..) if !is_local(&operand) => {
                        self.outer.module.constant_bitcast(operand, ty)
                    }
                    _ => self.body.cast(cast, operand, ty),
                }
            }
            (Kind::Op(op, overload), _) => self.operation(value, op, overload, &operands),
            (Kind::Extract(index), &[whole]) => self.extract(sources[0], whole, index),
            (Kind::Compose, components) => self.compose(value, components),
            (Kind::Handle { resource, non_uniform, .. }, &[index]) => {
                self.handle(value, resource, index, non_uniform)
            }
            (Kind::HeapHandle { non_uniform, .. }, &[index]) => {
                self.heap_handle(value, index, non_uniform)
            }
            (Kind::NonUniform, &[operand]) => operand,
            (Kind::Address, _) => {
                let (from, to) = (self.type_of(sources[0]), self.type_of(value));
                self.address(from, to, operands)
            }
            (Kind::Load, &[pointer]) => {
                let ty = self.type_of(value);
                self.body.load(pointer, ty, self.alignment(sources[0]))
            }
            (Kind::Store, &[pointer, stored]) => {
                self.body.store(pointer, stored, self.alignment(sources[0]));
                return None;
            }
            (Kind::Atomic(op), &[pointer, operand]) => self.body.atomic(op, pointer, operand),
            (Kind::CompareExchange, &[pointer, expected, new]) => {
                self.body.compare_exchange(pointer, expected, new)
            }
            (Kind::Call(callee), arguments) => {
                let (callee, module) = (self.outer.function(callee), &self.outer.module);
                let ty = module.types.target(module.type_of(callee));
                self.body.call(callee, ty, function[value].ty != Type::Void, None, arguments)
            }
            _ => unreachable!("{kind:?} has no place in a finished function"),
        })
    }

    fn alignment(&self, pointer: ir::Value) -> u32 {
        let Type::Pointer(shape, _) = self.function[pointer].ty else {
            unreachable!("memory needs a pointer")
        };
        self.outer.shader.alignment(shape)
    }

    /// `operands` are a pointer of type `from`, and the indices within its target.
    pub fn address(&mut self, from: TypeId, to: TypeId, mut operands: Operands) -> Value {
        operands.insert(1, self.outer.module.i32(0));
        if operands.iter().any(is_local) {
            self.body.address(self.outer.module.types.target(from), &operands)
        } else {
            self.outer.module.constant_address(to, &operands)
        }
    }

    fn extract(&mut self, source: ir::Value, whole: Value, index: u32) -> Value {
        match self.function[source].ty {
            Type::Composite(_) => self.body.extract_element(whole, self.outer.module.i32(index)),
            _ => self.body.extract_value(whole, index),
        }
    }

    fn compose(&mut self, value: ir::Value, components: &[Value]) -> Value {
        let ty = self.type_of(value);
        if !components.iter().any(is_local) {
            return self.outer.module.aggregate(ty, components.to_vec());
        }
        let start = self.outer.module.undef(ty);
        components.iter().zip(0..).fold(start, |vector, (&component, index)| {
            self.body.insert_element(vector, component, self.outer.module.i32(index))
        })
    }

    fn terminator(&mut self, block: &BasicBlock) {
        match block.terminator {
            Terminator::Jump(target) => self.body.jump(target.as_u32()),
            Terminator::Repeat { header, keep } => {
                self.body.jump(header.as_u32());
                self.hints(None, keep);
            }
            Terminator::Branch { condition, targets, hint, keep } => {
                let condition = self.value(condition);
                self.body.branch(condition, targets.map(|target| target.as_u32()));
                self.hints(hint, keep);
            }
            Terminator::Switch { value, ref cases, default, hint } => {
                let Type::Scalar(prim) = self.function[value].ty else {
                    unreachable!("a switch is on a number")
                };
                let module = &mut self.outer.module;
                let cases: Vec<_> = cases
                    .iter()
                    .map(|&(bits, to)| (module.scalar(prim, bits), to.as_u32()))
                    .collect();
                let value = self.value(value);
                self.body.switch(prim.into(), value, default.as_u32(), &cases);
                self.hints(hint, false);
            }
            Terminator::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.body.ret(value);
            }
            Terminator::Unreachable => self.dead_end(block),
        }
    }

    /// DXIL allows `unreachable` only after an operation that ends the invocation.
    fn dead_end(&mut self, block: &BasicBlock) {
        let last = block.insts.last().map(|&last| self.function[last].kind);
        if matches!(last, Some(Kind::Op(op, _)) if op.effect() == Effect::Terminates) {
            return self.body.unreachable();
        }
        let result = self.outer.ty(self.function.result);
        self.body.ret((result != TypeId::VOID).then(|| self.outer.module.zero(result)));
    }

    fn hints(&mut self, hint: Option<BranchHint>, keep_loop: bool) {
        let module = &mut self.outer.module;
        if let Some(hint) = hint {
            let code = if hint == BranchHint::Branch { 1 } else { 2 };
            let operands = [module.md_text("dx.controlflow.hints"), module.md_i32(code)];
            self.body.attach(Attachment::ControlFlowHints, module.md_distinct(&operands));
        }
        if keep_loop {
            let request = module.md_text("llvm.loop.unroll.disable");
            let request = module.md_node(&[request]);
            self.body.attach(Attachment::Loop, module.md_distinct(&[request]));
        }
    }

    /// Marks the latest instruction.
    pub fn mark(&mut self, kind: Attachment) {
        self.body.attach(kind, self.outer.module.md_numbers(&[1]));
    }
}

pub(super) fn is_local(value: &Value) -> bool {
    matches!(value, Value::Local(_))
}
