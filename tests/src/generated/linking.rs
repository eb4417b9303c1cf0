//! Each stage of a pipeline must provide what the next one reads.

use super::package::{Package, assert_says};

const LISTED: &str = "pipeline = [{ name = \"p\", entries = [\"a\"] }]";

#[test]
fn stages_that_do_not_link_are_an_error() {
    for (inputs, message) in [
        ("float2 uv : UV, float3 n : TANGENT", "reads TANGENT0, but 'VSMain' does not write it"),
        ("float3 uv : UV", "writes only 2 of its 3 components"),
        ("uint2 uv : UV", "writes it with another type"),
        ("float3 n : NORMAL", "writes it to register 2.x, not 1.x"),
    ] {
        let source = format!(
            "struct Out {{ float4 at : SV_Position; float2 uv : UV; float3 n : NORMAL; }};
             Out VSMain() {{ return (Out)0; }}
             float4 PSMain(float4 at : SV_Position, {inputs}) : SV_Target {{ return at; }}"
        );
        assert_says(&Package::errors("", &[("a.hlsl", &source)]), &[message, "a.hlsl:3"]);
    }
}

#[test]
fn a_pixel_shader_may_leave_out_the_last_outputs_and_read_what_hardware_supplies() {
    let source = "void VSMain(out float4 at : SV_Position, out float3 uv : UV, out float4 n : N) {
            at = n = 0;
            uv = 0;
        }
        float4 PSMain(float4 at : SV_Position, float2 uv : uv0, bool front : SV_IsFrontFace)
            : SV_Target { return front; }";
    Package::new(LISTED, &[("a.hlsl", source)]).run("let _ = pipelines::p::PIXEL_SHADER;");
}

#[test]
fn a_domain_shader_must_read_the_patch_constants_that_there_are() {
    let source = |semantic: &str| {
        format!(
            r#"struct Point {{ float4 at : AT; }};
            struct Factors {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float bulge : BULGE; }};
            struct Seen {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float bulge : {semantic}; }};
            Point VSMain() {{ return (Point)0; }}
            Factors Patch() {{ return (Factors)1; }}
            [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
            [outputcontrolpoints(3)] [patchconstantfunc("Patch")]
            Point HSMain(InputPatch<Point, 3> points) {{ return points[0]; }}
            [domain("tri")] float4 DSMain(Seen seen, OutputPatch<Point, 3> points) : SV_Position {{
                return points[0].at * seen.bulge;
            }}"#
        )
    };
    Package::new(LISTED, &[("a.hlsl", &source("BULGE"))]).run("let _ = pipelines::p::HULL_SHADER;");
    let errors = Package::errors(LISTED, &[("a.hlsl", &source("DENT"))]);
    assert_says(&errors, &["'DSMain' reads DENT0, but 'HSMain' does not write it"]);
}

#[test]
fn a_mesh_shader_links_by_semantics_alone() {
    let source = |semantic: &str| {
        format!(
            r#"struct Corner {{ float4 at : SV_Position; float4 color : COLOR; }};
            struct Face {{ uint id : MATERIAL; }};
            [outputtopology("triangle")] [numthreads(1, 1, 1)]
            void MSMain(out vertices Corner corners[3], out primitives Face faces[1], out indices uint3 all[1]) {{
                SetMeshOutputCounts(3, 1);
                corners[0] = (Corner)0;
                faces[0].id = 0;
                all[0] = 0;
            }}
            float4 PSMain(float4 color : COLOR, nointerpolation uint id : {semantic}) : SV_Target {{
                return color * id;
            }}"#
        )
    };
    Package::new("", &[("a.hlsl", &source("MATERIAL"))])
        .run("let _ = a::graphics::root::SIGNATURE;");
    assert_says(&Package::errors("", &[("a.hlsl", &source("KIND"))]), &["reads KIND0"]);
}
