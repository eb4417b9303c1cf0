//! The intrinsics that combine the components of vectors and matrices. Matrices come row by row.

use hlsl_sema::hir::Intrinsic::{self, *};
use hlsl_sema::types::Scalar;
use smallvec::smallvec;

use super::arithmetic::by_kind;
use super::components::power;
use crate::lower::Leaves;
use crate::op::Op;
use crate::{BinaryOp, Builder, Predicate, Value};

/// `None` if the intrinsic is of another kind.
pub(super) fn evaluate(
    b: &mut Builder,
    intrinsic: Intrinsic,
    scalar: Scalar,
    arguments: &[&[Value]],
) -> Option<Leaves> {
    Some(match (intrinsic, arguments) {
        (All | Any, &[x]) => {
            let truths: Leaves = x.iter().map(|&x| b.is_nonzero(x)).collect();
            smallvec![
                b.reduce(if intrinsic == All { BinaryOp::And } else { BinaryOp::Or }, &truths)
            ]
        }
        (Cross, &[x, y]) => [(1, 2), (2, 0), (0, 1)]
            .into_iter()
            .map(|(i, j)| determinant(b, &[x[i], x[j], y[i], y[j]]))
            .collect(),
        (Determinant, &[matrix]) => smallvec![determinant(b, matrix)],
        (Distance, &[x, y]) => {
            let difference = pairwise(b, x, y, Builder::minus);
            smallvec![length(b, &difference)]
        }
        (Dot, &[x, y]) => smallvec![dot(b, scalar, x, y)],
        (Dst, &[x, y]) => {
            let prim = b.prim(x[0]);
            let one = if prim.is_float() { b.float(prim, 1.0) } else { b.int(prim, 1) };
            smallvec![one, b.times(x[1], y[1]), x[2], y[3]]
        }
        (FaceForward, &[normal, incident, reference]) => {
            let facing = dot(b, scalar, incident, reference);
            let faces = b.compare_to_zero(Predicate::FOlt, facing);
            let turn = |&x: &Value| {
                let flipped = b.float_negate(x);
                b.select(faces, x, flipped)
            };
            normal.iter().map(turn).collect()
        }
        (Length, &[x]) => smallvec![length(b, x)],
        (Lit, &[&[diffuse], &[specular], &[exponent]]) => lighting(b, diffuse, specular, exponent),
        (Normalize, &[x]) => {
            let square = dot(b, scalar, x, x);
            let factor = b.apply(Op::Rsqrt, &[square]);
            scale(b, x, factor)
        }
        (Reflect, &[incident, normal]) => {
            let cosine = dot(b, scalar, incident, normal);
            let twice = b.scaled(cosine, 2.0);
            let bounce = scale(b, normal, twice);
            pairwise(b, incident, &bounce, Builder::minus)
        }
        (Refract, &[incident, normal, &[ratio]]) => refract(b, scalar, incident, normal, ratio),
        _ => return None,
    })
}

fn pairwise(
    b: &mut Builder,
    x: &[Value],
    y: &[Value],
    join: fn(&mut Builder, Value, Value) -> Value,
) -> Leaves {
    x.iter().zip(y).map(|(&x, &y)| join(b, x, y)).collect()
}

pub(super) fn scale(b: &mut Builder, vector: &[Value], factor: Value) -> Leaves {
    vector.iter().map(|&x| b.times(x, factor)).collect()
}

pub(super) fn dot(b: &mut Builder, scalar: Scalar, x: &[Value], y: &[Value]) -> Value {
    if x.len() == 1 || !scalar.is_float() || scalar == Scalar::Double {
        return sum_of_products(b, scalar, x.iter().copied().zip(y.iter().copied()));
    }
    let operands: Leaves = x.iter().chain(y).copied().collect();
    b.apply([Op::Dot2, Op::Dot3, Op::Dot4][x.len() - 2], &operands)
}

fn sum_of_products(
    b: &mut Builder,
    scalar: Scalar,
    mut pairs: impl Iterator<Item = (Value, Value)>,
) -> Value {
    let mad = by_kind(scalar, Op::FMad, Op::IMad, Op::UMad);
    let (x, y) = pairs.next().expect("a vector has components");
    let first = b.times(x, y);
    pairs.fold(first, |sum, (x, y)| b.apply(mad, &[x, y, sum]))
}

