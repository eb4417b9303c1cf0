/// A compiled entry point or library.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// The entry point's name in HLSL. A library has none.
    pub name: &'static str,
    /// Exactly one stage.
    pub stage: Stages,
    /// The shader model that it needs, such as `(6, 0)`.
    pub model: (u8, u8),
    /// Its `[numthreads]`; `[1, 1, 1]` in a stage that has no groups.
    pub thread_group_size: [u32; 3],
    pub(super) code: Code,
}

impl Shader {
    /// The signed container.
    pub const fn dxil(&self) -> &'static [u8] {
        self.code.dxil
    }

    /// The fewest groups that cover this many threads: the arguments of `Dispatch`.
    pub const fn groups(&self, threads: [u32; 3]) -> [u32; 3] {
        let size = self.thread_group_size;
        [threads[0].div_ceil(size[0]), threads[1].div_ceil(size[1]), threads[2].div_ceil(size[2])]
    }
}

impl ::core::fmt::Debug for Code {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        write!(f, "{} bytes", self.dxil.len())
    }
}

/// A set of shader stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stages(u32);

#[allow(missing_docs)]
impl Stages {
    pub const NONE: Self = Self(0);
    pub const PIXEL: Self = Self(1);
    pub const VERTEX: Self = Self(1 << 1);
    pub const GEOMETRY: Self = Self(1 << 2);
    pub const HULL: Self = Self(1 << 3);
    pub const DOMAIN: Self = Self(1 << 4);
    pub const COMPUTE: Self = Self(1 << 5);
    pub const LIBRARY: Self = Self(1 << 6);
    pub const RAY_GENERATION: Self = Self(1 << 7);
    pub const INTERSECTION: Self = Self(1 << 8);
    pub const ANY_HIT: Self = Self(1 << 9);
    pub const CLOSEST_HIT: Self = Self(1 << 10);
    pub const MISS: Self = Self(1 << 11);
    pub const CALLABLE: Self = Self(1 << 12);
    pub const MESH: Self = Self(1 << 13);
    pub const AMPLIFICATION: Self = Self(1 << 14);

    /// The stages of both sets.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has every stage of `other`.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// A resource and its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// Its name in HLSL.
    pub name: &'static str,
    /// The kind of its registers.
    pub class: Class,
    /// The first register.
    pub register: u32,
    /// The register space.
    pub space: u32,
    /// The number of registers; `u32::MAX` for an unbounded array, as in Direct3D.
    pub count: u32,
    /// The view that it needs.
    pub dimension: Dimension,
    /// The bytes of a structured buffer's element, or of a constant buffer. Otherwise 0.
    pub stride: u32,
    /// Whether a shader uses its hidden counter.
    pub counter: bool,
    /// The stages that use it, in any variant.
    pub stages: Stages,
}

impl Binding {
    /// The `SizeInBytes` of a constant buffer's view: its size, rounded up to 256.
    pub const fn view_size(&self) -> u32 {
        self.stride.next_multiple_of(256)
    }
}

/// A kind of register, with the values of `D3D12_DESCRIPTOR_RANGE_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// `t`
    Srv,
    /// `u`
    Uav,
    /// `b`
    Cbv,
    /// `s`
    Sampler,
}

/// The shape of a resource's view.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    ConstantBuffer,
    TextureBuffer,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    Texture1D,
    Texture1DArray,
    Texture2D,
    Texture2DArray,
    Texture2DMs,
    Texture2DMsArray,
    Texture3D,
    TextureCube,
    TextureCubeArray,
    FeedbackTexture2D,
    FeedbackTexture2DArray,
    AccelerationStructure,
    Sampler,
}

impl Dimension {
    /// Its value as a `D3D12_SRV_DIMENSION` or a `D3D12_UAV_DIMENSION`; 0 if it has none.
    pub const fn view(self) -> i32 {
        match self {
            Self::ConstantBuffer | Self::Sampler => 0,
            Self::TextureBuffer | Self::TypedBuffer | Self::RawBuffer | Self::StructuredBuffer => 1,
            Self::Texture1D => 2,
            Self::Texture1DArray => 3,
            Self::Texture2D | Self::FeedbackTexture2D => 4,
            Self::Texture2DArray | Self::FeedbackTexture2DArray => 5,
            Self::Texture2DMs => 6,
            Self::Texture2DMsArray => 7,
            Self::Texture3D => 8,
            Self::TextureCube => 9,
            Self::TextureCubeArray => 10,
            Self::AccelerationStructure => 11,
        }
    }
}

