//! The function that each operation calls: its name, attributes and type.

use super::Prim;

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Void,
    Fixed(Prim),
    /// The type of the overload.
    Overload,
    /// `%dx.types.Handle`
    Handle,
    Record(Record),
    /// A pointer to a user's struct, whose name is the overload's.
    StructPointer,
    /// A resource's global variable, loaded; its struct's name is the overload's.
    ResourceValue,
    /// A constant `%dx.types.ResBind`.
    ResBind,
    /// A constant `%dx.types.ResourceProperties`.
    ResourceProperties,
}

/// A result of several scalars, which can only be taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Record {
    /// Four values and a status.
    ResRet,
    /// One row of a constant buffer.
    CBufRet,
    Dimensions,
    SamplePos,
    I32Carry,
    SplitDouble,
    FourI32,
    /// Four of the overload.
    Four,
}

impl Record {
    /// The name of its struct.
    pub fn name(self, overload: Prim, native_16bit: bool) -> String {
        let suffix = overload.name();
        match self {
            Self::ResRet => format!("dx.types.ResRet.{suffix}"),
            Self::CBufRet if self.length(overload, native_16bit) == 8 => {
                format!("dx.types.CBufRet.{suffix}.8")
            }
            Self::CBufRet => format!("dx.types.CBufRet.{suffix}"),
            Self::Dimensions => "dx.types.Dimensions".into(),
            Self::SamplePos => "dx.types.SamplePos".into(),
            Self::I32Carry => "dx.types.i32c".into(),
            Self::SplitDouble => "dx.types.splitdouble".into(),
            Self::FourI32 => "dx.types.fouri32".into(),
            Self::Four => format!("dx.types.four{suffix}"),
        }
    }

    pub fn length(self, overload: Prim, native_16bit: bool) -> u32 {
        match self {
            Self::ResRet => 5,
            Self::CBufRet if overload.bits() == 64 || native_16bit => 128 / overload.bits(),
            Self::CBufRet | Self::Dimensions | Self::FourI32 | Self::Four => 4,
            Self::SamplePos | Self::I32Carry | Self::SplitDouble => 2,
        }
    }

    /// The type of a field. A record that has no overload ignores it.
    pub fn field(self, overload: Prim, index: u32) -> Prim {
        match (self, index) {
            (Self::ResRet, 0..4) | (Self::CBufRet | Self::Four, _) => overload,
            (Self::SamplePos, _) => Prim::F32,
            (Self::I32Carry, 1) => Prim::I1,
            _ => Prim::I32,
        }
    }
}

/// What a declaration says besides `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Any,
    ReadNone,
    ReadOnly,
    NoDuplicate,
    NoReturn,
}

macro_rules! classes {
    ($($id:ident $name:literal $attribute:ident [$($operand:expr),*] -> $result:expr;)*) => {
        /// Operations of one class and overload share a declaration.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Class { $($id),* }

        static CLASSES: &[(&str, Attribute, &[Slot], Slot)] = {
            use self::Record::*;
            use Slot::{Overload as T, *};
            const I1: Slot = Fixed(Prim::I1);
            const I8: Slot = Fixed(Prim::I8);
            const I32: Slot = Fixed(Prim::I32);
            const F16: Slot = Fixed(Prim::F16);
            const F32: Slot = Fixed(Prim::F32);
            &[$(($name, Attribute::$attribute, &[$($operand),*], $result)),*]
        };
    };
}

impl Class {
    /// What follows `dx.op.` in the function's name.
    pub fn name(self) -> &'static str {
        CLASSES[self as usize].0
    }

    pub fn attribute(self) -> Attribute {
        CLASSES[self as usize].1
    }

    pub fn operands(self) -> &'static [Slot] {
        CLASSES[self as usize].2
    }

    pub fn result(self) -> Slot {
        CLASSES[self as usize].3
    }
}

