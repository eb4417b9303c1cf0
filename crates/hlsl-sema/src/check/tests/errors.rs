use super::*;

#[test]
fn each_mistake_in_a_declaration_is_reported_once() {
    assert_diagnosed(
        Options::default(),
        &[
            ("int a; float a;", "redefinition of 'a'"),
            ("void f() {} void f() {}", "redefinition of 'f'"),
            ("int f(); float f();", "differ only in their return type"),
            ("static int a[0]; int f() { return a[0]; }", "greater than zero"),
            ("int n; static int a[n];", "must be a constant expression"),
            ("static int a[65536][65536];", "is too large"),
            ("static float3 v = { 1, 2 };", "too few elements"),
            ("struct S { int a[]; };", "must be explicit"),
            ("struct S { S inner; };", "incomplete type 'S'"),
            ("struct S { float a : 3; };", "non-integral type"),
            ("struct S { uint a : 33; };", "between 1 and 32"),
            ("struct S { void operator=(S other) {} };", "overloading 'operator=' is not allowed"),
            ("void f(int a = 1, int b) {}", "missing default argument"),
            ("void f(static int a) {}", "'static' is not a valid modifier for a parameter"),
            ("row_major float3 v;", "only be used with a matrix type"),
            ("globallycoherent Texture2D t;", "non-UAV"),
            ("Texture2D<float4x4> t;", "must be scalars or vectors"),
            ("ConstantBuffer<float> c;", "must hold a struct"),
            ("float16_t h;", "unknown type name 'float16_t'"),
            ("const float scale = 2;", "initializer of external global will be ignored"),
            ("void f(ThreadNodeInputRecord<int> input) {}", "work graphs are not supported"),
        ],
    );
}

#[test]
fn each_mistake_in_a_body_is_reported_once_even_if_nothing_calls_it() {
    let cases = [
        ("int a = later();", "use of undeclared identifier 'later'"),
        ("uniform_value = 1;", "constant from the host"),
        ("const int2 c = v.xy; c.x = 1;", "which is const"),
        ("v.xx = 1;", "duplicate components"),
        ("float w = v.w;", "out of bounds"),
        ("float w = v[3];", "out of bounds"),
        ("int a[2]; a[2] = 0;", "out of bounds"),
        ("float4 w = v;", "cannot convert from 'float3' to 'float4'"),
        ("float2 w = v;", "implicit truncation"),
        ("float3 w = float3(1);", "too few elements"),
        ("if (v > 0) {}", "a condition must be a scalar"),
        ("bool3 both = v > 0 && v < 1;", "must be scalar"),
        ("v = v | 1;", "int or unsigned int type required"),
        ("t[uint2(0, 0)] = 1;", "read-only"),
        ("t.Sample(t, v.xy);", "cannot convert from 'Texture2D<float4>' to 'SamplerState'"),
        ("t.Store(0, 1);", "no member named 'Store'"),
        ("sincos(1, v.x, 2);", "not assignable"),
        ("dot(v);", "no matching function for call to 'dot'"),
        ("break;", "not in loop or switch"),
        ("switch (1) { case 1: case 1: break; }", "duplicate case value"),
        ("for (int i = 0; i < 2; i++) {} v = i;", "use of undeclared identifier 'i'"),
        ("return 1;", "should not return a value"),
        ("[unrol] for (;;) {}", "unknown attribute 'unrol' ignored"),
    ];
    for (body, expected) in cases {
        let source =
            format!("int uniform_value; Texture2D t; void f(float3 v) {{ {body} }} int later();");
        assert_diagnosed(Options::default(), &[(&source, expected)]);
    }
}

#[test]
fn control_must_not_fall_off_a_function_with_a_result() {
    let falls = |body: &str| {
        let source = format!("enum E {{ A, B }}; int f(int x, E e) {{ {body} }}");
        messages(&source, Options::default()) == ["control reaches end of non-void function"]
    };
    assert!(falls("if (x) return 1;"));
    assert!(falls("while (true) { if (x) break; }"));
    assert!(falls("switch (x) { case 0: return 1; }"));
    assert!(!falls("if (x) return 1; else return 2;"));
    assert!(!falls("for (;;) { if (x) return 1; }"));
    assert!(!falls("do { return 1; } while (x);"));
    assert!(!falls("switch (e) { case A: return 1; case B: return 2; }"));
}

#[test]
fn recursion_is_refused_where_an_entry_point_reaches_it() {
    let source = "void b(); void a() { b(); } void b() { a(); } void main() { a(); }";
    assert_diagnosed(Options::default(), &[(source, "recursive functions are not allowed")]);
}

#[test]
fn older_versions_have_their_own_rules() {
    assert_diagnosed(
        options(Version::V2018),
        &[
            ("template<typename T> T f(T x) { return x; }", "templates need HLSL 2021"),
            ("struct S { uint a : 3; };", "bit-fields need HLSL 2021"),
            (
                "void f() { for (int i = 0; i < 2; i++) {} for (int i = 0; i < 2; i++) {} }",
                "shadows",
            ),
        ],
    );
    let source = "int f(int3 v) { for (int i = 0; i < 2; i++) {} return i + (v && v ? v : 0).x; }";
    assert_eq!(messages(source, options(Version::V2018)), [""; 0]);
}

#[test]
fn misspelt_names_get_a_suggestion() {
    for (body, meant) in
        [("colour;", "color"), ("light.positon;", "position"), ("normalise(color);", "normalize")]
    {
        let source =
            format!("struct L {{ float3 position; }}; void f(float3 color, L light) {{ {body} }}");
        let (_, diagnostics) = check_with(&source, Options::default());
        assert_eq!(diagnostics[0].helps, [format!("did you mean '{meant}'?")]);
    }
}

#[test]
fn types_that_would_take_too_long_to_walk_name_their_limit() {
    let chain = |first: &str, link: fn(u32) -> String| {
        (1..300).map(link).fold(first.to_owned(), |all, it| all + &it)
    };
    let empty = chain("struct S0 {};", |n| format!("struct S{n} {{ S{} pair[2]; }};", n - 1));
    let arrays = chain("typedef float T0;", |n| format!("typedef T{} T{n}[1];", n - 1));
    for (source, limit) in [(empty, "16777216 scalars"), (arrays, "the limit is 256")] {
        assert!(messages(&source, Options::default())[0].contains(limit));
    }
}
