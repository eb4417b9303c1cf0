//! `build`, `check` and `clean`: which shaders are found, and what is written.

use std::fs;

use crate::support::*;

const MESH: &str = "float4 VSMain(float4 at : POSITION) : SV_Position { return at; }
float4 PSMain() : SV_Target { return 1; }";

#[test]
fn shaders_are_found_without_metadata() {
    let project = Project::new("")
        .with("shaders/mesh.hlsl", MESH)
        .with("shaders/post/BlurPS.HLSL", "float4 main() : SV_Target { return 0; }")
        .with("shaders/fill.hlsl", format!("#define SCALE 2\n{}", including("common.hlsl")))
        .with("shaders/common.hlsl", "static const float VALUE = SCALE;")
        .with("shaders/.fill.hlsl", "an editor's copy")
        .with("target/old.hlsl", "not HLSL")
        .with("other/Cargo.toml", "")
        .with("other/theirs.hlsl", "not HLSL");
    project.run("build").says("Compiling demo v0.1.0").says("Finished 3 shaders");
    let names = ["BlurPS.main.dxil", "fill.main.dxil", "mesh.PSMain.dxil", "mesh.VSMain.dxil"];
    assert_eq!(project.containers(), names);
    assert!(project.read("target/hlsl/demo/hlsl.rs").contains("pub mod blur_ps"));
    let manifest: serde_json::Value =
        serde_json::from_str(&project.read("target/hlsl/demo/manifest.json")).unwrap();
    let expected = serde_json::json!({
        "module": "fill", "source": "shaders/fill.hlsl", "entry": "main", "profile": "cs_6_0",
        "variant": {}, "file": "fill.main.dxil",
    });
    assert_eq!(manifest["shaders"][0], expected);
    assert_eq!(project.run("build -q").stderr, "");
}

#[test]
fn files_of_one_name_get_their_own_outputs() {
    let project = Project::new("").with("a/x.hlsl", shader("1")).with("b/X.hlsl", shader("2"));
    project.write("aux.hlsl", shader("3"));
    project.build(3);
    let names: std::collections::BTreeSet<_> =
        project.containers().iter().map(|it| it.to_lowercase()).collect();
    assert_eq!(names.len(), 3);
    assert!(names.contains("aux_.main.dxil"), "Windows has a device called aux");
}

#[test]
fn every_files_errors_are_reported_and_the_outputs_stay() {
    let project = Project::new("").with("a.hlsl", shader("1")).with("b.hlsl", shader("2"));
    project.build(2);
    let good = project.outputs();
    project.write("a.hlsl", shader("1 +"));
    project.write("b.hlsl", including("gone.hlsli"));
    project.write("c.hlsl", shader("3"));
    project.write("d.hlsl", "void main() {}");
    for _ in 0..2 {
        let run = project.fail("build").says("a.hlsl:3:").says("b.hlsl:1:").says("d.hlsl:1:");
        run.says("could not build the shaders of `demo` due to 3 previous errors");
        assert!(project.outputs() == good);
    }
}

#[test]
fn a_headers_error_is_reported_once() {
    let project = Project::new("").with("h.hlsli", "#define VALUE 1\nfloat f() { return nope; }");
    project.write("a.hlsl", including("h.hlsli"));
    project.write("b.hlsl", including("h.hlsli").replace("8, 1", "4, 1"));
    assert_eq!(project.fail("build").stderr.matches("'nope'").count(), 1);
}

#[test]
fn a_file_may_read_its_own_stage() {
    let text = "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE\n#define VALUE 5\n#else\n\
                #define VALUE 6\n#endif\n";
    let project = Project::new("").with("a.hlsl", text.to_owned() + &shader("VALUE"));
    project.write("b.hlsl", shader("5"));
    project.run("build");
    assert!(project.outputs()["a.main.dxil"] == project.outputs()["b.main.dxil"]);
    project.write("mesh.hlsl", text.to_owned() + &MESH.replace("return 1", "return VALUE"));
    project.fail("build").says("has entry points of several stages");
}

