//! Writes a constant for each resource.

use std::fmt;
use std::sync::LazyLock;

use hlsl_sema::Stage;
use hlsl_sema::types::{ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;

use super::code::{Code, Escaped, Grouped};
use super::files::{File, Item, Line};
use super::names::{Case, Scope, convert};
use super::variants::Varying;
use crate::shader::{Bound, Resource};

/// What a resource's constant says of it, but for who uses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Facts<'a> {
    pub name: &'a str,
    pub class: ResourceClass,
    pub space: u32,
    pub register: u32,
    pub count: Option<u32>,
    pub kind: ResourceKind,
    pub stride: u32,
}

/// Who uses a resource.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Users {
    /// A bit for each stage.
    stages: u32,
    pub counter: bool,
}

impl Users {
    pub fn of(bound: &Bound, stage: Stage) -> Self {
        Self { stages: u32::from(bound.used) << stage as u32, counter: bound.counter }
    }

    pub fn add(&mut self, other: Self) {
        self.stages |= other.stages;
        self.counter |= other.counter;
    }

    pub fn stages(self) -> impl Iterator<Item = Stage> {
        Stage::all().filter(move |&stage| self.stages & 1 << stage as u32 != 0)
    }
}

pub fn stage_literal(stage: Stage) -> &'static str {
    static ALL: LazyLock<Vec<String>> = LazyLock::new(|| {
        let literal =
            |stage| format!("hlsl::Stages::{}", convert(&format!("{stage:?}"), Case::Upper));
        Stage::all().map(literal).collect()
    });
    &ALL[stage as usize]
}

/// The path of a constant with each value.
pub type Defined<'a> = FxHashMap<(Facts<'a>, Users), String>;

impl<'a> Facts<'a> {
    pub fn new(resource: &'a Resource, bound: &Bound) -> Self {
        let Resource { ref name, class, kind, stride, .. } = *resource;
        let Bound { space, register, count, .. } = *bound;
        Self { name, class, space, register, count, kind, stride }
    }

    fn dimension(self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.kind {
            ResourceKind::CBuffer => f.write_str("ConstantBuffer"),
            ResourceKind::TBuffer => f.write_str("TextureBuffer"),
            kind => fmt::Debug::fmt(&kind, f),
        })
    }

    /// Its wrapper in `hlsl::view`.
    pub fn view(self) -> impl fmt::Display {
        let access = if self.class == ResourceClass::Uav { "Rw" } else { "" };
        fmt::from_fn(move |f| write!(f, "hlsl::view::{access}{}", self.dimension()))
    }

    pub fn literal(self, users: Users) -> impl fmt::Display {
        let Self { name, class, .. } = self;
        let [register, space, stride] = [self.register, self.space, self.stride].map(Grouped);
        fmt::from_fn(move |f| {
            let count: &dyn fmt::Display = match self.count {
                Some(count) => &Grouped(count),
                None => &"u32::MAX",
            };
            let mut stages = users.stages().map(stage_literal);
            write!(
                f,
                "hlsl::Binding {{\n    \
                 name: {name:?}, class: hlsl::Class::{class:?}, register: {register}, \
                 space: {space}, count: {count},\n    \
                 dimension: hlsl::Dimension::{}, stride: {stride}, counter: {}, stages: {}",
                self.dimension(),
                users.counter,
                stages.next().unwrap_or("hlsl::Stages::NONE"),
            )?;
            stages.try_for_each(|stage| write!(f, ".union({stage})"))?;
            f.write_str(",\n}")
        })
    }
}

/// A resource across the variants of some entry points.
struct Gathered<'a> {
    resource: &'a Resource,
    line: Line<'a>,
    users: Users,
    /// In each form that has it.
    facts: Vec<Option<Facts<'a>>>,
    /// Whether the entry points disagree in some variant.
    is_disputed: bool,
}

fn gather<'a>(file: &File<'a>, items: &[Item]) -> Vec<Gathered<'a>> {
    let (mut all, mut known) = (Vec::new(), FxHashMap::default());
    for (index, form) in file.forms.iter().enumerate() {
        for unit in items.iter().filter_map(|item| file.unit(item, index)) {
            for bound in &unit.bindings {
                let resource = &form.shader.resources[bound.resource as usize];
                let at = *known.entry(&resource.name).or_insert_with(|| {
                    let (line, facts) = (form.line(resource.place), vec![None; file.forms.len()]);
                    let users = Users::default();
                    all.push(Gathered { resource, line, users, facts, is_disputed: false });
                    all.len() - 1
                });
                let (gathered, facts) = (&mut all[at], Facts::new(resource, bound));
                gathered.users.add(Users::of(bound, unit.profile.stage));
                gathered.is_disputed |= *gathered.facts[index].get_or_insert(facts) != facts;
            }
        }
    }
    all
}

/// Writes the resources that have the same registers in all of a file's entry points. Gives
/// whether there are others.
pub fn write_common<'a>(code: &mut Code, file: &File<'a>, defined: &mut Defined<'a>) -> bool {
    let mut all = gather(file, &file.units);
    let count = all.len();
    all.retain(|gathered| !gathered.is_disputed);
    for (each, (constant, _)) in all.iter().zip(write(code, file, &all, "super::")) {
        let mut facts = each.facts.iter().flatten();
        if let Some(&first) = facts.next().filter(|&first| facts.all(|other| other == first)) {
            defined.insert((first, each.users), [&file.name, "::bindings::", &constant].concat());
        }
    }
    all.len() < count
}

pub fn write_own(code: &mut Code, file: &File, item: &Item) {
    write(code, file, &gather(file, std::slice::from_ref(item)), "super::super::");
}

/// Gives their names.
fn write(code: &mut Code, file: &File, all: &[Gathered], key_path: &str) -> Vec<(String, String)> {
    let labelled: Vec<_> = all.iter().map(|each| (each.resource.name.as_str(), "")).collect();
    let mut scope = Scope::reserving(&["variant", "value", "index", "None", "Some"]);
    let names = file.key.item_names(&mut scope, &labelled);
    code.module("The registers of each resource.", "bindings", |code| {
        for (each, (constant, function)) in all.iter().zip(&names) {
            let Resource { declaration, name, .. } = each.resource;
            doc!(code, "`{} {}` at {}.", Escaped(declaration), Escaped(name), each.line);
            file.key.define(
                code,
                &Varying { constant, function, ty: "hlsl::Binding", key_path, keyed: false },
                |variant| each.facts[file.form_of[variant]],
                |facts| facts.literal(each.users),
            );
        }
    });
    names
}
