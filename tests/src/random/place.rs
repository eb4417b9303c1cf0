//! Parts of variables, to read and to write.

use fastrand::Rng;

use super::types::{Numeric, Scalar, Shape, Type};
use super::value::{Range, Value};
use super::{Generator, Storage, Variable, one_in, one_of, pick};

pub struct Place {
    pub text: String,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Of more than a scalar, vector or matrix.
    Copy,
    Write,
    /// As an `out` or `inout` argument.
    Lend,
}

impl Generator<'_> {
    /// A variable, an element or a field, of a type that `accepts` takes.
    pub(super) fn place(
        &mut self,
        random: &mut Rng,
        access: Access,
        depth: u32,
        accepts: &dyn Fn(&Type) -> bool,
    ) -> Option<Place> {
        let random = &mut random.fork();
        let is_writing = matches!(access, Access::Write | Access::Lend);
        let first = if is_writing && self.context.is_pure { self.context.first_local } else { 0 };
        let is_usable = |variable: &&Variable| {
            let is_allowed = match (variable.storage, access) {
                (Storage::Constant, _) => !is_writing,
                (Storage::ConstantBuffer, _) => access == Access::Read,
                (Storage::Memory, Access::Lend) => false,
                _ => is_writing || !self.is_repeatable,
            };
            is_allowed && variable.ty.holds(accepts)
        };
        let candidates = self.variables[first..].iter().filter(is_usable);
        let variable = pick(random, candidates, |variable| variable.seed)?;
        let mut place = Place { text: variable.name.clone(), ty: variable.ty.clone() };
        loop {
            let may_stop = accepts(&place.ty) && one_in(random, 3);
            let (suffix, ty) = match place.ty.clone() {
                Type::Array(element, length) if !may_stop && element.holds(accepts) => {
                    (self.index(random, length, depth), *element)
                }
                Type::Struct(definition) if !may_stop => {
                    let fields = definition.fields.iter().filter(|field| field.ty.holds(accepts));
                    let Some(field) = pick(random, fields, |field| field.seed) else { break };
                    (format!(".{}", field.name), field.ty.clone())
                }
                _ => break,
            };
            place = Place { text: place.text + &suffix, ty };
        }
        Some(place)
    }

    /// A subscript that lies within `length`.
    fn index(&mut self, random: &mut Rng, length: u32, depth: u32) -> String {
        let (fixed, (mut random, cut)) = (random.u32(..length), self.piece(random.u64(..)));
        if depth == 0 || cut.is_some() || random.bool() {
            return format!("[{fixed}]");
        }
        let ty = Numeric(Scalar::UInt, Shape::Single);
        let index = self.value(&mut random, ty, (depth - 1).min(1));
        let length = Value::number(Scalar::UInt, length.into());
        format!("[{}]", index.binary("%", &length, ty, Range::INTEGER).text)
    }

    /// What takes `length` components out of a value. For a store they are all different.
    pub(super) fn components(
        &mut self,
        random: &mut Rng,
        from: Shape,
        length: u32,
        is_store: bool,
        depth: u32,
    ) -> String {
        let random = &mut random.fork();
        let mut chosen: Vec<_> = (0..from.count()).collect();
        random.shuffle(&mut chosen);
        if !is_store {
            chosen = (0..length).map(|_| random.u32(..from.count())).collect();
        }
        let chosen = chosen.into_iter().take(length as usize);
        match from {
            Shape::Vector(count) if length == 1 && random.bool() => {
                self.index(random, count, depth)
            }
            Shape::Matrix(rows, columns) if length == columns && random.bool() => {
                self.index(random, rows, depth)
            }
            Shape::Matrix(rows, columns) if random.bool() && length <= columns => {
                let row = self.index(random, rows, depth);
                row + &self.components(random, Shape::Vector(columns), length, is_store, depth)
            }
            Shape::Matrix(_, columns) => {
                let (prefix, first) = one_of(random, &[("_m", 0), ("_", 1)]);
                let name = |at| format!("{prefix}{}{}", at / columns + first, at % columns + first);
                format!(".{}", chosen.map(name).collect::<String>())
            }
            _ => {
                let letters = one_of(random, &[b"xyzw", b"rgba"]);
                ".".chars().chain(chosen.map(|at| letters[at as usize].into())).collect()
            }
        }
    }

    /// Something to assign to, swizzles included.
    pub(super) fn target(&mut self, random: &mut Rng, only_numeric: bool) -> Option<Place> {
        let accepts = |ty: &Type| !only_numeric || matches!(ty, Type::Numeric(_));
        let random = &mut random.fork();
        let place = self.place(random, Access::Write, 2, &accepts)?;
        match place.ty {
            Type::Numeric(Numeric(scalar, shape)) if shape != Shape::Single && random.bool() => {
                let length = random.u32(1..=shape.count().min(4));
                let text = place.text + &self.components(random, shape, length, true, 2);
                Some(Place { text, ty: Type::Numeric(Numeric(scalar, Shape::of_length(length))) })
            }
            _ => Some(place),
        }
    }

    /// Numbers out of some variable, in the given shape and of whatever scalar type that has.
    pub(super) fn read(&mut self, random: &mut Rng, wanted: Numeric, depth: u32) -> Value {
        let (random, Numeric(scalar, shape)) = (&mut random.fork(), wanted);
        let is_exact = |ty: &Type| *ty == Type::Numeric(wanted);
        let is_alike = |ty: &Type| matches!(ty, Type::Numeric(each) if each.0 == scalar);
        let is_numeric = |ty: &Type| matches!(ty, Type::Numeric(_));
        let tests: [&dyn Fn(&Type) -> bool; 3] = [&is_exact, &is_alike, &is_numeric];
        let skipped = one_of(random, &[0, 0, 1, 1, 2]);
        let mut tests = tests[skipped..].iter();
        let salt = random.u64(..);
        let place = tests.find_map(|accepts| {
            self.place(&mut Rng::with_seed(salt), Access::Read, depth, accepts)
        });
        let Some(Place { text, ty: Type::Numeric(ty) }) = place else {
            return Value::literal(random, scalar).cast(wanted);
        };
        let whole = Value::stored(text, ty);
        match (ty.1, shape) {
            _ if ty.1 == shape && (shape == Shape::Single || random.bool()) => whole,
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) if a >= c && b >= d => {
                whole.cast(Numeric(ty.0, shape))
            }
            (_, Shape::Matrix(rows, columns)) => {
                let mut row = || self.components(random, ty.1, columns, false, 0);
                let rows: Vec<_> =
                    (0..rows).map(|_| whole.postfix(&row(), Shape::Vector(columns))).collect();
                let ty = Numeric(ty.0, shape);
                Value::call(&ty.to_string(), &rows.iter().collect::<Vec<_>>(), ty, whole.range)
            }
            _ => whole.postfix(&self.components(random, ty.1, shape.count(), false, depth), shape),
        }
    }
}
