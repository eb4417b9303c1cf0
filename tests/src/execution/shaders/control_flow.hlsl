int first_multiple(int of, int above) {
    for (int n = 1; n < 50; n++) {
        if (n <= above) continue;
        for (int k = 1; k <= n; k++) {
            if (k * of == n) return n;
            if (k * of > n) break;
        }
    }
    return -1;
}

int falls(int x) {
    int sum = 0;
    switch (x) {
    case 0: sum += 1;
    case 1: sum += 10; break;
    default: sum += 100;
    case 3:
    case 4: if (x == 4) return -4; sum += 1000;
    }
    return sum;
}

void leaves_early(int x, out int y) {
    y = 1;
    if (x > 0) return;
    y = 2;
}

static int calls = I(5) * 2;
int counted() { static int own = 100; calls++; return own++; }
bool noted(bool x) { calls++; return x; }

[numthreads(1, 1, 1)]
void main() {
    put(int2(first_multiple(I(7), I(15)), first_multiple(I(70), 0))); // = 21 -1
    for (int x = I(0); x < 5; x++) put(falls(x)); // = 11 10 1100 1000 -4
    [unroll] for (int y = 0; y < 5; y++) put(falls(y)); // = 11 10 1100 1000 -4

    int sum = 0, n = I(0);
    do {
        switch (n) { case 1: continue; case 2: break; default: sum += 100; }
        sum += n;
    } while (++n < 4);
    put(sum); // = 205

    int a = I(0), b = 1;
    [loop] while (b < 50) { int next = a + b; a = b; b = next; }
    put(int2(a, b)); // = 34 55
    [loop] for (int swaps = I(3); swaps; swaps--) { int held = a; a = b; b = held; }
    put(int2(a, b)); // = 55 34
    [unroll] for (int step = 0; step < 8; step++) { if (step == I(3)) break; a += step; }
    put(a); // = 58
    [unroll(4)] for (int most = 0; most < I(3); most++) b += 2;
    put(b); // = 40
    [flatten] if (B(false)) a = 1; else b = 2;
    [branch] if (B(true)) a++; else b++;
    put(int2(a, b)); // = 59 2

    leaves_early(I(1), a);
    leaves_early(I(0), b);
    put(int2(a, b)); // = 1 2
    counted();
    put(counted()); // = 101
    put(calls); // = 12

    calls = 0;
    put(bool2(B(false) && noted(true), B(true) || noted(false))); // = 0 1
    put(B(true) ? noted(true) : noted(false)); // = 1
#if __HLSL_VERSION >= 2021
    int skipped = 3;
    float3 chosen = select(F(1, 0, 2) > 0, F(1, 2, 3), F(4, 5, 6));
#else
    int skipped = 0;
    float3 chosen = F(1, 0, 2) > 0 ? F(1, 2, 3) : F(4, 5, 6);
#endif
    put(calls + skipped); // = 4
    put(chosen); // = 1 5 3
}
