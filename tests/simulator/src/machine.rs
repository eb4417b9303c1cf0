//! Runs LLVM's instructions: control flow, memory and calls.

use std::collections::HashMap;

use crate::arithmetic;
use crate::assembly::{Function, Instruction, Module, Operand, plain_name};
use crate::value::{Handle, Type, Value};
use crate::world::{Effects, Inputs, hash};

/// How many instructions the reference may run.
pub const STEPS: u32 = 200_000;

/// What DXC adds to the name of a library's constant buffer whose type it has laid out anew.
const LAID_OUT: &str = "_legacy";

enum Allocation {
    Cells(Vec<Value>),
    /// A library's resource, or array of them.
    Resources(u64),
}

pub struct Machine<'a> {
    pub module: &'a Module,
    pub inputs: &'a mut Inputs,
    pub effects: Effects,
    /// Set by what ends the invocation from within a call.
    pub has_ended: bool,
    steps: u32,
    memory: Vec<Allocation>,
    globals: HashMap<&'a str, Value>,
}

type Outcome<T = Value> = Result<T, String>;

impl<'a> Machine<'a> {
    pub fn new(module: &'a Module, inputs: &'a mut Inputs, steps: u32) -> Self {
        let (effects, memory, globals) = Default::default();
        let mut machine =
            Self { module, inputs, effects, has_ended: false, steps, memory, globals };
        for (name, global) in &module.globals {
            let ty = global.types.first().unwrap_or(&Type::Void);
            let is_shared = global.words.iter().any(|word| word == "global");
            let allocation = match global.operands.first() {
                Some((_, Operand::Constant(value)))
                    if value.leaves().first() != Some(&Value::Undefined) =>
                {
                    Allocation::Cells(value.leaves())
                }
                None if !is_shared || name.trim_end_matches('"').ends_with(LAID_OUT) => {
                    Allocation::Resources(hash(plain_name(name).trim_end_matches(LAID_OUT)))
                }
                // What the other threads of a group wrote is taken to be zero.
                _ => Allocation::Cells(ty.build(&mut |leaf| leaf.with_bits(0)).leaves()),
            };
            let pointer = machine.allocate(allocation);
            machine.globals.insert(name, pointer);
        }
        machine
    }

    pub fn run(mut self, name: &str) -> Outcome<Effects> {
        let function = self.module.functions.get(name).ok_or("the function is missing")?;
        let parameters = function.header.operands[1..].iter().zip(0..);
        let arguments: Vec<_> = parameters
            .map(|((ty, _), index)| self.invent(hash(("parameter", index)), ty))
            .collect();
        let result = self.call(function, &arguments)?;
        let pointers = arguments.iter().filter(|argument| matches!(argument, Value::Pointer(..)));
        let results: Vec<_> = pointers.chain([&result]).flat_map(|it| self.contents(it)).collect();
        self.effects.writes.extend((0..).map(|index| ("result", vec![index])).zip(results));
        Ok(self.effects)
    }

    /// An input of any type; a pointer gets memory that is full of inputs.
    pub fn invent(&mut self, key: u64, ty: &Type) -> Value {
        let (mut count, pointee) = (0, if let Type::Pointer(pointee) = ty { pointee } else { ty });
        let value = pointee.build(&mut |leaf| {
            count += 1;
            self.inputs.read(hash((key, count)), leaf, false)
        });
        if pointee == ty { value } else { self.allocate(Allocation::Cells(value.leaves())) }
    }

    /// The scalars of a value, or those from where it points to the end of the allocation.
    pub fn contents(&self, value: &Value) -> Vec<Value> {
        match *value {
            Value::Pointer(allocation, first) => match &self.memory[allocation] {
                Allocation::Cells(cells) => cells.iter().skip(first as usize).cloned().collect(),
                Allocation::Resources(_) => Vec::new(),
            },
            _ => value.leaves(),
        }
    }

    fn allocate(&mut self, allocation: Allocation) -> Value {
        self.memory.push(allocation);
        Value::Pointer(self.memory.len() - 1, 0)
    }

