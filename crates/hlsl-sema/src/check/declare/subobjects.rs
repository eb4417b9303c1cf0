//! The parts of a ray-tracing state object that a library can declare.

use hlsl_syntax::ast::{self, Declarator, Name};

use crate::check::scope::Entity;
use crate::check::{Checked, Checker};
use crate::hir::{AttributeArgument, Subobject};
use crate::types::SubobjectKind;

/// The number of a subobject's fields, and whether they are strings or numbers.
fn fields(kind: SubobjectKind) -> (usize, bool) {
    use SubobjectKind::*;
    match kind {
        StateObjectConfig | RaytracingPipelineConfig => (1, false),
        RaytracingShaderConfig | RaytracingPipelineConfig1 => (2, false),
        GlobalRootSignature | LocalRootSignature => (1, true),
        SubobjectToExportsAssociation | TriangleHitGroup => (2, true),
        ProceduralPrimitiveHitGroup => (3, true),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn subobject(
        &mut self,
        kind: SubobjectKind,
        name: Name,
        declarator: &'a Declarator,
    ) -> Checked<()> {
        let span = self.span(name.at);
        let (count, are_strings) = fields(kind);
        let noun = if are_strings { "string" } else { "integer" };
        let expected = format!("a {kind:?} needs a list of {count} constant {noun}s");
        let Some(ast::ExprKind::List(items)) = declarator.initializer.as_ref().map(|it| &it.kind)
        else {
            return self.error(span, expected);
        };
        let mut arguments = Vec::new();
        for item in items {
            let value = self.expr(item)?;
            arguments.push((self.constant_argument(value)?, self.span_of(value)));
        }
        let fits = |argument| matches!(argument, AttributeArgument::String(_)) == are_strings;
        if arguments.len() != count || !arguments.iter().all(|argument| fits(argument.0)) {
            return self.error(span, expected);
        }
        self.program.subobjects.push(Subobject { name: name.symbol, span, kind, arguments });
        self.bind(name, Entity::String(name.symbol));
        Ok(())
    }
}
