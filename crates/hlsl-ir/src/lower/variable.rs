//! Variables, whose columns are held in slots or, where they must be indexed at run time or are
//! shared, in memory.

use std::ops::Range;

use hlsl_sema::hir::ExprId;
use hlsl_sema::types::{Type, TypeId};
use hlsl_syntax::Span;

use super::flat::ColumnType;
use super::gather::MAX_SELECTED;
use super::place::{Place, Root};
use super::{Leaves, Lowerer, MAX_FUNCTION_SIZE};
use crate::op::Prim;
use crate::{BinaryOp, Cast, Kind, Predicate, Shape, Space, Value, Variable, VariableId};

/// A longer array that changes gets memory without first trying to do without.
const MAX_SLOTS: u32 = 256;

/// How often a column is copied to memory for reading before it had better live there.
const MAX_SPILLS: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub ty: TypeId,
    pub span: Span,
    pub is_mutated: bool,
    pub precise: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub storage: Storage,
    pub ty: ColumnType,
    /// Its variable's declaration, and its place in the variable.
    pub origin: (Span, u32),
    spills: u8,
    /// Whether it is written only where it is declared.
    is_frozen: bool,
    /// A table of constants that it is known to equal.
    table: Option<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Storage {
    Slots(u32),
    /// If `is_interleaved`, the columns of a vector or matrix share the array.
    Memory {
        array: Value,
        is_interleaved: bool,
    },
}

/// An element's number within a column.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub constant: u32,
    pub dynamic: Option<Value>,
}

impl Column {
    pub fn new(storage: Storage, ty: ColumnType, origin: (Span, u32)) -> Self {
        Self { storage, ty, origin, spills: 0, is_frozen: false, table: None }
    }

    pub fn slots(&self) -> Range<u32> {
        match self.storage {
            Storage::Slots(first) => first..first + self.ty.length,
            Storage::Memory { .. } => 0..0,
        }
    }
}

/// The type that a scalar has in memory.
pub(super) fn stored(prim: Prim) -> Prim {
    if prim == Prim::I1 { Prim::I32 } else { prim }
}

