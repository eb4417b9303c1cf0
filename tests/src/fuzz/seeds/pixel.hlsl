// -T ps_6_2
#define ROOT "RootFlags(0), CBV(b0), RootConstants(b1, num32BitConstants = 4)," \
    "DescriptorTable(SRV(t0, numDescriptors = 4), SRV(t0, space = 1, numDescriptors = unbounded))," \
    "DescriptorTable(Sampler(s1), visibility = SHADER_VISIBILITY_PIXEL)," \
    "StaticSampler(s0, filter = FILTER_ANISOTROPIC, maxAnisotropy = 8, mipLODBias = 1.5)"
struct Light { float3 direction; half power; row_major float3x4 shadow; };
struct Lights { Light each[2]; bool enabled; };
ConstantBuffer<Lights> lights : register(b0);
cbuffer Draw : register(b1) { uint material; float2 scroll; }
Texture2D<float> depth : register(t0);
TextureCube sky : register(t1);
Buffer<uint4> table : register(t2);
Texture2D<float4> textures[] : register(t0, space1);
SamplerState smooth : register(s0);
SamplerComparisonState compare : register(s1);

struct Input {
    float4 position : SV_Position;
    centroid float2 uv : TEXCOORD;
    float3 normal[2] : NORMAL;
    nointerpolation uint layer : LAYER;
};
struct Output { float4 color : SV_Target; float depth : SV_Depth; };

[RootSignature(ROOT)]
Output main(Input input, bool front : SV_IsFrontFace) {
    Output output = (Output)0;
    Texture2D<float4> chosen = textures[NonUniformResourceIndex(material + input.layer)];
    float4 color = chosen.Sample(smooth, input.uv + scroll, int2(1, -1));
    clip(color.a - 0.5);
    float3 normal = normalize(front ? input.normal[0] : -input.normal[1]);
    [loop] for (uint i = 0; i < table[0].x && lights.enabled; ++i) {
        Light light = lights.each[i];
        float3 at = mul(light.shadow, input.position);
        float lit = depth.SampleCmpLevelZero(compare, at.xy, at.z);
        [branch] if (lit == 0) break;
        color.rgb += saturate(dot(normal, light.direction)) * light.power * lit;
    }
    uint width, height;
    depth.GetDimensions(width, height);
    if (width > height) discard;
    output.color = lerp(color, sky.SampleLevel(smooth, normal, 2), ddx(input.uv.x));
    output.color += depth.Gather(smooth, EvaluateAttributeCentroid(input.uv));
    output.depth = depth.Load(int3(input.position.xy, 0));
    return output;
}
