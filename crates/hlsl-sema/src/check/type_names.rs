//! Turns the syntax of a type into a type.

use hlsl_syntax::ast::{self, Modifiers, Path, Segment, Specifiers, TypeName, TypeSpecifier};
use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::lookup::Meaning;
use super::scope::{Declared, Entity, ScopeId, ScopeKind};
use super::{Checked, Checker, Reported};
use crate::builtins::names::{Builtin, BuiltinType};
use crate::builtins::signature::Extent;
use crate::types::{Field, Handle, Norm, Object, ResourceClass, Scalar, Struct, Type, TypeId};

/// A type with what a typedef or template argument carries beside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: TypeId,
    pub is_const: bool,
    pub is_precise: bool,
    /// Whether its matrices' orientation has been chosen, and so `-Zpr` does not apply.
    pub is_oriented: bool,
    pub norm: Option<Norm>,
}

impl Qualified {
    /// A declaration's own modifiers, with those that its type brings.
    pub fn added_to(self, mut modifiers: Modifiers) -> Modifiers {
        modifiers.set(Modifiers::CONST, self.is_const);
        modifiers.set(Modifiers::PRECISE, self.is_precise);
        modifiers
    }
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Self {
        Self { ty, is_const: false, is_precise: false, is_oriented: false, norm: None }
    }
}

impl Extent {
    /// Not for the open extents of a signature.
    pub(super) fn of(self, scalar: Scalar) -> TypeId {
        match self {
            Self::Vector(length) => TypeId::vector(scalar, length),
            Self::Matrix(rows, columns) => TypeId::matrix(scalar, rows, columns),
            _ => TypeId::scalar(scalar),
        }
    }
}

impl<'a> Checker<'a> {
    /// A type on its own, as in a cast or a template's argument.
    pub(super) fn written_type(&mut self, name: &'a TypeName) -> Checked<Qualified> {
        let base = self.specified_type(&name.specifiers)?;
        self.with_dimensions(base, &name.dimensions, self.span(name.specifiers.at))
    }

    /// The type that a declaration's specifiers give, under any `#pragma pack_matrix`.
    pub(super) fn declared_type(&mut self, specifiers: &'a Specifiers) -> Checked<Qualified> {
        let base = self.specified_type(specifiers)?;
        Ok(self.under_pragma(base, self.span(specifiers.at)))
    }

    pub(super) fn under_pragma(&mut self, base: Qualified, span: Span) -> Qualified {
        let (position, pragmas) = (span.first, &self.pack_matrix);
        match pragmas[..pragmas.partition_point(|pragma| pragma.0 <= position)].last() {
            Some(&(_, row_major)) if !base.is_oriented => self.oriented(base, row_major),
            _ => base,
        }
    }

    /// The type as a variable, field or buffer element holds it.
    pub(super) fn stored(&mut self, ty: Qualified) -> TypeId {
        let by_option = self.program.options.row_major && !ty.is_oriented;
        if by_option { self.oriented(ty, true).ty } else { ty.ty }
    }

    fn oriented(&mut self, base: Qualified, row_major: bool) -> Qualified {
        let Type::Matrix { scalar, rows, columns, .. } = self.innermost(base.ty) else {
            return base;
        };
        let matrix = Type::Matrix { scalar, rows, columns, row_major };
        Qualified { ty: self.with_innermost(base.ty, matrix), is_oriented: true, ..base }
    }

    pub(super) fn innermost(&self, ty: TypeId) -> Type {
        self.types()[self.types().innermost(ty)]
    }

    fn with_innermost(&mut self, ty: TypeId, innermost: Type) -> TypeId {
        let replaced = match self.types()[ty] {
            Type::Array(element, length) => {
                Type::Array(self.with_innermost(element, innermost), length)
            }
            _ => innermost,
        };
        self.program.types.intern(replaced)
    }

    /// The built-in type that `specifiers` name directly, if any.
    pub(super) fn builtin_type_of(&self, specifiers: &Specifiers) -> Option<BuiltinType> {
        let TypeSpecifier::Named(path) = &specifiers.ty else { return None };
        let Some(Builtin::Type(ty)) = crate::builtins::names::builtin(path.last.name.symbol) else {
            return None;
        };
        let is_special =
            matches!(ty, BuiltinType::Auto | BuiltinType::Effect | BuiltinType::Handle);
        let query = self.query(path.last.name, true);
        (is_special
            && path.qualifiers.is_empty()
            && self.scopes.find(self.context.scope, query).is_none())
        .then_some(ty)
    }

