//! What a function or a loop may read and write, known before it is lowered.

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::{EntitySet, SecondaryMap};
use hlsl_sema::Program;
use hlsl_sema::hir::{
    AtomicTarget, ExprId, ExprKind, FunctionId, GlobalId, Intrinsic, LocalId, Loop, Method,
    Modifiers, Role, Stmt, Storage,
};
use hlsl_sema::types::{Scalar, Type, TypeId};
use rustc_hash::FxHashMap;

use super::flat::Flats;

/// The guess at a loop's iterations when the code around it is sized up.
const TYPICAL_ITERATIONS: u32 = 4;

/// How deeply statements and expressions may nest once calls are inlined. Lowering recurses as
/// deeply, within [`hlsl_syntax::limits::STACK_SIZE`].
pub const MAX_INLINED_DEPTH: u32 = 4096;

/// A branch that writes more is too large for its exact size to matter.
const MAX_PHIS_COUNTED: usize = 8;

/// Each case that is fallen into nests the ones before it, but so many take the stack of one level.
const CASES_TO_A_LEVEL: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    Local(LocalId),
    Global(GlobalId),
}

#[derive(Default)]
pub(super) struct Effects {
    /// Variables, and which of their columns.
    pub writes: Vec<(Name, Range<u32>)>,
    /// The static and group-shared variables that are named, here or in what is called.
    pub globals: Vec<GlobalId>,
    /// Whether it writes a resource, waits at a barrier or the like.
    pub acts: bool,
    pub calls_imports: bool,
    /// Whether a variable gives a texel offset, or chooses among resources that are no one array.
    pub needs_constants: bool,
    /// A guess at the number of instructions.
    pub cost: u32,
    pub depth: u32,
}

#[derive(Default)]
pub(super) struct Summary {
    /// Lists only the writes to globals.
    pub effects: Effects,
    pub mutated: EntitySet<LocalId>,
    /// Declared in one case of a `switch` and used in another.
    pub between_cases: EntitySet<LocalId>,
}

pub(super) struct LoopSummary {
    /// Leaves out the locals that the loop declares.
    pub effects: Effects,
    /// Whether the step writes a variable, and the body none that the step does.
    pub is_counted: bool,
}

pub(super) struct Analyzer<'a> {
    program: &'a Program,
    flats: &'a Flats<'a>,
    functions: SecondaryMap<FunctionId, Option<Rc<Summary>>>,
    loops: FxHashMap<*const Loop, Rc<LoopSummary>>,
    /// How deep the walks are that are under way.
    depth: u32,
    /// Whether code was left out for being too deep, so that nothing can be lowered.
    pub is_too_deep: bool,
}

impl Effects {
    pub fn writes_to(&self, name: Name) -> bool {
        self.writes.iter().any(|write| write.0 == name)
    }

    fn tidy(&mut self) {
        // Callees give sorted runs, which the stable sort merges.
        self.writes.sort_by_key(|(name, columns)| (*name, columns.start, columns.end));
        self.writes.dedup();
        self.globals.sort();
        self.globals.dedup();
    }
}

impl<'a> Analyzer<'a> {
    pub fn new(program: &'a Program, flats: &'a Flats<'a>) -> Self {
        Self {
            program,
            flats,
            functions: SecondaryMap::new(),
            loops: FxHashMap::default(),
            depth: 0,
            is_too_deep: false,
        }
    }

    pub fn function(&mut self, id: FunctionId) -> Rc<Summary> {
        if let Some(summary) = &self.functions[id] {
            return summary.clone();
        }
        let function = &self.program.functions[id];
        let mut walk = Walk::new(self);
        let mut mutated = EntitySet::new();
        match &function.body {
            Some(body) => walk.statements(&body.statements),
            None => {
                (walk.effects.acts, walk.effects.calls_imports) = (true, true);
                mutated.extend((0..function.parameters.len() as u32).map(LocalId::from_u32));
            }
        }
        let Walk { mut effects, between_cases, .. } = walk;
        effects.writes.retain(|write| match write.0 {
            Name::Local(local) => {
                mutated.insert(local);
                false
            }
            Name::Global(_) => true,
        });
        effects.tidy();
        self.functions[id].insert(Rc::new(Summary { effects, mutated, between_cases })).clone()
    }

