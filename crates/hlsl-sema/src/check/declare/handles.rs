//! `__hlsl_resource_t` and the `[[hlsl::...]]` attributes that say what such a handle is.

use hlsl_syntax::Span;
use hlsl_syntax::ast::{
    self, Attribute, Decl, ExprKind, Literal, Modifiers, Specifiers, Variables,
};

use crate::builtins::names::BuiltinType;
use crate::check::{Checked, Checker};
use crate::types::{Counter, Dimension, Handle, ResourceClass, Scalar, Type, TypeId};

const CLASSES: [(&str, ResourceClass); 4] = [
    ("SRV", ResourceClass::Srv),
    ("UAV", ResourceClass::Uav),
    ("CBuffer", ResourceClass::Cbv),
    ("Sampler", ResourceClass::Sampler),
];

const DIMENSIONS: [(&str, Dimension); 4] = [
    ("1D", Dimension::D1),
    ("2D", Dimension::D2),
    ("3D", Dimension::D3),
    ("Cube", Dimension::Cube),
];

/// Each attribute with the number of its arguments.
const ATTRIBUTES: [(&str, usize); 9] = [
    ("resource_class", 1),
    ("contained_type", 1),
    ("dimension", 1),
    ("texture_dimension", 1),
    ("is_rov", 0),
    ("raw_buffer", 0),
    ("is_counter", 0),
    ("is_array", 0),
    ("is_ms", 0),
];

fn of_hlsl(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|it| it.namespace.is_some_and(|name| name.as_str() == "hlsl"))
}

impl<'a> Checker<'a> {
    /// A struct that holds nothing but a handle, and perhaps its counter, is a resource type just as
    /// the built-in ones are.
    pub(in crate::check) fn user_resource(
        &mut self,
        syntax: &'a ast::Struct,
    ) -> Option<Checked<TypeId>> {
        let handle = self.leading_handle(syntax)?;
        let mut others = syntax.members.iter().flatten().skip(1);
        if !others.all(|it| matches!(it, Decl::Empty) || self.counter_handle(it).is_some()) {
            return None;
        }
        let ty = self.leading_handle_type(handle, syntax);
        self.handle_fields.extend(ty.ok().zip(handle.declarators[0].name.map(|name| name.symbol)));
        Some(ty)
    }

