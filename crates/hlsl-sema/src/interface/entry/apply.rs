//! The last step of a semantic's life: it is applied to the leaves of one parameter or result.
//!
//! The outermost semantic wins, and its index counts on through every leaf below it. A field within
//! an array of structs is one element, with a row for each element of the array.

use hlsl_syntax::{Diagnostic, Span};

use super::point::Point;
use super::{
    Builder, Component, Element, Interpolation, Interpretation, Semantic, SignatureKind,
    SystemValue,
};
use crate::hir::{Annotations, AttributeArgument, Modifiers};
use crate::types::{Field, Scalar, Type, TypeId, Types};

/// Twice what any signature can hold. It keeps the work small for any input.
const MAX_LEAVES: u64 = 256;

/// A parameter or a result.
pub(super) struct Source<'a> {
    pub parameter: Option<u32>,
    pub name: &'static str,
    pub span: Span,
    pub annotations: &'a Annotations,
    pub modifiers: Modifiers,
}

impl Builder<'_> {
    /// Adds the elements of a `ty` to the signatures, and says where each of its numbers went.
    pub(super) fn apply(
        &mut self,
        source: &Source,
        ty: TypeId,
        point: Point,
        stream: u8,
    ) -> Vec<Component> {
        self.flatten(source, ty, point, |builder, element| {
            let signature = match element.interpretation {
                Interpretation::NotInSignature => SignatureKind::Intrinsic,
                _ => point.signature(),
            };
            let elements = &mut builder.signatures[signature as usize];
            elements.push(Element { stream, ..element });
            (signature, elements.len() - 1)
        })
    }

    /// As [`Self::apply`], for a view of elements that the hull shader has declared.
    pub(super) fn apply_shared(
        &mut self,
        source: &Source,
        ty: TypeId,
        point: Point,
    ) -> Vec<Component> {
        self.flatten(source, ty, point, |builder, element| {
            let found = builder.signatures[point.signature() as usize].iter().position(|it| {
                it.name.eq_ignore_ascii_case(element.name)
                    && it.indices.starts_with(&element.indices)
                    && it.columns >= element.columns
                    && (it.scalar.is_float(), it.scalar.bits()) == (element.scalar.is_float(), element.scalar.bits())
            });
            if found.is_none() {
                let (name, index, place) = (element.name, element.indices[0], point.description());
                builder.error(element.span, format!("the patch constant function reads {name}{index}, but no {place} has that semantic and type"));
            }
            (point.signature(), found.unwrap_or(0))
        })
    }

    fn flatten(
        &mut self,
        source: &Source,
        ty: TypeId,
        point: Point,
        mut place: impl FnMut(&mut Self, Element) -> (SignatureKind, usize),
    ) -> Vec<Component> {
        let types = &self.resources.program.types;
        let taken: usize = self.signatures.iter().map(Vec::len).sum();
        if types.leaf_count(ty) > MAX_LEAVES || taken as u64 > 4 * MAX_LEAVES {
            self.error(
                source.span,
                format!(
                    "'{}' does not fit in a signature, which has 32 rows of 4 numbers",
                    source.name
                ),
            );
            return Vec::new();
        }
        let mut walk = Walk {
            types,
            source,
            ty,
            path: Vec::new(),
            elements: Vec::new(),
            components: Vec::new(),
            diagnostics: &mut self.diagnostics,
        };
        let inherited = Inherited::default().within(source.modifiers, source.annotations);
        walk.value(
            ty,
            source.annotations.semantics.first().map(|&it| Semantic::parse(it)).as_mut(),
            inherited,
        );
        let Walk { elements, mut components, .. } = walk;
        let mut places = Vec::with_capacity(elements.len());
        for mut element in elements {
            if let Err(error) = self.interpret(&mut element, point) {
                self.diagnostics.push(error);
            }
            places.push(place(self, element));
        }
        for component in &mut components {
            let (signature, element) = places[component.element as usize];
            (component.signature, component.element) = (signature, element as u32);
        }
        components
    }

    /// Works out what an element means at `point`, and checks what concerns it alone.
    fn interpret(&mut self, element: &mut Element, point: Point) -> Result<(), Diagnostic> {
        let (name, span) = (element.name, element.span);
        let error = |message: String| Err(Diagnostic::error(span, message));
        if element.scalar.bits() == 64 {
            return error(format!(
                "'{}' cannot be used in shader inputs or outputs, as '{}' does",
                element.scalar.name(),
                element.path
            ));
        }
        match (Semantic { name, index: 0, span }).system_value()? {
            Some(value) => self.interpret_system_value(element, value, point)?,
            None if name.len() > 64 => {
                return error("a semantic can have at most 64 characters".into());
            }
            None if point.takes_user_semantics() => {}
            None => {
                return Err(
                    unsupported(element, point).with_note("only system values can stand there")
                );
            }
        }
        element.interpolation =
            interpolation(element, point).map_err(|message| Diagnostic::error(span, message))?;
        Ok(())
    }

    fn interpret_system_value(
        &mut self,
        element: &mut Element,
        value: SystemValue,
        point: Point,
    ) -> Result<(), Diagnostic> {
        let (name, span) = (value.name(), element.span);
        element.interpretation = value.interpretation(point).ok_or_else(|| {
            let points: Vec<_> = value.points().map(Point::description).collect();
            unsupported(element, point).with_note(format!("{name} can be {}", points.join(", or ")))
        })?;
        if element.interpretation == Interpretation::Arbitrary {
            return Ok(());
        }
        (element.name, element.system_value) = (name, Some(value));
        value
            .check_type(element.scalar, element.columns)
            .map_err(|message| Diagnostic::error(span, message))?;
        if value == SystemValue::Coverage && point.is_output() && element.scalar.bits() < 32 {
            return Err(Diagnostic::error(span, "an SV_Coverage output must have 32 bits"));
        }
        element.scalar = value.element_scalar(element.scalar);
        if value.since().minor > 0 {
            self.require(value.since().minor, name, span);
        }
        let is_indexable =
            matches!(element.interpretation, Interpretation::ClipCull | Interpretation::TessFactor);
        let complaint = match (
            element.indices.iter().find(|&&index| index > value.max_index()),
            value.max_index(),
        ) {
            _ if element.rows() > 1 && !is_indexable => {
                format!("semantic '{name}' cannot be an array or a matrix")
            }
            (Some(_), 0) => format!("semantic '{name}' does not allow indexing"),
            (Some(index), max) => format!(
                "'{name}{index}' is defined with semantic index {index}, but only values 0 through {max} are supported"
            ),
            (None, _) => return Ok(()),
        };
        Err(Diagnostic::error(span, complaint))
    }
}

