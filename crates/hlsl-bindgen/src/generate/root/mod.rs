//! Gives pipelines their root signatures: the one written in HLSL, or else a derived one.

mod derive;
mod signatures;
mod write;

use std::sync::Arc;

use hlsl_sema::Stage;
use hlsl_sema::root_signature::{ResourceUse, RootFlags, RootSignature};
use rustc_hash::FxHashMap;

use super::bindings::{Facts, Users};
use super::files::{Form, Line};
use super::names::{Case, Scope, convert};
use super::pipeline::Member;
use crate::data::Ty;
use crate::shader::{Unit, Written};
use crate::{Error, Location, Pipeline, Setting};
use signatures::Signature;
pub use signatures::Signatures;

pub struct Root<'a> {
    /// Of its module.
    pub name: String,
    signature: Arc<Signature>,
    needs: Vec<Need<'a>>,
    /// The name of each parameter of a derived signature that is a table.
    table_names: Vec<Option<String>>,
}

/// A resource that some stages use, at the same registers.
#[derive(Clone)]
struct Need<'a> {
    facts: Facts<'a>,
    users: Users,
    /// The first form that has it.
    form: &'a Form<'a>,
    line: Line<'a>,
    /// `None` if variants or stages disagree on it.
    contents: Option<&'a Ty>,
    /// Whether a shader without a root signature of its own uses it. The compiler checks the rest.
    is_unchecked: bool,
}

impl Need<'_> {
    fn as_use(&self) -> ResourceUse<'_> {
        let Facts { name, class, space, register, count, kind, .. } = self.facts;
        let has_counter = self.users.counter;
        ResourceUse { name, span: None, class, kind, has_counter, space, register, count }
    }
}

/// One variant of one stage.
type Use<'a> = (&'a Form<'a>, &'a Unit);

/// A root signature, and the uses that it serves.
type Group<'a> = (Arc<Signature>, Vec<Use<'a>>);

fn uses<'a>(members: &[Member<'a>]) -> Vec<Use<'a>> {
    members.iter().flat_map(|member| member.file.units_of(member.item)).collect()
}

#[derive(Default)]
struct Needs<'a> {
    all: Vec<Need<'a>>,
    known: FxHashMap<Facts<'a>, usize>,
}

impl<'a> Needs<'a> {
    fn of(uses: &[Use<'a>]) -> Vec<Need<'a>> {
        let mut needs = Self::default();
        for &(form, unit) in uses {
            for bound in unit.bindings.iter().filter(|bound| bound.used) {
                let resource = &form.shader.resources[bound.resource as usize];
                needs.add(Need {
                    facts: Facts::new(resource, bound),
                    users: Users::of(bound, unit.profile.stage),
                    form,
                    line: form.line(resource.place),
                    contents: resource.contents.as_ref(),
                    is_unchecked: unit.root_signature.is_none(),
                });
            }
        }
        needs.all
    }

    /// Gives its index.
    fn add(&mut self, need: Need<'a>) -> usize {
        let identity = Facts { stride: 0, ..need.facts };
        let at = *self.known.entry(identity).or_insert_with(|| {
            self.all.push(need.clone());
            self.all.len() - 1
        });
        let known = &mut self.all[at];
        known.users.add(need.users);
        known.is_unchecked |= need.is_unchecked;
        known.facts.stride = known.facts.stride.max(need.facts.stride);
        known.contents = known.contents.filter(|_| known.contents == need.contents);
        at
    }
}

/// The distinct root signatures that `uses` have in HLSL.
fn written<'a>(uses: &[Use<'a>], known: &mut Signatures) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for &each in uses {
        let Some(written) = &each.1.root_signature else { continue };
        let signature = known.accepted(written);
        match groups.iter_mut().find(|group| group.0.container == signature.container) {
            Some(group) => group.1.push(each),
            None => groups.push((signature, vec![each])),
        }
    }
    let bare = uses.iter().filter(|(_, unit)| unit.root_signature.is_none());
    groups.iter_mut().for_each(|group| group.1.extend(bare.clone()));
    groups
}

/// Variants or stages that have different root signatures get a module for each.
fn of_written<'a>(groups: Vec<Group<'a>>) -> Vec<Root<'a>> {
    let names = Scope::default().assign(&groups, 3, |(_, uses), round| {
        let (form, unit) = uses[0];
        convert(&["root", &form.label, unit.name()][..=round].join(" "), Case::Snake)
    });
    let root = |((signature, uses), name): ((_, Vec<Use<'a>>), _)| Root {
        name,
        signature,
        needs: Needs::of(&uses),
        table_names: Vec::new(),
    };
    groups.into_iter().zip(names).map(root).collect()
}

