//! Every name that a shader can use without declaring it.

use std::sync::LazyLock;

use hlsl_syntax::{NameKind, Symbol};
use rustc_hash::FxHashMap;

use super::intrinsics::Intrinsic;
use super::resources::RESOURCE_TYPES;
use super::signature::Extent;
use crate::hir::AtomicOp;
use crate::options::Options;
use crate::types::{Scalar, StreamTopology, SubobjectKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Type(BuiltinType),
    Template(BuiltinTemplate),
    Intrinsic(Intrinsic),
    Atomic(AtomicForm),
    Constant(u32),
    Heap {
        samplers: bool,
    },
    /// A type or function of a feature that we do not compile, and that feature.
    Unsupported {
        kind: Option<NameKind>,
        feature: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuiltinType {
    Numeric(Spelling, Extent),
    Void,
    String,
    Auto,
    RayDesc,
    TriangleAttributes,
    Subobject(SubobjectKind),
    /// `__hlsl_resource_t`
    Handle,
    /// A state object of the Effects framework. Its declarations are ignored.
    Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinTemplate {
    Vector,
    Matrix,
    /// A row of [`RESOURCE_TYPES`].
    Resource(usize),
    InputPatch,
    OutputPatch,
    Stream(StreamTopology),
    RayQuery,
}

/// A scalar's name. Which scalar it means depends on `-enable-16bit-types`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spelling {
    pub name: &'static str,
    by_default: Option<Scalar>,
    with_native_16bit: Scalar,
}

const SPELLINGS: &[Spelling] = {
    use Scalar::*;
    const fn always(name: &'static str, scalar: Scalar) -> Spelling {
        either(name, Some(scalar), scalar)
    }
    const fn either(name: &'static str, by_default: Option<Scalar>, native: Scalar) -> Spelling {
        Spelling { name, by_default, with_native_16bit: native }
    }
    &[
        always("bool", Bool),
        always("int", Int),
        always("uint", UInt),
        always("dword", UInt),
        always("float", Float),
        always("double", Double),
        always("int32_t", Int),
        always("uint32_t", UInt),
        always("int64_t", Int64),
        always("uint64_t", UInt64),
        always("float32_t", Float),
        always("float64_t", Double),
        always("int8_t4_packed", PackedS8),
        always("uint8_t4_packed", PackedU8),
        either("half", Some(WideHalf), Half),
        always("min16float", Min16Float),
        always("min10float", Min10Float),
        always("min16int", Min16Int),
        always("min12int", Min12Int),
        always("min16uint", Min16UInt),
        either("float16_t", None, Half),
        either("int16_t", None, Int16),
        either("uint16_t", None, UInt16),
    ]
};

impl Spelling {
    pub fn named(name: &str) -> Option<Self> {
        SPELLINGS.iter().find(|spelling| spelling.name == name).copied()
    }

    pub fn scalar(self, options: &Options) -> Option<Scalar> {
        if options.native_16bit { Some(self.with_native_16bit) } else { self.by_default }
    }
}

/// What the name of an `Interlocked` function or method says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AtomicForm {
    pub op: AtomicOp,
    /// `None` where the argument for the previous contents may be left out.
    pub has_original: Option<bool>,
    pub suffix: AtomicSuffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicSuffix {
    None,
    Wide,
    Float,
}

const ATOMICS: [(&str, AtomicOp, Option<bool>); 9] = [
    ("Add", AtomicOp::Add, None),
    ("And", AtomicOp::And, None),
    ("Or", AtomicOp::Or, None),
    ("Xor", AtomicOp::Xor, None),
    ("Min", AtomicOp::Min, None),
    ("Max", AtomicOp::Max, None),
    ("Exchange", AtomicOp::Exchange, Some(true)),
    ("CompareExchange", AtomicOp::CompareExchange, Some(true)),
    ("CompareStore", AtomicOp::CompareExchange, Some(false)),
];

impl AtomicForm {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("Interlocked")?;
        let &(stem, op, has_original) = ATOMICS.iter().find(|row| name.starts_with(row.0))?;
        let suffix = match (&name[stem.len()..], op) {
            ("", _) => AtomicSuffix::None,
            ("64", _) => AtomicSuffix::Wide,
            ("Float", AtomicOp::Exchange) | ("FloatBitwise", AtomicOp::CompareExchange) => {
                AtomicSuffix::Float
            }
            _ => return None,
        };
        Some(Self { op, has_original, suffix })
    }
}

const CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAYQUERY_FLAG_NONE", 0),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
    // DXC spells the first of these so.
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("UAV_MEMORY", 1),
    ("GROUP_SHARED_MEMORY", 2),
    ("NODE_INPUT_MEMORY", 4),
    ("NODE_OUTPUT_MEMORY", 8),
    ("ALL_MEMORY", 0xF),
    ("GROUP_SYNC", 1),
    ("GROUP_SCOPE", 2),
    ("DEVICE_SCOPE", 4),
];

