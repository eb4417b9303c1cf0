//! From tokens to the syntax tree.
//!
//! The tokens are cut into *runs*, each usually one top-level declaration ([`runs`]). A run is
//! parsed once for all shaders that hold it, provided that the names it asks about mean the same
//! ([`names`]). Parsing renders it for tree-sitter, phrase by phrase ([`rendering`]), and builds
//! the tree that tree-sitter's nesting dictates ([`shape`], [`build`]).

mod annotations;
mod attributes;
mod build;
mod containers;
mod declarations;
mod expressions;
mod names;
mod parser;
mod paths;
mod rendering;
mod runs;
mod shape;
mod statements;
mod types;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use self::names::Declarations;
use self::parser::Parser;
pub(crate) use self::runs::{ParseCache, Runs};
use self::runs::{Parsed, Run, Splitter};
use crate::ast::{Item, Unit};
use crate::preprocess::Pragma;
use crate::session::lock;
use crate::table::Table;
use crate::token::Token;
use crate::{
    Diagnostic, MemoryFiles, PreprocessOptions, Preprocessed, Session, Span, Symbol, limits,
    preprocess,
};

/// What the parser must know of a name to tell a cast from a product, or `<` from a bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// May stand without arguments too, as `Texture2D` and `matrix` do.
    TypeTemplate,
    FunctionTemplate,
}

/// Parses a shader. `builtin` knows the names that HLSL itself declares, and must be the same for
/// all shaders of a [`Session`].
pub fn parse(
    preprocessed: &Preprocessed,
    builtin: fn(Symbol) -> Option<NameKind>,
) -> (Unit, Vec<Diagnostic>) {
    let cache = &*preprocessed.parses;
    let mut shader = Shader {
        cache,
        builtin,
        names: Table::new(),
        unit: Unit::default(),
        diagnostics: Vec::new(),
        errors: 0,
        next_token: 0,
    };
    // The start of a declaration that goes on in the next chunk.
    let mut carried: Vec<Token> = Vec::new();
    let mut splitter = Splitter::default();
    for (_, chunk) in preprocessed.chunks() {
        let mut rest = &chunk.tokens[..];
        if carried.is_empty() {
            let runs = chunk.runs.get_or_init(|| Runs::new(cache, rest));
            for (length, run) in &runs.whole {
                let tokens;
                (tokens, rest) = rest.split_at(*length);
                shader.add(run, tokens);
            }
            splitter = Splitter::default();
        }
        while let Some(length) = splitter.end_of_run(rest) {
            carried.extend_from_slice(&rest[..length]);
            shader.add(&cache.run(&carried), &carried);
            carried.clear();
            rest = &rest[length..];
        }
        carried.extend_from_slice(rest);
    }
    if !carried.is_empty() {
        shader.add(&cache.run(&carried), &carried);
    }
    for &(position, pragma) in &preprocessed.pragmas {
        if let Pragma::PackMatrix { row_major } = pragma {
            shader.unit.pack_matrix.push((position, row_major));
        }
    }
    (shader.unit, shader.diagnostics)
}

/// Preprocesses and parses one file, named `shader.hlsl`, with default options.
pub fn parse_source(
    text: &str,
    builtin: fn(Symbol) -> Option<NameKind>,
) -> (Preprocessed, Unit, Vec<Diagnostic>) {
    let path = Path::new("shader.hlsl");
    let files = MemoryFiles::default().with(path, text);
    let preprocessed = preprocess(&Session::default(), &files, path, &PreprocessOptions::default());
    let (unit, diagnostics) = parse(&preprocessed, builtin);
    (preprocessed, unit, diagnostics)
}

struct Shader<'a> {
    cache: &'a ParseCache,
    builtin: fn(Symbol) -> Option<NameKind>,
    names: Table<Declarations>,
    unit: Unit,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    next_token: u32,
}

impl Shader<'_> {
    fn add(&mut self, run: &Run, tokens: &[Token]) {
        if self.errors >= limits::ERRORS {
            self.unit.incomplete = true;
            return;
        }
        // The lock is held while parsing, so that other threads wait for this result.
        let mut parses = lock(&run.parses);
        let known = parses.iter().position(|parsed| self.names.replay(&parsed.recording));
        let index = known.unwrap_or_else(|| {
            if parses.len() == Run::PARSES_KEPT {
                parses.remove(0);
            }
            parses.push(self.parse(tokens));
            parses.len() - 1
        });
        let parsed = &parses[index];
        let start = self.next_token;
        self.next_token += tokens.len() as u32;
        self.unit.incomplete |= parsed.incomplete;
        for item in &parsed.items {
            self.unit.items.push(Item { first_token: start + item.first_token, ..item.clone() });
        }
        for diagnostic in &parsed.diagnostics {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(moved(diagnostic.clone(), start));
        }
    }

    fn parse(&mut self, tokens: &[Token]) -> Parsed {
        static FINGERPRINTS: AtomicU64 = AtomicU64::new(1);
        let mut parser = Parser::new(tokens, &self.cache.shapes, &mut self.names, self.builtin);
        let item = |(first_token, decl)| Item {
            first_token,
            fingerprint: FINGERPRINTS.fetch_add(1, Ordering::Relaxed).into(),
            decl: Arc::new(decl),
        };
        let items = parser.top_level().into_iter().map(item).collect();
        let Parser { diagnostics, incomplete, .. } = parser;
        Parsed { recording: self.names.take_recording(), items, diagnostics, incomplete }
    }
}

fn moved(mut diagnostic: Diagnostic, by: u32) -> Diagnostic {
    let others = diagnostic.labels.iter_mut().chain(&mut diagnostic.fix).map(|(span, _)| span);
    for span in diagnostic.span.iter_mut().chain(others) {
        *span = Span { first: span.first + by, last: span.last + by };
    }
    diagnostic
}
