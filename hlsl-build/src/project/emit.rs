//! Turns the modules that compiled into files, and does with them what the goal asks.
//!
//! Outputs change only when the whole package builds, so they agree with each other. A running
//! program checks what it reloads, so it is offered whatever compiled.

use std::path::Path;

use hlsl_bindgen::wire::Wire;
use hlsl_syntax::Report;

use super::Goal;
use super::artifacts::{Artifacts, Built};
use super::outputs::{self, File, Folder};
use crate::cache::{self, Key, Store, Summary};
use crate::config::Config;
use crate::threads::Threads;

type Result<T> = std::result::Result<T, Box<Report>>;

pub struct Emitter<'a> {
    pub root: &'a Path,
    pub config: &'a Config,
    pub store: &'a Store,
    pub threads: &'a Threads,
    pub goal: Goal,
    pub output: Folder<'a>,
    pub reload: Folder<'a>,
}

impl Emitter<'_> {
    /// Whether the folders are as the build that left this summary wants them.
    pub fn is_done(&self, summary: &Summary) -> bool {
        let has_outputs = || match summary.shaders == 0 && self.output.is_private {
            true => !self.output.path.exists(),
            false => self.output.holds(&summary.outputs),
        };
        match self.goal {
            Goal::Check => true,
            Goal::Commands => false,
            Goal::Write if !self.reload.holds(&summary.reloads) => false,
            _ => summary.reports.iter().any(Report::is_error) || has_outputs(),
        }
    }

    /// Fills in what `summary` says of outputs, and adds the errors of generation to it.
    pub fn emit(&self, built: &[Built], summary: &mut Summary) -> Result<()> {
        let artifacts = Artifacts::new(self.root, built);
        let mut reloads = if self.config.hot_reload { artifacts.reloads() } else { Vec::new() };
        let offered = std::mem::replace(&mut summary.reloads, listing(&reloads));
        if self.goal == Goal::Write && self.config.hot_reload {
            self.reload.replace_changed(&reloads, &offered)?;
        }
        if summary.reports.iter().any(Report::is_error) {
            return Ok(());
        }
        let (mut files, shape) = (artifacts.dxil(), artifacts.shape(self.config));
        // Generation cannot fail if it did not last time, so a saved shader need not wait for it.
        if self.goal == Goal::Write && shape == summary.shape {
            self.output.replace_changed(&files, &summary.outputs)?;
        }
        match self.texts(&artifacts, shape, &files) {
            Ok(texts) => files.extend(texts),
            Err(errors) => {
                summary.reports.extend(errors);
                return Ok(());
            }
        }
        (summary.shape, summary.outputs) = (shape, listing(&files));
        // Most packages of a workspace have no shaders, and get no folder.
        if built.is_empty() && self.output.is_private {
            files.clear();
        }
        match self.goal {
            Goal::Check | Goal::Commands => Ok(()),
            Goal::Compare => self.compare(&files),
            Goal::Script => self.output.update(&files),
            Goal::Write => {
                if !reloads.is_empty() {
                    reloads.push(outputs::manifest_of(&reloads, &[]));
                }
                self.reload.update(&reloads).and_then(|()| self.output.update(&files))
            }
        }
    }

    /// `hlsl.rs` and the manifest. The cache holds each package's latest.
    fn texts<'a>(
        &self,
        artifacts: &Artifacts<'a>,
        shape: Key,
        dxil: &[File],
    ) -> std::result::Result<Vec<File<'a>>, Vec<Report>> {
        let (slot, key) =
            (cache::key(("texts", self.root)), cache::key((shape, artifacts.lines())));
        let stored = self.store.get(&slot);
        let stored = stored.and_then(|bytes| Wire::from_bytes(bytes.strip_prefix(&key)?));
        if let Some(texts) = stored {
            return Ok(texts);
        }
        let (rust, shaders) = artifacts.generate(self.config, self.threads)?;
        let manifest = outputs::manifest_of(dxil.iter().chain([&rust]), &shaders);
        let (texts, mut bytes) = (vec![rust, manifest], key.to_vec());
        if !dxil.is_empty() {
            texts.put(&mut bytes);
            self.store.put(&slot, &bytes);
        }
        Ok(texts)
    }

    fn compare(&self, files: &[File]) -> Result<()> {
        const SHOWN: usize = 8;
        let stale = self.output.stale(files);
        let mut names = stale[..stale.len().min(SHOWN)].join(", ");
        match stale.len() {
            0 => return Ok(()),
            1..=SHOWN => {}
            count => names += &format!(" and {} more", count - SHOWN),
        }
        let report = Report::error(format!("'{}' is out of date", self.output.path.display()))
            .with_note(format!("a build would change {names}"))
            .with_help("run this command without `--check`");
        Err(report.into())
    }
}

fn listing(files: &[File]) -> Vec<(String, Key)> {
    files.iter().map(|file| (file.name.clone(), file.digest)).collect()
}
