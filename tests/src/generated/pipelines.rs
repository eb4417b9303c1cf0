//! Root signatures and input layouts.

use super::package::{Package, assert_says, bytes};
use crate::support::{dxc, parts};

const MESH: &str = "cbuffer Camera { float4x4 view; };
    cbuffer Object { float3 offset; uint id; };
    StructuredBuffer<float4> bones;
    Texture2D albedo, normals, unused;
    SamplerState smooth, sharp;
    struct Vertex { float3 at : POSITION; float4 color : COLOR; float2x2 warp : WARP; uint bone : BONE; };
    struct Pixel { float4 at : SV_Position; float2 uv : UV; };
    Pixel VSMain(Vertex v, uint index : SV_VertexID) {
        Pixel p = { mul(view, float4(v.at + offset, 1)) + bones[v.bone], mul(v.warp, v.color.xy) };
        return p;
    }
    float4 PSMain(Pixel p) : SV_Target {
        return albedo.Sample(smooth, p.uv) + normals.Sample(sharp, p.uv) + id;
    }";

fn pipeline(name: &str, entries: &str, keys: &str) -> String {
    format!(
        "[[package.metadata.hlsl.pipeline]]\nname = \"{name}\"\nentries = [{entries}]\n{keys}\n"
    )
}

fn mesh_pipeline(keys: &str) -> String {
    pipeline("solid", "\"mesh::VSMain\", \"mesh::PSMain\"", keys)
}

/// `host` may make assertions of its own, with `module` imported as `root`.
#[track_caller]
fn assert_root(package: &Package, module: &str, version: &str, expected: &str, host: &str) {
    let host = format!("use {module} as root; {host} print!(\"{{:?}}\", root::SIGNATURE);");
    let ours = bytes(&package.run(&host));
    let source = format!("#define ROOT \"{}\"", expected.replace('\n', " "));
    let theirs = dxc(&source, &format!("-T rootsig_{version} -E ROOT"));
    assert!(hlsl_dxil::container::is_signed(&ours));
    assert_eq!(parts(&ours), parts(&theirs));
}

#[test]
fn a_files_vertex_and_pixel_shaders_get_a_root_signature_and_an_input_layout() {
    assert_root(
        &Package::new("", &[("mesh.hlsl", MESH)]),
        "mesh::graphics::root",
        "1_0",
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT),
         CBV(b0, visibility = SHADER_VISIBILITY_VERTEX), CBV(b1),
         DescriptorTable(SRV(t0, offset = 0), SRV(t1, offset = 1), SRV(t2, offset = 2)),
         DescriptorTable(Sampler(s0, offset = 0), Sampler(s1, offset = 1),
                         visibility = SHADER_VISIBILITY_PIXEL)",
        r#"assert_eq!([root::CAMERA, root::OBJECT], [0, 1]);
           assert_eq!(root::RESOURCES, hlsl::Table { parameter: 2, len: 3 });
           assert_eq!((root::SHARP.parameter, root::SHARP.offset), (3, 1));
           let layout = mesh::vs_main::INPUT_LAYOUT;
           let elements = layout.elements.iter().map(|x| (x.semantic, x.index, x.format, x.offset));
           assert_eq!(elements.collect::<Vec<_>>(), [
               (c"POSITION", 0, 6, 0), (c"COLOR", 0, 2, 12), (c"WARP", 0, 16, 28),
               (c"WARP", 1, 16, 36), (c"BONE", 0, 42, 44),
           ]);
           assert_eq!((layout.strides, size_of::<mesh::Vertex>()), (&[48][..], 48));"#,
    );
}

#[test]
fn a_second_pixel_shader_shares_the_files_root_signature() {
    let source = format!(
        "{MESH} [shader(\"pixel\")] float4 Debug() : SV_Target {{ return unused.Load(0); }}"
    );
    Package::new("", &[("mesh.hlsl", &source)]).run(
        "use mesh::graphics::root; assert_eq!([root::ALBEDO.offset, root::UNUSED.offset], [1, 3]);",
    );
}

