//! The DXIL operations of shader models 6.0 to 6.8 that HLSL can give rise to.
//!
//! An operation is a call of `dx.op.<class>[.<overload>]` whose first argument is its opcode.
//! Operand lists here leave the opcode out.

mod class;
mod fold;
mod table;

use hlsl_sema::{ShaderModel, Stage};

pub use class::{Attribute, Class, Record, Slot};
pub use fold::{decode, encode, fold, fold_field};
pub use table::Op;

/// DXIL's scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Prim {
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Prim {
    pub const ALL: [Self; 8] =
        [Self::I1, Self::I8, Self::I16, Self::I32, Self::I64, Self::F16, Self::F32, Self::F64];

    pub fn bits(self) -> u32 {
        [1, 8, 16, 32, 64, 16, 32, 64][self as usize]
    }

    pub fn is_float(self) -> bool {
        self >= Self::F16
    }

    /// Its spelling in the names of overloads.
    pub fn name(self) -> &'static str {
        ["i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"][self as usize]
    }
}

/// What an optimiser must respect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// Reads the resource that is its first operand: pure unless that is a UAV.
    ReadsResource,
    /// Reads what a `Writes` operation may change, such as a ray query. Removable if unused.
    ReadsState,
    /// Is never removed, repeated or reordered.
    Writes,
    /// Ends the invocation; `unreachable` follows it.
    Terminates,
}

/// How an operation involves other lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    Own,
    /// Takes differences across a quad.
    Derivative,
    /// A wave or quad operation: its result depends on which lanes are active.
    Wave,
    /// A barrier.
    Group,
}

/// A set of shader stages, with DXIL's bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(pub u16);

impl Stages {
    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::all().filter(move |&stage| self.contains(stage))
    }
}

/// An operation's row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    pub name: &'static str,
    pub class: Class,
    /// Empty if the name has no suffix, or if the suffix is the name of a struct.
    pub overloads: &'static [Prim],
    pub effect: Effect,
    pub lanes: Lanes,
    /// The first shader model that has the opcode.
    pub model: ShaderModel,
    /// Holds [`Stage::Library`] where a library's exported function may use it.
    pub stages: Stages,
}

impl Op {
    pub fn opcode(self) -> u32 {
        self as u32
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn result(self) -> Slot {
        self.info().class.result()
    }

    pub fn operands(self) -> &'static [Slot] {
        self.info().class.operands()
    }

    pub fn effect(self) -> Effect {
        self.info().effect
    }

    /// Whether it must stay under the control flow that it was written in.
    pub fn is_convergent(self) -> bool {
        self.info().lanes != Lanes::Own
    }

    /// The first shader model in which `stage` can use this overload.
    pub fn minimum_model(self, overload: Option<Prim>, stage: Stage) -> ShaderModel {
        use Op::*;
        let info = self.info();
        let has_groups = matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
        let minor = match (self, overload) {
            (Sample | SampleBias | SampleLevel | SampleGrad, Some(Prim::I16 | Prim::I32)) => 7,
            (AtomicBinOp | AtomicCompareExchange, Some(Prim::I64)) => 6,
            _ if has_groups && info.lanes == Lanes::Derivative => 6,
            _ => 0,
        };
        info.model.max(ShaderModel { minor })
    }
}
