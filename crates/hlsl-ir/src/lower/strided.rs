//! Choosing among values that were read from evenly spaced places is reading from a computed
//! place. So a copy of an array in a buffer, or among the inputs, is indexed where it came from.

use super::gather::MAX_SELECTED;
use super::{Leaves, Lowerer};
use crate::op::Op;
use crate::{BinaryOp, Kind, Value};

/// Loads that differ in one operand, which grows by `stride` from each to the next.
struct Strided {
    first: Value,
    field: Option<u32>,
    operand: usize,
    stride: u32,
}

impl Lowerer<'_> {
    /// Also finds scalars that were packed two or four to a row.
    pub(super) fn load_strided(&mut self, choices: &[Value], index: Value) -> Option<Value> {
        let mut periods =
            [1, 2, 4].into_iter().filter(|&period| period == 1 || choices.len() > MAX_SELECTED);
        let runs: Vec<_> = periods.find_map(|period| {
            let run = |first: usize| self.strided(choices[first..].iter().copied().step_by(period));
            (0..period).map(run).collect()
        })?;
        let period = runs.len() as u64;
        let steps = self.b.with_constant(BinaryOp::UDiv, index, period);
        let loaded: Leaves = runs.iter().map(|run| self.load_at_step(run, steps)).collect();
        let within = self.b.with_constant(BinaryOp::URem, index, period);
        Some(self.select_among(&loaded, within))
    }

    fn load_at_step(&mut self, run: &Strided, steps: Value) -> Value {
        let mut operands: Leaves = self.b.operands(run.first).into();
        let distance = self.b.with_constant(BinaryOp::Mul, steps, run.stride.into());
        operands[run.operand] = self.b.binary(BinaryOp::Add, operands[run.operand], distance);
        let load = self.b.build(self.b.kind(run.first), self.b.ty(run.first), &operands);
        run.field.map_or(load, |field| self.b.extract(load, field))
    }

    fn strided(&self, mut values: impl Iterator<Item = Value>) -> Option<Strided> {
        let (first, field) = self.as_load(values.next()?);
        let (kind, own) = (self.b.kind(first), self.b.operands(first));
        let places = match kind {
            Kind::Op(Op::LoadInput | Op::CBufferLoadLegacy, _) => 1..2,
            Kind::Op(Op::RawBufferLoad, _) if self.b.is_read_only(own[0]) => 1..3,
            _ => return None,
        };
        let mut found = None;
        for (steps, value) in (1u32..).zip(values) {
            let (load, other_field) = self.as_load(value);
            (self.b.kind(load) == kind && other_field == field).then_some(())?;
            let operands = self.b.operands(load);
            let mut differing = (0..own.len()).filter(|&at| own[at] != operands[at]);
            let operand =
                differing.next().filter(|at| places.contains(at) && differing.next().is_none())?;
            let [(base, start), (other_base, end)] =
                [own, operands].map(|it| self.as_sum(it[operand]));
            let distance = end.wrapping_sub(start);
            let (at, stride) = *found.get_or_insert((operand, distance));
            (base == other_base && at == operand && distance == stride.wrapping_mul(steps))
                .then_some(())?;
        }
        found.map(|(operand, stride)| Strided { first, field, operand, stride })
    }

    fn as_load(&self, value: Value) -> (Value, Option<u32>) {
        match self.b.kind(value) {
            Kind::Extract(field) => (self.b.operands(value)[0], Some(field)),
            _ => (value, None),
        }
    }

    /// An integer's variable part and its constant part.
    fn as_sum(&self, value: Value) -> (Option<Value>, u32) {
        match (self.b.kind(value), self.b.operands(value)) {
            (Kind::Constant(bits), _) => (None, bits as u32),
            (Kind::Binary(BinaryOp::Add), &[base, added])
                if let Some(bits) = self.b.bits(added) =>
            {
                (Some(base), bits as u32)
            }
            _ => (Some(value), 0),
        }
    }
}
