//! Offsets in constant and structured buffers.

use super::{IDLE, assert_complaints, build, complaints, generated, offsets, project};
use crate::support::{assert_rejected, assert_same_interface};

fn layout(declarations: &str) -> String {
    offsets(&format!("{declarations}\n{IDLE}"), "B")
}

const INNER: &str = "struct Inner { float a; double b; float c; };";

#[test]
fn constants_keep_within_rows() {
    assert_eq!(layout("cbuffer B { float2 a; float3 b; float c; }"), "a=0 b=16 c=28 size=32");
    assert_eq!(layout("cbuffer B { float a; float b[2]; float c; }"), "a=0 b=16 c=36 size=40");
    assert_eq!(
        layout("cbuffer B { float3x2 a; float b; row_major float3x2 c; float d; }"),
        "a=0 b=28 c=32 d=72 size=76"
    );
    assert_eq!(
        layout(&format!("{INNER} cbuffer B {{ float x; Inner s; float y; }}")),
        "x=0 s=16 s.a=16 s.b=24 s.c=32 y=36 size=40"
    );
}

#[test]
fn a_matrix_in_a_struct_is_aligned_by_the_default_orientation_as_in_dxc() {
    let layout =
        |matrix| layout(&format!("struct S {{ int a; {matrix} m; }}; ConstantBuffer<S> B;"));
    assert_eq!(layout("row_major int1x2"), "a=0 m=16 size=24");
    assert_eq!(layout("row_major int2x1"), "a=0 m=4 size=24");
}

#[test]
fn structured_elements_are_laid_out_as_in_c() {
    assert_eq!(
        layout(&format!(
            "{INNER} struct E {{ float3 x; Inner s[2]; bool y; }}; StructuredBuffer<E> B;"
        )),
        "x=0 s=16 s[0].a=16 s[0].b=24 s[0].c=32 y=64 size=72"
    );
    assert_eq!(
        layout("struct E { uint a : 30; uint b : 2; uint c : 1; }; StructuredBuffer<E> B;"),
        "a=0 b=0 c=4 size=8"
    );
}

#[test]
fn packoffset_is_checked() {
    assert_complaints(&[
        (
            "cbuffer B { float3 a : packoffset(c0.z); }",
            &["error at packoffset(c0.z): packoffset cannot cross register boundary"],
        ),
        (
            "cbuffer B { float a[2] : packoffset(c0.y); }",
            &[
                "error at packoffset(c0.y): packoffset of an array, matrix or struct must start a register",
            ],
        ),
        (
            "cbuffer B { double a : packoffset(c0.y); }",
            &[
                "error at packoffset(c0.y): packoffset at 'y' does not match alignment 64 required by 'double'",
            ],
        ),
        (
            "cbuffer B { float4 a : packoffset(c0); float b : packoffset(c0.w); }",
            &["error at b: packoffset overlap between 'a', 'b'"],
        ),
        (
            "float a : packoffset(c0);",
            &["error at packoffset(c0): packoffset is only allowed in a constant buffer"],
        ),
    ]);
}

#[test]
fn constants_may_alias_where_dxc_lets_them() {
    for (declarations, annotation) in [
        ("cbuffer B { float4 a : packoffset(c1); uint b : packoffset(c1); }", "packoffset"),
        ("float4 a : register(c1); uint b : register(c1);", "register"),
    ] {
        let source = format!("{declarations} float4 PSMain() : SV_Target {{ return a + b; }}");
        let warning = format!("warning at b: {annotation} overlap between 'a', 'b'");
        assert_eq!(complaints(&source, "-T ps_6_0 -E PSMain"), [warning]);
        assert_same_interface(&source, "-T ps_6_0 -E PSMain");
        let rust = generated(&build(&source, &project()).unwrap());
        assert!(rust.contains("pub a: [f32; 4]") && !rust.contains("pub b: u32"), "{rust}");
    }
}

#[test]
fn buffers_in_use_keep_to_direct3ds_sizes() {
    let reading = |declaration, value| {
        format!("{declaration}\nfloat4 main() : SV_Target {{ return {value}; }}")
    };
    let source = reading("cbuffer B { float4 a[4097]; } // error", "a[0]");
    assert_rejected(&source, "-T ps_6_0", "B has 65552 bytes, but Direct3D allows 65536");
    let source =
        reading("struct E { float a[513]; }; StructuredBuffer<E> B; // error", "B[0].a[0]");
    assert_rejected(&source, "-T ps_6_0", "B has 2052 bytes, but Direct3D allows 2048");
}
