// The four threads are a quad, two texels apart.
[numthreads(2, 2, 1)]
void main(uint index : SV_GroupIndex, uint2 id : SV_GroupThreadID) {
    thread = index;
    float2 at = (2 * id + F(1, 3)) / 8;
    put(plane.Sample(nearest, at).xyw); // = 0 1 1  1 1 1  0 2 1  1 2 1
    put(plane.Sample(nearest, at, int2(1, -1)).xy); // = 1 0  2 0  1 1  2 1
    put(plane.Sample(nearest, at, int2(0, 0), F(2)).w); // = 2 2 2 2
    put(plane.SampleBias(nearest, at + 0.01, F(-1)).xw); // = 1 0  3 0  1 0  3 0
    put(line1.Sample(nearest, at.x).xw); // = 0 1  1 1  0 1  1 1
    put(lines.SampleBias(nearest, float2(at.x, 1), 1).zw); // = 1 2  1 2  1 2  1 2
    put(planes.Sample(nearest, float3(at, 2)).z); // = 2 2 2 2
    put(volume.Sample(nearest, float3(0, at)).z); // = 1 1 2 2
    put(cube.Sample(nearest, float3(at, -1)).z); // = 5 5 5 5
    put(cubes.Sample(nearest, float4(1, at, 1)).z); // = 6 6 6 6
    put(depth.SampleCmp(less, (id + F(3.5, 0.5)) / 8, F(0.4))); // = 0 1 0 1
    put(plane.CalculateLevelOfDetail(blended, at * 8)); // = 2 2 2 2
    put(plane.CalculateLevelOfDetailUnclamped(blended, at * 8)); // = ~4 ~4 ~4 ~4

    float x = id.x + 10 * id.y + 100 * id.x * id.y;
    put(float2(ddx_fine(x), ddy_fine(x))); // = 1 10  1 110  101 10  101 110
    put(float3(ddx(at.x), ddy_coarse(at.y), fwidth(at.x - 2 * at.y))); // = 0.25 0.25 0.75  0.25 0.25 0.75  0.25 0.25 0.75  0.25 0.25 0.75

    // A derivative that is taken before a branch must not move into it.
    float slope = ddx_fine(x * x), level = plane.Sample(nearest, at * 2).w;
    if (index == 3) put(float2(slope, level)); // = 12221 2
}
