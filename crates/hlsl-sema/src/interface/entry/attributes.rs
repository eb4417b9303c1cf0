//! Reads and checks the attributes that set up a stage.

use std::ops::RangeInclusive;

use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::{Builder, Domain, Partitioning, Requirement, SystemValue, Topology, WaveSize};
use crate::hir::{Attribute, AttributeArgument, Constant, Function, FunctionId};
use crate::interface::discovery::{declared_stage, produces};
use crate::{Program, ShaderModel, Stage};

/// Each attribute, the stages that may have it, and whether they must.
const ATTRIBUTES: [(&str, &[Stage], bool); 11] = [
    ("numthreads", &[Stage::Compute, Stage::Mesh, Stage::Amplification], true),
    ("wavesize", &[Stage::Compute], false),
    ("earlydepthstencil", &[Stage::Pixel], false),
    ("maxvertexcount", &[Stage::Geometry], true),
    ("instance", &[Stage::Geometry], false),
    ("domain", &[Stage::Hull, Stage::Domain], true),
    ("partitioning", &[Stage::Hull], true),
    ("outputtopology", &[Stage::Hull, Stage::Mesh], true),
    ("outputcontrolpoints", &[Stage::Hull], true),
    ("patchconstantfunc", &[Stage::Hull], true),
    ("maxtessfactor", &[Stage::Hull], false),
];

