//! Writes `static const` values.

use rustc_hash::FxHashMap;

use super::catalog::ListedValue;
use super::code::{Code, Quoted};
use super::embedded::Embedded;
use super::files::File;
use super::names::{Case, Scope};
use super::types::Site;
use super::variants::Varying;

pub fn write_shared(code: &mut Code, site: Site, indices: &[usize], scope: &mut Scope) {
    let all = || indices.iter().map(|&index| &site.catalog.values[index]);
    let spellings: Vec<&str> = all().map(|listed| &*listed.value.name).collect();
    for (listed, name) in all().zip(scope.convert_all(&spellings, Case::Upper)) {
        write_constant(code, site, listed, &name);
    }
}

pub fn write_constant(code: &mut Code, site: Site, listed: &ListedValue, name: &str) {
    let ty = document(code, site, listed);
    put!(code, "pub const {name}: {ty} = {};", literal(site, listed));
}

/// Gives its type.
fn document(code: &mut Code, site: Site, listed: &ListedValue) -> String {
    doc!(code, "{} at {}.", Quoted(&listed.value.name), listed.line);
    site.given(listed.form, &listed.value.ty)
}

fn literal(site: Site, ListedValue { value, form, .. }: &ListedValue) -> String {
    site.literal(form, &value.ty, &mut value.leaves.as_slice())
}

/// The versions of a constant that have one type, as indices into the catalog's values.
struct Own<'a> {
    first: usize,
    /// Of the first form that has it.
    label: &'a str,
    in_forms: Vec<Option<usize>>,
}

pub fn write_own(
    code: &mut Code,
    site: Site,
    file: &File,
    scope: &mut Scope,
    embedded: &mut Embedded,
) {
    let values = &site.catalog.values;
    let (mut all, mut known) = (Vec::new(), FxHashMap::default());
    for (number, form) in file.forms.iter().enumerate() {
        for &index in site.catalog.own_values(form) {
            let value = &values[index].value;
            let at = *known.entry((&value.name, &value.ty)).or_insert_with(|| {
                let in_forms = vec![None; file.forms.len()];
                all.push(Own { first: index, label: &form.label, in_forms });
                all.len() - 1
            });
            all[at].in_forms[number] = Some(index);
        }
    }
    let labelled: Vec<_> =
        all.iter().map(|own| (&*values[own.first].value.name, own.label)).collect();
    let names = file.key.item_names(scope, &labelled);
    for (Own { first, in_forms, .. }, (constant, function)) in all.iter().zip(&names) {
        let is_included = values[*first].line.file != file.module.file;
        if is_included && in_forms.iter().flatten().all(|index| index == first) {
            code.import(&embedded.value(site, *first), constant);
            continue;
        }
        let ty = &document(code, site, &values[*first]);
        file.key.define(
            code,
            &Varying { constant, function, ty, key_path: "", keyed: false },
            |variant| in_forms[file.form_of[variant]],
            |&index| literal(site, &values[index]),
        );
    }
}
