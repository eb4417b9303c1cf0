//! The elements of a signature. Each is a semantic applied to one leaf of an entry point.

use std::fmt;

use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::{Interpretation, SystemValue};
use crate::hir::Modifiers;
use crate::suggest::closest;
use crate::types::{Scalar, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignatureKind {
    Input,
    Output,
    /// A hull or domain shader's patch constants, or a mesh shader's primitive outputs.
    PatchConstant,
    /// The system values that are read by operations of their own. No container lists them.
    Intrinsic,
}

/// A semantic as written, split into its name and the index that ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Semantic {
    pub name: &'static str,
    pub index: u32,
    pub span: Span,
}

impl Semantic {
    pub fn parse((text, span): (Symbol, Span)) -> Self {
        let text = text.as_str();
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &text[name.len()..];
        let index = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) };
        Self { name, index, span }
    }

    /// `None` for a user's semantic. Every name that starts with `SV_` is reserved.
    pub fn system_value(self) -> Result<Option<SystemValue>, Diagnostic> {
        if !self.name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Ok(None);
        }
        let found = SystemValue::all().find(|value| value.name().eq_ignore_ascii_case(self.name));
        found.map(Some).ok_or_else(|| {
            let error =
                Diagnostic::error(self.span, format!("unknown HLSL semantic '{}'", self.name));
            match closest(self.name, SystemValue::all().map(SystemValue::name)) {
                Some(name) => error.with_help(format!("did you mean '{name}'?")),
                None => error,
            }
        })
    }

    /// These mark a ray-tracing shader's parameters, and mean nothing.
    pub(crate) fn is_ray_tracing(self) -> bool {
        ["SV_RayPayload", "SV_IntersectionAttributes"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(self.name))
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.index)
    }
}

#[derive(Clone, Debug)]
pub struct Element {
    /// Without the index. A system value has its usual spelling.
    pub name: &'static str,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// `None` for a user's semantic, and for a system value that acts as one at this place.
    pub system_value: Option<SystemValue>,
    pub interpretation: Interpretation,
    pub interpolation: Interpolation,
    pub scalar: Scalar,
    pub columns: u8,
    /// The packed row and column, unless it takes no room.
    pub start: Option<(u8, u8)>,
    pub stream: u8,
    pub precise: bool,
    /// The parameter that it belongs to; `None` for the result.
    pub parameter: Option<u32>,
    /// The fields that lead to it from there, passing through arrays.
    pub fields: Vec<u32>,
    /// The same in words: `vertex.skin.weights`, `return.color`.
    pub path: String,
    /// The declared type of the last of those.
    pub ty: TypeId,
    pub vk_location: Option<u32>,
    /// Of the semantic that applies.
    pub span: Span,
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// The numbers that it holds.
    pub fn components(&self) -> u32 {
        self.rows() * u32::from(self.columns)
    }
}

/// The discriminants are DXIL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    Undefined,
    Constant,
    Linear,
    LinearCentroid,
    NoPerspective,
    NoPerspectiveCentroid,
    LinearSample,
    NoPerspectiveSample,
}

impl Interpolation {
    pub(super) fn of(modifiers: Modifiers) -> Self {
        let has = |modifier| modifiers.contains(modifier);
        let perspective = if has(Modifiers::NOINTERPOLATION) {
            Self::Constant
        } else if has(Modifiers::SAMPLE) {
            Self::LinearSample
        } else if has(Modifiers::CENTROID) {
            Self::LinearCentroid
        } else if has(Modifiers::LINEAR) || has(Modifiers::NOPERSPECTIVE) {
            Self::Linear
        } else {
            Self::Undefined
        };
        if has(Modifiers::NOPERSPECTIVE) { perspective.without_perspective() } else { perspective }
    }

    pub(super) fn without_perspective(self) -> Self {
        match self {
            Self::Linear => Self::NoPerspective,
            Self::LinearCentroid => Self::NoPerspectiveCentroid,
            Self::LinearSample => Self::NoPerspectiveSample,
            other => other,
        }
    }

    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::NoPerspectiveSample)
    }

    /// The modifiers that ask for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Undefined => "",
            Self::Constant => "nointerpolation",
            Self::Linear => "linear",
            Self::LinearCentroid => "centroid",
            Self::NoPerspective => "noperspective",
            Self::NoPerspectiveCentroid => "noperspective centroid",
            Self::LinearSample => "sample",
            Self::NoPerspectiveSample => "noperspective sample",
        }
    }
}
