//! `init`: makes `cargo build` compile an existing package's shaders. Running it again changes
//! nothing.

use std::fs;
use std::path::{Path, PathBuf};

use hlsl_build::driver;
use syn::spanned::Spanned;
use toml_edit::{DocumentMut, Item, Table, value};

use crate::Result;
use crate::cli::Packages;
use crate::new::{dependency, edit_manifest, rewrite};
use crate::shell::Shell;
use crate::workspace::{Member, Workspace};

const CALL: &str = "hlsl_build::compile();";
const INCLUDE: &str = r#"mod shaders { include!(concat!(env!("OUT_DIR"), "/hlsl.rs")); }"#;

pub fn init(options: &Packages, shell: &Shell) -> Result {
    let workspace = Workspace::load(options, None)?;
    if workspace.members.len() != 1 && options.package.is_empty() && !options.workspace {
        let text = "this workspace has several packages\nchoose one with `-p`";
        return Err(driver::error(text).into());
    }
    // Nothing is written unless every script can be edited.
    let scripts = workspace.members.iter().map(script).collect::<Result<Vec<_>>>()?;
    for (member, (path, before, after)) in workspace.members.iter().zip(scripts) {
        let manifest = member.package.manifest_path.as_std_path();
        let mut needed = member.package.dependencies.iter();
        let has_dependency = needed
            .any(|it| it.name == "hlsl-build" && it.kind == cargo_metadata::DependencyKind::Build);
        if edit_manifest(manifest, |document| add_dependency(document, has_dependency))? {
            shell.status("Adding", format!("hlsl-build to {}", shell.shown(manifest)));
        }
        if after != before {
            rewrite(&path, &before, &after)?;
            shell.status("Adding", format!("`{CALL}` to {}", shell.shown(&path)));
        }
    }
    let manifest = workspace.root.join("Cargo.toml");
    if edit_manifest(&manifest, add_profiles)? {
        shell.status("Adding", format!("optimised build scripts to {}", shell.shown(&manifest)));
    }
    shell.status("Ready", format!("to use the shaders with: {INCLUDE}"));
    Ok(true)
}

/// The build script's path, its text, and its text with the call.
fn script(member: &Member) -> Result<(PathBuf, String, String)> {
    let target = member.package.targets.iter().find(|target| target.is_custom_build());
    let path =
        target.map_or_else(|| member.layout.root.join("build.rs"), |it| it.src_path.clone().into());
    if !path.exists() {
        return Ok((path, String::new(), format!("fn main() {{\n    {CALL}\n}}\n")));
    }
    if target.is_none() {
        let text = "build.rs exists, but Cargo.toml says `build = false`\nremove one of them";
        return Err(driver::error(text).into());
    }
    let before = fs::read_to_string(&path).map_err(|it| driver::io_error("read", &path, &it))?;
    let after = with_call(before.trim_start_matches('\u{feff}'), &path)?;
    Ok((path, before.clone(), after.unwrap_or(before)))
}

/// `None` if the script uses hlsl-build already.
fn with_call(text: &str, path: &Path) -> Result<Option<String>> {
    let refuse = |why: &str| {
        let help = format!("add `{CALL}` to it yourself, and run this again");
        driver::error(&format!("cannot edit '{}': {why}\n{help}", path.display()))
    };
    let tokens: proc_macro2::TokenStream =
        text.parse().map_err(|_| refuse("it is not valid Rust"))?;
    if mentions_us(tokens.clone()) {
        return Ok(None);
    }
    let file: syn::File = syn::parse2(tokens).map_err(|error| refuse(&error.to_string()))?;
    let mains = file.items.iter().filter_map(|item| match item {
        syn::Item::Fn(function) if function.sig.ident == "main" => Some(function),
        _ => None,
    });
    // There may be one for each platform.
    let mut edited = text.to_owned();
    for main in mains.rev() {
        let is_inner = |it: &&syn::Attribute| matches!(it.style, syn::AttrStyle::Inner(_));
        let last_inner = main.attrs.iter().rfind(is_inner).map(Spanned::span);
        let at = last_inner.unwrap_or(main.block.brace_token.span.open()).byte_range().end;
        let (line, rest) = text[at..].split_once('\n').unwrap_or((&text[at..], ""));
        if line.trim().is_empty() {
            let next = rest.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let indent = &next[..next.len() - next.trim_start().len()];
            let indent = if indent.is_empty() { "    " } else { indent };
            edited.insert_str(at + line.len() + 1, &format!("{indent}{CALL}\n"));
        } else {
            edited.insert_str(
                at,
                &format!(" {CALL}{}", if line.starts_with(' ') { "" } else { " " }),
            );
        }
    }
    if edited == text { Err(refuse("it has no `fn main`").into()) } else { Ok(Some(edited)) }
}

