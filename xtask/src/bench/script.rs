//! `hlsl_build::compile()`. A build script is built once for each profile, in a package with no
//! shaders, and then run on the crate as Cargo would run it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Bench;
use crate::measure::{Cost, built_file, measure};
use crate::{Result, checkout, run};

/// Each script's name in the table, and its program. They are kept for the next run, unless their
/// `first` builds are to be timed.
pub fn build_both(bench: &Bench, first: bool) -> Result<Vec<(&'static str, PathBuf)>> {
    let package = checkout().join("target/bench");
    if first {
        drop(fs::remove_dir_all(&package));
    }
    fs::create_dir_all(package.join("src"))?;
    let manifest = "[package]\nname = \"script\"\nedition = \"2024\"\n[workspace]\n\
                    [build-dependencies]\nhlsl-build.path = \"../../hlsl-build\"\n";
    fs::write(package.join("Cargo.toml"), manifest)?;
    fs::write(package.join("src/lib.rs"), "")?;
    fs::write(package.join("build.rs"), "fn main() { hlsl_build::compile(); }")?;
    fs::copy(checkout().join("Cargo.lock"), package.join("Cargo.lock"))?;
    let cargo = |command: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([command, "--quiet"])
            .current_dir(&package)
            .env("CARGO_TARGET_DIR", package.join("target"));
        // A released crate is never built incrementally, though one at a path would be.
        cargo.env("CARGO_INCREMENTAL", "0");
        cargo
    };
    run(&mut cargo("fetch"))?;
    let build = |name: &'static str| -> Result<_> {
        let cost = measure(&mut cargo("build"))?;
        if first {
            println!("first build for {name}: {:.0} s of CPU time", cost.cpu);
        }
        Ok((name, built_file(&mut cargo("build"), "custom-build")?))
    };
    let default = build("build.rs, Cargo's default profile")?;
    run(Command::new(&bench.binary).args(["init", "--quiet"]).current_dir(&package))?;
    Ok(vec![default, build("build.rs, the profile of `init`")?])
}

pub fn time(bench: &Bench, program: &Path) -> Result<Cost> {
    let mut command = Command::new(program);
    command.current_dir(&bench.package).env("CARGO_MANIFEST_DIR", &bench.package);
    command.env("OUT_DIR", bench.empty("out")?).env("HLSL_CACHE_DIR", bench.empty("cache")?);
    command.env("CARGO_PKG_NAME", "bench").env("TARGET", "host");
    command.env("NUM_JOBS", bench.threads.to_string());
    measure(&mut command)
}
