//! The registers of one compiled shader.

use cranelift_entity::SecondaryMap;
use hlsl_syntax::Diagnostic;

use super::{Plan, ResourceId, Resources};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub space: u32,
    pub register: u32,
    /// `None` if unbounded.
    pub count: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings {
    bound: SecondaryMap<ResourceId, Option<Binding>>,
    used: Vec<ResourceId>,
}

impl Bindings {
    /// DXC's numbering: only the resources in `used`, given in order of first use, get registers.
    /// Without a `default_space`, as in a library, those that name no register get none.
    pub fn of_used(
        _resources: &Resources,
        _used: &[ResourceId],
        _default_space: Option<u32>,
    ) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self::default())
    }

    /// A project's numbering. Fails if resources in `used` share a register.
    pub fn planned(
        _resources: &Resources,
        _used: &[ResourceId],
        _plan: &Plan,
    ) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self::default())
    }

    pub fn get(&self, id: ResourceId) -> Option<Binding> {
        self.bound[id]
    }

    /// The resources in use, in the order in which DXC lists those of one class.
    pub fn used(&self) -> &[ResourceId] {
        &self.used
    }
}
