//! The content-hash cache, which the subcommand and build scripts share.
//!
//! It has two levels. A [`Unit`] is what some tokens compile to, whatever file they came from. A
//! [`Record`] says which units a file gave when its inputs had certain contents, and so saves even
//! the preprocessor's work. Nothing is ever judged by its size or its time of modification.

mod encoding;
mod inputs;
mod shared;
mod store;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use hlsl_bindgen::{Locations, Shader};
use hlsl_sema::Profile;
use hlsl_sema::interface::Claims;
use hlsl_syntax::{Diagnostic, Report, Span};
pub use inputs::{Input, Snapshot, remember};
pub use shared::Shared;
pub use store::Store;

pub type Key = [u8; 32];

/// Names a value, for this compiler alone.
pub fn key(value: impl Hash) -> Key {
    /// Gathers the many small writes, which blake3 takes faster as one.
    struct Bytes(Vec<u8>);

    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            self.0.len() as u64
        }
    }

    let mut bytes = Bytes(env!("HLSL_COMPILER_ID").into());
    value.hash(&mut bytes);
    digest(&bytes.0)
}

pub fn digest(bytes: &[u8]) -> Key {
    blake3::hash(bytes).into()
}

pub fn hex(key: &Key) -> String {
    blake3::Hash::from(*key).to_hex().to_string()
}

/// What one stream of tokens compiles to.
#[derive(Debug, Default)]
pub struct Unit {
    pub diagnostics: Vec<Diagnostic>,
    /// What dxc said.
    pub reports: Vec<Report>,
    pub is_header: bool,
    pub containers: Vec<Container>,
    /// The bytes of all its containers, unless they were left in the cache's entry.
    pub dxil: Option<Vec<u8>>,
    pub claims: Claims,
    /// Those of `shader`, which is kept without them.
    pub spans: Vec<Span>,
    /// The digest of `shader`. Units with the same one share it.
    pub shape: Key,
    pub shader: Arc<Shader>,
}

impl Unit {
    /// One container's bytes, unless they were left in the cache's entry.
    pub fn held_dxil(&self, index: usize) -> Option<&[u8]> {
        Some(&self.dxil.as_ref()?[self.containers[index].range.clone()])
    }
}

#[derive(Debug)]
pub struct Container {
    /// `None` for a library.
    pub entry: Option<String>,
    pub profile: Profile,
    /// Its place in [`Unit::dxil`].
    pub range: Range<usize>,
    pub digest: Key,
}

/// What became of one shader file with one set of settings.
#[derive(Debug, Default)]
pub struct Record {
    /// Of its path and its name, to tell changed settings from a new shader.
    pub identity: Key,
    /// Of its path and all its settings.
    pub key: Key,
    pub inputs: Vec<Arc<Input>>,
    pub reports: Vec<Arc<Report>>,
    pub is_header: bool,
    /// For each variant, the key of its unit and an index into `locations`.
    pub variants: Vec<(Key, u32)>,
    /// Each with its digest.
    pub locations: Vec<(Key, Locations)>,
}

/// All that a build of a package needs to see that it has nothing to do.
#[derive(Debug, Default)]
pub struct Summary {
    /// Of the shaders' keys and the package's settings.
    pub key: Key,
    pub inputs: Vec<Arc<Input>>,
    pub reports: Vec<Report>,
    /// The files that are no headers.
    pub shaders: usize,
    /// Of the last build that could generate Rust: the key of what that came from.
    pub shape: Key,
    /// And the name and digest of each of its outputs.
    pub outputs: Vec<(String, Key)>,
    /// The same for the folder that running programs reload from.
    pub reloads: Vec<(String, Key)>,
}
