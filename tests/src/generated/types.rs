//! Structs, enums and constants.

use super::package::{Package, assert_says};

const MAIN: &str = "RWByteAddressBuffer result; [numthreads(1, 1, 1)] void main()";

#[test]
fn fields_lie_where_the_shader_reads_them() {
    let source = format!(
        "struct Base {{ float a; }};
         struct Derived : Base {{ float2 b; }};
         cbuffer Rows {{ float3 first; int middle[3]; float3 last; bool flag; float3x2 m; Derived d; }};
         cbuffer Placed {{ float late : packoffset(c2.y); float4 early : packoffset(c0); }};
         float loose; float3 after;
         {MAIN} {{ result.Store(0, first.x + late + loose); }}"
    );
    Package::new("", &[("a.hlsl", &source)]).run(
        "use std::mem::offset_of;
         assert_eq!([offset_of!(a::Rows, middle), offset_of!(a::Rows, last)], [16, 52]);
         assert_eq!([offset_of!(a::Rows, flag), offset_of!(a::Rows, m)], [64, 80]);
         assert_eq!([offset_of!(a::Placed, late), offset_of!(a::Globals, after)], [36, 4]);
         let mut rows = a::RowsInit {
             first: [1.0; 3],
             middle: [7, 8, 9],
             last: [2.0; 3],
             flag: true,
             m: hlsl::ColumnMajor::from_rows([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]),
             d: a::DerivedInit { base: a::BaseInit { a: 0.5 }.build(), b: [0.0; 2] }.build(),
         }
         .build();
         rows.middle[2] += 1;
         let word = |at: usize| hlsl::read::<u32>(&rows.as_bytes()[at..]).unwrap();
         assert_eq!([word(16), word(32), word(48), word(64)], [7, 8, 10, 1]);
         assert_eq!(rows.m.0.to_array(), [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]]);
         assert_eq!(hlsl::read(rows.as_bytes()), Some(rows));",
    );
}

#[test]
fn a_struct_of_a_header_is_one_type() {
    let header = "struct Light { float3 color; float range; };
                  enum class Kind : uint { Point = 3, Spot };
                  static const uint MAX_LIGHTS = 4 * 4;";
    let shader = format!(
        "#include \"lights.hlsli\"
         StructuredBuffer<Light> lights; {MAIN} {{ result.Store(0, lights[0].range); }}"
    );
    Package::new("", &[("lights.hlsli", header), ("a.hlsl", &shader), ("b.hlsl", &shader)]).run(
        "let light: a::Light = b::Light::default();
         let _: shared::lights::Light = light;
         assert_eq!((shared::lights::MAX_LIGHTS, shared::lights::Kind::SPOT.0), (16, 4));",
    );
}

#[test]
fn what_shaders_disagree_on_is_in_each_ones_module() {
    let header = "struct Batch { float4 rows[N]; }; static const uint COUNT = N;";
    let shader = |count| {
        format!("#define N {count}\n#include \"h.hlsli\"\nConstantBuffer<Batch> batch; {MAIN} {{}}")
    };
    let (two, three) = (shader(2), shader(3));
    let files = [("h.hlsli", header), ("a.hlsl", &two), ("b.hlsl", &three), ("c.hlsl", &two)];
    Package::new("", &files).run(
        "assert_eq!([a::COUNT, b::COUNT, c::COUNT], [2, 3, 2]);
         let _: a::Batch = c::Batch::default();
         assert_eq!(size_of::<b::Batch>(), 48);",
    );
}

