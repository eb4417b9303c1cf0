//! The packages that a command is about, chosen as Cargo chooses them.

use std::path::{Path, PathBuf};

use cargo_metadata::{Error, Metadata, MetadataCommand, Package};
use hlsl_build::driver::{self, Layout};

use crate::Result;
use crate::cli::Packages;

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's build directory.
    pub build: PathBuf,
    pub members: Vec<Member>,
}

pub struct Member {
    pub package: Package,
    pub layout: Layout,
}

impl Workspace {
    /// With several packages, each has a folder of its name in `out_dir`.
    pub fn load(options: &Packages, out_dir: Option<&Path>) -> Result<Self> {
        let metadata = metadata(options)?;
        let absolute = |path: &Path| {
            std::path::absolute(path).map_err(|it| Box::new(driver::io_error("find", path, &it)))
        };
        let out_dir = out_dir.map(absolute).transpose()?;
        let target = PathBuf::from(&metadata.target_directory);
        let build = metadata.build_directory.as_ref().map_or(target.clone(), PathBuf::from);
        let chosen = choose(&metadata, options)?;
        let members = chosen.iter().map(|&package| {
            let name = package.name.to_string();
            let out_dir = out_dir.as_ref().map(|folder| match chosen.len() {
                1 => folder.clone(),
                _ => folder.join(&name),
            });
            let root = package.manifest_path.parent().map(PathBuf::from).unwrap_or_default();
            let layout =
                Layout { root, name, target: target.clone(), build: build.clone(), out_dir };
            Member { package: package.clone(), layout }
        });
        Ok(Self {
            root: PathBuf::from(&metadata.workspace_root),
            members: members.collect(),
            build,
        })
    }
}

fn metadata(options: &Packages) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    command.no_deps().env("CARGO_TERM_COLOR", "never");
    if let Some(path) = &options.manifest_path {
        command.manifest_path(path);
    }
    if let Some(folder) = &options.target_dir {
        command.env("CARGO_TARGET_DIR", folder);
    }
    command.exec().map_err(|error| {
        let report = match error {
            Error::CargoMetadata { stderr } => {
                let said = stderr.trim();
                let (first, rest) = said.split_once('\n').unwrap_or((said, ""));
                let mut report = driver::error(first.trim_start_matches("error: "));
                report.notes.extend((!rest.is_empty()).then(|| format!("Cargo says:\n{rest}")));
                report
            }
            other => driver::error(&other.to_string()),
        };
        report.into()
    })
}

fn choose<'a>(metadata: &'a Metadata, options: &Packages) -> Result<Vec<&'a Package>> {
    let members = metadata.workspace_packages();
    let is_named = |package: &Package, spec: &String| {
        *package.name == *spec || *spec == format!("{}@{}", package.name, package.version)
    };
    let mut specs = options.package.iter().chain(&options.exclude);
    if let Some(spec) = specs.find(|spec| !members.iter().any(|it| is_named(it, spec))) {
        let names: Vec<&str> = members.iter().map(|package| package.name.as_str()).collect();
        let help = driver::suggestion(spec, &names);
        return Err(driver::error(&format!("the workspace has no package `{spec}`\n{help}")).into());
    }
    let is_chosen = |package: &&Package| match &options.package[..] {
        _ if options.workspace => !options.exclude.iter().any(|spec| is_named(package, spec)),
        [] => metadata.workspace_default_members.contains(&package.id),
        specs => specs.iter().any(|spec| is_named(package, spec)),
    };
    Ok(members.into_iter().filter(is_chosen).collect())
}
