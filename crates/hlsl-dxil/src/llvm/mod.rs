//! Just enough of an LLVM 3.7 module to write DXIL. It knows nothing of DXIL's rules.

mod bitstream;
mod body;
mod metadata;
mod types;
mod writer;

use hlsl_ir::op::Prim;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use body::{Body, PhiOperands};
pub use metadata::{Attachment, Metadata};
pub use types::{TypeId, Types};

/// Values get their numbers only when the module is written, as each kind follows the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Variable(u32),
    Function(u32),
    Constant(u32),
    /// A parameter, or the result of an instruction.
    Local(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Constant {
    Undef,
    Zero,
    Scalar(u64),
    /// The bits of each element of an array of scalars.
    Data(Vec<u64>),
    Aggregate(Vec<Value>),
    /// `getelementptr inbounds`: the pointer, then the indices.
    Address(Vec<Value>),
    Bitcast(Value),
}

pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub address_space: u32,
    pub is_constant: bool,
    pub is_internal: bool,
    pub initializer: Option<Value>,
    pub alignment: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Known(KnownAttribute),
    /// A key, and a value that may be empty.
    Text(&'static str, &'static str),
}

/// The discriminants are the codes in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownAttribute {
    NoDuplicate = 12,
    NoReturn = 17,
    NoUnwind,
    ReadNone = 20,
    ReadOnly,
}

struct Function {
    name: String,
    pointer: TypeId,
    /// One more than its place among the sets of attributes; 0 for none.
    attributes: usize,
    body: Option<Body>,
}

/// The 32-bit constants below this are found without hashing. They include every opcode.
const SMALL: usize = 256;

pub struct Module {
    pub types: Types,
    /// Each with the type of its address.
    variables: Vec<(Variable, TypeId)>,
    functions: Vec<Function>,
    symbols: FxHashSet<String>,
    attribute_sets: Vec<Vec<Attribute>>,
    constants: Vec<(TypeId, Constant)>,
    small: [Option<Value>; SMALL],
    scalars: FxHashMap<(Prim, u64), Value>,
    other_constants: FxHashMap<(TypeId, Constant), Value>,
    metadata: metadata::Table,
}

impl Module {
    /// With room for a small shader.
    pub fn new() -> Self {
        Self {
            types: Types::new(),
            variables: Vec::new(),
            functions: Vec::with_capacity(16),
            symbols: FxHashSet::default(),
            attribute_sets: Vec::new(),
            constants: Vec::with_capacity(96),
            small: [None; SMALL],
            scalars: FxHashMap::with_capacity_and_hasher(48, FxBuildHasher),
            other_constants: FxHashMap::with_capacity_and_hasher(24, FxBuildHasher),
            metadata: metadata::Table::new(),
        }
    }

    pub fn add_variable(&mut self, mut variable: Variable) -> Value {
        variable.name = self.claim_symbol(variable.name);
        let pointer = self.types.pointer(variable.ty, variable.address_space);
        self.variables.push((variable, pointer));
        Value::Variable(self.variables.len() as u32 - 1)
    }

    /// The name must be new.
    pub fn add_function(&mut self, name: String, ty: TypeId, attributes: &[Attribute]) -> Value {
        let sets = &mut self.attribute_sets;
        if !attributes.is_empty() && !sets.iter().any(|set| set == attributes) {
            sets.push(attributes.to_vec());
        }
        let attributes = sets.iter().position(|set| set == attributes).map_or(0, |at| at + 1);
        let pointer = self.types.pointer(ty, 0);
        self.functions.push(Function { name, pointer, attributes, body: None });
        Value::Function(self.functions.len() as u32 - 1)
    }

    pub fn define(&mut self, function: Value, body: Body) {
        let Value::Function(index) = function else { unreachable!("only functions have bodies") };
        self.functions[index as usize].body = Some(body);
    }

    /// Gives the name, with a number if it is taken.
    pub fn claim_symbol(&mut self, mut name: String) -> String {
        if self.symbols.contains(&name) {
            name = format!("{name}.{}", self.symbols.len());
        }
        self.symbols.insert(name.clone());
        name
    }

    /// The type of a value that is not local.
    pub fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Variable(index) => self.variables[index as usize].1,
            Value::Function(index) => self.functions[index as usize].pointer,
            Value::Constant(index) => self.constants[index as usize].0,
            Value::Local(_) => unreachable!("a module does not know the types of instructions"),
        }
    }

    /// `bits` are zero-extended.
    pub fn scalar(&mut self, prim: Prim, bits: u64) -> Value {
        let add = || {
            let constant = if bits == 0 { Constant::Zero } else { Constant::Scalar(bits) };
            self.constants.push((prim.into(), constant));
            Value::Constant(self.constants.len() as u32 - 1)
        };
        if prim == Prim::I32 && bits < SMALL as u64 {
            return *self.small[bits as usize].get_or_insert_with(add);
        }
        *self.scalars.entry((prim, bits)).or_insert_with(add)
    }

    pub fn i32(&mut self, value: u32) -> Value {
        self.scalar(Prim::I32, value.into())
    }

    pub fn i8(&mut self, value: u8) -> Value {
        self.scalar(Prim::I8, value.into())
    }

    pub fn i1(&mut self, value: bool) -> Value {
        self.scalar(Prim::I1, value.into())
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.constant(ty, Constant::Undef)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.constant(ty, Constant::Zero)
    }

    pub fn aggregate(&mut self, ty: TypeId, parts: Vec<Value>) -> Value {
        self.constant(ty, Constant::Aggregate(parts))
    }

    pub fn array(&mut self, element: Prim, bits: Vec<u64>) -> Value {
        let ty = self.types.array(element.into(), bits.len() as u32);
        // LLVM 3.7 has no compact form for these.
        if matches!(element, Prim::F16 | Prim::I1) {
            let parts = bits.iter().map(|&bits| self.scalar(element, bits)).collect();
            return self.aggregate(ty, parts);
        }
        self.constant(ty, Constant::Data(bits))
    }

    /// `operands` are a pointer and its indices, none of them local.
    pub fn constant_address(&mut self, ty: TypeId, operands: &[Value]) -> Value {
        self.constant(ty, Constant::Address(operands.to_vec()))
    }

    pub fn constant_bitcast(&mut self, pointer: Value, ty: TypeId) -> Value {
        self.constant(ty, Constant::Bitcast(pointer))
    }

    fn constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        *self.other_constants.entry((ty, constant)).or_insert_with_key(|constant| {
            self.constants.push(constant.clone());
            Value::Constant(self.constants.len() as u32 - 1)
        })
    }
}
