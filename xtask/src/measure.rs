//! What the benchmarks share: their options, the binary, and the cost of a command.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::{Result, checkout, run};

/// Seconds, and bytes of peak memory.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub memory: u64,
}

/// The value of each of `names`. `None` if the words hold anything else.
pub fn options<'a, const N: usize>(
    words: &'a [String],
    names: [&str; N],
) -> Option<[Option<&'a str>; N]> {
    let is_known = |pair: &[String]| pair.len() == 2 && names.contains(&&*pair[0]);
    let value = |name| words.chunks(2).find(|pair| pair[0] == name).map(|pair| &*pair[1]);
    words.chunks(2).all(is_known).then(|| names.map(value))
}

/// Whether an option's list of names, separated by commas, has `name`. No list stands for all.
pub fn selects(list: Option<&str>, name: &str) -> bool {
    list.is_none_or(|list| list.split(',').any(|it| it == name))
}

/// What a command and its children cost.
pub fn measure(command: &mut Command) -> Result<Cost> {
    let started = Instant::now();
    let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    if !used.status.success() {
        run(command.stderr(Stdio::inherit()))?;
        return Err(format!("{command:?} failed once").into());
    }
    let (wall, cpu) = (started.elapsed(), used.rusage.utime + used.rusage.stime);
    Ok(Cost { wall: wall.as_secs_f64(), cpu: cpu.as_secs_f64(), memory: used.rusage.maxrss })
}

/// Compiles the `hlsl.rs` in a folder as a debug build would.
pub fn rustc(folder: &Path) -> Command {
    let mut command = Command::new("rustc");
    command.args(["hlsl.rs", "--edition=2024", "--crate-type=lib"]).current_dir(folder);
    command
}

/// The one at `path`, or else a new release build.
pub fn chosen_binary(path: Option<&str>) -> Result<PathBuf> {
    if let Some(path) = path {
        return Ok(std::path::absolute(path)?);
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "-p", "cargo-hlsl"]).current_dir(checkout());
    built_file(&mut cargo, "bin")
}

/// Runs a Cargo build, and returns the last file that it gives for a kind of target.
pub fn built_file(cargo: &mut Command, kind: &str) -> Result<PathBuf> {
    let output =
        cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()).output()?;
    let text = String::from_utf8(output.stdout)?;
    let mut messages =
        text.lines().rev().filter_map(|it| serde_json::from_str::<serde_json::Value>(it).ok());
    let artifact =
        messages.find(|it| it["target"]["kind"][0] == kind).filter(|_| output.status.success());
    let file = artifact.and_then(|it| Some(it["filenames"][0].as_str()?.into()));
    file.ok_or_else(|| format!("{cargo:?} failed").into())
}
