//! The `variants` and `exclude-variants` keys.

use std::hash::{Hash, Hasher};

use hlsl_bindgen::{Axis, AxisValue};
use toml::de::DeValue;

use super::toml::{Result, Value};
use crate::options::Options;

/// The most combinations that one shader may have, counted before exclusions.
const MAX_VARIANTS: usize = 65_536;

#[derive(Clone, Debug)]
pub struct Variants {
    pub axes: Vec<Axis>,
    /// For each variant, the index of its value on each axis. The default comes first.
    pub choices: Vec<Vec<usize>>,
}

impl Default for Variants {
    fn default() -> Self {
        Self { axes: Vec::new(), choices: vec![Vec::new()] }
    }
}

impl Hash for Variants {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.axes.iter().for_each(|axis| (&axis.define, &axis.values).hash(state));
        self.choices.hash(state);
    }
}

impl Variants {
    pub fn read(table: Option<Value>, exclusions: Option<Value>) -> Result<Self> {
        let mut variants = Self::default();
        for entry in table.map(Value::entries).transpose()?.unwrap_or_default() {
            let axis = read_axis(entry)?;
            if variants.choices.len() * axis.values.len() > MAX_VARIANTS {
                return Err(entry.key_place().error(&format!(
                    "with `{}`, this shader passes the limit of {MAX_VARIANTS} variants",
                    entry.key
                )));
            }
            let indices = 0..axis.values.len();
            let longer = variants.choices.iter().flat_map(|choice| {
                indices.clone().map(move |index| [choice.as_slice(), &[index]].concat())
            });
            variants.choices = longer.collect();
            variants.axes.push(axis);
        }
        for exclusion in exclusions.map(|it| it.list("tables")).transpose()?.unwrap_or_default() {
            variants.exclude(exclusion)?;
        }
        Ok(variants)
    }

    fn exclude(&mut self, exclusion: Value) -> Result<()> {
        let mut conditions = Vec::new();
        for entry in exclusion.entries()? {
            let names: Vec<&str> = self.axes.iter().map(|axis| &*axis.define).collect();
            let axis = names.iter().position(|name| *name == entry.key);
            let axis = axis.ok_or_else(|| entry.unknown_key("`exclude-variants`", &names))?;
            let index_of = |item: Value| {
                let value = read_value(item)?;
                let index = self.axes[axis].values.iter().position(|known| *known == value);
                item.check(index.ok_or("`variants` does not list this value".into()))
            };
            let indices = entry.one_or_more().into_iter().map(index_of);
            conditions.push((axis, indices.collect::<Result<Vec<_>>>()?));
        }
        let matches =
            |choice: &[usize]| conditions.iter().all(|(at, any)| any.contains(&choice[*at]));
        if matches(&self.choices[0]) {
            return Err(exclusion.place().error(
                "this excludes the default variant\n\
                 the default has the first value of each list; put another value first",
            ));
        }
        self.choices.retain(|choice| !matches(choice));
        Ok(())
    }

    /// The macros of one variant, with their values.
    pub fn defines(&self, variant: usize) -> impl Iterator<Item = (&str, String)> {
        let chosen = self.axes.iter().zip(&self.choices[variant]);
        chosen.map(|(axis, &index)| (&*axis.define, text(&axis.values[index])))
    }

    /// `SKINNED=1, QUALITY=LOW`
    pub fn label(&self, variant: usize) -> String {
        let parts = self.defines(variant).map(|(name, value)| format!("{name}={value}"));
        parts.collect::<Vec<_>>().join(", ")
    }
}

fn text(value: &AxisValue) -> String {
    match value {
        AxisValue::Bool(flag) => u8::from(*flag).to_string(),
        AxisValue::Int(number) => number.to_string(),
        AxisValue::Text(text) => text.clone(),
    }
}

fn read_axis(entry: Value) -> Result<Axis> {
    let mut values = Vec::new();
    for item in entry.list("values")? {
        let value = read_value(item)?;
        item.check(Options::default().define(entry.key, &text(&value)))?;
        if values.contains(&value) {
            item.check(Err("this value is listed twice".into()))?;
        }
        values.push(value);
    }
    if values.is_empty() {
        entry.check(Err("a variant needs at least one value".into()))?;
    }
    Ok(Axis { define: entry.key.to_owned(), values })
}

fn read_value(item: Value) -> Result<AxisValue> {
    match item.raw() {
        DeValue::Boolean(flag) => Ok(AxisValue::Bool(*flag)),
        DeValue::Integer(_) => item.integer().map(AxisValue::Int),
        DeValue::Float(number) => Ok(AxisValue::Text(number.as_str().to_owned())),
        DeValue::String(text) => Ok(AxisValue::Text(text.to_string())),
        _ => Err(item.expected("a list of booleans, numbers or strings")),
    }
}
