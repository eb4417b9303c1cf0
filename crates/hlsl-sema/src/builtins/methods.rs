//! The methods of resources and streams. Their arguments are told apart by [`Role`], since most
//! are optional and their positions vary with the resource.

/// A call's result type is the element type unless its variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Of a texture or a typed or structured buffer. Also `t.mips[m][c]` and `t.sample[s][c]`.
    Load,
    /// Of a byte-address buffer; the result has the type that is loaded.
    LoadBytes {
        row_major: bool,
    },
    /// Of a byte-address buffer; the `Value` has the type that is stored.
    StoreBytes {
        row_major: bool,
    },
    /// Every `Sample*` method: its roles say which. `SampleCmp*` gives a `float`.
    Sample,
    /// Gives a `float`.
    SampleCmpLevelZero,
    /// Every `Gather*` method but `GatherRaw`; gives four of the element's scalar.
    Gather {
        channel: u8,
    },
    /// Gives four of the element's scalar.
    GatherRaw,
    CalculateLevelOfDetail {
        clamped: bool,
    },
    GetDimensions,
    GetSamplePosition,
    IncrementCounter,
    DecrementCounter,
    /// Of an append buffer or a geometry shader's stream.
    Append,
    Consume,
    RestartStrip,
    /// All four `WriteSamplerFeedback*` methods: the roles say which.
    WriteSamplerFeedback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Sampler,
    /// The texture whose sampling a feedback texture records.
    Texture,
    /// Floats for sampling and integers for loading, an array slice last; an index or a byte
    /// offset for a buffer.
    Coordinate,
    /// Integer coordinates with the mip level as their last component.
    CoordinateAndMip,
    /// An integer mip level.
    Mip,
    SampleIndex,
    /// A gather may have four.
    Offset,
    Compare,
    Bias,
    Level,
    Ddx,
    Ddy,
    Clamp,
    Value,
    /// A place that receives the residency status.
    Status,
    /// A place that receives the next of `GetDimensions`' results: the sizes, then any array
    /// length, then the stride, the sample count, or (after a `Mip`) the number of levels.
    Dimension,
}
