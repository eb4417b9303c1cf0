//! Removes whatever no effect depends on: instructions, phis, whole branches and loops, and stores
//! to variables that are never read.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::op::Effect;
use crate::{Block, Control, Exit, Function, Kind, Label, Node, Space, Type, Value};

/// Stands for the function's own body among the constructs.
const TOP: u32 = u32::MAX;

/// How far back from a loop's condition to look for a read of shared memory.
const WATCH_DEPTH: u32 = 5;

#[derive(Clone, Default)]
struct ConstructFacts {
    parent: u32,
    selector: Option<Value>,
    /// The latest jump to its label.
    last_jump: Option<u32>,
    is_loop: bool,
    is_live: bool,
}

struct Marker<'a> {
    function: &'a Function,
    /// The construct that decides whether, or with what, each value is computed.
    owners: Vec<u32>,
    is_live: Vec<bool>,
    constructs: SecondaryMap<Label, ConstructFacts>,
    /// The construct that each jump is in, and the jump to the same label before it.
    jumps: Vec<(u32, Option<u32>)>,
    /// By variable, the stores that matter only if something reads it.
    stores: FxHashMap<Value, Vec<Value>>,
    values: Vec<Value>,
    waiting: Vec<u32>,
}

pub fn remove(function: &mut Function) {
    let mut marker = Marker {
        function,
        owners: vec![TOP; function.insts.len()],
        is_live: vec![false; function.insts.len()],
        constructs: SecondaryMap::with_capacity(function.label_count as usize),
        jumps: Vec::new(),
        stores: FxHashMap::default(),
        values: Vec::new(),
        waiting: Vec::new(),
    };
    marker.survey(&function.body, TOP);
    marker.spread();
    let Marker { is_live, constructs, .. } = marker;
    sweep(&mut function.body, &is_live, &constructs);
}

impl Marker<'_> {
    fn survey(&mut self, block: &Block, owner: u32) {
        for node in &block.nodes {
            match node {
                Node::Inst(value) => self.survey_inst(*value, owner),
                Node::Construct(construct) => {
                    let (control, own) = (&construct.control, construct.label.as_u32());
                    let facts = &mut self.constructs[construct.label];
                    (facts.parent, facts.selector) = (owner, control.selector());
                    facts.is_loop = matches!(control, Control::Loop { .. });
                    for phi in control.carried().iter().chain(&construct.phis) {
                        self.owners[phi.0 as usize] = own;
                    }
                    // One that never ends is an error, which must not vanish.
                    if construct.edges == 0 && self.constructs[construct.label].is_loop {
                        self.waiting.push(own);
                    }
                    control.blocks().for_each(|block| self.survey(block, own));
                }
            }
        }
        match block.exit {
            Exit::Jump { label, .. } if label.as_u32() != owner => {
                let before = self.constructs[label].last_jump.replace(self.jumps.len() as u32);
                self.jumps.push((owner, before));
                let selector = self.constructs[Label::from_u32(owner)].selector;
                if self.constructs[label].is_loop
                    && selector.is_some_and(|it| self.watches_others(it, WATCH_DEPTH))
                {
                    self.waiting.push(owner);
                }
            }
            Exit::Return(Some(value)) => self.mark(value),
            _ => {}
        }
    }

    /// Whether the value comes from memory that other threads write. A loop that ends on such a value
    /// waits for them, which is an effect.
    fn watches_others(&self, value: Value, depth: u32) -> bool {
        let (function, operands) = (self.function, self.function.operands(value));
        match function[value].kind {
            Kind::Load => matches!(function[operands[0]].ty, Type::Pointer(_, Space::GroupShared)),
            Kind::Op(op, _) if op.effect() == Effect::ReadsResource => matches!(
                function[operands[0]].kind,
                Kind::Handle { writable: true, .. } | Kind::HeapHandle { writable: true, .. }
            ),
            Kind::Phi => false,
            _ => depth > 0 && operands.iter().any(|&it| self.watches_others(it, depth - 1)),
        }
    }

    fn survey_inst(&mut self, value: Value, owner: u32) {
        let function = self.function;
        self.owners[value.0 as usize] = owner;
        let has_effect = match function[value].kind {
            Kind::Store => {
                let root = function.root_pointer(function.operands(value)[0]);
                let is_own = matches!(function[root].kind, Kind::Variable(_))
                    && matches!(function[root].ty, Type::Pointer(_, Space::Local));
                if is_own {
                    self.stores.entry(root).or_default().push(value);
                }
                !is_own
            }
            Kind::Op(op, _) => matches!(op.effect(), Effect::Writes | Effect::Terminates),
            Kind::Atomic(_) | Kind::CompareExchange | Kind::Call(_) => true,
            Kind::OutOfBounds => function[value].ty == Type::Void,
            _ => false,
        };
        if has_effect {
            self.mark(value);
        }
    }

    fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_live[value.0 as usize], true) {
            self.values.push(value);
        }
    }

    fn spread(&mut self) {
        let function = self.function;
        loop {
            if let Some(value) = self.values.pop() {
                function.operands(value).iter().for_each(|&operand| self.mark(operand));
                if matches!(function[value].kind, Kind::Variable(_)) {
                    let stores = self.stores.remove(&value).unwrap_or_default();
                    stores.into_iter().for_each(|store| self.mark(store));
                }
                self.mark_construct(self.owners[value.0 as usize]);
            } else if let Some(construct) = self.waiting.pop() {
                self.mark_construct(construct);
            } else {
                return;
            }
        }
    }

    fn mark_construct(&mut self, construct: u32) {
        if construct == TOP {
            return;
        }
        let facts = &mut self.constructs[Label::from_u32(construct)];
        if std::mem::replace(&mut facts.is_live, true) {
            return;
        }
        let (selector, mut jump) = (facts.selector, facts.last_jump);
        self.waiting.push(facts.parent);
        selector.into_iter().for_each(|selector| self.mark(selector));
        while let Some((from, before)) = jump.map(|jump| self.jumps[jump as usize]) {
            self.waiting.push(from);
            jump = before;
        }
    }
}

fn sweep(block: &mut Block, is_live: &[bool], constructs: &SecondaryMap<Label, ConstructFacts>) {
    block.nodes.retain_mut(|node| match node {
        Node::Inst(value) => is_live[value.0 as usize],
        Node::Construct(construct) if !constructs[construct.label].is_live => false,
        Node::Construct(construct) => {
            construct.phis.retain(|phi| is_live[phi.0 as usize]);
            if let Control::Loop { carried, .. } = &mut construct.control {
                carried.retain(|phi| is_live[phi.0 as usize]);
            }
            construct.control.blocks_mut().for_each(|block| sweep(block, is_live, constructs));
            true
        }
    });
}
