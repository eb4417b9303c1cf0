// A texel holds its column, its row, its slice or layer, and its mip level. Each texture is 8 texels
// along every axis, with 3 levels; an array has 3 elements, or 2 cubes.
Texture1D line1 : register(t0);
Texture1DArray lines : register(t1);
Texture2D plane : register(t2);
Texture2DArray planes : register(t3);
Texture3D volume : register(t4);
TextureCube cube : register(t5);
TextureCubeArray cubes : register(t6);
Texture2D<int4> integers : register(t7);
// Depth is the column over 8.
Texture2D<float> depth : register(t8);
Texture2DArray<float> depths : register(t9);
TextureCube<float> depth_cube : register(t10);
// Every sample of 4 holds 1, 2, 3, 4.
Texture2DMS<float4> multi : register(t11);
Texture2DMSArray<float4> multis : register(t12);
SamplerState nearest : register(s0);
SamplerState blended : register(s1);
SamplerComparisonState less : register(s2);

// The coordinate of a place that is given in texels.
#define AT(...) (F(__VA_ARGS__) / 8)
