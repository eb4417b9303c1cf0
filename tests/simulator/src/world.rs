//! Everything outside the shader: what it reads, and what it leaves behind.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::value::{Type, Value};

pub fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

/// Each input is made up when it is first read, to suit that use, and is then the same for both
/// programs.
pub struct Inputs {
    seed: u64,
    known: HashMap<u64, Value>,
}

impl Inputs {
    pub fn new(seed: u64) -> Self {
        Self { seed, known: HashMap::new() }
    }

    /// `becomes_float` is for an integer that only carries a float's bits.
    pub fn read(&mut self, key: u64, ty: &Type, becomes_float: bool) -> Value {
        let made =
            self.invent(key, &if becomes_float { Type::Float(ty.bits()) } else { ty.clone() });
        ty.reinterpret(self.known.entry(key).or_insert(made))
    }

    /// Integers are mostly small, as they count loops and index arrays, but in some trials they are
    /// rich in bits, as they are also flags and packed numbers.
    fn invent(&self, key: u64, ty: &Type) -> Value {
        let random = hash((key, self.seed));
        let fraction = (random >> 40) as f64 / f64::from(1 << 24);
        match (ty, self.seed % 4) {
            (Type::Float(_), 0 | 1) => ty.rounded(fraction),
            (Type::Float(_), _) => ty.rounded(3.0 * fraction - 1.0),
            (_, 0) => ty.with_bits(random % 2),
            (_, 1) => ty.with_bits(random % 4),
            (_, 2) => ty.with_bits(random % 12 + 1),
            _ => ty.with_bits(if random.is_multiple_of(3) {
                random >> 8 & 0x3bff_3bff
            } else {
                random % 7
            }),
        }
    }

    /// The result of an unknown function. It changes smoothly with the floats that it is given, so
    /// that their rounding does not matter.
    pub fn function(&mut self, key: u64, floats: &[f64], ty: &Type) -> Value {
        if floats.is_empty() || !matches!(ty, Type::Float(_)) {
            return self.read(key, ty, false);
        }
        let squeezed = floats.iter().map(|x| if x.is_finite() { x.asinh() } else { 0.0 });
        let angle: f64 =
            squeezed.zip(1..).map(|(x, place)| x * (1.0 + f64::from(place) / 7.0)).sum();
        let phase = (hash((key, self.seed)) % 1000) as f64;
        ty.rounded(0.5 + 0.45 * (angle + phase).sin())
    }
}

/// A kind of destination, and the numbers that choose one.
pub type Place = (&'static str, Vec<u64>);

#[derive(Default)]
pub struct Effects {
    /// The last value written to each place.
    pub writes: BTreeMap<Place, Value>,
    /// The operations whose order matters, with their operands.
    pub events: Vec<(String, Vec<Value>)>,
    pub non_uniform: BTreeSet<u64>,
    /// Whether it read outside an array.
    pub has_strayed: bool,
}

impl Effects {
    pub fn agree_with(&self, reference: &Self) -> Result<(), String> {
        for (index, (name, wanted)) in reference.events.iter().enumerate() {
            let got = self.events.get(index);
            if !got.is_some_and(|(own, got)| {
                own == name && got.iter().zip(wanted).all(|(got, wanted)| got.stands_for(wanted))
            }) {
                return Err(format!("event {index} is {got:?}, not {name} {wanted:?}"));
            }
        }
        if let Some(extra) = self.events.get(reference.events.len()) {
            return Err(format!("{extra:?} should not happen"));
        }
        for (place, wanted) in &reference.writes {
            let got = self.writes.get(place).unwrap_or(&Value::Undefined);
            if !got.stands_for(wanted) {
                return Err(format!("{place:?} is {got:?}, not {wanted:?}"));
            }
        }
        // An output that is not written is undefined, so anything will do for it.
        let is_extra =
            |place: &&Place| place.0 == "resource" && !reference.writes.contains_key(place);
        match self.writes.keys().find(is_extra) {
            Some(place) => Err(format!("{place:?} should not be written")),
            None if reference.non_uniform.is_subset(&self.non_uniform) => Ok(()),
            None => Err("a resource's index should be non-uniform".into()),
        }
    }
}
