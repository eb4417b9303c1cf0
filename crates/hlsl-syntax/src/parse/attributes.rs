//! `[attributes]`, and the syntax of Direct3D 9 and 10 effects, which DXC skips with a warning.

use super::expressions::Until;
use super::parser::{Parse, Parser};
use crate::Diagnostic;
use crate::ast::{Attribute, Expr, ExprKind};
use crate::token::sym;

/// Types whose variables only an effect framework would read.
const EFFECT_OBJECTS: &[&str] = &[
    "BlendState",
    "ComputeShader",
    "DepthStencilState",
    "DepthStencilView",
    "DomainShader",
    "GeometryShader",
    "HullShader",
    "PixelShader",
    "RasterizerState",
    "RenderTargetView",
    "Texture",
    "VertexShader",
    "pixelfragment",
    "pixelshader",
    "stateblock",
    "stateblock_state",
    "texture",
    "vertexfragment",
    "vertexshader",
];

impl Parser<'_> {
    /// Any number of `[a]` and `[[a]]`.
    pub fn attributes(&mut self, attributes: &mut Vec<Attribute>) -> Parse<()> {
        loop {
            self.standard_attributes(attributes)?;
            if !self.is(sym::L_BRACKET) {
                return Ok(());
            }
            attributes.extend(self.list(sym::R_BRACKET, Self::attribute)?);
        }
    }

    /// Any number of `[[a]]`, which may stand where `[a]` would be an array's size.
    pub fn standard_attributes(&mut self, attributes: &mut Vec<Attribute>) -> Parse<()> {
        while self.is(sym::L_BRACKET) && self.peek(1).symbol == sym::L_BRACKET {
            let opening = self.position;
            self.position += 1;
            attributes.extend(self.list(sym::R_BRACKET, Self::attribute)?);
            self.close(sym::R_BRACKET, opening)?;
        }
        Ok(())
    }

    fn attribute(&mut self) -> Parse<Attribute> {
        let first = self.here();
        let mut namespace = None;
        if self.peek(0).is_word() && self.peek(1).symbol == sym::SCOPE {
            namespace = Some(self.symbol());
            self.position += 2;
        }
        if !self.peek(0).is_word() {
            return Err(self.expected("the name of an attribute"));
        }
        let name = self.bump();
        let arguments = match self.is(sym::L_PAREN) {
            true => self.list(sym::R_PAREN, Self::attribute_argument)?,
            false => Vec::new(),
        };
        Ok(Attribute { namespace, name, arguments, at: self.since(first) })
    }

    fn attribute_argument(&mut self) -> Parse<Expr> {
        if !matches!(self.symbol().as_str(), "1D" | "2D" | "3D") {
            return self.expression(Until::Comma);
        }
        let name = self.bump();
        Ok(Expr { kind: ExprKind::Path(Box::new(Self::simple_path(name))), at: name.at })
    }

    /// `< string name = "value"; >`, as opposed to template arguments.
    pub fn is_effect_annotation(&mut self) -> bool {
        let is_call =
            |parser: &Self, end| matches!(parser.token_at(end).symbol, sym::L_PAREN | sym::SCOPE);
        self.is(sym::LESS)
            && !self.after_angles(self.position).is_some_and(|end| is_call(self, end))
    }

    pub fn skip_effect_annotation(&mut self) -> Parse<()> {
        let opening = self.position;
        self.warn_of_effect("possible effect annotation", "");
        self.position += 1;
        let mut depth = 0;
        while !self.at_end() && (depth > 0 || !self.is(sym::GREATER)) {
            match self.bump().symbol {
                sym::LESS => depth += 1,
                sym::GREATER => depth -= 1,
                _ => {}
            }
        }
        self.close(sym::GREATER, opening)
    }

    /// `{ Filter = LINEAR; }` or `= sampler_state { ... }` after a variable's name.
    pub fn skip_state_block(&mut self) -> Parse<()> {
        if self.is(sym::ASSIGN) && self.peek(1).symbol == sym::SAMPLER_STATE {
            self.position += 1;
            self.warn_of_effect("effect sampler_state assignment", "");
            self.position += 1;
        } else if self.is(sym::L_BRACE) {
            let advice = ". To use braces as an initializer use them with equal signs.";
            self.warn_of_effect("effect state block", advice);
        } else {
            return Ok(());
        }
        self.skip_braces()
    }

    /// Skips a technique or an effect's object, if one starts here.
    pub fn skip_effect_declaration(&mut self) -> Parse<bool> {
        let (word, next) = (self.symbol(), self.peek(1));
        let is_technique = matches!(
            word,
            sym::TECHNIQUE | sym::TECHNIQUE_UPPER | sym::TECHNIQUE10 | sym::TECHNIQUE11
        );
        let is_skipped = (next.is_name() || is_technique && next.symbol == sym::L_BRACE)
            && (is_technique || EFFECT_OBJECTS.contains(&word.as_str()))
            && !self.names.find(word).is_type();
        if !is_skipped {
            return Ok(false);
        }
        self.warn_of_effect(if is_technique { "effect technique" } else { "effect object" }, "");
        while !self.at_end() && !self.eat(sym::SEMICOLON) {
            match self.symbol() {
                sym::LESS => self.skip_effect_annotation()?,
                sym::L_BRACE if is_technique => return self.skip_braces().map(|()| true),
                _ => self.position = self.after_group(self.position),
            }
        }
        Ok(true)
    }

    fn skip_braces(&mut self) -> Parse<()> {
        let opening = self.position;
        self.expect(sym::L_BRACE)?;
        self.position = self.after_group(opening) - 1;
        self.close(sym::R_BRACE, opening)
    }

    fn warn_of_effect(&mut self, what: &str, advice: &str) {
        let message = format!("{what} ignored - effect syntax is deprecated{advice}");
        let warning = Diagnostic::warning(self.span_of(self.position), message);
        self.report(warning.in_group("effects-syntax"));
    }
}
