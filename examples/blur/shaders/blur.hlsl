#include "color.hlsli"

cbuffer Params
{
    int2 direction;
    float threshold;
};

Texture2D<float4> source;
RWTexture2D<float4> target;

// One pass of a separable blur over what is brighter than the threshold.
[numthreads(8, 8, 1)]
void CSMain(uint2 pixel : SV_DispatchThreadID)
{
    float4 sum = 0;
    float total = 0;
    [unroll]
    for (int tap = -RADIUS; tap <= RADIUS; tap++)
    {
        float weight = exp(-2.0 * tap * tap / (RADIUS * RADIUS));
        float4 color = source[int2(pixel) + tap * direction];
        sum += weight * color * step(threshold, luminance(color.rgb));
        total += weight;
    }
    target[pixel] = sum / total;
}
