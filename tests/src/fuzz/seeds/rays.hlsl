// -T lib_6_5
struct Payload { float4 color; uint depth; };
struct Hit { float2 weights; };
RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u0);
GlobalRootSignature root = { "SRV(t0), DescriptorTable(UAV(u0))" };
TriangleHitGroup group = { "any_hit", "closest" };
RaytracingShaderConfig sizes = { 20, 8 };
RaytracingPipelineConfig config = { 1 };

export float3 shade(float3 normal, inout float energy[2]) {
    energy[1] *= 0.5;
    return abs(normal) * energy[0];
}

[shader("raygeneration")]
void generate() {
    uint2 pixel = DispatchRaysIndex().xy;
    RayDesc ray = { float3(pixel, 0), 0, float3(0, 0, 1), 100 };
    Payload result = (Payload)0;
    TraceRay(scene, RAY_FLAG_NONE, 255, 0, 1, 0, ray, result);
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    while (query.Proceed()) query.CommitNonOpaqueTriangleHit();
    image[pixel] = result.color * query.CommittedRayT();
}

[shader("closesthit")]
void closest(inout Payload result, Hit hit) {
    float energy[2] = { hit.weights };
    result.color.rgb = shade(mul((float3x3)ObjectToWorld3x4(), WorldRayDirection()), energy);
}

[shader("anyhit")]
void any_hit(inout Payload result, Hit hit) {
    result.depth++;
    if (hit.weights.x > 0.5) IgnoreHit();
}

[shader("intersection")]
void intersect() {
    Hit hit = { ObjectRayOrigin().xy };
    ReportHit(RayTCurrent(), 0, hit);
}
