//! The rules of Microsoft's validator that a user's shader can break and only finished code shows.
//! The digest makes Direct3D trust a container, so each is an error here, with its place.

mod flow;
mod instructions;
mod operations;
mod resources;
mod stages;

use hlsl_ir::{Function, Value};
use hlsl_sema::{ShaderModel, Stage};
use hlsl_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::analysis::{Analysis, Facts};
use crate::{Denormals, Shader};

pub fn check(shader: &Shader, analysis: &Analysis) -> Vec<Diagnostic> {
    let mut checker =
        Checker { shader, analysis, errors: Vec::new(), reported: FxHashSet::default() };
    checker.target();
    checker.resources();
    checker.subobjects();
    for facts in analysis.functions.values() {
        checker.instructions(facts);
        checker.operations(facts);
        checker.loops(&facts.function.body);
        checker.stage(facts);
    }
    checker.errors
}

struct Checker<'a> {
    shader: &'a Shader<'a>,
    analysis: &'a Analysis<'a>,
    errors: Vec<Diagnostic>,
    /// Inlining and unrolling repeat code, which is reported once.
    reported: FxHashSet<Diagnostic>,
}

impl Checker<'_> {
    fn target(&mut self) {
        if self.shader.native_16bit() {
            self.require(2, None, "`-enable-16bit-types`");
        }
        if self.shader.options.denormals != Denormals::Any {
            self.require(2, None, "`-denorm`");
        }
        if self.shader.is_library() {
            self.require(3, None, "a library");
        }
        for entry in self.shader.entries {
            self.errors.extend(entry.check_model(self.shader.profile.model));
        }
    }

    fn report(&mut self, error: Diagnostic) {
        if self.reported.insert(error.clone()) {
            self.errors.push(error);
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    fn error_at(&mut self, facts: &Facts, value: Value, message: impl Into<String>) {
        self.error(facts.function[value].span, message);
    }

    #[inline]
    fn require(&mut self, minor: u8, span: impl Into<Option<Span>>, what: impl std::fmt::Display) {
        let (needed, target) = (ShaderModel { minor }, self.shader.profile.model);
        if needed > target {
            let message = format!("{what} needs shader model {needed}, but the target is {target}");
            self.report(Diagnostic::error(span, message));
        }
    }

    /// That of the entry point which a function runs for.
    fn stage_of(&self, facts: &Facts) -> Stage {
        self.shader.entry_of(facts.function).map_or(Stage::Library, |entry| entry.stage)
    }

    fn declaration(&self, function: &Function) -> Span {
        self.shader.program().functions[function.source].span
    }
}
