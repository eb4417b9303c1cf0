//! Builds a package: reads its settings, finds its shaders, compiles those that changed and writes
//! the outputs. Build scripts, the subcommand and the watcher all come through [`Compiler::build`].

mod artifacts;
mod build;
mod discover;
mod emit;
mod jobs;
mod layout;
mod outputs;
mod units;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub use discover::Module;
use hlsl_syntax::{Report, Session};
pub use layout::{Layout, clean};
use rustc_hash::FxHashMap;

use crate::cache::Store;
use crate::config::Config;
use crate::options::Options;
use crate::threads::Threads;
use crate::{Disk, lock, pipeline, single};

/// What is done with a package's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Nothing.
    Check,
    /// Nothing, but [`Outcome::commands`] is filled in.
    Commands,
    /// They are compared with the output folder, and a difference is an error.
    Compare,
    /// They are written to the output folder, and offered to running programs.
    Write,
    /// They are written to a folder that Cargo has locked for a build script.
    Script,
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Another process is building the package.
    Blocked,
    /// Some shaders must be looked at.
    Started,
    Dirty {
        path: &'a Path,
        reason: &'a str,
    },
    /// No cache has one of its variants.
    Compiling {
        path: &'a Path,
    },
    Progress {
        done: usize,
        total: usize,
        path: &'a Path,
    },
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

#[derive(Debug, Default)]
pub struct Outcome {
    pub reports: Vec<Report>,
    /// The files that are no headers.
    pub shaders: usize,
    /// The variants that no cache had.
    pub compiled: usize,
    /// Nothing had changed since the last build, and nothing was written.
    pub is_fresh: bool,
    pub hot_reload: bool,
    pub uses_dxc: bool,
    pub sources: Sources,
    /// For each container, the file and the flags that dxc would compile it from.
    pub commands: Vec<Vec<String>>,
}

/// All that a build looked at.
#[derive(Debug, Default)]
pub struct Sources {
    /// Manifests, shaders and includes.
    pub files: Vec<PathBuf>,
    /// Files that would be read if they were there.
    pub missing: Vec<PathBuf>,
    /// The folders that were searched for shaders.
    pub folders: Vec<PathBuf>,
    /// Below these, a new file with any name may be a shader.
    pub glob_bases: Vec<PathBuf>,
}

impl Sources {
    /// Whether a new file could be a shader.
    pub fn could_be_shader(&self, path: &Path) -> bool {
        discover::is_shader_name(path) || self.glob_bases.iter().any(|it| path.starts_with(it))
    }
}

impl Outcome {
    pub fn failed(&self) -> bool {
        self.reports.iter().any(Report::is_error)
    }
}

/// Keeps parsed headers and compiled shaders from one build to the next.
pub struct Compiler {
    threads: Threads,
    store: Store,
    session: Session,
    /// By the package's folder.
    memories: FxHashMap<PathBuf, build::Memory>,
}

impl Compiler {
    /// Without a number of `jobs`, it has a thread for each processor.
    pub fn new(store: Store, jobs: Option<usize>) -> Self {
        // SAFETY: the descriptors that the environment names are those that this process was
        // started with, and nothing here closes them. Ones that are not pipes are refused.
        #[allow(unsafe_code)]
        let jobserver = unsafe { jobserver::Client::from_env_ext(true) }.client.ok();
        let threads = Threads::new(jobs, jobserver);
        Self { threads, store, session: Session::default(), memories: FxHashMap::default() }
    }

    /// `args` are dxc's flags, for all of the package's shaders.
    pub fn build(
        &mut self,
        layout: &Layout,
        args: &[String],
        goal: Goal,
        observer: Observer,
    ) -> Outcome {
        let mut memory = self.memories.remove(&layout.root).unwrap_or_default();
        let outcome = build::run(self, &mut memory, layout, args, goal, observer);
        self.memories.insert(layout.root.clone(), memory);
        outcome
    }

    /// Stores what lets another process skip the builds so far, and keeps the cache within bounds.
    pub fn save(&mut self) {
        self.memories.values_mut().for_each(|memory| memory.save(&self.store));
        self.store.trim();
    }

    pub fn cache_folder(&self) -> &Path {
        self.store.folder()
    }
}

/// The options of a file's default variant, with the registers that a build gives it. `None` if the
/// file is nothing to the package.
pub fn options_of(config: &Config, root: &Path, file: &Path) -> Option<Options> {
    let real = file.canonicalize().ok()?;
    let modules = discover::discover(config, root, &[], &Default::default()).modules;
    let Some(module) = modules.iter().find(|it| it.path.canonicalize().is_ok_and(|it| it == real))
    else {
        return file.starts_with(root).then(|| config.settings.options.clone());
    };
    let mut options = module.variant_options(0);
    if module.shares_numbering() {
        let (session, checked, seen) =
            (Session::default(), Default::default(), Mutex::new(FxHashMap::default()));
        let variants: Vec<usize> = (0..module.variants.choices.len()).collect();
        let claims = Threads::new(None, None).map(&variants, |&variant| {
            let options = module.variant_options(variant);
            let source = single::preprocess(&session, &Disk, &module.path, &options);
            let slot: Arc<OnceLock<_>> =
                Arc::clone(lock(&seen).entry(source.token_hash()).or_default());
            let compile = || pipeline::compile(&source, &options.request, &checked).claims;
            (!source.has_errors()).then(|| slot.get_or_init(compile).clone())
        });
        options.request.numbering = module.numbering(claims.iter().flatten());
    }
    Some(options)
}
