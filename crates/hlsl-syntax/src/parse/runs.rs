//! Cutting tokens into runs of whole top-level declarations, and sharing the parses of equal runs.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::names::Entry;
use super::shape::Shapes;
use crate::ast::{Item, Unit};
use crate::session::lock;
use crate::table::{Recording, Table};
use crate::token::{Token, sym};
use crate::{Diagnostic, Span, Symbol, limits};

#[derive(Default)]
pub(crate) struct ParseCache {
    /// By the hash of their spellings.
    runs: Mutex<FxHashMap<u128, Arc<Run>>>,
    pub(super) shapes: Shapes,
}

/// The parses of some tokens: more than one only where a name is a type in one shader and not in
/// another.
#[derive(Default)]
pub(super) struct Run(Mutex<Vec<Arc<Parsed>>>);

impl Run {
    const PARSES_KEPT: usize = 8;

    /// Replays a parse that fits `names`, or makes one while other threads wait for it.
    pub fn get(
        &self,
        names: &mut Table<Entry>,
        parse: impl FnOnce(&mut Table<Entry>) -> Parsed,
    ) -> Arc<Parsed> {
        let mut parses = lock(&self.0);
        if let Some(parsed) = parses.iter().find(|parsed| names.replay(&parsed.recording)) {
            return parsed.clone();
        }
        if parses.len() == Self::PARSES_KEPT {
            parses.remove(0);
        }
        let parsed = Arc::new(parse(names));
        parses.push(parsed.clone());
        parsed
    }
}

pub(super) struct Parsed {
    pub recording: Recording<Entry>,
    pub output: Output,
}

/// Its tokens are counted from the first that was parsed.
#[derive(Default)]
pub(super) struct Output {
    pub unit: Unit,
    pub diagnostics: Vec<Diagnostic>,
    pub errors: usize,
    pub tokens: u32,
}

impl Output {
    pub fn append(&mut self, next: &Self) {
        let start = self.tokens;
        self.tokens += next.tokens;
        self.unit.incomplete |= next.unit.incomplete;
        self.unit.items.reserve(next.unit.items.len());
        for Item { first_token, fingerprint, decl } in &next.unit.items {
            let (first_token, fingerprint) = (start + first_token, *fingerprint);
            self.unit.items.push(Item { first_token, fingerprint, decl: decl.clone() });
        }
        for diagnostic in &next.diagnostics {
            let is_error = diagnostic.is_error();
            if self.errors < limits::ERRORS && (is_error || self.diagnostics.len() < limits::ERRORS)
            {
                self.errors += usize::from(is_error);
                self.diagnostics.push(moved(diagnostic.clone(), start));
            }
        }
    }
}

fn moved(mut diagnostic: Diagnostic, by: u32) -> Diagnostic {
    let others = diagnostic.labels.iter_mut().chain(&mut diagnostic.fix).map(|(span, _)| span);
    for span in diagnostic.span.iter_mut().chain(others) {
        *span = Span { first: span.first + by, last: span.last + by };
    }
    diagnostic
}

/// The runs of a chunk that starts between declarations.
pub(crate) struct Runs {
    /// Each with its tokens. Any tokens left over start a run that ends in another chunk.
    pub(super) each: Vec<(Range<usize>, Arc<Run>)>,
    /// All of them as one, so that a known header is not taken declaration by declaration.
    pub(super) all: Run,
}

impl Runs {
    pub(super) fn new(cache: &ParseCache, tokens: &[Token]) -> Self {
        let mut each = Vec::new();
        let mut splitter = Splitter::default();
        let mut start = 0;
        while let Some(length) = splitter.end_of_run(&tokens[start..]) {
            each.push((start..start + length, cache.run(&tokens[start..start + length])));
            start += length;
        }
        Self { each, all: Run::default() }
    }
}

impl ParseCache {
    pub(super) fn run(&self, tokens: &[Token]) -> Arc<Run> {
        let mut bytes = Vec::with_capacity(tokens.len());
        for token in tokens {
            bytes.push((token.symbol.index() as u32).to_le_bytes());
        }
        let hash = blake3::hash(bytes.as_flattened());
        let key = u128::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"));
        lock(&self.runs).entry(key).or_default().clone()
    }

    /// Forgets the runs that no chunk holds any more.
    pub fn drop_unused(&self) {
        let unused: Vec<_> =
            lock(&self.runs).extract_if(|_, run| Arc::strong_count(run) == 1).collect();
        // Freeing their trees takes a while, so it waits until the lock is given up.
        drop(unused);
        self.shapes.bound();
    }
}

/// Finds where a top-level declaration ends, without knowing what any name means. In doubt it
/// reads on, as a run may hold several declarations.
#[derive(Default)]
pub(super) struct Splitter {
    braces: u32,
    /// Open `(` and `[` outside braces, where a stray one cannot cut a function short.
    brackets: u32,
    /// Open `<` outside brackets: an effect's annotations hold semicolons.
    angles: u32,
    in_initializer: bool,
    /// Declarators may follow the braces.
    has_record: bool,
    previous: Option<Symbol>,
}

impl Splitter {
    /// How many of these tokens complete the current run, if it ends among them.
    pub fn end_of_run(&mut self, tokens: &[Token]) -> Option<usize> {
        let mut rest = tokens;
        while let [token, after @ ..] = rest {
            rest = after;
            match token.symbol {
                sym::L_BRACE => self.braces += 1,
                sym::R_BRACE if self.braces > 0 => self.braces -= 1,
                _ if self.braces > 0 => continue,
                sym::L_PAREN | sym::L_BRACKET => self.brackets += 1,
                sym::R_PAREN | sym::R_BRACKET if self.brackets > 0 => self.brackets -= 1,
                sym::SEMICOLON => self.brackets = 0,
                _ => {}
            }
            if self.braces + self.brackets == 0 && self.ends_with(token.symbol, rest.first()) {
                *self = Self::default();
                return Some(tokens.len() - rest.len());
            }
        }
        None
    }

    fn ends_with(&mut self, symbol: Symbol, next: Option<&Token>) -> bool {
        let follows_operator = self.previous.replace(symbol) == Some(sym::OPERATOR);
        match symbol {
            _ if follows_operator => {}
            sym::SEMICOLON => return self.angles == 0,
            sym::R_BRACE if !self.has_record && !self.in_initializer && self.angles == 0 => {
                return !next
                    .is_some_and(|next| matches!(next.symbol, sym::SEMICOLON | sym::COMMA));
            }
            _ if self.in_initializer => {}
            sym::LESS => self.angles += 1,
            sym::GREATER => self.angles = self.angles.saturating_sub(1),
            sym::SHIFT_RIGHT => self.angles = self.angles.saturating_sub(2),
            _ if self.angles > 0 => {}
            sym::ASSIGN => self.in_initializer = true,
            sym::STRUCT | sym::CLASS | sym::INTERFACE | sym::ENUM | sym::UNION => {
                self.has_record = true;
            }
            _ => {}
        }
        false
    }
}
