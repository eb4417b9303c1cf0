//! Checks the bodies of functions: first those that the roots reach, which the program keeps, and
//! then the others, only for their diagnostics.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::RwLock;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use hlsl_syntax::ast::Unit;
use hlsl_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::scope::{Entity, ScopeKind};
use super::switch::Labels;
use super::{Checker, Context};
use crate::hir::{Body, ExprId, FunctionId, Local, LocalId, Modifiers, Program};
use crate::options::Options;
use crate::types::TypeId;

/// A cache that has grown to this many bodies starts again, so that a watcher's memory stays flat.
const MAX_REMEMBERED: usize = 1 << 17;

/// Remembers the function bodies that have no diagnostics, so that the many functions of a header
/// that a shader does not call are checked once for all shaders.
#[derive(Default)]
pub struct CheckCache {
    clean: RwLock<FxHashSet<Prefix>>,
}

/// A hash of the options and of every item up to some point, which is all that a body there sees.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Prefix(u128);

impl Prefix {
    pub fn new(options: &Options, unit: &Unit) -> Self {
        Self(
            BuildHasherDefault::<DefaultHasher>::new()
                .hash_one((options, &unit.pack_matrix))
                .into(),
        )
    }

    pub fn followed_by(self, fingerprint: u128) -> Self {
        const ODD: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
        Self((self.0.rotate_left(59) ^ fingerprint).wrapping_mul(ODD))
    }
}

/// The state of the body that is being checked.
#[derive(Default)]
pub struct Frame {
    pub function: Option<FunctionId>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub facts: PrimaryMap<LocalId, Facts>,
    pub calls: Vec<(FunctionId, Span)>,
    /// Whether control can get to the point being checked.
    pub is_reachable: bool,
    /// Whether a reachable `break` leaves the innermost loop or switch, if there is one.
    pub breaks: Option<bool>,
    /// The same for `continue`.
    pub continues: Option<bool>,
    /// Those of the switch that the current statement is directly in.
    pub labels: Option<Labels>,
    pub has_invalid_statement: bool,
}

/// What only the checker needs to know of a local.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub is_const: bool,
    pub is_named: bool,
    /// Declared by a `for` whose variable outlives it, as before HLSL 2021.
    pub is_leaked: bool,
    /// Only for a constant.
    pub initializer: Option<ExprId>,
}

type Calls = SecondaryMap<FunctionId, Option<Vec<(FunctionId, Span)>>>;

