//! Resolves names and paths, and binds new names.

use hlsl_syntax::ast::{Name, Path, Segment};
use hlsl_syntax::{Diagnostic, Span, Symbol};
use smallvec::smallvec;

use super::scope::{Declared, Entities, Entity, Query, ScopeId, ScopeKind};
use super::{Checked, Checker, Reported};
use crate::builtins::names::{Builtin, builtin, builtin_names};
use crate::suggest::closest;
use crate::types::{Type, TypeId};

/// Each suggestion reads every name, so a file full of mistakes gets only the first few.
const MAX_SUGGESTIONS: usize = 50;

pub enum Meaning {
    /// One entity, or a set of overloads.
    Declared {
        entities: Entities,
        /// Found in a struct or through a qualifier, and so not in competition with intrinsics.
        is_member: bool,
    },
    Builtin(Builtin),
}

impl<'a> Checker<'a> {
    pub(super) fn query(&self, name: Name, types_only: bool) -> Query {
        Query { name: name.symbol, position: self.span(name.at).first, types_only }
    }

    /// What the last segment of `path` names, leaving its template arguments aside.
    pub(super) fn find_path(
        &mut self,
        path: &'a Path,
        types_only: bool,
    ) -> Checked<Option<Meaning>> {
        let scope = self.qualifying_scope(path.rooted, &path.qualifiers)?;
        Ok(self.find_in(scope, self.query(path.last.name, types_only)))
    }

    pub(super) fn resolve_path(&mut self, path: &'a Path, types_only: bool) -> Checked<Meaning> {
        let scope = self.qualifying_scope(path.rooted, &path.qualifiers)?;
        self.resolve_in(scope, path.last.name, types_only)
    }

    fn find_in(&self, qualifier: Option<ScopeId>, query: Query) -> Option<Meaning> {
        let (entities, is_member) = match qualifier {
            Some(scope) => (self.scopes.find_member(scope, query), scope != ScopeId::ROOT),
            None => match self.scopes.find(self.context.scope, query) {
                Some((found, scope)) => {
                    (found, matches!(self.scopes[scope].kind, ScopeKind::Struct(_)))
                }
                None => (smallvec![], false),
            },
        };
        if !entities.is_empty() {
            return Some(Meaning::Declared { entities, is_member });
        }
        builtin(query.name).filter(|_| !is_member).map(Meaning::Builtin)
    }

    pub(super) fn resolve_in(
        &mut self,
        qualifier: Option<ScopeId>,
        name: Name,
        types_only: bool,
    ) -> Checked<Meaning> {
        let span = self.span(name.at);
        match self.find_in(qualifier, self.query(name, types_only)) {
            Some(Meaning::Builtin(Builtin::Unsupported { feature, .. })) => self.error(
                span,
                format!("'{}' cannot be compiled: {feature} are not supported", name.symbol),
            ),
            Some(meaning) => Ok(meaning),
            None => Err(self.unknown_name(qualifier, name.symbol, span, types_only)),
        }
    }

    /// The scope that `a::b::` names; `None` if there is no qualifier.
    pub(super) fn qualifying_scope(
        &mut self,
        rooted: bool,
        qualifiers: &'a [Segment],
    ) -> Checked<Option<ScopeId>> {
        let mut scope = rooted.then_some(ScopeId::ROOT);
        for segment in qualifiers {
            let meaning = self.resolve_in(scope, segment.name, true)?;
            if let Meaning::Declared { entities, .. } = &meaning
                && let Entity::Namespace(namespace) = entities[0]
            {
                scope = Some(namespace);
                continue;
            }
            let ty = self.type_of_meaning(meaning, segment, &[])?.ty;
            scope = self.scope_of_type(ty);
            if scope.is_none() {
                let message =
                    format!("'{}' is not a struct, namespace or enum", self.type_name(ty));
                return self.error(self.span(segment.name.at), message);
            }
        }
        Ok(scope)
    }

