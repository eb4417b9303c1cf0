//! A project's registers: one numbering for every entry point and variant of a file.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::allocator::Allocator;
use super::{Binding, Origin, Resource, ResourceId, Resources};
use crate::hir::qualified_name;
use crate::types::ResourceClass;

/// The registers of one class that one declaration asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Empty if it names its register, as it then needs no matching between variants.
    pub name: String,
    pub class: ResourceClass,
    pub space: Option<u32>,
    pub register: Option<u32>,
    pub count: Option<u32>,
    pub used: bool,
}

/// What one variant of a file asks for, in declaration order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Claims(pub Vec<Claim>);

impl Claims {
    pub fn new(resources: &Resources) -> Self {
        let mut repeats = FxHashMap::default();
        let claims = resources.runs.iter().map(|run| {
            let Resource { handle, register, space, .. } = resources[run.first];
            let mut name = String::new();
            if register.is_none() {
                name = declared_name(resources, run.first);
                // Nothing stops two buffers from having one name.
                let earlier = repeats.entry((name.clone(), handle.class)).or_insert(0);
                name.extend(std::iter::repeat_n('\'', *earlier));
                *earlier += 1;
            }
            Claim { name, class: handle.class, space, register, count: run.count, used: false }
        });
        Self(claims.collect())
    }

    /// Records what an entry point uses, which never gives way in a [`Plan`].
    pub fn mark_used(&mut self, resources: &Resources, used: &[ResourceId]) {
        for &id in used {
            self.0[resources[id].run.0 as usize].used = true;
        }
    }
}

fn declared_name(resources: &Resources, id: ResourceId) -> String {
    let program = resources.program;
    match (&resources[id].origin, resources.global(id)) {
        (_, Some(id)) => qualified_name(&program.globals[id].scope, program.globals[id].name),
        (&Origin::Buffer(id), _) => {
            qualified_name(&program.buffers[id].scope, program.buffers[id].name)
        }
        _ => resources.name(id),
    }
}

/// The registers of the declarations that name none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    /// By name, class and declared space.
    bindings: BTreeMap<(String, ResourceClass, Option<u32>), Binding>,
}

impl Plan {
    /// Numbers all declarations, used or not. Where unbounded arrays leave too little room for
    /// that, what no entry point uses gives way. `None` if even then no one numbering serves all.
    pub fn new(variants: &[&Claims], default_space: u32) -> Option<Self> {
        let claims = union(variants);
        let spared_though_unused: [fn(&Claim) -> bool; 4] = [
            |_| true,
            |claim| claim.count.is_some(),
            |claim| claim.count.is_some() && claim.register.is_some(),
            |_| false,
        ];
        spared_though_unused.iter().find_map(|is_spared| {
            Self::of_claims(&claims, default_space, |claim| claim.used || is_spared(claim))
        })
    }

    /// Whether both plans put these claims in the same places.
    pub fn agrees_with(&self, other: &Self, claims: &Claims) -> bool {
        claims.0.iter().all(|claim| self.start(claim) == other.start(claim))
    }

    /// Whether it has room for all that is used among claims that it was not made from.
    pub fn serves(&self, claims: &Claims) -> bool {
        let mut allocator = Allocator::default();
        let used = || claims.0.iter().filter(|claim| claim.used);
        for &Claim { class, space, register, count, .. } in used() {
            if let Some(register) = register {
                allocator.reserve(class, Binding { space: space.unwrap_or(0), register, count });
            }
        }
        used().filter(|claim| claim.register.is_none()).all(|claim| {
            self.binding(claim).is_some_and(|binding| {
                let needed = Binding { count: claim.count, ..binding };
                needed.last() <= binding.last() && allocator.is_free(claim.class, needed)
            })
        })
    }

    fn of_claims(
        claims: &[Claim],
        default_space: u32,
        keep: impl Fn(&Claim) -> bool,
    ) -> Option<Self> {
        let mut allocator = Allocator::default();
        let mut implicit = Vec::new();
        for claim in claims.iter().filter(|claim| keep(claim)) {
            let &Claim { class, space, count, .. } = claim;
            match claim.register {
                Some(register) => {
                    allocator.reserve(class, Binding { space: space.unwrap_or(0), register, count })
                }
                None => implicit.push(claim),
            }
        }
        // An unbounded array takes the rest of its space, so it waits for the others.
        implicit.sort_by_key(|claim| claim.count.is_none());
        let bindings =
            implicit.into_iter().map(|&Claim { ref name, class, space, count, .. }| {
                let binding = allocator.allocate(class, space.unwrap_or(default_space), count)?;
                Some(((name.clone(), class, space), binding))
            });
        Some(Self { bindings: bindings.collect::<Option<_>>()? })
    }

    pub(super) fn bindings_of(
        &self,
        resources: &Resources,
    ) -> SecondaryMap<ResourceId, Option<Binding>> {
        let claims = Claims::new(resources).0;
        let starts: Vec<_> = claims.iter().map(|claim| self.start(claim)).collect();
        let mut bindings = SecondaryMap::with_capacity(resources.iter().len());
        for (id, &Resource { run: (run, offset), count, .. }) in resources.iter() {
            bindings[id] = starts[run as usize].map(|(space, start)| Binding {
                space,
                register: start.saturating_add(offset),
                count,
            });
        }
        bindings
    }

    /// The space and first register of a claim, unless it had to give way.
    fn start(&self, claim: &Claim) -> Option<(u32, u32)> {
        if let Some(register) = claim.register {
            return Some((claim.space.unwrap_or(0), register));
        }
        self.binding(claim).map(|binding| (binding.space, binding.register))
    }

    fn binding(&self, claim: &Claim) -> Option<Binding> {
        self.bindings.get(&(claim.name.clone(), claim.class, claim.space)).copied()
    }

    /// Each declaration that names no register, as its first resource, with the registers it got.
    pub fn implicit(&self, resources: &Resources) -> Vec<(ResourceId, Binding)> {
        let runs = resources.runs.iter().zip(Claims::new(resources).0);
        let implicit = runs.filter(|(_, claim)| claim.register.is_none());
        implicit.filter_map(|(run, claim)| Some((run.first, self.binding(&claim)?))).collect()
    }
}

/// The claims of all variants, those of one name merged. One that the earlier variants lack goes
/// just before the next that they have, which keeps each variant's order of declaration.
fn union(variants: &[&Claims]) -> Vec<Claim> {
    let (mut explicit, mut merged) = (Vec::new(), Vec::<Claim>::new());
    let mut order: Vec<usize> = Vec::new();
    let mut known = FxHashMap::default();
    for variant in variants {
        let (mut pending, mut before) = (Vec::new(), FxHashMap::default());
        for claim in &variant.0 {
            if claim.register.is_some() {
                explicit.push(claim.clone());
                continue;
            }
            let index =
                *known.entry((&claim.name, claim.class, claim.space)).or_insert(merged.len());
            if let Some(same) = merged.get_mut(index) {
                same.count = same.count.zip(claim.count).map(|(a, b)| a.max(b));
                same.used |= claim.used;
                before.entry(index).or_insert_with(Vec::new).append(&mut pending);
            } else {
                merged.push(claim.clone());
                pending.push(index);
            }
        }
        let with_new = |index| before.remove(&index).into_iter().flatten().chain([index]);
        order = order.into_iter().flat_map(with_new).chain(pending).collect();
    }
    explicit.extend(order.into_iter().map(|index| merged[index].clone()));
    explicit
}
