//! Keeps a folder equal to a build's files.
//!
//! A file is written only when its bytes change, and appears whole or not at all. `manifest.json`
//! lists a file before it is first written, and no file that it does not list is ever removed.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use hlsl_syntax::Report;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::cache::{self, Key};
use crate::threads::Threads;
use crate::{files, report};

const MANIFEST: &str = "manifest.json";
const MANIFEST_START: &str = "{\n  \"generator\": \"cargo-hlsl\",\n";
/// How many files are written at once. Each lane has its temporary file. Builds of a package take
/// turns, so fixed names serve, and a killed build's are found again.
const LANES: usize = 8;

type Result<T> = std::result::Result<T, Box<Report>>;

pub struct File<'a> {
    pub name: String,
    pub digest: Key,
    pub contents: Contents<'a>,
}

pub enum Contents<'a> {
    /// In pieces.
    Held(Vec<Cow<'a, [u8]>>),
    /// Gives `None` if the cache no longer has them.
    Cached(Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync + 'a>),
}

impl File<'_> {
    pub fn new(name: &str, pieces: Vec<String>) -> Self {
        let mut hasher = blake3::Hasher::new();
        pieces.iter().for_each(|piece| _ = hasher.update(piece.as_bytes()));
        let pieces = pieces.into_iter().map(|piece| piece.into_bytes().into()).collect();
        Self {
            name: name.to_owned(),
            digest: hasher.finalize().into(),
            contents: Contents::Held(pieces),
        }
    }

    /// Its pieces, if it holds them.
    pub fn held(&self) -> Vec<&[u8]> {
        match &self.contents {
            Contents::Held(pieces) => pieces.iter().map(|piece| &**piece).collect(),
            Contents::Cached(_) => Vec::new(),
        }
    }
}

pub fn lost(name: &str) -> Box<Report> {
    report::error(&format!("'{name}' went from the cache during the build")).into()
}

pub fn manifest_of<'a>(
    files: impl IntoIterator<Item = &'a File<'a>>,
    shaders: &[String],
) -> File<'static> {
    manifest(files.into_iter().map(|file| &*file.name), shaders)
}

fn manifest<'a>(names: impl Iterator<Item = &'a str>, shaders: &[String]) -> File<'static> {
    let list = |items: &[String]| match items.is_empty() {
        true => "[]".to_owned(),
        false => format!("[\n    {}\n  ]", items.join(",\n    ")),
    };
    let shaders = list(shaders);
    let names = list(&names.map(|name| Value::from(name).to_string()).collect::<Vec<_>>());
    File::new(
        MANIFEST,
        vec![format!("{MANIFEST_START}  \"shaders\": {shaders},\n  \"files\": {names}\n}}\n")],
    )
}

#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub path: &'a Path,
    /// Whether it is one that only we write outputs to, so that a file with such a name is ours.
    pub is_private: bool,
    pub threads: &'a Threads,
}

