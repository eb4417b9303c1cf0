//! Templates. An instance is made by checking the template's syntax in a scope where its
//! parameters stand for the arguments.

mod arguments;
mod deduce;
mod functions;
mod structs;

use cranelift_entity::entity_impl;
use hlsl_syntax::Span;
use hlsl_syntax::ast::{Decl, Name, Path, TemplateParameter, TypeSpecifier};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lookup::Meaning;
use super::scope::Entity;
use super::type_names::Qualified;
use super::{Checked, Checker, Context};
use crate::Arena;
use crate::types::TypeId;

const MAX_DEPTH: u16 = 256;
const MAX_INSTANCES: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TemplateId(u32);
entity_impl!(TemplateId, "template");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Qualified),
    Value(i64),
}

pub type Arguments = SmallVec<[Argument; 3]>;

/// The syntax of a template, of a specialisation, or of a member that is defined outside one.
#[derive(Clone, Copy)]
struct Pattern<'a> {
    parameters: &'a [TemplateParameter],
    decl: &'a Decl,
    context: Context,
}

#[derive(Clone)]
struct Template<'a> {
    name: Name,
    pattern: Pattern<'a>,
    /// The first declaration, which may give defaults that the definition does not repeat.
    announced: Pattern<'a>,
    specializations: Vec<Pattern<'a>>,
    outside_members: Vec<Pattern<'a>>,
    instances: FxHashMap<Arguments, Entity>,
}

#[derive(Clone, Default)]
pub struct Templates<'a> {
    all: Arena<TemplateId, Template<'a>, 4>,
    origins: FxHashMap<TypeId, (TemplateId, Arguments)>,
    /// Instances of templates that have no definition yet.
    undefined: Vec<TypeId>,
    instance_count: u32,
}

/// The name that a templated declaration declares.
fn declared_path(decl: &Decl) -> Option<&Path> {
    match decl {
        Decl::Function(function) => Some(&function.name),
        Decl::Variables(variables) => match &variables.specifiers.ty {
            TypeSpecifier::Struct(definition) => definition.name.as_ref(),
            _ => variables.declarators.first()?.specialized.as_deref(),
        },
        Decl::Template { decl, .. } => declared_path(decl),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_template(
        &mut self,
        parameters: &'a [TemplateParameter],
        decl: &'a Decl,
    ) -> Checked<()> {
        let pattern = Pattern { parameters, decl, context: self.context };
        let path = declared_path(decl);
        let name = match decl {
            Decl::Alias { name, .. } => Some(*name),
            Decl::Variables(it) if path.is_none() => it.declarators.first().and_then(|it| it.name),
            _ => path.map(|path| path.last.name),
        };
        let Some(name) = name else {
            let start = self.context.start;
            return self.error(Span { first: start, last: start }, "this cannot be a template");
        };
        self.require_2021(self.span(name.at), "templates");
        match (decl, path) {
            (Decl::Function(function), _) if parameters.is_empty() => {
                self.specialize_function(function)
            }
            (Decl::Function(_) | Decl::Template { .. }, Some(path))
                if !path.qualifiers.is_empty() =>
            {
                self.declare_outside_member(pattern, path)
            }
            (Decl::Function(_), _) => {
                let id = self.add_template(name, pattern);
                self.bind(name, Entity::FunctionTemplate(id));
                Ok(())
            }
            (Decl::Variables(it), Some(_))
                if !matches!(it.specifiers.ty, TypeSpecifier::Struct(_)) =>
            {
                self.specialize_variable(pattern, name)
            }
            (Decl::Variables(_), Some(path)) => self.declare_struct_template(pattern, path),
            (Decl::Alias { .. }, _) => {
                let id = self.add_template(name, pattern);
                self.bind(name, Entity::TypeTemplate(id));
                Ok(())
            }
            (Decl::Variables(it), None) if it.declarators[0].qualifiers.is_empty() => {
                let id = self.add_template(name, pattern);
                self.bind(name, Entity::VariableTemplate(id));
                Ok(())
            }
            _ => self
                .error(self.span(name.at), "a template's static member must be defined inside it"),
        }
    }

    fn add_template(&mut self, name: Name, pattern: Pattern<'a>) -> TemplateId {
        let (specializations, outside_members, instances) = Default::default();
        let template = Template {
            name,
            pattern,
            announced: pattern,
            specializations,
            outside_members,
            instances,
        };
        self.templates.all.push(template)
    }

    /// The template that `ty` is an instance of.
    pub(super) fn origin_of(&self, ty: TypeId) -> Option<TemplateId> {
        self.templates.origins.get(&ty).map(|origin| origin.0)
    }

    fn type_template_in(&self, meaning: &Meaning) -> Option<TemplateId> {
        let Meaning::Declared { entities, .. } = meaning else { return None };
        entities.iter().find_map(|&entity| match entity {
            Entity::TypeTemplate(id) => Some(id),
            Entity::Type(ty) => self.origin_of(ty.ty),
            _ => None,
        })
    }

    /// The context for checking `pattern` for a use at `span`, before its parameters are bound.
    fn instance_context(&mut self, pattern: &Pattern, span: Span) -> Checked<Context> {
        self.templates.instance_count += 1;
        let limit = if self.context.depth >= MAX_DEPTH {
            format!("templates are instantiated too deeply: the limit is {MAX_DEPTH}")
        } else if self.templates.instance_count > MAX_INSTANCES {
            format!("too many template instantiations: the limit is {MAX_INSTANCES}")
        } else {
            let instantiated_at = self.context.instantiated_at.or(Some(span));
            return Ok(Context {
                instantiated_at,
                depth: self.context.depth + 1,
                ..pattern.context
            });
        };
        self.irrevocably(|this| this.error(span, limit))
    }
}
