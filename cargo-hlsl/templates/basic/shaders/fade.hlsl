cbuffer Params
{
    float3 color;
    float amount;
};

RWTexture2D<float4> image;

[numthreads(8, 8, 1)]
void CSMain(uint2 pixel : SV_DispatchThreadID)
{
    image[pixel] = lerp(image[pixel], float4(color, 1), amount);
}
