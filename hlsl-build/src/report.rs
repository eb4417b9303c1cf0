//! Reports about what is not HLSL. Their text is a message, and perhaps a line of help.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use hlsl_syntax::{Place, Report};

pub fn error(text: &str) -> Report {
    match text.split_once('\n') {
        Some((message, help)) => Report::error(message).with_help(help),
        None => Report::error(text),
    }
}

pub fn error_at(text: &str, path: &Path, source: &str, range: Range<usize>) -> Report {
    error(text).at(Place::new(path, source, range))
}

pub fn io(verb: &str, path: &Path, cause: &std::io::Error) -> Report {
    Report::error(format!("cannot {verb} '{}': {cause}", path.display()))
}

/// A whole line of a file, from 1. Line 0 stands for the file, and gives its first.
pub fn line_of(path: &Path, line: u32) -> Place {
    let bytes = crate::files::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let before = text.split_inclusive('\n').take(line.saturating_sub(1) as usize);
    let start: usize = before.map(str::len).sum();
    let line = text[start..].lines().next().unwrap_or_default();
    let indent = line.len() - line.trim_start().len();
    Place::new(path, &text, start + indent..start + indent + line.trim().len())
}

pub fn closest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    hlsl_sema::suggest::closest(word, known)
}

/// The likely meaning of a misspelt word, or else all that it could be.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    match closest(word, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}

/// The report with its paths as seen from `base`, where they lie below it.
pub fn relative_to(report: &Report, base: &Path) -> Report {
    report.clone().map_paths(|path| PathBuf::from(path.strip_prefix(base).unwrap_or(path)))
}

/// Turns a panic into a report about the shader that met it.
pub fn catch_panic<R>(shader: &Path, work: impl FnOnce() -> R) -> Result<R, Box<Report>> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let message = format!("internal compiler error in '{}': {cause}", shader.display());
        let report = Report::error(message)
            .with_note("this is a bug in cargo-hlsl, not in the shader; please report it")
            .with_help("until it is fixed, `backend = \"dxc\"` compiles this shader with DXC");
        Box::new(report)
    })
}
