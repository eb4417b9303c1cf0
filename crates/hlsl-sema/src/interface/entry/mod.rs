//! Entry points: their stage attributes, the roles of their parameters, and their signatures.

mod signature;
mod stage;
mod system_value;

use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::{Resources, Root};
use crate::hir::FunctionId;
use crate::types::TypeId;
use crate::{Program, ShaderModel, Stage};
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
}

impl EntryPoint {
    /// `None` comes with an error. Takes any stage but [`Stage::Library`], and needs no bodies.
    pub fn new(_resources: &Resources, _root: Root) -> (Option<Self>, Vec<Diagnostic>) {
        (None, Vec::new())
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

    /// An error for everything that needs a later shader model.
    pub fn check_model(&self, model: ShaderModel) -> Vec<Diagnostic> {
        let too_new = self.requirements.iter().filter(|needed| needed.model > model);
        too_new
            .map(|Requirement { model: needed, what, span }| {
                Diagnostic::error(
                    *span,
                    format!("{what} needs shader model {needed}, but the target is {model}"),
                )
            })
            .collect()
    }
}

/// The function that a hull shader's `[patchconstantfunc]` names.
pub fn patch_constant_function(_program: &Program, _hull: FunctionId) -> Option<FunctionId> {
    None
}
