//! Typed access to Cargo.toml. Every value knows its key and its place, so every error names both.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hlsl_bindgen::{Location, Setting};
use hlsl_syntax::Report;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::report;

pub type Result<T> = std::result::Result<T, Box<Report>>;

/// A Cargo.toml's text.
#[derive(Debug)]
pub struct Manifest {
    pub path: PathBuf,
    text: String,
    /// The offsets of its line ends, found when first needed.
    line_ends: OnceLock<Vec<usize>>,
}

/// Where something is written in a manifest.
#[derive(Clone, Debug)]
pub struct Place {
    manifest: Arc<Manifest>,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    manifest: &'a Arc<Manifest>,
    /// For an element of a list, the list's.
    pub key: &'a str,
    key_range: (usize, usize),
    value: &'a Spanned<DeValue<'a>>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let text = std::fs::read_to_string(path).map_err(|why| report::io("read", path, &why))?;
        Ok(Arc::new(Self { path: path.to_owned(), text, line_ends: OnceLock::new() }))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn parse<'a>(self: &'a Arc<Self>) -> Result<Spanned<DeValue<'a>>> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let place = Place { manifest: self.clone(), range: error.span().unwrap_or_default() };
            place.error(error.message())
        })?;
        Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    pub fn root<'a>(self: &'a Arc<Self>, document: &'a Spanned<DeValue<'a>>) -> Value<'a> {
        Value { manifest: self, key: "", key_range: (0, 0), value: document }
    }
}

impl Place {
    /// `text` is a message, and perhaps a line of help.
    pub fn error(&self, text: &str) -> Box<Report> {
        let Manifest { path, text: source, .. } = &*self.manifest;
        Box::new(report::error_at(text, path, source, self.range.clone()))
    }

    /// The folder that paths written here start from.
    pub fn folder(&self) -> &Path {
        self.manifest.folder()
    }

    fn line(&self) -> u32 {
        let Manifest { text, line_ends, .. } = &*self.manifest;
        let ends = line_ends.get_or_init(|| text.match_indices('\n').map(|end| end.0).collect());
        ends.partition_point(|&end| end < self.range.start) as u32 + 1
    }
}

impl<'a> Value<'a> {
    pub fn place(self) -> Place {
        Place { manifest: self.manifest.clone(), range: self.value.span() }
    }

    pub fn key_place(self) -> Place {
        Place { manifest: self.manifest.clone(), range: self.key_range.0..self.key_range.1 }
    }

    pub fn raw(self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// Gives an error from [`crate::options`] this value's place.
    pub fn check<T>(self, outcome: std::result::Result<T, String>) -> Result<T> {
        outcome.map_err(|text| self.place().error(&format!("`{}`: {text}", self.key)))
    }

    pub fn expected(self, what: &str) -> Box<Report> {
        let found = self.raw().type_str();
        let article = if found.starts_with(['a', 'i']) { "an" } else { "a" };
        self.place().error(&format!("`{}` must be {what}, but this is {article} {found}", self.key))
    }

    pub fn unknown_key(self, table: &str, known: &[&str]) -> Box<Report> {
        let help = report::suggestion(self.key, known);
        self.key_place().error(&format!("unknown key `{}` in {table}\n{help}", self.key))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        let (key, value) = self.raw().as_table()?.get_key_value(key)?;
        Some(self.child(key, value))
    }

    fn child(self, key: &'a Spanned<toml::de::DeString>, value: &'a Spanned<DeValue>) -> Self {
        Self { key: key.get_ref(), key_range: (key.span().start, key.span().end), value, ..self }
    }

    /// In the order in which they are written.
    pub fn entries(self) -> Result<Vec<Self>> {
        let table = self.raw().as_table().ok_or_else(|| self.expected("a table"))?;
        let mut entries: Vec<_> = table.iter().map(|(key, value)| self.child(key, value)).collect();
        entries.sort_by_key(|entry| entry.key_range);
        Ok(entries)
    }

    pub fn list(self, of: &str) -> Result<Vec<Self>> {
        match self.raw().is_array() {
            true => Ok(self.one_or_more()),
            false => Err(self.expected(&format!("a list of {of}"))),
        }
    }

    /// The elements of a list, or a lone value.
    pub fn one_or_more(self) -> Vec<Self> {
        let list = self.raw().as_array();
        list.map_or(vec![self], |list| list.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn string(self) -> Result<&'a str> {
        self.raw().as_str().ok_or_else(|| self.expected("a string"))
    }

    /// A string, or a number as it is written: `6.6` means what `"6.6"` does.
    pub fn word(self) -> Result<&'a str> {
        match self.raw() {
            DeValue::Integer(_) | DeValue::Float(_) => Ok(&self.manifest.text[self.value.span()]),
            _ => self.string(),
        }
    }

    pub fn boolean(self) -> Result<bool> {
        self.raw().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn integer<T: TryFrom<i64>>(self) -> Result<T> {
        let written = self.raw().as_integer().ok_or_else(|| self.expected("an integer"))?;
        let number = i64::from_str_radix(written.as_str(), written.radix()).ok();
        self.check(number.and_then(|it| it.try_into().ok()).ok_or("out of range".into()))
    }

    pub fn setting(self) -> Result<Setting> {
        Ok(setting(self.string()?, &self.place()))
    }

    pub fn key_setting(self) -> Setting {
        setting(self.key, &self.key_place())
    }

    pub fn settings(self) -> Result<Vec<Setting>> {
        self.list("strings")?.into_iter().map(Self::setting).collect()
    }
}

/// Pipelines are in a package's own manifest.
fn setting(text: &str, place: &Place) -> Setting {
    let location = Location { file: "Cargo.toml".into(), line: place.line() };
    Setting { text: text.to_owned(), location }
}
