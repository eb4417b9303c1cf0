//! Places: where a value is, worked out without reading it.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use hlsl_sema::hir::{ExprId, ExprKind};
use hlsl_sema::interface::{BitField, Packing};
use hlsl_sema::types::{Handle, Object, ResourceClass, Type, TypeId};
use hlsl_syntax::Diagnostic;
use smallvec::SmallVec;

use super::loops::Unrolling;
use super::pointer::Pointer;
use super::uniform::Uniform;
use super::variable::Position;
use super::{Leaves, Lowerer};
use crate::op::Prim;
use crate::{BinaryOp, Cast, Value};

#[derive(Clone)]
pub(super) struct Place {
    pub root: Root,
    /// The declared type of what the root locates.
    pub whole: TypeId,
    /// The type of the place, which differs from `whole` if there are lanes.
    pub ty: TypeId,
    /// Where `whole` starts within values, a texel or a port.
    pub leaf: u32,
    pub dynamics: SmallVec<[Dynamic; 1]>,
    pub lanes: Option<Lanes>,
    pub bits: Option<BitField>,
    /// Whether the contents never change.
    pub is_frozen: bool,
    /// The block in which the source read it, if the reading has been put off.
    pub depth: Option<u32>,
}

#[derive(Clone)]
pub(super) enum Root {
    Values(Leaves),
    Variable {
        column: u32,
        position: Position,
    },
    Uniform(Uniform),
    Buffer(BufferAddress),
    Texel(Rc<Texel>),
    Pointer(Pointer),
    Port(PortAddress),
    /// Outside its array. Using it is an error unless the code turns out to be dead.
    OutOfBounds,
    /// Stands in after an error.
    Nowhere,
}

/// An index, known at run time, that moves by `stride` leaves.
#[derive(Clone, Copy)]
pub(super) struct Dynamic {
    pub index: Value,
    pub stride: u32,
    pub count: u32,
}

/// Some components of a scalar, vector or matrix.
#[derive(Clone)]
pub(super) struct Lanes {
    /// A row of `width` components for each value that `choice` can have.
    pub table: SmallVec<[u8; 16]>,
    pub width: u8,
    pub choice: Option<Value>,
}

/// A place in a structured buffer, or without `offset` in a byte-address buffer.
#[derive(Clone, Copy)]
pub(super) struct BufferAddress {
    pub handle: Value,
    pub ty: Handle,
    pub index: Value,
    pub offset: Option<Value>,
}

#[derive(Clone)]
pub(super) struct Texel {
    pub handle: Value,
    pub ty: Handle,
    pub coordinates: Leaves,
    pub sample: Option<Value>,
}

#[derive(Clone, Copy)]
pub(super) struct PortAddress {
    pub parameter: u32,
    pub vertex: Option<Value>,
}

/// A scalar that an atomic operation can work on.
pub(super) enum Target {
    Memory(Value),
    Buffer(BufferAddress),
    Texel(Texel),
}

impl Place {
    pub fn new(root: Root, ty: TypeId) -> Self {
        Self {
            root,
            whole: ty,
            ty,
            leaf: 0,
            dynamics: SmallVec::new(),
            lanes: None,
            bits: None,
            is_frozen: false,
            depth: None,
        }
    }

    pub fn values(ty: TypeId, values: Leaves) -> Self {
        Self::new(Root::Values(values), ty)
    }

    pub fn pointer(ty: TypeId, base: Value) -> Self {
        Self::new(Root::Pointer(Pointer::new(base)), ty)
    }

    pub fn port(ty: TypeId, parameter: u32) -> Self {
        Self {
            is_frozen: true,
            ..Self::new(Root::Port(PortAddress { parameter, vertex: None }), ty)
        }
    }

    fn narrow(&mut self, ty: TypeId) {
        (self.whole, self.ty) = (ty, ty);
    }
}