const FLAG_TYPES: &str =
    "RAY_FLAG RAYQUERY_FLAG COMMITTED_STATUS CANDIDATE_TYPE MEMORY_TYPE_FLAG BARRIER_SEMANTIC_FLAG";

const EFFECT_TYPES: &str = "texture Texture pixelshader PixelShader vertexshader VertexShader \
    pixelfragment vertexfragment ComputeShader DomainShader GeometryShader HullShader BlendState \
    DepthStencilState DepthStencilView RasterizerState RenderTargetView";

const WORK_GRAPHS: &str = "work graphs";
const DIRECT3D_9: &str = "Direct3D 9 samplers";

#[rustfmt::skip]
const UNSUPPORTED: &[(&str, Option<NameKind>, &str)] = &[
    ("DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords NodeOutput \
      RWGroupNodeInputRecords ThreadNodeInputRecord RWThreadNodeInputRecord NodeOutputArray \
      GroupNodeOutputRecords ThreadNodeOutputRecords", Some(NameKind::TypeTemplate), WORK_GRAPHS),
    ("EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray", Some(NameKind::Type), WORK_GRAPHS),
    ("GetRemainingRecursionLevels", None, WORK_GRAPHS),
    ("sampler1D sampler2D sampler3D samplerCUBE", Some(NameKind::Type), DIRECT3D_9),
    ("tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj \
      tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod \
      texCUBEproj", None, DIRECT3D_9),
    ("dx RAY_FLAG_FORCE_OMM_2_STATE RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS REORDER_SCOPE \
      RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", None,
        "the features of shader model 6.9"),
    ("printf abort", None, "printf and abort"),
];

fn types() -> impl Iterator<Item = (&'static str, BuiltinType)> {
    use BuiltinType::*;
    use SubobjectKind::*;
    let uint = Numeric(Spelling::named("uint").expect("it is in the table"), Extent::Scalar);
    [
        ("void", Void),
        ("string", String),
        ("auto", Auto),
        ("RayDesc", RayDesc),
        ("BuiltInTriangleIntersectionAttributes", TriangleAttributes),
        ("__hlsl_resource_t", Handle),
        ("StateObjectConfig", Subobject(StateObjectConfig)),
        ("GlobalRootSignature", Subobject(GlobalRootSignature)),
        ("LocalRootSignature", Subobject(LocalRootSignature)),
        ("SubobjectToExportsAssociation", Subobject(SubobjectToExportsAssociation)),
        ("RaytracingShaderConfig", Subobject(RaytracingShaderConfig)),
        ("RaytracingPipelineConfig", Subobject(RaytracingPipelineConfig)),
        ("RaytracingPipelineConfig1", Subobject(RaytracingPipelineConfig1)),
        ("TriangleHitGroup", Subobject(TriangleHitGroup)),
        ("ProceduralPrimitiveHitGroup", Subobject(ProceduralPrimitiveHitGroup)),
    ]
    .into_iter()
    .chain(FLAG_TYPES.split(' ').map(move |name| (name, uint)))
    .chain(EFFECT_TYPES.split(' ').map(|name| (name, Effect)))
}

