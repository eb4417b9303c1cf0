//! How source files reach the compiler, which never touches the file system itself.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

pub trait Files: Sync {
    /// A file's bytes. Of a huge file, one more than [`crate::limits::FILE_SIZE`] are enough.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder, or none if it cannot be listed.
    fn list(&self, folder: &Path) -> Vec<OsString>;

    /// One spelling for all the paths that lead to a file, or `None` if there is no such file.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    pub fn with(mut self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Self {
        self.0.insert(tidy(path.as_ref()), text.as_ref().to_vec());
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&tidy(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let folder = tidy(folder);
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(&folder).ok());
        inside.filter_map(|path| Some(path.iter().next()?.to_owned())).collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        Some(tidy(path)).filter(|path| self.0.contains_key(path))
    }
}

/// The path without `.` and `folder/..`, which is the same file unless `folder` is a link.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}
