//! Reads from sema all that the host can see of a shader file.

mod entries;
mod types;

use hlsl_sema::hir::{ExprKind, Intrinsic, Method, Modifiers, Role, Storage, qualified_name};
use hlsl_sema::interface::{Bindings, EntryPoint, Origin, Packing, ResourceId, Resources};
use hlsl_sema::root_signature::{self, RootFlags, RootSignature};
use hlsl_sema::types::{Field, Handle, ResourceKind, Type, TypeId};
use hlsl_sema::{Profile, Program, Stage};
use hlsl_syntax::{Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::{Name, Number, Place, Ty, Usage, Value};
use crate::packed::Packed;
use crate::shader::{Bound, Resource, Shader, Subobject, Unit, Written};

/// A larger `static const` is a shader's own table, which rustc would be slow to compile.
const MAX_VALUE_LEAVES: u64 = 1024;

/// One compiled container: an entry point, or a library.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    pub profile: Profile,
    /// One, unless it is a library.
    pub entries: &'a [EntryPoint],
    pub bindings: &'a Bindings,
    /// Whether the registers are the project's, which every entry point of the file shares.
    pub planned: bool,
    /// The resources whose hidden counter it uses.
    pub counters: &'a [ResourceId],
    pub root_signature: Option<&'a RootSignature>,
}

pub fn describe(resources: &Resources, containers: &[Container]) -> Shader {
    let mut describer = Describer {
        resources,
        program: resources.program,
        shader: Shader::default(),
        converted: FxHashMap::default(),
        defined: FxHashSet::default(),
        indices: FxHashMap::default(),
        names: FxHashSet::default(),
    };
    describer.declared_types();
    describer.values();
    let reached = describer.reached_in_bodies();
    for container in containers {
        let unit = describer.unit(container, &reached);
        describer.shader.units.push(unit);
    }
    describer.shader
}

struct Describer<'a> {
    resources: &'a Resources<'a>,
    program: &'a Program,
    shader: Shader,
    converted: FxHashMap<(TypeId, Packing), Option<Ty>>,
    defined: FxHashSet<(u64, Usage)>,
    /// Where each resource is in the shader's list.
    indices: FxHashMap<ResourceId, u32>,
    names: FxHashSet<String>,
}

/// What function bodies add to a shader's interface.
#[derive(Default)]
struct Reached {
    types: Vec<u64>,
    resource_heap: bool,
    sampler_heap: bool,
    payload_size: u32,
    attribute_size: u32,
}

fn name_of(scope: &[Symbol], name: Symbol) -> Name {
    if scope.is_empty() { name.as_str().into() } else { qualified_name(scope, name).into() }
}

fn written(signature: &RootSignature) -> Written {
    let local = signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE);
    Written { text: signature.text.clone(), version: signature.version, local }
}

