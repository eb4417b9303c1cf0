//! Interprets one invocation of two DXIL programs on the same made-up inputs, and compares what they
//! write. It needs no driver, no bindings and no pipeline, so it works on any shader of any stage.
//!
//! It reads DXC's disassembly and shares no code with the compiler. An operation that it does not
//! know is an arbitrary function of its operands, the same for both programs.

mod arithmetic;
mod assembly;
mod machine;
mod operations;
mod value;
mod world;

use assembly::Module;
use machine::Machine;
use world::{Effects, Inputs};

/// A trial is one function on one set of inputs.
#[derive(Debug, Default)]
pub struct Verdict {
    pub agreements: u32,
    pub differences: Vec<String>,
    /// Why the reference did not finish, such as undefined behaviour or a very long loop.
    pub undecided: Vec<String>,
}

pub fn compare(ours: &[u8], reference: &[u8], trials: u64) -> Verdict {
    let [ours, reference] =
        [ours, reference].map(|it| Module::parse(&dxc_harness::disassemble(it)));
    let mut verdict = Verdict::default();
    for name in reference.functions.keys() {
        for seed in 0..trials {
            let mut inputs = Inputs::new(seed);
            let mut run = |module, steps| -> Result<Effects, String> {
                Machine::new(module, &mut inputs, steps).run(name)
            };
            let expected = match run(&reference, machine::STEPS) {
                Ok(effects) => effects,
                Err(reason) => {
                    verdict.undecided.push(reason);
                    continue;
                }
            };
            match run(&ours, 8 * machine::STEPS).and_then(|effects| effects.agree_with(&expected)) {
                Ok(()) => verdict.agreements += 1,
                Err(_) if expected.has_strayed => {
                    verdict.undecided.push("it reads out of bounds".into());
                }
                Err(reason) => verdict.differences.push(format!("{name}, seed {seed}: {reason}")),
            }
        }
    }
    verdict
}
