//! Variables inside functions.

use hlsl_syntax::ast::{self, Declarator, Modifiers, Name, Variables};
use hlsl_syntax::{Span, Symbol};

use super::BaseType;
use super::modifiers::Site;
use crate::check::bodies::Facts;
use crate::check::scope::Entity;
use crate::check::type_names::Qualified;
use crate::check::{Checked, Checker, Reported};
use crate::hir::{Constant, ExprId, ExprKind, GlobalId, Local, Stmt, Storage};
use crate::types::{Object, Type, TypeId};

impl<'a> Checker<'a> {
    pub(in crate::check) fn local_variables(
        &mut self,
        variables: &'a Variables,
        out: &mut Vec<Stmt>,
    ) {
        self.locals(variables, false, out);
    }

    /// Before HLSL 2021, the variable of a `for` belongs to the scope around the loop.
    pub(in crate::check) fn leaking_initializer(
        &mut self,
        init: &'a ast::Stmt,
        out: &mut Vec<Stmt>,
    ) {
        if let ast::StmtKind::Decl(decl) = &init.kind
            && let ast::Decl::Variables(variables) = &**decl
        {
            return self.locals(variables, true, out);
        }
        self.statement(init, out);
    }

    fn locals(&mut self, variables: &'a Variables, is_leaked: bool, out: &mut Vec<Stmt>) {
        if self.ignores_effect(&variables.specifiers) {
            return;
        }
        self.check_modifiers(&variables.specifiers, Site::Local);
        let base = self.base_type(variables);
        let modifiers = variables.specifiers.modifiers;
        for declarator in &variables.declarators {
            if base
                .and_then(|base| self.local(base, modifiers, declarator, is_leaked, out))
                .is_err()
            {
                self.bind_invalid(declarator);
            }
        }
    }

    fn local(
        &mut self,
        base: BaseType,
        modifiers: Modifiers,
        declarator: &'a Declarator,
        is_leaked: bool,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let (name, function) = declarator.name.zip(self.frame.function).ok_or(Reported)?;
        let span = self.span(name.at);
        let (qualified, early_value) = self.variable_type(base, modifiers, declarator)?;
        if early_value.is_none() || !self.is_unbounded_resources(qualified.ty) {
            self.require_complete(qualified.ty, span, "variable")?;
        }
        if matches!(self.innermost(qualified.ty), Type::String) {
            return self.error(span, "a string can only be declared outside functions");
        }
        self.local_annotations(declarator, span);
        if modifiers.contains(Modifiers::STATIC) {
            return self.static_local(qualified, modifiers, declarator, early_value, out);
        }

        let (ty, precise) = (self.types().plain(qualified.ty), qualified.is_precise);
        let local = self.frame.locals.push(Local { name: name.symbol, span, ty, precise });
        let declared = Some(self.stored(qualified));
        self.frame.facts.push(Facts {
            declared,
            is_const: qualified.is_const,
            is_leaked,
            ..Facts::default()
        });
        let entity = Entity::Local(function, local);
        self.bind_local(name, entity, is_leaked);
        let written = declarator.initializer.as_ref().filter(|it| !self.is_fresh_query(it, ty));
        let value = self.initial_value(early_value, written, qualified.ty)?;

        if let (true, Some(value)) = (self.frame.facts[local].is_named, value) {
            // The initialiser names the variable itself, which must exist by then.
            let place = self.node(ExprKind::Local(local), ty, span);
            out.extend([Stmt::Declare(local, None), self.assignment(place, value)]);
        } else if let Some(constant) = self.as_constant(qualified, value) {
            self.scopes.replace(self.context.scope, name.symbol, entity, constant);
        } else {
            let may_be_constant =
                qualified.is_const && !matches!(self.types()[ty], Type::Scalar(_));
            self.frame.facts[local].initializer = value.filter(|_| may_be_constant);
            out.push(Stmt::Declare(local, value));
        }
        Ok(())
    }

    /// `RayQuery<0>()`, which is what a ray query starts as in any case.
    fn is_fresh_query(&mut self, written: &'a ast::Expr, ty: TypeId) -> bool {
        let ast::ExprKind::Call(callee, arguments) = &written.kind else { return false };
        let ast::ExprKind::Path(path) = &callee.kind else { return false };
        matches!(self.types()[ty], Type::Object(Object::RayQuery { .. }))
            && arguments.is_empty()
            && self.attempt(|this| this.named_type(path)).is_some_and(|named| named.ty == ty)
    }

