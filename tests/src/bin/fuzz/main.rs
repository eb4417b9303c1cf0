//! A long run of the fuzzer: `fuzz SECONDS FIRST_SEED FOLDER [SHADER...]`.
//!
//! Each distinct fault is shrunk and written to the folder. `current.hlsl` there is the case being
//! run, in case it takes the process down. Further shaders to start from have their flags in a
//! comment on their first line.

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use hlsl_tests::fuzz::{Case, Outcome};

/// How long to spend making one case smaller.
const SHRINKING: Duration = Duration::from_secs(8);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seconds, first_seed, folder, shaders @ ..] = &arguments[..] else {
        return Err("usage: fuzz SECONDS FIRST_SEED FOLDER [SHADER...]".into());
    };
    let deadline = Instant::now() + Duration::from_secs(seconds.parse()?);
    let folder = Path::new(folder);
    fs::create_dir_all(folder)?;
    let mut seeds = Case::seeds();
    for path in shaders {
        seeds.push(Case::read(&fs::read(path)?).ok_or(format!("{path} gives no flags"))?);
    }

    let (mut cases, mut compiled) = (0, 0);
    let mut faults = HashSet::new();
    for seed in (first_seed.parse()?..).take_while(|_| Instant::now() < deadline) {
        let case = Case::mutated(&seeds, seed);
        fs::write(folder.join("current.hlsl"), case.write())?;
        cases += 1;
        match case.run() {
            Outcome::Compiled => compiled += 1,
            Outcome::Refused => {}
            Outcome::Hang => return Err(format!("seed {seed} hangs; see current.hlsl").into()),
            Outcome::Fault(fault) if faults.insert(kind(&fault)) => {
                let start = Instant::now();
                let small = case.shrunk(|smaller| {
                    start.elapsed() < SHRINKING
                        && matches!(smaller.run(), Outcome::Fault(it) if kind(&it) == kind(&fault))
                });
                fs::write(folder.join(format!("{seed}.hlsl")), small.write())?;
                println!("{seed}: {}", fault.lines().take(3).collect::<Vec<_>>().join(" "));
            }
            Outcome::Fault(_) => {}
        }
    }
    println!("{cases} cases, {compiled} compiled, {} kinds of fault", faults.len());
    if faults.is_empty() { Ok(()) } else { Err("the fuzzer found faults".into()) }
}

/// A fault's first words, without the names and numbers that differ from case to case.
fn kind(fault: &str) -> String {
    let unquoted = fault.split('\'').step_by(2).flat_map(str::split_whitespace);
    let words =
        unquoted.filter(|word| word.chars().all(char::is_alphabetic) || word.contains(".rs"));
    words.take(16).collect::<Vec<_>>().join(" ")
}
