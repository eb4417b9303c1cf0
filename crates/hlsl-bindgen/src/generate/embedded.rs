//! Private modules of data, each piece of which is written once however many items refer to it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::code::Code;
use super::names::{Case, Scope, convert};
use super::types::Site;
use super::values;
use crate::data::hash;

/// What several shaders' modules may have: root signatures, and versions of headers' constants.
#[derive(Clone, Default)]
pub struct Embedded<'a> {
    root_signatures: BTreeSet<&'a [u8]>,
    /// Indices into the catalog's values.
    values: BTreeSet<usize>,
}

impl<'a> Embedded<'a> {
    /// Gives the path of its static.
    pub fn root_signature(&mut self, site: Site, container: &'a [u8]) -> String {
        self.root_signatures.insert(container);
        site.path("embedded::") + &root_signature_name(container)
    }

    /// Gives the path of its constant.
    pub fn value(&mut self, site: Site, index: usize) -> String {
        self.values.insert(index);
        site.path("embedded::") + &value_name(index)
    }

    pub fn extend(&mut self, other: Self) {
        self.root_signatures.extend(other.root_signatures);
        self.values.extend(other.values);
    }

    pub fn write(&self, code: &mut Code, site: Site) {
        code.gap();
        put!(code, "mod embedded {{");
        put!(code, "use super::hlsl;");
        for container in &self.root_signatures {
            let (name, bytes) = (root_signature_name(container), escape(container));
            put!(code, "pub static {name}: &[u8] = b\"{bytes}\";");
        }
        for &index in &self.values {
            values::write_constant(code, site, &site.catalog.values[index], &value_name(index));
        }
        put!(code, "}}");
    }
}

fn root_signature_name(container: &[u8]) -> String {
    format!("ROOT_SIGNATURE_{:016X}", hash(container))
}

fn value_name(index: usize) -> String {
    format!("VALUE_{index}")
}

/// A digit after `\0` would look like octal.
fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(2 * bytes.len());
    for (index, &byte) in bytes.iter().enumerate() {
        match (byte, bytes.get(index + 1)) {
            (0, Some(b'0'..=b'9')) | (1.., _) => text.extend(byte.escape_ascii().map(char::from)),
            (0, _) => text.push_str("\\0"),
        }
    }
    text
}

/// The DXIL files of one shader's module.
#[derive(Default)]
pub struct Containers<'a> {
    indices: FxHashMap<&'a str, usize>,
    /// Each static's name and file.
    statics: Vec<(String, &'a str)>,
    scope: Scope,
}

impl<'a> Containers<'a> {
    /// Gives the name of its static in `dxil`.
    pub fn add(&mut self, file: &'a str) -> &str {
        let index = *self.indices.entry(file).or_insert_with(|| {
            self.statics.push((self.scope.fresh(convert(file, Case::Upper)), file));
            self.statics.len() - 1
        });
        &self.statics[index].0
    }

    pub fn write(&self, code: &mut Code) {
        code.gap();
        put!(code, "mod dxil {{");
        for (name, file) in &self.statics {
            put!(code, "pub static {name}: &[u8] = include_bytes!({file:?});");
        }
        put!(code, "}}");
    }
}
