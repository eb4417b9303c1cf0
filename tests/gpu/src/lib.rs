//! Runs DXIL, after Microsoft's validator has accepted it. A missing runner or driver is a panic
//! that names it, so a test never passes without having run.

#[path = "../../runner/src/job.rs"]
mod job;
mod runner;

pub use job::{Draw, Format, HEAP_SPACE, Kind, Outcome, Resource, Shape, Texture, Work};
pub use runner::runner_path;

/// Runs one group of a compute shader, and gives the words that each resource then holds.
#[track_caller]
pub fn compute(shader: &[u8], resources: &[Resource]) -> Vec<Vec<u32>> {
    run(&[shader], resources, &Work::Dispatch([1; 3])).expect("the shader does not run")
}

/// Runs a pipeline. A crash of the translator or the driver is an error, not a panic.
#[track_caller]
pub fn run(shaders: &[impl AsRef<[u8]>], resources: &[Resource], work: &Work) -> Outcome {
    for shader in shaders {
        dxc_harness::assert_valid(shader.as_ref());
    }
    let shaders = shaders.iter().map(|shader| words(shader.as_ref())).collect();
    runner::submit(&job::Job { shaders, resources: resources.to_vec(), work: work.clone() })
}

/// Little-endian words, the last one padded with zeros.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    let word = |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    bytes.chunks(4).map(word).collect()
}

pub fn float_words(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

impl Resource {
    /// In a `t`, `b` or `s` register of space 0.
    pub fn read(kind: Kind, register: u32, words: impl Into<Vec<u32>>) -> Self {
        Self { kind, writable: false, register, space: 0, words: words.into() }
    }

    /// In a `u` register of space 0.
    pub fn write(kind: Kind, register: u32, words: impl Into<Vec<u32>>) -> Self {
        Self { writable: true, ..Self::read(kind, register, words) }
    }

    pub fn in_space(self, space: u32) -> Self {
        Self { space, ..self }
    }
}
