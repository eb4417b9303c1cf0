//! Finds a package's shader files, and gives each its settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use hlsl_syntax::Report;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use crate::cache::Snapshot;
use crate::config::{self, Backend, Config, Settings, Shader, Variants};
use crate::options::{self, Options};
use crate::report;

/// Letter case matters on no host, so that a package builds alike on all.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// A shader file with one set of settings. It becomes one Rust module, unless it is a header.
#[derive(Debug)]
pub struct Module {
    pub path: PathBuf,
    pub name: Option<String>,
    pub options: Options,
    pub backend: Backend,
    /// The flags that only dxc takes.
    pub extra_args: Vec<String>,
    pub variants: Arc<Variants>,
    /// Whether a `path` key names this very file.
    pub is_listed: bool,
}

#[derive(Debug, Default)]
pub struct Found {
    pub modules: Vec<Module>,
    /// Every folder that was searched.
    pub folders: Vec<PathBuf>,
    /// The folders that globs start from.
    pub glob_bases: Vec<PathBuf>,
    /// What `path` keys name, and is not there.
    pub absent: Vec<PathBuf>,
    pub reports: Vec<Report>,
}

pub fn is_shader_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hlsl"))
}

/// `skipped` are the folders that builds write to.
pub fn discover(config: &Config, root: &Path, skipped: &[&Path], snapshot: &Snapshot) -> Found {
    let mut search = Search { config, root, skipped, snapshot, found: Found::default() };
    let listed: Vec<_> = config.shaders.iter().map(|shader| search.files_of(shader)).collect();
    let mut unlisted = search.walk(root, true);
    unlisted.retain(|path| is_shader_name(path));

    // A table that names a file takes it from globs, and any table takes it from discovery.
    let has_rivals = !unlisted.is_empty() || listed.iter().any(|files| !files.0);
    let real = |path: &PathBuf| {
        let resolved = has_rivals.then(|| path.parent()?.canonicalize().ok()).flatten();
        let name = path.file_name().unwrap_or_default();
        resolved.map_or_else(|| path.clone(), |folder| folder.join(name))
    };
    let taken = |by_glob: bool| -> FxHashSet<PathBuf> {
        let tables = listed.iter().filter(|(is_literal, _)| *is_literal != by_glob);
        tables.flat_map(|(_, files)| files).map(real).collect()
    };
    let (named, globbed) = (taken(false), taken(true));
    for (shader, (is_literal, files)) in config.shaders.iter().zip(&listed) {
        for path in files.iter().filter(|path| *is_literal || !named.contains(&real(path))) {
            let module = search.add(path.clone(), &shader.settings, shader.variants.clone());
            module.name.clone_from(&shader.name);
            module.is_listed = *is_literal;
        }
    }
    if !listed.is_empty() {
        unlisted.retain(|path| {
            let path = real(path);
            !named.contains(&path) && !globbed.contains(&path)
        });
    }
    let one_variant = Arc::<Variants>::default();
    for path in unlisted {
        search.add(path, &config.settings, one_variant.clone());
    }
    search.found
}

struct Search<'a> {
    config: &'a Config,
    root: &'a Path,
    skipped: &'a [&'a Path],
    snapshot: &'a Snapshot,
    found: Found,
}

