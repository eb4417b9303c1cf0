//! Describes entry points: their signatures, vertex inputs and payloads.

use hlsl_sema::Stage;
use hlsl_sema::hir::qualified_name;
use hlsl_sema::interface::{
    Element, EntryPoint, Interpretation, Packing, PortKind, SignatureKind, SystemValue,
};
use hlsl_sema::types::Type;

use super::Describer;
use crate::data::{Number, Usage};
use crate::shader::{Entry, Link, Row};
use crate::vertex::{self, Attribute};

impl Describer<'_> {
    pub(super) fn entry(&mut self, entry: &EntryPoint) -> Entry {
        for port in &entry.main.parameters {
            if matches!(port.kind, PortKind::RayPayload | PortKind::HitAttributes) {
                let ty = self.convert(port.ty, Packing::Natural, "Payload");
                self.shader.direct.extend(ty.and_then(|ty| ty.definition()));
            }
        }
        let (attributes, vertex) = self.vertex_inputs(entry);
        Entry {
            name: entry.name.as_str().into(),
            place: self.place(self.program.functions[entry.main.function].span),
            stage: entry.stage,
            threads: entry.attributes.threads.unwrap_or([1; 3]).into(),
            payload_size: entry.attributes.payload_size,
            attribute_size: entry.attributes.hit_attributes_size,
            inputs: self.rows(entry.signature(SignatureKind::Input)),
            outputs: self.rows(entry.signature(SignatureKind::Output)),
            patch: self.rows(entry.signature(SignatureKind::PatchConstant)),
            attributes,
            vertex,
        }
    }

    fn rows(&mut self, signature: &[Element]) -> Vec<Row> {
        let mut rows = Vec::new();
        for element in signature {
            let Some((first_row, column)) = element.start else { continue };
            let place = self.place(element.span);
            let required = element.system_value == Some(SystemValue::Position)
                || matches!(
                    element.interpretation,
                    Interpretation::Arbitrary
                        | Interpretation::ClipCull
                        | Interpretation::TessFactor
                );
            rows.extend(element.indices.iter().zip(first_row..).map(|(&index, row)| {
                let (semantic, number) = (element.name.into(), Number::of(element.scalar));
                let columns = element.columns;
                Row {
                    link: Link { semantic, index, row, column, columns, number, required },
                    place,
                }
            }));
        }
        rows
    }

    /// The inputs that come from buffers, and the id of their struct. If they are all fields of
    /// one parameter, the struct is named after that parameter's.
    fn vertex_inputs(&mut self, entry: &EntryPoint) -> (Vec<Attribute>, Option<u64>) {
        let inputs = entry.signature(SignatureKind::Input).iter();
        let inputs: Vec<_> = inputs.filter(|input| input.system_value.is_none()).collect();
        let Some(first) = inputs.first().filter(|_| entry.stage == Stage::Vertex) else {
            return (Vec::new(), None);
        };
        let (types, function) = (&self.program.types, &self.program.functions[entry.main.function]);
        let only =
            first.parameter.filter(|_| inputs.iter().all(|x| x.parameter == first.parameter));
        let holder = match only.map(|index| types[function.parameters[index as usize].ty]) {
            Some(Type::Struct(id)) => Some(&types.structs[id]),
            _ => None,
        };
        let attributes = inputs.iter().map(|input| self.attribute(input, holder.is_some()));
        let attributes: Vec<_> = attributes.collect();
        let (name, span) = match holder {
            Some(holder) => (qualified_name(&holder.scope, holder.name), holder.span),
            None => (format!("{} input", entry.name), Some(function.span)),
        };
        let (.., body) = vertex::lay_out(attributes.iter().map(|each| (each, each.format())));
        let id = self.define(name, span, Usage::Vertex, body).definition();
        self.shader.direct.extend(id);
        (attributes, id)
    }

    fn attribute(&mut self, input: &Element, is_field: bool) -> Attribute {
        let within = input.path.split_once('.').filter(|_| is_field);
        Attribute {
            name: within.map_or(input.path.as_str(), |parts| parts.1).to_owned(),
            place: self.place(input.span),
            semantic: input.name.into(),
            indices: input.indices.clone(),
            number: Number::of(input.scalar),
            columns: input.columns,
            row_major: match self.program.types[input.ty] {
                Type::Matrix { row_major, .. } => Some(row_major),
                _ => None,
            },
        }
    }
}
