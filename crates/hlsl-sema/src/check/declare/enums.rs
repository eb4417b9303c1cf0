//! Enums and their enumerators.

use hlsl_syntax::Symbol;
use hlsl_syntax::ast;

use crate::check::scope::{Entity, ScopeKind};
use crate::check::{Checked, Checker};
use crate::hir::Constant;
use crate::options::Version;
use crate::types::{Enum, Scalar, Type, TypeId};

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_enum(&mut self, syntax: &'a ast::Enum) -> Checked<TypeId> {
        let span = self.span(syntax.name.map_or(syntax.at, |name| name.at));
        if self.program.options.version < Version::V2017 {
            self.complain(span, "enum is unsupported in HLSL before 2017");
        }
        let underlying = self.underlying_type(syntax)?;
        let outer = self.context.scope;
        let earlier = syntax.name.and_then(|name| self.scopes.own(outer, name.symbol).first());
        let id = if let Some(Entity::Type(ty)) = earlier.map(|earlier| earlier.entity)
            && let Type::Enum(id) = self.types()[ty.ty]
            && self.types().enums[id].enumerators.is_empty()
        {
            id
        } else {
            self.program.types.enums.push(Enum {
                name: syntax.name.map_or_else(|| Symbol::intern(""), |name| name.symbol),
                scope: self.scopes.path(outer),
                span,
                underlying,
                scoped: syntax.scoped,
                enumerators: Vec::with_capacity(syntax.enumerators.len()),
            })
        };
        let ty = self.program.types.intern(Type::Enum(id));
        let scope = self.scopes.add(Some(outer), ScopeKind::Plain, syntax.name.map(|it| it.symbol));
        self.enum_scopes[id] = scope;
        if let Some(name) = syntax.name {
            self.bind(name, Entity::Type(ty.into()));
        }

        // Until the closing brace, an enumerator is a plain integer.
        let unfinished = |value| Entity::Constant(Constant::Int(value), TypeId::scalar(underlying));
        let mut next = 0;
        for (name, written) in &syntax.enumerators {
            let value = written
                .as_ref()
                .map(|it| self.in_scope(scope, |this| this.constant_integer(it, "an enumerator")));
            let value =
                Constant::int(value.and_then(Result::ok).unwrap_or(next), underlying).as_int();
            self.bind_in(scope, *name, unfinished(value));
            self.program.types.enums[id].enumerators.push((name.symbol, value));
            next = value.wrapping_add(1);
        }
        for (index, (name, _)) in syntax.enumerators.iter().enumerate() {
            let value = self.types().enums[id].enumerators[index].1;
            let entity = Entity::Constant(Constant::Int(value), ty);
            self.scopes.replace(scope, name.symbol, unfinished(value), entity);
            if !syntax.scoped {
                self.bind(*name, entity);
            }
        }
        Ok(ty)
    }

    fn underlying_type(&mut self, syntax: &'a ast::Enum) -> Checked<Scalar> {
        let Some(written) = &syntax.underlying else { return Ok(Scalar::Int) };
        let ty = self.written_type(written)?.ty;
        match self.types()[ty] {
            Type::Scalar(scalar) if scalar.is_integer() => Ok(scalar),
            Type::Scalar(Scalar::Bool) => Ok(Scalar::UInt),
            _ => {
                let message = format!(
                    "non-integral type '{}' is an invalid underlying type",
                    self.type_name(ty)
                );
                self.error(self.span(written.specifiers.at), message)
            }
        }
    }
}
