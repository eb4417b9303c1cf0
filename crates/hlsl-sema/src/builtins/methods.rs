//! The methods of resources and streams. Their arguments are told apart by [`Role`], since most
//! are optional and their positions vary with the resource.

use crate::types::{Counter, Dimension, Handle, ResourceClass};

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

/// One way to call a method. Each of the `optional` arguments needs all those before it.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub method: Method,
    pub required: Vec<Role>,
    pub optional: Vec<Role>,
}

impl Form {
    fn new(method: Method, required: &[Role], optional: &[Role]) -> Self {
        Self { method, required: required.to_vec(), optional: optional.to_vec() }
    }

    pub fn takes(&self, count: usize) -> bool {
        (self.required.len()..=self.required.len() + self.optional.len()).contains(&count)
    }

    pub fn roles(&self) -> impl Iterator<Item = Role> {
        self.required.iter().chain(&self.optional).copied()
    }
}

/// Candidates for a "did you mean".
pub(crate) const COMMON_METHODS: &str = "Append CalculateLevelOfDetail Consume DecrementCounter \
    Gather GatherAlpha GatherBlue GatherCmp GatherGreen GatherRed GetDimensions GetSamplePosition \
    IncrementCounter Load Load2 Load3 Load4 Sample SampleBias SampleCmp SampleCmpLevelZero \
    SampleGrad SampleLevel Store Store2 Store3 Store4";

/// The ways to call a method of a resource; none if it has no such method. Atomics are not here.
pub(crate) fn forms(handle: &Handle, name: &str) -> Vec<Form> {
    if handle.rows || handle.acceleration_structure || handle.class == ResourceClass::Sampler {
        return Vec::new();
    }
    if name == "GetDimensions" {
        return dimension_forms(handle);
    }
    if let Some(rest) = name.strip_prefix("Gather") {
        return gather_forms(handle, rest).unwrap_or_default();
    }
    let form = if handle.feedback.is_some() {
        feedback_form(name)
    } else if handle.raw {
        buffer_form(handle, name)
    } else {
        texture_form(handle, name)
    };
    form.into_iter().collect()
}

fn dimension_forms(handle: &Handle) -> Vec<Form> {
    let axes = if handle.dimension == Some(Dimension::Cube) {
        2 + u8::from(handle.arrayed)
    } else {
        handle.coordinates()
    };
    let has_extra = handle.samples.is_some() || (handle.raw && handle.contained.is_some());
    let sizes = vec![Role::Dimension; usize::from(axes) + usize::from(has_extra)];
    let mut forms = vec![Form::new(Method::GetDimensions, &sizes, &[])];
    if handle.has_mips() {
        let with_mip = [&[Role::Mip], &sizes[..], &[Role::Dimension]].concat();
        forms.push(Form::new(Method::GetDimensions, &with_mip, &[]));
    }
    forms
}

fn gather_forms(handle: &Handle, name: &str) -> Option<Vec<Form>> {
    use Role::*;
    let is_flat = handle.dimension == Some(self::Dimension::D2);
    if !handle.has_mips() || !(is_flat || handle.dimension == Some(self::Dimension::Cube)) {
        return None;
    }
    let (required, channel): (&[Role], _) = match name.strip_prefix("Cmp") {
        Some(channel) => (&[Sampler, Coordinate, Compare], channel),
        None => (&[Sampler, Coordinate], name),
    };
    let named = ["Red", "Green", "Blue", "Alpha"].iter().position(|&known| known == channel);
    let method = match named {
        Some(channel) => Method::Gather { channel: channel as u8 },
        None if channel.is_empty() => Method::Gather { channel: 0 },
        None if name == "Raw" && is_flat => Method::GatherRaw,
        None => return None,
    };
    let mut forms =
        vec![Form::new(method, required, if is_flat { &[Offset, Status] } else { &[Status] })];
    if is_flat && named.is_some() {
        forms.push(Form::new(method, &[required, &[Offset; 4]].concat(), &[Status]));
    }
    Some(forms)
}

