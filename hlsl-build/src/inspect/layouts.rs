//! Where each field of each buffer lies.

use hlsl_sema::interface::{BitField, Packing, Resources};
use hlsl_sema::types::{Type, TypeId};
use serde_json::{Value, json};

/// One for each constant, texture and structured buffer.
pub(super) fn report(resources: &Resources) -> Vec<Value> {
    let program = resources.program;
    let whole = resources.iter().filter(|&(id, _)| resources.whole(id) == id);
    let buffers = whole.filter_map(|(id, resource)| {
        let size = resources.data_size(id)?;
        let packing = if resource.handle.rows { Packing::Rows } else { Packing::Natural };
        let mut walk = Walk { resources, packing, rows: Vec::new() };
        let members = match (resources.block(id), resource.handle.contained) {
            (Some(block), _) => {
                let members = block.members.iter().map(|&(global, offset)| {
                    let global = &program.globals[global];
                    Member { path: global.name.to_string(), ty: global.ty, offset, bits: None }
                });
                members.collect()
            }
            (None, Some(ty)) if matches!(program.types[ty], Type::Struct(_)) => {
                walk.fields(ty, "", 0)
            }
            (None, ty) => vec![Member { path: "element".into(), ty: ty?, offset: 0, bits: None }],
        };
        walk.members(members, size);
        Some(json!({
            "name": resources.name(id),
            "packing": if resource.handle.rows { "rows" } else { "natural" },
            "size": size,
            "fields": walk.rows,
        }))
    });
    buffers.collect()
}

struct Member {
    path: String,
    ty: TypeId,
    /// From the start of the buffer.
    offset: u32,
    bits: Option<BitField>,
}

struct Walk<'a> {
    resources: &'a Resources<'a>,
    packing: Packing,
    rows: Vec<Value>,
}

impl Walk<'_> {
    /// Lists members that end at `end` by offset, each followed by its own fields.
    fn members(&mut self, mut members: Vec<Member>, end: u32) {
        let (types, layouts) = (&self.resources.program.types, &self.resources.layouts);
        members.sort_by_key(|member| member.offset);
        for (index, Member { path, ty, offset, bits }) in members.iter().enumerate() {
            let size = layouts.size(*ty, self.packing);
            let next = members.get(index + 1).map_or(end, |next| next.offset);
            let stride = match types[*ty] {
                Type::Array(element, _) => Some(layouts.stride(element, self.packing)),
                _ => None,
            };
            self.rows.push(json!({
                "path": path,
                "type": types.name(*ty),
                "offset": offset,
                "size": size,
                "stride": stride,
                "padding": next.saturating_sub(offset.saturating_add(size)),
                "bits": bits.map(|bits| json!({ "first": bits.shift, "width": bits.width })),
            }));
            let (mut path, mut element) = (path.clone(), *ty);
            while let Type::Array(inner, _) = types[element] {
                path += "[0]";
                element = inner;
            }
            let fields = self.fields(element, &format!("{path}."), *offset);
            self.members(fields, offset.saturating_add(layouts.size(element, self.packing)));
        }
    }

    /// The fields that take room, those of a base among them.
    fn fields(&self, ty: TypeId, prefix: &str, start: u32) -> Vec<Member> {
        let (types, layouts) = (&self.resources.program.types, &self.resources.layouts);
        let Type::Struct(id) = types[ty] else { return Vec::new() };
        let places = &layouts.of_struct(id, self.packing).fields;
        let mut members = Vec::new();
        for (field, place) in types.fields(ty).iter().zip(places) {
            let offset = start.saturating_add(place.offset);
            if field.is_base {
                members.extend(self.fields(field.ty, prefix, offset));
            } else if !field.name.as_str().is_empty() && layouts.size(field.ty, self.packing) > 0 {
                let path = format!("{prefix}{}", field.name);
                members.push(Member { path, ty: field.ty, offset, bits: place.bits });
            }
        }
        members
    }
}
