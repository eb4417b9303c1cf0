// -T cs_6_6
struct Particle { float3 position; uint flags; float2x2 spin; int history[3]; };
cbuffer Frame : register(b0) { float4x4 view : packoffset(c0); float3 wind : packoffset(c4); uint count : packoffset(c4.w); };
StructuredBuffer<Particle> before : register(t0);
RWStructuredBuffer<Particle> after : register(u0);
RWByteAddressBuffer totals : register(u1);
RWTexture2D<float4> images[4] : register(u2, space1);
AppendStructuredBuffer<uint2> dead;
groupshared uint tally[64];
groupshared float3 centre;
static const int steps[4] = { 1, 2, 4, 8 };
static float drift = 0.5;

void bounce(inout Particle p, out float speed) {
    speed = length(p.position);
    if (speed > 4) return;
    p.position.zx = mul(p.spin, p.position.xy) * drift;
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    Particle p = before[id.x];
    float speed;
    bounce(p, speed);
    tally[index] = p.flags >> 3;
    GroupMemoryBarrierWithGroupSync();
    [unroll] for (int i = 0; i < 3; i++) {
        p.history[i] += steps[(i + index) % 4];
        if (p.history[i] == 7) continue;
        drift *= 2;
    }
    uint old;
    InterlockedAdd(tally[0], 1, old);
    totals.InterlockedMax(4, old);
    while (old < count) {
        switch (old & 3) {
            case 0: old += 2;
            case 1: old++; break;
            default: old = totals.Load(old * 4) + WaveActiveSum(old);
        }
        centre = max(centre, wind);
    }
    if (p.flags == 0 || speed < 1) dead.Append(id.xy);
    images[id.z][id.xy] = mul(view, float4(centre, speed));
    totals.Store3(16, asuint(p.position));
    after[id.x] = p;
}
