//! The built-in types that take arguments: vectors, matrices, resources, patches and streams.

use hlsl_syntax::Span;
use hlsl_syntax::ast::{ExprKind, Segment, TemplateArgument};
use smallvec::smallvec;

use super::template::{Argument, Arguments};
use super::type_names::Qualified;
use super::{Checked, Checker};
use crate::builtins::names::BuiltinTemplate;
use crate::builtins::resources::{Contents, RESOURCE_TYPES, resource_name};
use crate::types::{Feedback, Handle, Object, Scalar, Type, TypeId};

const MAX_CONTROL_POINTS: i64 = 32;
const MAX_SAMPLES: i64 = 128;

impl<'a> Checker<'a> {
    pub(super) fn builtin_instance(
        &mut self,
        template: BuiltinTemplate,
        segment: &'a Segment,
    ) -> Checked<Qualified> {
        use BuiltinTemplate::*;
        let span = self.span(segment.name.at);
        let arguments = segment.arguments.as_deref().unwrap_or_default();
        let allowed = match template {
            Vector => 0..=2,
            Matrix => 0..=3,
            InputPatch | OutputPatch => 2..=2,
            Stream(_) => 1..=1,
            RayQuery => 1..=2,
            Resource(row) => match RESOURCE_TYPES[row] {
                (_, Contents::Nothing, _) => 0..=0,
                (_, Contents::Texel, handle) => 0..=1 + usize::from(handle.samples.is_some()),
                _ => 1..=1,
            },
        };
        if !allowed.contains(&arguments.len()) {
            let amount = if arguments.len() < *allowed.start() { "few" } else { "many" };
            let name = segment.name.symbol;
            return self.error(span, format!("too {amount} template arguments for '{name}'"));
        }
        let ty = match template {
            Vector | Matrix => return self.numeric_instance(template == Matrix, arguments, span),
            Resource(row) => Type::Resource(self.resource_instance(row, arguments, span)?),
            InputPatch | OutputPatch => {
                let point = self.element_type(&arguments[0], span)?;
                let count = self.bounded(&arguments[1], 1, MAX_CONTROL_POINTS, "a patch's size")?;
                let patch =
                    if template == InputPatch { Object::InputPatch } else { Object::OutputPatch };
                Type::Object(patch(point, count))
            }
            Stream(topology) => {
                Type::Object(Object::Stream(topology, self.element_type(&arguments[0], span)?))
            }
            RayQuery => {
                if let Some(flags) = arguments.get(1) {
                    self.bounded(flags, 0, 0, "before shader model 6.9, a ray query's own flags")?;
                }
                let flags = self.bounded(&arguments[0], 0, 0x3FF, "ray flags")?;
                Type::Object(Object::RayQuery { flags })
            }
        };
        Ok(self.program.types.intern(ty).into())
    }

    fn bounded(
        &mut self,
        argument: &'a TemplateArgument,
        low: i64,
        high: i64,
        what: &str,
    ) -> Checked<u32> {
        let value = self.value_argument(argument)?;
        if (low..=high).contains(&value) {
            return Ok(value as u32);
        }
        let message = format!("{what} must be between {low} and {high}, but is {value}");
        self.error(self.argument_span(argument), message)
    }

    fn numeric_instance(
        &mut self,
        is_matrix: bool,
        arguments: &'a [TemplateArgument],
        span: Span,
    ) -> Checked<Qualified> {
        let component = match arguments.first() {
            Some(argument) => self.type_argument(argument)?,
            None => TypeId::FLOAT.into(),
        };
        let Type::Scalar(scalar) = self.types()[component.ty] else {
            let name = self.type_name(component.ty);
            return self
                .error(span, format!("'{name}' cannot be a component, as it is not a scalar"));
        };
        let mut extent = |index: usize| match arguments.get(index) {
            Some(argument) => self.bounded(argument, 1, 4, "before shader model 6.9, a dimension"),
            None => Ok(4),
        };
        let ty = match is_matrix {
            true => TypeId::matrix(scalar, extent(1)? as u8, extent(2)? as u8),
            false => TypeId::vector(scalar, extent(1)? as u8),
        };
        Ok(Qualified { norm: component.norm, ..ty.into() })
    }

