//! Turns sema's types, with their layouts, into definitions.

use hlsl_sema::hir::qualified_name;
use hlsl_sema::interface::{BlockLayout, Packing, ResourceId};
use hlsl_sema::types::{EnumId, StructId, Type, TypeId};

use super::{Describer, name_of};
use crate::data::{Bits, Body, Definition, Field, Number, Ty, Usage};
use crate::packed::Packed;
use hlsl_syntax::Span;

/// A larger type, which only an unused buffer can have, would not fit every host's address space.
const MAX_SIZE: u32 = 1 << 30;

impl Describer<'_> {
    /// `None` for a type that holds no number. An anonymous struct is named `hint`.
    pub(super) fn convert(&mut self, id: TypeId, packing: Packing, hint: &str) -> Option<Ty> {
        let layouts = &self.resources.layouts;
        Some(match self.program.types[id] {
            _ if layouts.size(id, packing) > MAX_SIZE => return None,
            Type::Scalar(scalar) => Ty::Number(Number::of(scalar)),
            Type::Vector(scalar, length) => Ty::vector(Number::of(scalar), length.into()),
            Type::Matrix { scalar, rows, columns, row_major } => {
                let strides = layouts.component_strides(id, packing);
                let (count, length, stride) =
                    if row_major { (rows, columns, strides.0) } else { (columns, rows, strides.1) };
                let vector = Ty::vector(Number::of(scalar), length.into());
                Ty::Matrix { row_major, vectors: Box::new(Ty::array(vector, count.into(), stride)) }
            }
            Type::Array(element, length) => {
                let stride = layouts.stride(element, packing);
                Ty::array(self.convert(element, packing, hint)?, length?, stride)
            }
            Type::Enum(_) | Type::Struct(_) => return self.named(id, packing, hint),
            _ => return None,
        })
    }

    fn named(&mut self, id: TypeId, packing: Packing, hint: &str) -> Option<Ty> {
        if let Some(known) = self.converted.get(&(id, packing)) {
            return known.clone();
        }
        let ty = match self.program.types[id] {
            Type::Enum(id) => Some(self.enumeration(id)),
            Type::Struct(id) => self.structure(id, packing, hint),
            _ => None,
        };
        self.converted.insert((id, packing), ty.clone());
        ty
    }

    pub(super) fn enumeration(&mut self, id: EnumId) -> Ty {
        let declared = &self.program.types.enums[id];
        let number = Number::of(declared.underlying);
        if declared.name.as_str().is_empty() {
            return Ty::Number(number);
        }
        let enumerators = declared.enumerators.iter();
        let enumerators = enumerators.map(|&(name, value)| (name.as_str().into(), value)).collect();
        let name = qualified_name(&declared.scope, declared.name);
        self.define(
            name,
            Some(declared.span),
            Usage::Structured,
            Body::Enum { number, enumerators },
        )
    }

    fn structure(&mut self, id: StructId, packing: Packing, hint: &str) -> Option<Ty> {
        let declared = &self.program.types.structs[id];
        let layout = self.resources.layouts.of_struct(id, packing);
        let name = match declared.name.as_str() {
            "" => hint.to_owned(),
            _ => qualified_name(&declared.scope, declared.name),
        };
        let fields = declared.fields.iter().zip(&layout.fields).filter_map(|(field, place)| {
            let ty = self.convert(field.ty, packing, field.name.as_str())?;
            let bits = place.bits.map(|bits| Bits {
                unit: Number::of(bits.unit),
                shift: bits.shift,
                width: bits.width,
            });
            let is_named = bits.is_none() || !field.name.as_str().is_empty();
            let name = if field.is_base { "base" } else { field.name.as_str() }.into();
            is_named.then_some(Field { name, ty, offset: place.offset, bits })
        });
        let fields: Vec<Field> = fields.collect();
        let usage = if packing == Packing::Rows { Usage::Constant } else { Usage::Structured };
        let is_empty = fields.is_empty();
        let body = Body::Struct { size: layout.size, fields };
        (!is_empty).then(|| self.define(name, declared.span, usage, body))
    }

    pub(super) fn block(&mut self, id: ResourceId, layout: &BlockLayout) -> Option<Ty> {
        if layout.size > MAX_SIZE {
            return None;
        }
        let fields = layout.members.iter().filter_map(|&(member, offset)| {
            let member = &self.program.globals[member];
            let ty = self.convert(member.ty, Packing::Rows, member.name.as_str())?;
            Some(Field { name: name_of(&member.scope, member.name), ty, offset, bits: None })
        });
        let mut fields: Vec<Field> = fields.collect();
        fields.sort_by_key(|field| field.offset);
        // Members can overlap only in a buffer that no entry point uses.
        fields.dedup_by(|next, kept| next.offset < kept.offset + kept.ty.size());
        let body = Body::Struct { size: layout.size, fields };
        Some(self.define(
            self.resources.name(id),
            Some(self.resources[id].span),
            Usage::Block,
            body,
        ))
    }

    pub(super) fn define(
        &mut self,
        name: String,
        span: Option<Span>,
        usage: Usage,
        body: Body,
    ) -> Ty {
        let definition = Definition { name, body };
        let mut packed = Packed::new(&definition);
        let id = packed.id();
        if self.defined.insert((id, usage)) {
            packed.place = span.map(|span| self.place(span));
            self.shader.definitions.push((packed, usage));
        }
        definition.ty(id)
    }
}
