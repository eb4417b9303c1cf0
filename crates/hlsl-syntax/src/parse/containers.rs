//! Declarations that hold others: namespaces, buffers, structs, enums and templates.

use super::NameKind;
use super::declarations::Context;
use super::expressions::Until;
use super::names::{Meaning, Scope};
use super::parser::{Parse, Parser};
use super::paths::Usage;
use crate::Symbol;
use crate::ast::{Attribute, Buffer, Decl, Enum, Path, Struct, TemplateParameter, TypeSpecifier};
use crate::token::{Kind, sym};

impl Parser<'_> {
    /// The run's declarations, each with the index of its first token.
    pub fn top_level(&mut self) -> Vec<(u32, Decl)> {
        let mut items = Vec::with_capacity(1);
        while !self.at_end() {
            self.item_start = self.position;
            match self.recovering(|parser| parser.declaration(Vec::new(), Context::Global)) {
                Some(Decl::Empty) | None => {}
                Some(decl) => items.push((self.item_start as u32, decl)),
            }
        }
        items
    }

    pub fn declaration(&mut self, mut attributes: Vec<Attribute>, context: Context) -> Parse<Decl> {
        self.attributes(&mut attributes)?;
        let is_global = context == Context::Global;
        match self.symbol() {
            sym::SEMICOLON => {
                self.position += 1;
                Ok(Decl::Empty)
            }
            sym::NAMESPACE if is_global => {
                self.position += 1;
                self.nested(Self::namespace)
            }
            sym::CBUFFER | sym::TBUFFER if is_global => self.buffer(attributes),
            sym::TEMPLATE if context != Context::Local => {
                self.nested(|parser| parser.template(attributes, context))
            }
            sym::USING => self.using(),
            sym::STATIC_ASSERT | sym::C_STATIC_ASSERT if self.peek(1).symbol == sym::L_PAREN => {
                self.static_assert()
            }
            sym::PUBLIC | sym::PRIVATE | sym::PROTECTED if self.peek(1).symbol == sym::COLON => {
                self.position += 2;
                Ok(Decl::Empty)
            }
            sym::R_BRACE => Err(self.fail(self.error("extraneous closing brace ('}')"))),
            sym::TILDE if context == Context::Member => Err(self.unsupported("destructors are")),
            _ if is_global && self.skip_effect_declaration()? => Ok(Decl::Empty),
            _ => self.variables_or_function(attributes, context),
        }
    }

    /// The declarations between braces.
    fn members(&mut self, context: Context) -> Parse<Vec<Decl>> {
        let opening = self.position;
        self.expect(sym::L_BRACE)?;
        let mut decls = Vec::new();
        while !self.is(sym::R_BRACE) && !self.at_end() {
            decls.extend(self.recovering(|parser| parser.declaration(Vec::new(), context)));
        }
        self.close(sym::R_BRACE, opening)?;
        Ok(decls)
    }

    fn namespace(&mut self) -> Parse<Decl> {
        let name = if self.is(sym::L_BRACE) { None } else { Some(self.name()?) };
        if let Some(name) = name {
            let full_name = self.names.full_name(name.symbol);
            self.names.declare(name.symbol, Meaning { kind: None, members: Some(full_name) });
            self.names.scopes.push(Scope::Named(full_name));
        }
        let decls = match self.symbol() {
            sym::SCOPE => {
                self.position += 1;
                vec![self.nested(Self::namespace)?]
            }
            sym::ASSIGN => return Err(self.unsupported("namespace aliases are")),
            _ => self.members(Context::Global)?,
        };
        Ok(Decl::Namespace { name, decls })
    }

    fn buffer(&mut self, attributes: Vec<Attribute>) -> Parse<Decl> {
        let is_tbuffer = self.bump().symbol == sym::TBUFFER;
        let name = self.name()?;
        let mut annotations = Vec::new();
        while self.eat(sym::COLON) {
            annotations.extend(self.annotation()?);
        }
        if self.is(sym::LESS) {
            self.skip_effect_annotation()?;
        }
        let decls = self.nested(|parser| parser.members(Context::Global))?;
        Ok(Decl::Buffer(Buffer { is_tbuffer, attributes, name, annotations, decls }))
    }

    fn template(&mut self, attributes: Vec<Attribute>, context: Context) -> Parse<Decl> {
        self.position += 1;
        if !self.is(sym::LESS) {
            // An explicit instantiation, which changes nothing in a shader.
            self.names.open_block();
            return self.declaration(attributes, context).map(|_| Decl::Empty);
        }
        self.names.scopes.push(Scope::Template(Vec::new()));
        let parameters = self.list(sym::GREATER, Self::template_parameter)?;
        let decl = Box::new(self.declaration(attributes, context)?);
        Ok(Decl::Template { parameters, decl })
    }

    fn template_parameter(&mut self) -> Parse<TemplateParameter> {
        if self.is(sym::TEMPLATE) {
            return Err(
                self.fail(self.error("a template as a template's parameter is not supported"))
            );
        }
        let is_type = matches!(self.symbol(), sym::TYPENAME | sym::CLASS)
            && !matches!(self.peek(2).symbol, sym::SCOPE | sym::LESS);
        self.position += usize::from(is_type);
        let value_type = if is_type { None } else { Some(self.type_name()?) };
        if self.is(sym::ELLIPSIS) {
            return Err(self.unsupported("variadic templates are"));
        }
        let name = self.peek(0).is_name().then(|| self.bump());
        let default = if self.eat(sym::ASSIGN) { Some(self.template_argument()?) } else { None };
        if let Some(name) = name {
            let meaning = if is_type { Meaning::TYPE } else { Meaning::default() };
            self.names.declare_template_parameter(name.symbol, meaning);
        }
        Ok(TemplateParameter { name, value_type, default })
    }

    fn using(&mut self) -> Parse<Decl> {
        self.position += 1;
        let decl = if self.eat(sym::NAMESPACE) {
            if let Some(scope) = self.meaning_here().members {
                self.names.see(scope);
            }
            Decl::UsingNamespace(self.path(Usage::Value)?.0)
        } else if matches!(self.peek(1).symbol, sym::ASSIGN | sym::L_BRACKET) {
            let name = self.name()?;
            self.standard_attributes(&mut Vec::new())?;
            self.expect(sym::ASSIGN)?;
            let members = self.meaning_here().members;
            let ty = self.type_name()?;
            self.names.declare(name.symbol, Meaning { kind: self.kind_of_new_type(), members });
            Decl::Alias { name, ty }
        } else {
            self.eat(sym::TYPENAME);
            let meaning = self.meaning_here();
            let (path, _) = self.path(Usage::Value)?;
            self.names.declare(path.last.name.symbol, meaning);
            Decl::Using(path)
        };
        self.semicolon("using declaration")?;
        Ok(decl)
    }

    fn static_assert(&mut self) -> Parse<Decl> {
        let opening = self.position + 1;
        self.position += 2;
        let condition = self.expression(Until::Comma)?;
        let mut message = None;
        if self.eat(sym::COMMA) {
            if self.peek(0).kind != Kind::String {
                return Err(self.expected("a string"));
            }
            message = Some(self.string());
        }
        self.close(sym::R_PAREN, opening)?;
        self.semicolon("static assertion")?;
        Ok(Decl::StaticAssert { condition, message })
    }

    fn kind_of_new_type(&self) -> Option<NameKind> {
        Some(if self.names.is_in_template_head() { NameKind::TypeTemplate } else { NameKind::Type })
    }

    /// A `struct`, `class` or `interface`, whose scope goes in `meaning`.
    pub fn record(&mut self, meaning: &mut Meaning) -> Parse<TypeSpecifier> {
        let keyword = self.bump();
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        let known = self.meaning_here();
        let is_anonymous = matches!(self.symbol(), sym::L_BRACE | sym::COLON);
        let name = if is_anonymous { None } else { Some(self.path(Usage::Type)?.0) };
        let name = match name {
            Some(path) if !matches!(self.symbol(), sym::L_BRACE | sym::COLON | sym::SEMICOLON) => {
                meaning.members = known.members;
                return Ok(TypeSpecifier::Named(path));
            }
            name => name,
        };
        let scope = match &name {
            Some(path) if path.qualifiers.is_empty() && path.last.arguments.is_none() => {
                let (name, kind) = (path.last.name.symbol, self.kind_of_new_type());
                let scope = self.names.full_name(name);
                self.names.declare(name, Meaning { kind, members: Some(scope) });
                scope
            }
            _ => known.members.unwrap_or_else(|| self.names.full_name(keyword.symbol)),
        };
        meaning.members = Some(scope);
        let (bases, members) = match self.is(sym::SEMICOLON) {
            true => (Vec::new(), None),
            false => self.nested(|parser| parser.record_body(scope))?,
        };
        let is_interface = keyword.symbol == sym::INTERFACE;
        let at = self.since(keyword.at.first);
        let record = Struct { is_interface, attributes, name, bases, members, at };
        Ok(TypeSpecifier::Struct(Box::new(record)))
    }

    fn record_body(&mut self, scope: Symbol) -> Parse<(Vec<Path>, Option<Vec<Decl>>)> {
        self.names.scopes.push(Scope::Named(scope));
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { sym::COLON } else { sym::COMMA }) {
            if matches!(self.symbol(), sym::PUBLIC | sym::PRIVATE | sym::PROTECTED) {
                self.position += usize::from(self.peek(1).is_word());
            }
            if let Some(base) = self.meaning_here().members {
                self.names.see(base);
            }
            bases.push(self.path(Usage::Type)?.0);
        }
        self.declare_method_templates();
        Ok((bases, Some(self.members(Context::Member)?)))
    }

    /// A method may call a template that its struct declares further down.
    fn declare_method_templates(&mut self) {
        let mut index = self.position + usize::from(self.is(sym::L_BRACE));
        let mut is_template = false;
        loop {
            match self.token_at(index).symbol {
                sym::R_BRACE | sym::EMPTY => return,
                sym::TEMPLATE => is_template = true,
                sym::SEMICOLON | sym::L_BRACE | sym::STRUCT => is_template = false,
                sym::L_PAREN if std::mem::take(&mut is_template) => {
                    let name = self.token_at(index - 1);
                    if name.is_name() && !self.names.find(name.symbol).is_type() {
                        let kind = Some(NameKind::FunctionTemplate);
                        self.names.declare(name.symbol, Meaning { kind, members: None });
                    }
                }
                _ => {}
            }
            index = self.after_group(index);
        }
    }

    pub fn enumeration(&mut self) -> Parse<TypeSpecifier> {
        let first = self.bump().at.first;
        let scoped = self.eat(sym::CLASS) || self.eat(sym::STRUCT);
        let is_declared = |symbol| matches!(symbol, sym::L_BRACE | sym::COLON | sym::SEMICOLON);
        if !is_declared(self.symbol()) && !is_declared(self.peek(1).symbol) {
            return Ok(TypeSpecifier::Named(self.path(Usage::Type)?.0));
        }
        let name = self.peek(0).is_name().then(|| self.bump());
        if let Some(name) = name {
            self.names.declare(name.symbol, Meaning::TYPE);
        }
        let underlying =
            if self.eat(sym::COLON) { Some(self.nested(Self::type_name)?) } else { None };
        let enumerators = match self.symbol() {
            sym::SEMICOLON if name.is_some() => Vec::new(),
            sym::L_BRACE => self.list(sym::R_BRACE, |parser| {
                let name = parser.name()?;
                let has_value = parser.eat(sym::ASSIGN);
                let value = if has_value { Some(parser.expression(Until::Comma)?) } else { None };
                if !scoped {
                    parser.names.declare_variable(name.symbol);
                }
                Ok((name, value))
            })?,
            _ => return Err(self.expected("'{'")),
        };
        let at = self.since(first);
        Ok(TypeSpecifier::Enum(Box::new(Enum { name, scoped, underlying, enumerators, at })))
    }
}
