//! Writes structs and enums.

use std::fmt::Write;

use super::catalog::{Home, TypeNames};
use super::code::{Code, Grouped, Quoted};
use super::files::Form;
use super::names::{Case, Scope};
use super::types::{Site, has_gaps, number_literal, number_name};
use crate::data::{Bits, Body, Field, Name, Number, Ty, Usage, packing};

/// Writes the types that a module defines or imports, and reserves their names in `scope`.
pub fn write_all(code: &mut Code, site: Site, home: Home, scope: &mut Scope) {
    for member in site.catalog.members(home) {
        let (listed, names) = (&site.catalog.types[member.index], &member.names);
        let definition = &listed.definition;
        if let Body::Enum { .. } = definition.body {
            scope.reserve(&names.name);
        }
        member.aliases.iter().for_each(|alias| import(code, "self", names, alias));
        if listed.home != home {
            import(code, &site.path(&site.catalog.module_path(listed.home)), &listed.names, names);
            continue;
        }
        let purpose = match listed.usages[..] {
            [Usage::Vertex] => ", as a vertex buffer holds it",
            _ => "",
        };
        doc!(code, "{} at {}{purpose}.", Quoted(&definition.name), listed.line);
        write(code, site, listed.form, &definition.body, names);
    }
}

fn import(code: &mut Code, module: &str, there: &TypeNames, here: &TypeNames) {
    code.import(&format!("{module}::{}", there.name), &here.name);
    if !there.init.is_empty() {
        code.import(&format!("{module}::{}", there.init), &here.init);
    }
}

/// Follows the type's own documentation.
pub fn write(code: &mut Code, site: Site, form: &Form, body: &Body, names: &TypeNames) {
    match body {
        Body::Enum { number, enumerators } => write_enum(code, &names.name, *number, enumerators),
        Body::Struct { size, fields } => Struct::new(site, form, names, *size, fields).write(code),
    }
    if site.bytemuck {
        put!(code, "hlsl::pod!({});", names.name);
    }
}

/// A shader can write any number to an enum, so it cannot be one of Rust's.
fn write_enum(code: &mut Code, name: &str, number: Number, enumerators: &[(Name, i64)]) {
    put!(code, "#[repr(transparent)]");
    put!(code, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]");
    put!(code, "pub struct {name}(pub {});", number_name(number));
    code.gap();
    put!(code, "impl {name} {{");
    let spellings: Vec<&str> = enumerators.iter().map(|each| &*each.0).collect();
    let names = Scope::reserving(&["as_bytes"]).convert_all(&spellings, Case::Upper);
    for ((spelling, value), name) in enumerators.iter().zip(names) {
        put!(code, "/// {}", Quoted(spelling));
        put!(code, "pub const {name}: Self = Self({});", number_literal(number, *value as u64));
    }
    put!(code, "}}");
    code.gap();
    put!(code, "hlsl::layout!({name}, size {});", number.size());
}

pub fn field_names(fields: &[Field]) -> Vec<String> {
    let spellings: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
    Scope::default().convert_all(&spellings, Case::Snake)
}

struct Struct<'a> {
    site: Site<'a>,
    form: &'a Form<'a>,
    names: &'a TypeNames,
    size: u32,
    fields: &'a [Field],
    field_names: Vec<String>,
    /// Every byte is in one of these.
    parts: Vec<Part>,
}

struct Part {
    name: String,
    offset: u32,
    kind: PartKind,
}

enum PartKind {
    Field(usize),
    /// The integer that holds some bit-fields.
    Unit(Number),
    Padding(u32),
}

