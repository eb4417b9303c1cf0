//! What a Direct3D 12 program can observe of a container, read without our compiler's help.

use std::collections::BTreeMap;

/// Comparable between compilers: every list is sorted.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// `NAME0 stream0 row1 mask15 sv0 type3`
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub patch_constants: Vec<String>,
    /// The disassembler's rows: name, class, format, dimension, register and count.
    pub bindings: Vec<String>,
    /// From `PSV0`: type, space, first and last register.
    pub resources: Vec<[u32; 4]>,
    pub threads: [u32; 3],
    /// A library's mangled exports.
    pub exports: Vec<String>,
    pub root_signature: Option<Vec<u8>>,
}

impl Interface {
    pub fn of(container: &[u8]) -> Self {
        let (parts, assembly) = (parts(container), crate::disassemble(container));
        let signature = |name| parts.get(name).map_or_else(Vec::new, |part| signature(part));
        let psv = parts.get("PSV0");
        Self {
            inputs: signature("ISG1"),
            outputs: signature("OSG1"),
            patch_constants: signature("PSG1"),
            bindings: bindings(&assembly),
            resources: psv.map_or_else(Vec::new, |part| resources(part)),
            threads: psv.map_or([0; 3], |part| words(part, 40)),
            exports: if parts.contains_key("RDAT") { exports(&assembly) } else { Vec::new() },
            root_signature: parts.get("RTS0").map(|part| part.to_vec()),
        }
    }
}

/// A container's parts by name.
pub fn parts(container: &[u8]) -> BTreeMap<&str, &[u8]> {
    let part = |index| {
        let at = word(container, 32 + 4 * index);
        let name = str::from_utf8(&container[at..at + 4]).expect("a part's name is ASCII");
        (name, &container[at + 8..][..word(container, at + 4)])
    };
    (0..word(container, 28)).map(part).collect()
}

fn words<const N: usize>(bytes: &[u8], at: usize) -> [u32; N] {
    std::array::from_fn(|index| u32::from_le_bytes(bytes[at..].as_chunks().0[index]))
}

fn word(bytes: &[u8], at: usize) -> usize {
    words::<1>(bytes, at)[0] as usize
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

fn signature(part: &[u8]) -> Vec<String> {
    sorted((0..word(part, 0)).map(|record| {
        let [stream, name, index, system, kind, row, masks] =
            words(part, word(part, 4) + 32 * record);
        let name = part[name as usize..].split(|&byte| byte == 0).next().unwrap_or_default();
        let (name, row, mask) = (String::from_utf8_lossy(name), row as i32, masks as u8);
        let name = name.to_uppercase();
        format!("{name}{index} stream{stream} row{row} mask{mask} sv{system} type{kind}")
    }))
}

fn resources(psv: &[u8]) -> Vec<[u32; 4]> {
    let at = 4 + word(psv, 0);
    sorted((0..word(psv, at)).map(|index| words(psv, at + 8 + index * word(psv, at + 4))))
}

fn bindings(assembly: &str) -> Vec<String> {
    let table = assembly.lines().skip_while(|line| !line.starts_with("; Resource Bindings:"));
    let rows = table.skip(4).take_while(|line| line.len() > 1);
    sorted(rows.map(|row| {
        // The column of ids depends on the order of declaration, which nobody can observe. A wide
        // register runs into it.
        let (head, tail) = row.split_at(row.rfind(char::is_uppercase).expect("a row has an id"));
        let head = head.trim_end_matches(char::is_uppercase);
        let tail = tail[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let tail = tail.replace("unbounded", " unbounded");
        let fields: Vec<_> =
            head.split_whitespace().skip(1).chain(tail.split_whitespace()).collect();
        fields.join(" ")
    }))
}

fn exports(assembly: &str) -> Vec<String> {
    let definitions = assembly
        .lines()
        .filter(|line| line.starts_with("define ") && !line.starts_with("define internal"));
    sorted(definitions.filter_map(|line| Some(line.split_once('@')?.1.split_once('(')?.0.into())))
}
