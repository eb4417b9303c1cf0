//! The project's chores: `cargo xtask COMMAND`.

mod setup;

use std::path::Path;
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask COMMAND

  setup          install what the tests need
  test [ARGS]    set up, then run every test; ARGS go to `cargo test`";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((command, [])) if command == "setup" => setup::setup(),
        Some((command, rest)) if command == "test" => test(rest),
        _ => Err(USAGE.into()),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn test(arguments: &[String]) -> Result {
    setup::setup()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    run(Command::new(env!("CARGO")).args(["test", "--workspace"]).args(arguments).current_dir(root))
}

fn run(command: &mut Command) -> Result {
    let status = command.status().map_err(|error| format!("{command:?}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?}: {status}").into()) }
}
