use super::*;
use crate::types::ResourceKind;

const SPAN: Span = Span { first: 0, last: 0 };

fn global(text: &str) -> Result<RootSignature, Box<Diagnostic>> {
    parse(text, Some(SPAN), Version::V1_1, Scope::Global)
}

#[test]
fn errors_point_at_their_cause() {
    for (text, cause, message) in [
        ("CBV(b0) SRV(t0)", "SRV", "expected ',', found 'SRV'"),
        ("CBV(b0", "b0", "expected ',' or ')' after this"),
        ("CBV(t0)", "t0", "expected a 'b' register for 'CBV', found 't0'"),
        ("SRV(t4294967296)", "t4294967296", "expected a 32-bit register number"),
        ("UAV(space = 1)", "UAV(space = 1)", "'UAV' needs a register, like u0"),
        ("CBV(b0, space = 1, SPACE = 2)", "SPACE", "space is given more than once"),
        ("CBV(b0, space = é)", "é", "expected an integer, found 'é'"),
        ("RootConstants(b1)", "RootConstants(b1)", "needs 'num32BitConstants'"),
        ("RootFlags(0), RootFlags(0)", "RootFlags", "RootFlags is given more than once"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE)", "LOCAL_ROOT_SIGNATURE", "a global root signature"),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "Sampler(s0)", "both samplers and other"),
        ("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "UAV(u0)", "an 'offset'"),
        (
            "SRV(t3), DescriptorTable(SRV(t2, numDescriptors=2))",
            "SRV(t2, numDescriptors=2)",
            "'SRV(t3)'",
        ),
        ("StaticSampler(s0, minLOD = nan)", "nan", "expected a number that fits a float"),
        ("StaticSampler(s0, mipLODBias = 16)", "StaticSampler(s0, mipLODBias = 16)", "15.99"),
    ] {
        let error = global(text).unwrap_err();
        let at = error.within_string.clone().unwrap();
        assert_eq!(&text[at.start as usize..at.end as usize], cause, "{text}");
        assert!(error.message.contains(message), "{text}: {}", error.message);
    }
}

#[test]
fn a_misspelt_word_gets_a_suggestion() {
    let error = global("StaticSampler(s0, filter = FILTER_ANISOTROPC)").unwrap_err();
    assert_eq!(error.helps, ["did you mean 'FILTER_ANISOTROPIC'?"]);
}

#[test]
fn version_1_0_has_no_descriptor_flags() {
    let error = parse("CBV(b0, flags = 0)", None, Version::V1_0, Scope::Global).unwrap_err();
    assert_eq!(error.message, "root signature: 'flags' needs root signature version 1.1");
}

#[test]
fn a_resource_is_found_at_its_offset_for_each_stage() {
    let signature = global(
        "RootConstants(b0, num32BitConstants = 5), SRV(t4, visibility = SHADER_VISIBILITY_VERTEX),
         DescriptorTable(UAV(u0, numDescriptors = 2), SRV(t3, numDescriptors = 4),
                         visibility = SHADER_VISIBILITY_PIXEL)",
    )
    .unwrap();
    let buffer = ResourceUse {
        name: "lights",
        span: None,
        class: ResourceClass::Srv,
        kind: ResourceKind::StructuredBuffer,
        has_counter: false,
        space: 0,
        register: 4,
        count: Some(1),
    };
    assert_eq!(signature.dwords(), 8);
    assert_eq!(
        signature.locate(&buffer).collect::<Vec<_>>(),
        [
            (Visibility::Vertex, Location::Descriptor { parameter: 1 }),
            (Visibility::Pixel, Location::Table { parameter: 2, offset: 3 }),
        ]
    );
}
