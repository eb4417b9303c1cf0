//! Where `packoffset` may stand, and what it may say.

use hlsl_syntax::Diagnostic;

use super::Check;
use crate::hir::{Annotations, Buffer, Global, PackOffset};
use crate::interface::block::is_data;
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

        let overlap = BlockLayout::new(program, &self.layouts, &buffer.members).overlap;
        if let Some((earlier, later)) = overlap.filter(|_| self.diagnostics.len() == errors_before)
        {
            let (earlier, later) = (&program.globals[earlier], &program.globals[later]);
            let message =
                format!("packoffset overlap between '{}', '{}'", earlier.name, later.name);
            let size = self.layouts.size(earlier.ty, Packing::Rows);
            let label = format!("'{}' takes {size} bytes", earlier.name);
            self.diagnostics
                .push(Diagnostic::error(later.span, message).with_label(earlier.span, label));
        }
        let mut loose = members.filter(|it| it.annotations.pack_offset.is_none());
        if let Some(loose) = loose.find(|it| is_data(&program.types, it.ty)) {
            let message = "cannot mix packoffset elements with nonpackoffset elements in a cbuffer";
            let note = format!(
                "'{}' is placed after the highest member that has a packoffset",
                loose.name
            );
            self.diagnostics.push(Diagnostic::warning(loose.span, message).with_note(note));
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
