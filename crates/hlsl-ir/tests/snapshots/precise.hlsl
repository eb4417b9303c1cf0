// `precise` reaches back through calls, and leaves other values to fast math.
float third(float x) { return x / 3 + 0; }

float2 main(float x : X, float y : Y) : SV_Target {
    precise float exact = third(x) * 0;
    return float2(exact, third(y));
}
