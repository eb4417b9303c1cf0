//! The cache saves work, and never gives a stale or damaged result.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::support::*;

/// Two shaders that share a header, and one that does not.
fn project() -> Project {
    Project::new("[package.metadata.hlsl]\ninclude = [\"inc\"]\nhot-reload = true")
        .with("inc/value.hlsli", "#define VALUE 1\n")
        .with("shaders/a.hlsl", including("value.hlsli"))
        .with("shaders/b.hlsl", including("value.hlsli").replace("VALUE;", "VALUE + id;"))
        .with("shaders/c.hlsl", shader("7"))
}

fn cache_files(project: &Project) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(project.path("target/hlsl/.cache")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_what_changed_is_compiled_or_written() {
    let project = project();
    let time =
        |name| project.path("target/hlsl/demo").join(name).metadata().unwrap().modified().unwrap();
    project.build(3).says("a.hlsl: it is new");
    let before = ["c.main.dxil", "hlsl.rs", "manifest.json"].map(time);
    project.build(0).says("Fresh demo").omits("Dirty");
    project.write("inc/value.hlsli", "#define VALUE 2\n");
    project.build(2).says("shaders/a.hlsl: inc/value.hlsli changed").omits("c.hlsl");
    assert_eq!(["c.main.dxil", "hlsl.rs", "manifest.json"].map(time), before);
    project.write("inc/value.hlsli", "#define VALUE 1\n");
    project.build(0);
    project.assert_equals_clean_build();
}

#[test]
fn a_comment_compiles_nothing_and_moves_the_warnings() {
    let project = Project::new("").with("a.hlsl", shader("float2(id, 2)"));
    project.build(1).says("a.hlsl:3:");
    project.build(0).says("a.hlsl:3:").says("implicit truncation");
    project.write("a.hlsl", format!("// One.\n/* Two. */\n{}", shader("float2(id, 2)")));
    project.build(0).says("a.hlsl:5:");
    project.assert_equals_clean_build();
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = project();
    project.build(3);
    let path = project.path("inc/value.hlsli");
    let time = path.metadata().unwrap().modified().unwrap();
    project.write("inc/value.hlsli", "#define VALUE 3\n");
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    project.build(2);
    project.assert_equals_clean_build();
}

#[test]
fn a_new_include_shadows_an_old_one() {
    for name in ["shaders/value.hlsli", "shaders/VALUE.hlsli"] {
        let project = project();
        project.build(3);
        project.write(name, "#define VALUE 4\n");
        project.build(2).says("appeared");
        project.assert_equals_clean_build();
        project.build(0).says("Fresh");
        project.remove(name);
        project.build(0);
        project.assert_equals_clean_build();
    }
}

#[test]
fn a_deleted_shaders_outputs_go() {
    let project = project();
    project.build(3);
    project.remove("shaders/b.hlsl");
    project.build(0);
    project.assert_equals_clean_build();
    project.remove("shaders");
    project.run("build").says("no shaders were found");
    assert!(project.outputs().is_empty());
}

#[test]
fn damage_to_the_cache_or_the_outputs_is_repaired() {
    let (project, mut random) = (project(), fastrand::Rng::with_seed(1));
    project.build(3);
    let clean = project.outputs();
    for _ in 0..12 {
        let outputs = clean.keys().map(|name| project.path("target/hlsl/demo").join(name));
        let mut paths: Vec<_> = cache_files(&project).into_iter().chain(outputs).collect();
        paths.sort();
        for path in paths {
            let mut bytes = fs::read(&path).unwrap();
            let at = random.usize(..bytes.len().max(1));
            match random.u8(..6) {
                0 => bytes.truncate(at),
                1 if !bytes.is_empty() => bytes[at] ^= 1 << random.u8(..8),
                2 => bytes.extend([0; 9]),
                _ => continue,
            }
            fs::write(path, bytes).unwrap();
        }
        project.run("build");
        assert!(project.outputs() == clean);
    }
}

#[test]
fn a_killed_build_leaves_nothing_wrong() {
    let (project, mut random) = (project(), fastrand::Rng::with_seed(2));
    let start =
        |out: &str| project.command(&format!("build {out}")).stderr(Stdio::null()).spawn().unwrap();
    let began = Instant::now();
    start("").wait().unwrap();
    let whole = began.elapsed();
    for round in 0..12 {
        let out = if round % 2 == 0 { "" } else { "--out-dir gen" };
        project.write("inc/value.hlsli", format!("#define VALUE {round}\n"));
        project.write(&format!("shaders/new{round}.hlsl"), shader(&format!("id * {round}")));
        let mut build = start(out);
        std::thread::sleep(whole.mul_f64(0.3 + random.f64()));
        build.kill().unwrap();
        build.wait().unwrap();
        project.remove(&format!("shaders/new{round}.hlsl"));
        project.run(&format!("build {out}"));
        if out.is_empty() {
            project.assert_equals_clean_build();
        } else {
            assert_eq!(files_in(&project.path("gen")).len(), 5);
        }
    }
}

#[test]
fn builds_at_once_and_edits_during_them_end_well() {
    let project = project();
    for round in 0..4 {
        let lines = ["build", "build", "check", "build --out-dir gen"];
        let start = |line| project.command(line).stderr(Stdio::null()).spawn().unwrap();
        let mut builds = lines.map(start);
        let mut edit = 0;
        while builds.iter_mut().any(|build| build.try_wait().unwrap().is_none()) {
            edit += 1;
            project.write("inc/next", format!("#define VALUE {round}.{edit}\n"));
            project.rename("inc/next", "inc/value.hlsli");
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert!(builds.iter_mut().all(|build| build.wait().unwrap().success()));
        project.run("build");
        project.assert_equals_clean_build();
    }
}

/// A limit on the size of files fails writes part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let project = project();
    project.build(3);
    let good = project.outputs();
    project.write("inc/value.hlsli", "#define VALUE 5\n");
    let mut limited = project.program("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" build",
        env!("CARGO_BIN_EXE_cargo-hlsl"),
    ]);
    Run::of(&mut limited).failed().says("cannot write");
    assert!(project.outputs() == good);
    project.build(2);
    project.assert_equals_clean_build();
}

