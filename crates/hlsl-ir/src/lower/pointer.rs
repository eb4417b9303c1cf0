//! Memory whose layout others can see: payloads, hit attributes and a library's parameters.

use hlsl_sema::Stage;
use hlsl_sema::hir::ExprId;
use hlsl_sema::interface::Packing;
use hlsl_sema::types::{self, StructId, TypeId};
use smallvec::SmallVec;

use super::intrinsics::transpose;
use super::place::{Place, Root};
use super::variable::stored;
use super::{Leaves, Lowerer, prim};
use crate::op::Prim;
use crate::{Cast, Kind, Shape, ShapeId, Space, Type, Value, Variable};

#[derive(Clone)]
pub(super) struct Pointer {
    pub base: Value,
    /// The indices of fields and elements that lead from the base.
    pub path: SmallVec<[Value; 4]>,
}

impl Pointer {
    pub fn new(base: Value) -> Self {
        Self { base, path: SmallVec::new() }
    }
}

/// A place's contents in memory, for an operation or a call that takes their address.
pub(super) struct Loan {
    pub pointer: Value,
    /// The place, if the memory is a copy of it.
    owner: Option<Place>,
}

impl Lowerer<'_> {
    /// A matrix is an array of its numbers, and bit-fields are the integers that hold them.
    pub(super) fn shape(&mut self, ty: TypeId) -> ShapeId {
        let scalar = Shape::Scalar(self.types.scalar(ty).map_or(Prim::I32, |it| stored(prim(it))));
        let shape = match (self.types[ty], scalar) {
            (types::Type::Vector(_, length), Shape::Scalar(prim)) => Shape::Vector(prim, length),
            (types::Type::Matrix { rows, columns, .. }, scalar) => {
                Shape::Array(self.module.shapes.intern(scalar), (rows * columns).into())
            }
            (types::Type::Array(element, length), _) => {
                Shape::Array(self.shape(element), length.unwrap_or(0))
            }
            (types::Type::Struct(id), _) => {
                let fields = self.types.fields(ty).iter().zip(self.starts_member(id));
                let members: Vec<_> = fields.filter(|pair| pair.1).map(|pair| pair.0.ty).collect();
                let fields = members.into_iter().map(|member| self.shape(member)).collect();
                Shape::Struct { source: ty, fields }
            }
            (_, scalar) => scalar,
        };
        self.module.shapes.intern(shape)
    }

    /// Whether each field has a member of the struct's shape that no earlier field is in.
    fn starts_member(&self, id: StructId) -> impl Iterator<Item = bool> {
        let fields = self.resources.layouts.of_struct(id, Packing::Natural).fields.iter();
        fields.map(|field| field.bits.is_none_or(|bits| bits.shift == 0 && bits.width > 0))
    }

    pub(super) fn enter_member(&mut self, pointer: &mut Pointer, id: StructId, field: u32) {
        let members = self.starts_member(id).take(field as usize + 1).filter(|&starts| starts);
        let member = members.count().saturating_sub(1) as u32;
        pointer.path.push(self.b.u32(member));
    }

    fn address(&mut self, pointer: &Pointer, component: Option<Value>) -> Value {
        let Type::Pointer(mut shape, space) = self.b.ty(pointer.base) else {
            unreachable!("{} is not an address", pointer.base)
        };
        let mut operands = Leaves::from_elem(pointer.base, 1);
        for index in pointer.path.iter().copied().chain(component) {
            operands.push(index);
            shape = match self.module.shapes[shape] {
                Shape::Struct { ref fields, .. } => {
                    fields[self.b.bits(index).unwrap_or(0) as usize]
                }
                Shape::Array(element, _) => element,
                Shape::Vector(prim, _) | Shape::Scalar(prim) => {
                    self.module.shapes.intern(Shape::Scalar(prim))
                }
            };
        }
        match operands[..] {
            [base] => base,
            _ => self.b.build(Kind::Address, Type::Pointer(shape, space), &operands),
        }
    }

    /// `number` counts the components of a vector or matrix in the order of memory.
    pub(super) fn component_address(
        &mut self,
        pointer: &Pointer,
        ty: TypeId,
        number: Value,
    ) -> Value {
        let is_many =
            matches!(self.types[ty], types::Type::Vector(..) | types::Type::Matrix { .. });
        self.address(pointer, is_many.then_some(number))
    }

    /// Whether it is loaded and stored as one value, which only a library may do.
    fn is_moved_whole(&self, ty: TypeId) -> bool {
        let is_library = self.stage == Stage::Library || self.stage.is_ray_tracing();
        is_library && matches!(self.types[ty], types::Type::Vector(..))
    }

    /// Reads a scalar, vector or matrix.
    pub(super) fn read_pointer(&mut self, pointer: &Pointer, ty: TypeId) -> Leaves {
        let Some(scalar) = self.types.scalar(ty) else {
            self.error("a resource or an object cannot be passed out of this function");
            return self.placeholder(ty);
        };
        let (prim, numbers) = (prim(scalar), 0..self.types.leaf_count(ty) as u32);
        if self.is_moved_whole(ty) {
            let (address, shape) = (self.address(pointer, None), self.shape(ty));
            let vector = self.b.load(address, Type::Composite(shape));
            let component = |number| {
                let value = self.b.build(Kind::Extract(number), stored(prim).into(), &[vector]);
                if prim == Prim::I1 { self.b.is_nonzero(value) } else { value }
            };
            return numbers.map(component).collect();
        }
        let load = |number| {
            let number = self.b.u32(number);
            let address = self.component_address(pointer, ty, number);
            self.load_scalar(address, prim)
        };
        let values: Leaves = numbers.map(load).collect();
        match self.types[ty] {
            types::Type::Matrix { rows, row_major: false, .. } => transpose(&values, rows.into()),
            _ => values,
        }
    }

    pub(super) fn write_pointer(&mut self, pointer: &Pointer, ty: TypeId, values: &[Value]) {
        let Some(scalar) = self.types.scalar(ty) else {
            return self.error("a resource or an object cannot be passed out of this function");
        };
        if self.is_moved_whole(ty) && !values.iter().all(|&value| self.b.is_uninitialized(value)) {
            let widen = |&value: &Value| self.b.cast(Cast::ZExt, value, stored(prim(scalar)));
            let values: Leaves = values.iter().map(widen).collect();
            let (address, shape) = (self.address(pointer, None), self.shape(ty));
            let vector = self.b.build(Kind::Compose, Type::Composite(shape), &values);
            self.b.store(address, vector);
            return;
        }
        let values = match self.types[ty] {
            types::Type::Matrix { columns, row_major: false, .. } => {
                transpose(values, columns.into())
            }
            _ => values.into(),
        };
        for (number, value) in (0..).zip(values) {
            let number = self.b.u32(number);
            let address = self.component_address(pointer, ty, number);
            self.store_scalar(address, value);
        }
    }

    /// The address of a new local variable.
    pub(super) fn allocate(&mut self, shape: ShapeId) -> Value {
        let variable =
            Variable { space: Space::Local, shape, source: None, initializer: Vec::new() };
        let id = self.module.variables.push(variable);
        self.address_of(id)
    }

    pub(super) fn lend(&mut self, argument: ExprId) -> Loan {
        let place = self.place(argument);
        if let Root::Pointer(pointer) = &place.root
            && (pointer.path.is_empty() || self.stage == Stage::Amplification)
        {
            return Loan { pointer: self.address(pointer, None), owner: None };
        }
        let (shape, values) = (self.shape(place.ty), self.read(&place));
        let pointer = self.allocate(shape);
        self.write(&Place::pointer(place.ty, pointer), &values);
        Loan { pointer, owner: Some(place) }
    }

    pub(super) fn give_back(&mut self, loan: Loan) {
        if let Some(owner) = loan.owner {
            let values = self.read(&Place::pointer(owner.ty, loan.pointer));
            self.write(&owner, &values);
        }
    }
}
