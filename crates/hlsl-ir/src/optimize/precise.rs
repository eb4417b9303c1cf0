//! `precise` covers everything that a precise value is computed from, and the conditions that
//! choose among its sources.

use rustc_hash::FxHashMap;

use crate::{Block, Exit, Function, Kind, Label, Node, Value};

/// `is_everything` is `-Gis`.
pub fn propagate(function: &mut Function, is_everything: bool) {
    if is_everything {
        return function.insts.iter_mut().for_each(|inst| inst.precise = true);
    }
    let mut waiting = Vec::new();
    function.for_each_inst(|value| waiting.extend(function[value].precise.then_some(value)));
    if waiting.is_empty() {
        return;
    }
    let mut survey = Survey { function, sources: FxHashMap::default(), open: Vec::new() };
    survey.block(&function.body);
    let mut sources = survey.sources;
    while let Some(value) = waiting.pop() {
        let mut found = sources.remove(&value).unwrap_or_default();
        found.extend(function.operands(value));
        for source in found {
            // A variable is marked only to stand for its stores.
            if !std::mem::replace(&mut function[source].precise, true) {
                waiting.push(source);
            }
        }
    }
}

struct Survey<'a> {
    function: &'a Function,
    /// What a phi or a variable depends on besides operands.
    sources: FxHashMap<Value, Vec<Value>>,
    /// The enclosing constructs: their selectors, and those of the jumps to their labels.
    open: Vec<(Label, Option<Value>, Vec<Value>)>,
}

impl Survey<'_> {
    fn block(&mut self, block: &Block) {
        for node in &block.nodes {
            match *node {
                Node::Inst(value) if self.function[value].kind == Kind::Store => {
                    let root = self.function.root_pointer(self.function.operands(value)[0]);
                    self.sources.entry(root).or_default().push(value);
                }
                Node::Inst(_) => {}
                Node::Construct(ref construct) => {
                    self.open.push((construct.label, construct.control.selector(), Vec::new()));
                    construct.control.blocks().for_each(|block| self.block(block));
                    let (.., mut selectors) = self.open.pop().expect("it was pushed");
                    selectors.dedup();
                    for &phi in construct.control.carried().iter().chain(&construct.phis) {
                        self.sources.insert(phi, selectors.clone());
                    }
                }
            }
        }
        if let Exit::Jump { label, .. } = block.exit
            && let Some(target) = self.open.iter().rposition(|open| open.0 == label)
        {
            let selectors: Vec<_> = self.open[target..].iter().filter_map(|open| open.1).collect();
            self.open[target].2.extend(selectors);
        }
    }
}
