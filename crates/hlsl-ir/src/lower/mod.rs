//! Lowers checked functions to scalar SSA. Calls are inlined, loops unrolled, constants folded
//! and values numbered on the way, so no large module is built only to be shrunk.
//!
//! Some choices are optimistic: that an array needs no memory, that a loop can be unrolled. Where
//! one turns out wrong it becomes a [`Lessons`] entry, and the function is lowered again.

mod access;
mod call;
mod convert;
mod effects;
mod expression;
mod flat;
mod flow;
mod gather;
mod globals;
mod intrinsics;
mod library;
mod loops;
mod objects;
mod place;
mod pointer;
mod stage;
mod statement;
mod strided;
mod uniform;
mod variable;

use hlsl_sema::hir::{self, ExprId, GlobalId};
use hlsl_sema::interface::{EntryFunction, EntryPoint, Resources};
use hlsl_sema::types::{Scalar, TypeId, Types};
use hlsl_sema::{Program, ShaderModel, Stage};
use hlsl_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::op::Prim;
use crate::{Builder, Function, Module, Options, Request, Role, Value, VariableId};
use place::Place;

/// The scalars and handles of a value, in the order of [`Types::for_each_leaf`].
type Leaves = SmallVec<[Value; 8]>;

/// How many statements and values one function may grow to by inlining and unrolling.
pub const MAX_FUNCTION_SIZE: usize = 1 << 20;
pub use effects::MAX_INLINED_DEPTH;
pub use loops::MAX_UNROLLED_ITERATIONS;

/// What earlier attempts at a function found out.
#[derive(Default)]
struct Lessons {
    /// The columns that need memory, by their variable's declaration and their place in it.
    in_memory: FxHashSet<(Span, u32)>,
    /// The loops that cannot be unrolled, and whether that is only for their length.
    rolled: FxHashMap<Span, bool>,
    /// Set once a loop needs a bound that an outer loop only seems to change. Constants are then
    /// taken to stay as they are in a loop, unless it is listed here with their column.
    varying: Option<FxHashSet<(Span, (Span, u32))>>,
    /// Whether `IsHelperLane` needs to know of the discards before it.
    notes_discards: bool,
    is_new: bool,
}

struct Lowerer<'a> {
    b: Builder,
    program: &'a Program,
    types: &'a Types,
    resources: &'a Resources<'a>,
    options: Options,
    model: ShaderModel,
    stage: Stage,
    port_function: Option<(&'a EntryPoint, &'a EntryFunction)>,
    module: Module,
    diagnostics: Vec<Diagnostic>,
    lessons: Lessons,
    analyzer: effects::Analyzer<'a>,
    flats: &'a flat::Flats<'a>,
    imports: library::Imports,
    /// The globals that anything in the module may write.
    written: FxHashSet<GlobalId>,
    /// The memory of a global, by its first column there.
    global_memory: FxHashMap<(GlobalId, u32), VariableId>,
    tables: FxHashMap<(Prim, Vec<u64>), VariableId>,
    state: State,
}

/// What belongs to one attempt at one function.
#[derive(Default)]
struct State {
    flow: flow::Flow,
    columns: Vec<variable::Column>,
    /// The locals of every function that is being inlined.
    locals: Vec<Option<Place>>,
    globals: FxHashMap<GlobalId, Place>,
    call: call::Activation,
    spills: gather::Spills,
    /// The address of the note that this lane has been discarded.
    discarded: Option<Value>,
    statements: usize,
    unrolling: loops::Unrolling,
}

