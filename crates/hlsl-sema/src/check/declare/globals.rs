//! Variables outside functions: uniforms, statics and group-shared memory.

use hlsl_syntax::ast::{Declarator, Modifiers, Name, Specifiers, Variables};

use super::BaseType;
use super::modifiers::Site;
use crate::builtins::names::BuiltinType;
use crate::check::scope::{Entity, ScopeKind};
use crate::check::type_names::Qualified;
use crate::check::{Checked, Checker, Reported};
use crate::hir::{BufferId, ExprKind, Global, GlobalId, Storage};
use crate::types::{Object, Type, TypeId};

impl<'a> Checker<'a> {
    /// Also the static members of a struct.
    pub(in crate::check) fn globals(&mut self, variables: &'a Variables, buffer: Option<BufferId>) {
        let specifiers = &variables.specifiers;
        if self.ignores_effect(specifiers) {
            return;
        }
        self.check_modifiers(specifiers, Site::Global);
        let base = self.base_type(variables);
        for declarator in &variables.declarators {
            let checked = base.and_then(|base| match declarator.qualifiers[..] {
                [] => self.global(base, specifiers, declarator, buffer),
                _ => self.define_static_member(base, specifiers, declarator),
            });
            if checked.is_err() {
                self.bind_invalid(declarator);
            }
        }
    }

    pub(super) fn ignores_effect(&mut self, specifiers: &Specifiers) -> bool {
        let is_effect = self.builtin_type_of(specifiers) == Some(BuiltinType::Effect);
        if is_effect {
            let message = "effect object ignored - effect syntax is deprecated";
            self.warn(self.span(specifiers.at), "effects-syntax", message);
        }
        is_effect
    }

    fn global(
        &mut self,
        base: BaseType,
        specifiers: &'a Specifiers,
        declarator: &'a Declarator,
        buffer: Option<BufferId>,
    ) -> Checked<()> {
        let name = declarator.name.ok_or(Reported)?;
        let (modifiers, span) = (specifiers.modifiers, self.span(name.at));
        let (ty, early_value) = self.variable_type(base, modifiers, declarator)?;
        match self.types()[ty.ty] {
            Type::Object(Object::Subobject(kind)) => return self.subobject(kind, name, declarator),
            Type::String => return self.string_constant(name, declarator),
            _ => {}
        }
        let storage = match modifiers {
            _ if modifiers.contains(Modifiers::GROUPSHARED) => Storage::GroupShared,
            _ if modifiers.contains(Modifiers::STATIC) => Storage::Static,
            _ => Storage::Uniform(buffer),
        };
        if storage == Storage::GroupShared || !self.is_unbounded_resources(ty.ty) {
            self.require_complete(ty.ty, span, "variable")?;
        }
        self.check_global_contents(ty.ty, storage, name)?;

        let id = self.add_global(name, ty, storage, modifiers);
        self.program.globals[id].annotations =
            self.annotations(&specifiers.attributes, &declarator.annotations);
        if let Storage::Uniform(Some(buffer)) = storage {
            self.program.buffers[buffer].members.push(id);
        }
        let written = declarator.initializer.as_ref();
        let value = self.initial_value(early_value, written, ty.ty)?;
        if storage == Storage::Static {
            self.program.globals[id].initializer = value;
        } else if let Some(written) = written {
            let message = "initializer of external global will be ignored; did you mean 'static'?";
            self.warn(self.span(written.at), "ignored-attributes", message);
        }
        let constant = self.as_constant(ty, self.program.globals[id].initializer);
        self.bind(name, constant.unwrap_or(Entity::Global(id)));
        Ok(())
    }

    pub(super) fn add_global(
        &mut self,
        name: Name,
        ty: Qualified,
        storage: Storage,
        modifiers: Modifiers,
    ) -> GlobalId {
        let global = Global {
            name: name.symbol,
            scope: self.scopes.path(self.context.scope),
            span: self.span(name.at),
            ty: self.stored(ty),
            storage,
            is_local: self.scopes[self.context.scope].kind == ScopeKind::Block,
            modifiers: ty.added_to(modifiers),
            annotations: Default::default(),
            initializer: None,
        };
        self.program.globals.push(global)
    }

    fn check_global_contents(&mut self, ty: TypeId, storage: Storage, name: Name) -> Checked<()> {
        let is_misplaced = |ty: &Type| match storage {
            Storage::Static => false,
            Storage::Uniform(_) => matches!(ty, Type::Object(_) | Type::String),
            Storage::GroupShared => {
                matches!(ty, Type::Object(_) | Type::String | Type::Resource(_))
            }
        };
        if !self.types().contains(ty, &is_misplaced) {
            return Ok(());
        }
        let kind = if storage == Storage::GroupShared { "groupshared" } else { "uniform" };
        self.error(
            self.span(name.at),
            format!("a {kind} variable cannot hold '{}'", self.type_name(ty)),
        )
    }

    fn string_constant(&mut self, name: Name, declarator: &'a Declarator) -> Checked<()> {
        let value = declarator.initializer.as_ref().map(|it| self.initializer(it, TypeId::STRING));
        let text = match value.transpose()?.map(|value| &self.program.exprs[value].kind) {
            Some(&ExprKind::String(text)) => text,
            _ => hlsl_syntax::Symbol::intern(""),
        };
        self.bind(name, Entity::String(text));
        Ok(())
    }

    /// `int Counter::total = 0;`
    fn define_static_member(
        &mut self,
        base: BaseType,
        specifiers: &'a Specifiers,
        declarator: &'a Declarator,
    ) -> Checked<()> {
        let name = declarator.name.ok_or(Reported)?;
        let span = self.span(name.at);
        let scope = self.qualifying_scope(false, &declarator.qualifiers)?.ok_or(Reported)?;
        let declared = self.scopes.own(scope, name.symbol).first().map(|it| it.entity);
        self.in_scope(scope, |this| {
            let (ty, early_value) = this.variable_type(base, specifiers.modifiers, declarator)?;
            let id = match (declared, &declarator.initializer) {
                (Some(Entity::Constant(..) | Entity::Global(_)), None) => return Ok(()),
                (Some(Entity::Global(id)), _) if this.program.globals[id].initializer.is_none() => {
                    id
                }
                (Some(Entity::Constant(..) | Entity::Global(_)), _) => {
                    return this.error(span, format!("redefinition of '{}'", name.symbol));
                }
                _ => return Err(this.unknown_name(Some(scope), name.symbol, span, false)),
            };
            if this.types().plain(ty.ty) != this.types().plain(this.program.globals[id].ty) {
                return this.error(
                    span,
                    format!("redefinition of '{}' with a different type", name.symbol),
                );
            }
            let written = declarator.initializer.as_ref().ok_or(Reported)?;
            let value = early_value.map_or_else(|| this.initializer(written, ty.ty), Ok)?;
            this.program.globals[id].initializer = Some(value);
            if let Some(constant) = this.as_constant(ty, Some(value)) {
                this.scopes.replace(scope, name.symbol, Entity::Global(id), constant);
            }
            Ok(())
        })
    }
}
