//! What the finished code uses and needs. It is worked out once, and the checks, the metadata and
//! the container's parts all read it from here.

pub mod dependencies;
pub mod flags;
pub mod resources;
pub mod signatures;

use cranelift_entity::{EntityRef, PrimaryMap};
use hlsl_ir::op::Op;
use hlsl_ir::{
    Function, FunctionId, Graph, Kind, Role, Space, Terminator, Type, Value, VariableId,
};
use hlsl_sema::Stage;
use hlsl_sema::interface::ResourceId;
use rustc_hash::FxHashSet;

use crate::{Shader, mangle};
use dependencies::Dependencies;
use flags::Flags;
use resources::Table;
use signatures::Usage;

pub struct Analysis<'a> {
    /// Those that have a body. They come first in the module.
    pub functions: PrimaryMap<FunctionId, Facts<'a>>,
    /// Of each function that is defined or called.
    pub symbols: PrimaryMap<FunctionId, Option<String>>,
    pub resources: Table<'a>,
    /// For each entry point.
    pub signatures: Vec<Usage>,
    pub flags: Flags,
    /// A library has none.
    pub dependencies: Option<Dependencies>,
}

/// About one function.
pub struct Facts<'a> {
    pub function: &'a Function,
    /// [`Stage::Library`] unless it is an entry point.
    pub stage: Stage,
    pub graph: Graph,
    pub flags: Flags,
    /// The instructions that are DXIL operations, in order.
    pub operations: Vec<(Value, Op)>,
    /// Each of these lists is sorted, without repeats.
    pub variables: Vec<VariableId>,
    pub resources: Vec<ResourceId>,
    pub callees: Vec<FunctionId>,
    /// The handles whose counters are used.
    pub counted: Vec<Value>,
}

impl<'a> Analysis<'a> {
    pub fn new(shader: &Shader<'a>) -> Self {
        let mut resources = Table::new(shader);
        let mut signatures: Vec<_> = shader.entries.iter().map(Usage::new).collect();
        let defined = shader.module.functions.values().filter(|each| each.role != Role::Import);
        let mut functions = PrimaryMap::new();
        for function in defined {
            let facts = Facts::new(shader, function, &mut resources);
            if let Some(index) = Shader::entry_index(function) {
                for &(value, op) in &facts.operations {
                    signatures[index].add_operation(function, value, op);
                }
            }
            functions.push(facts);
        }
        let all = functions.values().map(|facts: &Facts| facts.flags);
        let flags =
            all.fold(Flags::of_options(shader), Flags::union).for_module(shader, &resources);
        let uses_view_id = flags.contains(Flags::VIEW_ID);
        let dependencies = (!shader.is_library()).then(|| Dependencies::new(shader, uses_view_id));
        let symbols = symbols(shader, &functions);
        Self { functions, symbols, resources, signatures, flags, dependencies }
    }

    pub fn symbol(&self, function: FunctionId) -> &str {
        self.symbols[function].as_deref().expect("the function is in use")
    }

    /// The function that has this role.
    pub fn find(&self, role: Role) -> Option<(FunctionId, &Facts<'a>)> {
        self.functions.iter().find(|(_, facts)| facts.function.role == role)
    }
}

impl<'a> Facts<'a> {
    fn new(shader: &Shader<'a>, function: &'a Function, table: &mut Table) -> Self {
        let entry = shader.entry_of(function).filter(|_| matches!(function.role, Role::Entry(_)));
        let stage = entry.map_or(Stage::Library, |entry| entry.stage);
        let graph = Graph::new(function);
        let mut flags =
            Flags::of_options(shader) | entry.map(Flags::of_signatures).unwrap_or_default();
        if shader.validator() < 8 && crate::container::subobjects::need_tier_1_1(shader) {
            flags |= Flags::RAY_TRACING_1_1;
        }
        let (mut operations, mut variables) = (Vec::new(), Vec::new());
        let (mut resources, mut callees, mut counted) = (Vec::new(), Vec::new(), Vec::new());
        for block in graph.blocks.values() {
            for phi in &block.phis {
                flags |= Flags::of_type(function[phi.value].ty);
            }
            for &value in &block.insts {
                flags.add_instruction(shader, function, value);
                table.add_instruction(shader, function, value);
                let operands = function.operands(value);
                match function[value].kind {
                    Kind::Op(op, _) => {
                        operations.push((value, op));
                        counted.extend((op == Op::BufferUpdateCounter).then(|| operands[0]));
                    }
                    Kind::Handle { resource, .. } => resources.push(resource),
                    Kind::Call(callee) => callees.push(callee),
                    _ => {}
                }
                variables.extend(operands.iter().filter_map(
                    |&operand| match function[operand].kind {
                        Kind::Variable(variable) => Some(variable),
                        _ => None,
                    },
                ));
            }
            if let Terminator::Return(Some(value)) | Terminator::Switch { value, .. } =
                block.terminator
            {
                flags |= Flags::of_type(function[value].ty);
            }
        }
        Self {
            function,
            stage,
            graph,
            flags: flags.for_function(shader, stage, table),
            operations,
            variables: distinct(variables),
            resources: distinct(resources),
            callees: distinct(callees),
            counted: distinct(counted),
        }
    }

    pub fn group_shared_size(&self, shader: &Shader) -> u64 {
        let variables = self.variables.iter().map(|&id| &shader.module.variables[id]);
        let shared = variables.filter(|variable| variable.space == Space::GroupShared);
        shared.map(|variable| shader.size(variable.shape)).sum()
    }

    pub fn uses_of(&self, op: Op) -> impl Iterator<Item = Value> {
        self.operations.iter().filter(move |each| each.1 == op).map(|each| each.0)
    }

    /// The bytes that an amplification shader passes on.
    pub fn dispatched_size(&self, shader: &Shader) -> u64 {
        let payload =
            self.uses_of(Op::DispatchMesh).next().map(|call| self.function.operands(call)[3]);
        match payload.map(|payload| self.function[payload].ty) {
            // The validator refuses a size of zero.
            Some(Type::Pointer(shape, _)) if shader.size(shape) == 0 => 4,
            Some(Type::Pointer(shape, _)) => shader.size(shape),
            _ => 0,
        }
    }
}

/// Only the entry points of stages that have signatures keep their name. Hull shaders that share a
/// patch constant function each have a copy of it, so a name that is taken gets a number.
fn symbols(
    shader: &Shader,
    defined: &PrimaryMap<FunctionId, Facts>,
) -> PrimaryMap<FunctionId, Option<String>> {
    let called: FxHashSet<_> = defined.values().flat_map(|facts| &facts.callees).collect();
    let (program, mut taken) = (shader.program(), FxHashSet::default());
    let symbol = |(id, function): (FunctionId, &Function)| {
        let name = match function.role {
            Role::Import if !called.contains(&id) => return None,
            Role::Entry(index) if !shader.entries[index].stage.is_ray_tracing() => {
                shader.entries[index].name.to_string()
            }
            _ => mangle::function(&program.types, &program.functions[function.source]),
        };
        Some(if taken.insert(name.clone()) { name } else { format!("{name}.{}", id.as_u32()) })
    };
    shader.module.functions.iter().map(symbol).collect()
}

fn distinct<T: EntityRef>(mut items: Vec<T>) -> Vec<T> {
    items.dedup();
    items.sort_unstable_by_key(|item| item.index());
    items.dedup();
    items
}
