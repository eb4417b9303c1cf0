//! Microsoft's DXC, loaded into the test process. Every function panics when the library cannot
//! be had, so a test never passes unjudged.

mod com;
mod interface;
mod library;

use std::path::Path;

pub use com::load;
use com::{Buffer, Guid, Object, Wide, call};
pub use interface::{Interface, parts};
pub use library::{cache_dir, library_path};

const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const VALIDATOR: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
const I_COMPILER3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);
const I_UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const I_VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a);
const I_RESULT: Guid = Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659);

/// Runs Microsoft's validator. The error is what it said.
pub fn validate(container: &[u8]) -> Result<(), String> {
    let (utils, validator) =
        (Object::create(&UTILS, &I_UTILS), Object::create(&VALIDATOR, &I_VALIDATOR));
    let size = container.len() as u32;
    let blob = call!(utils, 3, container.as_ptr() => *const u8, size => u32, 0 => u32);
    let result = call!(validator, 0, blob.raw() => *mut c_void, 0 => u32);
    outcome(&result).map(drop)
}

/// Panics, showing the assembly, unless the validator accepts the container.
#[track_caller]
pub fn assert_valid(container: &[u8]) {
    if let Err(complaint) = validate(container) {
        let assembly = try_disassemble(container).unwrap_or_else(|error| error);
        panic!("{assembly}\nthe validator rejects this container:\n{complaint}");
    }
}

/// The assembly that `dxc -dumpbin` prints.
#[track_caller]
pub fn disassemble(container: &[u8]) -> String {
    try_disassemble(container).expect("DXC cannot disassemble the container")
}

fn try_disassemble(container: &[u8]) -> Result<String, String> {
    let compiler = Object::create(&COMPILER, &I_COMPILER3);
    let buffer = Buffer::new(container);
    let result = call!(compiler, 1, &buffer => &Buffer, &I_RESULT => &Guid);
    outcome(&result).map(|bytes| text(&bytes))
}

/// Compiles with dxc's flags. The pinned DXC defaults to HLSL 2018 and does not sign.
pub fn compile(source: &str, args: &[&str]) -> Result<Vec<u8>, String> {
    compile_named("shader.hlsl", source.as_bytes(), args)
}

/// As [`compile`], with includes found beside the file.
pub fn compile_file(path: &Path, args: &[&str]) -> Result<Vec<u8>, String> {
    let source = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    compile_named(&path.to_string_lossy(), &source, args)
}

fn compile_named(name: &str, source: &[u8], args: &[&str]) -> Result<Vec<u8>, String> {
    let (utils, compiler) =
        (Object::create(&UTILS, &I_UTILS), Object::create(&COMPILER, &I_COMPILER3));
    let words: Vec<_> = [&name].into_iter().chain(args).map(|word| com::wide(word)).collect();
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
    let (buffer, includes) = (Buffer::new(source), call!(utils, 6));
    let result = call!(
        compiler, 0,
        &buffer => &Buffer,
        pointers.as_ptr() => *const *const Wide,
        pointers.len() as u32 => u32,
        includes.raw() => *mut c_void,
        &I_RESULT => &Guid
    );
    outcome(&result)
}

/// The `x` of the newest shader model 6.x that the library validates. The pinned one takes 6.7 as a
/// target, but only in a form from before its release.
pub fn newest_model() -> u8 {
    static KNOWS_6_8: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| compile("void main() {}", &["-Tvs_6_8"]).is_ok());
    if *KNOWS_6_8 { 8 } else { 6 }
}

/// Reads an `IDxcOperationResult`.
fn outcome(result: &Object) -> Result<Vec<u8>, String> {
    match result.status() {
        0 => Ok(call!(result, 1).bytes()),
        _ => Err(text(&call!(result, 2).bytes())),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}
