//! The steps of one build of one package.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use hlsl_bindgen::wire::Wire;
use hlsl_syntax::Report;
use rustc_hash::{FxHashMap, FxHashSet};

use super::artifacts::Built;
use super::discover::{self, Module};
use super::emit::Emitter;
use super::jobs::Jobs;
use super::outputs::Folder;
use super::units::Units;
use super::{Compiler, Event, Goal, Layout, Observer, Outcome};
use crate::cache::{self, Input, Key, Record, Snapshot, Store, Summary};
use crate::config::{Backend, Config};
use crate::dxc::Dxc;
use crate::{files, report};

/// What is known of a package's last build.
#[derive(Default)]
pub struct Memory {
    /// The keys that the summary and the records are stored under.
    keys: [Key; 2],
    summary: Option<Summary>,
    /// Read only when the summary does not settle a build.
    records: Option<Vec<Record>>,
    units: Units,
    is_unsaved: bool,
}

impl Memory {
    pub fn save(&mut self, store: &Store) {
        if std::mem::take(&mut self.is_unsaved) {
            let [tables, records] = Record::put_all(self.records.as_deref().unwrap_or_default());
            store.put(&self.keys[1], &[&tables, &records]);
            store.put(&self.keys[0], &[&self.summary.to_bytes()]);
        }
    }
}

struct Build<'a> {
    compiler: &'a Compiler,
    layout: &'a Layout,
    config: &'a Config,
    modules: &'a [Module],
    observer: Observer<'a>,
    snapshot: Snapshot,
    dxc: Option<Dxc>,
    emitter: Emitter<'a>,
}

pub fn run(
    compiler: &Compiler,
    memory: &mut Memory,
    layout: &Layout,
    args: &[String],
    goal: Goal,
    observer: Observer,
) -> Outcome {
    let _lock = (goal == Goal::Write).then(|| layout.lock(|| observer(Event::Blocked)));
    let mut config = Config::load(&layout.root, args);
    let mut outcome = Outcome { hot_reload: config.hot_reload, ..Outcome::default() };
    outcome.sources.files = std::mem::take(&mut config.manifests);
    outcome.reports = std::mem::take(&mut config.errors);
    if outcome.failed() {
        return outcome;
    }
    let (output, reload) = (layout.output(), layout.reload());
    let skipped = [&*layout.target, &layout.build, compiler.store.folder()];
    let snapshot = Snapshot::default();
    let found = discover::discover(&config, &layout.root, &skipped, &snapshot);
    (outcome.sources.folders, outcome.sources.glob_bases) = (found.folders, found.glob_bases);
    outcome.sources.missing = found.absent;
    outcome.reports = found.reports;
    outcome.uses_dxc = found.modules.iter().any(|module| module.backend == Backend::Dxc);
    let dxc = outcome.uses_dxc.then(Dxc::find).transpose();
    let dxc = dxc.map_err(|error| outcome.reports.push(*error)).unwrap_or_default();
    if !outcome.failed() {
        let threads = &compiler.threads;
        let build = Build {
            compiler,
            layout,
            config: &config,
            modules: &found.modules,
            observer,
            snapshot,
            dxc,
            emitter: Emitter {
                root: &layout.root,
                config: &config,
                store: &compiler.store,
                threads,
                goal,
                output: Folder { path: &output, is_private: layout.out_dir.is_none(), threads },
                reload: Folder { path: &reload, is_private: true, threads },
            },
        };
        build.run(memory, &mut outcome);
    }
    outcome.reports = distinct(outcome.reports.iter());
    outcome
}

/// A header's report comes with every shader that includes it.
fn distinct<'a>(reports: impl Iterator<Item = &'a Report>) -> Vec<Report> {
    let mut seen = FxHashSet::default();
    reports.filter(|it| seen.insert((it.severity, &it.message, &it.place))).cloned().collect()
}

