//! Marks each handle whose index is computed from a `NonUniformResourceIndex`.

use cranelift_entity::EntitySet;

use crate::op::{Effect, Lanes};
use crate::{Function, Kind, Type};

pub fn mark_handles(function: &mut Function) {
    if !function.insts.iter().any(|inst| matches!(inst.kind, Kind::NonUniform)) {
        return;
    }
    let mut all = Vec::new();
    function.for_each_inst(|value| all.push(value));
    let mut varying = EntitySet::new();
    // Only phis and memory can carry the mark backwards, and call for another round.
    let mut is_unfinished = true;
    while std::mem::take(&mut is_unfinished) {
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
            is_unfinished |= marked.is_some_and(|marked| varying.insert(marked) && marked != value);
        }
        let mut phis = all
            .iter()
            .filter(|&&it| matches!(function[it].kind, Kind::Phi) && !varying.contains(it));
        is_unfinished |=
            phis.any(|&phi| function.operands(phi).iter().any(|&it| varying.contains(it)));
    }
    for value in all.into_iter().filter(|&value| varying.contains(value)) {
        if let Kind::Handle { non_uniform, .. } | Kind::HeapHandle { non_uniform, .. } =
            &mut function[value].kind
        {
            *non_uniform = true;
        }
    }
}
