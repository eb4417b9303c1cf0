//! Types, and what registers and memory hold.

use std::rc::Rc;

use half::f16;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Void,
    Int(u32),
    Float(u32),
    Pointer(Rc<Type>),
    /// An array or a vector.
    Sequence(usize, Rc<Type>),
    Struct(Rc<[Type]>),
}

impl Type {
    /// How many cells of memory it takes: one for each scalar.
    pub fn cells(&self) -> usize {
        match self {
            Self::Sequence(length, element) => length * element.cells(),
            Self::Struct(fields) => fields.iter().map(Self::cells).sum(),
            _ => 1,
        }
    }

    /// The first cell and the type of an element or field.
    pub fn part(&self, index: i64) -> (i64, &Type) {
        match self {
            Self::Sequence(_, element) | Self::Pointer(element) => {
                (index.wrapping_mul(element.cells() as i64), element)
            }
            Self::Struct(fields) => {
                let (before, rest) = fields.split_at(index as usize);
                (before.iter().map(Self::cells).sum::<usize>() as i64, &rest[0])
            }
            _ => (0, self),
        }
    }

    pub fn bits(&self) -> u32 {
        match *self {
            Self::Int(bits) | Self::Float(bits) => bits,
            _ => 32,
        }
    }

    /// A value whose scalars come from `leaf`, in order.
    pub fn build(&self, leaf: &mut impl FnMut(&Type) -> Value) -> Value {
        match self {
            Self::Sequence(length, element) => (0..*length).map(|_| element.build(leaf)).collect(),
            Self::Struct(fields) => fields.iter().map(|field| field.build(leaf)).collect(),
            _ => leaf(self),
        }
    }

    /// The scalar with these bits.
    pub fn with_bits(&self, bits: u64) -> Value {
        match self {
            Self::Float(16) => Value::Float(f16::from_bits(bits as u16).to_f64(), 16),
            Self::Float(32) => Value::Float(f32::from_bits(bits as u32).into(), 32),
            Self::Float(_) => Value::Float(f64::from_bits(bits), 64),
            _ => Value::Int(bits & u64::MAX >> (64 - self.bits()), self.bits()),
        }
    }

    /// The nearest floating-point number.
    pub fn rounded(&self, x: f64) -> Value {
        self.with_bits(Value::Float(x, self.bits()).bits())
    }

    /// What memory that holds `value` gives when it is read as this type.
    pub fn reinterpret(&self, value: &Value) -> Value {
        match (self, value) {
            // A minimum-precision texel may be read at either width.
            (Self::Float(_), &Value::Float(x, _)) => self.rounded(x),
            (Self::Int(_) | Self::Float(_), Value::Int(..) | Value::Float(..)) => {
                self.with_bits(value.bits())
            }
            _ => value.clone(),
        }
    }
}

/// A number carries its width in bits.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Undefined,
    Int(u64, u32),
    Float(f64, u32),
    /// An allocation and a cell in it.
    Pointer(usize, i64),
    Handle(Handle),
    Aggregate(Rc<[Value]>),
    /// An input that is made up when its use shows what it should be.
    Pending(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub identity: u64,
    /// Whether `bufferLoad` addresses it in bytes.
    pub is_raw: bool,
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(parts: I) -> Self {
        Self::Aggregate(parts.into_iter().collect())
    }
}

impl Value {
    pub fn bits(&self) -> u64 {
        match *self {
            Self::Int(bits, _) | Self::Pending(bits) => bits,
            Self::Float(x, 16) => f16::from_f64(x).to_bits().into(),
            Self::Float(x, 32) => (x as f32).to_bits().into(),
            Self::Float(x, _) => x.to_bits(),
            Self::Handle(handle) => handle.identity,
            _ => 0,
        }
    }

    pub fn signed(&self) -> i64 {
        match *self {
            Self::Int(bits, width) => (bits << (64 - width)) as i64 >> (64 - width),
            _ => 0,
        }
    }

    pub fn float(&self) -> f64 {
        if let Self::Float(x, _) = *self { x } else { 0.0 }
    }

    pub fn part(&self, index: usize) -> Value {
        match self {
            Self::Aggregate(parts) => parts.get(index).cloned().unwrap_or_default(),
            _ => Self::Undefined,
        }
    }

    pub fn leaves(&self) -> Vec<Value> {
        match self {
            Self::Aggregate(parts) => parts.iter().flat_map(Self::leaves).collect(),
            _ => vec![self.clone()],
        }
    }

    /// Fast-math lets two compilers round differently, and says nothing of NaN or infinity.
    pub fn stands_for(&self, reference: &Value) -> bool {
        const TOLERANCE: f64 = 2e-3;
        const HALF_TOLERANCE: f64 = 3e-2;
        match (self, reference) {
            (_, Self::Undefined) => true,
            (_, &Self::Float(wanted, width)) if *self != Self::Undefined => {
                let got = Type::Float(width).reinterpret(self).float();
                let tolerance = if width == 16 { HALF_TOLERANCE } else { TOLERANCE };
                !wanted.is_finite() || (got - wanted).abs() <= tolerance * wanted.abs().max(0.1)
            }
            // Raw buffers take floats as words.
            (Self::Int(_, 32) | Self::Float(_, 32), &Self::Int(bits, 32))
                if (1e-9..1e9).contains(&f32::from_bits(bits as u32).abs()) =>
            {
                self.stands_for(&Type::Float(32).with_bits(bits))
            }
            _ => *self != Self::Undefined && self.bits() == reference.bits(),
        }
    }
}