impl Checker<'_> {
    /// The program has the bodies of the functions that `roots` can reach.
    pub fn finish(
        mut self,
        roots: &[FunctionId],
        cache: &CheckCache,
    ) -> (Program, Vec<Diagnostic>) {
        let mut calls = Calls::new();
        let initializers = std::mem::take(&mut self.frame.calls);
        let starts: Vec<_> =
            roots.iter().copied().chain(initializers.iter().map(|it| it.0)).collect();
        let mut clean = Vec::new();
        self.check_reachable(&starts, &mut calls, &mut clean, true);
        self.refuse_recursion(&starts, &calls);

        let kept = Lengths::of(&self.program);
        let others: Vec<_> = {
            let known = cache.clean.read().expect("the cache is never poisoned");
            let is_due = |&id: &FunctionId| {
                let source = &self.sources[id];
                source.context.depth == 0
                    && source.syntax.body.is_some()
                    && !known.contains(&source.key)
            };
            clean.retain(|key| !known.contains(key));
            self.sources.keys().filter(|&id| calls[id].is_none()).filter(is_due).collect()
        };
        self.check_reachable(&others, &mut calls, &mut clean, false);
        kept.restore(&mut self.program);
        self.program.types.implement_min_precision(self.program.options.native_16bit);

        // A clean body may owe its silence to an instance that another body made first.
        let is_trusted = !self.instance_was_diagnosed && self.lasting.is_empty();
        if !clean.is_empty() && is_trusted && !self.has_errors() && !self.unit.incomplete {
            let mut known = cache.clean.write().expect("the cache is never poisoned");
            if known.len() > MAX_REMEMBERED {
                known.clear();
            }
            known.extend(clean);
        }
        let mut seen = FxHashSet::default();
        self.diagnostics.append(&mut self.lasting);
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        self.diagnostics.retain(|it| seen.insert((it.span, it.message.clone())));
        (self.program, self.diagnostics)
    }

    /// Unless their bodies are to be kept, only the instances that `starts` call are followed.
    fn check_reachable(
        &mut self,
        starts: &[FunctionId],
        calls: &mut Calls,
        clean: &mut Vec<Prefix>,
        keep: bool,
    ) {
        let mut pending: Vec<_> = starts.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if calls[id].is_some() {
                continue;
            }
            let before = self.diagnostics.len();
            let (body, called) = self.check_body(id).unzip();
            if self.diagnostics.len() == before && self.sources[id].context.depth == 0 {
                clean.push(self.sources[id].key);
            }
            let called = calls[id].insert(called.unwrap_or_default());
            let is_followed = |&callee: &FunctionId| keep || self.sources[callee].context.depth > 0;
            pending.extend(called.iter().rev().map(|call| call.0).filter(is_followed));
            if keep {
                self.program.functions[id].body = body;
            }
        }
    }

    fn check_body(&mut self, id: FunctionId) -> Option<(Body, Vec<(FunctionId, Span)>)> {
        if self.sources[id].syntax.body.is_none() {
            self.find_late_definition(id);
        }
        let (syntax, context) = (self.sources[id].syntax, self.sources[id].context);
        let block = syntax.body.as_ref()?;
        let name = self.program.functions[id].name;
        let scope = self.scopes.add(Some(context.scope), ScopeKind::Block, Some(name));
        self.frame = Frame { function: Some(id), is_reachable: true, ..Frame::default() };
        let mut statements = Vec::with_capacity(block.statements.len());
        self.within(Context { scope, ..context }, |this| {
            this.declare_parameters(id);
            block.statements.iter().for_each(|it| this.statement(it, &mut statements));
            // Leaving out a statement without a word would give a wrong shader.
            if this.frame.has_invalid_statement && !this.unit.incomplete && !this.has_errors() {
                this.complain(
                    this.program.functions[id].span,
                    "this function could not be checked",
                );
            }
            let has_result = this.program.functions[id].result != TypeId::VOID;
            if has_result && this.frame.is_reachable && !this.frame.has_invalid_statement {
                let end = this.span(block.at).last;
                this.complain(
                    Span { first: end, last: end },
                    "control reaches end of non-void function",
                );
            }
        });
        let Frame { locals, calls, .. } = std::mem::take(&mut self.frame);
        Some((Body { locals, statements }, calls))
    }

    fn declare_parameters(&mut self, id: FunctionId) {
        let syntax = self.sources[id].syntax;
        let object = usize::from(self.program.functions[id].owner.is_some());
        for index in 0..self.program.functions[id].parameters.len() {
            let parameter = &self.program.functions[id].parameters[index];
            let local = self.frame.locals.push(Local {
                name: parameter.name,
                span: parameter.span,
                ty: parameter.ty,
                precise: parameter.modifiers.contains(Modifiers::PRECISE),
            });
            let is_const = parameter.modifiers.contains(Modifiers::CONST);
            self.frame.facts.push(Facts { is_const, ..Facts::default() });
            let written = index.checked_sub(object).map(|index| &syntax.parameters[index]);
            if let Some(name) = written.and_then(|it| it.declarator.name) {
                self.bind(name, Entity::Local(id, local));
            }
        }
    }

    fn refuse_recursion(&mut self, starts: &[FunctionId], calls: &Calls) {
        #[derive(Clone, Copy, Default, PartialEq)]
        enum State {
            #[default]
            Unseen,
            Running,
            Returned,
        }
        let mut states = SecondaryMap::<FunctionId, State>::new();
        let mut stack: Vec<_> = starts.iter().map(|&start| (start, 0)).collect();
        while let Some((caller, next)) = stack.pop() {
            if next == 0 && states[caller] != State::Unseen {
                continue;
            }
            let Some(&(callee, span)) = calls[caller].as_ref().and_then(|all| all.get(next)) else {
                states[caller] = State::Returned;
                continue;
            };
            states[caller] = State::Running;
            if states[callee] == State::Running {
                let name = self.program.functions[callee].name;
                self.complain(
                    span,
                    format!("recursive functions are not allowed: '{name}' calls itself"),
                );
            }
            stack.extend([(caller, next + 1), (callee, 0)]);
        }
    }
}

/// What unreached bodies add to a program is taken out again, as it would otherwise depend on the
/// state of the cache.
struct Lengths([usize; 5]);

impl Lengths {
    fn of(program: &Program) -> Self {
        let Program { globals, functions, exprs, types, .. } = program;
        Self([globals.len(), functions.len(), exprs.len(), types.structs.len(), types.enums.len()])
    }

    fn restore(&self, program: &mut Program) {
        fn truncate<K: EntityRef, V>(map: &mut PrimaryMap<K, V>, length: usize) {
            if map.len() > length {
                let mut all = Vec::from(std::mem::take(map));
                all.truncate(length);
                *map = all.into();
            }
        }
        let [globals, functions, exprs, structs, enums] = self.0;
        truncate(&mut program.globals, globals);
        truncate(&mut program.functions, functions);
        truncate(&mut program.exprs, exprs);
        truncate(&mut program.types.structs, structs);
        truncate(&mut program.types.enums, enums);
    }
}
