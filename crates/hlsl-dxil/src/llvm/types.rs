//! Interned LLVM types. An id is the type's number in bitcode, and a type's parts come before it.

use std::borrow::Cow;

use hlsl_ir::op::Prim;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub(super) u32);

impl TypeId {
    pub const VOID: Self = Self(Prim::ALL.len() as u32);
}

impl From<Prim> for TypeId {
    fn from(prim: Prim) -> Self {
        Self(prim as u32)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Prim),
    /// With its address space.
    Pointer(TypeId, u32),
    Array(TypeId, u32),
    Vector(TypeId, u32),
    Struct {
        name: Cow<'static, str>,
        fields: Vec<TypeId>,
    },
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
    },
}

pub struct Types {
    pub(super) all: Vec<Type>,
    unnamed: FxHashMap<Type, TypeId>,
    structs: FxHashMap<Cow<'static, str>, TypeId>,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.all[id.0 as usize]
    }
}

impl Types {
    pub(super) fn new() -> Self {
        let mut all = Vec::with_capacity(64);
        all.extend(Prim::ALL.map(Type::Scalar).into_iter().chain([Type::Void]));
        let unnamed = FxHashMap::with_capacity_and_hasher(48, FxBuildHasher);
        Self { all, unnamed, structs: FxHashMap::with_capacity_and_hasher(12, FxBuildHasher) }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn pointer(&mut self, target: TypeId, address_space: u32) -> TypeId {
        self.intern(Type::Pointer(target, address_space))
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array(element, length))
    }

    pub fn vector(&mut self, element: Prim, length: u8) -> TypeId {
        self.intern(Type::Vector(element.into(), length.into()))
    }

    pub fn function(&mut self, result: TypeId, parameters: Vec<TypeId>) -> TypeId {
        self.intern(Type::Function { result, parameters })
    }

    /// A second struct of one name, with other fields, gets a numbered name.
    pub fn named(&mut self, name: impl Into<Cow<'static, str>>, fields: Vec<TypeId>) -> TypeId {
        let mut name = name.into();
        if let Some(&id) = self.structs.get(&name) {
            if self.fields(id) == fields {
                return id;
            }
            name = format!("{name}.{}", self.all.len()).into();
        }
        let id = TypeId(self.all.len() as u32);
        self.structs.insert(name.clone(), id);
        self.all.push(Type::Struct { name, fields });
        id
    }

    /// A struct's name; empty for any other type.
    pub fn name(&self, id: TypeId) -> &str {
        match &self[id] {
            Type::Struct { name, .. } => name,
            _ => "",
        }
    }

    pub fn fields(&self, id: TypeId) -> &[TypeId] {
        match &self[id] {
            Type::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    /// What a pointer points to; any other type itself.
    pub fn target(&self, id: TypeId) -> TypeId {
        match self[id] {
            Type::Pointer(target, _) => target,
            _ => id,
        }
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        *self.unnamed.entry(ty).or_insert_with_key(|ty| {
            self.all.push(ty.clone());
            TypeId(self.all.len() as u32 - 1)
        })
    }
}
