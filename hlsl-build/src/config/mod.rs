//! `[package.metadata.hlsl]`, on top of `[workspace.metadata.hlsl]`.
//!
//! The subcommand and build scripts both read the manifests here, as `cargo metadata` gives no
//! lines and a build script cannot afford it.

mod pipeline;
mod settings;
mod toml;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::Pattern;
use hlsl_bindgen::{Adapter, Pipeline};
use hlsl_syntax::Report;
pub use settings::{Backend, Settings};
pub use variants::Variants;

use self::toml::{Manifest, Place, Result, Value};
use crate::options;

const WORKSPACE_KEYS: [&str; 3] = ["exclude", "adapters", "hot-reload"];
const PACKAGE_KEYS: [&str; 2] = ["shader", "pipeline"];
const SHADER_KEYS: [&str; 7] =
    ["path", "name", "entry", "stage", "profile", "variants", "exclude-variants"];

#[derive(Debug, Default)]
pub struct Config {
    /// The files that it was read from.
    pub manifests: Vec<PathBuf>,
    pub package_name: String,
    /// For the files that discovery finds.
    pub settings: Settings,
    /// Relative to the package.
    pub exclude: Vec<Pattern>,
    pub shaders: Vec<Shader>,
    pub pipelines: Vec<Pipeline>,
    pub adapters: Vec<Adapter>,
    pub hot_reload: bool,
    /// If there are any, the rest is incomplete.
    pub errors: Vec<Report>,
}

/// A `[[package.metadata.hlsl.shader]]` table.
#[derive(Debug)]
pub struct Shader {
    /// A file or a glob, as written.
    pub path: String,
    pub place: Place,
    pub name: Option<String>,
    pub settings: Settings,
    pub variants: Arc<Variants>,
}

impl Config {
    /// `args` are a build script's flags, which come between the package's keys and a shader's.
    pub fn load(root: &Path, args: &[String]) -> Self {
        let mut config = Self::default();
        let outcome = config.read(root, args);
        config.keep(outcome);
        config
    }

