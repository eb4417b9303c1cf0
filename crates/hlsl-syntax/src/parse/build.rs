//! Joins the children of one of tree-sitter's nodes into a node of our syntax tree.

use std::vec::Drain;

use super::rendering::{Control, Declared, Head, Piece, Postfix, Prefix};
use crate::ast::{
    At, Block, Decl, Declarator, Expr, ExprKind, Function, Specifiers, Stmt, StmtKind,
    TemplateArgument, Variables,
};

/// `None` if the grammar, being C++'s, allows what HLSL does not.
pub(super) fn join(mut children: Drain<'_, Piece>) -> Option<Piece> {
    let joined = match children.next()? {
        Piece::Operand(left) => Piece::Operand(after_operand(left, &mut children)?),
        Piece::Prefix(prefix, first) => {
            Piece::Operand(prefixed(prefix, first, operand(&mut children)?))
        }
        Piece::Control(control) => Piece::Statement(controlled(*control, &mut children)?),
        Piece::Else => Piece::ElseBranch(statement(&mut children)?),
        Piece::Declared(declared) => Piece::Declared(suffixed(declared, children.next()?)?),
        Piece::Specifiers(specifiers) => {
            Piece::Declaration(Box::new(declaration(*specifiers, &mut children)?))
        }
        _ => return None,
    };
    (children.len() == 0).then_some(joined)
}

fn operand(children: &mut Drain<'_, Piece>) -> Option<Box<Expr>> {
    if let Piece::Operand(expr) = children.next()? { Some(Box::new(expr)) } else { None }
}

fn statement(children: &mut Drain<'_, Piece>) -> Option<Box<Stmt>> {
    if let Piece::Statement(stmt) = children.next()? { Some(stmt) } else { None }
}

fn prefixed(prefix: Prefix, first: u32, operand: Box<Expr>) -> Expr {
    let at = At { first, last: operand.at.last };
    let kind = match prefix {
        Prefix::Unary(op) => ExprKind::Unary(op, operand),
        Prefix::Step { increment } => ExprKind::Step { increment, postfix: false, operand },
        Prefix::Cast(ty) => ExprKind::Cast(ty, operand),
        Prefix::SizeOf => ExprKind::SizeOf(Box::new(TemplateArgument::Value(*operand))),
    };
    Expr { kind, at }
}

fn after_operand(left: Expr, children: &mut Drain<'_, Piece>) -> Option<Expr> {
    let first = left.at.first;
    let left = Box::new(left);
    let operator = children.next()?;
    if let Piece::Postfix(postfix, last) = operator {
        let kind = match postfix {
            Postfix::Call(arguments) => ExprKind::Call(left, arguments),
            Postfix::Index(index) => ExprKind::Index(left, index),
            Postfix::Member(path) => ExprKind::Member(left, path),
            Postfix::Step { increment } => {
                ExprKind::Step { increment, postfix: true, operand: left }
            }
        };
        return Some(Expr { kind, at: At { first, last } });
    }
    let right = operand(children)?;
    let mut last = right.at.last;
    let kind = match operator {
        Piece::Binary(op) => ExprKind::Binary(op, left, right),
        Piece::Assign(op) => ExprKind::Assign(op, left, right),
        Piece::Comma => ExprKind::Comma(left, right),
        Piece::Question if matches!(children.next()?, Piece::Colon) => {
            let otherwise = operand(children)?;
            last = otherwise.at.last;
            ExprKind::Conditional(left, right, otherwise)
        }
        _ => return None,
    };
    Some(Expr { kind, at: At { first, last } })
}

fn controlled(control: Control, children: &mut Drain<'_, Piece>) -> Option<Box<Stmt>> {
    let body = statement(children)?;
    let mut last = body.at.last;
    let kind = match (control.head, children.next()) {
        (Head::If(condition), None) => StmtKind::If { condition, then: body, otherwise: None },
        (Head::If(condition), Some(Piece::ElseBranch(otherwise))) => {
            last = otherwise.at.last;
            StmtKind::If { condition, then: body, otherwise: Some(otherwise) }
        }
        (Head::For { init, condition, step }, None) => {
            StmtKind::For { init, condition, step, body }
        }
        (Head::While(condition), None) => StmtKind::While { condition, body },
        (Head::Switch(value), None) => StmtKind::Switch { value, body },
        (Head::Do, Some(Piece::DoCondition(condition, end))) => {
            last = end;
            StmtKind::DoWhile { body, condition }
        }
        _ => return None,
    };
    let at = At { first: control.first, last };
    Some(Box::new(Stmt { attributes: control.attributes, kind, at }))
}

fn suffixed(mut declared: Box<Declared>, suffix: Piece) -> Option<Box<Declared>> {
    match suffix {
        Piece::Dimension(size, last) => {
            declared.dimensions.push(size);
            declared.at.last = last;
        }
        Piece::Parameters(parameters) => declared.parameters = Some(parameters),
        Piece::Initializer(value) if declared.parameters.is_none() => {
            declared.initializer = Some(value);
        }
        _ => return None,
    }
    Some(declared)
}

fn declaration(specifiers: Specifiers, children: &mut Drain<'_, Piece>) -> Option<Decl> {
    let mut declarators = Vec::with_capacity(children.len() / 2);
    loop {
        let Piece::Declared(declared) = children.next()? else { return None };
        let end = children.next()?;
        if declared.parameters.is_some() {
            let body = match end {
                Piece::Body(body) if declarators.is_empty() => Some(body),
                Piece::Semicolon if declarators.is_empty() => None,
                _ => return None,
            };
            return function(specifiers, *declared, body);
        }
        declarators.push(declarator(*declared));
        match end {
            Piece::Comma => {}
            Piece::Semicolon => {
                return Some(Decl::Variables(Variables { specifiers, declarators }));
            }
            _ => return None,
        }
    }
}

fn function(specifiers: Specifiers, declared: Declared, body: Option<Block>) -> Option<Decl> {
    Some(Decl::Function(Box::new(Function {
        specifiers,
        result_dimensions: declared.dimensions,
        name: declared.name?,
        parameters: declared.parameters?,
        is_const: declared.is_const,
        annotations: declared.annotations,
        body,
    })))
}

fn declarator(declared: Declared) -> Declarator {
    let Declared { name: mut path, annotations, bit_width, dimensions, initializer, at, .. } =
        declared;
    let name = path.as_ref().map(|path| path.last.name);
    let qualifiers = path.as_mut().map_or(Vec::new(), |path| std::mem::take(&mut path.qualifiers));
    let specialized = path.filter(|path| path.last.arguments.is_some()).map(Box::new);
    Declarator {
        qualifiers,
        name,
        specialized,
        dimensions,
        annotations,
        bit_width,
        initializer,
        at,
    }
}
