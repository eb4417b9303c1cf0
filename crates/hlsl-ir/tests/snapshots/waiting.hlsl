// A loop that waits for another thread stays, and reads anew each time.
globallycoherent RWBuffer<uint> flags;

uint main() : SV_Target {
    while (flags[0] == 0) {}
    return flags[1];
}
