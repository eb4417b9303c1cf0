//! Decides which module defines each type and constant, and under what name.
//!
//! What a header declares is defined once, in `shared`. If shaders disagree on it, because of
//! their defines, each version is defined by the first shader that has it and imported by the rest.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::files::{File, Form, Line, PATH_ROUNDS, path_name};
use super::names::{Case, Scope, are_sole, convert};
use crate::data::{Body, Definition, Usage, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Header(usize),
    File(usize),
}

pub struct Catalog<'a> {
    files: &'a [File<'a>],
    pub headers: Vec<Header<'a>>,
    pub types: Vec<Listed<'a>>,
    /// For each form, the index of each definition's id in `types`.
    indices: Vec<FxHashMap<u64, usize>>,
    /// The types that each module defines or imports.
    members: FxHashMap<Home, Vec<Member>>,
    pub values: Vec<ListedValue<'a>>,
    /// For each form, the indices of its values that are not in `shared`.
    own_values: Vec<Vec<usize>>,
}

pub struct Header<'a> {
    pub file: &'a str,
    pub name: String,
    /// Indices into [`Catalog::values`].
    pub values: Vec<usize>,
}

/// One Rust type.
pub struct Listed<'a> {
    pub definition: Definition,
    /// The first form that has it.
    pub form: &'a Form<'a>,
    pub line: Line<'a>,
    /// In order. It has several if they all give one layout.
    pub usages: Vec<Usage>,
    pub home: Home,
    pub names: TypeNames,
}

/// One version of a constant.
pub struct ListedValue<'a> {
    pub value: Value,
    /// The first form that has it.
    pub form: &'a Form<'a>,
    pub line: Line<'a>,
}

#[derive(Clone, Default)]
pub struct TypeNames {
    pub name: String,
    /// Of the struct that it is built from. An enum has none.
    pub init: String,
}

pub struct Member {
    pub index: usize,
    pub names: TypeNames,
    /// The names that it would have if its usages gave different layouts, so that host code which
    /// tells them apart survives an edit that makes them equal.
    pub aliases: Vec<TypeNames>,
}

