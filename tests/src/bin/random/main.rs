//! `cargo xtask random`: runs random programs against DXC, and shrinks those that differ.

mod isolated;

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Range;
use std::process::ExitCode;

use hlsl_tests::random::{Program, Verdict, judge, shrink};
use isolated::Dxc;

const USAGE: &str = "usage: cargo xtask random COMMAND

  FIRST END      run the seeds FIRST..END on the Vulkan driver
  FIRST END N    run every Nth there, and the others only if the simulator finds a difference
  show SEED      print a program
  shrink SEED    print the smallest program with the same verdict";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let numbers: Vec<u64> = arguments.iter().filter_map(|each| each.parse().ok()).collect();
    match (arguments.first().map(String::as_str), &numbers[..]) {
        (Some(isolated::COMMAND), []) => isolated::serve(),
        (Some("show"), &[seed]) => show(&Program::new(seed)),
        (Some("shrink"), &[seed]) => show_smallest(seed),
        (_, &[first, end]) => return run(first..end, 1),
        (_, &[first, end, step]) if step > 0 => return run(first..end, step),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn verdict(program: &Program, is_quick: bool, dxc: &mut Dxc) -> Verdict {
    judge(program, is_quick, &mut |source, flags| dxc.compile(source, flags))
}

fn show_smallest(seed: u64) {
    let dxc = &mut Dxc::default();
    let first = verdict(&Program::new(seed), false, dxc);
    let is_quick = verdict(&Program::new(seed), true, dxc) == first;
    let is_alike =
        |each: &Program| discriminant(&verdict(each, is_quick, dxc)) == discriminant(&first);
    let smallest = shrink(Program::new(seed), is_alike);
    println!("// {:?}", verdict(&smallest, false, dxc));
    show(&smallest);
}

fn show(program: &Program) {
    println!("// {} {}\n{}", program.flags, program.level(), program.source);
}

/// Prints each verdict that is not a plain agreement, then the totals.
fn run(seeds: Range<u64>, step: u64) -> ExitCode {
    let dxc = &mut Dxc::default();
    let (mut totals, mut has_fault) = (BTreeMap::<String, u64>::new(), false);
    for seed in seeds {
        let verdict = verdict(&Program::new(seed), seed % step != 0, dxc);
        let line = format!("{verdict:?}");
        *totals.entry(line.split('(').take(1).collect()).or_default() += 1;
        has_fault |= verdict.is_fault();
        if !matches!(verdict, Verdict::Same | Verdict::SameInSimulator) {
            println!("{seed}: {line:.300}");
        }
    }
    println!("{totals:?}");
    ExitCode::from(u8::from(has_fault))
}
