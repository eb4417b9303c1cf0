//! Checks that each stage of a pipeline provides what the next one reads.

use hlsl_sema::Stage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{File, Form};
use super::pipeline::Member;
use crate::shader::{Entry, Link, Row};
use crate::{AxisValue, Error};

/// The graphics stages in the order in which they run.
pub const ORDER: [Stage; 7] = {
    use Stage::*;
    [Amplification, Mesh, Vertex, Hull, Domain, Geometry, Pixel]
};

type Side<'a> = (&'a Form<'a>, &'a Entry);

/// `members` are in [`ORDER`].
pub fn check(members: &[Member]) -> Result<(), Error> {
    for [producer, consumer] in members.array_windows() {
        let outputs = by_shared_defines(producer, consumer.file);
        for (defines, consumers) in by_shared_defines(consumer, producer.file).groups {
            let Some(&at) = outputs.known.get(&defines) else { continue };
            for consumer in consumers {
                outputs.groups[at].1.iter().try_for_each(|&producer| link(producer, consumer))?;
            }
        }
    }
    Ok(())
}

/// Variants go together if they agree on the defines that both files have.
#[derive(Default)]
struct Groups<'a> {
    groups: Vec<(Vec<Defined<'a>>, Vec<Side<'a>>)>,
    known: FxHashMap<Vec<Defined<'a>>, usize>,
}

type Defined<'a> = (&'a str, &'a AxisValue);

fn by_shared_defines<'a>(member: &Member<'a>, other: &File) -> Groups<'a> {
    let (file, mut result, mut seen) = (member.file, Groups::default(), FxHashSet::default());
    for (variant, &form) in file.module.variants.iter().zip(&file.form_of) {
        let Some(entry) = file.entry(member.item, form) else { continue };
        let axes = file.module.axes.iter().zip(variant.choice);
        let shared =
            axes.filter(|(axis, _)| other.module.axes.iter().any(|x| x.define == axis.define));
        let mut defines: Vec<_> =
            shared.map(|(axis, &at)| (&*axis.define, &axis.values[at])).collect();
        defines.sort_by_key(|defined| defined.0);
        let at = *result.known.entry(defines).or_insert_with_key(|defines| {
            result.groups.push((defines.clone(), Vec::new()));
            result.groups.len() - 1
        });
        let links = [&entry.inputs, &entry.outputs, &entry.patch]
            .map(|rows| rows.iter().map(|row| &row.link).collect::<Vec<_>>());
        if seen.insert((at, links)) {
            result.groups[at].1.push((&file.forms[form], entry));
        }
    }
    result
}

fn link(producer: Side, consumer: Side) -> Result<(), Error> {
    let (from, to) = (producer.1, consumer.1);
    let primitives = if from.stage == Stage::Mesh { &from.patch[..] } else { &[] };
    let outputs: Vec<&Row> = from.outputs.iter().chain(primitives).collect();
    to.inputs.iter().try_for_each(|input| link_row(producer, &outputs, consumer, input))?;
    if to.stage == Stage::Domain {
        let constants: Vec<&Row> = from.patch.iter().collect();
        to.patch.iter().try_for_each(|input| link_row(producer, &constants, consumer, input))?;
    }
    Ok(())
}

fn link_row(producer: Side, outputs: &[&Row], consumer: Side, input: &Row) -> Result<(), Error> {
    let wanted = &input.link;
    let is_match = |row: &&&Row| {
        row.link.index == wanted.index && row.link.semantic.eq_ignore_ascii_case(&wanted.semantic)
    };
    let output = outputs.iter().find(is_match);
    let (problem, help) = match output {
        None if !wanted.required => return Ok(()),
        None => ("does not write it".to_owned(), None),
        Some(output) => match mismatch(&output.link, wanted, producer.1.stage) {
            Some(found) => found,
            None => return Ok(()),
        },
    };
    let (from, to) = (&producer.1.name, &consumer.1.name);
    let semantic = format!("{}{}", wanted.semantic, wanted.index);
    let variant = match [&consumer.0.label, &producer.0.label].into_iter().find(|x| !x.is_empty()) {
        Some(label) => format!(" (in the variant with {label})"),
        None => String::new(),
    };
    let written = output.map_or(producer.1.place, |row| row.place);
    let error = Error::new(format!("'{to}' reads {semantic}, but '{from}' {problem}{variant}"))
        .at(&consumer.0.line(input.place).location(), "read here")
        .at(&producer.0.line(written).location(), format!("the {} shader", producer.1.stage));
    Err(Error { help: help.map(str::to_owned), ..error })
}

fn mismatch(output: &Link, input: &Link, from: Stage) -> Option<(String, Option<&'static str>)> {
    let stored = |link: &Link| (link.number.is_float(), link.number.size());
    if stored(output) != stored(input) {
        return Some(("writes it with another type".to_owned(), None));
    }
    if output.columns < input.columns {
        return Some((
            format!("writes only {} of its {} components", output.columns, input.columns),
            None,
        ));
    }
    // Direct3D links a mesh shader by semantics, and every other stage by registers too.
    let place =
        |link: &Link| format!("{}.{}", link.row, ['x', 'y', 'z', 'w'][link.column as usize]);
    (from != Stage::Mesh && place(output) != place(input)).then(|| {
        let problem = format!("writes it to register {}, not {}", place(output), place(input));
        (
            problem,
            Some("declare the inputs in the order of the outputs, leaving out only the last ones"),
        )
    })
}
