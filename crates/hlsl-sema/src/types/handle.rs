//! What a resource is. Everything is an attribute of its handle; the built-in resource types are
//! only names for sets of these attributes.

use super::TypeId;

/// The discriminants are DXIL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ResourceClass {
    Srv,
    Uav,
    Cbv,
    Sampler,
}

impl ResourceClass {
    pub const ALL: [Self; 4] = [Self::Srv, Self::Uav, Self::Cbv, Self::Sampler];

    /// The letter of its registers.
    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
}

impl Dimension {
    /// The components of a coordinate, not counting an array slice.
    pub fn coordinates(self) -> u8 {
        [1, 2, 3, 3][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Norm {
    Signed,
    Unsigned,
}

/// The discriminants are DXIL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feedback {
    MinMip,
    MipRegionUsed,
}

/// How a buffer's hidden counter may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    /// By `IncrementCounter` or `DecrementCounter`; there is one only if the shader calls them.
    Explicit,
    Append,
    Consume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    pub class: ResourceClass,
    /// The element, as declared. Byte-address buffers and samplers have none.
    pub contained: Option<TypeId>,
    pub norm: Option<Norm>,
    pub rov: bool,
    /// A structured or byte-address buffer.
    pub raw: bool,
    /// Laid out in 16-byte rows: a constant or texture buffer.
    pub rows: bool,
    pub counter: Option<Counter>,
    /// Buffers have none.
    pub dimension: Option<Dimension>,
    pub arrayed: bool,
    /// The sample count of a multisampled texture, 0 where the shader leaves it open.
    pub samples: Option<u32>,
    pub feedback: Option<Feedback>,
    /// A comparison sampler.
    pub comparison: bool,
    pub acceleration_structure: bool,
    pub globally_coherent: bool,
}

/// DXIL's resource kinds, with its discriminants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Texture1D = 1,
    Texture2D,
    Texture2DMs,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMsArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    CBuffer,
    Sampler,
    TBuffer,
    AccelerationStructure,
    FeedbackTexture2D,
    FeedbackTexture2DArray,
}

impl Handle {
    /// A handle with no attribute but its class.
    pub const fn new(class: ResourceClass) -> Self {
        Self {
            class,
            contained: None,
            norm: None,
            rov: false,
            raw: false,
            rows: false,
            counter: None,
            dimension: None,
            arrayed: false,
            samples: None,
            feedback: None,
            comparison: false,
            acceleration_structure: false,
            globally_coherent: false,
        }
    }

    pub fn kind(&self) -> ResourceKind {
        use ResourceKind::*;
        let by_array = |single, array| if self.arrayed { array } else { single };
        match (self.class, self.dimension) {
            (ResourceClass::Sampler, _) => Sampler,
            (ResourceClass::Cbv, _) => CBuffer,
            _ if self.feedback.is_some() => by_array(FeedbackTexture2D, FeedbackTexture2DArray),
            _ if self.samples.is_some() => by_array(Texture2DMs, Texture2DMsArray),
            (_, Some(Dimension::D1)) => by_array(Texture1D, Texture1DArray),
            (_, Some(Dimension::D2)) => by_array(Texture2D, Texture2DArray),
            (_, Some(Dimension::D3)) => Texture3D,
            (_, Some(Dimension::Cube)) => by_array(TextureCube, TextureCubeArray),
            _ if self.acceleration_structure => AccelerationStructure,
            _ if self.rows => TBuffer,
            _ if !self.raw => TypedBuffer,
            _ if self.contained.is_some() => StructuredBuffer,
            _ => RawBuffer,
        }
    }

    /// The components of a coordinate, an array slice included. A buffer's index is one.
    pub fn coordinates(&self) -> u8 {
        self.dimension.map_or(1, Dimension::coordinates) + u8::from(self.arrayed)
    }

    pub fn has_mips(&self) -> bool {
        self.class == ResourceClass::Srv && self.dimension.is_some() && self.samples.is_none()
    }
}
