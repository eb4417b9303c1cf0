//! Writes a root signature's module: its bytes, its indices and offsets, and its arguments.

use hlsl_sema::root_signature::{
    Location, Parameter, ParameterKind, Registers, Visibility, range_offsets,
};
use hlsl_sema::types::ResourceClass;

use super::{Need, Root};
use crate::data::Ty;
use crate::generate::code::{Code, Grouped, Quoted, list};
use crate::generate::files::Form;
use crate::generate::names::{Case, Scope, convert};
use crate::generate::types::Site;
use crate::generate::{Generator, bindings};

/// A longer array is a pool that the host fills over time, so it has one value for all of it.
const MAX_LISTED_ELEMENTS: u32 = 32;
const SHADER_IDENTIFIER_SIZE: u64 = 32;
const SHADER_RECORD_ALIGNMENT: u64 = 32;

/// Where a root signature binds a resource for some of the stages that use it.
struct Placed<'a> {
    need: &'a Need<'a>,
    visibility: Visibility,
    parameter: u32,
    /// Set in a table.
    offset: Option<u64>,
    /// The words of its name, once that is unique.
    constant: String,
}

struct Writer<'a> {
    site: Site<'a>,
    bindings: &'a bindings::Defined<'a>,
    parameters: &'a [Parameter],
    placed: Vec<Placed<'a>>,
    /// For each parameter, the words of its name.
    names: Vec<String>,
}

impl<'a> Generator<'a> {
    pub(in crate::generate) fn root(&mut self, code: &mut Code, site: Site, root: &'a Root) {
        let site = site.inner();
        code.module("A root signature, and where it binds each resource.", &root.name, |code| {
            let bytes = self.embedded.root_signature(site, &root.signature.container);
            doc!(code, "The bytes for `CreateRootSignature`.");
            put!(code, "pub static SIGNATURE: &[u8] = {bytes};");
            let mut scope = Scope::reserving(&[
                "SIGNATURE",
                "RECORD_SIZE",
                "Arguments",
                "identifier",
                "hlsl",
                "T",
            ]);
            let writer = Writer::new(site, root, &self.bindings, &mut scope);
            writer.constants(code, &mut scope);
            writer.arguments(code, root.is_local());
        });
    }
}

fn place<'a>(root: &'a Root) -> Vec<Placed<'a>> {
    let mut placed = Vec::new();
    for need in &root.needs {
        for (visibility, location) in root.signature.parsed.locate(&need.as_use()) {
            let (parameter, offset) = match location {
                Location::Constants { parameter } | Location::Descriptor { parameter } => {
                    (parameter, None)
                }
                Location::Table { parameter, offset } => (parameter, Some(offset)),
                Location::StaticSampler { .. } => continue,
            };
            if need.users.stages().any(|stage| visibility.reaches(stage)) {
                placed.push(Placed {
                    need,
                    visibility,
                    parameter,
                    offset,
                    constant: String::new(),
                });
            }
        }
    }
    placed.sort_by_key(|each| (each.parameter, each.offset));
    placed
}

/// The name of a parameter that has none from a resource or a setting: `cbv b1`, `table t0 space2`.
fn unnamed(parameter: &Parameter) -> String {
    let (kind, registers) = match &parameter.kind {
        ParameterKind::Constants { registers, .. } => ("constants".to_owned(), Some(registers)),
        ParameterKind::Descriptor { registers, .. } => {
            (format!("{:?}", registers.class), Some(registers))
        }
        ParameterKind::Table(ranges) => ("table".to_owned(), ranges.first().map(|x| &x.registers)),
    };
    match registers {
        Some(Registers { class, first, space: 0, .. }) => {
            format!("{kind} {}{first}", class.letter())
        }
        Some(Registers { class, first, space, .. }) => {
            format!("{kind} {}{first} space{space}", class.letter())
        }
        None => kind,
    }
}

fn visibility_label(visibility: Visibility) -> String {
    if visibility == Visibility::All { String::new() } else { format!("{visibility:?}") }
}

impl<'a> Writer<'a> {
    fn new(
        site: Site<'a>,
        root: &'a Root,
        bindings: &'a bindings::Defined,
        scope: &mut Scope,
    ) -> Self {
        let (parameters, mut placed) = (&root.signature.parsed.parameters, place(root));
        let constants = scope.assign(&placed, 4, |each, round| {
            let name = each.need.facts.name;
            match round {
                0 => convert(name, Case::Upper),
                1 => convert(&format!("{name} {}", each.need.form.label), Case::Upper),
                2 => convert(&format!("{name} {}", visibility_label(each.visibility)), Case::Upper),
                _ => convert(name, Case::Verbatim),
            }
        });
        placed.iter_mut().zip(constants).for_each(|(each, name)| each.constant = name);
        let name = |(index, parameter): (usize, &Parameter)| {
            let sole = placed.iter().find(|x| x.parameter as usize == index && x.offset.is_none());
            let given = root.table_names.get(index).cloned().flatten();
            sole.map(|each| each.constant.clone()).or(given).unwrap_or_else(|| unnamed(parameter))
        };
        let names = parameters.iter().enumerate().map(name).collect();
        Self { site, bindings, parameters, placed, names }
    }

