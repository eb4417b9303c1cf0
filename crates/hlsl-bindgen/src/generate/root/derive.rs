//! Derives a root signature from what a pipeline's stages use, in all their variants.
//!
//! It is written in HLSL's notation and parsed, so it obeys the rules of a written one. It has
//! version 1.0, which promises nothing about descriptors: a variant's unused ones may stay unset.

use std::cell::LazyCell;

use hlsl_sema::Stage;
use hlsl_sema::root_signature::{self, Scope, Version, Visibility};
use hlsl_sema::types::ResourceClass;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Need, Needs, Root, Signatures, Use};
use crate::generate::names::suggest;
use crate::shader::{Unit, Written};
use crate::{Error, Location, Pipeline, Setting};

/// With more constant buffers than this, those without a setting go in a table.
const MAX_ROOT_CBVS: usize = 14;

/// How a resource is bound. Parameters come in this order: what changes most often first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Choice {
    Constants,
    Descriptor,
    Table(String),
    /// With its arguments.
    StaticSampler(String),
}

/// Registers that one clause binds. Resources that overlap there share it.
#[derive(Clone)]
struct Clause {
    choice: Choice,
    /// Whether a setting made the choice.
    is_chosen: bool,
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
    /// Set if another stage of a pipeline has another resource at these registers.
    only: Option<Visibility>,
    visibility: Visibility,
    dwords: u32,
}

pub fn derive<'a>(
    pipelines: &[Vec<Use<'a>>],
    settings: &[&Pipeline],
    location: &Location,
    known: &mut Signatures,
) -> Result<Root<'a>, Error> {
    let mut needs = Needs::default();
    let mut contested = FxHashSet::default();
    for uses in pipelines {
        let own = Needs::of(uses);
        let flags = contests(&own);
        for (need, is_contested) in own.into_iter().zip(flags) {
            let at = needs.add(need);
            contested.extend(is_contested.then_some(at));
        }
    }
    let (needs, uses) = (needs.all, pipelines.concat());
    let choices = choices(&needs, &uses, settings)?;
    let mut clauses = merge(clauses(&needs, choices, &contested));
    clauses.sort_by(|a, b| (&a.choice, a.only).cmp(&(&b.choice, b.only)));
    let (text, table_names) = notation(&clauses, &uses);
    let signature = known
        .parse(&Written { text, version: Version::V1_0, local: false })
        .map_err(|error| Error::new(error.message).at(location, "derived for this pipeline"))?;
    let root = Root { name: "root".to_owned(), signature, needs, table_names };
    root.check(location)?;
    Ok(root)
}

fn last_register(need: &Need) -> u32 {
    need.facts.count.map_or(u32::MAX, |count| need.facts.register.saturating_add(count.max(1) - 1))
}

fn visibility(need: &Need) -> Visibility {
    need.users.stages().map(Visibility::of).reduce(wider).unwrap_or_default()
}

fn wider(a: Visibility, b: Visibility) -> Visibility {
    if a == b { a } else { Visibility::All }
}

/// Whether each shares registers with another resource that other stages use.
fn contests(needs: &[Need]) -> Vec<bool> {
    let start = |need: &Need| (need.facts.class, need.facts.space, need.facts.register);
    let mut sorted: Vec<_> = needs.iter().enumerate().collect();
    sorted.sort_by_key(|each| start(each.1));
    let mut flags = vec![false; needs.len()];
    for (rank, &(index, a)) in sorted.iter().enumerate() {
        let end = (a.facts.class, a.facts.space, last_register(a));
        for &(other, b) in sorted[rank + 1..].iter().take_while(|each| start(each.1) <= end) {
            if (a.facts.name, a.facts.register) != (b.facts.name, b.facts.register)
                && !a.users.stages().eq(b.users.stages())
            {
                (flags[index], flags[other]) = (true, true);
            }
        }
    }
    flags
}

