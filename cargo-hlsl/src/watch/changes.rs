//! Waits until something that a build looked at may have changed.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use hlsl_build::Report;
use hlsl_build::driver::Sources;
use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Result;
use crate::shell::Shell;
use crate::workspace::Workspace;

/// The quiet that ends one save.
const SAVE_QUIET: Duration = Duration::from_millis(2);
/// The quiet that ends a change of many files, or a save that has left a file empty or gone.
const BURST_QUIET: Duration = Duration::from_millis(100);
/// A build starts this long after the first event, quiet or not.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// Chores wait for this much quiet, so that they delay no rebuild.
const IDLE: Duration = Duration::from_millis(500);

pub enum Wake {
    Sources,
    Manifest,
    Stop,
}

enum Message {
    Files(notify::Result<Event>),
    Interrupt,
}

/// Folders are watched one by one, so that the target directory never is, and never files, which
/// an editor may replace.
pub struct Changes {
    watcher: RecommendedWatcher,
    messages: Receiver<Message>,
    folders: BTreeSet<PathBuf>,
    /// Those that the system would not watch, which the user has been told of.
    refused: BTreeSet<PathBuf>,
    sources: Vec<Sources>,
    /// The files that matter and the folders above them, in lower case.
    known: HashSet<String>,
}

impl Changes {
    pub fn new() -> Result<Self> {
        let failed =
            |cause: &dyn std::error::Error| Report::error(format!("cannot watch: {cause}"));
        let (sender, messages) = mpsc::channel();
        let (interrupts, mut is_repeated) = (sender.clone(), false);
        let on_interrupt = move || {
            if std::mem::replace(&mut is_repeated, true) {
                std::process::exit(130);
            }
            drop(interrupts.send(Message::Interrupt));
        };
        ctrlc::set_handler(on_interrupt).map_err(|cause| failed(&cause))?;
        let on_event = move |event| drop(sender.send(Message::Files(event)));
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Self {
            watcher: RecommendedWatcher::new(on_event, config).map_err(|cause| failed(&cause))?,
            messages,
            folders: BTreeSet::new(),
            refused: BTreeSet::new(),
            sources: Vec::new(),
            known: HashSet::new(),
        })
    }

    /// Watches what these builds looked at, and nothing else. Returns whether that is anything new.
    pub fn follow(&mut self, workspace: &Workspace, sources: Vec<Sources>, shell: &Shell) -> bool {
        let mut paths = BTreeSet::from([workspace.root.join("Cargo.toml")]);
        for sources in &sources {
            let links = sources.files.iter().filter(|path| path.is_symlink());
            paths.extend(links.filter_map(|path| path.canonicalize().ok()));
            paths.extend(sources.files.iter().chain(&sources.missing).cloned());
        }
        let searched = sources.iter().flat_map(|it| it.folders.iter().chain(&it.glob_bases));
        let parents = paths.iter().filter_map(|path| path.parent());
        let holders: BTreeSet<&Path> = parents.chain(searched.map(PathBuf::as_path)).collect();
        // The system reports a folder under one name, however many it is watched by.
        let (mut wanted, mut real_names) = (BTreeSet::new(), Vec::new());
        for holder in &holders {
            let mut existing =
                holder.ancestors().filter_map(|it| Some((it, it.canonicalize().ok()?)));
            let Some((folder, real)) = existing.next() else { continue };
            if folder != real {
                real_names.push((folder, real.clone()));
            }
            wanted.insert(real);
        }
        self.known.clear();
        for path in paths.iter().map(PathBuf::as_path).chain(holders.iter().copied()) {
            let renamed =
                real_names.iter().filter_map(|it| Some(it.1.join(path.strip_prefix(it.0).ok()?)));
            for path in renamed.chain([path.to_owned()]) {
                path.ancestors().take_while(|path| self.known.insert(folded(path))).for_each(drop);
            }
        }
        drop(holders);
        self.sources = sources;
        self.set_folders(wanted, shell)
    }

    fn set_folders(&mut self, wanted: BTreeSet<PathBuf>, shell: &Shell) -> bool {
        for folder in self.folders.extract_if(.., |folder| !wanted.contains(folder)) {
            drop(self.watcher.unwatch(&folder));
        }
        self.refused.retain(|folder| wanted.contains(folder));
        let before = self.folders.len();
        for folder in wanted {
            if self.folders.contains(&folder) {
                continue;
            }
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.folders.insert(folder)),
                Err(cause) if folder.exists() && self.refused.insert(folder.clone()) => {
                    let text =
                        format!("changes in '{}' will be missed: {cause}", shell.shown(&folder));
                    shell.report(&Report::warning(text));
                }
                Err(_) => {}
            }
        }
        self.folders.len() > before
    }

    /// Sleeps until a change is over. `on_idle` runs once, if none comes soon.
    pub fn wait(&mut self, on_idle: impl FnOnce()) -> Wake {
        let mut changed = BTreeSet::new();
        let mut on_idle = Some(on_idle);
        let (mut began, mut deadline) = (None, Some(Instant::now() + IDLE));
        loop {
            let message = match deadline {
                Some(end) => {
                    self.messages.recv_timeout(end.saturating_duration_since(Instant::now()))
                }
                None => self.messages.recv().map_err(RecvTimeoutError::from),
            };
            match message {
                Ok(Message::Files(event)) => {
                    let paths = self.relevant_paths(event);
                    let Some(last) = paths.last() else { continue };
                    let is_half_saved =
                        last.metadata().map_or(true, |it| it.is_file() && it.len() == 0);
                    changed.extend(paths);
                    let quiet =
                        if is_half_saved || changed.len() > 2 { BURST_QUIET } else { SAVE_QUIET };
                    let latest = *began.get_or_insert_with(Instant::now) + LONGEST_WAIT;
                    deadline = Some(latest.min(Instant::now() + quiet));
                }
                Err(RecvTimeoutError::Timeout) if began.is_none() => {
                    on_idle.take().into_iter().for_each(|chores| chores());
                    deadline = None;
                }
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Message::Interrupt) | Err(RecvTimeoutError::Disconnected) => return Wake::Stop,
            }
        }
        match changed.iter().any(|path| path.ends_with("Cargo.toml") || path.is_dir()) {
            true => Wake::Manifest,
            false => Wake::Sources,
        }
    }

    fn relevant_paths(&mut self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            // Events were lost, so any watch may be on a folder that has gone.
            let folders = std::mem::take(&mut self.folders);
            folders.iter().for_each(|folder| drop(self.watcher.unwatch(folder)));
            return folders.into_iter().collect();
        };
        let moves = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        if moves {
            // A folder of that name is no longer the one that was watched.
            let is_moved = |folder: &PathBuf| event.paths.iter().any(|it| folder.starts_with(it));
            for folder in self.folders.extract_if(.., is_moved) {
                drop(self.watcher.unwatch(&folder));
            }
        }
        let is_relevant = |path: &PathBuf| {
            let is_hidden =
                path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
            let could_be_new = || {
                path.is_dir()
                    || path.ends_with("Cargo.toml")
                    || self.sources.iter().any(|sources| sources.could_be_shader(path))
            };
            self.known.contains(&folded(path)) && (moves || !path.is_dir())
                || moves && !is_hidden && could_be_new()
        };
        event.paths.iter().filter(|path| is_relevant(path)).cloned().collect()
    }
}

/// An include finds a file whatever its letter case.
fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}