    pub fn of_loop(&mut self, source: &Loop) -> Rc<LoopSummary> {
        if let Some(summary) = self.loops.get(&std::ptr::from_ref(source)) {
            return summary.clone();
        }
        let mut walk = Walk::new(self);
        source.step.into_iter().for_each(|step| walk.expression(step));
        let stepped = walk.effects.writes.len();
        source.condition.into_iter().for_each(|condition| walk.expression(condition));
        walk.statements(&source.body);
        let Walk { mut effects, declared, .. } = walk;
        let (by_step, by_body) = effects.writes.split_at(stepped);
        let is_counted = stepped > 0 && by_step.iter().all(|a| by_body.iter().all(|b| a.0 != b.0));
        let is_inner = |name| matches!(name, Name::Local(local) if declared[local].is_some());
        effects.writes.retain(|write| !is_inner(write.0));
        effects.tidy();
        let summary = Rc::new(LoopSummary { effects, is_counted });
        self.loops.insert(source, summary.clone());
        summary
    }

    pub fn expressions(&mut self, exprs: &[ExprId]) -> Effects {
        let mut walk = Walk::new(self);
        exprs.iter().for_each(|&expr| walk.expression(expr));
        walk.effects.tidy();
        walk.effects
    }

    pub fn variable_of(&self, place: ExprId) -> Option<Name> {
        self.columns(place).map(|found| found.0)
    }

    /// The variable that a place is in, and the first column and the type of a part that holds it.
    fn columns(&self, place: ExprId) -> Option<(Name, u32, TypeId)> {
        let expr = &self.program.exprs[place];
        match expr.kind {
            ExprKind::Local(local) => Some((Name::Local(local), 0, expr.ty)),
            ExprKind::Global(global) => Some((Name::Global(global), 0, expr.ty)),
            ExprKind::Field(base, field) => {
                let (name, first, ty) = self.columns(base)?;
                let column = self.flats.of(ty).fields.get(field as usize)?.1;
                Some((name, first + column, expr.ty))
            }
            ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
                let (name, first, ty) = self.columns(base)?;
                let is_array = matches!(self.program.types[ty], Type::Array(..));
                Some((name, first, if is_array { expr.ty } else { ty }))
            }
            _ => None,
        }
    }
}

struct Walk<'w, 'a> {
    analyzer: &'w mut Analyzer<'a>,
    program: &'a Program,
    effects: Effects,
    /// The case that each local is declared in.
    declared: SecondaryMap<LocalId, Option<u32>>,
    /// Whether the walk is within each case that it has met. The first stands for no case.
    is_open: Vec<bool>,
    case: u32,
    between_cases: EntitySet<LocalId>,
    locals_named: u32,
    /// The analyzer's depth when the walk began.
    start: u32,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn new(analyzer: &'w mut Analyzer<'a>) -> Self {
        Self {
            program: analyzer.program,
            start: analyzer.depth,
            analyzer,
            effects: Effects::default(),
            declared: SecondaryMap::new(),
            is_open: vec![true],
            case: 0,
            between_cases: EntitySet::new(),
            locals_named: 0,
        }
    }

    fn spend(&mut self, cost: u32) {
        self.effects.cost = self.effects.cost.saturating_add(cost);
    }

    /// Notes that the code reaches `levels` below here, and tells whether it may.
    fn reach(&mut self, levels: u32) -> bool {
        let depth = self.analyzer.depth + levels;
        self.effects.depth = self.effects.depth.max(depth - self.start);
        self.analyzer.is_too_deep |= depth > MAX_INLINED_DEPTH;
        !self.analyzer.is_too_deep
    }

