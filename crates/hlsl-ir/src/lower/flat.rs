//! How values of each type are taken apart.
//!
//! A value is a list of *leaves*. A variable is a list of *columns*: one for each leaf that its
//! type would have if every array had one element, holding that leaf of all the elements.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use hlsl_sema::hir::Modifiers;
use hlsl_sema::types::{Object, Type, TypeId, Types};

use super::prim;
use crate::op::Prim;

pub(super) struct Flats<'a> {
    types: &'a Types,
    known: RefCell<SecondaryMap<TypeId, Option<Rc<Flat>>>>,
}

#[derive(Default)]
pub(super) struct Flat {
    pub leaves: u32,
    pub columns: Vec<ColumnType>,
    /// The first leaf and the first column of each field.
    pub fields: Vec<(u32, u32)>,
    pub has_arrays: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ColumnType {
    pub ty: crate::Type,
    pub length: u32,
    /// Its place in its vector or matrix, and how many columns that has.
    pub lane: u8,
    pub lanes: u8,
    pub precise: bool,
    pub ray_query_flags: Option<u32>,
}

impl<'a> Flats<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self { types, known: Default::default() }
    }

    pub fn of(&self, ty: TypeId) -> Rc<Flat> {
        if let Some(flat) = &self.known.borrow()[ty] {
            return flat.clone();
        }
        let flat = Rc::new(self.flatten(ty));
        self.known.borrow_mut()[ty].insert(flat).clone()
    }

    fn flatten(&self, id: TypeId) -> Flat {
        let mut flat = Flat::default();
        match self.types[id] {
            Type::Void => {}
            Type::Array(element, length) => {
                let (element, length) = (self.of(element), length.unwrap_or(0));
                let lengthen = |column: &ColumnType| ColumnType {
                    length: column.length.saturating_mul(length),
                    ..*column
                };
                flat.columns = element.columns.iter().map(lengthen).collect();
                flat.leaves = element.leaves.saturating_mul(length);
                flat.has_arrays = true;
            }
            Type::Struct(_) => {
                for field in self.types.fields(id) {
                    let part = self.of(field.ty);
                    let precise = field.modifiers.contains(Modifiers::PRECISE);
                    flat.fields.push((flat.leaves, flat.columns.len() as u32));
                    flat.leaves = flat.leaves.saturating_add(part.leaves);
                    flat.has_arrays |= part.has_arrays;
                    flat.columns.extend(part.columns.iter().map(|column| ColumnType {
                        precise: precise || column.precise,
                        ..*column
                    }));
                }
            }
            other => {
                let ty = match other {
                    Type::Resource(_) => crate::Type::Handle,
                    _ => self.types.scalar(id).map_or(Prim::I32, prim).into(),
                };
                let ray_query_flags = match other {
                    Type::Object(Object::RayQuery { flags }) => Some(flags),
                    _ => None,
                };
                let lanes = self.types.leaf_count(id) as u8;
                let column = |lane| ColumnType {
                    ty,
                    length: 1,
                    lane,
                    lanes,
                    precise: false,
                    ray_query_flags,
                };
                flat.columns = (0..lanes).map(column).collect();
                flat.leaves = lanes.into();
            }
        }
        flat
    }
}
