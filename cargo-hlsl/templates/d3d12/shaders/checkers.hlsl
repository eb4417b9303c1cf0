// Fills a texture with a checkerboard.

static const uint SIZE = 100;

cbuffer Pattern
{
    uint square;
    float3 colors[2];
};

RWTexture2D<float4> board;

[numthreads(8, 8, 1)]
void CSMain(uint2 at : SV_DispatchThreadID)
{
    if (any(at >= SIZE))
        return;
    uint2 cell = at / square;
    board[at] = float4(colors[(cell.x + cell.y) % 2], 1);
}
