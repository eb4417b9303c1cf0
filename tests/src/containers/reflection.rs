//! What reflection and the disassembler can tell of a container.

use super::*;

const SOURCE: &str = r#"
    struct Light { float3 at; bool shadows; row_major float2x3 turn; int2 tiles[2]; };
    struct Base { uint id; };
    struct Item : Base { Light light; double weight; };
    float exposure; uint2 size;
    cbuffer Frame : register(b2) { float4x4 view; Light lights[3]; half fade; min16float low; float unused; };
    cbuffer Placed : register(b3) { float late : packoffset(c2.y); float3 early : packoffset(c0); };
    ConstantBuffer<Light> sun : register(b4, space1);
    StructuredBuffer<Item> items; RWStructuredBuffer<float3> sums; Texture2D<unorm float4> map;
    float4 main(uint i : I) : SV_Target {
        sums[i] = items[i].light.at + early * late;
        return view[0] * lights[i].at.x * fade * low * exposure * size.x * sun.at.y * map[i.xx];
    }"#;

fn buffers(container: &[u8]) -> String {
    section(container, "; Buffer Definitions:", "; Resource Bindings:")
}

#[test]
fn buffers_have_the_names_and_offsets_of_dxc() {
    for flags in ["-T ps_6_0", "-T ps_6_6 -Zpr", "-T ps_6_2 -enable-16bit-types"] {
        let [ours, theirs] = both(SOURCE, flags).map(|container| {
            let lines: Vec<_> = buffers(&container).lines().map(str::to_owned).collect();
            lines.into_iter().filter(|line| line.contains("; Offset:")).collect::<Vec<_>>()
        });
        assert_eq!(ours, theirs, "{flags}");
    }
}

#[test]
fn stripping_leaves_no_names() {
    let (whole, stripped) =
        (compile(SOURCE, "-T ps_6_0"), compile(SOURCE, "-T ps_6_0 -Qstrip_reflect"));
    assert!(buffers(&whole).contains("float exposure;"));
    assert!(!parts(&stripped).contains_key("STAT") && !disassemble(&stripped).contains("exposure"));
    assert_eq!(parts(&whole)["DXIL"], parts(&stripped)["DXIL"]);
}

#[test]
fn the_root_signature_can_be_stripped() {
    let source = r#"[RootSignature("UAV(u0)")] [numthreads(1, 1, 1)] void main() {}"#;
    assert!(parts(&compile(source, "-T cs_6_0")).contains_key("RTS0"));
    assert!(!parts(&compile(source, "-T cs_6_0 -Qstrip_rootsignature")).contains_key("RTS0"));
}
