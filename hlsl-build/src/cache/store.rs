//! The cache's folder: one file for each key.
//!
//! A file begins with a checksum of its key and contents. One that is cut short, damaged or being
//! written is thus a miss, and no lock is needed. A cache that cannot be written is only slow.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use hlsl_syntax::Report;

use super::Key;
use crate::files;

const DEFAULT_MEGABYTES: u64 = 512;
const EXTENSION: &str = "hlsl-cache";
/// A line for each build, with the bytes that it added.
const USAGE_FILE: &str = "usage.hlsl-cache";
/// The least that a file takes on a disk.
const BLOCK: u64 = 4096;
/// A file's time says when it was last used, to within this.
const TOUCH_INTERVAL: Duration = Duration::from_secs(600);
const CHECKSUM_SIZE: usize = blake3::OUT_LEN;

#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    limit: u64,
    added: AtomicU64,
}

impl Store {
    /// The variables that [`Store::from_environment`] reads.
    pub const VARIABLES: [&str; 2] = ["HLSL_CACHE_DIR", "HLSL_CACHE_SIZE"];

    /// In `folder` if there is one, else in that of `HLSL_CACHE_DIR`, else in `default`.
    pub fn from_environment(folder: Option<&Path>, default: PathBuf) -> Result<Self, Box<Report>> {
        let [named, size] =
            Self::VARIABLES.map(|it| std::env::var_os(it).filter(|it| !it.is_empty()));
        let megabytes = size.map_or(Ok(DEFAULT_MEGABYTES), |size| {
            let size = size.to_string_lossy();
            size.parse().map_err(|_| {
                let text = format!("HLSL_CACHE_SIZE is '{size}', not a number of megabytes");
                Box::new(Report::error(text))
            })
        })?;
        let folder = folder.map(Path::to_owned).or(named.map(PathBuf::from)).unwrap_or(default);
        Ok(Self { folder, limit: megabytes.saturating_mul(1 << 20), added: AtomicU64::new(0) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(format!("{}.{EXTENSION}", &super::hex(key)[..32]))
    }

    pub(crate) fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        let (mut file, mut checksum, mut bytes) =
            (File::open(&path).ok()?, [0; CHECKSUM_SIZE], Vec::new());
        file.read_exact(&mut checksum).and_then(|()| file.read_to_end(&mut bytes)).ok()?;
        let age =
            file.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if age.is_some_and(|age| age > TOUCH_INTERVAL) {
            let file = File::options().write(true).open(path);
            drop(file.and_then(|file| file.set_modified(SystemTime::now())));
        }
        (blake3::keyed_hash(key, &bytes) == checksum).then_some(bytes)
    }

    /// Some of an entry's bytes, if they have this digest.
    pub(crate) fn get_part(&self, key: &Key, range: Range<usize>, digest: &Key) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.path(key)).ok()?, vec![0; range.len()]);
        file.seek(SeekFrom::Start((CHECKSUM_SIZE + range.start) as u64)).ok()?;
        file.read_exact(&mut bytes).ok()?;
        (super::digest(&bytes) == *digest).then_some(bytes)
    }

    /// Stores the pieces end to end, and tells whether it could.
    pub(crate) fn put(&self, key: &Key, pieces: &[&[u8]]) -> bool {
        let mut checksum = blake3::Hasher::new_keyed(key);
        pieces.iter().for_each(|piece| _ = checksum.update(piece));
        let path = self.path(key);
        // Truncating first would make some file systems write the new data out at once.
        let open = || File::options().write(true).create(true).truncate(false).open(&path);
        let file = open().or_else(|_| fs::create_dir_all(&self.folder).and_then(|()| open()));
        let written = file.and_then(|file| {
            let (before, after) = (file.metadata()?.len(), checksum.count() + CHECKSUM_SIZE as u64);
            let checksum = checksum.finalize();
            files::write_pieces(
                &file,
                [&checksum.as_bytes()[..]].into_iter().chain(pieces.iter().copied()),
            )?;
            if before > after {
                file.set_len(after)?;
            }
            Ok(on_disk(after).saturating_sub(on_disk(before)))
        });
        match written {
            Ok(size) => drop(self.added.fetch_add(size, Ordering::Relaxed)),
            Err(_) => drop(fs::remove_file(path)),
        }
        written.is_ok()
    }

    /// Keeps the cache within its limit, by dropping what has gone unused the longest.
    pub(crate) fn trim(&self) {
        let added = self.added.swap(0, Ordering::Relaxed);
        if added == 0 {
            return;
        }
        let path = self.folder.join(USAGE_FILE);
        let usage = fs::read_to_string(&path).ok().filter(|text| text.len() < BLOCK as usize);
        let sum = |text: String| {
            text.lines().try_fold(added, |sum, line| sum.checked_add(line.parse().ok()?))
        };
        if usage.and_then(sum).is_some_and(|total| total <= self.limit) {
            let file = File::options().append(true).open(&path);
            drop(file.and_then(|mut file| file.write_all(format!("{added}\n").as_bytes())));
            return;
        }
        let mut entries = self.entries();
        entries.sort();
        let mut total: u64 = entries.iter().map(|entry| entry.1).sum();
        let goal = if total > self.limit { self.limit / 4 * 3 } else { total };
        for (_, size, path) in entries {
            if total > goal && fs::remove_file(path).is_ok() {
                total -= size;
            }
        }
        drop(fs::write(path, format!("{total}\n")));
    }

    /// Removes every file of ours, and returns how many there were.
    pub fn clear(&self) -> usize {
        let removed = self.entries().iter().filter(|it| fs::remove_file(&it.2).is_ok()).count();
        drop(fs::remove_file(self.folder.join(USAGE_FILE)));
        drop(fs::remove_dir(&self.folder));
        removed
    }

    /// The time of last use, the size and the path of each.
    fn entries(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ours = entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let stem = name.strip_suffix(EXTENSION)?.strip_suffix('.')?;
            let metadata = u128::from_str_radix(stem, 16).ok().and(entry.metadata().ok())?;
            Some((metadata.modified().ok()?, on_disk(metadata.len()), entry.path()))
        });
        ours.collect()
    }
}

fn on_disk(size: u64) -> u64 {
    size.next_multiple_of(BLOCK)
}