pub(super) const DOMAINS: [(&str, Domain); 3] =
    [("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];
const PARTITIONINGS: [(&str, Partitioning); 4] = [
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];
const HULL_TOPOLOGIES: [(&str, Topology); 4] = [
    ("point", Topology::Point),
    ("line", Topology::Line),
    ("triangle_cw", Topology::TriangleCw),
    ("triangle_ccw", Topology::TriangleCcw),
];
const MESH_TOPOLOGIES: [(&str, Topology); 2] =
    [("line", Topology::Line), ("triangle", Topology::Triangle)];

const MAX_TESS_FACTOR: f32 = 64.0;

impl Builder<'_> {
    /// Gives a hull shader's patch constant function.
    pub(super) fn read_attributes(&mut self, id: FunctionId) -> Option<FunctionId> {
        let (stage, function) = (self.stage, self.function);
        self.check_identity(id);
        match stage {
            Stage::Hull => self.attributes.max_tess_factor = MAX_TESS_FACTOR,
            Stage::Geometry => self.attributes.instances = 1,
            Stage::Mesh | Stage::Amplification => {
                self.require(5, format!("the {stage} stage"), function.span)
            }
            _ if stage.is_ray_tracing() => self.require(3, "ray tracing", function.span),
            _ => {}
        }
        for (name, stages, required) in ATTRIBUTES {
            match (find(function, name), stages.contains(&stage)) {
                (Some(attribute), true) => self.read(attribute),
                (Some(attribute), false) => {
                    let stages: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
                    let requires = stages.join(" or ");
                    let report = match name {
                        "outputtopology" => Diagnostic::warning,
                        _ => Diagnostic::error,
                    };
                    let message = format!(
                        "attribute '{name}' is unsupported in '{stage}' shaders, requires {requires}"
                    );
                    self.diagnostics.push(report(attribute.span, message));
                }
                (None, true) if required => self.error(
                    function.span,
                    format!("missing {name} attribute for {stage} shader entry"),
                ),
                (None, _) => {}
            }
        }
        self.read_common_attributes();
        self.check_topology();
        self.find_patch_constant_function(id)
    }

    fn check_identity(&mut self, id: FunctionId) {
        let (stage, function) = (self.stage, self.function);
        if function.owner.is_some() {
            self.error(function.span, "a method cannot be an entry point");
        }
        let Some((declared, span)) = declared_stage(function) else { return };
        if declared != stage {
            let name = function.name;
            self.error(
                span,
                format!(
                    "'{name}' is declared a {declared} shader, but is compiled as a {stage} shader"
                ),
            );
        }
        // A container knows its entry points by their bare names.
        let mut earlier =
            self.resources.program.functions.iter().take_while(|it| it.0 < id).map(|it| it.1);
        if let Some(twin) = earlier
            .find(|it| it.name == function.name && it.is_defined && declared_stage(it).is_some())
        {
            let error = Diagnostic::error(
                function.span,
                format!("redefinition of entry point '{}'", function.name),
            );
            self.diagnostics.push(error.with_label(twin.span, "first defined here"));
        }
    }

    fn read(&mut self, attribute: &Attribute) {
        match attribute.name.as_str() {
            "numthreads" => self.attributes.threads = self.threads(attribute),
            "wavesize" => self.attributes.wave_size = self.wave_size(attribute),
            "earlydepthstencil" => self.attributes.early_depth_stencil = true,
            "maxvertexcount" => self.attributes.max_vertices = self.count(attribute, 0..=1024),
            "instance" => self.attributes.instances = self.count(attribute, 1..=32),
            "outputcontrolpoints" => {
                self.attributes.output_control_points = self.count(attribute, 1..=32)
            }
            "domain" => self.attributes.domain = self.choice(attribute, &DOMAINS),
            "partitioning" => self.attributes.partitioning = self.choice(attribute, &PARTITIONINGS),
            "outputtopology" if self.stage == Stage::Hull => {
                self.attributes.topology = self.choice(attribute, &HULL_TOPOLOGIES)
            }
            "outputtopology" => self.attributes.topology = self.choice(attribute, &MESH_TOPOLOGIES),
            "maxtessfactor" => {
                self.attributes.max_tess_factor =
                    self.tess_factor(attribute).unwrap_or(MAX_TESS_FACTOR)
            }
            _ => {}
        }
    }

    /// Of other attributes the last counts, but those for the wave's size must agree.
    fn check_wave_sizes(&mut self) {
        let values =
            |it: &Attribute| it.arguments.iter().map(|argument| argument.0).collect::<Vec<_>>();
        let mut all =
            self.function.annotations.attributes.iter().filter(|it| it.name.as_str() == "wavesize");
        let first = all.next().map(values);
        if let Some(other) = all.find(|it| Some(values(it)) != first) {
            self.error(other.span, "WaveSize attribute conflicts with an earlier one");
        }
    }

    fn read_common_attributes(&mut self) {
        self.check_wave_sizes();
        if let Some(attribute) = find(self.function, "rootsignature") {
            self.attributes.root_signature = self.string(attribute);
            if self.stage.is_ray_tracing() {
                self.error(
                    attribute.span,
                    "root signature attribute not supported for raytracing entry functions",
                );
            }
        }
        if let Some(attribute) = find(self.function, "clipplanes") {
            let error =
                Diagnostic::error(attribute.span, "the clipplanes attribute is not supported");
            self.diagnostics
                .push(error.with_help("write the distances to SV_ClipDistance outputs"));
        }
        let helper_lanes = find(self.function, "waveopsincludehelperlanes");
        if let Some(attribute) = helper_lanes.filter(|_| self.stage == Stage::Pixel) {
            self.attributes.wave_ops_include_helper_lanes = true;
            self.requirements.push(Requirement {
                model: ShaderModel { minor: 7 },
                what: "the WaveOpsIncludeHelperLanes attribute".into(),
                span: attribute.span,
                ignorable: true,
            });
        }
    }

    fn check_topology(&mut self) {
        let message = match (self.attributes.domain, self.attributes.topology) {
            (Some(Domain::Isoline), Some(Topology::TriangleCw | Topology::TriangleCcw)) => {
                "the isoline domain makes points or lines, not triangles"
            }
            (Some(Domain::Triangle | Domain::Quad), Some(Topology::Line)) => {
                "the tri and quad domains make points or triangles, not lines"
            }
            _ => return,
        };
        let span = find(self.function, "outputtopology").map_or(self.function.span, |it| it.span);
        self.error(span, message);
    }

    fn find_patch_constant_function(&mut self, hull: FunctionId) -> Option<FunctionId> {
        let attribute =
            find(self.function, "patchconstantfunc").filter(|_| self.stage == Stage::Hull)?;
        let (name, span) = self.string(attribute)?;
        let found = patch_constant_function(self.resources.program, hull);
        if found.is_none() {
            self.error(span, format!("patch constant function '{name}' must be defined"));
        }
        found
    }

    fn threads(&mut self, attribute: &Attribute) -> Option<[u32; 3]> {
        let (limits, total) =
            if self.stage == Stage::Compute { ([1024, 1024, 64], 1024) } else { ([128; 3], 128) };
        let arguments = self.arguments(attribute, 3..=3)?;
        let [x, y, z] =
            [0, 1, 2].map(|axis| self.integer(attribute, arguments[axis], 1..=limits[axis]));
        let threads = [x?, y?, z?];
        let product: u32 = threads.iter().product();
        if product > total {
            self.error(
                attribute.span,
                format!("total number of threads cannot exceed {total}, but is {product}"),
            );
        }
        Some(threads)
    }

    fn wave_size(&mut self, attribute: &Attribute) -> Option<WaveSize> {
        let mut sizes = [None; 3];
        for (size, &argument) in sizes.iter_mut().zip(self.arguments(attribute, 1..=3)?) {
            *size = Some(self.integer(attribute, argument, 4..=128)?);
            if !size.is_some_and(u32::is_power_of_two) {
                self.error(argument.1, "a wave size must be a power of 2");
            }
        }
        let [Some(min), max, preferred] = sizes else { return None };
        if !(min..=max.unwrap_or(min)).contains(&preferred.unwrap_or(min)) {
            self.error(
                attribute.span,
                "WaveSize takes a minimum, then a maximum, then a preferred size between the two",
            );
        }
        let max = max.filter(|&max| max != min);
        match max {
            Some(_) => self.require(8, "a range of wave sizes", attribute.span),
            None => self.require(6, "the WaveSize attribute", attribute.span),
        }
        Some(WaveSize { min, max, preferred: max.and(preferred) })
    }

    fn tess_factor(&mut self, attribute: &Attribute) -> Option<f32> {
        let (argument, span) = self.arguments(attribute, 1..=1)?[0];
        let factor = match argument {
            AttributeArgument::Constant(Constant::Float(value)) => value as f32,
            AttributeArgument::Constant(value) => value.as_int() as f32,
            AttributeArgument::String(_) => f32::NAN,
        };
        if !(1.0..=MAX_TESS_FACTOR).contains(&factor) {
            self.error(span, "argument of 'maxtessfactor' must be a number from 1 to 64");
        }
        Some(factor)
    }

    fn choice<T: Copy>(&mut self, attribute: &Attribute, choices: &[(&str, T)]) -> Option<T> {
        let (text, span) = self.string(attribute)?;
        let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text.as_str()));
        if chosen.is_none() {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.error(
                span,
                format!(
                    "attribute '{}' must have one of these values: {}",
                    attribute.name,
                    names.join(", ")
                ),
            );
        }
        chosen.map(|choice| choice.1)
    }

    fn string(&mut self, attribute: &Attribute) -> Option<(Symbol, Span)> {
        match self.arguments(attribute, 1..=1)?[0] {
            (AttributeArgument::String(text), span) => Some((text, span)),
            (_, span) => {
                self.error(span, format!("argument of '{}' must be a string", attribute.name));
                None
            }
        }
    }

    fn count(&mut self, attribute: &Attribute, allowed: RangeInclusive<u32>) -> u32 {
        let arguments = self.arguments(attribute, 1..=1);
        arguments.and_then(|arguments| self.integer(attribute, arguments[0], allowed)).unwrap_or(0)
    }

    fn integer(
        &mut self,
        attribute: &Attribute,
        (argument, span): (AttributeArgument, Span),
        allowed: RangeInclusive<u32>,
    ) -> Option<u32> {
        let value = match argument {
            AttributeArgument::Constant(Constant::Float(value)) if value.fract() != 0.0 => None,
            AttributeArgument::Constant(value) => u32::try_from(value.as_int()).ok(),
            AttributeArgument::String(_) => None,
        };
        let value = value.filter(|value| allowed.contains(value));
        if value.is_none() {
            let (low, high) = allowed.into_inner();
            self.error(
                span,
                format!("argument of '{}' must be an integer from {low} to {high}", attribute.name),
            );
        }
        value
    }

    fn arguments<'t>(
        &mut self,
        attribute: &'t Attribute,
        counts: RangeInclusive<usize>,
    ) -> Option<&'t [(AttributeArgument, Span)]> {
        if counts.contains(&attribute.arguments.len()) {
            return Some(&attribute.arguments);
        }
        let takes = match counts.into_inner() {
            (1, 1) => "one argument".into(),
            (low, high) if low == high => format!("{low} arguments"),
            (low, high) => format!("{low} to {high} arguments"),
        };
        self.error(attribute.span, format!("'{}' attribute takes {takes}", attribute.name));
        None
    }
}

/// As in DXC, the last of several wins.
fn find<'f>(function: &'f Function, name: &str) -> Option<&'f Attribute> {
    function
        .annotations
        .attributes
        .iter()
        .rfind(|it| it.namespace.is_none() && it.name.as_str() == name)
}

/// The function that a hull shader's `[patchconstantfunc]` names. Of overloads, DXC takes the last
/// that gives tessellation factors.
pub fn patch_constant_function(program: &Program, hull: FunctionId) -> Option<FunctionId> {
    let [(AttributeArgument::String(name), _)] =
        find(&program.functions[hull], "patchconstantfunc")?.arguments[..]
    else {
        return None;
    };
    let named = program.functions.iter().filter(|&(id, it)| {
        it.name == name
            && id != hull
            && it.is_defined
            && it.owner.is_none()
            && !it.is_template_instance
    });
    let best = named.max_by_key(|(_, it)| produces(&program.types, it, SystemValue::TessFactor));
    best.map(|(id, _)| id)
}
