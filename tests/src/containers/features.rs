//! The optional features that a shader declares. The validator works each out again from the code.

use super::*;

const PRELUDE: &str = "
    Texture2D map; Texture2D<float> depth; SamplerState filter; SamplerComparisonState less;
    RWByteAddressBuffer raw; RaytracingAccelerationStructure scene;";

fn pixel(globals: &str, inputs: &str, body: &str) -> String {
    format!(
        "{PRELUDE} {globals} float4 main(float4 a : A, uint4 u : U {inputs}) : SV_Target {{ {body} }}"
    )
}

#[test]
fn each_is_declared_as_dxc_declares_it() {
    let cases = [
        (
            0,
            "Double-precision floating point",
            "",
            "return (float)(asdouble(u.x, u.y) * asdouble(u.z, u.w));",
        ),
        (
            0,
            "Double-precision extensions",
            "",
            "return (float)(asdouble(u.x, u.y) / asdouble(u.z, u.w));",
        ),
        (0, "Minimum-precision", "", "return (min16float)a.x * (min16float)a.y;"),
        (0, "64-Bit integer", "", "return (uint)((uint64_t)u.x * u.y >> 32);"),
        (0, "Shader extensions for 11.1", "", "return msad4(u.x, u.yz, u);"),
        (0, "Wave level", "", "return WaveGetLaneCount();"),
        (0, "Wave level", "", "return QuadReadAcrossX(a);"),
        (
            0,
            "Tiled resources",
            "",
            "uint s; float4 c = map.Load(u.xyz, 0, s); return CheckAccessFullyMapped(s) ? c : a;",
        ),
        (0, "Typed UAV Load", "RWTexture2D<float4> image;", "return image[u.xy];"),
        (0, "64 UAV slots", "RWBuffer<float> many[9];", "return many[u.x][0];"),
        (0, "Raster Ordered", "RasterizerOrderedBuffer<float> ordered;", "return ordered[0]++;"),
        (
            5,
            "Raytracing tier 1.1",
            "",
            "RayQuery<RAY_FLAG_NONE> q; q.TraceRayInline(scene, 0, 255, (RayDesc)a.x); q.Proceed(); return q.CommittedRayT();",
        ),
        (
            6,
            "Resource descriptor heap",
            "",
            "Texture2D t = ResourceDescriptorHeap[u.x]; return t.Sample(filter, a.xy);",
        ),
        (
            6,
            "Sampler descriptor heap",
            "",
            "SamplerState s = SamplerDescriptorHeap[u.x]; return map.Sample(s, a.xy);",
        ),
        (
            6,
            "64-bit Atomics on Typed",
            "RWTexture2D<uint64_t> wide;",
            "InterlockedMax(wide[u.xy], (uint64_t)u.z); return 0;",
        ),
    ];
    for (minor, feature, globals, body) in cases {
        let assembly = from_model(minor, &pixel(globals, "", body), "ps");
        assert!(assembly.contains(feature), "{feature}:\n{assembly}");
    }
}

#[test]
fn plain_shaders_declare_none() {
    let source =
        pixel("RWTexture2D<float> one;", "", "return one[u.xy] + map.Sample(filter, a.xy);");
    assert_eq!(parts(&compile(&source, "-T ps_6_0"))["SFI0"], [0; 8]);
}

#[test]
fn dead_code_declares_none() {
    let source = pixel(
        "",
        "",
        "double d = a.x / (double)a.y; uint64_t w = WaveActiveSum(1) * false; return a;",
    );
    let features = parts(&compile(&source, "-T ps_6_0"))["SFI0"][0];
    assert_eq!(features, 0);
}

#[test]
fn system_values_declare_theirs() {
    came_with(1, &pixel("", ", float3 b : SV_Barycentrics", "return b.x;"), "ps");
    came_with(1, &pixel("", ", uint v : SV_ViewID", "return v;"), "ps");
    came_with(4, &pixel("", ", uint r : SV_ShadingRate", "return r;"), "ps");
    from_model(0, &pixel("", ", uint c : SV_InnerCoverage", "return c;"), "ps");
    from_model(0, &pixel("", ", out uint s : SV_StencilRef", "s = u.x; return 0;"), "ps");
    from_model(
        0,
        "RWBuffer<int> b; uint main(uint i : I) : SV_ViewportArrayIndex { b[i] = 1; return i; }",
        "vs",
    );
}

#[test]
fn sampler_feedback() {
    let globals = "FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> seen;";
    came_with(
        5,
        &pixel(globals, "", "seen.WriteSamplerFeedback(map, filter, a.xy); return 0;"),
        "ps",
    );
}

#[test]
fn what_came_with_6_6() {
    let compute = |head: &str, body: &str| {
        format!(
            "{PRELUDE} {head} [numthreads(8, 8, 1)] void main(uint3 u : SV_DispatchThreadID) {{ {body} }}"
        )
    };
    came_with(6, &compute("[WaveSize(32)]", ""), "cs");
    came_with(6, &compute("", "raw.Store(0, map.Sample(filter, u.xy).x);"), "cs");
    came_with(6, &compute("", "raw.InterlockedAdd64(0, u.x);"), "cs");
    came_with(
        6,
        &compute(
            "groupshared uint64_t sum;",
            "InterlockedAdd(sum, (uint64_t)u.x); raw.Store(0, (uint)sum);",
        ),
        "cs",
    );
    came_with(
        6,
        &compute(
            "",
            "RWByteAddressBuffer b = ResourceDescriptorHeap[u.x]; b.InterlockedAdd64(0, u.y);",
        ),
        "cs",
    );
}

#[test]
fn what_came_with_6_7() {
    for (globals, body) in [
        ("", "return depth.SampleCmpLevel(less, a.xy, a.z, a.w);"),
        ("", "return map.Sample(filter, a.xy, u.xy);"),
        ("Texture2D<uint> bits;", "return bits.GatherRaw(filter, a.xy);"),
        ("RWTexture2DMS<float4, 2> many;", "many.sample[u.z][u.xy] = a; return 0;"),
    ] {
        came_with(7, &pixel(globals, "", body), "ps");
    }
}

#[test]
fn what_came_with_6_8() {
    let barriers = "export void None() { Barrier(UAV_MEMORY, 0); }
        export void Wait() { Barrier(0, GROUP_SYNC); }";
    came_with(8, barriers, "lib");
    came_with(8, &pixel("", "", "return depth.CalculateLevelOfDetail(less, a.xy);"), "ps");
    came_with(8, &pixel("", "", "return depth.SampleCmpBias(less, a.xy, a.z, a.w);"), "ps");
    came_with(8, &pixel("", "", "return depth.SampleCmpGrad(less, a.xy, a.z, a.xy, a.zw);"), "ps");
    came_with(8, "float4 main(int v : SV_StartVertexLocation) : SV_Position { return v; }", "vs");
    came_with(8, "[WaveSize(16, 64, 32)] [numthreads(1, 1, 1)] void main() {}", "cs");
    came_with(8, "[numthreads(1, 1, 1)] void main() { Barrier(UAV_MEMORY, DEVICE_SCOPE); }", "cs");
}
