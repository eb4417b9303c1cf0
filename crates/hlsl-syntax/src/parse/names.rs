//! Which names are types or templates at a point of the source.
//!
//! This is not name resolution, which is sema's. A variable or function is recorded only where it
//! hides such a name, so that a run depends on few names and can be shared widely.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::NameKind;
use crate::Symbol;
use crate::table::Table;
use crate::token::sym;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Meaning {
    /// `None` for a value or a namespace.
    pub kind: Option<NameKind>,
    /// The full name of the namespace or struct in which a name after `::` is sought.
    pub members: Option<Symbol>,
}

impl Meaning {
    pub const TYPE: Self = Self { kind: Some(NameKind::Type), members: None };

    pub fn is_type(self) -> bool {
        matches!(self.kind, Some(NameKind::Type | NameKind::TypeTemplate))
    }

    pub fn is_template(self) -> bool {
        matches!(self.kind, Some(NameKind::TypeTemplate | NameKind::FunctionTemplate))
    }
}

/// What is known of a full name, such as `T` or `N::T`, outside functions.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Entry {
    meaning: Option<Meaning>,
    /// Some namespace or struct has a member of this name.
    is_member: bool,
    /// One such member is a template.
    is_member_template: bool,
    /// The scopes that this one sees: its bases, and those of `using namespace`.
    sees: Option<Arc<[Symbol]>>,
}

pub(super) enum Scope {
    /// A namespace or struct, by its full name.
    Named(Symbol),
    Block(Vec<(Symbol, Meaning)>, Vec<Symbol>),
    /// A template's parameters. What the template declares goes in the scope around it.
    Template(Vec<(Symbol, Meaning)>),
}

pub(super) const GLOBAL: Symbol = sym::EMPTY;

pub(super) struct Names<'a> {
    table: &'a mut Table<Entry>,
    builtin: fn(Symbol) -> Option<NameKind>,
    /// Those inside the global scope, outermost first.
    pub scopes: Vec<Scope>,
}

impl<'a> Names<'a> {
    pub fn new(table: &'a mut Table<Entry>, builtin: fn(Symbol) -> Option<NameKind>) -> Self {
        Self { table, builtin, scopes: Vec::new() }
    }

    pub fn open_block(&mut self) {
        self.scopes.push(Scope::Block(Vec::new(), Vec::new()));
    }

    pub fn is_in_template_head(&self) -> bool {
        matches!(self.scopes.last(), Some(Scope::Template(_)))
    }

    pub fn find(&mut self, name: Symbol) -> Meaning {
        for scope in self.scopes.iter().rev() {
            let local = |names: &[(Symbol, Meaning)]| {
                names.iter().rfind(|(declared, _)| *declared == name).map(|&(_, meaning)| meaning)
            };
            let found = match scope {
                Scope::Named(scope) => member(self.table, *scope, name),
                Scope::Block(names, seen) if names.is_empty() && seen.is_empty() => continue,
                Scope::Block(names, seen) => local(names)
                    .or_else(|| seen.iter().find_map(|&scope| member(self.table, scope, name))),
                Scope::Template(names) => local(names),
            };
            if let Some(meaning) = found {
                return meaning;
            }
        }
        self.find_in(GLOBAL, name)
    }

    pub fn find_in(&mut self, scope: Symbol, name: Symbol) -> Meaning {
        member(self.table, scope, name).unwrap_or_else(|| {
            let kind = if scope == GLOBAL { (self.builtin)(name) } else { None };
            Meaning { kind, members: None }
        })
    }

    /// Whether it is a template anywhere, for a member of an object whose type is not known here.
    pub fn may_be_template(&mut self, name: Symbol) -> bool {
        self.table.get(name).is_some_and(|entry| entry.is_member_template)
            || self.find(name).is_template()
    }

    /// The full name that a namespace or struct declared here has.
    pub fn full_name(&self, name: Symbol) -> Symbol {
        let named = |scope: &Scope| if let Scope::Named(name) = scope { Some(*name) } else { None };
        join(self.scopes.iter().rev().find_map(named).unwrap_or(GLOBAL), name)
    }

    pub fn declare(&mut self, name: Symbol, meaning: Meaning) {
        let scope = match self.declaring_scope() {
            Some(Scope::Block(names, _)) => return names.push((name, meaning)),
            Some(&mut Scope::Named(scope)) => scope,
            _ => GLOBAL,
        };
        self.change(join(scope, name), |entry| entry.meaning = Some(meaning));
        if scope != GLOBAL {
            self.change(name, |entry| {
                entry.is_member = true;
                entry.is_member_template |= meaning.is_template();
            });
        }
    }

    pub fn declare_variable(&mut self, name: Symbol) {
        let hidden = self.find(name);
        if hidden.kind.is_some() {
            // A name before `::` is never a variable's.
            self.declare(name, Meaning { kind: None, ..hidden });
        }
    }

    /// A function that is no template may overload one that is.
    pub fn declare_function(&mut self, name: Symbol) {
        if self.find(name).is_type() {
            self.declare_variable(name);
        }
    }

    pub fn declare_template_parameter(&mut self, name: Symbol, meaning: Meaning) {
        if let Some(Scope::Template(names)) = self.scopes.last_mut() {
            names.push((name, meaning));
        }
    }

    /// Lets the current scope see the members of another.
    pub fn see(&mut self, other: Symbol) {
        let scope = match self.declaring_scope() {
            Some(Scope::Block(_, seen)) => return seen.push(other),
            Some(&mut Scope::Named(scope)) => scope,
            _ => GLOBAL,
        };
        self.change(scope, |entry| {
            let seen = entry.sees.as_deref().unwrap_or_default();
            if !seen.contains(&other) {
                entry.sees = Some([seen, &[other]].concat().into());
            }
        });
    }

    fn declaring_scope(&mut self) -> Option<&mut Scope> {
        self.scopes.iter_mut().rfind(|scope| !matches!(scope, Scope::Template(_)))
    }

    fn change(&mut self, name: Symbol, change: impl FnOnce(&mut Entry)) {
        let mut entry = self.table.get(name).cloned().unwrap_or_default();
        change(&mut entry);
        self.table.set(name, Some(entry));
    }
}

fn join(scope: Symbol, name: Symbol) -> Symbol {
    if scope == GLOBAL { name } else { Symbol::intern(&format!("{scope}::{name}")) }
}

/// Looks in a scope, and then in those that it sees.
fn member(table: &mut Table<Entry>, scope: Symbol, name: Symbol) -> Option<Meaning> {
    let entry = table.get(name)?;
    if !entry.is_member {
        return entry.meaning.filter(|_| scope == GLOBAL);
    }
    let mut scopes = VecDeque::from([scope]);
    let mut met = FxHashSet::from_iter([scope]);
    while let Some(scope) = scopes.pop_front() {
        if let Some(meaning) = table.get(join(scope, name)).and_then(|entry| entry.meaning) {
            return Some(meaning);
        }
        let seen = table.get(scope).and_then(|entry| entry.sees.as_deref()).unwrap_or_default();
        scopes.extend(seen.iter().filter(|&&other| met.insert(other)));
    }
    None
}