impl<'a> Struct<'a> {
    fn new(
        site: Site<'a>,
        form: &'a Form<'a>,
        names: &'a TypeNames,
        size: u32,
        fields: &'a [Field],
    ) -> Self {
        let field_names = field_names(fields);
        let mut scope = Scope::default();
        for name in field_names.iter().filter(|name| name.starts_with('_')) {
            scope.reserve(name);
        }
        let mut hidden = |word: &str, offset: u32, kind| Part {
            name: scope.fresh(format!("_{word}_{offset}")),
            offset,
            kind,
        };
        let (mut parts, mut end) = (Vec::new(), 0);
        for (index, field) in fields.iter().enumerate() {
            let offset = field.offset;
            if offset > end {
                parts.push(hidden("padding", end, PartKind::Padding(offset - end)));
            }
            match field.bits {
                Some(_) if offset < end => {}
                Some(bits) => parts.push(hidden("bits", offset, PartKind::Unit(bits.unit))),
                None => {
                    let name = field_names[index].clone();
                    parts.push(Part { name, offset, kind: PartKind::Field(index) });
                }
            }
            end = end.max(offset + field.stored().size());
        }
        if size > end {
            parts.push(hidden("padding", end, PartKind::Padding(size - end)));
        }
        Self { site, form, names, size, fields, field_names, parts }
    }

    fn write(&self, code: &mut Code) {
        let name = &self.names.name;
        match packing(self.size, self.fields) {
            Some(alignment) => put!(code, "#[repr(C, packed({alignment}))]"),
            None => put!(code, "#[repr(C)]"),
        }
        put!(code, "#[derive(Clone, Copy, Debug, PartialEq)]");
        put!(code, "pub struct {name} {{");
        let mut offsets = String::new();
        for Part { name, offset, kind } in &self.parts {
            match *kind {
                PartKind::Field(index) => {
                    let field = &self.fields[index];
                    put!(code, "/// {}", Quoted(&field.name));
                    put!(code, "pub {name}: {},", self.site.stored(self.form, &field.ty));
                }
                PartKind::Unit(unit) => {
                    put!(code, "#[doc(hidden)] pub {name}: {},", number_name(unit))
                }
                PartKind::Padding(size) => {
                    put!(code, "#[doc(hidden)] pub {name}: hlsl::Padding<{}>,", Grouped(size));
                    continue;
                }
            }
            write!(offsets, ", {name} at {}", Grouped(*offset)).expect("a string takes any text");
        }
        put!(code, "}}");
        code.gap();
        put!(code, "hlsl::layout!({name}, size {}{offsets});", Grouped(self.size));
        let setters = self.write_bit_fields(code);
        self.write_init(code, &setters);
    }

    /// Gives the name of each bit-field's setter.
    fn write_bit_fields(&self, code: &mut Code) -> Vec<(usize, String)> {
        let all = self.fields.iter().enumerate();
        let bit_fields: Vec<_> = all.filter_map(|(at, field)| Some((at, field.bits?))).collect();
        if bit_fields.is_empty() {
            return Vec::new();
        }
        let mut scope = Scope::reserving(&["as_bytes"]);
        let getters = bit_fields.iter().map(|&(at, _)| scope.fresh(self.field_names[at].clone()));
        let getters: Vec<String> = getters.collect();
        code.gap();
        put!(code, "#[allow(clippy::identity_op)]");
        put!(code, "impl {} {{", self.names.name);
        let setters = bit_fields.iter().zip(getters).map(|(&(at, bits), getter)| {
            let setter = scope.fresh(format!("set_{}", getter.trim_matches('_')));
            self.write_accessors(code, &self.fields[at], bits, &getter, &setter);
            (at, setter)
        });
        let setters = setters.collect();
        put!(code, "}}");
        setters
    }

