// Wave operations are neither merged nor moved out of their branch or their loop.
uint main(uint x : X) : SV_Target {
    uint sum = WaveActiveSum(x);
    if (x > 3) sum += WaveActiveSum(x);
    while (true) {
        if (WaveReadLaneFirst(x) == x) {
            sum += WaveActiveCountBits(true);
            break;
        }
    }
    return sum;
}
