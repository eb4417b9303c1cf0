//! Entry points: their stage attributes, the roles of their parameters, and their signatures.

mod apply;
mod attributes;
mod packing;
mod point;
mod ports;
mod rules;
mod signature;
mod stage;
mod system_value;

use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::{ResourceId, Resources, Root};
use crate::hir::{Function, FunctionId};
use crate::types::TypeId;
use crate::{ShaderModel, Stage};
pub use attributes::patch_constant_function;
pub use signature::{Element, Interpolation, Semantic, SignatureKind};
pub use stage::{Domain, Partitioning, Primitive, StageAttributes, Topology, WaveSize};
pub use system_value::{Interpretation, SystemValue};

/// An entry point that has passed every rule that does not depend on the shader model or its body.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: Symbol,
    pub stage: Stage,
    pub attributes: StageAttributes,
    pub main: EntryFunction,
    /// A hull shader's patch constant function.
    pub patch_constant: Option<EntryFunction>,
    signatures: [Vec<Element>; 4],
    requirements: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub struct EntryFunction {
    pub function: FunctionId,
    pub parameters: Vec<Port>,
    /// [`PortKind::Value`], with no outputs if the function returns nothing.
    pub result: Port,
}

/// How a parameter or a result is connected to the pipeline.
#[derive(Clone, Debug)]
pub struct Port {
    pub kind: PortKind,
    /// The declared type of one vertex, control point or primitive, or else of the whole value.
    pub ty: TypeId,
    /// Where each leaf of `ty` is read from, in the order of `Types::for_each_leaf`.
    pub inputs: Vec<Component>,
    /// Where each is written to. An `inout` parameter has both.
    pub outputs: Vec<Component>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortKind {
    Value,
    /// An `InputPatch`, or a geometry shader's array of vertices.
    InputVertices,
    /// An `OutputPatch`, which a domain shader reads from its input signature and a patch constant
    /// function from the output signature.
    OutputPatch,
    /// A geometry shader's stream, with its number.
    Stream(u8),
    MeshVertices,
    MeshPrimitives,
    /// Has no components, and nor have the kinds below.
    MeshIndices,
    MeshPayload,
    /// A ray's payload, or a callable shader's parameter.
    RayPayload,
    HitAttributes,
}

/// One number of a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Component {
    pub signature: SignatureKind,
    /// The element's place in its signature, which is its id in DXIL.
    pub element: u32,
    /// Relative to the element.
    pub row: u32,
    pub column: u8,
}

/// Something in an entry point's declaration that came with a later shader model than 6.0.
#[derive(Clone, Debug)]
struct Requirement {
    model: ShaderModel,
    what: String,
    span: Span,
    /// DXC goes on without it under an older model.
    ignorable: bool,
}

/// An entry point in the making. Its methods are spread over this module's files, a step to each.
struct Builder<'a> {
    resources: &'a Resources<'a>,
    stage: Stage,
    function: &'a Function,
    attributes: StageAttributes,
    signatures: [Vec<Element>; 4],
    requirements: Vec<Requirement>,
    diagnostics: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn require(&mut self, minor: u8, what: impl Into<String>, span: Span) {
        let (model, what) = (ShaderModel { minor }, what.into());
        self.requirements.push(Requirement { model, what, span, ignorable: false });
    }
}

impl EntryPoint {
    /// `None` comes with an error. Takes any stage but [`Stage::Library`], and needs no bodies.
    pub fn new(resources: &Resources, root: Root) -> (Option<Self>, Vec<Diagnostic>) {
        let function = &resources.program.functions[root.function];
        let mut builder = Builder {
            resources,
            stage: root.stage,
            function,
            attributes: StageAttributes::default(),
            signatures: Default::default(),
            requirements: Vec::new(),
            diagnostics: Vec::new(),
        };
        let patch_constant = builder.read_attributes(root.function);
        let main = builder.connect(root.function);
        let patch_constant =
            patch_constant.map(|function| builder.connect_patch_constant(function));
        // Each step would only repeat the complaints of the one before in other words.
        for step in [Builder::check_signatures, Builder::pack_signatures, Builder::check_sizes] {
            if !builder.has_errors() {
                step(&mut builder);
            }
        }
        let is_valid = !builder.has_errors();
        let Builder { stage, attributes, signatures, requirements, mut diagnostics, .. } = builder;
        // A struct that serves as input and as output earns some complaints twice.
        diagnostics.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        diagnostics.dedup();
        let name = function.name;
        let entry =
            Self { name, stage, attributes, main, patch_constant, signatures, requirements };
        (is_valid.then_some(entry), diagnostics)
    }

    pub fn signature(&self, kind: SignatureKind) -> &[Element] {
        &self.signatures[kind as usize]
    }

    pub fn element(&self, component: Component) -> &Element {
        &self.signature(component.signature)[component.element as usize]
    }

    /// The lowest shader model that its stage, attributes and semantics allow.
    pub fn minimum_model(&self) -> ShaderModel {
        self.requirements
            .iter()
            .map(|needed| needed.model)
            .max()
            .unwrap_or(ShaderModel { minor: 0 })
    }

    /// An error for everything that needs a later shader model, or a warning if it is ignored.
    pub fn check_model(&self, model: ShaderModel) -> Vec<Diagnostic> {
        let too_new = self.requirements.iter().filter(|needed| needed.model > model);
        too_new
            .map(|Requirement { model: needed, what, span, ignorable }| {
                let report = if *ignorable { Diagnostic::warning } else { Diagnostic::error };
                report(
                    *span,
                    format!("{what} needs shader model {needed}, but the target is {model}"),
                )
            })
            .collect()
    }

    /// An error for each resource in `used` that this stage cannot have. Libraries are exempt.
    pub fn check_resources(&self, resources: &Resources, used: &[ResourceId]) -> Vec<Diagnostic> {
        let ordered =
            used.iter().filter(|&&id| resources[id].handle.rov && self.stage != Stage::Pixel);
        ordered
            .map(|&id| {
                let name = resources.name(id);
                let message = format!("only pixel shaders can use a rasterizer-ordered resource, but {} shader '{}' uses {name}", self.stage, self.name);
                Diagnostic::error(resources[id].span, message)
            })
            .collect()
    }
}