    fn write_accessors(&self, code: &mut Code, field: &Field, bits: Bits, get: &str, set: &str) {
        let holder = self.parts.iter().find(|part| part.offset == field.offset);
        let holder = &holder.expect("every offset starts a part").name;
        let (ty, unit) = (self.site.given(self.form, &field.ty), number_name(bits.unit));
        let (number, is_enum) = match &field.ty {
            Ty::Named { id, .. } => match self.site.catalog.find(self.form, *id).definition.body {
                Body::Enum { number, .. } => (number, true),
                Body::Struct { .. } => unreachable!("a bit-field is an integer"),
            },
            Ty::Number(number) => (*number, false),
            _ => unreachable!("a bit-field is an integer"),
        };
        let Bits { shift, width, .. } = bits;
        let (above, below) = (8 * bits.unit.size() - u32::from(shift + width), u32::from(shift));
        // Shifting down from the top extends the sign of a signed type.
        let mut top = format!("(self.{holder} << {above})");
        if number.is_signed_integer() {
            top += ".cast_signed()";
        }
        let extracted = format!("{top} >> {}", above + below);
        let same_size = number.size() == bits.unit.size();
        let value = match number {
            Number::Bool => format!("({extracted}) != 0"),
            _ if same_size => extracted,
            _ => format!("({extracted}) as {}", number_name(number)),
        };
        let (value, given) =
            if is_enum { (format!("{ty}({value})"), "value.0") } else { (value, "value") };
        let given = if number == bits.unit { given.into() } else { format!("({given} as {unit})") };
        doc!(code, "The {width} bits of {}.", Quoted(&field.name));
        put!(code, "pub const fn {get}(&self) -> {ty} {{");
        put!(code, "{value}");
        put!(code, "}}");
        doc!(code, "Stores the low {width} bits of `value` in {}.", Quoted(&field.name));
        put!(code, "pub const fn {set}(&mut self, value: {ty}) {{");
        put!(code, "self.{holder} &= !(({unit}::MAX >> {}) << {shift});", above + below);
        put!(code, "self.{holder} |= ({given} << {}) >> {above};", above + below);
        put!(code, "}}");
    }

    /// Every struct has an `Init`, so host code survives a reordering that adds padding.
    fn write_init(&self, code: &mut Code, setters: &[(usize, String)]) {
        let TypeNames { name, init } = self.names;
        let is_converted = |field: &Field| conversion(&field.ty).is_some();
        let is_plain = self.parts.iter().all(|part| matches!(part.kind, PartKind::Field(_)))
            && !self.fields.iter().any(is_converted);
        doc!(code, "The fields of [`{name}`], without padding.");
        if is_plain {
            put!(code, "pub type {init} = {name};");
        } else {
            put!(code, "#[derive(Clone, Copy)]");
            put!(code, "pub struct {init} {{");
            for (field, name) in self.fields.iter().zip(&self.field_names) {
                put!(code, "/// {}", Quoted(&field.name));
                put!(code, "pub {name}: {},", self.site.given(self.form, &field.ty));
            }
            put!(code, "}}");
        }
        code.gap();
        put!(code, "impl {init} {{");
        doc!(code, "Lays the fields out for the shader.");
        if is_plain {
            put!(code, "pub const fn build(self) -> Self {{ self }}");
        } else {
            self.write_build(code, setters);
        }
        put!(code, "}}");
    }

    fn write_build(&self, code: &mut Code, setters: &[(usize, String)]) {
        let name = &self.names.name;
        put!(code, "pub const fn build(self) -> {name} {{");
        put!(code, "{}{name} {{", if setters.is_empty() { "" } else { "let mut value = " });
        for Part { name, kind, .. } in &self.parts {
            match *kind {
                PartKind::Field(index) => match conversion(&self.fields[index].ty) {
                    Some(function) => put!(code, "{name}: {function}(self.{name}),"),
                    None => put!(code, "{name}: self.{name},"),
                },
                _ => put!(code, "{name}: hlsl::Plain::ZERO,"),
            }
        }
        put!(code, "}}{}", if setters.is_empty() { "" } else { ";" });
        for (index, setter) in setters {
            put!(code, "value.{setter}(self.{});", self.field_names[*index]);
        }
        if !setters.is_empty() {
            put!(code, "value");
        }
        put!(code, "}}");
    }
}

/// The function that turns a field's given type into its stored type.
fn conversion(ty: &Ty) -> Option<&'static str> {
    match ty {
        Ty::Number(Number::Bool) => Some("hlsl::Bool::new"),
        _ => has_gaps(ty).then_some("hlsl::PaddedArray::new"),
    }
}