    fn call(&mut self, function: &'a Function, arguments: &[Value]) -> Outcome {
        let mut registers = vec![Value::Undefined; function.registers];
        for ((_, parameter), argument) in function.header.operands[1..].iter().zip(arguments) {
            if let Operand::Register(register) = *parameter {
                registers[register] = argument.clone();
            }
        }
        // The first block may have no label.
        let (mut next, mut block) = (0, None);
        while !self.has_ended {
            self.steps = self.steps.checked_sub(1).ok_or("it runs for too long")?;
            let it = &function.body[next];
            next += 1;
            let operands = self.operands(it, &registers)?;
            let target = match (it.words[0].as_str(), &operands[..]) {
                ("label", _) => {
                    block = Some(it.result);
                    continue;
                }
                ("ret", _) => return Ok(operands.first().cloned().unwrap_or_default()),
                ("br", [_]) => 0,
                ("br" | "switch", [Value::Undefined, ..]) => {
                    return Err("it branches on an undefined value".into());
                }
                ("br", [condition, ..]) => 2 - condition.bits() as usize,
                ("switch", [value, _, cases @ ..]) => cases
                    .iter()
                    .step_by(2)
                    .position(|case| case == value)
                    .map_or(1, |at| 2 * at + 3),
                _ => {
                    registers[it.result] = self.execute(it, &operands)?;
                    continue;
                }
            };
            let label = register(&it.operands[target].1).ok_or("a branch has no label")?;
            next = function.labels[&label] + 1;
            let phis = function.body[next..].iter().take_while(|it| it.words[0] == "phi");
            let mut chosen = Vec::new();
            for phi in phis {
                let comes_from =
                    |label| match register(label).filter(|it| function.labels.contains_key(it)) {
                        from @ Some(_) => from == block,
                        None => block.is_none(),
                    };
                let (edges, []) = phi.operands.as_chunks::<2>() else {
                    return Err("a phi has an operand that cannot be read".into());
                };
                let edge = edges.iter().find(|edge| comes_from(&edge[1].1));
                let value = self.operand(&edge.ok_or("a phi lacks an edge")?[0].1, &registers)?;
                chosen.push((phi.result, value));
            }
            (next, block) = (next + chosen.len(), Some(label));
            chosen.into_iter().for_each(|(register, value)| registers[register] = value);
        }
        Ok(Value::Undefined)
    }

    fn operands(&mut self, it: &'a Instruction, registers: &[Value]) -> Outcome<Vec<Value>> {
        it.operands.iter().map(|(_, operand)| self.operand(operand, registers)).collect()
    }

    fn operand(&mut self, operand: &'a Operand, registers: &[Value]) -> Outcome {
        Ok(match operand {
            Operand::Register(register) => registers[*register].clone(),
            Operand::Global(name) => self.globals.get(&name[..]).cloned().unwrap_or_default(),
            Operand::Constant(value) => value.clone(),
            Operand::Expression(it) => {
                let operands = self.operands(it, registers)?;
                self.execute(it, &operands)?
            }
        })
    }

