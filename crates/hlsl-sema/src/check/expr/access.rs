//! Fields, swizzles and subscripts.

use hlsl_syntax::ast::{self, Path};
use hlsl_syntax::{Diagnostic, Span};
use smallvec::{SmallVec, smallvec};

use crate::check::scope::{Entities, Entity};
use crate::check::{Checked, Checker, Reported};
use crate::hir::{Constant, ExprId, ExprKind, Method, MethodCall, Role};
use crate::options::Version;
use crate::types::{
    Counter, Dimension, Handle, Object, ResourceClass, Scalar, StructId, Type, TypeId,
};

type Picks = SmallVec<[u8; 4]>;

fn vector_picks(text: &str) -> Option<Picks> {
    let within = |set: &str| {
        text.chars().map(|letter| Some(set.find(letter)? as u8)).collect::<Option<Picks>>()
    };
    within("xyzw").or_else(|| within("rgba"))
}

/// `_m01_m10` counts from zero and `_12_21` from one. Gives each row and column.
fn matrix_picks(text: &str) -> Option<SmallVec<[(u8, u8); 4]>> {
    let (separator, first) = if text.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
    let pick = |part: &str| match *part.as_bytes() {
        [row, column] => row.checked_sub(first).zip(column.checked_sub(first)),
        _ => None,
    };
    text.strip_prefix(separator)?.split(separator).map(pick).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn member(&mut self, object: ExprId, path: &'a Path, span: Span) -> Checked<ExprId> {
        let name = path.last.name;
        if self.handle_fields.contains(&(self.ty(object), name.symbol)) {
            return Ok(object);
        }
        let object = self.decay(object);
        match self.type_of(object) {
            Type::Struct(_) => {
                let entities = self.struct_members(object, path)?;
                match self.single_entity(&entities, name)? {
                    Entity::Field(owner, index) => {
                        let object = self.as_owner(object, owner, span)?;
                        self.field(object, index, span)
                    }
                    entity => self.entity_value(entity, name.symbol, span),
                }
            }
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => {
                self.swizzle(object, name, span)
            }
            Type::Array(_, Some(length))
                if name.symbol.as_str() == "Length"
                    && self.program.options.version == Version::V2016 =>
            {
                Ok(self.constant(Constant::Int(length.into()), TypeId::UINT, span))
            }
            Type::Object(Object::InputPatch(_, length) | Object::OutputPatch(_, length))
                if name.symbol.as_str() == "Length" =>
            {
                Ok(self.constant(Constant::Int(length.into()), TypeId::UINT, span))
            }
            _ => Err(self.no_member(object, name, [])),
        }
    }

    pub(super) fn no_member<'n>(
        &mut self,
        object: ExprId,
        name: ast::Name,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Reported {
        let (ty, span) = (self.ty(object), self.span(name.at));
        if ty == TypeId::ERROR {
            return Reported;
        }
        let error = Diagnostic::error(
            span,
            format!("no member named '{}' in '{}'", name.symbol, self.type_name(ty)),
        );
        self.report(self.suggesting(error, name.symbol, span, known))
    }

    /// What `path` names in the struct that `object` is.
    pub(super) fn struct_members(&mut self, object: ExprId, path: &'a Path) -> Checked<Entities> {
        let own = self.scope_of_type(self.ty(object)).ok_or(Reported)?;
        let scope = self.qualifying_scope(path.rooted, &path.qualifiers)?.unwrap_or(own);
        let entities = self.scopes.find_member(scope, self.query(path.last.name, false));
        if entities.is_empty() {
            return Err(self.unknown_name(
                Some(scope),
                path.last.name.symbol,
                self.span(path.last.name.at),
                false,
            ));
        }
        Ok(entities)
    }

    /// The part of `object` that is an `owner`.
    pub(super) fn as_owner(
        &mut self,
        object: ExprId,
        owner: StructId,
        span: Span,
    ) -> Checked<ExprId> {
        let from = self.ty(object);
        let Some(base) = self.with_bases(from).find(|&ty| self.types()[ty] == Type::Struct(owner))
        else {
            let owner = self.types().structs[owner].name;
            return self
                .error(span, format!("'{owner}' is not a base of '{}'", self.type_name(from)));
        };
        Ok(self.upcast(object, base))
    }

    /// `this`, where a method names a member of `owner` without it.
    pub(super) fn implicit_object(&mut self, owner: StructId, span: Span) -> Option<ExprId> {
        self.attempt(|checker| {
            let object = checker.this(span)?;
            checker.as_owner(object, owner, span)
        })
    }

    pub(super) fn field(&mut self, object: ExprId, index: u32, span: Span) -> Checked<ExprId> {
        match self.types().fields(self.ty(object))[index as usize].ty {
            TypeId::ERROR => Err(Reported),
            ty => Ok(self.node(ExprKind::Field(object, index), ty, span)),
        }
    }

    fn swizzle(&mut self, object: ExprId, name: ast::Name, span: Span) -> Checked<ExprId> {
        let (ty, text) = (self.ty(object), name.symbol.as_str());
        let ((rows, columns), scalar) =
            self.types().shape(ty).zip(self.types().scalar(ty)).ok_or(Reported)?;
        let cells = match self.types()[ty] {
            Type::Matrix { .. } => matrix_picks(text),
            _ => vector_picks(text).map(|picks| picks.iter().map(|&column| (0, column)).collect()),
        };
        let problem = match &cells {
            None => "is not a swizzle of",
            Some(cells) if cells.len() > 4 => "has more than four components of",
            Some(cells) if cells.iter().any(|cell| cell.0 >= rows || cell.1 >= columns) => {
                "is out of bounds for"
            }
            Some(cells) => {
                let picks: Picks = cells.iter().map(|cell| cell.0 * columns + cell.1).collect();
                let result = TypeId::scalar_or_vector(scalar, picks.len() as u8);
                if result == ty && picks.len() == 1 {
                    return Ok(object);
                }
                return Ok(self.node(ExprKind::Swizzle(object, picks), result, span));
            }
        };
        self.error(self.span(name.at), format!("'{text}' {problem} '{}'", self.type_name(ty)))
    }

    pub(super) fn subscript(
        &mut self,
        base: &'a ast::Expr,
        index: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        // `t.mips[m][c]` and `t.sample[s][c]` are each one access.
        if let ast::ExprKind::Index(member, level) = &base.kind
            && let ast::ExprKind::Member(object, path) = &member.kind
            && matches!(path.last.name.symbol.as_str(), "mips" | "sample")
        {
            let [object, level, index] = self.all([object, level, index])?;
            if let Some(&handle) = self.types().handle(self.ty(object)).filter(|it| !it.rows) {
                return self.level_element(object, handle, path.last.name, level, index, span);
            }
            let member = self.member(object, path, self.span(member.at))?;
            let base = self.index(member, level, self.span(base.at))?;
            return self.index(base, index, span);
        }
        let [base, index] = self.all([base, index])?;
        self.index(base, index, span)
    }

    fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> Checked<ExprId> {
        let base = self.decay(base);
        let (element, length) = match self.type_of(base) {
            // Lowering reports those that it finds to be run after all.
            Type::Array(element, length) => {
                (element, length.filter(|_| self.frame.is_reachable && self.context.depth == 0))
            }
            Type::Object(Object::InputPatch(element, _) | Object::OutputPatch(element, _)) => {
                (element, None)
            }
            Type::Vector(scalar, length) => (TypeId::scalar(scalar), Some(length.into())),
            Type::Matrix { scalar, rows, columns, .. } => {
                (TypeId::vector(scalar, columns), Some(rows.into()))
            }
            Type::Object(Object::Heap { samplers }) => {
                let ty = self.program.types.intern(Type::Object(Object::HeapElement { samplers }));
                let index = self.convert(index, TypeId::UINT)?;
                return Ok(self.node(ExprKind::FromHeap { index, declared: ty }, ty, span));
            }
            Type::Resource(handle) => {
                let (coordinate, ty) = self.element_coordinate(base, handle, index)?;
                return Ok(self.node(
                    ExprKind::Element { resource: base, coordinate, sample: None },
                    ty,
                    span,
                ));
            }
            _ => {
                let overloaded = self.overloaded_operator("[]", base, &[index], span);
                return overloaded.unwrap_or_else(|| self.not_subscriptable(base));
            }
        };
        let index = self.index_value(index)?;
        if let Some((length, at)) = length.zip(self.folded(index).map(Constant::as_int))
            && !(0..length.into()).contains(&at)
        {
            let name = self.type_name(self.ty(base));
            return self
                .error(self.span_of(index), format!("index {at} is out of bounds for '{name}'"));
        }
        Ok(self.node(ExprKind::Index(base, index), element, span))
    }

    fn not_subscriptable<T>(&mut self, base: ExprId) -> Checked<T> {
        self.error(
            self.span_of(base),
            format!("'{}' cannot be subscripted", self.type_name(self.ty(base))),
        )
    }

    fn index_value(&mut self, index: ExprId) -> Checked<ExprId> {
        let ty = self.ty(index);
        match self.types().scalar(ty).filter(|_| self.types().leaf_count(ty) == 1) {
            Some(scalar) if scalar.is_signed_integer() => self.convert(index, TypeId::INT),
            Some(_) => self.convert(index, TypeId::UINT),
            None => self.error(
                self.span_of(index),
                format!("an index must be a scalar, not '{}'", self.type_name(ty)),
            ),
        }
    }

    /// Also gives the element's type.
    fn element_coordinate(
        &mut self,
        resource: ExprId,
        handle: Handle,
        index: ExprId,
    ) -> Checked<(ExprId, TypeId)> {
        let is_addressable = handle.dimension != Some(Dimension::Cube)
            && matches!(handle.counter, None | Some(Counter::Explicit));
        let Some(element) = handle.contained.filter(|_| is_addressable) else {
            return self.not_subscriptable(resource);
        };
        let ty = TypeId::scalar_or_vector(Scalar::UInt, handle.coordinates());
        Ok((self.convert(index, ty)?, element))
    }

    fn level_element(
        &mut self,
        resource: ExprId,
        handle: Handle,
        name: ast::Name,
        level: ExprId,
        index: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let role = match name.symbol.as_str() {
            "mips" if handle.has_mips() => Role::Mip,
            "sample" if handle.samples.is_some() => Role::SampleIndex,
            _ => return Err(self.no_member(resource, name, [])),
        };
        let level = self.convert(level, TypeId::UINT)?;
        let (coordinate, ty) = self.element_coordinate(resource, handle, index)?;
        let kind = if handle.class == ResourceClass::Uav {
            ExprKind::Element { resource, coordinate, sample: Some(level) }
        } else {
            let arguments = smallvec![(role, level), (Role::Coordinate, coordinate)];
            ExprKind::Method(Box::new(MethodCall {
                method: Method::Load,
                object: resource,
                arguments,
            }))
        };
        Ok(self.node(kind, ty, span))
    }
}
