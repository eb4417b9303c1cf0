//! Prints what a Direct3D 12 program would take from the generated module.

use shaders::{blur, present};

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/hlsl.rs"));
}

fn main() {
    for variant in blur::Variant::all() {
        let shader = blur::cs_main(variant);
        let (size, groups) = (shader.dxil().len(), shader.groups([1920, 1080, 1]));
        println!("blur, {variant:?}: {size} bytes of DXIL, dispatch {groups:?}");
    }
    let params = blur::ParamsInit { direction: [1, 0], threshold: 0.8 }.build();
    println!("its constants: {:02x?}", params.as_bytes());

    let root_signature = present::graphics::root::SIGNATURE;
    println!("present: a root signature of {} bytes", root_signature.len());
    println!("scene is at t{}", present::bindings::SCENE.register);
    println!("glow is at t{}", present::bindings::GLOW.register);
}
