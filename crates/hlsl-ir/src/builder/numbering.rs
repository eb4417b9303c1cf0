//! The table of value numbering: it finds the latest instruction that is equal to a wanted one.
//!
//! Every instruction passes through it, so it holds only a hash and a value for each, and leaves
//! comparing to the function that already stores them.

use crate::ir::{Function, Kind, Type, Value};

#[derive(Clone, Copy)]
struct Entry {
    /// Zero marks a free entry.
    hash: u32,
    epoch: u32,
    value: Value,
}

/// Open addressing with linear probing. The length is a power of two.
pub(super) struct Numbering {
    entries: Vec<Entry>,
    count: usize,
}

/// Where a wanted instruction is, or belongs.
pub(super) struct Probe {
    pub found: Option<Value>,
    index: usize,
    hash: u32,
    epoch: u32,
}

fn hash(kind: Kind, ty: Type, operands: &[Value], epoch: u32) -> u32 {
    /// The golden ratio's fraction, which spreads consecutive numbers well.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let detail = match kind {
        Kind::Constant(bits) => bits ^ bits >> 32,
        Kind::Binary(op) => op as u64,
        Kind::Compare(predicate) => 64 + predicate as u64,
        Kind::Op(op, _) => 128 + op as u64,
        Kind::Extract(index) | Kind::Parameter(index) => index.into(),
        Kind::Variable(id) => id.as_u32().into(),
        Kind::Handle { resource, .. } => resource.as_u32().into(),
        _ => 0,
    };
    let prim = if let Type::Scalar(prim) = ty { prim as u64 } else { 0 };
    let mut state = (detail ^ prim << 32 ^ u64::from(epoch) << 36).wrapping_mul(SPREAD);
    for operand in operands {
        state = (state.rotate_left(32) ^ operand.0 as u64).wrapping_mul(SPREAD);
    }
    (state >> 32) as u32 | 1
}

impl Numbering {
    pub fn with_capacity(capacity: usize) -> Self {
        let free = Entry { hash: 0, epoch: 0, value: Value(0) };
        Self { entries: vec![free; (2 * capacity).next_power_of_two().max(2)], count: 0 }
    }

    fn start(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.entries.len() as u64) >> 32) as usize
    }

    pub fn find(
        &self,
        function: &Function,
        kind: Kind,
        ty: Type,
        operands: &[Value],
        epoch: u32,
    ) -> Probe {
        let hash = hash(kind, ty, operands, epoch);
        let (entries, mut index) = (self.entries.as_slice(), self.start(hash));
        loop {
            let entry = entries[index];
            let is_equal = entry.hash == hash
                && entry.epoch == epoch
                && function[entry.value].kind == kind
                && function[entry.value].ty == ty
                && function.operands(entry.value) == operands;
            if is_equal || entry.hash == 0 {
                return Probe {
                    found: if is_equal { Some(entry.value) } else { None },
                    index,
                    hash,
                    epoch,
                };
            }
            index = (index + 1) & (entries.len() - 1);
        }
    }

    /// Nothing else may have been inserted since the probe.
    pub fn insert(&mut self, Probe { found, index, hash, epoch }: Probe, value: Value) {
        self.entries[index] = Entry { hash, epoch, value };
        self.count += usize::from(found.is_none());
        if 2 * self.count > self.entries.len() {
            self.grow();
        }
    }

    fn grow(&mut self) {
        let mut larger = Self { count: self.count, ..Self::with_capacity(2 * self.entries.len()) };
        for entry in self.entries.iter().filter(|entry| entry.hash != 0) {
            let mut index = larger.start(entry.hash);
            while larger.entries[index].hash != 0 {
                index = (index + 1) & (larger.entries.len() - 1);
            }
            larger.entries[index] = *entry;
        }
        *self = larger;
    }
}
