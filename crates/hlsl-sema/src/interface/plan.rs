//! A project's registers: one numbering for every entry point and variant of a file.

use super::{ResourceId, Resources};
use crate::types::ResourceClass;

/// The registers of one class that one declaration asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Empty if it names its register, as it then needs no matching between variants.
    pub name: String,
    pub class: ResourceClass,
    pub space: Option<u32>,
    pub register: Option<u32>,
    pub count: Option<u32>,
    pub used: bool,
}

/// What one variant of a file asks for, in declaration order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Claims(pub Vec<Claim>);

impl Claims {
    pub fn new(_resources: &Resources) -> Self {
        Self::default()
    }

    /// Records what an entry point uses, for [`Plan::of_used`].
    pub fn mark_used(&mut self, _resources: &Resources, _used: &[ResourceId]) {}
}

/// The registers of the declarations that name none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plan {}

impl Plan {
    /// Numbers all declarations, used or not. `None` if an unbounded array leaves too little room.
    pub fn new<'a>(
        _variants: impl IntoIterator<Item = &'a Claims>,
        _default_space: u32,
    ) -> Option<Self> {
        None
    }

    /// For when [`Plan::new`] fails: what no entry point uses gives way. If this fails too, no one
    /// numbering serves all entry points, and each takes DXC's.
    pub fn of_used<'a>(
        _variants: impl IntoIterator<Item = &'a Claims>,
        _default_space: u32,
    ) -> Option<Self> {
        None
    }
}
