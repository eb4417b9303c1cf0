//! The `SV_` semantics: where each may stand, and with what type.

/// The discriminants are DXIL's semantic kinds, in which 0 is a user's semantic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemValue {
    VertexId = 1,
    InstanceId,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    OutputControlPointId,
    DomainLocation,
    PrimitiveId,
    GsInstanceId,
    SampleIndex,
    IsFrontFace,
    Coverage,
    InnerCoverage,
    Target,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    DispatchThreadId,
    GroupId,
    GroupIndex,
    GroupThreadId,
    TessFactor,
    InsideTessFactor,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    StartVertexLocation,
    StartInstanceLocation,
}

/// How a semantic is treated at one place in the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpretation {
    Arbitrary,
    SystemValue,
    /// Made by the hardware, and packed last in its row.
    Generated,
    ClipCull,
    TessFactor,
    Target,
    /// In the signature, without a row.
    NotPacked,
    /// In the signature, without a row, but read by an operation of its own.
    Shadow,
    /// Only read by an operation of its own.
    NotInSignature,
}
