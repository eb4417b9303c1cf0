//! Which names are types or templates at a point of the source.
//!
//! This is not name resolution, which is sema's. A variable or function is recorded only where it
//! hides such a name, so that a run depends on few names and can be shared widely.

use std::sync::Arc;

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

/// All that is known of one spelling outside functions.
pub(super) type Declarations = Arc<[Entry]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    /// It is declared in the namespace or struct of this full name.
    In(Symbol, Meaning),
    /// The scope of which it is the full name sees this other, as a base or by `using namespace`.
    Sees(Symbol),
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
    table: &'a mut Table<Declarations>,
    builtin: fn(Symbol) -> Option<NameKind>,
    /// Those inside the global scope, outermost first.
    pub scopes: Vec<Scope>,
}

impl<'a> Names<'a> {
    pub fn new(
        table: &'a mut Table<Declarations>,
        builtin: fn(Symbol) -> Option<NameKind>,
    ) -> Self {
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
        let is_template = |entry: &Entry| matches!(entry, Entry::In(_, it) if it.is_template());
        self.table.get(name).is_some_and(|entries| entries.iter().any(is_template))
            || self.find(name).is_template()
    }

    /// The full name that a namespace or struct declared here has.
    pub fn full_name(&self, name: Symbol) -> Symbol {
        let named = |scope: &Scope| if let Scope::Named(name) = scope { Some(*name) } else { None };
        match self.scopes.iter().rev().find_map(named) {
            Some(outer) => Symbol::intern(&format!("{outer}::{name}")),
            None => name,
        }
    }

    pub fn declare(&mut self, name: Symbol, meaning: Meaning) {
        match self.declaring_scope() {
            Some(Scope::Block(names, _)) => names.push((name, meaning)),
            Some(&mut Scope::Named(scope)) => self.add(name, Entry::In(scope, meaning)),
            _ => self.add(name, Entry::In(GLOBAL, meaning)),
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
        match self.declaring_scope() {
            Some(Scope::Block(_, seen)) => seen.push(other),
            Some(&mut Scope::Named(scope)) => self.add(scope, Entry::Sees(other)),
            _ => self.add(GLOBAL, Entry::Sees(other)),
        }
    }

    fn declaring_scope(&mut self) -> Option<&mut Scope> {
        self.scopes.iter_mut().rfind(|scope| !matches!(scope, Scope::Template(_)))
    }

    fn add(&mut self, name: Symbol, entry: Entry) {
        let earlier = self.table.get(name).map_or(&[][..], |entries| entries);
        let is_kept = |old: &&Entry| match (**old, entry) {
            (Entry::In(old, _), Entry::In(new, _)) => old != new,
            (old, new) => old != new,
        };
        let entries = earlier.iter().filter(is_kept).copied().chain([entry]).collect();
        self.table.set(name, Some(entries));
    }
}

/// Looks in a scope, and then in those that it sees.
fn member(table: &mut Table<Declarations>, scope: Symbol, name: Symbol) -> Option<Meaning> {
    let entries = table.get(name)?.clone();
    let declared_in = |scope: Symbol| {
        entries.iter().find_map(|entry| match *entry {
            Entry::In(owner, meaning) if owner == scope => Some(meaning),
            _ => None,
        })
    };
    if let Some(meaning) = declared_in(scope) {
        return Some(meaning);
    }
    let mut scopes = vec![scope];
    let mut searched = 0;
    while let Some(&scope) = scopes.get(searched) {
        searched += 1;
        for entry in table.get(scope).map_or(&[][..], |entries| entries) {
            if let Entry::Sees(other) = *entry
                && !scopes.contains(&other)
            {
                if let Some(meaning) = declared_in(other) {
                    return Some(meaning);
                }
                scopes.push(other);
            }
        }
    }
    None
}