    fn nested(&mut self, levels: u32, walk: impl FnOnce(&mut Self)) {
        if self.reach(levels) {
            self.analyzer.depth += levels;
            walk(self);
            self.analyzer.depth -= levels;
        }
    }

    fn statements(&mut self, statements: &[Stmt]) {
        self.nested(1, |this| this.each_statement(statements));
    }

    fn each_statement(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match *statement {
                Stmt::Expr(expr) | Stmt::Return(Some(expr)) => self.expression(expr),
                Stmt::Declare(local, value) => {
                    self.declared[local] = Some(self.case);
                    value.into_iter().for_each(|value| self.expression(value));
                }
                Stmt::If { condition, ref then, ref otherwise, .. } => {
                    self.expression(condition);
                    let before = self.effects.writes.len();
                    self.statements(then);
                    self.statements(otherwise);
                    // What an arm writes needs a phi.
                    let written = self.effects.writes[before..].iter().take(MAX_PHIS_COUNTED);
                    self.spend(3 + written.map(|write| write.1.len().min(4) as u32).sum::<u32>());
                }
                Stmt::Loop(ref source) => {
                    let before = self.effects.cost;
                    source
                        .condition
                        .into_iter()
                        .chain(source.step)
                        .for_each(|e| self.expression(e));
                    self.statements(&source.body);
                    self.spend((self.effects.cost - before).saturating_mul(TYPICAL_ITERATIONS - 1));
                }
                Stmt::Switch { value, ref cases, .. } => {
                    self.expression(value);
                    let outer = self.case;
                    for case in cases {
                        let number = self.is_open.len();
                        self.is_open.push(true);
                        self.case = number as u32;
                        self.spend(2);
                        let levels = 1 + (cases.len() / CASES_TO_A_LEVEL) as u32;
                        self.nested(levels, |this| this.each_statement(&case.body));
                        self.is_open[number] = false;
                    }
                    self.case = outer;
                }
                Stmt::Discard(_) => self.effects.acts = true,
                Stmt::Break | Stmt::Continue | Stmt::Return(None) => {}
            }
        }
    }

    fn expression(&mut self, id: ExprId) {
        self.nested(1, |this| this.operation(id));
    }

    fn operation(&mut self, id: ExprId) {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Constant(_) => return,
            ExprKind::Local(local) => {
                self.locals_named += 1;
                if self.declared[local].is_some_and(|case| !self.is_open[case as usize]) {
                    self.between_cases.insert(local);
                    self.write(id);
                }
                return;
            }
            ExprKind::Global(global) => {
                self.spend(1);
                if !matches!(self.program.globals[global].storage, Storage::Uniform(_)) {
                    self.effects.globals.push(global);
                }
                return;
            }
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Select { .. } => {
                self.spend(self.width(expr.ty))
            }
            ExprKind::Conditional(..) => self.spend(2 + self.width(expr.ty)),
            ExprKind::Convert(source) => {
                let is_float = |ty| self.program.types.scalar(ty).map(Scalar::is_float);
                let source = self.program.exprs[source].ty;
                if is_float(source) != is_float(expr.ty) {
                    self.spend(self.width(source).min(self.width(expr.ty)));
                }
            }
            ExprKind::Index(array, index) => {
                self.spend(2);
                let (exprs, types) = (&self.program.exprs, &self.program.types);
                let is_range = types.handle(types.innermost(expr.ty)).is_some()
                    && matches!(self.analyzer.variable_of(array), Some(Name::Global(global)) if self.program.globals[global].storage != Storage::Static);
                self.effects.needs_constants |= !is_range
                    && !matches!(exprs[index].kind, ExprKind::Constant(_))
                    && self
                        .analyzer
                        .flats
                        .of(expr.ty)
                        .columns
                        .iter()
                        .any(|it| it.ty == crate::Type::Handle);
            }
            ExprKind::Element { .. } => self.spend(1 + self.width(expr.ty)),
            ExprKind::Assign { place, value } => {
                self.effects.needs_constants |= self.program.types.handle(expr.ty).is_some()
                    && matches!(
                        self.program.exprs[value].kind,
                        ExprKind::Local(_) | ExprKind::Global(_)
                    );
                if !matches!(self.analyzer.variable_of(place), Some(Name::Local(_))) {
                    self.spend(2 * self.width(expr.ty));
                }
                self.write(place);
            }
            ExprKind::Update { place, .. } => {
                self.spend(self.width(expr.ty));
                self.write(place);
            }
            ExprKind::Call(callee, ref arguments) => self.call(callee, arguments),
            ExprKind::Intrinsic(intrinsic, ref arguments) => {
                let widths = arguments.iter().map(|&it| self.width(self.program.exprs[it].ty));
                self.spend(widths.sum());
                self.effects.acts |= expr.ty == TypeId::VOID || intrinsic == Intrinsic::ReportHit;
                let outputs = outputs(intrinsic, arguments, expr.ty);
                outputs.iter().for_each(|&output| self.write(output));
            }
            ExprKind::Query(..) => self.effects.acts = true,
            ExprKind::Method(ref call) => {
                use Method::*;
                self.spend(1 + self.width(expr.ty));
                self.effects.acts |= expr.ty == TypeId::VOID
                    || matches!(call.method, IncrementCounter | DecrementCounter | Consume);
                self.expression(call.object);
                for &(role, argument) in &call.arguments {
                    let named = self.locals_named;
                    self.expression(argument);
                    match role {
                        Role::Status | Role::Dimension => self.write(argument),
                        Role::Offset if !matches!(call.method, Gather { .. } | GatherRaw) => {
                            self.effects.needs_constants |= self.locals_named != named;
                        }
                        _ => {}
                    }
                }
                return;
            }
            ExprKind::Atomic(ref atomic) => {
                self.spend(2);
                self.effects.acts = true;
                if let AtomicTarget::Place(place) = atomic.target {
                    self.write(place);
                }
                atomic.original.into_iter().for_each(|original| self.write(original));
            }
            _ => {}
        }
        expr.kind.for_each_operand(|operand| self.expression(operand));
    }

    fn width(&self, ty: TypeId) -> u32 {
        match self.program.types.shape(ty) {
            Some((rows, columns)) => u32::from(rows * columns),
            None => self.analyzer.flats.of(ty).leaves.clamp(1, u16::MAX.into()),
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[ExprId]) {
        let callee = self.analyzer.function(id);
        let effects = &mut self.effects;
        effects.writes.extend_from_slice(&callee.effects.writes);
        effects.globals.extend_from_slice(&callee.effects.globals);
        effects.acts |= callee.effects.acts;
        effects.calls_imports |= callee.effects.calls_imports;
        effects.needs_constants |= callee.effects.needs_constants;
        self.spend(callee.effects.cost);
        self.reach(callee.effects.depth);
        let function = &self.program.functions[id];
        for ((local, parameter), &argument) in (0..).zip(&function.parameters).zip(arguments) {
            let is_object = local == 0 && function.owner.is_some();
            let is_changed = !is_object || callee.mutated.contains(LocalId::from_u32(local));
            if parameter.modifiers.contains(Modifiers::OUT) && is_changed {
                self.write(argument);
            }
        }
    }

    fn write(&mut self, place: ExprId) {
        match self.analyzer.columns(place) {
            Some((name, first, ty)) => {
                let count = self.analyzer.flats.of(ty).columns.len() as u32;
                self.effects.writes.push((name, first..first + count));
            }
            None => self.effects.acts = true,
        }
    }
}

/// The arguments that an intrinsic writes to.
fn outputs(intrinsic: Intrinsic, arguments: &[ExprId], result: TypeId) -> &[ExprId] {
    use Intrinsic::*;
    match intrinsic {
        AsUint | Frexp | Modf | SinCos => &arguments[1..],
        CallShader | TraceRay => &arguments[arguments.len() - 1..],
        _ if result == TypeId::VOID && intrinsic.name().contains("TessFactors") => &arguments[2..],
        _ => &[],
    }
}
