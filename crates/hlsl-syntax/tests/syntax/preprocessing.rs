use expect_test::expect;
use hlsl_syntax::{PreprocessOptions, Session, Span};

use crate::{Outcome, fixture};

#[track_caller]
fn check(text: &str, expected: &str) {
    let outcome = Outcome::of(text);
    assert_eq!(outcome.preprocessed.reports, []);
    assert_eq!(outcome.tokens(), expected);
}

#[test]
fn macros_are_rescanned_but_never_within_themselves() {
    check("#define a a b\n#define b a c\na", "a a c");
    check("#define f(x) x + f(x)\nf(f(1))", "1 + f(1) + f(1 + f(1))");
    check("#define f(x) [x]\n#define g f\ng (1) g; f\n(2)", "[1] f; [ 2]");
    check("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define open f(\n#define f(x) [x]\nopen 1)", "[1]");
    check("#define id(x) x\n#define me id(me)\nid(me)", "me");
    check("#define f (x) x\nf(1)", "(x) x(1)");
}

#[test]
fn arguments() {
    check("#define f(a, b) <a|b>\nf((1, 2), ) f(,x)", "<(1, 2)|> <|x>");
    check("#define none() 1\n#define one(a) [a]\nnone() one()", "1 []");
    check("#define f(a, ...) g(a, __VA_ARGS__)\nf(1, 2, 3) f(1)", "g(1, 2, 3) g(1,)");
    check("#define f(a, rest...) g(a, ##rest)\nf(1, 2) f(1)", "g(1,2) g(1)");
    check("#define f(a) [a]\nf(1\n#ifdef X\n2\n#else\n3\n#endif\n)", "[1 3]");
}

