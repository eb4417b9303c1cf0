//! The types of the IR's values and variables, and its global variables.

use hlsl_ir::op::{Prim, Record};
use hlsl_ir::{Shape, ShapeId, Space, Type, VariableId};
use hlsl_sema::types::{self as source, TypeId as SourceType};

use super::Translator;
use crate::llvm::{self, TypeId, Value};
use crate::mangle;

fn address_space(space: Space) -> u32 {
    if space == Space::GroupShared { 3 } else { 0 }
}

impl Translator<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(prim) => prim.into(),
            Type::Handle => self.handle_type(),
            Type::Record(record, overload) => self.record_type(record, overload),
            Type::Composite(shape) => self.shape(shape),
            Type::Pointer(shape, space) => {
                let target = self.shape(shape);
                self.module.types.pointer(target, address_space(space))
            }
        }
    }

    pub(super) fn handle_type(&mut self) -> TypeId {
        *self.handle.get_or_insert_with(|| {
            let pointer = self.module.types.pointer(Prim::I8.into(), 0);
            self.module.types.named("dx.types.Handle", vec![pointer])
        })
    }

    fn record_type(&mut self, record: Record, overload: Prim) -> TypeId {
        let is_native = self.shader.native_16bit();
        let fields =
            (0..record.length(overload, is_native)).map(|at| record.field(overload, at).into());
        self.module.types.named(record.name(overload, is_native), fields.collect())
    }

    pub(super) fn shape(&mut self, id: ShapeId) -> TypeId {
        if let Some(ty) = self.shapes[id] {
            return ty;
        }
        let ty = match self.shader.module.shapes[id] {
            Shape::Scalar(prim) => prim.into(),
            Shape::Vector(prim, length) if self.shader.is_library() => {
                self.module.types.vector(prim, length)
            }
            Shape::Vector(prim, length) => self.module.types.array(prim.into(), length.into()),
            Shape::Array(element, length) => {
                let element = self.shape(element);
                self.module.types.array(element, length)
            }
            Shape::Struct { source, ref fields } => {
                let fields = fields.iter().map(|&field| self.shape(field)).collect();
                let ty = self.module.types.named(self.struct_name(source), fields);
                self.memory_structs.push((source, ty));
                ty
            }
        };
        *self.shapes[id].insert(ty)
    }

    /// DXC's name for a struct or a matrix.
    pub(super) fn struct_name(&self, ty: SourceType) -> String {
        let types = &self.shader.program().types;
        match types[ty] {
            source::Type::Matrix { scalar, rows, columns, .. } => {
                let element = match (scalar.is_float(), scalar.bits()) {
                    (true, 16) => "half".into(),
                    (true, 32) => "float".into(),
                    (true, _) => "double".into(),
                    (false, 1) => "bool".into(),
                    (false, 32) => "int".into(),
                    (false, bits) => format!("i{bits}"),
                };
                format!("class.matrix.{element}.{rows}.{columns}")
            }
            source::Type::Struct(id) if types.structs[id].name.as_str().is_empty() => {
                "struct.anon".into()
            }
            _ => format!("struct.{}", types.name(ty)),
        }
    }

    pub(super) fn global(&mut self, id: VariableId) -> Value {
        if let Some(value) = self.variables[id] {
            return value;
        }
        let (variable, program) = (&self.shader.module.variables[id], self.shader.program());
        let ty = self.shape(variable.shape);
        let shapes = &self.shader.module.shapes;
        let initializer = match (&shapes[variable.shape], &variable.initializer[..]) {
            _ if variable.space == Space::GroupShared => self.module.undef(ty),
            (&Shape::Scalar(prim), &[bits]) => self.module.scalar(prim, bits),
            (&Shape::Array(element, _), bits @ [_, ..]) => {
                let Shape::Scalar(prim) = shapes[element] else {
                    unreachable!("initialisers are flat")
                };
                self.module.array(prim, bits.to_vec())
            }
            _ => self.module.zero(ty),
        };
        let is_internal = variable.space != Space::GroupShared;
        let name = match variable.source.map(|source| &program.globals[source]) {
            Some(source) if is_internal => source.name.to_string(),
            Some(source) => mangle::global(&program.types, source),
            None => "table".into(),
        };
        let value = self.module.add_variable(llvm::Variable {
            // An internal name must not take the place of a library's export.
            name: if is_internal { format!("{name}.{}", id.as_u32()) } else { name },
            ty,
            address_space: address_space(variable.space),
            is_constant: variable.space == Space::Constant,
            is_internal,
            initializer: Some(initializer),
            alignment: self.shader.alignment(variable.shape),
        });
        *self.variables[id].insert(value)
    }
}
