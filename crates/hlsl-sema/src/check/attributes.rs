//! Evaluates attributes and annotations. What they mean is for `interface` to say.

use hlsl_syntax::ast::{self, Annotation};
use hlsl_syntax::{Diagnostic, Span, Symbol};

use super::{Checked, Checker};
use crate::hir::{
    Annotations, Attribute, AttributeArgument, BranchHint, Constant, ExprId, ExprKind, LoopHint,
    PackOffset, PayloadAccess, Register, RegisterSlot,
};

const ON_DECLARATIONS: &str = "clipplanes domain earlydepthstencil experimental instance \
    maxtessfactor maxvertexcount noinline numthreads outputcontrolpoints outputtopology \
    partitioning patchconstantfunc raypayload rootsignature shader wavesize \
    waveopsincludehelperlanes wavesensitive";

const ON_STATEMENTS: &str = "allow_uav_condition branch call fastopt flatten forcecase loop unroll";

const OF_WORK_GRAPHS: &str = "allowsparsenodes maxrecords maxrecordssharedwith nodearraysize \
    nodedispatchgrid nodeid nodeisprogramentry nodelaunch nodelocalrootargumentstableindex \
    nodemaxdispatchgrid nodemaxrecursiondepth nodeshareinputof nodetrackrwinputsharing \
    unboundedsparsenodes";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// What the attributes of a statement ask for.
#[derive(Default)]
pub struct Hints {
    pub branch: Option<BranchHint>,
    pub looping: Option<LoopHint>,
}

impl<'a> Checker<'a> {
    pub(super) fn annotations(
        &mut self,
        attributes: &'a [ast::Attribute],
        written: &'a [Annotation],
    ) -> Annotations {
        let mut all = Annotations { attributes: self.attributes(attributes), ..Default::default() };
        for annotation in written {
            match annotation {
                Annotation::Semantic(name) => all.semantics.push((name.symbol, self.span(name.at))),
                Annotation::Register(register) => all.registers.push(self.register(register)),
                &Annotation::PackOffset { row, component, at } => {
                    let span = self.span(at);
                    let earlier = all.pack_offset.replace(PackOffset { row, component, span });
                    if earlier.is_some_and(|it| (it.row, it.component) != (row, component)) {
                        self.warn(
                            span,
                            "hlsl-packoffset",
                            "packoffset is overridden by another packoffset annotation",
                        );
                    }
                }
                Annotation::PayloadAccess { write, stages, at } => {
                    let stages = stages.iter().map(|it| (it.symbol, self.span(it.at))).collect();
                    all.payload_access.push(PayloadAccess {
                        write: *write,
                        stages,
                        span: self.span(*at),
                    });
                }
            }
        }
        all
    }

    fn register(&mut self, register: &'a ast::Register) -> Register {
        if let Some(subscript) = &register.subscript
            && !matches!(self.attempt(|it| it.attribute_argument(subscript)), Some((AttributeArgument::Constant(value), _)) if value.as_int() >= 0)
        {
            self.complain(
                self.span(subscript.at),
                "register subcomponent is not an integral constant",
            );
        }
        let slot = |slot: ast::RegisterSlot| RegisterSlot {
            letter: slot.letter,
            number: slot.number,
            span: self.span(slot.at),
        };
        Register {
            profile: register.profile.map(|name| (name.symbol, self.span(name.at))),
            slot: register.slot.map(slot),
            space: register.space.map(|(space, at)| (space, self.span(at))),
            has_subscript: register.subscript.is_some(),
            span: self.span(register.at),
        }
    }

    pub(super) fn attributes(&mut self, attributes: &'a [ast::Attribute]) -> Vec<Attribute> {
        attributes.iter().filter_map(|attribute| self.attribute(attribute)).collect()
    }

    fn attribute(&mut self, attribute: &'a ast::Attribute) -> Option<Attribute> {
        let (written, span) = (attribute.name.symbol, self.span(attribute.at));
        let namespace = attribute.namespace;
        let arguments = attribute.arguments.iter();
        let arguments = match namespace.map(Symbol::as_str) {
            // Those of handles are part of the type.
            Some("hlsl") => return None,
            Some(_) => arguments
                .filter_map(|it| self.attempt(|this| this.attribute_argument(it)))
                .collect(),
            None if lists(OF_WORK_GRAPHS, written.as_str()) => {
                self.complain(
                    span,
                    format!("'{written}' cannot be compiled: work graphs are not supported"),
                );
                return None;
            }
            None if written.as_str().eq_ignore_ascii_case("clipplanes") => Vec::new(),
            None if lists(ON_DECLARATIONS, written.as_str()) => {
                arguments.map(|it| self.attribute_argument(it)).collect::<Checked<_>>().ok()?
            }
            None => {
                self.ignore_attribute(attribute, ON_DECLARATIONS);
                return None;
            }
        };
        let name = Symbol::intern(&written.as_str().to_ascii_lowercase());
        Some(Attribute { namespace, name, arguments, span })
    }