#[test]
fn arrays_fill_their_descriptors_and_unbounded_ones_have_a_table_each() {
    let source = "Buffer<uint> first, pair[2]; Texture2D pool[] : register(t0, space1);
        RWBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = pool[pair[first[0]][0]].Load(0).x; }";
    assert_root(
        &Package::new("", &[("a.hlsl", source)]),
        "a::main::root",
        "1_0",
        "DescriptorTable(SRV(t0, space = 1, numDescriptors = unbounded, offset = 0)),
         DescriptorTable(SRV(t0, offset = 0), SRV(t1, numDescriptors = 2, offset = 1), UAV(u0, offset = 3))",
        "use hlsl::view::*;
         let table = root::Resources { first: TypedBuffer(0), pair: TypedBuffer([1, 2]), result: RwTypedBuffer(3) };
         assert_eq!(table.slots().map(|(slot, value)| [slot.offset, value]), [[0; 2], [1; 2], [2; 2], [3; 2]]);
         assert_eq!((root::POOL_TABLE.parameter, root::POOL.element(9).offset), (0, 9));",
    );
}

#[test]
fn metadata_chooses_how_resources_and_vertices_are_bound() {
    let metadata = mesh_pipeline(
        r#"root-constants = ["Object"]
           root-descriptors = ["bones"]
           tables = { material = ["albedo", "normals"], frame = ["Camera"] }
           static-samplers = { smooth = "", sharp = "filter = FILTER_MIN_MAG_MIP_POINT" }
           vertex-inputs = { COLOR = { format = "R8G8B8A8_UNORM" }, WARP = { slot = 2, instance-step = 1 } }"#,
    );
    assert_root(
        &Package::new(&metadata, &[("mesh.hlsl", MESH)]),
        "pipelines::solid::root",
        "1_0",
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(b1, num32BitConstants = 4),
         SRV(t0, visibility = SHADER_VISIBILITY_VERTEX),
         DescriptorTable(CBV(b0, offset = 0), visibility = SHADER_VISIBILITY_VERTEX),
         DescriptorTable(SRV(t1, offset = 0), SRV(t2, offset = 1), visibility = SHADER_VISIBILITY_PIXEL),
         StaticSampler(s0, visibility = SHADER_VISIBILITY_PIXEL),
         StaticSampler(s1, filter = FILTER_MIN_MAG_MIP_POINT, visibility = SHADER_VISIBILITY_PIXEL)",
        "use hlsl::{Address, Argument::*, Descriptor};
         use pipelines::solid::*;
         let object = mesh::ObjectInit { offset: [0.0; 3], id: 9 }.build();
         let bones = Address::<[[f32; 4]]>::new(1);
         let arguments = root::Arguments { object, bones, frame: Descriptor(2), material: Descriptor(3) };
         assert_eq!(arguments.list(), [Constants(object.as_bytes()), Srv(1), Table(2), Table(3)]);
         let _ = VertexInit { at: [0.0; 3], color: [255_u8; 4], bone: 0 }.build();
         assert_eq!((INPUT_LAYOUT.strides, Instance::SLOT), (&[20, 0, 16][..], 2));
         let last = INPUT_LAYOUT.elements[4];
         assert_eq!((last.slot, last.offset, last.instance_step), (2, 8, Some(1)));
         assert_eq!((VERTEX_SHADER.name, PIXEL_SHADER.name), (\"VSMain\", \"PSMain\"));",
    );
}

#[test]
fn a_signature_in_hlsl_wins() {
    let written = "DescriptorTable(SRV(t0, numDescriptors = 4), UAV(u0)), CBV(b7), \
                   RootConstants(b0, num32BitConstants = 2)";
    let source = format!(
        "Buffer<int> unused; Buffer<int> source : register(t2); RWBuffer<int> target;
         cbuffer Push {{ int at; }};
         [RootSignature(\"{written}\")] [numthreads(1, 1, 1)] void main() {{ target[0] = source[at]; }}"
    );
    let host = "assert_eq!([root::SOURCE.offset, root::TARGET.offset], [2, 4]);
                assert_eq!([root::TABLE_T0.parameter, root::CBV_B7, root::PUSH], [0, 1, 2]);
                let arguments = root::Arguments { table_t0: hlsl::Descriptor(8), push: Default::default() };
                assert_eq!(arguments.list()[..2], [hlsl::Argument::Table(8), hlsl::Argument::Unused]);";
    assert_root(&Package::new("", &[("a.hlsl", &source)]), "a::main::root", "1_1", written, host);
    let metadata = pipeline("a", "\"a\"", "root-constants = [\"Push\"]");
    assert_says(&Package::errors(&metadata, &[("a.hlsl", &source)]), &["nothing to choose"]);
}

#[test]
fn pipelines_share_a_signature() {
    let header = "cbuffer Frame : register(b0) { int at; };";
    let shader = |register| {
        format!(
            "#include \"frame.hlsli\"
             RWBuffer<int> {register}_buffer : register({register});
             [numthreads(1, 1, 1)] void main() {{ {register}_buffer[at] = 1; }}"
        )
    };
    let metadata = pipeline("first", "\"a\"", "root-constants = [\"Frame\"]")
        + &pipeline("second", "\"b\"", "share-root-signature = \"first\"");
    let (a, b) = (shader("u0"), shader("u3"));
    assert_root(
        &Package::new(&metadata, &[("frame.hlsli", header), ("a.hlsl", &a), ("b.hlsl", &b)]),
        "pipelines::second::root",
        "1_0",
        "RootConstants(b0, num32BitConstants = 1), DescriptorTable(UAV(u0, offset = 0), UAV(u3, offset = 1))",
        "assert!(std::ptr::eq(root::SIGNATURE, pipelines::first::root::SIGNATURE));",
    );
}

#[test]
fn stages_from_two_files_may_use_one_register_for_different_things() {
    let vertex = "Buffer<float4> places; float4 VSMain() : SV_Position { return places[0]; }";
    let pixel = "Texture2D image; float4 PSMain() : SV_Target { return image.Load(0); }";
    assert_root(
        &Package::new(&pipeline("p", "\"v\", \"f\"", ""), &[("v.hlsl", vertex), ("f.hlsl", pixel)]),
        "pipelines::p::root",
        "1_0",
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT),
         DescriptorTable(SRV(t0, offset = 0), visibility = SHADER_VISIBILITY_VERTEX),
         DescriptorTable(SRV(t0, offset = 0), visibility = SHADER_VISIBILITY_PIXEL)",
        "assert_eq!([root::PLACES.parameter, root::IMAGE.parameter], [0, 1]);",
    );
}

#[test]
fn more_than_64_dwords_is_an_error() {
    let source = |attribute: &str, rows: u32| {
        format!(
            "cbuffer Big {{ float4 rows[{rows}]; }};
             {attribute} [numthreads(1, 1, 1)] void main() {{ if (rows[0].x) GroupMemoryBarrier(); }}"
        )
    };
    let metadata = pipeline("p", "\"a\"", "root-constants = [\"Big\"]");
    Package::new(&metadata, &[("a.hlsl", &source("", 16))]);
    let errors = Package::errors(&metadata, &[("a.hlsl", &source("", 17))]);
    assert_says(&errors, &["takes 68 DWORDs; the limit is 64", "Cargo.toml:7"]);
    let written = "[RootSignature(\"RootConstants(b0, num32BitConstants = 63), UAV(u0)\")]";
    assert_says(
        &Package::errors("", &[("a.hlsl", &source(written, 1))]),
        &["takes 65", "a.hlsl:2"],
    );
}

#[test]
fn a_wrong_choice_is_an_error_at_its_line() {
    for (keys, message) in [
        ("root-constants = [\"Objekt\"]", "did you mean 'Object'?"),
        ("root-constants = [\"albedo\"]", "'albedo' is not a constant buffer"),
        ("root-descriptors = [\"albedo\"]", "'albedo' cannot be a root descriptor"),
        ("tables = { a = [\"albedo\"], b = [\"albedo\"] }", "'albedo' is bound in two ways"),
        ("static-samplers = { sharp = \"filtr = 1\" }", "did you mean 'filter'?"),
        ("static-samplers = { sharp = \"minLOD = 0), CBV(b9\" }", "cannot hold parentheses"),
        ("share-root-signature = \"solids\"", "there is no pipeline 'solids'"),
        ("vertex-inputs = { COLOUR = { slot = 1 } }", "has no input 'COLOUR'"),
        ("vertex-inputs = { BONE = { format = \"R8_UNORM\" } }", "does not fit the type"),
        ("vertex-inputs = { BONE = { slot = 0, instance-step = 1 } }", "share slot 0"),
    ] {
        let errors = Package::errors(&mesh_pipeline(keys), &[("mesh.hlsl", MESH)]);
        assert_says(&errors, &[message, "Cargo.toml:9"]);
    }
    let errors = Package::errors(&pipeline("p", "\"mesh::PSMain\"", ""), &[("mesh.hlsl", MESH)]);
    assert_says(&errors, &["the stages of 'p' (pixel) cannot run together"]);
}
