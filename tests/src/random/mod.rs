//! Seeded random compute shaders whose results the language defines, run against DXC's.
//!
//! Signed and floating-point values stay small enough for all arithmetic to be exact, in any order
//! (see `value`). Expressions have no effects but to add to a counter, so their order is free.
//!
//! Each piece of a program grows from a seed of its own, and chooses among the names in scope by
//! hashing. So the shrinker can cut one piece, and the rest stays as it was and well defined.

mod compare;
#[cfg(test)]
mod differences;
mod expression;
mod operators;
mod place;
mod program;
mod shrink;
mod statement;
mod types;
mod value;

use std::collections::HashMap;

pub use compare::{Verdict, judge};
use fastrand::Rng;
pub use program::Program;
pub use shrink::shrink;
use types::{Struct, Type};

/// The threads of the one group, each with inputs of its own.
const LANES: u32 = 16;

/// What the shrinker does to the piece that grows from a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cut {
    /// Leaves it out; an expression becomes a literal.
    Remove,
    /// An expression becomes a variable, and a compound statement its body.
    Flatten,
}

type Cuts = HashMap<u64, Cut>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Constant,
    /// Constant, and never copied whole, which the translator to SPIR-V gets wrong.
    ConstantBuffer,
    Private,
    /// A thread's own element of a buffer or of group-shared memory.
    Memory,
}

#[derive(Clone)]
struct Variable {
    seed: u64,
    name: String,
    ty: Type,
    storage: Storage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
struct Function {
    seed: u64,
    name: String,
    /// The struct whose method it is.
    owner: Option<Type>,
    parameters: Vec<(Direction, Type)>,
    result: Option<Type>,
    /// It changes nothing that its caller can read, so expressions may call it.
    is_pure: bool,
}

/// Where a statement stands.
#[derive(Clone, Default)]
struct Context {
    result: Option<Type>,
    is_entry: bool,
    is_pure: bool,
    /// The first variable of the function itself.
    first_local: usize,
    can_break: bool,
    can_continue: bool,
    loops: u32,
}

struct Generator<'a> {
    cuts: &'a Cuts,
    /// The seeds of the pieces grown so far, outer ones first.
    pieces: Vec<u64>,
    is_2021: bool,
    has_64_bits: bool,
    structs: Vec<std::rc::Rc<Struct>>,
    functions: Vec<Function>,
    variables: Vec<Variable>,
    context: Context,
    /// Expressions read constants alone, so that a place can be named twice.
    is_repeatable: bool,
    names: u32,
    text: String,
    indent: usize,
}

impl Generator<'_> {
    /// Opens a piece that the shrinker may cut.
    fn piece(&mut self, seed: u64) -> (Rng, Option<Cut>) {
        self.pieces.push(seed);
        (Rng::with_seed(seed), self.cuts.get(&seed).copied())
    }

    /// Grows a piece unless it is cut.
    fn optional(&mut self, random: &mut Rng, grow: impl FnOnce(&mut Self, &mut Rng)) {
        if let (mut random, None) = self.piece(random.u64(..)) {
            grow(self, &mut random);
        }
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(["    ".repeat(self.indent).as_str(), line.as_ref(), "\n"]);
    }

    /// Writes braces, which end the variables and the context within them.
    fn scope(&mut self, head: &str, tail: &str, contents: impl FnOnce(&mut Self)) {
        let (variables, context) = (self.variables.len(), self.context.clone());
        self.line(format!("{head} {{").trim_start());
        self.indent += 1;
        contents(self);
        self.indent -= 1;
        self.line(format!("}}{tail}"));
        self.variables.truncate(variables);
        self.context = context;
    }
}

/// One of the items, and still the same one when others are taken away.
fn pick<T>(random: &mut Rng, items: impl Iterator<Item = T>, seed: fn(&T) -> u64) -> Option<T> {
    let salt = random.u64(..);
    items.max_by_key(|item| Rng::with_seed(salt ^ seed(item)).u64(..))
}

fn one_of<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn one_in(random: &mut Rng, count: u32) -> bool {
    random.u32(..count) == 0
}
