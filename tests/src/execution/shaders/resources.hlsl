// The only word of register t<n>, and of heap slot n, is 10 + n.
StructuredBuffer<uint> single : register(t0);
StructuredBuffer<uint> grid[2][2] : register(t1);
StructuredBuffer<uint> rest[] : register(t5);
AppendStructuredBuffer<uint2> appended : register(u0);
ConsumeStructuredBuffer<uint> consumed : register(u1);

struct Holder { StructuredBuffer<uint> buffer; uint extra; uint read() { return buffer[0] + extra; } };
StructuredBuffer<uint> corner(uint n) { return grid[n][n]; }
uint first(StructuredBuffer<uint> buffer) { return buffer[0]; }

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex) {
    thread = index;
    put(grid[1][U(0)][0]); // = 13 13
    put(rest[NonUniformResourceIndex(index)][0]); // = 15 16
    put(first(corner(U(1)))); // = 14 14
    Holder holder = { single, index };
    put(holder.read()); // = 10 11
    StructuredBuffer<uint> chosen = grid[0][0];
    if (B(true)) chosen = grid[0][1];
    put(chosen[0]); // = 12 12
    StructuredBuffer<uint> from_heap = ResourceDescriptorHeap[NonUniformResourceIndex(index + 1)];
    put(from_heap[0]); // = 11 12
    if (index == 0) {
        appended.Append(uint2(consumed.Consume(), 1));
        appended.Append(uint2(consumed.Consume(), 2));
    }
}
