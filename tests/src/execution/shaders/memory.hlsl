struct Particle { float3 at; bool alive; int2 cell[2]; float2x2 turn; };
groupshared Particle particles[4];
groupshared float3x2 frames[2];
groupshared bool2 flags[4];
groupshared uint grid[2][3];
static Particle kept[3];
static float4 accumulated = F(1, 2, 3, 4);

struct Wide { double2 reals; uint64_t whole; half small[3]; bool flag; };
RWStructuredBuffer<Wide> wides : register(u0);
cbuffer Mixed : register(b0) { half h; uint16_t2 shorts; double d; int64_t l[2]; bool b; };

Particle make(float x) {
    Particle p = { x, x + 1, x + 2, x > 1, int(x), 5, 6, 7, x, 0, 1, 2 * x };
    return p;
}
void advance(inout Particle p) { p.at += p.turn[1].y; p.cell[1].yx = p.cell[0]; }
void add(inout float2 to, float amount) { to += amount; }

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    thread = index;
    particles[index] = make(index);
    flags[index] = bool2(index & 1, index & 2);
    if (index < 2) frames[index] = float3x2(1, 2, 3, 4, 5, 6) * (index + 1);
    if (index < 3) grid[0][index] = grid[1][2 - index] = index + 1;
    advance(particles[index]);
    GroupMemoryBarrierWithGroupSync();
    uint next = (index + 1) % 4;
    put(particles[next].at[index % 3]); // = 3 7 11 0
    put(particles[next].alive); // = 0 1 1 0
    put(particles[next].cell[1][index & 1]); // = 5 2 5 0
    put(flags[next].y); // = 0 1 1 0
    put(frames[index & 1][index % 3].y); // = 2 8 6 4
    put(grid[index / 2][index % 3]); // = 1 2 1 3

    // Statics belong to one thread.
    kept[index % 3] = particles[next];
    add(accumulated.zx, index);
    put(kept[0].turn._m11 + accumulated[index]); // = 3 2 5 4
    if (index != 0) return;

    put(float4(h, shorts, b)); // = 1.5 2 3 1
    put(d); // = 2
    put(l[U(1)]); // = -4294967296
    Wide wide = { d, -d, l[0], h, 2 * h, 3 * h, true };
    wides[U(1)] = wide;
    wides[1].small[U(1)] = -h;
    put(wides[1].reals[U(1)] + wides[1].small[2]); // = 2.5
}
