//! What the execution tests' driver cannot run: ray tracing, sampler feedback, barycentrics,
//! residency and the newest operations. The simulator holds their effects to those of DXC's DXIL.

use dxil_simulator::compare;

use crate::support::{assert_rejected, compile, dxc, newest_model};

const TRIALS: u64 = 8;

#[track_caller]
fn check(source: &str, flags: &str) {
    let verdict = compare(&compile(source, flags), &dxc(source, flags), TRIALS);
    assert!(verdict.agreements > 0 && verdict.differences.is_empty(), "{verdict:#?}");
}

#[test]
fn the_simulator_notices_small_differences() {
    let source = "Texture2D maps[4]; SamplerState s; RWByteAddressBuffer bytes;
        float4 main(float2 uv : UV, uint n : N) : SV_Target {
            float weights[3] = { 1, 2, uv.x };
            float4 sum = 0;
            for (uint i = 0; i < n % 4; i++) sum += maps[NonUniformResourceIndex(i)].Sample(s, uv) * weights[i];
            if (sum.x > 0.5) bytes.Store(4 * n, n >> 1);
            clip(uv.y - 0.1);
            return sum;
        }";
    let reference = dxc(source, "-T ps_6_0");
    let differs = |source: &str, flags| {
        !compare(&dxc(source, flags), &reference, 4 * TRIALS).differences.is_empty()
    };
    assert!(!differs(source, "-T ps_6_2 -O1"));
    for (from, to) in [
        ("1, 2,", "1, 2.1,"),
        ("(s, uv)", "(s, uv.yx)"),
        ("NonUniformResourceIndex", ""),
        ("4 * n", "8 * n"),
        ("n >> 1", "n >> 2"),
        ("sum.x >", "sum.y >"),
        ("- 0.1", "- 0.5"),
    ] {
        assert!(differs(&source.replace(from, to), "-T ps_6_0"), "{from} became {to}");
    }
}

#[test]
fn matrices_cross_libraries_in_the_order_that_dxc_gives_them() {
    let source =
        "float2x3 other(float2x3 by_value, inout float2x3 by_address, row_major float3x2 rows);
        export float2x3 own(float2x3 a, inout float2x3 b, row_major float3x2 c) {
            b[0][1] += a[1][0];
            return other(a * 2, b, c) + a[0][2] * c[2][0];
        }";
    check(source, "-T lib_6_3");
    check(source, "-T lib_6_3 -Zpr");
}

/// Statements that store each of the expressions, separated by `;`, in `floats` or `words`.
fn stores(buffer: &str, expressions: &str) -> String {
    expressions.split(';').map(|value| format!("{buffer}[next++] = ({value}).x;\n")).collect()
}

const OUTPUTS: &str = "RWBuffer<float> floats : register(u0); RWBuffer<uint> words : register(u1);
    RaytracingAccelerationStructure scene : register(t0);
    cbuffer Inputs : register(b0) { float4 f, g; uint4 n; };
    static uint next;";

#[test]
fn ray_tracing_system_values() {
    let floats = stores(
        "floats",
        "WorldRayOrigin().y; WorldRayDirection().z; ObjectRayOrigin(); ObjectRayDirection().y;
        RayTMin(); RayTCurrent(); ObjectToWorld3x4()[1].w; ObjectToWorld4x3()[3].y;
        WorldToObject3x4()[2].y; WorldToObject4x3()[1].z; ObjectToWorld()[0].z; WorldToObject()[1]",
    );
    let words = stores(
        "words",
        "DispatchRaysIndex().y; DispatchRaysDimensions().z; PrimitiveIndex(); InstanceID();
        InstanceIndex(); GeometryIndex(); HitKind(); RayFlags()",
    );
    let source = format!(
        r#"{OUTPUTS} struct Payload {{ float x; }};
        [shader("closesthit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) {{
            {floats} {words}
        }}"#
    );
    check(&source, "-T lib_6_5");
}

#[test]
fn rays_are_traced_and_hits_reported() {
    for body in [
        r#"[shader("miss")] void main(inout Payload p) {
            RayDesc ray = { f, g };
            TraceRay(scene, RAY_FLAG_FORCE_OPAQUE, n.x, n.y, n.z, n.w, ray, p);
        }"#,
        r#"[shader("callable")] void main(inout Payload p) { CallShader(n.y, p); }"#,
        r#"[shader("intersection")] void main() { Payload p = { f.x }; words[0] = ReportHit(f.y, 7, p); }"#,
        r#"[shader("anyhit")] void main(inout Payload p, Payload a) { p.x = a.x; IgnoreHit(); }"#,
        r#"[shader("anyhit")] void main(inout Payload p, Payload a) { p.x = 1; AcceptHitAndEndSearch(); }"#,
    ] {
        check(&format!("{OUTPUTS} struct Payload {{ float x; }}; {body}"), "-T lib_6_3");
    }
}

