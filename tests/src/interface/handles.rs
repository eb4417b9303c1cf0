//! What a resource is lives on its handle: built-in types, and users' own.

use super::{IDLE, assert_complaints, build, generated, inspection, project, project_registers};
use crate::support::{assert_rejected, assert_same_interface};

/// The `Handle` column that `inspect` shows for the one resource that is declared.
fn handle(declaration: &str) -> String {
    let tables = inspection(&format!("{declaration}\n{IDLE}"), &project(), false);
    let lines: Vec<_> = tables.lines().collect();
    lines[2][lines[1].find("Handle").unwrap()..].to_owned()
}

#[test]
fn built_in_types_are_sets_of_attributes() {
    for (ty, attributes) in [
        ("Buffer<int>", "SRV contained(int)"),
        ("RasterizerOrderedBuffer<float>", "UAV contained(float) rov"),
        ("ByteAddressBuffer", "SRV raw"),
        ("StructuredBuffer<int2>", "SRV contained(int2) raw"),
        ("RWStructuredBuffer<int>", "UAV contained(int) counter(optional) raw"),
        ("AppendStructuredBuffer<int>", "UAV contained(int) counter(append) raw"),
        ("Texture1D", "SRV contained(float4) dimension(1D)"),
        ("RWTexture2DArray<uint>", "UAV arrayed contained(uint) dimension(2D)"),
        ("Texture3D<float>", "SRV contained(float) dimension(3D)"),
        ("TextureCubeArray<float>", "SRV arrayed contained(float) dimension(Cube)"),
        ("Texture2DMS<float, 4>", "SRV contained(float) dimension(2D) multisampled"),
        ("FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP>", "UAV dimension(2D) feedback"),
        ("SamplerComparisonState", "Sampler comparison"),
        ("RaytracingAccelerationStructure", "SRV acceleration_structure"),
    ] {
        assert_eq!(handle(&format!("{ty} a;")), attributes, "{ty}");
    }
}

#[test]
fn a_users_handle_is_bound_like_a_built_in() {
    let declarations = "struct Ordered {
            __hlsl_resource_t [[hlsl::resource_class(UAV)]] [[hlsl::is_rov]] [[hlsl::raw_buffer]]
                [[hlsl::contained_type(int2)]] handle;
        };";
    assert_eq!(
        handle(&format!("{declarations} Ordered a;")),
        "UAV contained(int2) counter(optional) raw rov"
    );
    let source =
        format!("{declarations} Ordered a : register(u2, space1), b[3]; RWBuffer<int> c;\n{IDLE}");
    assert_eq!(project_registers(&source), "a=u2,space1 b=u0[3] c=u3");
    assert_complaints(&[(
        &format!("{declarations} Ordered a : register(t0);"),
        &["error at t0: binding type 't' only applies to SRV resources"],
    )]);
}

#[test]
fn a_users_resource_may_have_a_counter_handle_and_methods() {
    const RAW: &str = "__hlsl_resource_t [[hlsl::resource_class(UAV)]] [[hlsl::raw_buffer]] [[hlsl::contained_type(int)]]";
    let declarations = format!(
        "struct Counted {{ {RAW} items; {RAW} [[hlsl::is_counter]] counter; }};
        struct [[hlsl::texture_dimension(3)]] Volume {{ {SRV} texels; int depth() {{ return 8; }} }};"
    );
    assert_eq!(
        handle(&format!("{declarations} Volume volume;")),
        "SRV contained(float) dimension(3D)"
    );
    let variables = "Counted a : register(u0), b; Volume c : register(t2, space1);";
    let source = format!("{declarations} {variables}\n{IDLE}");
    assert_eq!(project_registers(&source), "a=u0 b=u1 c=t2,space1");
    assert_complaints(&[(
        &format!("{declarations} Volume a : register(u0);"),
        &["error at u0: binding type 'u' only applies to UAV resources"],
    )]);
}

