enum Mode { OFF, SLOW = 5, FAST };
enum class Layer : uint { Near = 1, Far = 0x80000000 };
typedef int2 Pair;

struct Packed {
    uint low : 4;
    int middle : 6;
    uint high : 22;
    uint next : 3;
};
RWStructuredBuffer<Packed> packed : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Mode mode = (Mode)I(6);
    switch (mode) {
    case FAST: put(Pair(mode, SLOW | 2)); break; // = 6 7
    default: put(I(0));
    }
    put((uint)Layer::Far >> U(31)); // = 1

    Packed bits = packed[0];
    put(int4(bits.low, bits.middle, bits.high, bits.next)); // = 5 -1 4 2
    bits.low += U(12);
    bits.middle = I(33);
    bits.next--;
    put(int4(bits.low, bits.middle, bits.high, bits.next)); // = 1 -31 4 1
    packed[0].high = U(1);
    packed[1].middle = I(-2);
}