fn mentions_us(tokens: proc_macro2::TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(name) => name == "hlsl_build",
        proc_macro2::TokenTree::Group(group) => mentions_us(group.stream()),
        _ => false,
    })
}

fn add_dependency(document: &mut DocumentMut, has_dependency: bool) {
    if !has_dependency {
        table(document.as_item_mut(), "build-dependencies")["hlsl-build"] = value(dependency());
    }
    if let Some(package) = document["package"].as_table_like_mut()
        && package.get("build").and_then(Item::as_bool) == Some(false)
    {
        package.remove("build");
    }
}

/// Cargo builds build-dependencies without optimisation, even under `--release`. A level that the
/// user has chosen stays.
pub fn add_profiles(document: &mut DocumentMut) {
    for name in ["dev", "release"] {
        let profile = table(table(document.as_item_mut(), "profile"), name);
        let settings = table(profile, "build-override");
        if settings.get("opt-level").is_some() {
            continue;
        }
        settings["opt-level"] = value(3);
        for key in ["debug-assertions", "overflow-checks", "incremental"] {
            if name == "dev" && settings.get(key).is_none() {
                settings[key] = value(false);
            }
        }
    }
}

/// A table within another, which is made in the other's style, at the file's end, if it is not there.
fn table<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    if parent.get(key).is_none() {
        let mut table = Table::new();
        table.set_implicit(true);
        table.set_position(Some(isize::MAX));
        table.set_dotted(parent.as_table().is_some_and(Table::is_dotted));
        parent[key] = match parent.is_table() {
            true => Item::Table(table),
            false => value(table.into_inline_table()),
        };
    }
    &mut parent[key]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str) -> Option<String> {
        with_call(text, Path::new("build.rs")).unwrap()
    }

    #[test]
    fn the_call_opens_the_real_main() {
        let script = "// fn main() { hlsl_build é\nconst A: &str = \"fn main() {\";\n\
                      fn main() -> Result<(), E> {\n\tother()\n}\n";
        assert_eq!(
            edited(script).unwrap(),
            script.replace("\tother", "\thlsl_build::compile();\n\tother")
        );
        assert_eq!(edited("fn main() {}").unwrap(), "fn main() { hlsl_build::compile(); }");
        assert_eq!(
            edited("fn main() {\n  #![allow(x)]\n  a();\n}").unwrap(),
            "fn main() {\n  #![allow(x)]\n  hlsl_build::compile();\n  a();\n}"
        );
        assert_eq!(edited("fn main() { hlsl_build::Builder::new().compile() }"), None);
    }

    #[test]
    fn profiles_join_those_that_exist() {
        for start in
            ["", "profile.dev.debug = 1\n", "[profile]\ndev = { debug = 1 }\n", "[profile.dev]\n"]
        {
            let mut document: DocumentMut = start.parse().unwrap();
            add_profiles(&mut document);
            let reread: DocumentMut = document.to_string().parse().unwrap();
            for name in ["dev", "release"] {
                assert_eq!(
                    reread["profile"][name]["build-override"]["opt-level"].as_integer(),
                    Some(3)
                );
            }
        }
    }
}
