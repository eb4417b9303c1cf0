//! Finds where a root signature binds a resource, and holds it against what a shader uses.

use hlsl_syntax::{Diagnostic, Span};

use super::{
    ParameterKind, Registers, RootFlags, RootSignature, Visibility, keywords, range_offsets,
};
use crate::options::Stage;
use crate::types::{ResourceClass, ResourceKind};

/// A resource that a shader uses, with its registers.
#[derive(Clone, Copy, Debug)]
pub struct ResourceUse<'a> {
    pub name: &'a str,
    pub span: Option<Span>,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// Whether the shader uses its hidden counter.
    pub has_counter: bool,
    pub space: u32,
    pub register: u32,
    /// `None` if unbounded.
    pub count: Option<u32>,
}

impl ResourceUse<'_> {
    /// Whether a bare GPU address is enough to bind it.
    pub fn fits_root_descriptor(&self) -> bool {
        use ResourceKind::*;
        matches!(self.kind, CBuffer | RawBuffer | StructuredBuffer | AccelerationStructure)
            && !self.has_counter
    }
}

/// Where a root signature binds a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    Constants { parameter: u32 },
    Descriptor { parameter: u32 },
    Table { parameter: u32, offset: u64 },
    StaticSampler { index: u32 },
}

/// One clause's hold on some registers.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Claim {
    pub registers: Registers,
    pub visibility: Visibility,
    /// That of the first register.
    location: Location,
}

impl Claim {
    fn order(&self) -> (usize, ResourceClass, u32, u32) {
        (self.visibility as usize, self.registers.class, self.registers.space, self.registers.first)
    }

    /// Only the first element of an unbounded array has to be bound.
    fn covers(&self, resource: &ResourceUse) -> bool {
        let Registers { class, space, first, .. } = self.registers;
        let last = u64::from(resource.register) + u64::from(resource.count.unwrap_or(1).max(1)) - 1;
        (class, space) == (resource.class, resource.space)
            && first <= resource.register
            && last <= self.registers.last()
    }
}

impl RootSignature {
    /// Reports each resource that a shader of `stage` uses but cannot reach.
    pub fn check_shader<'a>(
        &self,
        stage: Stage,
        used: impl IntoIterator<Item = ResourceUse<'a>>,
    ) -> Vec<Diagnostic> {
        let error = |resource: ResourceUse| {
            let problem = self.problem(stage, &resource)?;
            let ResourceUse { name, register, space, .. } = resource;
            let registers = format!("{}{register}, space{space}", resource.class.letter());
            let message = format!("'{name}' ({registers}) {problem}");
            Some(match (resource.span, self.span) {
                (Some(span), Some(own)) => {
                    Diagnostic::error(span, message).with_label(own, "the root signature")
                }
                (span, own) => Diagnostic::error(span.or(own), message),
            })
        };
        used.into_iter().filter_map(error).collect()
    }

    /// Where `resource` is bound, with who sees it there. Stages can each have their own place.
    pub fn locate(&self, resource: &ResourceUse) -> impl Iterator<Item = (Visibility, Location)> {
        self.covering(resource).map(|claim| {
            let mut location = claim.location;
            if let Location::Table { offset, .. } = &mut location {
                *offset += u64::from(resource.register - claim.registers.first);
            }
            (claim.visibility, location)
        })
    }

    /// Claims of one visibility do not overlap, so one of each is all that can cover a resource.
    fn covering(&self, resource: &ResourceUse) -> impl Iterator<Item = &Claim> {
        (0..keywords::VISIBILITIES.len()).filter_map(|visibility| {
            let wanted = (visibility, resource.class, resource.space, resource.register);
            let claim =
                self.claims[..self.claims.partition_point(|it| it.order() <= wanted)].last()?;
            (claim.visibility as usize == visibility && claim.covers(resource)).then_some(claim)
        })
    }

    fn problem(&self, stage: Stage, resource: &ResourceUse) -> Option<String> {
        let mut covering = self.covering(resource).peekable();
        if covering.peek().is_none() {
            return Some(match resource.count {
                Some(count @ 2..) => {
                    format!(
                        "needs one range of the root signature to bind all its {count} registers"
                    )
                }
                _ => "is not bound by the root signature".to_owned(),
            });
        }
        let Some(claim) = covering.find(|claim| claim.visibility.reaches(stage)) else {
            return Some(format!(
                "is bound by the root signature, but not visible to {stage} shaders"
            ));
        };
        if self.flags.intersects(denial(stage)) {
            return Some(format!("is used, but the root signature denies {stage} shaders access"));
        }
        let is_root_descriptor = matches!(claim.location, Location::Descriptor { .. });
        (is_root_descriptor && !resource.fits_root_descriptor()).then(|| {
            "needs a descriptor table: a root descriptor can only be a constant, raw or \
             structured buffer without a counter"
                .to_owned()
        })
    }

    /// Fills in `claims`.
    pub(super) fn indexed(mut self) -> Self {
        self.claims = self.claims_as_written().collect();
        self.claims.sort_by_key(Claim::order);
        self
    }

    pub(super) fn claims_as_written(&self) -> impl Iterator<Item = Claim> {
        let parameters = self.parameters.iter().zip(0..).flat_map(|(each, parameter)| {
            let (single, table) = match &each.kind {
                ParameterKind::Constants { registers, .. } => {
                    (Some((registers, Location::Constants { parameter })), &[][..])
                }
                ParameterKind::Descriptor { registers, .. } => {
                    (Some((registers, Location::Descriptor { parameter })), &[][..])
                }
                ParameterKind::Table(ranges) => (None, &ranges[..]),
            };
            let ranges = range_offsets(table).map(move |(range, offset)| {
                (&range.registers, Location::Table { parameter, offset })
            });
            let claim = |(registers, location): (&Registers, _)| Claim {
                registers: registers.clone(),
                visibility: each.visibility,
                location,
            };
            single.into_iter().chain(ranges).map(claim)
        });
        parameters.chain(self.samplers.iter().zip(0..).map(|(sampler, index)| Claim {
            registers: sampler.registers.clone(),
            visibility: sampler.visibility,
            location: Location::StaticSampler { index },
        }))
    }
}

fn denial(stage: Stage) -> RootFlags {
    match stage {
        Stage::Vertex => RootFlags::DENY_VERTEX_SHADER_ROOT_ACCESS,
        Stage::Hull => RootFlags::DENY_HULL_SHADER_ROOT_ACCESS,
        Stage::Domain => RootFlags::DENY_DOMAIN_SHADER_ROOT_ACCESS,
        Stage::Geometry => RootFlags::DENY_GEOMETRY_SHADER_ROOT_ACCESS,
        Stage::Pixel => RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS,
        Stage::Amplification => RootFlags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS,
        Stage::Mesh => RootFlags::DENY_MESH_SHADER_ROOT_ACCESS,
        _ => RootFlags::empty(),
    }
}