#[test]
fn a_struct_under_both_layouts_has_a_name_for_each() {
    let host = "let _ = a::PairConstantInit { x: [0.0; 2], y: [0.0; 3] }.build();
                print!(\"{} {}\", size_of::<a::PairConstant>(), size_of::<a::PairStructured>());";
    for (fields, sizes) in [("float2 x; float3 y;", "28 20"), ("float3 y; float2 x;", "24 20")] {
        let source = format!(
            "struct Pair {{ {fields} }}; ConstantBuffer<Pair> one; StructuredBuffer<Pair> many;
             {MAIN} {{ result.Store(0, one.x.x + many[0].y.x); }}"
        );
        assert_eq!(Package::new("", &[("a.hlsl", &source)]).run(host), sizes);
    }
}

#[test]
fn types_behind_heaps_and_byte_addresses_are_generated() {
    let source = format!(
        "struct Material {{ float2 a; float3 b; }};
         struct Record {{ uint a; float b[2]; }};
         struct Private {{ float x; }};
         ByteAddressBuffer raw;
         {MAIN} {{
             ConstantBuffer<Material> material = ResourceDescriptorHeap[0];
             Private own = {{ material.b.x }};
             result.Store(0, own.x + raw.Load<Record>(0).a);
         }}"
    );
    let package = Package::new("", &[("a.hlsl", &source)]);
    package.run("assert_eq!([size_of::<a::Material>(), size_of::<a::Record>()], [28, 12]);");
    assert!(!package.rust().contains("Private"));
}

#[test]
fn constants_have_their_values() {
    let source = format!(
        "struct Range {{ float low; bool open; }};
         enum {{ LOOSE = -2 }};
         namespace tuning {{ static const float GAIN = 1.0 / 3; }}
         static const float PI = 3.14159265, HUGE = 1.#INF;
         static const int3 STEP = int3(1, -2, 3) * 2;
         static const uint64_t BIG = 1ull << 63;
         static const float2x3 M = {{ 1, 2, 3, 4, 5, 6 }};
         static const Range RANGES[2] = {{ {{ 0.5, true }}, {{ -1, false }} }};
         static const bool ON = true;
         {MAIN} {{}}"
    );
    Package::new("", &[("a.hlsl", &source)]).run(
        "assert_eq!([a::PI, a::HUGE, a::TUNING_GAIN], [3.14159265, f32::INFINITY, 1.0 / 3.0]);
         assert_eq!((a::STEP, a::BIG, a::ON, a::LOOSE), ([2, -4, 6], 1 << 63, true, -2));
         assert_eq!(a::M.0, [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);
         assert_eq!(a::RANGES.map(|x| (x.low, x.open.get())), [(0.5, true), (-1.0, false)]);",
    );
}

#[test]
fn bit_fields_keep_their_neighbours_and_their_sign() {
    let source = format!(
        "enum Mode : uint {{ Off, On, Auto }};
         struct Flags {{ uint low : 3; int delta : 5; Mode mode : 2; uint whole : 32; }};
         StructuredBuffer<Flags> flags; {MAIN} {{ result.Store(0, flags[0].low); }}"
    );
    Package::new("", &[("a.hlsl", &source)]).run(
        "let mut flags = a::FlagsInit { low: 5, delta: -3, mode: a::Mode::AUTO, whole: !0 }.build();
         flags.set_low(0xfa);
         assert_eq!((flags.low(), flags.delta(), flags.mode()), (2, -3, a::Mode::AUTO));
         assert_eq!(hlsl::read(flags.as_bytes()), Some([0b10_11101_010, u32::MAX]));",
    );
}

#[test]
fn unusual_declarations_compile() {
    let source = format!(
        "template <typename T, int N> struct List {{ T items[N]; }};
         struct Nothing {{}};
         struct Material {{ Texture2D map; float4 tint; }};
         struct Outer {{ struct {{ float a; }} inner; Nothing nothing; bool2x2 flags; }};
         namespace units {{ struct Length {{ double metres; float error; }}; }}
         cbuffer Twice {{ List<units::Length, 2> lengths; Outer outer; }};
         cbuffer Twice {{ float1x1 second; }};
         cbuffer Hollow {{}};
         tbuffer Table {{ float4 rows[3]; }};
         Material material;
         StructuredBuffer<Nothing> nothings;
         ConsumeStructuredBuffer<RayDesc> rays;
         {MAIN} {{ result.Store(0, second + rows[1].x + material.tint.x + rays.Consume().TMin); }}"
    );
    Package::new("", &[("a.hlsl", &source)]).run(
        "assert_eq!([size_of::<a::UnitsLength>(), size_of::<a::ListUnitsLength2>()], [12, 28]);
         assert_eq!([size_of::<a::Globals>(), size_of::<a::Table>(), size_of::<a::RayDesc>()], [16, 48, 32]);",
    );
}

#[test]
fn every_half_survives_the_trip_through_f32() {
    Package::new("", &[("a.hlsl", &format!("{MAIN} {{}}"))]).run(
        "use hlsl::Half;
         for bits in (0..0x7c00).flat_map(|bits| [bits, bits | 0x8000]) {
             let (value, next) = (Half(bits).get(), Half(bits + 1).get());
             assert_eq!(Half::new(value), Half(bits));
             assert_eq!(Half::new((value + next) / 2.0), Half((bits + 1) & !1));
         }
         assert_eq!([Half(0x3c00).get(), Half(1).get()], [1.0, 0.5_f32.powi(24)]);
         assert_eq!([Half::new(65519.0), Half::new(65520.0)], [Half(0x7bff), Half(0x7c00)]);
         assert!(Half::new(f32::NAN).get().is_nan());",
    );
}

#[test]
fn a_host_survives_reordering_but_not_a_new_or_retyped_parameter() {
    let package = |members: &str, resources: &str| {
        let source = format!(
            "cbuffer Params {{ {members} }}; {resources}
             [numthreads(8, 1, 1)] void main() {{ target[0] = scale * tint.x * source.Load(0).x; }}"
        );
        Package::new("", &[("a.hlsl", &source)])
    };
    let host = "use a::main::root;
        use hlsl::view::{RwStructuredBuffer, Texture2D};
        let _ = a::ParamsInit { scale: 1.0, tint: [0.0; 4] }.build();
        let table = root::Resources { source: Texture2D('s'), target: RwStructuredBuffer('t') };
        let _ = root::Arguments { params: hlsl::Address::new(0), resources: hlsl::Descriptor(0) };
        for (slot, name) in table.slots() { print!(\"{name}{} \", slot.binding.register); }";
    let (members, resources) =
        ("float scale; float4 tint;", "Texture2D source; RWStructuredBuffer<float> target;");
    assert_eq!(package(members, resources).run(host), "s0 t0 ");
    let reordered = "RWBuffer<int> spare; RWStructuredBuffer<float> target; Texture2D source;";
    assert_eq!(package("float4 tint; float scale;", reordered).run(host), "s0 t1 ");

    let refusal = |members, resources| package(members, resources).refusal(host);
    assert_says(&refusal("float scale; float4 tint; float bias;", resources), &["`bias`"]);
    assert_says(&refusal("uint scale; float4 tint;", resources), &["expected `u32`"]);
    assert_says(&refusal(members, &resources.replace("2D", "3D")), &["expected `Texture3D"]);
}
