//! Which inputs each output depends on, through data or control flow, and which outputs depend on
//! `SV_ViewID`. Direct3D uses this to decide what must be computed again for each view.

use std::ops::{BitOr, BitOrAssign, Range};

use cranelift_entity::SecondaryMap;
use hlsl_ir::op::{Effect, Op};
use hlsl_ir::{Block, Construct, Control, Exit, Function, Kind, Label, Node, Value};
use hlsl_sema::Stage;
use hlsl_sema::interface::{EntryPoint, SignatureKind};

use super::signatures::{Access, scalar_count};
use crate::Shader;

/// The places of a signature: 32 rows of 4 columns.
const PLACES: usize = 128;
const STREAMS: usize = 4;

/// The tables of one shader, in the order of `dx.viewIdState`.
pub struct Dependencies {
    pub tables: Vec<Table>,
    input_count: usize,
}

/// From the places of one signature to those of another.
pub struct Table {
    /// The count that the metadata states before the table.
    stated_count: usize,
    pub input_count: usize,
    /// The words of a set of outputs.
    pub width: usize,
    /// The outputs that depend on the view; empty unless the shader uses it.
    pub on_view: Vec<u32>,
    /// A set of outputs for each input.
    pub on_inputs: Vec<u32>,
}

impl Dependencies {
    pub(super) fn new(shader: &Shader, uses_view_id: bool) -> Self {
        const WORDS: usize = (FIRST_INPUT + 2 * PLACES).div_ceil(64);
        let count = |kind| scalar_count(shader.entries[0].signature(kind), 0);
        if FIRST_INPUT + count(SignatureKind::Input) + count(SignatureKind::PatchConstant) <= 64 {
            Self::traced::<1>(shader, uses_view_id)
        } else {
            Self::traced::<WORDS>(shader, uses_view_id)
        }
    }

    fn traced<const N: usize>(shader: &Shader, uses_view_id: bool) -> Self {
        let entry = &shader.entries[0];
        let count = |kind, stream: usize| scalar_count(entry.signature(kind), stream as u8);
        let input_count = count(SignatureKind::Input, 0);
        let patch_count = count(SignatureKind::PatchConstant, 0);
        let first_patch = FIRST_INPUT + input_count;
        let mut tracer = Tracer::<N>::new(entry, first_patch);
        if uses_view_id || input_count + patch_count > 0 {
            shader.module.functions.values().for_each(|function| tracer.function(function));
        }
        let from_inputs =
            |outputs: &[Sources<N>]| Table::new(outputs, FIRST_INPUT..first_patch, uses_view_id);
        let outputs =
            |stream: usize| &tracer.outputs[stream][..count(SignatureKind::Output, stream)];
        let streams = if entry.stage == Stage::Geometry { STREAMS } else { 1 };
        let mut tables: Vec<_> = (0..streams).map(|stream| from_inputs(outputs(stream))).collect();
        match entry.stage {
            Stage::Hull | Stage::Mesh => {
                tables.push(from_inputs(&tracer.outputs[STREAMS][..patch_count]))
            }
            Stage::Domain => {
                let table = Table::new(outputs(0), first_patch..first_patch + patch_count, false);
                tables.push(Table { stated_count: patch_count, ..table });
            }
            _ => {}
        }
        Self { tables, input_count }
    }

    /// The contents of `dx.viewIdState`.
    pub fn serialize(&self) -> Vec<u32> {
        let mut words = vec![self.input_count as u32];
        for table in &self.tables {
            words.push(table.stated_count as u32);
            words.extend(table.on_view.iter().chain(&table.on_inputs));
        }
        words
    }
}

impl Table {
    fn new<const N: usize>(outputs: &[Sources<N>], inputs: Range<usize>, has_view: bool) -> Self {
        let (input_count, width) = (inputs.len(), outputs.len().div_ceil(32));
        let mut on_view = vec![0; if has_view { width } else { 0 }];
        let mut on_inputs = vec![0; input_count * width];
        for (output, sources) in outputs.iter().enumerate() {
            let (word, bit) = (output / 32, 1 << (output % 32));
            if has_view && sources.has(VIEW) {
                on_view[word] |= bit;
            }
            for input in (0..input_count).filter(|input| sources.has(inputs.start + input)) {
                on_inputs[input * width + word] |= bit;
            }
        }
        Self { stated_count: outputs.len(), input_count, width, on_view, on_inputs }
    }
}

/// What a value depends on: a bit for the view, for each input, then for each patch constant.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sources<const N: usize>([u64; N]);

const VIEW: usize = 0;
const FIRST_INPUT: usize = 1;

impl<const N: usize> Sources<N> {
    fn add(&mut self, source: usize) {
        self.0[source / 64] |= 1 << (source % 64);
    }

    fn has(&self, source: usize) -> bool {
        self.0[source / 64] >> (source % 64) & 1 != 0
    }
}

impl<const N: usize> Default for Sources<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> BitOr for Sources<N> {
    type Output = Self;

    fn bitor(mut self, other: Self) -> Self {
        self |= other;
        self
    }
}

impl<const N: usize> BitOrAssign for Sources<N> {
    fn bitor_assign(&mut self, other: Self) {
        (0..N).for_each(|word| self.0[word] |= other.0[word]);
    }
}

