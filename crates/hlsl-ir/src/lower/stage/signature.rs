//! Reads and writes single numbers of a signature.

use hlsl_sema::Stage;
use hlsl_sema::interface::{Component, Element, Interpretation, SignatureKind, SystemValue};
use hlsl_sema::types::Scalar;

use crate::lower::objects::Carrier;
use crate::lower::{Leaves, Lowerer, prim};
use crate::op::{Op, Prim, Slot};
use crate::{BinaryOp, Value};

/// The operation that reads a system value which is not loaded from its signature.
fn own_operation(element: &Element) -> Option<Op> {
    use SystemValue::*;
    if !matches!(element.interpretation, Interpretation::Shadow | Interpretation::NotInSignature) {
        return None;
    }
    Some(match element.system_value? {
        Coverage => Op::Coverage,
        DispatchThreadId => Op::ThreadId,
        DomainLocation => Op::DomainLocation,
        GroupId => Op::GroupId,
        GroupIndex => Op::FlattenedThreadIdInGroup,
        GroupThreadId => Op::ThreadIdInGroup,
        GsInstanceId => Op::GsInstanceId,
        InnerCoverage => Op::InnerCoverage,
        OutputControlPointId => Op::OutputControlPointId,
        PrimitiveId => Op::PrimitiveId,
        SampleIndex => Op::SampleIndex,
        StartInstanceLocation => Op::StartInstanceLocation,
        StartVertexLocation => Op::StartVertexLocation,
        ViewId => Op::ViewId,
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// `rows` is added to the component's row.
    pub(super) fn read_component(
        &mut self,
        component: Component,
        rows: Option<Value>,
        vertex: Option<Value>,
    ) -> Value {
        let element = self.entry().element(component);
        if let Some(op) = own_operation(element) {
            return self.read_system_value(op, component.column, element.scalar);
        }
        let op = match component.signature {
            SignatureKind::Input => Op::LoadInput,
            SignatureKind::Output => Op::LoadOutputControlPoint,
            SignatureKind::PatchConstant => Op::LoadPatchConstant,
            // A pixel is only shaded if `SV_CullPrimitive` was false.
            SignatureKind::Intrinsic => return self.b.zero(prim(element.scalar)),
        };
        let mut operands = self.component_operands(component, rows);
        if op != Op::LoadPatchConstant {
            operands.push(vertex.unwrap_or_else(|| self.b.undef(Prim::I32)));
        }
        let carrier = Carrier::typed(element.scalar);
        let loaded = self.b.op(op, carrier.prim, &operands);
        carrier.join(&mut self.b, &[loaded])
    }

    /// Only a mesh shader says which `vertex`, or primitive, it writes.
    pub(super) fn write_component(
        &mut self,
        component: Component,
        rows: Option<Value>,
        vertex: Option<Value>,
        value: Value,
    ) {
        if self.b.is_uninitialized(value) {
            return;
        }
        let element = self.entry().element(component);
        if element.precise && self.b.kind(value).is_placed() {
            self.b.mark_precise(value);
        }
        let op = match (self.stage, component.signature) {
            (Stage::Mesh, SignatureKind::PatchConstant) => Op::StorePrimitiveOutput,
            (Stage::Mesh, _) => Op::StoreVertexOutput,
            (_, SignatureKind::PatchConstant) => Op::StorePatchConstant,
            _ => Op::StoreOutput,
        };
        let carrier = Carrier::typed(element.scalar);
        let mut operands = self.component_operands(component, rows);
        operands.extend(carrier.split(&mut self.b, value).chain(vertex));
        self.b.op(op, carrier.prim, &operands);
    }

    fn component_operands(&mut self, component: Component, rows: Option<Value>) -> Leaves {
        let row = match rows {
            Some(rows) => self.b.with_constant(BinaryOp::Add, rows, component.row.into()),
            None => self.b.u32(component.row),
        };
        Leaves::from_slice(&[self.b.u32(component.element), row, self.b.u8(component.column)])
    }

    fn read_system_value(&mut self, op: Op, column: u8, scalar: Scalar) -> Value {
        let column = match *op.operands() {
            [Slot::Fixed(ty)] => Some(self.b.constant(ty, column.into())),
            _ => None,
        };
        let overload = op.info().overloads[0];
        let value = self.b.op(op, overload, column.as_slice());
        let given = if overload.is_float() { Scalar::Float } else { Scalar::UInt };
        self.convert_scalar(value, given, scalar)
    }
}
