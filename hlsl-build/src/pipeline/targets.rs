//! Which containers a file is compiled to.

use hlsl_sema::hir::FunctionId;
use hlsl_sema::interface::{
    Root, discover, exports, find_function, infer_stage, patch_constant_function,
};
use hlsl_sema::{Program, Stage};
use hlsl_syntax::Diagnostic;

use super::Request;

/// What goes into one container.
pub(super) struct Target {
    pub stage: Stage,
    /// Exactly one, unless it is a library.
    pub roots: Vec<Root>,
}

/// Ray-tracing entry points share one library, which comes last. Every other stands alone.
pub(super) fn select(program: &Program, request: &Request) -> Result<Vec<Target>, Diagnostic> {
    let Request { stage, file_stem, .. } = request;
    if *stage == Some(Stage::Library) {
        return Ok(vec![Target { stage: Stage::Library, roots: exports(program) }]);
    }
    let named = request.entries.iter().map(|name| {
        let function = find_function(program, name)?;
        let stage = stage.map_or_else(|| infer_stage(program, function, file_stem), Ok)?;
        Ok(Root { function, stage })
    });
    let roots = match request.entries[..] {
        [] => discover(program, file_stem, *stage)?,
        _ => named.collect::<Result<_, Diagnostic>>()?,
    };
    let (mut library, alone): (Vec<_>, Vec<_>) =
        roots.into_iter().partition(|root| root.stage.is_ray_tracing());
    let mut targets: Vec<_> =
        alone.into_iter().map(|root| Target { stage: root.stage, roots: vec![root] }).collect();
    if !library.is_empty() {
        library.extend(exports(program).into_iter().filter(|root| root.stage == Stage::Library));
        targets.push(Target { stage: Stage::Library, roots: library });
    }
    Ok(targets)
}

/// The functions from which all code of the targets is reached.
pub(super) fn functions(program: &Program, targets: &[Target]) -> Vec<FunctionId> {
    let roots = targets.iter().flat_map(|target| &target.roots).map(|root| root.function);
    let helpers = roots.clone().filter_map(|root| patch_constant_function(program, root));
    roots.chain(helpers).collect()
}
