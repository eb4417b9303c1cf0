//! Takes one preprocessed file through every phase: to its containers, and to what its host sees.
//!
//! Nothing here touches the file system. The outcome depends on the tokens and the [`Request`].

mod request;
mod targets;
mod unit;

use std::borrow::Cow;

use hlsl_sema::interface::{
    Bindings, Claims, Origin, Plan, Resources, check_declarations, unexported_entries,
};
use hlsl_sema::{CheckCache, Program, Stage, builtin_name_kind, check, check_without_bodies};
use hlsl_syntax::{Diagnostic, Preprocessed};
pub use request::{BoundResource, Compiled, Container, Goal, Numbering, Pin, Request};
use targets::Target;
pub(crate) use unit::Unit;

/// Needs a stack of [`hlsl_syntax::limits::STACK_SIZE`], and a `source` without errors.
pub fn compile(source: &Preprocessed, request: &Request, cache: &CheckCache) -> Compiled {
    let mut run = Run::new(source, request, cache);
    let mut compiled = run.analyse(Run::emit);
    if compiled.is_none() && request.goal == Goal::Declarations {
        run = Run { has_bodies: false, ..Run::new(source, request, cache) };
        compiled = run.analyse(Run::emit);
    }
    let mut compiled = compiled.unwrap_or_default();
    compiled.is_header = run.is_header;
    compiled.diagnostics = run.finish();
    compiled
}

/// One file on its way through the phases. Each gives `None` once there is an error.
pub(crate) struct Run<'a> {
    source: &'a Preprocessed,
    request: &'a Request,
    cache: &'a CheckCache,
    diagnostics: Vec<Diagnostic>,
    is_header: bool,
    /// Whether function bodies are checked and lowered.
    has_bodies: bool,
}

/// A file with all decided but the bytes of its containers.
pub(crate) struct Analysis<'a> {
    pub resources: &'a Resources<'a>,
    pub units: Vec<(Unit, Bindings)>,
    pub claims: Claims,
    /// Unless the registers are DXC's.
    pub plan: Option<&'a Plan>,
}

impl<'a> Run<'a> {
    pub fn new(source: &'a Preprocessed, request: &'a Request, cache: &'a CheckCache) -> Self {
        Self { source, request, cache, diagnostics: Vec::new(), is_header: false, has_bodies: true }
    }

    /// Runs the phases up to the registers, and hands what they found to `last`.
    pub fn analyse<T>(&mut self, last: impl FnOnce(&mut Self, Analysis) -> Option<T>) -> Option<T> {
        let (program, targets) = self.check()?;
        let resources = &Resources::new(&program);
        let units = self.each(&targets, |run, target| run.unit(resources, target))?;
        let (claims, plan) = self.plan(resources, &units);
        let planned = plan.as_ref().map(|plan| Bindings::planned(resources, plan));
        let units = self.each(units, |run, unit| {
            let bindings = run.bind(resources, &unit, planned.as_ref())?;
            Some((unit, bindings))
        })?;
        last(self, Analysis { resources, units, claims, plan: plan.as_deref() })
    }

    /// Entry points that share code have its diagnostics in common, and what a declaration was
    /// warned of may have become an error since.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics;
        diagnostics.sort_by(|a, b| {
            (a.span, !a.is_error(), &a.message).cmp(&(b.span, !b.is_error(), &b.message))
        });
        diagnostics.dedup_by(|next, kept| {
            next == kept || next.span == kept.span && kept.is_error() && !next.is_error()
        });
        diagnostics
    }

    fn check(&mut self) -> Option<(Program, Vec<Target>)> {
        let (tree, diagnostics) = hlsl_syntax::parse(self.source, builtin_name_kind);
        self.diagnostics = diagnostics;
        let (mut program, diagnostics) = match self.has_bodies {
            true => check(&tree, &self.request.language, self.cache),
            false => check_without_bodies(&tree, &self.request.language),
        };
        let targets = targets::select(&program, self.request);
        self.is_header = targets.as_ref().is_ok_and(Vec::is_empty);
        let has_lost_declarations = tree.incomplete || diagnostics.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(diagnostics);
        let targets = targets.unwrap_or_else(|error| {
            // An entry point that seems to be missing may be one that could not be read.
            if error.span.is_some() || !has_lost_declarations {
                self.diagnostics.push(error);
            }
            Vec::new()
        });
        self.diagnostics.extend(program.reach(&targets::functions(&program, &targets)));
        self.diagnostics.extend(check_declarations(&program));
        if self.request.stage == Some(Stage::Library) {
            self.diagnostics.extend(unexported_entries(&program));
        }
        let is_sound = !self.diagnostics.iter().any(Diagnostic::is_error);
        is_sound.then_some((program, targets))
    }

    /// A file with a root signature in HLSL was written against DXC's numbering, and keeps it.
    fn plan(&self, resources: &Resources, units: &[Unit]) -> (Claims, Option<Cow<'a, Plan>>) {
        let request = self.request;
        if request.numbering == Numbering::Dxc || units.iter().any(|unit| unit.has_root_signature) {
            return (Claims::default(), None);
        }
        let mut claims = Claims::new(resources);
        units.iter().for_each(|unit| claims.mark_used(resources, unit.used()));
        let plan = request.numbering.plan(&claims, request.auto_binding_space);
        (claims, plan)
    }

    fn emit(&mut self, analysis: Analysis) -> Option<Compiled> {
        let Analysis { resources, units, claims, plan } = analysis;
        let containers =
            self.each(&units, |run, (unit, bindings)| run.container(resources, unit, bindings))?;
        let mut compiled = Compiled { containers, claims, ..Compiled::default() };
        if self.request.goal != Goal::Dxil {
            let described = units.iter().map(|(unit, bindings)| hlsl_bindgen::Container {
                profile: unit.profile,
                entries: &unit.entries,
                bindings,
                planned: plan.is_some(),
                counters: &unit.counters,
                root_signature: unit.root_signature.as_ref(),
            });
            compiled.shader = hlsl_bindgen::describe(resources, &described.collect::<Vec<_>>());
        }
        if let Some(plan) = plan.filter(|_| self.request.goal == Goal::Declarations) {
            compiled.pins = pins(resources, plan);
        }
        Some(compiled)
    }

    /// Takes every item through `step`, so that the errors of all are reported.
    fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut step: impl FnMut(&mut Self, I) -> Option<T>,
    ) -> Option<Vec<T>> {
        let outcomes: Vec<_> = items.into_iter().map(|item| step(self, item)).collect();
        outcomes.into_iter().collect()
    }

    /// `None` if any of them is an error.
    fn report(&mut self, diagnostics: Vec<Diagnostic>) -> Option<()> {
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(diagnostics);
        is_sound.then_some(())
    }

    fn accept<T>(&mut self, outcome: Result<T, Vec<Diagnostic>>) -> Option<T> {
        outcome.map_err(|errors| self.diagnostics.extend(errors)).ok()
    }
}

/// No annotation can place `$Globals`.
fn pins(resources: &Resources, plan: &Plan) -> Vec<Pin> {
    let implicit = plan.implicit(resources).into_iter();
    let pins = implicit.filter(|&(id, _)| resources[id].origin != Origin::Globals);
    pins.map(|(id, binding)| {
        let slot = format!("{}{}", resources[id].handle.class.letter(), binding.register);
        // DXC refuses any space on a struct.
        let annotation = match binding.space {
            0 => format!(": register({slot})"),
            space => format!(": register({slot}, space{space})"),
        };
        Pin { name: resources[id].span, annotation }
    })
    .collect()
}
