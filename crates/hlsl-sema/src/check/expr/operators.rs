//! Unary, binary, assignment and conditional operators.

use hlsl_syntax::ast::{self, BinaryOp, UnaryOp};
use hlsl_syntax::{Diagnostic, Span};

use crate::check::{Checked, Checker};
use crate::hir::{Constant, ExprId, ExprKind};
use crate::types::{Object, Scalar, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Arithmetic,
    Bitwise,
    Shift,
    Logical,
    Equality,
    Order,
}

fn describe(op: BinaryOp) -> (&'static str, Class) {
    use BinaryOp::*;
    match op {
        Add => ("+", Class::Arithmetic),
        Subtract => ("-", Class::Arithmetic),
        Multiply => ("*", Class::Arithmetic),
        Divide => ("/", Class::Arithmetic),
        Remainder => ("%", Class::Arithmetic),
        ShiftLeft => ("<<", Class::Shift),
        ShiftRight => (">>", Class::Shift),
        BitAnd => ("&", Class::Bitwise),
        BitOr => ("|", Class::Bitwise),
        BitXor => ("^", Class::Bitwise),
        And => ("&&", Class::Logical),
        Or => ("||", Class::Logical),
        Equal => ("==", Class::Equality),
        NotEqual => ("!=", Class::Equality),
        Less => ("<", Class::Order),
        LessEqual => ("<=", Class::Order),
        Greater => (">", Class::Order),
        GreaterEqual => (">=", Class::Order),
    }
}

/// Arithmetic is never done on `bool`.
fn promoted(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Int } else { scalar }
}

impl<'a> Checker<'a> {
    /// The components of a number that an operator can take.
    fn operand_scalar(&mut self, operand: ExprId, token: &str) -> Checked<Scalar> {
        let ty = self.ty(operand);
        let is_scoped = matches!(self.types()[ty], Type::Enum(id) if self.types().enums[id].scoped);
        match self.types().scalar(ty).filter(|_| !is_scoped) {
            Some(scalar) => Ok(scalar),
            None => {
                let message = format!(
                    "operator '{token}' needs a scalar, vector or matrix, not '{}'",
                    self.type_name(ty)
                );
                self.error(self.span_of(operand), message)
            }
        }
    }

    fn is_struct(&self, value: ExprId) -> bool {
        matches!(self.types()[self.decayed_type(self.ty(value))], Type::Struct(_))
    }

    /// Only constants are computed at a literal's 64 bits.
    fn fix_unless_constant(&mut self, value: ExprId) {
        if self.folded(value).is_none() {
            self.concrete(value);
        }
    }

    pub(super) fn unary(
        &mut self,
        op: UnaryOp,
        operand: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let token = ["+", "-", "!", "~"][op as usize];
        let operand = self.expr(operand)?;
        if self.is_struct(operand)
            && let Some(result) = self.overloaded_operator(token, operand, &[], span)
        {
            return result;
        }
        self.fix_unless_constant(operand);
        let scalar = match self.operand_scalar(operand, token)? {
            _ if op == UnaryOp::Not => Scalar::Bool,
            scalar if op == UnaryOp::Complement && scalar.is_float() => {
                return self.error(span, "int or unsigned int type required");
            }
            scalar => promoted(scalar),
        };
        let given = self.ty(operand);
        let ty = self.types().with_scalar(given, scalar);
        let operand = self.convert(operand, ty)?;
        let result = match self.folded(operand) {
            Some(value) => self.constant(value.unary(op, scalar), ty, span),
            None if op == UnaryOp::Plus => self.node(ExprKind::Convert(operand), ty, span),
            None => self.node(ExprKind::Unary(op, operand), ty, span),
        };
        if op == UnaryOp::Negate {
            self.frame.negation = Some(result);
        }
        self.keeping_enum(result, given)
    }

