//! Cuts a statement into pieces.

use super::declarations::Context;
use super::expressions::Until;
use super::parser::{Parse, Parser};
use super::rendering::{Control, Head, Piece};
use crate::ast::{Attribute, Block, Condition, Stmt, StmtKind};
use crate::token::sym;

impl Parser<'_> {
    pub fn block(&mut self) -> Parse<Block> {
        let (opening, first) = (self.position, self.here());
        self.position += 1;
        self.nested(|parser| {
            parser.names.open_block();
            let mut statements = Vec::new();
            while !parser.is(sym::R_BRACE) && !parser.at_end() {
                statements.extend(parser.recovering(Self::statement));
            }
            parser.close(sym::R_BRACE, opening)?;
            Ok(Block { statements, at: parser.since(first) })
        })
    }

    fn statement(&mut self) -> Parse<Stmt> {
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        if !self.starts_control() {
            return self.simple_statement(attributes);
        }
        let phrase = self.begin();
        self.names.open_block();
        // Each `if` that may yet get an `else`, and each `do` that needs its `while`.
        let mut open = Vec::new();
        loop {
            let (start, first) = (self.position, self.here());
            let own = std::mem::take(&mut attributes);
            if self.starts_control() {
                open.push(self.symbol());
                let control = Control { attributes: own, head: self.head()?, first };
                self.push(start, Piece::Control(Box::new(control)));
            } else {
                self.names.open_block();
                let governed = self.governed(own)?;
                self.names.scopes.pop();
                self.push(start, Piece::Statement(Box::new(governed)));
                if !self.goes_on(&mut open)? {
                    break;
                }
            }
            self.attributes(&mut attributes)?;
        }
        self.names.scopes.pop();
        self.finish(
            phrase,
            |piece| if let Piece::Statement(stmt) = piece { Some(*stmt) } else { None },
        )
    }

    /// A label and the statement that it marks become a block: `switch (a) case 1: f();`.
    fn governed(&mut self, attributes: Vec<Attribute>) -> Parse<Stmt> {
        let is_label = |it: &Stmt| matches!(it.kind, StmtKind::Case(_) | StmtKind::Default);
        let first = self.simple_statement(attributes)?;
        if !is_label(&first) {
            return Ok(first);
        }
        let mut statements = vec![first];
        while statements.last().is_some_and(is_label) {
            statements.push(self.nested(Self::statement)?);
        }
        let at = self.since(statements[0].at.first);
        Ok(Stmt { attributes: Vec::new(), kind: StmtKind::Block(Block { statements, at }), at })
    }

    fn starts_control(&self) -> bool {
        matches!(self.symbol(), sym::IF | sym::FOR | sym::WHILE | sym::SWITCH | sym::DO)
    }

    /// After a governed statement: whether an `else` continues the phrase.
    fn goes_on(&mut self, open: &mut Vec<crate::Symbol>) -> Parse<bool> {
        while let Some(keyword) = open.pop() {
            let start = self.position;
            if keyword == sym::IF && self.eat(sym::ELSE) {
                self.push(start, Piece::Else);
                return Ok(true);
            }
            if keyword == sym::DO {
                self.expect(sym::WHILE)?;
                if !self.is(sym::L_PAREN) {
                    return Err(self.expected("'('"));
                }
                let condition = self.bracketed(sym::R_PAREN)?;
                self.semicolon("do/while statement")?;
                self.push(start, Piece::DoCondition(condition, self.here() - 1));
            }
        }
        Ok(false)
    }

    fn head(&mut self) -> Parse<Head> {
        let keyword = self.bump().symbol;
        if keyword == sym::DO {
            return Ok(Head::Do);
        }
        let opening = self.position;
        self.expect(sym::L_PAREN)?;
        let head = match keyword {
            sym::IF => Head::If(self.condition()?),
            sym::WHILE => Head::While(self.condition()?),
            sym::SWITCH => Head::Switch(self.condition()?),
            _ => {
                let first = self.here();
                let mut attributes = Vec::new();
                let kind = self.declaration_or_expression(&mut attributes)?;
                let init = Box::new(Stmt { attributes, kind, at: self.since(first) });
                let condition =
                    if self.is(sym::SEMICOLON) { None } else { Some(self.condition()?) };
                self.expect(sym::SEMICOLON)?;
                let has_step = !self.is(sym::R_PAREN);
                let step = if has_step { Some(self.expression(Until::End)?) } else { None };
                Head::For { init, condition, step }
            }
        };
        self.close(sym::R_PAREN, opening)?;
        Ok(head)
    }

    fn condition(&mut self) -> Parse<Condition> {
        if !self.starts_declaration() {
            return self.expression(Until::End).map(Condition::Expr);
        }
        let variables = self.one_variable(Context::Condition)?;
        if variables.declarators[0].initializer.is_none() {
            return Err(self.expected("'=' after a variable in a condition"));
        }
        Ok(Condition::Decl(Box::new(variables)))
    }

    fn simple_statement(&mut self, mut attributes: Vec<Attribute>) -> Parse<Stmt> {
        let first = self.here();
        let kind = match self.symbol() {
            sym::L_BRACE => StmtKind::Block(self.block()?),
            sym::CASE | sym::DEFAULT => {
                let label = match self.bump().symbol {
                    sym::CASE => StmtKind::Case(self.expression(Until::Comma)?),
                    _ => StmtKind::Default,
                };
                self.expect(sym::COLON)?;
                label
            }
            sym::BREAK | sym::CONTINUE | sym::DISCARD | sym::RETURN => {
                let (jump, what) = match self.bump().symbol {
                    sym::BREAK => (StmtKind::Break, "break statement"),
                    sym::CONTINUE => (StmtKind::Continue, "continue statement"),
                    sym::DISCARD => (StmtKind::Discard, "discard statement"),
                    _ if self.is(sym::SEMICOLON) => (StmtKind::Return(None), "return statement"),
                    _ => (StmtKind::Return(Some(self.expression(Until::End)?)), "return statement"),
                };
                self.semicolon(what)?;
                jump
            }
            sym::GOTO => return Err(self.unsupported("'goto' is")),
            sym::ELSE => return Err(self.fail(self.error("'else' without a previous 'if'"))),
            _ => self.declaration_or_expression(&mut attributes)?,
        };
        Ok(Stmt { attributes, kind, at: self.since(first) })
    }

    /// With its `;`. A declaration takes the attributes for its own.
    fn declaration_or_expression(&mut self, attributes: &mut Vec<Attribute>) -> Parse<StmtKind> {
        if self.eat(sym::SEMICOLON) {
            return Ok(StmtKind::Empty);
        }
        if self.starts_declaration() {
            let decl = self.declaration(std::mem::take(attributes), Context::Local)?;
            return Ok(StmtKind::Decl(Box::new(decl)));
        }
        let expr = self.expression(Until::End)?;
        self.semicolon("expression")?;
        Ok(StmtKind::Expr(expr))
    }

    /// Two names in a row can only be a declaration, even if the first is a misspelt type.
    fn starts_declaration(&mut self) -> bool {
        if matches!(self.symbol(), sym::USING | sym::STATIC_ASSERT | sym::C_STATIC_ASSERT)
            || self.starts_with_specifier(self.position)
        {
            return true;
        }
        match self.peek(1).symbol {
            _ if self.peek(0).is_name() && self.peek(1).is_name() => true,
            sym::L_BRACKET if self.peek(2).symbol == sym::L_BRACKET => true,
            sym::L_PAREN if self.is_name_in_parentheses(self.position + 1) => {
                matches!(self.peek(4).symbol, sym::ASSIGN | sym::SEMICOLON)
                    && self.names.find(self.symbol()).is_type()
            }
            sym::ASSIGN | sym::DOT | sym::L_PAREN => false,
            sym::LESS if self.peek(0).is_name() && self.starts_type(self.position + 2) => {
                let end = self.after_angles(self.position + 1);
                end.is_some_and(|end| self.token_at(end).is_name()) || self.starts_with_type()
            }
            _ => self.starts_with_type(),
        }
    }

    fn starts_with_type(&mut self) -> bool {
        self.look_at_path(self.position).is_some_and(|(end, meaning)| {
            let next = self.token_at(end);
            next.is_name() || meaning.is_type() && next.symbol != sym::L_PAREN
        })
    }
}
