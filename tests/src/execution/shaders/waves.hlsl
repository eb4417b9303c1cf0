[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
    thread = index;
    int n = index;
    put(WavePrefixSum(n)); // = 0 0 1 3 6 10 15 21
    put(WavePrefixProduct(float(n % 2 + 1))); // = 1 1 2 2 4 4 8 8
    put(WavePrefixCountBits(n > 2)); // = 0 0 0 0 1 2 3 4
    put(WaveReadLaneAt(n * n, 7 - WaveGetLaneIndex())); // = 49 36 25 16 9 4 1 0
    put(WaveMatch(n / 3).x); // = 7 7 7 56 56 56 192 192
    put(QuadReadAcrossX(n) + 10 * QuadReadAcrossY(n)); // = 21 30 3 12 65 74 47 56
    put(QuadReadAcrossDiagonal(n) + 10 * QuadReadLaneAt(n, 1)); // = 13 12 11 10 57 56 55 54
    int4 reduced = int4(WaveActiveSum(n), WaveActiveMin(n - 2), WaveActiveMax(index - 2), WaveActiveCountBits(n & 1));
    uint4 bits = uint4(WaveActiveBitOr(index), WaveActiveBitAnd(index | 8), WaveActiveBitXor(index + 1), WaveActiveBallot(n < 3).x);
    bool4 votes = bool4(WaveActiveAnyTrue(n == 7), WaveActiveAllTrue(n < 7), WaveActiveAllEqual(int2(n, 1)));
    if (WaveIsFirstLane()) {
        put(reduced); // = 28 -2 -1 4
        put(bits); // = 7 8 8 7
        put(votes); // = 1 0 0 1
    }

    // The same operation sees other lanes in each branch, and again after them.
    int inside;
    if (n < 3) inside = WaveActiveSum(n); else inside = WaveActiveSum(n);
    put(inside); // = 3 3 3 25 25 25 25 25
    int before = WaveActiveSum(n + 1);
    if (n >= 6) put(before); // = 36 36
    int turns = 0;
    for (int turn = 0; turn < n; turn++) turns += WaveActiveCountBits(true);
    put(turns); // = 0 7 13 18 22 25 27 28

    // Lanes leave in groups, and the operation before `break` sees only its own group.
    int group_size;
    for (;;) {
        if (WaveReadLaneFirst(n / 3) == n / 3) {
            group_size = WaveActiveCountBits(true);
            break;
        }
    }
    put(group_size); // = 3 3 3 3 3 3 2 2
    for (;;) {
        if (WaveReadLaneFirst(n / 5) == n / 5) {
            group_size = WaveActiveCountBits(true);
            [branch] if (n & 1) { group_size += 10; break; }
            break;
        }
    }
    put(group_size); // = 5 15 5 15 5 13 3 13
    for (;;) {
        if (WaveReadLaneFirst(n / 7) != n / 7) continue;
        group_size = WaveActiveCountBits(true);
        break;
    }
    put(group_size); // = 7 7 7 7 7 7 7 1
    if (n & 1) return;
    put(WaveActiveSum(n)); // = 12 12 12 12
}