/// What decides whether control leaves a construct.
#[derive(Clone, Copy, Default)]
struct Exits<const N: usize> {
    to_its_label: Sources<N>,
    further_out: Sources<N>,
}

struct Tracer<'a, const N: usize> {
    entry: &'a EntryPoint,
    first_patch: usize,
    /// Each stream's places, then those of the patch constants or primitives.
    outputs: Vec<[Sources<N>; PLACES]>,
    values: SecondaryMap<Value, Sources<N>>,
    exits: SecondaryMap<Label, Exits<N>>,
    /// The enclosing constructs, outermost first.
    open: Vec<Label>,
    /// Whether something that earlier code may depend on has grown in this pass.
    is_stale: bool,
}

impl<'a, const N: usize> Tracer<'a, N> {
    fn new(entry: &'a EntryPoint, first_patch: usize) -> Self {
        let outputs = vec![[Sources::default(); PLACES]; STREAMS + 1];
        let (values, exits) = (SecondaryMap::new(), SecondaryMap::new());
        Self { entry, first_patch, outputs, values, exits, open: Vec::new(), is_stale: false }
    }

    fn function(&mut self, function: &Function) {
        self.values.clear();
        self.values.resize(function.insts.len());
        self.exits.clear();
        self.is_stale = true;
        while std::mem::take(&mut self.is_stale) {
            self.block(function, &function.body, Sources::default());
        }
    }

    /// `control` is what decides whether the block runs.
    fn block(&mut self, function: &Function, block: &Block, mut control: Sources<N>) {
        for node in &block.nodes {
            match node {
                Node::Inst(value) => self.instruction(function, *value, control),
                Node::Construct(construct) => {
                    self.construct(function, construct, control);
                    control |= self.exits[construct.label].further_out;
                }
            }
        }
        if let Exit::Jump { label, .. } = block.exit {
            self.exits[label].to_its_label |= control;
            for &inner in self.open.iter().rev().take_while(|&&inner| inner != label) {
                self.exits[inner].further_out |= control;
            }
        }
    }

    fn construct(&mut self, function: &Function, construct: &Construct, mut control: Sources<N>) {
        let Construct { label, control: kind, phis, .. } = construct;
        let is_loop = matches!(kind, Control::Loop { .. });
        let leaving =
            |this: &Self| this.exits[*label].to_its_label | this.exits[*label].further_out;
        control |= match kind.selector() {
            Some(selector) => self.values[selector],
            None if is_loop => leaving(self),
            None => Sources::default(),
        };
        for &phi in kind.carried() {
            self.values[phi] = self.of_operands(function, phi) | control;
        }
        self.open.push(*label);
        kind.blocks().for_each(|block| self.block(function, block, control));
        self.open.pop();
        self.is_stale |= is_loop && control | leaving(self) != control;
        for &phi in kind.carried() {
            self.grow(phi, self.of_operands(function, phi));
        }
        for &phi in phis {
            self.values[phi] = self.of_operands(function, phi) | self.exits[*label].to_its_label;
        }
    }

    fn of_operands(&self, function: &Function, value: Value) -> Sources<N> {
        let operands = function.operands(value).iter();
        operands.fold(Sources::default(), |all, &operand| all | self.values[operand])
    }

    fn grow(&mut self, value: Value, more: Sources<N>) {
        let grown = self.values[value] | more;
        self.is_stale |= std::mem::replace(&mut self.values[value], grown) != grown;
    }

    fn instruction(&mut self, function: &Function, value: Value, control: Sources<N>) {
        let mut sources = self.values[value] | self.of_operands(function, value) | control;
        let first = function.operands(value).first().copied();
        match (function[value].kind, first) {
            (Kind::Store | Kind::Atomic(_) | Kind::CompareExchange, Some(pointer)) => {
                self.grow(function.root_pointer(pointer), sources);
            }
            (Kind::Op(Op::ViewId, _), _) => sources.add(VIEW),
            (Kind::Op(op, _), Some(first)) => {
                if let Some(access) = Access::of(function, value, op) {
                    sources = self.access(&access, sources);
                } else if op.effect() == Effect::Writes
                    && matches!(function[first].kind, Kind::Op(Op::AllocateRayQuery, _))
                {
                    self.grow(first, sources);
                }
            }
            _ => {}
        }
        self.values[value] = sources;
    }

    fn access(&mut self, access: &Access, mut sources: Sources<N>) -> Sources<N> {
        let element = &self.entry.signature(access.signature)[access.element];
        let Some((first_row, first_column)) = element.start else { return sources };
        let rows = (0..element.rows()).filter(|&row| access.row.is_none_or(|only| only == row));
        for row in rows {
            let place = ((u32::from(first_row) + row) * 4 + u32::from(first_column) + access.column)
                as usize;
            match (access.signature, access.is_write) {
                (SignatureKind::Input, _) => sources.add(FIRST_INPUT + place),
                (SignatureKind::Output, true) => {
                    self.outputs[usize::from(element.stream)][place] |= sources
                }
                (SignatureKind::Output, false) => sources |= self.outputs[0][place],
                (_, true) => self.outputs[STREAMS][place] |= sources,
                (_, false) => sources.add(self.first_patch + place),
            }
        }
        sources
    }
}
