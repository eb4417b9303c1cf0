// Indices are merged, never handles, and the mark of a varying index reaches its handle.
Buffer<float> buffers[];

float main(uint n : N) : SV_Target {
    Buffer<float> chosen = buffers[0];
    float sum = 0;
    for (uint i = 0; i < n; i++) {
        sum += chosen[0];
        chosen = buffers[NonUniformResourceIndex(n) + i];
    }
    return sum;
}