/// A root parameter that is a descriptor table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    /// Its index in the root signature.
    pub parameter: u32,
    /// The descriptors that it spans, counting an unbounded array as one.
    pub len: u32,
}

/// A resource's place in a descriptor table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The table's index in the root signature.
    pub parameter: u32,
    /// In descriptors from the table's start.
    pub offset: u32,
    /// The resource.
    pub binding: Binding,
}

impl Slot {
    /// The place of one element of an array.
    pub const fn element(self, index: u32) -> Self {
        let binding = Binding { register: self.binding.register + index, count: 1, ..self.binding };
        Self { offset: self.offset + index, binding, ..self }
    }
}

/// A wrapper for each kind of view. A table's fields have these types, so the host stops compiling
/// when a resource becomes another kind.
pub mod view {
    macro_rules! views {
        ($($name:ident)*) => {$(
            /// Whatever the host makes this kind of view from.
            #[derive(Clone, Copy, Debug)]
            pub struct $name<T>(pub T);
        )*};
    }

    views! {
        ConstantBuffer TextureBuffer TypedBuffer RawBuffer StructuredBuffer AccelerationStructure
        Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMs Texture2DMsArray Texture3D
        TextureCube TextureCubeArray Sampler
        RwTypedBuffer RwRawBuffer RwStructuredBuffer
        RwTexture1D RwTexture1DArray RwTexture2D RwTexture2DArray RwTexture2DMs RwTexture2DMsArray
        RwTexture3D RwFeedbackTexture2D RwFeedbackTexture2DArray
    }
}

/// The `D3D12_GPU_VIRTUAL_ADDRESS` of a `T`: a constant buffer's struct, a slice of a structured
/// buffer's elements, or just bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct Address<T: ?Sized = [u8]>(pub u64, ::core::marker::PhantomData<fn(&T)>);

impl<T: ?Sized> Address<T> {
    /// Says what is at `address`.
    pub const fn new(address: u64) -> Self {
        Self(address, ::core::marker::PhantomData)
    }
}

impl<T: ?Sized> Copy for Address<T> {}

impl<T: ?Sized> Clone for Address<T> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The `D3D12_GPU_DESCRIPTOR_HANDLE` at which a table starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor(pub u64);

/// The value of one root parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// For `Set*Root32BitConstants`. Data that ends in a 16-bit value may fall short of a word.
    Constants(&'a [u8]),
    /// For `Set*RootConstantBufferView`.
    Cbv(u64),
    /// For `Set*RootShaderResourceView`.
    Srv(u64),
    /// For `Set*RootUnorderedAccessView`.
    Uav(u64),
    /// For `Set*RootDescriptorTable`.
    Table(u64),
    /// No shader of the pipeline reads this parameter.
    Unused,
}

pub(super) fn record<const N: usize>(identifier: &[u8; 32], arguments: &[Argument<'_>], offsets: &[usize]) -> [u8; N] {
    let mut record = [0; N];
    let mut put = |offset: usize, bytes: &[u8]| record[offset..][..bytes.len()].copy_from_slice(bytes);
    put(0, identifier);
    for (argument, &offset) in arguments.iter().zip(offsets) {
        match *argument {
            Argument::Constants(bytes) => put(offset, bytes),
            Argument::Cbv(at) | Argument::Srv(at) | Argument::Uav(at) | Argument::Table(at) => put(offset, &at.to_le_bytes()),
            Argument::Unused => {}
        }
    }
    record
}

/// How a vertex shader's inputs are read from vertex buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputLayout {
    /// One for each semantic and index.
    pub elements: &'static [InputElement],
    /// The stride of the buffer in each slot.
    pub strides: &'static [u32],
}

/// The fields of a `D3D12_INPUT_ELEMENT_DESC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputElement {
    /// Without its index.
    pub semantic: &'static ::core::ffi::CStr,
    /// The semantic's index.
    pub index: u32,
    /// A `DXGI_FORMAT`.
    pub format: i32,
    /// The vertex buffer.
    pub slot: u32,
    /// In bytes from the start of the vertex.
    pub offset: u32,
    /// `None` for per-vertex data. Otherwise the instances that share one value.
    pub instance_step: Option<u32>,
}

/// A name that a library exports: a shader or a subobject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export {
    /// Its name in HLSL.
    pub name: &'static str,
    /// The same in UTF-16, ending in a zero, as Direct3D takes it.
    pub wide_name: &'static [u16],
    /// None for a subobject.
    pub stage: Stages,
    /// The bytes of its payload, or of a callable shader's parameter.
    pub payload_size: u32,
    /// The bytes of its hit attributes.
    pub attribute_size: u32,
}
