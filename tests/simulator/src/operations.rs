//! The DXIL operations that reach outside the invocation, which is alone in its wave.

use crate::arithmetic;
use crate::assembly::{Instruction, Operand};
use crate::machine::Machine;
use crate::value::{Handle, Type, Value};
use crate::world::{Place, hash};

/// The operations without a result are events too.
const EVENTS_WITH_RESULTS: [&str; 5] = [
    "atomicBinOp",
    "atomicCompareExchange",
    "bufferUpdateCounter",
    "reportHit",
    "rayQuery_Proceed",
];

fn numbers(values: &[Value]) -> Vec<u64> {
    values.iter().map(Value::bits).collect()
}

impl Machine<'_> {
    pub fn external(
        &mut self,
        name: &str,
        call: &Instruction,
        arguments: &[Value],
    ) -> Result<Value, String> {
        let ty = &call.types[0];
        let (Some(class), [opcode, operands @ ..]) = (name.strip_prefix("dx.op."), arguments)
        else {
            return self.event(name, call, arguments);
        };
        let class = class.split('.').next().unwrap_or(class);
        if let Some(result) = arithmetic::operation(opcode.bits(), ty, operands) {
            return Ok(if operands.contains(&Value::Undefined) {
                Value::Undefined
            } else {
                result
            });
        }
        Ok(match (class, operands) {
            ("createHandle", [class, range, index, _]) => {
                let name =
                    format!("{}{}", ["T", "U", "CB", "S"][class.bits() as usize], range.bits());
                let (space, is_raw) = self.module.ranges.get(&name).copied().unwrap_or_default();
                self.handle(call, [class.bits(), space], index, is_raw, &operands[3])
            }
            ("createHandleFromBinding", [range, index, non_uniform]) => self.handle(
                call,
                [range.part(3).bits(), range.part(2).bits()],
                index,
                false,
                non_uniform,
            ),
            ("createHandleFromHeap", [index, is_sampler, non_uniform]) => {
                self.handle(call, [is_sampler.bits(), u64::MAX], index, false, non_uniform)
            }
            ("annotateHandle", [handle, properties]) => {
                // A structured buffer's alignment is a hint that only some versions of DXC give.
                const ALIGNMENT: u64 = 0xf00;
                const IS_UAV: u64 = 1 << 12;
                // DXC sets it only where it counts. In a sampler this bit means comparison.
                const HAS_COUNTER: u64 = 1 << 15;
                let basic = properties.part(0).bits();
                let hints = if basic & IS_UAV == 0 { ALIGNMENT } else { ALIGNMENT | HAS_COUNTER };
                let properties = (basic & !hints, properties.part(1).bits());
                Value::Handle(Handle { identity: hash((handle.bits(), properties)), is_raw: false })
            }
            ("cbufferLoadLegacy", [handle, row]) => {
                let size = 16 / ty.cells() as u64;
                let place = |lane| ("resource", vec![handle.bits(), row.bits(), lane * size]);
                self.read(ty, place)
            }
            ("bufferLoad" | "rawBufferLoad", [handle, index, offset, ..]) => {
                self.read(ty, buffer(class, handle, index, offset, ty.part(0).1))
            }
            ("bufferStore" | "rawBufferStore", [handle, index, offset, lanes @ ..]) => {
                self.write(lanes, buffer(class, handle, index, offset, &call.operands[5].0))
            }
            ("textureLoad", [handle, level, rest @ ..]) => {
                let moved = (0..3).map(|axis| rest[axis].signed() + rest[axis + 3].signed());
                let at: Vec<_> = moved.map(|n| u64::from(n as u32)).collect();
                self.read(ty, |lane| {
                    ("resource", [&[handle.bits(), level.bits(), lane], &at[..]].concat())
                })
            }
            ("textureStore", [handle, rest @ ..]) => {
                let at = numbers(&rest[..3]);
                self.write(&rest[3..], |lane| {
                    ("resource", [&[handle.bits(), 0, lane], &at[..]].concat())
                })
            }
            (
                "storeOutput" | "storePatchConstant" | "storeVertexOutput" | "storePrimitiveOutput",
                [element, row, column, value, vertex @ ..],
            ) => {
                let emitted =
                    self.effects.events.iter().filter(|event| event.0 == "emitStream").count();
                let place =
                    [opcode.bits(), emitted as u64, element.bits(), row.bits(), column.bits()];
                self.effects
                    .writes
                    .insert(("output", [&place[..], &numbers(vertex)].concat()), value.clone());
                Value::Undefined
            }
            ("discard", [Value::Undefined]) => {
                return Err("it branches on an undefined value".into());
            }
            ("discard", [Value::Int(0, _)]) => Value::Undefined,
            ("discard" | "ignoreHit" | "acceptHitAndEndSearch", _) => {
                self.has_ended = true;
                self.effects.writes.retain(|place, _| place.0 != "output");
                self.event(class, call, &[])?
            }
            ("waveIsFirstLane" | "waveActiveAllEqual", _) => Value::Int(1, 1),
            ("waveActiveBallot", [x]) => {
                [x.bits(), 0, 0, 0].into_iter().map(|word| Value::Int(word, 32)).collect()
            }
            (
                "createHandleForLib" | "waveAnyTrue" | "waveAllTrue" | "waveReadLaneFirst"
                | "waveReadLaneAt" | "waveActiveOp" | "waveActiveBit",
                [x, ..],
            ) => x.clone(),
            _ if *ty == Type::Void || EVENTS_WITH_RESULTS.contains(&class) => {
                self.event(class, call, arguments)?
            }
            ("rayQuery_StateScalar" | "rayQuery_StateVector" | "rayQuery_StateMatrix", _) => {
                self.unknown(hash(self.effects.events.len()), ty, arguments)
            }
            ("getMeshPayload", _) => self.invent(0, ty),
            _ => self.unknown(0, ty, arguments),
        })
    }

    fn handle(
        &mut self,
        call: &Instruction,
        range: [u64; 2],
        index: &Value,
        is_raw: bool,
        non_uniform: &Value,
    ) -> Value {
        let identity = hash((range, index.bits()));
        let is_variable = call.operands.iter().any(|(_, it)| matches!(it, Operand::Register(_)));
        if non_uniform.bits() == 1 && is_variable {
            self.effects.non_uniform.insert(identity);
        }
        Value::Handle(Handle { identity, is_raw })
    }

    /// What this invocation wrote to each lane's place, or else an input.
    fn read(&self, ty: &Type, place: impl Fn(u64) -> Place) -> Value {
        let lane = |lane| {
            let place = place(lane);
            self.effects.writes.get(&place).cloned().unwrap_or(Value::Pending(hash(place)))
        };
        (0..ty.cells() as u64).map(lane).collect()
    }

    /// Four values and their mask.
    fn write(&mut self, lanes: &[Value], place: impl Fn(u64) -> Place) -> Value {
        for lane in (0..4).filter(|lane| lanes[4].bits() >> lane & 1 == 1) {
            self.effects.writes.insert(place(lane), lanes[lane as usize].clone());
        }
        Value::Undefined
    }

    /// An effect that is only recorded. It fills what it is lent with new inputs.
    fn event(
        &mut self,
        name: &str,
        call: &Instruction,
        operands: &[Value],
    ) -> Result<Value, String> {
        let (key, ty) = (hash(("event", self.effects.events.len())), &call.types[0]);
        let seen = operands.iter().flat_map(|operand| self.contents(operand)).collect();
        self.effects.events.push((name.into(), seen));
        if let ("traceRay" | "callShader", Some(pointer), Some(Type::Pointer(payload))) =
            (name, operands.last(), call.types.last())
        {
            let payload = self.invent(hash(key), payload);
            self.store(pointer, &payload)?;
        }
        Ok(if *ty == Type::Void { Value::Undefined } else { self.invent(key, ty) })
    }

    fn unknown(&mut self, key: u64, ty: &Type, operands: &[Value]) -> Value {
        let (floats, others): (Vec<_>, Vec<_>) =
            operands.iter().cloned().partition(|operand| matches!(operand, Value::Float(..)));
        let floats: Vec<_> = floats.iter().map(Value::float).collect();
        let mut key = hash((key, numbers(&others)));
        ty.build(&mut |leaf| {
            key = hash(key);
            self.inputs.function(key, &floats, leaf)
        })
    }
}

/// The place of each lane of a typed, structured or byte-address buffer.
fn buffer(
    class: &str,
    handle: &Value,
    index: &Value,
    offset: &Value,
    lane: &Type,
) -> impl Fn(u64) -> Place + use<> {
    let is_raw =
        class.starts_with("raw") || matches!(handle, Value::Handle(Handle { is_raw: true, .. }));
    let (handle, size) = (handle.bits(), u64::from(lane.bits() / 8));
    let (element, start, size) = match offset {
        Value::Undefined if is_raw => (0, index.bits(), size),
        Value::Undefined => (index.bits(), 0, 1),
        _ => (index.bits(), offset.bits(), size),
    };
    move |lane| ("resource", vec![handle, element, u64::from((start + lane * size) as u32)])
}
