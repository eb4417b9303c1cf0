// A call needs a scope only from its first early return on.
Buffer<float> values;

float find(uint count) {
    for (uint i = 0; i < count; i++) {
        if (values[i] > 0) return values[i];
    }
    return -1;
}

float main(uint n : N) : SV_Target { return find(n); }
