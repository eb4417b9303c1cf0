//! Puts the parts of a shader together, in DXC's order.

use hlsl_sema::interface::SignatureKind;
use hlsl_syntax::Diagnostic;
use md5::{Digest, Md5};

use super::part::Part;
use super::{HEADER_SIZE, MAGIC, pipeline, runtime_data, sign, signature};
use crate::Shader;
use crate::analysis::Analysis;
use crate::program::{self, Purpose};

pub fn write(shader: &Shader, analysis: &Analysis) -> Result<Vec<u8>, Box<Diagnostic>> {
    let mut parts = vec![(b"SFI0", Part(analysis.flags.features().to_le_bytes().into()))];
    if shader.is_library() {
        parts.push((b"RDAT", runtime_data::write(shader, analysis)?));
    } else {
        let signature = |kind| signature::write(shader, &analysis.signatures[0], kind);
        parts.push((b"ISG1", signature(SignatureKind::Input)));
        parts.push((b"OSG1", signature(SignatureKind::Output)));
        if !shader.entries[0].signature(SignatureKind::PatchConstant).is_empty() {
            parts.push((b"PSG1", signature(SignatureKind::PatchConstant)));
        }
        parts.push((b"PSV0", pipeline::write(shader, analysis)));
        let root_signature = shader.root_signature.filter(|_| !shader.options.strip_root_signature);
        parts.extend(root_signature.map(|signature| (b"RTS0", Part(signature.serialize()))));
    }
    if !shader.options.strip_reflection {
        let reflection = program::bitcode(shader, analysis, Purpose::Reflection);
        parts.push((b"STAT", program_part(shader, &reflection)));
    }
    let code = program::bitcode(shader, analysis, Purpose::Execution);
    parts.push((b"HASH", hash_part(&code)));
    parts.push((b"DXIL", program_part(shader, &code)));
    Ok(assemble(&parts))
}

/// What `CreateRootSignature` takes.
pub fn of_root_signature(signature: &hlsl_sema::root_signature::RootSignature) -> Vec<u8> {
    assemble(&[(b"RTS0", Part(signature.serialize()))])
}

/// A stage and a shader model 6.`minor` in one word.
pub(super) fn version_word(stage: hlsl_sema::Stage, minor: u8) -> u32 {
    (stage as u32) << 16 | 6 << 4 | u32::from(minor)
}

fn program_part(shader: &Shader, bitcode: &[u8]) -> Part {
    const HEADER_WORDS: u32 = 6;
    const BITCODE_OFFSET: u32 = 16;
    let (size, minor) = (bitcode.len() as u32, shader.minor());
    let mut part =
        Part::of_words(&[version_word(shader.profile.stage, minor), HEADER_WORDS + size / 4]);
    part.bytes(b"DXIL");
    part.words(&[1 << 8 | u32::from(minor), BITCODE_OFFSET, size]);
    part.bytes(bitcode);
    part
}

/// What tools and drivers identify the shader by.
fn hash_part(bitcode: &[u8]) -> Part {
    const OF_CODE_ALONE: u32 = 0;
    let mut part = Part::of_words(&[OF_CODE_ALONE]);
    part.bytes(&Md5::digest(bitcode));
    part
}

fn assemble(parts: &[(&[u8; 4], Part)]) -> Vec<u8> {
    const VERSION: u32 = 1;
    let mut offsets = Vec::with_capacity(parts.len());
    let mut size = (HEADER_SIZE + 4 * parts.len()) as u32;
    for (_, part) in parts {
        offsets.push(size);
        size += 8 + part.len();
    }
    let mut container = Part(Vec::with_capacity(size as usize));
    container.bytes(MAGIC);
    container.words(&[0, 0, 0, 0, VERSION, size, parts.len() as u32]);
    container.words(&offsets);
    for (name, part) in parts {
        container.bytes(*name);
        container.words(&[part.len()]);
        container.bytes(&part.0);
    }
    sign(&mut container.0);
    container.0
}
