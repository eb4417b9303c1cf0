// Word n of each input holds the float n.
struct Item { float3 at; float weight; float2x2 turn; row_major float2x2 back; float tail[2]; };

cbuffer Layout : register(b0) {
    float3 a; float b;
    float2 c; float3 d;
    float e[2]; float f;
    float2x3 columns;
    row_major float2x3 rows;
    struct { float x; float2 y[2]; } g[2];
};
cbuffer Placed : register(b1) { float2 placed : packoffset(c2.z); };
ConstantBuffer<Item> whole : register(b2);
StructuredBuffer<Item> items : register(t0);
ByteAddressBuffer bytes : register(t1);
Buffer<float4> texels : register(t2);
RWStructuredBuffer<Item> out_items : register(u0);
RWByteAddressBuffer out_bytes : register(u1);
RWBuffer<float4> out_texels : register(u2);

[numthreads(1, 1, 1)]
void main() {
    put(float4(a.z, b, c.y, d.x)); // = 2 3 5 8
    put(float3(e[0], e[U(1)], f)); // = 12 16 17
    put(columns[U(1)]); // = 21 25 29
    put(rows[U(1)]); // = 36 37 38
    put(float3(g[U(1)].x, g[U(1)].y[U(1)])); // = 52 60 61
    put(float2(a[U(1)], columns[U(0)][U(2)])); // = 1 28
    put(placed); // = 10 11
    put(float4(whole.turn[0], whole.back[1])); // = 4 8 16 17

    Item item = items[U(1)];
    put(float4(item.at, item.weight)); // = 14 15 16 17
    put(float4(item.turn[0], item.back[0])); // = 18 20 22 23
    put(float3(items[0].turn[U(1)], items.Load(0).tail[U(1)])); // = 5 7 13
    put(float2(items[0].at[U(2)], items[0].turn._m01)); // = 2 6
    put(asfloat(bytes.Load3(U(8)))); // = 2 3 4
    put(bytes.Load<float2>(U(20))); // = 5 6
    put(bytes.Load<Item>(U(4)).tail[1]); // = 14
    put(bytes.Load<float2x3>(U(4))[1]); // = 4 5 6
    put(texels[U(1)].wx); // = 7 4
    uint count, stride, length, texel_count;
    items.GetDimensions(count, stride);
    bytes.GetDimensions(length);
    texels.GetDimensions(texel_count);
    put(uint4(count, stride, length, texel_count)); // = 5 56 280 17

    out_items[0] = item;
    out_items[0].at.zx = F(-1, -2);
    out_items[0].turn[U(1)] = F(-3, -4);
    out_items[0].tail[U(1)] += 100;
    put(out_items[0].at); // = -2 15 -1
    out_bytes.Store2(U(4), asuint(F(1, 2)));
    out_bytes.Store<float>(12, asfloat(out_bytes.Load(8)) + 1);
    out_texels[U(0)] = F(1, 2, 3, 4);
    out_texels[0] *= 2;
}
