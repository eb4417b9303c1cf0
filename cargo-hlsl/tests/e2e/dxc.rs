//! `backend = "dxc"`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::*;

static DXC: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "-p", "dxc-harness", "--bin", "dxc-stand-in", "--message-format=json"]);
    let built = Run::of(&mut cargo).succeeded().stdout;
    let mut messages =
        built.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    messages.find_map(|message| Some(message["executable"].as_str()?.into())).unwrap()
});

const BACKEND: &str = "[package.metadata.hlsl]\nbackend = \"dxc\"\n";

fn build(project: &Project, version: &str) -> Run {
    Run::of(project.command("build").env("DXC", &*DXC).env("STAND_IN_VERSION", version))
}

#[test]
fn dxc_compiles_with_our_registers() {
    let text = format!("RWBuffer<int> unused[2];\nBuffer<float> input;\n{}", shader("input[N]"));
    let defines = "defines = { N = 3 }\n";
    let project = Project::new(&format!("[package.metadata.hlsl]\n{defines}")).with("a.hlsl", text);
    project.build(1);
    let native = project.outputs();
    project.configure(&format!("{BACKEND}{defines}"));
    build(&project, "1").succeeded().says("(1 compiled)");
    let outputs = project.outputs();
    assert_eq!(registers(&outputs["a.main.dxil"]), "t0 u2");
    assert_eq!(registers(&native["a.main.dxil"]), "t0 u2");
    assert!(outputs["a.main.dxil"] != native["a.main.dxil"]);
    build(&project, "1").succeeded().says("(0 compiled)");
    build(&project, "2").succeeded().says("(1 compiled)");
}

#[test]
fn one_shader_can_have_debug_information() {
    let table = "[[package.metadata.hlsl.shader]]\npath = \"a.hlsl\"\nbackend = \"dxc\"\n\
                 args = [\"-Zi\", \"-Qembed_debug\"]";
    let text = format!("// For PIX.\n{}", shader("1").replace("result;", "result : register(u4);"));
    let project = Project::new(table).with("a.hlsl", &text).with("b.hlsl", &text);
    build(&project, "1").succeeded();
    let shows_source =
        |name| dxc_harness::disassemble(&project.outputs()[name]).contains("For PIX.");
    assert!(shows_source("a.main.dxil") && !shows_source("b.main.dxil"));
}

#[test]
fn what_goes_wrong_with_dxc_is_shown() {
    let project = Project::new(BACKEND).with("a.hlsl", shader("\nnope"));
    build(&project, "1").failed().says("a.hlsl:4:").says("undeclared identifier 'nope'");
    let mut missing = project.command("build");
    Run::of(missing.env("DXC", project.path("no-dxc")))
        .failed()
        .says("DirectXShaderCompiler/releases");
    assert!(project.outputs().is_empty());
}
