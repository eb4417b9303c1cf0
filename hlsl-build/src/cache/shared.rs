//! Values that many shaders have in common, such as a header's state and its warnings. Each is in
//! memory once, and once in a stored list of records.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

pub struct Shared<T>(Mutex<FxHashSet<Arc<T>>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Eq + Hash> Shared<T> {
    pub fn all(&self, values: Vec<T>) -> Vec<Arc<T>> {
        let mut known = crate::lock(&self.0);
        // `collect` would keep the far larger allocation of `values`.
        let mut shared = Vec::with_capacity(values.len());
        shared.extend(values.into_iter().map(|value| {
            known.get(&value).cloned().unwrap_or_else(|| {
                let value = Arc::new(value);
                known.insert(value.clone());
                value
            })
        }));
        shared
    }
}

/// Numbers values for storing.
pub struct Table<'a, T: ?Sized> {
    pub values: Vec<Arc<T>>,
    numbers: FxHashMap<&'a T, u32>,
}

impl<'a, T: Eq + Hash + ?Sized> Table<'a, T> {
    pub fn new() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn numbers(&mut self, values: &'a [Arc<T>]) -> Vec<u32> {
        let numbers = values.iter().map(|value| {
            *self.numbers.entry(value).or_insert_with(|| {
                self.values.push(value.clone());
                self.values.len() as u32 - 1
            })
        });
        numbers.collect()
    }
}

/// The reverse of [`Table::numbers`].
pub fn look_up<T: ?Sized>(values: &[Arc<T>], numbers: Vec<u32>) -> Option<Vec<Arc<T>>> {
    numbers.into_iter().map(|number| values.get(number as usize).cloned()).collect()
}
