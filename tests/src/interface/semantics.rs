//! Semantics: parsed on declarations, and applied to the leaves of entry points.

use super::{assert_complaints, complaints, report, semantics};
use crate::support::{assert_same_interface, errors};

fn vertex_shader(declarations: &str, parameters: &str) -> String {
    format!("{declarations}\nfloat4 VSMain({parameters}) : SV_Position {{ return 0; }}")
}

/// The inputs of a vertex shader, which must be packed as DXC packs them.
#[track_caller]
fn inputs(declarations: &str, parameters: &str) -> String {
    let source = vertex_shader(declarations, parameters);
    assert_same_interface(&source, "-T vs_6_0 -E VSMain");
    semantics(&source, "inputs")
}

#[test]
fn one_struct_can_be_applied_many_times() {
    let structs = "struct S0 { uint f0 : A; uint f1 : C; }; struct S1 { S0 f0; S0 f1 : B; };";
    assert_eq!(
        inputs(structs, "S1 p0 : D, S1 p1"),
        "p0.f0.f0=D0 p0.f0.f1=D1 p0.f1.f0=D2 p0.f1.f1=D3 \
         p1.f0.f0=A0 p1.f0.f1=C0 p1.f1.f0=B0 p1.f1.f1=B1"
    );
}

#[test]
fn indices_count_through_arrays_matrices_and_bases() {
    assert_eq!(inputs("", "float2x3 m[2] : A1"), "m=A1,A2,A3,A4,A5,A6");
    assert_eq!(inputs("", "row_major float2x3 m : A"), "m=A0,A1");
    assert_eq!(inputs("struct S { float a, b; };", "S v[2] : X"), "v.a=X0,X2 v.b=X1,X3");
    assert_eq!(
        inputs("struct B { float a; }; struct D : B { float b; };", "D d : X"),
        "d.a=X0 d.b=X1"
    );
}

#[test]
fn an_applied_semantic_has_its_row_column_and_location() {
    let source = "struct In { float2 uv : UV; [[vk::location(3)]] float fog : FOG; };
        float4 PSMain(In pixel) : SV_Target { return pixel.fog; }";
    let fog = &report(source)["entry_points"][0]["inputs"][1];
    assert_eq!(fog["path"], "pixel.fog");
    assert_eq!([&fog["row"], &fog["column"], &fog["vk_location"]], [0, 2, 3]);
}

#[test]
fn a_declaration_is_checked_though_no_entry_point_uses_it() {
    assert_complaints(&[
        (
            "struct S { float4 a : SV_Positon; };",
            &["warning at SV_Positon: unknown HLSL semantic 'SV_Positon'"],
        ),
        (
            "void f(float a : SV_GroupIndex) {}",
            &[
                "warning at SV_GroupIndex: attribute 'SV_GroupIndex' only applies to a field or parameter of type 'uint'",
            ],
        ),
        (
            "struct S { float a : A : B; };",
            &[
                "warning at B: only one semantic applies: the first on a parameter or result, the last on a field",
            ],
        ),
    ]);
}

