use super::*;
use crate::hir::{Expr, ExprKind, Method};
use crate::types::Handle;

const VALUES: &str = "bool b; int i; uint u; int64_t l; half h; min16float m; float f; double d;
    float2 f2; float3 f3; int3 i3; float4 f4; float3x4 m34; float4x4 m44; float1 f1;
    Texture2D<uint2> t; Texture2D color; SamplerState s; ByteAddressBuffer bytes;";

#[test]
fn operands_meet_in_dxcs_types() {
    assert_types(
        VALUES,
        Options::default(),
        &[
            ("b + b", "int"),
            ("-b", "int"),
            ("i + u", "uint"),
            ("l + u", "uint64_t"),
            ("i * 0.5", "float"),
            ("m * 0.5", "min16float"),
            ("m * 0.5f", "float"),
            ("m * i", "min16float"),
            ("d * f", "double"),
            ("1 << u", "uint"),
            ("i << l", "int"),
            ("f3 * f4", "float3"),
            ("f1 * i3", "float3"),
            ("m34 + m44", "float3x4"),
            ("f3 < i", "bool3"),
            ("(b ? 1.0 : 0.5) * m", "min16float"),
            ("b ? 1 : 0.5", "float"),
            ("0xFFFFFFFF", "uint"),
            ("1 << 40", "int64_t"),
            ("1l", "int"),
            ("0x1l", "uint"),
            ("1ull", "uint64_t"),
            ("f * f1", "float"),
            ("std::is_same<int, int>::value", "bool"),
        ],
    );
}

#[test]
fn literals_have_types_of_their_own_in_202x() {
    assert_types(
        VALUES,
        options(Version::V202x),
        &[
            ("m * 0.5", "float"),
            ("4294967295", "int64_t"),
            ("0xFFFFFFFF", "uint"),
            ("1 << 40", "int"),
            ("1l", "int64_t"),
            ("5000000000u", "uint64_t"),
        ],
    );
}

#[test]
fn intrinsics_and_methods_give_their_types() {
    assert_types(
        VALUES,
        Options::default(),
        &[
            ("sqrt(i)", "float"),
            ("max(u, 1)", "uint"),
            ("lerp(f3, f4, 0.5)", "float3"),
            ("saturate(m)", "min16float"),
            ("mul(m34, f4)", "float3"),
            ("mul(f3, m34)", "float4"),
            ("mul(f3, m44)", "float4"),
            ("transpose(m34)", "float4x3"),
            ("select(f3 > 0, 1, 2)", "int3"),
            ("sign(f2)", "int2"),
            ("t.Load(i3)", "uint2"),
            ("t.Gather(s, f2)", "uint4"),
            ("color.mips[1][f2]", "float4"),
            ("bytes.Load3(0)", "uint3"),
            ("bytes.Load<double2>(0)", "double2"),
            ("m34._m00_m23", "float2"),
            ("m34[1]", "float4"),
        ],
    );
}

#[test]
fn the_cheapest_conversion_chooses_the_overload() {
    let declarations = format!(
        "{VALUES} int1 pick(int); int2 pick(float); int3 pick(float3);
        int1 wide(int64_t); int2 wide(float);
        struct A {{ int a; }}; struct B : A {{ int b; }}; struct C : B {{}};
        int1 base(A); int2 base(B); static C c; A lerp(A, A, float);"
    );
    assert_types(
        &declarations,
        Options::default(),
        &[
            ("pick(1)", "int1"),
            ("pick(1.0)", "int2"),
            ("pick(u)", "int1"),
            ("pick(m)", "int2"),
            ("pick(i3)", "int3"),
            ("wide(i)", "int1"),
            ("base(c)", "int2"),
            ("lerp(c, c, 0)", "A"),
            ("lerp(f, f, 0)", "float"),
        ],
    );
}

