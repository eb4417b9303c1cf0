//! `build`, `check` and `clean`.

use std::path::Path;
use std::time::Instant;

use hlsl_build::Report;
use hlsl_build::driver::{self, Compiler, Event, Goal, Layout, Outcome, Store};

use crate::cli::{BuildOptions, Packages};
use crate::shell::{Shell, count};
use crate::workspace::{Member, Workspace};
use crate::{Result, json};

pub fn build(options: &BuildOptions, out_dir: Option<&Path>, goal: Goal, shell: &Shell) -> Result {
    let started = Instant::now();
    let workspace = Workspace::load(&options.packages, out_dir)?;
    // The process's end frees it faster.
    let compiler = Box::leak(Box::new(compiler(options, &workspace)?));
    let mut outcomes = Vec::new();
    for member in &workspace.members {
        let outcome = compiler.build(&member.layout, &[], goal, &|event| {
            if let Event::Started = event {
                let verb = if goal == Goal::Write { "Compiling" } else { "Checking" };
                shell.status(verb, title(member));
            }
            show_event(event, shell);
        });
        if shell.is_verbose && outcome.is_fresh && outcome.shaders > 0 {
            shell.status("Fresh", title(member));
        }
        show_reports(&outcome, member, &workspace, shell);
        for command in &outcome.commands {
            shell.output(&format!("{}\n", serde_json::json!(command)));
        }
        outcomes.push(outcome);
    }
    compiler.save();
    let succeeded = !outcomes.iter().any(Outcome::failed);
    if shell.is_json() {
        shell.output(&json::finished(succeeded));
    }
    let with_shaders = workspace.members.iter().zip(&outcomes).filter(|it| it.1.shaders > 0);
    let with_shaders: Vec<&Member> = with_shaders.map(|it| it.0).collect();
    if succeeded && with_shaders.is_empty() {
        let help = "add a .hlsl file with an entry point, or list one in \
                    [[package.metadata.hlsl.shader]]";
        shell.report(&Report::warning("no shaders were found").with_help(help));
    } else if succeeded {
        let mut text = format!("{} in {:.2}s", totals(&outcomes), started.elapsed().as_secs_f64());
        if let ([only], Goal::Write) = (&with_shaders[..], goal) {
            text += &format!(": {}", shell.shown(&only.layout.output()));
        }
        shell.status("Finished", text);
    }
    Ok(succeeded)
}

pub fn compiler(options: &BuildOptions, workspace: &Workspace) -> Result<Compiler> {
    let store = Store::from_environment(None, Layout::default_cache(&workspace.build))?;
    let configured = || std::env::var("CARGO_BUILD_JOBS").ok()?.parse().ok();
    Ok(Compiler::new(store, options.jobs.or_else(configured)))
}

fn title(Member { package, layout }: &Member) -> String {
    format!("{} v{} ({})", package.name, package.version, layout.root.display())
}

/// `12 shaders (3 compiled)`
pub fn totals(outcomes: &[Outcome]) -> String {
    let shaders = outcomes.iter().map(|outcome| outcome.shaders).sum();
    let compiled: usize = outcomes.iter().map(|outcome| outcome.compiled).sum();
    format!("{} ({compiled} compiled)", count(shaders, "shader"))
}

pub fn show_event(event: Event, shell: &Shell) {
    match event {
        Event::Blocked => shell.notice("Blocking", "waiting for another build of these shaders"),
        Event::Dirty { path, reason } if shell.is_verbose => {
            shell.status("Dirty", format!("{}: {reason}", shell.shown(path)));
        }
        Event::Compiling { path } if shell.is_verbose => {
            shell.status("Compiling", shell.shown(path))
        }
        Event::Progress { done, total, path } => shell.progress(done, total, path),
        _ => {}
    }
}

pub fn show_reports(outcome: &Outcome, member: &Member, workspace: &Workspace, shell: &Shell) {
    shell.print("");
    for report in &outcome.reports {
        if shell.is_json() {
            shell.output(&json::message(report, &member.package, &workspace.root, shell.format));
        } else {
            shell.report(report);
        }
    }
    let errors = outcome.reports.iter().filter(|report| report.is_error()).count();
    let (name, warnings) = (&member.package.name, outcome.reports.len() - errors);
    if errors > 0 {
        let errors = count(errors, "previous error");
        shell.report(&Report::error(format!(
            "could not build the shaders of `{name}` due to {errors}"
        )));
    } else if warnings > 0 && !shell.is_json() {
        let warnings = count(warnings, "warning");
        shell.report(&Report::warning(format!("the shaders of `{name}` generated {warnings}")));
    }
}

/// A cache that `HLSL_CACHE_DIR` names is shared with others, and stays.
pub fn clean(options: &Packages, out_dir: Option<&Path>, shell: &Shell) -> Result {
    let is_all = options.package.is_empty() && options.exclude.is_empty() && out_dir.is_none();
    let options = Packages { workspace: options.workspace || is_all, ..options.clone() };
    let workspace = Workspace::load(&options, out_dir)?;
    let mut removed = 0;
    for member in &workspace.members {
        removed += driver::clean(&member.layout)?;
    }
    if is_all {
        let cache = Layout::default_cache(&workspace.build);
        removed += Store::from_environment(Some(&cache), cache.clone())?.clear();
    }
    shell.status("Removed", count(removed, "file"));
    Ok(true)
}
