//! Every range of registers that a program declares, used or not.

use cranelift_entity::{PrimaryMap, entity_impl};
use hlsl_syntax::Span;

use super::Layouts;
use crate::Program;
use crate::hir::{BufferId, GlobalId};
use crate::types::{Handle, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceId(u32);
entity_impl!(ResourceId, "resource");

#[derive(Clone, Debug)]
pub struct Resource {
    pub origin: Origin,
    /// That of a `cbuffer`, a `tbuffer` or `$Globals` contains no type: see [`Resources::block`].
    pub handle: Handle,
    /// The declared resource type with its array dimensions. A block has none.
    pub ty: Option<TypeId>,
    /// The product of the dimensions; `None` if unbounded.
    pub count: Option<u32>,
    /// As the source gives them.
    pub register: Option<u32>,
    pub space: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `$Globals`
    Globals,
    Buffer(BufferId),
    /// A global resource, or array of them.
    Global(GlobalId),
    /// A resource, or array of them, within a global struct or array of structs.
    Member {
        global: GlobalId,
        path: Vec<Step>,
    },
    /// One element of a member that is an array. See [`Resources::element`].
    Element {
        array: ResourceId,
        index: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Field(u32),
    Index(u32),
}

/// The constants of a `cbuffer`, a `tbuffer` or `$Globals`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockLayout {
    /// Each with its offset, in declaration order.
    pub members: Vec<(GlobalId, u32)>,
    /// The end of the last one.
    pub size: u32,
}

#[derive(Debug)]
pub struct Resources<'a> {
    pub program: &'a Program,
    pub layouts: Layouts<'a>,
    all: PrimaryMap<ResourceId, Resource>,
}

impl std::ops::Index<ResourceId> for Resources<'_> {
    type Output = Resource;

    fn index(&self, id: ResourceId) -> &Resource {
        &self.all[id]
    }
}

impl<'a> Resources<'a> {
    /// `program` must have passed [`super::check_declarations`].
    pub fn new(program: &'a Program) -> Self {
        Self { program, layouts: Layouts::new(&program.types), all: PrimaryMap::new() }
    }

    /// `$Globals` first, then the rest in declaration order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ResourceId, &Resource)> {
        self.all.iter()
    }

    /// The name that DXC gives it: `$Globals`, `Albedo`, `materials.1.maps`.
    pub fn name(&self, _id: ResourceId) -> String {
        String::new()
    }

    /// The resource or array of resources that `path` leads to. The path is empty unless the global
    /// holds structs, and leaves out the indices of the array of resources itself.
    pub fn find(&self, _global: GlobalId, _path: &[Step]) -> Option<ResourceId> {
        None
    }

    /// DXC binds each element of a struct's array of resources alone. A shader that indexes such an
    /// array by constants only uses these in its place. `None` for every other resource.
    pub fn element(&self, _array: ResourceId, _index: u32) -> Option<ResourceId> {
        None
    }

    /// The block that holds a uniform's numbers, and their offset there.
    pub fn constant(&self, _global: GlobalId) -> Option<(ResourceId, u32)> {
        None
    }

    /// `None` unless it is a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn block(&self, _id: ResourceId) -> Option<&BlockLayout> {
        None
    }

    /// The size of a constant or texture buffer's contents, or a structured buffer's stride.
    pub fn data_size(&self, _id: ResourceId) -> Option<u32> {
        None
    }
}
