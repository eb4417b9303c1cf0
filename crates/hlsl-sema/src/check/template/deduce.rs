//! Works out a template's arguments by laying the syntax of a type over an actual type.

use hlsl_syntax::ast::{
    self, ExprKind, Modifiers, Path, Specifiers, TemplateArgument, TemplateParameter, TypeSpecifier,
};

use super::arguments::Bindings;
use super::{Argument, Arguments};
use crate::builtins::names::Builtin;
use crate::check::Checker;
use crate::check::lookup::Meaning;
use crate::check::type_names::Qualified;
use crate::types::{Type, TypeId};

/// Its methods give `None` where the types cannot match, and pass over what tells nothing.
pub struct Deduction<'a> {
    parameters: &'a [TemplateParameter],
    pub bindings: Bindings,
    /// These were written out, so an argument is converted to them instead.
    fixed: usize,
}

impl<'a> Deduction<'a> {
    pub fn new(parameters: &'a [TemplateParameter], mut bindings: Bindings) -> Self {
        let fixed = bindings.iter().flatten().count();
        bindings.resize(parameters.len(), None);
        Self { parameters, bindings, fixed }
    }

    /// A literal gives way to what the other arguments have said.
    pub fn fix_bound(&mut self) {
        self.fixed = usize::MAX;
    }

    fn parameter(&self, path: &Path) -> Option<usize> {
        let is_bare = !path.rooted && path.qualifiers.is_empty() && path.last.arguments.is_none();
        let is_it =
            |it: &TemplateParameter| it.name.is_some_and(|it| it.symbol == path.last.name.symbol);
        self.parameters.iter().position(is_it).filter(|_| is_bare)
    }

    fn bind(&mut self, index: usize, argument: Argument) -> Option<()> {
        (*self.bindings[index].get_or_insert(argument) == argument || index < self.fixed)
            .then_some(())
    }

    /// How much of a type the syntax pins down, for choosing between two patterns that both match.
    pub fn specificity(&self, specifiers: &Specifiers, dimensions: &[Option<ast::Expr>]) -> usize {
        let own = dimensions.len() + usize::from(specifiers.modifiers.contains(Modifiers::CONST));
        match &specifiers.ty {
            TypeSpecifier::Named(path) => own + self.path_specificity(path),
            _ => own,
        }
    }

    pub fn path_specificity(&self, path: &Path) -> usize {
        /// Above what `vector<T, N>` and its like reach with a parameter left in them.
        const CONCRETE: usize = 4;
        let of_argument = |argument: &TemplateArgument| match argument {
            TemplateArgument::Type(name) => self.specificity(&name.specifiers, &name.dimensions),
            TemplateArgument::Value(ast::Expr { kind: ExprKind::Path(path), .. }) => {
                self.path_specificity(path)
            }
            TemplateArgument::Value(_) => 1,
        };
        match &path.last.arguments {
            _ if self.parameter(path).is_some() => 0,
            Some(arguments) => {
                1 + arguments.iter().map(|it| of_argument(it).min(CONCRETE - 2)).sum::<usize>()
            }
            None => 2 * CONCRETE,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn deduce_type(
        &mut self,
        deduction: &mut Deduction<'a>,
        specifiers: &'a Specifiers,
        dimensions: &'a [Option<ast::Expr>],
        mut actual: Qualified,
    ) -> Option<()> {
        for dimension in dimensions {
            let Type::Array(element, length) = self.types()[actual.ty] else { return None };
            if let Some((dimension, length)) = dimension.as_ref().zip(length) {
                self.deduce_expr(deduction, dimension, Argument::Value(length.into()))?;
            }
            actual.ty = element;
        }
        actual.is_const &= !specifiers.modifiers.contains(Modifiers::CONST);
        match &specifiers.ty {
            TypeSpecifier::Named(path) => self.deduce_path(deduction, path, Argument::Type(actual)),
            _ => Some(()),
        }
    }

    pub(super) fn deduce_arguments(
        &mut self,
        deduction: &mut Deduction<'a>,
        patterns: &'a [TemplateArgument],
        actuals: &Arguments,
    ) -> Option<()> {
        patterns.iter().zip(actuals).try_for_each(|(pattern, &actual)| match (pattern, actual) {
            (TemplateArgument::Value(expr), _) => self.deduce_expr(deduction, expr, actual),
            (TemplateArgument::Type(name), Argument::Type(actual)) => {
                self.deduce_type(deduction, &name.specifiers, &name.dimensions, actual)
            }
            (TemplateArgument::Type(name), Argument::Value(_)) => match &name.specifiers.ty {
                TypeSpecifier::Named(path) => self.deduce_path(deduction, path, actual),
                _ => None,
            },
        })
    }

    fn deduce_expr(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: &'a ast::Expr,
        actual: Argument,
    ) -> Option<()> {
        match &pattern.kind {
            ExprKind::Path(path) => self.deduce_path(deduction, path, actual),
            _ => Some(()),
        }
    }

    fn deduce_path(
        &mut self,
        deduction: &mut Deduction<'a>,
        path: &'a Path,
        actual: Argument,
    ) -> Option<()> {
        if let Some(index) = deduction.parameter(path) {
            return deduction.bind(index, actual);
        }
        let (Some(patterns), Argument::Type(actual)) = (&path.last.arguments, actual) else {
            return Some(());
        };
        // A qualifier that names a parameter fails here, and tells nothing.
        let meaning = self.attempt(|this| this.find_path(path, true)).flatten();
        match meaning.and_then(|meaning| self.arguments_for(&meaning, actual.ty)) {
            Some(actuals) => self.deduce_arguments(deduction, patterns, &actuals),
            None => Some(()),
        }
    }

    /// The arguments for which the named template gives `ty` or one of its bases.
    fn arguments_for(&self, meaning: &Meaning, ty: TypeId) -> Option<Arguments> {
        if let Meaning::Builtin(Builtin::Template(template)) = *meaning {
            return self.builtin_arguments(template, ty);
        }
        let wanted = self.type_template_in(meaning)?;
        let origins = self.with_bases(ty).filter_map(|ty| self.templates.origins.get(&ty));
        origins.filter(|origin| origin.0 == wanted).map(|origin| origin.1.clone()).next()
    }
}
