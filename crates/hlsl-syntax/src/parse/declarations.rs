//! Cuts a declaration of variables or of a function into pieces.

use super::NameKind;
use super::expressions::Until;
use super::names::{Meaning, Scope};
use super::parser::{Parse, Parser};
use super::paths::Usage;
use super::rendering::{Declared, Piece};
use super::types::defines_type;
use crate::Symbol;
use crate::ast::{
    Attribute, Decl, Modifiers, Name, Parameter, Specifiers, TypeSpecifier, Variables,
};
use crate::token::sym;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    /// The file, a namespace or a buffer.
    Global,
    Member,
    Local,
    Parameter,
    /// `if (int n = count())`
    Condition,
}

impl Parser<'_> {
    pub fn variables_or_function(
        &mut self,
        attributes: Vec<Attribute>,
        context: Context,
    ) -> Parse<Decl> {
        let phrase = self.begin();
        let start = self.position;
        let mut conversion = self.conversion_operator();
        let (specifiers, meaning) = self.specifiers(attributes)?;
        let is_list = !matches!(context, Context::Parameter | Context::Condition);
        if is_list && self.has_no_declarators(&specifiers) {
            self.push(start, Piece::Specifiers(Box::new(specifiers)));
            return self.finish(phrase, |piece| {
                let Piece::Specifiers(specifiers) = piece else { return None };
                Some(Decl::Variables(Variables {
                    specifiers: *specifiers,
                    declarators: Vec::new(),
                }))
            });
        }
        let alias = specifiers.modifiers.contains(Modifiers::TYPEDEF).then_some(meaning);
        let specifiers = self.push(start, Piece::Specifiers(Box::new(specifiers)));
        loop {
            let scopes = self.names.scopes.len();
            let is_function = self.declarator(context, conversion.take(), alias, specifiers)?;
            let start = self.position;
            let end = if is_function && self.is(sym::L_BRACE) {
                if context == Context::Local {
                    return Err(self.fail(self.error("function definition is not allowed here")));
                }
                Piece::Body(self.block()?)
            } else if is_list && !is_function && self.eat(sym::COMMA) {
                self.push(start, Piece::Comma);
                continue;
            } else {
                if is_list {
                    self.semicolon(if is_function {
                        "a function without a body"
                    } else {
                        "declaration"
                    })?;
                }
                Piece::Semicolon
            };
            self.names.scopes.truncate(scopes);
            self.push(start, end);
            return self.finish(phrase, |piece| {
                if let Piece::Declaration(decl) = piece { Some(*decl) } else { None }
            });
        }
    }

    /// The `operator` of `operator float()`, which stands before the type.
    fn conversion_operator(&mut self) -> Option<Name> {
        if self.is(sym::INLINE) && self.peek(1).symbol == sym::OPERATOR {
            self.position += 1;
        }
        self.is(sym::OPERATOR).then(|| self.bump())
    }

    /// Reads the `;` of `struct S {};`, or notices that the next declaration starts without it.
    fn has_no_declarators(&mut self, specifiers: &Specifiers) -> bool {
        if self.eat(sym::SEMICOLON) {
            return true;
        }
        if !defines_type(specifiers) {
            return false;
        }
        let next = self.peek(1);
        let is_forgotten = !self.peek(0).is_name()
            || next.is_word()
            || next.symbol == sym::LESS && self.meaning_here().is_template();
        if is_forgotten {
            let is_enum = matches!(specifiers.ty, TypeSpecifier::Enum(_));
            self.forgot_semicolon(if is_enum { "';' after enum" } else { "';' after struct" });
        }
        is_forgotten
    }

    /// Whether it declares a function, whose scopes it then leaves open for the body.
    fn declarator(
        &mut self,
        context: Context,
        conversion: Option<Name>,
        alias: Option<Meaning>,
        specifiers: usize,
    ) -> Parse<bool> {
        let (start, first) = (self.position, self.here());
        let (name, owner) = match (conversion, self.symbol()) {
            (Some(name), _) => (Some(Self::simple_path(name)), None),
            _ if self.is_name_in_parentheses(self.position) => {
                self.position += 1;
                let name = self.bump();
                self.position += 1;
                (Some(Self::simple_path(name)), None)
            }
            (_, sym::L_PAREN) if context == Context::Member => {
                return Err(self.unsupported("constructors are"));
            }
            (_, sym::COLON) if context == Context::Member => (None, None),
            _ if context == Context::Parameter && !self.peek(0).is_word() => (None, None),
            _ => self.path(Usage::Declared).map(|(path, owner)| (Some(path), owner))?,
        };
        let may_be_function = matches!(context, Context::Global | Context::Member);
        let is_function = self.is(sym::L_PAREN);
        if is_function
            && !may_be_function
            && (context != Context::Local || !self.starts_parameters())
        {
            let error = self.expectation("'=' or ';'");
            return Err(self.fail(error.with_help("a variable is given its value with `=`")));
        }
        if let Some(path) = name.as_ref().filter(|path| path.qualifiers.is_empty()) {
            self.declare(path.last.name.symbol, alias, is_function);
        }
        let at = match &name {
            Some(path) => path.at,
            None => self.since(first - 1),
        };
        let declared = Declared { name, at, ..Declared::default() };
        let declared = self.push(start, Piece::Declared(Box::new(declared)));
        if is_function {
            self.names.scopes.extend(owner.map(Scope::Named));
            self.parameters()?;
        }
        self.suffixes(context, is_function, declared, specifiers)?;
        if !is_function {
            self.skip_state_block()?;
            if self.eat(sym::ASSIGN) {
                let start = self.position - 1;
                let value = self.expression(Until::Comma)?;
                self.push(start, Piece::Initializer(value));
            }
        }
        Ok(is_function)
    }

    /// As in `float (x) = 1;`, which macros write.
    pub fn is_name_in_parentheses(&mut self, index: usize) -> bool {
        let name = self.token_at(index + 1);
        self.token_at(index).symbol == sym::L_PAREN
            && name.is_name()
            && self.token_at(index + 2).symbol == sym::R_PAREN
            && !self.names.find(name.symbol).is_type()
    }

    fn declare(&mut self, name: Symbol, alias: Option<Meaning>, is_function: bool) {
        match alias {
            Some(meaning) => self.names.declare(name, meaning),
            None if self.names.is_in_template_head() => {
                let kind = Some(NameKind::FunctionTemplate);
                self.names.declare(name, Meaning { kind, members: None });
            }
            None if is_function => self.names.declare_function(name),
            None => self.names.declare_variable(name),
        }
    }

    /// Array sizes, and whatever rides on the pieces at `declared` and `specifiers`.
    fn suffixes(
        &mut self,
        context: Context,
        is_function: bool,
        declared: usize,
        specifiers: usize,
    ) -> Parse<()> {
        loop {
            let start = self.position;
            match self.symbol() {
                sym::L_BRACKET if self.peek(1).symbol == sym::L_BRACKET => {
                    let mut attributes = Vec::new();
                    self.standard_attributes(&mut attributes)?;
                    if let Piece::Specifiers(specifiers) = self.piece(specifiers) {
                        specifiers.attributes.append(&mut attributes);
                    }
                }
                sym::L_BRACKET => {
                    let size = self.dimension()?;
                    self.push(start, Piece::Dimension(size, self.here() - 1));
                }
                sym::CONST if is_function => {
                    self.position += 1;
                    self.declared(declared).is_const = true;
                }
                sym::COLON => {
                    self.position += 1;
                    if context == Context::Member && !is_function && self.starts_bit_width() {
                        self.declared(declared).bit_width = Some(self.expression(Until::Comma)?);
                    } else {
                        let annotation = self.annotation()?;
                        self.declared(declared).annotations.extend(annotation);
                    }
                }
                sym::LESS if context != Context::Parameter => self.skip_effect_annotation()?,
                _ => return Ok(()),
            }
        }
    }

    fn declared(&mut self, index: usize) -> &mut Declared {
        let Piece::Declared(declared) = self.piece(index) else {
            unreachable!("the index is that of a declared name")
        };
        declared
    }

    /// As in DXC, a lone name after a field's `:` is a semantic, even if it names a constant.
    fn starts_bit_width(&self) -> bool {
        let ends_semantic = matches!(
            self.peek(1).symbol,
            sym::SEMICOLON | sym::COMMA | sym::COLON | sym::L_PAREN | sym::ASSIGN | sym::R_BRACE
        );
        !self.peek(0).is_word()
            || self.is(sym::SIZEOF)
            || !(ends_semantic || self.peek(1).is_word() || self.peek(1).symbol == sym::L_BRACKET)
    }

    /// Tells a local function's prototype from C++'s `float3 v(1, 2, 3)`.
    fn starts_parameters(&mut self) -> bool {
        self.peek(1).symbol == sym::R_PAREN || self.starts_type(self.position + 1)
    }

    fn parameters(&mut self) -> Parse<()> {
        let start = self.position;
        self.names.open_block();
        let parameters = if self.peek(1).text() == "void" && self.peek(2).symbol == sym::R_PAREN {
            self.position += 3;
            Vec::new()
        } else {
            self.list(sym::R_PAREN, Self::parameter)?
        };
        self.push(start, Piece::Parameters(parameters));
        Ok(())
    }

    fn parameter(&mut self) -> Parse<Parameter> {
        if self.is(sym::ELLIPSIS) {
            return Err(self.unsupported("variadic functions are"));
        }
        let Variables { specifiers, mut declarators } = self.one_variable(Context::Parameter)?;
        Ok(Parameter { specifiers, declarator: declarators.remove(0) })
    }

    pub fn one_variable(&mut self, context: Context) -> Parse<Variables> {
        match self.variables_or_function(Vec::new(), context)? {
            Decl::Variables(variables) => Ok(variables),
            _ => Err(self.expected("a variable")),
        }
    }
}