#[test]
fn a_cache_that_cannot_be_written_is_only_slow() {
    let project = project().with("file", "");
    for _ in 0..2 {
        Run::of(project.command("build").env("HLSL_CACHE_DIR", "file/cache"))
            .succeeded()
            .says("(3 compiled)");
    }
    project.assert_equals_clean_build();
}

#[test]
fn checkouts_share_a_cache() {
    let (first, second) = (project(), project());
    let build = |project: &Project| {
        Run::of(project.command("build").env("HLSL_CACHE_DIR", first.path("../cache")))
    };
    build(&first).succeeded().says("(3 compiled)");
    build(&second).succeeded().says("(0 compiled)");
    assert!(first.outputs() == second.outputs());
}

#[test]
fn the_cache_is_bounded() {
    let project = Project::new("").with("target/hlsl/.cache/mine.txt", "mine");
    for round in 0..4 {
        let values: Vec<_> = (0..100).map(|value| (round * 100 + value).to_string()).collect();
        let variants = format!("variants = {{ N = [{}] }}", values.join(", "));
        project
            .configure(&format!("[[package.metadata.hlsl.shader]]\npath = \"a.hlsl\"\n{variants}"));
        project.write("a.hlsl", shader("N * 0 * id"));
        Run::of(project.command("build").env("HLSL_CACHE_SIZE", "1")).succeeded();
        assert!(cache_files(&project).len() <= 2 + (1 << 20) / 4096);
    }
    assert_eq!(project.read("target/hlsl/.cache/mine.txt"), "mine");
    project.assert_equals_clean_build();
    Run::of(project.command("build").env("HLSL_CACHE_SIZE", "big"))
        .failed()
        .says("HLSL_CACHE_SIZE");
}