#[test]
fn packages_are_chosen_as_cargo_chooses_them() {
    let workspace = "[workspace]\nmembers = [\"one\", \"two\", \"plain\"]\nresolver = \"3\"\n\
                     [workspace.metadata.hlsl]\ninclude = [\"common\"]\ndefines = { N = 1 }\n";
    let project =
        Project::bare().with("Cargo.toml", workspace).with("common/v.h", "#define VALUE N");
    for name in ["one", "two", "plain"] {
        project.write(&format!("{name}/Cargo.toml"), PACKAGE.replace("demo", name));
        project.write(&format!("{name}/src/lib.rs"), "");
    }
    project.write("one/a.hlsl", including("v.h"));
    project.write("two/a.hlsl", including("v.h"));
    project.write("two/Cargo.toml", project.read("two/Cargo.toml") + "metadata.hlsl.defines.N = 2");
    project.run("build -p one -j 1").says("Compiling one").omits("two");
    project.run("build --manifest-path two/Cargo.toml").says("Compiling two").omits("one");
    project.run("build --workspace --exclude one").says("1 shader (0 compiled)");
    project.run("build").says("2 shaders (0 compiled)");
    project.fail("build -p tow").says("did you mean `two`?");
    let outputs = files_in(&project.path("target/hlsl"));
    assert!(outputs["one/a.main.dxil"] != outputs["two/a.main.dxil"]);
    assert!(!project.path("target/hlsl/plain").exists());
}

#[test]
fn checked_in_output_is_compared() {
    let project = Project::new("").with("a.hlsl", shader("1")).with("gen/notes.txt", "mine");
    project.fail("build --out-dir gen --check").says("is out of date");
    project.run("build --out-dir gen");
    project.run("build --out-dir gen --check");
    for name in ["gen/hlsl.rs", "gen/manifest.json"] {
        project.write(name, project.read(name).replace('\n', "\r\n"));
    }
    project.run("build --out-dir gen --check");
    let before = files_in(&project.path("gen"));
    project.rename("a.hlsl", "b.hlsl");
    project.fail("build --out-dir gen --check").says("b.main.dxil").says("a.main.dxil");
    assert!(files_in(&project.path("gen")) == before);
    project.run("build --out-dir gen");
    let names: Vec<_> = files_in(&project.path("gen")).into_keys().collect();
    assert_eq!(names, ["b.main.dxil", "hlsl.rs", "manifest.json", "notes.txt"]);
}

#[test]
fn files_that_are_not_ours_are_left_alone() {
    for name in ["hlsl.rs", "manifest.json", "a.main.dxil"] {
        let project =
            Project::new("").with("a.hlsl", shader("1")).with(&format!("gen/{name}"), "mine");
        project.fail("build --out-dir gen").says(&format!("{name}' is in the way"));
        project.run("clean --out-dir gen");
        assert!(files_in(&project.path("gen")) == Outputs::from([(name.into(), b"mine".into())]));
    }
}

#[test]
fn check_writes_nothing_and_clean_removes_what_build_wrote() {
    let project = Project::new("").with("a.hlsl", shader("1"));
    project.run("check").says("Checking demo").says("(1 compiled)");
    assert!(project.outputs().is_empty());
    project.build(0);
    project.write("target/hlsl/demo/mine.dxil", "mine");
    project.write("target/hlsl/.cache/mine.txt", "mine");
    project.run("clean").says("Removed");
    assert_eq!(project.containers(), ["mine.dxil"]);
    assert_eq!(fs::read_dir(project.path("target/hlsl/.cache")).unwrap().count(), 1);
    project.build(1);
}

#[test]
fn output_depends_on_neither_threads_nor_paths() {
    let [one, other] = ["-j 1", "-j 4"].map(|jobs| {
        let project =
            Project::new("").with("shaders/mesh.hlsl", MESH).with("v.h", "#define VALUE id");
        (0..8).for_each(|n| {
            project.write(&format!("s{n}.hlsl"), including("v.h").replace('8', &format!("1{n}")))
        });
        project.run(&format!("build {jobs}"));
        project.outputs()
    });
    assert!(one == other);
}

/// No shader is known to make the compiler panic, so an observer does it, from within the job.
#[test]
fn a_panic_is_our_bug_and_stops_no_other_shader() {
    use hlsl_build::driver::{Compiler, Event, Goal, Layout, Store};
    let project = Project::new("").with("a.hlsl", shader("1")).with("b.hlsl", shader("2"));
    project.write("c.hlsl", shader("3"));
    let (root, target) = (project.root.clone(), project.path("target"));
    let cache = Layout::default_cache(&target);
    let layout = Layout { root, name: "demo".into(), build: target.clone(), target, out_dir: None };
    let mut compiler =
        Compiler::new(Store::from_environment(Some(&cache), cache.clone()).unwrap(), Some(2));
    let outcome = compiler.build(&layout, &[], Goal::Write, &|event| {
        assert!(!matches!(event, Event::Compiling { path } if path.ends_with("b.hlsl")), "boom");
    });
    compiler.save();
    let [report] = &outcome.reports[..] else { panic!("{:?}", outcome.reports) };
    let text = report.render(false);
    assert!(text.contains("b.hlsl': boom") && text.contains("a bug in cargo-hlsl"), "{text}");
    project.build(1).omits("a.hlsl").omits("c.hlsl");
    project.assert_equals_clean_build();
}
