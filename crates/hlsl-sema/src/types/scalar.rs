//! The scalar types.

/// Ordered by rank: where two meet in arithmetic, the later one is generally the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// The type of `1` until its use gives it one. Never leaves the checker.
    LiteralInt,
    /// A `min16int` that only overloading tells apart. Never leaves the checker.
    Min12Int,
    Min16Int,
    Min16UInt,
    Int16,
    UInt16,
    Int,
    UInt,
    /// `int8_t4_packed`, a `uint` in all but name.
    PackedS8,
    /// `uint8_t4_packed`, a `uint` in all but name.
    PackedU8,
    Int64,
    UInt64,
    /// The type of `1.0` until its use gives it one. Never leaves the checker.
    LiteralFloat,
    /// A `min16float` that only overloading tells apart. Never leaves the checker.
    Min10Float,
    Min16Float,
    Half,
    /// `half` without native 16-bit types: a `float` that only overloading tells apart.
    WideHalf,
    Float,
    Double,
}

impl Scalar {
    pub const ALL: [Scalar; 20] = {
        use Scalar::*;
        [
            Bool,
            LiteralInt,
            Min12Int,
            Min16Int,
            Min16UInt,
            Int16,
            UInt16,
            Int,
            UInt,
            PackedS8,
            PackedU8,
            Int64,
            UInt64,
            LiteralFloat,
            Min10Float,
            Min16Float,
            Half,
            WideHalf,
            Float,
            Double,
        ]
    };

    pub fn is_float(self) -> bool {
        self >= Scalar::LiteralFloat
    }

    /// Not true of `bool`.
    pub fn is_integer(self) -> bool {
        self != Scalar::Bool && !self.is_float()
    }

    pub fn is_signed_integer(self) -> bool {
        use Scalar::*;
        matches!(self, LiteralInt | Min12Int | Min16Int | Int16 | Int | Int64)
    }

    pub fn is_unsigned_integer(self) -> bool {
        self.is_integer() && !self.is_signed_integer()
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    pub fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16UInt | Min10Float | Min16Float)
    }

    /// What a literal type becomes when nothing else decides.
    pub fn by_default(self) -> Self {
        match self {
            Scalar::LiteralInt => Scalar::Int,
            Scalar::LiteralFloat => Scalar::Float,
            other => other,
        }
    }

    /// What a minimum-precision type is once overloads have been chosen.
    pub(crate) fn implemented(self, native_16bit: bool) -> Self {
        use Scalar::*;
        match (self, native_16bit) {
            (Min10Float | Min16Float, true) => Half,
            (Min12Int | Min16Int, true) => Int16,
            (Min16UInt, true) => UInt16,
            (Min10Float, false) => Min16Float,
            (Min12Int, false) => Min16Int,
            _ => self,
        }
    }

    /// The unsigned integer of the same width.
    pub fn to_unsigned(self) -> Self {
        use Scalar::*;
        match self {
            Min12Int | Min16Int => Min16UInt,
            Int16 => UInt16,
            Int | LiteralInt => UInt,
            Int64 => UInt64,
            other => other,
        }
    }

    /// The type in which two operands meet. Unlike in C, an unsigned operand makes an integer
    /// result unsigned even if it is the narrower one.
    pub fn combine(self, other: Self) -> Self {
        use Scalar::*;
        match (self.min(other), self.max(other)) {
            (low, high) if low == high => low,
            (Bool, LiteralInt) => Int,
            (LiteralInt, high) => high,
            (low, LiteralFloat | WideHalf) if !low.is_float() && low != Bool => Float,
            (Bool, LiteralFloat) => Float,
            (Min10Float | Min16Float, WideHalf) => Float,
            (_, PackedS8 | PackedU8) => UInt,
            (low, high) if low.is_unsigned_integer() => high.to_unsigned(),
            (_, high) => high,
        }
    }

    /// The width of a value in a register.
    pub fn bits(self) -> u32 {
        use Scalar::*;
        match self {
            Bool => 1,
            Min12Int | Min16Int | Min16UInt | Int16 | UInt16 | Min10Float | Min16Float | Half => 16,
            Int | UInt | PackedS8 | PackedU8 | WideHalf | Float => 32,
            LiteralInt | Int64 | UInt64 | LiteralFloat | Double => 64,
        }
    }

    /// The bytes of a value in a buffer, where `bool` and the minimum-precision types take four.
    pub fn size(self) -> u32 {
        if self == Scalar::Bool || self.is_min_precision() { 4 } else { self.bits() / 8 }
    }

    pub fn name(self) -> &'static str {
        use Scalar::*;
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            Min12Int => "min12int",
            Min16Int => "min16int",
            Min16UInt => "min16uint",
            Int16 => "int16_t",
            UInt16 => "uint16_t",
            Int => "int",
            UInt => "uint",
            PackedS8 => "int8_t4_packed",
            PackedU8 => "uint8_t4_packed",
            Int64 => "int64_t",
            UInt64 => "uint64_t",
            LiteralFloat => "literal float",
            Min10Float => "min10float",
            Min16Float => "min16float",
            Half | WideHalf => "half",
            Float => "float",
            Double => "double",
        }
    }
}
