//! Hands out registers, apart for each class and space.

use rustc_hash::FxHashMap;

use super::Binding;
use crate::types::ResourceClass;

#[derive(Default)]
pub(super) struct Allocator {
    /// The first and last register of each taken stretch, sorted, with a gap between any two.
    taken: FxHashMap<(ResourceClass, u32), Vec<(u32, u32)>>,
}

impl Allocator {
    /// Keeps registers from being allocated. They may be reserved already.
    pub fn reserve(&mut self, class: ResourceClass, binding: Binding) {
        let taken = self.taken.entry((class, binding.space)).or_default();
        let (first, last) = (binding.register, binding.last());
        let start = taken.partition_point(|stretch| stretch.1.saturating_add(1) < first);
        let end = taken.partition_point(|stretch| stretch.0 <= last.saturating_add(1));
        let touched = taken[start..end].iter();
        let joined = touched.fold((first, last), |all, one| (all.0.min(one.0), all.1.max(one.1)));
        taken.splice(start..end, [joined]);
    }

    pub fn is_free(&self, class: ResourceClass, binding: Binding) -> bool {
        let Some(taken) = self.taken.get(&(class, binding.space)) else { return true };
        let next = taken.partition_point(|stretch| stretch.1 < binding.register);
        taken.get(next).is_none_or(|stretch| stretch.0 > binding.last())
    }

    /// Takes the lowest gap that fits. An unbounded array fits only above all that is taken.
    pub fn allocate(
        &mut self,
        class: ResourceClass,
        space: u32,
        count: Option<u32>,
    ) -> Option<Binding> {
        let mut register = 0;
        for &(first, last) in self.taken.get(&(class, space)).into_iter().flatten() {
            if count.is_some_and(|count| count <= first - register) {
                break;
            }
            register = last.checked_add(1)?;
        }
        // DXIL reads a range that ends at the last register as unbounded.
        register.checked_add(count.unwrap_or(1))?;
        let binding = Binding { space, register, count };
        self.reserve(class, binding);
        Some(binding)
    }
}
