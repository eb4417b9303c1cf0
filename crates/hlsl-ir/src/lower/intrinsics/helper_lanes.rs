//! `discard`, and the helper lanes that it leaves. Before shader model 6.6 no operation tells a
//! helper, so a pixel shader that asks keeps a note of its own discards.

use hlsl_sema::Stage;

use crate::lower::Lowerer;
use crate::op::{Op, Prim};
use crate::{BinaryOp, Predicate, Space, Value};

impl Lowerer<'_> {
    /// Comes before an entry point's code.
    pub(in crate::lower) fn start_noting_discards(&mut self) {
        if self.lessons.notes_discards && self.stage == Stage::Pixel {
            let variable = self.add_array(Space::Local, Prim::I1, 1);
            let (note, no) = (self.address_of(variable), self.b.bool(false));
            self.store_scalar(note, no);
            self.state.discarded = Some(note);
        }
    }

    pub(in crate::lower) fn discard(&mut self) {
        let always = self.b.bool(true);
        self.discard_if(always);
    }

    pub(super) fn discard_if(&mut self, condition: Value) {
        if let Some(note) = self.state.discarded {
            let by_now = self.or_discarded(condition, note);
            self.store_scalar(note, by_now);
        }
        self.b.op(Op::Discard, None, &[condition]);
    }

    pub(super) fn is_helper_lane(&mut self) -> Value {
        let has_quads = Op::DerivFineX.info().stages.contains(self.stage);
        if has_quads && self.model.minor >= 6 || self.stage == Stage::Library {
            return self.b.op(Op::IsHelperLane, Prim::I1, &[]);
        }
        if self.stage != Stage::Pixel {
            return self.b.bool(false);
        }
        self.lessons.is_new |= !std::mem::replace(&mut self.lessons.notes_discards, true);
        let coverage = self.b.op(Op::Coverage, Prim::I32, &[]);
        let is_outside = self.b.compare_to_zero(Predicate::Eq, coverage);
        self.state.discarded.map_or(is_outside, |note| self.or_discarded(is_outside, note))
    }

    fn or_discarded(&mut self, condition: Value, note: Value) -> Value {
        let before = self.load_scalar(note, Prim::I1);
        self.b.binary(BinaryOp::Or, before, condition)
    }
}
