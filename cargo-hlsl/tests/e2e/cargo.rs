//! `new`, `init` and build scripts, under real Cargo. The packages share one target directory, so
//! that hlsl-build is compiled once.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::*;
use crate::watch::Watcher;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages")
}

/// Sets aside the profile that `new` and `init` write, which would take minutes to build.
pub fn cargo(project: &Project, line: &str) -> Command {
    let lock = project.path("Cargo.lock");
    if !lock.exists() {
        fs::copy(checkout().join("Cargo.lock"), lock).unwrap();
    }
    let mut command = project.program(env!("CARGO"));
    for setting in
        ["opt-level=0", "debug-assertions=true", "overflow-checks=true", "incremental=false"]
    {
        command.arg(format!("--config=profile.dev.build-override.{setting}"));
    }
    command
        .args(["--config=profile.dev.debug=false", "--config=profile.dev.incremental=false"])
        .args(line.split_whitespace());
    command.env("CARGO_TARGET_DIR", shared_target());
    command
}

fn subcommand(project: &Project, line: &str) -> Command {
    let mut command = project.command(line);
    command.env("CARGO_TARGET_DIR", shared_target());
    command
}

#[test]
fn a_new_package_runs_and_reloads() {
    let project = Project::bare();
    project.remove("");
    let mut new = project.command("new demo --name fresh");
    Run::of(new.current_dir(project.root.parent().unwrap())).succeeded().says("Created `fresh`");
    assert!(
        project
            .read("Cargo.toml")
            .contains("hot-reload = true\n\n[profile.dev.build-override]\nopt-level = 3")
    );
    Run::of(&mut cargo(&project, "run")).succeeded().omits("warning").prints("image is at u0");

    let _watcher = Watcher::start(&mut subcommand(&project, "watch"));
    let mut program = project.program(shared_target().join("debug/fresh"));
    let mut program = program.arg("--live").stdout(Stdio::piped()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stdout = BufReader::new(program.stdout.take().unwrap());
    std::thread::spawn(move || {
        stdout.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let mut lines =
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok());
    let mut edit = |from: &str, to: &str, answer: &str| {
        project.write("shaders/fade.hlsl", project.read("shaders/fade.hlsl").replace(from, to));
        lines.any(|line| line.contains(answer))
    };
    let answers = [
        edit("color, 1", "color, 0.5", "reloaded"),
        edit("float3 color", "float pad; float3 color", "rebuild"),
    ];
    program.kill().unwrap();
    program.wait().unwrap();
    assert_eq!(answers, [true, true]);
    assert_eq!(files_in(&shared_target().join("hlsl/fresh")).len(), 5);

    let mut again = project.command("new .");
    assert!(!again.output().unwrap().status.success());
    assert!(project.read("shaders/fade.hlsl").contains("float pad"));
}

#[test]
fn the_bundled_example_runs() {
    let (project, example) = (Project::bare(), checkout().join("examples/blur"));
    for folder in ["src", "shaders"] {
        files_in(&example.join(folder))
            .iter()
            .for_each(|(name, text)| project.write(&format!("{folder}/{name}"), text));
    }
    let manifest = fs::read_to_string(example.join("Cargo.toml")).unwrap();
    let path = format!("'{}'", checkout().join("hlsl-build").display());
    project.write("Cargo.toml", manifest.replace("\"../../hlsl-build\"", &path));
    fs::copy(example.join("build.rs"), project.path("build.rs")).unwrap();
    Run::of(&mut cargo(&project, "run")).succeeded().omits("warning").prints("glow is at t1");
    Run::of(&mut subcommand(&project, "build")).succeeded().says("2 shaders (0 compiled)");
    assert_eq!(files_in(&shared_target().join("hlsl/blur")).len(), 7);
}

#[test]
fn init_keeps_what_is_there() {
    let manifest = "# Mine.\r\n[package]\r\nname    = 'demo'  # aligned\r\nedition = '2024'\r\n\
                    build = 'tools/script.rs'\r\n\r\n[profile.release.build-override]\r\nopt-level = 1\r\n";
    let script = "fn main() {\r\n\tother();\r\n}\r\nfn other() {}\r\n";
    let project = Project::new("").with("Cargo.toml", manifest).with("tools/script.rs", script);
    project.run("init");
    let (edited, after) = (project.read("Cargo.toml"), files_in(&project.root));
    assert!(manifest.split_inclusive('\n').all(|line| edited.contains(line)), "{edited}");
    assert!(edited.contains("[build-dependencies]\r\nhlsl-build = "), "{edited}");
    assert_eq!(edited.matches("opt-level").count(), 2);
    assert_eq!(
        project.read("tools/script.rs"),
        script.replace("\tother", "\thlsl_build::compile();\r\n\tother")
    );
    project.run("init").omits("Adding");
    assert!(files_in(&project.root) == after);

    let broken = Project::new("").with("build.rs", "fn main( {");
    broken.fail("init").says("cannot edit");
    assert_eq!(broken.read("Cargo.toml"), format!("{PACKAGE}\n"));
}

#[test]
fn a_build_script_reruns_when_it_must_and_only_then() {
    let main = "mod shaders { include!(concat!(env!(\"OUT_DIR\"), \"/hlsl.rs\")); }\n\
                fn main() { println!(\"{:?}\", shaders::a::MAIN.groups([64, 1, 1])); }";
    let project = Project::bare()
        .with("src/main.rs", main)
        .with("../inc/v.h", "#define VALUE 1\n#define N 8");
    let metadata = "[package.metadata.hlsl]\ninclude = ['absent', '../inc']\n";
    project.write("Cargo.toml", PACKAGE.replace("demo", "rerun") + metadata);
    project.write(
        "shaders/a.hlsl",
        including("v.h")
            .replace("(8,", "(N * SCALE,")
            .replace("#incl", "#ifndef SCALE\n#define SCALE 1\n#endif\n#incl"),
    );
    project.run("init");
    let run = || Run::of(&mut cargo(&project, "run -v"));
    run().succeeded().prints("[8, 1, 1]");
    run().succeeded().says("Fresh rerun");
    project.write("../inc/v.h", "#define VALUE 1\n#define N 16");
    run().succeeded().prints("[4, 1, 1]");
    project.write("shaders/v.h", "#define VALUE 1\n#define N 32");
    run().succeeded().prints("[2, 1, 1]");
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml").replace("include =", "defines.SCALE = 2\ninclude ="),
    );
    run().succeeded().prints("[1, 1, 1]");

    project.write("shaders/new/b.hlsl", shader("float2(id, 2)") + "\n#warning cargo::error=text\n");
    run().succeeded().says("implicit truncation").says("shaders/new/b.hlsl:3:");
    run().succeeded().says("Fresh rerun").says("implicit truncation");
    project.write("shaders/new/b.hlsl", shader("nope"));
    let failed =
        run().says("shaders/new/b.hlsl:3:").says("undeclared identifier 'nope'").omits("panicked");
    assert_eq!(failed.stdout, "");
}

/// As on docs.rs. Nothing can be made below a file, whoever runs the test.
#[test]
fn a_build_needs_to_write_only_its_out_dir() {
    let project = Project::new("").with("a.hlsl", shader("N")).with("target", "a file");
    let builder =
        hlsl_build::Builder::new().package_dir(&project.root).out_dir(project.path("../out"));
    let error = builder.clone().try_compile().unwrap_err().to_string();
    assert!(error.contains("undeclared identifier 'N'"), "{error}");
    assert_eq!(builder.define("N", 2).try_compile().unwrap().compiled, 1);
    assert_eq!(files_in(&project.path("../out")).len(), 3);
}
