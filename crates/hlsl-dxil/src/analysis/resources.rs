//! The resources that a shader binds, numbered as DXIL lists them.

use cranelift_entity::SecondaryMap;
use hlsl_ir::op::{Op, Prim};
use hlsl_ir::{BinaryOp, Function, Kind, Type, Value};
use hlsl_sema::interface::{Origin, ResourceId};
use hlsl_sema::types::{self, Handle, ResourceClass};

use super::flags::is_traceable;
use crate::Shader;

/// Stands for the count of an unbounded array, and for a register that a library leaves open.
pub const OPEN: u32 = u32::MAX;

pub struct Bound<'a> {
    pub resource: ResourceId,
    pub name: String,
    pub handle: &'a Handle,
    /// Its place among those of its class.
    pub id: u32,
    pub space: u32,
    pub first: u32,
    pub count: u32,
    pub has_counter: bool,
    pub has_atomic64: bool,
    /// The offsets in a constant buffer that the code reads.
    pub reads: Vec<u32>,
    /// The least offset that a computed index starts from.
    pub indexed_from: Option<u32>,
}

impl Bound<'_> {
    pub fn last(&self) -> u32 {
        if self.count == OPEN { OPEN } else { self.first.wrapping_add(self.count).wrapping_sub(1) }
    }
}

pub struct Table<'a> {
    /// Constant buffers, samplers, SRVs and UAVs, which is the order of `PSV0` and `RDAT`.
    all: Vec<Bound<'a>>,
    places: SecondaryMap<ResourceId, u32>,
}

impl<'a> std::ops::Index<ResourceId> for Table<'a> {
    type Output = Bound<'a>;

    fn index(&self, resource: ResourceId) -> &Bound<'a> {
        &self.all[self.place(resource) as usize]
    }
}

impl<'a> Table<'a> {
    pub(super) fn new(shader: &Shader<'a>) -> Self {
        use ResourceClass::*;
        let mut table = Self { all: Vec::new(), places: SecondaryMap::with_default(u32::MAX) };
        for class in [Cbv, Sampler, Srv, Uav] {
            let used = shader.bindings.used().iter().copied();
            let of_class = used.filter(|&id| shader.resources[id].handle.class == class);
            for (resource, id) in of_class.zip(0..) {
                let (declared, binding) =
                    (&shader.resources[resource], shader.bindings.get(resource));
                let space = binding.map(|binding| binding.space).or(declared.space);
                let is_globals = matches!(declared.origin, Origin::Globals);
                table.places[resource] = table.all.len() as u32;
                table.all.push(Bound {
                    resource,
                    name: shader.resources.name(resource),
                    handle: &declared.handle,
                    id,
                    space: space.unwrap_or(if is_globals { 0 } else { OPEN }),
                    first: binding.map_or(OPEN, |binding| binding.register),
                    count: binding.map_or(declared.count, |binding| binding.count).unwrap_or(OPEN),
                    has_counter: false,
                    has_atomic64: false,
                    reads: Vec::new(),
                    indexed_from: None,
                });
            }
        }
        table
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Bound<'a>> {
        self.all.iter()
    }

    pub fn place(&self, resource: ResourceId) -> u32 {
        self.places[resource]
    }

    pub fn of_class(&self, class: ResourceClass) -> &[Bound<'a>] {
        let mut classes = self.all.chunk_by(|a, b| a.handle.class == b.handle.class);
        classes.find(|group| group[0].handle.class == class).unwrap_or_default()
    }

    fn of_handle(&mut self, function: &Function, handle: Value) -> Option<&mut Bound<'a>> {
        let Kind::Handle { resource, .. } = function[handle].kind else { return None };
        Some(&mut self.all[self.places[resource] as usize])
    }

    pub(super) fn add_instruction(&mut self, shader: &Shader, function: &Function, value: Value) {
        let operands = function.operands(value);
        match function[value].kind {
            Kind::Op(Op::BufferUpdateCounter, _) => {
                if let Some(bound) = self.of_handle(function, operands[0]) {
                    bound.has_counter = true;
                }
            }
            Kind::Op(Op::AtomicBinOp | Op::AtomicCompareExchange, Some(Prim::I64)) => {
                if let Some(bound) = self.of_handle(function, operands[0]) {
                    bound.has_atomic64 = is_traceable(shader, function, operands[0]);
                }
            }
            Kind::Extract(index) => self.add_read(shader, function, operands[0], index),
            _ => {}
        }
    }

    fn add_read(&mut self, shader: &Shader, function: &Function, load: Value, index: u32) {
        let (Kind::Op(Op::CBufferLoadLegacy | Op::BufferLoad, _), Type::Record(_, prim)) =
            (function[load].kind, function[load].ty)
        else {
            return;
        };
        let operands = function.operands(load);
        let Some(bound) = self.of_handle(function, operands[0]) else { return };
        if !bound.handle.rows {
            return;
        }
        let start = least_value(function, operands[1]).saturating_mul(16);
        if function.constant(operands[1]).is_some() {
            bound.reads.push(start.saturating_add(index * shader.scalar_size(prim)));
        } else {
            bound.indexed_from = Some(bound.indexed_from.map_or(start, |other| other.min(start)));
        }
    }
}

/// The constant part of a row's index, unless that may be negative.
fn least_value(function: &Function, value: Value) -> u32 {
    let constant = match (function[value].kind, function.operands(value)) {
        (Kind::Binary(BinaryOp::Add | BinaryOp::Or), &[_, right]) => function.constant(right),
        _ => function.constant(value),
    };
    constant.map_or(0, |bits| (bits as i32).max(0) as u32)
}

pub fn is_array(shader: &Shader, resource: ResourceId) -> bool {
    let ty = shader.resources[resource].ty;
    ty.is_some_and(|ty| matches!(shader.program().types[ty], types::Type::Array(..)))
}
