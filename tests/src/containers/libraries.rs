//! Libraries: their exports, their runtime data and their subobjects.

use super::*;

const RAYS: &str = r#"
    struct Hit { float4 color; uint depth; };
    struct Sphere { float3 normal; };
    RaytracingAccelerationStructure scene : register(t0);
    Texture2D maps[] : register(t0, space1);
    RWTexture2D<float4> image : register(u0);
    ConstantBuffer<Sphere> sun : register(b0);
    cbuffer Frame : register(b1) { float4x4 camera; };
    SamplerState filter : register(s0);

    [shader("raygeneration")] void Start() {
        RayDesc ray = { camera[3].xyz, 0, sun.normal, 100 };
        Hit hit = (Hit)0;
        TraceRay(scene, RAY_FLAG_NONE, 255, 0, 1, 0, ray, hit);
        CallShader(1, hit);
        image[DispatchRaysIndex().xy] = hit.color;
    }
    [shader("intersection")] void Intersect() {
        Sphere sphere = { ObjectRayDirection() };
        ReportHit(RayTMin(), 3, sphere);
    }
    [shader("anyhit")] void Any(inout Hit hit, Sphere sphere) {
        hit.depth++;
        if (sphere.normal.x < 0) IgnoreHit();
        if (HitKind() == 3) AcceptHitAndEndSearch();
        hit.color.a = 1;
    }
    [shader("closesthit")] void Closest(inout Hit hit, BuiltInTriangleIntersectionAttributes at) {
        hit.color = maps[NonUniformResourceIndex(InstanceID())].SampleLevel(filter, at.barycentrics, 0);
        hit.color.xyz += mul(ObjectToWorld3x4(), hit.color);
    }
    [shader("miss")] void Miss(inout Hit hit) { hit.color.rgb = WorldRayDirection(); }
    [shader("callable")] void Shade(inout Hit hit) { hit.color *= hit.depth; }"#;

/// The disassembler's account of `RDAT` is newer than the pinned DXC, so this reads its names.
fn runtime_names(container: &[u8]) -> Vec<String> {
    let data = parts(container)["RDAT"];
    let word = |at: usize| u32::from_le_bytes(*data[at..].first_chunk().unwrap()) as usize;
    let names = data[word(8) + 8..][..word(word(8) + 4)].split(|&byte| byte == 0);
    let mut names: Vec<_> = names.map(|name| String::from_utf8_lossy(name).into_owned()).collect();
    names.sort();
    names.dedup();
    names
}

#[test]
fn every_ray_tracing_stage() {
    let qualified = "struct [raypayload] Hit { float4 color ALL; uint depth ALL; };".replace(
        "ALL",
        ": read(caller, anyhit, closesthit, miss) : write(caller, anyhit, closesthit, miss)",
    );
    for minor in 3..=newest_model() {
        let plain = "struct Hit { float4 color; uint depth; };";
        let source = RAYS.replace(plain, if minor < 7 { plain } else { &qualified });
        like_dxc(&source, &format!("-T lib_6_{minor}"));
    }
    let [ours, theirs] = both(RAYS, "-T lib_6_3");
    assert_eq!(runtime_names(&ours), runtime_names(&theirs));
}

#[test]
fn implicit_registers_stay_open_unless_a_space_is_given() {
    let source = r#"RWBuffer<float> a, b; float c;
        [shader("raygeneration")] void Start() { a[0] = b[1] + c; }"#;
    like_dxc(source, "-T lib_6_3");
    assert!(like_dxc(source, "-T lib_6_3 -auto-binding-space 4").contains("u1,space4"));
}

#[test]
fn other_stages_can_share_a_library() {
    let source = r#"
        RWStructuredBuffer<uint> counts : register(u0); groupshared uint total;
        [shader("vertex")] float4 Place(float4 at : AT) : SV_Position { return at; }
        [shader("pixel")] [earlydepthstencil] float4 Paint(float2 uv : UV) : SV_Target { return ddx(uv).xyxy; }
        [shader("compute")] [numthreads(4, 2, 1)] void Count(uint id : SV_GroupIndex) {
            InterlockedAdd(total, id);
            GroupMemoryBarrierWithGroupSync();
            counts[counts.IncrementCounter()] = total;
        }"#;
    from_model(3, source, "lib");
}

