//! Checks declarations, wherever they stand.

mod enums;
mod functions;
mod globals;
mod handles;
mod locals;
mod modifiers;
mod structs;
mod subobjects;

use hlsl_syntax::Symbol;
use hlsl_syntax::ast::{self, Decl, Declarator, Modifiers, Name, Path, Variables};

use super::lookup::Meaning;
use super::scope::{Declared, Entity, ScopeKind};
use super::type_names::Qualified;
use super::{Checked, Checker, Reported};
use crate::builtins::names::BuiltinType;
use crate::hir::{Buffer, BufferId, ExprId, Stmt};
use crate::types::{Type, TypeId};
pub use functions::Source;

/// The type that the declarators of one declaration start from.
#[derive(Clone, Copy)]
enum BaseType {
    Known(Qualified),
    Auto,
}

impl<'a> Checker<'a> {
    /// A declaration in a namespace, which may be inside a `cbuffer`.
    pub(super) fn global_declaration(&mut self, decl: &'a Decl, buffer: Option<BufferId>) {
        match decl {
            Decl::Variables(variables) if !is_typedef(variables) => self.globals(variables, buffer),
            Decl::Function(function) => _ = self.declare_function(function),
            Decl::Buffer(buffer) => self.buffer(buffer),
            Decl::Namespace { name, decls } => self.namespace(*name, decls, buffer),
            Decl::Template { parameters, decl } => _ = self.declare_template(parameters, decl),
            _ => self.common_declaration(decl),
        }
    }

    pub(super) fn local_declaration(&mut self, decl: &'a Decl, out: &mut Vec<Stmt>) {
        match decl {
            Decl::Variables(variables) if !is_typedef(variables) => {
                self.local_variables(variables, out)
            }
            Decl::Function(function) if function.body.is_none() => {
                let namespace = self.scopes.enclosing_namespace(self.context.scope);
                _ = self.in_scope(namespace, |this| this.declare_function(function));
            }
            _ => self.common_declaration(decl),
        }
    }

    /// Those that mean the same in a namespace, a struct and a function.
    fn common_declaration(&mut self, decl: &'a Decl) {
        match decl {
            Decl::Empty => {}
            Decl::Variables(variables) => self.typedefs(variables),
            Decl::Alias { name, ty } => {
                let entity = self.written_type(ty).map_or(Entity::Invalid, Entity::Type);
                self.bind(*name, entity);
            }
            Decl::Using(path) => _ = self.using(path),
            Decl::UsingNamespace(path) => _ = self.using_namespace(path),
            Decl::StaticAssert { condition, message } => {
                _ = self.static_assert(condition, *message)
            }
            Decl::Function(function) => self.misplaced(function.name.at, "a function definition"),
            Decl::Buffer(buffer) => self.misplaced(buffer.name.at, "a cbuffer or tbuffer"),
            Decl::Namespace { name, .. } => {
                self.misplaced(name.map(|name| name.at).unwrap_or_default(), "a namespace");
            }
            Decl::Template { parameters, .. } => {
                let name = parameters.iter().find_map(|parameter| parameter.name);
                self.misplaced(name.map(|name| name.at).unwrap_or_default(), "a template");
            }
        }
    }

    fn misplaced(&mut self, at: ast::At, what: &str) {
        self.complain(self.span(at), format!("{what} is not allowed here"));
    }

    fn namespace(&mut self, name: Option<Name>, decls: &'a [Decl], buffer: Option<BufferId>) {
        let outer = self.context.scope;
        let earlier = name.map(|name| self.scopes.own(outer, name.symbol)).unwrap_or_default();
        let scope = if let [Declared { entity: Entity::Namespace(scope), .. }, ..] = *earlier {
            scope
        } else {
            let scope =
                self.scopes.add(Some(outer), ScopeKind::Namespace, name.map(|it| it.symbol));
            match name {
                Some(name) => self.bind(name, Entity::Namespace(scope)),
                None => self.scopes.import(outer, 0, scope),
            }
            scope
        };
        self.in_scope(scope, |this| {
            decls.iter().for_each(|it| this.global_declaration(it, buffer))
        });
    }

    fn buffer(&mut self, syntax: &'a ast::Buffer) {
        let annotations = self.annotations(&syntax.attributes, &syntax.annotations);
        let id = self.program.buffers.push(Buffer {
            name: syntax.name.symbol,
            scope: self.scopes.path(self.context.scope),
            span: self.span(syntax.name.at),
            is_tbuffer: syntax.is_tbuffer,
            annotations,
            members: Vec::new(),
        });
        syntax.decls.iter().for_each(|decl| self.global_declaration(decl, Some(id)));
    }

