//! What the pipeline is asked, and what it answers. Both are plain values that can be cached.

use std::borrow::Cow;

use hlsl_sema::interface::{Binding, Claims, Plan};
use hlsl_sema::types::ResourceClass;
use hlsl_sema::{Profile, ShaderModel, Stage};
use hlsl_syntax::{Diagnostic, Span};

/// With a file's tokens and its root signature macro, all that decides what it compiles to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// The functions to compile. Without any, they are discovered.
    pub entries: Vec<String>,
    /// Without it, each entry point's stage is inferred.
    pub stage: Option<Stage>,
    /// Without it, each container gets the lowest that it can have.
    pub model: Option<ShaderModel>,
    /// The file's name without its extension, which may tell a stage.
    pub file_stem: String,
    pub language: hlsl_sema::Options,
    pub dxil: hlsl_dxil::Options,
    pub auto_binding_space: Option<u32>,
    pub numbering: Numbering,
    pub goal: Goal,
}

/// How resources that name no register get one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Numbering {
    /// DXC's: only what a container uses gets a register.
    #[default]
    Dxc,
    /// In declaration order, used or not, and the same for every entry point.
    Stable,
    /// As [`Self::Stable`], over the declarations of several variants. It may be a guess: a file
    /// that it has no room for is numbered alone.
    Shared(Plan),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Containers alone, as `dxc` gives.
    #[default]
    Dxil,
    /// Containers, and the description that Rust is generated from.
    Project,
    /// The description and the pins, for another compiler to fill in. Where the function bodies are
    /// beyond this compiler, the declarations alone decide, and every resource counts as used.
    Declarations,
}

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// No entry point was named or found. If other files include this one, it need not make sense
    /// alone, and its diagnostics mean nothing.
    pub is_header: bool,
    /// Empty after an error.
    pub containers: Vec<Container>,
    /// Describes the containers, in their order. Empty for [`Goal::Dxil`].
    pub shader: hlsl_bindgen::Shader,
    /// The registers that the file asks for. Empty for [`Numbering::Dxc`].
    pub claims: Claims,
    /// Only for [`Goal::Declarations`].
    pub pins: Vec<Pin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    /// The entry point's name; `None` for a library.
    pub entry: Option<String>,
    pub profile: Profile,
    /// Signed. Empty for [`Goal::Declarations`].
    pub dxil: Vec<u8>,
    /// The resources in use.
    pub resources: Vec<BoundResource>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundResource {
    /// As DXC names it.
    pub name: String,
    pub class: ResourceClass,
    pub binding: Binding,
}

/// An annotation that makes another compiler give a declaration the registers that it has here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The declared name. The annotation belongs after it and any array dimensions.
    pub name: Span,
    /// `: register(t3, space0)`
    pub annotation: String,
}

impl Compiled {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Numbering {
    /// The one numbering for the variants of a file, from what each of them claimed.
    pub fn of_variants(variants: &[&Claims], auto_binding_space: Option<u32>) -> Self {
        Plan::new(variants, auto_binding_space.unwrap_or(0)).map_or(Self::Dxc, Self::Shared)
    }

    /// Whether a variant that made these claims under `earlier` has the same registers under this
    /// numbering, and so need not be compiled again.
    pub fn agrees_with(
        &self,
        earlier: &Self,
        claims: &Claims,
        auto_binding_space: Option<u32>,
    ) -> bool {
        match [self, earlier].map(|numbering| numbering.plan(claims, auto_binding_space)) {
            [Some(new), Some(old)] => new.agrees_with(&old, claims),
            [None, None] => true,
            _ => claims.0.is_empty(),
        }
    }

    /// `None` where DXC's numbering has to do.
    pub(super) fn plan(
        &self,
        claims: &Claims,
        auto_binding_space: Option<u32>,
    ) -> Option<Cow<'_, Plan>> {
        match self {
            Self::Dxc => None,
            Self::Shared(plan) if plan.serves(claims) => Some(Cow::Borrowed(plan)),
            _ => Plan::new(&[claims], auto_binding_space.unwrap_or(0)).map(Cow::Owned),
        }
    }
}
