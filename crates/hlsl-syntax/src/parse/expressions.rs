//! Cuts an expression into pieces.

use super::parser::{Parse, Parser};
use super::paths::Usage;
use super::rendering::{Piece, Postfix, Prefix};
use crate::ast::{BinaryOp, Expr, ExprKind, Literal, TemplateArgument, UnaryOp};
use crate::token::{Kind, sym};
use crate::{Symbol, literal};

/// Which operators end an expression instead of continuing it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    End,
    Comma,
    /// In a list of template arguments.
    CommaOrAngle,
}

impl Parser<'_> {
    pub fn expression(&mut self, until: Until) -> Parse<Expr> {
        let phrase = self.begin();
        let mut questions = Vec::new();
        loop {
            self.operand()?;
            while self.postfix()? {}
            let is_enclosed = !questions.is_empty();
            let piece = match self.symbol() {
                sym::QUESTION => {
                    questions.push(self.position);
                    Piece::Question
                }
                sym::COLON if questions.pop().is_some() => Piece::Colon,
                sym::COMMA if until == Until::End || is_enclosed => Piece::Comma,
                sym::GREATER | sym::SHIFT_RIGHT if until == Until::CommaOrAngle => break,
                symbol => match operator(symbol) {
                    Some(piece) => piece,
                    None => break,
                },
            };
            self.push(self.position, piece);
            self.position += 1;
        }
        if let Some(question) = questions.pop() {
            self.close(sym::COLON, question)?;
        }
        self.finish(
            phrase,
            |piece| if let Piece::Operand(expr) = piece { Some(expr) } else { None },
        )
    }

    /// An expression between the bracket at the current token and `closing`.
    pub fn bracketed(&mut self, closing: Symbol) -> Parse<Expr> {
        let opening = self.position;
        self.position += 1;
        let expr = self.nested(|parser| parser.expression(Until::End))?;
        self.close(closing, opening)?;
        Ok(expr)
    }

    /// What `element` reads, separated by commas, from the current bracket to `closing`.
    pub fn list<T>(
        &mut self,
        closing: Symbol,
        mut element: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let opening = self.position;
        self.position += 1;
        self.nested(|parser| {
            let mut elements = Vec::new();
            let mut goes_on = !parser.is(closing) && !parser.is(sym::SHIFT_RIGHT);
            while goes_on {
                elements.push(element(parser)?);
                // Only a list in braces may end in a comma.
                goes_on =
                    parser.eat(sym::COMMA) && !(closing == sym::R_BRACE && parser.is(closing));
            }
            parser.close(closing, opening)?;
            Ok(elements)
        })
    }

    /// An operand with the prefixes before it.
    fn operand(&mut self) -> Parse<()> {
        loop {
            let (start, first) = (self.position, self.here());
            let prefix = match self.symbol() {
                sym::PLUS => Prefix::Unary(UnaryOp::Plus),
                sym::MINUS => Prefix::Unary(UnaryOp::Negate),
                sym::NOT => Prefix::Unary(UnaryOp::Not),
                sym::TILDE => Prefix::Unary(UnaryOp::Complement),
                sym::INCREMENT => Prefix::Step { increment: true },
                sym::DECREMENT => Prefix::Step { increment: false },
                sym::SIZEOF if !self.is_type_in_parentheses(start + 1) => Prefix::SizeOf,
                sym::L_PAREN if self.is_type_in_parentheses(start) => {
                    self.position += 1;
                    let ty = self.nested(Self::type_name)?;
                    self.close(sym::R_PAREN, start)?;
                    self.push(start, Piece::Prefix(Prefix::Cast(Box::new(ty)), first));
                    continue;
                }
                _ => {
                    let kind = self.primary()?;
                    self.push(start, Piece::Operand(Expr { kind, at: self.since(first) }));
                    return Ok(());
                }
            };
            self.position += 1;
            self.push(start, Piece::Prefix(prefix, first));
        }
    }

    fn is_type_in_parentheses(&mut self, opening: usize) -> bool {
        if self.token_at(opening).symbol != sym::L_PAREN {
            return false;
        }
        if self.starts_with_specifier(opening + 1) {
            return true;
        }
        let Some((end, meaning)) = self.look_at_path(opening + 1) else { return false };
        let (next, after) = (self.token_at(end), self.token_at(end + 1));
        match next.symbol {
            // Before a name or a number it can only be a cast, even to a misspelt type.
            sym::R_PAREN if after.is_name() || after.kind == Kind::Number => true,
            sym::R_PAREN | sym::L_BRACKET | sym::CONST => meaning.is_type(),
            _ => false,
        }
    }

    fn primary(&mut self) -> Parse<ExprKind> {
        let token = self.peek(0);
        let literal = match (token.kind, token.symbol) {
            (Kind::Number, text) => literal::number(text.as_str()),
            (Kind::Char, text) => literal::character(text.as_str()).map(Literal::Char),
            (Kind::String, _) => return Ok(ExprKind::Literal(Literal::String(self.string()))),
            (_, sym::TRUE) => Ok(Literal::Bool(true)),
            (_, sym::FALSE) => Ok(Literal::Bool(false)),
            (_, sym::THIS) => {
                self.position += 1;
                return Ok(ExprKind::This);
            }
            (_, sym::L_PAREN) => return Ok(self.bracketed(sym::R_PAREN)?.kind),
            (_, sym::L_BRACE) => {
                let elements = self.list(sym::R_BRACE, |parser| parser.expression(Until::Comma))?;
                return Ok(ExprKind::List(elements));
            }
            (_, sym::SIZEOF) => {
                let opening = self.position + 1;
                self.position += 2;
                let ty = self.nested(Self::type_name)?;
                self.close(sym::R_PAREN, opening)?;
                return Ok(ExprKind::SizeOf(Box::new(TemplateArgument::Type(ty))));
            }
            (_, sym::STATIC_CAST) => return Err(self.unsupported("'static_cast' is")),
            (_, sym::STAR | sym::AMPERSAND) if self.peek(1).is_word() => {
                return Err(self.unsupported("pointers are"));
            }
            // `unsigned(x)` converts as `uint(x)` does.
            (_, sym::UNSIGNED) if self.peek(1).symbol == sym::L_PAREN => {
                let mut path = Self::simple_path(self.bump());
                path.last.name.symbol = Symbol::intern("uint");
                return Ok(ExprKind::Path(Box::new(path)));
            }
            _ if token.is_name()
                || matches!(token.symbol, sym::SCOPE | sym::OPERATOR | sym::TYPENAME) =>
            {
                self.eat(sym::TYPENAME);
                return Ok(ExprKind::Path(Box::new(self.path(Usage::Value)?.0)));
            }
            _ => return Err(self.expected("expression")),
        };
        let literal = literal.map_err(|cause| self.fail(self.error(cause)))?;
        self.position += 1;
        Ok(ExprKind::Literal(literal))
    }

    /// Adjacent strings, joined.
    pub fn string(&mut self) -> Symbol {
        let mut value = String::new();
        while self.peek(0).kind == Kind::String {
            value.push_str(&literal::string(self.bump().symbol.as_str()));
        }
        Symbol::intern(&value)
    }

    /// Whether there was one.
    fn postfix(&mut self) -> Parse<bool> {
        let start = self.position;
        let postfix = match self.symbol() {
            sym::L_PAREN => {
                Postfix::Call(self.list(sym::R_PAREN, |parser| parser.expression(Until::Comma))?)
            }
            sym::L_BRACKET => Postfix::Index(Box::new(self.bracketed(sym::R_BRACKET)?)),
            sym::DOT => {
                self.position += 1;
                Postfix::Member(Box::new(self.path(Usage::Member)?.0))
            }
            sym::INCREMENT | sym::DECREMENT => {
                Postfix::Step { increment: self.bump().symbol == sym::INCREMENT }
            }
            sym::ARROW => return Err(self.unsupported("the operator '->' is")),
            _ => return Ok(false),
        };
        self.push(start, Piece::Postfix(postfix, self.here() - 1));
        Ok(true)
    }
}

