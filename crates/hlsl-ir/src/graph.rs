//! A function as basic blocks, in the order in which to write them.
//!
//! Blocks that would only pass control on are left out, so a phi's incoming values here are not
//! its operands in the function, and some phis are gone.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use hlsl_sema::hir::BranchHint;

use crate::ir::{Block, Construct, Control, Exit, Function, Label, Node, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

/// The first block is the entry. Only phis use values that are defined further down.
#[derive(Debug)]
pub struct Graph {
    pub blocks: PrimaryMap<BlockId, BasicBlock>,
}

#[derive(Debug)]
pub struct BasicBlock {
    pub phis: Vec<Phi>,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
}

#[derive(Debug)]
pub struct Phi {
    pub value: Value,
    /// One for each edge, so a switch's block is repeated for each of its values that leads here.
    pub incoming: Vec<(Value, BlockId)>,
}

#[derive(Debug)]
pub enum Terminator {
    Jump(BlockId),
    /// A loop's back edge. `keep` is `[loop]`.
    Repeat {
        header: BlockId,
        keep: bool,
    },
    /// `keep` is set where one target is the header of a loop that has `[loop]`.
    Branch {
        condition: Value,
        targets: [BlockId; 2],
        hint: Option<BranchHint>,
        keep: bool,
    },
    Switch {
        value: Value,
        cases: Vec<(u64, BlockId)>,
        default: BlockId,
        hint: Option<BranchHint>,
    },
    Return(Option<Value>),
    Unreachable,
}

impl Terminator {
    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        let (targets, cases): (&[BlockId], &[(u64, BlockId)]) = match self {
            Self::Jump(target) | Self::Repeat { header: target, .. } => {
                (std::slice::from_ref(target), &[])
            }
            Self::Branch { targets, .. } => (targets, &[]),
            Self::Switch { cases, default, .. } => (std::slice::from_ref(default), cases),
            Self::Return(_) | Self::Unreachable => (&[], &[]),
        };
        targets.iter().copied().chain(cases.iter().map(|case| case.1))
    }

    fn retarget(&mut self, port: usize, block: BlockId) {
        match self {
            Self::Branch { targets, .. } => targets[port] = block,
            Self::Switch { cases, default, .. } => {
                *cases.get_mut(port).map_or(default, |case| &mut case.1) = block;
            }
            _ => *self = Self::Jump(block),
        }
    }
}

impl Graph {
    pub fn new(function: &Function) -> Self {
        let mut uses = SecondaryMap::with_capacity(function.insts.len());
        count_uses(function, &function.body, &mut uses);
        let mut flattener = Flattener {
            function,
            uses,
            blocks: PrimaryMap::new(),
            arrivals: SecondaryMap::new(),
            loops: Vec::new(),
        };
        let entry = Position::In(flattener.new_block());
        flattener.block(&function.body, entry, None);
        let mut graph = Self { blocks: flattener.blocks };
        graph.straighten();
        graph
    }

    /// Makes a jump of each branch whose targets are one block.
    fn straighten(&mut self) {
        for from in self.blocks.keys() {
            if let Terminator::Branch { targets: [target, other], .. } =
                self.blocks[from].terminator
                && target == other
            {
                self.blocks[from].terminator = Terminator::Jump(target);
                for phi in &mut self.blocks[target].phis {
                    let twin = phi.incoming.iter().position(|edge| edge.1 == from);
                    phi.incoming.remove(twin.expect("a phi has a value for each edge"));
                }
            }
        }
    }
}

fn count_uses(function: &Function, block: &Block, uses: &mut SecondaryMap<Value, u32>) {
    let count = |value: Value, uses: &mut SecondaryMap<Value, u32>| {
        function.operands(value).iter().for_each(|&operand| uses[operand] += 1);
    };
    for node in &block.nodes {
        match node {
            Node::Inst(value) => count(*value, uses),
            Node::Construct(construct) => {
                let control = &construct.control;
                control.carried().iter().chain(&construct.phis).for_each(|&phi| count(phi, uses));
                control.selector().into_iter().for_each(|value| uses[value] += 1);
                control.blocks().for_each(|block| count_uses(function, block, uses));
            }
        }
    }
    if let Exit::Return(Some(value)) = block.exit {
        uses[value] += 1;
    }
}

/// A way out of a block whose target is not known yet.
#[derive(Clone)]
struct Edge {
    from: BlockId,
    /// Which of the terminator's targets it is.
    port: usize,
    /// What it gives to each phi of the label that it leads to.
    values: Vec<Value>,
}

enum Position<'a> {
    In(BlockId),
    /// Where these edges meet, which gets a block only if it needs one.
    Meeting(Vec<Edge>, &'a [Value]),
}

