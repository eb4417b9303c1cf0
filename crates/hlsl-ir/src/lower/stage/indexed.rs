//! The parameters that stay in the pipeline's hands and are indexed there: patches, a geometry
//! shader's vertices, and a mesh shader's outputs.

use hlsl_sema::interface::{Component, PortKind};

use crate::lower::place::{Dynamic, PortAddress};
use crate::lower::{Leaves, Lowerer};
use crate::op::Op;
use crate::{BinaryOp, Predicate, Value};

/// A leaf of a port, as far as its indices have been applied.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    components: &'a [Component],
    vertex: Option<Value>,
    leaf: u32,
    /// To add to the leaf's row.
    rows: Option<Value>,
}

impl Cursor<'_> {
    fn component(self) -> Component {
        self.components[self.leaf as usize]
    }

    fn stepped(self, dynamic: &Dynamic, steps: u32) -> Self {
        Self { leaf: self.leaf + steps * dynamic.stride, ..self }
    }

    /// The rows that one step of an index moves by, if it stays in its element and column.
    fn row_stride(self, dynamic: &Dynamic) -> Option<u32> {
        let first = self.component();
        let stride = self
            .stepped(dynamic, u32::from(dynamic.count > 1))
            .component()
            .row
            .checked_sub(first.row)?;
        let is_in_line = |steps| {
            self.stepped(dynamic, steps).component()
                == Component { row: first.row + steps * stride, ..first }
        };
        (0..dynamic.count).all(is_in_line).then_some(stride)
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn load_port(
        &mut self,
        address: PortAddress,
        leaf: u32,
        dynamics: &[Dynamic],
    ) -> Value {
        let port = self.port(address.parameter);
        if port.inputs.is_empty() {
            self.error("the outputs of a mesh or geometry shader cannot be read");
            let ty = self.types.innermost(port.ty);
            let leaves = self.placeholder(ty);
            return leaves.get(leaf as usize).copied().unwrap_or_else(|| self.b.u32(0));
        }
        let cursor = Cursor { components: &port.inputs, vertex: address.vertex, leaf, rows: None };
        self.load_at(cursor, dynamics)
    }

    pub(in crate::lower) fn store_port(
        &mut self,
        address: PortAddress,
        leaves: &[u32],
        dynamics: &[Dynamic],
        values: &[Value],
    ) {
        let port = self.port(address.parameter);
        match (port.kind, address.vertex) {
            (PortKind::MeshIndices, Some(primitive)) => {
                if leaves.len() as u64 != self.types.leaf_count(port.ty) {
                    return self.error("the indices of a primitive must be written all at once");
                }
                let mut operands = [self.b.u32(0); 4];
                operands[0] = primitive;
                for (&leaf, &value) in leaves.iter().zip(values) {
                    operands[1 + leaf as usize] = value;
                }
                self.b.op(Op::EmitIndices, None, &operands);
            }
            (PortKind::MeshVertices | PortKind::MeshPrimitives, vertex) => {
                for (&leaf, &value) in leaves.iter().zip(values) {
                    let cursor = Cursor { components: &port.outputs, vertex, leaf, rows: None };
                    self.store_at(cursor, dynamics, value);
                }
            }
            _ => self.error("this parameter of the entry point cannot be written"),
        }
    }

    /// Applies an index that only chooses a row.
    fn by_rows<'c>(&mut self, cursor: Cursor<'c>, dynamic: &Dynamic) -> Option<Cursor<'c>> {
        let stride = cursor.row_stride(dynamic)?;
        let added = self.b.with_constant(BinaryOp::Mul, dynamic.index, stride.into());
        let rows = cursor.rows.map_or(added, |rows| self.b.binary(BinaryOp::Add, rows, added));
        Some(Cursor { rows: Some(rows), ..cursor })
    }

    fn load_at(&mut self, cursor: Cursor, dynamics: &[Dynamic]) -> Value {
        let Some((dynamic, rest)) = dynamics.split_first() else {
            return self.read_component(cursor.component(), cursor.rows, cursor.vertex);
        };
        if let Some(cursor) = self.by_rows(cursor, dynamic) {
            return self.load_at(cursor, rest);
        }
        let choices =
            (0..dynamic.count).map(|steps| self.load_at(cursor.stepped(dynamic, steps), rest));
        let choices: Leaves = choices.collect();
        self.gather(&choices, dynamic.index)
    }

    fn store_at(&mut self, cursor: Cursor, dynamics: &[Dynamic], value: Value) {
        let Some((dynamic, rest)) = dynamics.split_first() else {
            return self.write_component(cursor.component(), cursor.rows, cursor.vertex, value);
        };
        if let Some(cursor) = self.by_rows(cursor, dynamic) {
            return self.store_at(cursor, rest, value);
        }
        for steps in 0..dynamic.count {
            let choice = self.b.u32(steps);
            let is_chosen = self.b.compare(Predicate::Eq, dynamic.index, choice);
            self.if_then(is_chosen, |this| {
                this.store_at(cursor.stepped(dynamic, steps), rest, value)
            });
        }
    }
}