#[test]
fn handle_attributes_are_checked() {
    assert_complaints(&[
        (
            "struct S { __hlsl_resource_t [[hlsl::is_rov]] h; };",
            &[
                "error at __hlsl_resource_t: HLSL resource needs to have [[hlsl::resource_class()]] attribute",
            ],
        ),
        (
            "struct S { int [[hlsl::resource_class(UAV)]] h; };",
            &[
                "error at resource_class: attribute 'resource_class' can be used only on HLSL intangible type '__hlsl_resource_t'",
            ],
        ),
        (
            "struct S { __hlsl_resource_t [[hlsl::resource_class(UAV)]] [[hlsl::is_rov]] [[hlsl::is_rov]] h; };",
            &["warning at is_rov: attribute 'is_rov' is already applied"],
        ),
    ]);
}

const SRV: &str = "__hlsl_resource_t [[hlsl::resource_class(SRV)]] [[hlsl::contained_type(float)]]";

#[test]
fn texture_dimension_stands_on_a_handle_or_a_struct() {
    for number in 1..=3 {
        let attribute = format!("[[hlsl::texture_dimension({number})]]");
        let expected = format!("SRV contained(float) dimension({number}D)");
        assert_eq!(handle(&format!("struct S {{ {SRV} {attribute} h; }}; S s;")), expected);
        assert_eq!(handle(&format!("struct {attribute} S {{ {SRV} h; }}; S s;")), expected);
    }
    let source =
        format!("struct S {{ {SRV} [[hlsl::dimension(Cube)]] [[hlsl::is_array]] h; }}; S s;");
    assert_eq!(handle(&source), "SRV arrayed contained(float) dimension(Cube)");
}

#[test]
fn texture_dimension_takes_one_number_from_one_to_three() {
    let complaints = |arguments| {
        let declaration =
            format!("struct [[hlsl::texture_dimension{arguments}]] S {{ {SRV} h; }};");
        super::complaints(&format!("{declaration}\n{IDLE}"), "-T cs_6_0").join("\n")
    };
    for arguments in ["", "()", "(1, 2)"] {
        let found = complaints(arguments);
        assert!(found.starts_with("error"), "{found}");
        assert!(found.ends_with(": 'texture_dimension' attribute takes one argument"), "{found}");
    }
    assert_eq!(complaints("(flat)"), "error at flat: use of undeclared identifier 'flat'");
    assert!(complaints("(4)").starts_with("warning at 4: "));
    assert!(complaints("(0)").starts_with("warning at 0: "));
}

#[test]
fn the_dimension_decides_coordinates_kinds_and_views() {
    let source = "Texture1DArray<float> a; Texture3D<float> b; TextureCubeArray<float> c;
        Texture2DMSArray<float> d; Buffer<float> e; SamplerState s;
        float4 PSMain() : SV_Target {
            return a[uint2(0, 0)] + b[uint3(0, 0, 0)] + c.Sample(s, float4(1, 0, 0, 0))
                + d.Load(int3(0, 0, 0), 0) + e[0];
        }";
    assert_same_interface(source, "-T ps_6_0 -E PSMain");
    let rust = generated(&build(source, &project()).unwrap());
    for (name, dimension) in [
        ("a", "Texture1DArray"),
        ("b", "Texture3D"),
        ("c", "TextureCubeArray"),
        ("d", "Texture2DMsArray"),
        ("e", "TypedBuffer"),
    ] {
        let constant = rust.split_once(&format!("name: \"{name}\"")).unwrap().1;
        let constant = constant.split_once('}').unwrap().0;
        assert!(constant.contains(&format!("hlsl::Dimension::{dimension},")), "{constant}");
    }
    let too_short = source.replace("b[uint3(0, 0, 0)]", "b[uint2(0, 0)]");
    assert_rejected(&too_short, "-T ps_6_0 -E PSMain", "uint3");
}

#[test]
fn only_pixel_shaders_have_rasterizer_order() {
    let source = "RasterizerOrderedBuffer<int> a; // error
        [numthreads(1, 1, 1)] void main() { a[0] = 1; }";
    assert_rejected(
        source,
        "-T cs_6_0",
        "only pixel shaders can use a rasterizer-ordered resource",
    );
}
