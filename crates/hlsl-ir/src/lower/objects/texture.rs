//! Sampling, gathering and texel access.

use hlsl_sema::hir::Role;
use hlsl_sema::types::{Dimension, Handle, ResourceClass, Scalar};
use smallvec::{SmallVec, smallvec};

use super::stored::Carrier;
use super::{Arguments, Loaded};
use crate::lower::{Leaves, prim};
use crate::op::{Op, Prim};
use crate::{Builder, Value};

/// Constant biases are brought into the range that the validator allows.
const BIAS_RANGE: (f64, f64) = (-16.0, 15.99);

/// A call of a method of a texture or a typed buffer.
pub(super) struct TextureCall<'a> {
    pub b: &'a mut Builder,
    pub handle: Value,
    pub ty: &'a Handle,
    pub arguments: &'a Arguments,
}

/// An operation's operands so far.
type Operands = SmallVec<[Value; 18]>;

impl TextureCall<'_> {
    /// Adds `values`, and then undefined ones up to `length`.
    fn pad(&mut self, operands: &mut Operands, values: &[Value], length: usize, prim: Prim) {
        operands.extend_from_slice(values);
        operands.extend(std::iter::repeat_n(self.b.undef(prim), length - values.len()));
    }

    fn add_floats(&mut self, operands: &mut Operands, role: Role, length: usize) {
        self.pad(operands, self.arguments.get(role), length, Prim::F32);
    }

    /// Sampling wants zeros where no offset is given.
    fn add_offset(&mut self, operands: &mut Operands, given: &[Value], length: usize) {
        let axes = match self.ty.dimension {
            None | Some(Dimension::Cube) => 0,
            Some(dimension) => dimension.coordinates().into(),
        };
        let zeros = [self.b.u32(0); 3];
        self.pad(
            operands,
            if given.is_empty() { &zeros[..axes] } else { given },
            length,
            Prim::I32,
        );
    }

    /// The handles and the coordinate.
    fn location(&mut self) -> Operands {
        let mut operands: Operands = smallvec![self.handle];
        operands.extend_from_slice(self.arguments.get(Role::Texture));
        operands.extend_from_slice(self.arguments.get(Role::Sampler));
        self.add_floats(&mut operands, Role::Coordinate, 4);
        operands
    }

    /// Whatever chooses the level of detail.
    fn add_detail(&mut self, operands: &mut Operands) {
        if let &[level] = self.arguments.get(Role::Level) {
            return operands.push(level);
        }
        if let &[bias] = self.arguments.get(Role::Bias) {
            let clamped =
                self.b.float_value(bias).map(|bias| bias.clamp(BIAS_RANGE.0, BIAS_RANGE.1));
            operands.push(clamped.map_or(bias, |bias| self.b.float(Prim::F32, bias)));
        } else if self.arguments.has(Role::Ddx) {
            self.add_floats(operands, Role::Ddx, 3);
            self.add_floats(operands, Role::Ddy, 3);
        }
        self.add_floats(operands, Role::Clamp, 1);
    }

    /// Chooses by what gives the level of detail: derivatives, a bias, a level or gradients.
    fn by_detail(&self, ops: [Op; 4]) -> Op {
        let given =
            [Role::Bias, Role::Level, Role::Ddx].iter().position(|&r| self.arguments.has(r));
        ops[given.map_or(0, |index| index + 1)]
    }

    fn result(&mut self, op: Op, operands: &[Value], scalar: Scalar, count: usize) -> Loaded {
        let carrier = Carrier::typed(scalar);
        let record = self.b.op(op, carrier.prim, operands);
        let parts = self.b.fields(record, count * carrier.parts());
        let values = parts.chunks(carrier.parts()).map(|parts| carrier.join(self.b, parts));
        Loaded { values: values.collect(), records: smallvec![record] }
    }

    pub(super) fn sample(&mut self, at_level_zero: bool, scalar: Scalar, count: usize) -> Loaded {
        use Op::*;
        let mut operands = self.location();
        self.add_offset(&mut operands, self.arguments.get(Role::Offset), 3);
        operands.extend_from_slice(self.arguments.get(Role::Compare));
        if at_level_zero {
            return self.result(SampleCmpLevelZero, &operands, scalar, count);
        }
        self.add_detail(&mut operands);
        let op = self.by_detail(if self.arguments.has(Role::Compare) {
            [SampleCmp, SampleCmpBias, SampleCmpLevel, SampleCmpGrad]
        } else {
            [Sample, SampleBias, SampleLevel, SampleGrad]
        });
        self.result(op, &operands, scalar, count)
    }

    pub(super) fn write_feedback(&mut self) {
        let mut operands = self.location();
        self.add_detail(&mut operands);
        let op = self.by_detail([
            Op::WriteSamplerFeedback,
            Op::WriteSamplerFeedbackBias,
            Op::WriteSamplerFeedbackLevel,
            Op::WriteSamplerFeedbackGrad,
        ]);
        self.b.op(op, None, &operands);
    }

    /// A raw gather has no channel. With four offsets, each gives one of the four texels.
    pub(super) fn gather(&mut self, channel: Option<u8>, scalar: Scalar) -> Loaded {
        let mut offsets = self.arguments.all(Role::Offset);
        let first = self.gather_at(offsets.next().unwrap_or_default(), channel, scalar);
        offsets.zip(1..).fold(first, |mut gathered, (offset, corner)| {
            let next = self.gather_at(offset, channel, scalar);
            gathered.values[corner] = next.values[corner];
            gathered.records.extend(next.records);
            gathered
        })
    }

    fn gather_at(&mut self, offset: &[Value], channel: Option<u8>, scalar: Scalar) -> Loaded {
        let mut operands = self.location();
        self.add_offset(&mut operands, offset, 2);
        let Some(channel) = channel else {
            let record = self.b.op(Op::TextureGatherRaw, prim(scalar), &operands);
            return Loaded { values: self.b.fields(record, 4), records: smallvec![record] };
        };
        operands.push(self.b.u32(channel.into()));
        operands.extend_from_slice(self.arguments.get(Role::Compare));
        let compares = self.arguments.has(Role::Compare);
        let op = if compares { Op::TextureGatherCmp } else { Op::TextureGather };
        self.result(op, &operands, scalar, 4)
    }

    pub(super) fn level_of_detail(&mut self, clamped: bool) -> Value {
        let mut operands: Operands = smallvec![self.handle, self.arguments.get(Role::Sampler)[0]];
        self.add_floats(&mut operands, Role::Coordinate, 3);
        operands.push(self.b.bool(clamped));
        self.b.op(Op::CalculateLod, Prim::F32, &operands)
    }

    pub(super) fn load(&mut self, scalar: Scalar, count: usize) -> Loaded {
        let arguments = self.arguments;
        let mut operands: Operands = smallvec![self.handle];
        if self.ty.dimension.is_none() {
            self.pad(&mut operands, arguments.get(Role::Coordinate), 2, Prim::I32);
            return self.result(Op::BufferLoad, &operands, scalar, count);
        }
        let (level, coordinate) = match arguments.get(Role::CoordinateAndMip).split_last() {
            Some((&mip, coordinate)) => (mip, coordinate),
            None => (self.mip_or_sample(), arguments.get(Role::Coordinate)),
        };
        operands.push(level);
        self.pad(&mut operands, coordinate, 3, Prim::I32);
        self.pad(&mut operands, arguments.get(Role::Offset), 3, Prim::I32);
        self.result(Op::TextureLoad, &operands, scalar, count)
    }

    fn mip_or_sample(&mut self) -> Value {
        match (self.arguments.get(Role::Mip), self.arguments.get(Role::SampleIndex)) {
            (&[level], _) | (_, &[level]) => level,
            _ if self.ty.class == ResourceClass::Srv || self.ty.samples.is_some() => self.b.u32(0),
            _ => self.b.undef(Prim::I32),
        }
    }

    /// A typed store writes all four lanes; those that the element lacks repeat its first number.
    pub(super) fn store(&mut self, scalar: Scalar, values: &[Value]) {
        const ALL_LANES: u8 = 0b1111;
        let (op, axes) = match (self.ty.dimension, self.ty.samples) {
            (None, _) => (Op::BufferStore, 2),
            (_, None) => (Op::TextureStore, 3),
            (_, Some(_)) => (Op::TextureStoreSample, 3),
        };
        let mut operands: Operands = smallvec![self.handle];
        self.pad(&mut operands, self.arguments.get(Role::Coordinate), axes, Prim::I32);
        let carrier = Carrier::typed(scalar);
        let numbers = values.iter().chain(std::iter::repeat(&values[0]));
        operands.extend(numbers.flat_map(|&value| carrier.split(self.b, value)).take(4));
        operands.push(self.b.u8(ALL_LANES));
        if op == Op::TextureStoreSample {
            operands.push(self.mip_or_sample());
        }
        self.b.op(op, carrier.prim, &operands);
    }

    /// The `count` results of `GetDimensions`, which any resource has.
    pub(super) fn dimensions(&mut self, count: usize) -> Leaves {
        const LEVELS_OR_SAMPLES: u32 = 3;
        let mip = match *self.arguments.get(Role::Mip) {
            [mip] => mip,
            _ if self.ty.dimension.is_some() && self.ty.samples.is_none() => self.b.u32(0),
            _ => self.b.undef(Prim::I32),
        };
        let record = self.b.op(Op::GetDimensions, None, &[self.handle, mip]);
        let mut sizes = self.b.fields(record, count);
        if self.arguments.has(Role::Mip) || self.ty.samples.is_some() {
            sizes[count - 1] = self.b.extract(record, LEVELS_OR_SAMPLES);
        }
        sizes
    }
}
