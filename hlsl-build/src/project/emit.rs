//! Turns the modules that compiled into files, and does with them what the goal asks.
//!
//! Outputs change only when the whole package builds, so they agree with each other. A running
//! program checks what it reloads, so it is offered whatever compiled.

use std::path::Path;

use hlsl_bindgen::wire::Wire;
use hlsl_syntax::Report;

use super::Goal;
use super::artifacts::{Artifacts, Built};
use super::outputs::{self, Contents, File, Folder};
use super::units::Units;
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
    pub fn emit(&self, built: &[Built], units: &Units, summary: &mut Summary) -> Result<()> {
        let artifacts = Artifacts::new(self.root, built);
        let mut reloads = match self.config.hot_reload {
            true => artifacts.reloads(units, self.store, self.threads)?,
            false => Vec::new(),
        };
        let offered = std::mem::replace(&mut summary.reloads, listing(&reloads));
        if self.goal == Goal::Write && self.config.hot_reload {
            self.reload.replace_changed(&reloads, &offered)?;
        }
        if summary.reports.iter().any(Report::is_error) {
            return Ok(());
        }
        let (mut files, shape) = (artifacts.dxil(units, self.store), artifacts.shape(self.config));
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
        if let Some(texts) = self.store.get(&slot).and_then(|bytes| stored_texts(&bytes, &key)) {
            return Ok(texts);
        }
        let (rust, shaders) = artifacts.generate(self.config, self.threads)?;
        let manifest = outputs::manifest_of(dxil.iter().chain([&rust]), &shaders);
        let texts = vec![rust, manifest];
        if !dxil.is_empty() {
            let head = |it: &File| {
                ((it.name.clone(), it.digest), it.held().iter().map(|it| it.len()).sum())
            };
            let heads = texts.iter().map(head).collect::<Vec<Head>>().to_bytes();
            let pieces = [&key[..], &heads].into_iter().chain(texts.iter().flat_map(File::held));
            self.store.put(&slot, &pieces.collect::<Vec<_>>());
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

/// A text's name, digest and size.
type Head = ((String, Key), usize);

/// An entry holds the key of what its texts were made from, their heads and their bytes.
fn stored_texts(entry: &[u8], key: &Key) -> Option<Vec<File<'static>>> {
    let mut rest = entry.strip_prefix(key)?;
    let texts = Vec::<Head>::take(&mut rest)?.into_iter().map(|((name, digest), size)| {
        let contents = Contents::Held(vec![rest.split_off(..size)?.to_vec().into()]);
        Some(File { name, digest, contents })
    });
    texts.collect()
}

fn listing(files: &[File]) -> Vec<(String, Key)> {
    files.iter().map(|file| (file.name.clone(), file.digest)).collect()
}
