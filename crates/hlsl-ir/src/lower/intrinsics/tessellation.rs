//! The `Process*TessFactors` intrinsics, which round factors as the tessellator will.

use hlsl_sema::hir::Intrinsic::{self, *};
use hlsl_sema::interface::Partitioning;

use crate::lower::Leaves;
use crate::op::{Op, Prim};
use crate::{BinaryOp, Builder, Cast, Predicate, Value};

/// Below this, an odd inside factor leaves no room for the transition to the edges.
const SMALLEST_WITH_INTERIOR: f64 = 3.0;

/// How inside factors are made from edge factors.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// `None` takes the mean.
    extreme: Option<Op>,
    /// How many edges go into one inside factor.
    edges: usize,
    inside_factors: usize,
}

impl Rule {
    pub(super) fn of(intrinsic: Intrinsic) -> Option<Self> {
        let (extreme, edges, inside_factors) = match intrinsic {
            Process2DQuadTessFactorsAvg => (None, 2, 2),
            Process2DQuadTessFactorsMax => (Some(Op::FMax), 2, 2),
            Process2DQuadTessFactorsMin => (Some(Op::FMin), 2, 2),
            ProcessIsolineTessFactors => (None, 1, 0),
            ProcessQuadTessFactorsAvg => (None, 4, 2),
            ProcessQuadTessFactorsMax => (Some(Op::FMax), 4, 2),
            ProcessQuadTessFactorsMin => (Some(Op::FMin), 4, 2),
            ProcessTriTessFactorsAvg => (None, 3, 1),
            ProcessTriTessFactorsMax => (Some(Op::FMax), 3, 1),
            ProcessTriTessFactorsMin => (Some(Op::FMin), 3, 1),
            _ => return None,
        };
        Some(Self { extreme, edges, inside_factors })
    }
}

/// An inside factor, before and after rounding.
#[derive(Clone, Copy)]
struct Factor {
    clamped: Value,
    rounded: Value,
}

pub(super) struct Tessellator<'a> {
    pub b: &'a mut Builder,
    pub partitioning: Partitioning,
}

impl Tessellator<'_> {
    /// The contents of each of the `out` parameters, given the two `in` parameters.
    pub(super) fn process(&mut self, rule: Rule, edges: &[Value], scales: &[Value]) -> Vec<Leaves> {
        if rule.inside_factors == 0 {
            return vec![self.rounded(edges), self.rounded(scales)];
        }
        let rounded_edges = self.rounded(edges);
        let edges: Leaves = edges.iter().map(|&raw| self.b.bounded(Op::FMax, raw, 1.0)).collect();
        let axes = edges.chunks(rule.edges).zip(scales);
        let mut inside: Vec<_> =
            axes.map(|(edges, &scale)| self.inside(rule, edges, scale)).collect();
        if let ([u, v], Partitioning::FractionalOdd) = (&mut inside[..], self.partitioning) {
            self.balance(u, v);
        }
        inside.resize(rule.inside_factors, inside[0]);
        let (rounded, clamped) =
            inside.iter().map(|factor| (factor.rounded, factor.clamped)).unzip();
        vec![rounded_edges, rounded, clamped]
    }

    fn rounded(&mut self, factors: &[Value]) -> Leaves {
        factors.iter().map(|&raw| self.factor(raw).rounded).collect()
    }

    fn factor(&mut self, raw: Value) -> Factor {
        let (least, greatest) = match self.partitioning {
            Partitioning::Integer | Partitioning::Pow2 => (1.0, 64.0),
            Partitioning::FractionalOdd => (1.0, 63.0),
            Partitioning::FractionalEven => (2.0, 64.0),
        };
        let clamped = self.clamp(raw, least, greatest);
        let rounded = match self.partitioning {
            Partitioning::Integer => self.b.apply(Op::RoundUp, &[clamped]),
            Partitioning::Pow2 => self.next_power_of_two(clamped),
            Partitioning::FractionalOdd | Partitioning::FractionalEven => clamped,
        };
        Factor { clamped, rounded }
    }

    fn clamp(&mut self, x: Value, least: f64, greatest: f64) -> Value {
        let raised = self.b.bounded(Op::FMax, x, least);
        self.b.bounded(Op::FMin, raised, greatest)
    }

    /// Any bit in the fraction carries into the exponent.
    fn next_power_of_two(&mut self, x: Value) -> Value {
        const FRACTION: u64 = 0x007f_ffff;
        let bits = self.b.cast(Cast::Bitcast, x, Prim::I32);
        let carried = self.b.with_constant(BinaryOp::Add, bits, FRACTION);
        let exponent = self.b.with_constant(BinaryOp::And, carried, !FRACTION);
        self.b.cast(Cast::Bitcast, exponent, Prim::F32)
    }

    fn combine(&mut self, extreme: Option<Op>, edges: &[Value]) -> Value {
        let Some(op) = extreme else {
            let sum = self.b.reduce(BinaryOp::FAdd, edges);
            return self.b.scaled(sum, 1.0 / edges.len() as f64);
        };
        edges[1..].iter().fold(edges[0], |so_far, &edge| self.b.apply(op, &[so_far, edge]))
    }

    fn inside(&mut self, rule: Rule, edges: &[Value], scale: Value) -> Factor {
        let (combined, scale) = (self.combine(rule.extreme, edges), self.clamp(scale, 0.0, 1.0));
        let scaled = self.b.times(combined, scale);
        let factor = self.factor(scaled);
        if self.partitioning != Partitioning::FractionalOdd {
            return factor;
        }
        let unscaled = self.combine(rule.extreme.filter(|&op| op == Op::FMax), edges);
        let fallback = self.factor(unscaled).clamped;
        self.unless_small(factor, fallback)
    }

    /// A small axis follows the other one.
    fn balance(&mut self, u: &mut Factor, v: &mut Factor) {
        let greater = self.b.apply(Op::FMax, &[u.clamped, v.clamped]);
        (*u, *v) = (self.unless_small(*u, greater), self.unless_small(*v, greater));
    }

    /// Only for odd fractional partitioning, which does not round.
    fn unless_small(&mut self, factor: Factor, fallback: Value) -> Factor {
        let limit = self.b.like(fallback, SMALLEST_WITH_INTERIOR);
        let fallback = self.b.apply(Op::FMin, &[fallback, limit]);
        let is_small = self.b.compare(Predicate::FOlt, factor.clamped, limit);
        let clamped = self.b.select(is_small, fallback, factor.clamped);
        Factor { clamped, rounded: clamped }
    }
}