    fn element_type(&mut self, argument: &'a TemplateArgument, span: Span) -> Checked<TypeId> {
        let element = self.type_argument(argument)?;
        self.require_complete(element.ty, span, "element")?;
        if !self.types().is_numeric(element.ty) {
            let name = self.type_name(element.ty);
            return self
                .error(span, format!("'{name}' holds an object and cannot be an element type"));
        }
        Ok(self.stored(element))
    }

    fn resource_instance(
        &mut self,
        row: usize,
        arguments: &'a [TemplateArgument],
        span: Span,
    ) -> Checked<Handle> {
        let (name, contents, mut handle) = RESOURCE_TYPES[row];
        match (contents, arguments.first()) {
            (Contents::Texel, Some(argument)) => {
                let texel = self.type_argument(argument)?;
                self.require_texel(texel.ty, span)?;
                (handle.contained, handle.norm) = (Some(self.stored(texel)), texel.norm);
            }
            (Contents::Texel, None) => handle.contained = Some(TypeId::vector(Scalar::Float, 4)),
            (Contents::Element, Some(argument)) => {
                handle.contained = Some(self.element_type(argument, span)?);
            }
            (Contents::Struct, Some(argument)) => {
                let ty = self.type_argument(argument)?.ty;
                self.require_complete(ty, span, "element")?;
                if !matches!(self.types()[ty], Type::Struct(_)) {
                    let message =
                        format!("a {name} must hold a struct, not '{}'", self.type_name(ty));
                    return self.error(span, message);
                }
                handle.contained = Some(ty);
            }
            (Contents::FeedbackKind, Some(argument)) => {
                let kind = self.bounded(argument, 0, 1, "a feedback kind")?;
                handle.feedback = Some([Feedback::MinMip, Feedback::MipRegionUsed][kind as usize]);
            }
            _ => {}
        }
        if let Some(samples) = arguments.get(1) {
            handle.samples = Some(self.bounded(samples, 0, MAX_SAMPLES, "a sample count")?);
        }
        Ok(handle)
    }

    pub(super) fn require_texel(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let types = self.types();
        let problem = match types[ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                if u64::from(scalar.size()) * types.leaf_count(ty) <= 16 {
                    return Ok(());
                }
                "must fit in four 32-bit quantities"
            }
            _ => "must be scalars or vectors",
        };
        self.error(span, format!("elements of typed buffers and textures {problem}"))
    }

    pub(super) fn argument_span(&self, argument: &TemplateArgument) -> Span {
        match argument {
            TemplateArgument::Type(name) => self.span(name.specifiers.at),
            TemplateArgument::Value(expr) => match &expr.kind {
                ExprKind::Path(path) => self.span(path.at),
                _ => self.span(expr.at),
            },
        }
    }

    /// The arguments for which `template` gives `ty`.
    pub(super) fn builtin_arguments(
        &self,
        template: BuiltinTemplate,
        ty: TypeId,
    ) -> Option<Arguments> {
        use BuiltinTemplate::*;
        let of = |ty: TypeId| Argument::Type(ty.into());
        let number = |value: u32| Argument::Value(value.into());
        Some(match (template, self.types()[ty]) {
            (Vector, Type::Vector(scalar, length)) => {
                smallvec![of(TypeId::scalar(scalar)), number(length.into())]
            }
            (Matrix, Type::Matrix { scalar, rows, columns, .. }) => {
                smallvec![of(TypeId::scalar(scalar)), number(rows.into()), number(columns.into())]
            }
            (InputPatch, Type::Object(Object::InputPatch(point, count)))
            | (OutputPatch, Type::Object(Object::OutputPatch(point, count))) => {
                smallvec![of(point), number(count)]
            }
            (Stream(wanted), Type::Object(Object::Stream(topology, vertex)))
                if wanted == topology =>
            {
                smallvec![of(vertex)]
            }
            (RayQuery, Type::Object(Object::RayQuery { flags })) => {
                smallvec![number(flags), number(0)]
            }
            (Resource(row), Type::Resource(handle))
                if resource_name(&handle) == Some(RESOURCE_TYPES[row].0) =>
            {
                let feedback = handle.feedback.map(|kind| number(kind as u32));
                handle
                    .contained
                    .map(of)
                    .into_iter()
                    .chain(feedback)
                    .chain(handle.samples.map(number))
                    .collect()
            }
            _ => return None,
        })
    }
}
