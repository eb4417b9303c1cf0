//! Which containers a file gives when its metadata says little or nothing.

use hlsl_build::pipeline::Request;
use hlsl_sema::{ShaderModel, Stage};

use super::{build, project};

/// `VSMain:vs_6_0 library:lib_6_3`
#[track_caller]
fn containers(source: &str, request: &Request) -> String {
    let compiled = build(source, request).unwrap_or_else(|errors| panic!("{errors}"));
    let names = compiled.containers.iter().map(|container| {
        format!("{}:{}", container.entry.as_deref().unwrap_or("library"), container.profile)
    });
    names.collect::<Vec<_>>().join(" ")
}

fn in_file(stem: &str) -> Request {
    Request { file_stem: stem.into(), ..project() }
}

const MAIN: &str = "float4 main() : SV_Target { return 0; }";

#[test]
fn attributes_and_usual_names_mark_entry_points() {
    let source = r#"float4 helper() { return 0; }
        float4 VSMain() : SV_Position { return helper(); }
        float4 ps_main() : SV_Target { return helper(); }
        float4 ShadowVS(float4 at : POSITION) : SV_Position { return at; }
        [shader("pixel")] void depth_only() {}
        [numthreads(1, 1, 1)] void clear() {}"#;
    assert_eq!(
        containers(source, &project()),
        "VSMain:vs_6_0 ps_main:ps_6_0 ShadowVS:vs_6_0 depth_only:ps_6_0 clear:cs_6_0"
    );
}

#[test]
fn a_looser_name_needs_all_its_semantics() {
    let source = "struct Point { float4 at : AT; };
        float4 mainQuad(float4 at : AT) : SV_Position { return at; }
        float4 PShader() : SV_Target { return 0; }
        Point VSParticles(Point p) { return p; }
        float4 mainLight(float4 unconnected) : SV_Target { return unconnected; }
        float4 shade() : SV_Target { return 0; }";
    assert_eq!(
        containers(source, &in_file("BlitPixelShader")),
        "mainQuad:vs_6_0 PShader:ps_6_0 VSParticles:vs_6_0"
    );
}

#[test]
fn a_bare_stage_name_is_an_entry_point_even_with_a_mistake() {
    let source = "struct V { float4 at : SV_Position; };
        V VS(float4 at : AT) { return (V)at; }
        void PS(V v) { clip(v.at.x); }";
    assert_eq!(containers(source, &project()), "VS:vs_6_0 PS:ps_6_0");
    let errors = build(&source.replace(" : AT", ""), &project()).unwrap_err();
    assert!(errors.contains("'at' has none"), "{errors}");
}

#[test]
fn dispatching_meshes_makes_an_amplification_shader() {
    let source = "struct Work { uint count; };
        void launch() { Work work = { 1 }; DispatchMesh(1, 1, 1, work); }
        [numthreads(1, 1, 1)] void cull() { launch(); }
        [numthreads(1, 1, 1)] void clear() {}";
    assert_eq!(containers(source, &project()), "cull:as_6_5 clear:cs_6_0");
}

#[test]
fn entry_points_cannot_be_overloaded() {
    let errors = build("void VSMain() {} void VSMain(float a : A) {}", &project()).unwrap_err();
    assert!(errors.contains("ambiguous entry point 'VSMain'"), "{errors}");
}

#[test]
fn a_files_name_tells_the_stage_of_main() {
    for stem in ["BlurPS", "objectPS_simple", "sky.frag"] {
        assert_eq!(containers(MAIN, &in_file(stem)), "main:ps_6_0", "{stem}");
    }
}

#[test]
fn a_main_of_no_known_stage_is_shown_both_ways_to_say_it() {
    let source = "void main() {}";
    let errors = build(source, &in_file("blur")).unwrap_err();
    assert!(errors.contains("cannot tell which stage 'main' is for"), "{errors}");
    assert!(
        errors.contains("[shader(\"pixel\")]") && errors.contains("stage = \"pixel\""),
        "{errors}"
    );
    let request = Request { stage: Some(Stage::Pixel), ..in_file("blur") };
    assert_eq!(containers(source, &request), "main:ps_6_0");
}

#[test]
fn a_file_without_an_entry_point_is_a_header() {
    let compiled = build("float3 ToViewVS(float3 at) { return at; }", &project()).unwrap();
    assert!(compiled.is_header && compiled.containers.is_empty());
}

#[test]
fn a_patch_constant_function_is_no_entry_point() {
    let source = r#"struct Point { float4 at : AT; };
        [domain("isoline")] void factors(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 1; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
        [outputcontrolpoints(2)] [patchconstantfunc("factors")]
        Point hull(InputPatch<Point, 2> patch) { return patch[0]; }"#;
    assert_eq!(containers(source, &project()), "hull:hs_6_0");
}

#[test]
fn ray_tracing_entry_points_share_a_library() {
    let source = r#"struct Payload { float t; };
        [shader("raygeneration")] void start() {}
        [numthreads(1, 1, 1)] void clear() {}
        [shader("miss")] void missed(inout Payload payload) { payload.t = 0; }"#;
    assert_eq!(containers(source, &project()), "clear:cs_6_0 library:lib_6_3");
}

#[test]
fn each_entry_point_gets_the_shader_model_that_it_needs() {
    let source = "float4 VSMain(uint view : SV_ViewID) : SV_Position { return view; }
        float4 PSMain() : SV_Target { Buffer<float4> b = ResourceDescriptorHeap[0]; return b[0]; }";
    assert_eq!(containers(source, &project()), "VSMain:vs_6_1 PSMain:ps_6_6");
    let fixed = Request { model: Some(ShaderModel { minor: 5 }), ..project() };
    assert!(build(source, &fixed).unwrap_err().contains("needs shader model 6.6"));
}

#[test]
fn a_missing_entry_point_is_named() {
    let request = Request { entries: vec!["mian".into()], ..in_file("BlurPS") };
    let errors = build(MAIN, &request).unwrap_err();
    assert!(
        errors.contains("no function 'mian'") && errors.contains("did you mean 'main'?"),
        "{errors}"
    );
}
