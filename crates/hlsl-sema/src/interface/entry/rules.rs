//! The validator's rules that concern several elements of an entry point's signatures.

use hlsl_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::attributes::DOMAINS;
use super::{Builder, Domain, Element, Interpolation, SignatureKind, SystemValue};
use crate::Stage;

impl Builder<'_> {
    pub(super) fn check_signatures(&mut self) {
        for kind in [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchConstant] {
            self.check_overlap(kind, 0);
        }
        let complaints = match self.stage {
            Stage::Pixel => vec![
                self.coverages(),
                self.depths(),
                self.barycentrics(),
                self.conservative_depth(),
            ],
            Stage::Hull | Stage::Domain => [SystemValue::TessFactor, SystemValue::InsideTessFactor]
                .map(|value| self.tess_factors(value))
                .into(),
            _ => Vec::new(),
        };
        self.diagnostics.extend(complaints.into_iter().flatten());
    }

    /// No two rows from element `first` on may have one name and index, whatever their case.
    pub(super) fn check_overlap(&mut self, kind: SignatureKind, first: usize) {
        let mut owners = FxHashMap::default();
        for element in &self.signatures[kind as usize][first..] {
            let name = element.name.to_ascii_uppercase();
            let owners: &mut FxHashMap<u32, &Element> =
                owners.entry((element.stream, name)).or_default();
            let clash = element
                .indices
                .iter()
                .find_map(|&index| Some((index, owners.insert(index, element)?)));
            if let Some((index, earlier)) = clash {
                let semantic = format!("{}{index}", element.name);
                let error =
                    Diagnostic::error(element.span, format!("semantic index overlap {semantic}"));
                self.diagnostics
                    .push(error.with_label(earlier.span, takes(earlier)).with_note(takes(element)));
            }
        }
    }

    fn elements(
        &self,
        kind: SignatureKind,
        test: impl Fn(SystemValue) -> bool,
    ) -> impl Iterator<Item = &Element> {
        self.signatures[kind as usize]
            .iter()
            .filter(move |element| element.system_value.is_some_and(&test))
    }

    fn coverages(&self) -> Option<Diagnostic> {
        let is_coverage =
            |value| matches!(value, SystemValue::Coverage | SystemValue::InnerCoverage);
        let second = self.elements(SignatureKind::Intrinsic, is_coverage).nth(1)?;
        Some(Diagnostic::error(
            second.span,
            "pixel shader inputs SV_Coverage and SV_InnerCoverage are mutually exclusive",
        ))
    }

    fn depths(&self) -> Option<Diagnostic> {
        let second = self.elements(SignatureKind::Output, SystemValue::is_depth).nth(1)?;
        Some(Diagnostic::error(second.span, "a pixel shader can have only one depth output"))
    }

    fn barycentrics(&self) -> Option<Diagnostic> {
        let mut sets =
            self.elements(SignatureKind::Input, |value| value == SystemValue::Barycentrics);
        let (first, second) = (sets.next()?, sets.next()?);
        let is_flat = |it: &Element| it.interpolation == it.interpolation.without_perspective();
        let message = "of two SV_Barycentrics inputs, exactly one must be noperspective";
        (is_flat(first) == is_flat(second)).then(|| Diagnostic::error(second.span, message))
    }

    fn conservative_depth(&self) -> Option<Diagnostic> {
        let depth = self
            .elements(SignatureKind::Output, |value| {
                value.is_depth() && value != SystemValue::Depth
            })
            .next()?;
        let position =
            self.elements(SignatureKind::Input, |value| value == SystemValue::Position).next()?;
        let runs_per_sample = self.signatures[SignatureKind::Input as usize].iter().any(|it| {
            it.interpolation.is_per_sample() || it.system_value == Some(SystemValue::SampleIndex)
        });
        let message = format!(
            "with {}, SV_Position must be 'noperspective centroid' or 'noperspective sample'",
            depth.name
        );
        (!runs_per_sample && position.interpolation != Interpolation::NoPerspectiveCentroid)
            .then(|| Diagnostic::error(position.span, message))
    }

    fn tess_factors(&self, value: SystemValue) -> Option<Diagnostic> {
        let (domain, name) = (self.attributes.domain?, value.name());
        let (edges, inside) = match domain {
            Domain::Isoline => (2, 0),
            Domain::Triangle => (3, 1),
            Domain::Quad => (4, 2),
        };
        let needed = if value == SystemValue::TessFactor { edges } else { inside };
        let domain = DOMAINS.iter().find(|it| it.1 == domain)?.0;
        let mut found = self.elements(SignatureKind::PatchConstant, |it| it == value).peekable();
        if found.peek().is_none() && needed > 0 && self.stage == Stage::Hull {
            let message =
                format!("the patch constant function must output {name} for the {domain} domain");
            return Some(Diagnostic::error(self.function.span, message));
        }
        let wrong = found.find(|it| it.rows() != needed || it.indices[0] != 0)?;
        let message = match needed {
            0 => format!("the {domain} domain has no {name}"),
            _ => format!("the {domain} domain needs {name} to be float[{needed}], from index 0"),
        };
        Some(Diagnostic::error(wrong.span, message))
    }

    /// The limits on all that a stage writes. They need the signatures packed.
    pub(super) fn check_sizes(&mut self) {
        let [outputs, primitives] = [SignatureKind::Output, SignatureKind::PatchConstant]
            .map(|it| &self.signatures[it as usize]);
        let numbers = |elements: &[Element]| elements.iter().map(Element::components).sum::<u32>();
        let attributes = &self.attributes;
        let limits = match self.stage {
            Stage::Geometry => vec![(
                "numbers in all its output vertices",
                numbers(outputs) * attributes.max_vertices,
                1024,
            )],
            Stage::Hull => vec![(
                "numbers in all its output control points",
                numbers(outputs) * attributes.output_control_points,
                3968,
            )],
            Stage::Mesh => {
                let bytes =
                    |elements, count: u32| 4 * numbers(elements) * count.next_multiple_of(32);
                let output = bytes(outputs, attributes.max_vertices)
                    + bytes(primitives, attributes.max_primitives);
                vec![
                    ("rows of vertex and primitive outputs", rows(outputs) + rows(primitives), 32),
                    ("bytes of output", output, 32 * 1024),
                    ("bytes of payload and output", output + attributes.payload_size, 47 * 1024),
                ]
            }
            _ => return,
        };
        if let Some((what, count, limit)) = limits.into_iter().find(|it| it.1 > it.2) {
            self.error(
                self.function.span,
                format!("'{}' has {count} {what}, but Direct3D allows {limit}", self.function.name),
            );
        }
    }
}

fn rows(elements: &[Element]) -> u32 {
    elements.iter().filter_map(|it| Some(u32::from(it.start?.0) + it.rows())).max().unwrap_or(0)
}

fn takes(Element { name, path, indices, .. }: &Element) -> String {
    let semantics: Vec<_> = indices.iter().map(|index| format!("{name}{index}")).collect();
    format!("'{path}' takes {}", semantics.join(", "))
}
