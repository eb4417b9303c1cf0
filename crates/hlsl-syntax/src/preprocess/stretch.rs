//! Reading a file up to its next `#include`, or replaying an earlier reading.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::chunk::{Chunk, LineMark, Problem};
use super::include::Include;
use super::macros::Macro;
use crate::session::{File, lock};
use crate::table::Recording;
use crate::token::{Kind, Token, sym};
use crate::{Diagnostic, Place, Symbol, limits};

/// The readings of a file, by the token at which they start, oldest first.
#[derive(Default)]
pub(crate) struct Stretches(Mutex<FxHashMap<usize, Vec<Arc<Stretch>>>>);

/// Bounds the memory of a header that thousands of variants read differently.
const READINGS_KEPT: usize = 16;

pub(super) struct Stretch {
    start: Cursor,
    pub end: Cursor,
    recording: Recording<Arc<Macro>>,
    pub chunk: Arc<Chunk>,
    /// What ended it, unless the file did.
    pub include: Option<Include>,
    pub says_once: bool,
    pub reads_target: bool,
    expansion_work: usize,
}

/// A point in the reading of a file.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Cursor {
    pub token: usize,
    pub conditionals: Vec<Conditional>,
    pub line_mark: Option<LineMark>,
}

/// An `#if` whose `#endif` is yet to come.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Conditional {
    /// The index of the word `if`.
    pub token: usize,
    pub seen_else: bool,
}

/// The state of one reading.
pub(super) struct Reader<'a, 'b> {
    pub shader: &'a mut Preprocessor<'b>,
    pub file: &'a File,
    pub cursor: Cursor,
    pub chunk: Chunk,
    /// Tokens to read before the file's next, last first.
    pub pending: Vec<Token>,
    /// The macros being expanded.
    pub active: Vec<Symbol>,
    /// How many arguments are being expanded inside one another.
    pub depth: usize,
    pub include: Option<Include>,
    pub says_once: bool,
    /// Nothing but macros has had a say in the result.
    pub is_repeatable: bool,
}

impl Preprocessor<'_> {
    pub(super) fn stretch(&mut self, file: &File, start: Cursor) -> Arc<Stretch> {
        let known = lock(&file.stretches.0).get(&start.token).cloned().unwrap_or_default();
        for stretch in known.into_iter().rev() {
            // A reading that would pass a limit is done again, to find the place.
            if stretch.start == start
                && self.output.token_count as usize + stretch.chunk.tokens.len() <= limits::TOKENS
                && self.expansion_work + stretch.expansion_work <= limits::MACRO_EXPANSION
                && self.output.pragmas.len() + stretch.chunk.pragmas.len() <= limits::PRAGMAS
                && self.macros.replay(&stretch.recording)
            {
                self.expansion_work += stretch.expansion_work;
                return stretch;
            }
        }

        let work_before = self.expansion_work;
        let mut reader = Reader {
            shader: self,
            file,
            cursor: start.clone(),
            chunk: Chunk::new(file.source.clone(), start.line_mark),
            pending: Vec::new(),
            active: Vec::new(),
            depth: 0,
            include: None,
            says_once: false,
            is_repeatable: true,
        };
        reader.read();
        let Reader { cursor: end, mut chunk, include, says_once, is_repeatable, .. } = reader;
        chunk.tokens.shrink_to_fit();
        let recording = self.macros.take_recording();
        let stretch = Arc::new(Stretch {
            start,
            end,
            chunk: Arc::new(chunk),
            include,
            says_once,
            reads_target: recording.found_any(&[
                sym::TARGET_STAGE,
                sym::TARGET_MAJOR,
                sym::TARGET_MINOR,
            ]),
            recording,
            expansion_work: self.expansion_work - work_before,
        });
        if is_repeatable {
            let mut stretches = lock(&file.stretches.0);
            let known = stretches.entry(stretch.start.token).or_default();
            if known.len() == READINGS_KEPT {
                known.remove(0);
            }
            known.push(stretch.clone());
        }
        stretch
    }
}

impl Reader<'_, '_> {
    fn read(&mut self) {
        if self.cursor.token == 0 && self.file.source.text.bytes().take(2).any(|byte| byte == 0) {
            let message = "this file is not text, or is UTF-16 without a byte order mark";
            return self
                .halt(Token::END, Diagnostic::error(None, message).with_help("save it as UTF-8"));
        }
        let room = limits::TOKENS - self.shader.output.token_count as usize;
        while let Some(token) = self.next_expanded() {
            if self.chunk.tokens.len() == room {
                return self.exceed(token, "the shader has more tokens", limits::TOKENS);
            }
            let may_be_long = token.length > 64 || token.has(Token::MADE);
            if may_be_long && !self.may_make(token, token.text()) {
                return;
            }
            self.chunk.tokens.push(token);
        }
        if self.include.is_some() || self.shader.halted {
            return;
        }
        if let Some(offset) = self.file.lexed.open_comment {
            self.error(Token { offset, length: 2, ..Token::END }, "unterminated /* comment");
        }
        for conditional in std::mem::take(&mut self.cursor.conditionals) {
            let directive = self.file.lexed.tokens[conditional.token];
            self.error(directive, "unterminated conditional directive: expected #endif");
        }
    }

    /// The next token as it stands, after carrying out any directives before it.
    pub fn next_raw(&mut self) -> Option<Token> {
        while !self.shader.halted {
            match self.pending.pop() {
                Some(Token { kind: Kind::EndOfMacro, .. }) => _ = self.active.pop(),
                Some(Token { kind: Kind::End, .. }) => {
                    self.pending.push(Token::END);
                    break;
                }
                Some(token) => return Some(token),
                None if self.include.is_some() => break,
                None => {
                    let token = *self.file.lexed.tokens.get(self.cursor.token)?;
                    if !(token.has(Token::STARTS_LINE) && token.symbol == sym::HASH) {
                        self.cursor.token += 1;
                        return Some(token);
                    }
                    self.directive();
                }
            }
        }
        None
    }

    pub fn error(&mut self, at: Token, message: impl Into<String>) {
        self.diagnose(at, Diagnostic::error(None, message), None);
    }

    pub fn warn(&mut self, at: Token, group: &'static str, message: impl Into<String>) {
        self.diagnose(at, Diagnostic::warning(None, message).in_group(group), None);
    }

    pub fn diagnose(
        &mut self,
        at: Token,
        diagnostic: Diagnostic,
        label: Option<(Place, &'static str)>,
    ) {
        let is_error = diagnostic.is_error();
        let is_flooded = self.chunk.problems.len() >= limits::ERRORS;
        // A label may show where a macro is defined, which equal macros need not share.
        self.is_repeatable &= !is_error && label.is_none();
        if !self.shader.halted && (is_error || !is_flooded) {
            let position = self.chunk.tokens.len() as u32;
            self.chunk.problems.push(Problem { diagnostic, at, position, label });
        }
        self.shader.halted |= is_error && is_flooded;
    }

    pub fn halt(&mut self, at: Token, diagnostic: Diagnostic) {
        self.diagnose(at, diagnostic, None);
        self.shader.halted = true;
    }

    pub fn exceed(&mut self, at: Token, what: &str, limit: usize) {
        self.halt(at, limits::exceeded(None, what, limit));
    }
}
