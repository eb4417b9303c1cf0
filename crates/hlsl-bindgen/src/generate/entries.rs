//! Writes each entry point's DXIL, and the module of what belongs to it alone.

use hlsl_sema::Stage;
use rustc_hash::FxHashSet;

use super::Generator;
use super::bindings::{self, stage_literal};
use super::code::{Code, Grouped, Quoted, list};
use super::embedded::Containers;
use super::files::{File, Form, Item};
use super::input_layout::Layout;
use super::names::{Case, Scope, convert};
use super::pipeline::Owner;
use super::variants::Varying;
use crate::Artifact;
use crate::shader::Unit;

/// What a `Shader` constant is made of.
#[derive(PartialEq, Eq, Hash)]
struct Compiled<'a> {
    dxil: &'a str,
    model: u8,
    threads: &'a [u32],
    /// The watcher's file, and what the program provides.
    reload: Option<(&'a str, Vec<u64>)>,
}

/// The constant or function that gives an entry point's `Shader`.
pub fn shader_name(file: &File, item: &Item) -> String {
    let is_converted = !item.module_name.bytes().any(|byte| byte.is_ascii_uppercase());
    match file.module.axes {
        [] if is_converted && item.module_name == convert(item.name, Case::Snake) => {
            convert(item.name, Case::Upper)
        }
        [] if is_converted => item.module_name.to_ascii_uppercase() + "_",
        _ => item.module_name.clone(),
    }
}

impl<'a> Generator<'a> {
    pub(super) fn shaders(
        &self,
        code: &mut Code,
        file: &File<'a>,
        scope: &mut Scope,
    ) -> Containers<'a> {
        let mut containers = Containers::default();
        for item in &file.units {
            let name = &shader_name(file, item);
            scope.reserve(name);
            match item.stage {
                Stage::Library => doc!(code, "The library."),
                stage => doc!(
                    code,
                    "The {stage} shader {} at {}.",
                    Quoted(item.name),
                    file.line_of(item)
                ),
            }
            let hot_reload = self.package.hot_reload;
            let compiled = |variant: usize| {
                let index = item.indices[file.form_of[variant]]?;
                let variant = &file.module.variants[variant];
                let (Artifact { dxil, reload }, unit) =
                    (variant.artifacts[index], &variant.shader.units[index]);
                Some(Compiled {
                    dxil,
                    model: unit.profile.model.minor,
                    threads: unit.entry().map_or(&[1; 3], |entry| &entry.threads),
                    reload: hot_reload.then(|| (reload, variant.shader.needs(unit))),
                })
            };
            let ty = "hlsl::Shader";
            let varying = Varying { constant: name, function: name, ty, key_path: "", keyed: true };
            file.key.define(code, &varying, compiled, |compiled| {
                shader_literal(item, compiled, &mut containers)
            });
        }
        containers
    }

    pub(super) fn entry_modules(&mut self, code: &mut Code, file: &'a File<'a>, disputed: bool) {
        let site = self.site(None, 2);
        for (index, item) in file.units.iter().enumerate() {
            let doc = format!("What belongs to {} alone.", Quoted(item.name));
            code.module(&doc, &item.module_name, |code| {
                if disputed {
                    bindings::write_own(code, file, item);
                }
                Layout::write_default(code, site, file, item);
                if item.stage == Stage::Library {
                    write_library(code, file, item);
                }
                self.roots_of(code, Owner::Entry { file: file.index, item: index });
            });
        }
        code.module("The pipeline of this file's graphics stages.", "graphics", |code| {
            self.roots_of(code, Owner::Graphics { file: file.index });
        });
    }

    fn roots_of(&mut self, code: &mut Code, owner: Owner) {
        let site = self.site(None, 2);
        for root in self.pipelines.roots_of(owner) {
            self.root(code, site, root);
        }
    }
}

