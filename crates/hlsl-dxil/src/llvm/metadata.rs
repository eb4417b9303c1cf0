//! A module's metadata. The reader merges equal nodes, so only values are shared here.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Module, Value};

/// One more than the number of an item, as a node's operands are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata(pub(super) u32);

impl Metadata {
    pub const NULL: Self = Self(0);
}

/// The kinds of metadata that an instruction can carry. Lower numbers are LLVM's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    ControlFlowHints = 16,
    Precise,
    NonUniform,
    Loop,
}

impl Attachment {
    pub(super) const NAMES: [(Self, &str); 4] = [
        (Self::ControlFlowHints, "dx.controlflow.hints"),
        (Self::Precise, "dx.precise"),
        (Self::NonUniform, "dx.nonuniform"),
        (Self::Loop, "llvm.loop"),
    ];
}

pub(super) enum Item {
    Text(Cow<'static, str>),
    Value(Value),
    Node { operands: Range<usize>, is_distinct: bool },
}

pub(super) struct Table {
    pub items: Vec<Item>,
    pub operands: Vec<Metadata>,
    pub named: Vec<(&'static str, Vec<Metadata>)>,
    /// For each constant; null until it is used here.
    constants: Vec<Metadata>,
    globals: FxHashMap<Value, Metadata>,
}

impl Table {
    pub fn new() -> Self {
        Self {
            items: Vec::with_capacity(128),
            operands: Vec::with_capacity(256),
            named: Vec::with_capacity(8),
            constants: Vec::new(),
            globals: FxHashMap::default(),
        }
    }

    fn push(&mut self, item: Item) -> Metadata {
        self.items.push(item);
        Metadata(self.items.len() as u32)
    }

    /// Of the operands from `start` on.
    fn push_node(&mut self, start: usize, is_distinct: bool) -> Metadata {
        self.push(Item::Node { operands: start..self.operands.len(), is_distinct })
    }
}

impl Module {
    pub fn md_text(&mut self, text: impl Into<Cow<'static, str>>) -> Metadata {
        self.metadata.push(Item::Text(text.into()))
    }

    pub fn md_value(&mut self, value: Value) -> Metadata {
        let Table { items, constants, globals, .. } = &mut self.metadata;
        let known = match value {
            Value::Constant(index) => {
                if constants.len() <= index as usize {
                    constants.resize(self.constants.capacity(), Metadata::NULL);
                }
                &mut constants[index as usize]
            }
            _ => globals.entry(value).or_insert(Metadata::NULL),
        };
        if *known == Metadata::NULL {
            items.push(Item::Value(value));
            *known = Metadata(items.len() as u32);
        }
        *known
    }

    pub fn md_i32(&mut self, value: u32) -> Metadata {
        let value = self.i32(value);
        self.md_value(value)
    }

    pub fn md_i8(&mut self, value: u8) -> Metadata {
        let value = self.i8(value);
        self.md_value(value)
    }

    pub fn md_i1(&mut self, value: bool) -> Metadata {
        let value = self.i1(value);
        self.md_value(value)
    }

    pub fn md_node(&mut self, operands: &[Metadata]) -> Metadata {
        let start = self.metadata.operands.len();
        self.metadata.operands.extend_from_slice(operands);
        self.metadata.push_node(start, false)
    }

    /// A node, or null in place of an empty one.
    pub fn md_list(&mut self, operands: &[Metadata]) -> Metadata {
        if operands.is_empty() { Metadata::NULL } else { self.md_node(operands) }
    }

    /// A node of numbers, or null in place of an empty one.
    pub fn md_numbers(&mut self, numbers: &[u32]) -> Metadata {
        let start = self.metadata.operands.len();
        for &number in numbers {
            let operand = self.md_i32(number);
            self.metadata.operands.push(operand);
        }
        if numbers.is_empty() { Metadata::NULL } else { self.metadata.push_node(start, false) }
    }

    /// A node that starts with itself, which keeps it apart from all others.
    pub fn md_distinct(&mut self, rest: &[Metadata]) -> Metadata {
        let table = &mut self.metadata;
        let start = table.operands.len();
        table.operands.push(Metadata(table.items.len() as u32 + 1));
        table.operands.extend_from_slice(rest);
        table.push_node(start, true)
    }

    pub fn md_name(&mut self, name: &'static str, nodes: &[Metadata]) {
        self.metadata.named.push((name, nodes.to_vec()));
    }
}