#[test]
fn ray_queries() {
    let mut body = stores("floats", "q.WorldRayOrigin().y; q.WorldRayDirection().z; q.RayTMin()");
    body += &stores("floats", "q.CandidateTriangleRayT(); q.CommittedRayT()");
    body += &stores("words", "q.Proceed(); q.RayFlags(); q.CandidateType(); q.CommittedStatus()");
    body += &stores("words", "q.CandidateProceduralPrimitiveNonOpaque()");
    for hit in ["q.Candidate", "q.Committed"] {
        let floats = "@ObjectRayOrigin().z; @ObjectRayDirection().y; @TriangleBarycentrics().y;
            @ObjectToWorld3x4()[1].w; @ObjectToWorld4x3()[2].y; @WorldToObject3x4()[2].y;
            @WorldToObject4x3()[3].z";
        let words = "@InstanceIndex(); @InstanceID(); @GeometryIndex(); @PrimitiveIndex();
            @InstanceContributionToHitGroupIndex(); @TriangleFrontFace()";
        body += &stores("floats", &floats.replace('@', hit));
        body += &stores("words", &words.replace('@', hit));
    }
    let source = format!(
        "{OUTPUTS} [numthreads(1, 1, 1)] void main() {{
            RayQuery<RAY_FLAG_CULL_OPAQUE> q;
            RayDesc ray = {{ f, g }};
            q.TraceRayInline(scene, n.x, n.y, ray);
            {body}
            q.CommitNonOpaqueTriangleHit();
            q.CommitProceduralPrimitiveHit(f.x);
            q.Abort();
        }}"
    );
    check(&source, "-T cs_6_5");
}

#[test]
fn sampler_feedback() {
    let source = format!(
        "{OUTPUTS} Texture2D map : register(t1); Texture2DArray maps : register(t2); SamplerState s;
        FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> least : register(u2);
        FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> used : register(u3);
        void main() {{
            least.WriteSamplerFeedback(map, s, f.xy);
            least.WriteSamplerFeedbackBias(map, s, f.xy, f.z, f.w);
            used.WriteSamplerFeedbackLevel(maps, s, f.xyz, f.w);
            used.WriteSamplerFeedbackGrad(maps, s, f.xyz, g.xy, g.zw, f.w);
        }}"
    );
    check(&source, "-T ps_6_5");
}

#[test]
fn barycentrics_views_and_sample_positions() {
    let floats = stores(
        "floats",
        "weights.z; GetAttributeAtVertex(flat, 2).y; GetRenderTargetSamplePosition(n.x).y;
        multi.GetSamplePosition(n.y).y",
    );
    let words = stores("words", "view; rate; inner; primitive; layer; IsHelperLane()");
    let source = format!(
        "{OUTPUTS} Texture2DMS<float> multi : register(t1);
        void main(float3 weights : SV_Barycentrics, nointerpolation float2 flat : FLAT,
            uint view : SV_ViewID, uint rate : SV_ShadingRate, uint inner : SV_InnerCoverage,
            uint primitive : SV_PrimitiveID, uint layer : SV_RenderTargetArrayIndex,
            out uint stencil : SV_StencilRef) {{ {floats} {words} stencil = n.z; }}"
    );
    check(&source, "-T ps_6_6");
}

#[test]
fn residency_wide_atomics_and_partitioned_waves() {
    let source = format!(
        "{OUTPUTS} Texture2D<float> map : register(t1); SamplerState s;
        RWTexture2D<uint64_t> wide : register(u2); RWByteAddressBuffer bytes : register(u3);
        void main() {{
            uint status;
            floats[0] = map.Sample(s, f.xy, int2(1, 2), f.z, status);
            words[0] = status;
            floats[1] = map.Load(n.xyz, int2(0, 1), status);
            words[1] = status;
            uint64_t before;
            InterlockedMax(wide[n.xy], uint64_t(n.z), before);
            bytes.InterlockedAdd64(n.x, before);
            bytes.InterlockedCompareStoreFloatBitwise(n.y, f.x, f.y);
            words[2] = WaveMultiPrefixSum(n.x, n);
            words[3] = WaveMultiPrefixBitXor(n.x, n);
            words[4] = WaveMultiPrefixCountBits(true, n);
            floats[2] = WaveMultiPrefixProduct(f.x, n);
        }}"
    );
    check(&source, "-T ps_6_6");
}

