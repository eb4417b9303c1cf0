//! Which functions of a file are its entry points.

mod names;

use cranelift_entity::EntityRef;
use hlsl_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Semantic, SystemValue, patch_constant_function};
use crate::hir::{
    Annotations, AttributeArgument, ExprId, ExprKind, Function, FunctionId, Intrinsic, Modifiers,
    Parameter, qualified_name,
};
use crate::suggest::closest;
use crate::types::{TypeId, Types};
use crate::{Program, Stage};
use names::Hints;

/// A function that is compiled for its own sake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub function: FunctionId,
    /// [`Stage::Library`] for a plain function that a library exports.
    pub stage: Stage,
}

/// The entry points of a file that names none, in declaration order. None means a header.
///
/// A given `stage` picks the entry points that have it, or else is that of the only one there is.
pub fn discover(
    program: &Program,
    file_stem: &str,
    stage: Option<Stage>,
) -> Result<Vec<Root>, Diagnostic> {
    let candidates = free_functions(program).filter(|(_, function)| {
        function.annotations.attributes.iter().any(|it| {
            stage_of_attribute(it.name.as_str()).is_some() || it.name.as_str() == "shader"
        }) || has_entry_name(&program.types, function)
    });
    let mut candidates: Vec<_> = candidates.map(|(id, _)| id).collect();
    // A patch constant function may repeat its hull shader's attributes.
    let helpers = candidates.iter().filter_map(|&id| patch_constant_function(program, id));
    let helpers: Vec<_> = helpers.collect();
    candidates.retain(|id| !helpers.contains(id));
    let mut names = FxHashMap::default();
    for function in candidates.iter().map(|&id| &program.functions[id]) {
        if let Some(first) = names.insert(function.name, function) {
            return Err(ambiguous_entry(first, function));
        }
    }

    let inferred = candidates.iter().map(|&function| {
        infer_stage(program, function, file_stem).map(|stage| Root { function, stage })
    });
    let Some(stage) = stage else { return inferred.collect() };
    let roots: Vec<_> = inferred.flatten().filter(|root| root.stage == stage).collect();
    let main = || candidates.iter().find(|&&id| program.functions[id].name.as_str() == "main");
    match (&candidates[..], main()) {
        _ if !roots.is_empty() => Ok(roots),
        (&[function], _) | (_, Some(&function)) => Ok(vec![Root { function, stage }]),
        _ => Err(Diagnostic::error(None, format!("found no entry point for the {stage} stage"))
            .with_help("name the function with the `entry` key")),
    }
}

/// `main` and `VSMain` are entry points by name alone. `VS` is one if it gives a position, and
/// `ShadowVS`, `mainBlur` and `PShader` are if they have all the semantics that their stage needs.
fn has_entry_name(types: &Types, function: &Function) -> bool {
    let name = function.name.as_str();
    let says_main = name.as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"main"));
    if says_main && (name.eq_ignore_ascii_case("main") || Hints::of(name).is_stage_and_main()) {
        return true;
    }
    let returns = function.result != TypeId::VOID;
    let is_connected = || {
        (!returns || has_semantics(types, &function.annotations, function.result))
            && function.parameters.iter().all(|it| has_semantics(types, &it.annotations, it.ty))
    };
    if let Some(stage) = stage_by_outputs(types, function) {
        let hints = Hints::of(name);
        return hints.is_only(stage) || hints.fits(stage) && is_connected();
    }
    // A vertex shader may feed another stage than the rasteriser, and a pixel shader only discard.
    let reads = |parameter: &Parameter| !parameter.modifiers.contains(Modifiers::OUT);
    let stage = if returns { Stage::Vertex } else { Stage::Pixel };
    let has_ports =
        returns || !function.parameters.is_empty() && function.parameters.iter().all(reads);
    has_ports && is_connected() && Hints::of(name).abbreviated_stage() == Some(stage)
}

/// Among the stages that need no attribute.
fn stage_by_outputs(types: &Types, function: &Function) -> Option<Stage> {
    let signs = [
        (SystemValue::Target, Stage::Pixel),
        (SystemValue::Depth, Stage::Pixel),
        (SystemValue::Position, Stage::Vertex),
    ];
    signs.into_iter().find(|sign| produces(types, function, sign.0)).map(|sign| sign.1)
}

/// Whether a function's result or `out` parameters have this semantic.
pub(super) fn produces(types: &Types, function: &Function, value: SystemValue) -> bool {
    let mut outputs = function.parameters.iter().filter(|it| it.modifiers.contains(Modifiers::OUT));
    has_system_value(types, &function.annotations, function.result, value)
        || outputs.any(|it| has_system_value(types, &it.annotations, it.ty, value))
}

