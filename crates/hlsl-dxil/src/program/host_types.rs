//! The types of resources and of their contents as the host lays them out, and the annotations
//! from which reflection reads their names, offsets and component types.

use hlsl_ir::op::Prim;
use hlsl_sema::builtins::resources::resource_name;
use hlsl_sema::interface::{FieldLayout, Packing};
use hlsl_sema::types::{Field, Handle, Scalar, StructId, Type, TypeId as SourceType, Types};
use smallvec::SmallVec;

use super::{Purpose, Translator};
use crate::analysis::resources::Bound;
use crate::llvm::{Metadata, TypeId};
use crate::shader::ComponentType;

mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
}

/// A field of an LLVM struct. It is one of the source's, or the integer that holds bit-fields.
struct Member<'a> {
    name: &'a str,
    ty: SourceType,
    /// In a constant buffer.
    offset: u32,
    is_used: bool,
    bit_fields: &'a [Field],
    bit_layouts: &'a [FieldLayout],
}

impl<'a> Member<'a> {
    fn new(name: &'a str, ty: SourceType, offset: u32) -> Self {
        Self { name, ty, offset, is_used: false, bit_fields: &[], bit_layouts: &[] }
    }
}

impl Translator<'_> {
    pub(super) fn resource_type(&mut self, bound: &Bound) -> TypeId {
        let (resources, handle) = (self.shader.resources, bound.handle);
        if handle.rows {
            return self.buffer_type(bound);
        }
        let name = resource_name(handle).unwrap_or_default();
        let Some(element) = handle.contained else {
            let prefix = if handle.feedback.is_some() { "class" } else { "struct" };
            return self.module.types.named(format!("{prefix}.{name}"), vec![Prim::I32.into()]);
        };
        let name =
            format!("class.{}", instance_name(&resources.program.types, name, handle, element));
        if handle.raw {
            let size = resources.layouts.size(element, Packing::Rows);
            return self.host_struct(name, &[Member::new("h", element, 0)], size);
        }
        let texel = self.host_type(element, false);
        self.module.types.named(name, vec![texel])
    }

    /// The contents of a constant or texture buffer, in a struct of the buffer's name.
    fn buffer_type(&mut self, bound: &Bound) -> TypeId {
        let resources = self.shader.resources;
        let mut members: Vec<_> = match (resources.block(bound.resource), bound.handle.contained) {
            (Some(block), _) => {
                let globals = block
                    .members
                    .iter()
                    .map(|&(id, offset)| (&resources.program.globals[id], offset));
                globals
                    .map(|(global, offset)| Member::new(global.name.as_str(), global.ty, offset))
                    .collect()
            }
            (None, contents) => {
                contents.iter().map(|&ty| Member::new(&bound.name, ty, 0)).collect()
            }
        };
        if self.purpose == Purpose::Reflection {
            let mut reads = bound.reads.clone();
            reads.sort_unstable();
            for member in &mut members {
                let end = member.offset + resources.layouts.size(member.ty, Packing::Rows);
                let next_read = reads.get(reads.partition_point(|&read| read < member.offset));
                let can_be_indexed = !matches!(
                    resources.program.types[member.ty],
                    Type::Scalar(_) | Type::Vector(..)
                );
                member.is_used = next_read.is_some_and(|&read| read < end)
                    || can_be_indexed && bound.indexed_from.is_some_and(|start| start < end);
            }
        }
        self.host_struct(
            bound.name.clone(),
            &members,
            resources.data_size(bound.resource).unwrap_or(0),
        )
    }

    /// Minimum-precision numbers take 32 bits if `is_widened`.
    fn host_type(&mut self, ty: SourceType, is_widened: bool) -> TypeId {
        let types = &self.shader.program().types;
        let prim = |scalar: Scalar| {
            let bits = if is_widened { scalar.size() * 8 } else { scalar.bits().max(16) };
            let bits = if scalar == Scalar::Bool { 32 } else { bits };
            let fits = |prim: &Prim| prim.bits() == bits && prim.is_float() == scalar.is_float();
            Prim::ALL.into_iter().find(fits).unwrap_or(Prim::I32)
        };
        match types[ty] {
            Type::Vector(scalar, length) => self.module.types.vector(prim(scalar), length),
            Type::Matrix { scalar, rows, columns, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let vector = self.module.types.vector(prim(scalar), length);
                if count == 1 { vector } else { self.module.types.array(vector, count.into()) }
            }
            Type::Array(element, length) => {
                let element = self.host_type(element, is_widened);
                self.module.types.array(element, length.unwrap_or(0))
            }
            Type::Struct(id) => self.user_struct(ty, id),
            _ => prim(types.scalar(ty).unwrap_or(Scalar::UInt)).into(),
        }
    }

    fn user_struct(&mut self, ty: SourceType, id: StructId) -> TypeId {
        if let Some(&known) = self.host_structs.get(&id) {
            return known;
        }
        let resources = self.shader.resources;
        let layout = resources.layouts.of_struct(id, Packing::Rows);
        let mut fields = resources.program.types.fields(ty);
        let mut members = Vec::with_capacity(fields.len());
        let shares_unit =
            |a: &FieldLayout, b: &FieldLayout| a.bits.and(b.bits).is_some() && a.offset == b.offset;
        for bit_layouts in layout.fields.chunk_by(shares_unit) {
            let own;
            (own, fields) = fields.split_at(bit_layouts.len());
            members.push(match bit_layouts[0] {
                FieldLayout { offset, bits: None } => {
                    Member::new(own[0].name.as_str(), own[0].ty, offset)
                }
                FieldLayout { offset, bits: Some(bits) } => Member {
                    bit_fields: own,
                    bit_layouts,
                    ..Member::new("", SourceType::scalar(bits.unit), offset)
                },
            });
        }
        let translated = self.host_struct(self.struct_name(ty), &members, layout.size);
        self.host_structs.insert(id, translated);
        translated
    }

    fn host_struct(&mut self, mut name: String, members: &[Member], size: u32) -> TypeId {
        let types = &self.shader.program().types;
        let members: Vec<_> =
            members.iter().filter(|member| holds_numbers(types, member.ty)).collect();
        let is_rearranged = |ty: &Type| match *ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar.is_min_precision(),
            _ => matches!(ty, Type::Matrix { .. }),
        };
        if members.iter().any(|member| types.contains(member.ty, &is_rearranged)) {
            name.insert_str(0, "hostlayout.");
        }
        let fields = members.iter().map(|member| self.host_type(member.ty, true)).collect();
        let count = self.module.types.len();
        let ty = self.module.types.named(name, fields);
        let is_new = self.module.types.len() > count;
        if self.purpose == Purpose::Reflection && is_new {
            let mut annotation = vec![self.module.md_i32(size)];
            annotation.extend(members.iter().map(|member| self.annotate(member, None)));
            let pair = [self.md_type(ty), self.module.md_node(&annotation)];
            self.annotations.extend(pair);
        }
        ty
    }

    fn annotate(&mut self, member: &Member, bit_width: Option<u8>) -> Metadata {
        let mut pairs = SmallVec::<[(u32, Metadata); 6]>::new();
        if !member.name.is_empty() {
            pairs.push((tag::NAME, self.module.md_text(member.name.to_owned())));
        }
        pairs.push((tag::OFFSET, self.module.md_i32(member.offset)));
        pairs.extend(self.describe_numbers(member.ty));
        if member.is_used {
            pairs.push((tag::USED, self.module.md_i1(true)));
        }
        if !member.bit_fields.is_empty() {
            let fields = member.bit_fields.iter().zip(member.bit_layouts);
            let placed = fields.filter_map(|(field, layout)| Some((field, layout.bits?)));
            let annotations: Vec<_> = placed
                .map(|(field, bits)| {
                    self.annotate(
                        &Member::new(field.name.as_str(), field.ty, bits.shift.into()),
                        Some(bits.width),
                    )
                })
                .collect();
            pairs.push((tag::BIT_FIELDS, self.module.md_node(&annotations)));
        }
        pairs.extend(bit_width.map(|width| (tag::BIT_WIDTH, self.module.md_i32(width.into()))));
        self.tagged(&pairs)
    }

    /// The tags and values that say what numbers a type holds, which its LLVM type leaves open.
    pub(super) fn describe_numbers(&mut self, ty: SourceType) -> SmallVec<[(u32, Metadata); 2]> {
        let types = &self.shader.program().types;
        let (element, mut pairs) = (types.innermost(ty), SmallVec::new());
        if let Type::Matrix { rows, columns, row_major, .. } = types[element] {
            let numbers = [rows.into(), columns.into(), if row_major { 1 } else { 2 }];
            pairs.push((tag::MATRIX, self.module.md_numbers(&numbers)));
        }
        let component = types.scalar(element).map(ComponentType::from);
        pairs.extend(component.map(|ty| (tag::COMPONENT_TYPE, self.module.md_i32(ty as u32))));
        pairs
    }

    /// A node of tags, each followed by its value; null if there are none.
    pub(super) fn tagged(&mut self, pairs: &[(u32, Metadata)]) -> Metadata {
        let mut operands = SmallVec::<[Metadata; 12]>::new();
        for &(tag, value) in pairs {
            operands.extend_from_slice(&[self.module.md_i32(tag), value]);
        }
        self.module.md_list(&operands)
    }
}

/// Resources and empty structs take no room in a buffer.
fn holds_numbers(types: &Types, ty: SourceType) -> bool {
    types.contains(ty, &|ty| {
        matches!(ty, Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } | Type::Enum(_))
    })
}

/// As Clang prints it: `Texture2D<vector<float, 4> >`.
fn instance_name(types: &Types, template: &str, handle: &Handle, element: SourceType) -> String {
    let scalar =
        |scalar: Scalar| if scalar == Scalar::UInt { "unsigned int" } else { scalar.name() };
    let argument = match types[element] {
        Type::Scalar(each) => scalar(each).into(),
        Type::Vector(each, length) => format!("vector<{}, {length}>", scalar(each)),
        Type::Matrix { scalar: each, rows, columns, row_major } => {
            let order = if row_major { "row_major " } else { "" };
            format!("{order}matrix<{}, {rows}, {columns}>", scalar(each))
        }
        _ => types.name(element),
    };
    match handle.samples {
        Some(samples) => format!("{template}<{argument}, {samples}>"),
        None if argument.ends_with('>') => format!("{template}<{argument} >"),
        None => format!("{template}<{argument}>"),
    }
}
