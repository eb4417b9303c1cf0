//! Turns a syntax tree into a [`Program`].
//!
//! It goes through the top-level items in order: first an item's declarations, then the bodies of
//! the functions among them. A template is checked anew for each instance.

mod attributes;
mod bodies;
mod declare;
mod expr;
mod lookup;
mod scope;
mod sizes;
mod snapshots;
mod statements;
mod switch;
mod template;
#[cfg(test)]
mod tests;
mod type_names;
mod type_templates;

use cranelift_entity::SecondaryMap;
use hlsl_syntax::ast::{At, Item, Unit};
use hlsl_syntax::{Diagnostic, Span, Symbol};

use crate::Arena;
use crate::hir::{FunctionId, Program};
use crate::options::{Options, Version};
use crate::types::{EnumId, StructId, TypeId, Types};
use bodies::Frame;
use declare::Source;
use scope::{ScopeId, Scopes};
pub use snapshots::{CheckCache, check};
use template::Templates;

/// Checks a unit as if its functions had no bodies, for when another compiler takes those.
pub fn check_without_bodies(unit: &Unit, options: &Options) -> (Program, Vec<Diagnostic>) {
    let mut checker = Checker::new(unit, options);
    unit.items.iter().for_each(|item| checker.declare_item(item));
    checker.pending.clear();
    checker.finish()
}

#[derive(Clone)]
struct Checker<'a> {
    pack_matrix: Vec<(u32, bool)>,
    /// Some of the unit did not parse.
    is_incomplete: bool,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    /// Those that stand even if they arose in an [`Self::attempt`], as what caused them is kept.
    lasting: Vec<Diagnostic>,
    scopes: Scopes,
    context: Context,
    frame: Frame,
    /// The functions whose bodies are to be checked at the end of the current item.
    pending: Vec<FunctionId>,
    /// Instances that cannot be checked before the end of the unit.
    deferred: Vec<FunctionId>,
    sources: Arena<FunctionId, Source<'a>>,
    templates: Templates<'a>,
    struct_scopes: SecondaryMap<StructId, ScopeId>,
    struct_sizes: SecondaryMap<StructId, sizes::Size>,
    /// An `interface` only names methods, so as a base it adds nothing.
    interfaces: Vec<StructId>,
    /// The name of the handle in each resource type that the shader itself declares.
    handle_fields: Vec<(TypeId, Symbol)>,
    enum_scopes: SecondaryMap<EnumId, ScopeId>,
    /// `RayDesc` and `BuiltInTriangleIntersectionAttributes`, once they are named.
    builtin_structs: [Option<TypeId>; 2],
    /// How many calls of [`Self::attempt`] are under way.
    attempts: u32,
}

/// Where the syntax that is being checked stands.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// The first token of the enclosing top-level item.
    start: u32,
    instantiated_at: Option<Span>,
    /// How many instantiations led here.
    depth: u16,
}

/// Proof that a diagnostic has been given, so that one mistake is reported once.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

impl<'a> Checker<'a> {
    fn new(unit: &Unit, options: &Options) -> Self {
        Self {
            pack_matrix: unit.pack_matrix.clone(),
            is_incomplete: unit.incomplete,
            program: Program { options: *options, ..Program::default() },
            diagnostics: Vec::new(),
            lasting: Vec::new(),
            scopes: Scopes::new(),
            context: Context { scope: ScopeId::ROOT, start: 0, instantiated_at: None, depth: 0 },
            frame: Frame::default(),
            pending: Vec::new(),
            deferred: Vec::new(),
            sources: Arena::default(),
            templates: Templates::default(),
            struct_scopes: SecondaryMap::new(),
            struct_sizes: SecondaryMap::new(),
            interfaces: Vec::new(),
            handle_fields: Vec::new(),
            enum_scopes: SecondaryMap::new(),
            builtin_structs: [None; 2],
            attempts: 0,
        }
    }

    fn items(&mut self, items: &'a [Item]) {
        for item in items {
            self.declare_item(item);
            self.check_pending_bodies(false);
        }
    }

    fn declare_item(&mut self, item: &'a Item) {
        self.context.start = item.first_token;
        self.global_declaration(&item.decl, None);
        let called: Vec<_> = self.frame.calls.drain(..).map(|call| call.0).collect();
        self.program.reached.extend(&called);
        self.pending.extend(called);
    }

    fn finish(mut self) -> (Program, Vec<Diagnostic>) {
        self.pending.append(&mut self.deferred);
        self.check_pending_bodies(true);
        self.program.types.implement_min_precision(self.program.options.native_16bit);
        // The instances of a template can repeat one another's diagnostics.
        let mut seen = rustc_hash::FxHashSet::default();
        self.diagnostics.append(&mut self.lasting);
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        self.diagnostics.retain(|it| seen.insert((it.span, it.message.clone())));
        (self.program, self.diagnostics)
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().chain(&self.lasting).any(Diagnostic::is_error)
    }

    fn types(&self) -> &Types {
        &self.program.types
    }

    fn type_name(&self, ty: TypeId) -> String {
        self.types().name(ty)
    }

    fn span(&self, at: At) -> Span {
        at.span(self.context.start)
    }

    fn is_2021(&self) -> bool {
        self.program.options.version >= Version::V2021
    }

    fn report(&mut self, mut diagnostic: Diagnostic) -> Reported {
        if let Some(span) = self.context.instantiated_at {
            diagnostic = diagnostic.with_label(span, "in the template instantiated here");
        }
        self.diagnostics.push(diagnostic);
        Reported
    }

    fn error<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.report(Diagnostic::error(span, message)))
    }

    /// Reports an error after which checking goes on as if there were none.
    fn complain(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// `group` is the warning's name in DXC's `-Wno-` flags.
    fn warn(&mut self, span: Span, group: &'static str, message: impl Into<String>) {
        self.report(Diagnostic::warning(span, message).in_group(group));
    }

    fn require_2021(&mut self, span: Span, feature: &str) {
        if !self.is_2021() {
            let error = Diagnostic::error(span, format!("{feature} need HLSL 2021"));
            self.report(error.with_help("pass -HV 2021, or set hlsl-version = \"2021\""));
        }
    }

    /// Runs `check` and forgets its diagnostics. An error gives `None`.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let before = self.diagnostics.len();
        self.attempts += 1;
        let result = check(self).ok();
        self.attempts -= 1;
        let failed = self.diagnostics.drain(before..).any(|diagnostic| diagnostic.is_error());
        result.filter(|_| !failed)
    }

    /// Runs `check` so that its diagnostics outlive any attempt around it.
    fn irrevocably<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.diagnostics.len();
        let result = check(self);
        self.lasting.extend(self.diagnostics.drain(before..));
        result
    }

    fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = check(self);
        self.context = outer;
        result
    }

    fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { scope, ..self.context }, check)
    }
}