classes! {
    LoadInput "loadInput" ReadNone [I32, I32, I8, I32] -> T;
    StoreOutput "storeOutput" Any [I32, I32, I8, T] -> Void;
    Unary "unary" ReadNone [T] -> T;
    IsSpecialFloat "isSpecialFloat" ReadNone [T] -> I1;
    UnaryBits "unaryBits" ReadNone [T] -> I32;
    Binary "binary" ReadNone [T, T] -> T;
    BinaryWithCarryOrBorrow "binaryWithCarryOrBorrow" ReadNone [T, T] -> Record(I32Carry);
    Tertiary "tertiary" ReadNone [T, T, T] -> T;
    Dot2 "dot2" ReadNone [T, T, T, T] -> T;
    Dot3 "dot3" ReadNone [T, T, T, T, T, T] -> T;
    Dot4 "dot4" ReadNone [T, T, T, T, T, T, T, T] -> T;
    CreateHandle "createHandle" ReadOnly [I8, I32, I32, I1] -> Handle;
    CBufferLoadLegacy "cbufferLoadLegacy" ReadOnly [Handle, I32] -> Record(CBufRet);
    Sample "sample" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32] -> Record(ResRet);
    SampleBias "sampleBias" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32, F32] -> Record(ResRet);
    SampleLevel "sampleLevel" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32] -> Record(ResRet);
    SampleGrad "sampleGrad" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32, F32, F32, F32, F32, F32, F32] -> Record(ResRet);
    SampleCmp "sampleCmp" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32, F32] -> Record(ResRet);
    SampleCmpLevelZero "sampleCmpLevelZero" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32] -> Record(ResRet);
    TextureLoad "textureLoad" ReadOnly
        [Handle, I32, I32, I32, I32, I32, I32, I32] -> Record(ResRet);
    TextureStore "textureStore" Any [Handle, I32, I32, I32, T, T, T, T, I8] -> Void;
    BufferLoad "bufferLoad" ReadOnly [Handle, I32, I32] -> Record(ResRet);
    BufferStore "bufferStore" Any [Handle, I32, I32, T, T, T, T, I8] -> Void;
    BufferUpdateCounter "bufferUpdateCounter" Any [Handle, I8] -> I32;
    CheckAccessFullyMapped "checkAccessFullyMapped" ReadOnly [T] -> I1;
    GetDimensions "getDimensions" ReadOnly [Handle, I32] -> Record(Dimensions);
    TextureGather "textureGather" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32] -> Record(ResRet);
    TextureGatherCmp "textureGatherCmp" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32] -> Record(ResRet);
    Texture2DMsGetSamplePosition "texture2DMSGetSamplePosition" ReadOnly
        [Handle, I32] -> Record(SamplePos);
    RenderTargetGetSamplePosition "renderTargetGetSamplePosition" ReadOnly
        [I32] -> Record(SamplePos);
    RenderTargetGetSampleCount "renderTargetGetSampleCount" ReadOnly [] -> I32;
    AtomicBinOp "atomicBinOp" Any [Handle, I32, I32, I32, I32, T] -> T;
    AtomicCompareExchange "atomicCompareExchange" Any [Handle, I32, I32, I32, T, T] -> T;
    Barrier "barrier" NoDuplicate [I32] -> Void;
    CalculateLod "calculateLOD" ReadOnly [Handle, Handle, T, T, T, I1] -> F32;
    Discard "discard" Any [I1] -> Void;
    EvalSnapped "evalSnapped" ReadNone [I32, I32, I8, I32, I32] -> T;
    EvalSampleIndex "evalSampleIndex" ReadNone [I32, I32, I8, I32] -> T;
    EvalCentroid "evalCentroid" ReadNone [I32, I32, I8] -> T;
    SampleIndex "sampleIndex" ReadNone [] -> T;
    Coverage "coverage" ReadNone [] -> T;
    InnerCoverage "innerCoverage" ReadNone [] -> T;
    ThreadId "threadId" ReadNone [I32] -> T;
    GroupId "groupId" ReadNone [I32] -> T;
    ThreadIdInGroup "threadIdInGroup" ReadNone [I32] -> T;
    FlattenedThreadIdInGroup "flattenedThreadIdInGroup" ReadNone [] -> T;
    EmitStream "emitStream" Any [I8] -> Void;
    CutStream "cutStream" Any [I8] -> Void;
    GsInstanceId "gsInstanceID" ReadNone [] -> T;
    MakeDouble "makeDouble" ReadNone [I32, I32] -> T;
    SplitDouble "splitDouble" ReadNone [T] -> Record(SplitDouble);
    LoadOutputControlPoint "loadOutputControlPoint" ReadNone [I32, I32, I8, I32] -> T;
    LoadPatchConstant "loadPatchConstant" ReadNone [I32, I32, I8] -> T;
    DomainLocation "domainLocation" ReadNone [I8] -> T;
    StorePatchConstant "storePatchConstant" Any [I32, I32, I8, T] -> Void;
    OutputControlPointId "outputControlPointID" ReadNone [] -> T;
    PrimitiveId "primitiveID" ReadNone [] -> T;
    WaveIsFirstLane "waveIsFirstLane" Any [] -> I1;
    WaveGetLaneIndex "waveGetLaneIndex" ReadOnly [] -> I32;
    WaveGetLaneCount "waveGetLaneCount" ReadNone [] -> I32;
    WaveAnyTrue "waveAnyTrue" Any [I1] -> I1;
    WaveAllTrue "waveAllTrue" Any [I1] -> I1;
    WaveActiveAllEqual "waveActiveAllEqual" Any [T] -> I1;
    WaveActiveBallot "waveActiveBallot" Any [I1] -> Record(FourI32);
    WaveReadLaneAt "waveReadLaneAt" Any [T, I32] -> T;
    WaveReadLaneFirst "waveReadLaneFirst" Any [T] -> T;
    WaveActiveOp "waveActiveOp" Any [T, I8, I8] -> T;
    WaveActiveBit "waveActiveBit" Any [T, I8] -> T;
    WavePrefixOp "wavePrefixOp" Any [T, I8, I8] -> T;
    QuadReadLaneAt "quadReadLaneAt" Any [T, I32] -> T;
    QuadOp "quadOp" Any [T, I8] -> T;
    LegacyF32ToF16 "legacyF32ToF16" ReadNone [F32] -> I32;
    LegacyF16ToF32 "legacyF16ToF32" ReadNone [I32] -> F32;
    WaveAllOp "waveAllOp" Any [I1] -> I32;
    WavePrefixCount "wavePrefixOp" Any [I1] -> I32;
    AttributeAtVertex "attributeAtVertex" ReadNone [I32, I32, I8, I8] -> T;
    ViewId "viewID" ReadNone [] -> T;
    RawBufferLoad "rawBufferLoad" ReadOnly [Handle, I32, I32, I8, I32] -> Record(ResRet);
    RawBufferStore "rawBufferStore" Any [Handle, I32, I32, T, T, T, T, I8, I32] -> Void;
    InstanceId "instanceID" ReadNone [] -> T;
    InstanceIndex "instanceIndex" ReadNone [] -> T;
    HitKind "hitKind" ReadNone [] -> T;
    RayFlags "rayFlags" ReadNone [] -> T;
    DispatchRaysIndex "dispatchRaysIndex" ReadNone [I8] -> T;
    DispatchRaysDimensions "dispatchRaysDimensions" ReadNone [I8] -> T;
    WorldRayOrigin "worldRayOrigin" ReadNone [I8] -> T;
    WorldRayDirection "worldRayDirection" ReadNone [I8] -> T;
    ObjectRayOrigin "objectRayOrigin" ReadNone [I8] -> T;
    ObjectRayDirection "objectRayDirection" ReadNone [I8] -> T;
    ObjectToWorld "objectToWorld" ReadNone [I32, I8] -> T;
    WorldToObject "worldToObject" ReadNone [I32, I8] -> T;
    RayTMin "rayTMin" ReadNone [] -> T;
    RayTCurrent "rayTCurrent" ReadOnly [] -> T;
    IgnoreHit "ignoreHit" NoReturn [] -> Void;
    AcceptHitAndEndSearch "acceptHitAndEndSearch" NoReturn [] -> Void;
    TraceRay "traceRay" Any
        [Handle, I32, I32, I32, I32, I32, F32, F32, F32, F32, F32, F32, F32, F32, StructPointer] -> Void;
    ReportHit "reportHit" Any [F32, I32, StructPointer] -> I1;
    CallShader "callShader" Any [I32, StructPointer] -> Void;
    CreateHandleForLib "createHandleForLib" ReadOnly [ResourceValue] -> Handle;
    PrimitiveIndex "primitiveIndex" ReadNone [] -> T;
    Dot2AddHalf "dot2AddHalf" ReadNone [T, F16, F16, F16, F16] -> T;
    Dot4AddPacked "dot4AddPacked" ReadNone [T, I32, I32] -> T;
    WaveMatch "waveMatch" Any [T] -> Record(FourI32);
    WaveMultiPrefixOp "waveMultiPrefixOp" Any [T, I32, I32, I32, I32, I8, I8] -> T;
    WaveMultiPrefixBitCount "waveMultiPrefixBitCount" Any [I1, I32, I32, I32, I32] -> I32;
    SetMeshOutputCounts "setMeshOutputCounts" Any [I32, I32] -> Void;
    EmitIndices "emitIndices" Any [I32, I32, I32, I32] -> Void;
    GetMeshPayload "getMeshPayload" ReadOnly [] -> StructPointer;
    StoreVertexOutput "storeVertexOutput" Any [I32, I32, I8, T, I32] -> Void;
    StorePrimitiveOutput "storePrimitiveOutput" Any [I32, I32, I8, T, I32] -> Void;
    DispatchMesh "dispatchMesh" Any [I32, I32, I32, StructPointer] -> Void;
    WriteSamplerFeedback "writeSamplerFeedback" Any
        [Handle, Handle, Handle, F32, F32, F32, F32, F32] -> Void;
    WriteSamplerFeedbackBias "writeSamplerFeedbackBias" Any
        [Handle, Handle, Handle, F32, F32, F32, F32, F32, F32] -> Void;
    WriteSamplerFeedbackLevel "writeSamplerFeedbackLevel" Any
        [Handle, Handle, Handle, F32, F32, F32, F32, F32] -> Void;
    WriteSamplerFeedbackGrad "writeSamplerFeedbackGrad" Any
        [Handle, Handle, Handle, F32, F32, F32, F32, F32, F32, F32, F32, F32, F32, F32] -> Void;
    AllocateRayQuery "allocateRayQuery" Any [I32] -> I32;
    QueryTraceRayInline "rayQuery_TraceRayInline" Any
        [I32, Handle, I32, I32, F32, F32, F32, F32, F32, F32, F32, F32] -> Void;
    QueryProceed "rayQuery_Proceed" Any [I32] -> T;
    QueryAbort "rayQuery_Abort" Any [I32] -> Void;
    QueryCommitNonOpaqueTriangleHit "rayQuery_CommitNonOpaqueTriangleHit" Any [I32] -> Void;
    QueryCommitProceduralPrimitiveHit "rayQuery_CommitProceduralPrimitiveHit" Any
        [I32, F32] -> Void;
    QueryStateScalar "rayQuery_StateScalar" ReadOnly [I32] -> T;
    QueryStateMatrix "rayQuery_StateMatrix" ReadOnly [I32, I32, I8] -> T;
    QueryStateVector "rayQuery_StateVector" ReadOnly [I32, I8] -> T;
    GeometryIndex "geometryIndex" ReadNone [] -> T;
    AnnotateHandle "annotateHandle" ReadNone [Handle, ResourceProperties] -> Handle;
    CreateHandleFromBinding "createHandleFromBinding" ReadNone [ResBind, I32, I1] -> Handle;
    CreateHandleFromHeap "createHandleFromHeap" ReadNone [I32, I1, I1] -> Handle;
    Unpack4x8 "unpack4x8" ReadNone [I8, I32] -> Record(Four);
    Pack4x8 "pack4x8" ReadNone [I8, T, T, T, T] -> I32;
    IsHelperLane "isHelperLane" ReadOnly [] -> T;
    QuadVote "quadVote" Any [I1, I8] -> I1;
    TextureGatherRaw "textureGatherRaw" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32] -> Record(ResRet);
    SampleCmpLevel "sampleCmpLevel" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32, F32] -> Record(ResRet);
    TextureStoreSample "textureStoreSample" Any
        [Handle, I32, I32, I32, T, T, T, T, I8, I32] -> Void;
    BarrierByMemoryType "barrierByMemoryType" NoDuplicate [I32, I32] -> Void;
    BarrierByMemoryHandle "barrierByMemoryHandle" NoDuplicate [Handle, I32] -> Void;
    SampleCmpGrad "sampleCmpGrad" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32, F32, F32, F32, F32, F32, F32, F32] -> Record(ResRet);
    SampleCmpBias "sampleCmpBias" ReadOnly
        [Handle, Handle, F32, F32, F32, F32, I32, I32, I32, F32, F32, F32] -> Record(ResRet);
    StartVertexLocation "startVertexLocation" ReadNone [] -> T;
    StartInstanceLocation "startInstanceLocation" ReadNone [] -> T;
}
