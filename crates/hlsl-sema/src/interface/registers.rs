//! What a declaration's `register` annotations add up to. Where they disagree, the last one wins.

use crate::hir::Register;
use crate::types::ResourceClass;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Explicit {
    pub register: Option<u32>,
    pub space: Option<u32>,
}

/// DXIL's mark for a resource that has no register. DXC takes it to mean that in the source too.
pub(super) const UNASSIGNED: u32 = u32::MAX;

impl Explicit {
    /// For a resource or a buffer, which takes the number whatever the letter.
    pub fn of_resource(annotations: &[Register]) -> Self {
        Self::of(annotations.iter())
    }

    /// For the resources of one class within a struct.
    pub fn of_members(annotations: &[Register], class: ResourceClass) -> Self {
        Self::of(
            annotations
                .iter()
                .filter(|it| it.slot.is_none_or(|slot| slot.letter == class.letter())),
        )
    }

    /// DXC puts every resource that is declared between a `cbuffer`'s braces in space 0.
    pub fn without_space(self) -> Self {
        Self { space: Some(0), ..self }
    }

    fn of<'a>(annotations: impl Iterator<Item = &'a Register>) -> Self {
        let mut explicit = Self::default();
        for annotation in annotations {
            explicit.space = annotation.space.map(|space| space.0);
            if let Some(slot) = annotation.slot {
                explicit.register = Some(slot.number.unwrap_or(0)).filter(|&it| it != UNASSIGNED);
                explicit.space.get_or_insert(0);
            }
        }
        explicit
    }
}
