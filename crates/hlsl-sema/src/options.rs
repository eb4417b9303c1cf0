//! The language settings and the target of a compilation.

use std::fmt;

/// What changes the meaning of source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub version: Version,
    /// `-enable-16bit-types`: `half` and the minimum-precision types are true 16-bit types.
    pub native_16bit: bool,
    /// `-Zpr`: matrices are row-major unless they say otherwise.
    pub row_major: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Version {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShaderModel {
    /// The `x` of 6.x.
    pub minor: u8,
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "6.{}", self.minor)
    }
}

/// The discriminants are DXIL's shader kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
}

/// Each stage, its name in `[shader("...")]`, and the prefix of its profiles.
const STAGES: [(Stage, &str, &str); 15] = [
    (Stage::Pixel, "pixel", "ps"),
    (Stage::Vertex, "vertex", "vs"),
    (Stage::Geometry, "geometry", "gs"),
    (Stage::Hull, "hull", "hs"),
    (Stage::Domain, "domain", "ds"),
    (Stage::Compute, "compute", "cs"),
    (Stage::Library, "library", "lib"),
    (Stage::RayGeneration, "raygeneration", "lib"),
    (Stage::Intersection, "intersection", "lib"),
    (Stage::AnyHit, "anyhit", "lib"),
    (Stage::ClosestHit, "closesthit", "lib"),
    (Stage::Miss, "miss", "lib"),
    (Stage::Callable, "callable", "lib"),
    (Stage::Mesh, "mesh", "ms"),
    (Stage::Amplification, "amplification", "as"),
];

impl Stage {
    pub fn all() -> impl Iterator<Item = Stage> {
        STAGES.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn prefix(self) -> &'static str {
        STAGES[self as usize].2
    }

    pub fn from_name(name: &str) -> Option<Stage> {
        Self::all().find(|stage| stage.name() == name)
    }

    pub fn from_prefix(prefix: &str) -> Option<Stage> {
        Self::all().find(|stage| stage.prefix() == prefix)
    }

    pub fn is_ray_tracing(self) -> bool {
        (Stage::RayGeneration..=Stage::Callable).contains(&self)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A target such as `ps_6_6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub stage: Stage,
    pub model: ShaderModel,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_6_{}", self.stage.prefix(), self.model.minor)
    }
}
