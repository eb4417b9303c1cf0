//! Evaluates a template's arguments and binds its parameters to them.

use hlsl_syntax::Span;
use hlsl_syntax::ast::{ExprKind, TemplateArgument, TemplateParameter, TypeSpecifier};
use smallvec::SmallVec;

use super::{Argument, Arguments, Pattern, TemplateId};
use crate::check::scope::{Entity, ScopeKind};
use crate::check::type_names::Qualified;
use crate::check::{Checked, Checker, Context};
use crate::hir::Constant;
use crate::types::{Scalar, Type};

/// What is known so far of each parameter.
pub type Bindings = SmallVec<[Option<Argument>; 3]>;

impl<'a> Checker<'a> {
    pub(in crate::check) fn type_argument(
        &mut self,
        argument: &'a TemplateArgument,
    ) -> Checked<Qualified> {
        match argument {
            TemplateArgument::Type(name) => self.written_type(name),
            TemplateArgument::Value(expr) => match &expr.kind {
                ExprKind::Path(path) => self.named_type(path),
                _ => self.error(self.span(expr.at), "this template argument must be a type"),
            },
        }
    }

    pub(in crate::check) fn value_argument(
        &mut self,
        argument: &'a TemplateArgument,
    ) -> Checked<i64> {
        let value = match argument {
            TemplateArgument::Value(expr) => self.expr(expr)?,
            TemplateArgument::Type(name) => match &name.specifiers.ty {
                TypeSpecifier::Named(path) if name.dimensions.is_empty() => {
                    self.path_value(path)?
                }
                _ => {
                    return self.error(
                        self.argument_span(argument),
                        "this template argument must be a value",
                    );
                }
            },
        };
        self.known_integer(value, "a template argument")
    }

    pub(super) fn argument(
        &mut self,
        argument: &'a TemplateArgument,
        is_value: bool,
    ) -> Checked<Argument> {
        if is_value {
            return self.value_argument(argument).map(Argument::Value);
        }
        self.type_argument(argument).map(Argument::Type)
    }

    /// Evaluates the arguments that are written, where they are written.
    pub(super) fn written_arguments(
        &mut self,
        id: TemplateId,
        written: &'a [TemplateArgument],
        span: Span,
    ) -> Checked<Bindings> {
        let template = &self.templates.all[id];
        let (name, parameters) = (template.name.symbol, template.pattern.parameters);
        if written.len() > parameters.len() {
            return self.error(span, format!("too many template arguments for '{name}'"));
        }
        let evaluate = |(index, parameter): (usize, &TemplateParameter)| {
            written
                .get(index)
                .map(|it| self.argument(it, parameter.value_type.is_some()))
                .transpose()
        };
        parameters.iter().enumerate().map(evaluate).collect()
    }

    /// The instance that these arguments already have. Most uses end here.
    pub(super) fn known_instance(&self, id: TemplateId, bindings: &Bindings) -> Option<Entity> {
        let arguments: Arguments = bindings.iter().copied().collect::<Option<_>>()?;
        self.templates.all[id].instances.get(&arguments).copied()
    }

    /// Makes the scope of an instance, in which each parameter has its binding or else its default.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: Pattern<'a>,
        announced: Pattern<'a>,
        bindings: &[Option<Argument>],
        span: Span,
    ) -> Checked<(Arguments, Context)> {
        let mut context = self.instance_context(&pattern, span)?;
        context.scope = self.scopes.add(Some(context.scope), ScopeKind::Plain, None);
        let mut arguments = Arguments::new();
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            let earlier = announced.parameters.get(index).and_then(|it| it.default.as_ref());
            let default = match &parameter.default {
                Some(default) => Some((default, context)),
                None => {
                    earlier.map(|it| (it, Context { start: announced.context.start, ..context }))
                }
            };
            let argument = match (bindings.get(index).copied().flatten(), default) {
                (Some(argument), _) => argument,
                (None, Some((default, context))) => self.within(context, |this| {
                    this.argument(default, parameter.value_type.is_some())
                })?,
                (None, None) => return self.error(span, "too few template arguments"),
            };
            arguments
                .push(self.within(context, |this| this.bind_parameter(parameter, argument, span))?);
        }
        Ok((arguments, context))
    }

    fn bind_parameter(
        &mut self,
        parameter: &'a TemplateParameter,
        argument: Argument,
        span: Span,
    ) -> Checked<Argument> {
        let (argument, entity) = match (argument, &parameter.value_type) {
            (Argument::Type(ty), None) => (argument, Entity::Type(ty)),
            (Argument::Value(value), Some(ty)) => {
                let ty = self.written_type(ty)?.ty;
                let is_scalar = matches!(self.types()[ty], Type::Scalar(_) | Type::Enum(_));
                let Some(scalar) = self.types().scalar(ty).filter(|it| is_scalar && !it.is_float())
                else {
                    let name = self.type_name(ty);
                    return self
                        .error(span, format!("a template parameter cannot have type '{name}'"));
                };
                let value = Constant::Int(value).convert(Scalar::Int64, scalar);
                (Argument::Value(value.as_int()), Entity::Constant(value, ty))
            }
            _ => return self.error(span, "a template argument is of the wrong kind"),
        };
        if let Some(name) = parameter.name {
            self.bind(name, entity);
        }
        Ok(argument)
    }

    /// `Pair<int, 2>`
    pub(super) fn instance_name(&self, id: TemplateId, arguments: &Arguments) -> String {
        // Names can double in length with each instance that takes two others.
        const LONGEST_ARGUMENT: usize = 512;
        let text = |argument: &Argument| match argument {
            Argument::Type(ty) => self.type_name(ty.ty).chars().take(LONGEST_ARGUMENT).collect(),
            Argument::Value(value) => value.to_string(),
        };
        let texts: Vec<String> = arguments.iter().map(text).collect();
        format!("{}<{}>", self.templates.all[id].name.symbol, texts.join(", "))
    }
}
