// -T vs_6_0
namespace shapes {
    enum class Kind : uint { Flat, Round = 4 };
    struct Base { float weight; float scaled(float by = 2) { return weight * by; } };
    template<typename T, int N = 2> struct Row : Base {
        T items[N];
        T operator[](int i) { return items[i]; }
        static int size() { return N; }
    };
}
using namespace shapes;
typedef Row<float2, 3> Points;
struct Packed { uint low : 5; int high : 11; Kind kind : 3; };
struct Material { Buffer<float4> colors; float tint; };
Material material : register(t1);
uint seed;
float3x3 turn;

template<typename T> T twice(T value) { return value + value; }
template<> int twice<int>(int value) { return value << 1; }
template<int N> int sum() { return N + sum<N - 1>(); }
template<> int sum<0>() { return 0; }
float pick(float a) { return a; }
float pick(int2 a) { return a.y; }

float4 main(float3 position : POSITION, uint id : SV_VertexID, out float2 uv : TEXCOORD) : SV_Position {
    Points points = { 1, position.xy, 2, 3, position.zz };
    Packed bits = (Packed)0;
    bits.low = id;
    bits.high = twice<int>(seed) + sum<3>();
    bits.kind = id > 2 ? Kind::Round : Kind::Flat;
    static uint calls = 1;
    float flat[7] = (float[7])points;
    float3x3 m = transpose(turn);
    m[id % 3].y = flat[bits.low];
    m._m00_m11 = points[id] * Points::size();
    int64_t wide = (int64_t)bits.high * 4294967296l;
    do { calls += sizeof(Packed); } while (calls < (uint)bits.kind);
    uv = select(position.xy > 0, twice(position.yx), pick(int2(wide >> 33, calls)));
    return float4(mul(position, m), points.scaled()) * material.colors[id] * material.tint;
}