/// Those of a pipeline that the metadata does not list. Without `derive`, only written ones.
pub fn of_implicit<'a>(
    members: &[Member<'a>],
    derive: bool,
    known: &mut Signatures,
) -> Result<Vec<Root<'a>>, Error> {
    let uses = uses(members);
    let groups = written(&uses, known);
    let location = members[0].file.line_of(members[0].item).location();
    if !groups.is_empty() || !derive {
        return checked(of_written(groups), &location);
    }
    Ok(vec![derive::derive(&[uses], &[], &location, known)?])
}

/// Those of listed pipelines that share theirs.
pub fn of_listed<'a>(
    pipelines: &[(&Pipeline, &[Member<'a>])],
    known: &mut Signatures,
) -> Result<Vec<Root<'a>>, Error> {
    let settings: Vec<&Pipeline> = pipelines.iter().map(|each| each.0).collect();
    let each: Vec<Vec<Use>> = pipelines.iter().map(|each| uses(each.1)).collect();
    let (groups, location) = (written(&each.concat(), known), &settings[0].name.location);
    if groups.is_empty() {
        return Ok(vec![derive::derive(&each, &settings, location, known)?]);
    }
    let entry_location = |(form, unit): Use| form.line(unit.entry().map(|x| x.place)).location();
    if let Some(choice) = settings.iter().find_map(|settings| first_choice(settings)) {
        return Err(Error::new(
            "a root signature that is written in HLSL leaves nothing to choose",
        )
        .at(&choice.location, "chosen here")
        .at(&entry_location(groups[0].1[0]), "this entry point has one"));
    }
    if let [first, second] =
        &groups.iter().map(|x| x.1[0]).filter(|x| x.0.label.is_empty()).take(2).collect::<Vec<_>>()
            [..]
    {
        return Err(Error::new("the entry points of a pipeline have different root signatures")
            .at(location, "this pipeline")
            .at(&entry_location(*first), "one is here")
            .at(&entry_location(*second), "another is here"));
    }
    checked(of_written(groups), location)
}

fn checked<'a>(roots: Vec<Root<'a>>, pipeline: &Location) -> Result<Vec<Root<'a>>, Error> {
    roots.iter().try_for_each(|root| root.check(pipeline))?;
    Ok(roots)
}

fn first_choice(settings: &Pipeline) -> Option<&Setting> {
    let tables = settings.tables.iter().map(|table| &table.0);
    let samplers = settings.static_samplers.iter().map(|sampler| &sampler.0);
    settings
        .root_constants
        .iter()
        .chain(&settings.root_descriptors)
        .chain(tables)
        .chain(samplers)
        .next()
}

/// A library's `GlobalRootSignature`s and `LocalRootSignature`s.
pub fn of_subobjects<'a>(member: Member<'a>, known: &mut Signatures) -> Vec<Root<'a>> {
    if member.item.stage != Stage::Library {
        return Vec::new();
    }
    let (uses, mut seen) = (uses(&[member]), FxHashMap::default());
    let all = uses.iter().flat_map(|&(form, unit)| unit.subobjects.iter().map(move |x| (form, x)));
    let all = all.filter_map(|(form, each)| {
        Some((&*each.name, &*form.label, each.root_signature.as_ref()?))
    });
    let all: Vec<_> = all.filter(|each| seen.insert((each.0, each.2), ()).is_none()).collect();
    let labelled: Vec<_> = all.iter().map(|each| (each.0, each.1)).collect();
    let names = Scope::of_module().convert_labelled(&labelled, Case::Snake);
    let root = |(each, name): (&(_, _, &Written), _)| Root {
        name,
        signature: known.accepted(each.2),
        needs: Needs::of(&uses),
        table_names: Vec::new(),
    };
    all.iter().zip(names).map(root).collect()
}

impl Root<'_> {
    fn is_local(&self) -> bool {
        self.signature.parsed.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE)
    }

    /// Direct3D must be able to create it, and every stage must reach what it uses, whether or
    /// not it declares the signature itself.
    fn check(&self, pipeline: &Location) -> Result<(), Error> {
        let (size, limit) = (self.signature.parsed.dwords(), RootSignature::MAX_DWORDS);
        if size > limit && !self.is_local() {
            let message = format!("the root signature takes {size} DWORDs; the limit is {limit}");
            let help = "a root constant takes 1, a root descriptor 2, and a whole table 1";
            return Err(Error::new(message).at(pipeline, "in this pipeline").with_help(help));
        }
        for need in self.needs.iter().filter(|need| need.is_unchecked) {
            let stages = need.users.stages();
            let mut problems =
                stages.flat_map(|stage| self.signature.parsed.check_shader(stage, [need.as_use()]));
            if let Some(problem) = problems.next() {
                let error = Error::new(problem.message).at(&need.line.location(), "declared here");
                return Err(error.at(pipeline, "in this pipeline"));
            }
        }
        Ok(())
    }
}
