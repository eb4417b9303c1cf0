//! What the name of a function or file says about its stage.

use crate::Stage;

/// Besides each stage's profile prefix and name.
const OTHER_WORDS: [(&str, Stage); 7] = [
    ("vert", Stage::Vertex),
    ("frag", Stage::Pixel),
    ("fragment", Stage::Pixel),
    ("fs", Stage::Pixel),
    ("comp", Stage::Compute),
    ("geom", Stage::Geometry),
    ("task", Stage::Amplification),
];

#[derive(Default)]
pub(super) struct Hints {
    /// By words such as `VS`, in order.
    abbreviated: Vec<Stage>,
    /// By words such as `vertex`, which a name may also use for other reasons.
    spelled: Vec<Stage>,
    has_main: bool,
    has_shader: bool,
    has_other_words: bool,
}

impl Hints {
    pub fn of(name: &str) -> Self {
        let mut hints = Self::default();
        for word in words(name) {
            let lower = word.to_ascii_lowercase();
            let other = OTHER_WORDS.iter().find(|it| it.0 == lower).map(|it| it.1);
            let graphics = |stage: &Stage| *stage != Stage::Library && !stage.is_ray_tracing();
            match Stage::from_prefix(&lower).or(Stage::from_name(&lower)).or(other).filter(graphics)
            {
                Some(stage) if word.len() == 2 => hints.abbreviated.push(stage),
                Some(stage) => hints.spelled.push(stage),
                None if lower == "main" => hints.has_main = true,
                None if lower == "shader" => hints.has_shader = true,
                None => {
                    hints.abbreviated.extend(stage_ending_acronym(word));
                    hints.has_other_words = true;
                }
            }
        }
        hints
    }

    /// `VSMain` or `vertex_main`, but not `GetMainMesh` or `MainLightPositionVS`.
    pub fn is_stage_and_main(&self) -> bool {
        self.has_main && !self.has_other_words && self.abbreviated.len() + self.spelled.len() == 1
    }

    /// Whether it reads like the name of an entry point of this stage.
    pub fn fits(&self, stage: Stage) -> bool {
        self.has_main || self.has_shader || self.abbreviated.contains(&stage)
    }

    /// `PS` or `frag`.
    pub fn is_only(&self, stage: Stage) -> bool {
        !self.has_other_words && self.abbreviated.iter().chain(&self.spelled).eq([&stage])
    }

    pub fn stage_among(&self, stages: &[Stage]) -> Option<Stage> {
        let last = |found: &[Stage]| found.iter().copied().rfind(|stage| stages.contains(stage));
        last(&self.abbreviated).or(last(&self.spelled))
    }

    pub fn abbreviated_stage(&self) -> Option<Stage> {
        self.abbreviated.last().copied()
    }
}

/// The `PS` of `FXAAPS`. `TLAS` and `BLAS` are not amplification shaders.
fn stage_ending_acronym(word: &str) -> Option<Stage> {
    let ending = word
        .get(word.len().checked_sub(2)?..)
        .filter(|it| it.bytes().all(|b| b.is_ascii_uppercase()))?;
    Stage::from_prefix(&ending.to_ascii_lowercase()).filter(|&stage| stage != Stage::Amplification)
}

/// Splits at all but letters, and where case changes: `objectPS_simple`, `VSMain`, `PSmain`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_ascii_alphabetic()).filter(|run| !run.is_empty()) {
        let upper = |index: usize| run.as_bytes().get(index).is_none_or(u8::is_ascii_uppercase);
        let mut start = 0;
        for index in 1..run.len() {
            let starts_word = match run[index..].strip_prefix("main") {
                Some(_) => index - start == 2,
                None => {
                    upper(index)
                        && (!upper(index - 1)
                            || !upper(index + 1) && !run[index + 1..].starts_with("main"))
                }
            };
            if starts_word {
                words.push(&run[std::mem::replace(&mut start, index)..index]);
            }
        }
        words.push(&run[start..]);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_into_words() {
        assert_eq!(words("objectPS_simple"), ["object", "PS", "simple"]);
        assert_eq!(words("VSMain"), ["VS", "Main"]);
        assert_eq!(words("PSmain"), ["PS", "main"]);
        assert_eq!(words("vsmain"), ["vs", "main"]);
        assert_eq!(words("Blur2x2.ps"), ["Blur", "x", "ps"]);
        assert_eq!(words("größePS"), ["gr", "e", "PS"]);
    }

    #[test]
    fn usual_names_are_entry_points() {
        for name in
            ["VSMain", "ps_main", "mainCS", "MainPS", "vertex_main", "PixelShaderMain", "fs_main"]
        {
            assert!(Hints::of(name).is_stage_and_main(), "{name}");
        }
        for name in ["domain", "remainder", "GetMainMesh", "MainLightPositionVS", "main_loop"] {
            assert!(!Hints::of(name).is_stage_and_main(), "{name}");
        }
    }

    #[test]
    fn file_names_give_stages() {
        let stage = |name| {
            Hints::of(name).stage_among(&[Stage::Vertex, Stage::Pixel, Stage::Amplification])
        };
        assert_eq!(stage("BlurPS"), Some(Stage::Pixel));
        assert_eq!(stage("FXAAPS"), Some(Stage::Pixel));
        assert_eq!(stage("PerPixelVS"), Some(Stage::Vertex));
        assert_eq!(stage("sky.vert"), Some(Stage::Vertex));
        assert_eq!(stage("BuildTLAS"), None);
        assert_eq!(stage("shadowmaps"), None);
    }
}