#[test]
fn exports_have_the_names_that_dxc_gives_them() {
    let source = "
        struct Light { float3 at; float range[2]; };
        namespace shading { namespace detail { export float Fade(Light a, Light b) { return a.range[1] * b.at.x; } } }
        export float3 Turn(float3x3 by, float3 v, inout float3 sum, out uint count) { sum += v; count = 1; return mul(by, v); }
        export void Fill(out float values[4], const int from[2], bool flag) { values = (float[4])(from[flag]); }
        export Light Make(half h, min16float m, double d, uint64_t w) { return (Light)(float)(h + m + d + w); }
        export int Same(int v) { return v; }
        export uint2 Same(uint2 v) { return v.yx; }
        typedef int Pair[2];
        export Pair Both(const Light a, Light b, const Light c) { Pair p = { a.at.x, b.at.y * c.at.z }; return p; }
        export const float Fixed() { return 1; }
        export void Nothing() {}";
    from_model(3, source, "lib");
}

#[test]
fn functions_of_other_libraries_are_listed() {
    let source = r#"RWBuffer<float> values : register(u0);
        float Elsewhere(float2 at, inout int count);
        float NeverCalled();
        [shader("raygeneration")] void Start() { int count = 1; values[count] = Elsewhere(values[0], count); }"#;
    let [ours, theirs] = both(source, "-T lib_6_3");
    assert_eq!(runtime_names(&ours), runtime_names(&theirs));
}

#[test]
fn an_array_of_arrays_can_be_passed_on() {
    let source = "float Sum(float grid[2][3]);
        export float Twice(float v) { float grid[2][3] = { v, 1, 2, 3, 4, v }; return Sum(grid); }";
    assert!(assembly(source, "-T lib_6_3").contains("alloca [6 x float]"));
}

#[test]
fn hull_shaders_can_share_their_patch_constant_function() {
    let hull = |name| {
        format!(
            r#"[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
            [outputcontrolpoints(2)] [patchconstantfunc("Factors")]
            float {name}(uint id : SV_OutputControlPointID) : AT {{ return id; }}"#
        )
    };
    let factors = "void Factors(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 4; }";
    let source = [factors.into(), hull("First"), hull("Second")].concat();
    let names = runtime_names(&compile(&source, "-T lib_6_3"));
    assert!(["Factors", "First", "Second"].iter().all(|&name| names.contains(&name.into())));
}

#[test]
fn subobjects() {
    let source = r#"
        GlobalRootSignature global = { "DescriptorTable(UAV(u0)), SRV(t0), CBV(b0)" };
        LocalRootSignature local = { "RootConstants(num32BitConstants = 4, b1)" };
        TriangleHitGroup solid = { "", "Closest" };
        ProceduralPrimitiveHitGroup spheres = { "Any", "Closest", "Intersect" };
        SubobjectToExportsAssociation association = { "local", "solid;Miss" };
        RaytracingShaderConfig sizes = { 20, 12 };
        RaytracingPipelineConfig depth = { 2 };
        StateObjectConfig state = { STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS };
        RaytracingPipelineConfig1 newer = { 1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };"#;
    let [ours, theirs] = both(source, "-T lib_6_5");
    assert_eq!(parts(&ours)["RDAT"], parts(&theirs)["RDAT"]);
    like_dxc(&format!("{RAYS}{source}"), "-T lib_6_5");
}

#[test]
fn payload_qualifiers() {
    let source = r#"
        struct [raypayload] Hit {
            float4 color : read(caller) : write(closesthit, miss);
            uint depth : read(closesthit) : write(caller);
        };
        [shader("closesthit")] void Closest(inout Hit hit, BuiltInTriangleIntersectionAttributes at) { hit.color = hit.depth; }
        [shader("miss")] void Miss(inout Hit hit) { hit.color = 0; }"#;
    for container in both(source, "-T lib_6_6 -enable-payload-qualifiers") {
        let assembly = disassemble(&container);
        assert!(assembly.contains("!dx.dxrPayloadAnnotations"), "{assembly}");
        assert!(assembly.contains("!{i32 0, i32 545}") && assembly.contains("!{i32 0, i32 18}"));
    }
    assert!(!assembly(source, "-T lib_6_6").contains("dxrPayloadAnnotations"));
}

#[test]
fn an_entry_point_that_lacks_its_shader_attribute_is_not_dropped_in_silence() {
    let source = "[numthreads(1, 1, 1)] void lost() {} export void kept() {}";
    let warnings = crate::support::try_compile(source, "-T lib_6_3").unwrap().warnings;
    assert!(warnings.contains("'numthreads' ignored without accompanying shader"), "{warnings}");
}
