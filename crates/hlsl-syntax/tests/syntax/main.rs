//! The front end, through its public interface. `UPDATE_EXPECT=1` refreshes the expected texts.

mod errors;
mod files;
mod limits;
mod parentheses;
mod parsing;
mod preprocessing;
mod sharing;
mod show;
mod soup;

use std::path::Path;

use hlsl_syntax::ast::Unit;
use hlsl_syntax::{
    MemoryFiles, NameKind, PreprocessOptions, Preprocessed, Report, Session, Symbol, parse,
    preprocess,
};

fn builtin(name: Symbol) -> Option<NameKind> {
    match name.as_str() {
        "void" | "bool" | "int" | "int2" | "uint" | "float" | "float3" | "float4" | "float4x4"
        | "SamplerState" => Some(NameKind::Type),
        "vector" | "matrix" | "Buffer" | "Texture2D" => Some(NameKind::TypeTemplate),
        _ => None,
    }
}

/// The text of `shader.hlsl`, then other files, each after a line `//- path`.
fn fixture(text: &str) -> MemoryFiles {
    let mut parts = text.split("//- ");
    let main = MemoryFiles::default().with("shader.hlsl", parts.next().unwrap());
    parts.fold(main, |files, part| {
        let (path, text) = part.split_once('\n').unwrap();
        files.with(path, text)
    })
}

struct Outcome {
    preprocessed: Preprocessed,
    unit: Unit,
    reports: Vec<Report>,
}

impl Outcome {
    fn new(session: &Session, files: &MemoryFiles, options: &PreprocessOptions) -> Self {
        let preprocessed = preprocess(session, files, Path::new("shader.hlsl"), options);
        let (unit, diagnostics) = parse(&preprocessed, builtin);
        let mut reports = preprocessed.reports.clone();
        if !preprocessed.has_errors() {
            reports.extend(diagnostics.into_iter().filter_map(|it| preprocessed.report(it)));
        }
        Self { preprocessed, unit, reports }
    }

    fn of_files(files: &MemoryFiles) -> Self {
        Self::new(&Session::default(), files, &PreprocessOptions::default())
    }

    fn of(text: &str) -> Self {
        Self::of_files(&fixture(text))
    }

    /// The preprocessor's output on one line.
    fn tokens(&self) -> String {
        let text = self.preprocessed.text();
        let lines = text.lines().filter(|line| !line.starts_with("#line"));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    fn rendered(&self) -> String {
        self.reports.iter().map(|report| report.render(false)).collect()
    }

    fn short(&self) -> String {
        self.reports.iter().map(|report| report.render_short() + "\n").collect()
    }

    /// The syntax tree, one line for each top-level declaration.
    fn tree(&self) -> String {
        self.unit.items.iter().map(|item| show::decl(&item.decl) + "\n").collect()
    }
}
