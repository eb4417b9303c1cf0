//! Past a limit comes an error that names it; just short of one, all is well.

use hlsl_syntax::limits::*;

use crate::Outcome;

/// The first error's message.
fn error(text: String) -> String {
    let run = move || {
        let outcome = Outcome::of(&text);
        assert!(outcome.rendered().len() < 1 << 20);
        outcome.reports.into_iter().find(|it| it.is_error()).map_or(String::new(), |it| it.message)
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run).unwrap().join().unwrap()
}

#[track_caller]
fn assert_exceeds(text: String, limit: usize) {
    let message = error(text);
    assert!(message.contains(&format!("limit of {limit}")), "{message}");
}

#[test]
fn nesting() {
    for (before, open, inner, close, after) in [
        ("int a = ", "(", "1", ")", ";"),
        ("int a = ", "f(", "1", ")", ";"),
        ("int a = ", "b[", "1", "]", ";"),
        ("int a = ", "{", "1", "}", ";"),
        ("int a = ", "(int[", "1", "])1", ";"),
        ("int a = ", "sizeof(int[", "1", "])", ";"),
        ("void f() ", "{", "", "}", ""),
        ("", "vector<", "int", ">", " a;"),
        ("", "struct S {", "", "};", ""),
        ("", "namespace N {", "", "}", ""),
        ("", "cbuffer B {", "", "}", ""),
        ("", "template<>", "int a;", "", ""),
        ("#define F(x) x\nint a = ", "F(", "1", ")", ";"),
        ("#if ", "(", "1", ")", "\n#endif"),
        ("#if ", "!", "1", "", "\n#endif"),
    ] {
        let text =
            |count| [before, &open.repeat(count), inner, &close.repeat(count), after].concat();
        assert_eq!(error(text(NESTING / 2 - 2)), "", "{open}");
        assert_exceeds(text(NESTING * 20), NESTING);
    }
}

#[test]
fn chains() {
    for link in ["a + ", "a = ", "!", "a ? a : ", "a, ", "if (a) a; else ", "while (a) "] {
        let text = |count| format!("void f() {{ {} a; }}", link.repeat(count));
        assert_eq!(error(text(EXPRESSION_DEPTH - 10)), "", "{link}");
        assert_exceeds(text(EXPRESSION_DEPTH + 10), EXPRESSION_DEPTH);
    }
    let sum = " + a".repeat(EXPRESSION_DEPTH / 2);
    assert_exceeds(format!("int b = ((a{sum}){sum}){sum};"), EXPRESSION_DEPTH);
    assert_exceeds(format!("int b = a{};", " + a".repeat(PHRASE)), PHRASE);
    assert_eq!(error(format!("int table[] = {{ {} }};", "-1, ".repeat(2 * PHRASE))), "");
}

/// Each macro uses the one before it twice.
fn doubling(first: &str) -> String {
    let doubled = (1..40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1));
    format!("#define M0 {first}\n{}M39", doubled.collect::<String>())
}

#[test]
fn macros_that_multiply() {
    assert_exceeds(doubling(""), MACRO_EXPANSION);
    assert_exceeds(doubling(&"; ".repeat(500)), TOKENS);
    assert_exceeds(doubling(&"x".repeat(TOKEN_SIZE)), MACRO_EXPANSION);
    assert_exceeds(doubling("_Pragma(\"dxc diagnostic push\")"), PRAGMAS);
    let pasted =
        format!("#define P(x) x##x\n#define D(x) P(x)\n{}a{}", "D(".repeat(40), ")".repeat(40));
    assert_exceeds(pasted, TOKEN_SIZE);
    let chained = (0..2 * MACRO_DEPTH).map(|level| format!("#define M{level} M{}\n", level + 1));
    assert_exceeds(chained.collect::<String>() + "M0", MACRO_DEPTH);
}

#[test]
fn includes_that_multiply() {
    assert_exceeds("#include \"shader.hlsl\"".into(), INCLUDE_DEPTH);
    let twice = |level: usize| format!("#include \"{level}.h\"\n").repeat(2);
    let headers = (0..30).map(|level| format!("//- {level}.h\n{}", twice(level + 1)));
    assert_exceeds(twice(0) + &headers.collect::<String>() + "//- 30.h\n", INCLUDES);
}

#[test]
fn sizes() {
    assert_exceeds("x".repeat(TOKEN_SIZE + 1), TOKEN_SIZE);
    assert_exceeds(" ".repeat(FILE_SIZE + 1), FILE_SIZE >> 20);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    for line in ["#bad\n", "int = 1;\n", "void f() { = ; = ; }\n"] {
        let count = Outcome::of(&line.repeat(50 * ERRORS)).reports.len();
        assert!((ERRORS..=2 * ERRORS).contains(&count), "{line}: {count}");
    }
}
