//! Variables that cannot be SSA values, and how they are laid out.

use cranelift_entity::{PrimaryMap, entity_impl};
use hlsl_sema::hir;
use hlsl_sema::types::TypeId;
use rustc_hash::FxHashMap;

use crate::op::Prim;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);
entity_impl!(VariableId, "variable");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShapeId(u32);
entity_impl!(ShapeId, "shape");

#[derive(Clone, Debug)]
pub struct Variable {
    pub space: Space,
    pub shape: ShapeId,
    /// The global that it holds, or holds a part of.
    pub source: Option<hir::GlobalId>,
    /// The bits of each element of a scalar or an array of scalars. Empty where there is none.
    pub initializer: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// An `alloca` of the one function that names it, or what a parameter points to.
    Local,
    /// An internal global that each invocation has its own copy of.
    Static,
    /// An internal constant.
    Constant,
    /// A global in address space 3.
    GroupShared,
}

/// An LLVM type in memory. A `bool` is stored as `I32`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar(Prim),
    Vector(Prim, u8),
    Array(ShapeId, u32),
    /// Named after its source, which is a struct, or a matrix that crosses a library call.
    Struct {
        source: TypeId,
        fields: Vec<ShapeId>,
    },
}

/// Interned shapes. A shape's parts come before it.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    shapes: PrimaryMap<ShapeId, Shape>,
    ids: FxHashMap<Shape, ShapeId>,
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id]
    }
}

impl Shapes {
    pub fn intern(&mut self, shape: Shape) -> ShapeId {
        *self.ids.entry(shape).or_insert_with_key(|shape| self.shapes.push(shape.clone()))
    }
}
