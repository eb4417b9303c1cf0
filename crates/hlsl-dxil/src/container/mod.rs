//! The container around a module: writing, signing, and reading one that another compiler wrote.

mod digest;
mod part;
mod pipeline;
mod runtime_data;
mod signature;
pub(crate) mod subobjects;
pub(crate) mod writer;

use hlsl_sema::types::ResourceClass;
pub use writer::of_root_signature;

const MAGIC: &[u8; 4] = b"DXBC";
const DIGEST: std::ops::Range<usize> = 4..20;
const HEADER_SIZE: usize = 32;

/// A well-formed container's parts.
pub struct Container<'a> {
    parts: Vec<(&'a [u8], &'a [u8])>,
}

/// Registers that a shader uses, as its `PSV0` part states them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RegisterRange {
    pub class: ResourceClass,
    pub space: u32,
    pub first: u32,
    /// `u32::MAX` for an unbounded array.
    pub last: u32,
}

impl<'a> Container<'a> {
    /// `None` if the bytes are no container, or a damaged one.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        if !bytes.starts_with(MAGIC) || word(bytes, 24)? as usize != bytes.len() {
            return None;
        }
        let part = |index| {
            let part = bytes.get(word(bytes, HEADER_SIZE + 4 * index as usize)? as usize..)?;
            Some((part.get(..4)?, part.get(8..)?.get(..word(part, 4)? as usize)?))
        };
        Some(Self { parts: (0..word(bytes, 28)?).map(part).collect::<Option<_>>()? })
    }

    pub fn part(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.0 == name).map(|part| part.1)
    }

    /// The registers in use, from `PSV0` or a library's `RDAT`. `None` if that part is damaged.
    pub fn registers(&self) -> Option<Vec<RegisterRange>> {
        match self.part(b"PSV0") {
            Some(part) => pipeline_registers(part),
            None => library_registers(self.part(b"RDAT")?),
        }
    }
}

fn pipeline_registers(part: &[u8]) -> Option<Vec<RegisterRange>> {
    use ResourceClass::*;
    let table = part.get(4 + word(part, 0)? as usize..)?;
    register_table(table, 4, |kind| {
        [Sampler, Cbv, Srv, Srv, Srv, Uav, Uav, Uav, Uav].get(kind.checked_sub(1)?).copied()
    })
}

fn library_registers(part: &[u8]) -> Option<Vec<RegisterRange>> {
    const RESOURCE_TABLE: u32 = 3;
    for index in 0..word(part, 4)? as usize {
        let table = part.get(word(part, 8 + 4 * index)? as usize..)?;
        if word(table, 0)? == RESOURCE_TABLE {
            return register_table(table.get(8..)?, 12, |at| ResourceClass::ALL.get(at).copied());
        }
    }
    Some(Vec::new())
}

/// A count, a stride, and records that open with a class and have their space at `space`.
fn register_table(
    table: &[u8],
    space: usize,
    class: impl Fn(usize) -> Option<ResourceClass>,
) -> Option<Vec<RegisterRange>> {
    let record = |index| {
        let stride = (word(table, 4)? as usize).max(space + 12);
        let record = table.get(8 + stride.checked_mul(index as usize)?..)?;
        Some(RegisterRange {
            class: class(word(record, 0)? as usize)?,
            space: word(record, space)?,
            first: word(record, space + 4)?,
            last: word(record, space + 8)?,
        })
    };
    (0..word(table, 0)?).map(record).collect()
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Writes the digest of a container that [`Container::parse`] accepts. Direct3D then trusts it,
/// so it must be valid.
pub fn sign(container: &mut [u8]) {
    let digest = digest::digest(&container[DIGEST.end..]);
    container[DIGEST].copy_from_slice(&digest);
}

pub fn is_signed(container: &[u8]) -> bool {
    container.len() >= HEADER_SIZE && container[DIGEST] == digest::digest(&container[DIGEST.end..])
}
