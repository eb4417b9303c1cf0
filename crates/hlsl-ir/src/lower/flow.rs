//! Turns assignments into SSA form.
//!
//! Each scalar of a variable has a *slot* that holds its current value. A journal of the slots that
//! change lets a branch be undone, and tells a jump which slots may need a phi at its target, so
//! the work follows the number of changes and not the number of variables.

use hlsl_sema::hir::BranchHint;
use smallvec::SmallVec;

use super::{Leaves, Lowerer};
use crate::{Block, Control, Label, Value};

#[derive(Default)]
pub(super) struct Flow {
    pub slots: Vec<Value>,
    /// The serial of the target within which each slot was last journalled or was made.
    stamps: Vec<u32>,
    journal: Vec<Change>,
    targets: Vec<Target>,
    serial: u32,
    last_serial: u32,
    /// While edges are merged, each slot's row among the changed ones, counted from one.
    rows: Vec<u32>,
}

struct Change {
    slot: u32,
    value: Value,
    stamp: u32,
}

/// An open construct, by its place among those that are open.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TargetId(u32);

struct Target {
    label: Label,
    outer_serial: u32,
    /// The lengths of the journal, the slots and the columns when it was opened.
    journal: usize,
    slots: usize,
    columns: usize,
    edges: u32,
    /// Each slot that differs on an edge, with the edge and its value there.
    changes: SmallVec<[(u32, u32, Value); 4]>,
    /// What the construct gives as an expression, edge after edge.
    results: Leaves,
}

impl Flow {
    pub fn add_slots(&mut self, value: Value, count: u32) -> u32 {
        let first = self.slots.len();
        self.slots.resize(first + count as usize, value);
        self.stamps.resize(first + count as usize, self.serial);
        first as u32
    }

    pub fn set(&mut self, slot: u32, value: Value) {
        let index = slot as usize;
        if self.slots[index] == value {
            return;
        }
        if self.stamps[index] != self.serial {
            self.journal.push(Change { slot, value: self.slots[index], stamp: self.stamps[index] });
            self.stamps[index] = self.serial;
        }
        self.slots[index] = value;
    }

    /// Whether the slot has changed since the innermost target was opened.
    pub fn has_changed(&self, slot: u32) -> bool {
        self.stamps[slot as usize] == self.serial
    }
}

impl Lowerer<'_> {
    pub(super) fn open_target(&mut self) -> TargetId {
        let flow = &mut self.state.flow;
        flow.targets.push(Target {
            label: self.b.new_label(),
            outer_serial: flow.serial,
            journal: flow.journal.len(),
            slots: flow.slots.len(),
            columns: self.state.columns.len(),
            edges: 0,
            changes: SmallVec::new(),
            results: Leaves::new(),
        });
        flow.last_serial += 1;
        flow.serial = flow.last_serial;
        TargetId(flow.targets.len() as u32 - 1)
    }

    /// Whether a jump from here would be the target's only one.
    pub(super) fn is_at(&self, target: TargetId) -> bool {
        self.b.is_at(self.state.flow.targets[target.0 as usize].label)
    }

    pub(super) fn has_jumps(&self, target: TargetId) -> bool {
        self.state.flow.targets[target.0 as usize].edges > 0
    }

    /// Jumps to the end of the target, if control can get here.
    pub(super) fn leave(&mut self, target: TargetId, results: &[Value]) {
        if !self.b.is_reachable() {
            return;
        }
        let Flow { targets, journal, slots, .. } = &mut self.state.flow;
        let target = &mut targets[target.0 as usize];
        for change in &journal[target.journal..] {
            if (change.slot as usize) < target.slots {
                target.changes.push((change.slot, target.edges, slots[change.slot as usize]));
            }
        }
        target.results.extend_from_slice(results);
        target.edges += 1;
        self.b.jump(target.label);
    }

    /// Puts the variables back as they were when the innermost target was opened.
    fn rewind(&mut self) {
        let flow = &mut self.state.flow;
        let target = flow.targets.last().expect("a target is open");
        for Change { slot, value, stamp } in flow.journal.drain(target.journal..).rev() {
            flow.slots[slot as usize] = value;
            flow.stamps[slot as usize] = stamp;
        }
        flow.slots.truncate(target.slots);
        flow.stamps.truncate(target.slots);
        self.state.columns.truncate(target.columns);
    }

    /// Builds one of the blocks of the innermost target's construct.
    pub(super) fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        self.b.open_block();
        fill(self);
        self.rewind();
        self.b.close_block()
    }

    /// Ends the innermost target, which is the construct `control`, or else a scope whose body has
    /// ended. Gives its results, or nothing if control cannot get past it.
    pub(super) fn close_target(&mut self, control: Option<Control>) -> Leaves {
        self.rewind();
        let flow = &mut self.state.flow;
        let target = flow.targets.pop().expect("a target is open");
        flow.serial = target.outer_serial;
        let control = control.or_else(|| self.b.close_scope(target.label));
        let Some(control) = control else {
            target.changes.iter().for_each(|&(slot, _, value)| flow.set(slot, value));
            return target.results;
        };

        // A row for each result and each changed slot, with a value for each edge.
        let edges = target.edges as usize;
        let width = target.results.len().checked_div(edges).unwrap_or(0);
        let mut table = SmallVec::<[Value; 32]>::new();
        for result in 0..width {
            table.extend(target.results[result..].iter().copied().step_by(width));
        }
        let mut changed = SmallVec::<[u32; 16]>::new();
        flow.rows.resize(flow.rows.len().max(target.slots), 0);
        for (slot, edge, value) in target.changes {
            let row = &mut flow.rows[slot as usize];
            if *row == 0 {
                changed.push(slot);
                *row = changed.len() as u32;
                table.extend(std::iter::repeat_n(flow.slots[slot as usize], edges));
            }
            table[(width + *row as usize - 1) * edges + edge as usize] = value;
        }
        let merged = self.b.add_construct(control, target.label, &mut table);
        for (&slot, &value) in changed.iter().zip(&merged[width..]) {
            flow.rows[slot as usize] = 0;
            flow.set(slot, value);
        }
        merged[..width].into()
    }

    /// Runs `body` in a scope that it may leave early.
    pub(super) fn scope(&mut self, body: impl FnOnce(&mut Self, TargetId)) -> Leaves {
        let target = self.open_target();
        body(self, target);
        self.leave(target, &[]);
        self.close_target(None)
    }

    /// Runs `look` and forgets all that it built and assigned.
    pub(super) fn tentatively<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let mut found = None;
        self.open_target();
        self.block(|this| found = Some(look(this)));
        self.close_target(None);
        found.expect("the block was built")
    }

    /// `arm` is given whether the condition holds, and gives the arm's results.
    pub(super) fn branch(
        &mut self,
        condition: Value,
        hint: Option<BranchHint>,
        mut arm: impl FnMut(&mut Self, bool) -> Leaves,
    ) -> Leaves {
        if let Some(holds) = self.b.truth(condition) {
            return arm(self, holds);
        }
        let target = self.open_target();
        let arms = [true, false].map(|holds| {
            self.block(|this| {
                let results = arm(this, holds);
                this.leave(target, &results);
            })
        });
        self.close_target(Some(Control::If { condition, arms, hint }))
    }

    pub(super) fn if_then(&mut self, condition: Value, mut then: impl FnMut(&mut Self)) {
        self.branch(condition, None, |this, holds| {
            if holds {
                then(this);
            }
            Leaves::new()
        });
    }
}
