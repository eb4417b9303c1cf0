//! Compute shaders that state their own results: a line that calls `put` ends in `// =` and all
//! the values that it records, thread after thread. A value after `~` may be a little off.

use std::collections::BTreeMap;

use gpu_harness::{Kind, Resource, compute};

use super::Build;
use crate::support::newest_model;

const PRELUDE: &str = include_str!("shaders/record.hlsli");
const PRELUDE_SPACE: u32 = 9;
const RECORDS_PER_THREAD: usize = 512;
const THREADS: usize = 16;
/// How far a value after `~` may be from what is stated, and from what DXC's DXIL computes.
const STATED_TOLERANCE: f64 = 2e-3;
const DXC_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Number {
    Integer(i128),
    Float(f32),
    Double(f64),
}

/// The numbers that each line recorded.
type Records = BTreeMap<usize, Vec<Number>>;

/// Runs every build of the shader, and gives the words that the resources then hold.
#[track_caller]
pub fn check(source: &str, flags: &str, resources: &[Resource]) -> Vec<Vec<u32>> {
    check_builds(&Build::ALL, source, flags, resources)
}

/// For what the pinned DXC crashes on or gets wrong. Our builds are checked with any DXC.
#[track_caller]
pub fn check_with_current_dxc(source: &str, flags: &str, resources: &[Resource]) -> Vec<Vec<u32>> {
    check_builds(&Build::ALL[usize::from(newest_model() < 8)..], source, flags, resources)
}

#[track_caller]
pub fn check_without_dxc(source: &str, flags: &str, resources: &[Resource]) -> Vec<Vec<u32>> {
    check_builds(&Build::ALL[1..], source, flags, resources)
}

#[track_caller]
fn check_builds(
    builds: &[Build],
    source: &str,
    flags: &str,
    resources: &[Resource],
) -> Vec<Vec<u32>> {
    let runs: Vec<_> = builds.iter().map(|&build| run(build, source, flags, resources)).collect();
    let mut faults = Vec::new();
    for (&build, (records, contents)) in builds.iter().zip(&runs) {
        for (line, text) in (1..).zip(source.lines()) {
            let (got, first) = (on_line(records, line), on_line(&runs[0].0, line));
            let stated = text.split_once("// =").map_or("", |(_, values)| values);
            let stated: Vec<_> = stated.split_whitespace().collect();
            if got.len() != stated.len() || !got.iter().zip(stated).all(|(x, text)| x.is(text)) {
                faults.push(format!("{build:?}, line {line}: {}\n    gives {got:?}", text.trim()));
            } else if build != Build::Folded
                && !got.iter().zip(first).all(|(x, y)| x.is_near(y.approximate(), DXC_TOLERANCE))
            {
                faults.push(format!("{build:?}, line {line}: {got:?}, not {first:?}"));
            }
        }
        if *contents != runs[0].1 {
            faults.push(format!("{build:?} leaves {contents:?}\n    and not {:?}", runs[0].1));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(!runs[0].0.is_empty(), "the shader records nothing");
    runs[0].1.clone()
}

fn on_line(records: &Records, line: usize) -> &[Number] {
    records.get(&line).map_or(&[], Vec::as_slice)
}

#[track_caller]
fn run(
    build: Build,
    source: &str,
    flags: &str,
    resources: &[Resource],
) -> (Records, Vec<Vec<u32>>) {
    let source =
        format!("#define RECORDS_PER_THREAD {RECORDS_PER_THREAD}\n{PRELUDE}#line 1\n{source}");
    let own = [
        Resource::write(Kind::Raw, 0, vec![0; 4 * RECORDS_PER_THREAD * THREADS]),
        Resource::read(Kind::Constants, 0, [0]),
    ];
    let own = own.map(|resource| resource.in_space(PRELUDE_SPACE));
    let mut contents = compute(&build.compile(&source, flags), &[&own, resources].concat());
    let mut records = Records::new();
    for &[line, kind, low, high] in contents[0].as_chunks().0.iter().filter(|at| at[0] != 0) {
        let bits = u64::from(high) << 32 | u64::from(low);
        records.entry(line as usize).or_default().push(match kind {
            0 => Number::Integer(bits.into()),
            1 => Number::Integer(bits.cast_signed().into()),
            2 => Number::Float(f32::from_bits(low)),
            _ => Number::Double(f64::from_bits(bits)),
        });
    }
    (records, contents.split_off(own.len()))
}

impl Number {
    fn approximate(self) -> f64 {
        match self {
            Self::Integer(x) => x as f64,
            Self::Float(x) => x.into(),
            Self::Double(x) => x,
        }
    }

    fn is_near(self, other: f64, tolerance: f64) -> bool {
        let own = self.approximate();
        own == other
            || own.is_nan() && other.is_nan()
            || (own - other).abs() <= tolerance * other.abs().max(1.0)
    }

    fn is(self, stated: &str) -> bool {
        if let Some(near) = stated.strip_prefix('~') {
            return near.parse().is_ok_and(|near| self.is_near(near, STATED_TOLERANCE));
        }
        match (self, stated.strip_prefix("0x")) {
            (Self::Integer(x), Some(digits)) => i128::from_str_radix(digits, 16) == Ok(x),
            (Self::Integer(x), None) => stated.parse() == Ok(x),
            (Self::Float(_), _) => stated.parse().is_ok_and(|x: f32| self.is_near(x.into(), 0.0)),
            (Self::Double(_), _) => stated.parse().is_ok_and(|x| self.is_near(x, 0.0)),
        }
    }
}

#[test]
#[should_panic = "line 2: put(U(2) + 2); // = 5"]
fn a_wrong_value_is_noticed() {
    check("[numthreads(1, 1, 1)] void main() {\nput(U(2) + 2); // = 5\n}", "-T cs_6_0", &[]);
}
