//! Names this compiler for the cache. A release is known by its version. A checkout changes under
//! one version, so it is known by its sources too.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

fn main() {
    let mut hasher = DefaultHasher::new();
    println!("cargo::rerun-if-changed=build.rs");
    if Path::new("../crates/hlsl-sema").is_dir() {
        for folder in ["src", "../crates"] {
            println!("cargo::rerun-if-changed={folder}");
            hash_sources(Path::new(folder), &mut hasher);
        }
    }
    let version = env!("CARGO_PKG_VERSION");
    println!("cargo::rustc-env=HLSL_COMPILER_ID={version}-{:016x}", hasher.finish());
}

fn hash_sources(path: &Path, hasher: &mut DefaultHasher) {
    if let Ok(entries) = fs::read_dir(path) {
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths.iter().for_each(|path| hash_sources(path, hasher));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        hasher.write(&fs::read(path).unwrap_or_default());
    }
}
