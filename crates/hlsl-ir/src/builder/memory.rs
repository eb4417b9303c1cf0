//! Loads and stores. A load gives the value that was last loaded from or stored to its address,
//! if nothing can have changed it since.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::ir::{Kind, Space, Type, Value};

#[derive(Default)]
pub(super) struct Knowledge {
    /// Counts stores.
    clock: u32,
    /// When all memory may last have changed.
    forgotten: u32,
    stores: FxHashMap<Value, LastStores>,
    /// By location, the latest load or store and its time.
    accesses: FxHashMap<Location, (Value, u32)>,
}

/// When a variable was last written.
#[derive(Clone, Copy, Default)]
struct LastStores {
    anywhere: u32,
    inexactly: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Location {
    root: Value,
    /// An index, or else the pointer itself.
    within: Value,
    /// Whether it overlaps no other exact location.
    is_exact: bool,
}

impl Builder {
    pub fn load(&mut self, pointer: Value, ty: Type) -> Value {
        if matches!(self.ty(pointer), Type::Pointer(_, Space::Constant)) {
            return self.pure(Kind::Load, ty, &[pointer]);
        }
        let location = self.location(pointer);
        if let Some(known) = self.contents(location).filter(|&known| self.ty(known) == ty) {
            return known;
        }
        let load = self.append(Kind::Load, ty, &[pointer]);
        self.memory.accesses.insert(location, (load, self.memory.clock));
        load
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        let location = self.location(pointer);
        let is_private = !matches!(self.ty(pointer), Type::Pointer(_, Space::GroupShared));
        if self.is_uninitialized(value) || is_private && self.contents(location) == Some(value) {
            return self.undef(Type::Void);
        }
        let store = self.append(Kind::Store, Type::Void, &[pointer, value]);
        let memory = &mut self.memory;
        memory.clock += 1;
        let last = memory.stores.entry(location.root).or_default();
        last.anywhere = memory.clock;
        if !location.is_exact {
            last.inexactly = memory.clock;
        }
        memory.accesses.insert(location, (store, memory.clock));
        store
    }

    /// From here on, any memory or resource may hold something else.
    pub(super) fn forget_memory(&mut self) {
        self.memory.clock += 1;
        self.memory.forgotten = self.memory.clock;
        self.epoch += 1;
    }

    fn location(&self, pointer: Value) -> Location {
        let root = self.function.root_pointer(pointer);
        match (self.kind(pointer), self.operands(pointer)) {
            (Kind::Address, &[base, index]) if base == root => {
                Location { root, within: index, is_exact: self.bits(index).is_some() }
            }
            _ => Location { root, within: pointer, is_exact: false },
        }
    }

    fn contents(&self, location: Location) -> Option<Value> {
        let &(access, time) = self.memory.accesses.get(&location)?;
        let last = self.memory.stores.get(&location.root).copied().unwrap_or_default();
        let changed = if location.is_exact { last.inexactly } else { last.anywhere };
        if time < changed.max(self.memory.forgotten) || !self.is_available(access) {
            return None;
        }
        Some(if self.kind(access) == Kind::Store { self.operands(access)[1] } else { access })
    }
}
