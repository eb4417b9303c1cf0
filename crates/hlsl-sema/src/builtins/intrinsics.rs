//! The intrinsic functions.
//!
//! A row gives the name, the scalars that `T` may be, and the signatures, separated by `|`.
//! A signature is `result(parameters)`. Each of those is a scalar's name or `T`, then a shape:
//!
//! | Shape | Meaning |
//! |---|---|
//! | none | a scalar |
//! | `3`, `3x4` | that vector or matrix |
//! | `*` | any scalar, vector or matrix, the same throughout the signature |
//! | `N` | any scalar or vector, the same throughout the signature |
//!
//! `struct` is any user struct, `scene` an acceleration structure and `ray` a `RayDesc`. A `?`
//! marks an intrinsic whose types follow a rule of its own.

/// The scalars that a signature's `T` may be. Other arguments are converted to the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The signature has no `T`.
    Fixed,
    Any,
    Numeric,
    /// Floating point of up to 32 bits.
    Real,
    AnyFloat,
    Integer,
    /// Only unsigned integers, with no conversion.
    Unsigned,
    /// Only 16-bit types, with no conversion.
    Bits16,
    /// Only 32-bit types, with no conversion.
    Bits32,
    /// Only `double`, with no conversion.
    Double,
    /// 16- or 32-bit integers.
    Packable,
    /// Only signed 16- or 32-bit integers, with no conversion.
    SignedPackable,
}

#[derive(Clone, Copy, Debug)]
pub struct Row<T> {
    pub id: T,
    pub name: &'static str,
    pub family: Family,
    pub signatures: &'static str,
}

macro_rules! table {
    ($(#[$doc:meta])* $table:ident { $($id:ident $(= $name:literal)? : $family:ident $signatures:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $table { $($id),* }

        impl $table {
            pub const ROWS: &[Row<Self>] = &[$(Row {
                id: Self::$id,
                name: [$($name,)? stringify!($id)][0],
                family: Family::$family,
                signatures: $signatures,
            }),*];

            pub fn name(self) -> &'static str {
                Self::ROWS[self as usize].name
            }
        }
    };
}

