//! The offsets of the variables in a `cbuffer`, a `tbuffer` or `$Globals`.

use super::layout::{ROW, round_up};
use super::{Layouts, Packing};
use crate::Program;
use crate::hir::{Global, GlobalId, Storage};
use crate::types::{Scalar, Type, TypeId, Types};

/// The constants of a `cbuffer`, a `tbuffer` or `$Globals`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockLayout {
    /// Each that holds a number, with its offset, in declaration order.
    pub members: Vec<(GlobalId, u32)>,
    /// The end of the last one.
    pub size: u32,
    pub(super) overlaps: Vec<Overlap>,
}

/// Two members that annotations put on the same bytes. The first starts no later than the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Overlap {
    pub first: GlobalId,
    pub second: GlobalId,
    pub start_together: bool,
}

struct Member {
    id: GlobalId,
    size: u32,
    offset: Option<u32>,
}

impl Member {
    fn end(&self) -> Option<u32> {
        Some(self.offset?.saturating_add(self.size))
    }
}

impl BlockLayout {
    /// The members that annotations place come first. The rest follow the highest of those.
    pub(super) fn new(program: &Program, layouts: &Layouts, uniforms: &[GlobalId]) -> Self {
        let types = &program.types;
        let members = uniforms.iter().filter_map(|&id| {
            let global = &program.globals[id];
            let is_data = is_data(types, global.ty);
            is_data.then(|| Member {
                id,
                size: layouts.size(global.ty, Packing::Rows),
                offset: pinned_offset(global),
            })
        });
        let mut members: Vec<_> = members.collect();
        let mut overlaps = find_overlaps(&members);
        if !overlaps.is_empty() {
            // DXC reads a resource's register as a row too, but nobody means that to alias numbers.
            for member in &mut members {
                let global = &program.globals[member.id];
                if types.contains_resource(global.ty) && global.storage == Storage::Uniform(None) {
                    member.offset = register_offset(global, |letter| letter == 'c');
                }
            }
            overlaps = find_overlaps(&members);
        }

        let mut cursor = Cursor {
            end: members.iter().filter_map(Member::end).max().unwrap_or(0),
            min_precision: false,
        };
        let mut placed = Vec::with_capacity(members.len());
        for Member { id, size, offset } in members {
            let ty = program.globals[id].ty;
            let offset = offset.unwrap_or_else(|| cursor.place(program, layouts, ty, size));
            if holds_numbers(types, ty) {
                placed.push((id, offset));
            }
        }
        Self { members: placed, size: cursor.end, overlaps }
    }
}

struct Cursor {
    end: u32,
    /// Whether the current row holds minimum-precision values, which share a row with no others.
    min_precision: bool,
}

impl Cursor {
    fn place(&mut self, program: &Program, layouts: &Layouts, ty: TypeId, size: u32) -> u32 {
        if size == 0 {
            return self.end;
        }
        let min_precision = match program.types[ty] {
            Type::Array(..) => self.min_precision,
            // DXC goes by the width of a matrix's components in a register, which for these is one.
            Type::Matrix { scalar: Scalar::Bool, .. } => !program.options.native_16bit,
            _ => program.types.scalar(ty).is_some_and(Scalar::is_min_precision),
        };
        if std::mem::replace(&mut self.min_precision, min_precision) != min_precision {
            self.end = round_up(self.end, ROW);
        }
        let offset = layouts.next_offset(self.end, ty, size, Packing::Rows);
        self.end = offset.saturating_add(size);
        offset
    }
}

/// Whether a uniform of this type is a member of its block, as opposed to a resource of its own.
pub(super) fn is_data(types: &Types, ty: TypeId) -> bool {
    let element = types.innermost(ty);
    matches!(types[element], Type::Struct(_)) || types.scalar(element).is_some()
}

pub(super) fn holds_numbers(types: &Types, ty: TypeId) -> bool {
    types.contains(ty, &|part| {
        matches!(part, Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } | Type::Enum(_))
    })
}

fn pinned_offset(global: &Global) -> Option<u32> {
    if global.storage == Storage::Uniform(None) {
        return register_offset(global, |_| true);
    }
    let place = global.annotations.pack_offset?;
    Some(place.row.saturating_mul(ROW).saturating_add(4 * u32::from(place.component)))
}

fn register_offset(global: &Global, counts: impl Fn(char) -> bool) -> Option<u32> {
    let slots = global.annotations.registers.iter().filter_map(|register| register.slot);
    let slot = slots.rev().find(|slot| counts(slot.letter))?;
    Some(slot.number.unwrap_or(0).saturating_mul(ROW))
}

fn find_overlaps(members: &[Member]) -> Vec<Overlap> {
    let mut pinned: Vec<_> =
        members.iter().filter(|it| it.offset.is_some() && it.size > 0).collect();
    pinned.sort_by_key(|member| member.offset);
    let pairs = pinned.array_windows().filter(|[low, high]| low.end() > high.offset);
    let overlap = |[low, high]: &[&Member; 2]| Overlap {
        first: low.id,
        second: high.id,
        start_together: low.offset == high.offset,
    };
    pairs.map(overlap).collect()
}
