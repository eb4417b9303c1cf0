//! Interned types: two types are the same exactly when their ids are.
//!
//! A *declared* type, that of a variable, field or buffer element, also says how it is stored:
//! a matrix's orientation, a resource's coherence. The type of an expression is always *plain*,
//! with those left out ([`Types::plain`]).

mod display;
mod handle;
mod scalar;

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use hlsl_syntax::ast::Modifiers;
use hlsl_syntax::{Span, Symbol};
use rustc_hash::FxHashMap;

use crate::Arena;
use crate::hir::{Annotations, Attribute};
pub use handle::{Counter, Dimension, Feedback, Handle, Norm, ResourceClass, ResourceKind};
pub use scalar::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StructId(u32);
entity_impl!(StructId, "struct");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EnumId(u32);
entity_impl!(EnumId, "enum");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Stands in after a diagnostic, so that one mistake is reported once.
    Error,
    Void,
    String,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
        row_major: bool,
    },
    /// An unbounded array of resources has no length.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Resource(Handle),
    Object(Object),
}

/// Built-in objects that are not bound to registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    InputPatch(TypeId, u32),
    OutputPatch(TypeId, u32),
    Stream(StreamTopology, TypeId),
    RayQuery {
        flags: u32,
    },
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`. Never leaves the checker.
    Heap {
        samplers: bool,
    },
    /// A heap's element until it is converted to a resource. Never leaves the checker.
    HeapElement {
        samplers: bool,
    },
    Subobject(SubobjectKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StreamTopology {
    Point,
    Line,
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubobjectKind {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    SubobjectToExportsAssociation,
    RaytracingShaderConfig,
    RaytracingPipelineConfig,
    RaytracingPipelineConfig1,
    TriangleHitGroup,
    ProceduralPrimitiveHitGroup,
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// Empty for an anonymous struct. A template's instance is named with its arguments.
    pub name: Symbol,
    /// The enclosing namespaces and structs, outermost first.
    pub scope: Vec<Symbol>,
    /// `None` for a built-in struct such as `RayDesc`.
    pub span: Option<Span>,
    pub attributes: Vec<Attribute>,
    /// A base struct is the first field.
    pub fields: Vec<Field>,
    pub is_complete: bool,
    /// Its first field is an `__hlsl_resource_t`, so it is bound as a built-in resource is.
    pub is_resource: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// A base has its struct's name; an unnamed bit-field an empty one.
    pub name: Symbol,
    pub ty: TypeId,
    pub span: Span,
    pub is_base: bool,
    pub bit_width: Option<u8>,
    pub modifiers: Modifiers,
    pub annotations: Annotations,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Symbol,
    pub scope: Vec<Symbol>,
    pub span: Span,
    pub underlying: Scalar,
    pub scoped: bool,
    pub enumerators: Vec<(Symbol, i64)>,
}

#[derive(Clone, Debug)]
pub struct Types {
    /// Each type with its plain form.
    types: PrimaryMap<TypeId, (Type, TypeId)>,
    /// Holds only the types whose ids cannot be computed.
    ids: FxHashMap<Type, TypeId>,
    pub structs: Arena<StructId, Struct>,
    pub enums: Arena<EnumId, Enum>,
}

/// Each scalar has itself, 4 vectors and 16 plain matrices at fixed ids.
const SHAPES: u32 = 21;

impl TypeId {
    pub const ERROR: Self = Self(0);
    pub const VOID: Self = Self(1);
    pub const STRING: Self = Self(2);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::UInt);
    pub const FLOAT: Self = Self::scalar(Scalar::Float);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self(3 + scalar as u32 * SHAPES)
    }

    pub const fn vector(scalar: Scalar, length: u8) -> Self {
        debug_assert!(matches!(length, 1..=4));
        Self(Self::scalar(scalar).0 + length as u32)
    }

    /// A vector, or a scalar where the length is one.
    pub const fn scalar_or_vector(scalar: Scalar, length: u8) -> Self {
        if length == 1 { Self::scalar(scalar) } else { Self::vector(scalar, length) }
    }

    /// The plain matrix type.
    pub const fn matrix(scalar: Scalar, rows: u8, columns: u8) -> Self {
        debug_assert!(matches!((rows, columns), (1..=4, 1..=4)));
        Self(Self::scalar(scalar).0 + 4 * rows as u32 + columns as u32)
    }
}

impl Default for Types {
    fn default() -> Self {
        let mut types = PrimaryMap::with_capacity(1024);
        let mut add = |ty| types.push((ty, types.next_key()));
        for ty in [Type::Error, Type::Void, Type::String] {
            add(ty);
        }
        for scalar in Scalar::ALL {
            add(Type::Scalar(scalar));
            for length in 1..=4 {
                add(Type::Vector(scalar, length));
            }
            for cell in 0..16 {
                let (rows, columns) = (cell / 4 + 1, cell % 4 + 1);
                add(Type::Matrix { scalar, rows, columns, row_major: false });
            }
        }
        Self {
            types,
            ids: FxHashMap::default(),
            structs: Arena::default(),
            enums: Arena::default(),
        }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id].0
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        let plain = match ty {
            Type::Error => return TypeId::ERROR,
            Type::Void => return TypeId::VOID,
            Type::String => return TypeId::STRING,
            Type::Scalar(scalar) => return TypeId::scalar(scalar),
            Type::Vector(scalar, length) => return TypeId::vector(scalar, length),
            Type::Matrix { scalar, rows, columns, row_major: false } => {
                return TypeId::matrix(scalar, rows, columns);
            }
            Type::Matrix { scalar, rows, columns, row_major: true } => {
                Type::Matrix { scalar, rows, columns, row_major: false }
            }
            Type::Array(element, length) => Type::Array(self.plain(element), length),
            Type::Resource(handle) => {
                Type::Resource(Handle { globally_coherent: false, norm: None, ..handle })
            }
            _ => ty,
        };
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let plain = if plain == ty { self.types.next_key() } else { self.intern(plain) };
        let id = self.types.push((ty, plain));
        self.ids.insert(ty, id);
        id
    }

    /// Replaces each minimum-precision type by the one that implements it. Its id stays its own.
    pub(crate) fn implement_min_precision(&mut self, native_16bit: bool) {
        for (ty, _) in self.types.values_mut() {
            if let Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } = ty
            {
                *scalar = scalar.implemented(native_16bit);
            }
        }
        for id in self.enums.keys() {
            let underlying = self.enums[id].underlying;
            if underlying.is_min_precision() {
                self.enums[id].underlying = underlying.implemented(native_16bit);
            }
        }
    }

    /// The type without what only concerns storage.
    pub fn plain(&self, id: TypeId) -> TypeId {
        self.types[id].1
    }

    /// The component of a scalar, vector or matrix, or an enum's underlying type.
    pub fn scalar(&self, id: TypeId) -> Option<Scalar> {
        match self[id] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
                Some(scalar)
            }
            Type::Enum(id) => Some(self.enums[id].underlying),
            _ => None,
        }
    }

    /// The rows and columns of a scalar, enum, vector (one row) or matrix.
    pub fn shape(&self, id: TypeId) -> Option<(u8, u8)> {
        match self[id] {
            Type::Scalar(_) | Type::Enum(_) => Some((1, 1)),
            Type::Vector(_, length) => Some((1, length)),
            Type::Matrix { rows, columns, .. } => Some((rows, columns)),
            _ => None,
        }
    }

    /// The plain type of the same shape with other components.
    pub fn with_scalar(&self, id: TypeId, scalar: Scalar) -> TypeId {
        match self[id] {
            Type::Vector(_, length) => TypeId::vector(scalar, length),
            Type::Matrix { rows, columns, .. } => TypeId::matrix(scalar, rows, columns),
            _ => TypeId::scalar(scalar),
        }
    }

    /// Whether it is an enum, or was written with a minimum precision that 16 bits implement.
    pub(crate) fn is_alias_of_narrow(&self, id: TypeId) -> bool {
        let spelled_out = self.scalar(id).map(|scalar| self.with_scalar(id, scalar));
        spelled_out.is_some_and(|spelled_out| spelled_out != self.plain(id))
    }

    pub fn handle(&self, id: TypeId) -> Option<&Handle> {
        match &self[id] {
            Type::Resource(handle) => Some(handle),
            _ => None,
        }
    }

    /// A struct's fields; nothing for any other type.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        match self[id] {
            Type::Struct(id) => &self.structs[id].fields,
            _ => &[],
        }
    }

    /// What is left when every array dimension is removed.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[id] {
            id = element;
        }
        id
    }

    /// How many leaves the type flattens to. See [`Self::for_each_leaf`].
    pub fn leaf_count(&self, id: TypeId) -> u64 {
        match self[id] {
            Type::Void => 0,
            Type::Vector(_, length) => length.into(),
            Type::Matrix { rows, columns, .. } => (rows * columns).into(),
            Type::Array(element, length) => {
                self.leaf_count(element).saturating_mul(length.unwrap_or(0).into())
            }
            Type::Struct(_) => self
                .fields(id)
                .iter()
                .fold(0, |sum, field| sum.saturating_add(self.leaf_count(field.ty))),
            _ => 1,
        }
    }

    /// Visits the scalars, resources and objects that a value consists of: fields and elements in
    /// order, and a matrix row by row whatever its orientation. An enum is its underlying scalar.
    pub fn for_each_leaf(&self, id: TypeId, visit: &mut impl FnMut(TypeId)) {
        match self[id] {
            Type::Void => {}
            Type::Array(element, length) => {
                (0..length.unwrap_or(0)).for_each(|_| self.for_each_leaf(element, visit));
            }
            Type::Struct(_) => {
                self.fields(id).iter().for_each(|field| self.for_each_leaf(field.ty, visit))
            }
            _ => {
                let leaf = self.scalar(id).map_or(id, TypeId::scalar);
                (0..self.leaf_count(id)).for_each(|_| visit(leaf));
            }
        }
    }

    /// Whether the type, or any field or element within it, passes `test`.
    pub fn contains(&self, id: TypeId, test: &impl Fn(&Type) -> bool) -> bool {
        test(&self[id])
            || match self[id] {
                Type::Array(element, _) => self.contains(element, test),
                _ => self.fields(id).iter().any(|field| self.contains(field.ty, test)),
            }
    }

    pub fn contains_resource(&self, id: TypeId) -> bool {
        self.contains(id, &|ty| matches!(ty, Type::Resource(_)))
    }

    /// Whether every leaf is a number.
    pub fn is_numeric(&self, id: TypeId) -> bool {
        !self.contains(id, &|ty| {
            matches!(ty, Type::Void | Type::String | Type::Resource(_) | Type::Object(_))
        })
    }
}
