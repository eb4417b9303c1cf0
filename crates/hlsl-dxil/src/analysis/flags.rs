//! The features that a shader declares. The validator works them out again from the code, and
//! one too many fails like one too few, so this follows its `DxilShaderFlags.cpp`, quirks included.

use hlsl_ir::op::{Lanes, Op, Prim};
use hlsl_ir::{BinaryOp, Cast, Function, Kind, Space, Type, Value};
use hlsl_sema::Stage;
use hlsl_sema::interface::{EntryPoint, SignatureKind, SystemValue};
use hlsl_sema::types::{Handle, ResourceClass, ResourceKind};

use super::resources::Table;
use crate::Shader;

bitflags::bitflags! {
    /// The bits are those of an entry point's metadata.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u64 {
        const UNOPTIMIZED = 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const ARRAY_INDEX_BEFORE_RASTERIZER = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOADS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const ROVS = 1 << 18;
        const WAVES = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_16BIT = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAY_TRACING_1_1 = 1 << 25;
        const ATOMIC64_TYPED = 1 << 27;
        const ATOMIC64_GROUP_SHARED = 1 << 28;
        const MESH_DERIVATIVES = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const ATOMIC64_HEAP = 1 << 32;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MSAA = 1 << 35;
        const SAMPLE_CMP_GRAD_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// This and the next are stated only for a library's functions.
        const DERIVATIVES = 1 << 39;
        const REQUIRES_GROUP = 1 << 40;
    }
}

/// Each flag's bit in `SFI0` and `RDAT`.
const FEATURE_BITS: [(Flags, u32); 29] = [
    (Flags::DOUBLES, 0),
    (Flags::UAVS_AT_EVERY_STAGE, 2),
    (Flags::MANY_UAVS, 3),
    (Flags::DOUBLE_EXTENSIONS, 5),
    (Flags::MSAD, 6),
    (Flags::TILED_RESOURCES, 8),
    (Flags::STENCIL_REF, 9),
    (Flags::INNER_COVERAGE, 10),
    (Flags::TYPED_UAV_LOADS, 11),
    (Flags::ROVS, 12),
    (Flags::ARRAY_INDEX_BEFORE_RASTERIZER, 13),
    (Flags::WAVES, 14),
    (Flags::INT64, 15),
    (Flags::VIEW_ID, 16),
    (Flags::BARYCENTRICS, 17),
    (Flags::SHADING_RATE, 19),
    (Flags::RAY_TRACING_1_1, 20),
    (Flags::ATOMIC64_TYPED, 22),
    (Flags::ATOMIC64_GROUP_SHARED, 23),
    (Flags::MESH_DERIVATIVES, 24),
    (Flags::RESOURCE_HEAP, 25),
    (Flags::SAMPLER_HEAP, 26),
    (Flags::ATOMIC64_HEAP, 28),
    (Flags::ADVANCED_TEXTURE_OPS, 29),
    (Flags::WRITABLE_MSAA, 30),
    (Flags::SAMPLE_CMP_GRAD_OR_BIAS, 31),
    (Flags::EXTENDED_COMMAND_INFO, 32),
    (Flags::DERIVATIVES, 40),
    (Flags::REQUIRES_GROUP, 41),
];

