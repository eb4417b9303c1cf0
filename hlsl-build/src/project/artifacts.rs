//! Decides what files a build gives: their names and their bytes.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use hlsl_bindgen::{Artifact, AxisValue, Package, Variant};
use hlsl_syntax::Report;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::discover::Module;
use super::outputs::{self, Contents, File};
use super::units::Units;
use crate::cache::{self, Key, Record, Store, Unit};
use crate::config::Config;
use crate::threads::Threads;
use crate::{files, flags, options, report};

/// A module that compiled.
pub struct Built<'a> {
    pub module: &'a Module,
    pub record: &'a Record,
    /// One for each variant.
    pub units: Vec<Arc<Unit>>,
}

impl Built<'_> {
    pub fn commands(&self) -> Vec<Vec<String>> {
        let mut commands = Vec::new();
        for (variant, unit) in self.units.iter().enumerate() {
            let options = self.module.variant_options(variant);
            commands.extend(unit.containers.iter().map(|container| {
                let file = vec![self.module.path.display().to_string()];
                let target = flags::spell_target(container.profile, container.entry.as_deref());
                [file, target, flags::spell(&options, true), self.module.extra_args.clone()]
                    .concat()
            }));
        }
        commands
    }
}

/// The names of one container's files.
#[derive(Hash)]
struct Names {
    /// Variants with equal containers have the first one's.
    dxil: String,
    reload: String,
}

pub struct Artifacts<'a> {
    root: &'a Path,
    built: &'a [Built<'a>],
    /// By module, variant and container.
    names: Vec<Vec<Vec<Names>>>,
}

impl<'a> Artifacts<'a> {
    pub fn new(root: &'a Path, built: &'a [Built<'a>]) -> Self {
        let mut taken = FxHashSet::default();
        let names = built.iter().map(|built| names_of(built, root, &mut taken)).collect();
        Self { root, built, names }
    }

    /// Each container's names, its unit with its key, and its index there.
    fn containers(&self) -> impl Iterator<Item = (&Names, &'a Key, &'a Unit, usize)> {
        let units = self.built.iter().flat_map(|it| it.record.variants.iter().zip(&it.units));
        self.names.iter().flatten().zip(units).flat_map(|(names, ((key, _), unit))| {
            names.iter().enumerate().map(move |(index, names)| (names, key, &**unit, index))
        })
    }

    pub fn dxil(&self, units: &'a Units, store: &'a Store) -> Vec<File<'a>> {
        let mut seen = FxHashSet::default();
        let distinct = self.containers().filter(|(names, ..)| seen.insert(&names.dxil));
        let files = distinct.map(|(names, key, unit, index)| {
            let contents = match unit.held_dxil(index) {
                Some(dxil) => Contents::Held(vec![dxil.into()]),
                None => Contents::Cached(Box::new(move || {
                    units.dxil(store, key, unit, index).map(Cow::into_owned)
                })),
            };
            File { name: names.dxil.clone(), digest: unit.containers[index].digest, contents }
        });
        files.collect()
    }

