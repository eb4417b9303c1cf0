//! The driver as a build script sees it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use hlsl_syntax::Report;

use crate::cache::Store;
use crate::config::Config;
use crate::dxc::Dxc;
use crate::project::{Compiler, Goal, Layout, Outcome, Sources};
use crate::report;

/// Compiles a package's shaders, with settings on top of those in its Cargo.toml.
///
/// ```no_run
/// hlsl_build::Builder::new()
///     .include("../engine/shaders")
///     .define("DEBUG_VIEWS", u8::from(std::env::var("PROFILE").unwrap() == "debug"))
///     .compile();
/// ```
///
/// `cargo hlsl` cannot see what is set here, so prefer Cargo.toml for what never changes. A
/// `[[package.metadata.hlsl.shader]]` table still has the last word on its own files.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    args: Vec<String>,
    package_dir: Option<PathBuf>,
    out_dir: Option<PathBuf>,
    cache_dir: Option<PathBuf>,
    jobs: Option<usize>,
}

/// What a build that succeeded did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// Those of cached shaders too.
    pub warnings: Vec<Report>,
    /// How many shaders and variants were compiled, and not found in the cache.
    pub compiled: usize,
}

/// Why a build failed. It displays as the diagnostics that a terminal shows.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    /// The errors and warnings of every shader.
    pub reports: Vec<Report>,
}

impl Builder {
    /// Starts with the settings of Cargo.toml alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Defines a macro for every shader.
    pub fn define(self, name: &str, value: impl fmt::Display) -> Self {
        self.args(["-D".to_owned(), format!("{name}={value}")])
    }

    /// Searches one more folder for includes. A relative path starts from the package.
    pub fn include(self, folder: impl AsRef<Path>) -> Self {
        self.args(["-I".to_owned(), folder.as_ref().display().to_string()])
    }

    /// Adds dxc's flags, as the `args` key does.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// The folder of the Cargo.toml to read, in place of `CARGO_MANIFEST_DIR`.
    pub fn package_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.package_dir = Some(folder.into());
        self
    }

    /// Where `hlsl.rs` and the containers go, in place of `OUT_DIR`.
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out_dir = Some(folder.into());
        self
    }

    /// Where the cache is, in place of `HLSL_CACHE_DIR` or Cargo's target directory.
    pub fn cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(folder.into());
        self
    }

    /// The most shaders to compile at once. Cargo's own limit holds too.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// Compiles, and hands warnings to Cargo. An error is printed and ends the build script.
    pub fn compile(self) {
        match self.try_compile() {
            Ok(built) => {
                let text: String = built.warnings.iter().map(|it| it.render(false)).collect();
                for line in text.split(['\n', '\r']).filter(|line| !line.is_empty()) {
                    println!("cargo::warning={}", line.strip_prefix("warning: ").unwrap_or(line));
                }
            }
            Err(error) => {
                eprint!("{error}");
                std::process::exit(1);
            }
        }
    }

    /// Compiles, and leaves the diagnostics to the caller.
    ///
    /// In a build script it tells Cargo when to run the script again.
    ///
    /// # Errors
    ///
    /// If a shader or a setting has an error, or the outputs cannot be written. The outputs of the
    /// last good build are then left as they were.
    pub fn try_compile(self) -> Result<Built, Error> {
        let script = Script::from_environment();
        let (layout, store) =
            self.prepare(script.as_ref()).map_err(|it| Error { reports: vec![*it] })?;
        let jobs = self.jobs.or(script.as_ref().and_then(|script| script.jobs));
        let mut compiler = Compiler::new(store, jobs);
        let mut outcome = compiler.build(&layout, &self.args, Goal::Script, &|_| ());
        if outcome.hot_reload && !self.args.is_empty() {
            outcome.hot_reload = false;
            let message = "hot reload is off: the watcher cannot see the settings in build.rs";
            outcome.reports.push(Report::warning(message).with_help("move them to Cargo.toml"));
        }
        compiler.save();
        if script.is_some() && !outcome.failed() {
            tell_cargo(&layout, compiler.cache_folder(), &outcome);
        }
        let reports = outcome.reports.iter().map(|it| report::relative_to(it, &layout.root));
        match outcome.failed() {
            true => Err(Error { reports: reports.collect() }),
            false => Ok(Built { warnings: reports.collect(), compiled: outcome.compiled }),
        }
    }

    fn prepare(&self, script: Option<&Script>) -> Result<(Layout, Store), Box<Report>> {
        let folder = |given: &Option<PathBuf>, variable: &str, method: &str| {
            let folder = given.clone().or(env::var_os(variable).map(PathBuf::from));
            let folder = folder.ok_or_else(|| {
                let help = format!("call this from build.rs, or give `Builder::{method}`");
                report::error(&format!("{variable} is not set\n{help}"))
            })?;
            std::path::absolute(&folder).map_err(|it| Box::new(report::io("find", &folder, &it)))
        };
        let root = folder(&self.package_dir, "CARGO_MANIFEST_DIR", "package_dir")?;
        let out_dir = folder(&self.out_dir, "OUT_DIR", "out_dir")?;
        let build = script.map_or_else(|| root.join("target"), Script::build_directory);
        let store =
            Store::from_environment(self.cache_dir.as_deref(), Layout::default_cache(&build))?;
        let name = match script.filter(|_| self.package_dir.is_none()) {
            Some(script) => script.package.clone(),
            None => Config::load(&root, &[]).package_name,
        };
        Ok((Layout { root, name, target: build.clone(), build, out_dir: Some(out_dir) }, store))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reports.iter().try_for_each(|report| f.write_str(&report.render(false)))
    }
}