#[test]
fn an_entry_point_is_held_to_the_rules() {
    const MISSING: &str = "semantic annotations must be present for all parameters of an entry function or patch constant function";
    for (profile, source, place, message) in [
        ("vs", "void main(float a : A1, float b[2] : a) {}", "a", "semantic index overlap a1"),
        (
            "vs",
            "void main(inout float a : A, out float b : A0) { b = 0; }",
            "A0",
            "semantic index overlap A0",
        ),
        ("vs", "void main(float a) {}", "a", MISSING),
        ("vs", "struct S { float a : A; float b; }; void main(S s) {}", "b", MISSING),
        ("ps", "float4 main() { return 0; }", "main", MISSING),
        (
            "ps",
            "void main(uint a : SV_Nothing) {}",
            "SV_Nothing",
            "unknown HLSL semantic 'SV_Nothing'",
        ),
        (
            "ps",
            "void main(uint a : SV_GroupIndex) {}",
            "SV_GroupIndex",
            "semantic 'SV_GroupIndex' is unsupported as input of a pixel shader",
        ),
        (
            "ps",
            "void main(float4 a : SV_Target) {}",
            "SV_Target",
            "semantic 'SV_Target' is unsupported as input of a pixel shader",
        ),
        (
            "ps",
            "float4 main() : COLOR { return 0; }",
            "COLOR",
            "semantic 'COLOR' is unsupported as output of a pixel shader",
        ),
        (
            "cs",
            "[numthreads(1, 1, 1)] void main(float3 a : SV_GroupID) {}",
            "SV_GroupID",
            "attribute 'SV_GroupID' only applies to a field or parameter of type 'uint/uint2/uint3'",
        ),
        (
            "ps",
            "void main(float2 a : SV_Position) {}",
            "SV_Position",
            "attribute 'SV_Position' only applies to a field or parameter of type 'float4'",
        ),
        (
            "vs",
            "void main(uint a : SV_VertexID1) {}",
            "SV_VertexID1",
            "semantic 'SV_VertexID' does not allow indexing",
        ),
        (
            "ps",
            "min16uint main() : SV_Coverage { return 0; }",
            "SV_Coverage",
            "an SV_Coverage output must have 32 bits",
        ),
        (
            "ps",
            "float4 main() : SV_Target8 { return 0; }",
            "SV_Target8",
            "'SV_Target8' is defined with semantic index 8, but only values 0 through 7 are supported",
        ),
        (
            "ps",
            "float main(out float a : SV_DepthLessEqual) : SV_Depth { return a = 0; }",
            "SV_DepthLessEqual",
            "a pixel shader can have only one depth output",
        ),
        (
            "ps",
            "void main(float4 a : SV_ClipDistance0, float4 b : SV_CullDistance0, float c : SV_ClipDistance1) {}",
            "SV_ClipDistance1",
            "no room is left in the signature for 'c'",
        ),
        (
            "ps",
            "void main(double a : A) {}",
            "A",
            "'double' cannot be used in shader inputs or outputs, as 'a' does",
        ),
    ] {
        let flags = format!("-T {profile}_6_0");
        assert_eq!(
            complaints(source, &flags),
            [format!("error at {place}: {message}")],
            "{source}"
        );
    }
}

#[test]
fn a_misspelt_system_value_gets_a_suggestion() {
    let errors = errors("float4 main() : SV_Traget { return 0; }", "-T ps_6_0");
    assert!(errors.contains("did you mean 'SV_Target'?"), "{errors}");
}

#[test]
fn position_is_an_ordinary_vertex_input() {
    assert_eq!(inputs("", "float2 at : SV_Position"), "at=SV_Position0");
}

#[test]
fn an_array_takes_successive_targets() {
    let source = "void PSMain(out uint2 a[2] : SV_Target1) { a[0] = a[1] = 0; }";
    assert_eq!(semantics(source, "outputs"), "a=SV_Target1 a=SV_Target2");
    assert_same_interface(source, "-T ps_6_0 -E PSMain");
}

#[test]
fn unusual_entry_points_have_dxcs_signatures() {
    let geometry = "struct V { float4 at : AT; };
        [maxvertexcount(0)] void main(point V v[1], inout PointStream<V> s) {}";
    for (profile, source) in [
        ("vs", "enum Side { Left, Right }; Side main(Side side : SIDE) : SIDE { return side; }"),
        ("vs", "[outputtopology(\"line\")] void main() {}"),
        ("gs", geometry),
    ] {
        assert_same_interface(source, &format!("-T {profile}_6_0"));
    }
}

#[test]
fn two_wave_sizes_must_agree() {
    let source = "[WaveSize(64)] [WaveSize(32)] [numthreads(1, 1, 1)] void main() {}";
    assert!(errors(source, "-T cs_6_6").contains("WaveSize attribute conflicts"));
    crate::support::compile(&source.replace("64", "32"), "-T cs_6_6");
}
