//! The report of `cargo hlsl inspect`.

use expect_test::expect;
use hlsl_build::pipeline::{Numbering, Request};
use serde_json::json;

use super::{inspection, project, report};

const SOURCE: &str = "struct Light { float3 color; double power; };
    cbuffer Scene : register(b1) { float time; Light lights[2]; float2x2 spin; }
    StructuredBuffer<Light> spare;
    Texture2DArray<float> maps[] : register(space2);
    SamplerState smooth;
    struct Varyings { float4 at : SV_Position; centroid float2 uv[2] : UV; };
    Varyings VSMain(uint id : SV_VertexID) { return (Varyings)time; }
    float4 PSMain(Varyings pixel) : SV_Target { return maps[0].Sample(smooth, time); }";

#[test]
fn tables_show_bindings_layouts_and_signatures() {
    expect![[r#"
        Bindings
          Name    Type                     Register  Space  Count      Handle                                      Used by
          Scene   cbuffer                  b1        0      1          CBuffer                                     VSMain, PSMain
          spare   StructuredBuffer<Light>  t0        0      1          SRV contained(Light) raw
          maps    Texture2DArray<float>[]  t0        2      unbounded  SRV arrayed contained(float) dimension(2D)  PSMain
          smooth  SamplerState             s0        0      1          Sampler                                     PSMain

        Layout of Scene: 104 bytes
          Offset  Size  Field            Type      Stride  Padding after
          0       4     time             float             12
          16      56    lights           Light[2]  32      8
          16      12    lights[0].color  float3            4
          32      8     lights[0].power  double
          80      24    spin             float2x2

        Layout of spare: 24 bytes an element
          Offset  Size  Field  Type    Padding after
          0       12    color  float3  4
          16      8     power  double

        Entry point VSMain: vertex, vs_6_0

        Inputs of VSMain
          Semantic      Field  Type  Row  Columns
          SV_VertexID0  id     uint  0    x

        Outputs of VSMain
          Semantic      Field      Type       Row  Columns  Interpolation
          SV_Position0  return.at  float4     0    xyzw     noperspective
          UV0 UV1       return.uv  float2[2]  1    xy       centroid

        Entry point PSMain: pixel, ps_6_0

        Inputs of PSMain
          Semantic      Field     Type       Row  Columns  Interpolation
          SV_Position0  pixel.at  float4     0    xyzw     noperspective
          UV0 UV1       pixel.uv  float2[2]  1    xy       centroid

        Outputs of PSMain
          Semantic    Field   Type    Row  Columns
          SV_Target0  return  float4  0    xyzw
    "#]].assert_eq(&inspection(SOURCE, &project(), false));
}

#[test]
fn json_holds_the_same_as_data() {
    let report = report(SOURCE);
    let maps = &report["bindings"][2];
    assert_eq!(
        json!([maps["name"], maps["register"], maps["space"], maps["count"], maps["used_by"]]),
        json!(["maps", 0, 2, null, ["PSMain"]])
    );
    assert_eq!(maps["handle"]["dimension"], "2D");
    assert_eq!(
        report["buffers"][0]["fields"][1],
        json!({
            "path": "lights", "type": "Light[2]", "offset": 16, "size": 56, "stride": 32,
            "padding": 8, "bits": null,
        })
    );
    assert_eq!(report["entry_points"][1]["inputs"][1]["indices"], json!([0, 1]));
}

#[test]
fn under_dxcs_numbering_a_resource_has_a_row_for_each_register() {
    let source = "Buffer<float4> a, b, unused;
        float4 VSMain() : SV_Position { return a[0] + b[0]; }
        float4 PSMain() : SV_Target { return b[0]; }";
    let tables = inspection(source, &Request { numbering: Numbering::Dxc, ..project() }, false);
    expect![[r#"
        Bindings
          Name    Type            Register  Space  Count  Handle                 Used by
          a       Buffer<float4>  t0        0      1      SRV contained(float4)  VSMain
          b       Buffer<float4>  t1        0      1      SRV contained(float4)  VSMain
          b       Buffer<float4>  t0        0      1      SRV contained(float4)  PSMain
          unused  Buffer<float4>  none             1      SRV contained(float4)
    "#]]
    .assert_eq(tables.split("\nEntry").next().unwrap());
}
