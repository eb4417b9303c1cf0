//! Turns the IR into the LLVM module of the `DXIL` part, and into the one without code that the
//! `STAT` part holds for reflection.

mod entries;
mod function;
mod handles;
mod host_types;
mod operations;
mod parameters;
mod resources;
mod values;

use cranelift_entity::SecondaryMap;
use hlsl_ir::{Function, FunctionId, Role, ShapeId, VariableId};
use hlsl_sema::types::{StructId, TypeId as SourceType};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::llvm::{self, Attribute, KnownAttribute, Metadata, TypeId, Value};
use crate::{Denormals, Shader};
pub use entries::{geometry_input, output_topology};
pub use resources::texel_type;

const TRIPLE: &str = "dxil-ms-dx";
const NATIVE_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const MIN_PRECISION_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Execution,
    Reflection,
}

pub fn bitcode(shader: &Shader, analysis: &Analysis, purpose: Purpose) -> Vec<u8> {
    let mut translator = Translator::new(shader, analysis, purpose);
    translator.declare_functions();
    translator.declare_resources();
    if purpose == Purpose::Execution {
        analysis.functions.iter().for_each(|(id, facts)| translator.define(id, facts));
    }
    translator.describe();
    let layout = if shader.native_16bit() { NATIVE_LAYOUT } else { MIN_PRECISION_LAYOUT };
    translator.module.to_bitcode(TRIPLE, layout)
}

struct Translator<'a> {
    shader: &'a Shader<'a>,
    analysis: &'a Analysis<'a>,
    purpose: Purpose,
    module: llvm::Module,
    functions: SecondaryMap<FunctionId, Option<Value>>,
    variables: SecondaryMap<VariableId, Option<Value>>,
    shapes: SecondaryMap<ShapeId, Option<TypeId>>,
    handle: Option<TypeId>,
    operations: FxHashMap<operations::Key, (Value, TypeId)>,
    /// In the order of the analysis's table.
    resources: Vec<resources::Symbol>,
    host_structs: FxHashMap<StructId, TypeId>,
    /// Pairs of a struct and its description, for reflection.
    annotations: Vec<Metadata>,
    /// The structs in memory, with their sources.
    memory_structs: Vec<(SourceType, TypeId)>,
}

impl<'a> Translator<'a> {
    fn new(shader: &'a Shader, analysis: &'a Analysis, purpose: Purpose) -> Self {
        Self {
            shader,
            analysis,
            purpose,
            module: llvm::Module::new(),
            functions: SecondaryMap::new(),
            variables: SecondaryMap::new(),
            shapes: SecondaryMap::new(),
            handle: None,
            operations: FxHashMap::default(),
            resources: Vec::new(),
            host_structs: FxHashMap::default(),
            annotations: Vec::new(),
            memory_structs: Vec::new(),
        }
    }

    fn declare_functions(&mut self) {
        let (shader, analysis) = (self.shader, self.analysis);
        for (id, function) in shader.module.functions.iter() {
            let Some(symbol) = &analysis.symbols[id] else { continue };
            let parameters = function.parameters.iter().map(|&ty| self.ty(ty)).collect();
            let result = self.ty(function.result);
            let ty = self.module.types.function(result, parameters);
            let name = self.module.claim_symbol(symbol.clone());
            let attributes = self.attributes(function);
            self.functions[id] = Some(self.module.add_function(name, ty, &attributes));
        }
    }

    fn function(&self, id: FunctionId) -> Value {
        self.functions[id].expect("every function in use is declared")
    }

    fn attributes(&self, function: &Function) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        if function.role == Role::Import {
            return attributes;
        }
        if self.shader.is_library() {
            attributes.push(Attribute::Known(KnownAttribute::NoUnwind));
        }
        let denormals = match self.shader.options.denormals {
            Denormals::Any => None,
            Denormals::Preserve => Some("preserve"),
            Denormals::FlushToZero => Some("ftz"),
        };
        attributes.extend(denormals.map(|mode| Attribute::Text("fp32-denorm-mode", mode)));
        let entry = self.shader.entry_of(function);
        if entry.is_some_and(|entry| entry.attributes.wave_ops_include_helper_lanes) {
            attributes.push(Attribute::Text("waveops-include-helper-lanes", ""));
        }
        attributes
    }

    /// Writes the named metadata.
    fn describe(&mut self) {
        let minor = self.shader.minor().into();
        let producer = self.module.md_text(concat!("cargo-hlsl ", env!("CARGO_PKG_VERSION")));
        self.name_node("llvm.ident", &[producer]);
        self.name_numbers("dx.version", &[1, minor]);
        match self.purpose {
            Purpose::Execution => {
                self.name_numbers("dx.valver", &[1, self.shader.validator().into()])
            }
            Purpose::Reflection => self.name_numbers("dx.valver", &[0, 0]),
        }
        let stage = self.module.md_text(self.shader.profile.stage.prefix());
        let model = [stage, self.module.md_i32(6), self.module.md_i32(minor)];
        self.name_node("dx.shaderModel", &model);
        let resources = self.describe_resources();
        if resources != Metadata::NULL {
            self.module.md_name("dx.resources", &[resources]);
        }
        let annotations = std::mem::take(&mut self.annotations);
        let functions = self.describe_functions();
        self.name_lists("dx.typeAnnotations", [annotations, functions]);
        self.describe_dependencies();
        let payloads = self.describe_payloads();
        self.name_lists("dx.dxrPayloadAnnotations", [payloads]);
        let entries = self.describe_entries(resources);
        self.module.md_name("dx.entryPoints", &entries);
    }

    fn describe_dependencies(&mut self) {
        let Some(dependencies) = &self.analysis.dependencies else { return };
        let words = dependencies.serialize();
        if words.iter().any(|&word| word != 0) {
            let words = words.into_iter().map(u64::from).collect();
            let array = self.module.array(hlsl_ir::op::Prim::I32, words);
            let array = self.module.md_value(array);
            self.name_node("dx.viewIdState", &[array]);
        }
    }

    /// Each list that is not empty becomes a node, tagged with its place.
    fn name_lists<const N: usize>(&mut self, name: &'static str, lists: [Vec<Metadata>; N]) {
        let mut nodes = Vec::new();
        for (mut list, tag) in lists.into_iter().zip(0..).filter(|each| !each.0.is_empty()) {
            list.insert(0, self.module.md_i32(tag));
            nodes.push(self.module.md_node(&list));
        }
        if !nodes.is_empty() {
            self.module.md_name(name, &nodes);
        }
    }

    fn name_node(&mut self, name: &'static str, operands: &[Metadata]) {
        let node = self.module.md_node(operands);
        self.module.md_name(name, &[node]);
    }

    fn name_numbers(&mut self, name: &'static str, numbers: &[u32]) {
        let node = self.module.md_numbers(numbers);
        self.module.md_name(name, &[node]);
    }

    /// Metadata names a type by an undefined value of it.
    fn md_type(&mut self, ty: TypeId) -> Metadata {
        let value = self.module.undef(ty);
        self.module.md_value(value)
    }
}
