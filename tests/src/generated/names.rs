//! Names that Rust would not take as they are.

use super::package::{Package, assert_says};

const EMPTY: &str = "[numthreads(1, 1, 1)] void main() {}";

#[test]
fn keywords_and_colliding_names_work() {
    let source = "struct Self { float type; float self; float fooBar; float foo_bar; float _padding_4; };
        struct Option { float a; float4 build; };
        struct OptionInit { uint as_bytes : 4; uint set_x : 4; uint x : 4; };
        enum Result { Ok, OK, None };
        cbuffer Default { Self crate; Option u32; OptionInit fn; Result match; };
        RWBuffer<float> loop, myData, my_data, Some;
        static const int variant = 1, MAIN = 2;
        [numthreads(1, 1, 1)] void main() { loop[0] = myData[0] + my_data[0] + Some[0] + crate.type; }
        [numthreads(2, 1, 1)] void Main() {}
        [numthreads(3, 1, 1)] void bindings() {}
        [numthreads(4, 1, 1)] void impl() {}";
    Package::new("", &[("mod.hlsl", source)]).run(
        "let _ = mod_::SelfInit { type_: 0.0, self_: 0.0, fooBar: 0.0, foo_bar: 0.0, padding_4: 0.0 };
         assert_eq!([mod_::bindings::myData.register, mod_::bindings::my_data.register], [1, 2]);
         assert_eq!([mod_::Result::Ok.0, mod_::Result::OK.0], [0, 1]);
         assert_eq!(mod_::IMPL.thread_group_size[0], 4);",
    );
}

#[test]
fn any_file_name_gives_a_module() {
    let names = ["2d-blur", "a/sky", "b/sky", "Größe 2", "hlsl", "shared", "self", "core", "日本"];
    let paths = names.map(|name| format!("{name}.hlsl"));
    Package::new("", &paths.each_ref().map(|path| (&**path, EMPTY))).run(
        "let _ = [_2d_blur::MAIN, a_sky::MAIN, b_sky::MAIN, gruf6udfe_2::MAIN, self_::MAIN];
         let _ = [hlsl_hlsl::MAIN, shared_hlsl::MAIN, shaders::core::MAIN];",
    );
}

#[test]
fn two_shaders_with_one_name_are_an_error_that_shows_both() {
    let metadata = "shader = [{ path = \"a.hlsl\", name = \"MyBlur\" }, \
                    { path = \"b.hlsl\", name = \"my-blur\" }]";
    let errors = Package::errors(metadata, &[("a.hlsl", EMPTY), ("b.hlsl", EMPTY)]);
    assert_says(&errors, &["the module name 'my_blur' is taken", "a.hlsl", "b.hlsl"]);
}

#[test]
fn text_never_becomes_code() {
    let file = "x\ncompile_error!(\"file\"); \"`{}*\u{202e}\r.hlsl";
    let source = "#line 1 \"y\\ncompile_error!(\\\"line\\\"); */ [x] <b> {\"
        struct Named { float a; };
        StructuredBuffer<Named> named; SamplerState s; RWBuffer<float> sink; Texture2D t;
        static const float K = 1;
        [numthreads(1, 1, 1)] void main() { sink[0] = named[0].a + t.SampleLevel(s, 0, 0).x; }";
    let metadata = r#"
        hot-reload = true
        [[package.metadata.hlsl.shader]]
        path = "b.hlsl"
        variants = { MODE = ["\"); compile_error!(\"value", "{ */ `x`"] }
        [[package.metadata.hlsl.pipeline]]
        name = "p\ncompile_error!(\"pipeline\"); {"
        entries = ["b"]
        tables = { "t\ncompile_error!(\"table\"); [" = ["named"] }"#;
    let package = Package::new(metadata, &[(file, source), ("b.hlsl", source)]);
    assert_says(&package.rust(), &[r#"x\ncompile_error!(\"file\")"#, r"p\ncompile_error"]);
}