    fn at(&self, parameter: usize) -> &[Placed<'a>] {
        let start = self.placed.partition_point(|each| (each.parameter as usize) < parameter);
        let end = self.placed.partition_point(|each| each.parameter as usize <= parameter);
        &self.placed[start..end]
    }

    /// The names of the parameters. Equal ones are told apart by the stage that sees them.
    fn converted_names(&self, indices: &[usize], scope: &mut Scope, case: Case) -> Vec<String> {
        let labels: Vec<_> =
            indices.iter().map(|&at| visibility_label(self.parameters[at].visibility)).collect();
        let labelled: Vec<_> =
            indices.iter().zip(&labels).map(|(&at, x)| (&*self.names[at], &**x)).collect();
        scope.convert_labelled(&labelled, case)
    }

    fn constants(&self, code: &mut Code, scope: &mut Scope) {
        let is_table = |at: usize| matches!(self.parameters[at].kind, ParameterKind::Table(_));
        let all = 0..self.parameters.len();
        let own: Vec<usize> = all.filter(|&at| is_table(at) || self.at(at).is_empty()).collect();
        let mut own_names =
            own.iter().zip(self.converted_names(&own, scope, Case::Upper)).peekable();
        for (index, parameter) in self.parameters.iter().enumerate() {
            let name = own_names.next_if(|each| *each.0 == index).map(|each| each.1);
            match (&parameter.kind, name) {
                (ParameterKind::Table(ranges), Some(name)) => {
                    let ends = range_offsets(ranges)
                        .map(|(x, start)| start + u64::from(x.registers.count.unwrap_or(1)));
                    let len = Grouped(ends.max().unwrap_or(0).min(u32::MAX.into()));
                    doc!(code, "A descriptor table.");
                    put!(
                        code,
                        "pub const {name}: hlsl::Table = hlsl::Table {{ parameter: {index}, len: {len} }};"
                    );
                }
                (_, Some(name)) => {
                    doc!(code, "The index of a parameter that this pipeline does not use.");
                    put!(code, "pub const {name}: u32 = {index};");
                }
                (_, None) => {}
            }
            self.at(index).iter().for_each(|each| self.write_placed(code, each));
            if is_table(index) && !self.at(index).is_empty() {
                let name = scope.fresh(convert(&self.names[index], Case::Camel));
                write_table(code, self.at(index), &name, scope);
            }
        }
    }

    fn write_placed(&self, code: &mut Code, placed: &Placed) {
        let Placed { need, parameter, constant, .. } = placed;
        let (name, line) = (Quoted(need.facts.name), need.line);
        let Some(offset) = placed.offset.map(Grouped) else {
            doc!(code, "The index of the parameter for {name} at {line}.");
            return put!(code, "pub const {constant}: u32 = {parameter};");
        };
        let binding = match self.bindings.get(&(need.facts, need.users)) {
            Some(path) => self.site.path(path),
            None => need.facts.literal(need.users).to_string(),
        };
        doc!(code, "The descriptor for {name} at {line}.");
        put!(
            code,
            "pub const {constant}: hlsl::Slot = \
             hlsl::Slot {{ parameter: {parameter}, offset: {offset}, binding: {binding} }};"
        );
    }

    /// What a parameter's buffer holds, if all who use it agree on that.
    fn contents(&self, index: usize) -> Option<(&'a Form<'a>, &'a Ty)> {
        let mut needs = self.at(index).iter().map(|each| each.need);
        let first = needs.next()?;
        needs.all(|other| other.contents == first.contents).then_some((first.form, first.contents?))
    }

    fn constants_type(&self, index: usize, dwords: u32) -> String {
        match self.contents(index).filter(|(_, ty)| (1..=dwords).contains(&ty.size().div_ceil(4))) {
            Some((form, ty)) => self.site.stored(form, ty),
            None => format!("[u32; {}]", Grouped(dwords)),
        }
    }

    fn address_type(&self, index: usize, class: ResourceClass) -> String {
        match (self.contents(index).map(|(form, ty)| self.site.stored(form, ty)), class) {
            (None, _) => "hlsl::Address".to_owned(),
            (Some(ty), ResourceClass::Cbv) => format!("hlsl::Address<{ty}>"),
            (Some(ty), _) => format!("hlsl::Address<[{ty}]>"),
        }
    }

