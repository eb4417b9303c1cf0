//! Expressions of a given type.

use fastrand::Rng;

use super::place::Access;
use super::types::{Numeric, Scalar, Shape, Type};
use super::value::{Range, Value};
use super::{Cut, Direction, Function, Generator, one_in, pick};

impl Generator<'_> {
    /// Has exactly the type asked for.
    pub(super) fn value(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let (mut random, cut) = self.piece(random.u64(..));
        let random = &mut random;
        let choice = match cut {
            Some(Cut::Remove) => 0,
            Some(Cut::Flatten) => 1,
            None => random.u32(..if depth == 0 { 5 } else { 24 }),
        };
        let below = depth.saturating_sub(1);
        match choice {
            0 if ty.1 == Shape::Single => Value::literal(random, ty.0),
            0 => Value::literal(random, ty.0).cast(ty),
            1..8 => {
                let read = self.read(random, ty, depth);
                converted(random, read, ty)
            }
            8 | 9 => {
                let source = Numeric(self.scalar(random), ty.1);
                let source = self.value(random, source, below);
                converted(random, source, ty)
            }
            10 | 11 if ty.1 != Shape::Single => self.construct(random, ty, below),
            10 => {
                let from = Shape::random(random);
                let whole =
                    self.value(random, Numeric(ty.0, from), below).cast(Numeric(ty.0, from));
                whole.postfix(&self.components(random, from, 1, false, below), ty.1)
            }
            11..14 => self.pure_call(random, ty, below),
            14 => self.traced(random, ty, below),
            15 | 16 => self.choice(random, ty, below),
            _ => self.operation(random, ty, below),
        }
    }

    /// Within `limit`, unless it is unsigned and so may wrap.
    pub(super) fn within(
        &mut self,
        random: &mut Rng,
        ty: Numeric,
        limit: Range,
        depth: u32,
    ) -> Value {
        self.value(random, ty, depth).convertible(&mut random.fork(), ty.0, limit)
    }

    /// Converts to `ty` where the language does so by itself.
    pub(super) fn implicit(
        &mut self,
        random: &mut Rng,
        ty: Numeric,
        limit: Range,
        depth: u32,
    ) -> Value {
        let (scalar, is_mixed) = (self.scalar(random), one_in(random, 4));
        let shape = match (ty.1, random.u32(..10)) {
            (_, 0) => Shape::Single,
            (Shape::Vector(length @ ..4), 1) => Shape::Vector(length + 1),
            (shape, _) => shape,
        };
        let source = Numeric(if is_mixed { scalar } else { ty.0 }, shape);
        self.value(random, source, depth).convertible(&mut random.fork(), ty.0, limit)
    }

    /// What can be assigned to a variable of the type. `None` if only a list in braces can be.
    pub(super) fn assignable(&mut self, random: &mut Rng, ty: &Type, depth: u32) -> Option<String> {
        let random = &mut random.fork();
        if let Type::Numeric(ty) = ty {
            return Some(self.implicit(random, *ty, Range::STORED, depth).text);
        }
        if one_in(random, 3)
            && let Some(call) = self.call_for(random, depth, &|result| result == ty)
        {
            return Some(call.0);
        }
        Some(self.place(random, Access::Copy, depth, &|each| each == ty)?.text)
    }

    /// As [`Self::assignable`], with one number for all the fields if there is nothing else.
    pub(super) fn argument(&mut self, random: &mut Rng, ty: &Type, depth: u32) -> String {
        let filler = random.u32(..10);
        self.assignable(random, ty, depth)
            .unwrap_or_else(|| format!("({}){filler}", ty.declare("")))
    }

    pub(super) fn initializer(&mut self, random: &mut Rng, ty: &Type, depth: u32) -> String {
        let (mut random, cut) = self.piece(random.u64(..));
        let random = &mut random;
        if cut.is_some() {
            return format!("({})1", ty.declare(""));
        }
        if matches!(ty, Type::Numeric(_)) || one_in(random, 3) {
            return self.argument(random, ty, depth);
        }
        let item = |(_, ty): (String, Numeric)| {
            let depth = if one_in(random, 4) { depth.min(1) } else { 0 };
            self.within(random, ty, Range::STORED, depth).text
        };
        format!("{{ {} }}", ty.leaves("").into_iter().map(item).collect::<Vec<_>>().join(", "))
    }

    fn construct(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let (mut parts, mut left) = (Vec::new(), ty.1.count());
        while left > 0 {
            let length = random.u32(1..=left.min(4));
            let scalar = if one_in(random, 4) { self.scalar(random) } else { ty.0 };
            let depth = if parts.len() < 2 { depth } else { 0 };
            let part = self.value(random, Numeric(scalar, Shape::of_length(length)), depth);
            parts.push(part.convertible(&mut random.fork(), ty.0, Range::TERM));
            left -= length;
        }
        let range = parts.iter().fold(Range::UNIT, |range, part| range.union(part.range));
        Value::call(&ty.to_string(), &parts.iter().collect::<Vec<_>>(), ty, range)
    }

    /// Shows in the result whether it was evaluated, and which overload was chosen.
    pub(super) fn traced(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let value = self.value(random, ty, depth);
        if ty.1 != Shape::Single || ty.0.is_wide() || self.is_repeatable {
            return value;
        }
        let weight = Value::number(Scalar::UInt, random.u16(..).into());
        Value::call("traced", &[&value.cast(ty), &weight], ty, value.range)
    }

    /// What `?:`, `&&` or `||` tests first. In HLSL 2018 every operand is evaluated, but DXC skips
    /// some whenever its front end happens to know this one, so there it is never a constant.
    pub(super) fn decider(&mut self, random: &mut Rng, shape: Shape, depth: u32) -> Value {
        let value = self.value(random, Numeric(Scalar::Bool, shape), depth);
        let never = Value::stored("(lane > 99)", Numeric(Scalar::Bool, Shape::Single));
        if self.is_2021 { value } else { value.binary("!=", &never, value.ty, Range::UNIT) }
    }

    fn choice(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let shape = if random.bool() { ty.1 } else { Shape::Single };
        let condition = self.decider(random, shape, depth);
        let [yes, no] = [(); 2].map(|()| match one_in(random, 3) {
            true => self.traced(random, ty, depth),
            false => self.value(random, ty, depth),
        });
        if self.is_2021 && shape != Shape::Single {
            return Value::call("select", &[&condition, &yes, &no], ty, yes.range.union(no.range));
        }
        condition.conditional([&yes, &no], ty)
    }

    fn pure_call(&mut self, random: &mut Rng, ty: Numeric, depth: u32) -> Value {
        let is_numeric = |result: &Type| matches!(result, Type::Numeric(_));
        let Some((text, Type::Numeric(result))) = self.call_for(random, depth, &is_numeric) else {
            return self.operation(random, ty, depth);
        };
        let mut value = Value::stored(text, result);
        if result.1 != ty.1 && result.1 != Shape::Single {
            value = value.postfix(&self.components(random, result.1, 1, false, 0), Shape::Single);
        }
        converted(random, value, ty)
    }

    /// A call of a pure function whose result `accepts` takes, and the type of that.
    fn call_for(
        &mut self,
        random: &mut Rng,
        depth: u32,
        accepts: &dyn Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        let is_fit = |each: &&Function| each.is_pure && each.result.as_ref().is_some_and(accepts);
        let function = pick(random, self.functions.iter().filter(is_fit), |each| each.seed);
        let function = function.filter(|_| depth > 0 && !self.is_repeatable)?.clone();
        Some((self.call(random, &function, depth - 1)?, function.result?))
    }

    /// `None` if no variable will do for an argument that needs one.
    pub(super) fn call(
        &mut self,
        random: &mut Rng,
        function: &Function,
        depth: u32,
    ) -> Option<String> {
        let random = &mut random.fork();
        let mut callee = function.name.clone();
        if let Some(owner) = &function.owner {
            let access = if function.is_pure { Access::Write } else { Access::Lend };
            callee = self.place(random, access, depth, &|ty| ty == owner)?.text + "." + &callee;
        }
        let mut arguments = Vec::new();
        let last_lent = function.parameters.iter().rposition(|each| each.0 != Direction::In);
        for (at, (direction, ty)) in function.parameters.iter().enumerate() {
            arguments.push(match direction {
                Direction::In => self.argument(random, ty, depth),
                _ => self.lent(random, ty, Some(at) == last_lent, depth)?,
            });
        }
        Some(format!("{callee}({})", arguments.join(", ")))
    }

    /// A place for an `out` or `inout` parameter, at times a swizzle or of another scalar type.
    /// Only the last is a swizzle: DXC writes those back after the others, not from left to right.
    fn lent(&mut self, random: &mut Rng, ty: &Type, is_last: bool, depth: u32) -> Option<String> {
        use Scalar::{Bool, Float, Int};
        let random = &mut random.fork();
        let Type::Numeric(Numeric(scalar, shape)) = *ty else {
            return Some(self.place(random, Access::Lend, depth, &|each| each == ty)?.text);
        };
        let is_mixed = one_in(random, 3);
        let accepts = |each: &Type| {
            let Type::Numeric(Numeric(own, from)) = *each else { return false };
            let keeps_range =
                matches!((own, scalar), (Bool, _) | (_, Bool) | (Int, Float) | (Float, Int));
            let is_part =
                is_last && !matches!(shape, Shape::Matrix(..)) && from.count() > shape.count();
            (own == scalar || is_mixed && keeps_range) && (from == shape || is_part)
        };
        let place = self.place(random, Access::Lend, depth, &accepts)?;
        Some(match place.ty {
            Type::Numeric(Numeric(_, from)) if from != shape => {
                place.text + &self.components(random, from, shape.count(), true, depth)
            }
            _ => place.text,
        })
    }
}

/// With a cast if it needs one.
fn converted(random: &mut Rng, value: Value, ty: Numeric) -> Value {
    if value.ty == ty {
        return value;
    }
    // Narrowing a signed number is well defined only if it fits.
    let limit = if value.ty.0 == Scalar::Int64 { Range::TERM } else { Range::ANY };
    value.convertible(random, ty.0, limit).cast(ty)
}