fn feedback_form(name: &str) -> Option<Form> {
    use Role::*;
    let (detail, optional): (&[Role], &[Role]) = match name.strip_prefix("WriteSamplerFeedback")? {
        "" => (&[], &[Clamp]),
        "Bias" => (&[Bias], &[Clamp]),
        "Grad" => (&[Ddx, Ddy], &[Clamp]),
        "Level" => (&[Level], &[]),
        _ => return None,
    };
    let required = [&[Texture, Sampler, Coordinate], detail].concat();
    Some(Form::new(Method::WriteSamplerFeedback, &required, optional))
}

fn buffer_form(handle: &Handle, name: &str) -> Option<Form> {
    use Role::*;
    let of_bytes = handle.contained.is_none();
    Some(match (name, handle.counter) {
        ("Load" | "Load2" | "Load3" | "Load4", _) if of_bytes => {
            Form::new(Method::LoadBytes { row_major: false }, &[Coordinate], &[Status])
        }
        ("Store" | "Store2" | "Store3" | "Store4", _)
            if of_bytes && handle.class == ResourceClass::Uav =>
        {
            Form::new(Method::StoreBytes { row_major: false }, &[Coordinate, Value], &[])
        }
        ("Load", None | Some(Counter::Explicit)) => {
            Form::new(Method::Load, &[Coordinate], &[Status])
        }
        ("IncrementCounter", Some(Counter::Explicit)) => {
            Form::new(Method::IncrementCounter, &[], &[])
        }
        ("DecrementCounter", Some(Counter::Explicit)) => {
            Form::new(Method::DecrementCounter, &[], &[])
        }
        ("Append", Some(Counter::Append)) => Form::new(Method::Append, &[Value], &[]),
        ("Consume", Some(Counter::Consume)) => Form::new(Method::Consume, &[], &[]),
        _ => return None,
    })
}

fn texture_form(handle: &Handle, name: &str) -> Option<Form> {
    use Role::*;
    let is_cube = handle.dimension == Some(self::Dimension::Cube);
    let has_offset = handle.class == ResourceClass::Srv && handle.dimension.is_some() && !is_cube;
    let tail = |roles: &'static [Role]| &roles[usize::from(!has_offset)..];
    let (clamped, plain) = (tail(&[Offset, Clamp, Status]), tail(&[Offset, Status]));
    let sample = |method, detail: &[Role], optional| {
        let is_possible = handle.has_mips()
            && !(detail.contains(&Compare) && handle.dimension == Some(self::Dimension::D3));
        is_possible.then(|| Form::new(method, &[&[Sampler, Coordinate], detail].concat(), optional))
    };
    match name {
        "Load" if is_cube => None,
        "Load" if handle.has_mips() => Some(Form::new(Method::Load, &[CoordinateAndMip], plain)),
        "Load" if handle.samples.is_some() => {
            Some(Form::new(Method::Load, &[Coordinate, SampleIndex], plain))
        }
        "Load" => Some(Form::new(Method::Load, &[Coordinate], plain)),
        "GetSamplePosition" if handle.samples.is_some() => {
            Some(Form::new(Method::GetSamplePosition, &[SampleIndex], &[]))
        }
        "Sample" => sample(Method::Sample, &[], clamped),
        "SampleBias" => sample(Method::Sample, &[Bias], clamped),
        "SampleGrad" => sample(Method::Sample, &[Ddx, Ddy], clamped),
        "SampleLevel" => sample(Method::Sample, &[Level], plain),
        "SampleCmp" => sample(Method::Sample, &[Compare], clamped),
        "SampleCmpBias" => sample(Method::Sample, &[Compare, Bias], clamped),
        "SampleCmpGrad" => sample(Method::Sample, &[Compare, Ddx, Ddy], clamped),
        "SampleCmpLevel" => sample(Method::Sample, &[Compare, Level], plain),
        "SampleCmpLevelZero" => sample(Method::SampleCmpLevelZero, &[Compare], plain),
        "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" => {
            let clamped = !name.ends_with("Unclamped");
            sample(Method::CalculateLevelOfDetail { clamped }, &[], &[])
        }
        _ => None,
    }
}
