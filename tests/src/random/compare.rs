//! Runs a program as we compile it and as DXC does.

use std::cell::LazyCell;

use fastrand::Rng;
use gpu_harness::{Kind, Outcome, Resource, Work};

use super::{LANES, Program, one_of};
use crate::support::compile_unjudged;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// DXC's optimised code differs from its unoptimised code, or fails; ours matches the latter.
    SameAsUnoptimized,
    /// They agree when interpreted, and were not run, or the translator to SPIR-V fails on one.
    SameInSimulator,
    /// They differ when run but agree when interpreted, so the translator or the driver is wrong.
    DifferentOnDriverAlone,
    /// DXC cannot compile it.
    NoReference(String),
    Refused(String),
    Invalid(String),
    Different,
}

impl Verdict {
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Invalid(_) | Self::Different)
    }
}

/// Compiles a source with flags.
type Dxc<'a> = dyn FnMut(&str, &str) -> Result<Vec<u8>, String> + 'a;

/// With `is_quick`, a program on which the simulator finds no difference is not run on the driver.
pub fn judge(program: &Program, is_quick: bool, dxc: &mut Dxc) -> Verdict {
    let Program { source, flags, seed, .. } = program;
    let ours = match compile_unjudged(source, &format!("{flags} {}", program.level())) {
        Ok(compiled) => compiled.container,
        Err(errors) => return Verdict::Refused(errors),
    };
    if let Err(complaint) = dxc_harness::validate(&ours) {
        return Verdict::Invalid(complaint);
    }
    let agrees = |reference: &[u8], trials| {
        u64::from(dxil_simulator::compare(&ours, reference, trials).agreements) == trials
    };
    let outcome = LazyCell::new(|| run(*seed, &ours).ok());
    let (mut references, mut failure) = (Vec::new(), String::new());
    for (level, verdict) in [("-O3", Verdict::Same), ("-Od", Verdict::SameAsUnoptimized)] {
        match dxc(source, &format!("{flags} {level}")) {
            Ok(container) if is_quick && verdict == Verdict::Same && agrees(&container, 16) => {
                return Verdict::SameInSimulator;
            }
            Ok(container) => match outcome.as_ref().and_then(|_| run(*seed, &container).ok()) {
                Some(values) if outcome.as_ref() == Some(&values) => return verdict,
                values => references.push((container, values.is_some())),
            },
            Err(errors) => failure = errors,
        }
    }
    match references.iter().find(|reference| agrees(&reference.0, 64)) {
        Some((_, true)) => Verdict::DifferentOnDriverAlone,
        Some((_, false)) => Verdict::SameInSimulator,
        None if references.is_empty() => Verdict::NoReference(failure),
        None => Verdict::Different,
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
