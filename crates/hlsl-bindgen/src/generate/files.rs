//! Names each shader file's module, and finds what its variants have in common.

use std::fmt;

use hlsl_sema::Stage;
use rustc_hash::FxHashMap;

use super::code::{Escaped, Quoted};
use super::names::{Case, Scope, convert};
use super::variants::Key;
use crate::data::Place;
use crate::shader::{Entry, Unit};
use crate::{Error, Location, Locations, Module, Shader};

/// The modules that stand beside those of the shader files.
const FIXED_MODULES: [&str; 4] = ["hlsl", "shared", "pipelines", "embedded"];

pub struct File<'a> {
    pub index: usize,
    pub module: &'a Module<'a>,
    pub name: String,
    pub key: Key,
    /// Those nearest to the default variant come first.
    pub forms: Vec<Form<'a>>,
    /// For each variant, an index into `forms`.
    pub form_of: Vec<usize>,
    pub units: Vec<Item<'a>>,
}

/// A description that one or more variants share.
pub struct Form<'a> {
    /// Unique in the package.
    pub number: usize,
    pub shader: &'a Shader,
    locations: &'a Locations,
    /// In words, how its first variant differs from the default.
    pub label: String,
}

/// An entry point or library, in all the variants that have it.
pub struct Item<'a> {
    pub name: &'a str,
    pub stage: Stage,
    /// Of its own module, and of its function if there are variants.
    pub module_name: String,
    /// For each form, its index among the shader's units.
    pub indices: Vec<Option<usize>>,
}

/// A line of a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line<'a> {
    pub file: &'a str,
    line: u32,
}

impl Line<'_> {
    pub fn location(self) -> Location {
        Location { file: self.file.to_owned(), line: self.line }
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => Quoted(shown(self.file)).fmt(f),
            line => write!(f, "`{}:{line}`", Escaped(shown(self.file))),
        }
    }
}

/// A path without the part that says where the package lies.
pub fn shown(path: &str) -> &str {
    match path {
        "" => "<built-in>",
        _ if path.starts_with('/') || path.get(1..2) == Some(":") => {
            &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..]
        }
        _ => path.strip_prefix("../").map_or(path, shown),
    }
}

impl<'a> Form<'a> {
    pub fn line(&self, place: impl Into<Option<Place>>) -> Line<'a> {
        let found = place.into().and_then(|place| self.locations.lines.get(place as usize));
        found.map_or_else(Line::default, |&(file, line)| Line {
            file: &self.locations.files[file as usize],
            line,
        })
    }
}

impl<'a> File<'a> {
    fn new(index: usize, module: &'a Module<'a>, first_form: usize) -> Self {
        let key = Key::new(module);
        let mut order: Vec<usize> = (0..module.variants.len()).collect();
        order.sort_by_cached_key(|&at| key.differences(module.variants[at].choice).count());
        let (mut forms, mut form_of) = (Vec::new(), vec![0; order.len()]);
        let mut known = FxHashMap::default();
        for at in order {
            let variant = &module.variants[at];
            let (shader, locations) = (variant.shader, variant.locations);
            form_of[at] = *known.entry((shader.interface(), locations)).or_insert_with(|| {
                let (number, label) = (first_form + forms.len(), key.label(variant.choice));
                forms.push(Form { number, shader, locations, label });
                forms.len() - 1
            });
        }
        let units = items(&forms);
        Self { index, module, name: String::new(), key, forms, form_of, units }
    }

    pub fn unit(&self, item: &Item, form: usize) -> Option<&'a Unit> {
        item.indices[form].map(|index| &self.forms[form].shader.units[index])
    }

    /// The unit in each form that has it.
    pub fn units_of(&self, item: &Item) -> impl Iterator<Item = (&Form<'a>, &'a Unit)> {
        let forms = self.forms.iter().enumerate();
        forms.filter_map(|(index, form)| Some((form, self.unit(item, index)?)))
    }

    pub fn entry(&self, item: &Item, form: usize) -> Option<&'a Entry> {
        self.unit(item, form)?.entry()
    }

    pub fn line_of(&self, item: &Item) -> Line<'a> {
        let found =
            self.units_of(item).find_map(|(form, unit)| Some(form.line(unit.entry()?.place)));
        found.unwrap_or(Line { file: self.module.file, line: 0 })
    }
}

