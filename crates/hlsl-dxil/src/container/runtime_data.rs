//! `RDAT`: a library's resources, functions and subobjects. The validator builds it again and
//! compares the bytes, so everything is added in the order of `DxilContainerAssembler.cpp`.

use hlsl_ir::op::{Lanes, Op, Prim, Stages};
use hlsl_ir::{Function, FunctionId, Kind, Value};
use hlsl_sema::Stage;
use hlsl_sema::types::ResourceClass;
use hlsl_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::part::Part;
use super::subobjects;
use super::writer::version_word;
use crate::Shader;
use crate::analysis::flags::{Flags, is_group_barrier};
use crate::analysis::resources::Bound;
use crate::analysis::{Analysis, Facts};

const NONE: u32 = u32::MAX;

pub fn write(shader: &Shader, analysis: &Analysis) -> Result<Part, Box<Diagnostic>> {
    const VERSION: u32 = 0x10;
    let mut pools = Pools::default();
    pools.text("");
    let resources =
        table(analysis.resources.iter().map(|bound| resource(bound, &mut pools)).collect());
    for import in analysis.symbols.values().skip(analysis.functions.len()).flatten() {
        pools.text(import);
    }
    let functions = analysis.functions.keys().map(|id| function(shader, analysis, id, &mut pools));
    let functions = table(functions.collect());
    let subobjects = table(subobjects::records(shader, &mut pools)?);

    let Pools { texts, lists, blobs } = pools;
    let mut sections = vec![
        (1, texts.part),
        (3, resources),
        (4, functions),
        (2, lists.part),
        (5, blobs.part),
        (6, subobjects),
    ];
    sections.retain(|(_, section)| section.len() > 0);
    let mut part = Part::of_words(&[VERSION, sections.len() as u32]);
    let mut offset = part.len() + 4 * sections.len() as u32;
    for (_, section) in &mut sections {
        section.pad_to_word();
        part.words(&[offset]);
        offset += 8 + section.len();
    }
    for (kind, section) in sections {
        part.words(&[kind, section.len()]);
        part.bytes(&section.0);
    }
    Ok(part)
}

fn table(records: Vec<Vec<u32>>) -> Part {
    let Some(first) = records.first() else { return Part::default() };
    let mut part = Part::of_words(&[records.len() as u32, 4 * first.len() as u32]);
    part.words(&records.concat());
    part
}

/// Holds each distinct run of bytes once.
#[derive(Default)]
struct Pool {
    part: Part,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn add(&mut self, bytes: Vec<u8>) -> u32 {
        *self.offsets.entry(bytes).or_insert_with_key(|bytes| {
            self.part.bytes(bytes);
            self.part.len() - bytes.len() as u32
        })
    }
}

/// What the records point into.
#[derive(Default)]
pub(super) struct Pools {
    texts: Pool,
    lists: Pool,
    blobs: Pool,
}

impl Pools {
    pub fn text(&mut self, text: &str) -> u32 {
        self.texts.add([text.as_bytes(), &[0]].concat())
    }

    pub fn list(&mut self, items: &[u32]) -> u32 {
        self.lists.add(Part::of_words(&[&[items.len() as u32], items].concat()).0) / 4
    }

    pub fn blob(&mut self, bytes: Vec<u8>) -> u32 {
        self.blobs.add(bytes)
    }

    fn optional_list(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }
}

fn resource(bound: &Bound, pools: &mut Pools) -> Vec<u32> {
    let handle = bound.handle;
    let flags = u32::from(handle.globally_coherent && handle.class == ResourceClass::Uav)
        | u32::from(bound.has_counter) << 1
        | u32::from(handle.rov) << 2
        | u32::from(bound.has_atomic64) << 4;
    let name = pools.text(&bound.name);
    vec![
        handle.class as u32,
        handle.kind() as u32,
        bound.id,
        bound.space,
        bound.first,
        bound.last(),
        name,
        flags,
    ]
}