/// The module is not yet legal DXIL: the optimiser finishes it.
pub fn lower(request: &Request) -> (Module, Vec<Diagnostic>) {
    let Request { resources, entries, exports, profile, options } = *request;
    let program = resources.program;
    let mut roots = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        roots.push((entry.main.function, Role::Entry(index), Some((entry, &entry.main))));
        if let Some(ports) = &entry.patch_constant {
            roots.push((ports.function, Role::PatchConstants(index), Some((entry, ports))));
        }
    }
    roots.extend(exports.iter().map(|&export| (export, Role::Export, None)));
    let Some(&(first, role, _)) = roots.first() else { return Default::default() };

    let flats = flat::Flats::new(&program.types);
    let mut lowerer = Lowerer {
        b: Builder::new(Function::new(first, role), 0),
        program,
        types: &program.types,
        resources,
        options,
        model: profile.model,
        stage: profile.stage,
        port_function: None,
        module: Module::default(),
        diagnostics: Vec::new(),
        lessons: Lessons::default(),
        analyzer: effects::Analyzer::new(program, &flats),
        flats: &flats,
        imports: library::Imports::new(profile.stage == Stage::Library, roots.len()),
        written: FxHashSet::default(),
        global_memory: FxHashMap::default(),
        tables: FxHashMap::default(),
        state: State::default(),
    };
    let mut globals = Vec::new();
    for &(root, ..) in &roots {
        globals.push(lowerer.globals_of(root));
        if lowerer.analyzer.is_too_deep {
            let hir::Function { name, span, .. } = program.functions[root];
            let message = format!(
                "calls, statements and expressions nest more than {MAX_INLINED_DEPTH} deep in `{name}`"
            );
            return (Module::default(), vec![Diagnostic::error(span, message)]);
        }
    }
    for ((source, role, ports), globals) in roots.into_iter().zip(globals) {
        lowerer.port_function = ports;
        lowerer.stage = ports.map_or(Stage::Library, |(entry, _)| entry.stage);
        let function = lowerer.function(source, role, &globals);
        lowerer.module.functions.push(function);
    }
    lowerer.declare_imports();
    (lowerer.module, lowerer.diagnostics)
}

impl Lowerer<'_> {
    fn function(&mut self, source: hir::FunctionId, role: Role, globals: &[GlobalId]) -> Function {
        let reported = self.diagnostics.len();
        let summary = self.analyzer.function(source);
        let capacity = summary.effects.cost.clamp(64, 1 << 13) as usize;
        loop {
            self.b = Builder::new(Function::new(source, role), capacity);
            self.b.flattens = !self.options.unoptimized;
            self.b.span = self.program.functions[source].span;
            self.state = State::default();
            self.start_globals(globals, role == Role::Export || summary.effects.calls_imports);
            match self.port_function {
                Some((_, ports)) => {
                    self.lower_entry(ports);
                    self.b.return_value(None);
                }
                None => self.lower_export(source),
            }
            if !std::mem::take(&mut self.lessons.is_new) {
                break;
            }
            self.diagnostics.truncate(reported);
        }
        if self.is_exhausted() && !self.diagnostics.iter().any(Diagnostic::is_error) {
            let function = &self.program.functions[source];
            let message = format!(
                "`{}` grows past {MAX_FUNCTION_SIZE} statements and values when its calls are \
                 inlined and its loops unrolled",
                function.name
            );
            self.diagnostics.push(Diagnostic::error(function.span, message));
        }
        std::mem::replace(&mut self.b, Builder::new(Function::new(source, role), 0)).finish()
    }

    fn is_exhausted(&self) -> bool {
        self.state.statements + self.b.size() > MAX_FUNCTION_SIZE
    }

    fn ty(&self, expr: ExprId) -> TypeId {
        self.program.exprs[expr].ty
    }

    /// Reports a fault at the code that is being lowered, unless control cannot get there.
    fn error(&mut self, message: impl Into<String>) {
        self.report(Diagnostic::error(self.b.span, message));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        // Inlining and unrolling meet the same fault many times, each perhaps with other numbers.
        let is_same =
            |it: &Diagnostic| (it.span, it.severity) == (diagnostic.span, diagnostic.severity);
        if self.b.is_reachable() && !self.diagnostics.iter().any(is_same) {
            self.diagnostics.push(diagnostic);
        }
    }
}

/// The type of a scalar in a register.
fn prim(scalar: Scalar) -> Prim {
    match (scalar.is_float(), scalar.bits()) {
        (true, 16) => Prim::F16,
        (true, 32) => Prim::F32,
        (true, _) => Prim::F64,
        (false, 1) => Prim::I1,
        (false, 16) => Prim::I16,
        (false, 32) => Prim::I32,
        (false, _) => Prim::I64,
    }
}
