//! `cargo xtask bench`: times each way into the compiler beside DXC, on one crate of shaders.
//!
//! The machine's speed drifts, so each round runs every measurement once, and the best of each is
//! kept. The crate's own files are only read.

mod dxc;
mod script;
mod watch;

use std::fs;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;

use crate::Result;
use crate::measure::{Cost, chosen_binary, measure, options, rustc, selects};

const USAGE: &str = "usage: cargo xtask bench CRATE [OPTIONS]

  --rounds N       how often to run each measurement [default: 3]
  --threads N      for DXC and for us [default: 1]
  --only A,B       some of: build, threads, fresh, check, metadata, rustc, compile, script, first,
                   watch [default: all]
  --sample N       give DXC and `compile` only every Nth container, and scale up their times
  --binary PATH    a cargo-hlsl to time, in place of a new release build

DXC_LIB names the libdxcompiler to compare with.";

struct Bench {
    package: PathBuf,
    binary: PathBuf,
    threads: usize,
    sample: usize,
    scratch: TempDir,
    /// A file and dxc's flags, for each container.
    commands: Vec<Vec<String>>,
}

type Measure<'a> = Box<dyn Fn() -> Result<Cost> + 'a>;

pub fn bench(arguments: &[String]) -> Result {
    let Some((package, words)) = arguments.split_first() else { return Err(USAGE.into()) };
    if package == dxc::CHILD {
        return dxc::child(words);
    }
    let names = ["--rounds", "--threads", "--only", "--sample", "--binary"];
    let [rounds, threads, only, sample, binary] =
        options(words, names).filter(|_| !package.starts_with('-')).ok_or(USAGE)?;
    let wants = |row: &str| selects(only, row);
    let binary = chosen_binary(binary)?;
    let count = |text: Option<&str>| text.map_or(Ok(1), |it| it.parse().map(NonZero::<usize>::get));
    let bench = Bench::new(package, binary, count(threads)?, count(sample)?)?;
    let scripts = if wants("script") || wants("first") {
        script::build_both(&bench, wants("first"))?
    } else {
        Vec::new()
    };

    let (bench, threads) = (&bench, bench.threads);
    let rows: [(&str, &str, Measure); 7] = [
        ("build", "cold `cargo hlsl build`", Box::new(|| bench.cold("build", threads))),
        ("fresh", "nothing changed", Box::new(|| bench.unchanged())),
        ("threads", "cold, twice the threads", Box::new(|| bench.cold("build", 2 * threads))),
        ("check", "cold `cargo hlsl check`", Box::new(|| bench.cold("check", threads))),
        ("metadata", "`cargo metadata` alone", Box::new(|| bench.metadata())),
        ("rustc", "rustc on the generated code", Box::new(|| bench.rustc())),
        ("compile", "a process per shader", Box::new(|| bench.sampled(|it| bench.processes(it)))),
    ];
    let mut measures: Vec<(&str, Measure)> = vec![(
        "DXC, in process, -Vd",
        Box::new(|| bench.sampled(|it| dxc::time(bench, it, threads))),
    )];
    measures.extend(rows.into_iter().filter(|row| wants(row.0)).map(|row| (row.1, row.2)));
    for (name, program) in &scripts {
        measures.push((name, Box::new(|| script::time(bench, program))));
    }
    if only != Some("watch") {
        table(&measures, rounds.unwrap_or("3").parse()?, bench)?;
    }
    if wants("watch") { watch::latency(bench) } else { Ok(()) }
}

fn table(measures: &[(&str, Measure)], rounds: usize, bench: &Bench) -> Result {
    let mut best = vec![Cost { wall: f64::MAX, cpu: f64::MAX, memory: 0 }; measures.len()];
    for _ in 0..rounds.max(1) {
        for (best, (_, measure)) in best.iter_mut().zip(measures) {
            let Cost { wall, cpu, memory } = measure()?;
            *best = Cost {
                wall: wall.min(best.wall),
                cpu: cpu.min(best.cpu),
                memory: memory.max(best.memory),
            };
        }
    }
    println!("{} containers, {} threads, best of {rounds}\n", bench.commands.len(), bench.threads);
    println!(
        "| Work | Time | Times DXC | CPU time | Times DXC | Peak memory |\n|---|--:|--:|--:|--:|--:|"
    );
    for (cost, (name, _)) in best.iter().zip(measures) {
        let (wall, cpu) = (cost.wall * 1000.0, cost.cpu * 1000.0);
        let (by_wall, by_cpu) = (best[0].wall / cost.wall, best[0].cpu / cost.cpu);
        let megabytes = cost.memory >> 20;
        println!(
            "| {name} | {wall:.0} ms | {by_wall:.1} | {cpu:.0} ms | {by_cpu:.1} | {megabytes} MB |"
        );
    }
    Ok(())
}

