//! If-conversion: a branch whose arms are short and harmless becomes selections.

use hlsl_sema::hir::BranchHint;

use smallvec::SmallVec;

use super::{Builder, Merged};
use crate::ir::{Construct, Control, Exit, Kind, Label, Node, Value};
use crate::op::{Effect, Op};

/// The work that is worth doing needlessly to save a branch.
const BUDGET: u32 = 8;

/// The same under `[flatten]`.
const HINTED_BUDGET: u32 = 64;

/// What a division or a transcendental function costs, where an addition costs one.
const SLOW: u32 = 4;

/// A construct as straight code.
#[derive(Default)]
struct Flat {
    insts: SmallVec<[Value; 16]>,
    cost: u32,
    budget: u32,
    /// For each edge but the last, the condition and the value of it that take it.
    conditions: SmallVec<[(Value, bool); 2]>,
}

impl Builder {
    /// Takes an `if`, or a scope that only plain `if`s leave early.
    pub(super) fn flatten(
        &mut self,
        control: &Control,
        label: Label,
        table: &[Value],
    ) -> Option<Merged> {
        let mut flat = Flat::default();
        match *control {
            Control::If { condition, ref arms, hint } => {
                flat.budget = self.budget(hint)?;
                flat.conditions.push((condition, true));
                for (edge, arm) in (0..).zip(arms) {
                    self.add_arm(&mut flat, &arm.nodes)?;
                    (arm.exit == Exit::Jump { label, edge }).then_some(())?;
                }
            }
            Control::Scope(ref body) => {
                flat.budget = self.budget(None)?;
                for node in &body.nodes {
                    match node {
                        Node::Inst(_) => self.add_arm(&mut flat, std::slice::from_ref(node))?,
                        Node::Construct(inner) => self.add_early_exit(&mut flat, inner, label)?,
                    }
                }
                let edge = flat.conditions.len() as u32;
                (body.exit == Exit::Jump { label, edge }).then_some(())?;
            }
            Control::Switch { .. } | Control::Loop { .. } => return None,
        }
        let block = &mut self.open[self.cursor];
        for &value in &flat.insts {
            self.homes[value.0 as usize] = block.region;
            block.nodes.push(Node::Inst(value));
        }
        let choose = |incoming: &[Value]| {
            let earlier = flat.conditions.iter().zip(incoming).rev();
            earlier.fold(incoming[flat.conditions.len()], |later, (&(condition, holds), &value)| {
                let (yes, no) = if holds { (value, later) } else { (later, value) };
                self.select(condition, yes, no)
            })
        };
        Some(table.chunks(flat.conditions.len() + 1).map(choose).collect())
    }

    fn budget(&self, hint: Option<BranchHint>) -> Option<u32> {
        match hint {
            Some(BranchHint::Branch) => None,
            _ if !self.flattens => None,
            Some(BranchHint::Flatten) => Some(HINTED_BUDGET),
            None => Some(BUDGET),
        }
    }

    fn add_early_exit(&self, flat: &mut Flat, construct: &Construct, scope: Label) -> Option<()> {
        let Control::If { condition, ref arms, hint } = construct.control else { return None };
        flat.budget = flat.budget.max(self.budget(hint)?);
        let leaves = Exit::Jump { label: scope, edge: flat.conditions.len() as u32 };
        let stays = Exit::Jump { label: construct.label, edge: 0 };
        let holds = arms[0].exit == leaves;
        let exits = [usize::from(!holds), usize::from(holds)].map(|arm| arms[arm].exit);
        (exits == [leaves, stays] && construct.phis.is_empty()).then_some(())?;
        flat.conditions.push((condition, holds));
        flat.cost += 1;
        arms.iter().try_for_each(|arm| self.add_arm(flat, &arm.nodes))
    }

    fn add_arm(&self, flat: &mut Flat, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            let Node::Inst(value) = *node else { return None };
            flat.cost += self.speculation_cost(value)?;
            flat.insts.push(value);
            (flat.cost <= flat.budget).then_some(())?;
        }
        Some(())
    }

    /// `None` if the instruction must not run unless its branch is taken.
    fn speculation_cost(&self, value: Value) -> Option<u32> {
        use Op::*;
        let operands = self.operands(value);
        match self.kind(value) {
            Kind::Binary(op) if op.is_integer_division() => {
                self.int_value(operands[1]).filter(|&divisor| divisor > 0).map(|_| SLOW)
            }
            Kind::Binary(crate::BinaryOp::FDiv | crate::BinaryOp::FRem) => Some(SLOW),
            Kind::Binary(_) | Kind::Compare(_) | Kind::Cast(_) | Kind::Select => Some(1),
            Kind::Extract(_) | Kind::NonUniform => Some(0),
            // A buffer that only an untaken branch reads need not be bound.
            Kind::Op(CBufferLoadLegacy | GetDimensions | Texture2DMsGetSamplePosition, _) => None,
            Kind::Op(op, _) if op.effect() != Effect::Pure || op.is_convergent() => None,
            Kind::Op(op, _) if (Cos..=Rsqrt).contains(&op) && op != Frc => Some(SLOW),
            Kind::Op(op, _) if (FAbs..=Dot4).contains(&op) => Some(1),
            Kind::Op(LegacyF16ToF32 | LegacyF32ToF16, _) => Some(1),
            _ => None,
        }
    }
}
