#define put_rows2(m) put((m)[0]); put((m)[1])

void transposed(inout float2x2 m) { m = transpose(m); }

[numthreads(1, 1, 1)]
void main() {
    float2x3 a = float2x3(F(1, 2, 3), F(4, 5, 6));
    row_major float3x2 b = { 1, F(0), 2, 1, F(0), 3 };
    put_rows2(mul(a, b)); // = 5 11 14 23
    put(mul(a, F(1, 10, 100))); // = 321 654
    put(mul(F(1, 10), a)); // = 41 52 63
    put(mul(F(1, 2), F(3, 4))); // = 11
    put_rows2(mul(2, a) - a * a); // = 1 0 -3 -8 -15 -24
    put(transpose(a)[2]); // = 3 6
    put_rows2((float2x2)a); // = 1 2 4 5
    put(float4(a._m01_m12, a._21_13)); // = 2 6 4 3
    put(float3(a[U(1)][U(2)], a[U(0)].zy)); // = 6 3 2
    put(determinant((float2x2)a)); // = -3
    put(determinant(float3x3(a, F(7, 8, 10)))); // = -3
    put(determinant(float4x4(F(2, 0, 1, 3), F(1, 1, 0, 2), F(0, 4, 1, 1), F(5, 0, 2, 1)))); // = -40
    put_rows2(a > 2); // = 0 0 1 1 1 1
    put_rows2(int2x3(a * 0.75)); // = 0 1 2 3 3 4
    put(bool2(all(a), any(a - a))); // = 1 0

    a._m00_m11 = F(-1, -5);
    a[U(1)].xz = float2(7, 9);
    a[0][U(2)] += 10;
    put_rows2(a); // = -1 2 13 7 -5 9
    float2x2 square = (float2x2)F(1, 2, 3, 4);
    transposed(square);
    put((float4)square++); // = 1 3 2 4
    put_rows2(max(square, 3.5)); // = 3.5 4 3.5 5
    put_rows2(mul(int2x2(I(1), 2, 3, 4), int2x2(0, I(-1), 1, 0))); // = 2 -1 4 -3
    float2x2 several[2] = { square, F(5, 6, 7, 8) };
    several[U(1)][U(0)] = several[U(0)][U(1)];
    put_rows2(several[1]); // = 3 5 7 8
}
