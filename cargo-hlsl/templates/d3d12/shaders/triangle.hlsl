// Draws a textured triangle. While `cargo hlsl watch` runs, edits appear in the running program.

cbuffer Scene
{
    float2x2 rotation;
    float brightness;
};

Texture2D<float4> board;
SamplerState nearest;

struct Corner
{
    float2 position : POSITION;
    float2 uv : TEXCOORD;
    float4 tint : COLOR;
};

struct Fragment
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
    float4 tint : COLOR;
};

Fragment VSMain(Corner corner)
{
    Fragment fragment;
    fragment.position = float4(mul(rotation, corner.position), 0, 1);
    fragment.uv = corner.uv;
    fragment.tint = corner.tint;
    return fragment;
}

float4 PSMain(Fragment fragment) : SV_Target
{
    float4 color = board.Sample(nearest, fragment.uv) * fragment.tint;
    return float4(color.rgb * brightness, 1);
}