fn items<'a>(forms: &[Form<'a>]) -> Vec<Item<'a>> {
    let mut items: Vec<Item> = Vec::new();
    let mut known = FxHashMap::default();
    for (form, each) in forms.iter().enumerate() {
        for (index, unit) in each.shader.units.iter().enumerate() {
            let (name, stage) = (unit.name(), unit.profile.stage);
            let at = *known.entry((name, stage)).or_insert_with(|| {
                let indices = vec![None; forms.len()];
                items.push(Item { name, stage, module_name: String::new(), indices });
                items.len() - 1
            });
            items[at].indices[form] = Some(index);
        }
    }
    let mut scope = Scope::of_module();
    scope.fresh("graphics".into());
    let labelled: Vec<_> = items.iter().map(|item| (item.name, item.stage.name())).collect();
    for (item, name) in items.iter_mut().zip(scope.convert_labelled(&labelled, Case::Snake)) {
        item.module_name = name;
    }
    items
}

pub fn prepare<'a>(modules: &'a [Module<'a>]) -> Result<Vec<File<'a>>, Vec<Error>> {
    let mut forms = 0;
    let files = modules.iter().enumerate().map(|(index, module)| {
        let file = File::new(index, module, forms);
        forms += file.forms.len();
        file
    });
    let mut files: Vec<File> = files.collect();
    let mut scope = Scope::reserving(&FIXED_MODULES);
    name_explicitly(&mut files, &mut scope)?;
    let unnamed: Vec<&File> = files.iter().filter(|file| file.module.name.is_none()).collect();
    let names = scope.assign(&unnamed, PATH_ROUNDS + 1, |file, round| match round {
        PATH_ROUNDS => {
            let entry = file.units.first().map_or("", |item| item.name);
            convert(&format!("{} {entry}", path_name(file.module.file, 0)), Case::Snake)
        }
        _ => path_name(file.module.file, round),
    });
    let unnamed = files.iter_mut().filter(|file| file.module.name.is_none());
    unnamed.zip(names).for_each(|(file, name)| file.name = name);
    Ok(files)
}

fn name_explicitly(files: &mut [File], scope: &mut Scope) -> Result<(), Vec<Error>> {
    let (mut owners, mut errors) = (FxHashMap::default(), Vec::new());
    for file in files {
        let Some(given) = file.module.name else { continue };
        file.name = convert(given, Case::Snake);
        let place = Location { file: file.module.file.to_owned(), line: 0 };
        if scope.fresh(file.name.clone()) == file.name {
            owners.insert(file.name.clone(), place);
            continue;
        }
        let error = Error::new(format!("the module name '{}' is taken", file.name))
            .at(&place, format!("this shader is named '{given}'"));
        errors.push(match owners.get(&file.name) {
            Some(other) => error.at(other, "so is this one").with_help("change one `name`"),
            None => error.with_help("generated code has a module of that name; change `name`"),
        });
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// The number of candidates that [`path_name`] has.
pub const PATH_ROUNDS: usize = 6;

/// A module's name: the file's stem, then with more and more folders, and last with its extension.
pub fn path_name(path: &str, round: usize) -> String {
    let mut parts = shown(path).rsplit('/');
    let file = parts.next().unwrap_or(path);
    if round == PATH_ROUNDS - 1 {
        return convert(file, Case::Snake);
    }
    let stem = file.rsplit_once('.').map_or(file, |parts| parts.0);
    let words =
        parts.take(round).fold(stem.to_owned(), |words, folder| format!("{folder} {words}"));
    convert(&words, Case::Snake)
}
