//! Typed keys.

use super::package::{Package, assert_says};

const SOURCE: &str = "#define LOW 1
    #define HIGH 2
    cbuffer Params {
        float scale;
    #if SKINNED
        float4x4 bone;
    #endif
    };
    #if SKINNED
    Buffer<float> weights;
    #endif
    Buffer<float> always;
    RWBuffer<float> result;
    static const uint TAPS = QUALITY * 4;
    [numthreads(TAPS, 1, 1)] void main() {
        result[0] = scale * always[0];
    #if SKINNED
        result[1] = weights[0] * bone[0][0];
    #endif
    }";

fn package(more: &str) -> Package {
    let metadata = format!(
        "[[package.metadata.hlsl.shader]]
         path = \"a.hlsl\"
         variants = {{ SKINNED = [false, true], QUALITY = [\"LOW\", \"HIGH\"], IGNORED = [-1, 0, 5] }}
         {more}"
    );
    Package::new(&metadata, &[("a.hlsl", SOURCE)])
}

#[test]
fn a_key_picks_its_variant_and_equal_ones_are_stored_once() {
    let package = package("");
    package.run(
        "use a::{Ignored, Quality, Variant};
         let first = Variant { skinned: false, quality: Quality::Low, ignored: Ignored::Minus1 };
         assert_eq!(Variant::default(), first);
         assert!(Variant::all().map(Variant::index).eq(0..12));
         let high = Variant { quality: Quality::High, ..first };
         assert_eq!([first, high].map(|key| a::main(key).thread_group_size[0]), [4, 8]);
         assert_eq!([first, high].map(a::taps), [4, 8]);
         let dxil = |key| a::main(key).dxil();
         assert_ne!(dxil(first), dxil(Variant { skinned: true, ..first }));
         assert!(std::ptr::eq(dxil(high), dxil(Variant { ignored: Ignored::V5, ..high })));
         assert_ne!(a::bindings::WEIGHTS.register, a::bindings::ALWAYS.register);
         assert_eq!([size_of::<a::Params>(), size_of::<a::ParamsSkinned>()], [4, 80]);",
    );
    assert_eq!(package.containers().len(), 4);
}

#[test]
fn an_excluded_key_has_no_shader() {
    let package = package("exclude-variants = [{ SKINNED = true, QUALITY = \"LOW\" }]");
    package.run(
        "use a::Variant;
         assert_eq!(Variant::all().count(), 9);
         assert!(Variant::all().all(|key| a::main(key).is_some()));
         assert!(a::main(Variant { skinned: true, ..Variant::DEFAULT }).is_none());",
    );
    assert_eq!(package.containers().len(), 3);
}

#[test]
fn one_variant_that_does_not_link_is_an_error() {
    let source = "struct Out { float4 at : SV_Position; };
        Out VSMain() { return (Out)0; }
        float4 PSMain(Out given
        #if FOG
            , float fog : FOG_DEPTH
        #endif
        ) : SV_Target { return 1; }";
    let metadata = "shader = [{ path = \"a.hlsl\", variants = { FOG = [false, true] } }]";
    let errors = Package::errors(metadata, &[("a.hlsl", source)]);
    assert_says(&errors, &["reads FOG_DEPTH0", "in the variant with fog", "a.hlsl:5"]);
}