/// The product of two matrices; `inner` is the left one's columns and the right one's rows.
pub(super) fn product(
    b: &mut Builder,
    scalar: Scalar,
    left: &[Value],
    right: &[Value],
    inner: usize,
) -> Leaves {
    let columns = right.len() / inner;
    let cells = left.chunks(inner).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let cell = |(row, column): (&[Value], usize)| {
        let column = right[column..].iter().step_by(columns);
        sum_of_products(b, scalar, row.iter().copied().zip(column.copied()))
    };
    cells.map(cell).collect()
}

pub(in crate::lower) fn transpose(matrix: &[Value], columns: usize) -> Leaves {
    (0..columns).flat_map(|column| matrix[column..].iter().step_by(columns)).copied().collect()
}

/// Expands along the first row. The builder shares the minors that repeat.
fn determinant(b: &mut Builder, matrix: &[Value]) -> Value {
    let size = matrix.len().isqrt();
    if size == 1 {
        return matrix[0];
    }
    let term = |b: &mut Builder, column: usize| {
        let kept = (size..matrix.len()).filter(|cell| cell % size != column);
        let minor = determinant(b, &kept.map(|cell| matrix[cell]).collect::<Leaves>());
        b.times(matrix[column], minor)
    };
    let first = term(b, 0);
    (1..size).fold(first, |sum, column| {
        let next = term(b, column);
        if column % 2 == 0 { b.plus(sum, next) } else { b.minus(sum, next) }
    })
}

fn length(b: &mut Builder, x: &[Value]) -> Value {
    if x.len() == 1 {
        return b.apply(Op::FAbs, x);
    }
    let squares = pairwise(b, x, x, Builder::times);
    let sum = b.reduce(BinaryOp::FAdd, &squares);
    b.apply(Op::Sqrt, &[sum])
}

/// FXC multiplies out a small whole exponent, so that the base may be negative.
pub(super) fn whole_power(b: &mut Builder, bases: &[Value], exponents: &[Value]) -> Option<Leaves> {
    let exponent = b.float_value(exponents[0]).filter(|it| f64::from(*it as i32) == *it)? as i32;
    let (bits, count) = (exponent.unsigned_abs(), bases.len() as u32);
    let products = bits.checked_ilog2().map_or(0, |highest| highest + bits.count_ones() - 1);
    let allowed = if exponent < 0 { count + 1 } else { 2 * count + 1 };
    let raise = |&base: &Value| {
        let one = b.like(base, 1.0);
        let (mut square, mut product) = (base, None);
        for bit in 0..u32::BITS - bits.leading_zeros() {
            square = if bit > 0 { b.times(square, square) } else { square };
            if bits >> bit & 1 == 1 {
                product = Some(product.map_or(square, |lower| b.times(lower, square)));
            }
        }
        let product = product.unwrap_or(one);
        if exponent < 0 { b.binary(BinaryOp::FDiv, one, product) } else { product }
    };
    (products <= allowed && exponents.iter().all(|&it| it == exponents[0]))
        .then(|| bases.iter().map(raise).collect())
}

fn lighting(b: &mut Builder, diffuse: Value, specular: Value, exponent: Value) -> Leaves {
    let [zero, one] = [0.0, 1.0].map(|level| b.like(diffuse, level));
    let away = [diffuse, specular].map(|cosine| b.compare_to_zero(Predicate::FOlt, cosine));
    let is_dull = b.reduce(BinaryOp::Or, &away);
    let highlight = power(b, specular, exponent);
    smallvec![one, b.select(away[0], zero, diffuse), b.select(is_dull, zero, highlight), one]
}

fn refract(
    b: &mut Builder,
    scalar: Scalar,
    incident: &[Value],
    normal: &[Value],
    ratio: Value,
) -> Leaves {
    let cosine = dot(b, scalar, incident, normal);
    let [ratio_squared, cosine_squared] = [ratio, cosine].map(|x| b.times(x, x));
    let sine_squared = b.taken_from(1.0, cosine_squared);
    let bent_sine_squared = b.times(sine_squared, ratio_squared);
    let bent_cosine_squared = b.taken_from(1.0, bent_sine_squared);
    let passes = b.compare_to_zero(Predicate::FOge, bent_cosine_squared);
    let bent_cosine = b.apply(Op::Sqrt, &[bent_cosine_squared]);
    let projected = b.times(ratio, cosine);
    let depth = b.plus(projected, bent_cosine);
    let (along, inward) = (scale(b, incident, ratio), scale(b, normal, depth));
    let zero = b.like(ratio, 0.0);
    let bent = pairwise(b, &along, &inward, Builder::minus);
    bent.iter().map(|&x| b.select(passes, x, zero)).collect()
}