fn unsupported(element: &Element, point: Point) -> Diagnostic {
    Diagnostic::error(
        element.span,
        format!("semantic '{}' is unsupported as {}", element.name, point.description()),
    )
}

/// Turns what the modifiers ask for into what the signature says.
fn interpolation(element: &Element, point: Point) -> Result<Interpolation, String> {
    use Interpolation::{Constant, Linear, Undefined};
    let name = element.name;
    let mode = match (element.interpolation, element.scalar.is_float()) {
        (Undefined | Constant, _) if point == Point::MeshPrimitiveOut => return Ok(Constant),
        _ if point == Point::MeshPrimitiveOut => {
            return Err(format!("'{name}' belongs to a primitive, so it cannot be interpolated"));
        }
        _ if !point.is_interpolated() => return Ok(Undefined),
        (Undefined, true) => Linear,
        (Undefined | Constant, false) => Constant,
        (_, false) if element.interpretation == Interpretation::NotInSignature => Constant,
        (_, false) => {
            return Err(format!("'{name}' is an integer or a bool, so it cannot be interpolated"));
        }
        (asked, true) => asked,
    };
    match element.system_value {
        Some(SystemValue::Position | SystemValue::Barycentrics) if mode == Constant => {
            Err(format!("'{name}' cannot be nointerpolation"))
        }
        Some(SystemValue::Position) => Ok(mode.without_perspective()),
        _ => Ok(mode),
    }
}

/// What a leaf takes from the declarations around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    interpolation: Option<Interpolation>,
    precise: bool,
    vk_location: Option<u32>,
}

impl Inherited {
    fn within(self, modifiers: Modifiers, annotations: &Annotations) -> Self {
        let own = Some(Interpolation::of(modifiers)).filter(|&it| it != Interpolation::Undefined);
        let vk_location = annotations.attributes.iter().find_map(|attribute| {
            match (attribute.namespace?.as_str(), attribute.name.as_str(), &attribute.arguments[..])
            {
                ("vk", "location", &[(AttributeArgument::Constant(value), _)]) => {
                    value.as_int().try_into().ok()
                }
                _ => None,
            }
        });
        let precise = self.precise || modifiers.contains(Modifiers::PRECISE);
        Self { interpolation: own.or(self.interpolation), precise, vk_location }
    }
}

