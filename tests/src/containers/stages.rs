//! Every stage, in every shader model that has it.

use super::*;

const VERTEX: &str = "
    cbuffer Camera { float4x4 view; float4 plane; };
    StructuredBuffer<float3x4> bones;
    struct In { float3 position : POSITION; uint4 joints : JOINTS; float2 uv[2] : TEXCOORD; };
    struct Out {
        float4 position : SV_Position; float2 uv : TEXCOORD; nointerpolation uint id : ID;
        float clip : SV_ClipDistance; float2 cull : SV_CullDistance;
    };
    Out main(In v, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
        float4 world = float4(mul(bones[v.joints.x], float4(v.position, 1)), 1);
        Out o = { mul(view, world), v.uv[vertex & 1], instance, dot(world, plane), world.xy };
        return o;
    }";

#[test]
fn vertex() {
    from_model(0, VERTEX, "vs");
}

#[test]
fn pixel() {
    let source = "
        Texture2D maps[] : register(t0, space1); Texture2D<float> shadow; Texture2DMS<float4, 4> many;
        SamplerState linear_; SamplerComparisonState less; RasterizerOrderedTexture2D<uint> order;
        struct Out { float4 color[2] : SV_Target; uint2 id : SV_Target3; float depth : SV_Depth; uint mask : SV_Coverage; };
        Out main(float4 at : SV_Position, centroid float2 uv : UV, uint map : MAP, bool front : SV_IsFrontFace,
                 uint index : SV_SampleIndex, uint covered : SV_Coverage, uint primitive : SV_PrimitiveID) {
            Out o;
            o.color[0] = maps[NonUniformResourceIndex(map)].Sample(linear_, uv);
            clip(o.color[0].a - 0.5);
            o.color[1] = many.Load(at.xy, index) * shadow.SampleCmpLevelZero(less, uv, at.z);
            o.id = uint2(primitive, order[at.xy]++);
            o.depth = front ? EvaluateAttributeAtSample(uv, 1).x : ddx(at.z);
            o.mask = covered >> 1;
            return o;
        }";
    from_model(0, source, "ps");
}

#[test]
fn compute() {
    let source = "
        struct Item { float3 at; uint key; };
        AppendStructuredBuffer<float3> kept; ByteAddressBuffer raw; RWTexture3D<unorm float> volume;
        groupshared Item items[64]; groupshared uint count; groupshared float tile[8][8];
        static const float weights[4] = { 1, 0.5, 0.25, 0.125 };
        [numthreads(8, 8, 1)]
        void main(uint3 id : SV_DispatchThreadID, uint2 local : SV_GroupThreadID, uint index : SV_GroupIndex) {
            if (index == 0) count = 0;
            items[index].at = raw.Load<float3>(16 * id.x);
            tile[local.y][local.x] = weights[id.y & 3];
            GroupMemoryBarrierWithGroupSync();
            uint slot;
            InterlockedAdd(count, 1, slot);
            InterlockedCompareStore(items[slot].key, 0, 1);
            [loop] for (uint i = 0; i < slot; i++) { [branch] if (items[i].key == id.z) kept.Append(items[i].at); }
            volume[id] = WaveActiveSum(tile[local.x][local.y]);
        }";
    let assembly = from_model(0, source, "cs");
    assert!(assembly.contains("dx.controlflow.hints") && assembly.contains("unroll.disable"));
}

#[test]
fn geometry_with_several_streams() {
    let source = "
        struct A { float4 position : SV_Position; uint layer : SV_RenderTargetArrayIndex; };
        struct B { float2 size : SIZE; };
        [maxvertexcount(4)] [instance(2)]
        void main(lineadj float4 corners[4] : POSITION, uint instance : SV_GSInstanceID, uint primitive : SV_PrimitiveID,
                  inout PointStream<A> first, inout PointStream<B> second) {
            for (uint i = 0; i < primitive % 4; i++) { A a = { i.xxxx, instance }; first.Append(a); }
            first.RestartStrip();
            B b = { corners[instance].xy };
            second.Append(b);
        }";
    from_model(0, source, "gs");
}

#[test]
fn geometry_of_each_primitive() {
    for (input, count, stream) in [
        ("point", 1, "Triangle"),
        ("line", 2, "Point"),
        ("triangle", 3, "Line"),
        ("triangleadj", 6, "Triangle"),
    ] {
        let source = format!(
            "struct V {{ float4 position : SV_Position; }};
            [maxvertexcount(3)] void main({input} V v[{count}], inout {stream}Stream<V> o) {{ o.Append(v[0]); }}"
        );
        let [ours, theirs] = both(&source, "-T gs_6_0");
        assert_eq!(parts(&ours)["PSV0"], parts(&theirs)["PSV0"], "{input}");
    }
}

/// A domain, its topology, its factors and the size of a location in it.
const DOMAINS: [(&str, &str, &str, u8); 3] = [
    (
        "tri",
        "triangle_cw",
        "float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;",
        3,
    ),
    (
        "quad",
        "triangle_ccw",
        "float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor;",
        2,
    ),
    ("isoline", "line", "float edges[2] : SV_TessFactor;", 2),
];

