//! What the preprocessor makes of one shader.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use super::chunk::{Chunk, Pragma};
use crate::lexer::scan;
use crate::parse::ParseCache;
use crate::token::{Token, sym};
use crate::{Report, Severity, Span, Symbol};

/// A stream of tokens, which knows where each came from.
pub struct Preprocessed {
    /// The preprocessor's own errors and warnings.
    pub reports: Vec<Report>,
    /// Every file that was read, starting with the shader's own.
    pub dependencies: Vec<Dependency>,
    /// Paths at which a new file would change the result.
    pub missed: Vec<Arc<Path>>,
    pub(super) parts: Vec<Part>,
    /// How many parts are the shader's; a further one holds the root signature.
    pub(super) parsed_parts: usize,
    pub(super) token_count: u32,
    pub(super) inclusions: Vec<Inclusion>,
    /// Each with the index of the token after it.
    pub(crate) pragmas: Vec<(u32, Pragma)>,
    pub(super) root_signature: Option<(Symbol, Span)>,
    pub(super) reads_target: bool,
    pub(crate) parses: Arc<ParseCache>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    /// As given to [`crate::Files::read`].
    pub path: Arc<Path>,
    /// The BLAKE3 hash of the bytes that were read.
    pub hash: [u8; 32],
}

/// A chunk's place in one shader.
pub(super) struct Part {
    pub chunk: Arc<Chunk>,
    pub first_token: u32,
    pub inclusion: Option<usize>,
}

/// An `#include` that was carried out.
pub(super) struct Inclusion {
    pub chunk: Arc<Chunk>,
    pub name: Token,
    pub parent: Option<usize>,
}

impl Preprocessed {
    pub(super) fn new(parses: Arc<ParseCache>) -> Self {
        Self {
            reports: Vec::new(),
            dependencies: Vec::new(),
            missed: Vec::new(),
            parts: Vec::new(),
            parsed_parts: 0,
            token_count: 0,
            inclusions: Vec::new(),
            pragmas: Vec::new(),
            root_signature: None,
            reads_target: false,
            parses,
        }
    }

    pub fn has_errors(&self) -> bool {
        self.reports.iter().any(Report::is_error)
    }

    /// Whether the stage or the shader model had a say. If not, this result serves them all.
    pub fn reads_target(&self) -> bool {
        self.reads_target
    }

    /// The text of the macro that the options name, if it is defined, and its string tokens.
    pub fn root_signature(&self) -> Option<(Symbol, Span)> {
        self.root_signature
    }

    /// Equal, in any process, only for equal tokens, pragmas and root signatures. Comments, line
    /// breaks and paths have no part in it.
    pub fn token_hash(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&(self.parsed_parts as u64).to_le_bytes());
        for part in &self.parts {
            hasher.update(part.chunk.hash().as_bytes());
        }
        for (position, pragma) in &self.pragmas {
            hasher.update(format!("{position} {pragma}\n").as_bytes());
        }
        hasher.finalize().into()
    }

    /// The shader's chunks, each with the index of its first token.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = (u32, &Chunk)> {
        self.parts[..self.parsed_parts].iter().map(|part| (part.first_token, &*part.chunk))
    }

    pub(super) fn add_pragmas(&mut self, part: &Part) {
        let pragmas = part.chunk.pragmas.iter();
        self.pragmas.extend(pragmas.map(|&(index, pragma)| (part.first_token + index, pragma)));
    }

    /// The output of `-P`: HLSL that compiles to the same, with `#line` directives that lead back.
    pub fn text(&self) -> String {
        self.text_with(&[])
    }

    /// The same, with each string put after its span and after any `[...]` that follow that.
    pub fn text_with(&self, insertions: &[(Span, String)]) -> String {
        let mut insertions: Vec<_> =
            insertions.iter().map(|(span, text)| (self.past_brackets(span.last), text)).collect();
        insertions.sort_by_key(|&(after, _)| after);
        let mut insertions = insertions.into_iter().peekable();
        let mut text = String::new();
        let mut pragmas = self.pragmas.iter().peekable();
        let mut position = None;
        let mut previous = Token::END;
        for (first_token, chunk) in self.chunks() {
            for (index, &token) in (first_token..).zip(&chunk.tokens) {
                while let Some((_, pragma)) = pragmas.next_if(|&&(before, _)| before <= index) {
                    end_line(&mut text);
                    _ = writeln!(text, "#pragma {pragma}");
                    position = None;
                }
                let offset = chunk.range_in_file(token).start;
                let mark = chunk.line_mark(offset);
                let file = (&chunk.source.path, mark.path);
                let line = mark.line(chunk.source.line(offset));
                match position {
                    // The arguments of a macro may lie on later lines than the rest of it.
                    Some((same, last)) if same == file && line <= last && token.expansion != 0 => {}
                    Some((same, last)) if same == file && (last..last + 8).contains(&line) => {
                        text.extend((last..line).map(|_| '\n'));
                        position = Some((file, line));
                    }
                    _ => {
                        end_line(&mut text);
                        let path =
                            mark.path.map_or(file.0.to_string_lossy(), |it| it.as_str().into());
                        _ = writeln!(text, "#line {line} {}", super::expand::quote(&path));
                        position = Some((file, line));
                    }
                }
                if text.ends_with('\n') {
                    text.push_str(chunk.source.indentation(offset));
                } else if token.has(Token::AFTER_SPACE) || would_merge(previous, token) {
                    text.push(' ');
                }
                text.push_str(token.text());
                previous = token;
                while let Some((_, inserted)) = insertions.next_if(|&(after, _)| after == index) {
                    _ = write!(text, " {inserted} ");
                }
            }
        }
        end_line(&mut text);
        text
    }

    /// The last token of the `[...]` that follow a token, or that token.
    fn past_brackets(&self, mut last: u32) -> u32 {
        let mut depth = 0;
        while last + 1 < self.token_count {
            match self.token(last + 1).map(|(_, token)| token.symbol) {
                Some(sym::L_BRACKET) => depth += 1,
                _ if depth == 0 => break,
                Some(sym::R_BRACKET) => depth -= 1,
                _ => {}
            }
            last += 1;
        }
        last
    }
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// Whether two tokens that a macro brought together would be read back differently.
fn would_merge(left: Token, right: Token) -> bool {
    if left.expansion == right.expansion && left.offset + u32::from(left.length) == right.offset {
        return false;
    }
    let joined = [left.text(), right.text()].concat();
    joined.starts_with("//") || joined.starts_with("/*") || scan(&joined, 0).2 != left.text().len()
}

impl std::fmt::Display for Pragma {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::PackMatrix { row_major: true } => f.write_str("pack_matrix(row_major)"),
            Self::PackMatrix { row_major: false } => f.write_str("pack_matrix(column_major)"),
            Self::PushDiagnostics => f.write_str("dxc diagnostic push"),
            Self::PopDiagnostics => f.write_str("dxc diagnostic pop"),
            Self::Diagnostics(group, severity) => {
                let action = match severity {
                    None => "ignored",
                    Some(Severity::Warning) => "warning",
                    Some(Severity::Error) => "error",
                };
                write!(f, "dxc diagnostic {action} \"-W{group}\"")
            }
        }
    }
}
