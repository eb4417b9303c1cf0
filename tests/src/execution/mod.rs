//! Runs shaders and checks the values that they compute. Every test states its values, and holds
//! both our DXIL and DXC's to them.

mod compute;
mod draws;
mod records;
mod stages;
mod textures;

use crate::support::{compile, dxc};

/// One way to turn a test's source into DXIL.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    Dxc,
    Optimised,
    Unoptimised,
    /// The inputs are not hidden, so the compiler computes what it can itself.
    Folded,
}

impl Build {
    const ALL: [Self; 4] = [Self::Dxc, Self::Optimised, Self::Unoptimised, Self::Folded];

    #[track_caller]
    fn compile(self, source: &str, flags: &str) -> Vec<u8> {
        match self {
            Self::Dxc => dxc(source, flags),
            Self::Optimised => compile(source, &format!("{flags} -O3")),
            Self::Unoptimised => compile(source, &format!("{flags} -Od")),
            Self::Folded => compile(source, &format!("{flags} -DFOLDED")),
        }
    }
}