impl Describer<'_> {
    fn place(&mut self, span: Span) -> Place {
        self.shader.spans.push(span);
        self.shader.spans.len() as Place - 1
    }

    /// The host may fill a buffer that this shader declares and only another one reads.
    fn declared_types(&mut self) {
        for (id, _) in self.resources.iter() {
            self.contents(id);
        }
        for (id, _) in self.program.types.enums.iter() {
            self.enumeration(id);
        }
    }

    fn contents(&mut self, id: ResourceId) -> Option<Ty> {
        match self.resources.block(id) {
            Some(block) => self.block(id, block),
            None => self.element(&self.resources[id].handle),
        }
    }

    fn element(&mut self, handle: &Handle) -> Option<Ty> {
        let packing = match handle.kind() {
            ResourceKind::CBuffer | ResourceKind::TBuffer => Packing::Rows,
            ResourceKind::StructuredBuffer => Packing::Natural,
            _ => return None,
        };
        self.convert(handle.contained?, packing, "Element")
    }

    fn values(&mut self) {
        let program = self.program;
        let has_unnamed_field = |ty: &Type| {
            let is_unnamed = |field: &Field| field.name.as_str().is_empty();
            matches!(*ty, Type::Struct(id) if program.types.structs[id].fields.iter().any(is_unnamed))
        };
        for global in program.globals.values() {
            let is_constant = global.storage == Storage::Static
                && !global.is_local
                && global.modifiers.contains(Modifiers::CONST)
                && program.types.leaf_count(global.ty) <= MAX_VALUE_LEAVES
                && !program.types.contains(global.ty, &has_unnamed_field);
            let Some(initializer) = global.initializer.filter(|_| is_constant) else { continue };
            let Some(leaves) = program.constant_leaves(initializer) else { continue };
            let name = name_of(&global.scope, global.name);
            let Some(ty) = self.convert(global.ty, Packing::Natural, &name) else { continue };
            let bits = |leaf| match leaf {
                hlsl_sema::hir::Constant::Float(value) => f64::to_bits(value),
                _ => leaf.as_int() as u64,
            };
            self.value(
                Value { name, ty, leaves: leaves.into_iter().map(bits).collect() },
                global.span,
            );
        }
        for unnamed in program.types.enums.values().filter(|each| each.name.as_str().is_empty()) {
            for &(name, value) in &unnamed.enumerators {
                let name = name_of(&unnamed.scope, name);
                let ty = Ty::Number(Number::of(unnamed.underlying));
                self.value(Value { name, ty, leaves: vec![value as u64] }, unnamed.span);
            }
        }
    }

    fn value(&mut self, value: Value, span: Span) {
        let mut packed = Packed::new(&value);
        packed.place = Some(self.place(span));
        self.shader.values.push(packed);
    }

    fn reached_in_bodies(&mut self) -> Reached {
        let program = self.program;
        let mut reached = Reached::default();
        for expr in program.reached_exprs() {
            let mut natural = |ty| self.convert(ty, Packing::Natural, "Element");
            let ty = match &expr.kind {
                ExprKind::FromHeap { declared, .. } => {
                    let Some(handle) = program.types.handle(*declared) else { continue };
                    match handle.kind() {
                        ResourceKind::Sampler => reached.sampler_heap = true,
                        _ => reached.resource_heap = true,
                    }
                    self.element(handle)
                }
                ExprKind::Method(call) => match call.method {
                    Method::LoadBytes { .. } => natural(expr.ty),
                    Method::StoreBytes { .. } => {
                        let value = call.arguments.iter().find(|each| each.0 == Role::Value);
                        value.and_then(|value| natural(program.exprs[value.1].ty))
                    }
                    _ => None,
                },
                ExprKind::Intrinsic(ray @ (Intrinsic::TraceRay | Intrinsic::ReportHit), all) => {
                    let ty = all.last().and_then(|&last| natural(program.exprs[last].ty));
                    let largest = match ray {
                        Intrinsic::TraceRay => &mut reached.payload_size,
                        _ => &mut reached.attribute_size,
                    };
                    *largest = ty.as_ref().map_or(0, Ty::size).max(*largest);
                    ty
                }
                _ => None,
            };
            reached.types.extend(ty.and_then(|ty| ty.definition()));
        }
        reached.types.sort_unstable();
        reached.types.dedup();
        self.shader.direct.extend(&reached.types);
        reached
    }

    fn unit(&mut self, container: &Container, reached: &Reached) -> Unit {
        let entries: Vec<_> = container.entries.iter().map(|entry| self.entry(entry)).collect();
        let has_heaps = container.profile.model.minor >= 6;
        let mut unit = Unit {
            resource_heap: has_heaps && reached.resource_heap,
            sampler_heap: has_heaps && reached.sampler_heap,
            profile: container.profile,
            bindings: self.bindings(container),
            root_signature: container.root_signature.map(written),
            subobjects: Vec::new(),
            indirect: reached.types.clone(),
            payload_size: 0,
            attribute_size: 0,
            entries,
        };
        if container.profile.stage == Stage::Library {
            let rays = unit.entries.iter().filter(|entry| entry.stage != Stage::Callable);
            (unit.payload_size, unit.attribute_size) =
                rays.fold((reached.payload_size, reached.attribute_size), |largest, entry| {
                    (largest.0.max(entry.payload_size), largest.1.max(entry.attribute_size))
                });
            unit.subobjects = self.subobjects();
        }
        unit
    }

    fn subobjects(&mut self) -> Vec<Subobject> {
        let subobjects = self.program.subobjects.iter().map(|subobject| {
            let signature = root_signature::of_subobject(subobject, Default::default());
            Subobject {
                name: subobject.name.as_str().into(),
                place: self.place(subobject.span),
                root_signature: signature.ok().flatten().as_ref().map(written),
            }
        });
        subobjects.collect()
    }

    fn bindings(&mut self, container: &Container) -> Vec<Bound> {
        let bindings = container.bindings;
        // An array that has registers of its own stands for its elements.
        let whole = |id| {
            let array = self.resources.whole(id);
            if bindings.get(array).is_some() { array } else { id }
        };
        let used: FxHashSet<_> = bindings.used().iter().map(|&id| whole(id)).collect();
        let counters: FxHashSet<_> = container.counters.iter().map(|&id| whole(id)).collect();
        let mut ids: Vec<_> = match container.planned && self.shader.units.is_empty() {
            true => self.resources.iter().map(|(id, _)| id).collect(),
            false => used.iter().copied().collect(),
        };
        ids.retain(|&id| whole(id) == id);
        ids.sort_unstable();
        let bound = ids.into_iter().filter_map(|id| {
            let binding = bindings.get(id)?;
            Some(Bound {
                resource: self.resource(id),
                space: binding.space,
                register: binding.register,
                count: binding.count,
                used: used.contains(&id),
                counter: counters.contains(&id),
            })
        });
        bound.collect()
    }

    fn resource(&mut self, id: ResourceId) -> u32 {
        if let Some(&index) = self.indices.get(&id) {
            return index;
        }
        let declared = &self.resources[id];
        let kind = declared.handle.kind();
        let block = if kind == ResourceKind::TBuffer { "tbuffer" } else { "cbuffer" };
        let resource = Resource {
            name: self.unique_name(id),
            place: self.place(declared.span),
            declaration: declared.ty.map_or(block.into(), |ty| self.program.types.name(ty)),
            class: declared.handle.class,
            kind,
            contents: self.contents(id),
            stride: self.resources.data_size(id).unwrap_or(0),
        };
        self.shader.direct.extend(resource.contents.as_ref().and_then(Ty::definition));
        let index = self.shader.resources.len() as u32;
        self.shader.resources.push(resource);
        self.indices.insert(id, index);
        index
    }

    /// Two `cbuffer`s may have one name.
    fn unique_name(&mut self, id: ResourceId) -> String {
        let plain = match self.resources[id].origin {
            Origin::Global(global) => {
                let global = &self.program.globals[global];
                qualified_name(&global.scope, global.name)
            }
            _ => self.resources.name(id),
        };
        let (mut name, mut number) = (plain.clone(), 1);
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{plain} {number}");
        }
        name
    }
}
