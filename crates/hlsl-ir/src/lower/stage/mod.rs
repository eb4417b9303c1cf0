//! Connects an entry point's parameters and result to the pipeline.

mod indexed;
mod signature;

use hlsl_sema::hir::{Method, MethodCall};
use hlsl_sema::interface::{EntryFunction, EntryPoint, Port, PortKind};
use hlsl_sema::types::TypeId;

use super::place::{Place, Root};
use super::{Leaves, Lowerer};
use crate::op::Op;
use crate::{Space, Type, Value};

impl<'a> Lowerer<'a> {
    /// Reads the inputs, runs the function, and writes the outputs.
    pub(in crate::lower) fn lower_entry(&mut self, function: &EntryFunction) {
        self.start_noting_discards();
        let declaration = &self.program.functions[function.function];
        let ports = function.parameters.iter().zip(&declaration.parameters);
        let arguments: Vec<_> = (0..)
            .zip(ports.clone())
            .map(|(index, (port, parameter))| {
                self.b.span = parameter.span;
                self.argument(index, port, self.types.plain(parameter.ty))
            })
            .collect();
        self.b.span = declaration.span;
        let result = self.inline(function.function, &arguments);
        self.b.span = declaration.span;
        self.write_outputs(&function.result, &result);
        for ((port, parameter), place) in ports.zip(&arguments) {
            if port.kind == PortKind::Value && !port.outputs.is_empty() {
                self.b.span = parameter.span;
                let values = self.read(place);
                self.write_outputs(port, &values);
            }
        }
    }

    /// `Append` or `RestartStrip` of a geometry shader's stream.
    pub(in crate::lower) fn stream_method(&mut self, call: &MethodCall) {
        let span = self.b.span;
        let port = match self.place(call.object).root {
            Root::Port(address) => Some(self.port(address.parameter)),
            _ => None,
        };
        let vertex = call.arguments.first().map(|&(_, vertex)| self.value(vertex));
        self.b.span = span;
        let Some(port @ &Port { kind: PortKind::Stream(stream), .. }) = port else {
            return self.error("a stream must be a parameter of the geometry shader");
        };
        self.write_outputs(port, &vertex.unwrap_or_default());
        let op = if call.method == Method::Append { Op::EmitStream } else { Op::CutStream };
        let stream = self.b.u8(stream);
        self.b.op(op, None, &[stream]);
    }

    fn entry(&self) -> &'a EntryPoint {
        self.port_function.expect("only entry points have ports").0
    }

    fn port(&self, parameter: u32) -> &'a Port {
        &self.port_function.expect("only entry points have ports").1.parameters[parameter as usize]
    }

    fn argument(&mut self, index: u32, port: &Port, ty: TypeId) -> Place {
        match port.kind {
            PortKind::Value => {
                let values: Leaves = if port.inputs.is_empty() {
                    self.placeholder(ty)
                } else {
                    port.inputs
                        .iter()
                        .map(|&input| self.read_component(input, None, None))
                        .collect()
                };
                if port.outputs.is_empty() {
                    Place::values(ty, values)
                } else {
                    self.temporary(ty, &values)
                }
            }
            PortKind::RayPayload | PortKind::HitAttributes => {
                let pointer = Type::Pointer(self.shape(port.ty), Space::Local);
                Place::pointer(port.ty, self.b.add_parameter(pointer))
            }
            PortKind::MeshPayload => {
                let pointer = Type::Pointer(self.shape(port.ty), Space::Local);
                Place::pointer(port.ty, self.b.op_typed(Op::GetMeshPayload, &[], pointer))
            }
            _ => Place::port(ty, index),
        }
    }

    fn write_outputs(&mut self, port: &Port, values: &[Value]) {
        for (&output, &value) in port.outputs.iter().zip(values) {
            self.write_component(output, None, None, value);
        }
    }
}
