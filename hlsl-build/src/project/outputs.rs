//! Keeps a folder equal to a build's files.
//!
//! A file is written only when its bytes change, and appears whole or not at all. `manifest.json`
//! lists a file before it is first written, and no file that it does not list is ever removed.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use hlsl_bindgen::wire::Wire;
use hlsl_syntax::Report;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::cache::{self, Key};
use crate::{files, report};

const MANIFEST: &str = "manifest.json";
const MANIFEST_START: &str = "{\n  \"generator\": \"cargo-hlsl\",\n";
/// One name serves, as builds of a package take turns, and so a killed build's is found again.
const TEMPORARY: &str = ".cargo-hlsl.tmp";

type Result<T> = std::result::Result<T, Box<Report>>;

pub struct File<'a> {
    pub name: String,
    pub digest: Key,
    pub bytes: Cow<'a, [u8]>,
}

impl File<'_> {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), digest: cache::digest(&bytes), bytes: bytes.into() }
    }
}

impl Wire for File<'_> {
    fn put(&self, out: &mut Vec<u8>) {
        self.name.put(out);
        self.digest.put(out);
        self.bytes.len().put(out);
        out.extend_from_slice(&self.bytes);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let (name, digest, length) = (Wire::take(input)?, Wire::take(input)?, Wire::take(input)?);
        Some(Self { name, digest, bytes: u8::take_all(length, input)?.into() })
    }
}

pub fn manifest_of<'a>(
    files: impl IntoIterator<Item = &'a File<'a>>,
    shaders: &[Value],
) -> File<'static> {
    File::new(MANIFEST, manifest(files.into_iter().map(|file| &*file.name), shaders))
}

fn manifest<'a>(names: impl Iterator<Item = &'a str>, shaders: &[Value]) -> Vec<u8> {
    let list = |items: Vec<String>| match items.is_empty() {
        true => "[]".to_owned(),
        false => format!("[\n    {}\n  ]", items.join(",\n    ")),
    };
    let shaders = list(shaders.iter().map(Value::to_string).collect());
    let names = list(names.map(|name| Value::from(name).to_string()).collect());
    format!("{MANIFEST_START}  \"shaders\": {shaders},\n  \"files\": {names}\n}}\n").into_bytes()
}

#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub path: &'a Path,
    /// Whether it is one that only we write outputs to, so that a file with such a name is ours.
    pub is_private: bool,
}

impl Folder<'_> {
    /// Whether it holds exactly these files of ours, the manifest among them.
    pub fn holds(self, files: &[(String, Key)]) -> bool {
        let has = |(name, digest): &(String, Key)| {
            self.read(name).is_some_and(|bytes| cache::digest(&bytes) == *digest)
        };
        files.iter().all(has) && !self.path.join(TEMPORARY).exists()
    }

    /// Git may have given text the line ends of Windows.
    fn read(self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path.join(name)).ok()?;
        if (name.ends_with(".rs") || name == MANIFEST) && bytes.ends_with(b"\r\n") {
            bytes.retain(|&byte| byte != b'\r');
        }
        Some(bytes)
    }

    fn has(self, file: &File) -> bool {
        self.read(&file.name).is_some_and(|bytes| bytes == *file.bytes)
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
        let changed = files.iter().filter(|file| !self.has(file)).map(|file| file.name.clone());
        changed.chain(surplus(&self.ours(), files)).collect()
    }

    /// Writes ahead those of `files` that replace others of the last build, listed in `before`.
    pub fn replace_changed(self, files: &[File], before: &[(String, Key)]) -> Result<()> {
        let before: FxHashMap<&str, &Key> = before.iter().map(|it| (&*it.0, &it.1)).collect();
        let differs = |file: &&File| before.get(&*file.name).is_some_and(|it| **it != file.digest);
        let ours = self.ours();
        let mut changed = files.iter().filter(differs).filter(|file| ours.contains(&file.name));
        changed.try_for_each(|file| {
            if self.has(file) { Ok(()) } else { self.write(&file.name, &file.bytes) }
        })
    }

    /// The manifest is the last of `files`, unless there are none.
    pub fn update(self, files: &[File]) -> Result<()> {
        if files.is_empty() {
            return self.clear().map(drop);
        }
        let ours = self.ours();
        let changed: Vec<&File> = files.iter().filter(|file| !self.has(file)).collect();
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
        drop(fs::remove_file(self.path.join(TEMPORARY)));
        if !new.is_empty() {
            self.write(MANIFEST, &manifest(ours.iter().map(String::as_str).chain(new), &[]))?;
        }
        for file in changed.iter().filter(|file| file.name != MANIFEST) {
            self.write(&file.name, &file.bytes)?;
        }
        for name in surplus(&ours, files) {
            self.remove(&name)?;
        }
        match files.last().filter(|manifest| !self.has(manifest)) {
            Some(manifest) => self.write(MANIFEST, &manifest.bytes),
            None => Ok(()),
        }
    }

    /// Removes our files, and the folder if that empties it. Returns how many there were.
    pub fn clear(self) -> Result<usize> {
        let ours = self.ours();
        let names = ours.iter().map(String::as_str).filter(|name| *name != MANIFEST);
        let manifest = ours.get(MANIFEST).map(String::as_str);
        names.chain([TEMPORARY]).chain(manifest).try_for_each(|name| self.remove(name))?;
        if self.is_private {
            drop(fs::remove_dir(self.path));
        }
        Ok(ours.len())
    }

    fn write(self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let outcome = files::replace(&path, &self.path.join(TEMPORARY), bytes);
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

/// Our files that the build no longer gives.
fn surplus(ours: &FxHashSet<String>, files: &[File]) -> Vec<String> {
    let wanted: FxHashSet<&str> = files.iter().map(|file| &*file.name).collect();
    let mut names: Vec<_> =
        ours.iter().filter(|name| !wanted.contains(&***name)).cloned().collect();
    names.sort();
    names
}