table! {
    /// The `Interlocked` functions are not here: they are [`crate::hir::Atomic`].
    Intrinsic {
        Abs = "abs": Numeric "T*(T*)";
        Acos = "acos": Real "T*(T*)";
        All = "all": Any "bool(T*)";
        And = "and": Fixed "bool*(bool*, bool*)";
        Any = "any": Any "bool(T*)";
        AsDouble = "asdouble": Fixed "double*(uint*, uint*)";
        AsFloat = "asfloat": Bits32 "float*(T*)";
        AsFloat16 = "asfloat16": Bits16 "float16_t*(T*)";
        AsInt = "asint": Bits32 "int*(T*)";
        AsInt16 = "asint16": Bits16 "int16_t*(T*)";
        AsUint = "asuint": Bits32 "uint*(T*) | void(double*, out uint*, out uint*)";
        AsUint16 = "asuint16": Bits16 "uint16_t*(T*)";
        Asin = "asin": Real "T*(T*)";
        Atan = "atan": Real "T*(T*)";
        Atan2 = "atan2": Real "T*(T*, T*)";
        Ceil = "ceil": Real "T*(T*)";
        Clamp = "clamp": Numeric "T*(T*, T*, T*)";
        Clip = "clip": Fixed "void(float*)";
        Cos = "cos": Real "T*(T*)";
        Cosh = "cosh": Real "T*(T*)";
        CountBits = "countbits": Integer "uint*(T*)";
        Cross = "cross": Real "T3(T3, T3)";
        Ddx = "ddx": Real "T*(T*)";
        DdxCoarse = "ddx_coarse": Real "T*(T*)";
        DdxFine = "ddx_fine": Real "T*(T*)";
        Ddy = "ddy": Real "T*(T*)";
        DdyCoarse = "ddy_coarse": Real "T*(T*)";
        DdyFine = "ddy_fine": Real "T*(T*)";
        Degrees = "degrees": Real "T*(T*)";
        Determinant = "determinant": Real "?";
        Distance = "distance": Real "T(TN, TN)";
        Dot = "dot": Numeric "T(TN, TN)";
        Dot2Add = "dot2add": Fixed "float(half2, half2, float)";
        Dot4AddI8Packed = "dot4add_i8packed": Fixed "int(uint, uint, int)";
        Dot4AddU8Packed = "dot4add_u8packed": Fixed "uint(uint, uint, uint)";
        Dst = "dst": Numeric "T4(T4, T4)";
        Exp = "exp": Real "T*(T*)";
        Exp2 = "exp2": Real "T*(T*)";
        F16ToF32 = "f16tof32": Fixed "float*(uint*)";
        F32ToF16 = "f32tof16": Fixed "uint*(float*)";
        FaceForward = "faceforward": Real "TN(TN, TN, TN)";
        FirstBitHigh = "firstbithigh": Integer "uint*(T*)";
        FirstBitLow = "firstbitlow": Integer "uint*(T*)";
        Floor = "floor": Real "T*(T*)";
        Fma = "fma": Double "T*(T*, T*, T*)";
        Fmod = "fmod": Real "T*(T*, T*)";
        Frac = "frac": Real "T*(T*)";
        Frexp = "frexp": Fixed "float*(float*, out float*)";
        Fwidth = "fwidth": Real "T*(T*)";
        IsFinite = "isfinite": Real "bool*(T*)";
        IsInf = "isinf": Real "bool*(T*)";
        IsNan = "isnan": Real "bool*(T*)";
        IsNormal = "isnormal": Real "bool*(T*)";
        Ldexp = "ldexp": Real "T*(T*, T*)";
        Length = "length": Real "T(TN)";
        Lerp = "lerp": Real "T*(T*, T*, T*)";
        Lit = "lit": Real "T4(T, T, T)";
        Log = "log": Real "T*(T*)";
        Log10 = "log10": Real "T*(T*)";
        Log2 = "log2": Real "T*(T*)";
        Mad = "mad": Numeric "T*(T*, T*, T*)";
        Max = "max": Numeric "T*(T*, T*)";
        Min = "min": Numeric "T*(T*, T*)";
        Modf = "modf": Real "T*(T*, out T*)";
        Msad4 = "msad4": Fixed "uint4(uint, uint2, uint4)";
        Mul = "mul": Numeric "?";
        Normalize = "normalize": Real "TN(TN)";
        Or = "or": Fixed "bool*(bool*, bool*)";
        PackClampS8 = "pack_clamp_s8": SignedPackable "int8_t4_packed(T4)";
        PackClampU8 = "pack_clamp_u8": SignedPackable "uint8_t4_packed(T4)";
        PackS8 = "pack_s8": Packable "int8_t4_packed(T4)";
        PackU8 = "pack_u8": Packable "uint8_t4_packed(T4)";
        Pow = "pow": Real "T*(T*, T*)";
        Radians = "radians": Real "T*(T*)";
        Rcp = "rcp": AnyFloat "T*(T*)";
        Reflect = "reflect": Real "TN(TN, TN)";
        Refract = "refract": Real "TN(TN, TN, T)";
        ReverseBits = "reversebits": Integer "T*(T*)";
        Round = "round": Real "T*(T*)";
        Rsqrt = "rsqrt": Real "T*(T*)";
        Saturate = "saturate": AnyFloat "T*(T*)";
        Select = "select": Any "?";
        Sign = "sign": Numeric "int*(T*)";
        Sin = "sin": Real "T*(T*)";
        SinCos = "sincos": Real "void(T*, out T*, out T*)";
        Sinh = "sinh": Real "T*(T*)";
        SmoothStep = "smoothstep": Real "T*(T*, T*, T*)";
        Sqrt = "sqrt": Real "T*(T*)";
        Step = "step": Real "T*(T*, T*)";
        Tan = "tan": Real "T*(T*)";
        Tanh = "tanh": Real "T*(T*)";
        Transpose = "transpose": Any "?";
        Trunc = "trunc": Real "T*(T*)";
        UnpackS8S16 = "unpack_s8s16": Fixed "int16_t4(int8_t4_packed)";
        UnpackS8S32 = "unpack_s8s32": Fixed "int4(int8_t4_packed)";
        UnpackU8U16 = "unpack_u8u16": Fixed "uint16_t4(uint8_t4_packed)";
        UnpackU8U32 = "unpack_u8u32": Fixed "uint4(uint8_t4_packed)";

        AddUint64: Fixed "uintN(uintN, uintN)";
        CheckAccessFullyMapped: Fixed "bool(uint)";
        ColorToUByte4 = "D3DCOLORtoUBYTE4": Fixed "int4(float4)";
        NonUniformResourceIndex: Any "T*(T*)";

        AllMemoryBarrier: Fixed "void()";
        AllMemoryBarrierWithGroupSync: Fixed "void()";
        Barrier: Fixed "void(uint, uint) | void(uav, uint)";
        DeviceMemoryBarrier: Fixed "void()";
        DeviceMemoryBarrierWithGroupSync: Fixed "void()";
        GroupMemoryBarrier: Fixed "void()";
        GroupMemoryBarrierWithGroupSync: Fixed "void()";

        EvaluateAttributeAtSample: Numeric "T*(T*, uint)";
        EvaluateAttributeCentroid: Numeric "T*(T*)";
        EvaluateAttributeSnapped: Numeric "T*(T*, int2)";
        GetAttributeAtVertex: Numeric "T*(T*, uint)";
        GetRenderTargetSampleCount: Fixed "uint()";
        GetRenderTargetSamplePosition: Fixed "float2(int)";
        IsHelperLane: Fixed "bool()";

        Process2DQuadTessFactorsAvg: Fixed "void(float4, float2, out float4, out float2, out float2)";
        Process2DQuadTessFactorsMax: Fixed "void(float4, float2, out float4, out float2, out float2)";
        Process2DQuadTessFactorsMin: Fixed "void(float4, float2, out float4, out float2, out float2)";
        ProcessIsolineTessFactors: Fixed "void(float, float, out float, out float)";
        ProcessQuadTessFactorsAvg: Fixed "void(float4, float, out float4, out float2, out float2)";
        ProcessQuadTessFactorsMax: Fixed "void(float4, float, out float4, out float2, out float2)";
        ProcessQuadTessFactorsMin: Fixed "void(float4, float, out float4, out float2, out float2)";
        ProcessTriTessFactorsAvg: Fixed "void(float3, float, out float3, out float, out float)";
        ProcessTriTessFactorsMax: Fixed "void(float3, float, out float3, out float, out float)";
        ProcessTriTessFactorsMin: Fixed "void(float3, float, out float3, out float, out float)";

        QuadAll: Fixed "bool(bool)";
        QuadAny: Fixed "bool(bool)";
        QuadReadAcrossDiagonal: Any "T*(T*)";
        QuadReadAcrossX: Any "T*(T*)";
        QuadReadAcrossY: Any "T*(T*)";
        QuadReadLaneAt: Any "T*(T*, uint)";
        WaveActiveAllEqual: Any "bool*(T*)";
        WaveActiveAllTrue: Fixed "bool(bool)";
        WaveActiveAnyTrue: Fixed "bool(bool)";
        WaveActiveBallot: Fixed "uint4(bool)";
        WaveActiveBitAnd: Unsigned "T*(T*)";
        WaveActiveBitOr: Unsigned "T*(T*)";
        WaveActiveBitXor: Unsigned "T*(T*)";
        WaveActiveCountBits: Fixed "uint(bool)";
        WaveActiveMax: Numeric "T*(T*)";
        WaveActiveMin: Numeric "T*(T*)";
        WaveActiveProduct: Numeric "T*(T*)";
        WaveActiveSum: Numeric "T*(T*)";
        WaveGetLaneCount: Fixed "uint()";
        WaveGetLaneIndex: Fixed "uint()";
        WaveIsFirstLane: Fixed "bool()";
        WaveMatch: Numeric "uint4(T*)";
        WaveMultiPrefixBitAnd: Integer "T*(T*, uint4)";
        WaveMultiPrefixBitOr: Integer "T*(T*, uint4)";
        WaveMultiPrefixBitXor: Integer "T*(T*, uint4)";
        WaveMultiPrefixCountBits: Fixed "uint(bool, uint4)";
        WaveMultiPrefixProduct: Numeric "T*(T*, uint4)";
        WaveMultiPrefixSum: Numeric "T*(T*, uint4)";
        WavePrefixCountBits: Fixed "uint(bool)";
        WavePrefixProduct: Numeric "T*(T*)";
        WavePrefixSum: Numeric "T*(T*)";
        WaveReadLaneAt: Any "T*(T*, uint)";
        WaveReadLaneFirst: Any "T*(T*)";

        DispatchMesh: Fixed "void(uint, uint, uint, struct)";
        SetMeshOutputCounts: Fixed "void(uint, uint)";

        AcceptHitAndEndSearch: Fixed "void()";
        CallShader: Fixed "void(uint, inout struct)";
        DispatchRaysDimensions: Fixed "uint3()";
        DispatchRaysIndex: Fixed "uint3()";
        GeometryIndex: Fixed "uint()";
        HitKind: Fixed "uint()";
        IgnoreHit: Fixed "void()";
        InstanceId = "InstanceID": Fixed "uint()";
        InstanceIndex: Fixed "uint()";
        ObjectRayDirection: Fixed "float3()";
        ObjectRayOrigin: Fixed "float3()";
        ObjectToWorld: Fixed "float3x4()";
        ObjectToWorld3x4: Fixed "float3x4()";
        ObjectToWorld4x3: Fixed "float4x3()";
        PrimitiveIndex: Fixed "uint()";
        RayFlags: Fixed "uint()";
        RayTCurrent: Fixed "float()";
        RayTMin: Fixed "float()";
        ReportHit: Fixed "bool(float, uint, struct)";
        TraceRay: Fixed "void(scene, uint, uint, uint, uint, uint, ray, inout struct)";
        WorldRayDirection: Fixed "float3()";
        WorldRayOrigin: Fixed "float3()";
        WorldToObject: Fixed "float3x4()";
        WorldToObject3x4: Fixed "float3x4()";
        WorldToObject4x3: Fixed "float4x3()";
    }
}

