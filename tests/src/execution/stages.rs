//! The stages between the vertex and the pixel shader, and those that replace the vertex shader.

use super::draws::{Scene, centre};

#[test]
fn a_geometry_shader_makes_strips() {
    let source = "
        struct Varying { float4 at : SV_Position; float4 colour : COLOUR; };
        void vs(uint id : SV_VertexID, out float2 numbers : NUMBERS) { numbers = float2(id, 10 * id); }
        struct Corner { float2 numbers : NUMBERS; };
        void strip(inout TriangleStream<Varying> stream, float2 from, float4 colour) {
            for (uint n = 0; n < 4; n++) {
                Varying v = { place(from + 0.5 * uint2(n & 1, n >> 1), 0), colour };
                stream.Append(v);
            }
            stream.RestartStrip();
        }
        [maxvertexcount(8)] [instance(2)]
        void gs(triangle Corner corners[3], uint row : SV_GSInstanceID, uint primitive : SV_PrimitiveID,
                inout TriangleStream<Varying> stream) {
            for (uint column = 0; column < 2; column++) {
                float4 colour = float4(corners[column + row].numbers, corners[2].numbers[row], primitive + 1);
                strip(stream, 0.5 * uint2(column, row), colour);
            }
        }
        float4 ps(Varying v) : SV_Target { return v.colour; }";
    Scene { stages: &["vs", "gs", "ps"], ..Scene::new(source) }.check(|x, y| {
        let corner = f32::from(x >= 2.0) + f32::from(y >= 2.0);
        [corner, 10.0 * corner, if y < 2.0 { 2.0 } else { 20.0 }, 1.0]
    });
}

#[test]
fn hull_and_domain_shaders_pass_points_and_constants() {
    let source = r#"
        struct Point { float2 uv : UV; };
        struct Moved { float2 uv : UV; float id : ID; };
        struct Patch {
            float edges[3] : SV_TessFactor;
            float inside : SV_InsideTessFactor;
            float2 extra[2] : EXTRA;
        };
        struct Varying { float4 at : SV_Position; float4 a : A; float4 b : B; };
        Point vs(uint id : SV_VertexID) { Point p = { corner_uv(id) }; return p; }

        Patch constants(InputPatch<Point, 3> points, const OutputPatch<Moved, 3> moved) {
            Patch patch;
            float3 rounded = float3(2, 1, 4);
            float1 inside = 2, unrounded = 1.5;
            #ifdef PROCESSED
            ProcessTriTessFactorsAvg(float3(1.5, 0, points[1].uv.x + 1.5), 0.75, rounded, inside, unrounded);
            #endif
            patch.inside = inside;
            for (int n = 0; n < 3; n++) patch.edges[n] = rounded[n];
            patch.extra[0] = float2(points[2].uv.y, moved[2].id);
            patch.extra[1] = float2(unrounded, 0);
            return patch;
        }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("constants")]
        Moved hs(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {
            Moved moved = { points[id].uv, id + 5 };
            return moved;
        }
        [domain("tri")]
        Varying ds(Patch patch, float3 weights : SV_DomainLocation, const OutputPatch<Moved, 3> moved,
                uint primitive : SV_PrimitiveID) {
            float2 uv = 0;
            for (int n = 0; n < 3; n++) uv += weights[n] * moved[n].uv;
            Varying v = { place(uv, 0), uv, patch.extra[primitive],
                patch.edges[0], patch.edges[primitive + 2], patch.inside, patch.extra[1].x };
            return v;
        }
        void ps(Varying v, out float4 a : SV_Target0, out float4 b : SV_Target1) { a = v.a; b = v.b; }"#;
    // DXC crashes on this use of the intrinsic.
    for (define, with_dxc) in [("", true), ("#define PROCESSED", false)] {
        let (source, stages) = (format!("{define}{source}"), &["vs", "hs", "ds", "ps"]);
        let mut scene = Scene { stages, with_dxc, ..Scene::new(&source) };
        scene.draw.targets = 2;
        scene.check(|x, y| [centre(x), centre(y), 2.0, 7.0, 2.0, 4.0, 2.0, 1.5]);
    }
}

#[test]
fn amplification_and_mesh_shaders_pass_a_payload() {
    let source = r#"
        struct Payload { float tints[2]; uint2 numbers; };
        struct Vertex { float4 at : SV_Position; float2 uv : UV; };
        struct Face { nointerpolation float2 tag : TAG; };
        groupshared Payload shared_payload;
        [numthreads(2, 1, 1)]
        void as(uint index : SV_GroupIndex) {
            shared_payload.tints[index] = 10 * (index + 1);
            shared_payload.numbers[index] = index + 3;
            DispatchMesh(2, 1, 1, shared_payload);
        }
        [numthreads(4, 1, 1)] [outputtopology("triangle")]
        void ms(uint index : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given,
                out vertices Vertex corners[4], out indices uint3 triangles[2], out primitives Face faces[2]) {
            SetMeshOutputCounts(4, 2);
            float2 uv = float2(0.5 * (group + (index & 1)), index >> 1);
            corners[index].at = place(uv, 0);
            corners[index].uv.yx = uv.yx;
            if (index < 2) {
                triangles[index] = uint3(0, 1, 2) + index;
                faces[index].tag = float2(given.tints[group], given.numbers[index]);
            }
        }
        float4 ps(Vertex v, Face face) : SV_Target { return float4(v.uv, face.tag); }"#;
    let mut scene = Scene { stages: &["as", "ms", "ps"], ..Scene::new(source) };
    scene.draw.vertices = 1;
    scene.check(|x, y| {
        let is_second = 2.0 * centre(x % 2.0) + centre(y) > 1.0;
        [centre(x), centre(y), if x < 2.0 { 10.0 } else { 20.0 }, 3.0 + f32::from(is_second)]
    });
}
