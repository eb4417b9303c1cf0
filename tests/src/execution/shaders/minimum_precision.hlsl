struct Small { min16float2 position; min16int count; };
RWStructuredBuffer<Small> smalls : register(u0);

[numthreads(1, 1, 1)]
void main() {
    min16float x = min16float(F(1.5));
    min16int n = min16int(I(-6));
    min16uint m = min16uint(U(9));
    put(float3(x * x + n, saturate(x), dot(min16float2(x, 2), min16float2(2, 4)))); // = -3.75 1 11
    put(int4(n >> 2, abs(n), m >> 1, m * m)); // = -2 6 4 81
    half wide = F(2049);
    put(float(wide)); // = 2049
    put(float3(smalls[0].position, smalls[0].count)); // = 0.5 2 -3
}
