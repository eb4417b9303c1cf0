[numthreads(1, 1, 1)]
void main() {
    put(int4(I(-7) / I(2), I(-7) % I(2), I(7) / I(-2), I(7) % I(2))); // = -3 -1 -3 1
    put(int4(I(-7) / 4, I(-7) % 4, I(-8) >> 1, I(-7) / -1)); // = -1 -3 -4 7
    put(uint4(U(-7) / 4, U(-7) % 4, U(-8) >> 1, U(3) - 4)); // = 1073741822 1 0x7ffffffc 0xffffffff
    put(uint3(U(1) << U(33), U(256) >> U(36), U(0x10001) * 0x10001)); // = 2 16 0x20001
    put(bool4(I(-1) < I(1), I(-1) < U(1), U(5) >= 5, !I(4))); // = 1 0 1 0
    put(int4(abs(I(-4)), sign(I(-4)), sign(U(-4)), clamp(I(-9), -2, 2))); // = 4 -1 1 -2
    put(min(I(-1), I(1))); // = -1
    put(min(U(-1), U(1))); // = 1
    put(int2(mad(I(-3), I(4), I(5)), dot(int3(I(1), -2, 3), int3(4, I(5), 6)))); // = -7 12
    put(uint2(countbits(U(0xf0f1)), reversebits(U(6)))); // = 9 0x60000000
    put(uint4(firstbitlow(U(40)), firstbithigh(U(40)), firstbitlow(U(0)), firstbithigh(U(0)))); // = 3 5 0xffffffff 0xffffffff
    put(int2(firstbithigh(I(-40)), firstbithigh(I(-1)))); // = 5 -1

    put(int4(F(2.75, -2.75, 0.5, 1e9))); // = 2 -2 0 1000000000
    put(uint(F(4e9))); // = 4000000000
    put(float3(I(-3), U(-256), B(true))); // = -3 4294967040 1
    put(bool3(F(0.25, 0, -1))); // = 1 0 1
    put(int2(B(true) + B(true), -B(true))); // = 2 -1
    put(uint2(asuint(F(1)), asuint(I(-2)))); // = 0x3f800000 0xfffffffe
    put(asfloat(U(0xc0200000))); // = -2.5
    put(f32tof16(F(1.5, -2))); // = 0x3e00 0xc000
    put(f16tof32(uint2(U(0x3e00), U(0x1234c000)))); // = 1.5 -2
    put(D3DCOLORtoUBYTE4(F(1, 0.5, 0, 0.25))); // = 0 127 255 63
    put(msad4(U(0x01020304), uint2(U(0x01020304), 0x0a0a0a0a), uint4(0, 100, 200, 300))); // = 0 112 221 327

    put(dot4add_u8packed(U(0x010203ff), 0x02020202u, 10u)); // = 532
    put(dot4add_i8packed(U(0x010203ff), 0x02020202u, I(10))); // = 20
    int4 wide = int4(I(-200), -1, 100, 300);
    put(uint3(pack_s8(wide), pack_clamp_s8(wide), pack_clamp_u8(wide))); // = 0x2c64ff38 0x7f64ff80 0xff640000
    put(unpack_s8s32(U(0x7f64ff80))); // = -128 -1 100 127
    put(unpack_u8u32(U(0x7f64ff80))); // = 128 255 100 127
}
