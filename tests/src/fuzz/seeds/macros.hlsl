// -T cs_6_0 -DLEVEL=2
#pragma once
#pragma pack_matrix(row_major)
#ifndef GUARD
#define GUARD
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define TEXT(x) #x
#define SLOT 1
#define CALL(f, ...) f(__VA_ARGS__)
#define EACH(m) m(float, 2) \
    m(int, 3)
#define FIELD(type, n) JOIN(type, n) type##_field;
#if LEVEL * 2 > 3 && defined(GUARD) || (1 ? 0 : 1 / 0)
#define SIZE (LEVEL << 2)
#elif __HLSL_VERSION == 2018
#error too old
#else
#include "shader.hlsl"
#endif
#line 100 "named"
struct Fields { EACH(FIELD) float2x3 m; };
RWStructuredBuffer<Fields> output : register(JOIN(u, SLOT));
/* A comment. */
[RootSignature(TEXT(UAV(u1)))]
[numthreads(SIZE, 1, 1)]
void main(uint id : SV_GroupIndex) {
    output[id].float_field = CALL(max, 1.5e-1f, __LINE__).xx;
    output[id].int_field = int3('a', 0x1F, __COUNTER__);
}
#undef SLOT
#endif
