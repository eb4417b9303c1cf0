RWTexture1D<float4> out_line : register(u0);
RWTexture2D<uint> out_plane : register(u1);
RWTexture2DArray<float> out_planes : register(u2);
RWTexture3D<int4> out_volume : register(u3);

[numthreads(1, 1, 1)]
void main() {
    put(line1.Load(int2(I(3), 1))); // = 3 0 0 1
    put(lines.Load(int3(I(3), 2, 0), -2)); // = 1 0 2 0
    put(plane.Load(int3(I(1), 2, 1), int2(2, -1))); // = 3 1 0 1
    put(planes.Load(int4(I(1), 0, 2, 2))); // = 1 0 2 2
    put(volume.Load(int4(I(1), 2, 3, 0), int3(1, 2, 3))); // = 2 4 6 0
    put(line1[U(5)].x + plane[uint2(U(6), 7)].y); // = 12
    put(planes[uint3(U(6), 7, 1)].zyx); // = 1 7 6
    put(volume.mips[U(1)][uint3(1, 2, 3)]); // = 1 2 3 1
    put(integers[uint2(U(4), 5)]); // = 4 5 0 0
    put(multi.Load(int2(I(1), 1), 3)); // = 1 2 3 4
    put(multis.sample[U(2)][uint3(1, 1, 2)].w + multi[uint2(0, 0)].y); // = 6

    uint4 size;
    line1.GetDimensions(size.x);
    lines.GetDimensions(U(1), size.y, size.z, size.w);
    put(size); // = 8 4 3 3
    plane.GetDimensions(U(2), size.x, size.y, size.z);
    put(size.xyz); // = 2 2 3
    planes.GetDimensions(size.x, size.y, size.z);
    put(size.xyz); // = 8 8 3
    volume.GetDimensions(1, size.x, size.y, size.z, size.w);
    put(size); // = 4 4 4 3
    float4 real;
    cubes.GetDimensions(1, real.x, real.y, real.z, real.w);
    put(real); // = 4 4 2 3
    cube.GetDimensions(real.x, real.y);
    put(real.xy); // = 8 8
    multi.GetDimensions(size.x, size.y, size.z);
    put(size.xyz); // = 8 8 4
    multis.GetDimensions(size.x, size.y, size.z, size.w);
    put(size); // = 8 8 3 4
    out_planes.GetDimensions(size.x, size.y, size.z);
    put(size.xyz); // = 2 1 2

    out_line[U(1)] = F(1, 2, 3, 4);
    out_line[0] = out_line[1].wzyx;
    out_plane[uint2(U(1), 0)] = 5;
    out_plane[uint2(1, 0)] += 2;
    InterlockedAdd(out_plane[uint2(0, U(1))], 9, size.x);
    put(size.x + out_plane.Load(int2(0, 1))); // = 9
    out_planes[uint3(0, 0, U(1))] = 0.5;
    out_volume[uint3(0, 0, U(1))] = int4(-1, -2, -3, -4);
}