#[test]
fn hull() {
    for (domain, topology, factors, _) in DOMAINS {
        let source = format!(
            r#"struct Point {{ float3 at : AT; }};
            struct Patch {{ {factors} float3 middle : MIDDLE; }};
            Patch constants(InputPatch<Point, 5> given, OutputPatch<Point, 4> made, uint id : SV_PrimitiveID) {{
                Patch patch = (Patch)given[id % 5].at.x;
                patch.middle = made[0].at + made[3].at;
                return patch;
            }}
            [domain("{domain}")] [partitioning("fractional_odd")] [outputtopology("{topology}")]
            [outputcontrolpoints(4)] [patchconstantfunc("constants")] [maxtessfactor(15)]
            Point main(InputPatch<Point, 5> given, uint id : SV_OutputControlPointID) {{ return given[id + 1]; }}"#
        );
        from_model(0, &source, "hs");
    }
}

#[test]
fn domain() {
    for (domain, _, factors, size) in DOMAINS {
        let source = format!(
            r#"struct Point {{ float3 at : AT; }};
            struct Patch {{ {factors} float3 middle : MIDDLE; }};
            [domain("{domain}")]
            float4 main(Patch patch, float{size} uv : SV_DomainLocation, const OutputPatch<Point, 4> points) : SV_Position {{
                return float4(lerp(points[1].at, patch.middle, uv.y), patch.edges[1]);
            }}"#
        );
        from_model(0, &source, "ds");
    }
}

const PAYLOAD: &str = "struct Payload { uint ids[32]; float2 scale; float2x2 turn; bool flag; };";

#[test]
fn amplification() {
    let shared = "groupshared Payload payload;
        [numthreads(32, 1, 1)] void main(uint index : SV_GroupIndex) {
            payload.ids[index] = index; payload.scale = 2; payload.turn = 1; payload.flag = index > 3;
            DispatchMesh(WaveActiveCountBits(index & 1), 1, 1, payload);
        }";
    let local = "[numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {
            Payload payload = (Payload)id;
            DispatchMesh(1, 2, 3, payload);
        }";
    for source in [shared, local] {
        let [ours, theirs] = both(&format!("{PAYLOAD}{source}"), "-T as_6_5");
        assert_eq!(parts(&ours)["PSV0"], parts(&theirs)["PSV0"]);
        from_model(5, &format!("{PAYLOAD}{source}"), "as");
    }
}

#[test]
fn amplification_with_an_empty_payload() {
    let source = "struct Empty {};
        [numthreads(1, 1, 1)] void main() { Empty empty; DispatchMesh(1, 1, 1, empty); }";
    assert!(assembly(source, "-T as_6_5").contains("dispatchMesh.struct.Empty"));
}

#[test]
fn mesh() {
    let source = r#"
        struct Vertex { float4 position : SV_Position; float2 uv[2] : UV; };
        struct Face { uint id : SV_PrimitiveID; bool culled : SV_CullPrimitive; float3 normal : NORMAL; uint rate : SV_ShadingRate; };
        groupshared float heights[64];
        [outputtopology("triangle")] [numthreads(64, 1, 1)]
        void main(uint index : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[64],
                  out indices uint3 triangles[32], out primitives Face faces[32]) {
            SetMeshOutputCounts(64, given.ids[0]);
            heights[index] = given.scale.y;
            GroupMemoryBarrierWithGroupSync();
            corners[index].position = float4(mul(given.turn, given.scale), heights[63 - index], 1);
            corners[index].uv[0] = 0;
            corners[index].uv[1] = given.scale;
            if (index < given.ids[0]) {
                triangles[index] = index + uint3(0, 1, 2);
                Face face = { given.ids[index], given.flag, 0, 0, 1, 2 };
                faces[index] = face;
            }
        }"#;
    from_model(5, &format!("{PAYLOAD}{source}"), "ms");
}

#[test]
fn options_reach_the_container() {
    for flags in
        ["-Od", "-Gis", "-Zpr", "-all-resources-bound", "-enable-16bit-types", "-denorm ftz"]
    {
        let assembly = like_dxc(VERTEX, &format!("-T vs_6_2 {flags}"));
        assert_eq!(assembly.contains("\"fp32-denorm-mode\"=\"ftz\""), flags.contains("ftz"));
        assert_eq!(assembly.contains(" fast "), flags != "-Gis");
    }
}

#[test]
fn the_same_source_gives_the_same_bytes() {
    let spaced = format!("// A comment.\n\n{}", VERTEX.replace("; ", ";\n"));
    assert_eq!(compile(VERTEX, "-T vs_6_6"), compile(&spaced, "-T vs_6_6"));
}

#[test]
fn a_changed_byte_breaks_the_digest() {
    let mut container = compile(VERTEX, "-T vs_6_0");
    *container.last_mut().unwrap() ^= 1;
    assert!(!hlsl_dxil::container::is_signed(&container));
}
