//! Checks the promises that every pass relies on:
//!
//! - a jump leads to an enclosing construct, whose edges are each taken once;
//! - only a loop's body repeats, and only the function's body returns;
//! - a phi has an operand for each edge;
//! - each value is placed once, and its definition dominates its uses;
//! - operands have the types that their instruction takes.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::op::{Prim, Slot};
use crate::{
    Block, BlockId, Cast, Control, Exit, Function, Graph, Kind, Label, Node, Shape, Shapes,
    Terminator, Type, Value,
};

type Outcome = Result<(), String>;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(fault()) }
}

/// The first fault, in words.
pub fn verify(function: &Function, shapes: &Shapes) -> Outcome {
    structure(function, &function.body, None, &mut Vec::new())?;
    let mut outcome = Ok(());
    function.for_each_inst(|value| {
        if outcome.is_ok() && !is_well_typed(function, shapes, value) {
            let types: Vec<_> =
                function.operands(value).iter().map(|&it| function[it].ty).collect();
            outcome = Err(format!("{value}, {:?}, cannot take {types:?}", function[value]));
        }
    });
    outcome?;
    dominance(function)
}

/// `open` has the enclosing labels, and which of their edges have been seen.
fn structure(
    function: &Function,
    block: &Block,
    parent: Option<&Control>,
    open: &mut Vec<(Label, Vec<bool>)>,
) -> Outcome {
    for (index, node) in block.nodes.iter().enumerate() {
        let Node::Construct(construct) = node else { continue };
        let (control, label, edges) =
            (&construct.control, construct.label, construct.edges as usize);
        open.push((label, vec![false; edges]));
        control.blocks().try_for_each(|inner| structure(function, inner, Some(control), open))?;
        let is_complete = open.pop().is_some_and(|(_, seen)| seen.iter().all(|&seen| seen));
        ensure(is_complete, || format!("{label} lacks an edge"))?;
        let is_last = index + 1 == block.nodes.len() && block.exit == Exit::Unreachable;
        ensure(edges > 0 || is_last, || format!("code follows {label}, which nothing leaves"))?;
        let carried = control.carried().iter().map(|&phi| (phi, 2));
        for (phi, count) in construct.phis.iter().map(|&phi| (phi, edges)).chain(carried) {
            let fits = function[phi].kind == Kind::Phi && function.operands(phi).len() == count;
            ensure(fits, || format!("{phi} is not a phi with {count} operands"))?;
        }
        if let Control::If { condition, .. } = *control {
            ensure(function[condition].ty == Prim::I1.into(), || {
                format!("{condition} is no bool")
            })?;
        }
    }
    match block.exit {
        Exit::Jump { label, edge } => {
            let target = open.iter_mut().rfind(|open| open.0 == label);
            let seen = target.and_then(|target| target.1.get_mut(edge as usize));
            let is_new = seen.is_some_and(|seen| !std::mem::replace(seen, true));
            ensure(is_new, || format!("edge {edge} to {label} is repeated or out of place"))
        }
        Exit::Repeat => {
            ensure(matches!(parent, Some(Control::Loop { .. })), || "no loop repeats".into())
        }
        Exit::Return(value) => {
            let ty = value.map_or(Type::Void, |value| function[value].ty);
            ensure(parent.is_none() && ty == function.result, || "a return does not fit".into())
        }
        Exit::Unreachable => Ok(()),
    }
}

fn is_well_typed(function: &Function, shapes: &Shapes, value: Value) -> bool {
    let ty = function[value].ty;
    let types: Vec<_> = function.operands(value).iter().map(|&it| function[it].ty).collect();
    let (boolean, index) = (Type::Scalar(Prim::I1), Type::Scalar(Prim::I32));
    let points_to = |shape, ty| match (&shapes[shape], ty) {
        (&Shape::Scalar(prim), _) => ty == prim.into(),
        _ => ty == Type::Composite(shape),
    };
    match (function[value].kind, &types[..]) {
        (Kind::Phi | Kind::NonUniform, _) => types.iter().all(|&it| it == ty),
        (Kind::Binary(op), &[left @ Type::Scalar(prim), right]) => {
            left == ty && right == ty && prim.is_float() == op.is_float()
        }
        (Kind::Compare(how), &[left @ Type::Scalar(prim), right]) => {
            left == right && ty == boolean && prim.is_float() == how.is_float()
        }
        (Kind::Cast(cast), &[Type::Scalar(from)]) => {
            matches!(ty, Type::Scalar(to) if converts(cast, from, to))
        }
        (Kind::Cast(Cast::Bitcast), [Type::Pointer(..)]) => matches!(ty, Type::Pointer(..)),
        (Kind::Select, _) => types == [boolean, ty, ty],
        (Kind::Op(op, overload), _) => {
            let fits = |(&slot, &ty): (&Slot, &Type)| match slot {
                Slot::Fixed(prim) => ty == prim.into(),
                Slot::Overload => Some(ty) == overload.map(Type::from),
                Slot::Handle => ty == Type::Handle,
                _ => true,
            };
            types.len() == op.operands().len() && op.operands().iter().zip(&types).all(fits)
        }
        (Kind::Extract(field), &[Type::Record(record, prim)]) => {
            ty == record.field(prim, field).into()
        }
        (Kind::Handle { .. } | Kind::HeapHandle { .. }, _) => types == [index],
        (Kind::Address, [Type::Pointer(..), indices @ ..]) => indices.iter().all(|&it| it == index),
        (Kind::Load, &[Type::Pointer(shape, _)]) => points_to(shape, ty),
        (
            Kind::Store | Kind::Atomic(_) | Kind::CompareExchange,
            [Type::Pointer(shape, _), rest @ ..],
        ) => rest.iter().all(|&it| points_to(*shape, it)),
        (Kind::Extract(_), [Type::Composite(_)]) => true,
        (Kind::Compose | Kind::Call(_) | Kind::OutOfBounds, _) => true,
        _ => false,
    }
}

