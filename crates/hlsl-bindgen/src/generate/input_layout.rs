//! Writes input layouts, with the vertex structs that a pipeline's choices call for.

use rustc_hash::FxHashMap;

use super::catalog::TypeNames;
use super::code::{Code, Grouped, Quoted, list};
use super::files::{File, Item};
use super::names::{Case, Scope, suggest};
use super::structs;
use super::types::Site;
use super::variants::Varying;
use crate::data::Body;
use crate::vertex::{self, Attribute, FORMATS, Format};
use crate::{Error, VertexInput};

/// `D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT`
const SLOTS: u32 = 32;

/// How the inputs of one variant of a vertex shader are read.
#[derive(PartialEq, Eq, Hash)]
pub struct Layout<'a> {
    elements: Vec<Element<'a>>,
    /// In the order of their slots.
    buffers: Vec<Buffer>,
}

#[derive(PartialEq, Eq, Hash)]
struct Element<'a> {
    semantic: &'a str,
    index: u32,
    format: Format,
    slot: u32,
    offset: u32,
    instance_step: Option<u32>,
}

#[derive(PartialEq, Eq, Hash)]
struct Buffer {
    slot: u32,
    stride: u32,
    per_instance: bool,
    body: Body,
}

/// An attribute with the choices that apply to it.
struct Chosen<'a> {
    attribute: &'a Attribute,
    format: Format,
    slot: u32,
    instance_step: Option<u32>,
}

/// A semantic without an index stands for all its indices, unless one has a setting of its own.
fn setting_of<'a>(attribute: &Attribute, inputs: &'a [VertexInput]) -> Option<&'a VertexInput> {
    let find = |name: &str| inputs.iter().find(|x| x.semantic.text.eq_ignore_ascii_case(name));
    find(&indexed(attribute)).or_else(|| find(&attribute.semantic))
}

fn indexed(attribute: &Attribute) -> String {
    format!("{}{}", attribute.semantic, attribute.indices[0])
}

fn choose<'a>(attribute: &'a Attribute, inputs: &[VertexInput]) -> Result<Chosen<'a>, Error> {
    let mut chosen = Chosen { attribute, format: attribute.format(), slot: 0, instance_step: None };
    let Some(input) = setting_of(attribute, inputs) else { return Ok(chosen) };
    chosen.instance_step = input.instance_step;
    chosen.slot = input.slot.unwrap_or(input.instance_step.is_some().into());
    if chosen.slot >= SLOTS {
        let message = format!("there is no slot {}: the last is {}", chosen.slot, SLOTS - 1);
        return Err(Error::new(message).at(&input.semantic.location, "for this input"));
    }
    let Some(name) = &input.format else { return Ok(chosen) };
    let error = |message: String| Error::new(message).at(&name.location, "set here");
    let fitting = FORMATS.iter().filter(|format| format.feeds(attribute.number));
    let help = suggest(&name.text, fitting.map(|format| format.name));
    match Format::named(&name.text) {
        Some(format) if format.feeds(attribute.number) => Ok(Chosen { format, ..chosen }),
        Some(_) => Err(error(format!(
            "the format {} does not fit the type of '{}'",
            name.text, attribute.name
        ))
        .with_help("UINT goes with uint, SINT with int, and the other formats with float")),
        None => Err(error(format!("'{}' is not a vertex format", name.text)).with_help(help)),
    }
}

impl<'a> Layout<'a> {
    fn new(attributes: &'a [Attribute], inputs: &[VertexInput]) -> Result<Self, Error> {
        let chosen = attributes.iter().map(|attribute| choose(attribute, inputs));
        let mut chosen = chosen.collect::<Result<Vec<_>, _>>()?;
        chosen.sort_by_key(|each| each.slot);
        let mut layout = Self { elements: Vec::new(), buffers: Vec::new() };
        for group in chosen.chunk_by(|a, b| a.slot == b.slot) {
            let Chosen { slot, instance_step, .. } = group[0];
            if let Some(other) = group.iter().find(|each| each.instance_step != instance_step) {
                return Err(mixed_steps(slot, [group[0].attribute, other.attribute], inputs));
            }
            let (offsets, stride, body) =
                vertex::lay_out(group.iter().map(|x| (x.attribute, x.format)));
            layout.buffers.push(Buffer {
                slot,
                stride,
                per_instance: instance_step.is_some(),
                body,
            });
            for (&Chosen { attribute, format, .. }, start) in group.iter().zip(offsets) {
                let offsets = (start..).step_by(format.size() as usize);
                layout.elements.extend(attribute.indices.iter().zip(offsets).map(
                    |(&index, offset)| Element {
                        semantic: &attribute.semantic,
                        index,
                        format,
                        slot,
                        offset,
                        instance_step,
                    },
                ));
            }
        }
        Ok(layout)
    }

