//! `new`: a package from one of `templates/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hlsl_build::driver;
use toml_edit::{DocumentMut, InlineTable, Value};

use crate::Result;
use crate::cli::Packages;
use crate::shell::Shell;
use crate::workspace::Workspace;

/// Each file's path below `templates/`, and its text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

pub fn template_names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        FILES.iter().filter_map(|file| Some(file.0.split_once('/')?.0)).collect();
    names.dedup();
    names
}

/// Cargo makes the package, so its rules for names, version control and workspaces all hold.
pub fn new(folder: &Path, name: Option<String>, template: &str, shell: &Shell) -> Result {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(["new", "--quiet", "--bin"]).args(name.map(|name| format!("--name={name}")));
    let status = command.arg("--").arg(folder).status();
    if !status.map_err(|cause| driver::io_error("run", Path::new("cargo"), &cause))?.success() {
        return Ok(false);
    }
    let manifest_path = Some(folder.join("Cargo.toml"));
    let workspace = Workspace::load(&Packages { manifest_path, ..Packages::default() }, None)?;
    let Some(member) = workspace.members.first() else { return Ok(false) };
    for (path, text) in FILES {
        let Some(path) = path.strip_prefix(template).and_then(|it| it.strip_prefix('/')) else {
            continue;
        };
        let text = text.replace("{{name}}", &member.layout.name).replace("{{profile}}", "");
        let text = text.replace("{{hlsl-build}}", dependency().to_string().trim());
        let path = folder.join(path.strip_suffix(".in").unwrap_or(path));
        let parent = fs::create_dir_all(path.parent().unwrap_or(folder));
        let written = parent.and_then(|()| fs::write(&path, text.trim_end().to_owned() + "\n"));
        written.map_err(|cause| driver::io_error("write", &path, &cause))?;
    }
    edit_manifest(&workspace.root.join("Cargo.toml"), crate::init::add_profiles)?;
    shell.status("Created", format!("`{}` in {}", member.layout.name, folder.display()));
    Ok(true)
}

/// The hlsl-build that this program was built with: a git revision, a checkout or a release.
pub fn dependency() -> Value {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(""));
    let path = checkout.join("hlsl-build");
    match git_source(checkout) {
        Some((url, revision)) => InlineTable::from_iter([("git", url), ("rev", revision)]).into(),
        None if path.join("Cargo.toml").is_file() => {
            InlineTable::from_iter([("path", &*path.to_string_lossy())]).into()
        }
        None => env!("CARGO_PKG_VERSION").into(),
    }
}

/// `cargo install --git` builds in `git/checkouts/<name>/<revision>`, which Cargo may delete.
/// Only its clone in `git/db/<name>` knows the URL.
fn git_source(checkout: &Path) -> Option<(String, String)> {
    let repository = checkout.parent()?;
    let home = repository.parent().filter(|it| it.ends_with("git/checkouts"))?.parent()?;
    let fetched: PathBuf = [home, "db".as_ref(), repository.file_name()?.as_ref()].iter().collect();
    let fetched = fs::read_to_string(fetched.join("FETCH_HEAD")).ok()?;
    let url = fetched.lines().next()?.split_whitespace().next_back()?;
    url.contains("://").then_some((url.to_owned(), checkout.file_name()?.to_str()?.to_owned()))
}

/// Keeps the file's formatting. Returns whether it changed.
pub fn edit_manifest(path: &Path, edit: impl FnOnce(&mut DocumentMut)) -> Result {
    let before =
        fs::read_to_string(path).map_err(|cause| driver::io_error("read", path, &cause))?;
    let parsed = before.parse::<DocumentMut>();
    let mut document = parsed.map_err(|it| driver::error(&format!("{}: {it}", path.display())))?;
    let unedited = document.to_string();
    edit(&mut document);
    let after = document.to_string();
    if after != unedited {
        rewrite(path, &before, &after)?;
    }
    Ok(after != unedited)
}

/// Replaces a file of the user's whole or not at all, with the line ends and the mark that it had.
pub fn rewrite(path: &Path, before: &str, after: &str) -> Result<()> {
    let mut text = after.trim_start_matches('\u{feff}').to_owned();
    if before.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if before.starts_with('\u{feff}') {
        text.insert(0, '\u{feff}');
    }
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = driver::replace_file(&real, text.as_bytes());
    written.map_err(|cause| driver::io_error("write", path, &cause).into())
}
