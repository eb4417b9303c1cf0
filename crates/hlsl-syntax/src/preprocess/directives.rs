//! Carrying out a line that starts with `#`.

use std::sync::Arc;

use super::chunk::LineMark;
use super::macros::Macro;
use super::stretch::{Conditional, Reader};
use crate::token::{Kind, Token, spell, sym};
use crate::{Diagnostic, Symbol, literal};

impl<'a> Reader<'a, '_> {
    pub fn directive(&mut self) {
        let index = self.cursor.token + 1;
        let line = self.take_line();
        let [name, rest @ ..] = line else { return };
        let name = *name;
        match name.symbol {
            sym::DEFINE => self.define(name, rest),
            sym::UNDEF => {
                if let Some(undefined) = self.macro_name(name, rest) {
                    self.shader.macros.set(undefined.symbol, None);
                }
            }
            sym::INCLUDE => self.include = self.header_name(name, rest),
            sym::IF | sym::IFDEF | sym::IFNDEF => {
                self.cursor.conditionals.push(Conditional { token: index, seen_else: false });
                let holds = match name.symbol {
                    sym::IF => self.condition(name, rest),
                    _ => self.macro_name(name, rest).is_some_and(|tested| {
                        self.shader.macros.get(tested.symbol).is_some()
                            == (name.symbol == sym::IFDEF)
                    }),
                };
                if !holds {
                    self.skip(true);
                }
            }
            sym::ELIF | sym::ELSE | sym::ENDIF if self.cursor.conditionals.is_empty() => {
                self.error(name, format!("#{} without #if", name.symbol));
            }
            sym::ELIF | sym::ELSE => {
                self.enter_branch(name);
                self.skip(false);
            }
            sym::ENDIF => _ = self.cursor.conditionals.pop(),
            sym::LINE => self.line(line, rest),
            sym::PRAGMA => self.pragma(rest),
            sym::ERROR if rest.is_empty() => self.error(name, "#error"),
            sym::ERROR => self.error(name, spell(rest)),
            sym::WARNING => self.warn(name, "#warnings", spell(rest)),
            _ if name.kind == Kind::Number => self.line(line, line),
            _ => self.error(name, format!("invalid preprocessing directive '#{}'", name.symbol)),
        }
    }

    /// The tokens after the `#` at the cursor, which moves to the next line.
    fn take_line(&mut self) -> &'a [Token] {
        let rest = &self.file.lexed.tokens[self.cursor.token + 1..];
        let mut length = 0;
        while length < rest.len() && !rest[length].has(Token::STARTS_LINE) {
            length += 1;
        }
        self.cursor.token += 1 + length;
        &rest[..length]
    }

    /// Moves past the innermost conditional's `#endif` or, with `seeks_branch`, into its first
    /// later branch that holds.
    fn skip(&mut self, seeks_branch: bool) {
        let lexed = &self.file.lexed;
        let first = lexed.directives.partition_point(|&index| index < self.cursor.token);
        let mut depth = 0;
        for &index in &lexed.directives[first..] {
            self.cursor.token = index;
            let [name, rest @ ..] = self.take_line() else { continue };
            match name.symbol {
                sym::IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                sym::ENDIF if depth > 0 => depth -= 1,
                sym::ENDIF => {
                    self.cursor.conditionals.pop();
                    return;
                }
                sym::ELIF | sym::ELSE if depth == 0 => {
                    self.enter_branch(*name);
                    if seeks_branch && (name.symbol == sym::ELSE || self.condition(*name, rest)) {
                        return;
                    }
                }
                _ => {}
            }
        }
        self.cursor.token = lexed.tokens.len();
    }

    fn enter_branch(&mut self, name: Token) {
        let conditional = self.cursor.conditionals.last_mut().expect("a branch has its #if");
        if std::mem::replace(&mut conditional.seen_else, name.symbol == sym::ELSE) {
            self.error(name, format!("#{} after #else", name.symbol));
        }
    }

    fn macro_name(&mut self, directive: Token, rest: &[Token]) -> Option<Token> {
        match rest.first() {
            Some(&name) if name.symbol == sym::DEFINED => {
                self.error(name, "'defined' cannot be used as a macro name");
            }
            Some(&name) if name.is_word() => {
                if let Some(&extra) = rest.get(1).filter(|_| directive.symbol != sym::DEFINE) {
                    let message = format!("extra tokens at end of #{} directive", directive.symbol);
                    self.warn(extra, "extra-tokens", message);
                }
                return Some(name);
            }
            Some(&other) => self.error(other, "macro name must be an identifier"),
            None => self.error(directive, "macro name missing"),
        }
        None
    }

    fn define(&mut self, directive: Token, rest: &[Token]) {
        let Some(name) = self.macro_name(directive, rest) else { return };
        let definition = match Macro::parse(&self.file.source, name, &rest[1..]) {
            Ok(definition) => definition,
            Err((at, message)) => return self.error(at, message),
        };
        if let Some(previous) = self.shader.macros.get(name.symbol)
            && !previous.means_the_same(&definition)
        {
            let label = previous.place().map(|place| (place, "previous definition is here"));
            let warning = Diagnostic::warning(None, format!("'{}' macro redefined", name.symbol));
            self.diagnose(name, warning.in_group("macro-redefined"), label);
        }
        self.shader.macros.set(name.symbol, Some(Arc::new(definition)));
    }

    /// `#line 10 "file"`, or the `# 10 "file"` of another preprocessor's output.
    fn line(&mut self, line: &[Token], operands: &[Token]) {
        let operands = self.expand_all(operands);
        let number = operands.first().and_then(|number| number.text().parse::<u32>().ok());
        let Some(number) = number else {
            return self.error(line[0], "#line directive requires a positive integer argument");
        };
        let path = match operands.get(1) {
            Some(path) if path.kind == Kind::String => {
                Some(Symbol::intern(&literal::string(path.text())))
            }
            Some(&other) => return self.error(other, "invalid filename for #line directive"),
            None => self.cursor.line_mark.and_then(|mark| mark.path),
        };
        let last = line[line.len() - 1];
        let shift = i64::from(number) - i64::from(self.file.source.line(last.offset)) - 1;
        let mark = LineMark { shift, path };
        self.cursor.line_mark = Some(mark);
        self.chunk.line_marks.push((last.offset + u32::from(last.length), mark));
    }
}
