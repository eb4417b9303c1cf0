//! The units that this process has at hand, in front of those in the cache's folder.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use hlsl_bindgen::Shader;
use hlsl_bindgen::wire::Wire;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{self, Container, Key, Store, Unit};
use crate::lock;
use crate::pipeline::Compiled;

#[derive(Default)]
pub struct Units {
    /// A thread that finds another at work on its key waits for that result.
    slots: Mutex<FxHashMap<Key, Arc<OnceLock<Arc<Unit>>>>>,
    /// By [`Unit::shape`].
    shaders: Mutex<FxHashMap<Key, Weak<Shader>>>,
}

impl Units {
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
        reports: Vec<hlsl_syntax::Report>,
    ) -> Arc<Unit> {
        self.slot(key).get_or_init(|| self.save(store, key, compiled, reports)).clone()
    }

    /// Forgets all others, so that a watcher does not grow.
    pub fn retain(&self, keys: &FxHashSet<&Key>) {
        lock(&self.slots).retain(|key, _| keys.contains(key));
        lock(&self.shaders).retain(|_, shader| shader.strong_count() > 0);
    }

    fn slot(&self, key: &Key) -> Arc<OnceLock<Arc<Unit>>> {
        lock(&self.slots).entry(*key).or_default().clone()
    }

    fn load(&self, store: &Store, key: &Key) -> Option<Arc<Unit>> {
        let bytes = store.get(key)?;
        let mut rest = &bytes[..];
        let head = Unit::take_head(&mut rest)?;
        let shader = self.share(head.shape, || Shader::from_bytes(rest))?;
        Some(Arc::new(Unit { shader, ..head }))
    }

    fn save(
        &self,
        store: &Store,
        key: &Key,
        compiled: Compiled,
        reports: Vec<hlsl_syntax::Report>,
    ) -> Arc<Unit> {
        let Compiled { diagnostics, is_header, containers, shader, claims, .. } = compiled;
        let containers = containers.into_iter().map(|mut it| {
            it.dxil.shrink_to_fit();
            let digest = cache::digest(&it.dxil);
            Container { entry: it.entry, profile: it.profile, dxil: it.dxil, digest }
        });
        let containers = containers.collect();
        // Its spans come first, and move with every edit. Generation reads only their lines.
        let (spans, described) = (shader.spans().to_vec(), shader.to_bytes());
        let shape = cache::digest(described.strip_prefix(&*spans.to_bytes()).unwrap_or(&described));
        let head = Unit {
            diagnostics,
            reports,
            is_header,
            containers,
            claims,
            spans,
            shape,
            shader: Arc::default(),
        };
        let mut bytes = Vec::new();
        head.put_head(&mut bytes);
        bytes.extend_from_slice(&described);
        store.put(key, &bytes);
        let shader = self.share(shape, || Some(shader)).unwrap_or_default();
        Arc::new(Unit { shader, ..head })
    }

    fn share(&self, shape: Key, make: impl FnOnce() -> Option<Shader>) -> Option<Arc<Shader>> {
        if let Some(known) = lock(&self.shaders).get(&shape).and_then(Weak::upgrade) {
            return Some(known);
        }
        let made = Arc::new(make()?);
        let mut shaders = lock(&self.shaders);
        let slot = shaders.entry(shape).or_default();
        let shader = slot.upgrade().unwrap_or(made);
        *slot = Arc::downgrade(&shader);
        Some(shader)
    }
}
