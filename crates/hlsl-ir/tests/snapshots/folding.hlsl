// Constants fold through calls and variables, and equal values are computed once.
float scale(float x, float by) { return by == 0 ? x : x * by; }

float2 main(float x : X, uint n : N) : SV_Target {
    float a = scale(scale(x, 2), 4) / 2 + 0, b = scale(x, 0) * 4;
    return float2(a + b, n * 8 / 1 % 16);
}
