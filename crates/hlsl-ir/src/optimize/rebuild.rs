//! Builds a function again from its live code, which applies all that [`Builder`] knows: constant
//! folding, algebra, value numbering, load forwarding and if-conversion. By now it is known which
//! values are precise, so the others get the rewrites that fast math allows.
//!
//! On the way it drops branches that are decided, loops that do not repeat and phis that never
//! change, and turns a loop's changing handle into a changing index.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use hlsl_syntax::Diagnostic;
use smallvec::SmallVec;

use crate::op::Prim;
use crate::{
    Block, Builder, Case, Construct, Control, Exit, Function, Kind, Label, Node, Options, Type,
    Value,
};

/// How many phis to look through for the sources of a value.
const MAX_WEB: usize = 64;

/// Tells whether another round is unlikely to find more, which only a loop's phis can hide.
pub fn rebuild(function: &mut Function, options: Options, errors: &mut Vec<Diagnostic>) -> bool {
    let mut size = 0;
    function.for_each_inst(|_| size += 1);
    let mut new = Function::new(function.source, function.role);
    (new.parameters, new.result) = (function.parameters.clone(), function.result);
    let mut rebuilder = Rebuilder {
        old: function,
        b: Builder::new(new, size + size / 4),
        values: vec![None.into(); function.insts.len()],
        targets: SecondaryMap::new(),
        facts: Vec::new(),
        is_settled: true,
        operands: Vec::new(),
        errors,
    };
    rebuilder.b.flattens = !options.unoptimized;
    rebuilder.block(&function.body);
    let is_settled = rebuilder.is_settled;
    *function = rebuilder.b.finish();
    is_settled
}

struct Rebuilder<'a> {
    old: &'a Function,
    b: Builder,
    values: Vec<PackedOption<Value>>,
    targets: SecondaryMap<Label, Target<'a>>,
    /// The conditions that are known to hold, or not to, where the builder is.
    facts: Vec<(Value, bool)>,
    is_settled: bool,
    /// Kept for its allocation.
    operands: Vec<Value>,
    errors: &'a mut Vec<Diagnostic>,
}

#[derive(Clone, Default)]
struct Target<'a> {
    label: PackedOption<Label>,
    phis: &'a [Value],
    /// The new values of the phis, edge after edge.
    incoming: Vec<Value>,
}

impl<'a> Rebuilder<'a> {
    fn value(&mut self, old: Value) -> Value {
        if let Some(new) = self.values[old.0 as usize].expand() {
            return new;
        }
        let inst = &self.old[old];
        // What is placed but was not met stands in code that control no longer gets to.
        let kind = if inst.kind.is_placed() { Kind::Uninitialized } else { inst.kind };
        let new = self.b.build(kind, inst.ty, &[]);
        self.values[old.0 as usize] = new.into();
        new
    }

    fn operand(&mut self, old: Value) -> Value {
        /// Older facts are seldom asked about.
        const RECENT: usize = 16;
        let new = self.value(old);
        if !matches!(self.old[old].ty, Type::Scalar(Prim::I1)) {
            return new;
        }
        let fact = self.facts.iter().rev().take(RECENT).find(|fact| fact.0 == new);
        fact.map_or(new, |&(_, holds)| self.b.bool(holds))
    }

    fn learn(&mut self, condition: Value, holds: bool) {
        self.facts.push((condition, holds));
        self.facts.extend(self.b.complemented(condition).map(|opposite| (opposite, !holds)));
    }

    fn nodes(&mut self, block: &'a Block) {
        let facts = self.facts.len();
        for node in &block.nodes {
            if !self.b.is_reachable() {
                break;
            }
            match node {
                Node::Inst(value) => self.instruction(*value),
                Node::Construct(construct) => self.construct(construct),
            }
        }
        self.facts.truncate(facts);
    }