/// The pinned validator predates these, so with it they are only seen to need their model.
#[test]
fn shader_models_6_7_and_6_8() {
    let declarations = "Texture2D<float> map : register(t1); Texture2D<uint> raw : register(t2);
        RWTexture2DMS<float> multi : register(u2);
        SamplerState s : register(s0); SamplerComparisonState c : register(s1);";
    for (model, statement) in [
        ("6.7", "floats[0] = map.SampleCmpLevel(c, f.xy, f.z, f.w, int2(1, 2));"),
        ("6.7", "words[0] = raw.GatherRaw(s, f.xy, n.xy).z;"),
        ("6.7", "words[0] = raw.SampleLevel(s, f.xy, f.z);"),
        ("6.7", "floats[0] = map.SampleLevel(s, f.xy, f.z, n.xy);"),
        ("6.7", "multi.sample[n.z][n.xy] = multi.Load(n.yx, n.w);"),
        ("6.8", "floats[0] = map.SampleCmpBias(c, f.xy, f.z, f.w, int2(1, 2), g.x);"),
        ("6.8", "floats[0] = map.SampleCmpGrad(c, f.xy, f.z, g.xy, g.zw);"),
        ("6.8", "floats[0] = map.CalculateLevelOfDetail(c, f.xy);"),
        ("6.8", "Barrier(UAV_MEMORY, DEVICE_SCOPE); Barrier(words, DEVICE_SCOPE);"),
    ] {
        let source = format!("{OUTPUTS} {declarations} void main() {{ {statement} }}");
        assert_rejected(&source, "-T ps_6_6", model);
        if newest_model() >= 8 {
            check(&source, &format!("-T ps_{}", model.replace('.', "_")));
        }
    }
}

#[test]
fn texture_buffers() {
    let floats = stores("floats", "pair.y; entries[n.x]; turn[1].y; table.entry[n.y].z");
    let source = format!(
        "{OUTPUTS} tbuffer Loose : register(t1) {{ float2 pair; float entries[3]; float2x2 turn; }};
        struct Table {{ int count; float3 entry[2]; }};
        TextureBuffer<Table> table : register(t2);
        void main() {{ {floats} words[0] = table.count; }}"
    );
    check(&source, "-T ps_6_0");
}

#[test]
fn misused_operations_are_refused_where_they_stand() {
    let declarations = "RWBuffer<uint2> pairs; static uint own;";
    for (statement, message) in [
        ("InterlockedAdd(own, 1);", "group-shared memory or in a writable resource"),
        ("InterlockedAdd(pairs[0].x, 1);", "a typed resource of scalars"),
        ("x = EvaluateAttributeCentroid(x + 1);", "input of the pixel shader, unchanged"),
        ("x = GetAttributeAtVertex(own, 1);", "input of the pixel shader, unchanged"),
        ("own = AddUint64(own, own);", "takes `uint2` or `uint4`"),
        ("x = dot2add(half2(x, x), half2(x, x), x);", "needs -enable-16bit-types"),
        ("ProcessIsolineTessFactors(x, x, x, x);", "needs a hull shader"),
    ] {
        let source = format!(
            "{declarations} float main(float x : X) : SV_Target {{\n{statement} // error\nreturn x; }}"
        );
        assert_rejected(&source, "-T ps_6_1", message);
    }
}

#[test]
fn a_mesh_shader_only_writes_its_outputs() {
    for (statement, message) in [
        ("corners[1].at = corners[0].at;", "cannot be read"),
        ("triangles[0].x = 1;", "must be written all at once"),
    ] {
        let source = format!(
            r#"struct Vertex {{ float4 at : SV_Position; }};
            [numthreads(1, 1, 1)] [outputtopology("triangle")]
            void main(out vertices Vertex corners[3], out indices uint3 triangles[1]) {{
                SetMeshOutputCounts(3, 1);
                corners[0].at = 1;
                {statement} // error
            }}"#
        );
        assert_rejected(&source, "-T ms_6_5", message);
    }
}
