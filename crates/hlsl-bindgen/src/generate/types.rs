//! Spells types and literals as Rust, from some module's point of view.

use super::catalog::{Catalog, Home, TypeNames};
use super::code::{Grouped, group_digits, list};
use super::files::Form;
use super::structs::field_names;
use crate::data::{Body, Number, Ty};

/// Where code is being written.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub catalog: &'a Catalog<'a>,
    /// Set if it is directly in a header's or a shader's module.
    pub home: Option<Home>,
    /// The number of modules around it.
    pub depth: usize,
    pub bytemuck: bool,
}

pub fn number_name(number: Number) -> &'static str {
    match number {
        Number::Bool => "hlsl::Bool",
        Number::Half => "hlsl::Half",
        Number::I8 => "i8",
        Number::U8 => "u8",
        Number::I16 => "i16",
        Number::U16 => "u16",
        Number::I32 => "i32",
        Number::U32 => "u32",
        Number::I64 => "i64",
        Number::U64 => "u64",
        Number::F32 => "f32",
        Number::F64 => "f64",
    }
}

/// `bits` are an integer's, or those of a float as an `f64`.
pub fn number_literal(number: Number, bits: u64) -> String {
    let float = f64::from_bits(bits);
    match number {
        Number::Bool => format!("hlsl::Bool::new({})", bits != 0),
        Number::Half => format!("hlsl::Half::new({})", number_literal(Number::F32, bits)),
        Number::F32 | Number::F64 if !float.is_finite() => {
            let infinity = if float < 0.0 { "NEG_INFINITY" } else { "INFINITY" };
            format!("{}::{}", number_name(number), if float.is_nan() { "NAN" } else { infinity })
        }
        Number::F32 => group_digits(format!("{:?}", float as f32)),
        Number::F64 => group_digits(format!("{float:?}")),
        _ if number.is_signed_integer() => Grouped(bits as i64).to_string(),
        _ => Grouped(bits).to_string(),
    }
}

/// Whether it is stored as a `PaddedArray`.
pub fn has_gaps(ty: &Ty) -> bool {
    matches!(ty, Ty::Array { element, stride, .. } if *stride != element.size())
}

fn matrix_name(row_major: bool) -> &'static str {
    if row_major { "hlsl::RowMajor" } else { "hlsl::ColumnMajor" }
}

impl Site<'_> {
    pub fn inner(self) -> Self {
        Self { home: None, depth: self.depth + 1, ..self }
    }

    /// A path from the root, as seen from here.
    pub fn path(self, from_root: &str) -> String {
        "super::".repeat(self.depth) + from_root
    }

    fn named(self, form: &Form, id: u64, pick: fn(&TypeNames) -> &str) -> String {
        if let Some(names) = self.home.and_then(|home| self.catalog.names_in(home, form, id)) {
            return pick(names).to_owned();
        }
        let listed = self.catalog.find(form, id);
        self.path(&format!("{}::{}", self.catalog.module_path(listed.home), pick(&listed.names)))
    }

    pub fn type_path(self, form: &Form, id: u64) -> String {
        self.named(form, id, |names| &names.name)
    }

    /// The type that has the shader's layout.
    pub fn stored(self, form: &Form, ty: &Ty) -> String {
        match ty {
            Ty::Number(number) => number_name(*number).to_owned(),
            Ty::Array { element, length, stride } if has_gaps(ty) => {
                let numbers = list([*length, length - 1, stride - element.size()].map(Grouped));
                format!("hlsl::PaddedArray<{}, {numbers}>", self.stored(form, element))
            }
            Ty::Array { .. } => self.given(form, ty),
            Ty::Matrix { row_major, vectors } => {
                format!("{}<{}>", matrix_name(*row_major), self.stored(form, vectors))
            }
            Ty::Named { id, .. } => self.type_path(form, *id),
        }
    }

    /// The type in which the user gives it: a real `bool`, and an array without gaps.
    pub fn given(self, form: &Form, ty: &Ty) -> String {
        match ty {
            Ty::Number(Number::Bool) => "bool".to_owned(),
            Ty::Array { element, length, .. } => {
                format!("[{}; {}]", self.stored(form, element), Grouped(*length))
            }
            _ => self.stored(form, ty),
        }
    }

    /// Of the [`Self::given`] type. `ty` has no gaps, and `leaves` has enough.
    pub fn literal(self, form: &Form, ty: &Ty, leaves: &mut &[u64]) -> String {
        match ty {
            Ty::Number(Number::Bool) => (take(leaves) != 0).to_string(),
            _ => self.stored_literal(form, ty, leaves),
        }
    }

    fn stored_literal(self, form: &Form, ty: &Ty, leaves: &mut &[u64]) -> String {
        match ty {
            Ty::Number(number) => number_literal(*number, take(leaves)),
            Ty::Array { element, length, .. } => {
                format!(
                    "[{}]",
                    list((0..*length).map(|_| self.stored_literal(form, element, leaves)))
                )
            }
            Ty::Matrix { row_major, vectors } => {
                let stored = matrix_leaves(*row_major, vectors, leaves);
                let vectors = self.stored_literal(form, vectors, &mut stored.as_slice());
                format!("{}({vectors})", matrix_name(*row_major))
            }
            Ty::Named { id, .. } => match &self.catalog.find(form, *id).definition.body {
                Body::Enum { number, .. } => {
                    format!(
                        "{}({})",
                        self.type_path(form, *id),
                        number_literal(*number, take(leaves))
                    )
                }
                Body::Struct { fields, .. } => {
                    let values = fields.iter().zip(field_names(fields));
                    let values = values
                        .map(|(x, name)| format!("{name}: {}", self.literal(form, &x.ty, leaves)));
                    let init = self.named(form, *id, |names| &names.init);
                    format!("{init} {{ {} }}.build()", list(values))
                }
            },
        }
    }
}

fn take(leaves: &mut &[u64]) -> u64 {
    leaves.split_off_first().copied().unwrap_or(0)
}

/// Takes a matrix's leaves, which come row by row, and puts them in their stored order.
fn matrix_leaves(row_major: bool, vectors: &Ty, leaves: &mut &[u64]) -> Vec<u64> {
    let shape = |ty: &Ty| match ty {
        Ty::Array { element, length, .. } => (*length as usize, Ty::clone(element)),
        _ => unreachable!("a matrix is an array of vectors"),
    };
    let (count, vector) = shape(vectors);
    let length = shape(&vector).0;
    let by_rows: Vec<u64> = (0..count * length).map(|_| take(leaves)).collect();
    let source = |at| if row_major { at } else { at % length * count + at / length };
    (0..by_rows.len()).map(|at| by_rows[source(at)]).collect()
}