fn templates() -> impl Iterator<Item = (&'static str, BuiltinTemplate)> {
    use BuiltinTemplate::*;
    [
        ("vector", Vector),
        ("matrix", Matrix),
        ("InputPatch", InputPatch),
        ("OutputPatch", OutputPatch),
        ("PointStream", Stream(StreamTopology::Point)),
        ("LineStream", Stream(StreamTopology::Line)),
        ("TriangleStream", Stream(StreamTopology::Triangle)),
        ("RayQuery", RayQuery),
    ]
    .into_iter()
    .chain(RESOURCE_TYPES.iter().enumerate().map(|(index, row)| (row.0, Resource(index))))
}

static NAMES: LazyLock<FxHashMap<Symbol, Builtin>> = LazyLock::new(|| {
    let mut names = FxHashMap::with_capacity_and_hasher(1024, Default::default());
    let mut add = |name: &str, builtin| _ = names.insert(Symbol::intern(name), builtin);
    let digit = |count: u8| char::from(b'0' + count);
    for &spelling in SPELLINGS {
        let numeric = |extent| Builtin::Type(BuiltinType::Numeric(spelling, extent));
        let mut name = spelling.name.to_owned();
        add(&name, numeric(Extent::Scalar));
        for rows in 1..=4 {
            name.truncate(spelling.name.len());
            name.push(digit(rows));
            add(&name, numeric(Extent::Vector(rows)));
            name.push('x');
            for columns in 1..=4 {
                name.push(digit(columns));
                add(&name, numeric(Extent::Matrix(rows, columns)));
                name.pop();
            }
        }
    }
    types().for_each(|(name, ty)| add(name, Builtin::Type(ty)));
    templates().for_each(|(name, template)| add(name, Builtin::Template(template)));
    Intrinsic::ROWS.iter().for_each(|row| add(row.name, Builtin::Intrinsic(row.id)));
    let bitwise = ["CompareExchangeFloatBitwise", "CompareStoreFloatBitwise"];
    for stem in ATOMICS.iter().map(|row| row.0).chain(bitwise) {
        let name = format!("Interlocked{stem}");
        add(&name, Builtin::Atomic(AtomicForm::named(&name).expect("it is in the table")));
    }
    CONSTANTS.iter().for_each(|&(name, value)| add(name, Builtin::Constant(value)));
    add("ResourceDescriptorHeap", Builtin::Heap { samplers: false });
    add("SamplerDescriptorHeap", Builtin::Heap { samplers: true });
    for &(list, kind, feature) in UNSUPPORTED {
        list.split(' ').for_each(|name| add(name, Builtin::Unsupported { kind, feature }));
    }
    names
});

pub fn builtin(name: Symbol) -> Option<Builtin> {
    NAMES.get(&name).copied()
}

pub fn builtin_names() -> impl Iterator<Item = Symbol> {
    NAMES.keys().copied()
}

/// What the parser must know of a built-in name.
pub fn builtin_name_kind(name: Symbol) -> Option<NameKind> {
    use super::resources::Contents;
    if name.as_str() == "is_same" {
        return Some(NameKind::TypeTemplate);
    }
    match builtin(name)? {
        Builtin::Template(BuiltinTemplate::Resource(row))
            if RESOURCE_TYPES[row].1 == Contents::Nothing =>
        {
            Some(NameKind::Type)
        }
        Builtin::Type(_) => Some(NameKind::Type),
        Builtin::Template(_) => Some(NameKind::TypeTemplate),
        Builtin::Unsupported { kind, .. } => kind,
        _ => None,
    }
}
