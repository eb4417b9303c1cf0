//! What stands before a declared name: modifiers and a type.

use super::names::Meaning;
use super::parser::{Parse, Parser};
use super::paths::Usage;
use crate::Symbol;
use crate::ast::{Attribute, Expr, Modifiers, Name, Specifiers, TypeName, TypeSpecifier};
use crate::token::sym;

/// Those of C, which may follow the type as well.
const OF_C: Modifiers = Modifiers::CONST
    .union(Modifiers::STATIC)
    .union(Modifiers::EXTERN)
    .union(Modifiers::VOLATILE)
    .union(Modifiers::INLINE)
    .union(Modifiers::TYPEDEF)
    .union(Modifiers::UNSIGNED)
    .union(Modifiers::SIGNED);

impl Parser<'_> {
    /// The specifiers, and what a `typedef` of them would mean.
    pub fn specifiers(&mut self, mut attributes: Vec<Attribute>) -> Parse<(Specifiers, Meaning)> {
        let first = self.here();
        let mut modifiers = Modifiers::empty();
        loop {
            self.attributes(&mut attributes)?;
            let Some(modifier) = self.modifier_at(self.position) else { break };
            modifiers |= modifier;
            self.position += 1;
        }
        let mut meaning = Meaning::TYPE;
        let ty = match self.symbol() {
            _ if modifiers.intersects(Modifiers::UNSIGNED | Modifiers::SIGNED)
                && !self.meaning_here().is_type() =>
            {
                let at = self.since(self.here() - 1);
                TypeSpecifier::Named(Self::simple_path(Name { symbol: sym::INT, at }))
            }
            sym::STRUCT | sym::CLASS => self.record(&mut meaning)?,
            sym::INTERFACE if self.peek(1).is_name() => self.record(&mut meaning)?,
            sym::ENUM => self.enumeration()?,
            sym::REORDERCOHERENT if self.peek(1).is_word() => {
                let message = "'reordercoherent' needs shader model 6.9, which is not supported";
                return Err(self.fail(self.error(message)));
            }
            sym::UNION => return Err(self.unsupported("unions are")),
            sym::DECLTYPE | sym::GNU_DECLTYPE if self.peek(1).symbol == sym::L_PAREN => {
                self.position += 1;
                TypeSpecifier::Decltype(Box::new(self.bracketed(sym::R_PAREN)?))
            }
            _ => {
                self.eat(sym::TYPENAME);
                if !self.peek(0).is_name() && !self.is(sym::SCOPE) {
                    return Err(self.expected("a type"));
                }
                if modifiers.contains(Modifiers::TYPEDEF) {
                    meaning.members = self.meaning_here().members;
                }
                TypeSpecifier::Named(self.path(Usage::Type)?.0)
            }
        };
        let mut specifiers = Specifiers { attributes, modifiers, ty, at: self.since(first) };
        if !defines_type(&specifiers) {
            self.after_type(&mut specifiers)?;
        }
        Ok((specifiers, meaning))
    }

    fn after_type(&mut self, specifiers: &mut Specifiers) -> Parse<()> {
        loop {
            self.standard_attributes(&mut specifiers.attributes)?;
            match self.symbol() {
                sym::STAR => return Err(self.unsupported("pointers are")),
                sym::AMPERSAND | sym::AND => {
                    let error = self.error("references are unsupported in HLSL");
                    return Err(
                        self.fail(error.with_help("an `inout` parameter can be written to"))
                    );
                }
                _ => {}
            }
            let Some(modifier) = self.modifier_at(self.position) else { return Ok(()) };
            if !OF_C.contains(modifier) {
                // In `float in;` it is a reserved word where the name should be.
                if !self.peek(1).is_word() {
                    return Ok(());
                }
                self.report(self.error("modifiers must appear before type"));
            }
            specifiers.modifiers |= modifier;
            self.position += 1;
        }
    }

    pub fn type_name(&mut self) -> Parse<TypeName> {
        let (specifiers, _) = self.specifiers(Vec::new())?;
        let mut dimensions = Vec::new();
        while self.is(sym::L_BRACKET) {
            dimensions.push(self.dimension()?);
        }
        Ok(TypeName { specifiers, dimensions })
    }

    pub fn dimension(&mut self) -> Parse<Option<Expr>> {
        if self.peek(1).symbol == sym::R_BRACKET {
            self.position += 2;
            return Ok(None);
        }
        self.bracketed(sym::R_BRACKET).map(Some)
    }

    /// Whether the word at `index` can only start a type.
    pub fn starts_with_specifier(&mut self, index: usize) -> bool {
        let next = self.token_at(index + 1).symbol;
        match self.token_at(index).symbol {
            sym::STRUCT | sym::CLASS | sym::ENUM | sym::UNION | sym::TYPENAME => true,
            sym::DECLTYPE | sym::GNU_DECLTYPE => next == sym::L_PAREN,
            sym::UNSIGNED => next != sym::L_PAREN,
            _ => self.modifier_at(index).is_some(),
        }
    }

    /// Words such as `sample` and `point` are modifiers only before a type, and names elsewhere.
    fn modifier_at(&mut self, index: usize) -> Option<Modifiers> {
        let token = self.token_at(index);
        let modifier = modifier(token.symbol)?;
        let is_name = token.is_name()
            && (!self.token_at(index + 1).is_word() || self.is_type_before_name(index));
        (!is_name).then_some(modifier)
    }

    /// `payload p`, where a struct is called `payload`; but not `payload payload p`.
    fn is_type_before_name(&mut self, index: usize) -> bool {
        let next = self.token_at(index + 1);
        self.names.find(self.token_at(index).symbol).is_type()
            && next.is_name()
            && !self.token_at(index + 2).is_word()
            && self.token_at(index + 2).symbol != sym::LESS
    }
}

