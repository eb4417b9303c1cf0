//! What every test shares: compiling a string with dxc's flags, by us and by DXC.
//!
//! No container of ours leaves this module before Microsoft's validator has accepted it. A source
//! may hold several files, each opened by a line `//- name`; the first is the one compiled.

pub use dxc_harness::{Interface, disassemble, newest_model, parts};
use hlsl_build::{MemoryFiles, compile_file};

/// The name of a source that gives none.
const MAIN_FILE: &str = "shader.hlsl";

pub struct Compiled {
    pub container: Vec<u8>,
    /// As a user sees them.
    pub warnings: String,
}

/// Our container for `flags` such as `-T cs_6_0 -HV 2018`. Panics on an error.
#[track_caller]
pub fn compile(source: &str, flags: &str) -> Vec<u8> {
    match try_compile(source, flags) {
        Ok(compiled) => compiled.container,
        Err(errors) => panic!("this does not compile with {flags}:\n{errors}"),
    }
}

/// The error is the diagnostics as a user sees them. Panics if the validator rejects the result.
#[track_caller]
pub fn try_compile(source: &str, flags: &str) -> Result<Compiled, String> {
    let mut compiled = compile_unjudged(source, flags)?;
    // No one version suits both the pinned validator and a current one where a thread group takes
    // derivatives. DXC's own containers of version 1.6 meet the same complaint.
    let is_too_old = |complaint: String| complaint.contains("incompatible with the shader stage");
    if newest_model() > 6 && dxc_harness::validate(&compiled.container).is_err_and(is_too_old) {
        compiled = compile_unjudged(source, &format!("{flags} -validator-version 1.8"))?;
    }
    assert!(hlsl_dxil::container::is_signed(&compiled.container), "the container is not signed");
    dxc_harness::assert_valid(&compiled.container);
    Ok(compiled)
}

/// For callers that run the validator themselves.
pub(crate) fn compile_unjudged(source: &str, flags: &str) -> Result<Compiled, String> {
    let files = files(source);
    let memory =
        files.iter().fold(MemoryFiles::default(), |all, (name, text)| all.with(name, text));
    let flags: Vec<_> = flags.split_whitespace().collect();
    let output = compile_file(files[0].0, &flags, &memory);
    let rendered = output.rendered();
    match output.container {
        Some(container) => Ok(Compiled { container, warnings: rendered }),
        None => Err(rendered),
    }
}

/// Our container, as DXC's disassembler prints it.
#[track_caller]
pub fn assembly(source: &str, flags: &str) -> String {
    disassemble(&compile(source, flags))
}

/// The diagnostics of a source that must not compile.
#[track_caller]
pub fn errors(source: &str, flags: &str) -> String {
    match try_compile(source, flags) {
        Ok(_) => panic!("this compiles with {flags}, but should not:\n{source}"),
        Err(errors) => errors,
    }
}

/// Panics unless there is an error that holds `message`. If a line ends with `// error`, the
/// diagnostics must point at it.
#[track_caller]
pub fn assert_rejected(source: &str, flags: &str, message: &str) {
    let errors = errors(source, flags);
    assert!(errors.contains(message), "no error says {message:?}:\n{errors}");
    for (name, text) in files(source) {
        for (_, line) in text.lines().zip(1..).filter(|(text, _)| text.ends_with("// error")) {
            let place = format!("{name}:{line}:");
            assert!(errors.contains(&place), "no error is at {place}\n{errors}");
        }
    }
}

/// DXC's container. Panics on an error.
#[track_caller]
pub fn dxc(source: &str, flags: &str) -> Vec<u8> {
    match try_dxc(source, flags) {
        Ok(container) => container,
        Err(errors) => panic!("DXC does not compile this with {flags}:\n{errors}"),
    }
}

/// The language is HLSL 2021 unless the flags say otherwise, whatever the age of DXC.
pub fn try_dxc(source: &str, flags: &str) -> Result<Vec<u8>, String> {
    let mut arguments: Vec<_> = flags.split_whitespace().collect();
    if !flags.contains("-HV") {
        arguments.extend(["-HV", "2021"]);
    }
    let files = files(source);
    if let [(_, text)] = files[..] {
        return dxc_harness::compile(text, &arguments);
    }
    let folder = tempfile::tempdir().expect("cannot make a temporary folder");
    for (name, text) in &files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().expect("it is in the folder"))
            .and_then(|()| std::fs::write(path, text))
            .expect("cannot write a temporary file");
    }
    dxc_harness::compile_file(&folder.path().join(files[0].0), &arguments)
}

/// Panics unless Direct3D would see the registers, signatures, group size, exports and root
/// signature of DXC's container in ours, which it gives.
#[track_caller]
pub fn assert_same_interface(source: &str, flags: &str) -> Vec<u8> {
    let ours = compile(source, flags);
    assert_eq!(Interface::of(&ours), Interface::of(&dxc(source, flags)), "we are on the left");
    ours
}

/// The name and text of each file.
fn files(source: &str) -> Vec<(&str, &str)> {
    let mut pieces = source.split("//- ");
    let first = pieces.next().unwrap_or_default();
    let named = pieces.map(|piece| piece.split_once('\n').unwrap_or((piece, "")));
    let named: Vec<_> = named.map(|(name, text)| (name.trim(), text)).collect();
    let has_main = named.is_empty() || !first.trim().is_empty();
    has_main.then_some((MAIN_FILE, first)).into_iter().chain(named).collect()
}
