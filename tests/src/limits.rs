//! The limits of `docs/limits.md`, through the whole compiler and from a caller with a small stack.

use hlsl_syntax::limits::{EXPRESSION_DEPTH, NESTING};

use crate::support::compile_unjudged;

const MANUAL: &str = include_str!("../../docs/limits.md");

/// The container, or the errors.
fn outcome(declarations: &str, body: &str) -> Result<Vec<u8>, String> {
    let source = format!(
        "RWStructuredBuffer<float> o; {declarations}
        [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {{
            float a = o[id]; {body} o[0] = a;
        }}"
    );
    let run = move || compile_unjudged(&source, "-T cs_6_0").map(|compiled| compiled.container);
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap()
}

/// `text` for each number below `count`, with `{i}` for the number and `{j}` for the next.
fn series(count: usize, text: &str) -> String {
    let numbered =
        |i: usize| text.replace("{i}", &i.to_string()).replace("{j}", &(i + 1).to_string());
    (0..count).map(numbered).collect()
}

#[test]
fn the_deepest_code_that_is_allowed_compiles() {
    let (chain, nest) = (EXPRESSION_DEPTH - 20, NESTING - 10);
    for body in [
        format!("a = a{};", " + a * o[id]".repeat(chain)),
        format!("a = {}a;", "!".repeat(chain)),
        format!("a = {} a;", series(chain / 4, "a > {i} ? o[{i}] : ")),
        series(chain / 4, "if (a > {i}) o[{i}] = a; else ") + ";",
        format!("a = {}a{};", "max(o[1], -".repeat(nest), ")".repeat(nest)),
        format!("{} a++; {}", series(nest, "if (o[{i}] > a) {"), "}".repeat(nest)),
    ] {
        dxc_harness::assert_valid(&outcome("", &body).unwrap_or_else(|errors| panic!("{errors}")));
    }
}

#[test]
fn past_a_limit_the_error_names_the_manuals_number() {
    let calls = "float f0(float a) { return a; }".to_owned()
        + &series(5000, "float f{j}(float a) { return f{i}(a) + 1; }");
    let nested = "struct S0 { float a; };".to_owned() + &series(300, "struct S{j} { S{i} a; };");
    let doubled = "struct S0 { float a; };".to_owned() + &series(30, "struct S{j} { S{i} a, b; };");
    for (declarations, body, limit) in [
        (&*calls, "a = f5000(a);", "4,096"),
        (&nested, "", "256"),
        (&doubled, "", "262,144"),
        ("static float t[100000][100000];", "", "16,777,216"),
        ("static float t[2000000];", "t[id] = a; a = t[a];", "1,048,576"),
        ("template<class T> struct S { S<S<T> > a; };", "S<int> s;", "256"),
        ("template<int N> float f() { return f<N + 1>(); }", "a = f<0>();", "256"),
    ] {
        let errors = outcome(declarations, body).err().unwrap_or_else(|| panic!("{body} compiles"));
        let message =
            errors.lines().filter(|line| line.starts_with("error") || line.contains("= "));
        let message = message.collect::<String>().replace(',', "");
        assert!(message.contains(&limit.replace(',', "")), "{limit}: {errors}");
        assert!(MANUAL.contains(&format!("| {limit}")), "the manual lacks {limit}");
    }
}

#[test]
fn an_unrolled_fault_is_reported_once() {
    let source = "groupshared float g[8]; RWBuffer<float> o;
        [numthreads(1, 1, 1)] void main() { [unroll] for (uint i = 0; i < 500; i++) o[0] += g[i]; }";
    let report = crate::support::errors(source, "-T cs_6_0 -WX");
    assert_eq!(report.matches("-->").count(), 1, "{report}");
}
