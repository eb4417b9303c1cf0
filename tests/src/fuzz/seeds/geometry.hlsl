// -T gs_6_1
struct Vertex { float4 position : SV_Position; float2 clip : SV_ClipDistance; float2x2 m : M; };
struct Layered { Vertex v; uint layer : SV_RenderTargetArrayIndex; };
float4 offsets[3];

void emit(inout TriangleStream<Layered> stream, Vertex v, uint layer) {
    Layered result = { v, layer };
    stream.Append(result);
}

[maxvertexcount(6)]
[instance(2)]
void main(triangle Vertex input[3], uint copy : SV_GSInstanceID, uint view : SV_ViewID,
          inout TriangleStream<Layered> stream) {
    for (int i = 0; i < 3; i++) {
        Vertex v = input[i];
        v.position += offsets[view];
        emit(stream, v, copy);
    }
    stream.RestartStrip();
}
