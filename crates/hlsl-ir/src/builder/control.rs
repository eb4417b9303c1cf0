//! Opens and closes blocks, and keeps track of which values dominate the cursor.

use cranelift_entity::{PrimaryMap, entity_impl};

use super::{Builder, Merged};
use crate::ir::{Block, Construct, Control, Exit, Kind, Label, Node, Type, Value};

/// A stretch of code whose values stop being available together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Region(u32);
entity_impl!(Region);

const CLOSED: u32 = u32::MAX;

impl Region {
    pub(super) const EVERYWHERE: Self = Self(0);
    pub(super) const NOWHERE: Self = Self(1);

    /// The depths of the two regions above.
    pub(super) fn fixed() -> PrimaryMap<Self, u32> {
        [0, CLOSED].into_iter().collect()
    }
}

pub(super) struct OpenBlock {
    pub(super) nodes: Vec<Node>,
    pub(super) region: Region,
    exit: Option<Exit>,
    /// Where scopes have replaced its last nodes. One that a later scope took in is left out, so
    /// both fields ascend.
    wrapped: Vec<Mark>,
    /// How many there were when it was opened.
    wave_operations: u32,
}

/// A point in the building of an open block.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// How many scopes had been made in it.
    scopes: usize,
    nodes: usize,
}

impl OpenBlock {
    fn mark(&self) -> Mark {
        Mark {
            scopes: self.wrapped.last().map_or(0, |last| last.scopes + 1),
            nodes: self.nodes.len(),
        }
    }

    /// Takes the nodes since `mark` for a scope. If an inner scope has since taken in earlier ones,
    /// this one begins with that.
    fn take_since(&mut self, mark: Mark) -> Vec<Node> {
        let later = self.wrapped.partition_point(|scope| scope.scopes < mark.scopes);
        let start = self.wrapped.get(later).map_or(mark.nodes, |it| it.nodes.min(mark.nodes));
        let wrapped = Mark { nodes: start, ..self.mark() };
        self.wrapped.truncate(self.wrapped.partition_point(|scope| scope.nodes < start));
        self.wrapped.push(wrapped);
        self.nodes.split_off(start)
    }
}

/// The jumps to a label so far.
pub(super) struct Jumps {
    /// The open block that the label's construct will be added to.
    depth: usize,
    /// That block at the first jump.
    start: Mark,
    count: u32,
}

impl Builder {
    /// Whether control can get to the cursor. While it cannot, nothing is added.
    #[inline(always)]
    pub fn is_reachable(&self) -> bool {
        self.open[self.cursor].exit.is_none()
    }

    /// Whether `value` is known to dominate the cursor.
    pub fn is_available(&self, value: Value) -> bool {
        self.depths[self.homes[value.0 as usize]] <= self.cursor as u32
    }

    /// The outermost open block in which the value is available, if there is one.
    pub fn depth_of(&self, value: Value) -> usize {
        self.depths[self.homes[value.0 as usize]] as usize
    }

    /// Whether the open block at `depth`, or a construct in it, has a wave operation.
    pub fn has_wave_operation(&self, depth: usize) -> bool {
        self.wave_operations > self.open[depth].wave_operations
    }

    /// How many blocks are open around the one that gets new instructions.
    pub fn depth(&self) -> usize {
        self.cursor
    }

    /// Sends new instructions to the end of an enclosing block, which is just before the construct
    /// that is being built in it. They may use only values that are available there.
    pub fn set_depth(&mut self, depth: usize) {
        self.cursor = depth;
    }

    pub fn open_block(&mut self) {
        let exit = self.open.last().and_then(|outer| outer.exit).map(|_| Exit::Unreachable);
        self.cursor = self.open.len();
        let region = self.depths.push(self.cursor as u32);
        let wave_operations = self.wave_operations;
        self.open.push(OpenBlock {
            nodes: Vec::new(),
            region,
            exit,
            wrapped: Vec::new(),
            wave_operations,
        });
    }

    pub fn close_block(&mut self) -> Block {
        let OpenBlock { nodes, region, exit, .. } = self.open.pop().expect("a block is open");
        self.depths[region] = CLOSED;
        self.cursor = self.open.len().saturating_sub(1);
        Block { nodes, exit: exit.unwrap_or(Exit::Unreachable) }
    }

    /// Ends the current block, unless it has ended.
    pub fn terminate(&mut self, exit: Exit) {
        self.open[self.cursor].exit.get_or_insert(exit);
    }

    pub fn return_value(&mut self, result: Option<Value>) {
        let result = result.map(|value| self.defined(value));
        self.terminate(Exit::Return(result));
    }

    /// The label of a construct that will be added to the current block.
    pub fn new_label(&mut self) -> Label {
        self.jumps.push(Jumps { depth: self.cursor, start: Mark::default(), count: 0 })
    }