table! {
    /// The methods of `RayQuery`.
    QueryMethod {
        Abort: Fixed "void()";
        CandidateGeometryIndex: Fixed "uint()";
        CandidateInstanceContributionToHitGroupIndex: Fixed "uint()";
        CandidateInstanceId = "CandidateInstanceID": Fixed "uint()";
        CandidateInstanceIndex: Fixed "uint()";
        CandidateObjectRayDirection: Fixed "float3()";
        CandidateObjectRayOrigin: Fixed "float3()";
        CandidateObjectToWorld3x4: Fixed "float3x4()";
        CandidateObjectToWorld4x3: Fixed "float4x3()";
        CandidatePrimitiveIndex: Fixed "uint()";
        CandidateProceduralPrimitiveNonOpaque: Fixed "bool()";
        CandidateTriangleBarycentrics: Fixed "float2()";
        CandidateTriangleFrontFace: Fixed "bool()";
        CandidateTriangleRayT: Fixed "float()";
        CandidateType: Fixed "uint()";
        CandidateWorldToObject3x4: Fixed "float3x4()";
        CandidateWorldToObject4x3: Fixed "float4x3()";
        CommitNonOpaqueTriangleHit: Fixed "void()";
        CommitProceduralPrimitiveHit: Fixed "void(float)";
        CommittedGeometryIndex: Fixed "uint()";
        CommittedInstanceContributionToHitGroupIndex: Fixed "uint()";
        CommittedInstanceId = "CommittedInstanceID": Fixed "uint()";
        CommittedInstanceIndex: Fixed "uint()";
        CommittedObjectRayDirection: Fixed "float3()";
        CommittedObjectRayOrigin: Fixed "float3()";
        CommittedObjectToWorld3x4: Fixed "float3x4()";
        CommittedObjectToWorld4x3: Fixed "float4x3()";
        CommittedPrimitiveIndex: Fixed "uint()";
        CommittedRayT: Fixed "float()";
        CommittedStatus: Fixed "uint()";
        CommittedTriangleBarycentrics: Fixed "float2()";
        CommittedTriangleFrontFace: Fixed "bool()";
        CommittedWorldToObject3x4: Fixed "float3x4()";
        CommittedWorldToObject4x3: Fixed "float4x3()";
        Proceed: Fixed "bool()";
        RayFlags: Fixed "uint()";
        RayTMin: Fixed "float()";
        TraceRayInline: Fixed "void(scene, uint, uint, ray)";
        WorldRayDirection: Fixed "float3()";
        WorldRayOrigin: Fixed "float3()";
    }
}
