//! The places in the pipeline where a semantic can stand, which DXIL calls signature points.

use super::SignatureKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Point {
    VertexIn,
    VertexOut,
    /// A hull shader's parameters other than its patch.
    HullIn,
    HullPatchIn,
    HullOut,
    /// A patch constant function's parameters other than its patches.
    PatchConstantIn,
    PatchConstantOut,
    /// A domain shader's parameters other than its patch.
    DomainIn,
    DomainPatchIn,
    DomainOut,
    /// A geometry shader's parameters other than its vertices.
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    AmplificationIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

/// The vertices that one stage hands to the next.
pub(super) const BETWEEN_STAGES: &[Point] = {
    use Point::*;
    &[
        VertexOut,
        HullPatchIn,
        HullOut,
        DomainPatchIn,
        DomainOut,
        GeometryVertexIn,
        GeometryOut,
        PixelIn,
    ]
};

impl Point {
    /// The signature that lists its elements, apart from those that none lists.
    pub fn signature(self) -> SignatureKind {
        use Point::*;
        match self {
            PatchConstantOut | DomainIn | MeshPrimitiveOut => SignatureKind::PatchConstant,
            VertexOut | HullOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut => {
                SignatureKind::Output
            }
            _ => SignatureKind::Input,
        }
    }

    pub fn is_interpolated(self) -> bool {
        BETWEEN_STAGES.contains(&self) || self == Point::MeshVertexOut
    }

    pub fn takes_user_semantics(self) -> bool {
        use Point::*;
        self.is_interpolated()
            || matches!(self, VertexIn | PatchConstantOut | DomainIn | MeshPrimitiveOut)
    }

    pub fn is_output(self) -> bool {
        self != Point::DomainIn && self.signature() != SignatureKind::Input
    }

    /// Completes "unsupported as ...".
    pub fn description(self) -> &'static str {
        use Point::*;
        match self {
            VertexIn => "input of a vertex shader",
            VertexOut => "output of a vertex shader",
            HullIn => "input of a hull shader",
            HullPatchIn => "part of a hull shader's input patch",
            HullOut => "output of a hull shader",
            PatchConstantIn => "input of a patch constant function",
            PatchConstantOut => "output of a patch constant function",
            DomainIn => "input of a domain shader",
            DomainPatchIn => "part of a domain shader's patch",
            DomainOut => "output of a domain shader",
            GeometryIn => "input of a geometry shader",
            GeometryVertexIn => "part of a geometry shader's input vertices",
            GeometryOut => "output of a geometry shader",
            PixelIn => "input of a pixel shader",
            PixelOut => "output of a pixel shader",
            ComputeIn => "input of a compute shader",
            AmplificationIn => "input of an amplification shader",
            MeshIn => "input of a mesh shader",
            MeshVertexOut => "vertex output of a mesh shader",
            MeshPrimitiveOut => "primitive output of a mesh shader",
        }
    }
}
