//! Rules about control flow.

use cranelift_entity::{EntityRef, EntitySet};
use hlsl_ir::{Block, BlockId, Control, Exit, Graph, Label, Node};

use super::Checker;

impl Checker<'_> {
    /// Reports the loops that nothing leaves.
    pub(super) fn loops(&mut self, block: &Block) {
        for node in &block.nodes {
            let Node::Construct(construct) = node else { continue };
            match &construct.control {
                Control::Loop { body, span, .. }
                    if construct.edges == 0 && !can_leave(body, &mut Vec::new()) =>
                {
                    let message = "this loop never ends: it needs a `break` that can be reached";
                    self.error(*span, message);
                }
                control => control.blocks().for_each(|block| self.loops(block)),
            }
        }
    }
}

/// Whether control can go anywhere but to the labels in `inner` and those within the block.
fn can_leave(block: &Block, inner: &mut Vec<Label>) -> bool {
    for node in &block.nodes {
        let Node::Construct(construct) = node else { continue };
        inner.push(construct.label);
        let leaves = construct.control.blocks().any(|block| can_leave(block, inner));
        inner.pop();
        if leaves || construct.edges == 0 {
            return leaves;
        }
    }
    match block.exit {
        Exit::Jump { label, .. } => !inner.contains(&label),
        Exit::Repeat => false,
        Exit::Return(_) | Exit::Unreachable => true,
    }
}

/// The blocks that control can reach without entering `avoided`.
pub(super) fn reached_without(graph: &Graph, avoided: BlockId) -> EntitySet<BlockId> {
    let (mut reached, mut waiting) = (EntitySet::new(), vec![BlockId::new(0)]);
    while let Some(block) = waiting.pop() {
        if block != avoided && reached.insert(block) {
            waiting.extend(graph.blocks[block].terminator.successors());
        }
    }
    reached
}
