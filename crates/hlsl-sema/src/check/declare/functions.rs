//! The signatures of functions and methods.

use hlsl_syntax::ast::{self, Modifiers};
use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::modifiers::Site;

use crate::check::scope::{Entity, ScopeId, ScopeKind};
use crate::check::template::{Arguments, TemplateId};
use crate::check::{Checked, Checker, Context};
use crate::hir::{ExprId, Function, FunctionId, Parameter};
use crate::types::{Object, Type, TypeId};

/// What the checker keeps of a function beside the program's record.
#[derive(Clone)]
pub struct Source<'a> {
    /// The definition, if one has been seen.
    pub syntax: &'a ast::Function,
    pub context: Context,
    /// The scope that it is a member of.
    pub home: ScopeId,
    /// The values of the last parameters.
    pub defaults: Vec<ExprId>,

    pub instance: Option<(TemplateId, Arguments)>,
}

const OVERLOADABLE: &str = "+ - * / % ^ & | ~ ! < > << >> == != <= >= && || , () []";

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_function(&mut self, syntax: &'a ast::Function) -> Checked<()> {
        let (path, name) = (&syntax.name, syntax.name.last.name);
        if path.last.arguments.is_some() {
            // An explicit instantiation, which changes nothing.
            return self.resolve_path(path, false).map(drop);
        }
        let qualifier = self.qualifying_scope(path.rooted, &path.qualifiers)?;
        let home = qualifier.unwrap_or(self.context.scope);
        let Ok((function, source)) = self.in_scope(home, |this| this.signature(syntax, home))
        else {
            if self.scopes.own(home, name.symbol).is_empty() {
                self.bind_in(home, name, Entity::Invalid);
            }
            return Ok(());
        };
        let earlier = self.scopes.own(home, name.symbol).iter().find_map(|it| match it.entity {
            Entity::Function(id) if self.sources[id].home == home => {
                self.is_redeclared_by(id, &function, syntax).then_some(id)
            }
            _ => None,
        });
        match earlier {
            Some(id) => self.redeclare(id, function, source),
            None if qualifier.is_some() => {
                let message = format!(
                    "out-of-line definition of '{}' does not match any declaration",
                    name.symbol
                );
                self.error(function.span, message)
            }
            None => {
                let id = self.add_function(function, source);
                if !self.scopes.own(home, name.symbol).iter().any(|it| it.entity == Entity::Invalid)
                {
                    self.bind(name, Entity::Function(id));
                }
                Ok(())
            }
        }
    }

    pub(in crate::check) fn add_function(
        &mut self,
        function: Function,
        source: Source<'a>,
    ) -> FunctionId {
        self.schedule(self.sources.next_key(), &source);
        self.sources.push(source);
        self.program.functions.push(function)
    }

    /// What comes from a template is checked only if it is called.
    fn schedule(&mut self, id: FunctionId, source: &Source) {
        if source.context.depth == 0 && source.syntax.body.is_some() {
            self.pending.push(id);
        }
    }

    pub(in crate::check) fn signature(
        &mut self,
        syntax: &'a ast::Function,
        home: ScopeId,
    ) -> Checked<(Function, Source<'a>)> {
        let (specifiers, name) = (&syntax.specifiers, syntax.name.last.name);
        let span = self.span(name.at);
        self.check_modifiers(specifiers, Site::Function);
        let owner = match self.scopes[home].kind {
            ScopeKind::Struct(id) if !specifiers.modifiers.contains(Modifiers::STATIC) => Some(id),
            _ => None,
        };
        self.check_operator(name.symbol, span);
        if matches!(&specifiers.ty, ast::TypeSpecifier::Struct(it) if it.members.is_some()) {
            self.complain(span, "a struct cannot be defined in the result type of a function");
        }
        let result = self.declared_type(specifiers);
        let result =
            result.and_then(|base| self.with_dimensions(base, &syntax.result_dimensions, span));
        let mut parameters =
            Vec::with_capacity(syntax.parameters.len() + usize::from(owner.is_some()));
        if let Some(owner) = owner {
            let modifiers = if syntax.is_const {
                Modifiers::INOUT | Modifiers::CONST
            } else {
                Modifiers::INOUT
            };
            let (name, ty) =
                (Symbol::intern("this"), self.program.types.intern(Type::Struct(owner)));
            parameters.push(Parameter {
                name,
                span,
                ty,
                modifiers,
                annotations: Default::default(),
            });
        }
        let mut defaults = Vec::new();
        let mut outcome = Ok(());
        for parameter in &syntax.parameters {
            let checked = self.parameter(parameter, &mut defaults, syntax.body.is_some());
            outcome = checked.map(|parameter| parameters.push(parameter)).and(outcome);
        }
        outcome?;
        let result = self.stored(result?);
        if syntax.body.is_some() && result != TypeId::VOID && !self.is_being_defined(result, home) {
            self.require_complete(result, span, "result")?;
        }
        let function = Function {
            name: name.symbol,
            scope: self.scopes.path(home),
            span,
            owner,
            is_template_instance: false,
            parameters,
            result,
            modifiers: specifiers.modifiers,
            annotations: self.annotations(&specifiers.attributes, &syntax.annotations),
            is_defined: syntax.body.is_some(),
            body: None,
        };

        Ok((function, Source { syntax, context: self.context, home, defaults, instance: None }))
    }

    /// A method may take and give its own struct, which is complete by the time of its body.
    fn is_being_defined(&self, ty: TypeId, scope: ScopeId) -> bool {
        let Type::Struct(id) = self.types()[ty] else { return false };
        self.context.depth > 0
            || self.scopes.ancestors(scope).any(|it| it == self.struct_scopes[id])
    }

    fn check_operator(&mut self, name: Symbol, span: Span) {
        let Some(token) = name.as_str().strip_prefix("operator") else { return };
        if token.starts_with(|first: char| first.is_alphanumeric() || first == '_') {
            return;
        }
        self.require_2021(span, "overloaded operators");
        if !token.is_empty() && !OVERLOADABLE.split(' ').any(|known| known == token) {
            self.complain(span, format!("overloading '{name}' is not allowed"));
        }
    }

    fn parameter(
        &mut self,
        syntax: &'a ast::Parameter,
        defaults: &mut Vec<ExprId>,
        has_body: bool,
    ) -> Checked<Parameter> {
        let ast::Parameter { specifiers, declarator } = syntax;
        let span = self.span(declarator.name.map_or(specifiers.at, |name| name.at));
        self.check_modifiers(specifiers, Site::Parameter);
        let base = self.declared_type(specifiers)?;
        let qualified = self.with_dimensions(base, &declarator.dimensions, span)?;
        let ty = self.stored(qualified);
        let may_be_incomplete = matches!(self.types()[ty], Type::Struct(_) if !has_body)
            || self.is_unbounded_resources(ty)
            || self.is_being_defined(ty, self.context.scope);
        if !may_be_incomplete {
            self.require_complete(ty, span, "parameter")?;
        }
        let mut modifiers = qualified.added_to(specifiers.modifiers);
        if !modifiers.contains(Modifiers::OUT) {
            modifiers |= Modifiers::IN;
        }
        if matches!(self.types()[ty], Type::Object(Object::Stream(..)))
            && !modifiers.contains(Modifiers::INOUT)
        {
            self.complain(span, "stream-output object must be an inout parameter");
        }
        match &declarator.initializer {
            Some(_) if modifiers.contains(Modifiers::OUT) => {
                return self.error(span, "an output parameter cannot have a default argument");
            }
            Some(value) => defaults.push(self.initializer(value, ty)?),
            None if !defaults.is_empty() => {
                return self.error(span, "missing default argument on parameter");
            }
            None => {}
        }
        Ok(Parameter {
            name: declarator.name.map_or_else(|| Symbol::intern(""), |name| name.symbol),
            span,
            ty,
            modifiers,
            annotations: self.annotations(&specifiers.attributes, &declarator.annotations),
        })
    }

    /// Whether `later` has the parameters of `id`, and so is the same function.
    pub(in crate::check) fn is_redeclared_by(
        &self,
        id: FunctionId,
        later: &Function,
        syntax: &ast::Function,
    ) -> bool {
        let earlier = &self.program.functions[id];
        let key = |it: &Parameter| (self.types().plain(it.ty), it.modifiers & Modifiers::INOUT);
        earlier.written_parameters().iter().map(key).eq(later.written_parameters().iter().map(key))
            && self.sources[id].syntax.is_const == syntax.is_const
            && (earlier.result == later.result || earlier.name.as_str() != "operator")
    }

    fn redeclare(&mut self, id: FunctionId, later: Function, source: Source<'a>) -> Checked<()> {
        let earlier = &self.program.functions[id];
        if earlier.is_defined && later.is_defined {
            return Err(self.report(Self::redefinition(later.name, later.span, earlier.span)));
        }
        if self.types().plain(earlier.result) != self.types().plain(later.result) {
            let message = "functions that differ only in their return type cannot be overloaded";
            let error = Diagnostic::error(later.span, message);
            return Err(self.report(error.with_label(earlier.span, "previous declaration is here")));
        }
        if later.is_defined {
            self.adopt_definition(id, later, source);
        } else if source.defaults.len() > self.sources[id].defaults.len() {
            self.sources[id].defaults = source.defaults;
        }
        Ok(())
    }

    /// The definition's names and semantics replace those of the declaration.
    pub(in crate::check) fn adopt_definition(
        &mut self,
        id: FunctionId,
        mut later: Function,
        mut source: Source<'a>,
    ) {
        self.schedule(id, &source);
        let (earlier, kept) = (&mut self.program.functions[id], &mut self.sources[id]);
        // A definition outside its struct does not repeat `static`.
        if earlier.owner.is_none() && later.owner.take().is_some() {
            later.parameters.remove(0);
        } else if earlier.owner.is_some() && later.owner.is_none() {
            later.parameters.insert(0, earlier.parameters[0].clone());
            later.owner = earlier.owner;
        }
        later.modifiers |= earlier.modifiers;
        later.is_template_instance = earlier.is_template_instance;
        let attributes = &mut later.annotations.attributes;
        let mut inherited = std::mem::take(&mut earlier.annotations.attributes);
        inherited.retain(|old| attributes.iter().all(|new| new.name != old.name));
        attributes.append(&mut inherited);
        if kept.defaults.len() > source.defaults.len() {
            source.defaults = std::mem::take(&mut kept.defaults);
        }
        source.instance = kept.instance.take();
        (*earlier, *kept) = (later, source);
    }
}
