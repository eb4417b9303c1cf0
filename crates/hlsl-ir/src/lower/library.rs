//! The functions that a library exports, and its calls to those of other libraries.
//!
//! As in DXC, a scalar, vector or matrix that is only passed in is passed by value, and anything
//! else by address. A result that is a struct or an array goes to the first parameter's address.

use cranelift_entity::EntityRef;
use hlsl_sema::hir::{self, ExprId, Modifiers};
use hlsl_sema::types::{self, TypeId};
use hlsl_syntax::Diagnostic;

use super::place::Place;
use super::variable::stored;
use super::{Leaves, Lowerer, prim};
use crate::{Cast, Function, FunctionId, Kind, Role, Shape, ShapeId, Space, Type, Value};

pub(super) struct Imports {
    are_allowed: bool,
    /// How many functions come before them in the module.
    first: usize,
    sources: Vec<hir::FunctionId>,
}

impl Imports {
    pub fn new(are_allowed: bool, first: usize) -> Self {
        Self { are_allowed, first, sources: Vec::new() }
    }
}

impl Lowerer<'_> {
    pub(super) fn lower_export(&mut self, id: hir::FunctionId) {
        let function = &self.program.functions[id];
        let mut types = function.parameters.iter().map(|it| it.ty).chain([function.result]);
        if types.any(|ty| ty != TypeId::VOID && !self.types.is_numeric(ty)) {
            return self
                .error("an exported function cannot take or return a resource or an object");
        }
        let (parameters, result) = self.signature(id);
        self.b.set_result(result);
        let mut given =
            parameters.into_iter().map(|ty| self.b.add_parameter(ty)).collect::<Vec<_>>();
        let destination = (given.len() > function.parameters.len()).then(|| given.remove(0));
        let argument = |(parameter, value): (&hir::Parameter, Value)| match self.b.ty(value) {
            Type::Pointer(..) => self.pointed_at(value, parameter.ty),
            _ => Place::values(parameter.ty, self.unpack(value, parameter.ty)),
        };
        let arguments: Vec<_> = function.parameters.iter().zip(given).map(argument).collect();
        let values = self.inline(id, &arguments);
        if let Some(destination) = destination {
            self.write(&Place::pointer(function.result, destination), &values);
        }
        let result = (result != Type::Void).then(|| self.pack(&values, function.result));
        self.b.return_value(result);
    }

    pub(super) fn call_import(&mut self, id: hir::FunctionId, arguments: &[ExprId]) -> Leaves {
        let (function, span) = (&self.program.functions[id], self.b.span);
        if !self.imports.are_allowed {
            let message = format!("`{}` is called but never defined", function.name);
            self.report(
                Diagnostic::error(span, message).with_label(function.span, "declared here"),
            );
            return self.placeholder(function.result);
        }
        let (parameters, result) = self.signature(id);
        let is_indirect = parameters.len() > arguments.len();
        let (mut operands, mut outputs) = (Leaves::new(), Vec::new());
        if is_indirect {
            let shape = self.shape(function.result);
            operands.push(self.allocate(shape));
        }
        let mut evaluated = Vec::new();
        for index in super::call::evaluation_order(function) {
            let place = self.place(arguments[index]);
            self.b.span = span;
            evaluated.push((index, self.read(&place), place));
        }
        evaluated.sort_by_key(|argument| argument.0);
        for (parameter, (_, values, place)) in function.parameters.iter().zip(evaluated) {
            let ty = self.types.plain(parameter.ty);
            let values = self.convert(values, self.types.plain(place.ty), ty);
            let Type::Pointer(shape, _) = parameters[operands.len()] else {
                operands.push(self.pack(&values, parameter.ty));
                continue;
            };
            let address = self.allocate(shape);
            let copy = self.pointed_at(address, parameter.ty);
            if parameter.modifiers.contains(Modifiers::IN) {
                self.write(&copy, &values);
            }
            operands.push(address);
            outputs
                .extend(parameter.modifiers.contains(Modifiers::OUT).then_some((copy, place, ty)));
        }
        let sources = &mut self.imports.sources;
        let index = sources.iter().position(|&source| source == id).unwrap_or_else(|| {
            sources.push(id);
            sources.len() - 1
        });
        let callee = FunctionId::new(self.imports.first + index);
        let value = self.b.build(Kind::Call(callee), result, &operands);
        for (copy, place, ty) in outputs {
            let values = self.read(&copy);
            self.write_converted(&place, &values, ty);
        }
        match result {
            _ if is_indirect => self.read(&Place::pointer(function.result, operands[0])),
            Type::Void => Leaves::new(),
            _ => self.unpack(value, function.result),
        }
    }

    pub(super) fn declare_imports(&mut self) {
        for source in std::mem::take(&mut self.imports.sources) {
            let (parameters, result) = self.signature(source);
            let function = Function { parameters, result, ..Function::new(source, Role::Import) };
            self.module.functions.push(function);
        }
    }

    fn signature(&mut self, id: hir::FunctionId) -> (Vec<Type>, Type) {
        let function = &self.program.functions[id];
        let (mut parameters, result) = match self.passed(function.result, false) {
            address @ Type::Pointer(..) => (vec![address], Type::Void),
            value => (Vec::new(), value),
        };
        for parameter in &function.parameters {
            parameters
                .push(self.passed(parameter.ty, parameter.modifiers.contains(Modifiers::OUT)));
        }
        (parameters, result)
    }

    fn passed(&mut self, ty: TypeId, is_output: bool) -> Type {
        match (self.types[ty], self.types.scalar(ty)) {
            (types::Type::Void, _) => Type::Void,
            (types::Type::Resource(_), _) if !is_output => Type::Handle,
            (types::Type::Vector(scalar, length), _) if !is_output => {
                Type::Composite(self.module.shapes.intern(Shape::Vector(prim(scalar), length)))
            }
            (types::Type::Matrix { .. }, _) if !is_output => Type::Composite(self.outer_shape(ty)),
            (_, Some(scalar)) if !is_output => prim(scalar).into(),
            _ => Type::Pointer(self.outer_shape(ty), Space::Local),
        }
    }

    /// A matrix that is in no struct is a struct of its rows.
    fn outer_shape(&mut self, ty: TypeId) -> ShapeId {
        let types::Type::Matrix { scalar, rows, columns, .. } = self.types[ty] else {
            return self.shape(ty);
        };
        let shapes = &mut self.module.shapes;
        let row = shapes.intern(Shape::Vector(stored(prim(scalar)), columns));
        let fields = vec![shapes.intern(Shape::Array(row, rows.into()))];
        shapes.intern(Shape::Struct { source: self.types.plain(ty), fields })
    }

    /// The place at an address of the type's outer shape.
    fn pointed_at(&mut self, mut address: Value, ty: TypeId) -> Place {
        let inner = Type::Pointer(self.shape(ty), Space::Local);
        if self.b.ty(address) != inner {
            address = self.b.build(Kind::Cast(Cast::Bitcast), inner, &[address]);
        }
        Place::pointer(ty, address)
    }

    /// Where a matrix in memory has each of its components. One that is passed by value goes by rows,
    /// whatever its packing, so this reorders it on its way through memory.
    fn stored_at(&self, ty: TypeId) -> impl Iterator<Item = usize> + use<> {
        let (rows, columns) = self.types.shape(ty).map_or((1, 1), |it| (it.0.into(), it.1.into()));
        let is_by_rows = matches!(self.types[ty], types::Type::Matrix { row_major: true, .. });
        (0..rows * columns)
            .map(move |at| if is_by_rows { at } else { at % columns * rows + at / columns })
    }

    fn pack(&mut self, values: &[Value], ty: TypeId) -> Value {
        match (self.types[ty], self.passed(ty, false)) {
            (types::Type::Matrix { .. }, whole @ Type::Composite(shape)) => {
                let address = self.allocate(shape);
                let place = self.pointed_at(address, ty);
                let values: Leaves = self.stored_at(ty).map(|at| values[at]).collect();
                self.write(&place, &values);
                self.b.load(address, whole)
            }
            (_, whole @ Type::Composite(_)) => self.b.build(Kind::Compose, whole, values),
            _ => values[0],
        }
    }

    fn unpack(&mut self, value: Value, ty: TypeId) -> Leaves {
        match (self.types[ty], self.b.ty(value)) {
            (types::Type::Matrix { .. }, Type::Composite(shape)) => {
                let address = self.allocate(shape);
                self.b.store(address, value);
                let place = self.pointed_at(address, ty);
                let mut values = self.read(&place);
                for (at, value) in self.stored_at(ty).zip(values.clone()) {
                    values[at] = value;
                }
                values
            }
            (types::Type::Vector(scalar, length), _) => {
                let part =
                    |index| self.b.build(Kind::Extract(index), prim(scalar).into(), &[value]);
                (0..length.into()).map(part).collect()
            }
            _ => Leaves::from_elem(value, 1),
        }
    }
}
