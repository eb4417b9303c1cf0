//! The `SV_` semantics: where each may stand, and with what type.

use super::point::{BETWEEN_STAGES, Point};
use crate::ShaderModel;
use crate::types::Scalar;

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

#[derive(Clone, Copy)]
enum Kind {
    Float,
    Integer,
    /// `bool`, or an integer that stands for one.
    Flag,
    Bool,
    Any,
}

struct Row {
    value: SystemValue,
    name: &'static str,
    kind: Kind,
    /// The fewest and the most components.
    columns: (u8, u8),
    max_index: u32,
    /// The `x` of the shader model 6.x that brought it.
    since: u8,
    places: Places,
}

type Places = &'static [(Interpretation, &'static [Point])];

const fn row(value: SystemValue, name: &'static str, kind: Kind, places: Places) -> Row {
    Row { value, name, kind, columns: (1, 1), max_index: 0, since: 0, places }
}

/// In the order of the enum. The places are those of "Shader Parameters and Signatures" in DXC's
/// `docs/DXIL.rst`.
#[rustfmt::skip]
const TABLE: [Row; 32] = {
    use Interpretation::{Arbitrary, ClipCull, Generated, NotInSignature, NotPacked, Shadow};
    use Kind::*;
    use Point::*;
    use SystemValue::*;
    const PACKED: Interpretation = Interpretation::SystemValue;
    const AS_USERS: (Interpretation, &[Point]) = (Arbitrary, &[VertexIn, PatchConstantOut, DomainIn]);
    const PER_PRIMITIVE: Places = &[AS_USERS, (PACKED, BETWEEN_STAGES), (PACKED, &[MeshPrimitiveOut])];
    const DISTANCE: Places = &[AS_USERS, (ClipCull, BETWEEN_STAGES), (ClipCull, &[MeshVertexOut])];
    const PIXEL_RESULT: Places = &[(NotPacked, &[PixelOut])];
    const THREAD: Places = &[(NotInSignature, &[ComputeIn, MeshIn, AmplificationIn])];
    const FACTOR: Places = &[(Interpretation::TessFactor, &[PatchConstantOut, DomainIn])];
    const DRAW: Places = &[(NotInSignature, &[VertexIn])];
    const PRIMITIVE: Places = &[
        (NotInSignature, &[HullIn, PatchConstantIn, DomainIn]), (Shadow, &[GeometryIn]),
        (Generated, &[GeometryOut, PixelIn]), (PACKED, &[MeshPrimitiveOut]),
    ];
    const VIEW: Places = &[(NotInSignature, &[VertexIn, HullIn, PatchConstantIn, DomainIn, GeometryIn, PixelIn, MeshIn])];
    [
        row(VertexId, "SV_VertexID", Integer, &[(PACKED, &[VertexIn])]),
        row(InstanceId, "SV_InstanceID", Integer, &[(PACKED, &[VertexIn]), (Arbitrary, BETWEEN_STAGES)]),
        Row { columns: (4, 4), ..row(Position, "SV_Position", Float, &[AS_USERS, (PACKED, BETWEEN_STAGES), (PACKED, &[MeshVertexOut])]) },
        row(RenderTargetArrayIndex, "SV_RenderTargetArrayIndex", Integer, PER_PRIMITIVE),
        row(ViewportArrayIndex, "SV_ViewportArrayIndex", Integer, PER_PRIMITIVE),
        Row { columns: (1, 4), max_index: u32::MAX, ..row(ClipDistance, "SV_ClipDistance", Float, DISTANCE) },
        Row { columns: (1, 4), max_index: u32::MAX, ..row(CullDistance, "SV_CullDistance", Float, DISTANCE) },
        row(OutputControlPointId, "SV_OutputControlPointID", Integer, &[(NotInSignature, &[HullIn])]),
        Row { columns: (1, 3), ..row(DomainLocation, "SV_DomainLocation", Float, &[(NotInSignature, &[DomainIn])]) },
        row(PrimitiveId, "SV_PrimitiveID", Integer, PRIMITIVE),
        row(GsInstanceId, "SV_GSInstanceID", Integer, &[(NotInSignature, &[GeometryIn])]),
        row(SampleIndex, "SV_SampleIndex", Integer, &[(Shadow, &[PixelIn])]),
        row(IsFrontFace, "SV_IsFrontFace", Flag, &[(Generated, &[GeometryOut, PixelIn])]),
        row(Coverage, "SV_Coverage", Integer, &[(NotInSignature, &[PixelIn]), (NotPacked, &[PixelOut])]),
        row(InnerCoverage, "SV_InnerCoverage", Integer, &[(NotInSignature, &[PixelIn])]),
        Row { columns: (1, 4), max_index: 7, ..row(Target, "SV_Target", Any, &[(Interpretation::Target, &[PixelOut])]) },
        row(Depth, "SV_Depth", Float, PIXEL_RESULT),
        row(DepthLessEqual, "SV_DepthLessEqual", Float, PIXEL_RESULT),
        row(DepthGreaterEqual, "SV_DepthGreaterEqual", Float, PIXEL_RESULT),
        row(StencilRef, "SV_StencilRef", Integer, PIXEL_RESULT),
        Row { columns: (1, 3), ..row(DispatchThreadId, "SV_DispatchThreadID", Integer, THREAD) },
        Row { columns: (1, 3), ..row(GroupId, "SV_GroupID", Integer, THREAD) },
        row(GroupIndex, "SV_GroupIndex", Integer, THREAD),
        Row { columns: (1, 3), ..row(GroupThreadId, "SV_GroupThreadID", Integer, THREAD) },
        Row { max_index: 3, ..row(TessFactor, "SV_TessFactor", Float, FACTOR) },
        Row { max_index: 1, ..row(InsideTessFactor, "SV_InsideTessFactor", Float, FACTOR) },
        Row { since: 1, ..row(ViewId, "SV_ViewID", Integer, VIEW) },
        Row { columns: (3, 3), max_index: 1, since: 1, ..row(Barycentrics, "SV_Barycentrics", Float, &[(NotPacked, &[PixelIn])]) },
        Row { since: 4, ..row(ShadingRate, "SV_ShadingRate", Integer, &[(PACKED, BETWEEN_STAGES), (PACKED, &[MeshPrimitiveOut])]) },
        row(CullPrimitive, "SV_CullPrimitive", Bool, &[(NotInSignature, &[PixelIn]), (NotPacked, &[MeshPrimitiveOut])]),
        Row { since: 8, ..row(StartVertexLocation, "SV_StartVertexLocation", Integer, DRAW) },
        Row { since: 8, ..row(StartInstanceLocation, "SV_StartInstanceLocation", Integer, DRAW) },
    ]
};

