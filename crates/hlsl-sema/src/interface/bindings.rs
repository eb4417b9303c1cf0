//! The registers of one compiled shader.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use hlsl_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::allocator::Allocator;
use super::{Origin, Plan, Resource, ResourceId, Resources};
use crate::hir::{BufferId, GlobalId};
use crate::types::{ResourceClass, ResourceKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub space: u32,
    pub register: u32,
    /// `None` if unbounded.
    pub count: Option<u32>,
}

impl Binding {
    pub fn last(self) -> u32 {
        self.count.map_or(u32::MAX, |count| self.register.saturating_add(count.saturating_sub(1)))
    }

    /// `t3`, `t3 to t6` or `t3 onwards`.
    pub fn registers(self, class: ResourceClass) -> String {
        let (letter, first) = (class.letter(), self.register);
        match self.count {
            None => format!("{letter}{first} onwards"),
            Some(0 | 1) => format!("{letter}{first}"),
            Some(_) => format!("{letter}{first} to {letter}{}", self.last()),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings {
    bound: SecondaryMap<ResourceId, Option<Binding>>,
    used: Vec<ResourceId>,
}

impl Bindings {
    /// DXC's numbering: only the resources in `used`, given in order of first use, get registers.
    /// Without a `default_space`, as in a library, those that name no register get none.
    pub fn of_used(
        resources: &Resources,
        used: &[ResourceId],
        default_space: Option<u32>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut bindings = Self { used: in_dxc_order(resources, used), ..Self::default() };
        let mut allocator = Allocator::default();
        for &id in &bindings.used {
            let Resource { handle, register, space, count, .. } = resources[id];
            if let Some(register) = register {
                let binding = Binding { space: space.unwrap_or(0), register, count };
                allocator.reserve(handle.class, binding);
                bindings.bound[id] = Some(binding);
            }
        }
        let Some(default_space) = default_space else {
            return bindings.checked(resources, Vec::new());
        };
        let mut errors = Vec::new();
        for &id in &bindings.used {
            let Resource { handle, register: None, space, count, .. } = resources[id] else {
                continue;
            };
            let space = space.unwrap_or(default_space);
            bindings.bound[id] = allocator.allocate(handle.class, space, count);
            if bindings.bound[id].is_none() {
                errors.push(bindings.no_room(resources, id, space));
            }
        }
        bindings.checked(resources, errors)
    }

    /// A project's numbering, which has registers for unused resources too. Nothing is in use yet.
    pub fn planned(resources: &Resources, plan: &Plan) -> Self {
        Self { bound: plan.bindings_of(resources), used: Vec::new() }
    }

    /// The same registers for one container. Fails if resources in `used` lack or share one.
    pub fn using(
        &self,
        resources: &Resources,
        used: &[ResourceId],
    ) -> Result<Self, Vec<Diagnostic>> {
        let bindings = Self { bound: self.bound.clone(), used: in_dxc_order(resources, used) };
        let unplanned = bindings.used.iter().filter(|&&id| bindings.bound[id].is_none());
        let errors = unplanned
            .map(|&id| bindings.no_room(resources, id, resources[id].space.unwrap_or(0)))
            .collect();
        bindings.checked(resources, errors)
    }

    /// For code that is not at hand: every resource counts as used, unless it has no register or
    /// shares one with an earlier resource.
    pub fn using_all(&self, resources: &Resources) -> Self {
        let mut allocator = Allocator::default();
        let whole = resources.iter().filter(|&(id, _)| resources.whole(id) == id);
        let used = whole.filter_map(|(id, &Resource { handle, .. })| {
            let binding = self.bound[id].filter(|&it| allocator.is_free(handle.class, it))?;
            allocator.reserve(handle.class, binding);
            Some(id)
        });
        Self { bound: self.bound.clone(), used: used.collect() }
    }

    pub fn get(&self, id: ResourceId) -> Option<Binding> {
        self.bound[id]
    }

    /// The resources in use, in the order in which DXC lists those of one class.
    pub fn used(&self) -> &[ResourceId] {
        &self.used
    }

    fn checked(
        self,
        resources: &Resources,
        mut errors: Vec<Diagnostic>,
    ) -> Result<Self, Vec<Diagnostic>> {
        errors.extend(self.overlaps(resources));
        errors.extend(self.used.iter().filter_map(|&id| check_contents(resources, id)));
        if errors.is_empty() { Ok(self) } else { Err(errors) }
    }

    fn overlaps(&self, resources: &Resources) -> Vec<Diagnostic> {
        let bound = self.used.iter().filter_map(|&id| Some((id, self.bound[id]?)));
        let mut bound: Vec<_> = bound.collect();
        let table =
            |(id, binding): &(ResourceId, Binding)| (resources[*id].handle.class, binding.space);
        bound.sort_by_key(|entry| (table(entry), entry.1.register));
        let mut errors = Vec::new();
        for table in bound.chunk_by(|a, b| table(a) == table(b)) {
            let mut reaching = table[0];
            for &next in &table[1..] {
                if next.1.register <= reaching.1.last() {
                    errors.push(overlap(resources, reaching, next));
                }
                if next.1.last() > reaching.1.last() {
                    reaching = next;
                }
            }
        }
        errors
    }

    fn no_room(&self, resources: &Resources, id: ResourceId, space: u32) -> Diagnostic {
        let Resource { handle, span, .. } = resources[id];
        let error =
            Diagnostic::error(span, format!("resource {} cannot be allocated", resources.name(id)));
        let unbounded = self.used.iter().find_map(|&other| {
            let binding = self.bound[other].filter(|it| it.space == space && it.count.is_none())?;
            (resources[other].handle.class == handle.class).then_some((other, binding))
        });
        let error = match unbounded {
            Some((other, binding)) => {
                error.with_label(resources[other].span, takes(resources, other, binding))
            }
            None => error,
        };
        error.with_help("give it a register space of its own, as in `: register(space1)`")
    }
}

fn overlap(
    resources: &Resources,
    a: (ResourceId, Binding),
    b: (ResourceId, Binding),
) -> Diagnostic {
    let (earlier, later) = if a.0 < b.0 { (a, b) } else { (b, a) };
    let describe = |(id, binding): (ResourceId, Binding)| {
        format!("resource {} at register {}", resources.name(id), binding.register)
    };
    let message =
        format!("{} overlaps with {} in space {}", describe(earlier), describe(later), a.1.space);
    Diagnostic::error(resources[later.0].span, message)
        .with_label(resources[earlier.0].span, takes(resources, earlier.0, earlier.1))
        .with_note(takes(resources, later.0, later.1))
}

fn takes(resources: &Resources, id: ResourceId, binding: Binding) -> String {
    format!("{} takes {}", resources.name(id), binding.registers(resources[id].handle.class))
}

/// The validator's limits on what a buffer holds, which concern only buffers in use.
fn check_contents(resources: &Resources, id: ResourceId) -> Option<Diagnostic> {
    const MAX_CONSTANT_BYTES: u32 = 65536;
    const MAX_STRIDE: u32 = 2048;
    let (Resource { handle, span, .. }, size) = (&resources[id], resources.data_size(id)?);
    let (what, limit) = match handle.kind() {
        ResourceKind::CBuffer => ("constant buffer", MAX_CONSTANT_BYTES),
        ResourceKind::StructuredBuffer => ("an element of structured buffer", MAX_STRIDE),
        _ => return None,
    };
    (size > limit).then(|| {
        let name = resources.name(id);
        Diagnostic::error(
            *span,
            format!("{what} {name} has {size} bytes, but Direct3D allows {limit}"),
        )
    })
}

/// DXC lists plain globals as they are declared. It finds the resources within structs and buffers
/// later, as it lowers the loads from each buffer, and it makes texture buffers into SRVs last.
fn in_dxc_order(resources: &Resources, used: &[ResourceId]) -> Vec<ResourceId> {
    let mut first_uses = FxHashMap::default();
    for (index, &id) in used.iter().enumerate() {
        first_uses.entry(resources[id].handle).or_insert(index);
    }
    let mut ordered = used.to_vec();
    ordered.sort_by_cached_key(|&id| {
        let resource = &resources[id];
        let (buffer, global) = (resources.enclosing_buffer(id), resources.global(id));
        match resource.origin {
            _ if resource.handle.kind() == ResourceKind::TBuffer => Rank::TextureBuffer(id),
            Origin::Globals | Origin::Buffer(_) => Rank::Declared(id),
            Origin::Global(_) if buffer.is_none() || resource.handle.rows => Rank::Declared(id),
            Origin::Global(_) => Rank::Loaded(buffer, Load::Whole(Reverse(id))),
            Origin::Member { .. } | Origin::Element { .. } => {
                Rank::Loaded(buffer, Load::Part(global, Reverse(first_uses[&resource.handle])))
            }
        }
    });
    ordered
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Declared(ResourceId),
    Loaded(Option<BufferId>, Load),
    TextureBuffer(ResourceId),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Load {
    /// The parts of one variable go by the first use of their type, the latest first. Those of one
    /// type stay in order of first use.
    Part(Option<GlobalId>, Reverse<usize>),
    Whole(Reverse<ResourceId>),
}