    fn block(&mut self, block: &'a Block) {
        self.nodes(block);
        if !self.b.is_reachable() {
            return;
        }
        match block.exit {
            Exit::Jump { label, edge } => {
                for &phi in self.targets[label].phis {
                    let value = self.value(self.old.operands(phi)[edge as usize]);
                    self.targets[label].incoming.push(value);
                }
                self.b.jump(self.targets[label].label.expect("a jump is within its target"));
            }
            Exit::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.b.return_value(value);
            }
            Exit::Repeat | Exit::Unreachable => self.b.terminate(block.exit),
        }
    }

    fn instruction(&mut self, value: Value) {
        let inst = &self.old[value];
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        for &operand in self.old.operands(value) {
            operands.push(self.operand(operand));
        }
        (self.b.span, self.b.precise, self.b.relaxed) = (inst.span, inst.precise, !inst.precise);
        let new = match inst.kind {
            Kind::NonUniform => operands[0],
            kind => self.b.build(kind, inst.ty, &operands),
        };
        self.values[value.0 as usize] = new.into();
        self.operands = operands;
    }

    fn nested(&mut self, block: &'a Block) -> Block {
        self.b.open_block();
        self.block(block);
        self.b.close_block()
    }

    fn construct(&mut self, construct: &'a Construct) {
        let label = self.b.new_label();
        self.targets[construct.label] =
            Target { label: label.into(), phis: &construct.phis, incoming: Vec::new() };
        let control = match self.control(&construct.control) {
            Ok(control) => Some(control),
            Err(only) => {
                self.block(only);
                self.b.close_scope(label)
            }
        };
        let incoming = std::mem::take(&mut self.targets[construct.label].incoming);
        let width = construct.phis.len();
        let merged = match control {
            Some(control) => {
                let mut table = Vec::with_capacity(incoming.len());
                for phi in 0..width.min(incoming.len()) {
                    table.extend(incoming[phi..].iter().step_by(width));
                }
                let is_precise = construct.phis.iter().any(|&phi| self.old[phi].precise);
                (self.b.precise, self.b.relaxed) = (is_precise, !is_precise);
                self.b.add_construct(control, label, &mut table)
            }
            None => incoming.into(),
        };
        for (phi, value) in construct.phis.iter().zip(merged) {
            self.values[phi.0 as usize] = value.into();
        }
        // If only one arm comes here, the rest of the block is under its condition.
        if let Control::If { condition, ref arms, .. } = construct.control
            && construct.edges == 1
            && let Some(arm) = arms
                .iter()
                .position(|arm| arm.exit == Exit::Jump { label: construct.label, edge: 0 })
        {
            let condition = self.value(condition);
            self.learn(condition, arm == 0);
        }
    }

    /// The new construct, or else the one block that runs, and runs once.
    fn control(&mut self, control: &'a Control) -> Result<Control, &'a Block> {
        match *control {
            Control::Scope(ref body) => Err(body),
            Control::If { condition, ref arms, hint } => {
                let condition = self.operand(condition);
                if let Some(holds) = self.b.truth(condition) {
                    return Err(&arms[usize::from(!holds)]);
                }
                let facts = self.facts.len();
                let arms = [true, false].map(|holds| {
                    self.learn(condition, holds);
                    let arm = self.nested(&arms[usize::from(!holds)]);
                    self.facts.truncate(facts);
                    arm
                });
                Ok(Control::If { condition, arms, hint })
            }
            Control::Switch { value, ref cases, hint } => {
                let value = self.value(value);
                if let Some(bits) = self.b.known_bits(value) {
                    let chosen = cases.iter().find(|case| case.values.contains(&bits));
                    let case = chosen.or_else(|| cases.iter().find(|case| case.is_default));
                    return Err(&case.expect("a switch has a default").body);
                }
                let rebuilt = |case: &'a Case| Case {
                    values: case.values.clone(),
                    is_default: case.is_default,
                    body: self.nested(&case.body),
                };
                Ok(Control::Switch { value, cases: cases.iter().map(rebuilt).collect(), hint })
            }
            Control::Loop { ref carried, ref body, .. } if body.exit != Exit::Repeat => {
                for phi in carried {
                    self.values[phi.0 as usize] = self.value(self.old.operands(*phi)[0]).into();
                }
                Err(body)
            }
            Control::Loop { ref carried, ref body, keep, span } => {
                let (carried, body) = self.repeat(carried, body);
                Ok(Control::Loop { carried, body, keep, span })
            }
        }
    }

    fn repeat(&mut self, phis: &[Value], body: &'a Block) -> (Vec<Value>, Block) {
        self.b.open_loop();
        let mut carried = Vec::with_capacity(phis.len());
        for &phi in phis {
            let (old_first, sources) = (self.old.operands(phi)[0], self.sources(phi));
            let first = self.value(old_first);
            (self.b.span, self.b.precise) = (self.old[phi].span, self.old[phi].precise);
            let value = if sources.as_ref().is_some_and(|sources| sources[..] == [old_first]) {
                first
            } else if let Some(kind) = self.handle_kind(phi, sources.as_deref()) {
                let index = self.b.handle_index(first);
                let index = self.b.carry(index);
                carried.push((phi, index, Some(kind)));
                self.b.build(kind, Type::Handle, &[index])
            } else {
                let new = self.b.carry(first);
                carried.push((phi, new, None));
                new
            };
            self.values[phi.0 as usize] = value.into();
        }
        self.nodes(body);
        self.is_settled &= self.b.is_reachable();
        for &(phi, new, handle) in &carried {
            let mut next = self.value(self.old.operands(phi)[1]);
            if let Some(kind) = handle {
                if !self.b.is_uninitialized(next) && kind.joined(self.b.kind(next)).is_none() {
                    let message = "a local resource must stand for one global resource, or for \
                                   elements of one array";
                    self.errors.push(Diagnostic::error(self.old[phi].span, message));
                }
                next = self.b.handle_index(next);
            }
            self.is_settled &= next != new && next != self.b.operands(new)[0];
            self.b.set_repeated(new, if self.b.is_reachable() { next } else { new });
        }
        self.b.terminate(Exit::Repeat);
        (carried.into_iter().map(|(_, new, _)| new).collect(), self.b.close_block())
    }

    /// The values that a loop's phi can take, looking through other phis. For numbers it gives up
    /// unless that is only its first value.
    fn sources(&self, phi: Value) -> Option<SmallVec<[Value; 4]>> {
        let (old, first) = (self.old, self.old.operands(phi)[0]);
        let is_handle = old[phi].ty == Type::Handle;
        let mut sources = SmallVec::from_elem(first, 1);
        let (mut web, mut next) = (SmallVec::<[Value; 8]>::from_elem(phi, 1), 0);
        while let Some(&member) = web.get(next) {
            let skipped = usize::from(old[member].kind == Kind::Select);
            for &operand in &old.operands(member)[skipped..] {
                if web.contains(&operand) || sources.contains(&operand) {
                    continue;
                }
                match old[operand].kind {
                    Kind::Phi | Kind::Select if web.len() < MAX_WEB => web.push(operand),
                    _ if is_handle => sources.push(operand),
                    _ => return None,
                }
            }
            next += 1;
        }
        Some(sources)
    }

    /// What a handle that changes in a loop is made from.
    fn handle_kind(&mut self, phi: Value, sources: Option<&[Value]>) -> Option<Kind> {
        let first = self.value(self.old.operands(phi)[0]);
        let kinds =
            sources?.iter().map(|&source| self.old[source].kind).chain([self.b.kind(first)]);
        let mut kinds = kinds.filter(|kind| kind.joined(*kind).is_some());
        let first = kinds.next()?;
        Some(kinds.fold(first, |all, kind| all.joined(kind).unwrap_or(all)))
    }
}
