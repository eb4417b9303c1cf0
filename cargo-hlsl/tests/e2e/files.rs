//! Files as people save them give what clean ones do.

use crate::support::*;

fn clean_container() -> Vec<u8> {
    let project = Project::new("").with("a.hlsl", shader("3"));
    project.build(1);
    project.outputs().remove("a.main.dxil").unwrap()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = format!("// é\n#define VALUE \\\n 3\n{}", shader("VALUE"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let commented = |comment: &[u8]| [b"// ", comment, b"\n", shader("3").as_bytes()].concat();
    let forms: [Vec<u8>; 7] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        commented(b"caf\xe9 \x93quoted\x94"),
        commented(b"\x93\xfa\x96\x7b\x8c\xea"),
    ];
    let project = Project::new("");
    project.write(
        "Cargo.toml",
        format!("\u{feff}{PACKAGE}[package.metadata.hlsl]\n").replace('\n', "\r\n"),
    );
    forms
        .iter()
        .enumerate()
        .for_each(|(index, form)| project.write(&format!("f{index}.hlsl"), form));
    project.run("build").says("7 shaders").omits("warning");
    let (outputs, clean) = (project.outputs(), clean_container());
    assert!(project.containers().iter().all(|name| outputs[name] == clean));
}

#[test]
fn paths_may_have_spaces_accents_backslashes_and_other_case() {
    let project = Project::new("[package.metadata.hlsl]\ninclude = ['mes en-têtes\\sub']")
        .with("mes en-têtes/sub/Deep/Value.hlsli", "#define VALUE 3")
        .with("mes shaders/é 1.hlsl", including("Deep\\Value.hlsli"))
        .with("mes shaders/case.hlsl", including("deep/value.HLSLI"));
    project.run("build").says("differs in letter case");
    let (outputs, clean) = (project.outputs(), clean_container());
    assert!(outputs["é_1.main.dxil"] == clean && outputs["case.main.dxil"] == clean);
    project.build(0).says("Fresh");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_are_not() {
    let project = Project::new("")
        .with("shaders/a.hlsl", shader("1"))
        .with("../shared/b.hlsl", including("../v.h"));
    project.write("../v.h", "#define VALUE 3");
    for (target, link) in [
        ("../shared", "linked"),
        ("..", "shaders/up"),
        ("shaders", "again"),
        ("self.hlsl", "self.hlsl"),
        ("gone.hlsl", "broken.hlsl"),
        (".", "../shared/here"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    project.build(2);
    assert_eq!(project.containers(), ["a.main.dxil", "b.main.dxil"]);
    assert!(project.outputs()["b.main.dxil"] == clean_container());
}

/// Windows gives the main thread 1 MB.
#[cfg(unix)]
#[test]
fn deep_nesting_needs_no_stack_of_the_main_thread() {
    let nested = |depth| shader(&format!("{}id{}", "(".repeat(depth), ")".repeat(depth)));
    let project = Project::new("").with("a.hlsl", nested(200));
    let run = |line: &str| {
        let script = format!("ulimit -s 1024; exec \"$0\" {line}");
        Run::of(project.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_cargo-hlsl")]))
    };
    let lines = ["build", "compile a.hlsl -T cs_6_0", "inspect a.hlsl"];
    lines.iter().for_each(|line| drop(run(line).succeeded()));
    assert_eq!(project.containers(), ["a.main.dxil"]);
    project.write("a.hlsl", nested(100_000));
    lines.iter().for_each(|line| drop(run(line).failed().says("limit")));
}