    fn keep<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(*error)).ok()
    }

    fn read(&mut self, root: &Path, args: &[String]) -> Result<()> {
        let path = root.join("Cargo.toml");
        self.manifests.push(path.clone());
        let manifest = Manifest::read(&path)?;
        let document = manifest.parse()?;
        let document = manifest.root(&document);
        let package = document.get("package");
        let name = package.and_then(|package| package.get("name")?.string().ok());
        self.package_name = name.unwrap_or_default().to_owned();

        match document.get("workspace") {
            Some(workspace) => self.read_workspace(workspace)?,
            None => self.find_workspace(root, package.and_then(|it| it.get("workspace")))?,
        }
        let table = package.and_then(metadata);
        for value in table.map(Value::entries).transpose()?.unwrap_or_default() {
            if !PACKAGE_KEYS.contains(&value.key) {
                let outcome = self.read_key(value, "[package.metadata.hlsl]", &PACKAGE_KEYS);
                self.keep(outcome);
            }
        }
        self.settings.add_builder_args(args, root)?;
        for shader in tables(table, "shader")? {
            let shader = self.read_shader(shader);
            let shader = self.keep(shader);
            self.shaders.extend(shader);
        }
        for pipeline in tables(table, "pipeline")? {
            let pipeline = self.keep(pipeline::read(pipeline));
            self.pipelines.extend(pipeline);
        }
        Ok(())
    }

    /// As Cargo does: the folder that `package.workspace` names, or the nearest workspace above
    /// that does not exclude the package.
    fn find_workspace(&mut self, root: &Path, named: Option<Value>) -> Result<()> {
        let folders = match named {
            Some(value) => vec![options::resolve(root, value.string()?)],
            // A packaged crate was never a member of a workspace that it is unpacked in.
            None if root.join("Cargo.toml.orig").exists() => Vec::new(),
            None => root.ancestors().skip(1).map(Path::to_owned).collect(),
        };
        let paths = folders.iter().map(|folder| folder.join("Cargo.toml"));
        for path in paths.filter(|path| path.is_file()) {
            self.manifests.push(path.clone());
            let manifest = Manifest::read(&path)?;
            let document = manifest.parse()?;
            let Some(workspace) = manifest.root(&document).get("workspace") else { continue };
            let lists = |key| {
                let items = workspace.get(key).map(Value::one_or_more).unwrap_or_default();
                let mut folders = items.into_iter().filter_map(|item| item.string().ok());
                folders.any(|it| root.starts_with(options::resolve(manifest.folder(), it)))
            };
            if lists("members") || !lists("exclude") {
                return self.read_workspace(workspace);
            }
        }
        Ok(())
    }

    fn read_workspace(&mut self, workspace: Value) -> Result<()> {
        for value in metadata(workspace).map(Value::entries).transpose()?.unwrap_or_default() {
            let outcome = self.read_key(value, "[workspace.metadata.hlsl]", &[]);
            self.keep(outcome);
        }
        Ok(())
    }

    fn read_key(&mut self, value: Value, table: &str, other_keys: &[&str]) -> Result<()> {
        match value.key {
            "exclude" => {
                for item in value.list("globs")? {
                    self.exclude.push(item.check(pattern(item.string()?))?);
                }
            }
            "adapters" => {
                let known = Adapter::ALL.map(|adapter| (adapter.name(), adapter));
                let adapter = |it: Value| it.check(options::choose("crate", it.string()?, &known));
                let adapters = value.list("crates")?.into_iter().map(adapter);
                self.adapters = adapters.collect::<Result<_>>()?;
            }
            "hot-reload" => self.hot_reload = value.boolean()?,
            _ if self.settings.read(value)? => {}
            key if SHADER_KEYS.contains(&key) || PACKAGE_KEYS.contains(&key) => {
                let home = match SHADER_KEYS.contains(&key) {
                    true => "a [[package.metadata.hlsl.shader]] table",
                    false => "a package's own Cargo.toml",
                };
                let text = format!("unknown key `{key}` in {table}\nit belongs in {home}");
                return Err(value.key_place().error(&text));
            }
            _ => {
                let keys = [&settings::KEYS[..], &WORKSPACE_KEYS, other_keys].concat();
                return Err(value.unknown_key(table, &keys));
            }
        }
        Ok(())
    }

    fn read_shader(&mut self, table: Value) -> Result<Shader> {
        let mut settings = self.settings.clone();
        for value in table.entries()? {
            let outcome = read_shader_key(value, &mut settings);
            self.keep(outcome);
        }
        for other in ["stage", "shader-model"] {
            if let (Some(_), Some(value)) = (table.get("profile"), table.get(other)) {
                let text = format!("`{other}` repeats what `profile` says\nkeep one of them");
                return Err(value.key_place().error(&text));
            }
        }
        let path = table.get("path");
        let path = path.ok_or_else(|| table.place().error("this shader has no `path`"))?;
        Ok(Shader {
            path: path.string()?.to_owned(),
            place: path.place(),
            name: table.get("name").map(Value::string).transpose()?.map(str::to_owned),
            settings,
            variants: Variants::read(table.get("variants"), table.get("exclude-variants"))?.into(),
        })
    }
}

fn read_shader_key(value: Value, settings: &mut Settings) -> Result<()> {
    match value.key {
        "entry" => {
            let names = value.one_or_more().into_iter().map(|it| it.string().map(str::to_owned));
            settings.options.request.entries = names.collect::<Result<_>>()?;
        }
        "stage" => value.check(settings.options.set_stage(value.string()?))?,
        "profile" => value.check(settings.options.set_profile(value.string()?))?,
        key if SHADER_KEYS.contains(&key) || settings.read(value)? => {}
        _ => {
            let keys = [&SHADER_KEYS[..], &settings::KEYS].concat();
            return Err(value.unknown_key("[[package.metadata.hlsl.shader]]", &keys));
        }
    }
    Ok(())
}

fn metadata(section: Value) -> Option<Value> {
    section.get("metadata")?.get("hlsl")
}

fn tables<'a>(metadata: Option<Value<'a>>, key: &str) -> Result<Vec<Value<'a>>> {
    let kind = format!("tables, each written [[package.metadata.hlsl.{key}]]");
    metadata.and_then(|table| table.get(key)).map_or(Ok(Vec::new()), |list| list.list(&kind))
}

pub fn pattern(written: &str) -> std::result::Result<Pattern, String> {
    let text = written.replace('\\', "/");
    let text = text.trim_start_matches("./").trim_end_matches('/');
    Pattern::new(text).map_err(|error| format!("'{written}' is not a glob: {}", error.msg))
}
