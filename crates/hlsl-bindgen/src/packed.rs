//! Definitions and values in their byte form. Shaders have most of theirs from the same headers, so
//! they share the bytes, and generation unpacks only the first with each id.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::data::{Place, hash};
use crate::wire::Wire;
use crate::wire_struct;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Packed {
    /// `None` if it is built in.
    pub place: Option<Place>,
    contents: Arc<Contents>,
}

#[derive(Debug, PartialEq, Eq)]
struct Contents {
    id: u64,
    bytes: Vec<u8>,
}

impl Packed {
    /// Its place is still to be set.
    pub fn new(item: &impl Wire) -> Self {
        let mut bytes = Vec::with_capacity(128);
        item.put(&mut bytes);
        Self { place: None, contents: Arc::new(Contents { id: hash(&bytes), bytes }) }
    }

    /// The hash of its bytes.
    pub fn id(&self) -> u64 {
        self.contents.id
    }

    pub fn unpack<T: Wire>(&self) -> T {
        T::from_bytes(&self.contents.bytes).expect("it was packed as this type")
    }
}

impl Hash for Contents {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// One copy of each definition and value, for [`crate::Shader::compact`].
#[derive(Default)]
pub struct Pool(FxHashMap<u64, Arc<Contents>>);

impl Pool {
    pub(crate) fn share(&mut self, packed: &mut Packed) {
        let known = self.0.entry(packed.id()).or_insert_with(|| packed.contents.clone());
        packed.contents = known.clone();
    }

    /// Forgets those that no shader has any longer.
    pub fn drop_unused(&mut self) {
        self.0.retain(|_, contents| Arc::strong_count(contents) > 1);
    }
}

wire_struct!(Packed { place, contents });
wire_struct!(Contents { id, bytes });
