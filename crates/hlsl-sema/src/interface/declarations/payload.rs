//! The `read(...)` and `write(...)` qualifiers on the fields of a ray payload.

use super::Check;
use crate::hir::PayloadAccess;
use crate::types::{Field, Struct, Type};

/// Each stage, the stages that can read what it writes, and those that can write what it reads.
const STAGES: [(&str, &[&str], &[&str]); 4] = [
    ("caller", EVERY_STAGE, EVERY_STAGE),
    ("anyhit", EVERY_STAGE, &["caller", "anyhit"]),
    ("closesthit", &["caller"], &["caller", "anyhit"]),
    ("miss", &["caller"], &["caller", "anyhit"]),
];
const EVERY_STAGE: &[&str] = &["caller", "anyhit", "closesthit", "miss"];

impl Check<'_> {
    pub(super) fn payload_qualifiers(&mut self, definition: &Struct) {
        let (types, is_payload_struct) = (&self.program.types, is_payload(definition));
        for field in &definition.fields {
            if !field.annotations.payload_access.is_empty() {
                self.accesses(field);
            }
            if !is_payload_struct || field.is_base {
                continue;
            }
            let nested =
                matches!(types[field.ty], Type::Struct(id) if is_payload(&types.structs[id]));
            // Below shader model 6.7 DXC ignores the qualifiers, and accepts both of these.
            let complaint = match (nested, field.annotations.payload_access.is_empty()) {
                (true, false) => "is a payload struct, so it takes no payload access qualifiers",
                (false, true) => "has no payload access qualifiers",
                _ => continue,
            };
            self.warn(field.span, format!("payload field '{}' {complaint}", field.name));
        }
    }

    fn accesses(&mut self, field: &Field) {
        let accesses = &field.annotations.payload_access;
        for (index, access) in accesses.iter().enumerate() {
            let verb = if access.write { "write" } else { "read" };
            if accesses[..index].iter().any(|earlier| earlier.write == access.write) {
                return self.error(
                    access.span,
                    format!("payload access qualifier '{verb}' has already been defined"),
                );
            }
            let opposite = accesses.iter().find(|other| other.write != access.write);
            for &(stage, span) in &access.stages {
                let Some(&(_, readers, writers)) = STAGES.iter().find(|it| it.0 == stage.as_str())
                else {
                    let known = EVERY_STAGE.join(", ");
                    self.error(
                        span,
                        format!("'{stage}' is not a payload access stage; expected one of {known}"),
                    );
                    continue;
                };
                let (partners, role) =
                    if access.write { (readers, "consumer") } else { (writers, "producer") };
                if !opposite.is_some_and(|other| names_any(other, partners)) {
                    let name = field.name;
                    self.error(span, format!("field '{name}' is qualified '{verb}' for shader stage '{stage}' but has no valid {role}"));
                }
            }
        }
    }
}

fn is_payload(definition: &Struct) -> bool {
    definition.attributes.iter().any(|attribute| attribute.name.as_str() == "raypayload")
}

/// Any access at all is partner enough where every stage would be.
fn names_any(access: &PayloadAccess, stages: &[&str]) -> bool {
    stages == EVERY_STAGE || access.stages.iter().any(|stage| stages.contains(&stage.0.as_str()))
}
