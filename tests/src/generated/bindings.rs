//! Entry points, registers and ray-tracing exports.

use super::package::Package;

#[test]
fn a_binding_says_all_about_its_resource() {
    let source = "struct Particle { float3 at; float age; uint id; };
        struct Maps { Texture2D albedo; Texture2DArray layers[2]; };
        StructuredBuffer<Particle> particles : register(t3, space1);
        Maps maps : register(t4);
        TextureCube skies[] : register(t0, space2);
        AppendStructuredBuffer<uint> visible;
        SamplerState spare;
        float4 VSMain(uint id : SV_VertexID) : SV_Position { return particles[id].age; }
        float4 PSMain() : SV_Target {
            visible.Append(particles[0].id);
            return maps.albedo.Load(0) + maps.layers[1].Load(0);
        }";
    Package::new("", &[("a.hlsl", source)]).run(
        "use a::bindings::*;
         use hlsl::{Binding, Class, Dimension, Stages};
         assert_eq!(PARTICLES, Binding {
             name: \"particles\",
             class: Class::Srv,
             register: 3,
             space: 1,
             count: 1,
             dimension: Dimension::StructuredBuffer,
             stride: 20,
             counter: false,
             stages: Stages::VERTEX.union(Stages::PIXEL),
         });
         assert_eq!((MAPS_ALBEDO.register, MAPS_LAYERS.register, MAPS_LAYERS.count), (4, 5, 2));
         assert_eq!(MAPS_LAYERS.dimension, Dimension::Texture2DArray);
         assert_eq!((SKIES.count, SKIES.stages), (u32::MAX, Stages::NONE));
         assert_eq!((VISIBLE.class, VISIBLE.counter, VISIBLE.stages), (Class::Uav, true, Stages::PIXEL));
         assert_eq!((SPARE.class, SPARE.register), (Class::Sampler, 0));",
    );
}

#[test]
fn entry_points_that_disagree_have_their_own_registers() {
    let source = "RWBuffer<int> first, second;
        [numthreads(1, 1, 1)] void Both() { first[0] = second[0]; }
        [numthreads(1, 1, 1)] void One() { second[0] = 1; }";
    Package::new("unused-bindings = \"strip\"", &[("a.hlsl", source)])
        .run("assert_eq!([a::both::bindings::SECOND, a::one::bindings::SECOND].map(|x| x.register), [1, 0]);");
}

#[test]
fn a_dispatch_rounds_up() {
    let source = "[numthreads(8, 4, 1)] void CSMain() {}";
    Package::new("", &[("a.hlsl", source)]).run(
        "assert_eq!(a::CS_MAIN.thread_group_size, [8, 4, 1]);
         assert_eq!(a::CS_MAIN.groups([17, 8, 3]), [3, 2, 3]);
         assert_eq!(a::CS_MAIN.groups([0, u32::MAX, 1]), [0, 1 << 30, 1]);
         assert!(a::CS_MAIN.dxil().starts_with(b\"DXBC\"));",
    );
}

#[test]
fn a_library_names_its_exports_and_sizes_its_payloads() {
    let source = r#"struct Payload { float3 color; float distance; uint depth; };
        struct Hit { float3 normal; };
        RaytracingAccelerationStructure scene : register(t0);
        cbuffer Material : register(b0, space1) { float3 albedo; };
        RWByteAddressBuffer log : register(u0);
        GlobalRootSignature Common = { "SRV(t0)" };
        LocalRootSignature PerHit = { "RootConstants(b0, space = 1, num32BitConstants = 3), UAV(u1), UAV(u0)" };
        TriangleHitGroup Solid = { "", "Shade" };
        [shader("raygeneration")] void Trace() {
            Payload payload = (Payload)0;
            TraceRay(scene, 0, 0xff, 0, 1, 0, (RayDesc)0, payload);
        }
        [shader("closesthit")] void Shade(inout Payload payload, Hit hit) {
            payload.color = albedo * hit.normal * log.Load(0);
        }"#;
    Package::new("", &[("rays.hlsl", source)]).run(
        r#"use rays::library::{self, exports};
           assert_eq!((library::MAX_PAYLOAD_SIZE, library::MAX_ATTRIBUTE_SIZE), (20, 12));
           assert_eq!((exports::SHADE.stage, exports::SHADE.payload_size), (hlsl::Stages::CLOSEST_HIT, 20));
           assert_eq!(String::from_utf16(exports::SOLID.wide_name).unwrap(), "Solid\0");
           assert_eq!((library::common::SCENE, library::per_hit::MATERIAL), (0, 0));
           assert_eq!(size_of::<rays::Payload>(), 20);
           let material = rays::MaterialInit { albedo: [f32::from_bits(5); 3] }.build();
           let arguments = library::per_hit::Arguments { material, log: hlsl::Address::new(7 << 32) };
           let record: [u8; 64] = arguments.record(&[0; 32]);
           assert_eq!(hlsl::read(&record[32..]), Some([5_u32, 5, 5, 0, 0, 0, 0, 7]));
           assert!(rays::LIBRARY.dxil().starts_with(b"DXBC"));"#,
    );
}

#[test]
fn the_text_is_the_same_in_any_folder_and_says_where_items_come_from() {
    let files = [("gfx/a.hlsl", "\nRWBuffer<int> sums;\n[numthreads(1, 1, 1)] void main() {}")];
    let package = Package::new("", &files);
    assert_eq!(package.rust(), Package::unlinted("", &files).rust());
    assert!(package.rust().contains("/// `RWBuffer<int> sums` at `gfx/a.hlsl:2`."));
    let included = "mod shaders { include!(\"out/hlsl.rs\"); }";
    let flags = ["--crate-type=lib", "--edition=2021", "-Dwarnings", "-Dclippy::pedantic"];
    assert_eq!(package.rustc("clippy-driver", "private.rs", included, &flags), Ok(()));
}
