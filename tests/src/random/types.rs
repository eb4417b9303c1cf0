//! The types of random programs.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

use super::{Generator, Variable, one_in, one_of, pick};

/// In the order of the usual arithmetic conversions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    UInt,
    Int64,
    UInt64,
    Float,
    Double,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        self >= Self::Float
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::UInt | Self::UInt64)
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Int64 | Self::UInt64 | Self::Double)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Single,
    Vector(u32),
    Matrix(u32, u32),
}

impl Shape {
    pub fn of_length(length: u32) -> Self {
        if length == 1 { Self::Single } else { Self::Vector(length) }
    }

    pub fn count(self) -> u32 {
        match self {
            Self::Single => 1,
            Self::Vector(length) => length,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }

    pub fn random(random: &mut Rng) -> Self {
        match random.u32(..10) {
            0..6 => Self::Single,
            6..9 => Self::Vector(random.u32(2..=4)),
            _ => Self::Matrix(random.u32(2..=3), random.u32(2..=3)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numeric(pub Scalar, pub Shape);

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["bool", "int", "uint", "int64_t", "uint64_t", "float", "double"];
        f.write_str(names[self.0 as usize])?;
        match self.1 {
            Shape::Single => Ok(()),
            Shape::Vector(length) => write!(f, "{length}"),
            Shape::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
        }
    }
}

pub struct Struct {
    pub seed: u64,
    pub name: String,
    pub fields: Vec<Variable>,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.seed == other.seed
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Numeric(Numeric),
    Array(Box<Type>, u32),
    Struct(Rc<Struct>),
}

impl Type {
    /// With an empty name, it is what a cast takes.
    pub fn declare(&self, name: &str) -> String {
        let base = match self {
            Self::Numeric(numeric) => numeric.to_string(),
            Self::Array(element, length) => return element.declare(&format!("{name}[{length}]")),
            Self::Struct(definition) => definition.name.clone(),
        };
        format!("{base} {name}").trim_end().to_owned()
    }

    /// Whether it, an element or a field is one that `accepts` takes.
    pub fn holds(&self, accepts: &dyn Fn(&Self) -> bool) -> bool {
        accepts(self)
            || match self {
                Self::Numeric(_) => false,
                Self::Array(element, _) => element.holds(accepts),
                Self::Struct(definition) => definition.fields.iter().any(|at| at.ty.holds(accepts)),
            }
    }

    /// Each scalar, vector and matrix within a variable.
    pub fn leaves(&self, name: &str) -> Vec<(String, Numeric)> {
        match self {
            Self::Numeric(numeric) => vec![(name.into(), *numeric)],
            Self::Array(element, length) => {
                (0..*length).flat_map(|at| element.leaves(&format!("{name}[{at}]"))).collect()
            }
            Self::Struct(definition) => {
                let fields = definition.fields.iter();
                fields.flat_map(|at| at.ty.leaves(&format!("{name}.{}", at.name))).collect()
            }
        }
    }

    fn count(&self) -> u32 {
        self.leaves("").iter().map(|leaf| leaf.1.1.count()).sum()
    }
}

impl Generator<'_> {
    pub(super) fn scalar(&self, random: &mut Rng) -> Scalar {
        use Scalar::*;
        if one_in(random, 4) && self.has_64_bits {
            return one_of(random, &[Int64, UInt64, Double]);
        }
        one_of(random, &[Bool, Int, Int, UInt, UInt, UInt, Float, Float])
    }

    pub(super) fn numeric(&self, random: &mut Rng) -> Numeric {
        Numeric(self.scalar(random), Shape::random(random))
    }

    /// Any type but an array, which is what a function can return.
    pub(super) fn result_type(&self, random: &mut Rng) -> Type {
        let numeric = Type::Numeric(self.numeric(random));
        let definition = pick(random, self.structs.iter(), |definition| definition.seed);
        definition.filter(|_| one_in(random, 4)).cloned().map_or(numeric, Type::Struct)
    }

    pub(super) fn any_type(&self, random: &mut Rng) -> Type {
        const MOST_NUMBERS: u32 = 12;
        let mut ty = self.result_type(random);
        for odds in [4, 3] {
            let length = random.u32(2..=4);
            if !one_in(random, odds) || ty.count() * length > MOST_NUMBERS {
                break;
            }
            ty = Type::Array(Box::new(ty), length);
        }
        ty
    }
}
