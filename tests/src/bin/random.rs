//! `cargo xtask random`: runs random programs against DXC, and shrinks those that differ.
//!
//! The programs run in child processes, as DXC crashes on some.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Command, ExitCode, Stdio};

use hlsl_tests::random::{Program, Verdict, judge, shrink};

const USAGE: &str = "usage: cargo xtask random FIRST END   run the seeds FIRST..END
       cargo xtask random show SEED   print a program
       cargo xtask random shrink SEED print the smallest program with the same verdict";

const DXC_CRASH: &str = "DxcCrashes";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let numbers: Vec<u64> = arguments.iter().filter_map(|each| each.parse().ok()).collect();
    match (arguments.first().map(String::as_str), &numbers[..]) {
        (Some("show"), &[seed]) => show(&Program::new(seed)),
        (Some("shrink"), &[seed]) => {
            let program = Program::new(seed);
            let verdict = name(&judge(&program));
            let smallest = shrink(program, |smaller| name(&judge(smaller)) == verdict);
            println!("// {:?}", judge(&smallest));
            show(&smallest);
        }
        (Some("child"), &[first, end]) => {
            (first..end).for_each(|seed| println!("{:?}", judge(&Program::new(seed))));
        }
        (_, &[first, end]) => return run(first..end),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn show(program: &Program) {
    println!("// {}\n{}", program.flags, program.source);
}

fn name(verdict: &Verdict) -> String {
    first_word(&format!("{verdict:?}")).into()
}

fn first_word(line: &str) -> &str {
    line.split('(').next().unwrap_or_default()
}

/// Prints each verdict but `Same`, then the totals.
fn run(mut seeds: Range<u64>) -> ExitCode {
    let mut totals = BTreeMap::<String, u64>::new();
    while !seeds.is_empty() {
        let mut child = Command::new(std::env::current_exe().expect("it has a path"))
            .args(["child", &seeds.start.to_string(), &seeds.end.to_string()])
            .stdout(Stdio::piped())
            .spawn()
            .expect("cannot start a child process");
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let lines = lines.map_while(Result::ok).chain([DXC_CRASH.into()]);
        for (line, seed) in lines.zip(&mut seeds) {
            *totals.entry(first_word(&line).into()).or_default() += 1;
            if line != "Same" {
                println!("{seed}: {line:.300}");
            }
        }
        child.wait().expect("the child was started");
    }
    println!("{totals:?}");
    let is_fault = |name: &String| ["Refused", "Invalid", "NotRun", "Different"].contains(&&**name);
    ExitCode::from(u8::from(totals.keys().any(is_fault)))
}
