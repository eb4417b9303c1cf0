//! The units that this process has at hand, in front of those in the cache's folder.
//!
//! A unit's entry there holds the length of its DXIL, the DXIL, its head and its shader.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use hlsl_bindgen::wire::Wire;
use hlsl_bindgen::{Pool, Shader};
use hlsl_syntax::Report;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{self, Container, Key, Store, Unit};
use crate::lock;
use crate::pipeline::Compiled;

/// The bytes of DXIL that stay in memory. The rest is read back from the cache when it is written.
const DXIL_HELD: usize = 8 << 20;
/// Where the DXIL starts in an entry.
const DXIL_START: usize = size_of::<u64>();

pub struct Units {
    /// A thread that finds another at work on its key waits for that result.
    slots: Mutex<FxHashMap<Key, Arc<OnceLock<Arc<Unit>>>>>,
    /// By [`Unit::shape`].
    shaders: Mutex<FxHashMap<Key, Weak<Shader>>>,
    pool: Mutex<Pool>,
    dxil_held: AtomicUsize,
    dxil_limit: usize,
    has_lost_dxil: AtomicBool,
}

impl Default for Units {
    fn default() -> Self {
        Self::holding(DXIL_HELD)
    }
}

impl Units {
    pub fn holding(dxil_limit: usize) -> Self {
        let (slots, shaders, pool, dxil_held, has_lost_dxil) = Default::default();
        Self { slots, shaders, pool, dxil_held, dxil_limit, has_lost_dxil }
    }

    pub fn at_hand(&self, key: &Key) -> Option<Arc<Unit>> {
        lock(&self.slots).get(key)?.get().cloned()
    }

    pub fn get(&self, store: &Store, key: &Key) -> Option<Arc<Unit>> {
        self.at_hand(key).or_else(|| {
            let unit = self.load(store, key)?;
            Some(self.slot(key).get_or_init(|| unit).clone())
        })
    }

    pub fn get_or_compile(
        &self,
        store: &Store,
        key: &Key,
        compile: impl FnOnce() -> Compiled,
    ) -> Arc<Unit> {
        let make = || self.save(store, key, compile(), Vec::new());
        self.slot(key).get_or_init(|| self.load(store, key).unwrap_or_else(make)).clone()
    }

    /// `reports` are what dxc said.
    pub fn insert(
        &self,
        store: &Store,
        key: &Key,
        compiled: Compiled,
        reports: Vec<Report>,
    ) -> Arc<Unit> {
        self.slot(key).get_or_init(|| self.save(store, key, compiled, reports)).clone()
    }

    /// The bytes of one of a unit's containers. `None` if they have gone from the cache.
    pub fn dxil<'a>(
        &self,
        store: &Store,
        key: &Key,
        unit: &'a Unit,
        index: usize,
    ) -> Option<Cow<'a, [u8]>> {
        if let Some(dxil) = unit.held_dxil(index) {
            return Some(dxil.into());
        }
        let Container { range, digest, .. } = &unit.containers[index];
        let stored = store.get_part(key, DXIL_START + range.start..DXIL_START + range.end, digest);
        self.has_lost_dxil.fetch_or(stored.is_none(), Relaxed);
        stored.map(Cow::Owned)
    }

    /// Whether [`Self::dxil`] has failed, as when another build trimmed the cache.
    pub fn has_lost_dxil(&self) -> bool {
        self.has_lost_dxil.load(Relaxed)
    }

    /// Forgets all others, so that a watcher does not grow.
    pub fn retain(&self, keys: &FxHashSet<&Key>) {
        let mut slots = lock(&self.slots);
        slots.retain(|key, _| keys.contains(key));
        let held = slots.values().filter_map(|slot| slot.get()?.dxil.as_ref());
        self.dxil_held.store(held.map(Vec::len).sum(), Relaxed);
        lock(&self.shaders).retain(|_, shader| shader.strong_count() > 0);
        lock(&self.pool).drop_unused();
    }

    fn slot(&self, key: &Key) -> Arc<OnceLock<Arc<Unit>>> {
        lock(&self.slots).entry(*key).or_default().clone()
    }

    fn may_hold(&self, dxil: &[u8]) -> bool {
        self.dxil_held.fetch_add(dxil.len(), Relaxed) < self.dxil_limit
    }

    fn load(&self, store: &Store, key: &Key) -> Option<Arc<Unit>> {
        let bytes = store.get(key)?;
        let mut rest = &bytes[..];
        let length = usize::take(&mut rest)?;
        let dxil = rest.split_off(..length)?;
        let head = Unit::take_head(&mut rest)?;
        let shader = self.share(head.shape, || Shader::from_bytes(rest))?;
        Some(Arc::new(Unit { shader, dxil: self.may_hold(dxil).then(|| dxil.to_vec()), ..head }))
    }

    fn save(
        &self,
        store: &Store,
        key: &Key,
        compiled: Compiled,
        reports: Vec<Report>,
    ) -> Arc<Unit> {
        let Compiled { diagnostics, is_header, containers, mut shader, claims, .. } = compiled;
        let mut dxil = Vec::with_capacity(containers.iter().map(|it| it.dxil.len()).sum());
        let containers = containers.into_iter().map(|it| {
            let range = dxil.len()..dxil.len() + it.dxil.len();
            dxil.extend_from_slice(&it.dxil);
            Container {
                entry: it.entry,
                profile: it.profile,
                range,
                digest: cache::digest(&it.dxil),
            }
        });
        let containers = containers.collect();
        let mut spans = shader.take_spans();
        spans.shrink_to_fit();
        let described = shader.to_bytes();
        let shape = cache::digest(&described);
        let mut unit = Unit {
            diagnostics,
            reports,
            is_header,
            containers,
            dxil: None,
            claims,
            spans,
            shape,
            shader: self.share(shape, || Some(shader)).unwrap_or_default(),
        };
        let mut head = Vec::new();
        unit.put_head(&mut head);
        let is_stored = store.put(key, &[&dxil.len().to_bytes(), &dxil, &head, &described]);
        unit.dxil = (self.may_hold(&dxil) || !is_stored).then_some(dxil);
        Arc::new(unit)
    }

    fn share(&self, shape: Key, make: impl FnOnce() -> Option<Shader>) -> Option<Arc<Shader>> {
        if let Some(known) = lock(&self.shaders).get(&shape).and_then(Weak::upgrade) {
            return Some(known);
        }
        let mut made = make()?;
        made.compact(&mut lock(&self.pool));
        let mut shaders = lock(&self.shaders);
        let slot = shaders.entry(shape).or_default();
        let shader = slot.upgrade().unwrap_or_else(|| Arc::new(made));
        *slot = Arc::downgrade(&shader);
        Some(shader)
    }
}
