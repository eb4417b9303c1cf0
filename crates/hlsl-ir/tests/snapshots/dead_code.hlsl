// Unread loops, branches, arrays and resources go. Effects stay.
Texture2D unused;
RWBuffer<uint> log;

float main(uint n : N) : SV_Target {
    float sum = 0, scratch[16];
    for (uint i = 0; i < n; i++) {
        if (i & 1) sum += unused[uint2(i, i)].x;
        scratch[i] = sum;
    }
    if (n == 7) log[0] = n;
    return 1;
}
