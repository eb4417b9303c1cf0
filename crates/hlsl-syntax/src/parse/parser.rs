//! The state of parsing one run: reading tokens, gathering phrases, and getting past errors.

use super::NameKind;
use super::build::join;
use super::names::{Entry, Names};
use super::rendering::Piece;
use super::shape::{Shapes, Step};
use crate::ast::{At, Name};
use crate::table::Table;
use crate::token::{Kind, Token, sym};
use crate::{Diagnostic, Span, Symbol, limits};

/// An error has been reported, and the current statement or declaration is lost.
pub(super) struct Failed;

pub(super) type Parse<T> = Result<T, Failed>;

pub(super) struct Parser<'a> {
    /// Followed by enough of [`Token::END`] to look ahead.
    tokens: Vec<Token>,
    end: usize,
    pub position: usize,
    /// Where the current top-level declaration starts, from which [`At`] counts.
    pub item_start: usize,
    pub names: Names<'a>,
    shapes: &'a Shapes,
    /// The pieces of all unfinished phrases, with the rule and first token of each.
    pieces: Vec<Piece>,
    rules: Vec<u8>,
    starts: Vec<usize>,
    /// Scratch space for building a phrase.
    stack: Vec<Piece>,
    nesting: usize,
    /// Of the tallest tree among the current phrase's pieces.
    height: usize,
    pub diagnostics: Vec<Diagnostic>,
    pub errors: usize,
    pub incomplete: bool,
}

/// A phrase that has been begun.
pub(super) struct Phrase {
    first_piece: usize,
    outer_height: usize,
}

const LOOKAHEAD: usize = 5;

impl<'a> Parser<'a> {
    pub fn new(
        tokens: &[Token],
        shapes: &'a Shapes,
        names: &'a mut Table<Entry>,
        builtin: fn(Symbol) -> Option<NameKind>,
    ) -> Self {
        Self {
            tokens: [tokens, &[Token::END; LOOKAHEAD]].concat(),
            end: tokens.len(),
            position: 0,
            item_start: 0,
            names: Names::new(names, builtin),
            shapes,
            pieces: Vec::new(),
            rules: Vec::new(),
            starts: Vec::new(),
            stack: Vec::new(),
            nesting: 0,
            height: 0,
            diagnostics: Vec::new(),
            errors: 0,
            incomplete: false,
        }
    }

    #[inline(always)]
    pub fn token_at(&self, index: usize) -> Token {
        self.tokens.as_slice()[index]
    }

    #[inline(always)]
    pub fn peek(&self, ahead: usize) -> Token {
        self.token_at(self.position + ahead)
    }

    #[inline(always)]
    pub fn symbol(&self) -> Symbol {
        self.peek(0).symbol
    }

    #[inline(always)]
    pub fn is(&self, symbol: Symbol) -> bool {
        self.symbol().index() == symbol.index()
    }

    pub fn at_end(&self) -> bool {
        self.position >= self.end
    }

    /// Moves past the current token, and gives it as a name.
    pub fn bump(&mut self) -> Name {
        let (symbol, index) = (self.symbol(), self.here());
        self.position += !self.at_end() as usize;
        Name { symbol, at: At { first: index, last: index } }
    }

    pub fn eat(&mut self, symbol: Symbol) -> bool {
        // Adding the comparison's result to `position` is miscompiled by rustc 1.95 when it optimises:
        // its pass SimplifyComparisonIntegral removes a comparison that a caller branches on.
        if !self.is(symbol) {
            return false;
        }
        self.position += 1;
        true
    }

