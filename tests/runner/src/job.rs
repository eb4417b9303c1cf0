//! What the tests ask of the runner. Both sides compile this file.

use serde::{Deserialize, Serialize};

/// The space in which a register means an index into a descriptor heap.
pub const HEAP_SPACE: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// A container for each stage.
    pub shaders: Vec<Vec<u32>>,
    pub resources: Vec<Resource>,
    pub work: Work,
}

/// The words of each resource after the job; after a draw, then those of each target and of the
/// depth buffer.
pub type Outcome = Result<Vec<Vec<u32>>, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    Dispatch([u32; 3]),
    Draw(Draw),
}

/// Draws triangles into square `float4` targets, cleared to zero, with a depth buffer that is
/// cleared to one and lets nearer pixels pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw {
    pub size: u32,
    pub targets: u32,
    /// More than one are averaged.
    pub samples: u32,
    /// For a mesh pipeline, the number of groups.
    pub vertices: u32,
    pub instances: u32,
    /// For each row of the vertex shader's input, its value at each vertex.
    pub attributes: Vec<Vec<[f32; 4]>>,
}

/// What one register holds. A resource array is one of these for each element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    pub kind: Kind,
    pub writable: bool,
    pub register: u32,
    pub space: u32,
    /// A texture's are ordered by mip level, layer, slice, row and column.
    pub words: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Constants,
    /// A structured or byte-address buffer.
    Raw,
    /// The counter of the structured buffer in the same register.
    Counter,
    /// A typed buffer, or a texture buffer of `Format::UInt4`.
    Typed(Format),
    Texture(Texture),
    /// Wraps coordinates. A comparison passes if the reference is less than the texel.
    Sampler {
        linear: bool,
        comparison: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Float,
    Float4,
    Int,
    Int4,
    UInt,
    UInt2,
    UInt4,
    Depth,
}

impl Format {
    pub fn words(self) -> u32 {
        match self {
            Self::Float | Self::Int | Self::UInt | Self::Depth => 1,
            Self::UInt2 => 2,
            Self::Float4 | Self::Int4 | Self::UInt4 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    pub shape: Shape,
    pub format: Format,
    pub size: [u32; 3],
    /// Six for each cube.
    pub layers: u32,
    pub mips: u32,
    /// A multisampled texture is filled with its first texel.
    pub samples: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

impl Texture {
    pub fn size_of_mip(&self, mip: u32) -> [u32; 3] {
        self.size.map(|length| (length >> mip).max(1))
    }

    /// The words of all the levels before `mip`.
    pub fn words_before(&self, mip: u32) -> u32 {
        let texels = (0..mip).map(|level| self.size_of_mip(level).iter().product::<u32>());
        texels.sum::<u32>() * self.layers * self.format.words()
    }
}
