//! The rules for `register`, `packoffset` and semantics that a declaration alone decides.
//!
//! What only Clang rejects is a warning, so that everything DXC compiles still compiles. What both
//! reject has Clang's wording.

mod pack_offset;
mod payload;
mod register;

use hlsl_syntax::{Diagnostic, Span};

use super::discovery::check_shader_attributes;
use super::resources::{MAX_MEMBERS, bound_members};
use super::{Layouts, Semantic, SystemValue};
use crate::Program;
use crate::hir::{Annotations, Global, Storage};
use crate::types::{Type, TypeId};

/// Clang's name for the group.
const REGISTERS: &str = "legacy-constant-register-binding";

/// Checks the annotations of every global, buffer, field and parameter, used or not. The instances of
/// a template repeat its diagnostics.
pub fn check_declarations(program: &Program) -> Vec<Diagnostic> {
    let mut check = Check { program, layouts: Layouts::of(program), diagnostics: Vec::new() };
    for global in program.globals.values() {
        check.global(global);
    }
    check.in_group(REGISTERS, Check::loose_overlaps);
    for buffer in program.buffers.values() {
        check.in_group(REGISTERS, |check| check.buffer_registers(buffer));
        check.in_group("mix-packoffset", |check| check.buffer_pack_offsets(buffer));
    }
    for definition in program.types.structs.values() {
        for field in &definition.fields {
            check.varying(&field.annotations, field.ty, Diagnostic::error);
        }
        check.in_group("payload-access", |check| check.payload_qualifiers(definition));
    }
    for function in program.functions.values() {
        for parameter in &function.parameters {
            check.varying(&parameter.annotations, parameter.ty, Diagnostic::warning);
        }
        check.varying(&function.annotations, function.result, Diagnostic::warning);
        if !function.annotations.attributes.is_empty() {
            check.diagnostics.extend(check_shader_attributes(function));
        }
    }
    check.diagnostics
}

struct Check<'a> {
    program: &'a Program,
    layouts: Layouts<'a>,
    diagnostics: Vec<Diagnostic>,
}

impl Check<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    /// Names the warnings of `check` for `-Wno-`. DXC gives few of them, so `-WX` needs a way out.
    fn in_group(&mut self, group: &'static str, check: impl FnOnce(&mut Self)) {
        let first = self.diagnostics.len();
        check(self);
        for warning in self.diagnostics[first..].iter_mut().filter(|it| !it.is_error()) {
            warning.group = Some(group);
        }
    }

    /// A field, parameter or result, where only a semantic belongs. Most have nothing.
    fn varying(
        &mut self,
        annotations: &Annotations,
        ty: TypeId,
        report: fn(Span, &'static str) -> Diagnostic,
    ) {
        if !annotations.registers.is_empty() {
            self.in_group(REGISTERS, |check| check.no_registers(annotations, report));
        }
        self.no_pack_offset(annotations);
        if !annotations.semantics.is_empty() {
            self.in_group("semantics", |check| check.semantics(annotations, ty));
        }
    }

    fn global(&mut self, global: &Global) {
        if !matches!(global.storage, Storage::Uniform(Some(_))) {
            self.no_pack_offset(&global.annotations);
        }
        self.in_group(REGISTERS, |check| match global.storage {
            Storage::Uniform(_) => check.uniform_registers(global),
            Storage::GroupShared => check.group_shared_registers(global),
            Storage::Static => check.no_registers(&global.annotations, Diagnostic::warning),
        });
        if matches!(global.storage, Storage::Uniform(_)) {
            self.in_group("dxc-compatibility", |check| check.contents(global));
        }
    }

    /// What a uniform holds.
    fn contents(&mut self, global: &Global) {
        let types = &self.program.types;
        let handle = types.handle(types.innermost(global.ty));
        let mut holder = global.ty;
        if let Some((handle, contents)) = handle.and_then(|it| Some((it, it.contained?))) {
            if handle.rows {
                holder = contents;
                if types.handle(global.ty).is_none() && types.contains_resource(contents) {
                    self.error(
                        global.span,
                        "object types not supported in cbuffer/tbuffer view arrays",
                    );
                }
            }
            let is_row_major =
                matches!(types[types.innermost(contents)], Type::Matrix { row_major: true, .. });
            if handle.raw && is_row_major && !self.program.options.row_major {
                let message = format!(
                    "the matrices in '{}' are row-major, but DXC ignores row_major here",
                    global.name
                );
                let help = "put the matrix in a struct, where both compilers honour it";
                self.diagnostics.push(Diagnostic::warning(global.span, message).with_help(help));
            }
        }
        if bound_members(types, holder) > MAX_MEMBERS {
            let message =
                format!("'{}' holds more than {MAX_MEMBERS} resources in structs", global.name);
            self.error(global.span, message);
        }
    }

    /// The second step of a semantic's life: what can be told without knowing the stage. Only an
    /// entry point makes an error of it.
    fn semantics(&mut self, annotations: &Annotations, ty: TypeId) {
        if let [_, (_, second), ..] = annotations.semantics[..] {
            self.warn(second, "only one semantic applies: the first on a parameter or result, the last on a field");
        }
        for &written in &annotations.semantics {
            let semantic = Semantic::parse(written);
            let complaint = match semantic.system_value() {
                Ok(Some(value)) => self.misfit(value, ty),
                Err(_) if semantic.is_ray_tracing() => None,
                Err(error) => Some(error.message),
                Ok(None) => None,
            };
            self.diagnostics.extend(complaint.map(|text| Diagnostic::warning(semantic.span, text)));
        }
    }

    fn misfit(&self, value: SystemValue, ty: TypeId) -> Option<String> {
        let types = &self.program.types;
        let (scalar, columns) = match types[types.innermost(ty)] {
            Type::Scalar(scalar) => (scalar, 1),
            Type::Vector(scalar, length) => (scalar, length),
            _ => return None,
        };
        value.check_type(scalar, columns).err().filter(|_| !value.can_be_arbitrary())
    }
}
