//! Interned spellings, shared by every thread of the process.

use std::cell::Cell;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::token::sym;

/// A spelling. Its number depends on thread timing, so no output may depend on it, nor on the
/// order of a hash map keyed by it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

type Interned = FxHashMap<&'static str, Symbol>;

static SYMBOLS: LazyLock<Mutex<Interned>> = LazyLock::new(|| {
    Mutex::new(sym::SPELLINGS.iter().zip(0..).map(|(&text, index)| (text, Symbol(index))).collect())
});
/// The spellings that follow those of [`sym`].
static SPELLINGS: boxcar::Vec<&'static str> = boxcar::Vec::new();

const RECENT_COUNT: usize = 1 << 12;

thread_local! {
    /// The last symbol that this thread met for each hash, which spares it the lock.
    static RECENT: Box<[Cell<(&'static str, Symbol)>]> =
        vec![Cell::new(("", sym::EMPTY)); RECENT_COUNT].into();
}

impl Symbol {
    pub fn intern(text: &str) -> Self {
        RECENT.with(|recent| {
            let slot = &recent[FxBuildHasher.hash_one(text) as usize % RECENT_COUNT];
            if slot.get().0 != text {
                slot.set(Self::intern_shared(text));
            }
            slot.get().1
        })
    }

    fn intern_shared(text: &str) -> (&'static str, Self) {
        let mut symbols = SYMBOLS.lock().expect("interning does not panic");
        if let Some((&text, &symbol)) = symbols.get_key_value(text) {
            return (text, symbol);
        }
        let text: &'static str = Box::leak(text.into());
        let symbol = Self((sym::SPELLINGS.len() + SPELLINGS.push(text)) as u32);
        symbols.insert(text, symbol);
        (text, symbol)
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        match self.index() {
            index if index < sym::SPELLINGS.len() => sym::SPELLINGS[index],
            index => SPELLINGS[index - sym::SPELLINGS.len()],
        }
    }

    /// A small number that no other symbol has, for dense tables.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn known(index: u32) -> Self {
        Self(index)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
