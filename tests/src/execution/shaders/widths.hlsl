[numthreads(1, 1, 1)]
void main() {
    uint64_t big = uint64_t(U(3)) << 40 | 5;
    put(uint64_t4(big, big * big, big / 7, big % 7)); // = 0x30000000005 0x1e0000000019 471219269047 4
    put(int64_t3(-int64_t(big) >> 39, int64_t(I(-2)), abs(-int64_t(big)))); // = -7 -2 0x30000000005
    put(uint64_t2(uint64_t(I(-1)), uint64_t(1) << U(65))); // = 0xffffffffffffffff 2
    put(uint3(countbits(big), firstbithigh(big), firstbitlow(big - 5))); // = 4 41 40
    put(max(int64_t(I(-1)), int64_t(big))); // = 0x30000000005

    double third = double(F(1)) / 3.0L;
    put(third); // = 0.3333333333333333
    put(double3(saturate(third * 6), abs(-third * 3), fma(double(F(2)), 3.0L, 0.25L))); // = 1 1 6.25
    put(asdouble(U(1), U(0x3ff00000))); // = 1.0000000000000002
    put(double2(big, I(-9))); // = 3298534883333 -9
    put(float(third)); // = 0.33333334

    half tenth = half(F(0.125));
    put(float3(tenth * 3, half(F(2048)) + half(F(0.5)), dot(half2(tenth, 2), half2(8, 3)))); // = 0.375 2048 7
    put(uint(asuint16(tenth))); // = 0x3000
    put(float(asfloat16(uint16_t(U(0xc100))))); // = -2.5
    put(dot2add(half2(tenth, 2), half2(4, 3), F(0.25))); // = 6.75
    uint16_t small = uint16_t(U(0x1fffe));
    small += uint16_t(5);
    put(int3(small, int16_t(U(0x8001)), int16_t(I(-8)) >> int16_t(1))); // = 3 -32767 -4
    put(countbits(int16_t3(I(0), I(0x0f0f), I(-1)))); // = 0 8 16
    put(uint2(firstbithigh(uint16_t(U(40))), firstbitlow(int16_t(I(-8))))); // = 5 3
    put(int4(unpack_s8s16(U(0x7f64ff80)))); // = -128 -1 100 127
    put(uint3(sizeof(half3), sizeof(double2), sizeof(uint16_t))); // = 6 16 2
}
