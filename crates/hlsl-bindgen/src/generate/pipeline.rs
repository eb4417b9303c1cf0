//! Finds a package's pipelines, listed or not, checks them, and gives each its root signature.

use hlsl_sema::Stage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Quoted};
use super::entries::shader_name;
use super::files::{File, Item};
use super::input_layout::Layout;
use super::names::{Case, Scope, convert, suggest};
use super::root::{self, Root, Signatures};
use super::{Generator, link};
use crate::{Error, Pipeline, Setting};

/// An entry point of a pipeline.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub file: &'a File<'a>,
    pub item: &'a Item<'a>,
}

/// The module that a root signature is written in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Entry { file: usize, item: usize },
    Graphics { file: usize },
    Listed(usize),
}

#[derive(Default)]
pub struct Pipelines<'a> {
    listed: Vec<Listed<'a>>,
    roots: FxHashMap<Owner, Vec<Root<'a>>>,
}

struct Listed<'a> {
    settings: &'a Pipeline,
    name: String,
    members: Vec<Member<'a>>,
    /// The pipeline that has its root signature.
    owner: usize,
    /// The vertex shader's file, and the input layout of each of its forms.
    layouts: Option<(&'a File<'a>, Vec<Option<Layout<'a>>>)>,
}

/// Finds what the settings name. Of several with one name, it finds the first.
struct Directory<'a> {
    all: &'a [Pipeline],
    files: &'a [File<'a>],
    by_name: FxHashMap<&'a str, usize>,
    by_module_name: FxHashMap<String, usize>,
    files_by_name: FxHashMap<&'a str, &'a File<'a>>,
}

