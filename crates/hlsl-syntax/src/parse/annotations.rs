//! What follows a `:` after a declared name. A malformed annotation is reported and left out, and
//! the declaration stands. Where Clang and DXC both refuse something, the wording is Clang's.

use super::parser::{Failed, Parse, Parser};
use crate::Diagnostic;
use crate::ast::{Annotation, At, Name, Register, RegisterSlot};
use crate::token::{Kind, sym};

impl Parser<'_> {
    /// Reads what follows the `:`.
    pub fn annotation(&mut self) -> Parse<Option<Annotation>> {
        if !self.peek(0).is_word() {
            return Err(self.expected("a semantic, 'register' or 'packoffset'"));
        }
        let name = self.bump();
        if name.symbol != sym::REGISTER && name.symbol != sym::PACKOFFSET && !self.is(sym::L_PAREN)
        {
            return Ok(Some(Annotation::Semantic(name)));
        }
        let (opening, was_incomplete) = (self.position, self.incomplete);
        self.expect(sym::L_PAREN)?;
        let first = name.at.first;
        let annotation = match name.symbol.as_str() {
            "read" | "write" => self.payload_access(name),
            word if word.eq_ignore_ascii_case("register") => self.register(first),
            word if word.eq_ignore_ascii_case("packoffset") => self.pack_offset(first),
            _ => {
                let message = "Unexpected '(' in semantic annotation. \
                    Did you mean 'packoffset()' or 'register()'?";
                Err(self.fail(Diagnostic::error(self.span_of(opening), message)))
            }
        };
        if annotation.is_err() {
            while !matches!(
                self.symbol(),
                sym::R_PAREN | sym::SEMICOLON | sym::L_BRACE | sym::EMPTY
            ) {
                self.position += 1;
            }
            self.eat(sym::R_PAREN);
        }
        self.incomplete = was_incomplete;
        Ok(annotation.ok().flatten())
    }

    fn register(&mut self, first: u32) -> Parse<Option<Annotation>> {
        let mut register =
            Register { profile: None, slot: None, space: None, subscript: None, at: At::default() };
        let mut is_valid = true;
        if is_profile(self.symbol().as_str()) {
            register.profile = Some(self.bump());
            self.expect(sym::COMMA)?;
        }
        let mut has_space = self.symbol().as_str().starts_with("space");
        if !has_space {
            let (word, at) = self.numbered_word()?;
            register.slot = self.checked(slot(&word, at), at, &mut is_valid);
            if self.is(sym::L_BRACKET) {
                register.subscript = Some(self.bracketed(sym::R_BRACKET)?);
            }
            has_space = self.eat(sym::COMMA);
        }
        if has_space {
            let (word, at) = self.numbered_word()?;
            register.space = self.checked(space(&word), at, &mut is_valid).map(|space| (space, at));
        }
        self.closing_parenthesis()?;
        register.at = self.since(first);
        Ok(is_valid.then_some(Annotation::Register(register)))
    }

    /// A word such as `b2`. If its number stands apart, that is reported and mended.
    fn numbered_word(&mut self) -> Parse<(String, At)> {
        let word = self.word()?;
        let mut text = word.symbol.to_string();
        let number = self.peek(0);
        if number.kind == Kind::Number && (text.len() == 1 || text == "space") {
            self.position += 1;
            text.push_str(number.text());
            let span = self.span(self.since(word.at.first));
            let message = format!("wrong argument format for hlsl attribute, use {text} instead");
            self.report(Diagnostic::error(span, message).with_fix(span, &text));
        }
        Ok((text, self.since(word.at.first)))
    }

    fn pack_offset(&mut self, first: u32) -> Parse<Option<Annotation>> {
        let mut is_valid = true;
        let (word, at) = self.numbered_word()?;
        let row = self.checked(row(&word), at, &mut is_valid);
        let mut component = Some(0);
        if self.eat(sym::DOT) {
            let name = self.word()?;
            component = self.checked(self::component(name.symbol.as_str()), name.at, &mut is_valid);
        }
        self.closing_parenthesis()?;
        let at = self.since(first);
        Ok(row.zip(component).map(|(row, component)| Annotation::PackOffset { row, component, at }))
    }

    fn payload_access(&mut self, name: Name) -> Parse<Option<Annotation>> {
        let mut stages = Vec::new();
        while self.peek(0).is_word() {
            if !matches!(self.symbol().as_str(), "caller" | "anyhit" | "closesthit" | "miss") {
                let message = format!(
                    "payload access qualifiers are only defined for raytracing shader stages \
                    closesthit, miss, anyhit and for special keyword: caller. '{}' is not supported",
                    self.symbol()
                );
                return Err(self.fail(self.error(message)));
            }
            stages.push(self.bump());
            self.eat(sym::COMMA);
        }
        self.closing_parenthesis()?;
        let write = name.symbol.as_str() == "write";
        Ok(Some(Annotation::PayloadAccess { write, stages, at: self.since(name.at.first) }))
    }

    fn word(&mut self) -> Parse<Name> {
        if self.peek(0).is_word() { Ok(self.bump()) } else { Err(self.lacks("identifier")) }
    }

    fn closing_parenthesis(&mut self) -> Parse<()> {
        if self.eat(sym::R_PAREN) { Ok(()) } else { Err(self.lacks("')'")) }
    }

    fn lacks(&mut self, what: &str) -> Failed {
        self.fail(self.error(format!("expected {what}")))
    }

    fn checked<T>(&mut self, value: Result<T, String>, at: At, is_valid: &mut bool) -> Option<T> {
        *is_valid &= value.is_ok();
        value.map_err(|message| self.report(Diagnostic::error(self.span(at), message))).ok()
    }
}

/// What DXC takes for a profile: a stage's letters, or a word like `ps_5_0`.
fn is_profile(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    matches!(word, "vs" | "ps" | "gs" | "cs" | "hs" | "ds")
        || word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
            && has(u8::is_ascii_lowercase)
            && has(u8::is_ascii_digit)
            && word.contains('_')
}

fn is_number(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn slot(word: &str, at: At) -> Result<RegisterSlot, String> {
    let mut characters = word.chars();
    let written = characters.next().unwrap_or_default();
    let letter = written.to_ascii_lowercase();
    if !"bcistu".contains(letter) {
        return Err(format!("binding type '{written}' is invalid"));
    }
    let number = match characters.as_str() {
        "" => None,
        digits if is_number(digits) => {
            Some(digits.parse().map_err(|_| "register number should not exceed 4294967295")?)
        }
        _ => return Err("register number should be an integer".into()),
    };
    Ok(RegisterSlot { letter, number, at })
}

fn space(word: &str) -> Result<u32, String> {
    let digits = word.strip_prefix("space").filter(|digits| is_number(digits));
    digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| {
        format!(
            "invalid space specifier '{word}' used; expected 'space' followed by an integer, like space1"
        )
    })
}

fn row(word: &str) -> Result<u32, String> {
    match word.strip_prefix(['c', 'C']) {
        Some("") => Ok(0),
        Some(digits) => digits.parse().map_err(|_| "register number should be an integer".into()),
        None => {
            Err(format!("invalid resource class specifier '{word}' for packoffset, expected 'c'"))
        }
    }
}

fn component(word: &str) -> Result<u8, String> {
    match word {
        "x" | "r" => Ok(0),
        "y" | "g" => Ok(1),
        "z" | "b" => Ok(2),
        "w" | "a" => Ok(3),
        _ => Err(format!("invalid component '{word}' used; expected 'x', 'y', 'z', or 'w'")),
    }
}
