//! The command line. The comments here are its help.

use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{ArgAction, Args, ColorChoice, Parser, Subcommand, ValueEnum};

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

/// Compile a crate's HLSL shaders to signed DXIL and Rust bindings
#[derive(Parser)]
#[command(name = "cargo-hlsl", bin_name = "cargo hlsl", version, styles = STYLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub display: Display,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile the shaders of a package or workspace into target/hlsl/<package>
    #[command(visible_alias = "b")]
    Build {
        #[command(flatten)]
        options: BuildOptions,
        /// Write to this folder instead, as for output that is checked in
        #[arg(long, value_name = "DIR")]
        out_dir: Option<PathBuf>,
        /// Write nothing, and fail if the output folder is out of date
        #[arg(long)]
        check: bool,
    },
    /// Report errors and warnings, and write no outputs
    #[command(visible_alias = "c")]
    Check {
        #[command(flatten)]
        options: BuildOptions,
        /// Print dxc's arguments for each entry point and variant, as a JSON list on each line
        #[arg(long)]
        commands: bool,
    },
    /// Build, and build again whenever a shader changes
    Watch {
        #[command(flatten)]
        options: BuildOptions,
        /// Write to this folder instead of target/hlsl/<package>
        #[arg(long, value_name = "DIR")]
        out_dir: Option<PathBuf>,
        /// Run a shell command after each good build
        #[arg(long, short = 'x', value_name = "COMMAND")]
        exec: Option<String>,
    },
    /// Remove the outputs, and the cache unless packages are named
    Clean {
        #[command(flatten)]
        packages: Packages,
        /// Remove what `build --out-dir` wrote to this folder
        #[arg(long, value_name = "DIR")]
        out_dir: Option<PathBuf>,
    },
    /// Compile one file, with dxc's flags
    #[command(after_help = flags_help())]
    Compile {
        /// The file and dxc's flags, as in `blur.hlsl -T cs_6_0 -Fo blur.dxil`
        #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_name = "ARGS")]
        args: Vec<String>,
    },
    /// Show a file's bindings, buffer layouts and signatures
    Inspect {
        /// The file, and any of dxc's flags on top of its package's settings
        #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_name = "ARGS")]
        args: Vec<String>,
        /// Print data instead of tables
        #[arg(long)]
        json: bool,
    },
    /// Create a package with a shader and a program that uses it
    New {
        /// The folder to create
        path: PathBuf,
        /// The package's name [default: the folder's]
        #[arg(long)]
        name: Option<String>,
        /// What to start from; d3d12 draws with Direct3D 12
        #[arg(long, default_value = "basic", value_parser = crate::new::template_names())]
        template: String,
    },
    /// Make `cargo build` compile an existing package's shaders
    Init {
        #[command(flatten)]
        packages: Packages,
    },
}

fn flags_help() -> String {
    format!("Flags:\n{}", hlsl_build::driver::flags_help())
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Package selection")]
pub struct Packages {
    /// Only this package
    #[arg(long, short, value_name = "NAME")]
    pub package: Vec<String>,
    /// Every package of the workspace
    #[arg(long, alias = "all")]
    pub workspace: bool,
    /// Leave this package out of --workspace
    #[arg(long, value_name = "NAME", requires = "workspace")]
    pub exclude: Vec<String>,
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Cargo's target directory
    #[arg(long, value_name = "DIR")]
    pub target_dir: Option<PathBuf>,
    /// Changes nothing, as no network is used and no lock file written
    #[arg(long, aliases = ["locked", "frozen"], hide = true, action = ArgAction::Count)]
    pub offline: u8,
}

#[derive(Args)]
pub struct BuildOptions {
    /// How many shaders to compile at once; a negative number is taken from the processors'
    #[arg(long, short, value_name = "N", allow_negative_numbers = true, value_parser = jobs)]
    pub jobs: Option<usize>,
    #[command(flatten)]
    pub packages: Packages,
}

fn jobs(text: &str) -> Result<usize, &'static str> {
    let processors = || std::thread::available_parallelism().map_or(1, usize::from);
    match text.parse::<isize>() {
        Ok(count @ 1..) => Ok(count.unsigned_abs()),
        Ok(count @ ..=-1) => Ok(processors().saturating_add_signed(count).max(1)),
        _ if text == "default" => Ok(processors()),
        _ => Err("expected a number other than 0"),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Display")]
pub struct Display {
    /// Say why each shader is rebuilt
    #[arg(long, short, global = true, action = ArgAction::Count, conflicts_with = "quiet")]
    pub verbose: u8,
    /// Print no status lines
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// When to use colour [default: CARGO_TERM_COLOR, or auto]
    #[arg(long, global = true, value_name = "WHEN")]
    pub color: Option<ColorChoice>,
    /// How to print errors and warnings
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
    JsonDiagnosticShort,
    JsonDiagnosticRenderedAnsi,
}
