//! Work that a session shares must give what fresh work would.

use std::path::PathBuf;
use std::sync::Arc;

use fastrand::Rng;
use hlsl_syntax::{MemoryFiles, PreprocessOptions, Session, parse, preprocess};

use crate::{Outcome, builtin, fixture};

const HEADERS: usize = 3;

/// Lines that define, test and use a few names, as macros, types and variables.
fn random_file(rng: &mut Rng, first_header: usize) -> String {
    let mut lines = Vec::new();
    let mut open = 0;
    for _ in 0..rng.usize(2..9) {
        let [a, b] = [(); 2].map(|()| *rng.choice(&["A", "B", "C"]).unwrap());
        let [t, u] = [(); 2].map(|()| *rng.choice(&["T", "U"]).unwrap());
        lines.push(match rng.u32(..16) {
            0 => format!("#define {a} {}", rng.u32(..2)),
            1 => format!("#define {a} ({b} + )"),
            2 => format!("#undef {a}"),
            3 | 4 => {
                open += 1;
                format!("#if defined({a}) || {b}")
            }
            5 if open > 0 => {
                open -= 1;
                "#endif".into()
            }
            6 => format!("typedef int {t};"),
            7 => format!("int {t} = {a};"),
            8 => format!("void f() {{ ({t}) - {a}; (N::{u}) - __LINE__; }}"),
            9 => format!("namespace N {{ struct {t} {{}}; }} using namespace N;"),
            10 => rng
                .choice(&["#pragma once", "#line 50", "int n = __COUNTER__;"])
                .unwrap()
                .to_string(),
            _ if first_header < HEADERS => {
                format!("#include \"{}.h\"", rng.usize(first_header..HEADERS))
            }
            _ => format!("int v = {a};"),
        });
    }
    lines.join("\n") + &"\n#endif".repeat(open)
}

#[test]
fn a_shared_session_gives_what_a_fresh_one_does() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let session = Session::default();
        let mut files = MemoryFiles::default();
        for index in 0..HEADERS {
            files = files.with(format!("{index}.h"), random_file(rng, index + 1));
        }
        for round in 0..25 {
            files = files.with("shader.hlsl", random_file(rng, 0));
            if round % 8 == 7 {
                let index = rng.usize(..HEADERS);
                files = files.with(format!("{index}.h"), random_file(rng, index + 1));
            }
            let defines = [("A".to_owned(), rng.u32(..2).to_string())];
            let options = PreprocessOptions {
                defines: defines[..rng.usize(..2)].into(),
                ..Default::default()
            };
            session.next_build();
            let everything = |session| {
                let it = Outcome::new(session, &files, &options);
                let (text, hash) = (it.preprocessed.text(), it.preprocessed.token_hash());
                (text, hash, it.tree(), it.reports, it.preprocessed.dependencies)
            };
            assert_eq!(everything(&session), everything(&Session::default()), "{seed}, {round}");
        }
    }
}

#[test]
fn threads_share_one_tree_for_one_declaration() {
    let session = Session::default();
    let files = fixture("int a = N;\n#include \"a.h\"\n//- a.h\nvoid f() { g(); }");
    let outcome = |value: &str| {
        let defines = vec![("N".into(), value.into())];
        Outcome::new(&session, &files, &PreprocessOptions { defines, ..Default::default() }).unit
    };
    let [first, second] = std::thread::scope(|scope| {
        ["1", "1 + 2"].map(|value| scope.spawn(move || outcome(value))).map(|it| it.join().unwrap())
    });
    assert_ne!(first.items[0].fingerprint, second.items[0].fingerprint);
    assert_eq!(first.items[1].fingerprint, second.items[1].fingerprint);
    assert!(Arc::ptr_eq(&first.items[1].decl, &second.items[1].decl));
    assert_eq!([first.items[1].first_token, second.items[1].first_token], [5, 7]);
}

#[test]
fn a_build_does_not_keep_all_its_shaders() {
    let session = Session::default();
    let padding = " ".repeat(100_000);
    let tree = |index| {
        let path = PathBuf::from(format!("{index}.hlsl"));
        let files = MemoryFiles::default().with(&path, format!("int a = {index};{padding}"));
        let preprocessed = preprocess(&session, &files, &path, &PreprocessOptions::default());
        Arc::downgrade(&parse(&preprocessed, builtin).0.items[0].decl)
    };
    let trees: Vec<_> = (0..50).map(tree).collect();
    assert!((1..15).contains(&trees.iter().filter(|tree| tree.strong_count() > 0).count()));
}

#[test]
fn edits_keep_the_header_and_free_the_old_text() {
    let session = Session::default();
    let mut trees = Vec::new();
    for edit in 0..200 {
        session.next_build();
        let files = fixture(&format!("#include \"a.h\"\nint a = {edit};\n//- a.h\nint b;"));
        let unit = Outcome::new(&session, &files, &PreprocessOptions::default()).unit;
        trees.push([0, 1].map(|index| Arc::downgrade(&unit.items[index].decl)));
    }
    assert!(trees.iter().all(|[header, _]| header.ptr_eq(&trees[0][0])));
    assert!(trees.iter().filter(|[_, edited]| edited.strong_count() > 0).count() <= 2);
}
