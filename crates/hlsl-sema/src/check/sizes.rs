//! Bounds on types. Everything that walks a type recurses over it, and the work can double with
//! each struct that holds another, even if all of them are empty.

use hlsl_syntax::Span;

use super::{Checked, Checker};
use crate::types::{StructId, Type, TypeId};

/// The most scalars in one value. Direct3D's own limits on buffers are far below it.
pub const MAX_LEAVES: u64 = 1 << 24;
const MAX_FIELDS: u64 = 1 << 18;
const MAX_DEPTH: u32 = 256;

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Of arrays and structs inside one another.
    depth: u32,
    /// Nested ones included, but once for a whole array.
    fields: u64,
    /// An empty struct counts as one.
    leaves: u64,
}

impl Checker<'_> {
    fn size(&self, ty: TypeId) -> Size {
        match self.types()[ty] {
            Type::Struct(id) => self.struct_sizes[id],
            Type::Array(element, length) => {
                let Size { depth, fields, leaves } = self.size(element);
                Size {
                    depth: depth + 1,
                    fields,
                    leaves: leaves.saturating_mul(length.unwrap_or(1).into()),
                }
            }
            _ => Size { leaves: self.types().leaf_count(ty), ..Size::default() },
        }
    }

    /// For a struct whose fields are all known.
    pub(super) fn limit_struct(&mut self, id: StructId, span: Span) -> Checked<()> {
        let add = |all: Size, field: Size| Size {
            depth: all.depth.max(field.depth + 1),
            fields: all.fields + field.fields + 1,
            leaves: all.leaves.saturating_add(field.leaves),
        };
        let fields = self.types().structs[id].fields.iter().map(|field| self.size(field.ty));
        let size = fields.fold(Size::default(), add);
        self.struct_sizes[id] = Size { leaves: size.leaves.max(1), ..size };
        let ty = self.program.types.intern(Type::Struct(id));
        self.limit_size(ty, span).inspect_err(|_| self.struct_sizes[id] = Size::default())
    }

    pub(super) fn limit_size(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let size = self.size(ty);
        // An array of resources is only a range of registers.
        let is_stored = !matches!(self.innermost(ty), Type::Resource(_));
        let message = if size.depth > MAX_DEPTH {
            format!("structs and arrays are nested too deeply: the limit is {MAX_DEPTH}")
        } else if size.fields > MAX_FIELDS {
            format!("struct is too large: the limit is {MAX_FIELDS} fields, nested ones included")
        } else if size.leaves > MAX_LEAVES && is_stored {
            format!(
                "'{}' is too large: the limit is {MAX_LEAVES} scalars in one type",
                self.type_name(ty)
            )
        } else {
            return Ok(());
        };
        self.error(span, message)
    }
}