    fn specified_type(&mut self, specifiers: &'a Specifiers) -> Checked<Qualified> {
        let base = match &specifiers.ty {
            TypeSpecifier::Named(path) => {
                let meaning = self.resolve_path(path, true)?;
                self.type_of_meaning(meaning, &path.last, &specifiers.attributes)?
            }
            TypeSpecifier::Struct(definition) => self.declare_struct(definition)?.into(),
            TypeSpecifier::Enum(definition) => self.declare_enum(definition)?.into(),
            TypeSpecifier::Decltype(expr) => self.unevaluated_type(expr)?.into(),
        };
        if !specifiers.attributes.is_empty() {
            self.refuse_handle_attributes(specifiers);
        }
        Ok(self.with_modifiers(base, specifiers.modifiers, self.span(specifiers.at)))
    }

    pub(super) fn named_type(&mut self, path: &'a Path) -> Checked<Qualified> {
        let meaning = self.resolve_path(path, true)?;
        self.type_of_meaning(meaning, &path.last, &[])
    }

    /// `attributes` say what a `__hlsl_resource_t` is.
    pub(super) fn type_of_meaning(
        &mut self,
        meaning: Meaning,
        segment: &'a Segment,
        attributes: &'a [ast::Attribute],
    ) -> Checked<Qualified> {
        let (name, span) = (segment.name.symbol, self.span(segment.name.at));
        let plain = match meaning {
            Meaning::Declared { entities, .. } => {
                match *entities.iter().find(|it| it.is_type_or_namespace()).unwrap_or(&entities[0])
                {
                    Entity::TypeTemplate(template) => {
                        return self.instantiate_type(template, segment);
                    }
                    Entity::Type(ty) => match self.origin_of(ty.ty) {
                        // Inside an instance, the template's name means both.
                        Some(template) if segment.arguments.is_some() => {
                            return self.instantiate_type(template, segment);
                        }
                        _ => ty,
                    },
                    Entity::Invalid => return Err(Reported),
                    _ => return self.error(span, format!("'{name}' does not name a type")),
                }
            }
            Meaning::Builtin(Builtin::Template(template)) => {
                return self.builtin_instance(template, segment);
            }
            Meaning::Builtin(Builtin::Type(BuiltinType::Handle)) => {
                self.attributed_handle(attributes, span)?.into()
            }
            Meaning::Builtin(Builtin::Type(ty)) => self.builtin_type(ty, name, span)?.into(),
            Meaning::Builtin(_) => {
                return self.error(span, format!("'{name}' does not name a type"));
            }
        };
        if segment.arguments.is_some() {
            return self.error(span, format!("'{name}' is not a template"));
        }
        Ok(plain)
    }

    fn builtin_type(&mut self, ty: BuiltinType, name: Symbol, span: Span) -> Checked<TypeId> {
        Ok(match ty {
            BuiltinType::Numeric(spelling, extent) => {
                match spelling.scalar(&self.program.options) {
                    Some(scalar) => extent.of(scalar),
                    None => {
                        let error = Diagnostic::error(span, format!("unknown type name '{name}'"));
                        return Err(self.report(error.with_help("pass -enable-16bit-types")));
                    }
                }
            }
            BuiltinType::Void => TypeId::VOID,
            BuiltinType::String => TypeId::STRING,
            BuiltinType::RayDesc => self.ray_desc(),
            BuiltinType::TriangleAttributes => {
                let fields = [("barycentrics", TypeId::vector(Scalar::Float, 2))];
                self.builtin_struct(1, name.as_str(), &fields)
            }
            BuiltinType::Subobject(kind) => {
                self.program.types.intern(Type::Object(Object::Subobject(kind)))
            }
            BuiltinType::Auto | BuiltinType::Effect | BuiltinType::Handle => {
                return self.error(span, format!("'{name}' is not allowed here"));
            }
        })
    }

    pub(super) fn ray_desc(&mut self) -> TypeId {
        let (point, float) = (TypeId::vector(Scalar::Float, 3), TypeId::FLOAT);
        let fields = [("Origin", point), ("TMin", float), ("Direction", point), ("TMax", float)];
        self.builtin_struct(0, "RayDesc", &fields)
    }

    fn builtin_struct(&mut self, slot: usize, name: &str, fields: &[(&str, TypeId)]) -> TypeId {
        if let Some(ty) = self.builtin_structs[slot] {
            return ty;
        }
        let (name, span) = (Symbol::intern(name), Span::default());
        let id = self.program.types.structs.next_key();
        let scope = self.scopes.add(Some(ScopeId::ROOT), ScopeKind::Struct(id), Some(name));
        self.struct_scopes[id] = scope;
        let field = |(index, &(name, ty)): (u32, &(&str, TypeId))| {
            let name = Symbol::intern(name);
            self.scopes.insert(scope, name, Declared { entity: Entity::Field(id, index), span });
            let (modifiers, annotations) = Default::default();
            Field { name, ty, span, is_base: false, bit_width: None, modifiers, annotations }
        };
        let fields = (0..).zip(fields).map(field).collect();
        let (scope, attributes) = Default::default();
        let definition = Struct {
            name,
            scope,
            span: None,
            attributes,
            fields,
            is_complete: true,
            is_resource: false,
        };
        self.program.types.structs.push(definition);
        *self.builtin_structs[slot].insert(self.program.types.intern(Type::Struct(id)))
    }

