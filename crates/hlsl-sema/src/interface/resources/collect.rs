//! Finds the resources among a program's declarations, those within structs included.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hlsl_syntax::Span;

use super::{Origin, Resource, ResourceId, Resources, Run, Step};
use crate::Program;
use crate::hir::{BufferId, GlobalId, Storage};
use crate::interface::block::is_data;
use crate::interface::registers::Explicit;
use crate::interface::{BlockLayout, Layouts};
use crate::types::{Handle, ResourceClass, Type, TypeId, Types};

/// The most resources and arrays of resources that one variable may hold in its structs.
pub const MAX_MEMBERS: u64 = 1 << 16;
/// A variable that holds more registers than this has its arrays bound whole.
const MAX_ELEMENTS: u64 = 1 << 12;

const CONSTANT_BLOCK: Handle = Handle { rows: true, ..Handle::new(ResourceClass::Cbv) };
const TEXTURE_BLOCK: Handle = Handle { rows: true, ..Handle::new(ResourceClass::Srv) };

/// The runs of one variable's members so far, by class.
struct Members {
    global: GlobalId,
    path: Vec<Step>,
    explicit: [Explicit; 4],
    runs: [Option<usize>; 4],
    with_elements: bool,
}

impl<'a> Resources<'a> {
    /// `program` must have passed [`crate::interface::check_declarations`].
    pub fn new(program: &'a Program) -> Self {
        let mut resources = Self {
            program,
            layouts: Layouts::of(program),
            all: PrimaryMap::new(),
            runs: Vec::new(),
            of_global: SecondaryMap::with_capacity(program.globals.len()),
            constants: SecondaryMap::with_capacity(program.globals.len()),
            blocks: Vec::new(),
        };
        resources.add_globals_block();
        let mut buffers = program.buffers.iter().peekable();
        for (id, global) in program.globals.iter() {
            let Storage::Uniform(enclosing) = global.storage else { continue };
            while let Some((buffer, _)) =
                buffers.next_if(|(id, buffer)| buffer.span < global.span || Some(*id) <= enclosing)
            {
                resources.add_buffer(buffer);
            }
            resources.add_uniform(id);
        }
        buffers.for_each(|(buffer, _)| resources.add_buffer(buffer));
        resources
    }

    fn add_globals_block(&mut self) {
        let globals = &self.program.globals;
        let loose = globals.keys().filter(|&id| globals[id].storage == Storage::Uniform(None));
        let layout = BlockLayout::new(self.program, &self.layouts, &loose.collect::<Vec<_>>());
        if let Some(&(first, _)) = layout.members.first() {
            let span = globals[first].span;
            // As in DXC, `-auto-binding-space` does not move it.
            let explicit = Explicit { register: None, space: Some(0) };
            self.add_block(Origin::Globals, CONSTANT_BLOCK, explicit, span, layout);
        }
    }

    fn add_buffer(&mut self, id: BufferId) {
        let buffer = &self.program.buffers[id];
        let layout = BlockLayout::new(self.program, &self.layouts, &buffer.members);
        let handle = if buffer.is_tbuffer { TEXTURE_BLOCK } else { CONSTANT_BLOCK };
        let explicit = Explicit::of_resource(&buffer.annotations.registers);
        self.add_block(Origin::Buffer(id), handle, explicit, buffer.span, layout);
    }

    fn add_block(
        &mut self,
        origin: Origin,
        handle: Handle,
        explicit: Explicit,
        span: Span,
        layout: BlockLayout,
    ) {
        let (Explicit { register, space }, count) = (explicit, Some(1));
        let run = self.start_run(count);
        let id =
            self.all.push(Resource { origin, handle, ty: None, count, register, space, span, run });
        for &(member, offset) in &layout.members {
            self.constants[member] = Some((id, offset));
        }
        self.blocks.push((id, layout));
    }

    fn add_uniform(&mut self, id: GlobalId) {
        let (types, global) = (&self.program.types, &self.program.globals[id]);
        let (first, registers) = (self.all.len() as u32, &global.annotations.registers);
        let in_buffer = global.storage != Storage::Uniform(None);
        let honoured = |it: Explicit| if in_buffer { it.without_space() } else { it };
        if let Some(&handle) = types.handle(types.innermost(global.ty)) {
            let Explicit { register, space } = honoured(Explicit::of_resource(registers));
            let count = array_length(types, global.ty).map(saturate);
            let (origin, ty, span) = (Origin::Global(id), Some(global.ty), global.span);
            let run = self.start_run(count);
            let array =
                self.all.push(Resource { origin, handle, ty, count, register, space, span, run });
            let is_small = count.is_some_and(|count| u64::from(count) <= MAX_ELEMENTS);
            if in_buffer && !handle.rows && is_small {
                self.add_elements(array);
            }
            if let Some(contents) = handle.contained.filter(|_| handle.rows) {
                self.add_members(id, contents, [Explicit::default(); 4]);
            }
        } else if is_data(types, global.ty) {
            let explicit =
                ResourceClass::ALL.map(|class| honoured(Explicit::of_members(registers, class)));
            self.add_members(id, global.ty, explicit);
        }
        self.of_global[id] = first..self.all.len() as u32;
    }