/// What the settings choose for each need.
fn choices(
    needs: &[Need],
    uses: &[Use],
    settings: &[&Pipeline],
) -> Result<Vec<Option<Choice>>, Error> {
    let mut chosen: Vec<Option<(Choice, &Setting)>> = vec![None; needs.len()];
    let listed = settings.iter().map(|each| listed_choices(each)).collect::<Result<Vec<_>, _>>()?;
    let declared = || uses.iter().flat_map(|(form, _)| &form.shader.resources).map(|x| &*x.name);
    // The needs of each declared name, if any is asked for.
    let named = LazyCell::new(|| {
        let mut named: FxHashMap<_, _> = declared().map(|name| (name, Vec::new())).collect();
        for (index, need) in needs.iter().enumerate() {
            named.entry(need.facts.name).or_default().push(index);
        }
        named
    });
    for (name, choice) in listed.concat() {
        let Some(indices) = named.get(&*name.text) else {
            return Err(Error::new(format!("the pipeline has no resource '{}'", name.text))
                .at(&name.location, "named here")
                .with_help(suggest(&name.text, declared())));
        };
        for &index in indices {
            let (need, slot) = (&needs[index], &mut chosen[index]);
            let error = |problem: &str| {
                Error::new(format!("'{}' {problem}", name.text)).at(&name.location, "chosen here")
            };
            if let Some(problem) = misfit(need, &choice) {
                return Err(error(problem).at(&need.line.location(), "declared here"));
            }
            if let Some((_, other)) = slot.replace((choice.clone(), name)).filter(|x| x.0 != choice)
            {
                return Err(error("is bound in two ways").at(&other.location, "and here"));
            }
        }
    }
    Ok(chosen.into_iter().map(|each| each.map(|each| each.0)).collect())
}

fn listed_choices(settings: &Pipeline) -> Result<Vec<(&Setting, Choice)>, Error> {
    let mut all: Vec<_> = settings.root_constants.iter().map(|x| (x, Choice::Constants)).collect();
    all.extend(settings.root_descriptors.iter().map(|name| (name, Choice::Descriptor)));
    for (table, names) in &settings.tables {
        all.extend(names.iter().map(|name| (name, Choice::Table(table.text.clone()))));
    }
    for (name, arguments) in &settings.static_samplers {
        all.push((name, Choice::StaticSampler(sampler_arguments(arguments)?)));
    }
    Ok(all)
}

/// Checks that the text is one sampler's arguments and no more, and puts a comma before it.
fn sampler_arguments(setting: &Setting) -> Result<String, Error> {
    let text = setting.text.trim();
    let arguments = if text.is_empty() { String::new() } else { format!(", {text}") };
    let error =
        |message: String| Error::new(message).at(&setting.location, "in this static sampler");
    if text.contains(['(', ')']) {
        return Err(error("a static sampler's arguments cannot hold parentheses".to_owned()));
    }
    let alone =
        format!("StaticSampler(s0, space = 0, visibility = SHADER_VISIBILITY_ALL{arguments})");
    match root_signature::parse(&alone, None, Version::V1_0, Scope::Global) {
        Ok(_) => Ok(arguments),
        Err(fault) => Err(Error { help: fault.helps.first().cloned(), ..error(fault.message) }),
    }
}

fn misfit(need: &Need, choice: &Choice) -> Option<&'static str> {
    let (class, is_single) = (need.facts.class, need.facts.count == Some(1));
    match choice {
        Choice::Table(_) => None,
        _ if !is_single => Some("is an array, which needs a table"),
        Choice::Constants => (class != ResourceClass::Cbv).then_some("is not a constant buffer"),
        Choice::Descriptor => (!need.as_use().fits_root_descriptor()).then_some(
            "cannot be a root descriptor: only a constant, raw or structured buffer without a counter can",
        ),
        Choice::StaticSampler(_) => (class != ResourceClass::Sampler).then_some("is not a sampler"),
    }
}

fn clauses(
    needs: &[Need],
    choices: Vec<Option<Choice>>,
    contested: &FxHashSet<usize>,
) -> Vec<Clause> {
    let is_lone_cbv =
        |need: &Need| (need.facts.class, need.facts.count) == (ResourceClass::Cbv, Some(1));
    let has_few_cbvs = needs.iter().filter(|need| is_lone_cbv(need)).count() <= MAX_ROOT_CBVS;
    let mut clauses = Vec::new();
    for (index, (need, choice)) in needs.iter().zip(choices).enumerate() {
        let default = match (need.facts.class, need.facts.count) {
            _ if is_lone_cbv(need) && has_few_cbvs => Choice::Descriptor,
            (_, None) => Choice::Table(format!("{} table", need.facts.name)),
            (ResourceClass::Sampler, _) => Choice::Table("samplers".to_owned()),
            _ => Choice::Table("resources".to_owned()),
        };
        let clause = Clause {
            is_chosen: choice.is_some(),
            choice: choice.unwrap_or(default),
            class: need.facts.class,
            space: need.facts.space,
            first: need.facts.register,
            last: last_register(need),
            only: None,
            visibility: visibility(need),
            dwords: need.facts.stride.div_ceil(4).max(1),
        };
        if contested.contains(&index) {
            let stages = need.users.stages().map(Visibility::of);
            clauses.extend(stages.map(|x| Clause {
                only: Some(x),
                visibility: x,
                ..clause.clone()
            }));
        } else {
            clauses.push(clause);
        }
    }
    clauses
}