/// Whether they end in the braces of a struct or an enum.
pub(super) fn defines_type(specifiers: &Specifiers) -> bool {
    match &specifiers.ty {
        TypeSpecifier::Struct(record) => record.members.is_some(),
        TypeSpecifier::Enum(_) => true,
        _ => false,
    }
}

fn modifier(word: Symbol) -> Option<Modifiers> {
    Some(match word {
        sym::CONST | sym::CONSTEXPR => Modifiers::CONST,
        sym::STATIC => Modifiers::STATIC,
        sym::EXTERN => Modifiers::EXTERN,
        sym::UNIFORM => Modifiers::UNIFORM,
        sym::VOLATILE => Modifiers::VOLATILE,
        sym::INLINE => Modifiers::INLINE,
        sym::EXPORT => Modifiers::EXPORT,
        sym::TYPEDEF => Modifiers::TYPEDEF,
        sym::SHARED => Modifiers::SHARED,
        sym::GROUPSHARED => Modifiers::GROUPSHARED,
        sym::GLOBALLYCOHERENT => Modifiers::GLOBALLYCOHERENT,
        sym::PRECISE => Modifiers::PRECISE,
        sym::IN => Modifiers::IN,
        sym::OUT => Modifiers::OUT,
        sym::INOUT => Modifiers::INOUT,
        sym::ROW_MAJOR => Modifiers::ROW_MAJOR,
        sym::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        sym::SNORM => Modifiers::SNORM,
        sym::UNORM => Modifiers::UNORM,
        sym::UNSIGNED => Modifiers::UNSIGNED,
        sym::SIGNED => Modifiers::SIGNED,
        sym::LINEAR => Modifiers::LINEAR,
        sym::CENTROID => Modifiers::CENTROID,
        sym::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        sym::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        sym::SAMPLE => Modifiers::SAMPLE,
        sym::CENTER => Modifiers::CENTER,
        sym::POINT => Modifiers::POINT,
        sym::LINE => Modifiers::LINE,
        sym::TRIANGLE => Modifiers::TRIANGLE,
        sym::LINEADJ => Modifiers::LINEADJ,
        sym::TRIANGLEADJ => Modifiers::TRIANGLEADJ,
        sym::VERTICES => Modifiers::VERTICES,
        sym::INDICES => Modifiers::INDICES,
        sym::PRIMITIVES => Modifiers::PRIMITIVES,
        sym::PAYLOAD => Modifiers::PAYLOAD,
        _ => return None,
    })
}
