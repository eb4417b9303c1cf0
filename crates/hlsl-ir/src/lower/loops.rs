//! Lowers loops, and unrolls those that ask for it and those that are small.

use cranelift_entity::EntityRef;
use hlsl_sema::Version;
use hlsl_sema::hir::{ExprId, Loop, LoopHint};
use hlsl_syntax::{Diagnostic, Span};

use super::Lowerer;
use super::effects::{Effects, LoopSummary, Name};
use super::flow::TargetId;
use super::place::Root;
use crate::{Control, Exit, Predicate, Value};

/// How often `[unroll]` repeats a loop's body at most.
pub const MAX_UNROLLED_ITERATIONS: u32 = 1 << 16;

/// How often it does so under a condition that is not a constant, in the hope that it becomes one.
const MAX_UNDECIDED_ITERATIONS: u32 = 1 << 10;

/// How often a loop is unrolled unasked, for the sake of what DXIL takes only as a constant.
const MAX_NEEDED_ITERATIONS: u32 = 1 << 8;

/// How many instructions a loop without an attribute may unroll to. DXC's limit is the same.
const SMALL_LOOP_COST: u32 = 150;

/// Where `break` and `continue` lead.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    to_break: Option<TargetId>,
    pub to_continue: Option<TargetId>,
    /// The innermost loop of this call that is not unrolled.
    kept: Option<Kept>,
}

#[derive(Clone, Copy)]
struct Kept {
    /// That of its body.
    depth: usize,
    end: TargetId,
    next: TargetId,
}

/// Why the code is being repeated, if it is. A later one overrides an earlier one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unrolling {
    #[default]
    No,
    AsAsked,
    ByChoice,
}

/// A slot that a loop may write, and its value at the top of the loop.
struct Carried {
    slot: u32,
    value: Value,
    /// The slot's column, if the value is no phi but a constant that is taken to stay.
    assumed: Option<(Span, u32)>,
}

impl Jumps {
    pub fn enter_switch(&mut self, end: TargetId) {
        self.to_break = Some(end);
    }
}

