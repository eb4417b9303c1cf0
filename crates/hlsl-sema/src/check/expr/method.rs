//! Calls of the methods of resources, streams and ray queries.

use hlsl_syntax::ast::Segment;
use hlsl_syntax::{Diagnostic, Span};
use smallvec::{SmallVec, smallvec};

use crate::builtins::methods::{COMMON_METHODS, Form, forms};
use crate::builtins::names::AtomicForm;
use crate::check::type_names::Qualified;
use crate::check::{Checked, Checker, Reported};
use crate::hir::{ExprId, ExprKind, Method, MethodCall, QueryMethod, Role};
use crate::options::Version;
use crate::types::{Dimension, Handle, Object, ResourceClass, ResourceKind, Scalar, Type, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn builtin_method(
        &mut self,
        object: ExprId,
        segment: &'a Segment,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let name = segment.name;
        let called = match self.type_of(object) {
            Type::Resource(handle) => {
                self.resource_method(object, handle, segment, arguments, span)?
            }
            Type::Object(Object::RayQuery { .. }) => {
                self.query_method(object, segment, arguments, span)?
            }
            Type::Object(Object::Stream(_, vertex)) => {
                let (method, arguments) = match (name.symbol.as_str(), arguments) {
                    ("Append", &[value]) => {
                        (Method::Append, smallvec![(Role::Value, self.convert(value, vertex)?)])
                    }
                    ("RestartStrip", []) => (Method::RestartStrip, smallvec![]),
                    ("Append" | "RestartStrip", _) => {
                        return Err(self.no_method_fits(segment, arguments));
                    }
                    _ => return Err(self.no_member(object, name, ["Append", "RestartStrip"])),
                };
                let call = MethodCall { method, object, arguments };
                Some(self.node(ExprKind::Method(Box::new(call)), TypeId::VOID, span))
            }
            _ => {
                let object = self.first_class(object)?;
                return Err(self.no_member(object, name, []));
            }
        };
        called.ok_or_else(|| self.no_method_fits(segment, arguments))
    }

    fn no_method_fits(&mut self, segment: &Segment, arguments: &[ExprId]) -> Reported {
        let message = format!("no matching member function for call to '{}'", segment.name.symbol);
        let error = Diagnostic::error(self.span(segment.name.at), message);
        self.report(error.with_note(self.describe_arguments(arguments)))
    }

    /// `None` if the method exists but the arguments do not fit it.
    fn query_method(
        &mut self,
        query: ExprId,
        segment: &Segment,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked<Option<ExprId>> {
        let Some(row) =
            QueryMethod::ROWS.iter().find(|row| row.name == segment.name.symbol.as_str())
        else {
            return Err(self.no_member(
                query,
                segment.name,
                QueryMethod::ROWS.iter().map(|row| row.name),
            ));
        };
        let Some(fit) = self.fit_any(row.id.signatures(), row.family, arguments) else {
            return Ok(None);
        };
        let mut operands = self.pass_all(&fit, arguments)?;
        operands.insert(0, query);
        Ok(Some(self.node(ExprKind::Query(row.id, operands), fit.result, span)))
    }

    /// `None` if the method exists but the arguments do not fit it.
    fn resource_method(
        &mut self,
        object: ExprId,
        handle: Handle,
        segment: &'a Segment,
        given: &[ExprId],
        span: Span,
    ) -> Checked<Option<ExprId>> {
        let name = segment.name.symbol.as_str();
        if handle.kind() == ResourceKind::RawBuffer
            && handle.class == ResourceClass::Uav
            && let Some(form) = AtomicForm::named(name)
        {
            return self.atomic_method(form, object, given, span).transpose();
        }
        let all = forms(&handle, name);
        if all.is_empty() {
            let known = COMMON_METHODS.split(' ').filter(|name| !forms(&handle, name).is_empty());
            return Err(self.no_member(object, segment.name, known));
        }
        let Some(mut form) = all.into_iter().find(|form| form.takes(given.len())) else {
            return Ok(None);
        };
        let element = self.accessed_type(&mut form, &handle, segment, given)?;
        let mut arguments = SmallVec::with_capacity(given.len());
        for (role, &argument) in form.roles().zip(given) {
            arguments.push((role, self.method_argument(argument, role, &form, &handle, element)?));
        }
        let result = self.method_result(&form, element);
        let call = MethodCall { method: form.method, object, arguments };
        Ok(Some(self.node(ExprKind::Method(Box::new(call)), result, span)))
    }

    /// The resource's element, or what is loaded from or stored to a byte-address buffer.
    fn accessed_type(
        &mut self,
        form: &mut Form,
        handle: &Handle,
        segment: &'a Segment,
        given: &[ExprId],
    ) -> Checked<TypeId> {
        let (name, span) = (segment.name.symbol.as_str(), self.span(segment.name.at));
        let width =
            name.strip_prefix("Load").or(name.strip_prefix("Store")).and_then(|it| it.parse().ok());
        let (Method::LoadBytes { row_major } | Method::StoreBytes { row_major }, None) =
            (&mut form.method, width)
        else {
            if segment.arguments.is_some() {
                return self.error(span, format!("'{name}' takes no template arguments here"));
            }
            return Ok(handle
                .contained
                .unwrap_or(TypeId::scalar_or_vector(Scalar::UInt, width.unwrap_or(1))));
        };
        let is_generic = self.program.options.version >= Version::V2018;
        let ty = match (segment.arguments.as_deref(), name) {
            (Some([written]), _) if is_generic => {
                let ty = self.type_argument(written)?;
                self.under_pragma(ty, span)
            }
            (Some(_), _) => {
                return self
                    .error(span, format!("'{name}' takes one type argument, from HLSL 2018 on"));
            }
            (None, "Store")
                if is_generic && self.ty(given[1]) != TypeId::scalar(Scalar::LiteralInt) =>
            {
                let value = self.passable(given[1])?;
                let ty = self.declared_type_of(value);
                Qualified { is_oriented: true, ..self.decayed_type(ty).into() }
            }
            (None, _) => TypeId::UINT.into(),
        };
        let ty = self.stored(ty);
        self.require_complete(ty, span, "the value")?;
        if !self.types().is_numeric(ty) {
            return self.error(
                span,
                format!("'{name}' needs a type of only numbers, not '{}'", self.type_name(ty)),
            );
        }
        *row_major = matches!(self.innermost(ty), Type::Matrix { row_major: true, .. });
        Ok(ty)
    }

    fn method_argument(
        &mut self,
        argument: ExprId,
        role: Role,
        form: &Form,
        handle: &Handle,
        element: TypeId,
    ) -> Checked<ExprId> {
        let axes = handle.dimension.map_or(1, Dimension::coordinates);
        let (scalar, length) = match (role, form.method) {
            (Role::Sampler, _) => return self.sampler_argument(argument, form),
            (Role::Texture, _) => return self.sampled_texture(argument, handle),
            (Role::Value, _) => return self.convert(argument, element),
            (Role::Status | Role::Dimension, _) => return self.scalar_output(argument, role),
            (Role::Coordinate, Method::Load) => (Scalar::Int, handle.coordinates()),
            (Role::Coordinate, Method::LoadBytes { .. } | Method::StoreBytes { .. })
            | (Role::Mip, _) => (Scalar::UInt, 1),
            (Role::Coordinate, Method::CalculateLevelOfDetail { .. })
            | (Role::Ddx | Role::Ddy, _) => (Scalar::Float, axes),
            (Role::Coordinate, _) => (Scalar::Float, handle.coordinates()),
            (Role::CoordinateAndMip, _) => (Scalar::Int, handle.coordinates() + 1),
            (Role::SampleIndex, _) => (Scalar::Int, 1),
            (Role::Offset, _) => (Scalar::Int, axes),
            (Role::Compare | Role::Bias | Role::Level | Role::Clamp, _) => (Scalar::Float, 1),
        };
        self.convert(argument, TypeId::scalar_or_vector(scalar, length))
    }

    fn sampler_argument(&mut self, argument: ExprId, form: &Form) -> Checked<ExprId> {
        let comparison = match form.method {
            Method::CalculateLevelOfDetail { .. } => {
                self.types().handle(self.ty(argument)).is_some_and(|it| it.comparison)
            }
            _ => form.required.contains(&Role::Compare),
        };
        let wanted = Handle { comparison, ..Handle::new(ResourceClass::Sampler) };
        let wanted = self.program.types.intern(Type::Resource(wanted));
        self.convert(argument, wanted)
    }

    fn sampled_texture(&mut self, argument: ExprId, feedback: &Handle) -> Checked<ExprId> {
        let fits = |it: &Handle| {
            it.has_mips() && (it.dimension, it.arrayed) == (feedback.dimension, feedback.arrayed)
        };
        if self.types().handle(self.ty(argument)).is_some_and(fits) {
            return Ok(argument);
        }
        let wanted = if feedback.arrayed { "Texture2DArray" } else { "Texture2D" };
        self.error(
            self.span_of(argument),
            format!("expected a {wanted}, not '{}'", self.type_name(self.ty(argument))),
        )
    }

    fn scalar_output(&mut self, place: ExprId, role: Role) -> Checked<ExprId> {
        let ty = self.ty(place);
        let scalar = self.types().scalar(ty).filter(|_| self.types().leaf_count(ty) == 1);
        if scalar.is_some_and(|scalar| role == Role::Dimension || scalar.is_integer()) {
            return self.output(place, ty);
        }
        let wanted = if role == Role::Status { "a uint" } else { "a scalar" };
        self.error(
            self.span_of(place),
            format!("this output must be {wanted}, not '{}'", self.type_name(ty)),
        )
    }

    fn method_result(&self, form: &Form, element: TypeId) -> TypeId {
        use Method::*;
        match form.method {
            Gather { .. } | GatherRaw => {
                TypeId::vector(self.types().scalar(element).unwrap_or(Scalar::Float), 4)
            }
            Sample if form.required.contains(&Role::Compare) => TypeId::FLOAT,
            SampleCmpLevelZero | CalculateLevelOfDetail { .. } => TypeId::FLOAT,
            Load | LoadBytes { .. } | Sample | Consume => element,
            GetSamplePosition => TypeId::vector(Scalar::Float, 2),
            IncrementCounter | DecrementCounter => TypeId::UINT,
            StoreBytes { .. } | GetDimensions | Append | RestartStrip | WriteSamplerFeedback => {
                TypeId::VOID
            }
        }
    }
}