    pub fn expect(&mut self, symbol: Symbol) -> Parse<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("'{symbol}'"))) }
    }

    /// Expects the bracket that closes the one at `opening`.
    pub fn close(&mut self, symbol: Symbol, opening: usize) -> Parse<()> {
        if symbol == sym::GREATER && self.is(sym::SHIFT_RIGHT) {
            self.tokens[self.position].symbol = sym::GREATER;
        } else if !self.eat(symbol) {
            let label = format!("to match this '{}'", self.tokens[opening].symbol);
            let error = self.expectation(&format!("'{symbol}'"));
            return Err(self.fail(error.with_label(self.span_of(opening), label)));
        }
        Ok(())
    }

    pub fn name(&mut self) -> Parse<Name> {
        if self.peek(0).is_name() { Ok(self.bump()) } else { Err(self.expected("identifier")) }
    }

    /// Where it was evidently forgotten, parsing goes on as if it were there.
    pub fn semicolon(&mut self, after: &str) -> Parse<()> {
        if self.eat(sym::SEMICOLON) {
            return Ok(());
        }
        let what = format!("';' after {after}");
        if !(self.peek(0).is_word() || self.is(sym::R_BRACE) || self.at_end()) {
            return Err(self.expected(&what));
        }
        self.forgot_semicolon(&what);
        Ok(())
    }

    pub fn forgot_semicolon(&mut self, what: &str) {
        let span = self.span_of(self.position - 1);
        let fixed = format!("{};", self.tokens[self.position - 1].symbol);
        self.fail(Diagnostic::error(span, format!("expected {what}")).with_fix(span, fixed));
    }

    /// The current token, counted as an [`At`] counts.
    #[inline(always)]
    pub fn here(&self) -> u32 {
        (self.position - self.item_start) as u32
    }

    /// From `first` to the last token read.
    pub fn since(&self, first: u32) -> At {
        At { first, last: if self.here() > first { self.here() - 1 } else { first } }
    }

    pub fn span(&self, at: At) -> Span {
        at.span(self.item_start as u32)
    }

    pub fn span_of(&self, index: usize) -> Span {
        let index = index.min(self.end - 1) as u32;
        Span { first: index, last: index }
    }

    /// An error at the current token.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span_of(self.position), message)
    }

    pub fn expectation(&self, what: &str) -> Diagnostic {
        let token = self.peek(0);
        self.error(match (token.kind, token.text().chars().next().unwrap_or_default()) {
            (Kind::End, _) => format!("expected {what} after this"),
            (Kind::Stray, quote @ ('"' | '\'')) => format!("missing terminating {quote} character"),
            (Kind::Stray, '\u{FFFD}') => {
                "this byte is not UTF-8, which only a comment allows".into()
            }
            (Kind::Stray, other) if !other.is_ascii_graphic() => {
                format!("unexpected character U+{:04X}", u32::from(other))
            }
            (Kind::String, _) => format!("expected {what}, found a string"),
            _ => format!("expected {what}, found '{}'", token.symbol),
        })
    }

    pub fn expected(&mut self, what: &str) -> Failed {
        self.fail(self.expectation(what))
    }

    pub fn unsupported(&mut self, what: &str) -> Failed {
        self.fail(self.error(format!("{what} unsupported in HLSL")))
    }

    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.incomplete = true;
        // One fault often trips several rules at one token.
        if self.diagnostics.last().is_none_or(|last| !last.is_error() || last.span != error.span) {
            self.report(error);
        }
        Failed
    }

    /// For a fault that costs no declaration.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let is_wanted = match diagnostic.is_error() {
            true => self.errors < limits::ERRORS,
            false => self.diagnostics.len() < limits::ERRORS,
        };
        self.errors += usize::from(diagnostic.is_error());
        if is_wanted {
            self.diagnostics.push(diagnostic);
        }
    }

    fn exceed(&mut self, what: &str, limit: usize) -> Failed {
        self.fail(limits::exceeded(Some(self.span_of(self.position)), what, limit));
        self.errors = limits::ERRORS;
        Failed
    }

    /// Every cycle of recursion passes through here.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.nesting == limits::NESTING {
            return Err(self.exceed("brackets and blocks nest deeper", limits::NESTING));
        }
        self.nesting += 1;
        let scopes = self.names.scopes.len();
        let result = parse(self);
        self.names.scopes.truncate(scopes);
        self.nesting -= 1;
        result
    }

    /// Parses a statement or declaration or, failing that, skips it.
    pub fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Option<T> {
        let (start, pieces, scopes) = (self.position, self.pieces.len(), self.names.scopes.len());
        if let Ok(parsed) = parse(self) {
            return Some(parsed);
        }
        self.drop_pieces(pieces);
        self.names.scopes.truncate(scopes);
        if self.errors >= limits::ERRORS {
            self.position = self.end;
        } else {
            self.skip_statement(start);
        }
        None
    }

    /// Moves to the end of what starts at `start`, which is no earlier than the current token.
    pub fn skip_statement(&mut self, start: usize) {
        let reached = std::mem::replace(&mut self.position, start);
        let (mut braces, mut in_for) = (0, 0);
        while !self.at_end() {
            if self.is(sym::R_BRACE) && braces == 0 && self.position > start {
                return;
            }
            let ends = match self.bump().symbol {
                sym::L_BRACE => {
                    (braces, in_for) = (braces + 1, 0);
                    false
                }
                sym::R_BRACE => {
                    braces = (braces - 1).max(0);
                    !matches!(self.symbol(), sym::SEMICOLON | sym::COMMA)
                }
                sym::FOR if braces == 0 => {
                    in_for = 2;
                    false
                }
                sym::SEMICOLON => {
                    in_for -= 1;
                    in_for < 0
                }
                _ => false,
            };
            if ends && braces == 0 && self.position > reached && !self.is(sym::ELSE) {
                return;
            }
        }
    }

    /// The index after the bracket that closes the one at `index`.
    pub fn after_group(&self, mut index: usize) -> usize {
        let mut depth = 0;
        while index < self.end {
            match self.token_at(index).symbol {
                sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE => depth += 1,
                sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE => depth -= 1,
                _ => {}
            }
            index += 1;
            if depth <= 0 {
                break;
            }
        }
        index
    }

    pub fn begin(&mut self) -> Phrase {
        Phrase { first_piece: self.pieces.len(), outer_height: std::mem::take(&mut self.height) }
    }

    /// Adds a piece that starts at the token `start`, and gives its index.
    pub fn push(&mut self, start: usize, piece: Piece) -> usize {
        self.rules.push(piece.rule() as u8);
        self.starts.push(start);
        self.pieces.push(piece);
        self.pieces.len() - 1
    }

    pub fn piece(&mut self, index: usize) -> &mut Piece {
        &mut self.pieces[index]
    }

    /// The tree of a phrase, if `take` accepts it.
    pub fn finish<T>(&mut self, phrase: Phrase, take: fn(Piece) -> Option<T>) -> Parse<T> {
        let first = phrase.first_piece;
        let start = self.starts[first];
        let built = match self.pieces.len() - first {
            1 => self.pieces.pop(),
            _ => self.build(first)?,
        };
        self.drop_pieces(first);
        self.height = self.height.max(phrase.outer_height);
        built.and_then(take).ok_or_else(|| {
            let span = Span { last: self.span_of(self.position - 1).last, ..self.span_of(start) };
            self.fail(Diagnostic::error(span, "expected either variables or one function here"))
        })
    }

    fn build(&mut self, first: usize) -> Parse<Option<Piece>> {
        if self.pieces.len() - first > limits::PHRASE {
            return Err(self.exceed("an expression or declaration has more parts", limits::PHRASE));
        }
        let shape = self.shapes.get(&self.rules[first..]).map_err(|misshapen| {
            let start = self.starts.get(first + misshapen.piece).copied().unwrap_or(self.position);
            let end = std::mem::replace(&mut self.position, start);
            self.expected(&format!("'{}'", misshapen.missing.as_deref().unwrap_or(";")));
            self.position = end - 1;
            Failed
        })?;
        self.height += shape.height;
        if self.height > limits::EXPRESSION_DEPTH {
            let what = "a chain of operators or of `else if` is longer";
            return Err(self.exceed(what, limits::EXPRESSION_DEPTH));
        }
        self.stack.clear();
        let mut pieces = self.pieces.drain(first..);
        for step in &shape.steps {
            let piece = match *step {
                Step::Take => pieces.next(),
                Step::Join(count) => join(self.stack.drain(self.stack.len() - count as usize..)),
            };
            let Some(piece) = piece else { return Ok(None) };
            self.stack.push(piece);
        }
        Ok(self.stack.pop())
    }

    fn drop_pieces(&mut self, first: usize) {
        self.pieces.truncate(first);
        self.rules.truncate(first);
        self.starts.truncate(first);
    }
}
