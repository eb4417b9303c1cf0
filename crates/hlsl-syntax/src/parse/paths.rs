//! Qualified names, and telling a template's `<` from a comparison.

use super::expressions::Until;
use super::names::{GLOBAL, Meaning};
use super::parser::{Parse, Parser};
use crate::Symbol;
use crate::ast::{Name, Path, Segment, TemplateArgument};
use crate::token::{Kind, sym};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    /// Only a type can stand here, so any `<` opens arguments.
    Type,
    Value,
    /// After a `.`.
    Member,
    /// Is being declared, so a `<` may open an effect's annotations.
    Declared,
}

/// Where a segment's name is sought.
#[derive(Clone, Copy)]
enum Within {
    OpenScopes,
    Scope(Symbol),
    /// An object, or a type that depends on a template's parameter.
    Unknown,
}

impl Within {
    fn members_of(meaning: Meaning) -> Self {
        meaning.members.map_or(Self::Unknown, Self::Scope)
    }
}

impl Parser<'_> {
    pub fn simple_path(name: Name) -> Path {
        let last = Segment { name, arguments: None };
        Path { rooted: false, qualifiers: Vec::new(), last, at: name.at }
    }

    /// A path, and the scope that its qualifiers name, if it has any and that is known.
    pub fn path(&mut self, usage: Usage) -> Parse<(Path, Option<Symbol>)> {
        // Most names stand alone, and what they mean does not matter here.
        if self.peek(0).is_name() && !matches!(self.peek(1).symbol, sym::SCOPE | sym::LESS) {
            return Ok((Self::simple_path(self.bump()), None));
        }
        let first = self.here();
        let rooted = self.eat(sym::SCOPE);
        let mut within = if rooted { Within::Scope(GLOBAL) } else { Within::OpenScopes };
        let mut qualifiers = Vec::new();
        loop {
            let is_said_to_be_template = self.eat(sym::TEMPLATE);
            let name = if self.is(sym::OPERATOR) { self.operator_name()? } else { self.name()? };
            let meaning = self.meaning(within, name.symbol);
            let has_arguments = self.is(sym::LESS)
                && match usage {
                    _ if is_said_to_be_template => true,
                    Usage::Type => true,
                    Usage::Declared => {
                        self.names.is_in_template_head() || !self.is_effect_annotation()
                    }
                    Usage::Member => self.has_arguments(self.position - 1, Within::Unknown),
                    Usage::Value => self.has_arguments(self.position - 1, within),
                };
            let arguments = match has_arguments {
                true => Some(self.list(sym::GREATER, Self::template_argument)?),
                false => None,
            };
            let last = Segment { name, arguments };
            if !self.eat(sym::SCOPE) {
                let owner = if let Within::Scope(scope) = within { Some(scope) } else { None };
                return Ok((Path { rooted, qualifiers, last, at: self.since(first) }, owner));
            }
            qualifiers.push(last);
            within = Within::members_of(meaning);
        }
    }

    /// Where the path at `index` ends and what it means, without reading it.
    pub fn look_at_path(&mut self, mut index: usize) -> Option<(usize, Meaning)> {
        let mut within = Within::OpenScopes;
        if self.token_at(index).symbol == sym::SCOPE {
            (index, within) = (index + 1, Within::Scope(GLOBAL));
        }
        loop {
            let is_said_to_be_template = self.token_at(index).symbol == sym::TEMPLATE;
            index += usize::from(is_said_to_be_template);
            let name = Some(self.token_at(index)).filter(|token| token.is_name())?;
            let meaning = self.meaning(within, name.symbol);
            index += 1;
            if self.token_at(index).symbol == sym::LESS
                && (is_said_to_be_template || meaning.is_template())
            {
                index = self.after_angles(index)?;
            }
            if self.token_at(index).symbol != sym::SCOPE {
                return Some((index, meaning));
            }
            (index, within) = (index + 1, Within::members_of(meaning));
        }
    }

    /// The meaning of the path at the current token.
    pub fn meaning_here(&mut self) -> Meaning {
        self.look_at_path(self.position).map(|(_, meaning)| meaning).unwrap_or_default()
    }

    fn meaning(&mut self, within: Within, name: Symbol) -> Meaning {
        match within {
            Within::OpenScopes => self.names.find(name),
            Within::Scope(scope) => self.names.find_in(scope, name),
            Within::Unknown => Meaning::default(),
        }
    }

    /// Whether the `<` after the name at `index` opens template arguments.
    fn has_arguments(&mut self, index: usize, within: Within) -> bool {
        let name = self.token_at(index).symbol;
        if self.meaning(within, name).is_template() {
            return true;
        }
        // `buffer.Load<uint2>(0)`: nothing is compared with a type.
        let takes_type =
            self.starts_type(index + 2) || self.token_at(index + 2).symbol == sym::GREATER;
        takes_type
            || matches!(within, Within::Unknown)
                && self.names.may_be_template(name)
                && self.after_angles(index + 1).is_some_and(|end| {
                    matches!(self.token_at(end).symbol, sym::L_PAREN | sym::SCOPE)
                })
    }

    /// The index after the `>` that closes the `<` at `index`, or of a `>>` that closes two lists.
    pub fn after_angles(&mut self, mut index: usize) -> Option<usize> {
        let mut depth = 1;
        index += 1;
        while depth > 0 {
            let (previous, token) = (self.token_at(index - 1), self.token_at(index));
            match token.symbol {
                sym::L_PAREN | sym::L_BRACKET => index = self.after_group(index) - 1,
                sym::LESS if previous.is_word() && self.names.may_be_template(previous.symbol) => {
                    depth += 1;
                }
                sym::GREATER => depth -= 1,
                sym::SHIFT_RIGHT if depth == 1 => return Some(index),
                sym::SHIFT_RIGHT => depth -= 2,
                sym::SEMICOLON | sym::L_BRACE | sym::R_PAREN | sym::R_BRACKET | sym::EMPTY => {
                    return None;
                }
                _ => {}
            }
            if depth > crate::limits::NESTING {
                return None;
            }
            index += 1;
        }
        Some(index)
    }

    /// Whether a type stands at `index`, other than as a constructor.
    pub fn starts_type(&mut self, index: usize) -> bool {
        self.starts_with_specifier(index)
            || self.look_at_path(index).is_some_and(|(end, meaning)| {
                meaning.is_type() && self.token_at(end).symbol != sym::L_PAREN
            })
    }

    pub fn template_argument(&mut self) -> Parse<TemplateArgument> {
        Ok(match self.starts_type(self.position) {
            true => TemplateArgument::Type(self.type_name()?),
            false => TemplateArgument::Value(self.expression(Until::CommaOrAngle)?),
        })
    }

    fn operator_name(&mut self) -> Parse<Name> {
        let first = self.bump().at.first;
        let operator = self.peek(0);
        let closing = match operator.symbol {
            sym::L_PAREN => sym::R_PAREN,
            sym::L_BRACKET => sym::R_BRACKET,
            _ if operator.kind == Kind::Punctuator => sym::EMPTY,
            _ => return Err(self.expected("an operator that can be overloaded")),
        };
        self.position += 1;
        if closing != sym::EMPTY {
            self.expect(closing)?;
        }
        let symbol = Symbol::intern(&format!("operator{}{closing}", operator.symbol));
        Ok(Name { symbol, at: self.since(first) })
    }
}