    fn execute(&mut self, it: &'a Instruction, operands: &[Value]) -> Outcome {
        let (opcode, ty) = (it.words[0].as_str(), it.types.first().unwrap_or(&Type::Void));
        let index = |value: &Value| value.bits() as usize;
        Ok(match (opcode, operands) {
            ("call" | "tail", [_, arguments @ ..]) => {
                let Operand::Global(name) = &it.operands[0].1 else {
                    return Err("an indirect call".into());
                };
                match self.module.functions.get(plain_name(name)) {
                    Some(function) => self.call(function, arguments)?,
                    None if name.starts_with("@llvm.") => Value::Undefined,
                    None => self.external(plain_name(name), it, arguments)?,
                }
            }
            ("alloca", _) => self.allocate(Allocation::Cells(vec![Value::Undefined; ty.cells()])),
            ("getelementptr", &[Value::Pointer(allocation, mut cell), ref indices @ ..])
                if !indices.contains(&Value::Undefined) =>
            {
                let mut ty = &it.operands[0].0;
                for index in indices {
                    let (offset, part) = ty.part(index.signed());
                    (cell, ty) = (cell.wrapping_add(offset), part);
                }
                Value::Pointer(allocation, cell)
            }
            ("load", [pointer]) => {
                self.effects.has_strayed |= !self.is_in_bounds(pointer);
                self.load(pointer, ty)
            }
            ("store", [value, pointer]) => self.store(pointer, value)?,
            ("atomicrmw", [pointer, value]) => {
                let before = self.load(pointer, &it.types[1]);
                let operands = [before.clone(), value.clone()];
                let after = arithmetic::instruction(&it.words[1], "", &it.types[1], &operands);
                self.store(pointer, &after.unwrap_or_default())?;
                before
            }
            ("cmpxchg", [pointer, expected, value]) => {
                let before = self.load(pointer, &it.types[1]);
                self.store(pointer, if before == *expected { value } else { &before })?;
                [before.clone(), Value::Int((before == *expected).into(), 1)].into_iter().collect()
            }
            ("extractvalue" | "extractelement", [whole, at]) => match whole.part(index(at)) {
                Value::Pending(key) => {
                    self.inputs.read(key, ty.part(at.signed()).1, it.becomes_float)
                }
                part => ty.part(at.signed()).1.reinterpret(&part),
            },
            ("insertvalue" | "insertelement", [Value::Aggregate(parts), part, at]) => {
                let replaced = |(place, old)| if place == index(at) { part } else { old };
                parts.iter().enumerate().map(replaced).cloned().collect()
            }
            ("shufflevector", [left, right, mask]) => {
                let both: Value = [left.leaves(), right.leaves()].concat().into_iter().collect();
                mask.leaves().iter().map(|at| both.part(index(at))).collect()
            }
            ("select", [Value::Int(condition, _), yes, no]) => {
                if *condition == 1 { yes } else { no }.clone()
            }
            // What one operand decides stays defined.
            ("and" | "mul", [x @ Value::Int(0, _), _] | [_, x @ Value::Int(0, _)])
            | ("or", [x @ Value::Int(1, 1), _] | [_, x @ Value::Int(1, 1)]) => x.clone(),
            _ if operands.contains(&Value::Undefined) => Value::Undefined,
            _ => {
                let (predicate, ty) =
                    (&it.words[it.words.len() - 1], it.types.last().unwrap_or(ty));
                (!matches!(ty, Type::Sequence(..)))
                    .then(|| arithmetic::instruction(opcode, predicate, ty, operands))
                    .flatten()
                    .ok_or_else(|| format!("it reaches `{opcode}` of {ty:?}"))?
            }
        })
    }

    fn is_in_bounds(&self, pointer: &Value) -> bool {
        let &Value::Pointer(allocation, cell) = pointer else { return false };
        !matches!(&self.memory[allocation], Allocation::Cells(cells) if cell as usize >= cells.len())
    }

    fn load(&self, pointer: &Value, ty: &Type) -> Value {
        let &Value::Pointer(allocation, cell) = pointer else { return Value::Undefined };
        match &self.memory[allocation] {
            Allocation::Resources(name) => {
                let identity = hash((name, cell / ty.cells().max(1) as i64));
                Value::Handle(Handle { identity, is_raw: false })
            }
            Allocation::Cells(cells) => {
                let mut cells = cells.iter().skip(cell as usize);
                ty.build(&mut |leaf| leaf.reinterpret(cells.next().unwrap_or(&Value::Undefined)))
            }
        }
    }

    pub fn store(&mut self, pointer: &Value, value: &Value) -> Outcome {
        let leaves = value.leaves();
        if let &Value::Pointer(allocation, cell @ 0..) = pointer
            && let Allocation::Cells(cells) = &mut self.memory[allocation]
            && let Some(cells) = cells.get_mut(cell as usize..cell as usize + leaves.len())
        {
            cells.clone_from_slice(&leaves);
            return Ok(Value::Undefined);
        }
        Err("it writes out of bounds".into())
    }
}

fn register(operand: &Operand) -> Option<usize> {
    if let Operand::Register(register) = *operand { Some(register) } else { None }
}