fn has_system_value(
    types: &Types,
    annotations: &Annotations,
    ty: TypeId,
    value: SystemValue,
) -> bool {
    match annotations.semantics.first() {
        Some(&written) => Semantic::parse(written).name.eq_ignore_ascii_case(value.name()),
        None => types
            .fields(ty)
            .iter()
            .any(|field| has_system_value(types, &field.annotations, field.ty, value)),
    }
}

fn has_semantics(types: &Types, annotations: &Annotations, ty: TypeId) -> bool {
    let fields = types.fields(ty);
    !annotations.semantics.is_empty()
        || !fields.is_empty()
            && fields.iter().all(|field| has_semantics(types, &field.annotations, field.ty))
}

/// The function that `-E` or the `entry` key names.
pub fn find_function(program: &Program, name: &str) -> Result<FunctionId, Diagnostic> {
    let (scope, bare) = name.rsplit_once("::").map_or((None, name), |it| (Some(name), it.1));
    let mut named: Vec<_> = program
        .functions
        .iter()
        .filter(|(_, it)| {
            it.name.as_str() == bare && it.owner.is_none() && !it.is_template_instance
        })
        .filter(|(_, it)| scope.is_none_or(|name| qualified_name(&it.scope, it.name) == name))
        .collect();
    let rank = |function: &Function| (!function.is_defined, !function.scope.is_empty());
    named.sort_by_key(|(_, function)| rank(function));
    match named[..] {
        [] => Err(missing_entry(program, name)),
        [(_, only), ..] if !only.is_defined => {
            Err(Diagnostic::error(only.span, format!("entry point '{name}' has no body")))
        }
        [(_, first), (_, second), ..] if rank(first) == rank(second) => {
            Err(ambiguous_entry(first, second))
        }
        [(id, _), ..] => Ok(id),
    }
}

fn ambiguous_entry(first: &Function, second: &Function) -> Diagnostic {
    Diagnostic::error(second.span, format!("ambiguous entry point '{}'", second.name))
        .with_label(first.span, "another function has the same name")
}

fn missing_entry(program: &Program, name: &str) -> Diagnostic {
    let error = Diagnostic::error(
        None,
        format!("missing entry point definition: there is no function '{name}'"),
    );
    let functions = || free_functions(program).map(|(_, function)| function);
    let near = closest(name, functions().map(|function| function.name.as_str()));
    match functions().find(|function| Some(function.name.as_str()) == near) {
        Some(near) => error.with_label(near.span, format!("did you mean '{}'?", near.name)),
        None => error,
    }
}

/// The stage of an entry point that was named without one.
pub fn infer_stage(
    program: &Program,
    id: FunctionId,
    file_stem: &str,
) -> Result<Stage, Diagnostic> {
    let function = &program.functions[id];
    if let Some(error) = check_shader_attributes(function) {
        return Err(error);
    }
    if let Some((stage, _)) = declared_stage(function) {
        return Ok(stage);
    }
    let hints = [Hints::of(function.name.as_str()), Hints::of(file_stem)];
    let hinted = |stages: &[Stage]| hints.iter().find_map(|hints| hints.stage_among(stages));
    // The stage of a `main` is for its file to say, and is not guessed.
    let is_main = function.name.as_str() == "main";
    let attributes = &function.annotations.attributes;
    let implied = attributes.iter().filter_map(|it| stage_of_attribute(it.name.as_str()));
    let implies = |stage| implied.clone().any(|it| it == stage);
    let stage = match [Stage::Hull, Stage::Mesh, Stage::Domain, Stage::Geometry, Stage::Pixel]
        .into_iter()
        .find(|&it| implies(it))
    {
        Some(stage) => Some(stage),
        None if implies(Stage::Compute) && dispatches_mesh(program, id) => {
            Some(Stage::Amplification)
        }
        None if implies(Stage::Compute) => {
            hinted(&[Stage::Compute, Stage::Amplification]).or(Some(Stage::Compute))
        }
        // The other stages need attributes. Naming one leads to an error that says which.
        None => hints[0]
            .stage_among(&[Stage::Vertex, Stage::Pixel])
            .or_else(|| stage_by_outputs(&program.types, function).filter(|_| !is_main))
            .or_else(|| hinted(&[Stage::Vertex, Stage::Pixel]))
            .or_else(|| hints.iter().find_map(Hints::abbreviated_stage)),
    };
    stage.ok_or_else(|| unknown_stage(&program.types, function))
}

fn dispatches_mesh(program: &Program, root: FunctionId) -> bool {
    let (mut pending, mut seen) = (vec![root], FxHashSet::default());
    while let Some(id) = pending.pop() {
        let Some(body) = program.functions[id].body.as_ref().filter(|_| seen.insert(id)) else {
            continue;
        };
        let mut exprs = body.exprs.clone().map(|index| &program.exprs[ExprId::new(index)].kind);
        if exprs.any(|kind| matches!(kind, ExprKind::Intrinsic(Intrinsic::DispatchMesh, _))) {
            return true;
        }
        pending.extend(body.calls.iter().map(|call| call.0));
    }
    false
}

