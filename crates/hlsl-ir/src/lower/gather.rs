//! Chooses among values by an index that is only known at run time.

use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::op::Op;
use crate::{Kind, Predicate, Space, Type, Value};

/// So few values are cheaper to select among than to put in memory.
pub(super) const MAX_SELECTED: usize = 4;

/// The lists of values that have been copied to memory.
#[derive(Default)]
pub(super) struct Spills {
    /// The array, and a value that is available wherever the array is known to be filled.
    arrays: FxHashMap<Vec<Value>, (Value, Value)>,
    pub count: u32,
}

impl Lowerer<'_> {
    /// Any of the choices will do for an index outside them.
    pub(super) fn gather(&mut self, choices: &[Value], index: Value) -> Value {
        let last = choices.len() - 1;
        if let Some(bits) = self.b.known_bits(index) {
            return choices[last.min(bits as usize)];
        }
        if choices.iter().all(|&choice| choice == choices[0]) {
            return choices[0];
        }
        if let Some(loaded) = self.load_strided(choices, index) {
            return loaded;
        }
        let is_table = choices.iter().all(|&choice| self.b.known_bits(choice).is_some());
        match self.b.ty(choices[0]) {
            Type::Scalar(_) if is_table && choices.len() > 2 => {
                self.load_from_table(choices, index)
            }
            Type::Scalar(prim) if choices.len() > MAX_SELECTED && !self.are_inputs(choices) => {
                let array = self.spill(choices);
                let pointer = self.element_address(array, index);
                self.load_scalar(pointer, prim)
            }
            _ => self.select_among(choices, index),
        }
    }

    /// Inputs must stay recognisable for `EvaluateAttributeAtSample` and its kin.
    fn are_inputs(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| matches!(self.b.kind(value), Kind::Op(Op::LoadInput, _)))
    }

    pub(super) fn select_among(&mut self, choices: &[Value], index: Value) -> Value {
        (1..).zip(&choices[1..]).fold(choices[0], |others, (number, &choice)| {
            let number = self.b.u32(number);
            let is_chosen = self.b.compare(Predicate::Eq, index, number);
            self.b.select(is_chosen, choice, others)
        })
    }

    pub(super) fn load_from_table(&mut self, constants: &[Value], index: Value) -> Value {
        let prim = self.b.prim(constants[0]);
        let bits = constants.iter().map(|&constant| self.b.bits(constant).unwrap_or(0));
        let key = (prim, bits.collect());
        let table = self.tables.get(&key).copied().unwrap_or_else(|| {
            let table = self.add_array(Space::Constant, prim, constants.len() as u32);
            self.module.variables[table].initializer = key.1.clone();
            self.tables.insert(key, table);
            table
        });
        let table = self.address_of(table);
        let pointer = self.element_address(table, index);
        self.load_scalar(pointer, prim)
    }

    /// The table that the value was loaded from, if any.
    pub(super) fn table_of(&self, value: Value) -> Option<Value> {
        let pointer = (self.b.kind(value) == Kind::Load).then(|| self.b.operands(value)[0])?;
        matches!(self.b.ty(pointer), Type::Pointer(_, Space::Constant))
            .then(|| self.b.operands(pointer)[0])
    }

    /// An array that holds the values, filled in the outermost block that has them all.
    fn spill(&mut self, values: &[Value]) -> Value {
        if let Some(&(array, witness)) = self.state.spills.arrays.get(values)
            && self.b.is_available(witness)
        {
            return array;
        }
        let depth = self.b.depth();
        let array = self.add_array(Space::Local, self.b.prim(values[0]), values.len() as u32);
        let array = self.address_of(array);
        let needed = values.iter().map(|&value| self.b.depth_of(value)).max();
        self.b.set_depth(needed.map_or(depth, |needed| needed.min(depth)));
        let mut witness = array;
        for (index, &value) in (0..).zip(values) {
            let index = self.b.u32(index);
            witness = self.element_address(array, index);
            self.store_scalar(witness, value);
        }
        self.b.set_depth(depth);
        self.state.spills.count += 1;
        self.state.spills.arrays.insert(values.to_vec(), (array, witness));
        array
    }
}
