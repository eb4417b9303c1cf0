//! Random tokens, which reach the corners of recovery that damaged shaders seldom do.

use fastrand::Rng;

use crate::Outcome;

const WORDS: &str = "( ) ( ) [ ] [[ ]] { } { } < > >> , , ; ; : :: . ? = + * ++ ... # ## ~ \" ' \\
    a a S S int int float3 vector void 1 1.5f 1D \"s\" 'c' é b0 space1 M M( F( __LINE__ _Pragma(
    struct class enum interface namespace cbuffer template typename using typedef operator sizeof
    if else for while do switch case default return break static_assert decltype this public
    const unsigned inout sample payload register packoffset read technique sampler_state texture";

const DIRECTIVES: &[&str] = &[
    "if",
    "if defined",
    "elif",
    "else",
    "endif",
    "ifdef",
    "define M",
    "define F(a,...)",
    "undef M",
    "line",
    "include",
    "pragma",
    "pragma dxc diagnostic",
    "if __has_include(",
];

const OPENINGS: &[&str] = &[
    "",
    "void f() {",
    "struct S {",
    "int a =",
    "template<class S>",
    "void f(",
    "int a : register(",
];

#[test]
fn any_tokens_give_a_tree_or_a_placed_error() {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let mut text = rng.choice(OPENINGS).unwrap().to_string();
        let has_directives = rng.u32(..4) == 0;
        for _ in 0..rng.usize(1..if has_directives { 30 } else { 10 }) {
            text += &match rng.u32(..8) {
                0 if has_directives => format!("\n#{}", rng.choice(DIRECTIVES).unwrap()),
                1 if has_directives => "\n".into(),
                _ => format!(" {}", rng.choice(&words).unwrap()),
            };
        }
        let outcome = std::panic::catch_unwind(|| {
            let outcome = Outcome::of(&text);
            let has_error = outcome.reports.iter().any(|report| report.is_error());
            assert!(has_error || !outcome.unit.incomplete);
            assert!(outcome.reports.iter().all(|report| report.place.is_some()));
            (outcome.rendered(), outcome.tree(), outcome.tokens())
        });
        assert!(outcome.is_ok(), "seed {seed}: {text}");
    }
}
