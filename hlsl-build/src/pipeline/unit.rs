//! The phases that each container of a file goes through on its own.

use hlsl_ir::Module;
use hlsl_sema::hir::FunctionId;
use hlsl_sema::interface::{Bindings, EntryPoint, Plan, ResourceId, Resources};
use hlsl_sema::root_signature::{self, RootSignature, Scope};
use hlsl_sema::{Profile, ShaderModel, Stage};
use hlsl_syntax::Diagnostic;

use super::{BoundResource, Container, Goal, Run, Target};

const FIRST_WITH_16_BIT_TYPES: ShaderModel = ShaderModel { minor: 2 };
const FIRST_WITH_LIBRARIES: ShaderModel = ShaderModel { minor: 3 };

/// One container in the making.
pub(crate) struct Unit {
    pub profile: Profile,
    pub entries: Vec<EntryPoint>,
    pub root_signature: Option<RootSignature>,
    /// Counts those of a library's subobjects too.
    pub has_root_signature: bool,
    pub counters: Vec<ResourceId>,
    /// Empty if bodies are left out.
    module: Module,
}

impl Unit {
    pub fn used(&self) -> &[ResourceId] {
        &self.module.used_resources
    }

    /// `None` for a library.
    pub fn entry(&self) -> Option<&EntryPoint> {
        self.entries.first().filter(|_| self.profile.stage != Stage::Library)
    }
}

impl Run<'_> {
    pub(super) fn unit(&mut self, resources: &Resources, target: &Target) -> Option<Unit> {
        let (exports, roots): (Vec<_>, Vec<_>) =
            target.roots.iter().copied().partition(|root| root.stage == Stage::Library);
        let entries = self.each(roots, |run, root| {
            let (entry, diagnostics) = EntryPoint::new(resources, root);
            run.diagnostics.extend(diagnostics);
            entry
        })?;
        let model = self.request.model.unwrap_or_else(|| self.least_model(target.stage, &entries));
        let mut unit = Unit {
            profile: Profile { stage: target.stage, model },
            entries,
            root_signature: None,
            has_root_signature: false,
            counters: Vec::new(),
            module: Module::default(),
        };
        self.read_root_signatures(resources, &mut unit)?;
        if self.has_bodies {
            let exports: Vec<_> = exports.iter().map(|root| root.function).collect();
            self.lower(resources, &mut unit, &exports)?;
        }
        Some(unit)
    }

    /// What the declarations alone ask for.
    fn least_model(&self, stage: Stage, entries: &[EntryPoint]) -> ShaderModel {
        let needs = [
            self.request.language.native_16bit.then_some(FIRST_WITH_16_BIT_TYPES),
            (stage == Stage::Library).then_some(FIRST_WITH_LIBRARIES),
        ];
        let needs =
            needs.into_iter().flatten().chain(entries.iter().map(EntryPoint::minimum_model));
        needs.max().unwrap_or(ShaderModel { minor: 0 })
    }

    /// The macro that `-rootsig-define` names overrides an entry point's attribute.
    fn read_root_signatures(&mut self, resources: &Resources, unit: &mut Unit) -> Option<()> {
        let (program, version) = (resources.program, self.request.dxil.root_signature_version);
        let of_entries = unit.entries.iter().map(|entry| {
            root_signature::of_function(&program.functions[entry.main.function], version)
        });
        let of_subobjects = program.subobjects.iter().filter(|_| unit.entry().is_none());
        let of_subobjects = of_subobjects.map(|it| root_signature::of_subobject(it, version));
        let read = |run: &mut Self, outcome: Result<_, Box<Diagnostic>>| {
            run.accept(outcome.map_err(|error| vec![*error]))
        };
        let mut found =
            self.each(of_entries.chain(of_subobjects), read)?.into_iter().flatten().next();
        if let Some((text, span)) = self.source.root_signature() {
            found = read(
                self,
                root_signature::parse(text.as_str(), Some(span), version, Scope::Global).map(Some),
            )?;
        }
        unit.has_root_signature = found.is_some();
        unit.root_signature = found.filter(|_| unit.entry().is_some());
        Some(())
    }

    /// Also raises a shader model that was left open to what the code needs.
    fn lower(
        &mut self,
        resources: &Resources,
        unit: &mut Unit,
        exports: &[FunctionId],
    ) -> Option<()> {
        let hlsl_dxil::Options { unoptimized, ieee_strict, .. } = self.request.dxil;
        let (module, diagnostics) = hlsl_ir::compile(&hlsl_ir::Request {
            resources,
            entries: &unit.entries,
            exports,
            profile: unit.profile,
            options: hlsl_ir::Options {
                unoptimized,
                ieee_strict,
                verify: cfg!(feature = "verify"),
            },
        });
        self.report(diagnostics)?;
        unit.module = module?;
        if self.request.model.is_none() {
            let needed = hlsl_dxil::minimum_model(&unit.module, resources, &unit.entries);
            unit.profile.model = unit.profile.model.max(needed);
        }
        if self.request.goal != Goal::Dxil {
            unit.counters = hlsl_dxil::counters(&unit.module);
        }
        match unit.entry() {
            Some(entry) => self.report(entry.check_resources(resources, unit.used())),
            None => Some(()),
        }
    }

    pub(super) fn bind(
        &mut self,
        resources: &Resources,
        unit: &Unit,
        planned: Option<&Bindings>,
    ) -> Option<Bindings> {
        // DXC leaves a library's registers to the linker, but a project needs its constants.
        let allocates = unit.entry().is_some() || self.request.goal != Goal::Dxil;
        let default_space = self.request.auto_binding_space.or(allocates.then_some(0));
        self.accept(match (planned, self.has_bodies) {
            (Some(planned), true) => planned.using(resources, unit.used()),
            (None, true) => Bindings::of_used(resources, unit.used(), default_space),
            (Some(planned), false) => Ok(planned.using_all(resources)),
            (None, false) => {
                Ok(Bindings::planned(resources, &Plan::default()).using_all(resources))
            }
        })
    }

    pub(super) fn container(
        &mut self,
        resources: &Resources,
        unit: &Unit,
        bindings: &Bindings,
    ) -> Option<Container> {
        let shader = hlsl_dxil::Shader {
            module: &unit.module,
            resources,
            entries: &unit.entries,
            bindings,
            profile: unit.profile,
            root_signature: unit.root_signature.as_ref(),
            options: &self.request.dxil,
        };
        let dxil = match self.request.goal {
            Goal::Declarations => Vec::new(),
            _ => self.accept(hlsl_dxil::emit(&shader))?,
        };
        let bound = bindings.used().iter().filter_map(|&id| {
            let (name, class) = (resources.name(id), resources[id].handle.class);
            Some(BoundResource { name, class, binding: bindings.get(id)? })
        });
        Some(Container {
            entry: unit.entry().map(|entry| entry.name.to_string()),
            profile: unit.profile,
            dxil,
            resources: bound.collect(),
        })
    }
}
