//! Writes a module as LLVM 3.7 bitcode. The codes are those of `llvm/Bitcode/LLVMBitCodes.h`.

use hlsl_ir::Cast;
use hlsl_ir::op::Prim;

use super::bitstream::{Bitstream, signed};
use super::body::{Operand, encoded_alignment};
use super::metadata::Item;
use super::types::Type;
use super::{Attachment, Attribute, Body, Constant, Module, TypeId, Value};

mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTES: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

impl Module {
    pub fn to_bitcode(&self, triple: &str, data_layout: &str) -> Vec<u8> {
        const VERSION: u32 = 1;
        const TRIPLE: u32 = 2;
        const DATA_LAYOUT: u32 = 3;
        let writer = Writer::new(self);
        let bodies = || self.functions.iter().filter_map(|function| function.body.as_ref());
        let operands: usize = bodies().map(|body| body.operands.len()).sum();
        let mut out = Bitstream::new(4096 + 8 * self.metadata.items.len() + 2 * operands);
        out.block(block::MODULE, |out| {
            out.record(VERSION, &[1]);
            if !self.attribute_sets.is_empty() {
                writer.attributes(out);
            }
            out.block(block::TYPES, |out| writer.types(out));
            out.text_record(TRIPLE, triple);
            out.text_record(DATA_LAYOUT, data_layout);
            writer.globals(out);
            writer.constants(out, &writer.order[..writer.shared]);
            out.block(block::METADATA, |out| writer.metadata(out));
            if bodies().any(|body| !body.attachments.is_empty()) {
                out.block(block::METADATA, attachment_kinds);
            }
            out.block(block::SYMBOLS, |out| writer.symbols(out));
            bodies().for_each(|body| out.block(block::FUNCTION, |out| writer.body(out, body)));
        });
        out.finish()
    }
}

