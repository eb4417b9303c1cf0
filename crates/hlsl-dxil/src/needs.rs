//! What lowered code asks of its target, for a caller that has yet to choose one.

use std::fmt;

use hlsl_ir::op::{Op, Prim};
use hlsl_ir::{Function, Kind, Module, Type, Value};
use hlsl_sema::interface::{EntryPoint, ResourceId, Resources};
use hlsl_sema::types::ResourceClass;
use hlsl_sema::{ShaderModel, Stage};

use crate::Shader;
use crate::analysis::flags::texel_offsets;
use crate::shader::handle_type;

/// The lowest shader model that has everything in the module and its entry points.
pub fn minimum_model(
    module: &Module,
    resources: &Resources,
    entries: &[EntryPoint],
) -> ShaderModel {
    let mut minor = entries.iter().map(|entry| entry.minimum_model().minor).max().unwrap_or(0);
    for function in module.functions.values() {
        let stage = Shader::entry_index(function).map_or(Stage::Library, |at| entries[at].stage);
        function.for_each_inst(|value| {
            minor = minor.max(need(resources, function, value, stage).map_or(0, |need| need.minor));
        });
    }
    ShaderModel { minor }
}

/// The resources whose hidden counters the code uses, ascending.
pub fn counters(module: &Module) -> Vec<ResourceId> {
    let mut counted = Vec::new();
    for function in module.functions.values() {
        function.for_each_inst(|value| {
            if let Kind::Op(Op::BufferUpdateCounter, _) = function[value].kind
                && let Kind::Handle { resource, .. } = function[function.operands(value)[0]].kind
            {
                counted.push(resource);
            }
        });
    }
    counted.sort_unstable();
    counted.dedup();
    counted
}

/// Something that came with shader model 6.`minor`.
pub(crate) struct Need {
    pub minor: u8,
    feature: Feature,
}

enum Feature {
    Operation(Op, Stage),
    Other(&'static str),
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.feature {
            Feature::Operation(op, _) if op.info().model.minor == self.minor => {
                write!(f, "the operation `{}`", op.name())
            }
            Feature::Operation(op, stage) => write!(f, "this `{}` in a {stage} shader", op.name()),
            Feature::Other(what) => f.write_str(what),
        }
    }
}

pub(crate) fn need(
    resources: &Resources,
    function: &Function,
    value: Value,
    stage: Stage,
) -> Option<Need> {
    let is_wide = matches!(function[value].ty, Type::Scalar(Prim::I64));
    let (minor, what) = match function[value].kind {
        Kind::HeapHandle { .. } => (6, "indexing a descriptor heap"),
        Kind::Handle { resource, .. } => {
            let handle = &resources[resource].handle;
            let is_writable = handle.class == ResourceClass::Uav;
            (is_writable && handle.samples.is_some())
                .then_some((7, "a writable multisampled texture"))?
        }
        Kind::Atomic(_)
        | Kind::CompareExchange
        | Kind::Op(Op::AtomicBinOp | Op::AtomicCompareExchange, _) => {
            is_wide.then_some((6, "a 64-bit atomic operation"))?
        }
        Kind::Op(Op::RawBufferLoad | Op::RawBufferStore, overload) => {
            (overload?.bits() == 64).then_some((3, "a 64-bit buffer access"))?
        }
        Kind::Op(Op::CalculateLod, _)
            if handle_type(resources, function, function.operands(value)[1])
                .is_some_and(|sampler| sampler.comparison) =>
        {
            (8, "a level of detail for a `SamplerComparisonState`")
        }
        Kind::Op(op, overload) => {
            let minor = op.minimum_model(overload, stage).minor;
            let offsets = texel_offsets(op, function.operands(value));
            if minor >= 7 || offsets.iter().all(|&offset| !function[offset].kind.is_placed()) {
                return Some(Need { minor, feature: Feature::Operation(op, stage) });
            }
            (7, "a texel offset that is not a constant")
        }
        _ => return None,
    };
    Some(Need { minor, feature: Feature::Other(what) })
}
