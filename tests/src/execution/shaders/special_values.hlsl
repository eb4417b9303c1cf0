cbuffer Values : register(b0) { float nan, infinity, denormal, large; };

[numthreads(1, 1, 1)]
void main() {
    float4 kinds = float4(nan, -infinity, 0, large);
    put(isnan(kinds)); // = 1 0 0 0
    put(isinf(kinds)); // = 0 1 0 0
    put(isfinite(kinds)); // = 0 0 1 1
    put(float3(min(nan, F(2)), max(F(2), nan), saturate(nan))); // = 2 2 0
    put(uint2(asuint(denormal), asuint(asfloat(U(1))))); // = 1 1
    put(asuint(asfloat(U(0x7fc12345)))); // = 0x7fc12345

    precise float lost = (F(1) + large) - large;
    precise float chained = (large + 1) + 1;
    put(float2(lost, chained)); // = 0 16777216
}
