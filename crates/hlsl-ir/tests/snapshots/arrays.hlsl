// Only what is written at a run-time index gets memory. Constants become a table.
struct Sample { float weight; float history[8]; };
static const float KERNEL[5] = { 1, 4, 6, 4, 1 };

float main(uint i : I, float x : X) : SV_Target {
    Sample sample;
    sample.weight = KERNEL[i];
    sample.history[i] = x;
    float fixed[3] = { x, 2, 3 };
    return sample.weight * sample.history[1] + fixed[1];
}