    fn ignore_attribute(&mut self, attribute: &ast::Attribute, expected: &'static str) {
        let (name, span) = (attribute.name.symbol, self.span(attribute.name.at));
        if lists(ON_DECLARATIONS, name.as_str()) || lists(ON_STATEMENTS, name.as_str()) {
            return self.warn(
                span,
                "ignored-attributes",
                format!("attribute '{name}' has no effect here"),
            );
        }
        let warning = Diagnostic::warning(span, format!("unknown attribute '{name}' ignored"));
        let warning = warning.in_group("unknown-attributes");
        self.report(self.suggesting(warning, name, span, expected.split(' ')));
    }

    fn attribute_argument(
        &mut self,
        argument: &'a ast::Expr,
    ) -> Checked<(AttributeArgument, Span)> {
        let value = self.expr(argument)?;
        Ok((self.constant_argument(value)?, self.span(argument.at)))
    }

    pub(super) fn constant_argument(&mut self, value: ExprId) -> Checked<AttributeArgument> {
        if let ExprKind::String(text) = self.program.exprs[value].kind {
            return Ok(AttributeArgument::String(text));
        }
        match self.constant_value(value) {
            Some(constant) => Ok(AttributeArgument::Constant(constant)),
            None => self.error(self.span_of(value), "expected a constant number or a string"),
        }
    }

    pub(super) fn hints(&mut self, statement: &'a ast::Stmt) -> Hints {
        use ast::StmtKind::*;
        let is_loop = matches!(statement.kind, For { .. } | While { .. } | DoWhile { .. });
        let is_branch = matches!(statement.kind, If { .. } | Switch { .. });
        let mut hints = Hints::default();
        for attribute in statement.attributes.iter().filter(|it| it.namespace.is_none()) {
            let (mut branch, mut looping) = (None, None);
            match attribute.name.symbol.as_str().to_ascii_lowercase().as_str() {
                "branch" if is_branch => branch = Some(BranchHint::Branch),
                "flatten" if is_branch => branch = Some(BranchHint::Flatten),
                "loop" if is_loop => looping = Some(LoopHint::Loop),
                "unroll" if is_loop => looping = self.unroll_hint(attribute).ok(),
                "fastopt" | "allow_uav_condition" if is_loop => {}
                "call" | "forcecase" if is_branch => {}
                _ => self.ignore_attribute(attribute, ON_STATEMENTS),
            }
            if looping.zip(hints.looping).is_some_and(|(new, old)| new != old) {
                self.complain(
                    self.span(attribute.at),
                    "loop and unroll attributes are not compatible",
                );
            }
            if branch.zip(hints.branch).is_some_and(|(new, old)| new != old) {
                self.complain(
                    self.span(attribute.at),
                    "branch and flatten attributes are not compatible",
                );
            }
            hints = Hints { branch: branch.or(hints.branch), looping: looping.or(hints.looping) };
        }
        hints
    }

    fn unroll_hint(&mut self, attribute: &'a ast::Attribute) -> Checked<LoopHint> {
        const NOT_A_COUNT: &str = "attribute 'unroll' must have a uint literal argument";
        let span = self.span(attribute.at);
        let count = match &attribute.arguments[..] {
            [] => 0,
            [count] => match self.attribute_argument(count)?.0 {
                AttributeArgument::Constant(Constant::Float(_)) | AttributeArgument::String(_) => {
                    self.warn(span, "ignored-attributes", NOT_A_COUNT);
                    0
                }
                AttributeArgument::Constant(count) => count.as_int(),
            },
            _ => return self.error(span, "'unroll' attribute takes no more than one argument"),
        };
        match u32::try_from(count) {
            Ok(count) => Ok(LoopHint::Unroll((count > 0).then_some(count))),
            Err(_) => self.error(span, NOT_A_COUNT),
        }
    }
}
