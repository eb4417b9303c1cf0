// Comes before every compute test. `put(x); // = 1 2` records x and states its value.

RWStructuredBuffer<uint4> records : register(u0, space9);
cbuffer Opaque : register(b0, space9) { uint zero; };

// A shader with several threads sets this first.
static uint thread;
static uint recorded;

void record_bits(uint at, uint kind, uint low, uint high) {
    records[thread * RECORDS_PER_THREAD + recorded++] = uint4(at, kind, low, high);
}
void record(uint at, bool x) { record_bits(at, 0, x, 0); }
void record(uint at, uint x) { record_bits(at, 0, x, 0); }
void record(uint at, uint64_t x) { record_bits(at, 0, uint(x), uint(x >> 32)); }
void record(uint at, int x) { record_bits(at, 1, x, x >> 31); }
void record(uint at, int64_t x) { record_bits(at, 1, uint(x), uint(x >> 32)); }
void record(uint at, float x) { record_bits(at, 2, asuint(x), 0); }
void record(uint at, double x) { uint low, high; asuint(x, low, high); record_bits(at, 3, low, high); }

#define RECORD_VECTORS(T) \
    void record(uint at, T##2 x) { record(at, x.x); record(at, x.y); } \
    void record(uint at, T##3 x) { record(at, x.xy); record(at, x.z); } \
    void record(uint at, T##4 x) { record(at, x.xy); record(at, x.zw); }
RECORD_VECTORS(bool)
RECORD_VECTORS(uint)
RECORD_VECTORS(uint64_t)
RECORD_VECTORS(int)
RECORD_VECTORS(int64_t)
RECORD_VECTORS(float)
RECORD_VECTORS(double)
#define put(...) record(__LINE__, __VA_ARGS__)

// Each gives its argument back, by a way that the compiler cannot see through.
#ifdef FOLDED
uint U(uint x) { return x; }
#else
uint U(uint x) { return x ^ zero; }
#endif
int I(int x) { return U(x); }
bool B(bool x) { return U(x); }
float F(float x) { return asfloat(U(asuint(x))); }
float2 F(float x, float y) { return float2(F(x), F(y)); }
float3 F(float x, float y, float z) { return float3(F(x, y), F(z)); }
float4 F(float x, float y, float z, float w) { return float4(F(x, y), F(z, w)); }
