//! `hlsl_build::compile()`. A build script is built once for each profile, in a package with no
//! shaders, and then run on the crate as Cargo would run it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Bench, Cost, built_file, checkout, measure};
use crate::{Result, run};

/// Each script's name in the table, and its program.
pub fn build_both(bench: &Bench) -> Result<Vec<(&'static str, PathBuf)>> {
    let package = bench.empty("script")?;
    fs::write(
        package.join("Cargo.toml"),
        "[package]\nname = \"script\"\nedition = \"2024\"\n[workspace]\n",
    )?;
    fs::create_dir(package.join("src"))?;
    fs::write(package.join("src/lib.rs"), "")?;
    fs::copy(checkout().join("Cargo.lock"), package.join("Cargo.lock"))?;
    let cargo = |words: &str| {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(words.split(' '))
            .current_dir(&package)
            .env("CARGO_TARGET_DIR", package.join("target"));
        command
    };
    run(cargo("add --quiet --build --path").arg(checkout().join("hlsl-build")))?;
    fs::write(package.join("build.rs"), "fn main() { hlsl_build::compile(); }")?;
    run(&mut cargo("fetch --quiet"))?;
    let build = |name: &'static str| -> Result<_> {
        // A released crate is never built incrementally, though one at a path would be.
        let cost = measure(cargo("build").env("CARGO_INCREMENTAL", "0"))?;
        println!("first build for {name}: {:.0} s of CPU time", cost.cpu);
        Ok((
            name,
            built_file(cargo("build --quiet").env("CARGO_INCREMENTAL", "0"), "custom-build")?,
        ))
    };
    let default = build("build.rs, Cargo's default profile")?;
    run(Command::new(&bench.binary).args(["init", "--quiet"]).current_dir(&package))?;
    Ok(vec![default, build("build.rs, the profile of `init`")?])
}

pub fn time(bench: &Bench, program: &Path) -> Result<Cost> {
    let mut command = Command::new(program);
    command.current_dir(&bench.package).env("CARGO_MANIFEST_DIR", &bench.package);
    command.env("OUT_DIR", bench.empty("out")?).env("HLSL_CACHE_DIR", bench.empty("cache")?);
    command.env("TARGET", "host").env("NUM_JOBS", bench.threads.to_string());
    measure(&mut command)
}
