//! Rules about the resources in use.

use hlsl_sema::Stage;
use hlsl_sema::interface::Packing;
use hlsl_sema::root_signature::ResourceUse;
use hlsl_sema::types::ResourceKind;
use rustc_hash::FxHashSet;

use super::Checker;
use crate::analysis::resources::{Bound, OPEN};
use crate::program::texel_type;
use crate::shader::ComponentType::{SNormF16, UNormF16};

const MAX_CONSTANT_BUFFER_SIZE: u32 = 65536;
const MAX_STRIDE: u32 = 2048;
const MAX_TEXEL_SIZE: u32 = 16;

impl Checker<'_> {
    pub(super) fn resources(&mut self) {
        let (shader, table) = (self.shader, &self.analysis.resources);
        for bound in table.iter() {
            let span = shader.resources[bound.resource].span;
            if let Some(fault) = self.resource_fault(bound) {
                self.error(span, format!("`{}` {fault}", bound.name));
            }
        }
        if let Some(signature) = shader.root_signature.filter(|_| !shader.is_library()) {
            let uses = table.iter().map(|bound| ResourceUse {
                name: &bound.name,
                span: Some(shader.resources[bound.resource].span),
                class: bound.handle.class,
                kind: bound.handle.kind(),
                has_counter: bound.has_counter,
                space: bound.space,
                register: bound.first,
                count: (bound.count != OPEN).then_some(bound.count),
            });
            self.errors.extend(signature.check_shader(shader.profile.stage, uses));
        }
    }

    pub(super) fn subobjects(&mut self) {
        let mut names = FxHashSet::default();
        for subobject in &self.shader.program().subobjects {
            if !names.insert(subobject.name) && self.shader.is_library() {
                self.error(
                    subobject.span,
                    format!("two subobjects are named `{}`", subobject.name),
                );
            }
        }
    }

    fn resource_fault(&self, bound: &Bound) -> Option<String> {
        let (shader, handle) = (self.shader, bound.handle);
        let size = shader.resources.data_size(bound.resource).unwrap_or(0);
        Some(match handle.kind() {
            _ if handle.rov && !matches!(shader.profile.stage, Stage::Pixel | Stage::Library) => {
                "is rasterizer-ordered, which only a pixel shader's resources can be".into()
            }
            _ if handle.globally_coherent && bound.has_counter => {
                "is `globallycoherent`, so it cannot have a counter".into()
            }
            ResourceKind::CBuffer if size > MAX_CONSTANT_BUFFER_SIZE => {
                format!(
                    "takes {size} bytes, but a constant buffer holds at most {MAX_CONSTANT_BUFFER_SIZE}"
                )
            }
            ResourceKind::StructuredBuffer if size > MAX_STRIDE => {
                format!(
                    "has elements of {size} bytes, but a structured buffer's are at most {MAX_STRIDE}"
                )
            }
            _ if handle.raw || handle.rows => return None,
            _ if matches!(texel_type(shader, handle), SNormF16 | UNormF16) => {
                "is `unorm` or `snorm`, so its numbers must be 32-bit floats".into()
            }
            _ => {
                let size = shader.resources.layouts.size(handle.contained?, Packing::Natural);
                let limit = format_args!("a typed resource's are at most {MAX_TEXEL_SIZE}");
                (size > MAX_TEXEL_SIZE)
                    .then(|| format!("has elements of {size} bytes, but {limit}"))?
            }
        })
    }
}
