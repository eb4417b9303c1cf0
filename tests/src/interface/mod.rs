//! Registers, handles, layouts, semantics and discovery, through the whole compiler.

mod discovery;
mod generator;
mod handles;
mod inspect;
mod layouts;
mod numbering;
mod properties;
mod registers;
mod reported;
mod semantics;

use std::path::Path;

use hlsl_bindgen::{Artifact, Locations, Module, Package, Variant};
use hlsl_build::pipeline::{self, Compiled, Goal, Numbering, Request};
use hlsl_sema::CheckCache;
use hlsl_syntax::{Diagnostic, MemoryFiles, PreprocessOptions, Preprocessed, Session};
use serde_json::Value;

use crate::support::{Interface, compile, try_compile};

/// A compute shader that uses nothing.
const IDLE: &str = "[numthreads(1, 1, 1)] void main() {}";

/// What `cargo hlsl build` asks of a file that has no metadata.
fn project() -> Request {
    let file_stem = "shader".into();
    Request { file_stem, numbering: Numbering::Stable, goal: Goal::Project, ..Request::default() }
}

fn preprocess(source: &str) -> Preprocessed {
    let files = MemoryFiles::default().with("shader.hlsl", source);
    let (path, options) = (Path::new("shader.hlsl"), PreprocessOptions::default());
    let source = hlsl_syntax::preprocess(&Session::default(), &files, path, &options);
    assert!(!source.has_errors());
    source
}

fn render(source: &Preprocessed, diagnostics: Vec<Diagnostic>) -> String {
    diagnostics.into_iter().filter_map(|it| source.report(it)).map(|it| it.render(false)).collect()
}

/// The error is the rendered diagnostics. The validator has accepted every container.
fn build(source: &str, request: &Request) -> Result<Compiled, String> {
    let source = preprocess(source);
    let compiled = pipeline::compile(&source, request, &CheckCache::default());
    if compiled.has_errors() {
        return Err(render(&source, compiled.diagnostics));
    }
    if request.goal != Goal::Declarations {
        compiled.containers.iter().for_each(|it| dxc_harness::assert_valid(&it.dxil));
    }
    Ok(compiled)
}

fn inspection(source: &str, request: &Request, as_json: bool) -> String {
    let source = preprocess(source);
    let (report, diagnostics) = hlsl_build::inspect::inspect(&source, request, as_json);
    report.unwrap_or_else(|| panic!("{}", render(&source, diagnostics)))
}

/// What `cargo hlsl inspect --json` says.
fn report(source: &str) -> Value {
    serde_json::from_str(&inspection(source, &project(), true)).unwrap()
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().expect("it is a list")
}

/// `a=0 b=16 size=20`
fn offsets(source: &str, buffer: &str) -> String {
    let report = report(source);
    let buffer = rows(&report["buffers"]).iter().find(|it| it["name"] == buffer).unwrap();
    let fields = rows(&buffer["fields"]).iter();
    let fields = fields.map(|it| format!("{}={} ", it["path"].as_str().unwrap(), it["offset"]));
    format!("{}size={}", fields.collect::<String>(), buffer["size"])
}

/// `v.a=DATA0 v.b=DATA1,DATA2`, for the inputs or outputs of the first entry point.
fn semantics(source: &str, signature: &str) -> String {
    let report = report(source);
    let elements = rows(&report["entry_points"][0][signature]).iter().map(|element| {
        let [path, name] = ["path", "semantic"].map(|key| element[key].as_str().unwrap());
        let indices = rows(&element["indices"]).iter().map(|index| format!("{name}{index}"));
        format!("{path}={}", indices.collect::<Vec<_>>().join(","))
    });
    elements.collect::<Vec<_>>().join(" ")
}

/// `a=t0 b=t3,space1`, by name, from the container that `cargo hlsl compile` writes.
fn compiled_registers(source: &str, flags: &str) -> String {
    let bindings = Interface::of(&compile(source, flags)).bindings;
    let rows = bindings.iter().map(|row| {
        let words: Vec<_> = row.split(' ').collect();
        format!("{}={}", words[0], words[words.len() - 2])
    });
    rows.collect::<Vec<_>>().join(" ")
}

