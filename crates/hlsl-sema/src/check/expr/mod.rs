//! Checks expressions.
//!
//! Before HLSL 202x a literal without a suffix has no type of its own. It is folded at 64 bits with
//! other literals, and takes the type that its use asks for; see `literals`.

mod access;
mod atomic;
mod call;
mod convert;
mod initializer;
mod intrinsic;
mod literals;
mod method;
mod operators;
mod overload;
mod place;

use std::borrow::Cow;

use hlsl_syntax::ast::{self, Path, TemplateArgument};
use hlsl_syntax::{Span, Symbol};

use super::lookup::Meaning;
use super::scope::Entity;
use super::{Checked, Checker, Reported};
use crate::builtins::names::Builtin;
use crate::evaluate::evaluate;
use crate::hir::{Constant, Expr, ExprId, ExprKind, LocalId};
use crate::interface::{Layouts, Packing};
use crate::types::{Object, Scalar, Type, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn ty(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    fn type_of(&self, expr: ExprId) -> Type {
        self.types()[self.ty(expr)]
    }

    pub(super) fn span_of(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    pub(super) fn node(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let ty = self.types().plain(ty);
        self.program.exprs.push(Expr { kind, ty, span })
    }

    fn constant(&mut self, value: Constant, ty: TypeId, span: Span) -> ExprId {
        self.node(ExprKind::Constant(value), ty, span)
    }

    /// The value of an expression that has already been folded.
    pub(super) fn folded(&self, expr: ExprId) -> Option<Constant> {
        match self.program.exprs[expr].kind {
            ExprKind::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Checked<ExprId> {
        use ast::ExprKind::*;
        let span = self.span(expr.at);
        match &expr.kind {
            Literal(literal) => Ok(self.literal(*literal, span)),
            Path(path) => self.path_value(path),
            This => self.this(span),
            Unary(op, operand) => self.unary(*op, operand, span),
            Step { increment, postfix, operand } => self.step(*increment, *postfix, operand, span),
            Binary(op, left, right) => {
                let [left, right] = self.all([left, right])?;
                let (ty, are_alike) = (self.ty(left), self.ty(left) == self.ty(right));
                let result = self.binary(*op, left, right, span)?;
                if are_alike { self.keeping_enum(result, ty) } else { Ok(result) }
            }
            Assign(op, place, value) => self.assign(*op, place, value, span),
            Conditional(condition, yes, no) => {
                let [condition, yes, no] = self.all([condition, yes, no])?;
                self.conditional(condition, yes, no, span)
            }
            Comma(first, second) => {
                let (first, second) = (self.discarded(first), self.expr(second)?);
                let second = self.first_class(second)?;
                Ok(self.node(ExprKind::Comma(first?, second), self.ty(second), span))
            }
            Cast(ty, operand) => {
                let ty = self.written_type(ty)?.ty;
                self.require_complete_or_void(ty, span)?;
                if matches!(operand.kind, List(_)) {
                    return self.initializer(operand, ty);
                }
                let operand = self.expr(operand)?;
                self.cast(operand, ty)
            }
            Call(callee, arguments) => self.call(callee, arguments, span),
            Index(base, index) => self.subscript(base, index, span),
            Member(object, path) => {
                let object = self.expr(object)?;
                self.member(object, path, span)
            }
            SizeOf(operand) => self.size_of(operand, span),
            List(_) => self.error(span, "an initializer list can only initialize a variable"),
        }
    }

    /// Checks every operand, so that an error in one does not hide those of the others.
    fn all<const N: usize>(&mut self, operands: [&'a ast::Expr; N]) -> Checked<[ExprId; N]> {
        let checked = operands.map(|operand| self.expr(operand).ok());
        if checked.contains(&None) { Err(Reported) } else { Ok(checked.map(Option::unwrap)) }
    }

    fn require_complete_or_void(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if ty == TypeId::VOID { Ok(()) } else { self.require_complete(ty, span, "cast") }
    }

    /// An expression whose value is not used.
    pub(super) fn discarded(&mut self, expr: &'a ast::Expr) -> Checked<ExprId> {
        let value = self.expr(expr)?;
        self.passable(value)
    }

    /// Refuses a descriptor heap, and an element of one that nothing gives a type.
    fn first_class(&mut self, value: ExprId) -> Checked<ExprId> {
        match self.type_of(value) {
            Type::Object(Object::Heap { .. } | Object::HeapElement { .. }) => self.error(
                self.span_of(value),
                "a descriptor heap's element must be converted to a resource type",
            ),
            _ => Ok(value),
        }
    }

    /// A value that a variable of its own type could hold.
    pub(super) fn passable(&mut self, value: ExprId) -> Checked<ExprId> {
        let value = self.first_class(value)?;
        Ok(self.concrete(value))
    }

    pub(super) fn unevaluated_type(&mut self, expr: &'a ast::Expr) -> Checked<TypeId> {
        self.unevaluated(|this| this.discarded(expr))
    }

    fn unevaluated(&mut self, check: impl FnOnce(&mut Self) -> Checked<ExprId>) -> Checked<TypeId> {
        let calls = self.frame.calls.len();
        let value = check(self);
        self.frame.calls.truncate(calls);
        Ok(self.ty(value?))
    }

    fn size_of(&mut self, operand: &'a TemplateArgument, span: Span) -> Checked<ExprId> {
        let ty = match (self.attempt(|this| this.type_argument(operand)), operand) {
            (Some(ty), _) => ty.ty,
            (None, TemplateArgument::Value(expr)) => self.unevaluated(|this| this.expr(expr))?,
            (None, TemplateArgument::Type(_)) => self.type_argument(operand)?.ty,
        };
        self.require_complete(ty, span, "the operand of 'sizeof'")?;
        if !self.types().is_numeric(ty) || self.types().scalar(ty).is_some_and(Scalar::is_literal) {
            return self.error(
                span,
                format!("invalid application of 'sizeof' to type '{}'", self.type_name(ty)),
            );
        }
        let mut types = Cow::Borrowed(self.types());
        if self.program.options.native_16bit {
            types.to_mut().implement_min_precision(true);
        }
        let size = Layouts::new(&types).size(ty, Packing::Natural);
        Ok(self.constant(Constant::Int(size.into()), TypeId::UINT, span))
    }

    pub(super) fn path_value(&mut self, path: &'a Path) -> Checked<ExprId> {
        if let Some([a, b]) = self.builtin_is_same(path) {
            let is_same = self.type_argument(a)?.ty == self.type_argument(b)?.ty;
            return Ok(self.constant(Constant::Bool(is_same), TypeId::BOOL, self.span(path.at)));
        }
        let meaning = self.resolve_path(path, false)?;
        self.meaning_value(meaning, path)
    }

    /// The arguments of `std::is_same<A, B>::value`, which is all that DXC has of C++'s library.
    fn builtin_is_same(&self, path: &'a Path) -> Option<&'a [TemplateArgument]> {
        let [namespace, template] = &path.qualifiers[..] else { return None };
        let names = [namespace, template, &path.last].map(|segment| segment.name.symbol.as_str());
        let own = self.scopes.find(self.context.scope, self.query(namespace.name, true));
        let is_declared = matches!(own.as_ref().map(|found| found.0[0]), Some(Entity::Namespace(scope))
            if !self.scopes.own(scope, template.name.symbol).is_empty());
        template
            .arguments
            .as_deref()
            .filter(|_| names == ["std", "is_same", "value"] && !is_declared)
    }

    fn meaning_value(&mut self, meaning: Meaning, path: &'a Path) -> Checked<ExprId> {
        let (name, span) = (path.last.name, self.span(path.at));
        match meaning {
            Meaning::Declared { entities, .. } => {
                let entity = match self.single_entity(&entities, name)? {
                    Entity::VariableTemplate(template) => self.instantiate(template, &path.last)?,
                    other => other,
                };
                self.entity_value(entity, name.symbol, span)
            }
            Meaning::Builtin(Builtin::Constant(value)) => {
                Ok(self.constant(Constant::Int(value.into()), TypeId::UINT, span))
            }
            Meaning::Builtin(Builtin::Heap { samplers }) => {
                let ty = self.program.types.intern(Type::Object(Object::Heap { samplers }));
                Ok(self.node(ExprKind::Error, ty, span))
            }
            Meaning::Builtin(_) => {
                self.error(span, format!("'{}' does not refer to a value", name.symbol))
            }
        }
    }

    pub(super) fn entity_value(
        &mut self,
        entity: Entity,
        name: Symbol,
        span: Span,
    ) -> Checked<ExprId> {
        let (kind, ty) = match entity {
            Entity::Local(function, local) if self.frame.function == Some(function) => {
                self.frame.facts[local].is_named = true;
                (ExprKind::Local(local), self.frame.locals[local].ty)
            }
            Entity::Local(..) => {
                return self.error(span, format!("'{name}' belongs to an enclosing function"));
            }
            Entity::Global(id) => (ExprKind::Global(id), self.program.globals[id].ty),
            Entity::Constant(value, ty) => (ExprKind::Constant(value), ty),
            Entity::String(text) => (ExprKind::String(text), TypeId::STRING),
            Entity::Field(owner, index) => {
                let Some(object) = self.implicit_object(owner, span) else {
                    return self
                        .error(span, format!("invalid use of member '{name}' without an object"));
                };
                return self.field(object, index, span);
            }
            Entity::Invalid => return Err(Reported),
            _ => return self.error(span, format!("'{name}' does not refer to a value")),
        };
        Ok(self.node(kind, ty, span))
    }

    fn this(&mut self, span: Span) -> Checked<ExprId> {
        match self.frame.function.and_then(|id| self.program.functions[id].owner) {
            Some(_) => {
                let local = LocalId::from_u32(0);
                Ok(self.node(ExprKind::Local(local), self.frame.locals[local].ty, span))
            }
            None => {
                self.error(span, "invalid use of 'this' outside of a non-static member function")
            }
        }
    }

    /// The value of a constant expression of one component.
    pub(super) fn constant_value(&self, expr: ExprId) -> Option<Constant> {
        self.folded(expr).or_else(|| {
            let initializer_of = |local| self.frame.facts.get(local)?.initializer;
            self.types().shape(self.ty(expr)).filter(|&shape| shape == (1, 1))?;
            Some(evaluate(&self.program, &initializer_of, expr)?[0])
        })
    }

    pub(super) fn constant_integer(&mut self, expr: &'a ast::Expr, what: &str) -> Checked<i64> {
        let value = self.expr(expr)?;
        self.known_integer(value, what)
    }

    pub(super) fn known_integer(&mut self, value: ExprId, what: &str) -> Checked<i64> {
        match self.constant_value(value) {
            Some(Constant::Float(_)) => {
                self.error(self.span_of(value), format!("{what} must be an integer"))
            }
            Some(constant) => Ok(constant.as_int()),
            None => {
                self.error(self.span_of(value), format!("{what} must be a constant expression"))
            }
        }
    }
}
