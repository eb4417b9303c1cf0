//! What Microsoft's validator would reject, we reject first, at the line that is at fault.

use super::*;

const PRELUDE: &str = "Texture2D map, maps[4]; Texture2D<uint> bits; SamplerState filter; SamplerComparisonState less;
    RWByteAddressBuffer raw; RWStructuredBuffer<uint> list; struct V { float4 p : SV_Position; };\n";

/// DXC must refuse it too.
#[track_caller]
fn refused(source: &str, target: &str, message: &str) {
    let (source, flags) = (format!("{PRELUDE}{source}"), format!("-T {target}"));
    assert!(source.contains("// error"));
    assert_rejected(&source, &flags, message);
    assert!(try_dxc(&source, &flags).is_err(), "DXC takes this:\n{source}");
}

#[track_caller]
fn in_pixel_shader(statements: &str, message: &str) {
    let head = "float4 main(float4 a : A, uint4 u : U, float4 at : SV_Position) : SV_Target";
    refused(&format!("{head} {{\n{statements} // error\nreturn a; }}"), "ps_6_0", message);
}

#[test]
fn values_that_folding_leaves() {
    in_pixel_shader("a = map.Sample(filter, a.xy, int2(8, 0));", "between -8 and 7");
    in_pixel_shader("a = map.Sample(filter, a.xy, u.xy);", "not a constant");
}

#[test]
fn endless_loops() {
    in_pixel_shader("for (;;) raw.Store(0, u.x++);", "never ends");
    let inner = "while (u.y--) { raw.Store(4, 1); if (u.y == u.z) for (;;) raw.Store(0, u.x++); }";
    in_pixel_shader(inner, "never ends");
}

#[test]
fn resources_that_are_not_settled() {
    in_pixel_shader("Texture2D t = map; if (u.x) t = maps[1]; a = t[u.xy];", "one global resource");
    in_pixel_shader("Texture2D t; a = t.Sample(filter, a.xy);", "resource");
    in_pixel_shader("list.IncrementCounter(); list.DecrementCounter();", "not both");
}

#[test]
fn samplers_of_the_wrong_kind() {
    in_pixel_shader("a = bits.Sample(filter, a.xy);", "6.7");
    in_pixel_shader("a = bits.SampleCmpLevelZero(less, a.xy, 0);", "compared");
    in_pixel_shader("a = map.Sample(less, a.xy);", "Sampler");
    in_pixel_shader("a = map.SampleCmp(filter, a.xy, 0);", "Sampler");
}

#[test]
fn gathering_from_the_wrong_texels() {
    in_pixel_shader("a = map.GatherRaw(filter, a.xy);", "`GatherRaw` needs");
    let source =
        "Texture2D<double2> wide; SamplerState filter; float4 main(float2 at : AT) : SV_Target {
        return wide.Gather(filter, at); // error
        }";
    assert_rejected(source, "-T ps_6_0", "64-bit");
}

#[test]
fn interpolation() {
    in_pixel_shader("a = EvaluateAttributeCentroid(at);", "SV_Position");
    let source =
        "float main(float a : A) : SV_Target {\nreturn GetAttributeAtVertex(a, 1); // error\n}";
    refused(source, "ps_6_1", "nointerpolation");
}

#[test]
fn operations_of_other_stages() {
    let vertex = |statement: &str, message| {
        let source = format!(
            "float4 main(float4 a : A) : SV_Position {{\n{statement} // error\nreturn a; }}"
        );
        refused(&source, "vs_6_5", message);
    };
    vertex("a = map.Sample(filter, a.xy);", "vertex shader");
    vertex("a = ddx(a);", "vertex shader");
    vertex("clip(a);", "vertex shader");
    vertex("GroupMemoryBarrierWithGroupSync();", "no thread group");
    vertex("a.x = RayTMin();", "vertex shader");
}

#[test]
fn limits_of_resources() {
    let compute = |global: &str, statement: &str, message| {
        let head = "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID)";
        refused(&format!("{global} // error\n{head} {{ {statement} }}"), "cs_6_0", message);
    };
    compute("groupshared uint big[8193];", "big[i] = 1; raw.Store(0, big[2]);", "32772 bytes");
    compute("struct S { uint a[513]; }; RWStructuredBuffer<S> s;", "s[i].a[i] = 1;", "2052 bytes");
    compute("RWBuffer<snorm min16float> low;", "low[i] = 1;", "32-bit floats");
    compute("RasterizerOrderedBuffer<uint> ordered;", "ordered[i] = 1;", "pixel shader");
    compute("globallycoherent RWStructuredBuffer<uint> c;", "c.IncrementCounter();", "counter");
    let source = "groupshared float shared_; // error
        float main(float a : A) : SV_Target { shared_ += a; return shared_; }";
    refused(source, "ps_6_0", "group-shared");
}

#[test]
fn outputs() {
    let source = "void main(float4 a : A,\nout float4 p : SV_Position // error\n) { p.xy = a.xy; }";
    refused(source, "vs_6_0", "SV_Position");
}

#[test]
fn inputs_that_do_not_exist() {
    let source = r#"[domain("quad")] float4 main(float3 at : SV_DomainLocation) : SV_Position { // error
        return at.z; }"#;
    refused(source, "ds_6_0", "SV_DomainLocation");
    let source = "[maxvertexcount(1)] void main(line V v[2], inout PointStream<V> o) {
        uint last = 2; o.Append(v[last]); // error
        }";
    refused(source, "gs_6_0", "index");
}

#[test]
fn mesh_and_amplification_calls() {
    let mesh = |body: &str, message| {
        let head = r#"[outputtopology("line")] [numthreads(1, 1, 1)]
            void main(uint i : SV_GroupID, out vertices V v[2], out indices uint2 l[1])"#;
        refused(&format!("{head} {{\n{body} // error\n}}"), "ms_6_5", message);
    };
    mesh("v[0].p = 1;", "SetMeshOutputCounts");
    mesh("if (i) SetMeshOutputCounts(2, 1); v[0].p = 1;", "every path");
    mesh("SetMeshOutputCounts(2, 1); SetMeshOutputCounts(2, i); v[0].p = 1;", "one place");
    let amplification = |body: &str, message| {
        let head = "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID)";
        refused(&format!("{head} {{ V v = (V)0; {body} // error\n}}"), "as_6_5", message);
    };
    amplification("", "must call `DispatchMesh`");
    amplification("if (i) DispatchMesh(1, 1, 1, v);", "every path");
}

#[test]
fn libraries() {
    let import = "Buffer<float> Find(); // error\nexport float First() { return Find()[0]; }";
    refused(import, "lib_6_3", "resource");
    let twice =
        "RaytracingShaderConfig s = { 20, 8 };\nRaytracingPipelineConfig s = { 1 }; // error";
    refused(twice, "lib_6_3", "error");
    refused(
        "export float4 First(Texture2D t) { return t[0..xx]; } // error",
        "lib_6_3",
        "resource",
    );
}
