//! The operations. A row is `opcode Name: class overloads effect lanes model stages`, where the
//! model is the `x` of 6.x.

use hlsl_sema::ShaderModel;
use hlsl_sema::Stage::*;

use super::Prim::{self, *};
use super::{Class, Effect, Info, Lanes, Stages};

const NONE: &[Prim] = &[];
const BOOL: &[Prim] = &[I1];
const INT: &[Prim] = &[I32];
const FLOAT: &[Prim] = &[F32];
const DOUBLE: &[Prim] = &[F64];
const PACKABLE: &[Prim] = &[I16, I32];
const ATOMIC: &[Prim] = &[I32, I64];
const INTEGERS: &[Prim] = &[I16, I32, I64];
const REALS: &[Prim] = &[F16, F32];
const FLOATS: &[Prim] = &[F16, F32, F64];
const UP_TO_32: &[Prim] = &[I16, I32, F16, F32];
const NUMBERS: &[Prim] = &[I16, I32, I64, F16, F32, F64];
const SCALARS: &[Prim] = &[I1, I16, I32, I64, F16, F32, F64];

const ALL: Stages = Stages((2 << Amplification as u16) - 1);
const VERTEX: Stages = Stages::of(&[Vertex]);
const HULL: Stages = Stages::of(&[Hull]);
const DOMAIN: Stages = Stages::of(&[Domain]);
const GEOMETRY: Stages = Stages::of(&[Geometry]);
const PIXEL: Stages = Stages::of(&[Pixel]);
const MESH: Stages = Stages::of(&[Mesh]);
const AMPLIFICATION: Stages = Stages::of(&[Amplification]);
const PIXEL_OR_LIBRARY: Stages = Stages::of(&[Pixel, Library]);
const PATCHES: Stages = Stages::of(&[Hull, Domain]);
const PRIMITIVES: Stages = Stages::of(&[Hull, Domain, Geometry]);
const GRAPHICS: Stages = Stages::of(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh]);
const GROUPS: Stages = Stages::of(&[Compute, Mesh, Amplification]);
const QUADS: Stages = Stages::of(&[Library, Pixel, Compute, Mesh, Amplification]);
const ANY_HIT: Stages = Stages::of(&[AnyHit]);
const INTERSECTION: Stages = Stages::of(&[Library, Intersection]);
const HITS: Stages = Stages::of(&[Library, Intersection, AnyHit, ClosestHit]);
const RAYS: Stages = Stages::of(&[Library, Intersection, AnyHit, ClosestHit, Miss]);
const TRACERS: Stages = Stages::of(&[Library, RayGeneration, ClosestHit, Miss]);
const CALLERS: Stages = Stages::of(&[Library, RayGeneration, ClosestHit, Miss, Callable]);
const RAY_TRACING: Stages = Stages(RAYS.0 | CALLERS.0);

macro_rules! operations {
    ($($opcode:literal $id:ident: $class:ident $overloads:ident $effect:ident $lanes:ident
        $minor:literal $stages:ident;)*) => {
        /// The discriminants are the opcodes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Op { $($id = $opcode),* }

        impl Op {
            pub fn info(self) -> &'static Info {
                match self {
                    $(Self::$id => &Info {
                        name: stringify!($id),
                        class: Class::$class,
                        overloads: $overloads,
                        effect: Effect::$effect,
                        lanes: Lanes::$lanes,
                        model: ShaderModel { minor: $minor },
                        stages: $stages,
                    }),*
                }
            }
        }
    };
}

