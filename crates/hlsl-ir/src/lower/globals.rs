//! Static and group-shared variables, which a function sets up before it starts.

use hlsl_sema::Stage;
use hlsl_sema::hir::{self, GlobalId, Modifiers};
use hlsl_sema::types::{Type, TypeId};
use rustc_hash::FxHashSet;

use super::Lowerer;
use super::effects::{Effects, Name};
use super::place::{Place, Root};
use super::variable::{Column, Declaration, Storage};
use crate::op::Prim;
use crate::{Space, Variable};

impl Lowerer<'_> {
    /// The globals that a function needs, each after those that its initialiser does.
    pub(super) fn globals_of(&mut self, function: hir::FunctionId) -> Vec<GlobalId> {
        let summary = self.analyzer.function(function);
        self.note_writes(&summary.effects);
        let mut wanted = summary.effects.globals.clone();
        // An initialiser that does something runs even if nothing reads its variable.
        for (id, global) in self.program.globals.iter() {
            if global.initializer.is_some() && !global.modifiers.contains(Modifiers::CONST) {
                let effects = self.analyzer.expressions(global.initializer.as_slice());
                if (effects.acts || !effects.writes.is_empty()) && !effects.calls_imports {
                    wanted.push(id);
                }
            }
        }
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        while let Some(id) = wanted.pop() {
            if seen.insert(id) {
                let effects =
                    self.analyzer.expressions(self.program.globals[id].initializer.as_slice());
                self.note_writes(&effects);
                wanted.extend(&effects.globals);
                order.push((id, effects.globals));
            }
        }
        order.sort_unstable();
        let needs = |id| &order[order.partition_point(|other| other.0 < id)].1;
        // Declaration order, except that a template's member may be declared after its first use.
        let mut started = Vec::with_capacity(order.len());
        let mut waiting: Vec<_> = order.iter().rev().map(|global| (global.0, false)).collect();
        while let Some((id, is_ready)) = waiting.pop() {
            if is_ready {
                started.push(id);
            } else if seen.remove(&id) {
                waiting.push((id, true));
                waiting.extend(needs(id).iter().rev().map(|&other| (other, false)));
            }
        }
        started
    }

    fn note_writes(&mut self, effects: &Effects) {
        self.written.extend(effects.writes.iter().filter_map(|write| match write.0 {
            Name::Global(global) => Some(global),
            Name::Local(_) => None,
        }));
    }

    /// If `is_linked`, statics must keep their values across calls to and from other libraries.
    pub(super) fn start_globals(&mut self, globals: &[GlobalId], is_linked: bool) {
        let span = self.b.span;
        for &id in globals {
            if self.is_exhausted() {
                break;
            }
            let global = &self.program.globals[id];
            self.b.span = global.span;
            let declaration = Declaration {
                ty: global.ty,
                span: global.span,
                is_mutated: self.written.contains(&id),
                precise: global.modifiers.contains(Modifiers::PRECISE),
            };
            let place = if global.storage == hir::Storage::GroupShared {
                self.group_shared(id, Declaration { is_mutated: true, ..declaration })
            } else if is_linked && declaration.is_mutated && self.types.is_numeric(global.ty) {
                self.linked_static(id, declaration)
            } else {
                self.own_static(declaration, global.initializer)
            };
            self.state.globals.insert(id, place);
        }
        self.b.span = span;
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Place {
        let global = &self.program.globals[id];
        if matches!(global.storage, hir::Storage::Uniform(_)) {
            return self.uniform(id);
        }
        // Only an initialiser that depends on itself finds none.
        self.state.globals.get(&id).cloned().unwrap_or(Place::new(Root::Nowhere, global.ty))
    }

    fn own_static(&mut self, declaration: Declaration, initializer: Option<hir::ExprId>) -> Place {
        if initializer.is_some() {
            return self.declare_as(declaration, initializer);
        }
        let zero = self.b.u32(0);
        let zeros = self.convert([zero][..].into(), TypeId::UINT, self.types.plain(declaration.ty));
        let place = self.declare_with(declaration, &zeros);
        self.allocate_ray_queries(&place);
        place
    }

    fn linked_static(&mut self, id: GlobalId, declaration: Declaration) -> Place {
        let initializer = self.program.globals[id].initializer;
        let start = self.own_static(Declaration { is_mutated: false, ..declaration }, initializer);
        let values = self.read(&start);
        let start = self.declare_with(Declaration { is_mutated: false, ..declaration }, &values);
        let place = self.in_memory(id, declaration, Space::Static);
        let Root::Variable { column: first, .. } = start.root else { return place };
        for number in 0..self.flats.of(declaration.ty).columns.len() as u32 {
            let slots = self.state.columns[(first + number) as usize].slots();
            let bits = slots.map(|slot| self.b.known_bits(self.state.flow.slots[slot as usize]));
            match bits.collect() {
                Some(bits) => {
                    self.module.variables[self.global_memory[&(id, number)]].initializer = bits
                }
                None if self.port_function.is_some() => {
                    self.write(&place, &values);
                    break;
                }
                None => {}
            }
        }
        if self.port_function.is_none() && values.iter().any(|&it| self.b.known_bits(it).is_none())
        {
            self.error(
                "a static that an exported function uses and changes needs a constant initialiser",
            );
        }
        place
    }

    fn group_shared(&mut self, id: GlobalId, declaration: Declaration) -> Place {
        if !self.types.is_numeric(declaration.ty) {
            self.error("group-shared memory can hold only numbers");
            return Place::new(Root::Nowhere, declaration.ty);
        }
        // `DispatchMesh` may take its address.
        let is_struct = matches!(self.types[self.types.innermost(declaration.ty)], Type::Struct(_));
        if self.stage != Stage::Amplification || !is_struct {
            return self.in_memory(id, declaration, Space::GroupShared);
        }
        let (shape, space) = (self.shape(declaration.ty), Space::GroupShared);
        let variable = *self.global_memory.entry((id, u32::MAX)).or_insert_with(|| {
            self.module.variables.push(Variable {
                space,
                shape,
                source: Some(id),
                initializer: Vec::new(),
            })
        });
        Place::pointer(declaration.ty, self.address_of(variable))
    }

    /// As in DXC, the components of a shared vector or matrix lie side by side.
    fn in_memory(&mut self, id: GlobalId, declaration: Declaration, space: Space) -> Place {
        let place = self.next_variable(declaration);
        let is_interleaved = space == Space::GroupShared;
        for (number, &ty) in (0..).zip(&self.flats.of(declaration.ty).columns) {
            let (lane, lanes) = if is_interleaved { (ty.lane, ty.lanes) } else { (0, 1) };
            let key = (id, number - u32::from(lane));
            let variable = self.global_memory.get(&key).copied().unwrap_or_else(|| {
                let prim = if let crate::Type::Scalar(prim) = ty.ty { prim } else { Prim::I32 };
                let variable = self.add_array(space, prim, ty.length.saturating_mul(lanes.into()));
                self.module.variables[variable].source = Some(id);
                self.global_memory.insert(key, variable);
                variable
            });
            let storage = Storage::Memory { array: self.address_of(variable), is_interleaved };
            self.state.columns.push(Column::new(storage, ty, (declaration.span, number)));
        }
        place
    }
}