impl Build<'_> {
    fn run(&self, memory: &mut Memory, outcome: &mut Outcome) {
        let (store, config) = (&self.compiler.store, self.config);
        memory.keys = ["summary", "records"].map(|what| cache::key((what, &self.layout.root)));
        let keys: Vec<Key> = self.modules.iter().map(|module| self.key_of(module)).collect();
        let key = cache::key((&keys, &config.pipelines, &config.adapters, config.hot_reload));
        let stored = || store.get(&memory.keys[0]).and_then(|bytes| Wire::from_bytes(&bytes)?);
        let mut summary: Summary = memory.summary.take().or_else(stored).unwrap_or_default();
        outcome.is_fresh = summary.key == key
            && self.changed(&summary.inputs).is_empty()
            && self.emitter.is_done(&summary);
        if !outcome.is_fresh {
            let is_repeatable = self.update(memory, &keys, &mut summary, outcome);
            summary.key = if is_repeatable { key } else { Key::default() };
            memory.is_unsaved |= !self.modules.is_empty();
        }
        outcome.shaders = summary.shaders;
        outcome.reports.splice(..0, summary.reports.iter().cloned());
        for input in &summary.inputs {
            let sources = &mut outcome.sources;
            let list = if input.exists { &mut sources.files } else { &mut sources.missing };
            list.push(input.path.to_path_buf());
        }
        memory.summary = Some(summary);
    }

    fn key_of(&self, module: &Module) -> Key {
        let Module { path, name, options, backend, extra_args, variants, is_listed } = module;
        let dxc = self.dxc.as_ref().filter(|_| *backend == Backend::Dxc).map(|it| &it.version);
        cache::key((path, name, options, dxc, extra_args, variants, is_listed))
    }

    /// Brings the summary up to date, and returns whether the same inputs would give it again.
    fn update(
        &self,
        memory: &mut Memory,
        keys: &[Key],
        summary: &mut Summary,
        outcome: &mut Outcome,
    ) -> bool {
        let (mut records, is_repeatable) = self.records(memory, keys, outcome);
        summary.reports = self.reports(&records);
        summary.inputs = inputs_of(records.iter());
        summary.shaders = records.iter().filter(|record| !record.is_header).count();

        let good = self.modules.iter().zip(&records).filter(|(_, record)| is_good_shader(record));
        let built = good.map(|(module, record)| {
            let units = record.variants.iter().filter_map(|it| memory.units.at_hand(&it.0));
            Built { module, record, units: units.collect() }
        });
        let built: Vec<Built> = built.collect();
        if self.emitter.goal == Goal::Commands {
            outcome.commands = built.iter().flat_map(Built::commands).collect();
        }
        let written = report::catch_panic(&self.layout.root, || {
            self.emitter.emit(&built, &memory.units, summary)
        });
        if memory.units.has_lost_dxil() {
            drop(built);
            (memory.units, memory.records) = (Units::holding(usize::MAX), Some(records));
            return self.update(memory, keys, summary, outcome);
        }
        let is_repeatable = is_repeatable && written.is_ok();
        outcome.reports.extend(written.flatten().err().map(|error| *error));

        memory.units.retain(&records.iter().flat_map(|it| &it.variants).map(|it| &it.0).collect());
        if !is_repeatable {
            let failed = records.iter_mut().filter(|record| !is_clean(record));
            failed.for_each(|record| record.key = Key::default());
        }
        memory.records = Some(records);
        is_repeatable
    }

    /// One for each module, with its units at hand. And whether the same inputs would give them again.
    fn records(
        &self,
        memory: &mut Memory,
        keys: &[Key],
        outcome: &mut Outcome,
    ) -> (Vec<Record>, bool) {
        let Compiler { store, threads, session, .. } = self.compiler;
        let stored = || Record::take_all(&mut &*store.get(&memory.keys[1])?);
        let last: Vec<Record> = memory.records.take().or_else(stored).unwrap_or_default();
        let identities: FxHashSet<Key> = last.iter().map(|record| record.identity).collect();
        let mut last: FxHashMap<Key, Record> = last.into_iter().map(|it| (it.key, it)).collect();
        let mut records: Vec<Option<Record>> = keys.iter().map(|key| last.remove(key)).collect();

        let known: Vec<&Record> = records.iter().flatten().collect();
        let changed = self.changed(&inputs_of(known.iter().copied()));
        let mut reasons =
            threads.map(&known, |it| self.why_dirty(it, &changed, &memory.units)).into_iter();
        let mut stale = Vec::new();
        for (index, (module, record)) in self.modules.iter().zip(&records).enumerate() {
            let reason = match record {
                Some(_) => reasons.next().flatten(),
                None if identities.contains(&identity(module)) => {
                    Some("its settings changed".into())
                }
                None => Some("it is new".to_owned()),
            };
            let Some(reason) = reason else { continue };
            if stale.is_empty() {
                (self.observer)(Event::Started);
            }
            (self.observer)(Event::Dirty { path: &module.path, reason: &reason });
            stale.push(index);
        }

        session.next_build();
        let jobs = Jobs {
            root: &self.layout.root,
            session,
            snapshot: &self.snapshot,
            store,
            units: &memory.units,
            threads,
            dxc: self.dxc.as_ref(),
            observer: self.observer,
            checked: Default::default(),
            inputs: Default::default(),
            reports: Default::default(),
            portable: Default::default(),
            tally: Default::default(),
        };
        let modules: Vec<&Module> = stale.iter().map(|&index| &self.modules[index]).collect();
        for (&index, record) in stale.iter().zip(jobs.run(&modules)) {
            let identity = identity(&self.modules[index]);
            records[index] = Some(Record { identity, key: keys[index], ..record });
        }
        outcome.compiled += jobs.tally.compiled.load(Ordering::Relaxed);
        (records.into_iter().flatten().collect(), !jobs.tally.unrepeatable.load(Ordering::Relaxed))
    }

    fn changed(&self, inputs: &[Arc<Input>]) -> FxHashSet<Arc<Input>> {
        let verdicts = self.compiler.threads.map(inputs, |input| self.snapshot.has_changed(input));
        inputs.iter().zip(verdicts).filter(|each| each.1).map(|each| each.0.clone()).collect()
    }

    fn why_dirty(
        &self,
        record: &Record,
        changed: &FxHashSet<Arc<Input>>,
        units: &Units,
    ) -> Option<String> {
        if let Some(input) = record.inputs.iter().find(|input| changed.contains(*input)) {
            let what = match (input.exists, input.path.exists()) {
                (true, true) => "changed",
                (true, false) => "is gone",
                (false, _) => "appeared",
            };
            return Some(format!("{} {what}", files::portable(&input.path, &self.layout.root)));
        }
        let is_lost = |variant: &(Key, u32)| units.get(&self.compiler.store, &variant.0).is_none();
        (is_good_shader(record) && record.variants.iter().any(is_lost))
            .then(|| "its result is no longer in the cache".to_owned())
    }

    /// A header that others include need not make sense alone. One that nothing includes may be a
    /// shader whose error hides its entry point.
    fn reports(&self, records: &[Record]) -> Vec<Report> {
        let (mut shown, mut empty) = (Vec::new(), Vec::new());
        let included = std::cell::LazyCell::new(|| self.included(records));
        for (module, record) in self.modules.iter().zip(records) {
            if !record.is_header {
                shown.extend(&record.reports);
            } else if is_clean(record) {
                empty.extend(module.is_listed.then(|| no_entry_point(module)));
            } else if module.is_listed || !included.contains(&real(&module.path)) {
                shown.extend(record.reports.iter().filter(|report| report.is_error()));
            }
        }
        distinct(shown.into_iter().map(|report| &**report).chain(&empty))
    }

    /// The files that others include. Two headers that include each other excuse neither.
    fn included(&self, records: &[Record]) -> FxHashSet<std::path::PathBuf> {
        let mut paths = FxHashSet::default();
        let shaders = self.modules.iter().zip(records);
        for (module, record) in shaders.filter(|it| !it.1.is_header || is_clean(it.1)) {
            let others = record.inputs.iter().filter(|it| it.exists && *it.path != module.path);
            paths.extend(others.map(|input| &*input.path));
        }
        paths.into_iter().map(real).collect()
    }
}