    fn add_members(&mut self, global: GlobalId, ty: TypeId, explicit: [Explicit; 4]) {
        let types = &self.program.types;
        if types.contains_resource(ty) && bound_members(types, ty) <= MAX_MEMBERS {
            let with_elements =
                register_counts(types, ty).iter().all(|&count| count <= MAX_ELEMENTS);
            self.walk(
                ty,
                &mut Members { global, path: Vec::new(), explicit, runs: [None; 4], with_elements },
            );
        }
    }

    /// Visits bases, fields and elements depth first, which is the order of their registers.
    fn walk(&mut self, ty: TypeId, members: &mut Members) {
        let types = &self.program.types;
        if let Some(&handle) = types.handle(types.innermost(ty)) {
            return self.add_member(ty, handle, members);
        }
        let mut descend = |step, ty| {
            members.path.push(step);
            self.walk(ty, members);
            members.path.pop();
        };
        match types[ty] {
            Type::Array(element, Some(length)) if types.contains_resource(element) => {
                (0..length).for_each(|index| descend(Step::Index(index), element));
            }
            _ => (0..)
                .zip(types.fields(ty))
                .for_each(|(index, field)| descend(Step::Field(index), field.ty)),
        }
    }

    fn add_member(&mut self, ty: TypeId, handle: Handle, members: &mut Members) {
        let class = handle.class as usize;
        let run = *members.runs[class].get_or_insert_with(|| self.start_run(Some(0)).0 as usize);
        let count = array_length(&self.program.types, ty).map(saturate);
        let before = self.runs[run].count;
        self.runs[run].count =
            before.zip(count).map(|(before, count)| before.saturating_add(count));
        let offset = before.unwrap_or(u32::MAX);
        // As in DXC, `-auto-binding-space` does not move a member.
        let Explicit { register, space } = members.explicit[class];
        let space = space.or(Some(0));
        let id = self.all.push(Resource {
            origin: Origin::Member { global: members.global, path: members.path.clone() },
            handle,
            ty: Some(ty),
            count,
            register: register.map(|first| first.saturating_add(offset)),
            space,
            span: self.program.globals[members.global].span,
            run: (run as u32, offset),
        });
        if members.with_elements {
            self.add_elements(id);
        }
    }

    fn add_elements(&mut self, array: ResourceId) {
        let (types, whole) = (&self.program.types, self[array].clone());
        let Some(ty) = whole.ty.filter(|&ty| matches!(types[ty], Type::Array(..))) else { return };
        for index in 0..whole.count.unwrap_or(0) {
            self.all.push(Resource {
                origin: Origin::Element { array, index },
                ty: Some(types.innermost(ty)),
                count: Some(1),
                register: whole.register.map(|first| first.saturating_add(index)),
                run: (whole.run.0, whole.run.1.saturating_add(index)),
                ..whole
            });
        }
    }

    /// Starts a run at the resource that is added next, and gives that resource's place in it.
    fn start_run(&mut self, count: Option<u32>) -> (u32, u32) {
        self.runs.push(Run { first: self.all.next_key(), count });
        (self.runs.len() as u32 - 1, 0)
    }
}

fn saturate(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// The product of a type's dimensions; `None` if one is unbounded.
fn array_length(types: &Types, ty: TypeId) -> Option<u64> {
    match types[ty] {
        Type::Array(element, length) => {
            Some(array_length(types, element)?.saturating_mul(length?.into()))
        }
        _ => Some(1),
    }
}

/// How many registers of each class a type takes, an unbounded dimension counting as one.
pub fn register_counts(types: &Types, ty: TypeId) -> [u64; 4] {
    match types[ty] {
        Type::Resource(handle) => ResourceClass::ALL.map(|class| u64::from(class == handle.class)),
        Type::Array(element, length) => register_counts(types, element)
            .map(|count| count.saturating_mul(length.unwrap_or(1).into())),
        _ => types.fields(ty).iter().fold([0; 4], |sum, field| {
            let counts = register_counts(types, field.ty);
            std::array::from_fn(|class| sum[class].saturating_add(counts[class]))
        }),
    }
}

/// How many resources and arrays of resources a type holds.
pub fn bound_members(types: &Types, ty: TypeId) -> u64 {
    let element = types.innermost(ty);
    if types.handle(element).is_some() {
        return 1;
    }
    let each = types.fields(element).iter().map(|field| bound_members(types, field.ty));
    each.fold(0, u64::saturating_add).saturating_mul(array_length(types, ty).unwrap_or(1))
}
