//! Runs a program as we compile it and as DXC does.

use fastrand::Rng;
use gpu_harness::{Kind, Outcome, Resource, Work};

use super::{LANES, Program, one_of};
use crate::support::compile_unjudged;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// DXC's optimised code differs from its unoptimised code, or fails; ours matches the latter.
    SameAsUnoptimized,
    /// DXC cannot compile it, or what it makes cannot be run.
    NoReference(String),
    Refused(String),
    Invalid(String),
    /// The validator takes ours, but it cannot be run.
    NotRun(String),
    Different,
}

impl Verdict {
    pub fn is_fault(&self) -> bool {
        !matches!(self, Self::Same | Self::SameAsUnoptimized | Self::NoReference(_))
    }
}

/// Compiles a source with flags.
type Dxc<'a> = dyn FnMut(&str, &str) -> Result<Vec<u8>, String> + 'a;

pub fn judge(program: &Program, dxc: &mut Dxc) -> Verdict {
    let mut reference = |level| {
        let container = dxc(&program.source, &format!("{} {level}", program.flags))?;
        run(program.seed, &container)
    };
    let flags = format!("{} {}", program.flags, program.level());
    let compiled = std::panic::catch_unwind(|| compile_unjudged(&program.source, &flags));
    let container = match compiled.unwrap_or_else(|_| Err("the compiler panics".into())) {
        Ok(compiled) => compiled.container,
        Err(errors) => {
            return reference("-O3")
                .map_or_else(Verdict::NoReference, |_| Verdict::Refused(errors));
        }
    };
    if let Err(complaint) = dxc_harness::validate(&container) {
        return Verdict::Invalid(complaint);
    }
    let (ours, optimized) = (run(program.seed, &container), reference("-O3"));
    if ours.is_ok() && ours == optimized {
        return Verdict::Same;
    }
    match (ours, optimized, reference("-Od")) {
        (Ok(ours), _, Ok(unoptimized)) if ours == unoptimized => Verdict::SameAsUnoptimized,
        (_, Err(error), Err(_)) => Verdict::NoReference(error),
        (Err(error), ..) => Verdict::NotRun(error),
        _ => Verdict::Different,
    }
}

/// Gives the contents of the buffers that a program may write.
fn run(seed: u64, container: &[u8]) -> Outcome {
    const MEMORY_WORDS: u32 = 128;
    const CONSTANT_WORDS: u32 = 128;
    let random = &mut Rng::with_seed(seed);
    let mut words = |count| {
        let word = |_| match random.u32(..4) {
            0 => random.u32(..4),
            1 => one_of(random, &[0, 31, 32, 255, 1 << 31, u32::MAX >> 1, u32::MAX]),
            _ => random.u32(..),
        };
        (0..count).map(word).collect::<Vec<_>>()
    };
    let resources = [
        Resource::write(Kind::Raw, 0, vec![0; 2 * LANES as usize]),
        Resource::write(Kind::Raw, 1, vec![0; (MEMORY_WORDS * LANES) as usize]),
        Resource::read(Kind::Raw, 0, words(4 * LANES)),
        Resource::read(Kind::Constants, 0, words(CONSTANT_WORDS)),
    ];
    gpu_harness::run(&[container], &resources, &Work::Dispatch([1; 3]))
}