fn function(shader: &Shader, analysis: &Analysis, id: FunctionId, pools: &mut Pools) -> Vec<u32> {
    let facts = &analysis.functions[id];
    let plain = shader.program().functions[facts.function.source].name;
    let names = [pools.text(analysis.symbol(id)), pools.text(plain.as_str())];
    let mut resources: Vec<_> =
        facts.resources.iter().map(|&id| analysis.resources.place(id)).collect();
    resources.sort_unstable();
    let imports = facts.callees.iter().filter(|&&callee| !analysis.functions.is_valid(callee));
    let imports: Vec<_> = imports.map(|&import| pools.text(analysis.symbol(import))).collect();
    let lists = [pools.optional_list(&resources), pools.optional_list(&imports)];

    let given = shader
        .entry_of(facts.function)
        .filter(|_| facts.stage != Stage::Library)
        .map(|entry| &entry.attributes);
    let sizes = given
        .filter(|_| facts.stage.is_ray_tracing())
        .map_or([0; 2], |given| [given.payload_size, given.hit_attributes_size]);
    let features = facts.flags.features();
    let wave_size = given.and_then(|given| given.wave_size);
    let wave_minor = wave_size.map_or(0, |size| if size.max.is_some() { 8 } else { 6 });
    let minor = operations_minor(shader, facts).max(features_minor(shader, facts, wave_minor));

    let mut record = [&names[..], &lists, &[facts.stage as u32], &sizes].concat();
    record.extend([
        features as u32,
        (features >> 32) as u32,
        stage_mask(shader, facts),
        version_word(facts.stage, minor),
    ]);
    if shader.validator() >= 8 {
        record.extend([
            wave_size.map_or(0, |size| size.min | size.max.unwrap_or(size.min) << 8),
            NONE,
        ]);
    }
    record
}

/// The stages that could call a function.
fn stage_mask(shader: &Shader, facts: &Facts) -> u32 {
    use Stage::*;
    const NODE: u32 = 1 << 15;
    let groups = Stages::of(&[Compute, Mesh, Amplification]).0;
    let mut mask = if facts.stage == Library { u16::MAX >> 1 } else { 1 << facts.stage as u16 };
    let mut allows_nodes = facts.stage == Library && shader.validator() >= 8;
    for &(value, op) in &facts.operations {
        let mut stages = op.info().stages.0;
        if is_group_barrier(facts.function, op, facts.function.operands(value)) {
            stages &= groups | 1 << Library as u16;
        } else if op.info().lanes == Lanes::Derivative && shader.validator() < 8 {
            stages &= !groups;
        }
        mask &= stages;
        allows_nodes &= Stages(stages).contains(Compute);
    }
    u32::from(mask) | if allows_nodes { NODE } else { 0 }
}

/// The shader model that a function's operations need once a linker has translated them.
fn operations_minor(shader: &Shader, facts: &Facts) -> u8 {
    let function = facts.function;
    let of_operation = |&(value, op): &(_, Op)| match function[value].kind {
        Kind::Op(Op::RawBufferLoad | Op::RawBufferStore | Op::QuadVote, _) => 0,
        Kind::Op(Op::AtomicBinOp | Op::AtomicCompareExchange, Some(Prim::I64)) => 6,
        Kind::Op(Op::BarrierByMemoryType, _) if has_older_form(function, value) => 0,
        _ => op.info().model.minor,
    };
    let has_heap = facts.flags.intersects(Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP);
    let has_annotations = shader.minor() == 6 && !facts.resources.is_empty();
    let of_handles = if has_heap || has_annotations { 6 } else { 0 };
    facts.operations.iter().map(of_operation).fold(of_handles, u8::max)
}

/// Whether a barrier does something that one from before shader model 6.8 can.
fn has_older_form(function: &Function, barrier: Value) -> bool {
    const UAV_MEMORY: u64 = 1;
    const GROUP_SHARED_MEMORY: u64 = 2;
    const GROUP_SYNC: u64 = 1;
    let [memory, semantics] =
        [0, 1].map(|at| function.constant(function.operands(barrier)[at]).unwrap_or(0));
    memory & GROUP_SHARED_MEMORY != 0
        || semantics & GROUP_SYNC != 0
        || memory & UAV_MEMORY != 0 && semantics != 0
}

fn features_minor(shader: &Shader, facts: &Facts, wave_minor: u8) -> u8 {
    let flags = facts.flags;
    let basic = if flags.contains(Flags::NATIVE_16BIT | Flags::LOW_PRECISION) {
        2
    } else {
        flags.intersects(Flags::VIEW_ID | Flags::BARYCENTRICS).into()
    };
    if shader.validator() < 8 {
        return basic;
    }
    let of_stage = match facts.stage {
        Stage::Compute | Stage::Mesh | Stage::Amplification
            if flags.contains(Flags::DERIVATIVES) =>
        {
            6
        }
        Stage::Mesh | Stage::Amplification => 5,
        stage if stage.is_ray_tracing() => 3,
        _ => 0,
    };
    let newer = [
        (Flags::SAMPLE_CMP_GRAD_OR_BIAS | Flags::EXTENDED_COMMAND_INFO, 8),
        (Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MSAA, 7),
        (Flags::ATOMIC64_TYPED | Flags::ATOMIC64_GROUP_SHARED | Flags::ATOMIC64_HEAP, 6),
        (Flags::RAY_TRACING_1_1, 5),
        (Flags::SHADING_RATE, 4),
    ];
    let of_flags = newer.iter().find(|row| flags.intersects(row.0)).map_or(basic, |row| row.1);
    of_flags.max(of_stage).max(wave_minor)
}
