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
    expect![[""]].assert_eq(&inspection(SOURCE, &project(), false));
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
    expect![[""]].assert_eq(tables.split("\nEntry").next().unwrap());
}
