struct Inner { float2 at; int tags[2]; };
struct Outer { Inner items[2]; bool flag; };
typedef float Row[3];

static const int PRIMES[] = { 2, 3, 5, 7, 11 };
static const float2 CORNERS[2][2] = { { float2(0, 1), float2(2, 3) }, { float2(4, 5), float2(6, 7) } };
static int tally[3];

void exchange(inout int a, inout int b) { int held = a; a = b; b = held; }
void spoil(int values[3]) { values[0] = 99; }
void halve(inout float2 x) { x /= 2; }
void fill(out Inner inner, int with = 4) { inner = (Inner)with; }
Row row(float x) { Row made = { x, x + 1, x + 2 }; return made; }
static int watched;
int sees_a_copy(inout int x) { x = 7; return x + 1; }

int pick(int) { return 1; }
int pick(uint) { return 2; }
int pick(float) { return 3; }
int pick(float2) { return 4; }

[numthreads(1, 1, 1)]
void main() {
    Outer outer = { F(1, 2), 3, 4, float3(5, 6, 7.5), I(8), 2 };
    put(float4(outer.items[1].at, outer.items[1].tags[0], outer.flag)); // = 5 6 7 1
    Outer copy = outer;
    copy.items[U(1)].tags[U(0)] = -1;
    copy.items[U(0)].at[U(1)] *= 10;
    put(int2(outer.items[1].tags[0], copy.items[1].tags[0])); // = 7 -1
    put(copy.items[0].at); // = 1 20
    put((float4)copy.items[U(1)]); // = 5 6 -1 8
    Inner inner = (Inner)F(9, 8, 7, 6);
    put(inner.tags[U(1)]); // = 6
    fill(copy.items[U(0)]);
    put((int4)copy.items[0]); // = 4 4 4 4

    put(int2(PRIMES[U(3)], PRIMES[4])); // = 7 11
    put(CORNERS[U(1)][U(0)]); // = 4 5
    for (uint n = 0; n < U(7); n++) tally[n % 3] += n;
    spoil(tally);
    put((int3)tally); // = 9 5 7
    exchange(tally[U(0)], tally[U(2)]);
    put((int3)tally); // = 7 5 9
    int index = I(0);
    tally[index++] += 10;
    put(int2(tally[0], index)); // = 17 1
    put(row(F(2))[U(2)]); // = 4
    put(sees_a_copy(watched)); // = 8
    put(watched); // = 7

    float4 v = F(1, 2, 3, 4);
    v.wx = v.xw;
    halve(v.zy);
    put(v); // = 4 1 1.5 1
    v[U(2)] = v.wzyx.yx.x + v[U(0)];
    put(v.zzx); // = 5.5 5.5 4
    int2 whole = int2(I(5), 7);
    halve(whole);
    put(whole); // = 2 3
    put(F(3).xx + (float2)v); // = 7 4
    put(int4(pick(I(0)), pick(U(0)), pick(I(0) * F(1)), pick(whole))); // = 1 2 3 4
}