    fn typedefs(&mut self, variables: &'a Variables) {
        self.check_modifiers(&variables.specifiers, modifiers::Site::Typedef);
        let base = self.declared_type(&variables.specifiers);
        for declarator in &variables.declarators {
            let Some(name) = declarator.name else { continue };
            let span = self.span(name.at);
            if declarator.initializer.is_some() || !declarator.annotations.is_empty() {
                self.complain(span, "a typedef cannot have an initializer or an annotation");
            }
            let ty = base.and_then(|base| self.with_dimensions(base, &declarator.dimensions, span));
            let unnamed = match ty.map(|ty| self.types()[ty.ty]) {
                Ok(Type::Struct(id)) => Some(&mut self.program.types.structs[id].name),
                Ok(Type::Enum(id)) => Some(&mut self.program.types.enums[id].name),
                _ => None,
            };
            if let Some(unnamed) = unnamed.filter(|name| name.as_str().is_empty()) {
                *unnamed = name.symbol;
            }
            self.bind(name, ty.map_or(Entity::Invalid, Entity::Type));
        }
    }

    fn using(&mut self, path: &'a Path) -> Checked<()> {
        if let Meaning::Declared { entities, .. } = self.resolve_path(path, false)? {
            entities.into_iter().for_each(|entity| self.bind(path.last.name, entity));
        }
        Ok(())
    }

    fn using_namespace(&mut self, path: &'a Path) -> Checked<()> {
        let span = self.span(path.at);
        if let Meaning::Declared { entities, .. } = self.resolve_path(path, true)?
            && let Entity::Namespace(namespace) = entities[0]
        {
            self.scopes.import(self.context.scope, span.first, namespace);
            return Ok(());
        }
        self.error(span, "expected namespace name")
    }

    fn static_assert(&mut self, condition: &'a ast::Expr, message: Option<Symbol>) -> Checked<()> {
        if self.constant_integer(condition, "a static_assert's condition")? != 0 {
            return Ok(());
        }
        let reason = message.map(|text| format!(": {text}")).unwrap_or_default();
        self.error(self.span(condition.at), format!("static_assert failed{reason}"))
    }

    fn base_type(&mut self, variables: &'a Variables) -> Checked<BaseType> {
        match self.builtin_type_of(&variables.specifiers) {
            Some(BuiltinType::Auto) => Ok(BaseType::Auto),
            _ => self.declared_type(&variables.specifiers).map(BaseType::Known),
        }
    }

    /// A variable's type. Where that depends on its initialiser, the checked initialiser too.
    fn variable_type(
        &mut self,
        base: BaseType,
        modifiers: Modifiers,
        declarator: &'a Declarator,
    ) -> Checked<(Qualified, Option<ExprId>)> {
        let span = self.span(declarator.name.ok_or(Reported)?.at);
        if declarator.bit_width.is_some() {
            return self.error(span, "only a field can be a bit-field");
        }
        let (mut ty, value) = match (base, &declarator.initializer) {
            (BaseType::Known(base), written) => {
                let ty = self.with_dimensions(base, &declarator.dimensions, span)?;
                let is_open = matches!(self.types()[ty.ty], Type::Array(_, None));
                let value =
                    written.as_ref().filter(|_| is_open).map(|it| self.initializer(it, ty.ty));
                (ty, value.transpose()?)
            }
            (BaseType::Auto, Some(written)) if declarator.dimensions.is_empty() => {
                let value = self.expr(written)?;
                let value = self.passable(value)?;
                (self.with_modifiers(self.ty(value).into(), modifiers, span), Some(value))
            }
            (BaseType::Auto, _) => {
                return self.error(span, "'auto' needs an initializer, and no dimensions");
            }
        };
        if let Type::Array(element, None) = self.types()[ty.ty]
            && let Some(Type::Array(_, length)) = value.map(|value| self.types()[self.ty(value)])
        {
            ty.ty = self.program.types.intern(Type::Array(element, length));
        }
        Ok((ty, value))
    }

    /// Checks a variable's initialiser, unless [`Self::variable_type`] already had to.
    fn initial_value(
        &mut self,
        early: Option<ExprId>,
        written: Option<&'a ast::Expr>,
        ty: TypeId,
    ) -> Checked<Option<ExprId>> {
        early.map(Ok).or_else(|| written.map(|it| self.initializer(it, ty))).transpose()
    }

    /// A `const` scalar whose value is known is replaced by that value wherever it is used.
    fn as_constant(&self, ty: Qualified, value: Option<ExprId>) -> Option<Entity> {
        let is_scalar = matches!(self.types()[ty.ty], Type::Scalar(_) | Type::Enum(_));
        let value = self.constant_value(value.filter(|_| ty.is_const && is_scalar)?)?;
        Some(Entity::Constant(value, ty.ty))
    }

    fn bind_invalid(&mut self, declarator: &Declarator) {
        let is_free = |name: &Name| self.scopes.own(self.context.scope, name.symbol).is_empty();
        if let Some(name) = declarator.name.filter(is_free) {
            self.bind(name, Entity::Invalid);
        }
    }

    fn is_unbounded_resources(&self, ty: TypeId) -> bool {
        matches!(self.types()[ty], Type::Array(_, None))
            && matches!(self.innermost(ty), Type::Resource(_))
    }
}

fn is_typedef(variables: &Variables) -> bool {
    variables.specifiers.modifiers.contains(Modifiers::TYPEDEF)
}
