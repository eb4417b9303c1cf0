//! Lowers every access to a resource other than a constant buffer: subscripts, methods and atomics.

mod atomic;
mod buffer;
mod stored;
mod texture;

use hlsl_sema::hir::{ExprId, Method, MethodCall, Role};
use hlsl_sema::interface::Packing;
use hlsl_sema::types::{Handle, Scalar, TypeId};
use smallvec::{SmallVec, smallvec};

use super::place::{BufferAddress, Place, Texel};
use super::{Leaves, Lowerer};
use crate::op::{Op, Prim};
use crate::{BinaryOp, Value};
pub(super) use stored::{Carrier, extract_bits, insert_bits};
use texture::TextureCall;

/// The values that a method is given.
#[derive(Default)]
struct Arguments(SmallVec<[(Role, Leaves); 4]>);

impl Arguments {
    fn of_texel(texel: &Texel) -> Self {
        let sample = texel.sample.map(|sample| (Role::SampleIndex, smallvec![sample]));
        Self([(Role::Coordinate, texel.coordinates.clone())].into_iter().chain(sample).collect())
    }

    fn all(&self, role: Role) -> impl Iterator<Item = &[Value]> {
        self.0.iter().filter(move |argument| argument.0 == role).map(|argument| &argument.1[..])
    }

    /// Empty if it is not given.
    fn get(&self, role: Role) -> &[Value] {
        self.all(role).next().unwrap_or_default()
    }

    fn has(&self, role: Role) -> bool {
        self.all(role).next().is_some()
    }
}

/// What was read from a resource.
#[derive(Default)]
struct Loaded {
    values: Leaves,
    /// The results of the operations, each with its residency status.
    records: SmallVec<[Value; 4]>,
}

impl From<Leaves> for Loaded {
    fn from(values: Leaves) -> Self {
        Self { values, records: SmallVec::new() }
    }
}

