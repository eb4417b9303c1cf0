#include "color.hlsli"

Texture2D<float4> scene;
Texture2D<float4> glow;
SamplerState smooth;

struct Pixel
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

// One triangle that covers the screen.
Pixel VSMain(uint vertex : SV_VertexID)
{
    Pixel pixel;
    pixel.uv = float2(vertex & 1, vertex >> 1) * 2;
    pixel.position = float4(pixel.uv * float2(2, -2) + float2(-1, 1), 0, 1);
    return pixel;
}

float4 PSMain(Pixel pixel) : SV_Target
{
    float3 color = scene.Sample(smooth, pixel.uv).rgb + glow.Sample(smooth, pixel.uv).rgb;
    return float4(color / (1 + luminance(color)), 1);
}
