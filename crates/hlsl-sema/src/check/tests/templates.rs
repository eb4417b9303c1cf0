use super::*;

#[test]
fn struct_templates_choose_their_most_specific_specialisation() {
    let declarations = "template<typename T, int N = 2> struct Kind { static const int id = N; };
        template<typename T, int M> struct Kind<vector<T, M>, 2> { static const int id = 10 + M; };
        template<typename T> struct Kind<vector<T, 4>, 2> { static const int id = 40; };
        template<> struct Kind<bool> { static const int id = 50; };
        template<typename T, int M> struct Kind<T[M], 2> { static const int id = 100 * M; };
        template<uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
        template<> struct Factorial<0> { static const uint value = 1; };
        template<typename T> using Pair = vector<T, 2>;";
    assert_integers(
        declarations,
        &[
            ("Kind<float>::id", 2),
            ("Kind<float3, 5>::id", 5),
            ("Kind<float3>::id", 13),
            ("Kind<int4>::id", 40),
            ("Kind<bool, 2>::id", 50),
            ("Kind<float[3]>::id", 300),
            ("Kind<Pair<int> >::id", 12),
            ("Factorial<5>::value", 120),
        ],
    );
}

#[test]
fn function_templates_deduce_their_arguments() {
    let declarations = "template<typename T> T same(T x, T y) { return x; }
        template<typename T, int N> vector<int, N> lanes(vector<T, N> x) { return 0; }
        template<typename T> bool lanes(T x) { return false; }
        template<typename T> T first(StructuredBuffer<T> all) { return all[0]; }
        template<typename T> struct Box { T value; template<typename U> U as() { return (U)value; } };
        template<typename T> T open(Box<T> box) { return box.value; }
        template<bool B, typename T> struct If {};
        template<typename T> struct If<true, T> { typedef T type; };
        template<typename T> typename If<sizeof(T) == 4, int1>::type width(T x) { return 0; }
        template<typename T> typename If<sizeof(T) == 8, int2>::type width(T x) { return 0; }
        uint u; float3 v; double d; StructuredBuffer<int2> buffer; static Box<half> box;";
    assert_types(
        declarations,
        Options::default(),
        &[
            ("same(1, 2)", "int"),
            ("same(u, 2)", "uint"),
            ("same<double>(u, 2)", "double"),
            ("lanes(v)", "int3"),
            ("lanes(u)", "bool"),
            ("first(buffer)", "int2"),
            ("open(box)", "half"),
            ("box.as<uint2>()", "uint2"),
            ("width(u)", "int1"),
            ("width(d)", "int2"),
        ],
    );
}

#[test]
fn a_definition_may_follow_its_use() {
    let source = "template<typename T> T twice(T x);
        template<typename T> struct Box { T value; T get(); template<typename U> U as(); };
        int main() { Box<int> box; return twice(box.get()) + box.as<float>(); }
        template<typename T> T twice(T x) { return x + x; }
        template<typename T> T Box<T>::get() { return value; }
        template<typename T> template<typename U> U Box<T>::as() { return value; }";
    let (program, diagnostics) = check_with(source, Options::default());
    assert_eq!(diagnostics, []);
    let defined = program.functions.values().filter(|function| function.body.is_some());
    let mut names: Vec<_> = defined.map(|function| function.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["as", "get", "main", "twice"]);
}

#[test]
fn runaway_templates_name_the_limit() {
    let endless = "template<int N> struct S { S<N + 1> next; }; static S<0> s;";
    assert_diagnosed(Options::default(), &[(endless, "the limit is 256")]);
    let calls = "template<int N> int f() { return f<N + 1>(); } int main() { return f<0>(); }";
    assert!(messages(calls, Options::default()).iter().any(|it| it.contains("the limit is 256")));
}

#[test]
fn an_error_in_an_instance_points_at_its_use() {
    let source =
        "template<typename T> T bits(T x) { return x & 1; } float unused() { return bits(1.0); }";
    let (_, diagnostics) = check_with(source, Options::default());
    assert_eq!(diagnostics[0].message, "int or unsigned int type required");
    assert_eq!(diagnostics[0].labels[0].1, "in the template instantiated here");
}