struct Writer<'a> {
    module: &'a Module,
    /// The constants in the order written.
    order: Vec<u32>,
    /// How many of them the module holds. Each function repeats the rest, which are addresses.
    shared: usize,
    /// The number of each constant.
    numbers: Vec<u32>,
    first_local: u32,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module) -> Self {
        // Grouping by type saves records. Every constant still comes after its operands.
        let is_address = |index: u32| {
            matches!(
                module.constants[index as usize].1,
                Constant::Address(_) | Constant::Bitcast(_)
            )
        };
        let mut order: Vec<_> = (0..module.constants.len() as u32).collect();
        order.sort_by_key(|&at| {
            if is_address(at) { u32::MAX } else { module.constants[at as usize].0.0 }
        });
        // vkd3d reads addresses only in a function. There they keep their numbers, unless
        // parameters come before them.
        let bodies = || module.functions.iter().filter_map(|function| function.body.as_ref());
        let is_in_metadata =
            |item: &Item| matches!(*item, Item::Value(Value::Constant(at)) if is_address(at));
        let can_be_local = bodies().all(|body| body.parameters == 0)
            && !module.metadata.items.iter().any(is_in_metadata);
        let shared = order.partition_point(|&at| !(can_be_local && is_address(at)));
        let first = (module.variables.len() + module.functions.len()) as u32;
        let mut numbers = vec![0; order.len()];
        for (&index, number) in order.iter().zip(first..) {
            numbers[index as usize] = number;
        }
        Self { module, first_local: first + order.len() as u32, order, shared, numbers }
    }

    #[inline]
    fn number(&self, value: Value) -> u64 {
        u64::from(match value {
            Value::Variable(index) => index,
            Value::Function(index) => self.module.variables.len() as u32 + index,
            Value::Constant(index) => self.numbers[index as usize],
            Value::Local(index) => self.first_local + index,
        })
    }

    fn typed(&self, value: Value) -> [u64; 2] {
        [self.module.type_of(value).0.into(), self.number(value)]
    }

    /// Each set is one group, which applies to the function itself.
    fn attributes(&self, out: &mut Bitstream) {
        const SET: u32 = 2;
        const GROUP: u32 = 3;
        let sets = || self.module.attribute_sets.iter().zip(1..);
        let terminated = |text: &'static str| text.bytes().chain([0]).map(u64::from);
        out.block(block::ATTRIBUTE_GROUPS, |out| {
            for (set, id) in sets() {
                let mut record = vec![id, u32::MAX.into()];
                for attribute in set {
                    match *attribute {
                        Attribute::Known(code) => record.extend([0, code as u64]),
                        Attribute::Text(key, "") => {
                            record.extend([3].into_iter().chain(terminated(key)))
                        }
                        Attribute::Text(key, value) => {
                            record.push(4);
                            record.extend(terminated(key).chain(terminated(value)));
                        }
                    }
                }
                out.record(GROUP, &record);
            }
        });
        out.block(block::ATTRIBUTES, |out| sets().for_each(|(_, id)| out.record(SET, &[id])));
    }

    fn types(&self, out: &mut Bitstream) {
        const COUNT: u32 = 1;
        const METADATA: u32 = 16;
        const STRUCT_NAME: u8 = 19;
        // A struct is not packed, and a function has no variable arguments.
        let list = |out: &mut Bitstream, code, first: Option<TypeId>, rest: &[TypeId]| {
            out.begin_record(code, 1 + first.as_slice().len() + rest.len());
            out.operand(0);
            first.iter().chain(rest).for_each(|ty| out.operand(ty.0.into()));
        };
        out.abbreviate_text(STRUCT_NAME, false);
        out.record(COUNT, &[self.module.types.all.len() as u64 + 1]);
        for ty in &self.module.types.all {
            match *ty {
                Type::Void => out.record(2, &[]),
                Type::Scalar(Prim::F32) => out.record(3, &[]),
                Type::Scalar(Prim::F64) => out.record(4, &[]),
                Type::Scalar(Prim::F16) => out.record(10, &[]),
                Type::Scalar(integer) => out.record(7, &[integer.bits().into()]),
                Type::Pointer(target, space) => out.record(8, &[target.0.into(), space.into()]),
                Type::Array(element, length) => out.record(11, &[length.into(), element.0.into()]),
                Type::Vector(element, length) => out.record(12, &[length.into(), element.0.into()]),
                Type::Struct { ref name, ref fields } => {
                    out.text(None, name);
                    list(out, 20, None, fields);
                }
                Type::Function { result, ref parameters } => {
                    list(out, 21, Some(result), parameters)
                }
            }
        }
        // Nothing refers to it, but vkd3d reads no module without it.
        out.record(METADATA, &[]);
    }

    fn globals(&self, out: &mut Bitstream) {
        const VARIABLE: u32 = 7;
        const FUNCTION: u32 = 8;
        const EXPLICIT_TYPE: u32 = 2;
        const INTERNAL_LINKAGE: u64 = 3;
        for (variable, _) in &self.module.variables {
            let kind =
                u32::from(variable.is_constant) | EXPLICIT_TYPE | variable.address_space << 2;
            let mut record = [0; 12];
            record[..5].copy_from_slice(&[
                variable.ty.0.into(),
                kind.into(),
                variable.initializer.map_or(0, |value| self.number(value) + 1),
                if variable.is_internal { INTERNAL_LINKAGE } else { 0 },
                encoded_alignment(variable.alignment).into(),
            ]);
            let is_unnamed_address = variable.is_internal && variable.is_constant;
            record[8] = is_unnamed_address.into();
            out.record(VARIABLE, &record[..if is_unnamed_address { 12 } else { 6 }]);
        }
        for function in &self.module.functions {
            let mut record = [0; 15];
            record[0] = self.module.types.target(function.pointer).0.into();
            record[2] = function.body.is_none().into();
            record[4] = function.attributes as u64;
            out.record(FUNCTION, &record);
        }
    }

    fn constants(&self, out: &mut Bitstream, indices: &[u32]) {
        const SET_TYPE: u32 = 1;
        let mut current = None;
        out.block(block::CONSTANTS, |out| {
            for &index in indices {
                let (ty, constant) = &self.module.constants[index as usize];
                if current.replace(*ty) != Some(*ty) {
                    out.record(SET_TYPE, &[ty.0.into()]);
                }
                self.constant(out, *ty, constant);
            }
        });
    }

    fn constant(&self, out: &mut Bitstream, ty: TypeId, constant: &Constant) {
        match *constant {
            Constant::Zero => out.record(2, &[]),
            Constant::Undef => out.record(3, &[]),
            Constant::Scalar(bits) => match self.module.types[ty] {
                Type::Scalar(prim) if !prim.is_float() => {
                    let unused = 64 - prim.bits();
                    out.record(4, &[signed((bits << unused) as i64 >> unused)]);
                }
                _ => out.record(6, &[bits]),
            },
            Constant::Data(ref elements) => out.record(22, elements),
            Constant::Aggregate(ref parts) => {
                out.begin_record(7, parts.len());
                parts.iter().for_each(|&part| out.operand(self.number(part)));
            }
            Constant::Bitcast(pointer) => {
                let [ty, number] = self.typed(pointer);
                out.record(11, &[Cast::Bitcast as u64, ty, number]);
            }
            Constant::Address(ref operands) => {
                out.begin_record(20, 1 + 2 * operands.len());
                out.operand(self.module.types.target(self.module.type_of(operands[0])).0.into());
                operands.iter().flat_map(|&value| self.typed(value)).for_each(|at| out.operand(at));
            }
        }
    }

    fn metadata(&self, out: &mut Bitstream) {
        const TEXT: u8 = 1;
        const NAME: u32 = 4;
        const NAMED_NODE: u32 = 10;
        let table = &self.module.metadata;
        out.abbreviate_text(TEXT, false);
        for item in &table.items {
            match item {
                Item::Text(text) => out.text(None, text),
                Item::Value(value) => out.record(2, &self.typed(*value)),
                Item::Node { operands, is_distinct } => {
                    out.begin_record(if *is_distinct { 5 } else { 3 }, operands.len());
                    table.operands[operands.clone()].iter().for_each(|at| out.operand(at.0.into()));
                }
            }
        }
        for (name, nodes) in &table.named {
            out.text_record(NAME, name);
            out.begin_record(NAMED_NODE, nodes.len());
            nodes.iter().for_each(|node| out.operand(u64::from(node.0) - 1));
        }
    }

    fn symbols(&self, out: &mut Bitstream) {
        const ENTRY: u8 = 1;
        out.abbreviate_text(ENTRY, true);
        let variables = self.module.variables.iter().map(|(variable, _)| &variable.name);
        let functions = self.module.functions.iter().map(|function| &function.name);
        for (name, number) in variables.chain(functions).zip(0..) {
            out.text(Some(number), name);
        }
    }

    fn body(&self, out: &mut Bitstream, body: &Body) {
        const DECLARE_BLOCKS: u32 = 1;
        out.record(DECLARE_BLOCKS, &[body.blocks.into()]);
        if self.shared < self.order.len() {
            self.constants(out, &self.order[self.shared..]);
        }
        let mut next = u64::from(self.first_local + body.parameters);
        let mut operands = &body.operands[..];
        for record in &body.records {
            let own;
            (own, operands) = operands.split_at(record.length as usize);
            out.begin_record(record.code.into(), own.len());
            for &operand in own {
                out.operand(match operand {
                    Operand::Literal(number) => number.into(),
                    Operand::Relative(value) => next - self.number(value),
                    Operand::Signed(value) => signed(next as i64 - self.number(value) as i64),
                    Operand::Absolute(value) => self.number(value),
                });
            }
            next += u64::from(record.has_result);
        }
        if !body.attachments.is_empty() {
            out.block(block::ATTACHMENTS, |out| attachments(out, body));
        }
    }
}

fn attachment_kinds(out: &mut Bitstream) {
    const KIND: u8 = 6;
    out.abbreviate_text(KIND, true);
    for (kind, name) in Attachment::NAMES {
        out.text(Some(kind as u64), name);
    }
}

fn attachments(out: &mut Bitstream, body: &Body) {
    const ATTACHMENT: u32 = 11;
    for group in body.attachments.chunk_by(|a, b| a.0 == b.0) {
        out.begin_record(ATTACHMENT, 1 + 2 * group.len());
        out.operand(group[0].0 as u64);
        for &(_, kind, node) in group {
            out.operand(kind as u64);
            out.operand(u64::from(node.0) - 1);
        }
    }
}