fn unknown_stage(types: &Types, function: &Function) -> Diagnostic {
    let likely = stage_by_outputs(types, function).unwrap_or(Stage::Pixel);
    Diagnostic::error(function.span, format!("cannot tell which stage '{}' is for", function.name))
        .with_help(format!("write `[shader(\"{likely}\")]` before it"))
        .with_help(format!("or add `stage = \"{likely}\"` to a [[package.metadata.hlsl.shader]] table for this file in Cargo.toml"))
}

/// The stage that an attribute suggests, unless another attribute says better.
fn stage_of_attribute(name: &str) -> Option<Stage> {
    Some(match name {
        "numthreads" => Stage::Compute,
        "patchconstantfunc" | "outputcontrolpoints" | "partitioning" => Stage::Hull,
        "outputtopology" => Stage::Mesh,
        "domain" => Stage::Domain,
        "maxvertexcount" => Stage::Geometry,
        "earlydepthstencil" => Stage::Pixel,
        _ => return None,
    })
}

/// What a library exports, in declaration order.
pub fn exports(program: &Program) -> Vec<Root> {
    let defined =
        program.functions.iter().filter(|(_, it)| it.is_defined && !it.is_template_instance);
    let roots = defined.filter_map(|(function, definition)| {
        let exported = definition.modifiers.contains(Modifiers::EXPORT).then_some(Stage::Library);
        Some(Root { function, stage: declared_stage(definition).map(|it| it.0).or(exported)? })
    });
    roots.collect()
}

/// Warns of each function that looks like an entry point, but that a library leaves out.
pub fn unexported_entries(program: &Program) -> Vec<Diagnostic> {
    let helpers = free_functions(program).filter_map(|it| patch_constant_function(program, it.0));
    let helpers: FxHashSet<_> = helpers.collect();
    let plain = free_functions(program)
        .filter(|(id, function)| declared_stage(function).is_none() && !helpers.contains(id));
    let warnings = plain.filter_map(|(_, function)| {
        let mut attributes = function.annotations.attributes.iter();
        let attribute = attributes.find(|it| stage_of_attribute(it.name.as_str()).is_some())?;
        let message =
            format!("attribute '{}' ignored without accompanying shader attribute", attribute.name);
        let help = format!(
            "to make '{}' an entry point of the library, add `[shader(\"...\")]`",
            function.name
        );
        Some(
            Diagnostic::warning(attribute.span, message)
                .in_group("misplaced-attributes")
                .with_help(help),
        )
    });
    warnings.collect()
}

fn free_functions(program: &Program) -> impl Iterator<Item = (FunctionId, &Function)> {
    program
        .functions
        .iter()
        .filter(|(_, it)| it.is_defined && it.owner.is_none() && !it.is_template_instance)
}

/// What each `[shader("...")]` of a function says.
fn shader_attributes(
    function: &Function,
) -> impl Iterator<Item = Result<(Stage, Span), Diagnostic>> {
    let attributes = function.annotations.attributes.iter();
    attributes.filter(|it| it.namespace.is_none() && it.name.as_str() == "shader").map(
        |attribute| {
            let (name, span) = match attribute.arguments[..] {
                [(AttributeArgument::String(name), span)] => (name.as_str(), span),
                _ => ("", attribute.span),
            };
            if name == "node" {
                return Err(Diagnostic::error(
                    span,
                    "node shaders (work graphs) are not supported",
                ));
            }
            let mut stages = Stage::all().filter(|&stage| stage != Stage::Library);
            stages.find(|stage| stage.name() == name).map(|stage| (stage, span)).ok_or_else(|| {
                let names: Vec<_> =
                    Stage::all().filter(|&it| it != Stage::Library).map(Stage::name).collect();
                Diagnostic::error(
                    span,
                    format!(
                        "attribute 'shader' must have one of these values: {}",
                        names.join(", ")
                    ),
                )
            })
        },
    )
}

pub(super) fn declared_stage(function: &Function) -> Option<(Stage, Span)> {
    shader_attributes(function).find_map(Result::ok)
}

pub(super) fn check_shader_attributes(function: &Function) -> Option<Diagnostic> {
    let mut first = None;
    shader_attributes(function).find_map(|attribute| match attribute {
        Err(error) => Some(error),
        Ok((stage, span)) => {
            let (earlier, earlier_span) = *first.get_or_insert((stage, span));
            let message =
                || format!("'{}' cannot be both a {earlier} and a {stage} shader", function.name);
            (earlier != stage).then(|| {
                Diagnostic::error(span, message()).with_label(earlier_span, "first said here")
            })
        }
    })
}
