//! Compiles the modules whose records are out of date, a variant to a job.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hlsl_bindgen::Locations;
use hlsl_bindgen::wire::Wire;
use hlsl_sema::interface::Claims;
use hlsl_sema::{CheckCache, Stage};
use hlsl_syntax::{Preprocessed, Report, Session};
use rustc_hash::{FxHashMap, FxHashSet};

use super::discover::Module;
use super::units::Units;
use super::{Event, Observer};
use crate::cache::{self, Input, Key, Record, Shared, Snapshot, Store, Unit};
use crate::config::Backend;
use crate::dxc::Dxc;
use crate::options::Options;
use crate::pipeline::{self, Numbering};
use crate::threads::Threads;
use crate::{files, report, single};

pub struct Jobs<'a> {
    pub root: &'a Path,
    pub session: &'a Session,
    pub snapshot: &'a Snapshot,
    pub store: &'a Store,
    pub units: &'a Units,
    pub threads: &'a Threads,
    pub dxc: Option<&'a Dxc>,
    pub observer: Observer<'a>,
    pub checked: CheckCache,
    pub inputs: Shared<Input>,
    pub reports: Shared<Report>,
    /// Paths as generated code spells them.
    pub portable: Mutex<FxHashMap<OsString, Arc<str>>>,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Tally {
    done: AtomicUsize,
    total: AtomicUsize,
    /// Those that no cache had.
    pub compiled: AtomicUsize,
    /// A job failed for a reason that is not in its inputs, so that failures must not be kept.
    pub unrepeatable: AtomicBool,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    /// An index into the stale modules.
    index: usize,
    module: &'a Module,
    variant: usize,
    numbering: &'a Numbering,
}

/// What a job leaves once its tokens are dropped.
#[derive(Default)]
struct Done {
    key: Key,
    unit: Arc<Unit>,
    reports: Vec<Arc<Report>>,
    /// An index into the module's locations.
    locations: u32,
}

/// What the variants of a module have in common, gathered as they finish.
#[derive(Default)]
struct Gathered {
    inputs: FxHashSet<Arc<Input>>,
    locations: FxHashMap<Locations, u32>,
}