    pub(super) fn with_modifiers(
        &mut self,
        mut ty: Qualified,
        modifiers: Modifiers,
        span: Span,
    ) -> Qualified {
        const ORIENTATION: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);
        const NORM: Modifiers = Modifiers::SNORM.union(Modifiers::UNORM);
        ty.is_const |= modifiers.contains(Modifiers::CONST);
        ty.is_precise |= modifiers.contains(Modifiers::PRECISE);
        if modifiers.is_empty() {
            return ty;
        }
        let element = self.types().innermost(ty.ty);
        let scalar = self.types().scalar(element);
        if modifiers.contains(Modifiers::UNSIGNED) {
            match scalar.filter(|scalar| scalar.is_integer()) {
                Some(scalar) => {
                    let unsigned = self.types().with_scalar(element, scalar.to_unsigned());
                    ty.ty = self.with_innermost(ty.ty, self.types()[unsigned]);
                }
                None => {
                    self.complain(span, format!("'{}' cannot be unsigned", self.type_name(ty.ty)))
                }
            }
        }
        if modifiers.contains(ORIENTATION) {
            self.complain(span, "'row_major' and 'column_major' cannot be used together");
        } else if modifiers.intersects(ORIENTATION) {
            // A template may well say so of a parameter that is not always a matrix.
            if !matches!(self.types()[element], Type::Matrix { .. }) && self.context.depth == 0 {
                self.complain(
                    span,
                    "'row_major' and 'column_major' can only be used with a matrix type",
                );
            }
            ty = self.oriented(ty, modifiers.contains(Modifiers::ROW_MAJOR));
        }
        if modifiers.contains(NORM) {
            self.complain(span, "'snorm' and 'unorm' cannot be used together");
        } else if modifiers.intersects(NORM) {
            if !scalar.is_some_and(Scalar::is_float) {
                self.complain(
                    span,
                    "'snorm' and 'unorm' can only be used with a floating-point type",
                );
            }
            ty.norm = Some(if modifiers.contains(Modifiers::SNORM) {
                Norm::Signed
            } else {
                Norm::Unsigned
            });
        }
        if modifiers.contains(Modifiers::GLOBALLYCOHERENT) {
            match self.types()[element] {
                Type::Resource(handle) if handle.class == ResourceClass::Uav => {
                    let coherent = Type::Resource(Handle { globally_coherent: true, ..handle });
                    ty.ty = self.with_innermost(ty.ty, coherent);
                }
                _ => self.complain(
                    span,
                    "'globallycoherent' is not a valid modifier for a non-UAV type",
                ),
            }
        }
        ty
    }

    /// Only the outermost dimension may be left open.
    pub(super) fn with_dimensions(
        &mut self,
        mut ty: Qualified,
        dimensions: &'a [Option<ast::Expr>],
        span: Span,
    ) -> Checked<Qualified> {
        for dimension in dimensions.iter().rev() {
            self.require_complete(ty.ty, span, "array element")?;
            let length = dimension.as_ref().map(|length| self.array_length(length)).transpose()?;
            ty.ty = self.program.types.intern(Type::Array(ty.ty, length));
            self.limit_size(ty.ty, span)?;
        }
        Ok(ty)
    }

    fn array_length(&mut self, length: &'a ast::Expr) -> Checked<u32> {
        let span = self.span(length.at);
        match self.constant_integer(length, "an array's length")? {
            ..0 => self.error(span, "array size is negative"),
            0 => self.error(span, "array dimension must be greater than zero"),
            length => u32::try_from(length).or_else(|_| self.error(span, "array is too large")),
        }
    }

    /// Refuses a type of which there can be no value.
    pub(super) fn require_complete(&mut self, ty: TypeId, span: Span, what: &str) -> Checked<()> {
        let is_complete = match self.types()[ty] {
            Type::Void | Type::Array(_, None) => false,
            Type::Struct(id) => self.types().structs[id].is_complete,
            _ => true,
        };
        if is_complete {
            return Ok(());
        }
        self.error(span, format!("{what} has incomplete type '{}'", self.type_name(ty)))
    }
}
