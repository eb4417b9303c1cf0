//! One file with dxc's flags, and no cache: `cargo hlsl compile`, `inspect` and [`compile_file`].

use std::fs;
use std::path::{Path, PathBuf};

use hlsl_sema::{CheckCache, Stage, Version};
use hlsl_syntax::{Files, PreprocessOptions, Preprocessed, Report, Session, Severity};

use crate::config::Config;
use crate::files::{self, Disk};
use crate::flags::{self, Paths};
use crate::options::Options;
use crate::{pipeline, project, report, threads};

/// What [`compile_file`] made.
#[derive(Clone, Debug, Default)]
pub struct FileOutput {
    /// The signed container, unless there are errors.
    pub container: Option<Vec<u8>>,
    /// Errors and warnings.
    pub reports: Vec<Report>,
}

impl FileOutput {
    /// The reports as a terminal shows them, without colour.
    pub fn rendered(&self) -> String {
        self.reports.iter().map(|report| report.render(false)).collect()
    }
}

/// Compiles one file as `dxc` would, with its numbering of registers.
///
/// ```
/// use hlsl_build::{MemoryFiles, compile_file};
///
/// let files = MemoryFiles::default().with("red.hlsl", "float4 main() : SV_Target { return RED; }");
/// let output = compile_file("red.hlsl", &["-T", "ps_6_0", "-DRED=float4(1,0,0,1)"], &files);
/// assert!(output.container.unwrap().starts_with(b"DXBC"));
/// ```
///
/// [`Disk`] gives it the real files.
pub fn compile_file(
    path: impl AsRef<Path>,
    flags: &[impl AsRef<str>],
    files: &dyn Files,
) -> FileOutput {
    let (path, mut options, mut output) =
        (path.as_ref(), Options::default(), FileOutput::default());
    let parsed = flags::parse(flags, &mut options).and_then(|_| {
        match flags::split(flags).iter().find(|argument| !argument.is_option()) {
            Some(other) => Err(format!("unexpected '{}'", flags[other.words.0].as_ref())),
            None => require_profile(&mut options),
        }
    });
    let outcome = parsed.map_err(|text| report::error(&text).into()).and_then(|()| {
        guarded(path, || {
            let source = preprocess(&Session::default(), files, path, &options);
            output.container = compile(&source, &options, &mut output.reports);
        })
    });
    output.reports.extend(outcome.err().map(|report| *report));
    output
}

/// What a command prints.
#[derive(Debug, Default)]
pub struct CommandOutput {
    pub stdout: String,
    pub reports: Vec<Report>,
}

type Result<T> = std::result::Result<T, Box<Report>>;

/// Does what a dxc command line says. Its memory is left for the process's end to free.
pub fn run_command(words: &[String]) -> CommandOutput {
    let mut output = CommandOutput::default();
    let mut options = Options::default();
    let outcome = command_line(words, &mut options).and_then(|(input, paths)| {
        if !paths.preprocess && !paths.dependencies_only {
            require_profile(&mut options).map_err(|text| report::error(&text))?;
        }
        guarded(&input, || run(&input, &paths, &options, &mut output))?
    });
    output.reports.extend(outcome.err().map(|report| *report));
    output
}

fn run(input: &Path, paths: &Paths, options: &Options, output: &mut CommandOutput) -> Result<()> {
    let session = Box::leak(Box::default());
    let source = Box::leak(Box::new(preprocess(session, &Disk, input, options)));
    let (target, bytes) = if paths.preprocess || paths.dependencies_only {
        output.reports = reports(source, &[], options);
        let named = paths.preprocessed.as_ref().or(paths.object.as_ref()).cloned();
        let target = paths.preprocess.then(|| named.unwrap_or_else(|| input.with_extension("i")));
        (target, paths.preprocess.then(|| source.text().into_bytes()))
    } else {
        (paths.object.clone(), compile(source, options, &mut output.reports))
    };
    if output.reports.iter().any(Report::is_error) {
        return Ok(());
    }
    let write = |path: &Path, bytes: &[u8]| write_output(path, bytes, source);
    if let Some((path, bytes)) = target.as_ref().zip(bytes) {
        write(path, &bytes)?;
    }
    let target = target.as_deref().or(paths.object.as_deref()).unwrap_or(input);
    match &paths.dependency_file {
        Some(path) => write(path, make_rule(target, source).as_bytes())?,
        None if paths.dependencies_only => output.stdout = make_rule(target, source),
        None if paths.dependencies => {
            write(&target.with_extension("d"), make_rule(target, source).as_bytes())?;
        }
        None => {}
    }
    Ok(())
}

/// The tables or the JSON of `cargo hlsl inspect`. A file of a package has that package's settings.
pub fn inspect(words: &[String], json: bool) -> CommandOutput {
    let mut output = CommandOutput::default();
    let outcome = command_line(words, &mut Options::default()).and_then(|(input, _)| {
        let mut options = report::catch_panic(&input, || package_options(&input))??;
        command_line(words, &mut options)?;
        options.name_file(&input);
        guarded(&input, || {
            let source = preprocess(&Session::default(), &Disk, &input, &options);
            let (text, diagnostics) = match source.has_errors() {
                true => (None, Vec::new()),
                false => crate::inspect::inspect(&source, &options.request, json),
            };
            output.reports = reports(&source, &diagnostics, &options);
            output.stdout = text.unwrap_or_default();
        })
    });
    output.reports.extend(outcome.err().map(|report| *report));
    output
}