impl Jobs<'_> {
    /// The records lack their keys.
    pub fn run(&self, modules: &[&Module]) -> Vec<Record> {
        let gathered: Vec<_> = modules.iter().map(|_| Mutex::default()).collect();
        let mut results: Vec<Vec<Done>> = modules.iter().map(|_| Vec::new()).collect();
        let mut jobs = Vec::new();
        for (index, &module) in modules.iter().enumerate() {
            let (numbering, count) =
                (&module.options.request.numbering, module.variants.choices.len());
            jobs.extend((0..count).map(|variant| Job { index, module, variant, numbering }));
        }
        let run = |jobs: &[Job]| {
            self.tally.total.fetch_add(jobs.len(), Relaxed);
            self.threads.map(jobs, |job| self.guarded(*job, &gathered[job.index]))
        };
        jobs.iter().zip(run(&jobs)).for_each(|(job, done)| results[job.index].push(done));

        // A file's variants share one numbering. Those that it moves a register of go again.
        let shared: Vec<_> = modules.iter().zip(&results).map(|it| numbering(it.0, it.1)).collect();
        let again = jobs.iter().filter_map(|&job| {
            let numbering = shared[job.index].as_ref()?;
            let unit = &results[job.index][job.variant].unit;
            let space = job.module.options.request.auto_binding_space;
            let stays = unit.is_header || numbering.agrees_with(job.numbering, &unit.claims, space);
            (!stays).then_some(Job { numbering, ..job })
        });
        let again: Vec<Job> = again.collect();
        again
            .iter()
            .zip(run(&again))
            .for_each(|(job, done)| results[job.index][job.variant] = done);

        let gathered = gathered.iter().map(|it| std::mem::take(&mut *crate::lock(it)));
        let records = modules.iter().zip(results).zip(gathered);
        records.map(|((module, results), gathered)| record(module, results, gathered)).collect()
    }

    fn guarded(&self, job: Job, gathered: &Mutex<Gathered>) -> Done {
        let path = &job.module.path;
        let outcome = report::catch_panic(path, || self.run_one(job, gathered)).flatten();
        let done = self.tally.done.fetch_add(1, Relaxed) + 1;
        (self.observer)(Event::Progress { done, total: self.tally.total.load(Relaxed), path });
        outcome.unwrap_or_else(|report| {
            self.tally.unrepeatable.store(true, Relaxed);
            Done { reports: vec![report.into()], ..Done::default() }
        })
    }

    fn run_one(&self, job: Job, gathered: &Mutex<Gathered>) -> Result<Done, Box<Report>> {
        let mut options = job.module.variant_options(job.variant);
        options.request.numbering = job.numbering.clone();
        let preprocess = |options: &Options| {
            let source = single::preprocess(self.session, self.snapshot, &job.module.path, options);
            let inputs = self.inputs.all(self.snapshot.inputs(&job.module.path, &source));
            crate::lock(gathered).inputs.extend(inputs);
            source
        };
        let mut source = preprocess(&options);
        if options.request.stage.is_none() && source.reads_target() {
            source = self.for_its_stage(job.module, &options, source, preprocess)?;
        }
        let (key, unit) = self.compile(job.module, &options, &source)?;
        let mut reports = single::reports(&source, &unit.diagnostics, &options);
        reports.extend(unit.reports.iter().cloned());
        for report in reports.iter_mut().filter(|report| report.place.is_none()) {
            report.place = Some(job.module.place());
        }
        let (reports, locations) = (self.reports.all(reports), self.locations(&source, &unit));
        let known = &mut crate::lock(gathered).locations;
        let next = known.len() as u32;
        Ok(Done { key, unit, reports, locations: *known.entry(locations).or_insert(next) })
    }

    fn compile(
        &self,
        module: &Module,
        options: &Options,
        source: &Preprocessed,
    ) -> Result<(Key, Arc<Unit>), Box<Report>> {
        let request = &options.request;
        if source.has_errors() {
            // Whether it has an entry point cannot be told, so it is judged as a header is.
            return Ok((Key::default(), Arc::new(Unit { is_header: true, ..Unit::default() })));
        }
        let root_signature = source.root_signature().map(|(text, span)| (text.as_str(), span));
        let key = cache::key((source.token_hash(), root_signature, request));
        let announce = || {
            self.tally.compiled.fetch_add(1, Relaxed);
            (self.observer)(Event::Compiling { path: &module.path });
        };
        let Some(dxc) = self.dxc.filter(|_| module.backend == Backend::Dxc) else {
            let unit = self.units.get_or_compile(self.store, &key, || {
                announce();
                pipeline::compile(source, request, &self.checked)
            });
            return Ok((key, unit));
        };
        let key = dxc.key(key, source, options, &module.extra_args);
        if let Some(unit) = self.units.get(self.store, &key) {
            return Ok((key, unit));
        }
        announce();
        let (compiled, reports) = dxc.compile(source, module, options, &self.checked)?;
        Ok((key, self.units.insert(self.store, &key, compiled, reports)))
    }

    /// `__SHADER_TARGET_STAGE` is read before the entry points are known. So try each stage, and
    /// take the text whose entry points are of the stage that it was preprocessed for.
    fn for_its_stage(
        &self,
        module: &Module,
        options: &Options,
        first: Preprocessed,
        preprocess: impl Fn(&Options) -> Preprocessed,
    ) -> Result<Preprocessed, Box<Report>> {
        let stages = Stage::all().filter(|stage| !stage.is_ray_tracing());
        let texts = stages.map(|stage| {
            let mut options = options.clone();
            options.request.stage = Some(stage);
            (stage, preprocess(&options))
        });
        let texts: Vec<_> = texts.collect();
        if texts.iter().all(|text| text.1.token_hash() == first.token_hash()) {
            return Ok(first);
        }
        let (mut fitting, mut failing) = (Vec::new(), None);
        for (stage, source) in texts {
            let unit = self.compile(module, options, &source)?.1;
            if unit.containers.iter().any(|container| container.profile.stage == stage) {
                fitting.push((source, unit));
            } else if unit.containers.is_empty() && !unit.is_header {
                failing.get_or_insert(source);
            }
        }
        let Some((source, unit)) = fitting.pop() else { return Ok(failing.unwrap_or(first)) };
        let stage = unit.containers[0].profile.stage;
        let is_alone =
            fitting.is_empty() && unit.containers.iter().all(|it| it.profile.stage == stage);
        if is_alone {
            return Ok(source);
        }
        let text = "this file reads __SHADER_TARGET_STAGE and has entry points of several stages\n\
                    give it a [[package.metadata.hlsl.shader]] table with `stage` for each of them";
        Err(report::error(text).at(module.place()).into())
    }

    fn locations(&self, source: &Preprocessed, unit: &Unit) -> Locations {
        let (mut locations, mut known) = (Locations::default(), FxHashMap::default());
        locations.lines.reserve_exact(unit.spans.len());
        let mut last: Option<(&Path, u32)> = None;
        for &span in &unit.spans {
            let (path, line) = source.line_of(span);
            let same = last.filter(|last| std::ptr::eq(last.0, &**path)).map(|last| last.1);
            let file = same.unwrap_or_else(|| {
                *known.entry(path.as_os_str()).or_insert_with(|| {
                    let spell = || files::portable(path, self.root).into();
                    locations.files.push(cache::remember(&self.portable, path.as_os_str(), spell));
                    locations.files.len() as u32 - 1
                })
            });
            last = Some((path, file));
            locations.lines.push((file, line));
        }
        locations
    }
}