impl<'a> Directory<'a> {
    fn new(all: &'a [Pipeline], files: &'a [File<'a>]) -> Self {
        let names = all.iter().enumerate().rev().map(|(index, it)| (&*it.name.text, index));
        Self {
            all,
            files,
            by_name: names.clone().collect(),
            by_module_name: names
                .map(|(name, index)| (convert(name, Case::Snake), index))
                .collect(),
            files_by_name: files.iter().map(|file| (&*file.name, file)).collect(),
        }
    }
}

/// All the results, or all the errors.
fn all<T>(results: impl Iterator<Item = Result<T, Error>>) -> Result<Vec<T>, Vec<Error>> {
    let mut errors = Vec::new();
    let values = results.filter_map(|each| each.map_err(|error| errors.push(error)).ok()).collect();
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}

impl<'a> Pipelines<'a> {
    pub fn new(settings: &'a [Pipeline], files: &'a [File<'a>]) -> Result<Self, Vec<Error>> {
        let directory = &Directory::new(settings, files);
        let listed = all((0..settings.len()).map(|index| Listed::new(directory, index)))?;
        let members = listed.iter().flat_map(|listed| &listed.members);
        let taken: FxHashSet<_> = members.map(|member| std::ptr::from_ref(member.item)).collect();
        let mut sharing = vec![Vec::new(); listed.len()];
        listed.iter().for_each(|each| sharing[each.owner].push((each.settings, &each.members[..])));
        let (mut roots, known) = (Vec::new(), &mut Signatures::default());
        for (index, group) in sharing.iter().enumerate().filter(|(_, group)| !group.is_empty()) {
            roots.push(root::of_listed(group, known).map(|own| vec![(Owner::Listed(index), own)]));
        }
        roots.extend(files.iter().map(|file| implicit(file, &taken, known)));
        let roots = all(roots.into_iter())?.into_iter().flatten().collect();
        Ok(Self { listed, roots })
    }

    pub fn roots_of(&self, owner: Owner) -> &[Root<'a>] {
        self.roots.get(&owner).map_or(&[], Vec::as_slice)
    }
}

/// The root signatures of a file's entry points that no listed pipeline has taken.
fn implicit<'a>(
    file: &'a File<'a>,
    taken: &FxHashSet<*const Item<'a>>,
    known: &mut Signatures,
) -> Result<Vec<(Owner, Vec<Root<'a>>)>, Error> {
    let is_free = |item: &Item<'a>| !taken.contains(&std::ptr::from_ref(item));
    let graphics = file.units.iter().filter(|item| link::ORDER.contains(&item.stage));
    let mut chain: Vec<Member> = graphics.map(|item| Member { file, item }).collect();
    let is_pipeline = chain.iter().all(|member| is_free(member.item)) && draws(&chain);
    let mut roots = Vec::new();
    if is_pipeline {
        // With more stages than a pair, the host may run some of them without the others.
        if chain.len() == 2 && arrange(&mut chain).is_ok() {
            let note = "a file's lone pair of stages is a pipeline, unless `pipeline` lists either";
            link::check(&chain).map_err(|error| match error.help {
                Some(_) => error,
                None => error.with_help(note),
            })?;
        }
        roots.push((Owner::Graphics { file: file.index }, root::of_implicit(&chain, true, known)?));
    }
    for (index, item) in file.units.iter().enumerate() {
        let is_graphics = link::ORDER.contains(&item.stage);
        let member = Member { file, item };
        let mut own = root::of_subobjects(member, known);
        if is_free(item) && !(is_graphics && is_pipeline) {
            let derive = !is_graphics && own.is_empty();
            own.extend(root::of_implicit(&[member], derive, known)?);
        }
        roots.push((Owner::Entry { file: file.index, item: index }, own));
    }
    Ok(roots)
}

/// Whether one root signature can serve whichever of a file's graphics stages run together. If
/// some of several have one in HLSL, it says nothing about the rest.
fn draws(members: &[Member]) -> bool {
    let has = |stage| members.iter().any(|member| member.item.stage == stage);
    let is_written = |member: &Member| {
        member.file.units_of(member.item).any(|(_, unit)| unit.root_signature.is_some())
    };
    has(Stage::Pixel)
        && (has(Stage::Vertex) || has(Stage::Mesh))
        && (arrange(&mut members.to_vec()).is_ok() || !members.iter().any(is_written))
}

/// Puts stages in the order in which they run, or says why they are no pipeline.
fn arrange(members: &mut [Member]) -> Result<(), &'static str> {
    use Stage::*;
    members.sort_by_key(|member| link::ORDER.iter().position(|&stage| stage == member.item.stage));
    let stages: Vec<Stage> = members.iter().map(|member| member.item.stage).collect();
    match stages.strip_suffix(&[Pixel]).unwrap_or(&stages) {
        [Vertex]
        | [Vertex, Geometry]
        | [Vertex, Hull, Domain]
        | [Vertex, Hull, Domain, Geometry] => Ok(()),
        [Mesh] | [Amplification, Mesh] => Ok(()),
        _ if stages == [Compute] => Ok(()),
        [_, ..] if stages.iter().all(|&stage| stage == Library) => Ok(()),
        _ => Err(
            "a pipeline is one compute shader, some libraries, or a vertex or mesh shader with at most one of each other stage",
        ),
    }
}

impl<'a> Listed<'a> {
    fn new(directory: &Directory<'a>, index: usize) -> Result<Self, Error> {
        let settings = &directory.all[index];
        let Setting { text, location } = &settings.name;
        let name = convert(text, Case::Snake);
        let first = directory.by_module_name[&name];
        if first != index {
            let other = &directory.all[first].name;
            let error = Error::new(format!("two pipelines have the module name '{name}'"));
            return Err(error.at(location, "this one").at(&other.location, "and this one"));
        }
        let mut members = Vec::new();
        for entry in &settings.entries {
            members.extend(find_members(entry, directory)?);
        }
        arrange(&mut members).map_err(|help| {
            let stages: Vec<_> = members.iter().map(|member| member.item.stage.name()).collect();
            let message =
                format!("the stages of '{text}' ({}) cannot run together", stages.join(", "));
            Error::new(message).at(location, "this pipeline").with_help(help)
        })?;
        if members[0].item.stage != Stage::Library {
            link::check(&members).map_err(|error| error.at(location, "in this pipeline"))?;
        }
        let Member { file, item } = members[0];
        let layouts = match settings.vertex_inputs.first() {
            _ if item.stage == Stage::Vertex => {
                Some((file, Layout::of_forms(file, item, &settings.vertex_inputs)?))
            }
            Some(input) => {
                let error = Error::new(format!("'{text}' has no vertex shader"));
                return Err(error.at(&input.semantic.location, "so it has no such input"));
            }
            None => None,
        };
        let name = Scope::reserving(&["hlsl"]).fresh(name);
        Ok(Self { settings, name, members, owner: owner(directory, index)?, layouts })
    }
}

