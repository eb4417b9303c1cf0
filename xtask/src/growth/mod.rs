//! `cargo xtask growth`: whether ten times the input takes ten times as long, in every respect.

mod shapes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use shapes::{SHAPES, Shape};

use crate::measure::{chosen_binary, measure, options, rustc, selects};
use crate::{Result, checkout};

const USAGE: &str = "usage: cargo xtask growth [OPTIONS]

  --rounds N       how often to run each measurement [default: 3]
  --only A,B       some of the table's rows [default: all]
  --work A,B       some of: build, fresh, inspect, rustc [default: all]
  --binary PATH    a cargo-hlsl to time, in place of a new release build

The crates are left in target/growth.";

const FACTOR: usize = 10;
const WORK: [&str; 4] = ["build", "fresh", "inspect", "rustc"];
/// Seconds below which a time is mostly noise, and gives no ratio.
const NOISE: f64 = 0.002;

pub fn growth(arguments: &[String]) -> Result {
    let [rounds, only, work, binary] =
        options(arguments, ["--rounds", "--only", "--work", "--binary"]).ok_or(USAGE)?;
    let (binary, rounds) = (chosen_binary(binary)?, rounds.unwrap_or("3").parse::<usize>()?);
    let work: Vec<&str> = WORK.into_iter().filter(|name| selects(work, name)).collect();
    println!("CPU time at the larger size, and its ratio to that at a tenth of the size.");
    println!("Both are less the time at size 1.\n");
    println!("| Input | Size | {} |\n|---|--:|{}", work.join(" | "), "--:|".repeat(work.len()));
    for shape in SHAPES.iter().filter(|shape| selects(only, shape.name)) {
        let sizes = [1, shape.count, shape.count * FACTOR];
        let packages = sizes.iter().map(|&size| Package::new(shape, size, &binary));
        let packages = packages.collect::<Result<Vec<_>>>()?;
        let cells = work.iter().map(|work| cell(&packages, work, rounds));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        println!("| {} | {} | {} |", shape.name, sizes[2], cells.join(" | "));
    }
    Ok(())
}

fn cell(packages: &[Package], work: &str, rounds: usize) -> Result<String> {
    let mut best = [f64::MAX; 3];
    for _ in 0..rounds.max(1) {
        for (best, package) in best.iter_mut().zip(packages) {
            let Some(mut command) = package.prepare(work)? else { return Ok(String::new()) };
            *best = best.min(measure(&mut command)?.cpu);
        }
    }
    let (small, large) = (best[1] - best[0], (best[2] - best[0]).max(0.0));
    let ratio = if small < NOISE { String::new() } else { format!(", {:.0}×", large / small) };
    Ok(format!("{:.0} ms{ratio}", large * 1000.0))
}

struct Package<'a> {
    root: PathBuf,
    binary: &'a Path,
}

impl<'a> Package<'a> {
    fn new(shape: &Shape, size: usize, binary: &'a Path) -> Result<Self> {
        let root = checkout().join(format!("target/growth/{}-{size}", shape.name));
        drop(fs::remove_dir_all(&root));
        fs::create_dir_all(&root)?;
        let mut manifest = "[workspace]\n[lib]\npath = 'lib.rs'\n\
                            [package]\nname = 'grown'\nedition = '2024'\n"
            .to_owned();
        for (name, text) in shape.files(size) {
            match &*name {
                "Cargo.toml" => manifest += &text,
                _ => fs::write(root.join(name), text)?,
            }
        }
        fs::write(root.join("Cargo.toml"), manifest)?;
        Ok(Self { root, binary })
    }

    /// The command to time, unless that work does not apply.
    fn prepare(&self, work: &str) -> Result<Option<Command>> {
        let command = |words: &str| {
            let mut command = Command::new(self.binary);
            command.args(words.split(' ')).current_dir(&self.root).env("CARGO", env!("CARGO"));
            command.env_remove("HLSL_CACHE_DIR").env_remove("CARGO_TARGET_DIR");
            command
        };
        let mut build = command("build -j1");
        match work {
            "build" => drop(fs::remove_dir_all(self.root.join("target"))),
            _ => drop(measure(&mut build)?),
        }
        Ok(match work {
            "inspect" => {
                (self.root.join("shader.hlsl").exists()).then(|| command("inspect shader.hlsl"))
            }
            "rustc" => Some(rustc(&self.root.join("target/hlsl/grown"))),
            _ => Some(build),
        })
    }
}