    /// The struct's first member, if that is one handle.
    pub(super) fn leading_handle(&self, syntax: &'a ast::Struct) -> Option<&'a Variables> {
        self.lone_handle(syntax.members.as_ref()?.first()?).filter(|_| syntax.bases.is_empty())
    }

    /// Clang gives a buffer's counter a handle of its own. Here it is part of the buffer's.
    pub(super) fn counter_handle(&self, member: &'a Decl) -> Option<&'a Variables> {
        let is_counter = |it: &Attribute| it.name.symbol.as_str() == "is_counter";
        self.lone_handle(member).filter(|it| of_hlsl(&it.specifiers.attributes).any(is_counter))
    }

    fn lone_handle(&self, member: &'a Decl) -> Option<&'a Variables> {
        let Decl::Variables(variables) = member else { return None };
        let is_one = matches!(&variables.declarators[..], [only] if only.dimensions.is_empty());
        let is_field =
            !variables.specifiers.modifiers.intersects(Modifiers::TYPEDEF | Modifiers::STATIC);
        let is_handle = self.builtin_type_of(&variables.specifiers) == Some(BuiltinType::Handle);
        (is_one && is_field && is_handle).then_some(variables)
    }

    /// The struct's own attributes count as its handle's.
    pub(super) fn leading_handle_type(
        &mut self,
        handle: &'a Variables,
        syntax: &'a ast::Struct,
    ) -> Checked<TypeId> {
        let attributes = of_hlsl(&handle.specifiers.attributes).chain(of_hlsl(&syntax.attributes));
        self.handle_type(attributes, self.span(handle.specifiers.at))
    }

    pub(in crate::check) fn attributed_handle(
        &mut self,
        attributes: &'a [Attribute],
        span: Span,
    ) -> Checked<TypeId> {
        self.handle_type(of_hlsl(attributes), span)
    }

    pub(in crate::check) fn refuse_handle_attributes(&mut self, specifiers: &'a Specifiers) {
        if self.builtin_type_of(specifiers) != Some(BuiltinType::Handle) {
            self.misplaced_handle_attributes(&specifiers.attributes);
        }
    }

    pub(super) fn misplaced_handle_attributes(&mut self, attributes: &'a [Attribute]) {
        for attribute in of_hlsl(attributes) {
            let name = attribute.name.symbol;
            let is_sound = self
                .apply(attribute, &mut Handle::new(ResourceClass::Srv))
                .is_ok_and(|known| known);
            // It may stand on any struct, and says nothing of one that has no handle.
            if is_sound && name.as_str() != "texture_dimension" {
                let message = format!(
                    "attribute '{name}' can be used only on HLSL intangible type '__hlsl_resource_t'"
                );
                self.complain(self.span(attribute.name.at), message);
            }
        }
    }

    fn handle_type(
        &mut self,
        attributes: impl Iterator<Item = &'a Attribute>,
        span: Span,
    ) -> Checked<TypeId> {
        let mut handle = Handle::new(ResourceClass::Srv);
        let mut seen = Vec::new();
        let mut outcome = Ok(true);
        for attribute in attributes {
            let name = attribute.name.symbol.as_str();
            if seen.contains(&name) {
                let message = format!("attribute '{name}' is already applied");
                self.warn(self.span(attribute.name.at), "ignored-attributes", message);
                continue;
            }
            seen.push(name);
            outcome = self.apply(attribute, &mut handle).and(outcome);
        }
        outcome?;
        if !seen.contains(&"resource_class") {
            return self
                .error(span, "HLSL resource needs to have [[hlsl::resource_class()]] attribute");
        }
        self.complete_handle(&mut handle, span)?;
        Ok(self.program.types.intern(Type::Resource(handle)))
    }

    /// Fills in what the attributes imply, and refuses those that Direct3D has no resource for.
    fn complete_handle(&mut self, handle: &mut Handle, span: Span) -> Checked<()> {
        use ResourceClass::*;
        let is_writable = handle.class == Uav;
        let holds_struct =
            handle.contained.is_some_and(|it| matches!(self.types()[it], Type::Struct(_)));
        let problem = match (handle.class, handle.dimension) {
            _ if handle.rov && !is_writable => "only a UAV can be rasterizer-ordered",
            _ if handle.counter.is_some() && !(is_writable && handle.raw) => {
                "only a structured UAV can have a counter"
            }
            (Cbv | Sampler, Some(_)) => "only an SRV or a UAV can have a dimension",
            (Cbv, _) if !holds_struct => "a constant buffer needs a struct as its contained type",
            (_, Some(_)) if handle.raw => "a raw buffer cannot have a dimension",
            (Uav, Some(Dimension::Cube)) => "a cube texture cannot be a UAV",
            (_, None | Some(Dimension::D3)) if handle.arrayed => {
                "only 1D, 2D and cube textures can be arrays"
            }
            (_, dimension) if handle.samples.is_some() && dimension != Some(Dimension::D2) => {
                "only a 2D texture can be multisampled"
            }
            _ => "",
        };
        if !problem.is_empty() {
            return self.error(span, problem);
        }
        match handle.class {
            Cbv => (handle.rows, handle.raw) = (true, false),
            Sampler => *handle = Handle::new(Sampler),
            _ if !handle.raw => {
                let texel = *handle.contained.get_or_insert(TypeId::vector(Scalar::Float, 4));
                self.require_texel(texel, span)?;
            }
            Uav if handle.contained.is_some() => handle.counter = Some(Counter::Explicit),
            _ => handle.counter = None,
        }
        Ok(())
    }

    /// Says whether the attribute is a known one.
    fn apply(&mut self, attribute: &'a Attribute, handle: &mut Handle) -> Checked<bool> {
        let (name, span) = (attribute.name.symbol.as_str(), self.span(attribute.name.at));
        let Some(&(_, count)) = ATTRIBUTES.iter().find(|known| known.0 == name) else {
            self.warn(span, "unknown-attributes", format!("unknown attribute '{name}' ignored"));
            return Ok(false);
        };
        if attribute.arguments.len() != count {
            let amount = if count == 0 { "no arguments" } else { "one argument" };
            return self.error(span, format!("'{name}' attribute takes {amount}"));
        }
        match (name, attribute.arguments.first()) {
            ("resource_class", Some(word)) => handle.class = self.keyword(word, name, &CLASSES)?,
            ("dimension", Some(word)) => {
                handle.dimension = Some(self.keyword(word, name, &DIMENSIONS)?)
            }
            ("contained_type", Some(ty)) => handle.contained = self.contained_type(ty)?,
            ("texture_dimension", Some(number)) => match self
                .constant_integer(number, "a dimension")?
            {
                number @ 1..=3 => handle.dimension = Some(DIMENSIONS[number as usize - 1].1),
                other => {
                    let message =
                        format!("'texture_dimension' attribute argument not supported: {other}");
                    self.warn(self.span(number.at), "ignored-attributes", message);
                }
            },
            ("is_rov", _) => handle.rov = true,
            ("raw_buffer", _) => handle.raw = true,
            ("is_counter", _) => handle.counter = Some(Counter::Explicit),
            ("is_array", _) => handle.arrayed = true,
            _ => handle.samples = Some(0),
        }
        Ok(true)
    }

    fn keyword<T: Copy>(
        &mut self,
        word: &ast::Expr,
        attribute: &str,
        choices: &[(&str, T)],
    ) -> Checked<T> {
        let written = match &word.kind {
            ExprKind::Path(path) => path.last.name.symbol.as_str(),
            ExprKind::Literal(Literal::String(text)) => text.as_str(),
            _ => "",
        };
        if let Some(choice) = choices.iter().find(|choice| choice.0 == written) {
            return Ok(choice.1);
        }
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        self.error(self.span(word.at), format!("'{attribute}' takes one of {}", names.join(", ")))
    }

    /// Clang's byte-address buffers contain `char8_t`, which is no type of HLSL's.
    fn contained_type(&mut self, argument: &'a ast::Expr) -> Checked<Option<TypeId>> {
        let span = self.span(argument.at);
        let ExprKind::Path(path) = &argument.kind else {
            return self.error(span, "expected a type");
        };
        if path.last.name.symbol.as_str() == "char8_t" {
            return Ok(None);
        }
        let ty = self.named_type(path)?;
        self.require_complete(ty.ty, span, "element")?;
        if !self.types().is_numeric(ty.ty) {
            return self.error(span, "a contained type cannot hold an object");
        }
        Ok(Some(self.stored(ty)))
    }
}
