//! Seeded properties of random declarations. `HLSL_SEEDS=0..10000` takes other seeds than CI's.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use hlsl_build::pipeline::{Compiled, Request};

use super::generator::Declarations;
use super::{Constant, build, constants, project};
use crate::support::{Interface, disassemble, try_compile, try_dxc};

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("HLSL_SEEDS") else { return usual };
    let (first, end) = range.split_once("..").expect("HLSL_SEEDS is a range such as 0..10000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// A line for each register, signature element, field and buffer size.
fn facts(container: &[u8]) -> BTreeSet<String> {
    let Interface { inputs, outputs, bindings, resources, .. } = Interface::of(container);
    let mut facts = BTreeSet::from_iter(bindings);
    facts.extend(inputs.iter().map(|it| format!("in {it}")));
    facts.extend(outputs.iter().map(|it| format!("out {it}")));
    facts.extend(resources.iter().map(|it| format!("range {it:?}")));

    let (assembly, mut buffer) = (disassemble(container), "");
    let lines = assembly.lines().skip_while(|line| !line.starts_with("; Buffer Definitions"));
    for line in lines.take_while(|line| !line.starts_with("; Resource Bindings")) {
        if let Some((declaration, numbers)) = line.split_once("; Offset:") {
            let name = declaration.split_whitespace().last().unwrap_or_default();
            let name = name.split(['[', ';']).next().unwrap_or_default();
            if name.starts_with('n') || numbers.contains("Size") {
                facts.insert(format!("{buffer}: {name} {}", numbers.replace(' ', "")));
            }
        } else if ["; cbuffer ", "; tbuffer ", "; Resource"].iter().any(|it| line.starts_with(it)) {
            buffer = line;
        }
    }
    facts
}

/// Whether both compilers accept the source, or else how they differ.
fn compare_with_dxc(source: &str, flags: &str) -> Result<bool, String> {
    match (try_compile(source, flags), try_dxc(source, flags)) {
        (Ok(ours), Ok(theirs)) => match (facts(&ours.container), facts(&theirs)) {
            (ours, theirs) if ours == theirs => Ok(true),
            (ours, theirs) => {
                Err(format!("we have {:?}, DXC {:?}", &ours - &theirs, &theirs - &ours))
            }
        },
        (Err(_), Err(_)) => Ok(false),
        (Err(errors), Ok(_)) => Err(format!("only we say {errors:?}")),
        (Ok(_), Err(errors)) => Err(format!("only DXC says {errors:?}")),
    }
}

#[test]
fn offsets_registers_and_signatures_equal_dxc() {
    let seeds = seeds(0..300);
    let (mut compared, mut failures) = (0, Vec::new());
    for seed in seeds.clone() {
        let mut rng = Rng::with_seed(seed);
        let declarations = Declarations::new(&mut rng);
        let source = declarations.with_bodies(&mut rng);
        let target = if rng.bool() { "-T vs_6_2 -E vertex" } else { "-T ps_6_2 -E pixel" };
        let space = if rng.u8(0..6) == 0 { " -auto-binding-space 1" } else { "" };
        let flags = format!("{target}{space}{}", declarations.flags());
        let outcome = std::panic::catch_unwind(|| compare_with_dxc(&source, &flags));
        match outcome.unwrap_or_else(|_| Err("a panic".into())) {
            Ok(is_valid) => compared += usize::from(is_valid),
            Err(difference) => {
                failures.push(format!("seed {seed}, {flags}: {difference}\n{source}"))
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(2 * compared >= seeds.count(), "too few cases are valid: {compared}");
}

#[test]
fn no_edit_to_a_body_moves_a_register() {
    let seeds = seeds(0..200);
    let mut compared = 0;
    for seed in seeds.clone() {
        let mut rng = Rng::with_seed(seed);
        let declarations = Declarations::new(&mut rng);
        let [before, after] = [(); 2].map(|()| {
            let source = declarations.with_bodies(&mut rng);
            let case = format!("seed {seed}:\n{source}");
            let compiled = build_like_dxc(&source, &declarations, &case)?;
            assert_constants_match_containers(&compiled, &case);
            Some((constants(&compiled), case))
        });
        // What no entry point uses gives way to an unbounded array.
        if let Some((before, after)) =
            before.zip(after).filter(|_| !declarations.has_unbounded_array)
        {
            assert_eq!(before.0, after.0, "{}\nbecomes {}", before.1, after.1);
            compared += 1;
        }
    }
    assert!(4 * compared >= seeds.count(), "too few cases are valid: {compared}");
}

/// Builds a project, which must succeed if each entry point compiles with DXC's numbering.
fn build_like_dxc(source: &str, declarations: &Declarations, case: &str) -> Option<Compiled> {
    let &Declarations { native_16bit, row_major, .. } = declarations;
    let language = hlsl_sema::Options { native_16bit, row_major, ..Default::default() };
    // With a third entry point, the first two are no pipeline, and need not fit each other.
    let entries = ["vertex", "pixel", "ps_main"].map(String::from).into();
    let outcome =
        build(&format!("{source}void ps_main() {{}}"), &Request { entries, language, ..project() });
    if let Err(errors) = &outcome {
        let compiles = |target| try_compile(source, &format!("{target}{}", declarations.flags()));
        let both = compiles("-T vs_6_2 -E vertex").and(compiles("-T ps_6_2 -E pixel"));
        assert!(both.is_err(), "{case}\nonly a project rejects this:\n{errors}");
    }
    outcome.ok()
}

/// Every range in a container lies at the constant of its name, or is an element of one.
fn assert_constants_match_containers(compiled: &Compiled, case: &str) {
    let constants = constants(compiled);
    for container in &compiled.containers {
        let entry = container.entry.as_deref().expect("there is no library");
        for row in Interface::of(&container.dxil).bindings {
            let &[name, .., place, count] = &row.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{row} is no binding")
            };
            let (slot, space) = place.split_once(",space").unwrap_or((place, "0"));
            let (letter, register) = slot.trim_start_matches('c').split_at(1);
            let number = |text: &str| text.parse().unwrap_or(u32::MAX);
            let (register, count) = (number(register), number(count));
            let agrees = |constant: &Constant| {
                let offset = register.wrapping_sub(constant.register);
                let is_in_place = match name.strip_prefix(&constant.name) {
                    Some("") => (offset, count) == (0, constant.count),
                    Some(index) => index.starts_with('.') && offset < constant.count,
                    None => false,
                };
                is_in_place
                    && ["shader", entry].contains(&constant.module.as_str())
                    && (constant.letter, constant.space) == (letter, number(space))
            };
            assert!(constants.iter().any(agrees), "{case}\nno constant says {row}: {constants:#?}");
        }
    }
}
