//! Reads and writes places.

use hlsl_sema::interface::{BitField, Packing};
use hlsl_sema::types::{Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::objects::{extract_bits, insert_bits};
use super::place::{BufferAddress, Dynamic, Lanes, Place, Root, Target};
use super::variable::{Position, Storage};
use super::{Leaves, Lowerer, MAX_FUNCTION_SIZE};
use crate::{BinaryOp, Kind, Predicate, Space, Value};

impl Lowerer<'_> {
    pub(super) fn read(&mut self, place: &Place) -> Leaves {
        let depth = self.b.depth();
        // What was put off is read where the source read it, so that later reads can share it.
        if let Some(outer) = place.depth.map(|outer| outer as usize).filter(|&outer| outer < depth)
            && self.can_read_at(place, outer)
        {
            self.b.set_depth(outer);
        }
        let values = match &place.lanes {
            Some(lanes) => self.read_lanes(place, lanes),
            None => self.read_whole(place),
        };
        self.b.set_depth(depth);
        values
    }

    fn can_read_at(&self, place: &Place, depth: usize) -> bool {
        let is_there = |value: Value| self.b.depth_of(value) <= depth;
        place.lanes.as_ref().is_none_or(|lanes| lanes.choice.is_none())
            && match &place.root {
                Root::Uniform(uniform) => uniform.values().all(is_there),
                Root::Buffer(address) => {
                    [address.handle, address.index].into_iter().chain(address.offset).all(is_there)
                }
                _ => false,
            }
    }

    fn read_whole(&mut self, place: &Place) -> Leaves {
        let ty = place.whole;
        if let Some(bits) = place.bits
            && let Some(unit) = unit_of(place, bits)
        {
            let (unit, scalar) = (self.read_whole(&unit)[0], self.scalar_of(ty));
            return smallvec![extract_bits(&mut self.b, unit, bits, scalar)];
        }
        match &place.root {
            &Root::Variable { column, position } => self.read_variable(ty, column, position),
            Root::Nowhere => self.placeholder(ty),
            Root::OutOfBounds => {
                let mut values = self.placeholder(ty);
                for value in &mut values {
                    *value = self.b.build(Kind::OutOfBounds, self.b.ty(*value), &[]);
                }
                values
            }
            Root::Values(values) => self.read_among(values, place),
            Root::Texel(texel) => {
                let values = self.load_texel(texel);
                self.read_among(&values, place)
            }
            _ if self.is_too_large(ty) => Leaves::new(),
            Root::Buffer(address) => self.load_buffer(address, ty),
            _ if self.is_divided(place) => {
                let mut values = Leaves::new();
                self.for_each_part(place, |this, part| values.extend(this.read_whole(&part)));
                values
            }
            Root::Uniform(uniform) => self.read_uniform(uniform, ty),
            Root::Pointer(pointer) => self.read_pointer(pointer, ty),
            &Root::Port(address) => {
                let leaves = place.leaf..place.leaf + self.flats.of(ty).leaves;
                leaves.map(|leaf| self.load_port(address, leaf, &place.dynamics)).collect()
            }
        }
    }

    /// Whether the place is read and written a field or an element at a time.
    fn is_divided(&self, place: &Place) -> bool {
        match place.root {
            Root::Port(address) => address.vertex.is_none() && self.elements(place.whole).is_some(),
            _ => matches!(self.types[place.whole], Type::Struct(_) | Type::Array(..)),
        }
    }

    pub(super) fn is_too_large(&mut self, ty: TypeId) -> bool {
        let is_large = self.flats.of(ty).leaves as usize > MAX_FUNCTION_SIZE;
        if is_large {
            self.state.statements += MAX_FUNCTION_SIZE;
        }
        is_large
    }

    fn for_each_part(&mut self, place: &Place, mut visit: impl FnMut(&mut Self, Place)) {
        let length = self.elements(place.whole).map(|(_, length)| length);
        if length == Some(None) {
            return self.error("an unbounded array cannot be copied");
        }
        let count = length.flatten().unwrap_or(self.types.fields(place.whole).len() as u32);
        for index in 0..count {
            let mut part = place.clone();
            if length.is_some() {
                let index = self.b.u32(index);
                self.enter_element(&mut part, index);
            } else {
                self.enter_field(&mut part, index);
            }
            visit(self, part);
        }
    }

    fn read_among(&mut self, values: &[Value], place: &Place) -> Leaves {
        let leaves = place.leaf..place.leaf + self.flats.of(place.whole).leaves;
        if values.is_empty() {
            return self.placeholder(place.whole);
        }
        if place.dynamics.is_empty() {
            return values[leaves.start as usize..leaves.end as usize].into();
        }
        let (offsets, index) = self.offsets(&place.dynamics);
        let choose = |leaf| {
            let choices = offsets.iter().map(|offset| values[(leaf + offset) as usize]);
            self.gather(&choices.collect::<Leaves>(), index)
        };
        leaves.map(choose).collect()
    }

    /// Each leaf offset that the indices can give, and the index of the one that they do.
    fn offsets(&mut self, dynamics: &[Dynamic]) -> (Vec<u32>, Value) {
        let (mut offsets, mut position) = (vec![0], Position::default());
        for &Dynamic { index, stride, count } in dynamics {
            let inner = |&outer: &u32| (0..count).map(move |step| outer + step * stride);
            offsets = offsets.iter().flat_map(inner).collect();
            let first = self.first_of(position, count);
            position = self.advanced(first, index);
        }
        (offsets, self.position_value(position))
    }

    fn read_lanes(&mut self, place: &Place, lanes: &Lanes) -> Leaves {
        let width = usize::from(lanes.width);
        // One load of a vector in a buffer serves all its components.
        let is_shared =
            matches!((&place.root, self.types[place.whole]), (Root::Buffer(_), Type::Vector(..)));
        if self.has_addresses(place) && (lanes.choice.is_some() || width == 1 && !is_shared) {
            return (0..width).map(|lane| self.at_lane(place, lanes, lane, None)).collect();
        }
        let all: SmallVec<[Value; 16]> = if let Root::Variable { column, position } = place.root {
            let read = |&lane| self.read_cell(column + u32::from(lane), position);
            lanes.table.iter().map(read).collect()
        } else {
            let whole = self.read_whole(place);
            lanes.table.iter().map(|&lane| whole[usize::from(lane)]).collect()
        };
        let Some(choice) = lanes.choice else { return Leaves::from_slice(&all) };
        let choose = |lane: usize| {
            let choices: Leaves = all[lane..].iter().copied().step_by(width).collect();
            self.gather(&choices, choice)
        };
        (0..width).map(choose).collect()
    }

    /// Whether each component of the place has an address that can be computed.
    fn has_addresses(&self, place: &Place) -> bool {
        place.bits.is_none()
            && match place.root {
                Root::Buffer(_) | Root::Pointer(_) => true,
                Root::Variable { column, .. } => matches!(
                    self.state.columns[column as usize].storage,
                    Storage::Memory { is_interleaved: true, .. }
                ),
                _ => false,
            }
    }

    /// Reads one component of a place that has addresses, or writes `value` to it.
    fn at_lane(
        &mut self,
        place: &Place,
        lanes: &Lanes,
        lane: usize,
        value: Option<Value>,
    ) -> Value {
        let scalar = self.scalar_of(place.whole);
        let ty = TypeId::scalar(scalar);
        match (self.lane_target(place, lanes, lane), value) {
            (Some(Target::Memory(pointer)), None) => {
                return self.load_scalar(pointer, super::prim(scalar));
            }
            (Some(Target::Buffer(address)), None) => return self.load_buffer(&address, ty)[0],
            (Some(Target::Memory(pointer)), Some(value)) => self.store_scalar(pointer, value),
            (Some(Target::Buffer(address)), Some(value)) => {
                self.store_buffer(&address, ty, &[value])
            }
            _ => unreachable!("the place has addresses"),
        }
        value.expect("a read has returned")
    }

    fn lane_target(&mut self, place: &Place, lanes: &Lanes, lane: usize) -> Option<Target> {
        let (_, columns) = self.types.shape(place.whole)?;
        let size = self.types.scalar(place.whole)?.size();
        let (down, across) =
            self.resources.layouts.component_strides(place.whole, Packing::Natural);
        let bytes =
            |lane: u8| u32::from(lane / columns) * down + u32::from(lane % columns) * across;
        let candidates = lanes.table[lane..].iter().copied().step_by(lanes.width.into());
        match place.root {
            Root::Variable { column, position } => {
                let lane = self.chosen(candidates.map(u32::from).collect(), lanes.choice);
                self.cell_address(column, position, Some(lane)).map(Target::Memory)
            }
            Root::Buffer(mut address) => {
                let bytes = self.chosen(candidates.map(bytes).collect(), lanes.choice);
                self.move_address(&mut address, bytes);
                Some(Target::Buffer(address))
            }
            Root::Pointer(ref pointer) => {
                let numbers = candidates.map(|lane| bytes(lane) / size).collect();
                let number = self.chosen(numbers, lanes.choice);
                Some(Target::Memory(self.component_address(pointer, place.whole, number)))
            }
            Root::Texel(ref texel) => Some(Target::Texel((**texel).clone())),
            _ => None,
        }
    }

    /// `numbers[choice]`
    fn chosen(&mut self, numbers: SmallVec<[u32; 16]>, choice: Option<Value>) -> Value {
        let (Some(choice), &[first, second, ..]) = (choice, &numbers[..]) else {
            return self.b.u32(numbers[0]);
        };
        let step = second.wrapping_sub(first);
        if numbers.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step) {
            let steps = self.b.with_constant(BinaryOp::Mul, choice, step.into());
            return self.b.with_constant(BinaryOp::Add, steps, first.into());
        }
        let constants: Leaves = numbers.iter().map(|&number| self.b.u32(number)).collect();
        self.gather(&constants, choice)
    }

    /// Where a scalar place is, if other threads can see it.
    pub(super) fn target(&mut self, place: &Place) -> Option<Target> {
        let only = Lanes { table: smallvec![0], width: 1, choice: None };
        if place.bits.is_some() || self.types.leaf_count(place.ty) != 1 {
            return None;
        }
        let target = self.lane_target(place, place.lanes.as_ref().unwrap_or(&only), 0)?;
        let is_private = matches!(target, Target::Memory(pointer)
            if !matches!(self.b.ty(pointer), crate::Type::Pointer(_, Space::GroupShared)));
        (!is_private).then_some(target)
    }

    pub(super) fn write_converted(&mut self, place: &Place, values: &[Value], from: TypeId) {
        let values = self.convert(values.into(), from, self.types.plain(place.ty));
        self.write(place, &values);
    }

    pub(super) fn write(&mut self, place: &Place, values: &[Value]) {
        match &place.lanes {
            Some(lanes) if place.bits.is_none() => self.write_lanes(place, lanes, values),
            _ => self.write_whole(place, values),
        }
    }

    fn write_whole(&mut self, place: &Place, values: &[Value]) {
        let ty = place.whole;
        if let Some(bits) = place.bits {
            let Some(unit) = unit_of(place, bits) else {
                let value = self.wrapped(values[0], self.scalar_of(ty), bits.width);
                return self.write_whole(&Place { bits: None, ..place.clone() }, &[value]);
            };
            let old = self.read_whole(&unit)[0];
            let new = insert_bits(&mut self.b, old, bits, values[0]);
            return self.write_whole(&unit, &[new]);
        }
        match &place.root {
            &Root::Variable { column, position } => {
                self.write_variable(ty, column, position, values)
            }
            Root::Buffer(address) if !place.is_frozen => self.store_buffer(address, ty, values),
            Root::Buffer(_) | Root::Uniform(_) => self.error("this is read-only"),
            Root::Values(_) | Root::Nowhere => {}
            Root::OutOfBounds => drop(self.b.build(Kind::OutOfBounds, crate::Type::Void, &[])),
            Root::Pointer(_) | Root::Port(_) if self.is_divided(place) => {
                let mut rest = values;
                self.for_each_part(place, |this, part| {
                    let count = rest.len().min(this.flats.of(part.whole).leaves as usize);
                    this.write_whole(&part, &rest[..count]);
                    rest = &rest[count..];
                });
            }
            Root::Pointer(pointer) => self.write_pointer(pointer, ty, values),
            Root::Texel(_) | Root::Port(_) => {
                let leaves: Vec<_> = (place.leaf..).take(values.len()).collect();
                self.write_leaves(place, &leaves, &place.dynamics, values);
            }
        }
    }

    /// Writes some leaves of a texel or a port.
    fn write_leaves(
        &mut self,
        place: &Place,
        leaves: &[u32],
        dynamics: &[Dynamic],
        values: &[Value],
    ) {
        let texel = match place.root {
            Root::Port(address) => return self.store_port(address, leaves, dynamics, values),
            Root::Texel(ref texel) => texel,
            _ => unreachable!("other places are not addressed by leaf"),
        };
        let count = texel.ty.contained.map_or(0, |element| self.flats.of(element).leaves);
        if dynamics.is_empty() && leaves.iter().copied().eq(0..count) {
            return self.store_texel(texel, values);
        }
        let mut all = self.load_texel(texel);
        let (offsets, index) = self.offsets(dynamics);
        for (choice, offset) in (0..).zip(offsets) {
            let choice = self.b.u32(choice);
            let is_chosen = self.b.compare(Predicate::Eq, index, choice);
            for (leaf, &value) in leaves.iter().zip(values) {
                let old = &mut all[(leaf + offset) as usize];
                *old = self.b.select(is_chosen, value, *old);
            }
        }
        self.store_texel(texel, &all);
    }

    fn write_lanes(&mut self, place: &Place, lanes: &Lanes, values: &[Value]) {
        let rows = lanes.table.chunks(lanes.width.into());
        match (&place.root, lanes.choice) {
            (&Root::Variable { column, position }, None) => {
                for (&lane, &value) in lanes.table.iter().zip(values) {
                    self.write_cell(column + u32::from(lane), position, value);
                }
            }
            (&Root::Buffer(address), None) if self.is_run(place, lanes) => {
                self.write_run_of_lanes(address, place, lanes, values);
            }
            _ if self.has_addresses(place) && !place.is_frozen => {
                for (lane, &value) in values.iter().enumerate() {
                    self.at_lane(place, lanes, lane, Some(value));
                }
            }
            (&Root::Variable { column, position }, Some(choice)) => {
                for (number, row) in (0..).zip(rows) {
                    let number = self.b.u32(number);
                    let is_chosen = self.b.compare(Predicate::Eq, choice, number);
                    for (&lane, &value) in row.iter().zip(values) {
                        let old = self.read_cell(column + u32::from(lane), position);
                        let new = self.b.select(is_chosen, value, old);
                        self.write_cell(column + u32::from(lane), position, new);
                    }
                }
            }
            (Root::Texel(_) | Root::Port(_), choice) => {
                for (number, row) in (0..).zip(rows) {
                    let leaves: Vec<_> = row.iter().map(|&it| place.leaf + u32::from(it)).collect();
                    let number = self.b.u32(number);
                    let is_chosen = self.b.compare(Predicate::Eq, choice.unwrap_or(number), number);
                    self.if_then(is_chosen, |this| {
                        this.write_leaves(place, &leaves, &place.dynamics, values);
                    });
                }
            }
            _ => self.write_whole(place, values),
        }
    }

    /// Whether the lanes are neighbours in a vector that can be written.
    fn is_run(&self, place: &Place, lanes: &Lanes) -> bool {
        matches!(self.types[place.whole], Type::Vector(..))
            && !place.is_frozen
            && lanes.table.windows(2).all(|pair| pair[0] + 1 == pair[1])
    }

    fn write_run_of_lanes(
        &mut self,
        mut address: BufferAddress,
        place: &Place,
        lanes: &Lanes,
        values: &[Value],
    ) {
        let scalar = self.scalar_of(place.whole);
        let bytes = self.b.u32(u32::from(lanes.table[0]) * scalar.size());
        self.move_address(&mut address, bytes);
        self.store_buffer(&address, TypeId::vector(scalar, lanes.width), values);
    }
}

/// The integer that holds a bit-field, unless the place keeps each field apart.
fn unit_of(place: &Place, bits: BitField) -> Option<Place> {
    let ty = TypeId::scalar(bits.unit);
    matches!(place.root, Root::Uniform(_) | Root::Buffer(_) | Root::Pointer(_)).then(|| Place {
        whole: ty,
        ty,
        bits: None,
        lanes: None,
        ..place.clone()
    })
}