impl SystemValue {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.value)
    }

    fn row(self) -> &'static Row {
        &TABLE[self as usize - 1]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }

    pub(super) fn max_index(self) -> u32 {
        self.row().max_index
    }

    pub(super) fn since(self) -> ShaderModel {
        ShaderModel { minor: self.row().since }
    }

    /// `None` where it may not stand.
    pub(super) fn interpretation(self, point: Point) -> Option<Interpretation> {
        self.row().places.iter().find(|place| place.1.contains(&point)).map(|place| place.0)
    }

    /// Where it has its meaning.
    pub(super) fn points(self) -> impl Iterator<Item = Point> {
        let places = self.row().places.iter().filter(|place| place.0 != Interpretation::Arbitrary);
        places.flat_map(|place| place.1.iter().copied())
    }

    /// Whether there is a place where it is a user's semantic, of any type.
    pub(crate) fn can_be_arbitrary(self) -> bool {
        self.row().places.iter().any(|place| place.0 == Interpretation::Arbitrary)
    }

    pub(crate) fn check_type(self, scalar: Scalar, columns: u8) -> Result<(), String> {
        let &Row { name, kind, columns: (fewest, most), .. } = self.row();
        let (fits, usual) = match kind {
            Kind::Float => (scalar.is_float(), "float"),
            Kind::Integer => (scalar.is_integer(), "uint"),
            Kind::Flag => {
                (scalar == Scalar::Bool || scalar.is_integer() && scalar.bits() == 32, "bool")
            }
            Kind::Bool => (scalar == Scalar::Bool, "bool"),
            Kind::Any => (true, "float"),
        };
        if fits && scalar.bits() <= 32 && (fewest..=most).contains(&columns) {
            return Ok(());
        }
        let spell = |length| if length == 1 { usual.into() } else { format!("{usual}{length}") };
        let types: Vec<_> = (fewest..=most).map(spell).collect();
        Err(format!(
            "attribute '{name}' only applies to a field or parameter of type '{}'",
            types.join("/")
        ))
    }

    /// The type of its element, which the validator wants unsigned where it is an integer.
    pub(super) fn element_scalar(self, declared: Scalar) -> Scalar {
        match (self.row().kind, declared) {
            (Kind::Integer, Scalar::Int) => Scalar::UInt,
            (Kind::Integer, Scalar::Int16) => Scalar::UInt16,
            (Kind::Integer, Scalar::Min16Int) => Scalar::Min16UInt,
            _ => declared,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(SystemValue::all().all(|value| value.row().value == value));
    }
}