/// Joins clauses that overlap, as those of different variants or pipelines may.
fn merge(mut clauses: Vec<Clause>) -> Vec<Clause> {
    clauses.sort_by_key(|clause| (clause.only, clause.class, clause.space, clause.first));
    clauses.dedup_by(|next, kept| {
        let overlaps = (next.only, next.class, next.space) == (kept.only, kept.class, kept.space)
            && next.first <= kept.last;
        if overlaps {
            let is_table = |clause: &Clause| matches!(clause.choice, Choice::Table(_));
            if !kept.is_chosen && (next.is_chosen || (is_table(next) && !is_table(kept))) {
                (kept.choice, kept.is_chosen) = (next.choice.clone(), next.is_chosen);
            }
            kept.last = kept.last.max(next.last);
            kept.visibility = wider(kept.visibility, next.visibility);
            kept.dwords = kept.dwords.max(next.dwords);
        }
        overlaps
    });
    clauses
}

/// The signature's text, and the name of each parameter that is a table.
fn notation(clauses: &[Clause], uses: &[Use]) -> (String, Vec<Option<String>>) {
    let (mut parts, mut table_names) = (vec![format!("RootFlags({})", flags(uses))], Vec::new());
    let is_one_table = |a: &Clause, b: &Clause| {
        matches!(a.choice, Choice::Table(_)) && (&a.choice, a.only) == (&b.choice, b.only)
    };
    for group in clauses.chunk_by(is_one_table) {
        let first = &group[0];
        let visibility = group.iter().map(|clause| clause.visibility).fold(first.visibility, wider);
        let visibility = format!("visibility = {}", visibility.keyword());
        let (registers, dwords) = (registers(first), first.dwords);
        let mut table_name = None;
        parts.push(match &first.choice {
            Choice::Constants => {
                format!("RootConstants({registers}, num32BitConstants = {dwords}, {visibility})")
            }
            Choice::Descriptor => format!("{}({registers}, {visibility})", keyword(first.class)),
            Choice::StaticSampler(rest) => {
                format!("StaticSampler({registers}, {visibility}{rest})")
            }
            Choice::Table(name) => {
                table_name =
                    Some(first.only.map_or(name.clone(), |only| format!("{only:?} {name}")));
                format!("DescriptorTable({}{visibility})", ranges(group))
            }
        });
        table_names.push(table_name);
    }
    (parts.join(", "), table_names)
}

fn registers(clause: &Clause) -> String {
    format!("{}{}, space = {}", clause.class.letter(), clause.first, clause.space)
}

fn keyword(class: ResourceClass) -> &'static str {
    ["SRV", "UAV", "CBV", "Sampler"][class as usize]
}

/// Unbounded ranges come last and all start at one offset, as views of the same descriptors.
fn ranges(clauses: &[Clause]) -> String {
    let (unbounded, bounded): (Vec<_>, Vec<_>) = clauses.iter().partition(|x| x.last == u32::MAX);
    let (mut text, mut offset) = (String::new(), 0u64);
    for clause in bounded.into_iter().chain(unbounded) {
        let count = (clause.last != u32::MAX).then(|| clause.last - clause.first + 1);
        let length = count.map_or("unbounded".to_owned(), |count| count.to_string());
        let (keyword, registers) = (keyword(clause.class), registers(clause));
        text += &format!("{keyword}({registers}, numDescriptors = {length}, offset = {offset}), ");
        offset += u64::from(count.unwrap_or(0));
    }
    text
}

fn flags(uses: &[Use]) -> String {
    let any = |test: fn(&Unit) -> bool| uses.iter().any(|(_, unit)| test(unit));
    let flags = [
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", any(|unit| unit.profile.stage == Stage::Vertex)),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", any(|unit| unit.resource_heap)),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", any(|unit| unit.sampler_heap)),
    ];
    let set: Vec<&str> = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
    if set.is_empty() { "0".to_owned() } else { set.join(" | ") }
}
