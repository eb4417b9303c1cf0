//! What the shaders of a build share, and what one build keeps for the next.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::hash::Hash;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::files::tidy;
use crate::lexer::Lexed;
use crate::parse::ParseCache;
use crate::preprocess::Stretches;
use crate::source::Source;
use crate::{Files, Symbol, limits};

/// Caches for any number of threads. A header is read once, until [`Session::next_build`].
#[derive(Default)]
pub struct Session {
    opened: Once<Arc<Path>, Opened>,
    listings: Once<PathBuf, Arc<Listing>>,
    probes: Once<(Arc<Path>, Symbol), Arc<Probe>>,
    synthetic: Once<Symbol, Arc<File>>,
    shaders: Mutex<RecentShaders>,
    kept: Mutex<FxHashMap<Arc<Path>, Kept>>,
    pub(crate) parses: Arc<ParseCache>,
}

#[derive(Default)]
struct RecentShaders {
    /// Oldest first, each with its size.
    queue: VecDeque<(Arc<Path>, usize)>,
    bytes: usize,
}

/// A file of an earlier build.
struct Kept {
    file: Arc<File>,
    builds_unused: u32,
}

pub(crate) struct File {
    pub source: Arc<Source>,
    pub folder: Arc<Path>,
    pub hash: [u8; 32],
    pub lexed: Lexed,
    pub stretches: Stretches,
}

pub(crate) type Opened = Result<Arc<File>, Arc<io::Error>>;

/// The outcome of looking for an included name in one folder.
pub(crate) struct Probe {
    pub path: Arc<Path>,
    /// `None` if there is no such file.
    pub opened: Option<Opened>,
    /// The name as it should be written, and the path as it was, if their letter case differs.
    pub other_case: Option<(String, Arc<Path>)>,
}

/// A folder's names, by their lower-case spelling.
type Listing = FxHashMap<String, Vec<OsString>>;

const BUILDS_KEPT: u32 = 16;

/// How many bytes of shaders' own files stay in memory, with their tokens and trees.
const SHADER_BYTES_KEPT: usize = 1 << 20;

impl Session {
    /// Forgets what is on disk. Work on a file is kept for as long as its bytes stay the same.
    pub fn next_build(&self) {
        self.probes.take();
        self.listings.take();
        self.synthetic.take();
        *lock(&self.shaders) = Default::default();
        let mut kept = lock(&self.kept);
        kept.retain(|_, kept| {
            kept.builds_unused += 1;
            kept.builds_unused < BUILDS_KEPT
        });
        for (path, opened) in self.opened.take() {
            match opened.get() {
                Some(Ok(file)) => kept.insert(path, Kept { file: file.clone(), builds_unused: 0 }),
                _ => kept.remove(&path),
            };
        }
        self.parses.drop_unused();
    }