    /// What running programs reload from.
    pub fn reloads(
        &self,
        units: &'a Units,
        store: &'a Store,
        threads: &Threads,
    ) -> Result<Vec<File<'a>>, Box<Report>> {
        let files =
            threads.map(&Vec::from_iter(self.containers()), |&(names, key, unit, index)| {
                let read = move || {
                    let dxil = units.dxil(store, key, unit, index)?;
                    Some([&unit.shader.reload_header(index), &*dxil].concat())
                };
                let digest = read().map(|bytes| cache::digest(&bytes));
                let digest = digest.ok_or_else(|| outputs::lost(&names.reload))?;
                Ok(File {
                    name: names.reload.clone(),
                    digest,
                    contents: Contents::Cached(Box::new(read)),
                })
            });
        files.into_iter().collect()
    }

    /// A key of all that [`Self::generate`] reads but [`Self::lines`], which cannot make it fail.
    pub fn shape(&self, config: &Config) -> Key {
        let modules = self.built.iter().map(|Built { module, units, .. }| {
            let units: Vec<_> = units.iter().map(|unit| unit.shape).collect();
            (&module.path, &module.name, &module.variants, units)
        });
        let settings = (&config.pipelines, &config.adapters, config.hot_reload);
        cache::key((modules.collect::<Vec<_>>(), &self.names, settings))
    }

    pub fn lines(&self) -> Key {
        let variants = self.built.iter().flat_map(|Built { record, .. }| {
            record.variants.iter().map(|variant| record.locations[variant.1 as usize].0)
        });
        cache::key(variants.collect::<Vec<_>>())
    }

    /// `hlsl.rs`, and the JSON of each of the manifest's shaders.
    pub fn generate(
        &self,
        config: &Config,
        threads: &Threads,
    ) -> Result<(File<'a>, Vec<String>), Vec<Report>> {
        let path = |built: &Built| files::portable(&built.module.path, self.root);
        let paths: Vec<String> = self.built.iter().map(path).collect();
        let modules = self.built.iter().zip(&self.names).zip(&paths);
        let modules = modules.map(|((built, names), file)| hlsl_bindgen::Module {
            name: built.module.name.as_deref(),
            file,
            axes: &built.module.variants.axes,
            variants: names
                .iter()
                .enumerate()
                .map(|(at, names)| variant(built, at, names))
                .collect(),
        });
        let package = Package {
            modules: modules.collect(),
            pipelines: &config.pipelines,
            adapters: &config.adapters,
            hot_reload: config.hot_reload,
        };
        let generated = hlsl_bindgen::generate(&package, |count, job| {
            threads.map(&Vec::from_iter(0..count), |&index| job(index));
        })
        .map_err(|errors| errors.into_iter().map(|it| self.report(it)).collect::<Vec<_>>())?;
        let mut shaders = Vec::new();
        for (index, built) in self.built.iter().enumerate() {
            let (module, source) = (&generated.module_names[index], &paths[index]);
            for (at, (unit, names)) in built.units.iter().zip(&self.names[index]).enumerate() {
                shaders.extend(unit.containers.iter().zip(names).map(|(container, names)| {
                    json!({
                        "module": module,
                        "source": source,
                        "entry": container.entry,
                        "profile": container.profile.to_string(),
                        "variant": variant_values(built.module, at),
                        "file": names.dxil,
                    })
                    .to_string()
                }));
            }
        }
        Ok((File::new("hlsl.rs", generated.rust), shaders))
    }

    fn report(&self, error: hlsl_bindgen::Error) -> Report {
        let mut report = Report::error(error.message);
        for (location, label) in error.places {
            let path = options::resolve(self.root, &location.file);
            let place = report::line_of(&path, location.line);
            report.place.get_or_insert_with(|| place.clone());
            report.labels.push((place, label));
        }
        report.helps.extend(error.help);
        report
    }
}

fn variant<'a>(built: &'a Built, index: usize, names: &'a [Names]) -> Variant<'a> {
    Variant {
        choice: &built.module.variants.choices[index],
        shader: &built.units[index].shader,
        locations: &built.record.locations[built.record.variants[index].1 as usize].1,
        artifacts: names.iter().map(|it| Artifact { dxil: &it.dxil, reload: &it.reload }).collect(),
    }
}

fn variant_values(module: &Module, variant: usize) -> Value {
    let chosen = module.variants.axes.iter().zip(&module.variants.choices[variant]);
    let values = chosen.map(|(axis, &index)| {
        let value = match &axis.values[index] {
            AxisValue::Bool(flag) => json!(flag),
            AxisValue::Int(number) => json!(number),
            AxisValue::Text(text) => json!(text),
        };
        (axis.define.clone(), value)
    });
    Value::Object(values.collect())
}

/// `blur.main.dxil`, or `blur.main.1f0c9a7e.dxil` with a hash of a variant's defines. Names that
/// differ only in letter case are one name on Windows, so `taken` holds them in lower case.
fn names_of(built: &Built, root: &Path, taken: &mut FxHashSet<String>) -> Vec<Vec<Names>> {
    let Module { path, name, variants, .. } = built.module;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = file_name_part(name.as_deref().unwrap_or(&stem));
    let short_hash = |text: &str| cache::hex(&cache::digest(text.as_bytes()))[..8].to_owned();
    let mut stored = FxHashMap::default();
    let names = built.units.iter().enumerate().map(|(variant, unit)| {
        let label = (!variants.axes.is_empty()).then(|| short_hash(&variants.label(variant)));
        let suffix = label.map(|hash| format!(".{hash}")).unwrap_or_default();
        let names = unit.containers.iter().map(|container| {
            let entry = file_name_part(container.entry.as_deref().unwrap_or("lib"));
            let mut base = format!("{stem}.{entry}{suffix}");
            let mut attempt = 0;
            while !taken.insert(base.to_lowercase()) {
                let place = short_hash(&format!("{} {attempt}", files::portable(path, root)));
                base = format!("{stem}-{place}.{entry}{suffix}");
                attempt += 1;
            }
            let dxil = stored.entry(container.digest).or_insert_with(|| format!("{base}.dxil"));
            Names { dxil: dxil.clone(), reload: format!("{base}.reload") }
        });
        names.collect()
    });
    names.collect()
}

/// Text that every file system takes as part of a name.
fn file_name_part(text: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let mut part: String =
        text.chars().take(24 + 40 * usize::from(text.is_ascii())).map(plain).collect();
    let letters = part.strip_suffix(|last: char| last.is_ascii_digit()).unwrap_or(&part);
    if part.is_empty() || DEVICES.iter().any(|device| letters.eq_ignore_ascii_case(device)) {
        part.push('_');
    }
    part
}
