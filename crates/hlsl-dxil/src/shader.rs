//! What every part of the writer needs to know about the shader and its target.

use hlsl_ir::op::Prim;
use hlsl_ir::{Function, Kind, Role, Shape, ShapeId, Value};
use hlsl_sema::interface::{EntryPoint, Resources};
use hlsl_sema::types::{Handle, Scalar};
use hlsl_sema::{Program, Stage};

use crate::{Shader, VALIDATORS};

impl<'a> Shader<'a> {
    pub(crate) fn program(&self) -> &'a Program {
        self.resources.program
    }

    /// The `x` of shader model 6.x, and of DXIL 1.x.
    pub(crate) fn minor(&self) -> u8 {
        self.profile.model.minor
    }

    /// The `x` of validator version 1.x, which selects the layouts of the container's parts.
    pub(crate) fn validator(&self) -> u8 {
        // Validators from 1.8 on refuse derivatives in thread groups under an older version, and
        // a tool that knows shader model 6.7 is most likely one of those.
        let default = if self.minor() >= 7 { VALIDATORS.end() } else { VALIDATORS.start() };
        self.options.validator.unwrap_or(*default).max(self.minor())
    }

    pub(crate) fn is_library(&self) -> bool {
        self.profile.stage == Stage::Library
    }

    pub(crate) fn native_16bit(&self) -> bool {
        self.program().options.native_16bit
    }

    /// Whether it has the width that it states, rather than at least that.
    pub(crate) fn is_exact(&self, prim: Prim) -> bool {
        prim.bits() != 16 || self.native_16bit()
    }

    /// The index of the entry point that a function is, or computes patch constants for.
    pub(crate) fn entry_index(function: &Function) -> Option<usize> {
        match function.role {
            Role::Entry(index) | Role::PatchConstants(index) => Some(index),
            Role::Export | Role::Import => None,
        }
    }

    pub(crate) fn entry_of(&self, function: &Function) -> Option<&'a EntryPoint> {
        Self::entry_index(function).map(|index| &self.entries[index])
    }

    pub(crate) fn handle_type(&self, function: &Function, handle: Value) -> Option<&'a Handle> {
        handle_type(self.resources, function, handle)
    }

    /// The bytes of a scalar in memory, which is also its alignment.
    pub(crate) fn scalar_size(&self, prim: Prim) -> u32 {
        if prim.bits() == 16 && self.native_16bit() { 2 } else { prim.bits().max(32) / 8 }
    }

    pub(crate) fn alignment(&self, shape: ShapeId) -> u32 {
        match self.module.shapes[shape] {
            Shape::Scalar(prim) | Shape::Vector(prim, _) => self.scalar_size(prim),
            Shape::Array(element, _) => self.alignment(element),
            Shape::Struct { ref fields, .. } => {
                fields.iter().map(|&field| self.alignment(field)).max().unwrap_or(1)
            }
        }
    }

    /// The bytes that DXIL's data layout gives to a variable.
    pub(crate) fn size(&self, shape: ShapeId) -> u64 {
        let aligned = |offset: u64, shape| offset.next_multiple_of(self.alignment(shape).into());
        match self.module.shapes[shape] {
            Shape::Scalar(prim) => self.scalar_size(prim).into(),
            Shape::Vector(prim, length) => u64::from(self.scalar_size(prim)) * u64::from(length),
            Shape::Array(element, length) => self.size(element) * u64::from(length),
            Shape::Struct { ref fields, .. } => {
                let place = |end, &field| aligned(end, field) + self.size(field);
                aligned(fields.iter().fold(0, place), shape)
            }
        }
    }
}

/// The type of the resource that a handle stands for. `None` if the code does not settle it.
pub(crate) fn handle_type<'a>(
    resources: &'a Resources,
    function: &Function,
    handle: Value,
) -> Option<&'a Handle> {
    match function[handle].kind {
        Kind::Handle { resource, .. } => Some(&resources[resource].handle),
        Kind::HeapHandle { declared, .. } => resources.program.types.handle(declared),
        _ => None,
    }
}

/// DXIL's component types, with its discriminants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComponentType {
    I1 = 1,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    SNormF16,
    UNormF16,
    SNormF32,
    UNormF32,
}

impl ComponentType {
    pub fn is_float(self) -> bool {
        self as u8 >= Self::F16 as u8
    }
}

impl From<Scalar> for ComponentType {
    fn from(scalar: Scalar) -> Self {
        use Scalar::*;
        match scalar {
            Bool => Self::I1,
            Min12Int | Min16Int | Int16 => Self::I16,
            Min16UInt | UInt16 => Self::U16,
            LiteralInt | Int => Self::I32,
            UInt | PackedS8 | PackedU8 => Self::U32,
            Int64 => Self::I64,
            UInt64 => Self::U64,
            Min10Float | Min16Float | Half => Self::F16,
            LiteralFloat | WideHalf | Float => Self::F32,
            Double => Self::F64,
        }
    }
}