impl Lowerer<'_> {
    pub(super) fn lower_loop(&mut self, source: &Loop) {
        let summary = self.analyzer.of_loop(source);
        let outer = (self.state.call.jumps, self.state.unrolling);
        let rolled = self.lessons.rolled.get(&source.span).copied();
        match source.hint {
            Some(LoopHint::Unroll(_)) if let Some(is_long) = rolled => {
                let message = match is_long {
                    true => format!(
                        "this loop cannot be unrolled: the limit is {MAX_UNROLLED_ITERATIONS} iterations"
                    ),
                    false => "this loop cannot be unrolled, as its end is not known when compiling"
                        .into(),
                };
                let help = "give it a bound with `[unroll(n)]`, or remove the attribute";
                let is_lenient = self.program.options.version == Version::V2016;
                let report = if is_lenient { Diagnostic::warning } else { Diagnostic::error };
                self.report(report(source.span, message).with_help(help));
                self.keep_loop(source, &summary.effects);
            }
            Some(LoopHint::Unroll(count)) => self.unroll(source, count, MAX_UNROLLED_ITERATIONS),
            _ => match self.small_trip_count(source, &summary).filter(|_| rolled.is_none()) {
                Some(trips) => self.unroll(source, None, trips),
                None => self.keep_loop(source, &summary.effects),
            },
        }
        (self.state.call.jumps, self.state.unrolling) = outer;
    }

    /// How often the loop seems to run, if that is few enough times to unroll it.
    fn small_trip_count(&mut self, source: &Loop, summary: &LoopSummary) -> Option<u32> {
        let condition = source.condition?;
        let needs_constants = summary.effects.needs_constants;
        let limit = match source.hint {
            _ if !summary.is_counted => u32::from(!source.test_first),
            _ if needs_constants => MAX_NEEDED_ITERATIONS,
            None if !self.options.unoptimized => {
                (SMALL_LOOP_COST / summary.effects.cost.max(2)).max(1)
            }
            _ => 1,
        };
        self.tentatively(|this| {
            for trips in 0..=limit {
                if source.test_first || trips > 0 {
                    let holds = this.scalar(condition);
                    if !this.b.truth(holds)? {
                        return Some(trips);
                    }
                }
                source.step.into_iter().for_each(|step| this.evaluate(step));
            }
            // Only lowering the body can tell when such a loop ends.
            (needs_constants && !summary.is_counted).then_some(MAX_NEEDED_ITERATIONS)
        })
    }

    /// As in DXC, `[unroll(count)]` ends the loop after so many iterations.
    fn unroll(&mut self, source: &Loop, count: Option<u32>, limit: u32) {
        let is_asked = matches!(source.hint, Some(LoopHint::Unroll(_)));
        let reason = if is_asked { Unrolling::AsAsked } else { Unrolling::ByChoice };
        self.state.unrolling = self.state.unrolling.max(reason);
        let patience = if is_asked { MAX_UNDECIDED_ITERATIONS } else { MAX_NEEDED_ITERATIONS / 16 };
        self.scope(|this, end| {
            let mut undecided = 0;
            for iteration in 0.. {
                let condition = source.condition.filter(|_| source.test_first || iteration > 0);
                if count == Some(iteration) {
                    let goes_on = this.tentatively(|this| {
                        let holds = this.scalar(condition?);
                        this.b.truth(holds)
                    });
                    if goes_on == Some(true) {
                        let message = format!("`[unroll({iteration})]` ends this loop early");
                        this.report(Diagnostic::warning(source.span, message).in_group("unroll"));
                    }
                    return condition.into_iter().for_each(|condition| this.evaluate(condition));
                }
                let is_certain = condition.is_none_or(|it| this.leave_unless(it, end));
                undecided += u32::from(!is_certain && count.is_none());
                this.state.statements += 1;
                if !this.b.is_reachable() || this.is_exhausted() {
                    return;
                }
                // An attempt that will be repeated need not pay for long loops.
                if this.lessons.is_new && iteration > 0 && undecided > 0 {
                    return;
                }
                if iteration >= limit || undecided > patience {
                    return this.give_up_unrolling(source.span, is_asked, undecided == 0);
                }
                this.iteration(source, end, None);
            }
        });
    }

    fn give_up_unrolling(&mut self, span: Span, is_asked: bool, is_long: bool) {
        let lessons = &mut self.lessons;
        if is_asked && lessons.varying.is_none() {
            (lessons.varying, lessons.is_new) = (Some(Default::default()), true);
        } else if !lessons.is_new || !is_asked {
            lessons.is_new |= lessons.rolled.insert(span, is_long).is_none();
        }
    }

    fn keep_loop(&mut self, source: &Loop, effects: &Effects) {
        let end = self.open_target();
        self.b.open_loop();
        let carried = self.carry(effects, source.span);
        let test = |this: &mut Self, is_due: bool| {
            if let Some(condition) = source.condition.filter(|_| is_due) {
                this.leave_unless(condition, end);
            }
        };
        test(self, source.test_first);
        self.iteration(source, end, Some(self.b.depth()));
        test(self, !source.test_first);
        for &Carried { slot, value, assumed } in &carried {
            let next = self.state.flow.slots[slot as usize];
            match (assumed, &mut self.lessons.varying) {
                (None, _) => self.b.set_repeated(value, next),
                (Some(column), Some(varying)) if next != value && self.b.is_reachable() => {
                    varying.insert((source.span, column));
                    // What failed may have done so only under the wrong assumption.
                    self.lessons.rolled.clear();
                    self.lessons.is_new = true;
                }
                _ => {}
            }
        }
        self.b.terminate(Exit::Repeat);
        let body = self.b.close_block();
        let carried = carried.iter().filter(|it| it.assumed.is_none()).map(|it| it.value).collect();
        let keep = source.hint == Some(LoopHint::Loop);
        self.close_target(Some(Control::Loop { carried, body, keep, span: source.span }));
    }

    /// Gives a phi to each slot that the loop may write.
    fn carry(&mut self, effects: &Effects, span: Span) -> Vec<Carried> {
        let (state, mut carried) = (&mut self.state, Vec::new());
        for (name, columns) in &effects.writes {
            let place = match *name {
                Name::Local(local) => state.locals[state.call.first_local + local.index()].as_ref(),
                Name::Global(global) => state.globals.get(&global),
            };
            let Some(&Root::Variable { column: first, .. }) = place.map(|place| &place.root) else {
                continue;
            };
            for column in columns.clone() {
                let column = &state.columns[(first + column) as usize];
                let may_stay = self
                    .lessons
                    .varying
                    .as_ref()
                    .is_some_and(|it| !it.contains(&(span, column.origin)));
                for slot in column.slots() {
                    let value = state.flow.slots[slot as usize];
                    if may_stay && self.b.bits(value).is_some() {
                        carried.push(Carried { slot, value, assumed: Some(column.origin) });
                    } else if !state.flow.has_changed(slot) {
                        let value = self.b.carry(value);
                        state.flow.set(slot, value);
                        carried.push(Carried { slot, value, assumed: None });
                    }
                }
            }
        }
        carried
    }

    fn iteration(&mut self, source: &Loop, end: TargetId, loop_depth: Option<usize>) {
        let outer = self.state.call.jumps.kept;
        self.scope(|this, next| {
            let kept = loop_depth.map(|depth| Kept { depth, end, next }).or(outer);
            this.state.call.jumps = Jumps { to_break: Some(end), to_continue: Some(next), kept };
            this.statements(&source.body);
        });
        if let Some(step) = source.step.filter(|_| self.b.is_reachable()) {
            self.evaluate(step);
        }
    }

    /// Tells whether the condition is a constant.
    fn leave_unless(&mut self, condition: ExprId, end: TargetId) -> bool {
        let holds = self.scalar(condition);
        self.branch(holds, None, |this, holds| {
            if !holds {
                this.leave(end, &[]);
            }
            Default::default()
        });
        self.b.truth(holds).is_some()
    }

    pub(super) fn lower_break(&mut self) {
        let Jumps { to_break, kept, .. } = self.state.call.jumps;
        let end = to_break.expect("`break` is in a loop or a switch");
        match kept {
            Some(kept) if kept.end == end => self.leave_loops(end, &[]),
            _ => self.leave(end, &[]),
        }
    }

    /// Code that ends by leaving a loop is outside the loop as a driver sees it, so its wave
    /// operations might include lanes that left in other iterations. As DXC does for `break`, we keep
    /// it inside by leaving under a condition that the driver's optimiser does not fold first.
    pub(super) fn leave_loops(&mut self, target: TargetId, results: &[Value]) {
        let is_at_risk = |Kept { depth, next, .. }| match self.has_jumps(next) {
            true => self.b.has_wave_operation(depth),
            false => self.b.depth() > depth && self.b.has_wave_operation(depth + 1),
        };
        if !self.state.call.jumps.kept.is_some_and(is_at_risk) {
            return self.leave(target, results);
        }
        let zero = self.b.u32(0);
        let opaque = self.load_from_table(&[zero], zero);
        let always = self.b.compare(Predicate::Eq, opaque, zero);
        self.if_then(always, |this| this.leave(target, results));
    }
}
