//! Macro expansion. As in Clang, a macro is switched off until its last token has been read.

use std::sync::Arc;

use super::chunk::Call;
use super::macros::Macro;
use super::stretch::Reader;
use crate::lexer::scan;
use crate::token::{Kind, Token, spell, sym};
use crate::{Diagnostic, Symbol, limits, literal};

impl Reader<'_, '_> {
    pub fn next_expanded(&mut self) -> Option<Token> {
        loop {
            let mut token = self.next_raw()?;
            if !token.is_word() || token.has(Token::PAINTED) {
                return Some(token);
            }
            let Some(definition) = self.shader.macros.get(token.symbol) else { return Some(token) };
            let definition = definition.clone();
            if self.active.contains(&token.symbol) {
                token.flags |= Token::PAINTED;
                return Some(token);
            }
            if definition.parameters.is_some() && !self.parenthesis_follows() {
                return Some(token);
            }
            self.expand(token, definition);
        }
    }

    /// Lets `read` read `tokens`, and nothing after them.
    pub fn reading<T>(&mut self, tokens: &[Token], read: impl FnOnce(&mut Self) -> T) -> T {
        let (pending, active) = (self.pending.len(), self.active.len());
        self.pending.push(Token::END);
        self.pending.extend(tokens.iter().rev());
        let result = read(self);
        self.pending.truncate(pending);
        self.active.truncate(active);
        result
    }

