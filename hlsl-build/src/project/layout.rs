//! Where a package's build reads and writes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use hlsl_syntax::Report;

use super::outputs::Folder;
use crate::threads::Threads;

/// Paths are absolute.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The folder of its Cargo.toml.
    pub root: PathBuf,
    pub name: String,
    /// Cargo's target directory.
    pub target: PathBuf,
    /// Cargo's build directory, which is the target directory unless the user has moved it. What
    /// the subcommand shares with build scripts is there, as they know of no other.
    pub build: PathBuf,
    /// In place of `target/hlsl/<package>`.
    pub out_dir: Option<PathBuf>,
}

impl Layout {
    pub fn default_cache(build: &Path) -> PathBuf {
        build.join("hlsl").join(".cache")
    }

    pub fn output(&self) -> PathBuf {
        self.out_dir.clone().unwrap_or_else(|| self.target.join("hlsl").join(&self.name))
    }

    pub fn reload(&self) -> PathBuf {
        self.build.join("hlsl").join(&self.name).join("reload")
    }

    fn lock_path(&self) -> PathBuf {
        self.build.join("hlsl").join(format!(".{}.lock", self.name))
    }

    /// Makes builds of the package take turns, so that an older one never writes after a newer.
    /// Where a lock cannot be had, as on some network drives, Cargo goes on without, and so do we.
    pub(super) fn lock(&self, on_wait: impl FnOnce()) -> Option<File> {
        let path = self.lock_path();
        fs::create_dir_all(path.parent()?).ok()?;
        let file = File::options().append(true).read(true).create(true).open(path).ok()?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            on_wait();
            file.lock().ok()?;
        }
        Some(file)
    }
}

/// Removes a package's outputs, and returns how many there were.
pub fn clean(layout: &Layout) -> Result<usize, Box<Report>> {
    let _lock = layout.lock_path().exists().then(|| layout.lock(|| ()));
    let threads = &Threads::new(Some(1), None);
    let clear = |path: &Path, is_private| Folder { path, is_private, threads }.clear();
    Ok(clear(&layout.reload(), true)? + clear(&layout.output(), layout.out_dir.is_none())?)
}