    fn local_annotations(&mut self, declarator: &Declarator, span: Span) {
        for annotation in &declarator.annotations {
            match annotation {
                ast::Annotation::Register(register) => {
                    let message = "'register' attribute only applies to cbuffer/tbuffer and external global variables";
                    self.warn(self.span(register.at), "ignored-attributes", message);
                }
                ast::Annotation::PackOffset { at, .. } => {
                    self.complain(
                        self.span(*at),
                        "packoffset is only allowed in a constant buffer",
                    );
                }
                _ => self.complain(span, "a local variable cannot have a semantic"),
            }
        }
    }

    fn bind_local(&mut self, name: Name, entity: Entity, is_leaked: bool) {
        let scope = self.context.scope;
        match self.scopes.own(scope, name.symbol).last().map(|earlier| earlier.entity) {
            Some(earlier @ Entity::Local(_, local))
                if is_leaked || self.frame.facts[local].is_leaked =>
            {
                let message = format!(
                    "redefinition of '{}' shadows declaration in the outer scope; most recent declaration will be used",
                    name.symbol
                );
                self.warn(self.span(name.at), "for-redefinition", message);
                self.scopes.replace(scope, name.symbol, earlier, entity);
            }
            _ => self.bind(name, entity),
        }
    }

    fn assignment(&mut self, place: ExprId, value: ExprId) -> Stmt {
        Stmt::Expr(self.node(
            ExprKind::Assign { place, value },
            self.ty(place),
            self.span_of(place),
        ))
    }

    fn static_local(
        &mut self,
        ty: Qualified,
        modifiers: Modifiers,
        declarator: &'a Declarator,
        early_value: Option<ExprId>,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let name = declarator.name.ok_or(Reported)?;
        let written = declarator.initializer.as_ref();
        let value = self.initial_value(early_value, written, ty.ty)?;
        if let Some(constant) = self.as_constant(ty, value) {
            self.bind(name, constant);
            return Ok(());
        }
        let id = self.add_global(name, ty, Storage::Static, modifiers);
        self.bind(name, Entity::Global(id));
        match value {
            Some(value) if !self.is_timeless(value) => {
                out.push(self.initialize_once(id, name, value))
            }
            _ => self.program.globals[id].initializer = value,
        }
        Ok(())
    }

    /// Whether the value is the same before the entry point runs as at any later time.
    fn is_timeless(&self, value: ExprId) -> bool {
        let kind = &self.program.exprs[value].kind;
        let mut is_timeless = match *kind {
            ExprKind::Global(id) => {
                let global = &self.program.globals[id];
                matches!(global.storage, Storage::Uniform(_))
                    || global.modifiers.contains(Modifiers::CONST)
            }
            ExprKind::Local(_)
            | ExprKind::Call(..)
            | ExprKind::Method(_)
            | ExprKind::Element { .. }
            | ExprKind::Query(..) => false,
            _ => true,
        };
        kind.for_each_operand(|operand| is_timeless = is_timeless && self.is_timeless(operand));
        is_timeless
    }

    /// Runs the initialiser the first time that control passes the declaration.
    fn initialize_once(&mut self, id: GlobalId, name: Name, value: ExprId) -> Stmt {
        let span = self.span(name.at);
        self.program.globals[id].modifiers.remove(Modifiers::CONST);
        let guard_name = Name { symbol: Symbol::intern(&format!("{}.guard", name.symbol)), ..name };
        let guard =
            self.add_global(guard_name, TypeId::BOOL.into(), Storage::Static, Modifiers::STATIC);
        let guard = self.node(ExprKind::Global(guard), TypeId::BOOL, span);
        let done = self.node(ExprKind::Constant(Constant::Bool(true)), TypeId::BOOL, span);
        let place = self.node(ExprKind::Global(id), self.ty(value), span);
        let otherwise = vec![self.assignment(guard, done), self.assignment(place, value)];
        Stmt::If { condition: guard, then: Vec::new(), otherwise, hint: None }
    }
}