/// A method's call, with its arguments evaluated.
struct Call<'a> {
    source: &'a MethodCall,
    result: TypeId,
    handle: Value,
    ty: Handle,
    arguments: Arguments,
    /// For the status, or for the dimensions.
    outputs: Vec<Place>,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn method(&mut self, expr: ExprId, source: &MethodCall) -> Leaves {
        let Some(&ty) = self.types.handle(self.ty(source.object)) else {
            self.stream_method(source);
            return Leaves::new();
        };
        let span = self.b.span;
        let (result, handle) = (self.ty(expr), self.scalar(source.object));
        let (arguments, outputs) = Default::default();
        let mut call = Call { source, result, handle, ty, arguments, outputs };
        for &(role, argument) in source.arguments.iter().rev() {
            match role {
                Role::Status | Role::Dimension => call.outputs.push(self.place(argument)),
                _ => call.arguments.0.push((role, self.value(argument))),
            }
        }
        call.outputs.reverse();
        call.arguments.0.reverse();
        self.b.span = span;
        if source.method == Method::GetDimensions {
            self.get_dimensions(&call);
            return Leaves::new();
        }
        let loaded = if ty.raw { self.buffer_method(&call) } else { self.texture_method(&call) };
        if let Some(status) = call.outputs.first() {
            self.write_status(status, &loaded.records);
        }
        loaded.values
    }

    pub(in crate::lower) fn load_texel(&mut self, texel: &Texel) -> Leaves {
        let (scalar, count) = self.numbers(texel.ty.contained.expect("a texel has a type"));
        let arguments = &Arguments::of_texel(texel);
        let mut call =
            TextureCall { b: &mut self.b, handle: texel.handle, ty: &texel.ty, arguments };
        call.load(scalar, count).values
    }

    pub(in crate::lower) fn store_texel(&mut self, texel: &Texel, values: &[Value]) {
        let (scalar, _) = self.numbers(texel.ty.contained.expect("a texel has a type"));
        let arguments = &Arguments::of_texel(texel);
        let mut call =
            TextureCall { b: &mut self.b, handle: texel.handle, ty: &texel.ty, arguments };
        call.store(scalar, values);
    }

    /// The scalar and the number of leaves of a type whose leaves are all alike.
    fn numbers(&self, ty: TypeId) -> (Scalar, usize) {
        let (mut scalar, mut count) = (Scalar::Float, 0);
        self.types.for_each_leaf(ty, &mut |leaf| {
            scalar = self.types.scalar(leaf).unwrap_or(scalar);
            count += 1;
        });
        (scalar, count)
    }

    fn texture_call<'c>(&'c mut self, call: &'c Call) -> TextureCall<'c> {
        TextureCall {
            b: &mut self.b,
            handle: call.handle,
            ty: &call.ty,
            arguments: &call.arguments,
        }
    }

    fn texture_method(&mut self, call: &Call) -> Loaded {
        let (scalar, count) = self.numbers(call.result);
        let mut texture = self.texture_call(call);
        match call.source.method {
            Method::Load => texture.load(scalar, count),
            Method::Sample => texture.sample(false, scalar, count),
            Method::SampleCmpLevelZero => texture.sample(true, scalar, count),
            Method::Gather { channel } => texture.gather(Some(channel), scalar),
            Method::GatherRaw => texture.gather(None, scalar),
            Method::CalculateLevelOfDetail { clamped } => {
                Leaves::from_elem(texture.level_of_detail(clamped), 1).into()
            }
            Method::WriteSamplerFeedback => {
                texture.write_feedback();
                Loaded::default()
            }
            Method::GetSamplePosition => {
                let operands = [call.handle, call.arguments.0[0].1[0]];
                let position = self.b.op(Op::Texture2DMsGetSamplePosition, None, &operands);
                self.b.fields(position, 2).into()
            }
            other => unreachable!("a texture has no {other:?}"),
        }
    }

    fn buffer_method(&mut self, call: &Call) -> Loaded {
        let method = call.source.method;
        let index = match method {
            Method::IncrementCounter | Method::Append => self.update_counter(call.handle, 1),
            Method::DecrementCounter | Method::Consume => self.update_counter(call.handle, -1),
            _ => call.arguments.get(Role::Coordinate)[0],
        };
        let offset = call.ty.contained.map(|_| self.b.u32(0));
        let address = BufferAddress { handle: call.handle, ty: call.ty, index, offset };
        let value = call.source.arguments.iter().find(|argument| argument.0 == Role::Value);
        let ty = call.ty.contained.or(value.map(|value| self.ty(value.1))).unwrap_or(call.result);
        let row_major = match method {
            // DXC's `Load` reads a lone matrix by rows whatever its packing, and shaders rely on it.
            Method::Load | Method::LoadBytes { .. } if self.types.shape(ty).is_some() => true,
            Method::LoadBytes { row_major } | Method::StoreBytes { row_major } => row_major,
            _ => false,
        };
        match method {
            Method::IncrementCounter | Method::DecrementCounter => {
                Leaves::from_elem(index, 1).into()
            }
            Method::Append | Method::StoreBytes { .. } => {
                self.write_buffer(&address, ty, row_major, call.arguments.get(Role::Value));
                Loaded::default()
            }
            _ => self.read_buffer(&address, ty, row_major),
        }
    }

    fn update_counter(&mut self, handle: Value, step: i64) -> Value {
        let step = self.b.int(Prim::I8, step);
        self.b.op(Op::BufferUpdateCounter, None, &[handle, step])
    }

    fn get_dimensions(&mut self, call: &Call) {
        let structure = call.ty.contained.filter(|_| call.ty.raw);
        let mut sizes = self.texture_call(call).dimensions(call.outputs.len());
        if let (Some(element), [_, stride]) = (structure, &mut sizes[..]) {
            *stride = self.b.u32(self.resources.layouts.stride(element, Packing::Natural));
        }
        for (place, size) in call.outputs.iter().zip(sizes) {
            self.write_converted(place, &[size], TypeId::UINT);
        }
    }

    /// The validator lets a status go nowhere but into the check, so the place gets its verdict.
    fn write_status(&mut self, place: &Place, records: &[Value]) {
        const STATUS: u32 = 4;
        let mut is_mapped = self.b.bool(true);
        for &record in records {
            let status = self.b.extract(record, STATUS);
            let verdict = self.b.op(Op::CheckAccessFullyMapped, Prim::I32, &[status]);
            is_mapped = self.b.binary(BinaryOp::And, is_mapped, verdict);
        }
        self.write_converted(place, &[is_mapped], TypeId::BOOL);
    }
}
