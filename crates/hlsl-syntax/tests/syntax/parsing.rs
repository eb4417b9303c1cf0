use expect_test::{Expect, expect};

use crate::Outcome;

fn check(text: &str, expected: Expect) {
    let outcome = Outcome::of(text);
    expected.assert_eq(&(outcome.short() + &outcome.tree()));
}

/// Each line is parsed as a function's body, after the declarations.
fn check_bodies(declarations: &str, lines: &str, expected: Expect) {
    let tree_of = |line: &str| {
        let outcome = Outcome::of(&format!("{declarations} void body() {{ {line} }}"));
        assert_eq!(outcome.short(), "", "{line}");
        outcome.tree().split_once("fn void body() ").unwrap().1.to_owned()
    };
    expected.assert_eq(&lines.lines().map(tree_of).collect::<String>());
}

#[test]
fn what_the_grammar_alone_would_misread() {
    check_bodies(
        "struct T {};",
        "(a)+(b)*c;
        (float3)-b;
        (T)(b).x;
        ok && f(x);
        a < b && c > d;
        a * b;
        (float3)v = w;
        -a++;
        t.sample[0][p] = line + point;
        (Misspelt)x; Misspelt y; Misspelt<int> z;",
        expect![[r#"
            {(Add a (Multiply b c));}
            {(Cast float3 (Negate b));}
            {(Cast T (. b x));}
            {(And ok (Call f x));}
            {(And (Less a b) (Greater c d));}
            {(Multiply a b);}
            {(= (Cast float3 v) w);}
            {(Negate (Post++ a));}
            {(= (Index (Index (. t sample) 0) p) (Add line point));}
            {(Cast Misspelt x); let Misspelt y; let Misspelt<type int> z;}
        "#]],
    );
}

#[test]
fn a_name_is_a_type_only_where_nothing_hides_it() {
    check_bodies(
        "struct T {}; namespace A { struct U {}; namespace B { typedef int V; } }
        struct Base { typedef int W; }; struct Derived : Base {}; typedef Derived Same;",
        "{ int T; (T)-1; } (T)-1;
        float matrix; matrix < a > (b);
        for (int T = 0;;) (T)-1; (T)-1;
        (U)-1; (A::U)-1; (::A::B::V)-1; (A::T)-1;
        using namespace A; (U)-1; (B::V)-1;
        using A::U; (U)-1;
        (Derived::W)-1; (Same::W)-1; (W)-1;
        struct L {}; typedef L M; (L)-1; (M)-1;",
        expect![[r#"
            {{let int T; (Subtract T 1);} (Cast T (Negate 1));}
            {let float matrix; (Greater (Less matrix a) b);}
            {(for let int T = 0;; (Subtract T 1);) (Cast T (Negate 1));}
            {(Subtract U 1); (Cast A::U (Negate 1)); (Cast ::A::B::V (Negate 1)); (Subtract A::T 1);}
            {let using namespace A; (Cast U (Negate 1)); (Cast B::V (Negate 1));}
            {let using A::U; (Cast U (Negate 1));}
            {(Cast Derived::W (Negate 1)); (Cast Same::W (Negate 1)); (Subtract W 1);}
            {let struct L {}; let TYPEDEF L M; (Cast L (Negate 1)); (Cast M (Negate 1));}
        "#]],
    );
}

#[test]
fn literals() {
    check_bodies(
        "",
        r#"0; 017; 0x1Fu; 0b101; 5l; 18446744073709551615ULL; 0xE+1;
        1.; .5f; 1e-3h; 2.5L; 1.#INF; 0x1.8p1; 1.0f16;
        1.xxx; 0.5.rr; 2.0f.xx; 1..x;
        true; 'a'; '\n'; "a\x41" "\"b";"#,
        expect![[r#"
            {0; 15; 31u; 5; 5l; 18446744073709551615ul; (Add 14 1);}
            {Float(1.0, None); Float(0.5, Float); Float(0.001, Half); Float(2.5, Double); Float(inf, None); Float(3.0, None); Float(1.0, Half);}
            {(. 1 xxx); (. Float(0.5, None) rr); (. Float(2.0, Float) xx); (. Float(1.0, None) x);}
            {Bool(true); Char(97); Char(10); String("aA\"b");}
        "#]],
    );
}

#[test]
fn statements() {
    check_bodies(
        "",
        "[unroll(2)] for (int i = 0, j; i < 2; i++, j--) continue; for (;;) break;
        [branch] if (int n = f()) discard; else [flatten] if (b) return; else return a, b;
        [forcecase] switch (a) { case N::A: case b ? 1 : 2: f(); default: ; }
        switch (a) case 1: default: if (b) f(); g();
        float (x) = float(y); float (z); float(x).x; f(x);
        do { a--; } while (a); while (b);
        static const unsigned int x[2][] = { {1, 2,}, {} }, y; unsigned z; int const w;
        precise float3 sample = sizeof(float3) + sizeof a + sizeof(b);
        [[vk::ext_decorate(1)]] vector<float, 2>(a, b).x; int local(int);",
        expect![[r#"
            {@unroll(2) (for let int i = 0, j; (Less i 2); (, (Post++ i) (Post-- j)) continue;) (for ;; break;)}
            {@branch() (if let int n = (Call f) discard; else @flatten() (if b return; else return (, a b);))}
            {@forcecase() (switch a {case N::A: case (? b 1 2): (Call f); default: ;})}
            {(switch a {case 1: default: (if b (Call f);)}) (Call g);}
            {let float x = (Call float y); let float z; (. (Call float x) x); (Call f x);}
            {(do {(Post-- a);} a) (while b ;)}
            {let CONST STATIC UNSIGNED int x[2][] = {{1 2} {}}, y; let UNSIGNED int z; let CONST int w;}
            {let PRECISE float3 sample = (Add (Add (SizeOf type float3) (SizeOf a)) (SizeOf b));}
            {@vk::ext_decorate(1) (. (Call vector<type float, 2> a b) x); let fn int local(int _);}
        "#]],
    );
}

#[test]
fn resources_and_their_annotations() {
    check(
        "[[vk::binding(0, 1)]] Texture2D<unorm float4> t[] : register(T3, space2), u : register(space1);
        Buffer<vector<int, (2 > 1)>> b : register(ps_5_0, t1[2]) : register(u);
        cbuffer C : register(b0) { row_major float4x4 m : packoffset(c1); float f : packoffset(c5.z) = 1; };
        tbuffer D { int i; }
        typedef row_major float4x4 M, Pair[2];
        __hlsl_resource_t [[hlsl::resource_class(SRV)]] [[hlsl::dimension(2D), hlsl::is_rov]] h;
        TriangleHitGroup group = { \"\", \"hit\" };",
        expect![[r#"
            @vk::binding(0, 1) Texture2D<type UNORM float4> t[] : register t Some(3) space 2, u : register space 1;
            Buffer<type vector<type int, (Greater 2 1)>> b : register for ps_5_0 t Some(1) at 2 : register u None;
            cbuffer C : register b Some(0) {ROW_MAJOR float4x4 m : packoffset 1.0; float f : packoffset 5.2 = 1;}
            tbuffer D {int i;}
            TYPEDEF ROW_MAJOR float4x4 M, Pair[2];
            @hlsl::resource_class(SRV) @hlsl::dimension(2D) @hlsl::is_rov() __hlsl_resource_t h;
            TriangleHitGroup group = {String("") String("hit")};
        "#]],
    );
}

#[test]
fn functions() {
    check(
        "[shader(\"mesh\")] [numthreads(8, 4 * 2, 1)]
        void a(in payload P payload, out vertices V v[3], triangle V t[3], sample float s : S = 1);
        export float4 b(void) : SV_Target { return 0; }
        int c(int, inout float[2])[2];
        struct payload {}; void d(inout payload p, in payload payload q);",
        expect![[r#"
            fn @shader(String("mesh")) @numthreads(8, (Multiply 4 2), 1) void a(IN PAYLOAD P payload, OUT VERTICES V v[3], TRIANGLE V t[3], SAMPLE float s : S = 1);
            fn EXPORT float4 b() : SV_Target {return 0;}
            fn int c(int _, IN OUT float _[2])[2];
            struct payload {};
            fn void d(IN OUT payload p, IN PAYLOAD payload q);
        "#]],
    );
}

#[test]
fn structs_and_enums() {
    check(
        "struct S; class C : public A, B { public: static int n; int get() const { return this.n; } } c;
        int C::n = 1; int C::get() const { return c.A::get(); }
        struct Bits { uint a : 3, : 0, b : N + 1; uint c : SEMANTIC; };
        struct [raypayload] P { float t : read(caller, miss) : write(); };
        struct V { V operator+(V o); float operator[](int i); int operator()(); bool operator<(V o); operator float(); };
        enum class E : uint { A, B = 2, }; enum { X } x; typedef struct { int i; } T; struct S s;
        interface I { void f(); };",
        expect![[r#"
            struct S;
            struct C : A : B {; STATIC int n; fn int get() const {return (. this n);}} c;
            int C::n = 1;
            fn int C::get() const {return (Call (. c A::get));}
            struct Bits {uint a bits 3, _ bits 0, b bits (Add N 1); uint c : SEMANTIC;};
            struct @raypayload() P {float t : read caller+miss : write ;};
            struct V {fn V operator+(V o); fn float operator[](int i); fn int operator()(); fn bool operator<(V o); fn float operator();};
            enum class E : uint {A, B = 2};
            enum  {X} x;
            TYPEDEF struct  {int i;} T;
            S s;
            struct I {fn void f();};
        "#]],
    );
}

#[test]
fn templates_and_namespaces() {
    check(
        "template<typename T = int, uint N = 2> struct A { T f() { return g<N>((T)-1); } template<int M> T g(T t); };
        template<class T> struct A<T, 1> { typename T::U u; };
        template<typename T> T h(T t) { return t.template get<T>() + A<A<T>>::value; }
        template<> int h<int>(int t) { return a.g<3>(t) + buffer.Load<uint>(0) + (a.x < b > (c)); }
        template<typename T> using Four = vector<T, 4>;
        namespace N::M { Four<int> f; } namespace { using namespace N; }
        _Static_assert(sizeof(Four<int>) == 16, \"size\");",
        expect![[r#"
            template<typename T = type int, uint N = 2> struct A {fn T f() {return (Call g<N> (Cast T (Negate 1)));} template<int M> fn T g(T t);};
            template<typename T> struct A<type T, 1> {T::U u;};
            template<typename T> fn T h(T t) {return (Add (Call (. t get<type T>)) A<type A<type T>>::value);}
            template<> fn int h<type int>(int t) {return (Add (Add (Call (. a g<3>) t) (Call (. buffer Load<type uint>) 0)) (Greater (Less (. a x) b) c));}
            template<typename T> using Four = vector<type T, 4>;
            namespace N {namespace M {Four<type int> f;}}
            namespace {using namespace N;}
            assert (Equal (SizeOf type Four<type int>) 16) Some("size");
        "#]],
    );
}

#[test]
fn effects_are_skipped_with_a_warning() {
    check(
        "float a : A < string name = \"a\"; int max = 1; > = 2;
        SamplerState s : register(s0) { Filter = LINEAR; };
        SamplerState t = sampler_state { Texture = <a>; };
        BlendState blend { BlendEnable[0] = TRUE; };
        technique11 T < int i = 1; > { pass P { SetVertexShader(CompileShader(vs_5_0, f())); } }
        int after;",
        expect![[r#"
            shader.hlsl:1:13: warning: possible effect annotation ignored - effect syntax is deprecated
            shader.hlsl:2:39: warning: effect state block ignored - effect syntax is deprecated. To use braces as an initializer use them with equal signs.
            shader.hlsl:3:26: warning: effect sampler_state assignment ignored - effect syntax is deprecated
            shader.hlsl:4:9: warning: effect object ignored - effect syntax is deprecated
            shader.hlsl:5:9: warning: effect technique ignored - effect syntax is deprecated
            shader.hlsl:5:23: warning: possible effect annotation ignored - effect syntax is deprecated
            float a : A = 2;
            SamplerState s : register s Some(0);
            SamplerState t;
            int after;
        "#]],
    );
}

#[test]
fn a_declaration_may_span_files() {
    check(
        "int before; struct S {
        #include \"fields.h\"
        } s; int table[] = {
        #include \"numbers.h\"
        }; int after;
        //- fields.h
        int a; void f() {}
        //- numbers.h
        1, 2",
        expect![[r#"
            int before;
            struct S {int a; fn void f() {}} s;
            int table[] = {1 2};
            int after;
        "#]],
    );
}

#[test]
fn pack_matrix_keeps_its_place() {
    let outcome = Outcome::of(
        "int a;\n#pragma pack_matrix(row_major)\nint b; _Pragma(\"pack_matrix(column_major)\")",
    );
    assert_eq!(outcome.unit.pack_matrix, [(3, true), (6, false)]);
    assert_eq!(outcome.unit.items[1].first_token, 3);
}