#[test]
fn stringizing_and_pasting() {
    let macros = "#define s(x) #x\n#define xs(x) s(x)\n#define p(a, b) a ## b\n\
        #define xp(a, b) p(a, b)\n#define p3(a, b, c) a##b##c\n#define N 4\n#define t4 four\n";
    for (text, expected) in [
        ("s(N) xs(N) s()", r#""N" "4" """#),
        (r#"s( a  +/**/b "q\n" )"#, r#""a + b \"q\\n\"""#),
        ("p(t, N) xp(t, N) xp(b, N)", "tN four b4"),
        ("p(, N) p(N, ) p(,) p(a b, c d)", "4 4 a bc d"),
        ("p3(1, , 3) p3(, , x) p3(<, <, =) p3(1, ., 5f)", "13 x <<= 1.5f"),
    ] {
        check(&format!("{macros}{text}"), expected);
    }
}

#[test]
fn legacy_expansion_expands_before_pasting() {
    let (session, files) = (Session::default(), fixture("#define N 4\n#define T(n) t##n\nT(N)"));
    for (legacy_macro_expansion, expected) in [(false, "tN"), (true, "t4"), (false, "tN")] {
        let options = PreprocessOptions { legacy_macro_expansion, ..Default::default() };
        assert_eq!(Outcome::new(&session, &files, &options).tokens(), expected);
    }
}

#[test]
fn lines_are_spliced_anywhere() {
    check("#def\\\nine A\\\nB 1 \\  \r\n + 2\nAB // c \\\n hidden\n\"x\\\ny\"", "1 + 2 \"xy\"");
    check("/* a\n */ # /* b */ define A 1 /* c\n */ 2\nA # x", "1 2 # x");
}

#[test]
fn conditions() {
    let macros = "#define ONE 1\n#define F(x) (x + 1)\n#define HAS_ONE defined(ONE)\n";
    for condition in [
        "ONE && !UNKNOWN && F(F(1)) == 3",
        "defined ONE && defined(F) && !defined(G) && HAS_ONE",
        "1 + 2 * 3 == 7 && (1 | 2 ^ 3 & 1) == 3 && 7 - 2 - 1 == 4 && 1 << 2 + 1 == 8",
        "-1 < 0 && -1 > 0u && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && ~0u > 0",
        "0 ? 1 / 0 : 1 ? 1 : 0",
        "1 || 1 / 0",
        "0x10 == 16 && 010 == 8 && 'a' == 97 && true && !false",
        "0x7FFFFFFFFFFFFFFF + 1 < 0 && 0xFFFFFFFFFFFFFFFF > 0",
        "__has_include(\"shader.hlsl\") && !__has_include(<none.h>)",
    ] {
        check(&format!("{macros}#if {condition}\nyes\n#else\nno\n#endif"), "yes");
        check(&format!("{macros}#if !({condition})\nyes\n#else\nno\n#endif"), "no");
    }
}

#[test]
fn skipped_text_may_hold_anything() {
    check(
        "#if 0\ndon't\n#bad\n#if (\n#else\n#endif\n#elif 1\na\n#elif 1/0\nb\n#else\nc\n#endif",
        "a",
    );
}

#[test]
fn predefined_macros_follow_the_options() {
    let options = PreprocessOptions {
        defines: vec![("A".into(), "1 + 2".into()), ("F(x)".into(), "-x".into())],
        hlsl_version: 2018,
        enable_16bit_types: true,
        stage: 5,
        shader_model: (6, 6),
        ..Default::default()
    };
    let run = |text| Outcome::new(&Session::default(), &fixture(text), &options);
    let outcome = run("A F(3) __HLSL_VERSION __HLSL_ENABLE_16_BIT __hlsl_dx_compiler __cplusplus");
    assert_eq!(outcome.tokens(), "1 + 2 -3 2018 1 1 __cplusplus");
    assert!(!outcome.preprocessed.reads_target());
    let outcome = run("__SHADER_TARGET_STAGE __SHADER_STAGE_COMPUTE __SHADER_TARGET_MINOR");
    assert_eq!(outcome.tokens(), "5 5 6");
    assert!(outcome.preprocessed.reads_target());
    check("#define L __LINE__\nL\nL __FILE__ __COUNTER__ __COUNTER__", "2 3 \"shader.hlsl\" 0 1");
}

#[test]
fn malformed_directives() {
    let reports = [
        "#if 1",
        "#endif",
        "#if 1\n#else\n#elif 1\n#endif",
        "#if 1 +\n#endif",
        "#if 1.5\n#endif",
        "#if (1\n#endif",
        "#if 1 / 0\n#endif",
        "#if UNKNOWN(1)\n#endif",
        "#ifdef\n#endif",
        "#ifdef A || B\n#endif",
        "#define 1",
        "#define f(a, a)",
        "#define f(a",
        "#define f(a) #b",
        "#define f ## a",
        "#define f(a) a\nf(1, 2)",
        "#define f(a) a\nf(1",
        "#define f(a) a ## +\nf(x)",
        "#define A 1\n#define A 1\n#define A 2",
        "#inclde <a>",
        "#include a",
        "#line x",
        "#error it isn't   ready",
        "#warning soon",
        "#pragma pack_matrix(diagonal)\n#pragma warning(disable: 3571)",
        "/* open",
    ]
    .map(|text| Outcome::of(text).short());
    expect![[r#"
        shader.hlsl:1:2: error: unterminated conditional directive: expected #endif
        shader.hlsl:1:2: error: #endif without #if
        shader.hlsl:3:2: error: #elif after #else
        shader.hlsl:1:7: error: expected value in preprocessor expression
        shader.hlsl:1:5: error: floating point literal in preprocessor expression
        shader.hlsl:1:6: error: expected ')' in preprocessor expression
        shader.hlsl:1:7: error: division by zero in preprocessor expression
        shader.hlsl:1:12: error: token is not a valid binary operator in preprocessor expression
        shader.hlsl:1:2: error: macro name missing
        shader.hlsl:1:10: warning: extra tokens at end of #ifdef directive
        shader.hlsl:1:9: error: macro name must be an identifier
        shader.hlsl:1:14: error: duplicate macro parameter name 'a'
        shader.hlsl:1:10: error: missing ')' in macro parameter list
        shader.hlsl:1:14: error: '#' is not followed by a macro parameter
        shader.hlsl:1:11: error: '##' cannot appear at start of macro expansion
        shader.hlsl:2:1: error: too many arguments provided to function-like macro invocation
        shader.hlsl:2:1: error: unterminated function-like macro invocation
        shader.hlsl:2:1: error: pasting formed 'x+', an invalid preprocessing token
        shader.hlsl:3:9: warning: 'A' macro redefined
        shader.hlsl:1:2: error: invalid preprocessing directive '#inclde'
        shader.hlsl:1:10: error: expected "FILENAME" or <FILENAME>
        shader.hlsl:1:2: error: #line directive requires a positive integer argument
        shader.hlsl:1:2: error: it isn't   ready
        shader.hlsl:1:2: warning: soon
        shader.hlsl:1:9: warning: '#pragma pack_matrix' ignored: expected (row_major) or (column_major)
        shader.hlsl:1:1: error: unterminated /* comment
    "#]].assert_eq(&reports.concat());
}

#[test]
fn printed_text_leads_back_and_reads_the_same() {
    let first = Outcome::of(
        "#define NEG -
#include \"a.h\"
void f() {

    int b = -NEG a;
}
//- a.h
#pragma pack_matrix(row_major)
Buffer<int> a[2][N[0]];",
    );
    let text = first.preprocessed.text();
    expect![[r##"
        #pragma pack_matrix(row_major)
        #line 2 "a.h"
        Buffer<int> a[2][N[0]];
        #line 3 "shader.hlsl"
        void f() {

            int b = - - a;
        }
    "##]]
    .assert_eq(&text);
    let second = Outcome::of(&text);
    assert_eq!((second.tree(), &second.unit.pack_matrix), (first.tree(), &first.unit.pack_matrix));
    assert_eq!(second.preprocessed.text(), text);

    let pinned = first.preprocessed.text_with(&[(Span { first: 4, last: 4 }, ": X".into())]);
    assert!(pinned.contains("a[2][N[0]] : X ;"), "{pinned}");
}

#[test]
fn the_hash_follows_tokens_and_pragmas_alone() {
    let hash = |text| Outcome::of(text).preprocessed.token_hash();
    assert_eq!(hash("int a;"), hash("#define T int\n// comment\nT\n  a ;"));
    assert_ne!(hash("int a;"), hash("inta;"));
    assert_ne!(hash("int a;"), hash("#pragma pack_matrix(row_major)\nint a;"));
}
