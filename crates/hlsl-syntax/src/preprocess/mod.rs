//! The C preprocessor.
//!
//! A file is cut at its `#include` directives into *stretches*. Reading one yields a [`Chunk`] of
//! tokens and a recording of the macros that it consulted and defined. A later shader whose macros
//! give the same answers replays the recording and shares the chunk, so a header that has been
//! seen costs a check of names, and no token is touched.

mod chunk;
mod condition;
mod directives;
mod expand;
mod include;
mod macros;
mod output;
mod places;
mod pragma;
mod predefined;
mod stretch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::chunk::Pragma;
use self::macros::Macro;
pub use self::output::{Dependency, Preprocessed};
use self::output::{Inclusion, Part};
use self::stretch::Cursor;
pub(crate) use self::stretch::Stretches;
use crate::session::{File, Probe};
use crate::table::Table;
use crate::token::Kind;
use crate::{Files, Report, Session, Span, Symbol, limits, literal};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PreprocessOptions {
    pub include_dirs: Vec<PathBuf>,
    /// Each name, with its parameters if it has any, and its replacement.
    pub defines: Vec<(String, String)>,
    /// The year; 2029 stands for 202x.
    pub hlsl_version: u32,
    pub enable_16bit_types: bool,
    /// DXIL's number for the shader kind, the value of `__SHADER_TARGET_STAGE`.
    pub stage: u32,
    pub shader_model: (u32, u32),
    /// As in FXC, an argument's macros are expanded even where `##` stands beside it.
    pub legacy_macro_expansion: bool,
    /// The macro that `-rootsig-define` names.
    pub root_signature_macro: Option<String>,
}

impl Default for PreprocessOptions {
    fn default() -> Self {
        Self {
            include_dirs: Vec::new(),
            defines: Vec::new(),
            hlsl_version: 2021,
            enable_16bit_types: false,
            stage: predefined::LIBRARY_STAGE,
            shader_model: (6, 0),
            legacy_macro_expansion: false,
            root_signature_macro: None,
        }
    }
}

/// Preprocesses the file at `path`. What goes wrong is in the result's reports.
pub fn preprocess(
    session: &Session,
    files: &dyn Files,
    path: &Path,
    options: &PreprocessOptions,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        session,
        files,
        include_dirs: options.include_dirs.iter().map(|dir| dir.as_path().into()).collect(),
        macros: Table::new(),
        open: Vec::new(),
        read_once: FxHashMap::default(),
        listed_files: FxHashSet::default(),
        listed_probes: FxHashSet::default(),
        counter: 0,
        includes: 0,
        expansion_work: 0,
        errors: 0,
        halted: false,
        output: Preprocessed::new(session.parses.clone()),
    };
    preprocessor.predefine(options);
    let path: Arc<Path> = path.into();
    match session.open_shader(files, &path) {
        Ok(file) => {
            preprocessor.depend_on(&file);
            preprocessor.read(file);
        }
        Err(cause) => {
            preprocessor.report(Report::error(format!("cannot read {}: {cause}", path.display())));
            preprocessor.output.missed.push(path);
        }
    }
    preprocessor.output.parsed_parts = preprocessor.output.parts.len();
    if let Some(name) = &options.root_signature_macro {
        preprocessor.expand_root_signature(name);
    }
    preprocessor.output
}

/// The state of one shader.
struct Preprocessor<'a> {
    session: &'a Session,
    files: &'a dyn Files,
    include_dirs: Vec<Arc<Path>>,
    macros: Table<Arc<Macro>>,
    /// The files being read, outermost first.
    open: Vec<OpenFile>,
    /// Those with `#pragma once`, by the hash of their bytes.
    read_once: FxHashMap<[u8; 32], Vec<Arc<File>>>,
    /// What the output's `dependencies` and `missed` already hold.
    listed_files: FxHashSet<*const File>,
    listed_probes: FxHashSet<*const Probe>,
    counter: u32,
    includes: usize,
    expansion_work: usize,
    errors: usize,
    /// After a missing file or a limit, whatever else might be said would mislead.
    halted: bool,
    output: Preprocessed,
}

struct OpenFile {
    file: Arc<File>,
    /// Where to go on, or `None` at its end.
    cursor: Option<Cursor>,
    /// The index of the [`Inclusion`] that opened it.
    inclusion: Option<usize>,
}

impl Preprocessor<'_> {
    fn read(&mut self, file: Arc<File>) {
        self.open.push(OpenFile { file, cursor: Some(Cursor::default()), inclusion: None });
        while !self.halted
            && let Some(open) = self.open.last_mut()
        {
            let Some(cursor) = open.cursor.take() else {
                self.open.pop();
                continue;
            };
            let (file, inclusion) = (open.file.clone(), open.inclusion);
            let stretch = self.stretch(&file, cursor);
            self.output.reads_target |= stretch.reads_target;
            if stretch.says_once {
                self.read_once.entry(file.hash).or_default().push(file.clone());
            }
            let first_token = self.output.token_count;
            self.output.token_count += stretch.chunk.tokens.len() as u32;
            let part = Part { chunk: stretch.chunk.clone(), first_token, inclusion };
            self.output.add_pragmas(&part);
            for problem in &stretch.chunk.problems {
                if let Some(report) = self.output.report_problem(&part, problem) {
                    self.report(report);
                }
            }
            if let Some(include) = &stretch.include
                && !self.halted
            {
                self.open.last_mut().expect("the file is open").cursor = Some(stretch.end.clone());
                if let Some(file) = self.include(&part, include) {
                    let inclusion = Some(self.output.inclusions.len());
                    self.output.inclusions.push(Inclusion {
                        chunk: part.chunk.clone(),
                        name: include.at,
                        parent: part.inclusion,
                    });
                    self.open.push(OpenFile { file, cursor: Some(Cursor::default()), inclusion });
                }
            }
            if !part.chunk.tokens.is_empty() {
                self.output.parts.push(part);
            }
        }
    }

    fn report(&mut self, report: Report) {
        self.errors += usize::from(report.is_error());
        self.halted |= self.errors >= limits::ERRORS;
        if report.is_error() || self.output.reports.len() < 10 * limits::ERRORS {
            self.output.reports.push(report);
        }
    }

    fn depend_on(&mut self, file: &Arc<File>) {
        if self.listed_files.insert(Arc::as_ptr(file)) {
            let path = file.source.path.clone();
            self.output.dependencies.push(Dependency { path, hash: file.hash });
        }
    }

    /// Puts the macro's strings after the shader's tokens, where a [`Span`] can point at them.
    fn expand_root_signature(&mut self, name: &str) {
        let is_defined = self.macros.get(Symbol::intern(name)).is_some();
        self.macros.take_recording();
        if !is_defined || self.halted {
            return;
        }
        let first = self.output.token_count;
        self.read(self.session.synthetic(Symbol::intern(name)));
        let Some(part) = self.output.parts.get(self.output.parsed_parts) else { return };
        let tokens = &part.chunk.tokens;
        let text = part.chunk.root_signature.get_or_init(|| {
            let strings = tokens.iter().filter(|token| token.kind == Kind::String);
            Symbol::intern(&strings.map(|token| literal::string(token.text())).collect::<String>())
        });
        if tokens.iter().all(|token| token.kind == Kind::String) {
            let span = Span { first, last: self.output.token_count - 1 };
            self.output.root_signature = Some((*text, span));
        } else {
            let message = format!("the root signature macro '{name}' must expand to a string");
            let place = part.chunk.written_place(tokens[0]);
            self.report(Report::error(message).at(place));
        }
    }
}
