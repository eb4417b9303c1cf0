//! Marks each handle whose index is computed from a `NonUniformResourceIndex`.

use cranelift_entity::EntitySet;

use crate::op::{Effect, Lanes};
use crate::{Function, Kind, Type};

pub fn mark_handles(function: &mut Function) {
    if !function.insts.values().any(|inst| inst.kind == Kind::NonUniform) {
        return;
    }
    let mut all = Vec::new();
    function.for_each_inst(|value| all.push(value));
    let mut varying = EntitySet::new();
    // Only loops and memory carry the mark backwards, so a round or two is enough.
    let mut has_spread = true;
    while std::mem::take(&mut has_spread) {
        for &value in &all {
            let operands = function.operands(value);
            let is_fed = || operands.iter().any(|&operand| varying.contains(operand));
            let marked = match function[value].kind {
                Kind::NonUniform => Some(value),
                Kind::Store => {
                    varying.contains(operands[1]).then(|| function.root_pointer(operands[0]))
                }
                Kind::Op(op, _) if op.effect() != Effect::Pure || op.info().lanes != Lanes::Own => {
                    None
                }
                // What is read from a resource is the program's to mark again.
                Kind::Op(..) if operands.iter().any(|&it| function[it].ty == Type::Handle) => None,
                _ => is_fed().then_some(value),
            };
            has_spread |= marked.is_some_and(|marked| varying.insert(marked));
        }
    }
    for value in all.into_iter().filter(|&value| varying.contains(value)) {
        if let Kind::Handle { non_uniform, .. } | Kind::HeapHandle { non_uniform, .. } =
            &mut function.insts[value].kind
        {
            *non_uniform = true;
        }
    }
}