    pub(crate) fn open(&self, files: &dyn Files, path: &Arc<Path>) -> Opened {
        self.opened.get(path.clone(), || {
            let bytes = files.read(path)?;
            if bytes.len() > limits::FILE_SIZE {
                let megabytes = limits::FILE_SIZE >> 20;
                let cause = format!("it is larger than the limit of {megabytes} MB on file size");
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause).into());
            }
            let hash = blake3::hash(&bytes).into();
            if let Some(Kept { file, .. }) =
                lock(&self.kept).get(path).filter(|kept| kept.file.hash == hash)
            {
                return Ok(file.clone());
            }
            Ok(Arc::new(File::new(Source::decode(path.clone(), &bytes), hash)))
        })
    }

    /// Opens a shader's own file. Its variants and entry points come soon or never, so it is not
    /// kept for long, and a build's memory grows with its headers but not with its shaders.
    pub(crate) fn open_shader(&self, files: &dyn Files, path: &Arc<Path>) -> Opened {
        let was_open = lock(&self.opened.0).contains_key(path);
        let file = self.open(files, path)?;
        let mut retired = Vec::new();
        if !was_open {
            let RecentShaders { queue, bytes } = &mut *lock(&self.shaders);
            if *bytes > SHADER_BYTES_KEPT {
                while *bytes > SHADER_BYTES_KEPT / 2
                    && let Some((oldest, size)) = queue.pop_front()
                {
                    *bytes -= size;
                    retired.push(lock(&self.opened.0).remove(&oldest));
                }
            }
            queue.push_back((path.clone(), file.source.text.len()));
            *bytes += file.source.text.len();
        }
        if !retired.is_empty() {
            drop(retired);
            self.parses.drop_unused();
        }
        Ok(file)
    }

    /// A file that stands for something on the command line.
    pub(crate) fn synthetic(&self, text: Symbol) -> Arc<File> {
        let file = || Arc::new(File::new(Source::synthetic(text.to_string()), [0; 32]));
        self.synthetic.get(text, file)
    }

    /// Looks for `name` in `folder` as Windows would, whatever the host.
    pub(crate) fn probe(&self, files: &dyn Files, folder: &Arc<Path>, name: Symbol) -> Arc<Probe> {
        self.probes.get((folder.clone(), name), || {
            let name = PathBuf::from(name.as_str().replace('\\', "/"));
            let corrected = self.correct_case(files, folder, &name);
            let path: Arc<Path> = shorten(files, folder.join(&corrected)).into();
            let other_case = (corrected != name).then(|| {
                let spelling = corrected.to_string_lossy().replace('\\', "/");
                (spelling, tidy(&folder.join(&name)).into())
            });
            let opened = Some(self.open(files, &path)).filter(|opened| {
                use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
                let kind = opened.as_ref().err().map(|error| error.kind());
                !matches!(kind, Some(NotFound | NotADirectory | IsADirectory | InvalidFilename))
            });
            Arc::new(Probe { path, opened, other_case })
        })
    }

    fn correct_case(&self, files: &dyn Files, folder: &Path, name: &Path) -> PathBuf {
        let mut corrected = PathBuf::new();
        for component in name.components() {
            let Component::Normal(part) = component else {
                corrected.push(component);
                continue;
            };
            let listing = self.listing(files, folder.join(&corrected));
            match listing.get(&part.to_string_lossy().to_lowercase()) {
                Some(names) if !names.iter().any(|name| name == part) => {
                    corrected.extend(names.iter().min());
                }
                _ => corrected.push(part),
            }
        }
        corrected
    }

    fn listing(&self, files: &dyn Files, folder: PathBuf) -> Arc<Listing> {
        self.listings.get(folder.clone(), || {
            let mut listing = Listing::default();
            let is_current = folder.as_os_str().is_empty();
            for name in files.list(if is_current { Path::new(".") } else { &folder }) {
                listing.entry(name.to_string_lossy().to_lowercase()).or_default().push(name);
            }
            Arc::new(listing)
        })
    }
}

impl File {
    pub fn new((source, lexed): (Arc<Source>, Lexed), hash: [u8; 32]) -> Self {
        let folder = source.path.parent().unwrap_or(Path::new("")).into();
        Self { source, folder, hash, lexed, stretches: Stretches::default() }
    }
}

/// Takes `..` out of a path, unless a symbolic link makes it lead elsewhere.
fn shorten(files: &dyn Files, path: PathBuf) -> PathBuf {
    let tidied = tidy(&path);
    let goes_up = path.components().any(|component| component == Component::ParentDir);
    let real = if goes_up { files.canonical(&path) } else { None };
    if real.is_some() && real != files.canonical(&tidied) { path } else { tidied }
}

/// A map whose values are each computed by one thread, while others that need them wait.
struct Once<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Once<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = lock(&self.0).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }

    fn take(&self) -> FxHashMap<K, Arc<OnceLock<V>>> {
        std::mem::take(&mut lock(&self.0))
    }
}

/// A cache holds only finished work, so it stays sound when one shader's thread panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
