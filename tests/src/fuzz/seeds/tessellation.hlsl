// -T hs_6_0
struct Point { float3 position : POSITION; float weight : WEIGHT; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 mid : MID; };

Factors factors(InputPatch<Point, 3> input, OutputPatch<Point, 3> output, uint id : SV_PrimitiveID) {
    Factors result;
    for (int i = 0; i < 3; i++) result.edges[i] = distance(input[i].position, output[i].position);
    result.inside = max(result.edges[0], id);
    result.mid = input[id % 3].position;
    return result;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
[maxtessfactor(16)]
Point main(InputPatch<Point, 3> input, uint index : SV_OutputControlPointID) {
    Point result = input[index];
    result.weight *= 2;
    return result;
}
