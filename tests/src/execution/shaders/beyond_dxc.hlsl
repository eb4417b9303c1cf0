// What DXC refuses or gets wrong, at least in its pinned version.
using Whole = int;
struct Pair { float a; Whole b; };
static int watched;
int reads_the_original(inout int x) { x = 7; return watched; }

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    thread = index;
    put(QuadAny(index == 2) + 2 * QuadAll(index < 3)); // = 1 1 1 1
    if (index != 0) return;
    Pair one = { 1, 2 }, other = { 3, 4 };
    put(select(B(false), one, other).b); // = 4
    put(dot(double2(F(1, 2)), double2(3, 4))); // = 11
    put(reads_the_original(watched)); // = 0
    put(bool2(and(B(true), B(false)), or(B(true), B(false)))); // = 0 1
}
