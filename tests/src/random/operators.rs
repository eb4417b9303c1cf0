//! Operators and intrinsics whose results are exact.

use fastrand::Rng;

use super::types::{Numeric, Scalar, Shape};
use super::value::{Range, Value};
use super::{Generator, one_in, one_of};

impl Generator<'_> {
    pub(super) fn operation(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        match (ty.0, random.u32(..10)) {
            (Scalar::Bool, 0..6) => self.comparison(random, ty, depth),
            (Scalar::Bool, _) => self.logic(random, ty, depth),
            (_, 0..4) => self.arithmetic(random, ty, depth),
            (_, 4 | 5) => self.common_intrinsic(random, ty, depth),
            (Scalar::Float, _) => self.float_intrinsic(random, ty, depth),
            (Scalar::Double, _) => self.arithmetic(random, ty, depth),
            (_, 6) => self.division(random, ty, depth),
            _ => self.bits(random, ty, depth),
        }
    }

    /// Two operands that the usual arithmetic conversions bring to `ty`.
    fn pair(&mut self, random: &mut Rng, ty: Numeric, limit: Range, depth: u32) -> [Value; 2] {
        let scalar = Some(self.scalar(random)).filter(|&each| one_in(random, 3) && each < ty.0);
        let shape = if one_in(random, 4) { Shape::Single } else { ty.1 };
        let other = self.value(random, Numeric(scalar.unwrap_or(ty.0), shape), depth);
        let other = other.convertible(&mut random.fork(), ty.0, limit);
        let mut pair = [self.within(random, ty, limit, depth), other];
        random.shuffle(&mut pair);
        pair
    }

    fn arithmetic(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let operator = one_of(random, &["+", "+", "-", "*"]);
        let limit = if operator == "*" { Range::FACTOR } else { Range::TERM };
        let [left, right] = self.pair(random, ty, limit, depth);
        let combine = if operator == "*" { Range::product } else { Range::sum };
        left.binary(operator, &right, ty, combine(left.range, right.range))
    }

    fn division(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let (operator, is_variable) = (one_of(random, &["/", "%"]), random.bool());
        let limit = if is_variable { Range::TERM } else { Range::ANY };
        let dividend = self.within(random, ty, limit, depth);
        let divisor = match is_variable {
            true => self.value(random, ty, depth).binary("|", &Value::number(ty.0, 1.0), ty, limit),
            false => Value::number(ty.0, one_of(random, &[1.0, 2.0, 3.0, 4.0, 7.0, 16.0])),
        };
        dividend.binary(operator, &divisor, ty, dividend.range)
    }

    fn bits(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        match one_of(random, &["&", "|", "^", "^", "<<", ">>", "~", "count"]) {
            "count" if ty.0 == Scalar::UInt && !matches!(ty.1, Shape::Matrix(..)) => {
                let name =
                    one_of(random, &["countbits", "reversebits", "firstbitlow", "firstbithigh"]);
                Value::call(name, &[&self.value(random, ty, depth)], ty, Range::INTEGER)
            }
            "~" | "count" => {
                let operand = self.within(random, ty, Range::ANY, depth);
                operand.unary("~", ty, operand.range.sum(Range::UNIT))
            }
            operator @ ("<<" | ">>") => {
                // The count is taken modulo the width, which a bare literal would not have.
                let value = self.within(random, ty, Range::ANY, depth).cast(ty);
                let mut count = self.value(random, ty, depth);
                // DXC forgets that for matrices.
                if matches!(ty.1, Shape::Matrix(..)) {
                    count = count.binary("&", &Value::number(ty.0, 31.0), ty, Range::INTEGER);
                }
                let range = if operator == "<<" { Range::INTEGER } else { value.range };
                value.binary(operator, &count, ty, range)
            }
            operator => {
                let [left, right] = self.pair(random, ty, Range::ANY, depth);
                left.binary(operator, &right, ty, left.range.sum(right.range))
            }
        }
    }

    fn comparison(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let compared = Numeric(self.scalar(random).max(Scalar::Int), ty.1);
        let [left, right] = self.pair(random, compared, Range::ANY, depth);
        let operator = one_of(random, &["<", "<=", ">", ">=", "<", ">", "==", "!="]);
        left.binary(operator, &right, ty, Range::UNIT)
    }

    fn logic(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        match one_of(random, &["&&", "&&", "||", "||", "!", "any", "all"]) {
            name @ ("any" | "all") if ty.1 == Shape::Single => {
                let operand = self.numeric(random);
                let operand = self.value(random, operand, depth).cast(operand);
                Value::call(name, &[&operand], ty, Range::UNIT)
            }
            operator @ ("&&" | "||") => {
                let left = self.decider(random, ty.1, depth);
                let right = self.traced(random, ty, depth);
                if self.is_2021 && ty.1 != Shape::Single {
                    let name = if operator == "&&" { "and" } else { "or" };
                    return Value::call(name, &[&left, &right], ty, Range::UNIT);
                }
                left.binary(operator, &right, ty, Range::UNIT)
            }
            _ => {
                let operand = Numeric(self.scalar(random), ty.1);
                self.value(random, operand, depth).unary("!", ty, Range::UNIT)
            }
        }
    }

    fn common_intrinsic(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let Numeric(scalar, shape) = ty;
        let (name, inner) = (random.u32(..8), random.u32(2..=3));
        let mut operand = |shape, limit| self.within(random, Numeric(scalar, shape), limit, depth);
        let (name, shapes) = match (name, shape) {
            (0 | 1, _) => {
                let [a, b] = [shape; 2].map(|shape| operand(shape, Range::ANY));
                let name = if name == 0 { "min" } else { "max" };
                return Value::call(name, &[&a, &b], ty, a.range.union(b.range));
            }
            (2, _) => {
                let [a, b, c] = [shape; 3].map(|shape| operand(shape, Range::FACTOR));
                return Value::call(
                    "mad",
                    &[&a, &b, &c],
                    ty,
                    a.range.product(b.range).sum(c.range),
                );
            }
            (3, Shape::Matrix(rows, columns)) => {
                let matrix = operand(Shape::Matrix(columns, rows), Range::ANY);
                return Value::call("transpose", &[&matrix], ty, matrix.range);
            }
            (4, Shape::Single) if !scalar.is_wide() => ("dot", [Shape::Vector(inner); 2]),
            (4, Shape::Vector(length)) => {
                ("mul", [Shape::Vector(inner), Shape::Matrix(inner, length)])
            }
            (5, Shape::Vector(length)) => {
                ("mul", [Shape::Matrix(length, inner), Shape::Vector(inner)])
            }
            (4, Shape::Matrix(rows, columns)) => {
                ("mul", [Shape::Matrix(rows, inner), Shape::Matrix(inner, columns)])
            }
            _ => {
                let value = operand(shape, Range::TERM);
                return match name {
                    6 if !scalar.is_unsigned() => Value::call("abs", &[&value], ty, value.range),
                    _ => value.unary("-", ty, value.range),
                };
            }
        };
        let [a, b] = shapes.map(|shape| operand(shape, Range::FACTOR));
        Value::call(name, &[&a, &b], ty, a.range.product(b.range).times(inner))
    }

    fn float_intrinsic(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let names = [
            "floor", "ceil", "trunc", "round", "frac", "saturate", "sign", "step", "lerp", "cross",
            "/",
        ];
        let name = one_of(random, &names);
        let mut operand = |limit| self.within(random, ty, limit, depth).cast(ty);
        let a = operand(if matches!(name, "lerp" | "cross") { Range::STORED } else { Range::TERM });
        match name {
            "frac" | "saturate" => Value::call(name, &[&a], ty, Range { bound: 1.0, ..a.range }),
            "sign" => Value::call(name, &[&a], ty, Range::UNIT).cast(ty),
            "step" => Value::call(name, &[&a, &operand(Range::TERM)], ty, Range::UNIT),
            "lerp" => {
                let (b, t) = (operand(Range::STORED), operand(Range::STORED));
                Value::call(
                    name,
                    &[&a, &b, &t],
                    ty,
                    a.range.union(b.range).product(t.range).times(3),
                )
            }
            "cross" if ty.1 == Shape::Vector(3) => {
                let b = operand(Range::STORED);
                Value::call(name, &[&a, &b], ty, a.range.product(b.range).times(2))
            }
            "cross" | "/" => {
                let range = Range { fraction: a.range.fraction + 1, ..a.range };
                a.binary("/", &Value::number(ty.0, 2.0), ty, range)
            }
            _ => Value::call(name, &[&a], ty, Range { bound: a.range.bound.ceil(), fraction: 0 }),
        }
    }
}
