//! `backend = "dxc"`: the user's own dxc makes the containers, and sema still gives the constants.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use hlsl_dxil::container;
use hlsl_sema::CheckCache;
use hlsl_syntax::{Preprocessed, Report};

use crate::cache::{self, Key};
use crate::options::Options;
use crate::pipeline::{self, Compiled, Container, Goal, Request};
use crate::project::Module;
use crate::{flags, report};

type Result<T> = std::result::Result<T, Box<Report>>;

pub struct Dxc {
    program: OsString,
    /// What it says to `--version`.
    pub version: Vec<u8>,
}

impl Dxc {
    /// The variable that names the program.
    pub const VARIABLE: &str = "DXC";

    pub fn find() -> Result<Self> {
        let named = std::env::var_os(Self::VARIABLE).filter(|name| !name.is_empty());
        let program = named.unwrap_or_else(|| "dxc".into());
        let output = Command::new(&program).arg("--version").output().map_err(|cause| {
            report::error(&format!(
                "`backend = \"dxc\"` needs Microsoft's DXC, but '{}' does not run: {cause}\n\
                 install it from https://github.com/microsoft/DirectXShaderCompiler/releases or \
                 with the Vulkan SDK, and put dxc on the PATH or its path in the variable DXC",
                program.display()
            ))
        })?;
        Ok(Self { program, version: [output.stdout, output.stderr].concat() })
    }

    /// Debug information holds the sources' paths and comments, so their tokens are not enough.
    pub fn key(
        &self,
        tokens: Key,
        source: &Preprocessed,
        options: &Options,
        args: &[String],
    ) -> Key {
        let files: Vec<_> = source.dependencies.iter().map(|it| (&it.path, it.hash)).collect();
        cache::key((tokens, files, options, args, &self.version))
    }

    /// Returns dxc's warnings too.
    pub fn compile(
        &self,
        source: &Preprocessed,
        module: &Module,
        options: &Options,
        checked: &CheckCache,
    ) -> Result<(Compiled, Vec<Report>)> {
        let request = Request { goal: Goal::Declarations, ..options.request.clone() };
        let mut compiled = pipeline::compile(source, &request, checked);
        // dxc gives its own.
        compiled.diagnostics.retain(|diagnostic| diagnostic.is_error());
        if compiled.containers.is_empty() {
            return Ok((compiled, Vec::new()));
        }
        let scratch = Scratch::new()?;
        let mut input = module.path.clone();
        if !compiled.pins.is_empty() {
            input = scratch.0.join(module.path.file_name().unwrap_or_default());
            let text = pinned_text(source, &compiled, options);
            fs::write(&input, text).map_err(|cause| report::io("write", &input, &cause))?;
        }
        let (output, mut warnings) = (scratch.0.join("output.dxil"), Vec::new());
        for container in &mut compiled.containers {
            let mut command = Command::new(&self.program);
            command.arg(&input).arg("-Fo").arg(&output);
            command.args(flags::spell_target(container.profile, container.entry.as_deref()));
            command.args(flags::spell(options, compiled.pins.is_empty())).args(&module.extra_args);
            let said = run(&mut command).map_err(|error| error.at(module.place()))?;
            if !said.is_empty() {
                warnings
                    .push(Report::warning("dxc has warnings").at(module.place()).with_note(said));
            }
            container.dxil =
                fs::read(&output).map_err(|cause| report::io("read", &output, &cause))?;
            let is_validated = !module.extra_args.iter().any(|arg| arg.ends_with("Vd"));
            accept(container, is_validated)
                .map_err(|text| report::error(&text).at(module.place()))?;
        }
        Ok((compiled, warnings))
    }
}

