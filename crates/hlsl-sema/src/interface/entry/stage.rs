//! The settings of an entry point's stage.

use hlsl_syntax::{Span, Symbol};

/// What does not apply to a stage is zero or `None`.
#[derive(Clone, Debug, Default)]
pub struct StageAttributes {
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// The text of `[RootSignature]`, and the span of its string.
    pub root_signature: Option<(Symbol, Span)>,
    pub early_depth_stencil: bool,
    pub wave_ops_include_helper_lanes: bool,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    /// Of a hull or mesh shader's output, or of a geometry shader's streams.
    pub topology: Option<Topology>,
    /// 64 in a hull shader that does not say.
    pub max_tess_factor: f32,
    /// The length of a hull or geometry shader's `InputPatch`, or a domain shader's `OutputPatch`.
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub input_primitive: Option<Primitive>,
    /// Of a geometry or mesh shader.
    pub max_vertices: u32,
    pub max_primitives: u32,
    /// 1 in a geometry shader that does not say.
    pub instances: u32,
    /// A bit for each stream of a geometry shader.
    pub stream_mask: u8,
    /// The bytes of the parameter that is a mesh shader's or a ray's payload.
    pub payload_size: u32,
    pub hit_attributes_size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    /// `None` unless it is a range.
    pub max: Option<u32>,
    pub preferred: Option<u32>,
}

/// The discriminants are DXIL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Isoline = 1,
    Triangle,
    Quad,
}

/// The discriminants are DXIL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Integer = 1,
    Pow2,
    FractionalOdd,
    FractionalEven,
}

/// The discriminants up to `TriangleCcw` are DXIL's for the tessellator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Point = 1,
    Line,
    TriangleCw,
    TriangleCcw,
    /// Of a geometry or mesh shader.
    Triangle,
}

/// A geometry shader's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineAdjacent,
    TriangleAdjacent,
    /// Of `input_control_points`.
    Patch,
}
