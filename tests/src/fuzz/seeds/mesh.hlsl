// -T ms_6_5
struct Task { uint first; float3 offsets[2]; };
struct Vertex { float4 position : SV_Position; float2 uv[2] : TEXCOORD; };
struct Face { bool culled : SV_CullPrimitive; uint material : MATERIAL; };
ByteAddressBuffer data : register(t0);
groupshared float scale;

[outputtopology("triangle")]
[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex, in payload Task task, out vertices Vertex points[32],
          out indices uint3 corners[16], out primitives Face faces[16]) {
    SetMeshOutputCounts(32, data.Load(0));
    Vertex v = data.Load<Vertex>(task.first + id * 32);
    v.position.xyz += task.offsets[id & 1] * scale;
    points[id] = v;
    if (id < 16) {
        corners[id] = uint3(id, id + 1, id + 2);
        faces[id].culled = v.position.w < 0;
        faces[id].material = WavePrefixSum(id);
    }
}