    fn arguments(&self, code: &mut Code, is_local: bool) {
        let all = 0..self.parameters.len();
        let used: Vec<usize> = all.filter(|&index| !self.at(index).is_empty()).collect();
        if used.is_empty() && !is_local {
            return;
        }
        let fields = self.converted_names(&used, &mut Scope::default(), Case::Snake);
        let mut values = vec!["Unused".to_owned(); self.parameters.len()];
        doc!(code, "A value for each root parameter that the shaders use.");
        put!(code, "#[derive(Clone, Copy)]");
        put!(code, "pub struct Arguments {{");
        for (index, field) in used.into_iter().zip(&fields) {
            let (ty, value) = match &self.parameters[index].kind {
                ParameterKind::Constants { dwords, .. } => (
                    self.constants_type(index, *dwords),
                    format!("Constants(hlsl::bytes_of(::core::slice::from_ref(&self.{field})))"),
                ),
                ParameterKind::Descriptor { registers: Registers { class, .. }, .. } => {
                    (self.address_type(index, *class), format!("{class:?}(self.{field}.0)"))
                }
                ParameterKind::Table(_) => {
                    ("hlsl::Descriptor".to_owned(), format!("Table(self.{field}.0)"))
                }
            };
            put!(code, "/// Parameter {index}.");
            put!(code, "pub {field}: {ty},");
            values[index] = value;
        }
        put!(code, "}}");
        code.gap();
        put!(code, "impl Arguments {{");
        doc!(code, "The values, in the order of the parameters.");
        put!(code, "pub const fn list(&self) -> [hlsl::Argument<'_>; {}] {{", values.len());
        put!(code, "[");
        values.iter().for_each(|value| put!(code, "hlsl::Argument::{value},"));
        put!(code, "]");
        put!(code, "}}");
        put!(code, "}}");
        if is_local {
            self.record(code);
        }
    }

    /// Arguments follow the shader's identifier, each aligned to its own size: four bytes for a
    /// constant, and eight for an address or a table.
    fn record(&self, code: &mut Code) {
        let mut end = SHADER_IDENTIFIER_SIZE;
        let offsets = list(self.parameters.iter().map(|parameter| {
            let (alignment, size) = match parameter.kind {
                ParameterKind::Constants { dwords, .. } => (4, 4 * u64::from(dwords)),
                _ => (8, 8),
            };
            let offset = end.next_multiple_of(alignment);
            end = offset + size;
            Grouped(offset)
        }));
        let size = Grouped(end.next_multiple_of(SHADER_RECORD_ALIGNMENT));
        doc!(code, "The bytes of a shader record, and so the least stride of its table.");
        put!(code, "pub const RECORD_SIZE: usize = {size};");
        code.gap();
        put!(code, "impl Arguments {{");
        doc!(code, "The shader record for what `GetShaderIdentifier` points at.");
        put!(code, "pub fn record(&self, identifier: &[u8; 32]) -> [u8; RECORD_SIZE] {{");
        put!(code, "hlsl::record(identifier, &self.list(), &[{offsets}])");
        put!(code, "}}");
        put!(code, "}}");
    }
}

/// Lets the host name every descriptor of a table, so that a new one is a compile error.
fn write_table(code: &mut Code, placed: &[Placed], name: &str, scope: &mut Scope) {
    let mut slots: Vec<&Placed> = placed.iter().collect();
    slots.dedup_by_key(|each| each.offset);
    let constants: Vec<&str> = slots.iter().map(|each| &*each.constant).collect();
    let fields = Scope::default().convert_all(&constants, Case::Snake);
    let (mut statements, mut pairs) = (Vec::new(), Vec::new());
    doc!(code, "Something for each resource in the table at index {}.", slots[0].parameter);
    put!(code, "pub struct {name}<T> {{");
    for (Placed { need, constant, .. }, field) in slots.into_iter().zip(&fields) {
        put!(code, "/// {}", Quoted(need.facts.name));
        let Some(count @ 2..=MAX_LISTED_ELEMENTS) = need.facts.count else {
            put!(code, "pub {field}: {}<T>,", need.facts.view());
            pairs.push(format!("({constant}, self.{field}.0)"));
            continue;
        };
        put!(code, "pub {field}: {}<[T; {count}]>,", need.facts.view());
        let elements = (0..count).map(|at| {
            let element = scope.fresh(convert(&format!("{field} {at}"), Case::Snake));
            pairs.push(format!("({constant}.element({at}), {element})"));
            element
        });
        statements.push(format!("let [{}] = self.{field}.0;", list(elements)));
    }
    put!(code, "}}");
    code.gap();
    put!(code, "impl<T> {name}<T> {{");
    doc!(code, "Each one with its place in the table.");
    put!(code, "pub fn slots(self) -> [(hlsl::Slot, T); {}] {{", pairs.len());
    statements.iter().for_each(|statement| put!(code, "{statement}"));
    put!(code, "[{}]", list(pairs));
    put!(code, "}}");
    put!(code, "}}");
}
