//! The file system, as the preprocessor and the cache see it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use hlsl_syntax::{Files, limits};

/// The real files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read(path)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        names.sort();
        names
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

/// Reads a source file, up to one byte more than the preprocessor takes.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let limit = limits::FILE_SIZE as u64 + 1;
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes the pieces end to end, small ones together.
pub fn write_pieces<'a>(file: &File, pieces: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(64 << 10, file);
    pieces.into_iter().try_for_each(|piece| writer.write_all(piece))?;
    writer.flush()
}

/// Makes `path` hold the pieces, or leaves it as it was. `temporary` is beside it.
pub fn replace(path: &Path, temporary: &Path, pieces: &[&[u8]]) -> io::Result<()> {
    let written =
        File::create(temporary).and_then(|file| write_pieces(&file, pieces.iter().copied()));
    let outcome = written.and_then(|()| fs::rename(temporary, path));
    outcome.inspect_err(|_| drop(fs::remove_file(temporary)))
}

/// As [`replace`], for a file in a folder that others write to.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, &path.with_added_extension(format!("{}.tmp", std::process::id())), &[bytes])
}

/// A path as generated files spell it: with `/`, and from `base` if the two share a folder.
pub fn portable(path: &Path, base: &Path) -> String {
    let mut shared = base.ancestors().enumerate().filter(|(_, folder)| folder.parent().is_some());
    let found = shared.find_map(|(ups, folder)| Some((ups, path.strip_prefix(folder).ok()?)));
    let (ups, rest) = found.unwrap_or((0, path));
    "../".repeat(ups) + &rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
