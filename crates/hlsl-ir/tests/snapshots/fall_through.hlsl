// A case that is fallen into stands after the switch, once.
RWBuffer<uint> log;

void main(uint n : N) {
    switch (n) {
        case 0: log[0] = 10;
        case 1: log[1] = 11; break;
        case 2: log[2] = 12; break;
    }
}
