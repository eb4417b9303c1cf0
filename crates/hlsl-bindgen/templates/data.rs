/// A type that can be copied to and from GPU memory as it is.
///
/// # Safety
///
/// It must have no hidden padding, and every pattern of bits must be a value of it.
pub unsafe trait Plain: Copy + 'static {
    /// All bytes zero.
    // SAFETY: every pattern of bits is a value.
    const ZERO: Self = unsafe { ::core::mem::zeroed() };
}

/// The bytes of a slice, to be copied into a buffer.
pub const fn bytes_of<T: Plain>(values: &[T]) -> &[u8] {
    // SAFETY: a `Plain` type has no uninitialised bytes.
    unsafe { ::core::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// The value that `bytes` start with, at any alignment. `None` if there are too few.
pub const fn read<T: Plain>(bytes: &[u8]) -> Option<T> {
    if bytes.len() < size_of::<T>() {
        return None;
    }
    // SAFETY: there are enough bytes, and every pattern of bits is a `T`.
    Some(unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        // SAFETY: it is a number.
        unsafe impl Plain for $number {}
    )*};
}
numbers!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64, Bool, Half);

// SAFETY: an array adds no padding.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Asserts a struct's size and offsets, and gives it its byte view.
macro_rules! layout {
    ($name:ident, size $size:literal $(, $field:ident at $offset:literal)*) => {
        const _: () = {
            assert!(::core::mem::size_of::<$name>() == $size);
            $(assert!(::core::mem::offset_of!($name, $field) == $offset);)*
        };

        // SAFETY: its fields are `Plain`, and every gap between them is a field too.
        unsafe impl hlsl::Plain for $name {}

        impl ::core::default::Default for $name {
            fn default() -> Self {
                hlsl::Plain::ZERO
            }
        }

        impl $name {
            /// The bytes that the shader reads.
            pub const fn as_bytes(&self) -> &[u8] {
                hlsl::bytes_of(::core::slice::from_ref(self))
            }
        }
    };
}
pub(super) use layout;

/// Bytes that the shader does not read. Comparisons ignore them.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Padding<const N: usize>([u8; N]);

// SAFETY: it is an array of bytes.
unsafe impl<const N: usize> Plain for Padding<N> {}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> ::core::fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str("..")
    }
}

/// HLSL's four-byte `bool`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bool(pub u32);

impl Bool {
    /// Stores 0 or 1.
    pub const fn new(value: bool) -> Self {
        Self(value as u32)
    }

    /// Whether it is not 0.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self::new(value)
    }
}

/// The bits of a 16-bit float.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Half(pub u16);

impl Half {
    /// Rounds to the nearest value, and a tie to the even one.
    pub const fn new(value: f32) -> Self {
        let magnitude = value.abs().to_bits();
        let rounded = match magnitude {
            // Adding a half leaves a denormal's digits, rounded, at the end of the mantissa.
            ..0x3880_0000 => (value.abs() + 0.5).to_bits() - 0.5_f32.to_bits(),
            0x3880_0000..0x4780_0000 => (magnitude - 0x3800_0000 + 0xfff + ((magnitude >> 13) & 1)) >> 13,
            0x4780_0000..=0x7f80_0000 => 0x7c00,
            _ => 0x7e00,
        };
        Self((((value.to_bits() >> 16) & 0x8000) | rounded) as u16)
    }

    /// The same value as an `f32`.
    pub const fn get(self) -> f32 {
        let shifted = (self.0 as u32 & 0x7fff) << 13;
        let magnitude = match shifted {
            0x0f80_0000.. => f32::from_bits(shifted | 0x7f80_0000),
            _ => f32::from_bits(shifted) * f32::from_bits(0x7780_0000),
        };
        if self.0 < 0x8000 { magnitude } else { -magnitude }
    }
}

impl From<f32> for Half {
    fn from(value: f32) -> Self {
        Self::new(value)
    }
}

/// A constant buffer's array of `N` elements. `GAP` bytes follow each of the first `GAPS`, which
/// are all but the last.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaddedArray<T, const N: usize, const GAPS: usize, const GAP: usize> {
    padded: [Padded<T, GAP>; GAPS],
    last: T,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Padded<T, const GAP: usize>(T, Padding<GAP>);

// SAFETY: `ZERO`, which every value is made from, refuses a gap that would need more padding.
unsafe impl<T: Plain, const N: usize, const GAPS: usize, const GAP: usize> Plain for PaddedArray<T, N, GAPS, GAP> {
    const ZERO: Self = {
        assert!(GAPS + 1 == N && size_of::<Padded<T, GAP>>() == size_of::<T>() + GAP);
        Self { padded: [Padded(T::ZERO, Padding::ZERO); GAPS], last: T::ZERO }
    };
}

impl<T: Plain, const N: usize, const GAPS: usize, const GAP: usize> PaddedArray<T, N, GAPS, GAP> {
    /// Spreads out the elements of an array.
    pub const fn new(elements: [T; N]) -> Self {
        let mut array = Self::ZERO;
        let mut index = 0;
        while index < GAPS {
            array.padded[index].0 = elements[index];
            index += 1;
        }
        array.last = elements[GAPS];
        array
    }

    /// The elements without their gaps.
    pub fn to_array(&self) -> [T; N] {
        ::core::array::from_fn(|index| self[index])
    }
}

impl<T: Plain, const N: usize, const GAPS: usize, const GAP: usize> From<[T; N]> for PaddedArray<T, N, GAPS, GAP> {
    fn from(elements: [T; N]) -> Self {
        Self::new(elements)
    }
}

impl<T, const N: usize, const GAPS: usize, const GAP: usize> ::core::ops::Index<usize> for PaddedArray<T, N, GAPS, GAP> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        if index == GAPS { &self.last } else { &self.padded[index].0 }
    }
}

impl<T, const N: usize, const GAPS: usize, const GAP: usize> ::core::ops::IndexMut<usize> for PaddedArray<T, N, GAPS, GAP> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == GAPS { &mut self.last } else { &mut self.padded[index].0 }
    }
}

macro_rules! matrix {
    ($(#[$doc:meta])* $name:ident, $stored:ident, $transposed:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name<V>(pub V);

        // SAFETY: it is transparent.
        unsafe impl<V: Plain> Plain for $name<V> {}

        impl<V> $name<V> {
            /// Takes the vectors as they are stored.
            pub fn $stored<T, const L: usize, const N: usize>(vectors: [[T; L]; N]) -> Self
            where
                V: From<[[T; L]; N]>,
            {
                Self(vectors.into())
            }

            /// Transposes the vectors, so that the shader sees the same matrix.
            pub fn $transposed<T: Copy, const L: usize, const N: usize>(vectors: [[T; N]; L]) -> Self
            where
                V: From<[[T; L]; N]>,
            {
                Self::$stored(::core::array::from_fn(|index| vectors.map(|vector| vector[index])))
            }
        }
    };
}

matrix! {
    /// A matrix that is stored as an array of its columns.
    ColumnMajor, from_columns, from_rows
}

matrix! {
    /// A matrix that is stored as an array of its rows.
    RowMajor, from_rows, from_columns
}