    /// Unlike in C++, arithmetic on nothing but one enum gives that enum.
    pub(super) fn keeping_enum(&mut self, result: ExprId, operands: TypeId) -> Checked<ExprId> {
        match self.types()[operands] {
            Type::Enum(_) if self.ty(result) != TypeId::BOOL => self.cast(result, operands),
            _ => Ok(result),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (token, class) = describe(op);
        if (self.is_struct(left) || self.is_struct(right))
            && let Some(result) = self.overloaded_operator(token, left, &[right], span)
        {
            return result;
        }
        if class == Class::Logical && self.is_2021() {
            return self.short_circuit(op, left, right, span);
        }
        let compares = matches!(class, Class::Equality | Class::Order);
        let (left, right) = match self.types().scalar(self.ty(left)).map(TypeId::scalar) {
            Some(underlying)
                if compares
                    && self.ty(left) == self.ty(right)
                    && matches!(self.type_of(left), Type::Enum(_)) =>
            {
                (self.cast(left, underlying)?, self.cast(right, underlying)?)
            }
            _ => (left, right),
        };
        // A literal that depends on a condition still takes the type of a concrete partner.
        if self.is_literal(left) && self.is_literal(right) {
            self.fix_unless_constant(left);
            self.fix_unless_constant(right);
        }
        let scalar = self.operation_scalar(op, left, right, span)?;
        let ty = self.common_shape(left, right, scalar, span)?;
        let (left, right) = (self.convert(left, ty)?, self.convert(right, ty)?);
        let result = if compares { self.types().with_scalar(ty, Scalar::Bool) } else { ty };
        if let Some((a, b)) = self.folded(left).zip(self.folded(right)) {
            if let Some(value) = a.binary(op, b, scalar) {
                return Ok(self.constant(value, result, span));
            }
            self.warn(span, "division-by-zero", "division by zero is undefined");
            let [left, right] = [left, right].map(|side| self.settled(side, scalar.by_default()));
            return Ok(self.node(ExprKind::Binary(op, left, right), self.ty(left), span));
        }
        Ok(self.node(ExprKind::Binary(op, left, right), result, span))
    }

    fn settled(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        self.settle(value, scalar);
        value
    }

    /// The components that both operands are converted to.
    fn operation_scalar(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Checked<Scalar> {
        let (token, class) = describe(op);
        let (a, b) = (self.operand_scalar(left, token), self.operand_scalar(right, token)?);
        let a = a?;
        Ok(match class {
            Class::Bitwise | Class::Shift if a.is_float() || b.is_float() => {
                return self.error(span, "int or unsigned int type required");
            }
            Class::Shift if a.is_literal() && !b.is_literal() => match self.natural_scalar(left) {
                Some(Scalar::Int) if b == Scalar::UInt => b,
                natural => natural.unwrap_or(Scalar::Int),
            },
            Class::Shift => promoted(a),
            Class::Logical => Scalar::Bool,
            Class::Equality => a.combine(b),
            _ if op == BinaryOp::Remainder && a.combine(b) == Scalar::Double => {
                return self.error(span, "modulo cannot be used with doubles, cast to float first");
            }
            _ => promoted(a.combine(b)),
        })
    }

    /// A single component goes with any shape. Otherwise the larger is cut down to the smaller.
    pub(super) fn meet(&self, a: TypeId, b: TypeId, scalar: Scalar) -> Option<TypeId> {
        let types = self.types();
        let (count_a, count_b) = (types.leaf_count(a), types.leaf_count(b));
        let fits = |from, to| {
            let [from, to] = [from, to].map(|ty| types.with_scalar(ty, scalar));
            self.conversion(from, to, super::convert::Mode::Implicit).is_some()
        };
        let shape = match () {
            _ if count_b == 1 => a,
            _ if count_a == 1 => b,
            _ if count_a <= count_b && fits(b, a) => a,
            _ if count_b <= count_a && fits(a, b) => b,
            _ => return None,
        };
        Some(types.with_scalar(shape, scalar))
    }

    fn common_shape(
        &mut self,
        left: ExprId,
        right: ExprId,
        scalar: Scalar,
        span: Span,
    ) -> Checked<TypeId> {
        let (a, b) = (self.ty(left), self.ty(right));
        match self.meet(a, b, scalar) {
            Some(ty) => Ok(ty),
            None => self.error(
                span,
                format!(
                    "type mismatch between '{}' and '{}'",
                    self.type_name(a),
                    self.type_name(b)
                ),
            ),
        }
    }

    fn scalar_condition(&mut self, value: ExprId, what: &str, instead: &str) -> Checked<ExprId> {
        if self.types().shape(self.ty(value)).is_some_and(|shape| shape != (1, 1)) {
            let error = Diagnostic::error(self.span_of(value), format!("{what} must be scalar"));
            return Err(
                self.report(error.with_help(format!("for non-scalar types use '{instead}'")))
            );
        }
        self.convert(value, TypeId::BOOL)
    }

    fn short_circuit(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let is_or = op == BinaryOp::Or;
        let (what, instead) = (
            "operands for short-circuiting logical binary operator",
            if is_or { "or" } else { "and" },
        );
        let left = self.scalar_condition(left, what, instead)?;
        let right = self.scalar_condition(right, what, instead)?;
        let decided = self.constant(Constant::Bool(is_or), TypeId::BOOL, span);
        let (yes, no) = if is_or { (decided, right) } else { (right, decided) };
        Ok(self.choice(left, yes, no, span))
    }

    /// Evaluates only the chosen operand.
    fn choice(&mut self, condition: ExprId, yes: ExprId, no: ExprId, span: Span) -> ExprId {
        let chosen = self.folded(condition).map(|it| if it.is_true() { yes } else { no });
        match chosen.and_then(|chosen| self.folded(chosen)) {
            Some(value) => self.constant(value, self.ty(yes), span),
            None => self.node(ExprKind::Conditional(condition, yes, no), self.ty(yes), span),
        }
    }

    pub(super) fn conditional(
        &mut self,
        condition: ExprId,
        yes: ExprId,
        no: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        if matches!(self.type_of(yes), Type::Struct(_) | Type::Array(..) | Type::String) {
            return self.error(span, "conditional operator only supports results with numeric scalar, vector, or matrix types");
        }
        if !self.is_2021() && self.ty(yes) != TypeId::VOID {
            let selected = self.select(condition, yes, no, false, span)?;
            // Both operands are evaluated, unless the condition is a constant.
            return Ok(match self.program.exprs[selected].kind {
                ExprKind::Select { condition: test, yes, no, .. }
                    if self.constant_value(test).is_some() =>
                {
                    self.choice(test, yes, no, span)
                }
                _ => selected,
            });
        }
        let condition = self.scalar_condition(
            condition,
            "condition for short-circuiting ternary operator",
            "select",
        )?;
        let ty = self.branch_type(yes, no, span)?;
        let (yes, no) = (self.convert(yes, ty)?, self.convert(no, ty)?);
        Ok(self.choice(condition, yes, no, span))
    }

    fn branch_type(&mut self, yes: ExprId, no: ExprId, span: Span) -> Checked<TypeId> {
        let (a, b) = (self.ty(yes), self.ty(no));
        match (self.types()[a], self.types()[b]) {
            (Type::Resource(_), Type::Object(_)) => Ok(a),
            (Type::Object(_), Type::Resource(_)) => Ok(b),
            (Type::Object(Object::Heap { .. }), _) => self.first_class(yes).map(|_| a),
            _ if a == b => Ok(a),
            _ => {
                let scalar =
                    self.operand_scalar(yes, "?:")?.combine(self.operand_scalar(no, "?:")?);
                self.common_shape(yes, no, scalar, span)
            }
        }
    }

    /// Evaluates all three operands, and chooses for each component.
    pub(super) fn select(
        &mut self,
        condition: ExprId,
        yes: ExprId,
        no: ExprId,
        is_call: bool,
        span: Span,
    ) -> Checked<ExprId> {
        self.operand_scalar(condition, "?:")?;
        let mut ty = self.branch_type(yes, no, span)?;
        let mut test = TypeId::BOOL;
        if self.types().leaf_count(self.ty(condition)) > 1 {
            let fitted =
                self.types().scalar(ty).and_then(|it| self.meet(self.ty(condition), ty, it));
            let Some(fitted) = fitted else {
                return self
                    .error(span, "the condition's dimensions do not match those of the result");
            };
            (ty, test) = (fitted, self.types().with_scalar(fitted, Scalar::Bool));
        }
        let condition = self.convert(condition, test)?;
        let (yes, no) = (self.convert(yes, ty)?, self.convert(no, ty)?);
        if self.folded(yes).and(self.folded(no)).and(self.folded(condition)).is_some() {
            return Ok(self.choice(condition, yes, no, span));
        }
        Ok(self.node(ExprKind::Select { condition, yes, no, is_call }, ty, span))
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        place: &'a ast::Expr,
        value: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let [place, value] = self.all([place, value])?;
        if let Some(op) = op {
            return self.update(op, place, value, false, span);
        }
        self.write_to(place, |this, place| {
            let declared = this.declared_type_of(place);
            let value = this.convert(value, declared)?;
            Ok(this.node(ExprKind::Assign { place, value }, this.ty(place), span))
        })
    }

    pub(super) fn step(
        &mut self,
        increment: bool,
        postfix: bool,
        place: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let place = self.expr(place)?;
        if matches!(self.type_of(place), Type::Enum(_)) {
            return self.error(span, "cannot increment or decrement an enum");
        }
        let one = self.constant(Constant::Int(1), TypeId::scalar(Scalar::LiteralInt), span);
        let op = if increment { BinaryOp::Add } else { BinaryOp::Subtract };
        self.update(op, place, one, postfix, span)
    }

    fn update(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        postfix: bool,
        span: Span,
    ) -> Checked<ExprId> {
        let ty = self.ty(place);
        let scalar = self.operation_scalar(op, place, value, span)?;
        if describe(op).1 == Class::Arithmetic && self.types().scalar(ty) == Some(Scalar::Bool) {
            return self.error(span, "operator cannot be used with a bool lvalue");
        }
        self.write_to(place, |this, place| {
            let value = this.convert(value, this.types().with_scalar(ty, scalar))?;
            Ok(this.node(ExprKind::Update { op, place, value, postfix }, ty, span))
        })
    }
}