/// Follows `share-root-signature` to its end.
fn owner(Directory { all, by_name, .. }: &Directory, start: usize) -> Result<usize, Error> {
    let mut index = start;
    for _ in 0..=all.len() {
        let Some(shared) = &all[index].share_root_signature else { return Ok(index) };
        index = *by_name.get(&*shared.text).ok_or_else(|| {
            Error::new(format!("there is no pipeline '{}'", shared.text))
                .at(&shared.location, "named here")
                .with_help(suggest(&shared.text, all.iter().map(|other| &*other.name.text)))
        })?;
    }
    let error = Error::new("`share-root-signature` goes round in a circle");
    Err(error.at(&all[start].name.location, "from this pipeline"))
}

/// Reads `module::EntryPoint` or `module`.
fn find_members<'a>(
    setting: &Setting,
    directory: &Directory<'a>,
) -> Result<Vec<Member<'a>>, Error> {
    let (module, entry) = match setting.text.split_once("::") {
        Some((module, entry)) => (module, Some(entry)),
        None => (setting.text.as_str(), None),
    };
    let error = |message: String, help| {
        Error::new(message).at(&setting.location, "named here").with_help(help)
    };
    let wanted = convert(module, Case::Snake);
    let file = *directory.files_by_name.get(&*wanted).ok_or_else(|| {
        let help = suggest(module, directory.files.iter().map(|file| &*file.name));
        error(format!("there is no shader module '{module}'"), help)
    })?;
    let items = file.units.iter().filter(|item| entry.is_none_or(|entry| item.name == entry));
    let members: Vec<Member> = items.map(|item| Member { file, item }).collect();
    match entry {
        Some(entry) if members.is_empty() => {
            let help = suggest(entry, file.units.iter().map(|item| item.name));
            Err(error(format!("'{module}' has no entry point '{entry}'"), help))
        }
        _ => Ok(members),
    }
}

impl Generator<'_> {
    pub(super) fn listed_pipelines(&mut self, code: &mut Code) {
        code.module("The pipelines that the package's metadata lists.", "pipelines", |code| {
            for (index, listed) in self.pipelines.listed.iter().enumerate() {
                let doc = format!("The pipeline {}.", Quoted(&listed.settings.name.text));
                code.module(&doc, &listed.name, |code| self.listed_pipeline(code, index));
            }
        });
    }

    fn listed_pipeline(&mut self, code: &mut Code, index: usize) {
        let (site, all) = (self.site(None, 2), &self.pipelines.listed);
        let (listed, mut scope) = (&all[index], Scope::default());
        for &Member { file, item } in &listed.members {
            let case = if file.module.axes.is_empty() { Case::Upper } else { Case::Snake };
            let role = match item.stage {
                Stage::Library => format!("{} library", file.name),
                stage => format!("{stage} shader"),
            };
            let path = site.path(&format!("{}::{}", file.name, shader_name(file, item)));
            // A function shares its name with the entry point's module, which comes along.
            code.import(&path, &scope.fresh(convert(&role, case)));
        }
        if let Some((file, layouts)) = &listed.layouts {
            Layout::write_chosen(code, site, file, layouts);
        }
        for root in self.pipelines.roots_of(Owner::Listed(listed.owner)) {
            if listed.owner == index {
                self.root(code, site, root);
            } else {
                code.import(
                    &format!("super::{}::{}", all[listed.owner].name, root.name),
                    &root.name,
                );
            }
        }
    }
}
