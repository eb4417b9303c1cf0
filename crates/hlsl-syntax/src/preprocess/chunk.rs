//! The tokens that one stretch of a file yields, with where each came from.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::macros::Macro;
use crate::parse::Runs;
use crate::source::Source;
use crate::token::Token;
use crate::{Diagnostic, Expansion, Place, Severity, Symbol};

pub(crate) struct Chunk {
    pub source: Arc<Source>,
    pub tokens: Vec<Token>,
    pub(super) calls: Vec<Call>,
    /// Each with the index of the token after it.
    pub pragmas: Vec<(u32, Pragma)>,
    /// Each `#line` in force, with the offset from which it holds.
    pub(super) line_marks: Vec<(u32, LineMark)>,
    pub(super) problems: Vec<Problem>,
    hash: OnceLock<blake3::Hash>,
    pub(super) root_signature: OnceLock<Symbol>,
    pub runs: OnceLock<Runs>,
}

/// One use of a macro.
pub(super) struct Call {
    pub definition: Arc<Macro>,
    pub name: Token,
    /// The end of its `)`, if that was written in the same place as its name.
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pragma {
    PackMatrix {
        row_major: bool,
    },
    PushDiagnostics,
    PopDiagnostics,
    /// A group of warnings, and what they are from here on.
    Diagnostics(Symbol, Option<Severity>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct LineMark {
    pub shift: i64,
    pub path: Option<Symbol>,
}

/// A diagnostic of the preprocessor's own, which may concern a token that it never yields.
pub(super) struct Problem {
    pub diagnostic: Diagnostic,
    pub at: Token,
    /// How many tokens the chunk had by then.
    pub position: u32,
    pub label: Option<(Place, &'static str)>,
}

impl Chunk {
    pub(super) fn new(source: Arc<Source>, line_mark: Option<LineMark>) -> Self {
        Self {
            source,
            tokens: Vec::new(),
            calls: Vec::new(),
            pragmas: Vec::new(),
            line_marks: line_mark.map(|mark| (0, mark)).into_iter().collect(),
            problems: Vec::new(),
            hash: OnceLock::new(),
            root_signature: OnceLock::new(),
            runs: OnceLock::new(),
        }
    }

    /// Of the tokens' spellings.
    pub(super) fn hash(&self) -> &blake3::Hash {
        self.hash.get_or_init(|| {
            let mut text = String::with_capacity(self.tokens.len() * 6);
            for token in &self.tokens {
                text.push_str(token.text());
                text.push('\n');
            }
            blake3::hash(text.as_bytes())
        })
    }

    fn call(&self, token: Token) -> Option<&Call> {
        self.calls.get((token.expansion as usize).checked_sub(1)?)
    }

    /// What stands for a token in the chunk's own file: itself, or the use of a macro.
    pub(super) fn range_in_file(&self, mut token: Token) -> Range<u32> {
        let mut end = token.offset + u32::from(token.length);
        while let Some(call) = self.call(token) {
            (token, end) = (call.name, call.end);
        }
        token.offset..end
    }

    /// The file whose text holds a token.
    pub(super) fn written_in(&self, token: Token) -> &Source {
        self.call(token).map_or(&self.source, |call| &call.definition.source)
    }

    pub(super) fn written_place(&self, token: Token) -> Place {
        self.written_in(token).place(token.offset..token.offset + u32::from(token.length))
    }

    pub(super) fn line_mark(&self, offset: u32) -> LineMark {
        let count = self.line_marks.partition_point(|&(start, _)| start <= offset);
        self.line_marks[..count].last().map(|&(_, mark)| mark).unwrap_or_default()
    }

    /// A range of the chunk's own file, numbered as `#line` asks.
    pub(super) fn place(&self, range: Range<u32>) -> Place {
        let mark = self.line_mark(range.start);
        let mut place = self.source.place(range);
        for line in [&mut place.line, &mut place.end_line] {
            *line = mark.line(*line);
        }
        if let Some(path) = mark.path {
            place.path = path.as_str().into();
        }
        place
    }

    /// The macros that a token went through, outermost first. Of a long chain, only its ends.
    pub(super) fn expansions(&self, mut token: Token) -> Vec<Expansion> {
        const AT_EACH_END: usize = 3;
        let mut chain = Vec::new();
        while let Some(call) = self.call(token) {
            if !call.definition.source.is_synthetic {
                chain.push((call.name, token));
            }
            token = call.name;
        }
        if chain.len() > 2 * AT_EACH_END {
            chain.drain(AT_EACH_END..chain.len() - AT_EACH_END);
        }
        let expansion = |&(name, token): &(Token, Token)| Expansion {
            name: name.text().to_owned(),
            definition: self.written_place(token),
        };
        chain.iter().rev().map(expansion).collect()
    }
}

impl LineMark {
    pub fn line(self, actual: u32) -> u32 {
        (i64::from(actual) + self.shift).clamp(0, i32::MAX.into()) as u32
    }
}
