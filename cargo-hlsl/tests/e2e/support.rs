//! A package in a temporary folder, and what a command did there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use tempfile::TempDir;

pub const PACKAGE: &str = "[package]\nname = \"demo\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";

/// A compute shader that stores an expression.
pub fn shader(value: &str) -> String {
    format!(
        "RWBuffer<float> result;\n[numthreads(8, 1, 1)]\n\
         void main(uint id : SV_DispatchThreadID) {{ result[id] = {value}; }}\n"
    )
}

/// As [`shader`], storing the `VALUE` of a header.
pub fn including(header: &str) -> String {
    format!("#include \"{header}\"\n{}", shader("VALUE"))
}

pub type Outputs = BTreeMap<String, Vec<u8>>;

pub struct Project {
    folder: TempDir,
    pub root: PathBuf,
}

impl Project {
    /// An empty folder, with room beside it.
    pub fn bare() -> Self {
        let folder = TempDir::with_prefix("hlsl-e2e-").unwrap();
        let root = folder.path().join("demo");
        fs::create_dir(&root).unwrap();
        Self { folder, root }
    }

    pub fn new(metadata: &str) -> Self {
        let project = Self::bare().with("src/lib.rs", "");
        project.configure(metadata);
        project
    }

    pub fn configure(&self, metadata: &str) {
        self.write("Cargo.toml", format!("{PACKAGE}{metadata}\n"));
    }

    pub fn with(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.write(path, text);
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// A program in the package's folder, clear of the settings of whoever runs the tests.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in
            std::env::vars().filter(|it| it.0.starts_with("CARGO_") || it.0.starts_with("HLSL_"))
        {
            if name != "CARGO_HOME"
                && !name.starts_with("CARGO_REGISTR")
                && !name.starts_with("CARGO_HTTP")
            {
                command.env_remove(name);
            }
        }
        command.env_remove("OUT_DIR").env("CARGO", env!("CARGO")).current_dir(&self.root);
        command
    }

    /// `cargo hlsl`, with words that hold no spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_cargo-hlsl"));
        command.arg("hlsl").args(line.split_whitespace());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line)).succeeded()
    }

    #[track_caller]
    pub fn fail(&self, line: &str) -> Run {
        Run::of(&mut self.command(line)).failed()
    }

    /// Builds, and checks how many shaders no cache had.
    #[track_caller]
    pub fn build(&self, compiled: usize) -> Run {
        self.run("build -v").says(&format!("({compiled} compiled)"))
    }

    pub fn outputs(&self) -> Outputs {
        files_in(&self.path("target/hlsl/demo"))
    }

    pub fn containers(&self) -> Vec<String> {
        self.outputs().into_keys().filter(|name| name.ends_with(".dxil")).collect()
    }

    /// What a build with no cache and no earlier outputs gives.
    pub fn clean_outputs(&self) -> Outputs {
        let target = TempDir::new_in(self.folder.path()).unwrap();
        Run::of(self.command("build --target-dir").arg(target.path())).succeeded();
        files_in(&target.path().join("hlsl/demo"))
    }

    #[track_caller]
    pub fn assert_equals_clean_build(&self) {
        let (outputs, clean) = (self.outputs(), self.clean_outputs());
        assert_eq!(outputs.keys().collect::<Vec<_>>(), clean.keys().collect::<Vec<_>>());
        for (name, bytes) in outputs {
            assert!(bytes == clean[&name], "{name} differs from a clean build's");
        }
    }
}

/// The files below a folder. Microsoft's validator passes each container among them.
pub fn files_in(folder: &Path) -> Outputs {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
        let bytes = fs::read(entry.path()).ok()?;
        if name.ends_with(".dxil") && bytes.starts_with(b"DXBC") {
            assert_valid(&bytes);
        }
        Some((name, bytes))
    });
    files.collect()
}

#[track_caller]
pub fn assert_valid(container: &[u8]) {
    static PASSED: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());
    if !PASSED.lock().unwrap().iter().any(|known| known == container) {
        assert!(hlsl_dxil::container::is_signed(container));
        dxc_harness::assert_valid(container);
        PASSED.lock().unwrap().push(container.to_vec());
    }
}

/// The registers that a container uses, as in `t0 u1`.
pub fn registers(container: &[u8]) -> String {
    let mut used = hlsl_dxil::container::Container::parse(container).unwrap().registers().unwrap();
    used.sort();
    used.iter().map(|it| format!("{}{}", it.class.letter(), it.first)).collect::<Vec<_>>().join(" ")
}

pub struct Run {
    code: Option<i32>,
    pub stdout: String,
    /// With `/` between folders.
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr =
            String::from_utf8_lossy(&output.stderr).replace(std::path::MAIN_SEPARATOR, "/");
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr,
        }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// With the status of an error that was reported, not that of a crash.
    #[track_caller]
    pub fn failed(self) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.stderr.contains(text), "{text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }
}