impl Bench {
    fn new(package: &str, binary: PathBuf, threads: usize, sample: usize) -> Result<Self> {
        let (package, scratch) = (std::path::absolute(package)?, TempDir::new()?);
        let mut bench = Self { package, binary, threads, sample, scratch, commands: Vec::new() };
        let listed = bench.subcommand("check").arg("--commands").output()?;
        if !listed.status.success() {
            return Err(String::from_utf8_lossy(&listed.stderr).into());
        }
        let lines = String::from_utf8(listed.stdout)?;
        bench.commands =
            lines.lines().map(serde_json::from_str).collect::<std::result::Result<_, _>>()?;
        if bench.commands.is_empty() { Err("the crate has no shaders".into()) } else { Ok(bench) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A folder with nothing in it.
    fn empty(&self, name: &str) -> Result<PathBuf> {
        drop(fs::remove_dir_all(self.path(name)));
        fs::create_dir_all(self.path(name))?;
        Ok(self.path(name))
    }

    fn subcommand(&self, name: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg(name).arg("--target-dir").arg(self.path("target")).current_dir(&self.package);
        command.env("CARGO", env!("CARGO")).env_remove("HLSL_CACHE_DIR");
        command
    }

    fn cold(&self, name: &str, threads: usize) -> Result<Cost> {
        self.empty("target")?;
        measure(self.subcommand(name).arg(format!("-j{threads}")))
    }

    fn unchanged(&self) -> Result<Cost> {
        measure(&mut self.subcommand("build"))?;
        measure(&mut self.subcommand("build"))
    }

    fn metadata(&self) -> Result<Cost> {
        let words = ["metadata", "--no-deps", "--format-version=1"];
        measure(Command::new(env!("CARGO")).args(words).current_dir(&self.package))
    }

    fn rustc(&self) -> Result<Cost> {
        let folder = self.empty("generated")?;
        measure(self.subcommand("build").arg("--out-dir").arg(&folder))?;
        measure(&mut rustc(&folder))
    }

    fn sampled(&self, measure: impl Fn(&[Vec<String>]) -> Result<Cost>) -> Result<Cost> {
        let sample: Vec<_> = self.commands.iter().step_by(self.sample).cloned().collect();
        let (cost, scale) = (measure(&sample)?, self.commands.len() as f64 / sample.len() as f64);
        Ok(Cost { wall: cost.wall * scale, cpu: cost.cpu * scale, ..cost })
    }

    fn processes(&self, commands: &[Vec<String>]) -> Result<Cost> {
        let (folder, started) = (self.empty("compiled")?, Instant::now());
        let costs = in_parallel(commands, self.threads, |index, words| {
            let mut command = Command::new(&self.binary);
            command.arg("compile").args(words).arg("-Fo").arg(folder.join(index.to_string()));
            measure(&mut command).map_err(|error| error.to_string())
        })?;
        Ok(Cost {
            wall: started.elapsed().as_secs_f64(),
            cpu: costs.iter().map(|cost| cost.cpu).sum(),
            memory: costs.iter().map(|cost| cost.memory).max().unwrap_or(0),
        })
    }
}

/// The results are in no order.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(usize, &T) -> std::result::Result<R, String> + Sync,
) -> Result<Vec<R>> {
    let (queue, results) =
        (std::sync::Mutex::new(items.iter().enumerate()), std::sync::mpsc::channel());
    let next = || queue.lock().ok()?.next();
    let each = || std::iter::from_fn(next).try_for_each(|it| results.0.send(work(it.0, it.1)).ok());
    std::thread::scope(|scope| {
        for _ in 0..threads {
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            thread.spawn_scoped(scope, each).expect("a thread starts");
        }
    });
    Ok(results.1.try_iter().collect::<std::result::Result<_, _>>()?)
}