/// Each once.
fn inputs_of<'a>(records: impl Iterator<Item = &'a Record>) -> Vec<Arc<Input>> {
    let mut seen = FxHashSet::default();
    records.flat_map(|record| &record.inputs).filter(|input| seen.insert(*input)).cloned().collect()
}

fn identity(module: &Module) -> Key {
    cache::key((&module.path, &module.name))
}

fn is_clean(record: &Record) -> bool {
    !record.reports.iter().any(|report| report.is_error())
}

fn is_good_shader(record: &Record) -> bool {
    !record.is_header && is_clean(record)
}

fn real(path: &Path) -> std::path::PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn no_entry_point(module: &Module) -> Report {
    let text = "Cargo.toml lists this file as a shader, but it has no entry point\n\
                name one with `entry`, or mark it with an attribute such as [shader(\"pixel\")]";
    report::error(text).at(module.place())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The outputs, and how many shaders were compiled for them.
    fn build(dxil_held: usize, empties_cache: bool) -> (Vec<Vec<u8>>, usize) {
        let folder = tempfile::tempdir().unwrap();
        let (root, target) = (folder.path().to_owned(), folder.path().join("target"));
        let manifest = "[package]\nname = 'demo'\nmetadata.hlsl.hot-reload = true\n[workspace]";
        let entry = |name| format!("[numthreads(1, 1, 1)] void {name}() {{ {name}s[0] = 1; }}");
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        let shader = format!("RWBuffer<int> as, bs; {} {}", entry("a"), entry("b"));
        fs::write(root.join("s.hlsl"), shader).unwrap();
        let cache = Layout::default_cache(&target);
        let layout =
            Layout { root, name: "demo".into(), build: target.clone(), target, out_dir: None };
        let store = Store::from_environment(Some(&cache), cache.clone()).unwrap();
        let mut memory = Memory { units: Units::holding(dxil_held), ..Memory::default() };
        let outcome =
            run(&Compiler::new(store, None), &mut memory, &layout, &[], Goal::Write, &|event| {
                if empties_cache && matches!(event, Event::Progress { .. }) {
                    fs::remove_dir_all(&cache).unwrap();
                }
            });
        assert_eq!(outcome.reports, []);
        let names = ["hlsl.rs", "s.a.dxil", "s.b.dxil", "reload/s.a.reload", "reload/s.b.reload"];
        (names.map(|name| fs::read(layout.output().join(name)).unwrap()).into(), outcome.compiled)
    }

    #[test]
    fn containers_that_are_not_held_come_from_the_cache_or_are_compiled_again() {
        let (outputs, _) = build(usize::MAX, false);
        assert!(build(0, false) == (outputs.clone(), 1));
        assert!(build(0, true) == (outputs, 2));
    }
}
