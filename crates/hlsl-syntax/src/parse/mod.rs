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

use self::names::Entry;
use self::parser::Parser;
use self::runs::{Output, Parsed, Run, Splitter};
pub(crate) use self::runs::{ParseCache, Runs};
use crate::ast::{Item, Unit};
use crate::preprocess::Pragma;
use crate::table::{Recording, Table};
use crate::token::Token;
use crate::{
    Diagnostic, MemoryFiles, PreprocessOptions, Preprocessed, Session, Symbol, limits, preprocess,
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
    let parser = RunParser { cache, builtin };
    let names = &mut Table::new();
    let mut output = Output::default();
    // The start of a declaration that goes on in the next chunk.
    let mut carried: Vec<Token> = Vec::new();
    let mut splitter = Splitter::default();
    for (_, chunk) in preprocessed.chunks() {
        let mut rest = &chunk.tokens[..];
        if carried.is_empty() {
            let runs = chunk.runs.get_or_init(|| Runs::new(cache, rest));
            let parsed = runs.all.get(names, |names| parser.all(names, runs, rest));
            output.append(&parsed.output);
            rest = &rest[parsed.output.tokens as usize..];
        }
        while let Some(length) = splitter.end_of_run(rest) {
            carried.extend_from_slice(&rest[..length]);
            output.append(&parser.one(names, &cache.run(&carried), &carried).output);
            carried.clear();
            rest = &rest[length..];
        }
        carried.extend_from_slice(rest);
    }
    if !carried.is_empty() {
        output.append(&parser.one(names, &cache.run(&carried), &carried).output);
    }
    for &(position, pragma) in &preprocessed.pragmas {
        if let Pragma::PackMatrix { row_major } = pragma {
            output.unit.pack_matrix.push((position, row_major));
        }
    }
    (output.unit, output.diagnostics)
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

struct RunParser<'a> {
    cache: &'a ParseCache,
    builtin: fn(Symbol) -> Option<NameKind>,
}

impl RunParser<'_> {
    fn all(&self, names: &mut Table<Entry>, runs: &Runs, tokens: &[Token]) -> Parsed {
        let mut output = Output::default();
        let mut parses = Vec::with_capacity(runs.each.len());
        for (range, run) in &runs.each {
            if output.errors >= limits::ERRORS {
                output.unit.incomplete = true;
                output.tokens = range.end as u32;
                continue;
            }
            let parsed = self.one(names, run, &tokens[range.clone()]);
            output.append(&parsed.output);
            parses.push(parsed);
        }
        Parsed { recording: Recording::chain(parses.iter().map(|it| &it.recording)), output }
    }

    fn one(&self, names: &mut Table<Entry>, run: &Run, tokens: &[Token]) -> Arc<Parsed> {
        static FINGERPRINTS: AtomicU64 = AtomicU64::new(1);
        let item = |(first_token, decl)| Item {
            first_token,
            fingerprint: FINGERPRINTS.fetch_add(1, Ordering::Relaxed).into(),
            decl: Arc::new(decl),
        };
        run.get(names, |names| {
            let mut parser = Parser::new(tokens, &self.cache.shapes, names, self.builtin);
            let items = parser.top_level().into_iter().map(item).collect();
            let Parser { diagnostics, errors, incomplete, .. } = parser;
            let unit = Unit { items, incomplete, pack_matrix: Vec::new() };
            let output = Output { unit, diagnostics, errors, tokens: tokens.len() as u32 };
            Parsed { recording: names.take_recording(), output }
        })
    }
}
