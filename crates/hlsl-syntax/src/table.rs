//! A table of names that records what some work read and wrote. Where the same reads would give
//! the same answers, the work need not be done again: its writes are replayed. Both the macros of
//! the preprocessor and the type names of the parser are kept this way.

use rustc_hash::FxHashSet;

use crate::Symbol;

pub(crate) struct Table<V> {
    /// By symbol: its index in `values`, or zero.
    slots: Vec<u32>,
    /// By symbol: the last recording to touch it, doubled, plus one if that wrote it.
    touched: Vec<u32>,
    values: Vec<Option<V>>,
    stamp: u32,
    found: Vec<(Symbol, V)>,
    absent: Vec<Symbol>,
    written: Vec<Symbol>,
}

pub(crate) struct Recording<V> {
    found: Box<[(Symbol, V)]>,
    absent: Box<[Symbol]>,
    written: Box<[(Symbol, Option<V>)]>,
}

impl<V: Clone> Recording<V> {
    /// One recording of several pieces of work, done in this order.
    pub fn chain<'a>(parts: impl Iterator<Item = &'a Self>) -> Self
    where
        V: 'a,
    {
        let (mut found, mut absent, mut written) = (Vec::new(), Vec::new(), Vec::new());
        let mut touched = FxHashSet::default();
        for part in parts {
            found.extend(part.found.iter().filter(|(name, _)| touched.insert(*name)).cloned());
            absent.extend(part.absent.iter().filter(|&&name| touched.insert(name)));
            touched.extend(part.written.iter().map(|&(name, _)| name));
            written.extend_from_slice(&part.written);
        }
        Self { found: found.into(), absent: absent.into(), written: written.into() }
    }

    pub fn found_any(&self, names: &[Symbol]) -> bool {
        self.found.iter().any(|(name, _)| names.contains(name))
    }
}

impl<V: Clone + PartialEq> Table<V> {
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            touched: Vec::new(),
            values: vec![None],
            stamp: 2,
            found: Vec::new(),
            absent: Vec::new(),
            written: Vec::new(),
        }
    }

    pub fn get(&mut self, name: Symbol) -> Option<&V> {
        let index = self.reserve(name);
        let value = &self.values[self.slots[index] as usize];
        if self.touched[index] < self.stamp {
            self.touched[index] = self.stamp;
            match value {
                Some(value) => self.found.push((name, value.clone())),
                None => self.absent.push(name),
            }
        }
        value.as_ref()
    }

    pub fn set(&mut self, name: Symbol, value: Option<V>) {
        self.store(name, value);
        if std::mem::replace(&mut self.touched[name.index()], self.stamp + 1) <= self.stamp {
            self.written.push(name);
        }
    }

    /// What was read and written since the last call.
    pub fn take_recording(&mut self) -> Recording<V> {
        self.stamp += 2;
        let value = |name: Symbol| self.values[self.slots[name.index()] as usize].clone();
        Recording {
            written: self.written.drain(..).map(|name| (name, value(name))).collect(),
            found: self.found.drain(..).collect(),
            absent: self.absent.drain(..).collect(),
        }
    }

    /// Makes a recording's writes, provided that all its reads would give the same again.
    pub fn replay(&mut self, recording: &Recording<V>) -> bool {
        let slots = &self.slots[..];
        for (name, value) in &recording.found {
            let slot = if name.index() < slots.len() { slots[name.index()] } else { 0 };
            if self.values[slot as usize].as_ref() != Some(value) {
                return false;
            }
        }
        // A header reads thousands of names, and this loop must be quick unoptimised too.
        let mut absent = &*recording.absent;
        while let [name, rest @ ..] = absent {
            let index = name.index();
            if index < slots.len()
                && slots[index] != 0
                && self.values[slots[index] as usize].is_some()
            {
                return false;
            }
            absent = rest;
        }
        for (name, value) in &recording.written {
            self.store(*name, value.clone());
        }
        true
    }

    fn store(&mut self, name: Symbol, value: Option<V>) {
        let index = self.reserve(name);
        match self.slots[index] {
            0 => {
                self.slots[index] = self.values.len() as u32;
                self.values.push(value);
            }
            slot => self.values[slot as usize] = value,
        }
    }

    #[inline(always)]
    fn reserve(&mut self, name: Symbol) -> usize {
        if name.index() >= self.slots.len() {
            self.grow(name.index());
        }
        name.index()
    }

    fn grow(&mut self, index: usize) {
        for table in [&mut self.slots, &mut self.touched] {
            let mut grown = vec![0; (index + 1).next_power_of_two().max(1024)];
            grown[..table.len()].copy_from_slice(table);
            *table = grown;
        }
    }
}
