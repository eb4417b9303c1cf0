//! Templates of structs, aliases and variables, and their specialisations.

use std::cmp::Reverse;

use hlsl_syntax::ast::{self, Decl, Name, Path, Segment, TypeSpecifier};
use hlsl_syntax::{Span, Symbol};

use super::arguments::Bindings;
use super::deduce::Deduction;
use super::{Arguments, Pattern, TemplateId, declared_path};
use crate::check::scope::{Declared, Entity};
use crate::check::type_names::Qualified;
use crate::check::{Checked, Checker, Context, Reported};
use crate::types::{Type, TypeId};

fn struct_of(decl: &Decl) -> Option<&ast::Struct> {
    match decl {
        Decl::Variables(ast::Variables { specifiers, .. }) => match &specifiers.ty {
            TypeSpecifier::Struct(definition) => Some(definition),
            _ => None,
        },
        _ => None,
    }
}

fn is_defined(pattern: &Pattern) -> bool {
    struct_of(pattern.decl).is_none_or(|it| it.members.is_some())
}

impl<'a> Checker<'a> {
    pub(super) fn declare_struct_template(
        &mut self,
        pattern: Pattern<'a>,
        path: &'a Path,
    ) -> Checked<()> {
        let (name, span) = (path.last.name, self.span(path.last.name.at));
        if path.last.arguments.is_some() {
            let meaning = self.resolve_path(path, true)?;
            let Some(id) = self.type_template_in(&meaning) else {
                return self.error(span, format!("'{}' is not a struct template", name.symbol));
            };
            if is_defined(&pattern) {
                self.templates.all[id].specializations.push(pattern);
            }
            if pattern.parameters.is_empty() {
                // A full specialisation is an ordinary struct, and is checked whether or not it is used.
                let count = self.types().structs.len();
                let ty = self.instantiate_type(id, &path.last)?.ty;
                let is_new = self.types().structs.len() > count;
                if !is_new
                    && matches!(self.types()[ty], Type::Struct(it) if self.struct_span_differs(it, span))
                {
                    return self.error(
                        span,
                        format!("explicit specialization of '{}' after instantiation", name.symbol),
                    );
                }
            }
            return Ok(());
        }
        match *self.scopes.own(self.context.scope, name.symbol) {
            [Declared { entity: Entity::TypeTemplate(id), span: earlier }] => {
                if !is_defined(&pattern) {
                    return Ok(());
                }
                if is_defined(&self.templates.all[id].pattern) {
                    return Err(self.report(Self::redefinition(name.symbol, span, earlier)));
                }
                self.templates.all[id].pattern = pattern;
            }
            _ => {
                let id = self.add_template(name, pattern);
                self.bind(name, Entity::TypeTemplate(id));
            }
        }
        Ok(())
    }

    pub(super) fn specialize_variable(&mut self, pattern: Pattern<'a>, name: Name) -> Checked<()> {
        let declared = self.scopes.own(self.context.scope, name.symbol);
        let &[Declared { entity: Entity::VariableTemplate(id), .. }] = declared else {
            let message = format!("'{}' is not a variable template of this scope", name.symbol);
            return self.error(self.span(name.at), message);
        };
        self.templates.all[id].specializations.push(pattern);
        Ok(())
    }

    fn struct_span_differs(&self, id: crate::types::StructId, span: Span) -> bool {
        let definition = &self.types().structs[id];
        definition.is_complete && definition.span != Some(span)
    }

    pub(in crate::check) fn instantiate_type(
        &mut self,
        id: TemplateId,
        segment: &'a Segment,
    ) -> Checked<Qualified> {
        match self.instantiate(id, segment)? {
            Entity::Type(ty) => Ok(ty),
            _ => Err(Reported),
        }
    }

    /// The struct, aliased type or variable that the template gives for these arguments.
    pub(in crate::check) fn instantiate(
        &mut self,
        id: TemplateId,
        segment: &'a Segment,
    ) -> Checked<Entity> {
        let span = self.span(segment.name.at);
        let written = segment.arguments.as_deref().unwrap_or_default();
        let bindings = self.written_arguments(id, written, span)?;
        if let Some(entity) =
            self.known_instance(id, &bindings).filter(|&it| !self.awaits_definition(it))
        {
            return Ok(entity);
        }
        let template = &self.templates.all[id];
        let (pattern, name) = (template.pattern, template.name);
        let (arguments, context) =
            self.bind_parameters(pattern, template.announced, &bindings, span)?;
        let known = self.templates.all[id].instances.get(&arguments).copied();
        let entity = match (pattern.decl, known) {
            (_, Some(entity)) if !self.awaits_definition(entity) => return Ok(entity),
            (Decl::Alias { ty, .. }, _) => {
                Entity::Type(self.within(context, |this| this.written_type(ty))?)
            }
            (Decl::Variables(_), _) if struct_of(pattern.decl).is_none() => {
                let specialization = self.choose_specialization(id, &arguments, span)?;
                let (pattern, context) = specialization.unwrap_or((pattern, context));
                let Decl::Variables(variables) = pattern.decl else { return Err(Reported) };
                self.within(context, |this| this.irrevocably(|it| it.globals(variables, None)));
                self.scopes.own(context.scope, name.symbol).first().ok_or(Reported)?.entity
            }
            _ => return self.instantiate_struct(id, arguments, context, known, span),
        };
        self.templates.all[id].instances.insert(arguments, entity);
        Ok(entity)
    }

