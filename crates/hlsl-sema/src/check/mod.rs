//! Turns a syntax tree into a [`Program`].
//!
//! [`Checker::declare`] goes through the declarations. [`Checker::finish`] then checks the bodies
//! of functions, each of which sees only what was declared before it. A template is checked anew
//! for each instance.

mod attributes;
mod bodies;
mod declare;
mod expr;
mod lookup;
mod scope;
mod statements;
mod switch;
mod template;
#[cfg(test)]
mod tests;
mod type_names;
mod type_templates;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hlsl_syntax::ast::{At, Unit};
use hlsl_syntax::{Diagnostic, Span, Symbol};

use crate::hir::{FunctionId, Program};
use crate::options::{Options, Version};
use crate::types::{EnumId, StructId, TypeId, Types};
pub use bodies::CheckCache;
use bodies::{Frame, Prefix};
use declare::Source;
use scope::{ScopeId, Scopes};
use template::Templates;

pub struct Checker<'a> {
    unit: &'a Unit,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    /// Those that stand even if they arose in an [`Self::attempt`], as what caused them is kept.
    lasting: Vec<Diagnostic>,
    scopes: Scopes,
    context: Context,
    frame: Frame,
    /// Stands for everything up to the end of the current item.
    prefix: Prefix,
    sources: PrimaryMap<FunctionId, Source<'a>>,
    templates: Templates<'a>,
    struct_scopes: SecondaryMap<StructId, ScopeId>,
    /// How deeply each struct nests, and how many fields it has with those of nested ones.
    struct_sizes: SecondaryMap<StructId, (u16, u64)>,
    /// An `interface` only names methods, so as a base it adds nothing.
    interfaces: Vec<StructId>,
    /// The name of the handle in each resource type that the shader itself declares.
    handle_fields: Vec<(TypeId, Symbol)>,
    enum_scopes: SecondaryMap<EnumId, ScopeId>,
    /// `RayDesc` and `BuiltInTriangleIntersectionAttributes`, once they are named.
    builtin_structs: [Option<TypeId>; 2],
    /// Whether any diagnostic came from inside a template.
    instance_was_diagnosed: bool,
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
    /// Checks everything but the bodies of functions.
    pub fn declare(unit: &'a Unit, options: &Options) -> Self {
        let mut checker = Self {
            unit,
            program: Program { options: *options, ..Program::default() },
            diagnostics: Vec::new(),
            lasting: Vec::new(),
            scopes: Scopes::new(unit.items.len()),
            context: Context { scope: ScopeId::ROOT, start: 0, instantiated_at: None, depth: 0 },
            frame: Frame::default(),
            prefix: Prefix::new(options, unit),
            sources: PrimaryMap::with_capacity(unit.items.len()),
            templates: Templates::default(),
            struct_scopes: SecondaryMap::new(),
            struct_sizes: SecondaryMap::new(),
            interfaces: Vec::new(),
            handle_fields: Vec::new(),
            enum_scopes: SecondaryMap::new(),
            builtin_structs: [None; 2],
            instance_was_diagnosed: false,
        };
        checker.program.functions.reserve(unit.items.len());
        for item in &unit.items {
            checker.context.start = item.first_token;
            checker.prefix = checker.prefix.followed_by(item.fingerprint);
            checker.global_declaration(&item.decl, None);
        }
        checker
    }

    /// The declarations, without the bodies of functions.
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn has_errors(&self) -> bool {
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
            self.instance_was_diagnosed = true;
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
        let (before, was_diagnosed) = (self.diagnostics.len(), self.instance_was_diagnosed);
        let result = check(self).ok();
        self.instance_was_diagnosed = was_diagnosed;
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