    /// Ends the current block, which must be reachable, with the label's next edge.
    pub fn jump(&mut self, label: Label) {
        let jumps = &mut self.jumps[label];
        if jumps.count == 0 {
            jumps.start = self.open[jumps.depth].mark();
        }
        let edge = jumps.count;
        jumps.count += 1;
        self.terminate(Exit::Jump { label, edge });
    }

    /// Whether a jump from here would be the label's first and go nowhere, as no block is left.
    pub fn is_at(&self, label: Label) -> bool {
        let jumps = &self.jumps[label];
        jumps.count == 0 && jumps.depth == self.cursor
    }

    /// Makes a scope of the current block's end, from the node that holds the first jump to the
    /// label. So code need not be nested until it turns out to leave early. `None` if no jump
    /// skips anything, and the block simply goes on.
    pub fn close_scope(&mut self, label: Label) -> Option<Control> {
        let block = &mut self.open[self.cursor];
        let Jumps { start, count, .. } = self.jumps[label];
        if count == 0 {
            return None;
        }
        if block.exit == Some(Exit::Jump { label, edge: 0 }) {
            block.exit = None;
            return None;
        }
        let nodes = block.take_since(start);
        let exit = block.exit.take().expect("a scope's body has ended");
        for node in &nodes {
            let values = match node {
                Node::Inst(value) => std::slice::from_ref(value),
                Node::Construct(construct) => &construct.phis,
            };
            values.iter().for_each(|&value| self.homes[value.0 as usize] = Region::NOWHERE);
        }
        Some(Control::Scope(Block { nodes, exit }))
    }

    /// Adds a construct whose blocks are closed. `table` has a row for each value that is wanted
    /// after it, with what that is on each edge to the label. Gives those values.
    pub fn add_construct(&mut self, control: Control, label: Label, table: &mut [Value]) -> Merged {
        let edges = self.jumps[label].count;
        if matches!(control, Control::Loop { .. }) {
            table.iter_mut().for_each(|value| *value = self.settled(*value));
        }
        if let Some(merged) = self.flatten(&control, label, table) {
            return merged;
        }
        let (mut phis, mut handles, mut merged) = (Vec::new(), Vec::new(), Merged::new());
        for incoming in table.chunks_mut(edges.max(1) as usize) {
            handles.extend(self.take_indices(incoming).map(|kind| (merged.len(), kind)));
            merged.push(self.merge(incoming, &mut phis));
        }
        if self.is_reachable() {
            self.push_construct(control, label, phis);
        }
        for (row, kind) in handles {
            merged[row] = self.any_handle(kind, merged[row]);
        }
        merged
    }

    /// The first value of a phi that its loop never changes.
    fn settled(&self, value: Value) -> Value {
        match *self.operands(value) {
            [first, next] if next == value => first,
            _ => value,
        }
    }

    fn push_construct(&mut self, mut control: Control, label: Label, phis: Vec<Value>) {
        if let Control::If { condition, arms, .. } = &mut control
            && let Some(opposite) = self.complemented(*condition)
        {
            *condition = opposite;
            arms.swap(0, 1);
        }
        let edges = self.jumps[label].count;
        let construct = Box::new(Construct { control, label, edges, phis });
        self.open[self.cursor].nodes.push(Node::Construct(construct));
        if edges == 0 {
            self.terminate(Exit::Unreachable);
        }
    }

    /// The value that is each of `incoming` on its edge. A new phi is added to `phis`.
    fn merge(&mut self, incoming: &[Value], phis: &mut Vec<Value>) -> Value {
        let mut written = incoming.iter().copied().filter(|&value| !self.is_uninitialized(value));
        let Some(first) = written.next() else { return incoming[0] };
        if incoming.iter().all(|&value| value == first)
            || self.is_available(first) && written.all(|value| value == first)
        {
            return first;
        }
        // Copies of one value tend to be neighbours.
        const NEIGHBOURS: usize = 16;
        let mut recent = phis.iter().rev().take(NEIGHBOURS);
        if let Some(&phi) = recent.find(|&&phi| self.operands(phi) == incoming) {
            return phi;
        }
        let phi = self.phi(self.ty(first), incoming);
        phis.push(phi);
        phi
    }

    /// Opens the block of a loop's body.
    pub fn open_loop(&mut self) {
        self.open_block();
        self.forget_memory();
    }

    /// A phi at the top of the current loop, which keeps its value until [`Self::set_repeated`].
    pub fn carry(&mut self, first: Value) -> Value {
        self.phi(self.ty(first), &[first, first])
    }

    pub fn set_repeated(&mut self, carried: Value, next: Value) {
        self.function.operands_mut(carried)[1] = next;
    }

    fn phi(&mut self, ty: Type, incoming: &[Value]) -> Value {
        self.create(Kind::Phi, ty, incoming, self.open[self.cursor].region)
    }
}