#[derive(Clone, Copy)]
struct Header<'a> {
    block: BlockId,
    carried: &'a [Value],
    keep: bool,
}

#[derive(Clone, Default)]
struct Arrivals<'a> {
    phis: &'a [Value],
    edges: Vec<Edge>,
    /// How many loops are around its construct.
    loops: usize,
}

struct Flattener<'a> {
    function: &'a Function,
    uses: SecondaryMap<Value, u32>,
    blocks: PrimaryMap<BlockId, BasicBlock>,
    arrivals: SecondaryMap<Label, Arrivals<'a>>,
    /// The labels of the enclosing loops.
    loops: Vec<Label>,
}

impl<'a> Flattener<'a> {
    fn new_block(&mut self) -> BlockId {
        let terminator = Terminator::Unreachable;
        self.blocks.push(BasicBlock { phis: Vec::new(), insts: Vec::new(), terminator })
    }

    fn block(&mut self, block: &'a Block, mut position: Position<'a>, header: Option<Header>) {
        for node in &block.nodes {
            position = match node {
                Node::Inst(value) => {
                    let id = self.materialize(position);
                    self.blocks[id].insts.push(*value);
                    Position::In(id)
                }
                Node::Construct(construct) => self.construct(construct, position),
            };
        }
        if matches!(&position, Position::Meeting(edges, _) if edges.is_empty()) {
            return;
        }
        match block.exit {
            Exit::Jump { label, edge } => self.jump(position, label, edge),
            Exit::Repeat => self.repeat(position, header.expect("only a loop's body repeats")),
            Exit::Return(value) => {
                let id = self.materialize(position);
                self.blocks[id].terminator = Terminator::Return(value);
            }
            Exit::Unreachable => drop(self.materialize(position)),
        }
    }

    fn materialize(&mut self, position: Position) -> BlockId {
        let (edges, phis) = match position {
            Position::In(id) => return id,
            Position::Meeting(edges, phis) => (edges, phis),
        };
        match &edges[..] {
            [edge] if phis.is_empty() && self.is_open(edge.from) => edge.from,
            _ => self.meet(&edges, phis),
        }
    }

    /// Whether the block's one way out has yet to be given a target.
    fn is_open(&self, block: BlockId) -> bool {
        matches!(self.blocks[block].terminator, Terminator::Unreachable)
    }

    fn meet(&mut self, edges: &[Edge], phis: &[Value]) -> BlockId {
        let id = self.new_block();
        for edge in edges {
            self.blocks[edge.from].terminator.retarget(edge.port, id);
        }
        let phi = |(index, &value): (usize, &Value)| {
            let incoming = edges.iter().map(|edge| (edge.values[index], edge.from)).collect();
            Phi { value, incoming }
        };
        self.blocks[id].phis = phis.iter().enumerate().map(phi).collect();
        id
    }

    fn construct(&mut self, construct: &'a Construct, position: Position<'a>) -> Position<'a> {
        self.arrivals[construct.label] =
            Arrivals { phis: &construct.phis, edges: Vec::new(), loops: self.loops.len() };
        let unknown = BlockId::new(0);

