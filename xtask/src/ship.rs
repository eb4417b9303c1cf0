//! `cargo xtask ship`: installs the last commit as users will, from its git URL and from its
//! `.crate` files, and uses each installation in a package outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, checkout, run};

pub fn ship() -> Result {
    let scratch = tempfile::tempdir()?;
    let (scratch, checkout) = (scratch.path(), checkout().canonicalize()?);
    let clone = scratch.join("clone");
    run(Command::new("git").args(["clone", "--quiet"]).arg(&checkout).arg(&clone))?;
    let target = scratch.join("target");

    let url = format!("file://{}", clone.display());
    let from_git =
        Installation { folder: &scratch.join("git"), target: &target, patches: Vec::new() };
    from_git.try_out(&["--git", &url, "cargo-hlsl"], &format!("git = \"{url}\""))?;

    // The unpacked crates stand in for the registry, which does not have this version yet.
    run(Command::new(env!("CARGO"))
        .args(["package", "--no-verify", "--allow-dirty"])
        .current_dir(&clone))?;
    let (suffix, mut patches) = (concat!("-", env!("CARGO_PKG_VERSION")), Vec::new());
    for entry in fs::read_dir(clone.join("target/package"))? {
        let file = entry?.path();
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".crate"));
        let Some(name) = name.and_then(|name| name.strip_suffix(suffix)) else { continue };
        run(Command::new("tar").arg("xf").arg(&file).current_dir(scratch))?;
        let folder = scratch.join(format!("{name}{suffix}"));
        for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
            fs::metadata(folder.join(licence)).map_err(|_| format!("{name} lacks {licence}"))?;
        }
        if name != "cargo-hlsl" {
            patches.push(format!("--config=patch.crates-io.{name}.path='{}'", folder.display()));
        }
    }
    fs::remove_dir_all(&clone)?;
    let path = scratch.join(format!("cargo-hlsl{suffix}")).display().to_string();
    let from_crates = Installation { folder: &scratch.join("crates"), target: &target, patches };
    from_crates.try_out(&["--path", &path], concat!("\"", env!("CARGO_PKG_VERSION"), "\""))
}

struct Installation<'a> {
    folder: &'a Path,
    target: &'a Path,
    patches: Vec<String>,
}

impl Installation<'_> {
    /// `dependency` is how a new package must name hlsl-build.
    fn try_out(&self, source: &[&str], dependency: &str) -> Result {
        let package = self.folder.join("package");
        fs::create_dir_all(self.folder)?;
        run(self.cargo(self.folder).args(["install", "--debug", "--root", "."]).args(source))?;
        let subcommand = || Command::new(self.folder.join("bin/cargo-hlsl"));
        run(subcommand().arg("new").arg(&package))?;
        let manifest = fs::read_to_string(package.join("Cargo.toml"))?;
        if !manifest.lines().any(|line| line.starts_with("hlsl-build") && line.contains(dependency))
        {
            return Err(format!("expected {dependency} in:\n{manifest}").into());
        }
        run(subcommand().arg("build").current_dir(&package))?;
        // Optimising the build script would take most of this check's time.
        let unoptimised = manifest.split("[profile.").next().unwrap_or_default();
        fs::write(package.join("Cargo.toml"), unoptimised)?;
        run(self.cargo(&package).arg("run"))
    }

    fn cargo(&self, folder: &Path) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(&self.patches).arg("--quiet").current_dir(folder);
        command.env("CARGO_TARGET_DIR", self.target).env("CARGO_PROFILE_DEV_DEBUG", "false");
        command.env("CARGO_INCREMENTAL", "0");
        command
    }
}
