//! Hot reload: a running program follows the watcher, as far as its bindings let it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::*;
use crate::watch::Watcher;

const METADATA: &str = "[package.metadata.hlsl]
    hot-reload = true
    shader = [{ path = \"a.hlsl\", variants = { FAST = [false, true] } }]";

const SHADER: &str = "cbuffer Params { float gain; float bias; };
    Buffer<float> source, spare;
    RWBuffer<float> result;
    [numthreads(8, 1, 1)] void main() { result[0] = (FAST ? 2 : 3) * gain + source[0]; }";

/// For each line of input, waits for news, saves the shader that it then has, and prints the news.
const PROGRAM: &str = r#"include!("target/hlsl/demo/hlsl.rs");
    fn main() {
        let mut shader = hlsl::Live::new(a::main(a::Variant { fast: true }));
        for _ in std::io::stdin().lines() {
            let polls = (0..12_000).map(|_| {
                std::thread::sleep(std::time::Duration::from_millis(5));
                shader.poll()
            });
            let news = { polls }.find(|news| *news != hlsl::Reload::Unchanged);
            std::fs::write("held.bin", shader.dxil()).unwrap();
            println!("{news:?} then {:?}", shader.poll());
        }
    }"#;

fn project_with_program(flags: &[&str]) -> Project {
    let project = Project::new(METADATA).with("a.hlsl", SHADER).with("program.rs", PROGRAM);
    project.run("build");
    let mut rustc = project.program("rustc");
    Run::of(rustc.args(["program.rs", "--edition=2024", "-o", "program.exe"]).args(flags))
        .succeeded();
    project
}

/// The container of the variant that the program holds.
fn newest(project: &Project) -> Vec<u8> {
    let mut outputs = project.clean_outputs();
    let manifest: serde_json::Value = serde_json::from_slice(&outputs["manifest.json"]).unwrap();
    outputs.remove(manifest["shaders"][1]["file"].as_str().unwrap()).unwrap()
}

#[test]
fn a_program_takes_each_edit_that_fits_it() {
    let project = project_with_program(&[]);
    let watcher = Watcher::start(&mut project.command("watch"));
    let mut program = project.program(project.path("program.exe"));
    program.env("HLSL_RELOAD_DIR", project.path("target/hlsl/demo/reload"));
    let mut program = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(program.stdout.take().unwrap()).lines();

    project.write("a.hlsl", SHADER.replace("gain +", "gian +"));
    watcher.until("gian");
    let mut held = Vec::new();
    for (from, to, news) in [
        ("? 2", "? 5", "Changed"),
        ("* gain", "* bias", "Changed"),
        ("float gain; float bias;", "float bias; float gain;", "NeedsRebuild"),
        ("float gain", "uint gain", "NeedsRebuild"),
        ("source[0]", "spare[0]", "NeedsRebuild"),
        ("source, spare", "spare, source", "NeedsRebuild"),
        ("numthreads(8", "numthreads(4", "NeedsRebuild"),
        ("+ source[0]", "", "Changed"),
        ("", "", "Changed"),
    ] {
        project.write("a.hlsl", SHADER.replace(from, to));
        writeln!(program.stdin.as_mut().unwrap()).unwrap();
        assert_eq!(
            answers.next().unwrap().unwrap(),
            format!("Some({news}) then Unchanged"),
            "{to}"
        );
        if news == "Changed" {
            held = newest(&project);
        }
        assert!(fs::read(project.path("held.bin")).unwrap() == held, "wrong DXIL after {to:?}");
    }
    assert!(program.wait().unwrap().success());
}

#[test]
fn a_release_build_holds_none_of_it() {
    let holds = |flags: &[&str]| {
        let program = fs::read(project_with_program(flags).path("program.exe")).unwrap();
        ["HLSL_RELOAD_DIR", ".reload"].map(|text| String::from_utf8_lossy(&program).contains(text))
    };
    assert_eq!([holds(&[]), holds(&["-O"])], [[true; 2], [false; 2]]);
}
