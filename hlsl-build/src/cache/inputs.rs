//! Tells whether the files that a shader was compiled from are still as they were.

use std::ffi::{OsStr, OsString};
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use hlsl_syntax::{Files, Preprocessed};
use rustc_hash::FxHashMap;

use super::Key;
use crate::files::{self, Disk};

/// A file that the preprocessor read, or looked for in vain.
#[derive(Debug)]
pub struct Input {
    pub path: Arc<Path>,
    pub exists: bool,
    /// The digest of its contents, or of the files that would stand in for it.
    pub state: Key,
}

impl Input {
    /// A path's bytes compare and hash faster than its components.
    fn identity(&self) -> (&OsStr, bool, &Key) {
        (self.path.as_os_str(), self.exists, &self.state)
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Input {}

impl Hash for Input {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// A folder's names, by their lower-case spelling.
type Listing = FxHashMap<String, Vec<OsString>>;

/// The disk during one build. It looks at each file and folder once.
#[derive(Default)]
pub struct Snapshot {
    listings: Mutex<FxHashMap<PathBuf, Arc<Listing>>>,
    /// By the path's bytes, which hash faster than its components.
    contents: Mutex<FxHashMap<OsString, Option<Key>>>,
    stand_ins: Mutex<FxHashMap<OsString, Vec<PathBuf>>>,
}

impl Snapshot {
    pub fn inputs(&self, main: &Path, source: &Preprocessed) -> Vec<Input> {
        let read = source.dependencies.iter().map(|file| Input {
            path: file.path.clone(),
            exists: true,
            state: file.hash,
        });
        let unread = source.dependencies.is_empty().then(|| Arc::from(main));
        let missed = source.missed.iter().chain(&unread).map(|path| {
            // If it has appeared since it was missed, this state is already out of date.
            let mut stand_ins = self.stand_ins(path);
            stand_ins.retain(|found| **found != **path);
            Input { path: path.clone(), exists: false, state: super::key(stand_ins) }
        });
        read.chain(missed).collect()
    }

    pub fn has_changed(&self, input: &Input) -> bool {
        self.state(input) != Some(input.state)
    }

    fn state(&self, input: &Input) -> Option<Key> {
        if !input.exists {
            return Some(super::key(self.stand_ins(&input.path)));
        }
        let digest = || files::read(&input.path).ok().map(|bytes| super::digest(&bytes));
        remember(&self.contents, input.path.as_os_str(), digest)
    }

    /// The files whose paths equal this one but for letter case, any of which an include can find.
    pub fn stand_ins(&self, path: &Path) -> Vec<PathBuf> {
        remember(&self.stand_ins, path.as_os_str(), || {
            let mut found = self.spellings(path);
            found.retain(|path| path.is_file());
            found
        })
    }

    fn spellings(&self, path: &Path) -> Vec<PathBuf> {
        let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
            return vec![path.to_owned()];
        };
        let folders =
            if parent.is_dir() { vec![parent.to_owned()] } else { self.spellings(parent) };
        let Component::Normal(name) = last else {
            return folders.iter().map(|folder| folder.join(last)).collect();
        };
        let (name, mut found) = (lower_case(name), Vec::new());
        for folder in folders {
            let listing = self.listing(&folder);
            found.extend(listing.get(&name).into_iter().flatten().map(|it| folder.join(it)));
        }
        found
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        remember(&self.listings, folder, || {
            let mut listing = Listing::default();
            for name in Disk.list(folder) {
                listing.entry(lower_case(&name)).or_default().push(name);
            }
            listing.into()
        })
    }
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

/// The first answer stands, however many threads ask.
pub fn remember<K, V: Clone>(
    answers: &Mutex<FxHashMap<K::Owned, V>>,
    question: &K,
    answer: impl FnOnce() -> V,
) -> V
where
    K: ToOwned<Owned: Hash + Eq> + Hash + Eq + ?Sized,
{
    if let Some(known) = crate::lock(answers).get(question) {
        return known.clone();
    }
    let answer = answer();
    crate::lock(answers).entry(question.to_owned()).or_insert(answer).clone()
}

impl Files for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        self.listing(folder).values().flatten().cloned().collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        Disk.canonical(path)
    }
}
