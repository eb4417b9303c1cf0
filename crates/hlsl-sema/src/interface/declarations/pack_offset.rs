//! Where `packoffset` may stand, what it may say, and which constants annotations make overlap.

use hlsl_syntax::Diagnostic;

use super::Check;
use crate::hir::{Annotations, Buffer, Global, GlobalId, PackOffset, Storage};
use crate::interface::block::{Overlap, is_data};
use crate::interface::{BlockLayout, Packing};
use crate::types::Type;

impl Check<'_> {
    pub(super) fn no_pack_offset(&mut self, annotations: &Annotations) {
        if let Some(place) = annotations.pack_offset {
            self.error(place.span, "packoffset is only allowed in a constant buffer");
        }
    }

    pub(super) fn buffer_pack_offsets(&mut self, buffer: &Buffer) {
        let program = self.program;
        if let Some(place) = buffer.annotations.pack_offset {
            let message = "packoffset is only allowed within a constant buffer, not on the constant buffer declaration";
            self.error(place.span, message);
        }
        let members = buffer.members.iter().map(|&id| &program.globals[id]);
        let mut pinned =
            members.clone().filter_map(|it| Some((it, it.annotations.pack_offset?))).peekable();
        if pinned.peek().is_none() {
            return;
        }
        let errors_before = self.diagnostics.len();
        pinned.for_each(|(member, place)| self.pack_offset(member, place));

        let mut loose = members.filter(|it| it.annotations.pack_offset.is_none());
        let loose = loose.find(|it| is_data(&program.types, it.ty));
        if self.diagnostics.len() == errors_before {
            // DXC lets members alias that start together, and checks nothing in a mixed buffer.
            self.overlaps("packoffset", &buffer.members, |it| {
                loose.is_none() && !it.start_together
            });
        }
        if let Some(loose) = loose {
            let message = "cannot mix packoffset elements with nonpackoffset elements in a cbuffer";
            let note = format!(
                "'{}' is placed after the highest member that has a packoffset",
                loose.name
            );
            self.diagnostics.push(Diagnostic::warning(loose.span, message).with_note(note));
        }
    }

    pub(super) fn loose_overlaps(&mut self) {
        let globals = &self.program.globals;
        let loose = globals.keys().filter(|&id| globals[id].storage == Storage::Uniform(None));
        self.overlaps("register", &loose.collect::<Vec<_>>(), |_| false);
    }

    fn overlaps(
        &mut self,
        annotation: &str,
        members: &[GlobalId],
        is_error: impl Fn(&Overlap) -> bool,
    ) {
        for overlap in BlockLayout::new(self.program, &self.layouts, members).overlaps {
            let [first, second] =
                [overlap.first, overlap.second].map(|id| &self.program.globals[id]);
            let message =
                format!("{annotation} overlap between '{}', '{}'", first.name, second.name);
            let report = match is_error(&overlap) {
                true => Diagnostic::error(second.span, message),
                false => Diagnostic::warning(second.span, message)
                    .with_note(format!("the generated Rust has no field for '{}'", second.name)),
            };
            let size = self.layouts.size(first.ty, Packing::Rows);
            let label = format!("'{}' takes {size} bytes", first.name);
            self.diagnostics.push(report.with_label(first.span, label));
        }
    }

    fn pack_offset(&mut self, member: &Global, PackOffset { component, span, .. }: PackOffset) {
        let types = &self.program.types;
        let (scalar, length) = match types[member.ty] {
            _ if component == 0 => return,
            Type::Error | Type::Resource(_) => return,
            Type::Scalar(scalar) => (scalar, 1),
            Type::Vector(scalar, length) => (scalar, length),
            Type::Enum(id) => (types.enums[id].underlying, 1),
            _ => {
                return self
                    .error(span, "packoffset of an array, matrix or struct must start a register");
            }
        };
        if component + length > 4 {
            self.error(span, "packoffset cannot cross register boundary");
        } else if scalar.size() == 8 && component != 2 {
            let (letter, ty) = (['x', 'y', 'z', 'w'][usize::from(component)], scalar.name());
            self.error(
                span,
                format!("packoffset at '{letter}' does not match alignment 64 required by '{ty}'"),
            );
        }
    }
}