fn operator(symbol: Symbol) -> Option<Piece> {
    use BinaryOp::*;
    Some(match symbol {
        sym::PLUS => Piece::Binary(Add),
        sym::MINUS => Piece::Binary(Subtract),
        sym::STAR => Piece::Binary(Multiply),
        sym::SLASH => Piece::Binary(Divide),
        sym::PERCENT => Piece::Binary(Remainder),
        sym::SHIFT_LEFT => Piece::Binary(ShiftLeft),
        sym::SHIFT_RIGHT => Piece::Binary(ShiftRight),
        sym::AMPERSAND => Piece::Binary(BitAnd),
        sym::BAR => Piece::Binary(BitOr),
        sym::CARET => Piece::Binary(BitXor),
        sym::AND => Piece::Binary(And),
        sym::OR => Piece::Binary(Or),
        sym::EQUAL => Piece::Binary(Equal),
        sym::NOT_EQUAL => Piece::Binary(NotEqual),
        sym::LESS => Piece::Binary(Less),
        sym::LESS_EQUAL => Piece::Binary(LessEqual),
        sym::GREATER => Piece::Binary(Greater),
        sym::GREATER_EQUAL => Piece::Binary(GreaterEqual),
        sym::ASSIGN => Piece::Assign(None),
        sym::PLUS_ASSIGN => Piece::Assign(Some(Add)),
        sym::MINUS_ASSIGN => Piece::Assign(Some(Subtract)),
        sym::STAR_ASSIGN => Piece::Assign(Some(Multiply)),
        sym::SLASH_ASSIGN => Piece::Assign(Some(Divide)),
        sym::PERCENT_ASSIGN => Piece::Assign(Some(Remainder)),
        sym::SHIFT_LEFT_ASSIGN => Piece::Assign(Some(ShiftLeft)),
        sym::SHIFT_RIGHT_ASSIGN => Piece::Assign(Some(ShiftRight)),
        sym::AMPERSAND_ASSIGN => Piece::Assign(Some(BitAnd)),
        sym::BAR_ASSIGN => Piece::Assign(Some(BitOr)),
        sym::CARET_ASSIGN => Piece::Assign(Some(BitXor)),
        _ => return None,
    })
}
