static const float THIRD = 1.0 / 3;
static const uint2 GRID = uint2(4, 8);
static const int AREA = GRID.x * GRID.y;
static const float3 AXIS = normalize(float3(0, 3, 4));

void as_float(out float x) { x = 2.75; }
void bump(inout uint x) { x++; }
int sum(int values[4]) { return values[0] + values[1] + values[2] + values[3]; }

static int ticks;
int tick() { return ++ticks; }
int digits(int tens, int ones) { return 10 * tens + ones; }
struct Counter { int first; int with(int a, int b) { return digits(digits(first, a), b); } };
Counter counter() { Counter made = { tick() }; return made; }

[numthreads(1, 1, 1)]
void main() {
    put(float3(THIRD, AREA, AXIS.z)); // = 0.33333334 32 ~0.8
    put(float3(1 / 2, 1 / 2.0, 7 % 4 * 0.5)); // = 0 0.5 1.5
    put(uint4(0x80000000 >> 31, 1u << 31, 017, 'A')); // = 1 0x80000000 15 65
    put(float4(1e2, .5f, 2.h, 3.L)); // = 100 0.5 2 3
    put(I(-1) + U(0)); // = 0xffffffff
    put(I(7) / F(2)); // = 3.5
    put(float(B(true) ? 1 : 0.5)); // = 1
    put(B(false) ? I(-1) : F(0.5)); // = 0.5
    put(I(1) + 2 * 3 << 1 & 12 | 1 ^ 4); // = 13
    put(bool2(I(3) > 2 > 1, I(1) < 2 == 2 > 1)); // = 0 1
    put(int3(- -I(3), ~I(5), -I(3) - -2)); // = 3 -6 -1

    // A call takes its object, then its arguments from right to left. The rest go from the left.
    put(counter().with(tick(), tick())); // = 132
    put(digits(tick(), tick())); // = 54
    put(mad(tick(), 10, tick())); // = 76
    put(int3(tick(), tick(), tick() - tick())); // = 8 9 -1
    put(select(B(false), tick(), tick()) - tick()); // = -2

    int n = I(7);
    n *= 1.5;
    put(n); // = 10
    n /= -4; n <<= 2; n %= 5; n ^= 1;
    put(n); // = -4
    put(n++); // = -4
    put(--n); // = -4
    put((n += 10, n * 2)); // = 12
    int other;
    other = n = F(2.5);
    put(int2(n, other)); // = 2 2
    bool flag = B(false);
    flag = I(2);
    put(flag); // = 1
    flag ^= true;
    put(flag); // = 0

    as_float(n);
    put(n); // = 2
    float real = F(1.5);
    bump(real);
    put(real); // = 2
    uint3 v = U(1);
    bump(v.y);
    bump(v[U(2)]);
    v.xz += v.yy * 2;
    put(v); // = 5 2 6
    put(v % 4 << uint3(0, 1, 2)); // = 1 4 8
    put(bool3(!(v - 2))); // = 0 1 0
    put(float2(v.xy) / 2); // = 2.5 1
    int parts[4] = { v, n };
    put(sum(parts)); // = 15
    int nested[2][2] = (int[2][2])parts;
    put(nested[U(1)][U(0)]); // = 6
    float4 wide = { F(1, 2), int2(3, 4) };
    put((int2)wide.wzyx + (int)wide); // = 5 4
}