    pub fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        if self.depth == limits::NESTING {
            let at = tokens.first().copied().unwrap_or(Token::END);
            self.exceed(at, "macro arguments nest deeper", limits::NESTING);
        }
        self.depth += 1;
        let expanded =
            self.reading(tokens, |reader| std::iter::from_fn(|| reader.next_expanded()).collect());
        self.depth -= 1;
        expanded
    }

    fn parenthesis_follows(&self) -> bool {
        let pending = self.pending.iter().rfind(|token| token.kind != Kind::EndOfMacro);
        let next = pending.or_else(|| self.file.lexed.tokens.get(self.cursor.token));
        next.is_some_and(|token| token.symbol == sym::L_PAREN)
    }

    fn expand(&mut self, name: Token, definition: Arc<Macro>) {
        let (arguments, last) = match &definition.parameters {
            Some(parameters) => match self.arguments(name, &definition, parameters.len()) {
                Some(call) => call,
                None => return,
            },
            None => (Vec::new(), name),
        };
        if definition.is_built_in {
            return self.built_in(name, &arguments.concat());
        }
        if self.active.len() == limits::MACRO_DEPTH {
            return self.exceed(
                name,
                "macros expand to one another more often",
                limits::MACRO_DEPTH,
            );
        }
        let is_beside_name = last.expansion == name.expansion && last.offset > name.offset;
        let last = if is_beside_name { last } else { name };
        let end = last.offset + u32::from(last.length);
        self.chunk.calls.push(Call { definition: definition.clone(), name, end });
        let mut tokens = self.substitute(name, &definition, &arguments);
        if let Some(first) = tokens.first_mut() {
            first.flags = first.flags & Token::LASTING | name.flags & Token::AFTER_SPACE;
        }
        self.active.push(name.symbol);
        self.pending.push(Token { kind: Kind::EndOfMacro, ..name });
        self.pending.extend(tokens.iter().rev());
    }

    /// Counts work towards the limit, and says whether it may go on.
    fn spend(&mut self, at: Token, tokens: usize) -> bool {
        self.shader.expansion_work += tokens;
        if self.shader.expansion_work > limits::MACRO_EXPANSION {
            self.exceed(at, "macro expansion takes more tokens", limits::MACRO_EXPANSION);
        }
        !self.shader.halted
    }

    /// One argument for each parameter, and the closing parenthesis.
    fn arguments(
        &mut self,
        name: Token,
        definition: &Macro,
        count: usize,
    ) -> Option<(Vec<Vec<Token>>, Token)> {
        self.next_raw();
        let mut arguments = Vec::with_capacity(count);
        let mut argument = Vec::new();
        let mut depth = 0;
        let close = loop {
            let Some(token) = self.next_raw() else {
                self.misuse(name, definition, "unterminated function-like macro invocation");
                return None;
            };
            let takes_rest = definition.is_variadic && arguments.len() + 1 >= count;
            match token.symbol {
                sym::L_PAREN => depth += 1,
                sym::R_PAREN if depth == 0 => break token,
                sym::R_PAREN => depth -= 1,
                sym::COMMA if depth == 0 && !takes_rest => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                _ => {}
            }
            argument.push(token);
        };
        if count > 0 || !argument.is_empty() || !arguments.is_empty() {
            arguments.push(argument);
        }
        if definition.is_variadic && arguments.len() + 1 == count {
            arguments.push(Vec::new());
        }
        if arguments.len() != count {
            let amount = if arguments.len() < count { "few" } else { "many" };
            let message =
                format!("too {amount} arguments provided to function-like macro invocation");
            self.misuse(name, definition, &message);
            return None;
        }
        let size = arguments.iter().map(|argument| argument.len() + 1).sum();
        self.spend(name, size).then_some((arguments, close))
    }

    fn misuse(&mut self, name: Token, definition: &Macro, message: &str) {
        let label = definition.place().map(|place| (place, "the macro is defined here"));
        self.diagnose(name, Diagnostic::error(None, message), label);
    }

    /// The body of the macro last called, with its parameters replaced and its pastes made.
    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
    ) -> Vec<Token> {
        let expansion = self.chunk.calls.len() as u32;
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::with_capacity(definition.body.len());
        // Whether a `##` stands before this operand, and whether what is left of it has a token.
        let (mut pastes, mut has_left) = (false, false);
        let mut body = &definition.body[..];
        self.spend(name, 2);
        while let [(token, parameter), rest @ ..] = body {
            let token = Token { expansion, ..*token };
            body = rest;
            let single;
            let operand = match (token.symbol, *parameter, rest) {
                (sym::PASTE, ..) => {
                    pastes = true;
                    continue;
                }
                (sym::HASH, _, [(_, Some(index)), rest @ ..]) => {
                    body = rest;
                    single = [self.stringize(token, &arguments[*index])];
                    &single[..]
                }
                (_, None, _) => {
                    single = [token];
                    &single[..]
                }
                (_, Some(index), _)
                    if (pastes
                        || rest.first().is_some_and(|(next, _)| next.symbol == sym::PASTE))
                        && self.shader.macros.get(sym::LEGACY_EXPANSION).is_none() =>
                {
                    &arguments[index]
                }
                (_, Some(index), _) => {
                    expanded[index].get_or_insert_with(|| self.expand_all(&arguments[index]))
                }
            };
            if !self.spend(name, operand.len().max(1)) {
                return Vec::new();
            }
            let is_rest = definition.is_variadic && *parameter == Some(arguments.len() - 1);
            let start = output.len();
            match (output.last().copied().filter(|_| pastes && has_left), operand) {
                // GCC's `, ## __VA_ARGS__` drops the comma when there are no such arguments.
                (Some(Token { symbol: sym::COMMA, .. }), []) if is_rest => _ = output.pop(),
                (Some(left), [right, rest @ ..]) if !(is_rest && left.symbol == sym::COMMA) => {
                    match self.paste(left, *right, token) {
                        Some(pasted) => output[start - 1] = pasted,
                        None => output.push(*right),
                    }
                    output.extend_from_slice(rest);
                }
                (_, []) => {}
                (_, [first, rest @ ..]) => {
                    let flags = first.flags & Token::LASTING | token.flags & Token::AFTER_SPACE;
                    output.push(Token { flags, ..*first });
                    output.extend_from_slice(rest);
                }
            }
            has_left = !operand.is_empty() || pastes && has_left;
            pastes = false;
        }
        output
    }

    fn paste(&mut self, left: Token, right: Token, at: Token) -> Option<Token> {
        let text = [left.text(), right.text()].concat();
        if !self.may_make(at, &text) {
            return None;
        }
        let (kind, symbol, end) = scan(&text, 0);
        if end < text.len() {
            self.error(at, format!("pasting formed '{text}', an invalid preprocessing token"));
            return None;
        }
        Some(Token { symbol, kind, flags: left.flags & Token::AFTER_SPACE | Token::MADE, ..at })
    }

    fn stringize(&mut self, at: Token, tokens: &[Token]) -> Token {
        let size: usize = tokens.iter().map(|token| token.text().len()).sum();
        let is_too_long = size > limits::TOKEN_SIZE;
        if is_too_long {
            self.exceed(at, "a token has more bytes", limits::TOKEN_SIZE);
        }
        let text = quote(&spell(if is_too_long { &[] } else { tokens }));
        let text = if self.may_make(at, &text) { &text } else { "\"\"" };
        Token {
            symbol: Symbol::intern(text),
            kind: Kind::String,
            flags: at.flags | Token::MADE,
            ..at
        }
    }

    /// A long token counts as several, which bounds the bytes that macros can multiply.
    pub fn may_make(&mut self, at: Token, text: &str) -> bool {
        if text.len() > limits::TOKEN_SIZE {
            self.exceed(at, "a token has more bytes", limits::TOKEN_SIZE);
        }
        self.spend(at, text.len() / 8)
    }

    fn built_in(&mut self, name: Token, argument: &[Token]) {
        let offset = self.chunk.range_in_file(name).start;
        let mark = self.chunk.line_mark(offset);
        let (kind, text) = match name.symbol {
            sym::LINE_MACRO => (Kind::Number, mark.line(self.file.source.line(offset)).to_string()),
            // Only the file's name, as output must not depend on where a project lies.
            sym::FILE_MACRO => {
                let file_name = self.file.source.path.file_name().unwrap_or_default();
                let path =
                    mark.path.map_or(file_name.to_string_lossy(), |path| path.as_str().into());
                (Kind::String, quote(&path))
            }
            sym::COUNTER_MACRO => {
                self.is_repeatable = false;
                self.shader.counter += 1;
                (Kind::Number, (self.shader.counter - 1).to_string())
            }
            sym::HAS_INCLUDE => {
                self.is_repeatable = false;
                let include = self.header_name(name, argument);
                let exists = include.is_some_and(|include| self.shader.find(&include).is_some());
                (Kind::Number, u8::from(exists).to_string())
            }
            _ => {
                let [text @ Token { kind: Kind::String, .. }] = self.expand_all(argument)[..]
                else {
                    return self.error(name, "_Pragma takes a parenthesized string literal");
                };
                let mut tokens = crate::lexer::lex(&literal::string(text.text())).tokens;
                for token in &mut tokens {
                    *token = Token { symbol: token.symbol, kind: token.kind, ..text };
                }
                return self.pragma(&tokens);
            }
        };
        let flags = name.flags | Token::MADE;
        self.pending.push(Token { symbol: Symbol::intern(&text), kind, flags, ..name });
    }
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
