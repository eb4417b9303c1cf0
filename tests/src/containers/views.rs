//! Which outputs depend on which inputs, and on the view.

use super::*;

#[track_caller]
fn check(source: &str, stage: &str) {
    let tables = |container: Vec<u8>| section(&container, "; ViewId state:", "target ");
    let [ours, theirs] = both(source, &format!("-T {stage}_6_5")).map(tables);
    assert_eq!(ours, theirs);
    let is_dependent = |line: &str| line.contains("dependent on ViewId") && !line.ends_with("{  }");
    assert!(ours.lines().any(is_dependent), "{ours}");
}

#[test]
fn through_data() {
    let source = "float4x4 eyes[2];
        float4 main(float3 at : AT, inout float2 uv : UV, uint view : SV_ViewID) : SV_Position {
            return mul(eyes[view], float4(at, 1));
        }";
    check(source, "vs");
}

#[test]
fn through_branches_and_loops() {
    let source = "Buffer<float> values;
        float4 main(float4 a : A, uint2 n : N, uint view : SV_ViewID) : SV_Target {
            float4 o = a;
            [branch] if (view == 1) o.x = values[0];
            [loop] for (uint i = 0; i < n.y; i++) o.y += values[i];
            return o;
        }";
    check(source, "ps");
}

#[test]
fn through_memory() {
    let source = "float2 main(float3 a : A, uint2 n : N, uint view : SV_ViewID) : SV_Target {
            float values[3] = { a.x, view, 0 };
            values[n.x] = a.y;
            return float2(values[n.y], a.z);
        }";
    check(source, "ps");
}

#[test]
fn from_many_inputs() {
    let source = "float2 main(float4 a[30] : A, uint view : SV_ViewID) : SV_Target {
            return float2(a[29].w * a[0].x, a[view].y);
        }";
    check(source, "ps");
}

#[test]
fn for_each_stream() {
    let source = "struct A { float2 a : A; }; struct B { float3 b : B; };
        [maxvertexcount(2)]
        void main(point float4 p[1] : P, uint view : SV_ViewID, inout PointStream<A> first, inout PointStream<B> second) {
            A a = { FIRST }; first.Append(a);
            B b = { view, p[0].yx }; second.Append(b);
        }";
    // The pinned validator loses the tables of every stream but the last.
    check(&source.replace("FIRST", if newest_model() > 6 { "p[0].w, view" } else { "1, 2" }), "gs");
}

#[test]
fn in_tessellation() {
    let types = "struct Point { float2 at : AT; };
        struct Patch { float edges[2] : SV_TessFactor; float2 extra : EXTRA; };";
    let hull = r#"
        Patch constants(InputPatch<Point, 2> given, OutputPatch<Point, 2> made) {
            Patch patch = { given[0].at.y, 1, made[1].at };
            return patch;
        }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
        [patchconstantfunc("constants")]
        Point main(InputPatch<Point, 2> given, uint view : SV_ViewID) { Point p = { view, given[1].at.x }; return p; }"#;
    let domain = r#"[domain("isoline")]
        float4 main(Patch patch, OutputPatch<Point, 2> points, uint view : SV_ViewID) : SV_Position {
            return float4(points[0].at.y, patch.extra.y, view, patch.edges[1]);
        }"#;
    check(&format!("{types}{hull}"), "hs");
    check(&format!("{types}{domain}"), "ds");
}

#[test]
fn in_a_mesh_shader() {
    let source = r#"struct Vertex { float4 position : SV_Position; }; struct Face { uint2 id : ID; };
        [outputtopology("line")] [numthreads(1, 1, 1)]
        void main(uint view : SV_ViewID, out vertices Vertex v[2], out indices uint2 l[1], out primitives Face f[1]) {
            SetMeshOutputCounts(2, 1);
            v[0].position = float4(0, view, 0, 1); l[0] = uint2(0, 1); f[0].id = uint2(7, view);
        }"#;
    let tables = section(&compile(source, "-T ms_6_5"), "; ViewId state:", "target ");
    assert!(tables.contains("; Outputs dependent on ViewId: { 1 }"), "{tables}");
    assert!(tables.contains("; Primitive Outputs dependent on ViewId: { 1 }"), "{tables}");
}
