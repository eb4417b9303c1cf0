//! The names that DXC gives to functions and resources: Microsoft's C++ mangling, with HLSL's
//! vectors, matrices and resources as class templates.

use hlsl_sema::builtins::resources::resource_name;
use hlsl_sema::hir::{Function, Global, Modifiers};
use hlsl_sema::types::{Handle, Object, Scalar, Type, TypeId, Types};
use hlsl_syntax::Symbol;

/// Only this many names, and as many parameter types, can be referred back to.
const REMEMBERED: usize = 10;

pub fn function(types: &Types, function: &Function) -> String {
    let mut mangler = Mangler::new(types, "\x01?");
    mangler.qualified(function.name.as_str(), &function.scope);
    mangler.text += if function.owner.is_some() { "QAA" } else { "YA" };
    mangler.text += match types[function.result] {
        Type::Void => "",
        Type::Array(..) => "$$B",
        _ if function.modifiers.contains(Modifiers::CONST) => "?B",
        Type::Scalar(_) => "",
        _ => "?A",
    };
    mangler.ty(function.result);
    let parameters = function.written_parameters();
    let mut seen = Vec::new();
    for parameter in parameters {
        let is_aggregate = matches!(types[parameter.ty], Type::Array(..) | Type::Struct(_));
        let relevant =
            if is_aggregate { Modifiers::OUT | Modifiers::CONST } else { Modifiers::OUT };
        let key = (types.plain(parameter.ty), parameter.modifiers & relevant);
        if let Some(index) = seen.iter().position(|&other| other == key) {
            mangler.text += &index.to_string();
            continue;
        }
        let start = mangler.text.len();
        mangler.parameter(key.0, key.1);
        if mangler.text.len() - start > 1 && seen.len() < REMEMBERED {
            seen.push(key);
        }
    }
    mangler.text + if parameters.is_empty() { "XZ" } else { "@Z" }
}

pub fn global(types: &Types, global: &Global) -> String {
    let mut mangler = Mangler::new(types, "\x01?");
    mangler.qualified(global.name.as_str(), &global.scope);
    mangler.text += "3";
    match types[global.ty] {
        Type::Array(element, _) => {
            mangler.text += "PA";
            mangler.ty(element);
        }
        _ => mangler.ty(global.ty),
    }
    mangler.text + "A"
}

enum Argument {
    Type(TypeId),
    Number(u32),
}

struct Mangler<'a> {
    types: &'a Types,
    text: String,
    names: Vec<String>,
}

impl<'a> Mangler<'a> {
    fn new(types: &'a Types, prefix: &str) -> Self {
        Self { types, text: prefix.into(), names: Vec::new() }
    }

    fn name(&mut self, name: &str) {
        if let Some(index) = self.names.iter().position(|other| other == name) {
            self.text += &index.to_string();
            return;
        }
        if self.names.len() < REMEMBERED {
            self.names.push(name.into());
        }
        self.text.extend([name, "@"]);
    }

    fn qualified(&mut self, name: &str, scope: &[Symbol]) {
        self.name(name);
        scope.iter().rev().for_each(|outer| self.name(outer.as_str()));
        self.text += "@";
    }

    fn number(&mut self, number: u32) {
        if let 1..=10 = number {
            self.text += &(number - 1).to_string();
        } else {
            let digits = format!("{number:x}");
            let values = digits.chars().filter_map(|digit| digit.to_digit(16));
            self.text.extend(values.map(|value| char::from(b'A' + value as u8)).chain(['@']));
        }
    }

    fn parameter(&mut self, ty: TypeId, modifiers: Modifiers) {
        let is_output = modifiers.contains(Modifiers::OUT);
        match self.types[ty] {
            Type::Array(..) if is_output => self.array(ty, "$$CA"),
            Type::Array(..) if modifiers.contains(Modifiers::CONST) => self.array(ty, "$$CB"),
            Type::Scalar(_) | Type::Enum(_) | Type::Vector(..) | Type::Matrix { .. }
                if is_output =>
            {
                self.text += "AIA";
                self.ty(ty);
            }
            _ => self.ty(ty),
        }
    }

