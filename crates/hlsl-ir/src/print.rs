//! The IR as text. Values and labels are numbered in the order in which they appear.

use std::fmt::{self, Display, Formatter, Write};

use cranelift_entity::SecondaryMap;

use crate::op::{Prim, decode};
use crate::{
    Block, Construct, Control, Exit, Function, Kind, Label, Module, Node, Role, Type, Value,
};

pub fn print(module: &Module) -> String {
    let defined = module.functions.values().filter(|function| function.role != Role::Import);
    defined.map(|function| Listing(function).to_string()).collect::<Vec<_>>().join("\n")
}

pub(crate) struct Listing<'a>(pub &'a Function);

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (function, mut numbers, mut count) = (self.0, SecondaryMap::new(), 0);
        function.for_each_inst(|value| {
            if function[value].ty != Type::Void {
                numbers[value] = Some(count);
                count += 1;
            }
        });
        writeln!(out, "{:?} {{", function.role)?;
        let mut printer = Printer { function, out, numbers, labels: SecondaryMap::new(), count: 0 };
        printer.block(&function.body, 1)?;
        writeln!(out, "}}")
    }
}

struct Printer<'a, 'f> {
    function: &'a Function,
    out: &'a mut Formatter<'f>,
    numbers: SecondaryMap<Value, Option<u32>>,
    labels: SecondaryMap<Label, u32>,
    count: u32,
}

impl Printer<'_, '_> {
    fn line(&mut self, depth: usize, text: fmt::Arguments) -> fmt::Result {
        writeln!(self.out, "{:1$}{text}", "", 2 * depth)
    }

    fn name(&self, value: Value) -> String {
        match (self.function[value].kind, self.function[value].ty) {
            (Kind::Constant(bits), Type::Scalar(prim)) => match prim {
                Prim::I1 => (bits != 0).to_string(),
                Prim::F64 => format!("{:?}", decode(prim, bits)),
                Prim::F16 | Prim::F32 => format!("{:?}", decode(prim, bits) as f32),
                _ => crate::builder::sign_extend(prim, bits).to_string(),
            },
            (Kind::Undef | Kind::Uninitialized, _) => "undef".into(),
            (Kind::Parameter(index), _) => format!("parameter{index}"),
            (Kind::Variable(id), Type::Pointer(_, space)) => format!("{space:?}{}", id.as_u32()),
            _ => self.numbers[value]
                .map_or_else(|| format!("?{value}"), |number| format!("%{number}")),
        }
    }

    fn instruction(&mut self, value: Value, depth: usize) -> fmt::Result {
        let inst = &self.function[value];
        let mut text = match inst.ty {
            Type::Void => String::new(),
            Type::Scalar(prim) => format!("{}: {} = ", self.name(value), prim.name()),
            _ => format!("{} = ", self.name(value)),
        };
        if inst.precise
            && matches!(inst.ty, Type::Scalar(prim) if prim.is_float() || prim == Prim::I1)
        {
            text += "precise ";
        }
        let varying = |non_uniform| if non_uniform { " non-uniform" } else { "" };
        match inst.kind {
            Kind::Binary(op) => write!(text, "{op:?}"),
            Kind::Compare(predicate) => write!(text, "{predicate:?}"),
            Kind::Cast(cast) => write!(text, "{cast:?}"),
            Kind::Op(op, _) => write!(text, "{op:?}"),
            Kind::Handle { resource, non_uniform, .. } => {
                write!(text, "Handle({resource}{})", varying(non_uniform))
            }
            Kind::HeapHandle { non_uniform, .. } => {
                write!(text, "Handle(heap{})", varying(non_uniform))
            }
            other => write!(text, "{other:?}"),
        }?;
        let operands: Vec<_> =
            self.function.operands(value).iter().map(|&it| self.name(it)).collect();
        self.line(depth, format_args!("{}", format!("{text} {}", operands.join(", ")).trim_end()))
    }

    fn block(&mut self, block: &Block, depth: usize) -> fmt::Result {
        for node in &block.nodes {
            match node {
                Node::Inst(value) => self.instruction(*value, depth)?,
                Node::Construct(construct) => self.construct(construct, depth)?,
            }
        }
        let exit = match block.exit {
            Exit::Jump { label, .. } => format!("leave @{}", self.labels[label]),
            Exit::Repeat => "repeat".into(),
            Exit::Return(None) => "return".into(),
            Exit::Return(Some(value)) => format!("return {}", self.name(value)),
            Exit::Unreachable => "unreachable".into(),
        };
        self.line(depth, format_args!("{exit}"))
    }

    fn construct(&mut self, construct: &Construct, depth: usize) -> fmt::Result {
        let label = self.count;
        self.labels[construct.label] = label;
        self.count += 1;
        let head = match construct.control {
            Control::Scope(_) => "scope".into(),
            Control::If { condition, .. } => format!("if {}", self.name(condition)),
            Control::Switch { value, .. } => format!("switch {}", self.name(value)),
            Control::Loop { .. } => "loop".into(),
        };
        self.line(depth, format_args!("@{label}: {head} {{"))?;
        construct.control.carried().iter().try_for_each(|&phi| self.instruction(phi, depth + 1))?;
        for (index, block) in construct.control.blocks().enumerate() {
            match &construct.control {
                Control::Switch { cases, .. } => {
                    let default = if cases[index].is_default { " default" } else { "" };
                    self.line(depth, format_args!("case {:?}{default}:", cases[index].values))?;
                }
                _ if index > 0 => self.line(depth, format_args!("}} else {{"))?,
                _ => {}
            }
            self.block(block, depth + 1)?;
        }
        self.line(depth, format_args!("}}"))?;
        construct.phis.iter().try_for_each(|&phi| self.instruction(phi, depth))
    }
}