/// As [`fmt::Display`], since `unwrap` and a `main` that returns the error show this.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// What Cargo tells a build script.
struct Script {
    package: String,
    out_dir: PathBuf,
    target: String,
    jobs: Option<usize>,
}

impl Script {
    fn from_environment() -> Option<Self> {
        Some(Self {
            package: env::var("CARGO_PKG_NAME").ok()?,
            out_dir: env::var_os("OUT_DIR")?.into(),
            target: env::var("TARGET").ok()?,
            jobs: env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()),
        })
    }

    /// `OUT_DIR` lies in `<directory>/[<target>/]<profile>/build`. Where it does not, as under
    /// another build system, it serves itself.
    fn build_directory(&self) -> PathBuf {
        let build = self.out_dir.ancestors().skip(2).take(2).find(|it| it.ends_with("build"));
        let folder = build.and_then(|build| build.parent()?.parent());
        let folder =
            folder.map(|it| it.parent().filter(|_| it.ends_with(&self.target)).unwrap_or(it));
        folder.unwrap_or(&self.out_dir).to_owned()
    }
}

fn tell_cargo(layout: &Layout, cache: &Path, outcome: &Outcome) {
    let cache = std::path::absolute(cache).unwrap_or_default();
    let (output, target) = (layout.output(), layout.root.join("target"));
    for path in
        watched_paths(&layout.root, &outcome.sources, &[&layout.build, &output, &cache, &target])
    {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    if outcome.uses_dxc {
        println!("cargo::rerun-if-env-changed={}", Dxc::VARIABLE);
    }
    if outcome.hot_reload && fits_a_line(&layout.reload()) {
        println!("cargo::rustc-env=HLSL_RELOAD_DIR={}", layout.reload().display());
    }
}

/// Cargo reads a directive up to the end of its line, and trims it.
fn fits_a_line(path: &Path) -> bool {
    path.to_str().is_some_and(|text| !text.contains(['\n', '\r']) && text.trim() == text)
}

/// The files that were read, and the folders where a new file would matter. Cargo reruns a script
/// in every build if one is missing, or holds any of what builds write to.
fn watched_paths<'a>(root: &'a Path, sources: &'a Sources, written: &[&Path]) -> Vec<&'a Path> {
    let in_package = |file: &'a PathBuf| {
        let top = file.ancestors().skip(1).find(|folder| folder.parent() == Some(root));
        top.or(file.parent()).filter(|_| file.starts_with(root) && sources.could_be_shader(file))
    };
    let mut folders: BTreeSet<&Path> = sources.files.iter().filter_map(in_package).collect();
    // A package with no shaders yet may get its first in any folder.
    let is_empty = folders.is_empty() && sources.files.iter().all(|it| it.ends_with("Cargo.toml"));
    let tops = sources.folders.iter().filter(|folder| folder.parent() == Some(root));
    folders.extend(tops.filter(|it| is_empty || it.ends_with("shaders")).map(PathBuf::as_path));
    folders.extend(sources.glob_bases.iter().map(PathBuf::as_path));
    let parents: BTreeSet<&Path> = sources.missing.iter().filter_map(|it| it.parent()).collect();
    folders.extend(parents.iter().filter_map(|it| it.ancestors().find(|folder| folder.is_dir())));

    let files = sources.files.iter().map(PathBuf::as_path);
    let paths = folders.into_iter().chain(files);
    let paths = paths.filter_map(|path| path.ancestors().find(|it| fits_a_line(it)));
    let real = |path: &Path| path.canonicalize().ok();
    let written: Vec<PathBuf> = written.iter().filter_map(|path| real(path)).collect();
    let holds_written = |folder: PathBuf| written.iter().any(|path| path.starts_with(&folder));
    let steady =
        paths.filter(|path| path.is_file() || real(path).is_some_and(|it| !holds_written(it)));
    steady.collect::<BTreeSet<_>>().into_iter().collect()
}
