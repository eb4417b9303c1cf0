//! `compile` and `inspect`.

use std::fs;

use crate::support::*;

#[test]
fn it_takes_dxcs_flags() {
    let project =
        Project::bare().with("a.hlsl", including("v.h")).with("inc/v.h", "#define VALUE N");
    project.run("compile a.hlsl -T cs_6_0 -I inc -DN=2 -HV 2021 -O3 -Fo one.dxil");
    let mut direct = project.program(env!("CARGO_BIN_EXE_cargo-hlsl"));
    Run::of(direct.args("compile /T cs_6_0 -Iinc -D N=2 -Emain -Fotwo.dxil a.hlsl".split(' ')))
        .succeeded();
    let files = files_in(&project.root);
    assert!(files["one.dxil"] == files["two.dxil"]);
    assert_eq!(registers(&files["one.dxil"]), "u0");
}

#[test]
fn it_preprocesses_and_lists_dependencies() {
    let project =
        Project::bare().with("a.hlsl", including("my v.h")).with("my v.h", "#define VALUE 42");
    project.run("compile -P a.hlsl -Fi a.txt");
    assert!(project.read("a.txt").contains("42"));
    project.run("compile a.hlsl -T cs_6_0 -Fo out.dxil -MD");
    assert_eq!(project.read("out.d"), "out.dxil: a.hlsl \\\n my\\ v.h\n");
    project.run("compile a.hlsl -T cs_6_0 -Fo out.dxil -MD -MF deps");
    assert_eq!(project.read("deps"), project.read("out.d"));
    assert_valid(&fs::read(project.path("out.dxil")).unwrap());
}

#[test]
fn an_error_writes_nothing() {
    let project = Project::bare().with("bad.hlsl", shader("missing")).with("a.hlsl", shader("1"));
    project.write("out.dxil", "before");
    for (flags, message) in [
        ("bad.hlsl -T cs_6_0", "bad.hlsl:3:"),
        ("a.hlsl -T cs_6_0 -E mian", "mian"),
        ("a.hlsl -T cs_6_0 -spirv", "the flag '-spirv' is not supported"),
        ("a.hlsl", "no target profile"),
        ("a.hlsl -T cs_5_0", "unknown profile 'cs_5_0'"),
        ("gone.hlsl -T cs_6_0", "gone.hlsl"),
        ("-T cs_6_0", "no input file"),
    ] {
        project.fail(&format!("compile {flags} -Fo out.dxil")).says(message);
        assert_eq!(project.read("out.dxil"), "before");
    }
    project.fail("compile a.hlsl -T cs_6_0 -Fo ./a.hlsl").says("is a source of this shader");
    project.fail("compile a.hlsl -T cs_6_0 -Fo no/folder.dxil").says("cannot write");
    assert_eq!(files_in(&project.root).len(), 3);
}

#[test]
fn warnings_can_be_denied_or_hidden() {
    let project = Project::bare().with("a.hlsl", shader("float2(id, 2)"));
    project.run("compile a.hlsl -T cs_6_0").says("warning: implicit truncation");
    project.fail("compile a.hlsl -T cs_6_0 -WX").says("error: implicit truncation");
    project.run("compile a.hlsl -T cs_6_0 -no-warnings").omits("warning");
    project.run("compile a.hlsl -T cs_6_0 -WX -Wno-conversion").omits("truncation");
}

#[test]
fn inspect_uses_the_packages_settings() {
    let project = Project::new("[package.metadata.hlsl]\ndefines = { SLOT = \"u7\" }");
    project.write("a.hlsl", shader("1").replace("result;", "result : register(SLOT);"));
    project.run("inspect a.hlsl").prints("result").prints("u7");
    project.run("inspect a.hlsl -DSLOT=u3").prints("u3");
    for line in ["inspect a.hlsl --json", "inspect --json a.hlsl"] {
        let data: serde_json::Value = serde_json::from_str(&project.run(line).stdout).unwrap();
        assert!(data.to_string().contains("\"result\""));
    }
}

#[test]
fn pasting_can_follow_fxc() {
    let project = Project::bare().with("a.hlsl", "#define N 3\n#define AT(n) u##n\nAT(N)");
    for (flag, pasted) in [("", "uN"), ("-flegacy-macro-expansion", "u3")] {
        project.run(&format!("compile -P a.hlsl {flag}"));
        assert!(project.read("a.i").contains(pasted));
    }
}
