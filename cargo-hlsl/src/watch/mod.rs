//! `watch`. An event only says when to look: each rebuild is an ordinary build, which finds what
//! changed by content, so a lost or repeated event cannot make the outputs wrong.

mod changes;
mod exec;

use std::path::Path;
use std::time::Instant;

use changes::{Changes, Wake};
use exec::Exec;
use hlsl_build::driver::{Compiler, Goal, Outcome};

use crate::build::{self, show_event, show_reports, totals};
use crate::cli::BuildOptions;
use crate::shell::Shell;
use crate::workspace::Workspace;
use crate::{Result, json};

pub fn watch(
    options: &BuildOptions,
    out_dir: Option<&Path>,
    command: Option<String>,
    shell: &Shell,
) -> Result {
    let mut workspace = Workspace::load(&options.packages, out_dir)?;
    let mut compiler = build::compiler(options, &workspace)?;
    let mut changes = Changes::new()?;
    let exec = command.map(Exec::start);
    let (mut shown, mut is_first) = (None, true);
    loop {
        let started = Instant::now();
        let outcomes = build_all(&mut compiler, &workspace, shell);
        let reports: Vec<_> = outcomes.iter().flat_map(|it| it.reports.clone()).collect();
        let failed = outcomes.iter().any(Outcome::failed);
        let is_news = outcomes.iter().any(|it| !it.is_fresh && !it.failed());
        if is_news || shown.as_ref() != Some(&reports) {
            show(&outcomes, &workspace, started, shell);
            exec.iter().filter(|_| !failed).for_each(Exec::request);
        }
        shown = Some(reports);

        // What changed in a folder before it was watched shows only in another build.
        if changes.follow(&workspace, outcomes.into_iter().map(|it| it.sources).collect(), shell) {
            continue;
        }
        if std::mem::take(&mut is_first) {
            shell.notice("Watching", "for changes; press Ctrl-C to stop");
        }
        loop {
            match changes.wait(|| compiler.save()) {
                Wake::Stop => {
                    compiler.save();
                    return Ok(true);
                }
                Wake::Sources => {}
                Wake::Manifest => match Workspace::load(&options.packages, out_dir) {
                    Ok(loaded) => workspace = loaded,
                    Err(error) => {
                        shell.report(&error);
                        shown = None;
                        continue;
                    }
                },
            }
            break;
        }
    }
}

fn build_all(compiler: &mut Compiler, workspace: &Workspace, shell: &Shell) -> Vec<Outcome> {
    shell.print("");
    let layouts = workspace.members.iter().map(|member| &member.layout);
    layouts
        .map(|it| compiler.build(it, &[], Goal::Write, &|event| show_event(event, shell)))
        .collect()
}

fn show(outcomes: &[Outcome], workspace: &Workspace, started: Instant, shell: &Shell) {
    for (member, outcome) in workspace.members.iter().zip(outcomes) {
        show_reports(outcome, member, workspace, shell);
    }
    let failed = outcomes.iter().any(Outcome::failed);
    if shell.is_json() {
        shell.output(&json::finished(!failed));
    }
    let time = format!("{:.1} ms", started.elapsed().as_secs_f64() * 1000.0);
    match failed {
        true => shell.failure("Failed", format!("in {time}; the last good outputs stay")),
        false => shell.status("Finished", format!("{} in {time}", totals(outcomes))),
    }
}