#[test]
fn constants_are_computed() {
    let declarations = "static const uint3 size = uint3(8, 4, 2);
        static const int table[] = { 1, { 2, 3 }, int2(4, 5) };
        enum Mode : uint { First = 3, Second, Both = First | Second };
        struct S { float3 a; double b; static const int n = 7; };
        namespace a { namespace b { static const int x = 11; } } using namespace a;";
    assert_integers(
        declarations,
        &[
            ("size.x * size.z", 16),
            ("table[4]", 5),
            ("sizeof(table) / sizeof(table[0])", 5),
            ("sizeof(S)", 24),
            ("(uint)Both", 7),
            ("S::n + b::x", 18),
            ("-7 / 2", -3),
            ("-7 % 2", -1),
            ("1u << 33", 2),
            ("-1 < 1u", 0),
            ("(int)3.9", 3),
            ("max(size.y, 6)", 6),
            ("asuint(1.0f)", 0x3F80_0000),
            ("((int2x2)int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9))._m11", 5),
        ],
    );
}

#[test]
fn orientation_comes_from_the_modifier_then_the_pragma_then_the_option() {
    let source = "typedef float2x2 Open; typedef column_major float2x2 Fixed;
        Open a; Fixed b;
        #pragma pack_matrix(column_major)
        Open c; row_major float2x2 d;";
    let (program, _) = check_with(source, Options { row_major: true, ..Options::default() });
    let names: Vec<_> = program.globals.values().map(|it| program.types.name(it.ty)).collect();
    assert_eq!(names, ["row_major float2x2", "float2x2", "float2x2", "row_major float2x2"]);
}

#[test]
fn a_using_directive_does_not_hide_nearer_names() {
    let source = "namespace a { static const int x = 1; int2 f(int); } int3 f(float);
        void main() {
            const int x = 2;
            { using namespace a; _Static_assert(x == 2, \"\"); int3 both = f(1.0) + f(1).xyx; }
        }";
    assert_eq!(messages(source, Options::default()), [""; 0]);
}

#[test]
fn minimum_precision_types_are_told_apart_until_overloads_are_chosen() {
    let declarations =
        "int1 pick(half); int2 pick(min16float); int3 pick(min10float); min16float m;";
    let native = Options { native_16bit: true, ..Options::default() };
    assert_types(
        declarations,
        native,
        &[("pick(m)", "int2"), ("pick((min10float)m)", "int3"), ("m", "half")],
    );
}

#[test]
fn arithmetic_on_one_enum_gives_that_enum() {
    let cases = [("A | B", "E"), ("~A", "E"), ("A | 1", "int"), ("A < B", "bool"), ("!A", "bool")];
    assert_types("enum E { A = 1, B };", Options::default(), &cases);
}

#[test]
fn a_heap_element_takes_the_declared_type_of_where_it_goes() {
    let source = "struct S { RWBuffer<unorm float> a; globallycoherent RWBuffer<float> b[1]; };
        void main() {
            S s = { ResourceDescriptorHeap[0], ResourceDescriptorHeap[1] };
            s.a = ResourceDescriptorHeap[2];
            s.b[0] = ResourceDescriptorHeap[3];
            globallycoherent RWBuffer<float> local;
            local = ResourceDescriptorHeap[4];
        }";
    let (program, _) = check_with(source, Options::default());
    let handle = |expr: &Expr| match expr.kind {
        ExprKind::FromHeap { declared, .. } => program.types.handle(declared),
        _ => None,
    };
    let is_plain = |it: &Handle| it.norm.is_none() && !it.globally_coherent;
    assert_eq!(
        program.reached_exprs().filter_map(handle).map(is_plain).collect::<Vec<_>>(),
        [false; 5]
    );
}

/// The expectations are what DXC stores.
#[test]
fn a_stored_matrix_keeps_the_order_of_its_declaration() {
    let stores = "RWByteAddressBuffer w;
        void main() {
            row_major int2x2 r = 0; column_major int2x2 c = 0; int2x2 d = 0;
            w.Store(0, r); w.Store(0, c); w.Store(0, d); w.Store<int2x2>(0, r);
            w.Store(0, r * 1); w.Store(0, int2x2(1, 2, 3, 4));
        }";
    let orders = |source: &str| {
        let (program, _) = check_with(source, Options::default());
        let order = |expr: &Expr| match &expr.kind {
            ExprKind::Method(call) => {
                Some(if call.method == (Method::StoreBytes { row_major: true }) {
                    'r'
                } else {
                    'c'
                })
            }
            _ => None,
        };
        program.reached_exprs().filter_map(order).collect::<String>()
    };
    assert_eq!(orders(stores), "rcccrc");
    assert_eq!(orders(&format!("#pragma pack_matrix(row_major)\n{stores}")), "rcrrrc");
}
