//! What can be written to.

use super::convert::Mode;
use crate::check::{Checked, Checker};
use crate::hir::{ExprId, ExprKind, Modifiers, Storage};
use crate::types::{Object, ResourceClass, Type, TypeId};

impl Checker<'_> {
    pub(super) fn require_writable(&mut self, place: ExprId) -> Checked<()> {
        match self.why_read_only(place) {
            Some(reason) => self.error(self.span_of(place), reason),
            None => Ok(()),
        }
    }

    /// Checks `target` and lets `write` assign to it. As in C++, the target may be an assignment.
    pub(super) fn write_to(
        &mut self,
        target: ExprId,
        write: impl FnOnce(&mut Self, ExprId) -> Checked<ExprId>,
    ) -> Checked<ExprId> {
        let Some(variable) = self.assigned_variable(target) else {
            self.require_writable(target)?;
            return write(self, target);
        };
        let second = write(self, variable)?;
        Ok(self.node(ExprKind::Comma(target, second), self.ty(second), self.span_of(second)))
    }

    /// The variable that an assignment leaves as its result.
    fn assigned_variable(&self, expr: ExprId) -> Option<ExprId> {
        match self.program.exprs[expr].kind {
            ExprKind::Comma(_, last) => self.assigned_variable(last),
            ExprKind::Assign { place, .. } | ExprKind::Update { place, postfix: false, .. } => {
                matches!(self.program.exprs[place].kind, ExprKind::Local(_) | ExprKind::Global(_))
                    .then_some(place)
            }
            _ => None,
        }
    }

    /// A place that receives a value of type `ty`, as the argument of an `out` parameter does.
    pub(super) fn output(&mut self, place: ExprId, ty: TypeId) -> Checked<ExprId> {
        self.require_writable(place)?;
        let to = self.ty(place);
        if self.derives_from(to, ty) {
            return Ok(self.upcast(place, ty));
        }
        if self.conversion(ty, to, Mode::Implicit).is_none() {
            let message = format!(
                "cannot convert the output from '{}' to '{}'",
                self.type_name(ty),
                self.type_name(to)
            );
            return self.error(self.span_of(place), message);
        }
        Ok(place)
    }

    /// The expression's type with what its declaration says of storage, as far as DXC follows that.
    pub(super) fn declared_type_of(&mut self, expr: ExprId) -> TypeId {
        let ty = self.ty(expr);
        let declared = match self.program.exprs[expr].kind {
            ExprKind::Local(local) => {
                self.frame.facts[local].declared.or(Some(self.frame.locals[local].ty))
            }
            ExprKind::Global(id) => Some(self.program.globals[id].ty),
            ExprKind::Call(id, _) => Some(self.program.functions[id].result),
            ExprKind::Field(whole, index) => {
                Some(self.types().fields(self.ty(whole))[index as usize].ty)
            }
            ExprKind::Element { resource, .. } => {
                self.types().handle(self.ty(resource)).and_then(|it| it.contained)
            }
            ExprKind::Binary(_, first, _) | ExprKind::Unary(_, first) => {
                Some(self.declared_type_of(first))
            }
            ExprKind::Index(whole, _) => {
                let whole = self.declared_type_of(whole);
                if let Type::Array(element, _) = self.types()[whole] { Some(element) } else { None }
            }
            _ => None,
        };
        declared
            .filter(|&it| self.types().plain(it) == ty)
            .unwrap_or_else(|| self.stored(ty.into()))
    }

    fn why_read_only(&self, place: ExprId) -> Option<String> {
        let constant = |name| Some(format!("cannot assign to '{name}', which is const"));
        match self.program.exprs[place].kind {
            ExprKind::Local(local) if self.frame.facts[local].is_const => {
                constant(self.frame.locals[local].name)
            }
            ExprKind::Local(_) => None,
            ExprKind::Global(id) => match &self.program.globals[id] {
                global if matches!(global.storage, Storage::Uniform(_)) => Some(format!(
                    "cannot assign to '{}': a global that is not static is a constant from the host",
                    global.name
                )),
                global if global.modifiers.contains(Modifiers::CONST) => constant(global.name),
                _ => None,
            },
            ExprKind::Field(whole, index) => {
                match &self.types().fields(self.ty(whole))[index as usize] {
                    field if field.modifiers.contains(Modifiers::CONST) => constant(field.name),
                    _ => self.why_read_only(whole),
                }
            }
            ExprKind::Index(whole, _) => match self.type_of(whole) {
                Type::Object(Object::InputPatch(..) | Object::OutputPatch(..)) => {
                    Some("cannot assign to a patch's control point".into())
                }
                _ => self.why_read_only(whole),
            },
            ExprKind::Swizzle(_, ref picks)
                if (1..picks.len()).any(|at| picks[..at].contains(&picks[at])) =>
            {
                Some("vector is not assignable (contains duplicate components)".into())
            }
            ExprKind::Swizzle(whole, _) => self.why_read_only(whole),
            ExprKind::Element { resource, .. } | ExprKind::Contents(resource) => {
                let ty = self.ty(resource);
                let is_writable =
                    self.types().handle(ty).is_some_and(|it| it.class == ResourceClass::Uav);
                (!is_writable).then(|| {
                    format!("cannot write to a '{}', which is read-only", self.type_name(ty))
                })
            }
            ExprKind::Assign { .. } | ExprKind::Update { .. } => Some(
                "assigning to the result of an assignment, '++' or '--' is not supported".into(),
            ),
            _ => Some("expression is not assignable".into()),
        }
    }
}
