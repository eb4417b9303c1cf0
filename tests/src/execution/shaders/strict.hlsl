cbuffer Values : register(b0) { float nan, infinity, denormal, large; };

[numthreads(1, 1, 1)]
void main() {
    put(float2((F(1) + large) - large, (large + 1) + 1)); // = 0 16777216
    put(infinity / infinity); // = NaN
    put(bool4(nan == nan, nan != nan, nan < 1, !(nan >= 1))); // = 0 1 0 1
    put(F(5) / 3); // = 1.6666666
}
