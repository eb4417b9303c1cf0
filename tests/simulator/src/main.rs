//! `dxil-simulator OURS REFERENCE` compares two containers, and fails if they differ.

use std::process::ExitCode;

const TRIALS: u64 = 24;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let files = std::env::args_os().skip(1).map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let [ours, reference] = &files[..] else {
        return Err("usage: dxil-simulator OURS.dxil REFERENCE.dxil".into());
    };
    let verdict = dxil_simulator::compare(ours, reference, TRIALS);
    let (differing, undecided) = (verdict.differences.len(), verdict.undecided.len());
    println!("{} agree, {differing} differ, {undecided} undecided", verdict.agreements);
    for reason in verdict.differences.iter().take(3).chain(verdict.undecided.first()) {
        println!("  {reason}");
    }
    Ok(ExitCode::from(u8::from(differing > 0)))
}