/// `a=t0 b=t3[2],space1`, in order of declaration, from the Rust that a project build generates.
fn project_registers(source: &str) -> String {
    registers_of(&build(source, &project()).unwrap_or_else(|errors| panic!("{errors}")))
}

fn registers_of(compiled: &Compiled) -> String {
    let constants = constants(compiled).into_iter().map(|constant| {
        let Constant { module, name, letter, register, space, count } = constant;
        let module = if module == "shader" { String::new() } else { module + "::" };
        let count = match count {
            1 => String::new(),
            u32::MAX => "[]".into(),
            _ => format!("[{count}]"),
        };
        let space = if space == 0 { String::new() } else { format!(",space{space}") };
        format!("{module}{name}={letter}{register}{count}{space}")
    });
    constants.collect::<Vec<_>>().join(" ")
}

/// A binding in generated Rust.
#[derive(Debug, PartialEq)]
struct Constant {
    /// That of the file, or of an entry point.
    module: String,
    name: String,
    letter: &'static str,
    register: u32,
    space: u32,
    count: u32,
}

fn generated(compiled: &Compiled) -> String {
    let shader = &compiled.shader;
    let lines = vec![(0, 1); shader.spans().len()];
    let locations = &Locations { files: vec!["shader.hlsl".into()], lines };
    let artifacts =
        vec![Artifact { dxil: "a.dxil", reload: "a.reload" }; compiled.containers.len()];
    let variants = vec![Variant { choice: &[], shader, locations, artifacts }];
    let modules = vec![Module { name: None, file: "shader.hlsl", axes: &[], variants }];
    let package = Package { modules, ..Package::default() };
    hlsl_bindgen::generate(&package, |count, job| (0..count).for_each(job)).unwrap().rust.concat()
}

fn constants(compiled: &Compiled) -> Vec<Constant> {
    let (rust, mut constants) = (generated(compiled), Vec::new());
    let (mut module, mut parent) = ("", "");
    for line in rust.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix("pub mod ") {
            parent = std::mem::replace(&mut module, name.trim_end_matches(" {"));
        }
        if module != "bindings" || !line.starts_with("name: ") {
            continue;
        }
        let field =
            |name| line.split_once(&format!("{name}: ")).unwrap().1.split(',').next().unwrap();
        let number = |name| field(name).replace('_', "").parse().unwrap_or(u32::MAX);
        constants.push(Constant {
            module: parent.into(),
            name: field("name").trim_matches('"').into(),
            letter: match field("class") {
                "hlsl::Class::Srv" => "t",
                "hlsl::Class::Uav" => "u",
                "hlsl::Class::Cbv" => "b",
                _ => "s",
            },
            register: number("register"),
            space: number("space"),
            count: number("count"),
        });
    }
    constants
}

/// One line for each diagnostic: `error at <the text pointed at>: <message>`.
fn complaints(source: &str, flags: &str) -> Vec<String> {
    let rendered = try_compile(source, flags).map_or_else(|errors| errors, |it| it.warnings);
    let lines: Vec<_> = rendered.lines().collect();
    let starts = |line: &str| line.starts_with("error") || line.starts_with("warning");
    let reports = lines.chunk_by(|_, next| !starts(next));
    let complaints = reports.filter_map(|report| {
        let (severity, message) = report[0].split_once(": ")?;
        let [text, marks] = report[1..].array_windows().find(|[_, marks]| marks.contains('^'))?;
        let pointed = &text[marks.find('^')?..=marks.rfind('^')?];
        Some(format!("{} at {pointed}: {message}", severity.split('[').next()?))
    });
    complaints.collect()
}

/// Each declaration, before a shader that does not use it, earns exactly these diagnostics.
#[track_caller]
fn assert_complaints(cases: &[(&str, &[&str])]) {
    let wrong = cases.iter().filter_map(|(declaration, expected)| {
        let found = complaints(&format!("{declaration}\n{IDLE}"), "-T cs_6_0");
        (found != *expected)
            .then(|| format!("{declaration}\ngives {found:#?}\nnot {expected:#?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}