fn shader_literal<'a>(
    item: &Item,
    compiled: &Compiled<'a>,
    containers: &mut Containers<'a>,
) -> String {
    let Compiled { dxil, model, threads, reload } = compiled;
    let bytes = containers.add(dxil);
    let reload = reload.as_ref().map_or(String::new(), |(file, needs)| {
        format!(", {file:?}, &[{}]", list(needs.iter().copied().map(Grouped)))
    });
    format!(
        "hlsl::Shader {{\n    \
         name: {:?}, stage: {}, model: (6, {model}), thread_group_size: [{}],\n    \
         code: hlsl::Code::new(&dxil::{bytes}{reload}),\n}}",
        if item.stage == Stage::Library { "" } else { item.name },
        stage_literal(item.stage),
        list(*threads),
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Export<'a> {
    name: &'a str,
    stage: Option<Stage>,
    payload_size: u32,
    attribute_size: u32,
}

/// Each with its place.
fn exports(unit: &Unit) -> impl Iterator<Item = (Export<'_>, u32)> {
    let shaders = unit.entries.iter().map(|entry| {
        let (payload_size, attribute_size) = (entry.payload_size, entry.attribute_size);
        let export =
            Export { name: &entry.name, stage: Some(entry.stage), payload_size, attribute_size };
        (export, entry.place)
    });
    let subobjects = unit.subobjects.iter().map(|each| {
        (Export { name: &each.name, stage: None, payload_size: 0, attribute_size: 0 }, each.place)
    });
    shaders.chain(subobjects)
}

fn write_library(code: &mut Code, file: &File, item: &Item) {
    let units = || file.units_of(item).map(|(_, unit)| unit);
    doc!(code, "The largest ray payload of any variant, for `MaxPayloadSizeInBytes`.");
    let payload = units().map(|unit| unit.payload_size).max().unwrap_or(0);
    put!(code, "pub const MAX_PAYLOAD_SIZE: u32 = {};", Grouped(payload));
    doc!(code, "The largest hit attributes, at least a triangle's, for `MaxAttributeSizeInBytes`.");
    let attributes = units().map(|unit| unit.attribute_size).fold(8, u32::max);
    put!(code, "pub const MAX_ATTRIBUTE_SIZE: u32 = {attributes};");
    code.module("The library's shaders and subobjects.", "exports", |code| {
        write_exports(code, file, item);
    });
}

fn write_exports(code: &mut Code, file: &File, item: &Item) {
    let mut seen = FxHashSet::default();
    let mut all: Vec<(&Form, Export, u32)> = Vec::new();
    for (form, unit) in file.units_of(item) {
        let new = exports(unit).filter(|(export, _)| seen.insert(export.name));
        all.extend(new.map(|(export, place)| (form, export, place)));
    }
    let labelled: Vec<_> = all.iter().map(|each| (each.1.name, "")).collect();
    let names = file.key.item_names(&mut Scope::of_module(), &labelled);
    for ((form, first, place), (constant, function)) in all.into_iter().zip(&names) {
        doc!(code, "{} at {}.", Quoted(first.name), form.line(place));
        let (ty, key_path) = ("hlsl::Export", "super::super::");
        let export_in = |variant: usize| {
            let mut all = exports(file.unit(item, file.form_of[variant])?).map(|each| each.0);
            all.find(|export| export.name == first.name)
        };
        let varying = Varying { constant, function, ty, key_path, keyed: false };
        file.key.define(code, &varying, export_in, export_literal);
    }
}

fn export_literal(export: &Export) -> String {
    let Export { name, stage, payload_size, attribute_size } = *export;
    format!(
        "hlsl::Export {{ name: {name:?}, wide_name: &[{}], stage: {}, payload_size: {}, \
         attribute_size: {attribute_size} }}",
        list(name.encode_utf16().chain([0])),
        stage.map_or("hlsl::Stages::NONE", stage_literal),
        Grouped(payload_size),
    )
}