impl Folder<'_> {
    /// Whether it holds exactly these files of ours, the manifest among them.
    pub fn holds(self, files: &[(String, Key)]) -> bool {
        self.threads.map(files, |(name, digest)| self.has_digest(name, digest)).iter().all(|&it| it)
            && !(0..LANES).any(|lane| self.path.join(temporary(lane)).exists())
    }

    /// Git may have given text the line ends of Windows.
    fn read(self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path.join(name)).ok()?;
        if (name.ends_with(".rs") || name == MANIFEST) && bytes.ends_with(b"\r\n") {
            bytes.retain(|&byte| byte != b'\r');
        }
        Some(bytes)
    }

    fn has_digest(self, name: &str, digest: &Key) -> bool {
        self.read(name).is_some_and(|bytes| cache::digest(&bytes) == *digest)
    }

    fn has(self, file: &File) -> bool {
        match &file.contents {
            Contents::Held(pieces) => self.read(&file.name).is_some_and(|bytes| {
                let rest =
                    pieces.iter().try_fold(&*bytes, |rest, piece| rest.strip_prefix(&**piece));
                rest.is_some_and(<[u8]>::is_empty)
            }),
            Contents::Cached(_) => self.has_digest(&file.name, &file.digest),
        }
    }

    fn lacking<'f>(self, files: &'f [File]) -> Vec<&'f File<'f>> {
        let files = files.iter().zip(self.threads.map(files, |file| self.has(file)));
        files.filter(|each| !each.1).map(|each| each.0).collect()
    }

    /// The names of the files that we wrote here.
    fn ours(self) -> FxHashSet<String> {
        let text = self.read(MANIFEST).filter(|text| text.starts_with(MANIFEST_START.as_bytes()));
        let Some(text) = text else { return FxHashSet::default() };
        // The list of files comes last, and that of shaders is long.
        let text = String::from_utf8_lossy(&text);
        let list =
            text.rsplit_once("\n  \"files\": ").map(|it| it.1.trim_end().trim_end_matches('}'));
        let mut names: Vec<String> =
            list.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        names.retain(|name| Path::new(name).file_name().is_some_and(|last| last == &**name));
        names.into_iter().chain([MANIFEST.to_owned()]).collect()
    }

    /// What [`Folder::update`] would write or remove.
    pub fn stale(self, files: &[File]) -> Vec<String> {
        let changed = self.lacking(files).into_iter().map(|file| file.name.clone());
        changed.chain(surplus(&self.ours(), files)).collect()
    }

    /// Writes ahead those of `files` that replace others of the last build, listed in `before`.
    pub fn replace_changed(self, files: &[File], before: &[(String, Key)]) -> Result<()> {
        let before: FxHashMap<&str, &Key> = before.iter().map(|it| (&*it.0, &it.1)).collect();
        let differs = |file: &&File| before.get(&*file.name).is_some_and(|it| **it != file.digest);
        let ours = self.ours();
        let changed = files.iter().filter(differs).filter(|file| ours.contains(&file.name));
        self.write_all(&changed.filter(|file| !self.has(file)).collect::<Vec<_>>())
    }

    /// The manifest is the last of `files`, unless there are none.
    pub fn update(self, files: &[File]) -> Result<()> {
        if files.is_empty() {
            return self.clear().map(drop);
        }
        let ours = self.ours();
        let changed = self.lacking(files);
        let new: Vec<&str> =
            files.iter().map(|it| &*it.name).filter(|it| !ours.contains(*it)).collect();
        let is_foreign = |name: &&str| !ours.contains(*name) && self.path.join(name).exists();
        if !self.is_private
            && let Some(name) = changed.iter().map(|it| &*it.name).find(is_foreign)
        {
            let path = self.path.join(name);
            let text = format!(
                "'{}' is in the way, and cargo-hlsl did not write it\n\
                 move it, or choose another output folder",
                path.display()
            );
            return Err(report::error(&text).into());
        }
        fs::create_dir_all(self.path).map_err(|cause| report::io("create", self.path, &cause))?;
        (0..LANES).for_each(|lane| drop(fs::remove_file(self.path.join(temporary(lane)))));
        if !new.is_empty() {
            self.write(0, &manifest(ours.iter().map(String::as_str).chain(new), &[]))?;
        }
        // The Rust comes after the files that it includes.
        let changed = changed.into_iter().filter(|file| file.name != MANIFEST);
        let (rust, others): (Vec<_>, Vec<_>) = changed.partition(|it| it.name.ends_with(".rs"));
        self.write_all(&others)?;
        self.write_all(&rust)?;
        for name in surplus(&ours, files) {
            self.remove(&name)?;
        }
        match files.last().filter(|manifest| !self.has(manifest)) {
            Some(manifest) => self.write(0, manifest),
            None => Ok(()),
        }
    }

    /// Removes our files, and the folder if that empties it. Returns how many there were.
    pub fn clear(self) -> Result<usize> {
        let ours = self.ours();
        let names = ours.iter().map(String::as_str).filter(|name| *name != MANIFEST);
        let manifest = ours.get(MANIFEST).map(String::as_str);
        (0..LANES).try_for_each(|lane| self.remove(&temporary(lane)))?;
        names.chain(manifest).try_for_each(|name| self.remove(name))?;
        if self.is_private {
            drop(fs::remove_dir(self.path));
        }
        Ok(ours.len())
    }

    fn write_all(self, files: &[&File]) -> Result<()> {
        let lanes = Vec::from_iter(files.chunks(files.len().div_ceil(LANES).max(1)).enumerate());
        let outcomes = self
            .threads
            .map(&lanes, |&(lane, files)| files.iter().try_for_each(|file| self.write(lane, file)));
        outcomes.into_iter().collect()
    }

    fn write(self, lane: usize, file: &File) -> Result<()> {
        let (path, temporary) = (self.path.join(&file.name), self.path.join(temporary(lane)));
        let outcome = match &file.contents {
            Contents::Held(_) => files::replace(&path, &temporary, &file.held()),
            Contents::Cached(read) => {
                files::replace(&path, &temporary, &[&read().ok_or_else(|| lost(&file.name))?])
            }
        };
        outcome.map_err(|cause| report::io("write", &path, &cause).into())
    }

    fn remove(self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(cause) if path.exists() => Err(report::io("remove", &path, &cause).into()),
            _ => Ok(()),
        }
    }
}

fn temporary(lane: usize) -> String {
    format!(".cargo-hlsl.{lane}.tmp")
}

/// Our files that the build no longer gives.
fn surplus(ours: &FxHashSet<String>, files: &[File]) -> Vec<String> {
    let wanted: FxHashSet<&str> = files.iter().map(|file| &*file.name).collect();
    let mut names: Vec<_> =
        ours.iter().filter(|name| !wanted.contains(&***name)).cloned().collect();
    names.sort();
    names
}
