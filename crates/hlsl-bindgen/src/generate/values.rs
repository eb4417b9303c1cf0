//! Writes `static const` values.

use rustc_hash::FxHashMap;

use super::code::{Code, Quoted};
use super::files::{File, Form, Line};
use super::names::{Case, Scope};
use super::types::Site;
use super::variants::Varying;
use crate::data::{Ty, Value};

pub fn write_shared(code: &mut Code, site: Site, values: &[(&Form, &Value)], scope: &mut Scope) {
    let spellings: Vec<&str> = values.iter().map(|(_, value)| &*value.name).collect();
    for (&(form, value), name) in values.iter().zip(scope.convert_all(&spellings, Case::Upper)) {
        document(code, form, value);
        let literal = site.literal(form, &value.ty, &mut value.leaves.as_slice());
        put!(code, "pub const {name}: {} = {literal};", site.given(form, &value.ty));
    }
}

fn document(code: &mut Code, form: &Form, value: &Value) {
    doc!(code, "{} at {}.", Quoted(&value.name), form.line(value.place));
}

/// A value with one name and type.
struct Own<'a> {
    form: &'a Form<'a>,
    first: &'a Value,
    /// In each form that has it.
    leaves: Vec<Option<&'a [u64]>>,
}

/// Where each version of a header's constant was first defined, by its line and value.
pub type Versions<'a> = FxHashMap<(Line<'a>, &'a str, &'a Ty, &'a [u64]), String>;

pub fn write_own<'a>(
    code: &mut Code,
    site: Site<'a>,
    file: &'a File<'a>,
    scope: &mut Scope,
    versions: &mut Versions<'a>,
) {
    let (mut all, mut known) = (Vec::new(), FxHashMap::default());
    for (index, form) in file.forms.iter().enumerate() {
        for value in site.catalog.own_values(form) {
            let at = *known.entry((&value.name, &value.ty)).or_insert_with(|| {
                all.push(Own { form, first: value, leaves: vec![None; file.forms.len()] });
                all.len() - 1
            });
            all[at].leaves[index] = Some(&value.leaves);
        }
    }
    let labelled: Vec<_> = all.iter().map(|own| (&*own.first.name, &*own.form.label)).collect();
    let names = scope.constants_and_functions(&labelled);
    for (&Own { form, first, ref leaves }, (constant, function)) in all.iter().zip(&names) {
        if leaves.iter().flatten().all(|&each| each == first.leaves) {
            let version = (form.line(first.place), &*first.name, &first.ty, &*first.leaves);
            if let Some(path) = versions.get(&version) {
                code.import(&site.path(path), constant);
                continue;
            }
            versions.insert(version, format!("{}::{constant}", file.name));
        }
        document(code, form, first);
        let ty = &site.given(form, &first.ty);
        file.key.define(
            code,
            &Varying { constant, function, ty, key_path: "", keyed: false },
            |variant| leaves[file.form_of[variant]],
            |&leaves| site.literal(form, &first.ty, &mut { leaves }),
        );
    }
}
