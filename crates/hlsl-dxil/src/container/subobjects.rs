//! The records of `RDAT` for the parts of a state object that a library declares.

use hlsl_sema::hir::{AttributeArgument, Subobject};
use hlsl_sema::root_signature;
use hlsl_sema::types::SubobjectKind::*;
use hlsl_syntax::Diagnostic;

use super::runtime_data::Pools;
use crate::Shader;

/// The words of the largest record.
const RECORD_WORDS: usize = 6;

pub(super) fn records(
    shader: &Shader,
    pools: &mut Pools,
) -> Result<Vec<Vec<u32>>, Box<Diagnostic>> {
    shader.program().subobjects.iter().map(|subobject| record(shader, subobject, pools)).collect()
}

pub fn need_tier_1_1(shader: &Shader) -> bool {
    const ALLOW_ADDITIONS: u32 = 4;
    let needs_it = |subobject: &Subobject| match subobject.kind {
        RaytracingPipelineConfig1 => true,
        StateObjectConfig => number(subobject, 0) & ALLOW_ADDITIONS != 0,
        _ => false,
    };
    shader.is_library() && shader.program().subobjects.iter().any(needs_it)
}

fn record(
    shader: &Shader,
    subobject: &Subobject,
    pools: &mut Pools,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    let name = pools.text(subobject.name.as_str());
    let (number, text) = (|index| number(subobject, index), |index| text(subobject, index));
    let mut record = match subobject.kind {
        StateObjectConfig => vec![0, name, number(0)],
        GlobalRootSignature | LocalRootSignature => {
            let signature =
                root_signature::of_subobject(subobject, shader.options.root_signature_version)?;
            let bytes = signature.map(|signature| signature.serialize()).unwrap_or_default();
            let (kind, size) =
                (if subobject.kind == GlobalRootSignature { 1 } else { 2 }, bytes.len() as u32);
            vec![kind, name, pools.blob(bytes), size]
        }
        SubobjectToExportsAssociation => {
            let associated = pools.text(text(0));
            let exports = text(1).split(';').map(str::trim).filter(|export| !export.is_empty());
            let exports: Vec<_> = exports.map(|export| pools.text(export)).collect();
            vec![8, name, associated, pools.list(&exports)]
        }
        RaytracingShaderConfig => vec![9, name, number(0), number(1)],
        RaytracingPipelineConfig => vec![10, name, number(0)],
        TriangleHitGroup | ProceduralPrimitiveHitGroup => {
            let shaders = [0, 1, 2].map(|index| pools.text(text(index)));
            [[11, name, (subobject.kind != TriangleHitGroup).into()], shaders].concat()
        }
        RaytracingPipelineConfig1 => vec![12, name, number(0), number(1)],
    };
    record.resize(RECORD_WORDS, 0);
    Ok(record)
}

fn number(subobject: &Subobject, index: usize) -> u32 {
    match subobject.arguments.get(index) {
        Some((AttributeArgument::Constant(constant), _)) => constant.as_int() as u32,
        _ => 0,
    }
}

fn text(subobject: &Subobject, index: usize) -> &'static str {
    match subobject.arguments.get(index) {
        Some((AttributeArgument::String(text), _)) => text.as_str(),
        _ => "",
    }
}
