//! Every range of registers that a program declares, used or not.

mod collect;

use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use hlsl_syntax::Span;

use super::{BlockLayout, Layouts, Packing};
use crate::Program;
use crate::hir::{BufferId, GlobalId, Storage, qualified_name};
use crate::types::{Handle, ResourceKind, Type, TypeId, Types};
pub(super) use collect::{MAX_MEMBERS, bound_members, register_counts};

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
    /// Its place in [`Resources::runs`], and how far into that run it starts.
    pub(super) run: (u32, u32),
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

/// The consecutive registers that one declaration takes in one class.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// Starts the run, and so has its class, register and space.
    pub first: ResourceId,
    pub count: Option<u32>,
}

#[derive(Debug)]
pub struct Resources<'a> {
    pub program: &'a Program,
    pub layouts: Layouts<'a>,
    all: PrimaryMap<ResourceId, Resource>,
    pub(super) runs: Vec<Run>,
    /// The ids of the resources that a global is or holds.
    of_global: SecondaryMap<GlobalId, Range<u32>>,
    constants: SecondaryMap<GlobalId, Option<(ResourceId, u32)>>,
    /// Sorted by id.
    blocks: Vec<(ResourceId, BlockLayout)>,
}

impl std::ops::Index<ResourceId> for Resources<'_> {
    type Output = Resource;

    fn index(&self, id: ResourceId) -> &Resource {
        &self.all[id]
    }
}

impl Resources<'_> {
    /// `$Globals` first, then the rest in declaration order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ResourceId, &Resource)> {
        self.all.iter()
    }

    /// The name that DXC gives it: `$Globals`, `Albedo`, `materials.1.maps`.
    pub fn name(&self, id: ResourceId) -> String {
        let program = self.program;
        match self[id].origin {
            Origin::Globals => "$Globals".into(),
            Origin::Buffer(buffer) => program.buffers[buffer].name.to_string(),
            Origin::Global(global) => program.globals[global].name.to_string(),
            Origin::Member { global, ref path } => self.member_name(global, path),
            Origin::Element { array, index } => {
                let mut name = self.name(array);
                let (mut ty, mut span) = (self[array].ty, self[array].count.unwrap_or(1));
                let mut rest = index;
                while let Some(Type::Array(element, Some(length))) = ty.map(|ty| program.types[ty])
                {
                    span /= length;
                    name += &format!(".{}", rest / span);
                    (ty, rest) = (Some(element), rest % span);
                }
                name
            }
        }
    }

    fn member_name(&self, global: GlobalId, path: &[Step]) -> String {
        let (types, global) = (&self.program.types, &self.program.globals[global]);
        let (mut name, mut ty) = match types.handle(global.ty).and_then(|view| view.contained) {
            Some(contents) => (global.name.to_string(), contents),
            None => (qualified_name(&global.scope, global.name), global.ty),
        };
        for &step in path {
            name += &match step {
                Step::Index(index) => format!(".{index}"),
                Step::Field(index) => {
                    let is_handle = index == 0 && own_handle(types, ty).is_some();
                    let field = &types.fields(types.innermost(ty))[index as usize];
                    ty = field.ty;
                    if is_handle { String::new() } else { format!(".{}", field.name) }
                }
            };
        }
        name
    }

    /// The resource or array of resources that `path` leads to. The path is empty unless the global
    /// holds structs, and leaves out the indices of the array of resources itself.
    pub fn find(&self, global: GlobalId, path: &[Step]) -> Option<ResourceId> {
        // Members are collected in the order of their paths, each followed by its elements.
        let path_of = |id: ResourceId| match &self[self.whole(id)].origin {
            Origin::Member { path, .. } => path.as_slice(),
            _ => &[],
        };
        let Range { start: mut low, end } = self.of_global[global];
        let mut high = end;
        while low < high {
            let middle = low.midpoint(high);
            if path_of(ResourceId(middle)) < path {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (low < end && path_of(ResourceId(low)) == path).then_some(ResourceId(low))
    }

    /// DXC binds each element of an array of resources in a struct or a `cbuffer` alone. A shader
    /// that indexes such an array by constants only uses these in its place. `None` for every other
    /// resource.
    pub fn element(&self, array: ResourceId, index: u32) -> Option<ResourceId> {
        let id = ResourceId(array.0.checked_add(index)?.checked_add(1)?);
        (self.all.get(id)?.origin == Origin::Element { array, index }).then_some(id)
    }

    /// The array that an element belongs to, or else the resource itself.
    pub fn whole(&self, id: ResourceId) -> ResourceId {
        match self[id].origin {
            Origin::Element { array, .. } => array,
            _ => id,
        }
    }

    /// The variable that is or holds the resource. A block has none.
    pub fn global(&self, id: ResourceId) -> Option<GlobalId> {
        match self[self.whole(id)].origin {
            Origin::Global(global) | Origin::Member { global, .. } => Some(global),
            _ => None,
        }
    }

    /// The `cbuffer` or `tbuffer` within whose braces the resource is declared.
    pub(super) fn enclosing_buffer(&self, id: ResourceId) -> Option<BufferId> {
        match self.program.globals[self.global(id)?].storage {
            Storage::Uniform(buffer) => buffer,
            _ => None,
        }
    }

    /// The block that holds a uniform's numbers, and their offset there. `None` if it has none.
    pub fn constant(&self, global: GlobalId) -> Option<(ResourceId, u32)> {
        self.constants[global]
    }

    /// `None` unless it is a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn block(&self, id: ResourceId) -> Option<&BlockLayout> {
        let index = self.blocks.binary_search_by_key(&id, |block| block.0).ok()?;
        Some(&self.blocks[index].1)
    }

    /// The size of a constant or texture buffer's contents, or a structured buffer's stride.
    pub fn data_size(&self, id: ResourceId) -> Option<u32> {
        let handle = &self[id].handle;
        match handle.contained {
            None => self.block(id).map(|block| block.size),
            Some(contents) if handle.rows => Some(self.layouts.size(contents, Packing::Rows)),
            Some(element) if handle.kind() == ResourceKind::StructuredBuffer => {
                Some(self.layouts.stride(element, Packing::Natural))
            }
            Some(_) => None,
        }
    }
}

/// The handle of a user's resource that has more to it than that, or of an array of such.
pub(super) fn own_handle(types: &Types, ty: TypeId) -> Option<&Handle> {
    let Type::Struct(id) = types[types.innermost(ty)] else { return None };
    let definition = &types.structs[id];
    types.handle(definition.fields.first().filter(|_| definition.is_resource)?.ty)
}
