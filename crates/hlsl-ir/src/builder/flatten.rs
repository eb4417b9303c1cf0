//! If-conversion: a branch whose arms are short and harmless becomes selections.

use hlsl_sema::hir::BranchHint;

use super::{Builder, Merged};
use crate::ir::{Control, Exit, Kind, Label, Node, Value};
use crate::op::{Effect, Op};

/// The work that is worth doing needlessly to save a branch.
const BUDGET: u32 = 8;

/// The same under `[flatten]`.
const HINTED_BUDGET: u32 = 64;

/// What a division or a transcendental function costs, where an addition costs one.
const SLOW: u32 = 4;

impl Builder {
    pub(super) fn flatten(
        &mut self,
        control: &mut Control,
        label: Label,
        table: &[Value],
    ) -> Option<Merged> {
        let Control::If { condition, arms, hint } = control else { return None };
        let budget = match hint {
            Some(BranchHint::Branch) => return None,
            _ if !self.flattens => 0,
            Some(BranchHint::Flatten) => HINTED_BUDGET,
            None => BUDGET,
        };
        let mut cost = 0;
        for (edge, arm) in (0..).zip(arms.iter()) {
            if arm.exit != (Exit::Jump { label, edge }) {
                return None;
            }
            for node in &arm.nodes {
                let Node::Inst(value) = *node else { return None };
                cost += self.speculation_cost(value)?;
                if cost > budget {
                    return None;
                }
            }
        }
        let block = &mut self.open[self.cursor];
        block.left.retain(|&other| other != label);
        for node in arms.iter_mut().flat_map(|arm| arm.nodes.drain(..)) {
            if let Node::Inst(value) = node {
                self.homes[value] = block.region;
            }
            block.nodes.push(node);
        }
        Some(table.chunks(2).map(|pair| self.select(*condition, pair[0], pair[1])).collect())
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
