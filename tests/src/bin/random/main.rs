//! `cargo xtask random`: runs random programs against DXC, and shrinks those that differ.

mod isolated;

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Range;
use std::process::ExitCode;

use hlsl_tests::random::{Program, Verdict, judge, shrink};
use isolated::Dxc;

const USAGE: &str = "usage: cargo xtask random FIRST END     run the seeds FIRST..END
       cargo xtask random show SEED     print a program
       cargo xtask random shrink SEED   print the smallest program with the same verdict";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let numbers: Vec<u64> = arguments.iter().filter_map(|each| each.parse().ok()).collect();
    let mut dxc = Dxc::default();
    let mut verdict =
        |program: &Program| judge(program, &mut |text, flags| dxc.compile(text, flags));
    match (arguments.first().map(String::as_str), &numbers[..]) {
        (Some(isolated::COMMAND), []) => isolated::serve(),
        (Some("show"), &[seed]) => show(&Program::new(seed)),
        (Some("shrink"), &[seed]) => {
            let kind = discriminant(&verdict(&Program::new(seed)));
            let smallest = shrink(Program::new(seed), |each| discriminant(&verdict(each)) == kind);
            println!("// {:?}", verdict(&smallest));
            show(&smallest);
        }
        (_, &[first, end]) => return run(first..end, verdict),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn show(program: &Program) {
    println!("// {} {}\n{}", program.flags, program.level(), program.source);
}

/// Prints each verdict but `Same`, then the totals.
fn run(seeds: Range<u64>, mut judge: impl FnMut(&Program) -> Verdict) -> ExitCode {
    let (mut totals, mut has_fault) = (BTreeMap::<String, u64>::new(), false);
    for seed in seeds {
        let verdict = judge(&Program::new(seed));
        let line = format!("{verdict:?}");
        *totals.entry(line.split('(').take(1).collect()).or_default() += 1;
        has_fault |= verdict.is_fault();
        if verdict != Verdict::Same {
            println!("{seed}: {line:.300}");
        }
    }
    println!("{totals:?}");
    ExitCode::from(u8::from(has_fault))
}
