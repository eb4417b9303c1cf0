//! Structs: their bases, fields and other members.

use hlsl_syntax::ast::{self, Decl, Declarator, Modifiers, Path, Specifiers, Variables};
use hlsl_syntax::{Span, Symbol};

use super::is_typedef;
use super::modifiers::Site;
use crate::check::scope::{Declared, Entity, ScopeKind};
use crate::check::type_names::Qualified;
use crate::check::{Checked, Checker};
use crate::types::{Field, Struct, StructId, Type, TypeId};

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_struct(&mut self, syntax: &'a ast::Struct) -> Checked<TypeId> {
        let Some(path) = &syntax.name else {
            let (id, ty) = self.new_struct(Symbol::intern(""), self.span(syntax.at));
            self.define_struct(id, syntax);
            return Ok(ty);
        };
        let name = path.last.name;
        if path.last.arguments.is_some() {
            // An explicit instantiation.
            return Ok(self.named_type(path)?.ty);
        }
        if let Some(resource) = self.user_resource(syntax) {
            self.bind(name, resource.map_or(Entity::Invalid, |ty| Entity::Type(ty.into())));
            return resource;
        }
        let home =
            self.qualifying_scope(path.rooted, &path.qualifiers)?.unwrap_or(self.context.scope);
        let announced = |declared: &Declared| match declared.entity {
            Entity::Type(ty) => match self.types()[ty.ty] {
                Type::Struct(id)
                    if syntax.members.is_none() || !self.types().structs[id].is_complete =>
                {
                    Some((id, ty.ty))
                }
                _ => None,
            },
            _ => None,
        };
        let (id, ty) =
            self.scopes.own(home, name.symbol).iter().find_map(announced).unwrap_or_else(|| {
                let created = self.new_struct(name.symbol, self.span(name.at));
                self.bind(name, Entity::Type(created.1.into()));
                created
            });
        self.define_struct(id, syntax);
        Ok(ty)
    }

    pub(in crate::check) fn new_struct(&mut self, name: Symbol, span: Span) -> (StructId, TypeId) {
        let id = self.program.types.structs.push(Struct {
            name,
            scope: self.scopes.path(self.context.scope),
            span: Some(span),
            attributes: Vec::new(),
            fields: Vec::new(),
            is_complete: false,
            is_resource: false,
        });
        let scope_name = (!name.as_str().is_empty()).then_some(name);
        self.struct_scopes[id] =
            self.scopes.add(Some(self.context.scope), ScopeKind::Struct(id), scope_name);
        (id, self.program.types.intern(Type::Struct(id)))
    }

    pub(in crate::check) fn define_struct(&mut self, id: StructId, syntax: &'a ast::Struct) {
        let Some(members) = &syntax.members else { return };
        let span = self.span(syntax.name.as_ref().map_or(syntax.at, |path| path.last.name.at));
        let attributes = self.attributes(&syntax.attributes);
        let handle = self.leading_handle(syntax);
        if handle.is_none() {
            self.misplaced_handle_attributes(&syntax.attributes);
        }
        let definition = &mut self.program.types.structs[id];
        (definition.attributes, definition.span) = (attributes, Some(span));
        definition.is_resource = handle.is_some();
        if syntax.is_interface {
            self.interfaces.push(id);
        }
        for base in &syntax.bases {
            _ = self.add_base(id, base);
        }
        self.in_scope(self.struct_scopes[id], |this| {
            if let Some(handle) = handle {
                let ty = this.leading_handle_type(handle, syntax).map(Qualified::from);
                this.add_fields(id, ty, handle);
            }
            for member in &members[usize::from(handle.is_some())..] {
                if handle.and(this.counter_handle(member)).is_none() {
                    this.member_declaration(id, member);
                }
            }
        });
        self.program.types.structs[id].is_complete = true;
        if self.limit_struct(id, span).is_err() {
            let fields = &mut self.program.types.structs[id].fields;
            fields.iter_mut().for_each(|field| field.ty = TypeId::ERROR);
        }
    }

    fn add_base(&mut self, id: StructId, path: &'a Path) -> Checked<()> {
        let (ty, span) = (self.named_type(path)?.ty, self.span(path.at));
        let Type::Struct(base) = self.types()[ty] else {
            return self.error(span, format!("base '{}' is not a struct", self.type_name(ty)));
        };
        self.require_complete(ty, span, "base")?;
        if self.interfaces.contains(&base) {
            return Ok(());
        }
        if !self.types().structs[id].fields.is_empty() {
            return self.error(span, "multiple concrete base types specified");
        }
        self.scopes.import(self.struct_scopes[id], 0, self.struct_scopes[base]);
        let (name, (modifiers, annotations)) =
            (self.types().structs[base].name, Default::default());
        let field =
            Field { name, ty, span, is_base: true, bit_width: None, modifiers, annotations };
        self.program.types.structs[id].fields.push(field);
        Ok(())
    }

    fn member_declaration(&mut self, id: StructId, decl: &'a Decl) {
        match decl {
            Decl::Variables(variables) if is_typedef(variables) => self.common_declaration(decl),
            Decl::Variables(variables)
                if variables.specifiers.modifiers.contains(Modifiers::STATIC) =>
            {
                self.globals(variables, None);
            }
            Decl::Variables(variables) => self.fields(id, variables),
            Decl::Function(function) => _ = self.declare_function(function),
            Decl::Template { parameters, decl } => _ = self.declare_template(parameters, decl),
            _ => self.common_declaration(decl),
        }
    }

    fn fields(&mut self, id: StructId, variables: &'a Variables) {
        let specifiers = &variables.specifiers;
        self.check_modifiers(specifiers, Site::Field);
        let base = self.declared_type(specifiers);
        if self.interfaces.contains(&id) {
            self.complain(self.span(specifiers.at), "an interface cannot have fields");
        }
        self.add_fields(id, base, variables);
    }

    fn add_fields(&mut self, id: StructId, base: Checked<Qualified>, variables: &'a Variables) {
        let specifiers = &variables.specifiers;
        for declarator in &variables.declarators {
            if base.and_then(|base| self.add_field(id, base, specifiers, declarator)).is_err() {
                self.bind_invalid(declarator);
            }
        }
    }

    fn add_field(
        &mut self,
        id: StructId,
        base: Qualified,
        specifiers: &'a Specifiers,
        declarator: &'a Declarator,
    ) -> Checked<()> {
        let span = self.span(declarator.name.map_or(declarator.at, |name| name.at));
        let ty = self.with_dimensions(base, &declarator.dimensions, span)?;
        if matches!(self.types()[ty.ty], Type::Array(_, None)) {
            return self.error(span, "array dimensions of struct/class members must be explicit");
        }
        self.require_complete(ty.ty, span, "field")?;
        if matches!(self.innermost(ty.ty), Type::String) {
            return self.error(span, "a field cannot be a string");
        }
        if let Some(value) = &declarator.initializer {
            self.complain(self.span(value.at), "struct/class members cannot have default values");
        }
        let bit_width =
            declarator.bit_width.as_ref().map(|it| self.bit_width(it, ty.ty, declarator));
        let field = Field {
            name: declarator.name.map_or_else(|| Symbol::intern(""), |name| name.symbol),
            ty: self.stored(ty),
            span,
            is_base: false,
            bit_width: bit_width.transpose()?,
            modifiers: ty.added_to(specifiers.modifiers),
            annotations: self.annotations(&specifiers.attributes, &declarator.annotations),
        };
        let fields = &mut self.program.types.structs[id].fields;
        let entity = Entity::Field(id, fields.len() as u32);
        fields.push(field);
        if let Some(name) = declarator.name {
            self.bind(name, entity);
        }
        Ok(())
    }

    fn bit_width(
        &mut self,
        written: &'a ast::Expr,
        ty: TypeId,
        declarator: &Declarator,
    ) -> Checked<u8> {
        let span = self.span(written.at);
        self.require_2021(span, "bit-fields");
        let is_scalar = matches!(self.types()[ty], Type::Scalar(_) | Type::Enum(_));
        let Some(scalar) = self.types().scalar(ty).filter(|scalar| is_scalar && !scalar.is_float())
        else {
            return self
                .error(span, format!("bit-field has non-integral type '{}'", self.type_name(ty)));
        };
        let (width, bits) =
            (self.constant_integer(written, "a bit-field's width")?, scalar.size() * 8);
        let least = i64::from(declarator.name.is_some());
        if !(least..=bits.into()).contains(&width) {
            return self
                .error(span, format!("this bit-field's width must be between {least} and {bits}"));
        }
        Ok(width as u8)
    }
}