/// The preprocessed text, with the registers that sema gave written out.
fn pinned_text(source: &Preprocessed, compiled: &Compiled, options: &Options) -> String {
    let pins: Vec<_> = compiled.pins.iter().map(|pin| (pin.name, pin.annotation.clone())).collect();
    let mut text = source.text_with(&pins);
    if let Some((name, (value, _))) =
        options.root_signature_macro.as_ref().zip(source.root_signature())
    {
        text += &format!("\n#define {name} {:?}\n", value.as_str());
    }
    text
}

/// Returns what it printed.
fn run(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let output = command.output().map_err(|cause| report::io("run", &program, &cause))?;
    let said = String::from_utf8_lossy(&output.stderr);
    // An older dxc says this when it cannot sign, which `accept` then does.
    let lines = said.lines().filter(|line| !line.to_lowercase().contains("dxil.dll not found"));
    let said = lines.collect::<Vec<_>>().join("\n").trim().to_owned();
    match output.status.success() {
        true => Ok(said),
        false => {
            Err(Report::error(format!("dxc failed ({})", output.status)).with_note(said).into())
        }
    }
}

/// Checks that a container uses only the registers that the constants name, and signs it.
fn accept(container: &mut Container, is_validated: bool) -> std::result::Result<(), String> {
    let used = container::Container::parse(&container.dxil).and_then(|it| it.registers());
    for range in used.ok_or("dxc's output is not a DXIL container")? {
        let is_known = container.resources.iter().any(|resource| {
            let binding = resource.binding;
            (resource.class, binding.space, binding.register)
                == (range.class, range.space, range.first)
        });
        if !is_known {
            return Err(format!(
                "dxc put a resource at {}{}, space{}, where the generated constants have none\n\
                 give that resource a `register`",
                range.class.letter(),
                range.first,
                range.space
            ));
        }
    }
    if is_validated && !container::is_signed(&container.dxil) {
        container::sign(&mut container.dxil);
    }
    Ok(())
}

/// A new folder that goes when this is dropped.
struct Scratch(PathBuf);

impl Scratch {
    fn new() -> Result<Self> {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        // A build script may be able to write nowhere else.
        let parent = std::env::var_os("OUT_DIR").map_or_else(std::env::temp_dir, PathBuf::from);
        loop {
            let number = NEXT.fetch_add(1, Ordering::Relaxed);
            let path = parent.join(format!("hlsl-dxc-{}-{number}", std::process::id()));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self(path)),
                Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(report::io("create", &path, &cause).into()),
            }
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        drop(fs::remove_dir_all(&self.0));
    }
}

#[cfg(test)]
mod tests {
    use hlsl_syntax::{MemoryFiles, Session};

    use super::*;

    fn container(register: &str) -> Container {
        let text = format!(
            "RWBuffer<int> a : register({register}); [numthreads(1, 1, 1)] void main() {{ a[0] = 1; }}"
        );
        let (files, options) = (MemoryFiles::default().with("a", text), Options::default());
        crate::threads::on_large_stack(|| {
            let source =
                crate::single::preprocess(&Session::default(), &files, "a".as_ref(), &options);
            pipeline::compile(&source, &options.request, &CheckCache::default())
                .containers
                .remove(0)
        })
    }

    #[test]
    fn a_container_must_agree_with_the_constants() {
        let mut moved = Container { dxil: container("u2").dxil, ..container("u1") };
        assert!(
            accept(&mut moved, true).unwrap_err().starts_with("dxc put a resource at u2, space0")
        );
        moved.dxil = b"SPIR-V, say".to_vec();
        assert_eq!(accept(&mut moved, true).unwrap_err(), "dxc's output is not a DXIL container");
    }

    #[test]
    fn only_a_validated_container_is_signed() {
        let mut unsigned = container("u1");
        unsigned.dxil[4..20].fill(0);
        accept(&mut unsigned, false).unwrap();
        assert!(!container::is_signed(&unsigned.dxil));
        accept(&mut unsigned, true).unwrap();
        assert_eq!(unsigned.dxil, container("u1").dxil);
        dxc_harness::assert_valid(&unsigned.dxil);
    }
}