/// The numbering that a module's variants share, if they need one.
fn numbering(module: &Module, results: &[Done]) -> Option<Numbering> {
    let has_errors = results.iter().flat_map(|done| &done.reports).any(|it| it.is_error());
    let claims = results.iter().map(|done| &done.unit.claims);
    (module.shares_numbering() && !has_errors).then(|| module.numbering(claims))
}

fn record(module: &Module, results: Vec<Done>, gathered: Gathered) -> Record {
    let mut inputs: Vec<_> = gathered.inputs.into_iter().collect();
    inputs.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    let mut locations: Vec<_> = gathered.locations.into_iter().collect();
    locations.sort_by_key(|it| it.1);
    let locations =
        locations.into_iter().map(|(it, _)| (cache::digest(&it.to_bytes()), it)).collect();
    Record {
        inputs,
        locations,
        reports: distinct_reports(module, &results),
        is_header: results.iter().all(|done| done.unit.is_header),
        variants: results.iter().map(|done| (done.key, done.locations)).collect(),
        ..Record::default()
    }
}

/// Each report once. One that only some variants have names the first of them.
fn distinct_reports(module: &Module, results: &[Done]) -> Vec<Arc<Report>> {
    let (mut order, mut counts) = (Vec::new(), FxHashMap::default());
    for (variant, done) in results.iter().enumerate() {
        for report in &done.reports {
            *counts.entry(report).or_insert_with(|| {
                order.push((variant, report));
                0
            }) += 1;
        }
    }
    let reports = order.into_iter().map(|(variant, report)| {
        let label = || module.variants.label(variant);
        let note = match counts[report] {
            count if count >= results.len() => return report.clone(),
            1 => format!("in the variant {}", label()),
            count => format!("in {count} variants, first {}", label()),
        };
        Report::clone(report).with_note(note).into()
    });
    reports.collect()
}

impl Module {
    pub fn variant_options(&self, variant: usize) -> Options {
        let mut options = self.options.clone();
        for (name, value) in self.variants.defines(variant) {
            options.defines.retain(|define| define.0 != name);
            options.defines.push((name.to_owned(), value));
        }
        options
    }

    pub fn shares_numbering(&self) -> bool {
        self.variants.choices.len() > 1 && self.options.request.numbering == Numbering::Stable
    }

    /// The registers of all variants, from what each claims alone.
    pub fn numbering<'a>(&self, claims: impl Iterator<Item = &'a Claims>) -> Numbering {
        let mut seen = FxHashSet::default();
        let distinct: Vec<&Claims> = claims.filter(|claims| seen.insert(*claims)).collect();
        Numbering::of_variants(&distinct, self.options.request.auto_binding_space)
    }

    /// Where to show what is wrong with the module as a whole.
    pub fn place(&self) -> hlsl_syntax::Place {
        report::line_of(&self.path, 0)
    }
}
