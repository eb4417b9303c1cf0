[numthreads(1, 1, 1)]
void main() {
    put(abs(F(-2.5, 3))); // = 2.5 3
    put(float4(ceil(F(1.25, -1.25)), floor(F(1.25, -1.25)))); // = 2 -1 1 -2
    put(round(F(0.5, 1.5, 2.5, -2.75))); // = 0 2 2 -3
    put(float4(trunc(F(1.75, -1.75)), frac(F(1.75, -1.75)))); // = 1 -1 0.75 0.25
    put(fmod(F(7.5, -7.5, 7.5, -7.5), F(2, 2, -2, -2))); // = 1.5 -1.5 1.5 -1.5
    put(F(7.5, -7.5) % F(2, 2)); // = 1.5 -1.5
    put(saturate(F(-1, 0.25, 7))); // = 0 0.25 1
    put(clamp(F(-3, 0.5, 9), -1, 2)); // = -1 0.5 2
    put(float2(min(F(2), -3), max(F(2), -3))); // = -3 2
    put(sign(F(-0.5, 0, 8))); // = -1 0 1
    put(step(F(1), F(0.5, 1, 2))); // = 0 1 1
    put(smoothstep(F(2), F(6), F(0, 3, 4, 9))); // = 0 0.15625 0.5 1
    put(lerp(F(2), F(10), F(0, 0.25, 1.5))); // = 2 4 14
    put(mad(F(2), F(3), F(0.5))); // = 6.5
    put(float3(rcp(F(8)), sqrt(F(6.25)), rsqrt(F(16)))); // = 0.125 2.5 ~0.25
    put(float3(exp(F(1)), exp2(F(-2)), ldexp(F(3), F(4)))); // = ~2.71828 ~0.25 ~48
    put(float3(log(F(10)), log2(F(32)), log10(F(1000)))); // = ~2.30259 ~5 ~3
    put(float3(pow(F(2), F(0.5)), pow(F(-3), 2), pow(F(3), 3))); // = ~1.41421 9 ~27
    put(int4(pow(5.0, 3.0), pow(-2.0, 3.0), pow(0.0, 0.0), log10(1000.0))); // = 125 -8 1 3
    put(float3(sin(F(0.5)), cos(F(0.5)), tan(F(0.5)))); // = ~0.47943 ~0.87758 ~0.5463
    put(float3(asin(F(0.5)), acos(F(0.5)), atan(F(2)))); // = ~0.5236 ~1.0472 ~1.10715
    put(float3(sinh(F(1)), cosh(F(1)), tanh(F(1)))); // = ~1.1752 ~1.54308 ~0.76159
    put(atan2(F(1, 1, -1, -1), F(1, -1, -1, 1))); // = ~0.7854 ~2.35619 ~-2.35619 ~-0.7854
    put(atan2(F(2, -2), F(0, 0))); // = ~1.5708 ~-1.5708
    put(float2(degrees(F(1)), radians(F(90)))); // = ~57.2958 ~1.5708

    float2 first, second;
    sincos(F(0, 1), first, second);
    put(float4(first, second)); // = ~0 ~0.84147 ~1 ~0.5403
    first = modf(F(2.75, -2.75), second);
    put(float4(first, second)); // = 0.75 -0.75 2 -2
    first = frexp(F(12, 0), second);
    put(float4(first, second)); // = 0.75 0 4 0

    put(float3(dot(F(1, 2), F(3, 4)), dot(F(1, 2, 3), F(4, 5, 6)), dot(F(1, 2, 3, 4), 2))); // = 11 32 20
    put(cross(F(1, 2, 3), F(4, 5, 7))); // = -1 5 -3
    put(float3(length(F(3, 4)), length(F(-2)), distance(F(1, 2, 3), F(3, 5, 9)))); // = 5 2 7
    put(normalize(F(0, 3, -4))); // = 0 ~0.6 ~-0.8
    put(reflect(F(1, -1, 0), F(0, 1, 0))); // = 1 1 0
    put(refract(F(0.6, -0.8), F(0, 1), F(0.5))); // = ~0.3 ~-0.95394
    put(refract(F(0.8, -0.6), F(0, 1), F(2))); // = 0 0
    put(float4(faceforward(F(1, 2), F(1, 0), F(-1, 0)), faceforward(F(1, 2), F(1, 0), F(1, 0)))); // = 1 2 -1 -2
    put(lit(F(0.5), F(0.5), F(3))); // = 1 0.5 ~0.125 1
    put(lit(F(-0.5), F(0.5), F(3))); // = 1 0 0 1
    put(dst(F(9, 2, 3, 4), F(5, 6, 7, 8))); // = 1 12 3 8
    put(bool4(all(F(1, 2)), all(F(1, 0)), any(F(0, 2)), any(F(0, 0)))); // = 1 0 1 0
    put(dot(F(2, 3), float1(F(5)))); // = 10
    put(max(B(true), B(false)) / 2); // = 0.5
}
