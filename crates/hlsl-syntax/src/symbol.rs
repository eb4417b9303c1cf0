//! Interned spellings, shared by every thread of the process.

use std::fmt;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

/// A spelling. Its number depends on thread timing, so no output may depend on it, nor on the
/// order of a hash map keyed by it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

static SYMBOLS: LazyLock<Mutex<FxHashMap<&'static str, Symbol>>> = LazyLock::new(Mutex::default);
static SPELLINGS: boxcar::Vec<&'static str> = boxcar::Vec::new();

impl Symbol {
    pub fn intern(text: &str) -> Self {
        let mut symbols = SYMBOLS.lock().expect("interning does not panic");
        if let Some(&symbol) = symbols.get(text) {
            return symbol;
        }
        let text: &'static str = Box::leak(text.into());
        let symbol = Self(SPELLINGS.push(text) as u32);
        symbols.insert(text, symbol);
        symbol
    }

    pub fn as_str(self) -> &'static str {
        SPELLINGS[self.0 as usize]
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
