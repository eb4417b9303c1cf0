//! Tests of the checker on its own: the types and constants that it finds, and what it refuses.

mod cache;
mod errors;
mod templates;
mod types;

use hlsl_syntax::{Diagnostic, parse_source};

use crate::hir::{Constant, Global, Program};
use crate::{CheckCache, Options, Version, builtin_name_kind, check};

fn options(version: Version) -> Options {
    Options { version, ..Options::default() }
}

fn check_with(source: &str, options: Options) -> (Program, Vec<Diagnostic>) {
    let (_, unit, syntax_errors) = parse_source(source, builtin_name_kind);
    assert_eq!(syntax_errors, [], "{source}");
    let (mut program, mut diagnostics) = check(&unit, &options, &CheckCache::default());
    let main = program.functions.iter().find(|it| it.1.name.as_str() == "main").map(|it| it.0);
    diagnostics.extend(program.reach(main.as_slice()));
    (program, diagnostics)
}

fn messages(source: &str, options: Options) -> Vec<String> {
    check_with(source, options).1.into_iter().map(|diagnostic| diagnostic.message).collect()
}

/// Checks `expr` as the initialiser of a variable after `declarations`.
fn probe<T>(
    declarations: &str,
    expr: &str,
    options: Options,
    read: impl Fn(&Program, &Global) -> T,
) -> T {
    let source = format!("{declarations}\nstatic const auto probe = {expr};");
    let (program, diagnostics) = check_with(&source, options);
    assert!(!diagnostics.iter().any(Diagnostic::is_error), "{expr}: {diagnostics:#?}");
    let global = program.globals.values().find(|global| global.name.as_str() == "probe");
    read(&program, global.expect("it was declared"))
}

#[track_caller]
fn assert_types(declarations: &str, options: Options, cases: &[(&str, &str)]) {
    for &(expr, expected) in cases {
        let actual = probe(declarations, expr, options, |program, it| program.types.name(it.ty));
        assert_eq!(actual, expected, "{expr}");
    }
}

#[track_caller]
fn assert_integers(declarations: &str, cases: &[(&str, i64)]) {
    for &(expr, expected) in cases {
        let leaves = |program: &Program, it: &Global| program.constant_leaves(it.initializer?);
        let actual = probe(declarations, expr, Options::default(), leaves);
        let actual: Option<Vec<_>> =
            actual.map(|it| it.into_iter().map(Constant::as_int).collect());
        assert_eq!(actual, Some(vec![expected]), "{expr}");
    }
}

/// Each source must get exactly one diagnostic, which holds the text.
#[track_caller]
fn assert_diagnosed(options: Options, cases: &[(&str, &str)]) {
    for &(source, expected) in cases {
        let actual = messages(source, options);
        assert!(matches!(&actual[..], [only] if only.contains(expected)), "{source}: {actual:#?}");
    }
}