operations! {
    4 LoadInput: LoadInput UP_TO_32 Pure Own 0 ALL;
    5 StoreOutput: StoreOutput UP_TO_32 Writes Own 0 ALL;
    6 FAbs: Unary FLOATS Pure Own 0 ALL;
    7 Saturate: Unary FLOATS Pure Own 0 ALL;
    8 IsNan: IsSpecialFloat REALS Pure Own 0 ALL;
    9 IsInf: IsSpecialFloat REALS Pure Own 0 ALL;
    10 IsFinite: IsSpecialFloat REALS Pure Own 0 ALL;
    11 IsNormal: IsSpecialFloat REALS Pure Own 0 ALL;
    12 Cos: Unary REALS Pure Own 0 ALL;
    13 Sin: Unary REALS Pure Own 0 ALL;
    14 Tan: Unary REALS Pure Own 0 ALL;
    15 Acos: Unary REALS Pure Own 0 ALL;
    16 Asin: Unary REALS Pure Own 0 ALL;
    17 Atan: Unary REALS Pure Own 0 ALL;
    18 Hcos: Unary REALS Pure Own 0 ALL;
    19 Hsin: Unary REALS Pure Own 0 ALL;
    20 Htan: Unary REALS Pure Own 0 ALL;
    21 Exp: Unary REALS Pure Own 0 ALL;
    22 Frc: Unary REALS Pure Own 0 ALL;
    23 Log: Unary REALS Pure Own 0 ALL;
    24 Sqrt: Unary REALS Pure Own 0 ALL;
    25 Rsqrt: Unary REALS Pure Own 0 ALL;
    26 RoundNearest: Unary REALS Pure Own 0 ALL;
    27 RoundDown: Unary REALS Pure Own 0 ALL;
    28 RoundUp: Unary REALS Pure Own 0 ALL;
    29 RoundTowardZero: Unary REALS Pure Own 0 ALL;
    30 Bfrev: Unary INTEGERS Pure Own 0 ALL;
    31 Countbits: UnaryBits INTEGERS Pure Own 0 ALL;
    32 FirstbitLo: UnaryBits INTEGERS Pure Own 0 ALL;
    33 FirstbitHi: UnaryBits INTEGERS Pure Own 0 ALL;
    34 FirstbitSHi: UnaryBits INTEGERS Pure Own 0 ALL;
    35 FMax: Binary FLOATS Pure Own 0 ALL;
    36 FMin: Binary FLOATS Pure Own 0 ALL;
    37 IMax: Binary INTEGERS Pure Own 0 ALL;
    38 IMin: Binary INTEGERS Pure Own 0 ALL;
    39 UMax: Binary INTEGERS Pure Own 0 ALL;
    40 UMin: Binary INTEGERS Pure Own 0 ALL;
    44 UAddc: BinaryWithCarryOrBorrow INT Pure Own 0 ALL;
    46 FMad: Tertiary FLOATS Pure Own 0 ALL;
    47 Fma: Tertiary DOUBLE Pure Own 0 ALL;
    48 IMad: Tertiary INTEGERS Pure Own 0 ALL;
    49 UMad: Tertiary INTEGERS Pure Own 0 ALL;
    50 Msad: Tertiary INT Pure Own 0 ALL;
    54 Dot2: Dot2 REALS Pure Own 0 ALL;
    55 Dot3: Dot3 REALS Pure Own 0 ALL;
    56 Dot4: Dot4 REALS Pure Own 0 ALL;
    57 CreateHandle: CreateHandle NONE Pure Own 0 ALL;
    59 CBufferLoadLegacy: CBufferLoadLegacy NUMBERS Pure Own 0 ALL;
    60 Sample: Sample UP_TO_32 ReadsResource Derivative 0 QUADS;
    61 SampleBias: SampleBias UP_TO_32 ReadsResource Derivative 0 QUADS;
    62 SampleLevel: SampleLevel UP_TO_32 ReadsResource Own 0 ALL;
    63 SampleGrad: SampleGrad UP_TO_32 ReadsResource Own 0 ALL;
    64 SampleCmp: SampleCmp REALS ReadsResource Derivative 0 QUADS;
    65 SampleCmpLevelZero: SampleCmpLevelZero REALS ReadsResource Own 0 ALL;
    66 TextureLoad: TextureLoad UP_TO_32 ReadsResource Own 0 ALL;
    67 TextureStore: TextureStore UP_TO_32 Writes Own 0 ALL;
    68 BufferLoad: BufferLoad UP_TO_32 ReadsResource Own 0 ALL;
    69 BufferStore: BufferStore UP_TO_32 Writes Own 0 ALL;
    70 BufferUpdateCounter: BufferUpdateCounter NONE Writes Own 0 ALL;
    71 CheckAccessFullyMapped: CheckAccessFullyMapped INT Pure Own 0 ALL;
    72 GetDimensions: GetDimensions NONE Pure Own 0 ALL;
    73 TextureGather: TextureGather UP_TO_32 ReadsResource Own 0 ALL;
    74 TextureGatherCmp: TextureGatherCmp UP_TO_32 ReadsResource Own 0 ALL;
    75 Texture2DMsGetSamplePosition: Texture2DMsGetSamplePosition NONE Pure Own 0 ALL;
    76 RenderTargetGetSamplePosition: RenderTargetGetSamplePosition NONE Pure Own 0 PIXEL;
    77 RenderTargetGetSampleCount: RenderTargetGetSampleCount NONE Pure Own 0 PIXEL;
    78 AtomicBinOp: AtomicBinOp ATOMIC Writes Own 0 ALL;
    79 AtomicCompareExchange: AtomicCompareExchange ATOMIC Writes Own 0 ALL;
    80 Barrier: Barrier NONE Writes Group 0 ALL;
    81 CalculateLod: CalculateLod FLOAT Pure Derivative 0 QUADS;
    82 Discard: Discard NONE Writes Own 0 PIXEL;
    83 DerivCoarseX: Unary REALS Pure Derivative 0 QUADS;
    84 DerivCoarseY: Unary REALS Pure Derivative 0 QUADS;
    85 DerivFineX: Unary REALS Pure Derivative 0 QUADS;
    86 DerivFineY: Unary REALS Pure Derivative 0 QUADS;
    87 EvalSnapped: EvalSnapped REALS Pure Own 0 PIXEL;
    88 EvalSampleIndex: EvalSampleIndex REALS Pure Own 0 PIXEL;
    89 EvalCentroid: EvalCentroid REALS Pure Own 0 PIXEL;
    90 SampleIndex: SampleIndex INT Pure Own 0 PIXEL;
    91 Coverage: Coverage INT Pure Own 0 PIXEL;
    92 InnerCoverage: InnerCoverage INT Pure Own 0 PIXEL;
    93 ThreadId: ThreadId INT Pure Own 0 GROUPS;
    94 GroupId: GroupId INT Pure Own 0 GROUPS;
    95 ThreadIdInGroup: ThreadIdInGroup INT Pure Own 0 GROUPS;
    96 FlattenedThreadIdInGroup: FlattenedThreadIdInGroup INT Pure Own 0 GROUPS;
    97 EmitStream: EmitStream NONE Writes Own 0 GEOMETRY;
    98 CutStream: CutStream NONE Writes Own 0 GEOMETRY;
    100 GsInstanceId: GsInstanceId INT Pure Own 0 GEOMETRY;
    101 MakeDouble: MakeDouble DOUBLE Pure Own 0 ALL;
    102 SplitDouble: SplitDouble DOUBLE Pure Own 0 ALL;
    103 LoadOutputControlPoint: LoadOutputControlPoint UP_TO_32 Pure Own 0 PATCHES;
    104 LoadPatchConstant: LoadPatchConstant UP_TO_32 Pure Own 0 PATCHES;
    105 DomainLocation: DomainLocation FLOAT Pure Own 0 DOMAIN;
    106 StorePatchConstant: StorePatchConstant UP_TO_32 Writes Own 0 HULL;
    107 OutputControlPointId: OutputControlPointId INT Pure Own 0 HULL;
    108 PrimitiveId: PrimitiveId INT Pure Own 0 PRIMITIVES;
    110 WaveIsFirstLane: WaveIsFirstLane NONE ReadsState Wave 0 ALL;
    111 WaveGetLaneIndex: WaveGetLaneIndex NONE ReadsState Own 0 ALL;
    112 WaveGetLaneCount: WaveGetLaneCount NONE Pure Own 0 ALL;
    113 WaveAnyTrue: WaveAnyTrue NONE ReadsState Wave 0 ALL;
    114 WaveAllTrue: WaveAllTrue NONE ReadsState Wave 0 ALL;
    115 WaveActiveAllEqual: WaveActiveAllEqual SCALARS ReadsState Wave 0 ALL;
    116 WaveActiveBallot: WaveActiveBallot NONE ReadsState Wave 0 ALL;
    117 WaveReadLaneAt: WaveReadLaneAt SCALARS ReadsState Wave 0 ALL;
    118 WaveReadLaneFirst: WaveReadLaneFirst SCALARS ReadsState Wave 0 ALL;
    119 WaveActiveOp: WaveActiveOp SCALARS ReadsState Wave 0 ALL;
    120 WaveActiveBit: WaveActiveBit INTEGERS ReadsState Wave 0 ALL;
    121 WavePrefixOp: WavePrefixOp NUMBERS ReadsState Wave 0 ALL;
    122 QuadReadLaneAt: QuadReadLaneAt SCALARS ReadsState Wave 0 QUADS;
    123 QuadOp: QuadOp NUMBERS ReadsState Wave 0 QUADS;
    130 LegacyF32ToF16: LegacyF32ToF16 NONE Pure Own 0 ALL;
    131 LegacyF16ToF32: LegacyF16ToF32 NONE Pure Own 0 ALL;
    135 WaveAllBitCount: WaveAllOp NONE ReadsState Wave 0 ALL;
    136 WavePrefixBitCount: WavePrefixCount NONE ReadsState Wave 0 ALL;
    137 AttributeAtVertex: AttributeAtVertex UP_TO_32 Pure Own 1 PIXEL;
    138 ViewId: ViewId INT Pure Own 1 GRAPHICS;
    139 RawBufferLoad: RawBufferLoad NUMBERS ReadsResource Own 2 ALL;
    140 RawBufferStore: RawBufferStore NUMBERS Writes Own 2 ALL;
    141 InstanceId: InstanceId INT Pure Own 3 HITS;
    142 InstanceIndex: InstanceIndex INT Pure Own 3 HITS;
    143 HitKind: HitKind INT Pure Own 3 HITS;
    144 RayFlags: RayFlags INT Pure Own 3 RAYS;
    145 DispatchRaysIndex: DispatchRaysIndex INT Pure Own 3 RAY_TRACING;
    146 DispatchRaysDimensions: DispatchRaysDimensions INT Pure Own 3 RAY_TRACING;
    147 WorldRayOrigin: WorldRayOrigin FLOAT Pure Own 3 RAYS;
    148 WorldRayDirection: WorldRayDirection FLOAT Pure Own 3 RAYS;
    149 ObjectRayOrigin: ObjectRayOrigin FLOAT Pure Own 3 HITS;
    150 ObjectRayDirection: ObjectRayDirection FLOAT Pure Own 3 HITS;
    151 ObjectToWorld: ObjectToWorld FLOAT Pure Own 3 HITS;
    152 WorldToObject: WorldToObject FLOAT Pure Own 3 HITS;
    153 RayTMin: RayTMin FLOAT Pure Own 3 RAYS;
    154 RayTCurrent: RayTCurrent FLOAT ReadsState Own 3 RAYS;
    155 IgnoreHit: IgnoreHit NONE Terminates Own 3 ANY_HIT;
    156 AcceptHitAndEndSearch: AcceptHitAndEndSearch NONE Terminates Own 3 ANY_HIT;
    157 TraceRay: TraceRay NONE Writes Own 3 TRACERS;
    158 ReportHit: ReportHit NONE Writes Own 3 INTERSECTION;
    159 CallShader: CallShader NONE Writes Own 3 CALLERS;
    160 CreateHandleForLib: CreateHandleForLib NONE Pure Own 3 ALL;
    161 PrimitiveIndex: PrimitiveIndex INT Pure Own 3 HITS;
    162 Dot2AddHalf: Dot2AddHalf FLOAT Pure Own 4 ALL;
    163 Dot4AddI8Packed: Dot4AddPacked INT Pure Own 4 ALL;
    164 Dot4AddU8Packed: Dot4AddPacked INT Pure Own 4 ALL;
    165 WaveMatch: WaveMatch NUMBERS ReadsState Wave 5 ALL;
    166 WaveMultiPrefixOp: WaveMultiPrefixOp NUMBERS ReadsState Wave 5 ALL;
    167 WaveMultiPrefixBitCount: WaveMultiPrefixBitCount NONE ReadsState Wave 5 ALL;
    168 SetMeshOutputCounts: SetMeshOutputCounts NONE Writes Own 5 MESH;
    169 EmitIndices: EmitIndices NONE Writes Own 5 MESH;
    170 GetMeshPayload: GetMeshPayload NONE Pure Own 5 MESH;
    171 StoreVertexOutput: StoreVertexOutput UP_TO_32 Writes Own 5 MESH;
    172 StorePrimitiveOutput: StorePrimitiveOutput UP_TO_32 Writes Own 5 MESH;
    173 DispatchMesh: DispatchMesh NONE Writes Own 5 AMPLIFICATION;
    174 WriteSamplerFeedback: WriteSamplerFeedback NONE Writes Derivative 5 PIXEL_OR_LIBRARY;
    175 WriteSamplerFeedbackBias: WriteSamplerFeedbackBias NONE Writes Derivative 5 PIXEL_OR_LIBRARY;
    176 WriteSamplerFeedbackLevel: WriteSamplerFeedbackLevel NONE Writes Own 5 ALL;
    177 WriteSamplerFeedbackGrad: WriteSamplerFeedbackGrad NONE Writes Own 5 ALL;
    178 AllocateRayQuery: AllocateRayQuery NONE Writes Own 5 ALL;
    179 QueryTraceRayInline: QueryTraceRayInline NONE Writes Own 5 ALL;
    180 QueryProceed: QueryProceed BOOL Writes Own 5 ALL;
    181 QueryAbort: QueryAbort NONE Writes Own 5 ALL;
    182 QueryCommitNonOpaqueTriangleHit: QueryCommitNonOpaqueTriangleHit NONE Writes Own 5 ALL;
    183 QueryCommitProceduralPrimitiveHit: QueryCommitProceduralPrimitiveHit NONE Writes Own 5 ALL;
    184 QueryCommittedStatus: QueryStateScalar INT ReadsState Own 5 ALL;
    185 QueryCandidateType: QueryStateScalar INT ReadsState Own 5 ALL;
    186 QueryCandidateObjectToWorld3x4: QueryStateMatrix FLOAT ReadsState Own 5 ALL;
    187 QueryCandidateWorldToObject3x4: QueryStateMatrix FLOAT ReadsState Own 5 ALL;
    188 QueryCommittedObjectToWorld3x4: QueryStateMatrix FLOAT ReadsState Own 5 ALL;
    189 QueryCommittedWorldToObject3x4: QueryStateMatrix FLOAT ReadsState Own 5 ALL;
    190 QueryCandidateProceduralPrimitiveNonOpaque: QueryStateScalar BOOL ReadsState Own 5 ALL;
    191 QueryCandidateTriangleFrontFace: QueryStateScalar BOOL ReadsState Own 5 ALL;
    192 QueryCommittedTriangleFrontFace: QueryStateScalar BOOL ReadsState Own 5 ALL;
    193 QueryCandidateTriangleBarycentrics: QueryStateVector FLOAT ReadsState Own 5 ALL;
    194 QueryCommittedTriangleBarycentrics: QueryStateVector FLOAT ReadsState Own 5 ALL;
    195 QueryRayFlags: QueryStateScalar INT ReadsState Own 5 ALL;
    196 QueryWorldRayOrigin: QueryStateVector FLOAT ReadsState Own 5 ALL;
    197 QueryWorldRayDirection: QueryStateVector FLOAT ReadsState Own 5 ALL;
    198 QueryRayTMin: QueryStateScalar FLOAT ReadsState Own 5 ALL;
    199 QueryCandidateTriangleRayT: QueryStateScalar FLOAT ReadsState Own 5 ALL;
    200 QueryCommittedRayT: QueryStateScalar FLOAT ReadsState Own 5 ALL;
    201 QueryCandidateInstanceIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    202 QueryCandidateInstanceId: QueryStateScalar INT ReadsState Own 5 ALL;
    203 QueryCandidateGeometryIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    204 QueryCandidatePrimitiveIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    205 QueryCandidateObjectRayOrigin: QueryStateVector FLOAT ReadsState Own 5 ALL;
    206 QueryCandidateObjectRayDirection: QueryStateVector FLOAT ReadsState Own 5 ALL;
    207 QueryCommittedInstanceIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    208 QueryCommittedInstanceId: QueryStateScalar INT ReadsState Own 5 ALL;
    209 QueryCommittedGeometryIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    210 QueryCommittedPrimitiveIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    211 QueryCommittedObjectRayOrigin: QueryStateVector FLOAT ReadsState Own 5 ALL;
    212 QueryCommittedObjectRayDirection: QueryStateVector FLOAT ReadsState Own 5 ALL;
    213 GeometryIndex: GeometryIndex INT Pure Own 5 HITS;
    214 QueryCandidateInstanceContributionToHitGroupIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    215 QueryCommittedInstanceContributionToHitGroupIndex: QueryStateScalar INT ReadsState Own 5 ALL;
    216 AnnotateHandle: AnnotateHandle NONE Pure Own 6 ALL;
    217 CreateHandleFromBinding: CreateHandleFromBinding NONE Pure Own 6 ALL;
    218 CreateHandleFromHeap: CreateHandleFromHeap NONE Pure Own 6 ALL;
    219 Unpack4x8: Unpack4x8 PACKABLE Pure Own 6 ALL;
    220 Pack4x8: Pack4x8 PACKABLE Pure Own 6 ALL;
    221 IsHelperLane: IsHelperLane BOOL ReadsState Own 6 ALL;
    222 QuadVote: QuadVote BOOL ReadsState Wave 7 QUADS;
    223 TextureGatherRaw: TextureGatherRaw INTEGERS ReadsResource Own 7 ALL;
    224 SampleCmpLevel: SampleCmpLevel REALS ReadsResource Own 7 ALL;
    225 TextureStoreSample: TextureStoreSample UP_TO_32 Writes Own 7 ALL;
    244 BarrierByMemoryType: BarrierByMemoryType NONE Writes Group 8 ALL;
    245 BarrierByMemoryHandle: BarrierByMemoryHandle NONE Writes Group 8 ALL;
    254 SampleCmpGrad: SampleCmpGrad REALS ReadsResource Own 8 ALL;
    255 SampleCmpBias: SampleCmpBias REALS ReadsResource Derivative 8 QUADS;
    256 StartVertexLocation: StartVertexLocation INT Pure Own 8 VERTEX;
    257 StartInstanceLocation: StartInstanceLocation INT Pure Own 8 VERTEX;
}
