//! The project's chores: `cargo xtask COMMAND`.

mod bench;
mod growth;
mod measure;
mod setup;
mod ship;

use std::path::Path;
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask COMMAND

  setup          install what the tests need
  test [ARGS]    set up, then run every test; ARGS go to `cargo test`
  random ARGS    run random programs against DXC; without ARGS it says how
  bench CRATE    time a crate of shaders beside DXC; without CRATE, list the options
  growth         time inputs of many shapes at two sizes; --help lists the options
  ship           install the last commit from git and from its .crate files, and try both";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((command, [])) if command == "setup" => setup::setup(),
        Some((command, rest)) if command == "test" => test(rest),
        Some((command, rest)) if command == "random" => random(rest),
        Some((command, rest)) if command == "bench" => bench::bench(rest),
        Some((command, rest)) if command == "growth" => growth::growth(rest),
        Some((command, [])) if command == "ship" => ship::ship(),
        _ => Err(USAGE.into()),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn test(arguments: &[String]) -> Result {
    setup::setup()?;
    run(cargo().args(["test", "--workspace"]).args(arguments))
}

fn random(arguments: &[String]) -> Result {
    setup::setup()?;
    run(cargo()
        .args(["run", "--quiet", "-p", "hlsl-tests", "--bin", "random", "--"])
        .args(arguments))
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(checkout());
    command
}

fn run(command: &mut Command) -> Result {
    let status = command.status().map_err(|error| format!("{command:?}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?}: {status}").into()) }
}