        match construct.control {
            Control::Scope(ref body) => self.block(body, position, None),
            Control::If { condition, ref arms, hint } => {
                let (position, condition, decided) = self.thread(position, condition);
                let from = self.materialize(position);
                self.blocks[from].terminator =
                    Terminator::Branch { condition, targets: [unknown; 2], hint, keep: false };
                for (port, (arm, mut edges)) in arms.iter().zip(decided).enumerate() {
                    edges.push(Edge { from, port, values: Vec::new() });
                    self.block(arm, Position::Meeting(edges, &[]), None);
                }
            }
            Control::Switch { value, ref cases, hint } => {
                let from = self.materialize(position);
                let values = cases.iter().flat_map(|case| &case.values);
                let targets = values.map(|&value| (value, unknown)).collect();
                self.blocks[from].terminator =
                    Terminator::Switch { value, cases: targets, default: unknown, hint };
                let mut first = 0;
                for case in cases {
                    let end = first + case.values.len();
                    let ports = (first..end).chain(case.is_default.then_some(usize::MAX));
                    let edges = ports.map(|port| Edge { from, port, values: Vec::new() });
                    self.block(&case.body, Position::Meeting(edges.collect(), &[]), None);
                    first = end;
                }
            }
            Control::Loop { ref carried, ref body, keep, .. } => {
                let from = self.materialize(position);
                let values = self.arguments(carried, 0);
                let block = self.meet(&[Edge { from, port: 0, values }], carried);
                self.loops.push(construct.label);
                self.block(body, Position::In(block), Some(Header { block, carried, keep }));
                self.loops.pop();
                if construct.edges > 0 {
                    return Position::In(self.leave_loop(construct));
                }
            }
        }
        Position::Meeting(
            std::mem::take(&mut self.arrivals[construct.label].edges),
            &construct.phis,
        )
    }

    /// Where a phi exists only to be branched on, as after `&&` and `||`, takes out the edges on which
    /// it is a constant. Gives what is left to branch from and on, and those edges by arm.
    fn thread(
        &self,
        position: Position<'a>,
        condition: Value,
    ) -> (Position<'a>, Value, [Vec<Edge>; 2]) {
        let mut decided = [Vec::new(), Vec::new()];
        let truth = |edge: &Edge| self.function.constant(edge.values[0]);
        match position {
            Position::Meeting(mut edges, phis)
                if phis == [condition]
                    && self.uses[condition] == 1
                    && edges.iter().any(|edge| truth(edge).is_none()) =>
            {
                edges.retain(|edge| {
                    let arm = truth(edge).map(|bits| &mut decided[usize::from(bits == 0)]);
                    arm.map(|arm| arm.push(Edge { values: Vec::new(), ..*edge })).is_none()
                });
                let (condition, phis) = match &edges[..] {
                    [edge] => (edge.values[0], &[][..]),
                    _ => (condition, phis),
                };
                (Position::Meeting(edges, phis), condition, decided)
            }
            _ => (position, condition, decided),
        }
    }

    /// As in LLVM's simplified form, which translators to structured languages expect, a branch out
    /// of a loop leads to a block that only such branches lead to.
    fn leave_loop(&mut self, construct: &'a Construct) -> BlockId {
        let mut edges = std::mem::take(&mut self.arrivals[construct.label].edges);
        if edges.iter().any(|edge| self.is_open(edge.from)) {
            for edge in &mut edges {
                if !self.is_open(edge.from) {
                    (edge.from, edge.port) = (self.meet(std::slice::from_ref(edge), &[]), 0);
                }
            }
        }
        self.materialize(Position::Meeting(edges, &construct.phis))
    }

    fn arguments(&self, phis: &[Value], edge: u32) -> Vec<Value> {
        phis.iter().map(|&phi| self.function.operands(phi)[edge as usize]).collect()
    }

    fn jump(&mut self, mut position: Position, label: Label, edge: u32) {
        let values = self.arguments(self.arrivals[label].phis, edge);
        let stays =
            self.arrivals[label].loops == self.loops.len() || self.loops.last() == Some(&label);
        if let Position::Meeting(edges, phis) = &mut position
            && stays
            && self.forward(edges, phis, &values, label)
        {
            self.arrivals[label].edges.append(edges);
        } else {
            let from = self.materialize(position);
            self.arrivals[label].edges.push(Edge { from, port: 0, values });
        }
    }

    /// Gives the edges their values for `label`, if the block where they would meet is not needed.
    fn forward(&self, edges: &mut [Edge], phis: &[Value], values: &[Value], label: Label) -> bool {
        // Phis are made in order, so each list of them is sorted.
        let sources: Vec<_> = values.iter().map(|value| phis.binary_search(value).ok()).collect();
        let uses: u32 = phis.iter().map(|&phi| self.uses[phi]).sum();
        if uses as usize != sources.iter().flatten().count() {
            return false;
        }
        let lead_on = |edge: &Edge| -> Vec<Value> {
            let value = |(&value, source): (_, &Option<usize>)| match *source {
                Some(index) => edge.values[index],
                None => value,
            };
            values.iter().zip(&sources).map(value).collect()
        };
        // A phi can tell edges apart only by the block that they come from.
        let clashes = |edge: &Edge| {
            let twin = self.arrivals[label].edges.iter().rfind(|other| other.from == edge.from);
            twin.is_some_and(|twin| twin.values != lead_on(edge))
        };
        if !values.is_empty() && edges.iter().any(clashes) {
            return false;
        }
        // An `else if` chain passes its edges unchanged through every link.
        if values != phis {
            edges.iter_mut().for_each(|edge| edge.values = lead_on(edge));
        }
        true
    }

    fn repeat(&mut self, position: Position, header: Header) {
        let from = if let Position::Meeting(edges, []) = &position
            && let [edge] = &edges[..]
            && let Terminator::Branch { targets, keep, .. } = &mut self.blocks[edge.from].terminator
        {
            (targets[edge.port], *keep) = (header.block, *keep || header.keep);
            edge.from
        } else {
            let from = self.materialize(position);
            self.blocks[from].terminator =
                Terminator::Repeat { header: header.block, keep: header.keep };
            from
        };
        let values = self.arguments(header.carried, 1);
        for (phi, value) in self.blocks[header.block].phis.iter_mut().zip(values) {
            phi.incoming.push((value, from));
        }
    }
}
