RWStructuredBuffer<int> numbers : register(u0);
RWByteAddressBuffer bytes : register(u1);
RWBuffer<uint> texels : register(u2);
groupshared uint sum, bits, slots[8];
groupshared int least;
groupshared uint64_t wide;
groupshared struct { float2 at; uint count; } cells[2];

[numthreads(2, 2, 2)]
void main(uint index : SV_GroupIndex, uint3 local : SV_GroupThreadID, uint3 global : SV_DispatchThreadID) {
    thread = index;
    put(local.x + 10 * local.y + 100 * global.z); // = 0 1 10 11 100 101 110 111
    if (index == 0) { sum = bits = least = 0; wide = 0; cells[0].count = cells[1].count = 0; }
    slots[index] = index * index;
    GroupMemoryBarrierWithGroupSync();
    put(slots[7 - index]); // = 49 36 25 16 9 4 1 0
    InterlockedAdd(sum, index);
    InterlockedOr(bits, 1u << 2 * index);
    InterlockedMin(least, 3 - int(index));
    InterlockedAdd(wide, uint64_t(index) << 32);
    InterlockedAdd(cells[index / 6].count, 1);
    InterlockedMax(numbers[0], int(index) - 3);
    InterlockedXor(texels[0], 1u << index);
    bytes.InterlockedMax(0, index - 3);
    bytes.InterlockedAnd(4, ~(1u << index));
    GroupMemoryBarrierWithGroupSync();
    for (uint stride = 4; stride > 0; stride /= 2) {
        if (index < stride) slots[index] += slots[index + stride];
        GroupMemoryBarrierWithGroupSync();
    }
    if (index != 7) return;
    put(int4(sum, bits, least, slots[0])); // = 28 0x5555 -4 140
    put(wide); // = 0x1c00000000
    put(uint2(cells[0].count, cells[1].count)); // = 6 2
    uint4 before;
    InterlockedCompareExchange(sum, 27, 1, before.x);
    InterlockedCompareExchange(sum, 28, 2, before.y);
    InterlockedExchange(sum, 3, before.z);
    bytes.InterlockedCompareExchange(8, 5, 6, before.w);
    put(before); // = 28 28 2 5
    InterlockedCompareStore(numbers[1], 0, -9);
    put(sum); // = 3
}
