//! The tree of scopes, and what each name in it stands for.

use std::hash::BuildHasher;
use std::sync::Arc;

use cranelift_entity::entity_impl;
use hlsl_syntax::{Span, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::template::TemplateId;
use super::type_names::Qualified;
use crate::Arena;
use crate::hir::{Constant, FunctionId, GlobalId, LocalId};
use crate::types::{StructId, TypeId};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId, "scope");

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entity {
    Local(FunctionId, LocalId),
    Global(GlobalId),
    Field(StructId, u32),
    /// An enumerator, a template's value parameter, or a scalar `const` of known value.
    Constant(Constant, TypeId),
    String(Symbol),
    Type(Qualified),
    Function(FunctionId),
    FunctionTemplate(TemplateId),
    TypeTemplate(TemplateId),
    VariableTemplate(TemplateId),
    Namespace(ScopeId),
    /// Its declaration had an error, so its uses are passed over in silence.
    Invalid,
}

impl Entity {
    pub fn is_function(self) -> bool {
        self.function_key().is_some()
    }

    /// Tells functions and function templates from one another.
    pub fn function_key(self) -> Option<(bool, u32)> {
        match self {
            Self::Function(id) => Some((false, id.as_u32())),
            Self::FunctionTemplate(id) => Some((true, id.as_u32())),
            _ => None,
        }
    }

    /// Whether `::` may follow its name.
    pub fn is_type_or_namespace(self) -> bool {
        matches!(self, Self::Type(_) | Self::TypeTemplate(_) | Self::Namespace(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Struct(StructId),
    /// An enum's enumerators, or a template's parameters.
    Plain,
    Block,
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub entity: Entity,
    pub span: Span,
}

#[derive(Clone)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    pub name: Option<Symbol>,
    /// Bases, and the namespaces of `using` directives, each with the token from which it counts.
    pub imports: Vec<(u32, ScopeId)>,
    /// A bit for each name. Most scopes are small, so most misses cost no hash lookup.
    filter: u64,
    /// Shared with clones, so that writing to a scope does not copy its neighbours' names.
    names: Option<Arc<FxHashMap<Symbol, Declarations>>>,
}

type Declarations = SmallVec<[Declared; 1]>;

pub type Entities = SmallVec<[Entity; 4]>;

/// What a lookup is after.
#[derive(Clone, Copy)]
pub struct Query {
    pub name: Symbol,
    /// What a namespace declares after this token is not seen.
    pub position: u32,
    pub types_only: bool,
}

#[derive(Clone)]
pub struct Scopes {
    scopes: Arena<ScopeId, Scope>,
    /// The names of blocks, which are many and short-lived.
    locals: FxHashMap<(ScopeId, Symbol), Declarations>,
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id]
    }
}

fn filter_bit(name: Symbol) -> u64 {
    1 << (FxBuildHasher.hash_one(name) % 64)
}

impl Scopes {
    pub fn new() -> Self {
        let mut scopes = Self { scopes: Arena::default(), locals: FxHashMap::default() };
        scopes.add(None, ScopeKind::Namespace, None);
        scopes
    }

    pub fn add(
        &mut self,
        parent: Option<ScopeId>,
        kind: ScopeKind,
        name: Option<Symbol>,
    ) -> ScopeId {
        self.scopes.push(Scope { parent, kind, name, imports: Vec::new(), filter: 0, names: None })
    }

    pub fn reparent(&mut self, scope: ScopeId, parent: ScopeId) {
        self.scopes[scope].parent = Some(parent);
    }

    pub fn import(&mut self, scope: ScopeId, position: u32, imported: ScopeId) {
        self.scopes[scope].imports.push((position, imported));
    }

    pub fn forget_locals(&mut self) {
        self.locals.clear();
    }

    fn declarations(&mut self, id: ScopeId, name: Symbol) -> &mut Declarations {
        let scope = &mut self.scopes[id];
        scope.filter |= filter_bit(name);
        match scope.kind {
            ScopeKind::Block => self.locals.entry((id, name)).or_default(),
            _ => Arc::make_mut(scope.names.get_or_insert_default()).entry(name).or_default(),
        }
    }

    pub fn insert(&mut self, scope: ScopeId, name: Symbol, declared: Declared) {
        self.declarations(scope, name).push(declared);
    }

