//! Source that is compiled against other crates.

use std::path::Path;
use std::process::Command;

use super::package::{Package, output};

/// Its dependencies are built once, under the workspace's `target`.
fn cargo(package: &Package, arguments: &str) -> Command {
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/generated");
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(package.path()).env("CARGO_TARGET_DIR", target).args(arguments.split(' '));
    command
}

#[test]
fn glam_and_bytemuck_take_generated_types() {
    let source = "cbuffer Params { float4x4 a; row_major float3x3 b; float3x4 c; bool on; float2 d[2]; };
        RWBuffer<float> result; [numthreads(1, 1, 1)] void main() { result[0] = on; }";
    let metadata = r#"adapters = ["glam", "bytemuck"]
        [dependencies]
        bytemuck = "1"
        glam = "0.30""#;
    let package = Package::unlinted(metadata, &[("a.hlsl", source)]);
    package.write(
        "src/main.rs",
        "#[deny(warnings, clippy::pedantic)]
         mod shaders { include!(\"../out/hlsl.rs\"); }
         use glam::{Affine3A, Mat3, Mat4, Vec2, vec3};
         fn main() {
             let params = shaders::a::ParamsInit {
                 a: Mat4::from_translation(vec3(1.0, 2.0, 3.0)).into(),
                 b: Mat3::from_translation(Vec2::new(4.0, 5.0)).into(),
                 c: Affine3A::from_translation(vec3(6.0, 7.0, 8.0)).into(),
                 on: true,
                 d: [Vec2::ONE.into(); 2],
             }
             .build();
             assert_eq!(params.a.0[3], [1.0, 2.0, 3.0, 1.0]);
             assert_eq!(params.b.0[0], [1.0, 0.0, 4.0]);
             assert_eq!(params.c.0[3], [6.0, 7.0, 8.0]);
             assert_eq!(bytemuck::bytes_of(&params), params.as_bytes());
         }",
    );
    output(&mut cargo(&package, "run")).unwrap_or_else(|errors| panic!("{errors}"));
}