impl Lowerer<'_> {
    /// A variable that starts as the value of an expression, or else uninitialised.
    pub(super) fn declare_as(&mut self, declaration: Declaration, value: Option<ExprId>) -> Place {
        match value {
            Some(value) if self.types.shape(declaration.ty).is_some() => {
                let values = self.value(value);
                self.declare_with(declaration, &values)
            }
            Some(value) => {
                let place = self.place(value);
                self.declare_from(declaration, place)
            }
            None => {
                let place = self.declare(declaration);
                self.allocate_ray_queries(&place);
                place
            }
        }
    }

    /// A variable that starts with a place's contents. If neither ever changes it is that place, so
    /// a large struct in a buffer costs only the fields that are read.
    pub(super) fn declare_from(&mut self, declaration: Declaration, mut source: Place) -> Place {
        let is_shared = match self.types[declaration.ty] {
            Type::Object(_) => matches!(source.root, Root::Port(_)),
            Type::Struct(_) | Type::Array(..) => {
                source.is_frozen && !declaration.is_mutated && !declaration.precise
            }
            _ => false,
        };
        if is_shared {
            source.depth.get_or_insert(self.b.depth() as u32);
            return source;
        }
        let values = self.read(&source);
        self.declare_with(declaration, &values)
    }

    pub(super) fn declare_with(&mut self, declaration: Declaration, values: &[Value]) -> Place {
        let flat = self.flats.of(declaration.ty);
        if flat.has_arrays {
            let place = self.declare(declaration);
            self.write(&place, values);
            return place;
        }
        let place = self.next_variable(declaration);
        for ((number, &column), &value) in (0..).zip(&flat.columns).zip(values) {
            let ty = ColumnType { precise: column.precise || declaration.precise, ..column };
            if ty.precise {
                self.b.mark_precise(value);
            }
            let storage = Storage::Slots(self.state.flow.add_slots(value, 1));
            self.state.columns.push(Column::new(storage, ty, (declaration.span, number)));
        }
        place
    }

    /// An uninitialised variable.
    pub(super) fn declare(&mut self, declaration: Declaration) -> Place {
        let flat = self.flats.of(declaration.ty);
        if self.state.flow.slots.len() + flat.leaves as usize > MAX_FUNCTION_SIZE {
            self.b.span = declaration.span;
            self.error(format!(
                "the variables in scope can hold at most {MAX_FUNCTION_SIZE} numbers"
            ));
            self.state.statements += MAX_FUNCTION_SIZE;
            return Place::new(Root::Nowhere, declaration.ty);
        }
        let place = self.next_variable(declaration);
        for (number, &column) in (0..).zip(&flat.columns) {
            let origin = (declaration.span, number);
            let ty = ColumnType { precise: column.precise || declaration.precise, ..column };
            let needs_memory = ty.length > 1
                && (ty.length > MAX_SLOTS && declaration.is_mutated
                    || self.lessons.in_memory.contains(&origin));
            let storage = match ty.ty {
                crate::Type::Scalar(prim) if needs_memory => {
                    let array = self.add_array(Space::Local, prim, ty.length);
                    Storage::Memory { array: self.address_of(array), is_interleaved: false }
                }
                _ => {
                    let start = self.b.uninitialized(ty.ty);
                    Storage::Slots(self.state.flow.add_slots(start, ty.length))
                }
            };
            let is_frozen = !declaration.is_mutated;
            self.state.columns.push(Column { is_frozen, ..Column::new(storage, ty, origin) });
        }
        place
    }

    pub(super) fn next_variable(&self, declaration: Declaration) -> Place {
        let column = self.state.columns.len() as u32;
        let root = Root::Variable { column, position: Position::default() };
        Place { is_frozen: !declaration.is_mutated, ..Place::new(root, declaration.ty) }
    }

    pub(super) fn temporary(&mut self, ty: TypeId, values: &[Value]) -> Place {
        let declaration = Declaration { ty, span: self.b.span, is_mutated: true, precise: false };
        self.declare_with(declaration, values)
    }

    pub(super) fn allocate_ray_queries(&mut self, place: &Place) {
        let Root::Variable { column: first, .. } = place.root else { return };
        for column in first..self.state.columns.len() as u32 {
            let ty = self.state.columns[column as usize].ty;
            let Some(flags) = ty.ray_query_flags else { continue };
            for constant in 0..ty.length {
                let query = self.new_ray_query(flags);
                self.write_cell(column, Position { constant, dynamic: None }, query);
            }
        }
    }

    /// An array of scalars, or a scalar where the length is one.
    pub(super) fn add_array(&mut self, space: Space, prim: Prim, length: u32) -> VariableId {
        let mut shape = self.module.shapes.intern(Shape::Scalar(stored(prim)));
        if length != 1 || space == Space::Constant {
            shape = self.module.shapes.intern(Shape::Array(shape, length));
        }
        self.module.variables.push(Variable { space, shape, source: None, initializer: Vec::new() })
    }

    pub(super) fn address_of(&mut self, id: VariableId) -> Value {
        let Variable { shape, space, .. } = self.module.variables[id];
        self.b.build(Kind::Variable(id), crate::Type::Pointer(shape, space), &[])
    }

    /// The address of an element of what [`Self::add_array`] made.
    pub(super) fn element_address(&mut self, array: Value, index: Value) -> Value {
        let crate::Type::Pointer(shape, space) = self.b.ty(array) else {
            unreachable!("{array} is not an address")
        };
        let Shape::Array(element, _) = self.module.shapes[shape] else { return array };
        self.b.build(Kind::Address, crate::Type::Pointer(element, space), &[array, index])
    }

    pub(super) fn load_scalar(&mut self, pointer: Value, prim: Prim) -> Value {
        let loaded = self.b.load(pointer, stored(prim).into());
        if prim == Prim::I1 { self.b.is_nonzero(loaded) } else { loaded }
    }

    pub(super) fn store_scalar(&mut self, pointer: Value, value: Value) {
        let value = self.b.cast(Cast::ZExt, value, stored(self.b.prim(value)));
        self.b.store(pointer, value);
    }

    pub(super) fn is_group_shared(&self, place: &Place) -> bool {
        let address = match &place.root {
            Root::Pointer(pointer) => pointer.base,
            Root::Variable { column, .. } => match self.state.columns.get(*column as usize) {
                Some(&Column { storage: Storage::Memory { array, .. }, .. }) => array,
                _ => return false,
            },
            _ => return false,
        };
        matches!(self.b.ty(address), crate::Type::Pointer(_, Space::GroupShared))
    }

    /// The position of the first of the `length` elements that `outer` holds.
    pub(super) fn first_of(&mut self, outer: Position, length: u32) -> Position {
        Position {
            constant: outer.constant.wrapping_mul(length),
            dynamic: outer.dynamic.map(|it| self.b.with_constant(BinaryOp::Mul, it, length.into())),
        }
    }

    pub(super) fn advanced(&mut self, start: Position, steps: Value) -> Position {
        match (self.b.known_bits(steps), start.dynamic) {
            (Some(bits), _) => {
                Position { constant: start.constant.wrapping_add(bits as u32), ..start }
            }
            (None, None) => Position { dynamic: Some(steps), ..start },
            (None, Some(other)) => {
                Position { dynamic: Some(self.b.binary(BinaryOp::Add, other, steps)), ..start }
            }
        }
    }

    pub(super) fn position_value(&mut self, position: Position) -> Value {
        match position.dynamic {
            Some(index) => self.b.with_constant(BinaryOp::Add, index, position.constant.into()),
            None => self.b.u32(position.constant),
        }
    }

    /// The address of a cell in memory, or of the one that is `lanes` columns further on in an
    /// interleaved array.
    pub(super) fn cell_address(
        &mut self,
        column: u32,
        mut position: Position,
        lanes: Option<Value>,
    ) -> Option<Value> {
        let Column { storage, ty, .. } = self.state.columns[column as usize];
        let Storage::Memory { array, is_interleaved } = storage else { return None };
        if is_interleaved {
            position = self.first_of(position, ty.lanes.into());
            position.constant += u32::from(ty.lane);
        }
        if let Some(lanes) = lanes {
            position = is_interleaved.then(|| self.advanced(position, lanes))?;
        }
        let index = self.position_value(position);
        Some(self.element_address(array, index))
    }

    pub(super) fn read_cell(&mut self, number: u32, position: Position) -> Value {
        let column = &self.state.columns[number as usize];
        if let (Storage::Slots(first), None) = (column.storage, position.dynamic) {
            return self.state.flow.slots[(first + position.constant) as usize];
        }
        let (Column { is_frozen, table, .. }, ty, slots) = (*column, column.ty.ty, column.slots());
        if let (Some(pointer), crate::Type::Scalar(prim)) =
            (self.cell_address(number, position, None), ty)
        {
            return self.load_scalar(pointer, prim);
        }
        let (index, spills) = (self.position_value(position), self.state.spills.count);
        if let (Some(table), crate::Type::Scalar(prim)) = (table, ty) {
            let pointer = self.element_address(table, index);
            return self.load_scalar(pointer, prim);
        }
        let choices = self.state.flow.slots[slots.start as usize..slots.end as usize].to_vec();
        let value = self.gather(&choices, index);
        let table = self
            .table_of(value)
            .filter(|_| is_frozen && choices.iter().all(|&it| self.b.bits(it).is_some()));
        let column = &mut self.state.columns[number as usize];
        column.table = table;
        column.spills = column.spills.saturating_add(u8::from(self.state.spills.count != spills));
        if column.spills > MAX_SPILLS {
            self.lessons.is_new |= self.lessons.in_memory.insert(column.origin);
        }
        value
    }

    pub(super) fn write_cell(&mut self, number: u32, position: Position, value: Value) {
        let column = &self.state.columns[number as usize];
        if column.ty.precise {
            self.b.mark_precise(value);
        }
        if let (Storage::Slots(first), None) = (column.storage, position.dynamic) {
            return self.state.flow.set(first + position.constant, value);
        }
        let column = *column;
        if let Some(pointer) = self.cell_address(number, position, None) {
            return self.store_scalar(pointer, value);
        }
        if column.ty.length as usize > MAX_SELECTED && column.ty.ty != crate::Type::Handle {
            self.lessons.is_new |= self.lessons.in_memory.insert(column.origin);
            // The attempt goes on only to learn more, for which the contents must be unknown.
            let unknown = self.b.carry(value);
            return column.slots().for_each(|slot| self.state.flow.set(slot, unknown));
        }
        let index = self.position_value(position);
        for (choice, slot) in (0..).zip(column.slots()) {
            let choice = self.b.u32(choice);
            let is_chosen = self.b.compare(Predicate::Eq, index, choice);
            let chosen = self.b.select(is_chosen, value, self.state.flow.slots[slot as usize]);
            self.state.flow.set(slot, chosen);
        }
    }

    /// Visits the column and position of each leaf of a part of a variable.
    fn for_each_cell(
        &mut self,
        ty: TypeId,
        column: u32,
        position: Position,
        visit: &mut impl FnMut(&mut Self, u32, Position),
    ) {
        let flat = self.flats.of(ty);
        match self.types[ty] {
            _ if !flat.has_arrays => {
                (column..column + flat.leaves).for_each(|column| visit(self, column, position));
            }
            Type::Array(element, length) => {
                let length = length.unwrap_or(0);
                let first = self.first_of(position, length);
                for index in 0..length {
                    let position = Position { constant: first.constant + index, ..first };
                    self.for_each_cell(element, column, position, visit);
                }
            }
            _ => {
                for (field, start) in self.types.fields(ty).iter().zip(&flat.fields) {
                    self.for_each_cell(field.ty, column + start.1, position, visit);
                }
            }
        }
    }

    pub(super) fn read_variable(&mut self, ty: TypeId, column: u32, position: Position) -> Leaves {
        let mut values = Leaves::new();
        if let Some((rows, columns)) = self.types.shape(ty) {
            for column in column..column + u32::from(rows * columns) {
                values.push(self.read_cell(column, position));
            }
            return values;
        }
        self.for_each_cell(ty, column, position, &mut |this, column, position| {
            values.push(this.read_cell(column, position));
        });
        values
    }

    pub(super) fn write_variable(
        &mut self,
        ty: TypeId,
        column: u32,
        position: Position,
        values: &[Value],
    ) {
        let mut values = values.iter();
        self.for_each_cell(ty, column, position, &mut |this, column, position| {
            values.next().into_iter().for_each(|&value| this.write_cell(column, position, value));
        });
    }
}