fn package_options(file: &Path) -> Result<Options> {
    let file = std::path::absolute(file).map_err(|cause| report::io("find", file, &cause))?;
    let here = std::env::current_dir().unwrap_or_default();
    let has_manifest = |folder: &&Path| folder.join("Cargo.toml").is_file();
    let roots = [&file, &here].map(|start| start.ancestors().find(has_manifest));
    for root in roots.into_iter().flatten() {
        let mut config = Config::load(root, &[]);
        if let Some(error) = config.errors.pop() {
            return Err(error.into());
        }
        if let Some(options) = project::options_of(&config, root, &file) {
            return Ok(options);
        }
    }
    Ok(crate::config::Settings::default().options)
}

fn command_line(words: &[String], options: &mut Options) -> Result<(PathBuf, Paths)> {
    let paths = flags::parse(words, options).map_err(|text| report::error(&text))?;
    let problem = match &paths.inputs[..] {
        [input] => return Ok((input.clone(), paths)),
        [] => "no input file\nname one HLSL file".to_owned(),
        [first, second, ..] => {
            format!("more than one input file: '{}' and '{}'", first.display(), second.display())
        }
    };
    Err(report::error(&problem).into())
}

fn require_profile(options: &mut Options) -> std::result::Result<(), String> {
    flags::default_entry(options);
    options.request.stage.map(drop).ok_or("no target profile\nadd one, as in `-T ps_6_0`".into())
}

fn guarded<R: Send>(path: &Path, work: impl FnOnce() -> R + Send) -> Result<R> {
    threads::on_large_stack(|| report::catch_panic(path, work))
}

fn compile(source: &Preprocessed, options: &Options, out: &mut Vec<Report>) -> Option<Vec<u8>> {
    let mut compiled = pipeline::Compiled::default();
    if !source.has_errors() {
        compiled = pipeline::compile(source, &options.request, &CheckCache::default());
    }
    *out = reports(source, &compiled.diagnostics, options);
    let container = compiled.containers.pop().filter(|_| !out.iter().any(Report::is_error));
    container.map(|container| container.dxil)
}

pub fn preprocess(
    session: &Session,
    files: &dyn Files,
    path: &Path,
    options: &Options,
) -> Preprocessed {
    let request = &options.request;
    let options = PreprocessOptions {
        include_dirs: options.include_dirs.clone(),
        defines: options.defines.clone(),
        hlsl_version: match request.language.version {
            Version::V2016 => 2016,
            Version::V2017 => 2017,
            Version::V2018 => 2018,
            Version::V2021 => 2021,
            Version::V202x => 2029,
        },
        enable_16bit_types: request.language.native_16bit,
        stage: request.stage.unwrap_or(Stage::Library) as u32,
        shader_model: (6, request.model.map_or(0, |model| model.minor.into())),
        legacy_macro_expansion: options.legacy_macros,
        root_signature_macro: options.root_signature_macro.clone(),
    };
    hlsl_syntax::preprocess(session, files, path, &options)
}

/// What the user is shown of a file's diagnostics.
pub fn reports(
    source: &Preprocessed,
    diagnostics: &[hlsl_syntax::Diagnostic],
    options: &Options,
) -> Vec<Report> {
    let later = diagnostics.iter().filter_map(|diagnostic| source.report(diagnostic.clone()));
    let warnings = &options.warnings;
    let is_allowed = |group: &str| warnings.allowed.iter().any(|allowed| allowed == group);
    let is_hidden = |it: &Report| warnings.hide || it.group.is_some_and(is_allowed);
    let all = source.reports.iter().cloned().chain(later);
    let shown = all.filter(|report| report.is_error() || !is_hidden(report));
    let denied = shown.map(|report| match warnings.deny && !report.is_error() {
        true => Report { severity: Severity::Error, ..report }
            .with_note("-WX makes this warning an error"),
        false => report,
    });
    denied.collect()
}

fn write_output(path: &Path, bytes: &[u8], source: &Preprocessed) -> Result<()> {
    let outcome = match fs::symlink_metadata(path) {
        Ok(_) if is_source(path, source) => {
            let message = format!("the output '{}' is a source of this shader", path.display());
            return Err(Report::error(message).into());
        }
        // Renaming would replace a link or a device, not write to it.
        Ok(metadata) if !metadata.is_file() => fs::write(path, bytes),
        _ => files::replace_file(path, bytes),
    };
    outcome.map_err(|cause| report::io("write", path, &cause).into())
}

fn is_source(path: &Path, source: &Preprocessed) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    let namesakes = source.dependencies.iter().filter(|it| it.path.file_name() == path.file_name());
    namesakes.filter_map(|it| it.path.canonicalize().ok()).any(|it| it == real)
}

fn make_rule(target: &Path, source: &Preprocessed) -> String {
    let escape = |path: &Path| {
        path.to_string_lossy().replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#")
    };
    let sources: Vec<String> = source.dependencies.iter().map(|it| escape(&it.path)).collect();
    format!("{}: {}\n", escape(target), sources.join(" \\\n "))
}
