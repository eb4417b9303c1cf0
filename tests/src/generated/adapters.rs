//! Source that is compiled against other crates.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::package::{Package, output};

const STRICT_MODULE: &str = "#[deny(warnings, clippy::pedantic)] mod shaders";

/// Its dependencies are built once, under the workspace's `target`.
fn cargo(package: &Package, arguments: &str) -> Command {
    let target = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/generated");
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(package.path()).env("CARGO_TARGET_DIR", target).args(arguments.split(' '));
    command
}

#[test]
fn glam_and_bytemuck_take_generated_types() {
    let source =
        "cbuffer Params { float4x4 a; row_major float3x3 b; float3x4 c; bool on; float2 d[2]; };
        RWBuffer<float> result; [numthreads(1, 1, 1)] void main() { result[0] = on; }";
    let metadata = r#"adapters = ["glam", "bytemuck"]
        [dependencies]
        bytemuck = "1"
        glam = "0.30""#;
    let package = Package::unlinted(metadata, &[("a.hlsl", source)]);
    let main = "mod shaders { include!(\"../out/hlsl.rs\"); }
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
         }";
    package.write("src/main.rs", &main.replace("mod shaders", STRICT_MODULE));
    for command in ["clippy", "run"] {
        output(&mut cargo(&package, command)).unwrap_or_else(|errors| panic!("{errors}"));
    }
}

/// Elsewhere than on Windows, the `windows` crate can be type-checked without its `std` feature and
/// with these imports, which name no library.
const IMPORTS: &str = "#[macro_export] macro_rules! link {
    ($library:literal $abi:literal $($symbol:literal)? fn $($function:tt)*) => {
        unsafe extern $abi { pub fn $($function)*; }
    };
}";

#[test]
fn the_direct3d_template_is_clean_against_the_windows_crate() {
    let template = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cargo-hlsl/templates/d3d12");
    let read = |name: &str| fs::read_to_string(template.join(name)).unwrap();
    let entries = ["src", "shaders"].into_iter().flat_map(|folder| {
        let names = fs::read_dir(template.join(folder)).unwrap().map(|it| it.unwrap().file_name());
        names.map(move |name| format!("{folder}/{}", name.display()))
    });
    let files: Vec<_> = entries.map(|name| (read(&name), name)).collect();
    let files: Vec<_> = files.iter().map(|(text, name)| (&**name, &**text)).collect();

    let manifest = read("Cargo.toml.in");
    let between = |start, end| manifest.split(start).nth(1).unwrap().split(end).next().unwrap();
    let metadata = format!(
        "{}\n[dependencies.windows]\ndefault-features = false{}\n\
         [patch.crates-io]\nwindows-link.path = \"link\"",
        between("[package.metadata.hlsl]", "{{profile}}"),
        between("dependencies.windows]", "[build-dependencies]"),
    );
    let package = Package::new(&metadata, &files);
    let link = "package = { name = \"windows-link\", version = \"0.101.99\", edition = \"2024\" }";
    package.write("link/Cargo.toml", link);
    package.write("link/src/lib.rs", IMPORTS);
    package.write("src/main.rs", &read("src/main.rs").replace("mod shaders", STRICT_MODULE));
    let mut clippy = cargo(&package, "clippy --all-targets --target host-tuple -- -Dwarnings");
    clippy.env("RUSTFLAGS", "--cfg windows -Aexplicit_builtin_cfgs_in_flags");
    output(clippy.env("OUT_DIR", package.path().join("out"))).unwrap_or_else(|it| panic!("{it}"));
}
