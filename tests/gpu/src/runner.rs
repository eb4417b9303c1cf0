//! Builds the runner program into the tools' cache, and keeps one going for each thread.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use dxc_harness::cache_dir;

use crate::job::{Job, Outcome};

/// A runner frees nothing, so it is replaced after this many.
const JOBS_PER_RUNNER: u32 = 200;
/// lavapipe runs a lane for each 32 bits of this, so waves have 8 lanes on any processor.
const VECTOR_WIDTH: &str = "256";
const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../runner");

/// Builds the runner unless the cache has one made from today's source.
pub fn runner_path() -> Result<PathBuf, String> {
    static PATH: LazyLock<Result<PathBuf, String>> = LazyLock::new(|| {
        build().map_err(|error| {
            format!("cannot build tests/runner (needs cmake, make, g++ and libclang): {error}")
        })
    });
    PATH.clone()
}

fn build() -> io::Result<PathBuf> {
    let target = cache_dir().join("runner");
    fs::create_dir_all(&target)?;
    let lock = fs::File::create(target.join("lock"))?;
    lock.lock()?;
    let program = |stem: &str| format!("{stem}{}", env::consts::EXE_SUFFIX);
    let path = target.join(program(&format!("dxil-runner-{:016x}", source_hash()?)));
    if !path.exists() {
        let status = Command::new(env!("CARGO"))
            .args(["build", "--release", "--locked", "--target-dir"])
            .arg(&target)
            .current_dir(SOURCE)
            .status()?;
        if !status.success() {
            return Err(io::Error::other(format!("cargo: {status}")));
        }
        fs::rename(target.join("release").join(program("dxil-runner")), &path)?;
    }
    Ok(path)
}

fn source_hash() -> io::Result<u64> {
    let mut files = vec![Path::new(SOURCE).join("Cargo.lock")];
    for entry in fs::read_dir(Path::new(SOURCE).join("src"))? {
        files.push(entry?.path());
    }
    files.sort();
    let mut hasher = DefaultHasher::new();
    for file in files {
        fs::read(file)?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// The Vulkan driver's manifest: the one that the environment names, or the cache's lavapipe.
fn driver() -> PathBuf {
    env::var_os("VK_DRIVER_FILES").map(PathBuf::from).unwrap_or_else(|| {
        let name = format!("lavapipe/share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH);
        let path = cache_dir().join(name);
        assert!(path.exists(), "no lavapipe: run `cargo xtask setup`, or set VK_DRIVER_FILES");
        path
    })
}

pub fn submit(job: &Job) -> Outcome {
    thread_local!(static RUNNER: RefCell<Option<Runner>> = const { RefCell::new(None) });
    let mut runner = RUNNER.take().unwrap_or_else(Runner::start);
    let outcome = runner.exchange(job).map_err(|error| format!("the runner ended: {error}"))?;
    if runner.jobs < JOBS_PER_RUNNER {
        RUNNER.set(Some(runner));
    }
    outcome
}

struct Runner {
    child: Child,
    jobs: u32,
}

impl Runner {
    fn start() -> Self {
        let child = Command::new(runner_path().unwrap_or_else(|error| panic!("{error}")))
            .env("VK_DRIVER_FILES", driver())
            .env("LP_NATIVE_VECTOR_WIDTH", VECTOR_WIDTH)
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("cannot start the runner");
        let mut runner = Self { child, jobs: 0 };
        let greeting = runner.read_line().unwrap_or_default();
        assert!(!greeting.is_empty(), "the runner found no Vulkan device: run `cargo xtask setup`");
        runner
    }

    fn exchange(&mut self, job: &Job) -> io::Result<Outcome> {
        self.jobs += 1;
        let line = serde_json::to_string(job)? + "\n";
        self.child.stdin.as_ref().expect("it is piped").write_all(line.as_bytes())?;
        Ok(serde_json::from_str(&self.read_line()?)?)
    }

    fn read_line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        BufReader::new(self.child.stdout.as_mut().expect("it is piped")).read_line(&mut line)?;
        Ok(line)
    }
}

impl Drop for Runner {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