    /// An instance that was named while its template was only announced.
    fn awaits_definition(&self, entity: Entity) -> bool {
        let Entity::Type(ty) = entity else { return false };
        self.templates.undefined.contains(&ty.ty)
    }

    fn instantiate_struct(
        &mut self,
        id: TemplateId,
        arguments: Arguments,
        primary: Context,
        announced: Option<Entity>,
        span: Span,
    ) -> Checked<Entity> {
        let specialization = self.choose_specialization(id, &arguments, span)?;
        let (pattern, context) =
            specialization.unwrap_or((self.templates.all[id].pattern, primary));
        let syntax = struct_of(pattern.decl).ok_or(Reported)?;
        let name = syntax.name.as_ref().ok_or(Reported)?.last.name;
        self.within(context, |this| {
            if let Some(resource) = this.user_resource(syntax) {
                return Ok(Entity::Type(resource?.into()));
            }
            let ty = match announced {
                Some(Entity::Type(ty)) => ty.ty,
                _ => {
                    this.new_struct(
                        Symbol::intern(&this.instance_name(id, &arguments)),
                        this.span(name.at),
                    )
                    .1
                }
            };
            let entity = Entity::Type(ty.into());
            this.templates.origins.insert(ty, (id, arguments.clone()));
            this.templates.all[id].instances.insert(arguments, entity);
            this.define_instance(ty, syntax);
            Ok(entity)
        })
    }

    fn define_instance(&mut self, ty: TypeId, syntax: &'a ast::Struct) {
        self.templates.undefined.retain(|&other| other != ty);
        let (Type::Struct(id), Some(path), Some(_)) =
            (self.types()[ty], &syntax.name, &syntax.members)
        else {
            return self.templates.undefined.push(ty);
        };
        self.scopes.reparent(self.struct_scopes[id], self.context.scope);
        // Inside the instance, the template's bare name means the instance.
        let own_name =
            Declared { entity: Entity::Type(ty.into()), span: self.span(path.last.name.at) };
        self.scopes.insert(self.context.scope, path.last.name.symbol, own_name);
        self.irrevocably(|this| this.define_struct(id, syntax));
    }

    /// The most specific of those that match, with the context of its instance.
    fn choose_specialization(
        &mut self,
        id: TemplateId,
        arguments: &Arguments,
        span: Span,
    ) -> Checked<Option<(Pattern<'a>, Context)>> {
        let mut matches = Vec::new();
        for pattern in self.templates.all[id].specializations.clone() {
            let path = declared_path(pattern.decl).ok_or(Reported)?;
            if let Some(context) = self.match_pattern(id, pattern, &path.last, arguments, span) {
                let specificity =
                    Deduction::new(pattern.parameters, Bindings::new()).path_specificity(path);
                let rank = (
                    !pattern.parameters.is_empty(),
                    Reverse(specificity),
                    pattern.parameters.len(),
                );
                matches.push((rank, pattern, context));
            }
        }
        matches.sort_by_key(|it| it.0);
        if let [first, second, ..] = &matches[..]
            && first.0 == second.0
        {
            let name = self.instance_name(id, arguments);
            return self.error(span, format!("ambiguous partial specializations of '{name}'"));
        }
        Ok(matches.first().map(|it| (it.1, it.2)))
    }

    /// Binds the parameters of `pattern` so that `segment` spells `arguments`, if that can be done.
    pub(super) fn match_pattern(
        &mut self,
        id: TemplateId,
        pattern: Pattern<'a>,
        segment: &'a Segment,
        arguments: &Arguments,
        span: Span,
    ) -> Option<Context> {
        let written = segment.arguments.as_ref()?;
        let mut deduction = Deduction::new(pattern.parameters, Bindings::new());
        let outside = Context { depth: self.context.depth, ..pattern.context };
        self.within(outside, |this| this.deduce_arguments(&mut deduction, written, arguments))?;
        self.attempt(|this| {
            let (_, context) = this.bind_parameters(pattern, pattern, &deduction.bindings, span)?;
            let spelled = this.within(context, |this| this.written_arguments(id, written, span))?;
            let template = &this.templates.all[id];
            let (spelled, _) =
                this.bind_parameters(template.pattern, template.announced, &spelled, span)?;
            if spelled == *arguments { Ok(context) } else { Err(Reported) }
        })
    }
}
