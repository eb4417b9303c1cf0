[numthreads(1, 1, 1)]
void main() {
    put(line1.SampleLevel(nearest, AT(5.5), 0)); // = 5 0 0 0
    put(lines.SampleLevel(nearest, AT(5.5, 16), F(1), -1)); // = 1 0 2 1
    put(plane.SampleLevel(blended, AT(2, 4.75), 0)); // = 1.5 4.25 0 0
    put(plane.SampleLevel(blended, AT(4, 4), F(0.5)).w); // = 0.5
    put(plane.SampleLevel(nearest, AT(0.5, 0.5), 0, int2(-1, 7))); // = 7 7 0 0
    put(planes.SampleLevel(nearest, AT(1.5, 2.5, 8), 0, int2(1, 2))); // = 2 4 1 0
    put(volume.SampleLevel(blended, AT(1.5, 2.5, 4), 0, int3(1, 0, -1))); // = 2 2 2.5 0
    put(cube.SampleLevel(nearest, F(0.1, -1, 0.6), 0)); // = 4 1 3 0
    put(cubes.SampleLevel(nearest, F(0.1, 0.1, 1, 1), F(1))); // = 2 1 10 1

    put(line1.SampleGrad(nearest, AT(5), AT(2), 0)); // = 2 0 0 1
    put(plane.SampleGrad(nearest, AT(5, 1), AT(1, 0), AT(0, 4), int2(-1, 1))); // = 0 1 0 2
    put(planes.SampleGrad(nearest, AT(5, 1, 16), AT(2, 0), AT(0, 1))); // = 2 0 2 1
    put(volume.SampleGrad(nearest, AT(5, 1, 3), AT(0, 0, 2), AT(0, 1, 0))); // = 2 0 1 1
    put(plane.SampleGrad(nearest, AT(5, 1), AT(1, 0), AT(0, 1), int2(0, 0), F(2)).w); // = 2

    put(depth.SampleCmpLevelZero(less, AT(4.5, 0.5), F(0.4))); // = 1
    put(depth.SampleCmpLevelZero(less, AT(4.5, 0.5), F(0.4), int2(-1, 0))); // = 0
    put(depths.SampleCmpLevelZero(less, AT(3.75, 0.5, 8), F(0.4))); // = 0.25
    put(depth_cube.SampleCmpLevelZero(less, F(0.7, 0.1, 1), F(0.4))); // = 1

    // A gather gives the lower left texel first, and goes round anticlockwise.
    put(plane.Gather(nearest, AT(2, 5))); // = 1 2 2 1
    put(plane.GatherGreen(nearest, AT(2, 5), int2(0, 1))); // = 6 6 5 5
    put(plane.GatherRed(nearest, AT(2, 5), int2(I(3), 0))); // = 4 5 5 4
    put(plane.GatherRed(nearest, AT(2, 5), int2(0, 0), int2(1, 0), int2(2, 0), int2(4, 0))); // = 1 3 4 5
    put(planes.GatherBlue(nearest, AT(2, 5, 16))); // = 2 2 2 2
    put(planes.GatherAlpha(nearest, AT(2, 5, 16))); // = 0 0 0 0
    put(cube.GatherRed(nearest, F(0, 0, 1))); // = 3 4 4 3
    put(cubes.GatherBlue(nearest, F(-1, 0, 0, 1))); // = 7 7 7 7
    put(integers.GatherGreen(nearest, AT(2, 5))); // = 5 5 4 4
    put(depth.GatherCmp(less, AT(4, 1), F(0.4))); // = 0 1 1 0
    put(depths.GatherCmpRed(less, AT(4, 1, 8), F(0.4), int2(1, 0))); // = 1 1 1 1
}
