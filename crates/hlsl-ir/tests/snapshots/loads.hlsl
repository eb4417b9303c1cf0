// A copied struct costs only the numbers that are read. A write ends the sharing of loads.
struct Material { float4 color; float4x4 transform; };
cbuffer Frame { Material fallback; };
StructuredBuffer<Material> materials;
RWBuffer<float> changing;

Material get(uint i) { return materials[i]; }

float main(uint i : I) : SV_Target {
    Material copy = fallback;
    float before = changing[0] + changing[0];
    changing[i] = copy.color.x + copy.color.y;
    return get(i).color.x + get(i).color.y + before + changing[0];
}
