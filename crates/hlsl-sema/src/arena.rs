//! A growing table that is cheap to clone, so that shaders can share what their headers declare.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::EntityRef;

/// Clones share every full page until one of them writes to it.
#[derive(Clone, Debug)]
pub struct Arena<K, V, const PAGE: usize = 16> {
    full: Vec<Arc<[V]>>,
    last: Vec<V>,
    key: PhantomData<K>,
}

impl<K, V, const PAGE: usize> Default for Arena<K, V, PAGE> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new(), key: PhantomData }
    }
}

impl<K: EntityRef, V, const PAGE: usize> Arena<K, V, PAGE> {
    pub fn len(&self) -> usize {
        self.full.len() * PAGE + self.last.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn next_key(&self) -> K {
        K::new(self.len())
    }

    #[inline]
    pub fn push(&mut self, value: V) -> K {
        if self.last.len() == PAGE {
            self.full.push(self.last.drain(..).collect());
        }
        self.last.push(value);
        K::new(self.len() - 1)
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + Clone + use<K, V, PAGE> {
        (0..self.len()).map(K::new)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.full.iter().flat_map(|page| page.iter()).chain(&self.last)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> + Clone {
        (0..self.len()).map(|index| (K::new(index), &self[K::new(index)]))
    }
}

impl<K: EntityRef, V, const PAGE: usize> Index<K> for Arena<K, V, PAGE> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        match self.full.get(key.index() / PAGE) {
            Some(page) => &page[key.index() % PAGE],
            None => &self.last[key.index() - self.full.len() * PAGE],
        }
    }
}

impl<K: EntityRef, V: Clone, const PAGE: usize> IndexMut<K> for Arena<K, V, PAGE> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        let before_last = self.full.len() * PAGE;
        match self.full.get_mut(key.index() / PAGE) {
            Some(page) => &mut Arc::make_mut(page)[key.index() % PAGE],
            None => &mut self.last[key.index() - before_last],
        }
    }
}
