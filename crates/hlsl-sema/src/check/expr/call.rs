//! Works out what a call calls, and passes its arguments.

use hlsl_syntax::ast::{self, Path, Segment};
use hlsl_syntax::{Span, Symbol};
use rustc_hash::FxHashSet;

use super::convert::{Mode, Reshape};
use crate::builtins::names::{Builtin, builtin};
use crate::check::lookup::Meaning;
use crate::check::scope::{Entities, Query};
use crate::check::{Checked, Checker, Reported};
use crate::hir::{ExprId, ExprKind, FunctionId, Modifiers, Operands};
use crate::types::{Type, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a ast::Expr,
        written: &'a [ast::Expr],
        span: Span,
    ) -> Checked<ExprId> {
        let mut arguments = Operands::with_capacity(written.len());
        for argument in written {
            arguments.extend(self.expr(argument).ok());
        }
        if arguments.len() < written.len() {
            return Err(Reported);
        }
        match &callee.kind {
            ast::ExprKind::Path(path) => self.call_path(path, arguments, span),
            ast::ExprKind::Member(object, path) => {
                let object = self.expr(object)?;
                self.call_member(object, path, &arguments, span)
            }
            _ => {
                let object = self.expr(callee)?;
                self.call_object(object, &arguments, span)
            }
        }
    }

    fn call_object(&mut self, object: ExprId, arguments: &[ExprId], span: Span) -> Checked<ExprId> {
        self.overloaded_operator("()", object, arguments, span).unwrap_or_else(|| {
            let name = self.type_name(self.ty(object));
            self.error(
                self.span_of(object),
                format!("called object of type '{name}' is not a function"),
            )
        })
    }

    fn call_path(&mut self, path: &'a Path, arguments: Operands, span: Span) -> Checked<ExprId> {
        let (segment, name) = (&path.last, path.last.name);
        let (mut entities, is_member) = match self.find_path(path, false)? {
            Some(Meaning::Declared { entities, is_member })
                if entities.iter().any(|entity| entity.is_function()) =>
            {
                (entities, is_member)
            }
            None
            | Some(Meaning::Builtin(
                Builtin::Intrinsic(_) | Builtin::Atomic(_) | Builtin::Unsupported { .. },
            )) => (Entities::new(), !path.qualifiers.is_empty()),
            Some(meaning) => return self.call_other(meaning, path, arguments, span),
        };
        // As in DXC, an intrinsic that fits is preferred even to the shader's own exact match.
        let intrinsic = builtin(name.symbol).filter(|_| !is_member && segment.arguments.is_none());
        let by_intrinsic = match intrinsic {
            Some(Builtin::Intrinsic(id)) => self.intrinsic(id, &arguments, span),
            Some(Builtin::Atomic(form)) => self.atomic_function(form, &arguments, span),
            _ => None,
        };
        if let Some(result) = by_intrinsic {
            return result;
        }
        if !is_member && !path.rooted {
            self.add_associated(name.symbol, &arguments, span, &mut entities);
        }
        if entities.is_empty() {
            self.resolve_path(path, false)?;
            return Err(self.no_intrinsic_fits(name, &arguments));
        }
        self.call_overloads(&entities, segment, None, &arguments, span)
    }

    /// A constructor, or a variable with an `operator()`.
    fn call_other(
        &mut self,
        meaning: Meaning,
        path: &'a Path,
        arguments: Operands,
        span: Span,
    ) -> Checked<ExprId> {
        let is_type = match &meaning {
            Meaning::Declared { entities, .. } => {
                entities.iter().all(|it| it.is_type_or_namespace())
            }
            Meaning::Builtin(builtin) => matches!(builtin, Builtin::Type(_) | Builtin::Template(_)),
        };
        if is_type {
            let ty = self.type_of_meaning(meaning, &path.last, &[])?.ty;
            return self.constructor(self.types().plain(ty), arguments, span);
        }
        let object = self.meaning_value(meaning, path)?;
        self.call_object(object, &arguments, span)
    }

    /// Argument-dependent lookup: the namespaces of the arguments' types are searched too. Inside a
    /// template, that includes what they declare after it.
    fn add_associated(
        &self,
        name: Symbol,
        arguments: &[ExprId],
        span: Span,
        entities: &mut Entities,
    ) {
        let position = if self.context.depth > 0 { u32::MAX } else { span.first };
        let types =
            arguments.iter().flat_map(|&it| self.with_bases(self.types().innermost(self.ty(it))));
        for scope in types.filter_map(|ty| self.scope_of_type(ty)) {
            let namespace = self.scopes.enclosing_namespace(scope);
            let found =
                self.scopes.find_member(namespace, Query { name, position, types_only: false });
            if found != *entities {
                entities.extend(found.into_iter().filter(|entity| entity.is_function()));
                let mut seen = FxHashSet::default();
                entities.retain(|entity| entity.function_key().is_none_or(|key| seen.insert(key)));
            }
        }
    }

    fn call_member(
        &mut self,
        object: ExprId,
        path: &'a Path,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let object = self.decay(object);
        if !matches!(self.type_of(object), Type::Struct(_)) {
            return self.builtin_method(object, &path.last, arguments, span);
        }
        let entities = self.struct_members(object, path)?;
        if entities.iter().any(|entity| entity.is_function()) {
            return self.call_overloads(&entities, &path.last, Some(object), arguments, span);
        }
        let field = self.member(object, path, span)?;
        self.call_object(field, arguments, span)
    }

    fn call_overloads(
        &mut self,
        entities: &Entities,
        segment: &'a Segment,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let name_span = self.span(segment.name.at);
        let written = segment.arguments.as_deref();
        let id =
            self.choose_overload(entities, segment.name.symbol, written, arguments, name_span)?;
        self.call_function(id, object, arguments, span)
    }

    /// `None` if nothing overloads the operator for this first operand.
    pub(super) fn overloaded_operator(
        &mut self,
        token: &str,
        first: ExprId,
        others: &[ExprId],
        span: Span,
    ) -> Option<Checked<ExprId>> {
        let name = Symbol::intern(&format!("operator{token}"));
        let query = Query { name, position: span.first, types_only: false };
        let scope = self.scope_of_type(self.decayed_type(self.ty(first)));
        let members = scope.map(|scope| self.scopes.find_member(scope, query)).unwrap_or_default();
        let all: Operands = [first].iter().chain(others).copied().collect();
        let namespace = self.scopes.enclosing_namespace(self.context.scope);
        let mut free = self.scopes.find(namespace, query).map(|found| found.0).unwrap_or_default();
        self.add_associated(name, &all, span, &mut free);

        let fits = |this: &mut Self, entities: &Entities, arguments: &[ExprId]| {
            !entities.is_empty()
                && this
                    .attempt(|it| it.choose_overload(entities, name, None, arguments, span))
                    .is_some()
        };
        let uses_free = fits(self, &free, &all) && !fits(self, &members, others);
        let (entities, object, arguments) = match uses_free {
            true => (free, None, &all[..]),
            false if members.is_empty() => return None,
            false => (members, Some(self.decay(first)), others),
        };
        let chosen = self.choose_overload(&entities, name, None, arguments, span);
        Some(chosen.and_then(|id| self.call_function(id, object, arguments, span)))
    }

    /// The number of arguments has been checked.
    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let function = &self.program.functions[id];
        let (name, owner, result) = (function.name, function.owner, function.result);
        let mut operands = Operands::with_capacity(function.parameters.len());
        if let Some(owner) = owner {
            let object = match object {
                Some(object) => self.as_owner(object, owner, span)?,
                None => self.implicit_object(owner, span).ok_or(Reported).or_else(|_| {
                    self.error(
                        span,
                        format!("call to non-static member function '{name}' without an object"),
                    )
                })?,
            };
            operands.push(object);
        }
        for &argument in arguments {
            let parameter = &self.program.functions[id].parameters[operands.len()];
            let (ty, direction) = (parameter.ty, parameter.modifiers);
            let reshape =
                || self.conversion(self.ty(argument), self.types().plain(ty), Mode::Implicit);
            if direction.contains(Modifiers::OUT) && reshape() == Some(Reshape::Truncate) {
                return self.error(self.span_of(argument), "cannot truncate lvalue vector/matrix");
            }
            operands.push(self.pass(argument, ty, direction)?);
        }
        let defaults = &self.sources[id].defaults;
        let missing = self.program.functions[id].parameters.len() - operands.len();
        operands.extend_from_slice(&defaults[defaults.len() - missing..]);
        if result != TypeId::VOID {
            self.require_complete(result, span, "result")?;
        }
        self.frame.calls.push((id, span));
        let call = self.node(ExprKind::Call(id, operands), result, span);
        // The object of a static method is evaluated all the same.
        Ok(match object.filter(|_| owner.is_none()) {
            Some(object) => self.node(ExprKind::Comma(object, call), result, span),
            None => call,
        })
    }

    pub(super) fn pass(
        &mut self,
        argument: ExprId,
        ty: TypeId,
        direction: Modifiers,
    ) -> Checked<ExprId> {
        if !direction.contains(Modifiers::OUT) {
            return self.convert(argument, ty);
        }
        let ty = self.types().plain(ty);
        if direction.contains(Modifiers::IN) {
            // Only for its diagnostics: the place itself is what is passed.
            self.convert(argument, ty)?;
        }
        self.output(argument, ty)
    }
}