impl Lowerer<'_> {
    /// An expression that is no place is evaluated, and gives a place that holds its value.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Local(local) => {
                let bound = self.state.locals.get(self.state.call.first_local + local.index());
                match bound {
                    Some(Some(place)) => place.clone(),
                    _ => Place::new(Root::Nowhere, expr.ty),
                }
            }
            ExprKind::Global(global) => self.global(global),
            ExprKind::Field(base, field) => {
                let mut place = self.place(base);
                self.enter_field(&mut place, field);
                place
            }
            ExprKind::Index(base, index) => {
                let mut place = self.place(base);
                let index = self.index(index);
                self.b.span = expr.span;
                match self.types.shape(place.ty) {
                    Some(_) => self.choose_lanes(&mut place, index, expr.ty),
                    None => self.enter_element(&mut place, index),
                }
                place
            }
            ExprKind::Swizzle(base, ref picks) => {
                let mut place = self.place(base);
                self.pick_lanes(&mut place, picks, expr.ty);
                place
            }
            ExprKind::Element { resource, coordinate, sample } => {
                self.resource_element(resource, coordinate, sample)
            }
            ExprKind::Contents(buffer) => self.contents(buffer),
            ExprKind::Call(function, ref arguments) => {
                self.b.span = expr.span;
                self.call(function, arguments)
            }
            ExprKind::Convert(source) if self.ty(source) == expr.ty => {
                let place = self.place(source);
                self.detached(place)
            }
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, yes, no),
            _ => Place::values(expr.ty, self.value(id)),
        }
    }

    /// A place with the same contents that nothing can write through.
    pub(super) fn detached(&mut self, place: Place) -> Place {
        match place.root {
            Root::Values(_) => place,
            _ if place.is_frozen => place,
            _ => Place::values(place.ty, self.read(&place)),
        }
    }

    fn index(&mut self, expr: ExprId) -> Value {
        let index = self.scalar(expr);
        let cast = if self.b.prim(index).bits() > 32 { Cast::Trunc } else { Cast::ZExt };
        self.b.cast(cast, index, Prim::I32)
    }

    fn resource_element(&mut self, resource: ExprId, at: ExprId, sample: Option<ExprId>) -> Place {
        let ty = *self.types.handle(self.ty(resource)).expect("only a resource has elements");
        let element = ty.contained.expect("the resource has a type of element");
        let (handle, coordinates) = (self.scalar(resource), self.value(at));
        let sample = sample.map(|sample| self.scalar(sample));
        if !ty.raw {
            let texel = Texel { handle, ty, coordinates, sample };
            return Place::new(Root::Texel(Rc::new(texel)), element);
        }
        let address =
            BufferAddress { handle, ty, index: coordinates[0], offset: Some(self.b.u32(0)) };
        let is_frozen = ty.class == ResourceClass::Srv;
        Place { is_frozen, ..Place::new(Root::Buffer(address), element) }
    }

    pub(super) fn enter_field(&mut self, place: &mut Place, index: u32) {
        let Type::Struct(id) = self.types[place.whole] else {
            unreachable!("only a struct has fields")
        };
        let (field, layouts) =
            (&self.types.structs[id].fields[index as usize], &self.resources.layouts);
        let layout = |packing| layouts.of_struct(id, packing).fields[index as usize];
        match &mut place.root {
            Root::Variable { column, .. } => {
                *column += self.flats.of(place.whole).fields[index as usize].1;
            }
            Root::Values(_) | Root::Texel(_) | Root::Port(_) => {
                place.leaf += self.flats.of(place.whole).fields[index as usize].0;
            }
            Root::Uniform(uniform) => uniform.enter_field(index, layout(Packing::Rows).offset),
            Root::Buffer(address) => {
                let bytes = self.b.u32(layout(Packing::Natural).offset);
                self.move_address(address, bytes);
            }
            Root::Pointer(pointer) => self.enter_member(pointer, id, index),
            Root::OutOfBounds | Root::Nowhere => {}
        }
        place.bits = field.bit_width.and_then(|_| layout(Packing::Natural).bits);
        place.narrow(field.ty);
    }

    pub(super) fn move_address(&mut self, address: &mut BufferAddress, bytes: Value) {
        let moved = address.offset.as_mut().unwrap_or(&mut address.index);
        *moved = self.b.binary(BinaryOp::Add, *moved, bytes);
    }

    /// The type and number of the elements of an array or a patch.
    pub(super) fn elements(&self, ty: TypeId) -> Option<(TypeId, Option<u32>)> {
        match self.types[ty] {
            Type::Array(element, length) => Some((element, length)),
            Type::Object(Object::InputPatch(point, count) | Object::OutputPatch(point, count)) => {
                Some((point, Some(count)))
            }
            _ => None,
        }
    }

    pub(super) fn enter_element(&mut self, place: &mut Place, index: Value) {
        let (element, length) = self.elements(place.whole).expect("only arrays have elements");
        let index = length.map_or(index, |length| self.bounded_index(place, index, length));
        let (constant, count) = (self.b.known_bits(index), length.unwrap_or(0));
        match &mut place.root {
            Root::Nowhere | Root::OutOfBounds => {}
            Root::Buffer(address) => {
                let stride = self.resources.layouts.stride(element, Packing::Natural);
                let bytes = self.b.with_constant(BinaryOp::Mul, index, stride.into());
                self.move_address(address, bytes);
            }
            Root::Uniform(uniform) => {
                self.enter_uniform_element(uniform, element, count, index);
            }

            Root::Port(address) if address.vertex.is_none() => address.vertex = Some(index),
            _ if matches!(self.types[place.whole], Type::Object(_)) => {
                self.error("a patch must be a parameter, and cannot be assigned or be a field");
                place.root = Root::Nowhere;
            }
            Root::Variable { position, .. } => {
                let first = self.first_of(*position, count);
                *position = self.advanced(first, index);
            }
            Root::Pointer(pointer) => pointer.path.push(index),
            _ => {
                let stride = self.flats.of(element).leaves;
                match constant {
                    Some(at) => place.leaf += at as u32 * stride,
                    None => place.dynamics.push(Dynamic { index, stride, count }),
                }
            }
        }
        place.narrow(element);
    }

    /// A constant index that is too large is undefined behaviour only if it runs, so the first element
    /// stands in. As in DXC, it is an error in what the host supplies, and in a local under `[unroll]`.
    fn bounded_index(&mut self, place: &mut Place, index: Value, length: u32) -> Value {
        let is_vector = self.types.shape(place.ty).is_some();
        let Some(at) = self.b.known_bits(index).filter(|&at| at >= length.into()) else {
            return index;
        };
        let is_own = is_vector || matches!(place.root, Root::Variable { .. } | Root::Values(_));
        match self.state.unrolling {
            _ if matches!(place.root, Root::Buffer(_)) && !is_vector => return index,
            Unrolling::ByChoice => {}
            reason if is_own && reason == Unrolling::No || self.is_group_shared(place) => {
                let message =
                    format!("the index {} is outside `{}`", at as i32, self.types.name(place.ty));
                self.report(Diagnostic::warning(self.b.span, message).in_group("array-bounds"));
            }
            _ => place.root = Root::OutOfBounds,
        }
        self.b.u32(0)
    }

    fn take_lanes(&self, place: &mut Place) -> Lanes {
        place.lanes.take().unwrap_or_else(|| {
            let width = self.types.leaf_count(place.whole) as u8;
            Lanes { table: (0..width).collect(), width, choice: None }
        })
    }

    fn pick_lanes(&mut self, place: &mut Place, picks: &[u8], ty: TypeId) {
        let (width, choice) = (picks.len() as u8, place.lanes.as_ref().and_then(|it| it.choice));
        let table = match &place.lanes {
            None => SmallVec::from_slice(picks),
            Some(lanes) => {
                let rows = lanes.table.chunks(lanes.width.into());
                rows.flat_map(|row| picks.iter().map(|&pick| row[usize::from(pick)])).collect()
            }
        };
        (place.lanes, place.ty) = (Some(Lanes { table, width, choice }), ty);
    }

    /// Indexes a vector or a matrix.
    fn choose_lanes(&mut self, place: &mut Place, index: Value, ty: TypeId) {
        let width = self.types.leaf_count(ty) as u8;
        let count = self.types.leaf_count(place.ty) / u64::from(width);
        let index = self.bounded_index(place, index, count as u32);
        match self.b.known_bits(index) {
            Some(at) => {
                let picks: SmallVec<[u8; 4]> = (at as u8 * width..).take(width.into()).collect();
                self.pick_lanes(place, &picks, ty);
            }
            None => {
                let Lanes { table, choice, .. } = self.take_lanes(place);
                let choice = choice.map_or(index, |outer| {
                    let first = self.b.with_constant(BinaryOp::Mul, outer, count);
                    self.b.binary(BinaryOp::Add, first, index)
                });
                (place.lanes, place.ty) = (Some(Lanes { table, width, choice: Some(choice) }), ty);
            }
        }
    }
}