    fn array(&mut self, mut ty: TypeId, qualifier: &str) {
        let mut lengths = Vec::new();
        while let Type::Array(element, length) = self.types[ty] {
            lengths.push(length.unwrap_or(0));
            ty = element;
        }
        self.text += "Y";
        self.number(lengths.len() as u32);
        lengths.into_iter().for_each(|length| self.number(length));
        self.text += qualifier;
        self.ty(ty);
    }

    fn ty(&mut self, ty: TypeId) {
        use Argument::Number;
        let of_scalar = |scalar| Argument::Type(TypeId::scalar(scalar));
        match self.types[ty] {
            Type::Error | Type::Void | Type::String => self.text += "X",
            Type::Scalar(scalar) => self.text += scalar_code(scalar),
            Type::Vector(scalar, length) => {
                self.template("vector", &[of_scalar(scalar), Number(length.into())]);
            }
            Type::Matrix { scalar, rows, columns, .. } => {
                let arguments = [of_scalar(scalar), Number(rows.into()), Number(columns.into())];
                self.template("matrix", &arguments);
            }
            Type::Array(..) => self.array(ty, ""),
            Type::Struct(id) => {
                let definition = &self.types.structs[id];
                self.text += "U";
                self.qualified(definition.name.as_str(), &definition.scope);
            }
            Type::Enum(id) => {
                let definition = &self.types.enums[id];
                self.text += "W4";
                self.qualified(definition.name.as_str(), &definition.scope);
            }
            Type::Resource(handle) => self.resource(&handle),
            Type::Object(object) => self.object(object),
        }
    }

    fn resource(&mut self, handle: &Handle) {
        let name = resource_name(handle).unwrap_or_default();
        let numbers = handle.samples.into_iter().chain(handle.feedback.map(|kind| kind as u32));
        let element = handle.contained.map(Argument::Type);
        let arguments: Vec<_> = element.into_iter().chain(numbers.map(Argument::Number)).collect();
        if arguments.is_empty() {
            self.text += "U";
            self.qualified(name, &[]);
        } else {
            self.template(name, &arguments);
        }
    }

    fn object(&mut self, object: Object) {
        use Argument::{Number, Type};
        match object {
            Object::InputPatch(point, count) => {
                self.template("InputPatch", &[Type(point), Number(count)])
            }
            Object::OutputPatch(point, count) => {
                self.template("OutputPatch", &[Type(point), Number(count)])
            }
            Object::Stream(topology, vertex) => {
                self.template(&format!("{topology:?}Stream"), &[Type(vertex)])
            }
            Object::RayQuery { flags } => self.template("RayQuery", &[Number(flags)]),
            Object::Heap { .. } | Object::HeapElement { .. } | Object::Subobject(_) => {
                self.text += "X"
            }
        }
    }

    /// An instance has names of its own to refer back to, and then counts as one name.
    fn template(&mut self, name: &str, arguments: &[Argument]) {
        let mut instance = Self::new(self.types, "?$");
        instance.name(name);
        for argument in arguments {
            match *argument {
                Argument::Type(ty) => instance.ty(ty),
                Argument::Number(number) => {
                    instance.text += "$0";
                    instance.number(number);
                }
            }
        }
        self.text += "V";
        self.qualified(&instance.text, &[]);
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    use Scalar::*;
    match scalar {
        Bool => "_N",
        LiteralInt | Int => "H",
        UInt => "I",
        Int16 => "F",
        UInt16 => "G",
        Int64 => "_J",
        UInt64 => "_K",
        LiteralFloat | Float => "M",
        Double => "N",
        Half => "$f16@",
        WideHalf => "$halff@",
        Min10Float | Min16Float => "$min16f@",
        Min12Int | Min16Int => "$min16i@",
        Min16UInt => "$min16ui@",
        PackedS8 => "$i8_4pk@",
        PackedU8 => "$ui8_4pk@",
    }
}