    pub fn replace(&mut self, scope: ScopeId, name: Symbol, old: Entity, new: Entity) {
        let all = self.declarations(scope, name).iter_mut();
        all.filter(|declared| declared.entity == old).for_each(|declared| declared.entity = new);
    }

    /// What the scope itself declares by this name.
    pub fn own(&self, id: ScopeId, name: Symbol) -> &[Declared] {
        let scope = &self.scopes[id];
        let found = match &scope.names {
            _ if scope.filter & filter_bit(name) == 0 => None,
            Some(names) => names.get(&name),
            None => self.locals.get(&(id, name)),
        };
        found.map_or(&[], |all| all)
    }

    /// The scope and those around it, innermost first.
    pub fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The names of the scope and those around it, outermost first.
    pub fn path(&self, scope: ScopeId) -> Vec<Symbol> {
        let mut path: Vec<_> = self.ancestors(scope).filter_map(|it| self[it].name).collect();
        path.reverse();
        path
    }

    pub fn enclosing_namespace(&self, scope: ScopeId) -> ScopeId {
        let is_namespace = |&scope: &ScopeId| self[scope].kind == ScopeKind::Namespace;
        self.ancestors(scope).find(is_namespace).unwrap_or(ScopeId::ROOT)
    }

    /// Looks from `scope` outwards, and says in which scope the search ended.
    pub fn find(&self, scope: ScopeId, query: Query) -> Option<(Entities, ScopeId)> {
        let mut found = Entities::new();
        let mut nominated = SmallVec::<[ScopeId; 4]>::new();
        for id in self.ancestors(scope) {
            if matches!(self[id].kind, ScopeKind::Struct(_)) {
                self.collect(id, query, &mut found, &mut SmallVec::new());
            } else {
                self.collect_own(id, query, &mut found);
                nominated.extend(self.imports(id, query));
                // The names of a `using namespace` count where the namespace and its user meet.
                for &namespace in
                    nominated.iter().filter(|&&it| self.ancestors(it).any(|outer| outer == id))
                {
                    self.collect(namespace, query, &mut found, &mut SmallVec::new());
                }
            }
            if !found.is_empty() {
                return Some((found, id));
            }
        }
        None
    }

    /// Looks in `scope` and in what it imports.
    pub fn find_member(&self, scope: ScopeId, query: Query) -> Entities {
        let mut found = Entities::new();
        self.collect(scope, query, &mut found, &mut SmallVec::new());
        found
    }

    fn collect(
        &self,
        id: ScopeId,
        query: Query,
        found: &mut Entities,
        seen: &mut SmallVec<[ScopeId; 4]>,
    ) {
        let before = found.len();
        self.collect_own(id, query, found);
        // A member hides those of the bases.
        if found.len() > before && self[id].kind != ScopeKind::Namespace {
            return;
        }
        for imported in self.imports(id, query) {
            if !seen.contains(&imported) {
                seen.push(imported);
                self.collect(imported, query, found, seen);
            }
        }
    }

    fn collect_own(&self, id: ScopeId, query: Query, found: &mut Entities) {
        let before = found.len();
        for &Declared { entity, span } in self.own(id, query.name) {
            let is_visible = self[id].kind != ScopeKind::Namespace || span.first <= query.position;
            let is_wanted =
                !query.types_only || entity.is_type_or_namespace() || entity == Entity::Invalid;
            if is_visible && is_wanted && !found[..before].contains(&entity) {
                found.push(entity);
            }
        }
    }

    fn imports(&self, id: ScopeId, query: Query) -> impl Iterator<Item = ScopeId> {
        self[id]
            .imports
            .iter()
            .filter(move |import| import.0 <= query.position)
            .map(|import| import.1)
    }

    /// The names that the scopes declare before `position`, in no order.
    pub fn names_in<'s>(
        &'s self,
        scopes: &'s [ScopeId],
        position: u32,
    ) -> impl Iterator<Item = Symbol> {
        let of_blocks = self.locals.keys().filter(|key| scopes.contains(&key.0)).map(|key| key.1);
        let of_scope = move |scope: &'s Scope| {
            let is_visible = move |it: &Declared| {
                scope.kind != ScopeKind::Namespace || it.span.first <= position
            };
            let names = scope.names.iter().flat_map(|names| names.iter());
            names.filter(move |(_, all)| all.iter().any(is_visible)).map(|(&name, _)| name)
        };
        scopes.iter().map(|&id| &self[id]).flat_map(of_scope).chain(of_blocks)
    }
}
