// Small loops and those that ask for it are unrolled. Long ones and `[loop]` are kept.
float main(float x : X, uint n : N) : SV_Target {
    for (int i = 0; i < 2; i++) x = sin(x);
    [unroll] for (uint j = 0; j < 2; j++) {
        if (j == n) break;
        x = cos(x);
    }
    [loop] for (int k = 0; k < 2; k++) x = exp2(x);
    for (int l = 0; l < 1000; l++) x = log2(x);
    return x;
}