struct Walk<'a> {
    types: &'a Types,
    source: &'a Source<'a>,
    ty: TypeId,
    path: Vec<(u32, &'a Field)>,
    elements: Vec<Element>,
    /// Their `element` is an index into `elements`.
    components: Vec<Component>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Walk<'a> {
    /// `semantic` is the one in force, with the next free index.
    fn value(&mut self, ty: TypeId, mut semantic: Option<&mut Semantic>, inherited: Inherited) {
        match (self.types[ty], semantic.as_deref_mut()) {
            (Type::Error | Type::Void, _) => {}
            (Type::Array(element, Some(_)), _) if self.types.leaf_count(element) == 0 => {}
            (Type::Array(element, Some(length)), _) => {
                (0..length).for_each(|_| self.value(element, semantic.as_deref_mut(), inherited));
            }
            (Type::Struct(_), _) => {
                for (index, field) in (0..).zip(self.types.fields(ty)) {
                    self.path.push((index, field));
                    self.field(field, semantic.as_deref_mut(), inherited);
                    self.path.pop();
                }
            }
            _ if self.types.scalar(ty).is_none() => {
                let message = format!(
                    "'{}' has type '{}', which cannot be a shader input or output",
                    self.spelled_path(),
                    self.types.name(ty)
                );
                self.diagnostics.push(Diagnostic::error(self.declaration().0, message));
            }
            (_, Some(semantic)) => self.leaf(ty, semantic, inherited),
            (_, None) => {
                let message = "semantic annotations must be present for all parameters of an entry function or patch constant function";
                let note = format!("'{}' has none", self.spelled_path());
                self.diagnostics
                    .push(Diagnostic::error(self.declaration().0, message).with_note(note));
            }
        }
    }

    fn field(&mut self, field: &'a Field, outer: Option<&mut Semantic>, inherited: Inherited) {
        if field.bit_width.is_some() {
            let message = "a bit-field cannot be a shader input or output";
            return self.diagnostics.push(Diagnostic::error(field.span, message));
        }
        let mut own = field.annotations.semantics.last().map(|&written| Semantic::parse(written));
        if let (Some(outer), Some(&(text, span))) = (&outer, field.annotations.semantics.last()) {
            let message =
                format!("semantic '{text}' on field overridden by function or enclosing type");
            self.diagnostics.push(
                Diagnostic::warning(span, message)
                    .with_label(outer.span, "this one applies")
                    .in_group("semantics"),
            );
        }
        self.value(
            field.ty,
            outer.or(own.as_mut()),
            inherited.within(field.modifiers, &field.annotations),
        );
    }

    fn leaf(&mut self, ty: TypeId, semantic: &mut Semantic, inherited: Inherited) {
        let Some((scalar, (rows, columns))) = self.types.scalar(ty).zip(self.types.shape(ty))
        else {
            return;
        };
        let is_enum = matches!(self.types[ty], Type::Enum(_));
        // As in DXC, an enum passes between stages unsigned.
        let scalar = if is_enum && scalar == Scalar::Int { Scalar::UInt } else { scalar };
        let transposed = matches!(self.types[ty], Type::Matrix { row_major: false, .. });
        let oriented = |row, column| if transposed { (column, row) } else { (row, column) };
        let (height, width) = oriented(rows, columns);

        // Each render target is an element of its own.
        let is_target = semantic.name.eq_ignore_ascii_case(SystemValue::Target.name());
        let fields = || self.path.iter().map(|step| step.0);
        let begun = self
            .elements
            .iter()
            .position(|it| !is_target && fields().eq(it.fields.iter().copied()));
        let index = begun.unwrap_or(self.elements.len());
        if begun.is_none() {
            self.elements.push(Element {
                name: semantic.name,
                indices: Vec::new(),
                system_value: None,
                interpretation: Interpretation::Arbitrary,
                interpolation: inherited.interpolation.unwrap_or(Interpolation::Undefined),
                scalar,
                columns: width,
                start: None,
                stream: 0,
                precise: inherited.precise,
                parameter: self.source.parameter,
                fields: fields().collect(),
                path: self.spelled_path(),
                ty: self.declaration().1,
                vk_location: inherited.vk_location,
                span: semantic.span,
            });
        }
        let element = &mut self.elements[index];
        let first_row = element.rows();
        for _ in 0..height {
            element.indices.push(semantic.index);
            semantic.index = semantic.index.saturating_add(1);
        }
        for (row, column) in
            (0..rows).flat_map(|row| (0..columns).map(move |column| oriented(row, column)))
        {
            let (signature, element, row) =
                (SignatureKind::Input, index as u32, first_row + u32::from(row));
            self.components.push(Component { signature, element, row, column });
        }
    }

    /// The place and type of the innermost field, or else of the parameter or result.
    fn declaration(&self) -> (Span, TypeId) {
        self.path.last().map_or((self.source.span, self.ty), |(_, field)| (field.span, field.ty))
    }

    fn spelled_path(&self) -> String {
        let fields =
            self.path.iter().filter(|step| !step.1.is_base).map(|step| step.1.name.as_str());
        [self.source.name].into_iter().chain(fields).collect::<Vec<_>>().join(".")
    }
}
