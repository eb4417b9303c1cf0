//! The time from saving one shader until the watcher has written its outputs.
//!
//! The crate is rebuilt in a scratch folder, where some of its shaders are reached through a file
//! that includes them. Those files are edited, so that the shader's tokens change.

use std::fmt::Write;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Bench, dxc};
use crate::Result;

const SAMPLES: usize = 21;

pub fn latency(bench: &Bench) -> Result {
    let package = bench.empty("watched")?;
    let step = bench.commands.len().div_ceil(SAMPLES);
    let text = |index: usize, edit: usize| {
        format!("#include \"{}\"\nfloat edited() {{ return {edit}; }}\n", bench.commands[index][0])
    };
    let file = |index: usize| package.join(format!("s{index}.hlsl"));
    let mut manifest =
        "[package]\nname = \"watched\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n".to_owned();
    for (index, words) in bench.commands.iter().enumerate() {
        let mut path = json!(words[0]);
        if index % step == 0 {
            fs::write(file(index), text(index, 0))?;
            path = json!(file(index));
        }
        let args = json!(words[1..]);
        writeln!(
            manifest,
            "[[package.metadata.hlsl.shader]]\nname = \"s{index}\"\npath = {path}\nargs = {args}"
        )?;
    }
    fs::write(package.join("Cargo.toml"), manifest + "[workspace]\n")?;

    let mut watcher =
        bench.subcommand("watch").current_dir(&package).stderr(Stdio::piped()).spawn()?;
    let mut lines =
        BufReader::new(watcher.stderr.take().ok_or("no pipe")?).lines().map_while(|it| it.ok());
    let mut until = |word: &str| {
        let line = lines.find(|line| line.contains(word) || line.contains(" Failed "));
        line.filter(|line| line.contains(word)).map(drop).ok_or("the watcher failed")
    };
    let mut sample = || -> Result<Vec<[f64; 2]>> {
        until(" Watching ")?;
        let pairs = (0..bench.commands.len()).step_by(step).map(|index| {
            let alone = dxc::time(bench, &bench.commands[index..=index], 1)?.wall;
            std::thread::sleep(Duration::from_millis(200));
            let saved = Instant::now();
            fs::write(file(index), text(index, 1))?;
            until(" Finished ")?;
            Ok([saved.elapsed().as_secs_f64(), alone])
        });
        pairs.collect()
    };
    let pairs = sample();
    watcher.kill()?;
    watcher.wait()?;
    let pairs = pairs?;
    let [ours, theirs] = [0, 1].map(|side| {
        let mut times: Vec<f64> = pairs.iter().map(|pair| pair[side] * 1000.0).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!(
        "\nwatch, median of {} saves: {ours:.1} ms; DXC on the shader alone: {theirs:.1} ms",
        pairs.len()
    );
    Ok(())
}
