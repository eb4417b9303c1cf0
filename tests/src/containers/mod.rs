//! The containers that we write, judged by Microsoft's validator and compared with DXC's.

mod features;
mod libraries;
mod reflection;
mod rules;
mod stages;
mod views;

use crate::support::*;

/// Ours and DXC's, for the same version of the validator.
#[track_caller]
fn both(source: &str, flags: &str) -> [Vec<u8>; 2] {
    let ours = compile(source, flags);
    let assembly = disassemble(&ours);
    let node = assembly.split("!dx.valver = !{").nth(1).and_then(|rest| rest.split('}').next());
    let version = format!("\n{} = !{{i32 1, i32 ", node.expect("it states a version"));
    let minor = &assembly.split(&version).nth(1).expect("the node is listed")[..1];
    [ours, dxc(source, &format!("{flags} -validator-version 1.{minor}"))]
}

/// Compares the interface and the features that the shader asks of the device. Gives our assembly.
#[track_caller]
fn like_dxc(source: &str, flags: &str) -> String {
    let [ours, theirs] = both(source, flags);
    assert_eq!(Interface::of(&ours), Interface::of(&theirs), "we are on the left");
    assert_eq!(parts(&ours)["SFI0"], parts(&theirs)["SFI0"], "the features differ");
    disassemble(&ours)
}

/// For what came with shader model 6.`minor`: the one before refuses it, and where the validator
/// is new enough, it is compiled.
#[track_caller]
fn came_with(minor: u8, source: &str, stage: &str) {
    let flags = |minor| format!("-T {stage}_6_{minor}");
    assert_rejected(source, &flags(minor - 1), &format!("6.{minor}"));
    for minor in minor..=newest_model() {
        like_dxc(source, &flags(minor));
    }
}

/// Compiles for every shader model from 6.`first` on, and gives the assembly for the first.
#[track_caller]
fn from_model(first: u8, source: &str, stage: &str) -> String {
    let mut all =
        (first..=newest_model()).map(|minor| like_dxc(source, &format!("-T {stage}_6_{minor}")));
    let assembly = all.next().expect("the validator knows the first");
    all.for_each(drop);
    if newest_model() > 6 {
        like_dxc(source, &format!("-T {stage}_6_{first} -validator-version 1.8"));
    }
    assembly
}

/// The disassembler's comments from the line that starts with `first` up to that with `end`.
fn section(container: &[u8], first: &str, end: &str) -> String {
    let assembly = disassemble(container);
    let lines = assembly.lines().skip_while(|line| !line.starts_with(first));
    let lines: Vec<_> = lines.take_while(|line| !line.starts_with(end)).collect();
    assert!(!lines.is_empty(), "no {first:?} in\n{assembly}");
    lines.join("\n")
}
