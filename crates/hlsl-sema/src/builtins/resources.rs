//! The built-in resource types, as a table of handle attributes.

use crate::types::{Counter, Dimension, Feedback, Handle, ResourceClass};

const SRV: Handle = Handle::new(ResourceClass::Srv);
const UAV: Handle = Handle::new(ResourceClass::Uav);
const ROV: Handle = Handle { rov: true, ..UAV };
const SAMPLER: Handle = Handle::new(ResourceClass::Sampler);

const fn texture(base: Handle, dimension: Dimension) -> Handle {
    Handle { dimension: Some(dimension), ..base }
}

const fn array(base: Handle, dimension: Dimension) -> Handle {
    Handle { arrayed: true, ..texture(base, dimension) }
}

const fn multisampled(base: Handle) -> Handle {
    Handle { samples: Some(0), ..base }
}

const fn feedback(base: Handle) -> Handle {
    Handle { feedback: Some(Feedback::MinMip), ..base }
}

const fn raw(base: Handle, counter: Option<Counter>) -> Handle {
    Handle { raw: true, counter, ..base }
}

/// What a resource type takes between its angle brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Nothing,
    /// A scalar or vector, `float4` by default.
    Texel,
    Element,
    Struct,
    FeedbackKind,
}

#[rustfmt::skip]
pub const RESOURCE_TYPES: &[(&str, Contents, Handle)] = {
    use Contents::*;
    use Dimension::*;
    &[
        ("Buffer", Texel, SRV),
        ("RWBuffer", Texel, UAV),
        ("RasterizerOrderedBuffer", Texel, ROV),
        ("ByteAddressBuffer", Nothing, raw(SRV, None)),
        ("RWByteAddressBuffer", Nothing, raw(UAV, None)),
        ("RasterizerOrderedByteAddressBuffer", Nothing, raw(ROV, None)),
        ("StructuredBuffer", Element, raw(SRV, None)),
        ("RWStructuredBuffer", Element, raw(UAV, Some(Counter::Explicit))),
        ("RasterizerOrderedStructuredBuffer", Element, raw(ROV, Some(Counter::Explicit))),
        ("AppendStructuredBuffer", Element, raw(UAV, Some(Counter::Append))),
        ("ConsumeStructuredBuffer", Element, raw(UAV, Some(Counter::Consume))),
        ("Texture1D", Texel, texture(SRV, D1)),
        ("RWTexture1D", Texel, texture(UAV, D1)),
        ("RasterizerOrderedTexture1D", Texel, texture(ROV, D1)),
        ("Texture1DArray", Texel, array(SRV, D1)),
        ("RWTexture1DArray", Texel, array(UAV, D1)),
        ("RasterizerOrderedTexture1DArray", Texel, array(ROV, D1)),
        ("Texture2D", Texel, texture(SRV, D2)),
        ("RWTexture2D", Texel, texture(UAV, D2)),
        ("RasterizerOrderedTexture2D", Texel, texture(ROV, D2)),
        ("Texture2DArray", Texel, array(SRV, D2)),
        ("RWTexture2DArray", Texel, array(UAV, D2)),
        ("RasterizerOrderedTexture2DArray", Texel, array(ROV, D2)),
        ("Texture2DMS", Texel, multisampled(texture(SRV, D2))),
        ("RWTexture2DMS", Texel, multisampled(texture(UAV, D2))),
        ("Texture2DMSArray", Texel, multisampled(array(SRV, D2))),
        ("RWTexture2DMSArray", Texel, multisampled(array(UAV, D2))),
        ("Texture3D", Texel, texture(SRV, D3)),
        ("RWTexture3D", Texel, texture(UAV, D3)),
        ("RasterizerOrderedTexture3D", Texel, texture(ROV, D3)),
        ("TextureCube", Texel, texture(SRV, Cube)),
        ("TextureCubeArray", Texel, array(SRV, Cube)),
        ("FeedbackTexture2D", FeedbackKind, feedback(texture(UAV, D2))),
        ("FeedbackTexture2DArray", FeedbackKind, feedback(array(UAV, D2))),
        ("ConstantBuffer", Struct, Handle { rows: true, ..Handle::new(ResourceClass::Cbv) }),
        ("TextureBuffer", Struct, Handle { rows: true, ..SRV }),
        ("SamplerState", Nothing, SAMPLER),
        ("sampler", Nothing, SAMPLER),
        ("SamplerComparisonState", Nothing, Handle { comparison: true, ..SAMPLER }),
        ("RaytracingAccelerationStructure", Nothing, Handle { acceleration_structure: true, ..SRV }),
    ]
};

/// The name of the built-in type that `handle` is an instance of.
pub fn resource_name(handle: &Handle) -> Option<&'static str> {
    let generic = Handle {
        contained: None,
        norm: None,
        samples: handle.samples.map(|_| 0),
        feedback: handle.feedback.map(|_| Feedback::MinMip),
        globally_coherent: false,
        ..*handle
    };
    let has_element = |contents| !matches!(contents, Contents::Nothing | Contents::FeedbackKind);
    RESOURCE_TYPES
        .iter()
        .find(|row| row.2 == generic && has_element(row.1) == handle.contained.is_some())
        .map(|row| row.0)
}
