//! DXC's side. It runs in a process of its own, whose memory then counts for nobody else.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use super::{Bench, in_parallel};
use crate::Result;
use crate::measure::{Cost, measure};

/// Stands where a crate's name would, to make this program that process.
pub const CHILD: &str = "--as-dxc";

/// The time is that of the compilations alone, after the library is loaded.
pub fn time(bench: &Bench, commands: &[Vec<String>], threads: usize) -> Result<Cost> {
    let file = bench.path("dxc.json");
    std::fs::write(&file, serde_json::to_string(&(commands, threads))?)?;
    let cost = measure(Command::new(std::env::current_exe()?).args(["bench", CHILD]).arg(&file))?;
    Ok(Cost { wall: std::fs::read_to_string(file)?.parse()?, ..cost })
}

/// Reads its work from a file, and leaves the seconds there.
pub fn child(arguments: &[String]) -> Result {
    let [file] = arguments else { return Err("expected one file".into()) };
    let (commands, threads): (Vec<Vec<String>>, usize) =
        serde_json::from_slice(&std::fs::read(file)?)?;
    dxc_harness::compile("void main() {}", &["-Tvs_6_0", "-Vd"])?;
    let started = Instant::now();
    in_parallel(&commands, threads, |_, words| {
        let flags: Vec<&str> = words[1..].iter().map(String::as_str).chain(["-Vd"]).collect();
        let outcome = dxc_harness::compile_file(Path::new(&words[0]), &flags).map(drop);
        outcome
            .map_err(|said| format!("{said}\nDXC rejects {}; set DXC_LIB to a newer one", words[0]))
    })?;
    Ok(std::fs::write(file, started.elapsed().as_secs_f64().to_string())?)
}