    /// The layout in each form that has the entry point.
    pub fn of_forms(
        file: &File<'a>,
        item: &Item,
        inputs: &[VertexInput],
    ) -> Result<Vec<Option<Self>>, Error> {
        let forms = || (0..file.forms.len()).map(|form| file.entry(item, form));
        let attributes = || forms().flatten().flat_map(|entry| &entry.attributes);
        for input in inputs {
            if !attributes().any(|each| setting_of(each, std::slice::from_ref(input)).is_some()) {
                let (name, known) =
                    (&input.semantic.text, attributes().map(indexed).collect::<Vec<_>>());
                return Err(Error::new(format!("'{}' has no input '{name}'", item.name))
                    .at(&input.semantic.location, "named here")
                    .with_help(suggest(name, known.iter().map(String::as_str))));
            }
        }
        forms().map(|entry| entry.map(|x| Self::new(&x.attributes, inputs)).transpose()).collect()
    }

    /// For a vertex shader with all its inputs in one buffer, whose struct is in its file's module.
    pub fn write_default(code: &mut Code, site: Site, file: &File<'a>, item: &Item) {
        let mut units = file.units_of(item);
        let Some((form, id)) = units.find_map(|(form, unit)| Some((form, unit.entry()?.vertex?)))
        else {
            return;
        };
        let layouts = Self::of_forms(file, item, &[]).expect("only settings can be wrong");
        doc!(
            code,
            "Reads every input from a buffer of [`{}`] in slot 0.",
            site.type_path(form, id)
        );
        Self::write_constant(code, file, &layouts, "super::");
    }

    /// Also writes the struct of each slot.
    pub fn write_chosen(code: &mut Code, site: Site, file: &File, layouts: &[Option<Self>]) {
        doc!(code, "How the vertex shader's inputs are read.");
        Self::write_constant(code, file, layouts, &site.path(&format!("{}::", file.name)));
        let (mut all, mut known) = (Vec::new(), FxHashMap::default());
        for (form, layout) in file.forms.iter().zip(layouts) {
            let buffers = layout.iter().flat_map(|layout| &layout.buffers);
            all.extend(buffers.filter(|&x| known.insert(x, ()).is_none()).map(|x| (form, x)));
        }
        let mut scope = Scope::of_module();
        let names = scope.assign(&all, 3, |(form, buffer), round| {
            let kind = if buffer.per_instance { "instance" } else { "vertex" };
            let slot = if round == 2 { buffer.slot.to_string() } else { String::new() };
            let label = if round == 0 { "" } else { &form.label };
            super::names::convert(&format!("{kind} {slot} {label}"), Case::Camel)
        });
        for ((form, buffer), name) in all.into_iter().zip(names) {
            let names = TypeNames::new(name, &buffer.body, &mut scope);
            match form.label.as_str() {
                "" => doc!(code, "An element of the buffer in slot {}.", buffer.slot),
                label => doc!(code, "An element of slot {}, with {}.", buffer.slot, Quoted(label)),
            }
            structs::write(code, site, form, &buffer.body, &names);
            code.gap();
            put!(code, "impl {} {{", names.name);
            doc!(code, "The input slot of its buffer.");
            put!(code, "pub const SLOT: u32 = {};", buffer.slot);
            put!(code, "}}");
        }
    }

    fn write_constant(code: &mut Code, file: &File, layouts: &[Option<Self>], key_path: &str) {
        let (constant, function, ty) = ("INPUT_LAYOUT", "input_layout", "hlsl::InputLayout");
        file.key.define(
            code,
            &Varying { constant, function, ty, key_path, keyed: false },
            |variant| layouts[file.form_of[variant]].as_ref(),
            |layout| layout.literal(),
        );
    }

    fn literal(&self) -> String {
        let elements = self.elements.iter().map(|element| {
            let Element { semantic, index, format, slot, offset, instance_step } = *element;
            let step = instance_step.map_or("None".to_owned(), |step| format!("Some({})", Grouped(step)));
            format!(
                "\n    hlsl::InputElement {{ semantic: c{semantic:?}, index: {}, format: {} /* {} */, \
                 slot: {slot}, offset: {offset}, instance_step: {step} }},",
                Grouped(index),
                format.value,
                format.name,
            )
        });
        let mut strides = vec![0; self.buffers.last().map_or(0, |last| last.slot as usize + 1)];
        self.buffers.iter().for_each(|buffer| strides[buffer.slot as usize] = buffer.stride);
        let elements: String = elements.collect();
        format!("hlsl::InputLayout {{ strides: &[{}], elements: &[{elements}\n] }}", list(strides))
    }
}

fn mixed_steps(slot: u32, pair: [&Attribute; 2], inputs: &[VertexInput]) -> Error {
    let [a, b] = pair.map(indexed);
    let error = Error::new(format!("'{a}' and '{b}' share slot {slot} but not an `instance-step`"));
    let settings = pair.into_iter().filter_map(|attribute| setting_of(attribute, inputs));
    settings
        .fold(error, |error, input| error.at(&input.semantic.location, "set here"))
        .with_help("give one of them a `slot` of its own")
}
