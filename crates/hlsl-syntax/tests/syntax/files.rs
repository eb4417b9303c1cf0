//! Includes, and files as people save them.

use std::path::Path;

use expect_test::expect;
use hlsl_syntax::{MemoryFiles, PreprocessOptions, Session};

use crate::{Outcome, fixture};

fn with_include_dir(text: &str) -> Outcome {
    let options = PreprocessOptions { include_dirs: vec!["inc".into()], ..Default::default() };
    Outcome::new(&Session::default(), &fixture(text), &options)
}

#[test]
fn every_way_of_saving_gives_the_same_tokens() {
    let clean = "#define A 1 \\\n + 2\n// comment\nint a = A; /* é */\nint b;\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let with_comment = |bytes: &[u8]| {
        let (before, after) = clean.split_once("comment").unwrap();
        [before.as_bytes(), bytes, after.as_bytes()].concat()
    };
    let hash = |bytes: &[u8]| {
        let outcome = Outcome::of_files(&MemoryFiles::default().with("shader.hlsl", bytes));
        assert_eq!(outcome.short(), "");
        outcome.preprocessed.token_hash()
    };
    for (how, bytes) in [
        ("a byte order mark", format!("\u{FEFF}{clean}").into_bytes()),
        ("UTF-16, little end first", utf16(u16::to_le_bytes)),
        ("UTF-16, big end first", utf16(u16::to_be_bytes)),
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("CR", clean.replace('\n', "\r").into_bytes()),
        ("no final newline", clean.trim_end().into()),
        ("an end-of-file mark", format!("{clean}\x1A").into_bytes()),
        ("no-break spaces", clean.replace("int ", "int\u{A0}").into_bytes()),
        ("Windows-1252", with_comment(b"\xA9 caf\xE9")),
        ("Shift-JIS that ends in a backslash's byte", with_comment(b"\x89\xC2\x94\x5C")),
    ] {
        assert_eq!(hash(&bytes), hash(clean.as_bytes()), "{how}");
    }
}

#[test]
fn what_cannot_be_decoded_is_named() {
    let short = |bytes: &[u8]| {
        Outcome::of_files(&MemoryFiles::default().with("shader.hlsl", bytes)).short()
    };
    expect![[r#"
        shader.hlsl:1:1: error: this file is not text, or is UTF-16 without a byte order mark
        shader.hlsl:1:8: error: this byte is not UTF-8, which only a comment allows
    "#]]
    .assert_eq(&(short(b"i\0n\0t\0") + &short(b"int caf\xE9;")));
}

#[test]
fn a_name_is_sought_beside_each_open_file_and_then_in_the_folders() {
    let outcome = with_include_dir(
        "#define NAME(x) <x.h>
        #include \"sub dir\\é.h\"
        #include NAME(both)
        //- sub dir/é.h
        #include \"near.h\"
        #include \"both.h\"
        #include \"../inc/./far.h\"
        #include \"far.h\"
        //- sub dir/near.h
        near
        //- near.h
        wrong
        //- both.h
        beside_shader
        //- inc/both.h
        in_folder
        //- inc/far.h
        far",
    );
    assert_eq!(outcome.tokens(), "near beside_shader far far in_folder");
    let preprocessed = &outcome.preprocessed;
    let read: Vec<_> = preprocessed.dependencies.iter().map(|it| &*it.path).collect();
    let expected =
        ["shader.hlsl", "sub dir/é.h", "sub dir/near.h", "both.h", "inc/far.h", "inc/both.h"];
    assert_eq!(read, expected.map(Path::new));
    let missed: Vec<_> = preprocessed.missed.iter().map(|path| &**path).collect();
    assert_eq!(missed, ["sub dir/both.h", "sub dir/far.h", "far.h"].map(Path::new));
}

#[test]
fn pragma_once_knows_a_file_by_any_spelling_but_not_its_copy() {
    let outcome = Outcome::of(
        "#include \"a/x.h\"\n#include \"a\\..\\a\\x.h\"\n#include \"A/X.H\"\n#include \"b/x.h\"
//- a/x.h\n#pragma once\nx\n//- b/x.h\n#pragma once\nx\n",
    );
    assert_eq!(outcome.tokens(), "x x");
}

#[test]
fn another_letter_case_works_with_a_warning() {
    let outcome = Outcome::of("#include \"lib/common.HLSLI\"\n//- Lib/Common.hlsli\nint a;");
    assert_eq!(outcome.tree(), "int a;\n");
    expect![[r#"
        warning: 'lib/common.HLSLI' differs in letter case from the file, 'Lib/Common.hlsli'
         --> shader.hlsl:1:10
          |
        1 | #include "lib/common.HLSLI"
          |          ^^^^^^^^^^^^^^^^^^
          |
        help: write `"Lib/Common.hlsli"`
          |
        1 - #include "lib/common.HLSLI"
        1 + #include "Lib/Common.hlsli"
          |
    "#]]
    .assert_eq(&outcome.rendered());
}

#[test]
fn a_missing_file_is_the_only_error() {
    let outcome = with_include_dir("#include \"gone.h\"\n#error later");
    expect![[r#"
        error: 'gone.h' file not found
         --> shader.hlsl:1:10
          |
        1 | #include "gone.h"
          |          ^^^^^^^^
          |
          = note: looked in ., inc
    "#]]
    .assert_eq(&outcome.rendered());
    assert_eq!(outcome.preprocessed.missed.len(), 2);
    let outcome = Outcome::of_files(&MemoryFiles::default());
    assert!(outcome.short().starts_with("error: cannot read shader.hlsl"));
}
