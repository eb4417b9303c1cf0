//! Settles the values that were never written. A number may be anything; a resource may not.

use hlsl_syntax::Diagnostic;

use crate::{Function, Kind, Type, Value};

pub fn finish(function: &mut Function, errors: &mut Vec<Diagnostic>) {
    let mut handle = None;
    for (inst, number) in function.insts.iter_mut().zip(0..) {
        if matches!(inst.kind, Kind::Uninitialized) {
            inst.kind = Kind::Undef;
            handle = handle.or((inst.ty == Type::Handle).then_some(Value(number)));
        }
    }
    let Some(handle) = handle else { return };
    function.for_each_inst(|value| {
        if function[value].kind != Kind::Phi && function.operands(value).contains(&handle) {
            let message = "this uses a local resource that has not been given a global one";
            let error = Diagnostic::error(function[value].span, message);
            errors.extend((!errors.contains(&error)).then_some(error));
        }
    });
}