    pub(super) fn scope_of_type(&self, ty: TypeId) -> Option<ScopeId> {
        match self.types()[ty] {
            Type::Struct(id) => Some(self.struct_scopes[id]),
            Type::Enum(id) => Some(self.enum_scopes[id]),
            _ => None,
        }
    }

    pub(super) fn unknown_name(
        &mut self,
        qualifier: Option<ScopeId>,
        name: Symbol,
        span: Span,
        is_type: bool,
    ) -> Reported {
        // The declaration may be among those that did not parse.
        if self.is_incomplete {
            return Reported;
        }
        let (message, scopes) = match qualifier.filter(|&scope| scope != ScopeId::ROOT) {
            Some(scope) => {
                let path: Vec<_> = self.scopes.path(scope).iter().map(|it| it.as_str()).collect();
                let imports = self.scopes[scope].imports.iter().map(|import| import.1);
                let scopes: Vec<_> = imports.chain([scope]).collect();
                (format!("no member named '{name}' in '{}'", path.join("::")), scopes)
            }
            None => {
                let problem =
                    if is_type { "unknown type name" } else { "use of undeclared identifier" };
                (format!("{problem} '{name}'"), self.scopes.ancestors(self.context.scope).collect())
            }
        };
        let builtins = builtin_names().filter(|_| qualifier.is_none());
        let names = self.scopes.names_in(&scopes, span.first).chain(builtins).map(Symbol::as_str);
        let error = self.suggesting(Diagnostic::error(span, message), name, span, names);
        self.report(error)
    }

    pub(super) fn suggesting<'n>(
        &self,
        error: Diagnostic,
        name: Symbol,
        span: Span,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Diagnostic {
        let wanted = self.attempts == 0 && self.diagnostics.len() < MAX_SUGGESTIONS;
        match wanted.then(|| closest(name.as_str(), candidates)).flatten() {
            Some(meant) => {
                error.with_help(format!("did you mean '{meant}'?")).with_fix(span, meant)
            }
            None => error,
        }
    }

    /// Declares `name` in the current scope, or reports that it is taken.
    pub(super) fn bind(&mut self, name: Name, entity: Entity) {
        self.bind_in(self.context.scope, name, entity);
    }

    pub(super) fn bind_in(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        let span = self.span(name.at);
        let earlier = self.scopes.own(scope, name.symbol);
        if earlier.iter().any(|it| it.entity == entity && !matches!(entity, Entity::Constant(..))) {
            return;
        }
        if let Some(clash) = earlier.iter().find(|it| !self.can_share_name(it.entity, entity)) {
            let error = Self::redefinition(name.symbol, span, clash.span);
            self.report(error);
            return;
        }
        self.scopes.insert(scope, name.symbol, Declared { entity, span });
    }

    pub(super) fn redefinition(name: Symbol, span: Span, previous: Span) -> Diagnostic {
        Diagnostic::error(span, format!("redefinition of '{name}'"))
            .with_label(previous, "previous definition is here")
    }

    /// As in C++, a variable or function may have the name of a struct or enum.
    fn can_share_name(&self, a: Entity, b: Entity) -> bool {
        let is_tag =
            |entity| matches!(entity, Entity::Type(it) if self.scope_of_type(it.ty).is_some());
        (a.is_function() && b.is_function())
            || (is_tag(a) && !b.is_type_or_namespace())
            || (is_tag(b) && !a.is_type_or_namespace())
    }

    /// The entity that a name means where a value is wanted.
    pub(super) fn single_entity(&mut self, entities: &Entities, name: Name) -> Checked<Entity> {
        let mut values = entities.iter().filter(|entity| !entity.is_type_or_namespace());
        match (values.next(), values.next()) {
            (Some(first), Some(_)) if !first.is_function() => self
                .error(self.span(name.at), format!("reference to '{}' is ambiguous", name.symbol)),
            (first, _) => Ok(*first.unwrap_or(&entities[0])),
        }
    }
}
