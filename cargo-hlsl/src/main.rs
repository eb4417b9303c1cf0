//! `cargo hlsl`: flags, status lines and watching. The work is hlsl-build's.

mod build;
mod cli;
mod init;
mod json;
mod new;
mod shell;
mod watch;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command};
use hlsl_build::Report;
use hlsl_build::driver::{self, CommandOutput, Goal};
use shell::Shell;

/// `Ok(false)` is a failure that has been reported.
type Result<T = bool> = std::result::Result<T, Box<Report>>;

fn main() -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Cargo passes the subcommand's own name first.
    if words.get(1).is_some_and(|word| word == "hlsl") {
        words.remove(1);
    }
    let cli = Cli::parse_from(words);
    let shell = Shell::new(&cli.display);
    let succeeded = run(cli.command, &shell).unwrap_or_else(|error| {
        shell.report(&error);
        false
    });
    ExitCode::from(u8::from(!succeeded))
}

fn run(command: Command, shell: &Shell) -> Result {
    match command {
        Command::Build { options, out_dir, check } => {
            let goal = if check { Goal::Compare } else { Goal::Write };
            build::build(&options, out_dir.as_deref(), goal, shell)
        }
        Command::Check { options, commands } => {
            build::build(&options, None, if commands { Goal::Commands } else { Goal::Check }, shell)
        }
        Command::Watch { options, out_dir, exec } => {
            watch::watch(&options, out_dir.as_deref(), exec, shell)
        }
        Command::Clean { packages, out_dir } => build::clean(&packages, out_dir.as_deref(), shell),
        Command::Compile { args } => Ok(show(&driver::run_command(&args), shell)),
        Command::Inspect { mut args, json } => {
            let late_json = args.extract_if(.., |word| word == "--json").count() > 0;
            Ok(show(&driver::inspect(&args, json || late_json), shell))
        }
        Command::New { path, name, template } => new::new(&path, name, &template, shell),
        Command::Init { packages } => init::init(&packages, shell),
    }
}

fn show(output: &CommandOutput, shell: &Shell) -> bool {
    output.reports.iter().for_each(|report| shell.report(report));
    shell.output(&output.stdout);
    !output.reports.iter().any(Report::is_error)
}
