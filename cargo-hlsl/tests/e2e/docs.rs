//! The manual's examples. A block that opens with a comment naming a file is that file, and the
//! `toml` blocks together are Cargo.toml.

use crate::cargo::{cargo, checkout};
use crate::support::*;

fn project_of(page: &str) -> Project {
    let text = std::fs::read_to_string(checkout().join("docs").join(page)).unwrap();
    let (project, mut manifest) =
        (Project::bare(), PACKAGE.replace("demo", page.trim_end_matches(".md")));
    for block in text.split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        let name = code.lines().next().and_then(|line| line.strip_prefix("// "));
        match (language.trim(), name) {
            ("toml", _) => manifest += code,
            ("hlsl" | "rust", Some(name)) => project.write(name, code),
            ("hlsl" | "rust", None) => panic!("{page} has code that names no file:\n{code}"),
            _ => {}
        }
    }
    let dependency =
        format!("hlsl-build = {{ path = '{}' }}", checkout().join("hlsl-build").display());
    project.with("Cargo.toml", manifest.replace("hlsl-build = \"0.1\"", &dependency))
}

#[test]
fn getting_started_runs() {
    let project = project_of("getting-started.md");
    Run::of(&mut cargo(&project, "run")).succeeded().omits("warning").prints("u0 [240, 135, 1]");
    project.run("build");
    assert!(!files_in(&project.path("target/hlsl/getting-started")).is_empty());
}

#[test]
fn moving_from_dxc_runs() {
    let project = project_of("moving-from-dxc.md");
    Run::of(&mut cargo(&project, "run")).succeeded().omits("warning").prints("DXBC DXBC");
}

#[test]
fn the_configuration_builds() {
    let project = project_of("configuration.md").with("src/lib.rs", "");
    project.run("build").omits("warning");
    assert!(files_in(&project.path("target/hlsl/configuration")).len() > 4);
}

#[test]
fn every_flag_and_command_is_in_the_manual() {
    let text = std::fs::read_to_string(checkout().join("docs/commands.md")).unwrap();
    let help = Project::bare().run("compile --help").stdout;
    let flags =
        help.split_once("Flags:").unwrap().1.lines().filter_map(|it| it.split_whitespace().next());
    let commands = ["build", "check", "watch", "clean", "compile", "inspect", "new", "init"];
    for word in flags.chain(commands) {
        assert!(text.contains(&format!("`{word}")), "docs/commands.md lacks {word}");
    }
}