fn converts(cast: Cast, from: Prim, to: Prim) -> bool {
    let (floats, order) = ((from.is_float(), to.is_float()), from.bits().cmp(&to.bits()));
    match cast {
        Cast::Trunc => floats == (false, false) && order.is_gt(),
        Cast::ZExt | Cast::SExt => floats == (false, false) && order.is_lt(),
        Cast::FpToUi | Cast::FpToSi => floats == (true, false),
        Cast::UiToFp | Cast::SiToFp => floats == (false, true),
        Cast::FpTrunc => floats == (true, true) && order.is_gt(),
        Cast::FpExt => floats == (true, true) && order.is_lt(),
        Cast::Bitcast => order.is_eq(),
    }
}

fn dominance(function: &Function) -> Outcome {
    let graph = Graph::new(function);
    // The blocks are in an order where only a loop's back edge leads to an earlier one.
    let mut parents = SecondaryMap::<BlockId, Option<BlockId>>::new();
    let mut homes = SecondaryMap::<Value, Option<(BlockId, usize)>>::new();
    for (id, block) in &graph.blocks {
        for next in block.terminator.successors().filter(|&next| next > id) {
            let (mut a, mut b) = (id, parents[next].unwrap_or(id));
            while a != b {
                (a, b) = (parents[a.max(b)].unwrap_or(BlockId::new(0)), a.min(b));
            }
            parents[next] = Some(a);
        }
        let values = block.phis.iter().map(|phi| phi.value).chain(block.insts.iter().copied());
        for (place, value) in values.enumerate() {
            let is_new = homes[value].replace((id, place)).is_none();
            ensure(is_new, || format!("{value} is placed twice"))?;
        }
    }
    let reaches = |value: Value, (mut block, place): (BlockId, usize)| {
        let holds = homes[value].map_or(!function[value].kind.is_placed(), |home| {
            let is_before = home.0 != block || home.1 < place;
            while block > home.0 {
                block = parents[block].unwrap_or(BlockId::new(0));
            }
            is_before && block == home.0
        });
        ensure(holds, || format!("{value} ({:?}) does not dominate a use", function[value].kind))
    };
    for (id, block) in &graph.blocks {
        let mut incoming = block.phis.iter().flat_map(|phi| &phi.incoming);
        incoming.try_for_each(|&(value, from)| reaches(value, (from, usize::MAX)))?;
        for (place, &value) in (block.phis.len()..).zip(&block.insts) {
            function.operands(value).iter().try_for_each(|&it| reaches(it, (id, place)))?;
        }
        if let Terminator::Branch { condition: value, .. }
        | Terminator::Switch { value, .. }
        | Terminator::Return(Some(value)) = block.terminator
        {
            reaches(value, (id, usize::MAX))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BinaryOp, Builder, Role};

    /// `[branch] if (c) x * x else x`, the product, and the phi.
    fn sample() -> (Function, Value, Value) {
        let mut b = Builder::new(Function::new(EntityRef::new(0), Role::Export), 0);
        let [condition, x] = [Prim::I1, Prim::F32].map(|prim| b.add_parameter(prim.into()));
        let (label, mut table) = (b.new_label(), [x; 2]);
        let arms = [true, false].map(|holds| {
            b.open_block();
            if holds {
                table[0] = b.binary(BinaryOp::FMul, x, x);
            }
            b.jump(label);
            b.close_block()
        });
        b.flattens = false;
        let phi =
            b.add_construct(Control::If { condition, arms, hint: None }, label, &mut table)[0];
        b.set_result(Prim::F32.into());
        b.return_value(Some(phi));
        (b.finish(), table[0], phi)
    }

    #[track_caller]
    fn check(fault: &str, damage: impl FnOnce(&mut Function, Value, Value)) {
        let (mut function, product, phi) = sample();
        assert_eq!(verify(&function, &Shapes::default()), Ok(()));
        damage(&mut function, product, phi);
        let found = verify(&function, &Shapes::default()).expect_err(fault);
        assert!(found.contains(fault), "{found}");
    }

    #[test]
    fn damage_is_found() {
        check("does not dominate", |function, product, _| {
            function.body.exit = Exit::Return(Some(product))
        });
        check("does not dominate", |function, _, phi| function.operands_mut(phi).reverse());
        check("cannot take", |function, product, _| {
            function[product].kind = Kind::Binary(BinaryOp::Mul)
        });
        check("placed twice", |function, product, _| function.body.nodes.push(Node::Inst(product)));
        check("not a phi with 2", |function, _, phi| function[phi].operand_count = 1);
        check("no loop repeats", |function, _, _| function.body.exit = Exit::Repeat);
        check("does not fit", |function, _, _| function.result = Type::Void);
    }
}
