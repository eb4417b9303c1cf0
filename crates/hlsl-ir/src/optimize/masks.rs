//! Makes each load from a raw or structured buffer ask only for the numbers that are used.

use rustc_hash::FxHashMap;

use crate::op::{Op, Prim};
use crate::{Function, Inst, Kind, Value};

/// The operand of `RawBufferLoad` that has a bit for each number.
const MASK: usize = 3;
const STATUS: u32 = 4;

pub fn narrow(function: &mut Function) {
    let mut loads = Vec::<(Value, u64)>::new();
    let mut places = FxHashMap::default();
    function.for_each_inst(|value| match function[value].kind {
        Kind::Op(Op::RawBufferLoad, _) => {
            places.insert(value, loads.len());
            loads.push((value, 0));
        }
        Kind::Extract(index) if !loads.is_empty() => {
            if let Some(&place) = places.get(&function.operands(value)[0]) {
                // A mask has no gaps, and the status covers all that the source asked for.
                loads[place].1 |= (2 << index.min(STATUS - 1)) - 1;
            }
        }
        _ => {}
    });
    for (load, used) in loads {
        let old = function.operands(load)[MASK];
        if let Some(mask) = function.constant(old).filter(|mask| mask & !used != 0) {
            let narrow =
                Inst { kind: Kind::Constant(mask & used), ty: Prim::I8.into(), ..function[old] };
            function.operands_mut(load)[MASK] = function.push(narrow);
        }
    }
}