impl Search<'_> {
    fn add(&mut self, path: PathBuf, settings: &Settings, variants: Arc<Variants>) -> &mut Module {
        let extra_args = settings.extra_args().unwrap_or_else(|error| {
            self.found.reports.push(*error);
            Vec::new()
        });
        let (mut options, backend) = (settings.options.clone(), settings.backend);
        options.name_file(&path);
        if options.request.stage == Some(hlsl_sema::Stage::Library) {
            options.request.entries.clear();
        }
        let module =
            Module { path, name: None, options, backend, extra_args, variants, is_listed: false };
        self.found.modules.push_mut(module)
    }

    /// Whether a table's `path` is one file's name, and the files that it gives.
    fn files_of(&mut self, shader: &Shader) -> (bool, Vec<PathBuf>) {
        let written = shader.path.replace('\\', "/");
        let literal = options::resolve(self.root, &written);
        let mut spellings = self.snapshot.stand_ins(&literal);
        spellings.sort_by_key(|path| *path != literal);
        if !spellings.is_empty() {
            spellings.truncate(1);
            return (true, spellings);
        }
        let outcome = match written.find(['*', '?', '[']) {
            Some(wildcard) => self.expand(&written, wildcard),
            None => {
                self.found.absent.push(literal.clone());
                Err(missing_file(&shader.path, &literal))
            }
        };
        let files = outcome.map_err(|text| self.found.reports.push(*shader.place.error(&text)));
        (false, files.unwrap_or_default())
    }

    fn expand(&mut self, written: &str, wildcard: usize) -> Result<Vec<PathBuf>, String> {
        let (base, rest) = written.split_at(written[..wildcard].rfind('/').map_or(0, |at| at + 1));
        let (base, pattern) = (options::resolve(self.root, base), config::pattern(rest)?);
        let mut files = self.walk(&base, false);
        files.retain(|path| matches(&pattern, path, &base));
        self.found.glob_bases.push(base);
        if files.is_empty() { Err(format!("no file matches '{written}'")) } else { Ok(files) }
    }

    /// The files below a folder, in a fixed order.
    fn walk(&mut self, base: &Path, skips_packages: bool) -> Vec<PathBuf> {
        let real_base = base.canonicalize().unwrap_or_default();
        let Self { config, root, skipped, found, .. } = self;
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            let is_foreign_folder = || {
                // A link to a folder that is searched anyway would give each shader twice.
                let repeats = |it: PathBuf| it.starts_with(&real_base) || real_base.starts_with(it);
                skipped.contains(&path)
                    || entry.path_is_symlink() && path.canonicalize().is_ok_and(repeats)
                    || path.join("CACHEDIR.TAG").exists()
                    || skips_packages && path.join("Cargo.toml").exists()
            };
            entry.depth() == 0
                || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                    || config.exclude.iter().any(|pattern| is_excluded(pattern, path, root))
                    || entry.file_type().is_dir() && is_foreign_folder())
        };
        let mut files = Vec::new();
        let walk = WalkDir::new(base).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => found.folders.push(entry.into_path()),
                Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => found.reports.extend(unreadable(&error)),
            }
        }
        files
    }
}

/// Loops and broken links hide no shader.
fn unreadable(error: &walkdir::Error) -> Option<Report> {
    let (path, cause) = error.path().zip(error.io_error())?;
    let message = format!("cannot search '{}' for shaders: {cause}", path.display());
    (cause.kind() == std::io::ErrorKind::PermissionDenied).then(|| Report::warning(message))
}

fn matches(pattern: &Pattern, path: &Path, base: &Path) -> bool {
    pattern.matches_with(&crate::files::portable(path, base), MATCHING)
}

/// As in a .gitignore, a pattern with no slash matches a name at any depth.
fn is_excluded(pattern: &Pattern, path: &Path, root: &Path) -> bool {
    let base = if pattern.as_str().contains('/') { Some(root) } else { path.parent() };
    base.is_some_and(|base| matches(pattern, path, base))
}

fn missing_file(written: &str, path: &Path) -> String {
    if path.is_dir() {
        let glob = format!("{}/**/*.hlsl", written.trim_end_matches('/'));
        return format!("'{written}' is a folder\nfor the shaders in it, write \"{glob}\"");
    }
    let neighbours = hlsl_syntax::Files::list(&crate::Disk, path.parent().unwrap_or(path));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let closest = report::closest(&name, neighbours.iter().filter_map(|name| name.to_str()));
    let help = closest.map(|name| format!("\ndid you mean '{name}'?")).unwrap_or_default();
    format!("the shader '{written}' does not exist{help}")
}
