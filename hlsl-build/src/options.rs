//! Everything but the source that decides how one shader file compiles. Flags, Cargo.toml and the
//! builder all set it through here. An error is a message, and perhaps a line of help.

use std::path::{Component, Path, PathBuf};

use hlsl_sema::{ShaderModel, Stage, Version};

use crate::pipeline::Request;

/// The `x` of the newest shader model 6.x.
const NEWEST_MODEL: u8 = 8;

pub const LANGUAGES: [(&str, Version); 5] = [
    ("2016", Version::V2016),
    ("2017", Version::V2017),
    ("2018", Version::V2018),
    ("2021", Version::V2021),
    ("202x", Version::V202x),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub request: Request,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    pub root_signature_macro: Option<String>,
    /// `-flegacy-macro-expansion`
    pub legacy_macros: bool,
    pub warnings: Warnings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Warnings {
    /// `-WX`
    pub deny: bool,
    /// `-no-warnings`
    pub hide: bool,
    /// The groups of `-Wno-`.
    pub allowed: Vec<String>,
}

impl Options {
    /// A later definition replaces an earlier one.
    pub fn define(&mut self, name: &str, value: &str) -> Result<(), String> {
        check_macro_name(name.split_once('(').map_or(name, |parts| parts.0))?;
        if value.contains(['\n', '\r']) {
            return Err(format!("the value of '{name}' holds a line break"));
        }
        self.defines.retain(|define| define.0 != name);
        self.defines.push((name.to_owned(), value.to_owned()));
        Ok(())
    }

    pub fn set_root_signature_macro(&mut self, name: &str) -> Result<(), String> {
        check_macro_name(name)?;
        self.root_signature_macro = Some(name.to_owned());
        Ok(())
    }

    pub fn set_language(&mut self, year: &str) -> Result<(), String> {
        self.request.language.version = choose("HLSL version", year, &LANGUAGES)?;
        Ok(())
    }

    /// Takes `6.6` or `6_6`.
    pub fn set_model(&mut self, text: &str) -> Result<(), String> {
        self.request.model = Some(model(text).ok_or_else(|| {
            format!("unknown shader model '{text}'\nexpected 6.0 to 6.{NEWEST_MODEL}")
        })?);
        Ok(())
    }

    /// Takes `pixel` or `ps`.
    pub fn set_stage(&mut self, text: &str) -> Result<(), String> {
        let stages: Vec<_> = Stage::all().map(|stage| (stage.name(), stage)).collect();
        let stage = Stage::from_prefix(text).map_or_else(|| choose("stage", text, &stages), Ok)?;
        self.request.stage = Some(if stage.is_ray_tracing() { Stage::Library } else { stage });
        Ok(())
    }

    pub fn set_profile(&mut self, text: &str) -> Result<(), String> {
        let parts = text.split_once('_');
        let profile = parts.and_then(|(prefix, rest)| Stage::from_prefix(prefix).zip(model(rest)));
        let (stage, model) = profile.ok_or_else(|| {
            format!(
                "unknown profile '{text}'\nexpected vs, ps, cs, gs, hs, ds, ms, as or lib, \
                 then _6_0 to _6_{NEWEST_MODEL}, as in ps_6_6"
            )
        })?;
        (self.request.stage, self.request.model) = (Some(stage), Some(model));
        Ok(())
    }

    /// The file's name tells a stage only when none is given, so only then is it part of the key.
    pub fn name_file(&mut self, path: &Path) {
        if self.request.stage.is_none() {
            self.request.file_stem = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
    }
}

fn model(text: &str) -> Option<ShaderModel> {
    let minor = text.strip_prefix('6')?.strip_prefix(['.', '_'])?.parse().ok()?;
    (minor <= NEWEST_MODEL).then_some(ShaderModel { minor })
}

pub fn check_macro_name(name: &str) -> Result<(), String> {
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    match is_word && name.starts_with(|first: char| !first.is_ascii_digit()) {
        true => Ok(()),
        false => Err(format!("'{}' is not a macro's name", name.escape_debug())),
    }
}

/// The value that `text` names among `choices`.
pub fn choose<T: Copy>(what: &str, text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|choice| choice.0 == text);
    found.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        format!("unknown {what} '{text}'\n{}", crate::report::suggestion(text, &names))
    })
}

/// A path that the user wrote, with either kind of slash, taken from `base`.
pub fn resolve(base: &Path, written: &str) -> PathBuf {
    let joined = match cfg!(windows) {
        true => base.join(written),
        false => base.join(written.replace('\\', "/")),
    };
    let mut path = PathBuf::new();
    for part in joined.components() {
        // The parent of a link is that of its target, which only the file system knows.
        if part == Component::ParentDir && path.file_name().is_some() && !path.is_symlink() {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}
