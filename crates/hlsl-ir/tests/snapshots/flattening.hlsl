// Short arms become selections, unless they read a resource or ask for a branch.
Buffer<float> values;

float main(float x : X) : SV_Target {
    if (x > 0 && x < 1) x *= 2;
    [branch] if (x > 2) x += 1;
    if (x > 3) x = values[0];
    return x;
}
