//! Which parts of its signatures an entry point reads and writes.

use hlsl_ir::op::Op;
use hlsl_ir::{Function, Value};
use hlsl_sema::interface::{Element, EntryPoint, SignatureKind, SystemValue};
use hlsl_sema::types::Scalar;

use crate::shader::ComponentType;

/// The signatures that a container lists.
pub const LISTED: [SignatureKind; 3] =
    [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchConstant];

/// An operation's use of one column of an element.
pub struct Access {
    pub signature: SignatureKind,
    pub is_write: bool,
    pub element: usize,
    /// `None` if it is computed.
    pub row: Option<u32>,
    pub column: u32,
}

impl Access {
    pub fn of(function: &Function, value: Value, op: Op) -> Option<Self> {
        use {Op::*, SignatureKind::*};
        let (signature, is_write) = match op {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => {
                (Input, false)
            }
            LoadOutputControlPoint => (Output, false),
            LoadPatchConstant => (PatchConstant, false),
            StoreOutput | StoreVertexOutput => (Output, true),
            StorePatchConstant | StorePrimitiveOutput => (PatchConstant, true),
            _ => return None,
        };
        let constant = |index: usize| function.constant(function.operands(value)[index]);
        let (element, row, column) = (constant(0)? as usize, constant(1), constant(2)? as u32);
        Some(Self { signature, is_write, element, row: row.map(|row| row as u32), column })
    }
}

/// A bit for each column of an element.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    pub used: u8,
    /// Those that are used with a computed row.
    pub indexed: u8,
}

pub struct Usage([Vec<Columns>; 3]);

impl Usage {
    pub(super) fn new(entry: &EntryPoint) -> Self {
        Self(LISTED.map(|kind| vec![Columns::default(); entry.signature(kind).len()]))
    }

    pub(super) fn add_operation(&mut self, function: &Function, value: Value, op: Op) {
        let Some(access) = Access::of(function, value, op) else { return };
        let columns = &mut self.0[access.signature as usize][access.element];
        columns.used |= u8::from(op != Op::LoadOutputControlPoint) << access.column;
        columns.indexed |= u8::from(access.row.is_none()) << access.column;
    }

    pub fn elements<'a>(
        &'a self,
        entry: &'a EntryPoint,
        kind: SignatureKind,
    ) -> impl Iterator<Item = (&'a Element, Columns)> {
        entry.signature(kind).iter().zip(self.0[kind as usize].iter().copied())
    }
}

pub fn component_type(element: &Element) -> ComponentType {
    let is_culling = element.system_value == Some(SystemValue::CullPrimitive);
    if element.scalar == Scalar::Bool && !is_culling {
        ComponentType::U32
    } else {
        element.scalar.into()
    }
}

/// How many places of one stream's rows lie before the end of its last element.
pub fn scalar_count(elements: &[Element], stream: u8) -> usize {
    let end = |element: &Element| {
        let (row, column) = element.start.filter(|_| element.stream == stream)?;
        Some(
            (usize::from(row) + element.indices.len() - 1) * 4
                + usize::from(column + element.columns),
        )
    };
    elements.iter().filter_map(end).max().unwrap_or(0)
}