impl Flags {
    pub fn features(self) -> u64 {
        let low_precision_bit = if self.contains(Self::NATIVE_16BIT) { 18 } else { 4 };
        let bits = FEATURE_BITS.into_iter().chain([(Self::LOW_PRECISION, low_precision_bit)]);
        bits.map(|(flag, bit)| u64::from(self.contains(flag)) << bit).sum()
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// What every function of the module has.
    pub(super) fn of_options(shader: &Shader) -> Self {
        Self::NATIVE_16BIT.when(shader.native_16bit())
            | Self::UNOPTIMIZED.when(shader.options.unoptimized)
            | Self::ALL_RESOURCES_BOUND.when(shader.options.all_resources_bound)
    }

    pub(super) fn of_type(ty: Type) -> Self {
        match ty {
            Type::Scalar(Prim::F64) => Self::DOUBLES,
            Type::Scalar(Prim::I64) => Self::INT64,
            Type::Scalar(Prim::I16 | Prim::F16) => Self::LOW_PRECISION,
            Type::Pointer(_, Space::GroupShared) => Self::REQUIRES_GROUP,
            _ => Self::empty(),
        }
    }

    pub(super) fn add_instruction(&mut self, shader: &Shader, function: &Function, value: Value) {
        let (inst, operands) = (&function[value], function.operands(value));
        let mut types = Self::of_type(inst.ty);
        for &operand in operands {
            types |= Self::of_type(function[operand].ty);
        }
        let own = match inst.kind {
            Kind::Call(_) | Kind::Compose => return,
            Kind::Extract(_) if matches!(function[operands[0]].ty, Type::Composite(_)) => return,
            Kind::Binary(BinaryOp::FDiv)
            | Kind::Cast(Cast::FpToSi | Cast::FpToUi | Cast::SiToFp | Cast::UiToFp)
            | Kind::Op(Op::Fma, _) => Self::DOUBLE_EXTENSIONS.when(types.contains(Self::DOUBLES)),
            Kind::Atomic(_) | Kind::CompareExchange => {
                Self::ATOMIC64_GROUP_SHARED.when(types.contains(Self::INT64))
            }
            Kind::Handle { .. } | Kind::HeapHandle { .. } => {
                Self::of_handle(shader, function, value)
            }
            Kind::Op(op, overload) => {
                // In the validator, the last sampling operation with a clamp decides.
                if has_clamp_operand(op) {
                    let is_new = matches!(op, Op::SampleCmpGrad | Op::SampleCmpBias);
                    self.set(Self::SAMPLE_CMP_GRAD_OR_BIAS, is_new);
                }
                Self::of_operation(shader, function, op, overload, operands)
            }
            _ => Self::empty(),
        };
        *self |= own | types;
    }

    fn of_handle(shader: &Shader, function: &Function, value: Value) -> Self {
        let Some(handle) = shader.handle_type(function, value) else { return Self::empty() };
        let heap = match handle.class {
            ResourceClass::Sampler => Self::SAMPLER_HEAP,
            _ => Self::RESOURCE_HEAP,
        };
        heap.when(matches!(function[value].kind, Kind::HeapHandle { .. }))
            | Self::of_view(shader, handle).when(shader.validator() >= 8)
            | Self::of_view(shader, handle) & Self::RESOURCES_DO_NOT_ALIAS
    }

    fn of_view(shader: &Shader, handle: &Handle) -> Self {
        let is_unaliased = shader.minor() >= 7 && !shader.options.resources_may_alias;
        let flags = Self::RESOURCES_DO_NOT_ALIAS.when(is_unaliased)
            | Self::WRITABLE_MSAA.when(handle.samples.is_some());
        flags.when(handle.class == ResourceClass::Uav)
    }

    fn of_operation(
        shader: &Shader,
        function: &Function,
        op: Op,
        overload: Option<Prim>,
        operands: &[Value],
    ) -> Self {
        let is_feedback = matches!(op, Op::WriteSamplerFeedback | Op::WriteSamplerFeedbackBias);
        let has_clamp = || {
            let clamp = function[operands[operands.len() - 1]].kind;
            !matches!(clamp, Kind::Undef | Kind::Constant(0 | 0x8000_0000))
        };
        let is_variable = |&offset: &Value| function[offset].kind.is_placed();
        let common = Self::WAVES.when(op.info().lanes == Lanes::Wave)
            | Self::DERIVATIVES.when(op.info().lanes == Lanes::Derivative && !is_feedback)
            | Self::TILED_RESOURCES
                .when(shader.validator() >= 8 && has_clamp_operand(op) && has_clamp())
            | Self::ADVANCED_TEXTURE_OPS.when(texel_offsets(op, operands).iter().any(is_variable));
        common
            | match op {
                Op::WaveGetLaneIndex | Op::WaveGetLaneCount => Self::WAVES,
                Op::CheckAccessFullyMapped => Self::TILED_RESOURCES,
                Op::Msad => Self::MSAD,
                Op::InnerCoverage => Self::INNER_COVERAGE,
                Op::ViewId => Self::VIEW_ID,
                Op::AllocateRayQuery | Op::GeometryIndex => Self::RAY_TRACING_1_1,
                Op::AttributeAtVertex => Self::BARYCENTRICS,
                Op::TextureStoreSample => Self::WRITABLE_MSAA | Self::ADVANCED_TEXTURE_OPS,
                Op::SampleCmpLevel | Op::TextureGatherRaw => Self::ADVANCED_TEXTURE_OPS,
                Op::StartVertexLocation | Op::StartInstanceLocation => Self::EXTENDED_COMMAND_INFO,
                Op::TextureLoad | Op::BufferLoad => Self::of_load(shader, function, operands[0]),
                Op::AtomicBinOp | Op::AtomicCompareExchange if overload == Some(Prim::I64) => {
                    let handle = shader.handle_type(function, operands[0]);
                    Self::ATOMIC64_TYPED.when(handle.is_some_and(|handle| !handle.raw))
                        | Self::ATOMIC64_HEAP.when(!is_traceable(shader, function, operands[0]))
                }
                _ => Self::REQUIRES_GROUP.when(is_group_barrier(function, op, operands)),
            }
    }

    fn of_load(shader: &Shader, function: &Function, value: Value) -> Self {
        let is_wide = |handle: &Handle| {
            let components = handle.contained.map(|ty| shader.program().types.leaf_count(ty));
            handle.class == ResourceClass::Uav && !handle.raw && components > Some(1)
        };
        let is_known = shader.minor() >= 6 || is_traceable(shader, function, value);
        Self::TYPED_UAV_LOADS
            .when(is_known && shader.handle_type(function, value).is_some_and(is_wide))
    }

    pub(super) fn of_signatures(entry: &EntryPoint) -> Self {
        use {SignatureKind::*, Stage::*, SystemValue::*};
        let mut flags = Self::empty();
        for kind in [Input, Output] {
            for element in entry.signature(kind) {
                flags |= match (element.system_value, kind, entry.stage) {
                    (
                        Some(RenderTargetArrayIndex | ViewportArrayIndex),
                        Input,
                        Geometry | Hull | Domain,
                    )
                    | (
                        Some(RenderTargetArrayIndex | ViewportArrayIndex),
                        Output,
                        Vertex | Hull | Domain,
                    ) => Self::ARRAY_INDEX_BEFORE_RASTERIZER,
                    (Some(ShadingRate), ..) => Self::SHADING_RATE,
                    (Some(Barycentrics), Input, _) => Self::BARYCENTRICS,
                    (Some(StencilRef), Output, Pixel) => Self::STENCIL_REF,
                    _ => Self::empty(),
                };
            }
        }
        flags
    }

    /// Finishes the flags of a function of `stage`.
    pub(super) fn for_function(mut self, shader: &Shader, stage: Stage, table: &Table) -> Self {
        let is_mesh = |stage| matches!(stage, Stage::Mesh | Stage::Amplification);
        let has_mesh_derivatives = self.contains(Self::DERIVATIVES) && is_mesh(stage);
        if shader.validator() >= 8 {
            return self | Self::MESH_DERIVATIVES.when(has_mesh_derivatives);
        }
        for view in table.of_class(ResourceClass::Uav) {
            self |= Self::of_view(shader, view.handle);
        }
        self.difference(Self::DERIVATIVES | Self::REQUIRES_GROUP)
            | Self::MESH_DERIVATIVES.when(has_mesh_derivatives && !shader.is_library())
    }

    /// Finishes the flags of a module, given those of all its functions.
    pub(super) fn for_module(self, shader: &Shader, table: &Table) -> Self {
        use Stage::*;
        let views = table.of_class(ResourceClass::Uav);
        let slots: u64 = views.iter().map(|view| u64::from(view.count)).sum();
        let is_unusual_stage = match shader.profile.stage {
            Compute | Pixel => false,
            Vertex | Hull | Domain | Geometry => true,
            _ => shader.validator() < 8,
        };
        let is_raw =
            |kind| matches!(kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);
        self.difference(Self::DERIVATIVES | Self::REQUIRES_GROUP)
            | Self::MANY_UAVS.when(slots > 8)
            | Self::UAVS_AT_EVERY_STAGE.when(slots > 0 && is_unusual_stage)
            | Self::ROVS.when(views.iter().any(|view| view.handle.rov))
            | Self::RAW_BUFFERS.when(table.iter().any(|bound| is_raw(bound.handle.kind())))
    }
}

fn has_clamp_operand(op: Op) -> bool {
    use Op::*;
    matches!(op, Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpGrad | SampleCmpBias)
}

/// The offsets of a load or a sample. A gather's are free of the rules for these.
pub fn texel_offsets(op: Op, operands: &[Value]) -> &[Value] {
    match op {
        Op::TextureLoad => &operands[5..8],
        Op::SampleLevel | Op::SampleCmpLevelZero | Op::SampleCmpLevel => &operands[6..9],
        _ if has_clamp_operand(op) => &operands[6..9],
        _ => &[],
    }
}

/// Whether the validator can tell which resource a handle is made from. In a library it cannot
/// see into arrays.
pub(super) fn is_traceable(shader: &Shader, function: &Function, handle: Value) -> bool {
    match function[handle].kind {
        Kind::Handle { resource, .. } => {
            !shader.is_library() || !super::resources::is_array(shader, resource)
        }
        _ => false,
    }
}

/// Whether it is a barrier that needs a thread group.
pub fn is_group_barrier(function: &Function, op: Op, operands: &[Value]) -> bool {
    const DEVICE_FENCE: u64 = 2;
    const GROUP_SHARED_MEMORY: u64 = 2;
    const ALL_MEMORY: u64 = 15;
    const GROUP_SYNC_OR_SCOPE: u64 = 3;
    let constant = |index: usize| function.constant(operands[index]).unwrap_or(0);
    match op {
        Op::Barrier => constant(0) != DEVICE_FENCE,
        Op::BarrierByMemoryType
            if constant(0) != ALL_MEMORY && constant(0) & GROUP_SHARED_MEMORY != 0 =>
        {
            true
        }
        Op::BarrierByMemoryType | Op::BarrierByMemoryHandle => {
            constant(1) & GROUP_SYNC_OR_SCOPE != 0
        }
        _ => false,
    }
}
