//! Builds a package of shaders, and compiles Rust against what it generates.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A library that is nothing but generated code, under the strictest lints that users turn on.
const LIBRARY: &str = "//! Shaders.
#![no_std]
#![deny(warnings, missing_docs, clippy::pedantic, clippy::undocumented_unsafe_blocks)]
include!(\"out/hlsl.rs\");
";

/// Its containers have passed the validator.
pub struct Package {
    folder: TempDir,
}

impl Package {
    /// `metadata` follows `[package.metadata.hlsl]`. Panics unless the Rust passes every lint.
    #[track_caller]
    pub fn new(metadata: &str, files: &[(&str, &str)]) -> Self {
        let package = Self::unlinted(metadata, files);
        let lint = ["--crate-type=lib", "--edition=2024"];
        if let Err(errors) = package.rustc("clippy-driver", "shaders.rs", LIBRARY, &lint) {
            panic!("{}\nthis does not compile cleanly:\n{errors}", package.rust());
        }
        package
    }

    #[track_caller]
    pub fn unlinted(metadata: &str, files: &[(&str, &str)]) -> Self {
        Self::try_new(metadata, files).unwrap_or_else(|errors| panic!("{errors}"))
    }

    /// The diagnostics of a package that must not build.
    #[track_caller]
    pub fn errors(metadata: &str, files: &[(&str, &str)]) -> String {
        Self::try_new(metadata, files).err().expect("the package builds, but should not")
    }

    fn try_new(metadata: &str, files: &[(&str, &str)]) -> Result<Self, String> {
        let package = Self { folder: tempfile::tempdir().unwrap() };
        let manifest = format!(
            "[package]\nname = \"shaders\"\nedition = \"2024\"\n[workspace]\n\
             [package.metadata.hlsl]\n{metadata}"
        );
        package.write("Cargo.toml", &manifest);
        files.iter().for_each(|(name, text)| package.write(name, text));
        let builder = hlsl_build::Builder::new().package_dir(package.path()).jobs(1);
        builder.out_dir(package.path().join("out")).try_compile().map_err(|it| it.to_string())?;
        package.containers().iter().for_each(|each| dxc_harness::assert_valid(each));
        Ok(package)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn rust(&self) -> String {
        fs::read_to_string(self.path().join("out/hlsl.rs")).unwrap()
    }

    /// Those that the Rust embeds.
    pub fn containers(&self) -> Vec<Vec<u8>> {
        let rust = self.rust();
        let names = rust.split("include_bytes!(\"").skip(1).map(|rest| rest.split('"').next());
        names.map(|name| fs::read(self.path().join("out").join(name.unwrap())).unwrap()).collect()
    }

    /// Runs `body` as the `main` of a program that imports every module, and gives what it prints.
    #[track_caller]
    pub fn run(&self, body: &str) -> String {
        let ran = self.host(body).and_then(|host| output(&mut Command::new(host)));
        ran.unwrap_or_else(|errors| panic!("{}\n{errors}", self.rust()))
    }

    /// What rustc says of a `main` that must not compile.
    #[track_caller]
    pub fn refusal(&self, body: &str) -> String {
        self.host(body).expect_err("the host compiles, but should not")
    }

    fn host(&self, body: &str) -> Result<PathBuf, String> {
        let source = format!("#![allow(unused)]\nuse shaders::*;\nfn main() {{\n{body}\n}}");
        let flags = ["--edition=2024", "--extern=shaders=libshaders.rlib"];
        self.rustc("rustc", "host.rs", &source, &flags)?;
        Ok(self.path().join("host"))
    }

    pub fn rustc(&self, tool: &str, name: &str, text: &str, flags: &[&str]) -> Result<(), String> {
        self.write(name, text);
        output(Command::new(tool).current_dir(self.path()).arg(name).args(flags)).map(drop)
    }
}

/// What it prints, or else what it complains of.
pub fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

/// Reads what `{:?}` printed of a slice of bytes.
pub fn bytes(printed: &str) -> Vec<u8> {
    printed.trim().trim_matches(['[', ']']).split(", ").map(|byte| byte.parse().unwrap()).collect()
}

#[track_caller]
pub fn assert_says(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
