use expect_test::{Expect, expect};
use hlsl_syntax::{Diagnostic, Place, PreprocessOptions, Report, Session, Span};

use crate::{Outcome, fixture};

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&Outcome::of(text).rendered());
}

/// Each line is a file of its own.
fn check_lines(lines: &str, expected: Expect) {
    let messages = |line: &str| {
        let reports = Outcome::of(line.trim()).short().replace("shader.hlsl:1:", "  ");
        format!("{}\n{reports}", line.trim())
    };
    expected.assert_eq(&lines.lines().map(messages).collect::<String>());
}

#[test]
fn register_and_packoffset() {
    check_lines(
        "cbuffer B : register() {}
        cbuffer B : register(bf) {}
        cbuffer B : register(b0, s2) {}
        cbuffer B : register(b2, spaces) {}
        cbuffer B : register(b2,) {}
        cbuffer B : register(x1, Space1) {}
        cbuffer B : register(b4294967296) {}
        cbuffer B : register(space1, b0) {}
        cbuffer B : register(0) {}
        Buffer<int> b : registers(u0);
        float f : packoffset(b0), g : packoffset(c1.q), h : packoffset(cx);",
        expect![[r#"
            cbuffer B : register() {}
              22: error: expected identifier
            cbuffer B : register(bf) {}
              22: error: register number should be an integer
            cbuffer B : register(b0, s2) {}
              26: error: invalid space specifier 's2' used; expected 'space' followed by an integer, like space1
            cbuffer B : register(b2, spaces) {}
              26: error: invalid space specifier 'spaces' used; expected 'space' followed by an integer, like space1
            cbuffer B : register(b2,) {}
              25: error: expected identifier
            cbuffer B : register(x1, Space1) {}
              22: error: binding type 'x' is invalid
              26: error: invalid space specifier 'Space1' used; expected 'space' followed by an integer, like space1
            cbuffer B : register(b4294967296) {}
              22: error: register number should not exceed 4294967295
            cbuffer B : register(space1, b0) {}
              28: error: expected ')'
            cbuffer B : register(0) {}
              22: error: expected identifier
            Buffer<int> b : registers(u0);
              26: error: Unexpected '(' in semantic annotation. Did you mean 'packoffset()' or 'register()'?
            float f : packoffset(b0), g : packoffset(c1.q), h : packoffset(cx);
              22: error: invalid resource class specifier 'b0' for packoffset, expected 'c'
              45: error: invalid component 'q' used; expected 'x', 'y', 'z', or 'w'
              64: error: register number should be an integer
        "#]],
    );
}

#[test]
fn a_detached_register_number_gets_a_fix() {
    check(
        "cbuffer B : register(b 2, space 3) {}",
        expect![[r#"
        error: wrong argument format for hlsl attribute, use b2 instead
         --> shader.hlsl:1:22
          |
        1 | cbuffer B : register(b 2, space 3) {}
          |                      ^^^
          |
        help: write `b2`
          |
        1 - cbuffer B : register(b 2, space 3) {}
        1 + cbuffer B : register(b2, space 3) {}
          |
        error: wrong argument format for hlsl attribute, use space3 instead
         --> shader.hlsl:1:27
          |
        1 | cbuffer B : register(b 2, space 3) {}
          |                           ^^^^^^^
          |
        help: write `space3`
          |
        1 - cbuffer B : register(b 2, space 3) {}
        1 + cbuffer B : register(b 2, space3) {}
          |
    "#]],
    );
}

#[test]
fn a_bad_annotation_costs_nothing_else() {
    let outcome = Outcome::of("Buffer<int> a : register(), b : register(t 1); int c;");
    assert_eq!(outcome.tree(), "Buffer<type int> a, b : register t Some(1);\nint c;\n");
    assert!(!outcome.unit.incomplete);
}

#[test]
fn errors_say_what_was_expected() {
    check_lines(
        "void f() { a = ; b = c +* d; g(1, ); }
        void f() { a = b ? c; x[1; }
        void f() { if a) {} else {} do {} until (b); }
        void f() { return 1 }
        void f() { int in; float3 v(1, 2, 3); else {} }
        void f() { void g() {} goto end; p->x; }
        void f(int& a) {} void g(int a int b) {} int* p;
        void f() {
        } int a;
        int a, f();
        struct S { S() {} int a } float4 main();
        union U {}; 5; int a[2;
        int a = 1f, b; int c = 09; int d = 1.0x; int e = 99999999999999999999;
        int a = \"open;
        int a = 1 @ 2; int b = 1 \u{2013} 2;
        float4 precise x;",
        expect![[r#"
            void f() { a = ; b = c +* d; g(1, ); }
              16: error: expected expression, found ';'
              25: error: pointers are unsupported in HLSL
              35: error: expected expression, found ')'
            void f() { a = b ? c; x[1; }
              21: error: expected ':', found ';'
              26: error: expected ']', found ';'
            void f() { if a) {} else {} do {} until (b); }
              15: error: expected '(', found 'a'
              35: error: expected 'while', found 'until'
            void f() { return 1 }
              19: error: expected ';' after return statement
            void f() { int in; float3 v(1, 2, 3); else {} }
              16: error: expected identifier, found 'in'
              28: error: expected '=' or ';', found '('
            void f() { void g() {} goto end; p->x; }
              21: error: function definition is not allowed here
              24: error: 'goto' is unsupported in HLSL
              35: error: the operator '->' is unsupported in HLSL
            void f(int& a) {} void g(int a int b) {} int* p;
              11: error: references are unsupported in HLSL
              32: error: expected ')', found 'int'
              45: error: pointers are unsupported in HLSL
            void f() {
              10: error: expected '}' after this
            } int a;
              1: error: extraneous closing brace ('}')
            int a, f();
              1: error: expected either variables or one function here
            struct S { S() {} int a } float4 main();
              13: error: constructors are unsupported in HLSL
              23: error: expected ';' after declaration
              25: error: expected ';' after struct
            union U {}; 5; int a[2;
              1: error: unions are unsupported in HLSL
              13: error: expected a type, found '5'
              23: error: expected ']', found ';'
            int a = 1f, b; int c = 09; int d = 1.0x; int e = 99999999999999999999;
              9: error: invalid suffix 'f' on integer constant; write 1.0f
              24: error: invalid digit '9' in octal constant
              36: error: invalid suffix 'x' on floating constant
              50: error: integer literal is too large to be represented in any integer type
            int a = "open;
              9: error: missing terminating " character
            int a = 1 @ 2; int b = 1 – 2;
              11: error: expected ';' after declaration, found '@'
              26: error: unexpected character U+2013
            float4 precise x;
              8: error: modifiers must appear before type
        "#]],
    );
}

#[test]
fn parsing_goes_on_after_an_error() {
    let outcome =
        Outcome::of("void f() { a(; b; for (int i = ; i; i++) { c; } d; } int = 1; int e;");
    assert_eq!(outcome.tree(), "fn void f() {b; d;}\nint e;\n");
    assert_eq!(outcome.reports.len(), 3);
    assert!(outcome.unit.incomplete);
}

#[test]
fn a_forgotten_semicolon_is_shown_where_it_belongs() {
    check(
        "void f() {\n    int a = 1\n\n    a++;\n}",
        expect![[r#"
        error: expected ';' after declaration
         --> shader.hlsl:2:13
          |
        2 |     int a = 1
          |             ^
          |
        help: write `1;`
          |
        2 |     int a = 1;
          |              +
    "#]],
    );
}

#[test]
fn an_open_bracket_is_shown() {
    check(
        "int a = f(1, (2 + 3);\nvoid g() {\n    if (a) {\n}\n",
        expect![[r#"
        error: expected ')', found ';'
         --> shader.hlsl:1:21
          |
        1 | int a = f(1, (2 + 3);
          |          -          ^
          |          |
          |          to match this '('
        error: expected '}' after this
         --> shader.hlsl:4:1
          |
        4 | }
          | ^
          |
        note: to match this '{'
         --> shader.hlsl:2:10
          |
        2 | void g() {
          |          ^
    "#]],
    );
}

#[test]
fn an_error_shows_its_macros_and_includes() {
    check(
        "// A shader.
#include \"lib/a.hlsli\"
//- lib/a.hlsli
#define INNER(x) (x + )
#define OUTER(x) \\
    2 * INNER(x)
#include \"b.hlsli\"
//- lib/b.hlsli

int é = OUTER(1);",
        expect![[r#"
            error: expected expression, found ')'
             --> lib/b.hlsli:2:9
              |
            2 | int é = OUTER(1);
              |         ^^^^^^^^
              |
              = note: included from lib/a.hlsli:4:10
              = note: included from shader.hlsl:2:10
            note: expanded from macro 'OUTER'
             --> lib/a.hlsli:3:9
              |
            3 |     2 * INNER(x)
              |         ^^^^^
            note: expanded from macro 'INNER'
             --> lib/a.hlsli:1:23
              |
            1 | #define INNER(x) (x + )
              |                       ^
        "#]],
    );
}

#[test]
fn a_pasted_word_is_spelled_out() {
    let outcome = Outcome::of("#define T(n) register(t##n)\nBuffer<int> b : T(SLOT);");
    assert_eq!(outcome.reports[0].notes, ["the preprocessor made this `tSLOT`"]);
}

#[test]
fn line_directives_renumber() {
    let outcome = Outcome::of("#line 40 \"graph.node\"\n\nint = __LINE__;\n#line 7\nint;int = 2;");
    expect![[r#"
        graph.node:41:5: error: expected identifier, found '='
        graph.node:7:9: error: expected identifier, found '='
    "#]]
    .assert_eq(&outcome.short());
}

#[test]
fn a_fault_in_a_string_is_shown_inside_its_macro() {
    let options =
        PreprocessOptions { root_signature_macro: Some("RS".into()), ..Default::default() };
    let files = fixture("#define RS \"CBV(b0),\\t\" \\\n    \"SRV(x1)\"\nint a;");
    let Outcome { preprocessed, unit, .. } = Outcome::new(&Session::default(), &files, &options);
    let (text, span) = preprocessed.root_signature().unwrap();
    assert_eq!((text.as_str(), unit.items.len()), ("CBV(b0),\tSRV(x1)", 1));
    let error = Diagnostic { within_string: Some(13..15), ..Diagnostic::error(span, "bad") };
    expect![[r#"
        error: bad
         --> shader.hlsl:2:10
          |
        2 |     "SRV(x1)"
          |          ^^
    "#]]
    .assert_eq(&preprocessed.report(error).unwrap().render(false));
}

#[test]
fn pragmas_silence_and_promote_warnings() {
    let outcome = Outcome::of(
        "a
        #pragma dxc diagnostic push
        #pragma dxc diagnostic ignored \"-Wconversion\"
        b
        #pragma dxc diagnostic error \"-Wconversion\"
        c
        #pragma dxc diagnostic pop
        d",
    );
    let is_error = |index, group| {
        let warning = Diagnostic::warning(Span { first: index, last: index }, "").in_group(group);
        outcome.preprocessed.report(warning).map(|report| report.is_error())
    };
    let outcomes = [0, 1, 2, 3].map(|index| is_error(index, "conversion"));
    assert_eq!(outcomes, [Some(false), None, Some(true), Some(false)]);
    assert_eq!(is_error(1, "other"), Some(false));
}

#[test]
fn the_words_of_a_shader_stay_text() {
    let outcome = Outcome::of("#line 1 \"\\33[2J\"\n#pragma message(\"a\\nb\\33[2J\")");
    assert_eq!(outcome.short().lines().count(), 1);
    assert!(!(outcome.short() + &outcome.rendered()).contains('\x1b'));
}

#[test]
fn a_place_counts_characters() {
    let place = Place::new("Cargo.toml", "a\r\né = [1,\r\n2]\r\n", 8..15);
    assert_eq!((place.line, place.column, place.end_line, place.end_column), (2, 5, 3, 3));
    assert_eq!(place.text, "é = [1,\r\n2]");
    let report = Report::warning("odd").at(place).with_help("mend it");
    assert!(report.render(true).contains('\x1b'));
    expect![[r#"
        warning: odd
         --> Cargo.toml:2:5
          |
        2 |   é = [1,
          |  _____^
        3 | | 2]
          | |__^
          |
          = help: mend it
    "#]]
    .assert_eq(&report.render(false));
}
