//! Checks the declarations that shaders begin with once for all of them.
//!
//! The checker goes through a unit in order, so its state after some items depends on those items
//! alone. Where a shader begins as an earlier one did, that state is kept, and later shaders start
//! from a clone of it. The result is the same with or without.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, OnceLock};

use hlsl_syntax::Diagnostic;
use hlsl_syntax::ast::{Item, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::hir::Program;
use crate::options::Options;

/// Snapshots are taken only at multiples of this many items.
const STRIDE: usize = 8;

/// These keep memory flat however many shaders and edits there are.
const MAX_SNAPSHOTS: usize = 32;
const MAX_PREFIXES: usize = 1 << 15;

/// What the checker can share between shaders and threads.
#[derive(Default)]
pub struct CheckCache(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    seen: FxHashSet<Prefix>,
    /// Each with the time of its last use.
    snapshots: FxHashMap<Prefix, (Slot, u64)>,
    clock: u64,
}

/// A thread that needs a snapshot which another is making waits for it.
type Slot = Arc<OnceLock<Snapshot>>;

/// What a snapshot's checker refers to.
struct Basis {
    earlier: Option<Slot>,
    items: Vec<Item>,
}

self_cell::self_cell!(
    struct Snapshot {
        owner: Basis,
        #[covariant]
        dependent: Checker,
    }
);

/// A hash of the options and of every item up to some point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Prefix(u128);

impl Prefix {
    fn new(unit: &Unit, options: &Options) -> Self {
        Self(
            BuildHasherDefault::<DefaultHasher>::new()
                .hash_one((options, &unit.pack_matrix))
                .into(),
        )
    }

    fn followed_by(self, item: &Item) -> Self {
        const ODD: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
        let mix = |state: u128, word: u128| (state.rotate_left(59) ^ word).wrapping_mul(ODD);
        Self(mix(mix(self.0, item.fingerprint), item.first_token.into()))
    }
}

/// Checks a whole unit.
pub fn check(unit: &Unit, options: &Options, cache: &CheckCache) -> (Program, Vec<Diagnostic>) {
    // Names that did not parse are passed over in silence, which a whole unit must not inherit.
    let (slot, done) = if unit.incomplete { (None, 0) } else { cache.head(unit, options) };
    let mut checker = resume(&slot, unit, options);
    checker.items(&unit.items[done..]);
    checker.finish()
}

fn resume<'a>(slot: &'a Option<Slot>, unit: &Unit, options: &Options) -> Checker<'a> {
    match slot.as_ref().and_then(|slot| slot.get()) {
        Some(snapshot) => snapshot.borrow_dependent().clone(),
        None => Checker::new(unit, options),
    }
}

impl CheckCache {
    /// A snapshot of as much of the unit as another has had, and the number of its items.
    fn head(&self, unit: &Unit, options: &Options) -> (Option<Slot>, usize) {
        let step = |prefix: &mut Prefix, items: &[Item]| {
            *prefix = items.iter().fold(*prefix, Prefix::followed_by);
            Some(*prefix)
        };
        let prefixes: Vec<_> =
            unit.items.chunks_exact(STRIDE).scan(Prefix::new(unit, options), step).collect();
        let steps = self.0.lock().expect("nothing panics under the lock").steps(&prefixes);
        steps.into_iter().fold((None, 0), |(earlier, start), (slot, end)| {
            slot.get_or_init(|| {
                Snapshot::new(Basis { earlier, items: unit.items[start..end].to_vec() }, |basis| {
                    let mut checker = resume(&basis.earlier, unit, options);
                    checker.items(&basis.items);
                    checker
                })
            });
            (Some(slot), end)
        })
    }
}

impl Tables {
    /// The longest snapshot that there is, and then the one to make if more has been seen.
    fn steps(&mut self, prefixes: &[Prefix]) -> Vec<(Slot, usize)> {
        let kept = prefixes.iter().rposition(|prefix| self.snapshots.contains_key(prefix));
        let seen = prefixes.iter().rposition(|prefix| self.seen.contains(prefix));
        if self.seen.len() > MAX_PREFIXES {
            self.seen.clear();
        }
        self.seen.extend(&prefixes[kept.map_or(0, |index| index + 1)..]);
        let wanted = kept.into_iter().chain(seen.filter(|_| seen > kept));
        wanted.map(|index| (self.slot(prefixes[index]), (index + 1) * STRIDE)).collect()
    }

    fn slot(&mut self, prefix: Prefix) -> Slot {
        self.clock += 1;
        let entry = self.snapshots.entry(prefix).or_default();
        entry.1 = self.clock;
        let slot = entry.0.clone();
        if self.snapshots.len() > MAX_SNAPSHOTS {
            let oldest = self.snapshots.values().map(|entry| entry.1).min();
            self.snapshots.retain(|_, entry| Some(entry.1) != oldest);
        }
        slot
    }
}
