//! The judge itself must tell good from bad.

use dxc_harness::{Interface, compile, parts, validate};

const SOURCE: &str = "Texture2D maps[] : register(t3, space20000);
    float4 main(uint2 at : AT) : SV_Target { return maps[at.x][at]; }";

#[test]
fn the_validator_rejects_wrong_feature_flags() {
    let mut container = compile(SOURCE, &["-T", "ps_6_0"]).unwrap();
    assert_eq!(validate(&container), Ok(()));
    let at = parts(&container)["SFI0"].as_ptr() as usize - container.as_ptr() as usize;
    container[at] ^= 1;
    assert!(validate(&container).unwrap_err().contains("Feature Info"));
}

#[test]
fn the_interface_shows_bindings_and_signatures() {
    let interface = Interface::of(&compile(SOURCE, &["-T", "ps_6_0"]).unwrap());
    assert_eq!(interface.bindings, ["maps texture f32 2d t3,space20000 unbounded"]);
    assert_eq!(interface.inputs, ["AT0 stream0 row0 mask3 sv0 type1"]);
    assert_eq!(interface.resources, [[3, 20000, 3, u32::MAX]]);
}