impl<'a> Catalog<'a> {
    pub fn new(files: &'a [File<'a>]) -> Self {
        let mut catalog = Self {
            files,
            headers: Vec::new(),
            types: Vec::new(),
            indices: Vec::new(),
            members: FxHashMap::default(),
            values: Vec::new(),
            own_values: Vec::new(),
        };
        let shader_files = files.iter().map(|file| file.module.file).collect();
        let mut headers = FxHashMap::default();
        catalog.list_types();
        catalog.list_values();
        catalog.share_types(&shader_files, &mut headers);
        catalog.share_values(&shader_files, &mut headers);
        catalog.name_everything();
        catalog
    }

    pub fn find(&self, form: &Form, id: u64) -> &Listed<'a> {
        &self.types[self.indices[form.number][&id]]
    }

    pub fn members(&self, home: Home) -> &[Member] {
        self.members.get(&home).map_or(&[], Vec::as_slice)
    }

    /// A type's names in a module that defines or imports it.
    pub fn names_in(&self, home: Home, form: &Form, id: u64) -> Option<&TypeNames> {
        let (members, index) = (self.members(home), self.indices[form.number][&id]);
        let at = members.binary_search_by_key(&index, |member| member.index).ok()?;
        Some(&members[at].names)
    }

    /// From the root.
    pub fn module_path(&self, home: Home) -> String {
        match home {
            Home::Header(index) => format!("shared::{}", self.headers[index].name),
            Home::File(index) => self.files[index].name.clone(),
        }
    }

    /// The values that a form's own module has to define.
    pub fn own_values(&self, form: &Form) -> &[usize] {
        &self.own_values[form.number]
    }

    fn forms(&self) -> impl Iterator<Item = (&'a File<'a>, &'a Form<'a>)> + use<'a> {
        self.files.iter().flat_map(|file| file.forms.iter().map(move |form| (file, form)))
    }

    fn list_types(&mut self) {
        let mut known = FxHashMap::default();
        for (file, form) in self.forms() {
            let definitions = &form.shader.definitions;
            let mut indices = FxHashMap::with_capacity_and_hasher(definitions.len(), FxBuildHasher);
            for &(ref packed, usage) in definitions {
                let (line, home) = (form.line(packed.place), Home::File(file.index));
                let index = *known.entry((packed.id(), line.file)).or_insert_with(|| {
                    let (definition, (names, usages)) = (packed.unpack(), Default::default());
                    self.types.push(Listed { definition, form, line, usages, home, names });
                    self.types.len() - 1
                });
                let listed = &mut self.types[index];
                if let Err(at) = listed.usages.binary_search(&usage) {
                    listed.usages.insert(at, usage);
                }
                if line.file == file.module.file {
                    listed.home = home;
                }
                indices.insert(packed.id(), index);
            }
            self.indices.push(indices);
        }
    }

    fn header(&mut self, file: &'a str, known: &mut FxHashMap<&'a str, usize>) -> usize {
        *known.entry(file).or_insert_with(|| {
            self.headers.push(Header { file, name: String::new(), values: Vec::new() });
            self.headers.len() - 1
        })
    }

    fn share_types(&mut self, shaders: &FxHashSet<&str>, headers: &mut FxHashMap<&'a str, usize>) {
        let keys = self.types.iter().map(|it| (it.line.file, &it.definition.name, it.usages[0]));
        for (index, is_sole) in are_sole(keys).into_iter().enumerate() {
            let file = self.types[index].line.file;
            if is_sole && !shaders.contains(file) {
                self.types[index].home = Home::Header(self.header(file, headers));
            }
        }
    }

    fn list_values(&mut self) {
        let mut known = FxHashMap::default();
        for (_, form) in self.forms() {
            let indices = form.shader.values.iter().map(|packed| {
                let line = form.line(packed.place);
                *known.entry((packed.id(), line.file)).or_insert_with(|| {
                    self.values.push(ListedValue { value: packed.unpack(), form, line });
                    self.values.len() - 1
                })
            });
            self.own_values.push(indices.collect());
        }
    }

    fn share_values(&mut self, shaders: &FxHashSet<&str>, headers: &mut FxHashMap<&'a str, usize>) {
        let mut is_shared = are_sole(self.values.iter().map(|it| (it.line.file, &it.value.name)));
        for (index, is_shared) in is_shared.iter_mut().enumerate() {
            let file = self.values[index].line.file;
            *is_shared &= !shaders.contains(file);
            if *is_shared {
                let header = self.header(file, headers);
                self.headers[header].values.push(index);
            }
        }
        self.own_values.iter_mut().for_each(|indices| indices.retain(|&index| !is_shared[index]));
    }

    fn name_everything(&mut self) {
        let names = Scope::of_module()
            .assign(&self.headers, PATH_ROUNDS, |header, round| path_name(header.file, round));
        self.headers.iter_mut().zip(names).for_each(|(header, name)| header.name = name);
        let mut of_headers = vec![Vec::new(); self.headers.len()];
        for (index, listed) in self.types.iter().enumerate() {
            if let Home::Header(header) = listed.home {
                of_headers[header].push((index, ""));
            }
        }
        for (header, members) in of_headers.into_iter().enumerate() {
            self.name_members(Home::Header(header), members, Scope::of_module());
        }
        for file in self.files {
            let mut scope = Scope::of_module();
            let modules = file.units.iter().map(|item| item.module_name.as_str());
            for name in file.key.type_names().chain(modules) {
                scope.reserve(name);
            }
            self.name_members(Home::File(file.index), self.members_of(file), scope);
        }
    }

    /// A shader's module has the types that are not in `shared`, and imports those that are if the
    /// shader has them directly. Each comes with the label of the first form that has it.
    fn members_of(&self, file: &'a File<'a>) -> Vec<(usize, &'a str)> {
        let mut labels = FxHashMap::default();
        for form in &file.forms {
            let indices = &self.indices[form.number];
            let own = indices.values().filter(|&&at| matches!(self.types[at].home, Home::File(_)));
            for &index in own.chain(form.shader.direct.iter().map(|id| &indices[id])) {
                labels.entry(index).or_insert(form.label.as_str());
            }
        }
        let mut members: Vec<_> = labels.into_iter().collect();
        members.sort_unstable();
        members
    }

    fn name_members(&mut self, home: Home, members: Vec<(usize, &str)>, mut scope: Scope) {
        let names = scope.assign(&members, TYPE_ROUNDS, |&(index, label), round| {
            let listed = &self.types[index];
            type_name(listed, listed.usages[0], label, round)
        });
        let members = members.into_iter().zip(names).map(|((index, _), name)| {
            let listed = &mut self.types[index];
            let names = TypeNames::new(name, &listed.definition.body, &mut scope);
            if listed.home == home {
                listed.names = names.clone();
            }
            Member { index, names, aliases: Vec::new() }
        });
        let mut members: Vec<Member> = members.collect();
        for member in &mut members {
            let listed = &self.types[member.index];
            for &usage in listed.usages.iter().filter(|_| listed.usages.len() > 1) {
                let alias = type_name(listed, usage, "", USAGE_ROUND);
                if scope.reserve(&alias) {
                    member.aliases.push(TypeNames::new(alias, &listed.definition.body, &mut scope));
                }
            }
        }
        self.members.insert(home, members);
    }
}

impl TypeNames {
    pub fn new(name: String, body: &Body, scope: &mut Scope) -> Self {
        let init = match body {
            Body::Struct { .. } => scope.fresh(format!("{}Init", name.trim_end_matches('_'))),
            Body::Enum { .. } => String::new(),
        };
        Self { name, init }
    }
}

const TYPE_ROUNDS: usize = 5;
/// The round in which every usage adds its word.
const USAGE_ROUND: usize = 3;

/// A struct that has two layouts keeps its bare name for neither, so that code written for one
/// cannot silently get the other.
fn type_name(listed: &Listed, usage: Usage, label: &str, round: usize) -> String {
    let usage = match (usage, round) {
        (Usage::Block, 2..) => "Buffer",
        (Usage::Vertex, 2..) => "Vertex",
        (Usage::Constant, USAGE_ROUND) => "Constant",
        (Usage::Structured, USAGE_ROUND) => "Structured",
        _ => "",
    };
    let label = if round == 0 { "" } else { label };
    let case = if round == TYPE_ROUNDS - 1 { Case::Verbatim } else { Case::Camel };
    convert(&format!("{} {usage} {label}", listed.definition.name), case)
}
