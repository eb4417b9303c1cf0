//! Function templates, and the definitions that a template's methods get outside it.

use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, Decl, Path, TemplateArgument};

use super::arguments::Bindings;
use super::deduce::Deduction;
use super::{Pattern, TemplateId};
use crate::check::scope::{Declared, Entity, ScopeId, ScopeKind};
use crate::check::{Checked, Checker, Context, Reported};
use crate::hir::FunctionId;
use crate::types::{Type, TypeId};

fn function_of(decl: &Decl) -> Option<&ast::Function> {
    match decl {
        Decl::Function(function) => Some(function),
        Decl::Template { decl, .. } => function_of(decl),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// The instance that a call with arguments of these types would use, if there is one.
    pub(in crate::check) fn instance_for_call(
        &mut self,
        id: TemplateId,
        written: &'a [TemplateArgument],
        types: &[TypeId],
        span: Span,
    ) -> Option<FunctionId> {
        let pattern = self.templates.all[id].pattern;
        let syntax = function_of(pattern.decl).filter(|it| it.parameters.len() >= types.len())?;
        let bindings = self.attempt(|this| this.written_arguments(id, written, span))?;
        let mut deduction = Deduction::new(pattern.parameters, bindings);
        let outside = Context { depth: self.context.depth, ..pattern.context };
        for literals in [false, true] {
            for (parameter, &ty) in syntax.parameters.iter().zip(types) {
                let scalar = self.types().scalar(ty).filter(|scalar| scalar.is_literal());
                if scalar.is_some() != literals {
                    continue;
                }
                let ty =
                    scalar.map_or(ty, |scalar| self.types().with_scalar(ty, scalar.by_default()));
                let (specifiers, dimensions) =
                    (&parameter.specifiers, &parameter.declarator.dimensions);
                self.within(outside, |this| {
                    this.deduce_type(&mut deduction, specifiers, dimensions, ty.into())
                })?;
            }
            deduction.fix_bound();
        }
        self.function_instance(id, &deduction.bindings, span)
    }

    /// As in C++, a signature that fails for these arguments is no error: it is just no candidate.
    fn function_instance(
        &mut self,
        id: TemplateId,
        bindings: &Bindings,
        span: Span,
    ) -> Option<FunctionId> {
        if let Some(Entity::Function(known)) = self.known_instance(id, bindings) {
            return Some(known);
        }
        let pattern = self.templates.all[id].pattern;
        let (arguments, context) =
            self.attempt(|this| this.bind_parameters(pattern, pattern, bindings, span))?;
        if let Some(&Entity::Function(known)) = self.templates.all[id].instances.get(&arguments) {
            return Some(known);
        }
        let syntax = function_of(pattern.decl)?;
        let signature = |this: &mut Self| this.signature(syntax, pattern.context.scope);
        let (mut function, mut source) = self.attempt(|this| this.within(context, signature))?;
        function.is_template_instance = true;
        source.instance = Some((id, arguments.clone()));
        let instance = self.add_function(function, source);
        self.templates.all[id].instances.insert(arguments, Entity::Function(instance));
        Some(instance)
    }

    /// Higher for a template whose parameters' types say more, and highest for no template.
    pub(in crate::check) fn specificity(&self, id: FunctionId) -> (usize, isize) {
        let Some((template, _)) = self.sources[id].instance else { return (usize::MAX, 0) };
        let pattern = self.templates.all[template].pattern;
        let deduction = Deduction::new(pattern.parameters, Bindings::new());
        let of =
            |it: &ast::Parameter| deduction.specificity(&it.specifiers, &it.declarator.dimensions);
        let parameters = function_of(pattern.decl).map_or(&[][..], |it| &it.parameters);
        (parameters.iter().map(of).sum(), -(pattern.parameters.len() as isize))
    }

    /// `template<> float f<float>(float x) { ... }`
    pub(super) fn specialize_function(&mut self, syntax: &'a ast::Function) -> Checked<()> {
        let (path, span) = (&syntax.name, self.span(syntax.name.last.name.at));
        let qualifier = self.qualifying_scope(path.rooted, &path.qualifiers)?;
        let home = qualifier.unwrap_or(self.context.scope);
        let (function, source) = self.in_scope(home, |this| this.signature(syntax, home))?;
        let types: Vec<_> =
            function.written_parameters().iter().map(|it| self.types().plain(it.ty)).collect();
        let written = path.last.arguments.as_deref().unwrap_or_default();
        let mut matches = Vec::new();
        for Declared { entity, .. } in self.scopes.own(home, function.name).to_vec() {
            let candidate = match entity {
                Entity::FunctionTemplate(id) => self
                    .instance_for_call(id, written, &types, span)
                    .or_else(|| self.instance_for_result(id, function.result, span)),
                Entity::Function(id) if self.sources[id].context.depth > 0 => Some(id),
                _ => None,
            };
            matches.extend(candidate.filter(|&id| self.is_redeclared_by(id, &function, syntax)));
        }
        let Some(best) = matches.iter().map(|&id| self.specificity(id)).max() else {
            let message =
                format!("no function template matches the specialization of '{}'", function.name);
            return self.error(span, message);
        };
        // The template's declaration and its definition each have an instance.
        matches.retain(|&id| self.specificity(id) == best && function.is_defined);
        for id in matches {
            if self.sources[id].context.depth == 0 {
                let previous = self.program.functions[id].span;
                return Err(self.report(Self::redefinition(function.name, span, previous)));
            }
            self.adopt_definition(id, function.clone(), source.clone());
        }
        Ok(())
    }

    fn instance_for_result(
        &mut self,
        id: TemplateId,
        result: TypeId,
        span: Span,
    ) -> Option<FunctionId> {
        let pattern = self.templates.all[id].pattern;
        let syntax = function_of(pattern.decl)?;
        let mut deduction = Deduction::new(pattern.parameters, Bindings::new());
        let (specifiers, dimensions) = (&syntax.specifiers, &syntax.result_dimensions);
        self.within(pattern.context, |this| {
            this.deduce_type(&mut deduction, specifiers, dimensions, result.into())
        })?;
        self.function_instance(id, &deduction.bindings, span)
    }

    /// `template<class T> void Box<T>::f() {}`, or `template<class T> void Plain::f(T) {}`.
    pub(super) fn declare_outside_member(
        &mut self,
        pattern: Pattern<'a>,
        path: &'a Path,
    ) -> Checked<()> {
        let (owner, outer) = path.qualifiers.split_last().ok_or(Reported)?;
        if owner.arguments.is_none() {
            let scope = self.qualifying_scope(path.rooted, &path.qualifiers)?.ok_or(Reported)?;
            let pattern = Pattern { context: Context { scope, ..pattern.context }, ..pattern };
            let id = self.add_template(path.last.name, pattern);
            self.bind_in(scope, path.last.name, Entity::FunctionTemplate(id));
            return Ok(());
        }
        let scope = self.qualifying_scope(path.rooted, outer)?;
        let meaning = self.resolve_in(scope, owner.name, true)?;
        let Some(id) = self.type_template_in(&meaning) else {
            return self.error(
                self.span(owner.name.at),
                format!("'{}' is not a template", owner.name.symbol),
            );
        };
        self.templates.all[id].outside_members.push(pattern);
        Ok(())
    }

    /// Gives an instance that was made from a declaration the body that came later.
    pub(in crate::check) fn find_late_definition(&mut self, id: FunctionId) {
        let (context, home) = (self.sources[id].context, self.sources[id].home);
        let Some(span) = context.instantiated_at else { return };
        let mut patterns = self.within(context, |this| this.outside_definitions(home, span));
        for declared in self.scopes.own(home, self.program.functions[id].name) {
            if let Entity::FunctionTemplate(template) = declared.entity {
                patterns.push(self.templates.all[template].pattern);
            }
        }
        let bindings: Bindings =
            self.sources[id].instance.iter().flat_map(|it| &it.1).copied().map(Some).collect();
        for pattern in patterns {
            let Some(syntax) = function_of(pattern.decl).filter(|it| it.body.is_some()) else {
                continue;
            };
            if syntax.name.last.name.symbol != self.program.functions[id].name
                || pattern.parameters.len() != bindings.len()
            {
                continue;
            }
            let definition = self.attempt(|this| {
                let (_, inner) = this
                    .within(context, |it| it.bind_parameters(pattern, pattern, &bindings, span))?;
                this.within(inner, |this| this.signature(syntax, home))
            });
            if let Some((function, source)) =
                definition.filter(|it| self.is_redeclared_by(id, &it.0, syntax))
            {
                return self.adopt_definition(id, function, source);
            }
        }
    }

    /// The members defined outside the template that `home` is an instance of, each placed inside
    /// that instance and left with only its own template parameters.
    fn outside_definitions(&mut self, home: ScopeId, span: Span) -> Vec<Pattern<'a>> {
        let ScopeKind::Struct(owner) = self.scopes[home].kind else { return Vec::new() };
        let ty = self.program.types.intern(Type::Struct(owner));
        let Some((id, arguments)) = self.templates.origins.get(&ty).cloned() else {
            return Vec::new();
        };
        let members = self.templates.all[id].outside_members.clone();
        let place = |pattern: Pattern<'a>| {
            let segment = function_of(pattern.decl)?.name.qualifiers.last()?;
            let context = self.match_pattern(id, pattern, segment, &arguments, span)?;
            self.scopes.reparent(context.scope, home);
            let parameters = match pattern.decl {
                Decl::Template { parameters, .. } => &parameters[..],
                _ => &[],
            };
            Some(Pattern { parameters, context, ..pattern })
        };
        members.into_iter().filter_map(place).collect()
    }
}
