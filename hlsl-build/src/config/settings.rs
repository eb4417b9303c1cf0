//! The keys that a workspace, a package and a shader can all set. The narrower place wins.

use std::path::Path;

use hlsl_syntax::Report;
use toml::de::DeValue;

use super::toml::{Place, Result, Value};
use crate::flags::{self, Paths};
use crate::options::{self, Options};
use crate::pipeline::{Goal, Numbering};
use crate::report;

pub const KEYS: [&str; 8] = [
    "shader-model",
    "hlsl-version",
    "include",
    "defines",
    "rootsig-define",
    "backend",
    "unused-bindings",
    "args",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Backend {
    #[default]
    Native,
    Dxc,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub options: Options,
    pub backend: Backend,
    /// The flags in `args` that we lack. Only dxc can take them.
    foreign: Vec<Foreign>,
}

#[derive(Clone, Debug)]
struct Foreign {
    words: Vec<String>,
    refusal: Box<Report>,
}

impl Default for Settings {
    fn default() -> Self {
        let mut options = Options::default();
        (options.request.numbering, options.request.goal) = (Numbering::Stable, Goal::Project);
        Self { options, backend: Backend::Native, foreign: Vec::new() }
    }
}

impl Settings {
    /// Returns whether the key is one of [`KEYS`].
    pub fn read(&mut self, value: Value) -> Result<bool> {
        let options = &mut self.options;
        match value.key {
            "shader-model" => value.check(options.set_model(value.word()?))?,
            "hlsl-version" => value.check(options.set_language(value.word()?))?,
            "rootsig-define" => value.check(options.set_root_signature_macro(value.string()?))?,
            "include" => {
                let folder = |it: Value| Ok(options::resolve(it.place().folder(), it.string()?));
                let folders = value.list("folders")?.into_iter().map(folder);
                options.include_dirs.splice(..0, folders.collect::<Result<Vec<_>>>()?);
            }
            "defines" => self.read_defines(value)?,
            "backend" => {
                let backends = [("native", Backend::Native), ("dxc", Backend::Dxc)];
                self.backend = value.check(options::choose("value", value.string()?, &backends))?;
            }
            "unused-bindings" => {
                let choices = [("reserve", Numbering::Stable), ("strip", Numbering::Dxc)];
                let choices = choices.each_ref().map(|(name, numbering)| (*name, numbering));
                let chosen = value.check(options::choose("value", value.string()?, &choices))?;
                options.request.numbering = chosen.clone();
            }
            "args" => {
                let items = value.list("strings")?;
                let words = items.iter().map(|item| item.word()).collect::<Result<Vec<_>>>()?;
                let places: Vec<Place> = items.iter().map(|item| item.place()).collect();
                self.add_args(&words, value.place().folder(), |at, text| places[at].error(text))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes `{ A = 1 }` or `["A=1"]`.
    fn read_defines(&mut self, value: Value) -> Result<()> {
        if value.raw().is_array() {
            return value.one_or_more().into_iter().try_for_each(|item| {
                let text = item.string()?;
                let (name, text) = text.split_once('=').unwrap_or((text, "1"));
                item.check(self.options.define(name, text))
            });
        }
        let entries = value.entries().map_err(|_| value.expected("a table or a list"))?;
        entries.into_iter().try_for_each(|entry| {
            let text = match entry.raw() {
                DeValue::Boolean(flag) => u8::from(*flag).to_string(),
                DeValue::Integer(_) => entry.integer::<i64>()?.to_string(),
                DeValue::Float(number) => number.as_str().to_owned(),
                DeValue::String(text) => text.to_string(),
                _ => return Err(entry.expected("a string, a number or a boolean")),
            };
            entry.check(self.options.define(entry.key, &text))
        })
    }

    /// `error` makes a report about the word with an index.
    pub fn add_args<S: AsRef<str>>(
        &mut self,
        words: &[S],
        base: &Path,
        error: impl Fn(usize, &str) -> Box<Report>,
    ) -> Result<()> {
        for argument in flags::split(words) {
            let (first, end) = argument.words;
            let outcome = argument.apply(base, &mut self.options, &mut Paths::default());
            let word = words[first].as_ref();
            if argument.is_foreign() {
                let text = outcome.err().unwrap_or_else(|| format!("'{word}' is not a flag"));
                let words = words[first..end].iter().map(|word| word.as_ref().into()).collect();
                self.foreign.push(Foreign { words, refusal: error(first, &text) });
            } else if argument.is_option() {
                outcome.map_err(|text| error(first, &text))?;
            } else {
                let help = "the build names its own outputs; `--out-dir` moves them";
                return Err(error(first, &format!("`args` cannot hold '{word}'\n{help}")));
            }
        }
        Ok(())
    }

    /// What dxc is given besides the options. It is an error to have any for another backend.
    pub fn extra_args(&self) -> Result<Vec<String>> {
        match self.foreign.first() {
            Some(first) if self.backend == Backend::Native => Err(first.refusal.clone()),
            _ => Ok(self.foreign.iter().flat_map(|flag| flag.words.clone()).collect()),
        }
    }

    /// For the flags that a build script gives its builder.
    pub fn add_builder_args(&mut self, words: &[String], base: &Path) -> Result<()> {
        self.add_args(words, base, |_, text| Box::new(report::error(&format!("build.rs: {text}"))))
    }
}
