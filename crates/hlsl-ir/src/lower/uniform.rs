//! What the host supplies: resources, and the numbers in constant and texture buffers.

use hlsl_sema::hir::{ExprId, ExprKind, GlobalId};
use hlsl_sema::interface::{Packing, Step};
use hlsl_sema::types::{ResourceClass, Scalar, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::objects::Carrier;
use super::place::{Place, Root};
use super::variable::{Position, stored};
use super::{Leaves, Lowerer, prim};
use crate::op::{Op, Prim};
use crate::{BinaryOp, Cast, Value};

const ROW: u32 = 16;

/// A part of a uniform, which may hold both numbers and resources.
#[derive(Clone, Default)]
pub(super) struct Uniform {
    /// The buffer that holds its numbers, and whether that is a texture buffer.
    buffer: Option<(Value, bool)>,
    offset: u32,
    /// Rows to add to the offset.
    rows: Option<Value>,
    /// The global that holds its resources, if they can be told.
    global: Option<GlobalId>,
    path: SmallVec<[Step; 2]>,
    /// Within an array of resources.
    position: Position,
}

impl Uniform {
    pub fn enter_field(&mut self, index: u32, offset: u32) {
        self.offset = self.offset.saturating_add(offset);
        if self.global.is_some() {
            self.path.push(Step::Field(index));
        }
    }

    /// What reading it depends on.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        [self.buffer.map(|buffer| buffer.0), self.rows, self.position.dynamic].into_iter().flatten()
    }
}

impl Lowerer<'_> {
    pub(super) fn uniform(&mut self, global: GlobalId) -> Place {
        let mut uniform = Uniform { global: Some(global), ..Uniform::default() };
        if let Some((block, offset)) = self.resources.constant(global) {
            let first = self.b.u32(0);
            let is_texture = self.resources[block].handle.class != ResourceClass::Cbv;
            uniform.buffer = Some((self.b.handle(block, false, first), is_texture));
            uniform.offset = offset;
        }
        Place {
            is_frozen: true,
            ..Place::new(Root::Uniform(uniform), self.program.globals[global].ty)
        }
    }

    /// The struct in a `ConstantBuffer` or a `TextureBuffer`.
    pub(super) fn contents(&mut self, buffer: ExprId) -> Place {
        let ty = self.types.handle(self.ty(buffer)).expect("only a buffer has contents");
        let global = match self.program.exprs[buffer].kind {
            ExprKind::Global(global) => Some(global),
            _ => None,
        };
        let buffer = Some((self.scalar(buffer), ty.class != ResourceClass::Cbv));
        let root = Root::Uniform(Uniform { buffer, global, ..Uniform::default() });
        Place { is_frozen: true, ..Place::new(root, ty.contained.expect("the buffer has a type")) }
    }

    pub(super) fn enter_uniform_element(
        &mut self,
        uniform: &mut Uniform,
        element: TypeId,
        count: u32,
        index: Value,
    ) {
        if self.types.handle(self.types.innermost(element)).is_some() {
            let first = self.first_of(uniform.position, count);
            uniform.position = self.advanced(first, index);
            return;
        }
        let stride = self.resources.layouts.stride(element, Packing::Rows);
        if let Some(at) = self.b.known_bits(index) {
            uniform.offset = uniform.offset.saturating_add(stride.saturating_mul(at as u32));
            if uniform.global.is_some() {
                uniform.path.push(Step::Index(at as u32));
            }
        } else {
            let rows = self.b.with_constant(BinaryOp::Mul, index, (stride / ROW).into());
            uniform.rows =
                Some(uniform.rows.map_or(rows, |it| self.b.binary(BinaryOp::Add, it, rows)));
            uniform.global = None;
        }
    }

    /// Reads a resource, a scalar, a vector or a matrix.
    pub(super) fn read_uniform(&mut self, uniform: &Uniform, ty: TypeId) -> Leaves {
        if let Type::Resource(handle) = self.types[ty] {
            let found =
                uniform.global.and_then(|global| self.resources.find(global, &uniform.path));
            let Some(resource) = found else {
                self.error("an array of structs that hold resources must be indexed by constants");
                return self.placeholder(ty);
            };
            let index = self.position_value(uniform.position);
            return smallvec![self.b.handle(resource, handle.class == ResourceClass::Uav, index)];
        }
        let (Some((handle, is_texture)), Some(_)) = (uniform.buffer, self.types.shape(ty)) else {
            self.error(format!("a uniform of type `{}` cannot be read", self.types.name(ty)));
            return self.placeholder(ty);
        };
        let (mut values, mut last) = (Leaves::new(), None);
        let layouts = &self.resources.layouts;
        layouts.for_each_leaf(ty, Packing::Rows, uniform.offset, &mut |scalar, place| {
            let (row, offset) = (place.offset / ROW, place.offset % ROW);
            let record = match last {
                Some((last_row, record)) if last_row == row => record,
                _ => {
                    let row =
                        self.position_value(Position { constant: row, dynamic: uniform.rows });
                    if is_texture {
                        let unused = self.b.undef(Prim::I32);
                        self.b.op(Op::BufferLoad, Prim::I32, &[handle, row, unused])
                    } else {
                        self.b.op(Op::CBufferLoadLegacy, stored(prim(scalar)), &[handle, row])
                    }
                }
            };
            last = Some((row, record));
            values.push(if is_texture {
                self.number_in_words(record, offset, scalar)
            } else {
                let field = self.b.extract(record, offset / scalar.size());
                if scalar == Scalar::Bool { self.b.is_nonzero(field) } else { field }
            });
        });
        values
    }

    /// A texture buffer's row is four words, whatever they hold.
    fn number_in_words(&mut self, row: Value, offset: u32, scalar: Scalar) -> Value {
        let word = self.b.extract(row, offset / 4);
        let carrier = Carrier::raw(scalar, false);
        if scalar.size() == 8 {
            let high = self.b.extract(row, offset / 4 + 1);
            return carrier.join(&mut self.b, &[word, high]);
        }
        let shifted = self.b.with_constant(BinaryOp::LShr, word, (offset % 4 * 8).into());
        let width = if scalar.size() == 2 { Prim::I16 } else { Prim::I32 };
        let bits = self.b.cast(Cast::Trunc, shifted, width);
        let number = self.b.cast(Cast::Bitcast, bits, carrier.prim);
        carrier.join(&mut self.b, &[number])
    }
}
