//! Damages shaders at random and takes them through the whole compiler. Whatever comes of it, there
//! must be no panic and no hang, every error must have its place, and whatever compiles must pass
//! Microsoft's validator.

mod mutate;

use std::sync::mpsc;
use std::time::Duration;

use fastrand::Rng;
use hlsl_build::{MemoryFiles, compile_file};

/// Far more than the slowest refusal takes, unoptimised and on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

const SEEDS: &[&str] = &[
    include_str!("seeds/compute.hlsl"),
    include_str!("seeds/geometry.hlsl"),
    include_str!("seeds/language.hlsl"),
    include_str!("seeds/macros.hlsl"),
    include_str!("seeds/mesh.hlsl"),
    include_str!("seeds/pixel.hlsl"),
    include_str!("seeds/rays.hlsl"),
    include_str!("seeds/tessellation.hlsl"),
];

#[derive(Clone, Debug)]
pub struct Case {
    pub flags: String,
    pub source: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Compiled,
    Refused,
    /// What went wrong on our side.
    Fault(String),
    Hang,
}

impl Case {
    /// A shader whose first line is a comment of its flags, such as `// -T cs_6_0`.
    pub fn read(text: &[u8]) -> Option<Self> {
        let end = text.iter().position(|&byte| byte == b'\n')?;
        let flags = str::from_utf8(&text[..end]).ok()?.strip_prefix("// ")?.trim();
        Some(Self { flags: flags.to_owned(), source: text[end + 1..].to_vec() })
    }

    pub fn write(&self) -> Vec<u8> {
        [b"// ", self.flags.as_bytes(), b"\n", &self.source].concat()
    }

    /// The project's own shaders, which cover each stage.
    pub fn seeds() -> Vec<Self> {
        SEEDS.iter().map(|text| Self::read(text.as_bytes()).expect("it has its flags")).collect()
    }

    /// One of `seeds`, damaged as `seed` decides.
    pub fn mutated(seeds: &[Self], seed: u64) -> Self {
        mutate::mutated(seeds, &mut Rng::with_seed(seed))
    }

    pub fn run(&self) -> Outcome {
        let (sender, receiver) = mpsc::channel();
        let case = self.clone();
        std::thread::spawn(move || sender.send(case.judge()));
        match receiver.recv_timeout(PATIENCE) {
            Ok(outcome) => outcome,
            Err(mpsc::RecvTimeoutError::Timeout) => Outcome::Hang,
            Err(_) => Outcome::Fault("a panic while rendering the reports".into()),
        }
    }

    fn judge(&self) -> Outcome {
        let files = MemoryFiles::default().with("shader.hlsl", &self.source);
        let flags: Vec<_> = self.flags.split_whitespace().collect();
        let output = compile_file("shader.hlsl", &flags, &files);
        let rendered = output.rendered();
        let errors = || output.reports.iter().filter(|report| report.is_error());
        if let Some(bug) = errors().find(|error| error.message.contains("internal")) {
            return Outcome::Fault(format!("{} {}", bug.message, bug.notes.join(" ")));
        }
        match &output.container {
            Some(container) => match dxc_harness::validate(container) {
                Ok(()) => Outcome::Compiled,
                Err(complaint) => Outcome::Fault(format!("invalid: {complaint}")),
            },
            None if errors().next().is_none() => Outcome::Fault(format!("no error: {rendered}")),
            None => Outcome::Refused,
        }
    }

    /// Cuts lines and then words for as long as `still_fails` holds.
    pub fn shrunk(mut self, mut still_fails: impl FnMut(&Self) -> bool) -> Self {
        for by_lines in [true, true, false] {
            let source = self.source.clone();
            let mut parts = match by_lines {
                true => source.split_inclusive(|&byte| byte == b'\n').collect(),
                false => mutate::words(&source),
            };
            let halves = std::iter::successors(Some(parts.len() / 2), |&length| Some(length / 2));
            for length in halves.take_while(|&length| length > 4).chain([4, 3, 2, 1]) {
                let mut start = 0;
                while start + length <= parts.len() {
                    let rest = [&parts[..start], &parts[start + length..]].concat();
                    let smaller = Self { flags: self.flags.clone(), source: rest.concat() };
                    if still_fails(&smaller) {
                        (self, parts) = (smaller, rest);
                    } else {
                        start += if length > 4 { length / 2 } else { 1 };
                    }
                }
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::{Case, Outcome};

    #[test]
    fn the_seeds_compile() {
        for seed in Case::seeds() {
            crate::support::compile(str::from_utf8(&seed.source).unwrap(), &seed.flags);
        }
    }

    #[test]
    fn damaged_shaders_are_refused_or_valid() {
        let seeds = Case::seeds();
        let mut compiled = 0;
        for seed in 0..600 {
            let case = Case::mutated(&seeds, seed);
            let outcome = case.run();
            let text = String::from_utf8_lossy(&case.write()).into_owned();
            let is_sound = matches!(outcome, Outcome::Compiled | Outcome::Refused);
            assert!(is_sound, "seed {seed}: {outcome:?}\n{text}");
            compiled += usize::from(outcome == Outcome::Compiled);
        }
        assert!((60..500).contains(&compiled), "{compiled} compiled: too few phases were tried");
    }
}
