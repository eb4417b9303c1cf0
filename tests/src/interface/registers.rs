//! The `register` annotation: each form that it may take, and each way to get it wrong.

use super::{IDLE, assert_complaints, compiled_registers, complaints, offsets};
use crate::support::{assert_same_interface, errors};

#[test]
fn a_slot_and_a_space_are_each_optional() {
    let source = "cbuffer Frame : register(b2, space3) { int frame; }
        tbuffer Table : register(t4) { int table; }
        Buffer<int> upper : register(T7, space1);
        Buffer<int> spaced : register(space1);
        Buffer<int> both : register(t3) : register(space4);
        RWBuffer<int> result;
        [numthreads(1, 1, 1)]
        void main() { result[0] = frame + table + upper[0] + spaced[0] + both[0]; }";
    assert_eq!(
        compiled_registers(source, "-T cs_6_0"),
        "Frame=cb2,space3 Table=t4 both=t3,space4 result=u0 spaced=t0,space1 upper=t7,space1"
    );
    assert_same_interface(source, "-T cs_6_0");
}

#[test]
fn malformed_annotations_are_errors_at_their_token() {
    assert_complaints(&[
        ("cbuffer B : register() {}", &["error at ): expected identifier"]),
        ("cbuffer B : register(bf) {}", &["error at bf: register number should be an integer"]),
        ("cbuffer B : register(x1) {}", &["error at x1: binding type 'x' is invalid"]),
        (
            "cbuffer B : register(b0, s2) {}",
            &[
                "error at s2: invalid space specifier 's2' used; expected 'space' followed by an integer, like space1",
            ],
        ),
        (
            "cbuffer B : register(b2, spaces) {}",
            &[
                "error at spaces: invalid space specifier 'spaces' used; expected 'space' followed by an integer, like space1",
            ],
        ),
        (
            "Buffer<int> a : register(t4294967296);",
            &["error at t4294967296: register number should not exceed 4294967295"],
        ),
        (
            "Buffer<int> a : register(t1[-1]);",
            &[
                "warning at register(t1[-1]): the subscript of a register is ignored",
                "error at -1: register subcomponent is not an integral constant",
            ],
        ),
        (
            "RWBuffer<int> a : registers(u0);",
            &[
                "error at (: Unexpected '(' in semantic annotation. Did you mean 'packoffset()' or 'register()'?",
            ],
        ),
    ]);
}

#[test]
fn detached_numbers_are_two_errors_with_fixes() {
    let source = format!("cbuffer B : register(b 2, space 3) {{}}\n{IDLE}");
    assert_eq!(
        complaints(&source, "-T cs_6_0"),
        [
            "error at b 2: wrong argument format for hlsl attribute, use b2 instead",
            "error at space 3: wrong argument format for hlsl attribute, use space3 instead"
        ]
    );
    let source = super::preprocess(&source);
    let compiled = super::pipeline::compile(&source, &super::project(), &Default::default());
    let fixes = compiled.diagnostics.iter().map(|it| it.fix.as_ref().unwrap().1.as_str());
    assert_eq!(fixes.collect::<Vec<_>>(), ["b2", "space3"]);
}

#[test]
fn checking_goes_on_after_a_bad_annotation() {
    let source = "cbuffer A : register() { int a; }
        Buffer<int> b : register(u0);
        [numthreads(1, 1, 1)] void main() { int c = a + b[0] + missing; }";
    let found = complaints(source, "-T cs_6_0");
    let places: Vec<_> = found.iter().map(|it| it.split(':').next().unwrap()).collect();
    assert_eq!(places, ["error at )", "error at u0", "error at missing"]);
}

#[test]
fn a_letter_must_fit_what_it_stands_on() {
    const NUMERIC: &str =
        "error at c0: binding type 'c' only applies to numeric variables in the global scope";
    assert_complaints(&[
        (
            "cbuffer B : register(i0) {}",
            &[
                "error at i0: binding type 'i' ignored. The 'integer constant' binding type is no longer supported",
            ],
        ),
        (
            "cbuffer B : register(t0) {}",
            &["error at t0: binding type 't' only applies to SRV resources"],
        ),
        (
            "tbuffer B : register(b0) {}",
            &["error at b0: binding type 'b' only applies to constant buffer resources"],
        ),
        (
            "RWBuffer<int> a : register(t0);",
            &["error at t0: binding type 't' only applies to SRV resources"],
        ),
        (
            "Buffer<int> a : register(u0);",
            &["error at u0: binding type 'u' only applies to UAV resources"],
        ),
        (
            "float a : register(s0);",
            &["error at s0: binding type 's' only applies to sampler state"],
        ),
        ("Buffer<int> a : register(c0);", &[NUMERIC]),
        ("groupshared float a : register(c0);", &[&NUMERIC.replacen("error", "warning", 1)]),
    ]);
}

#[test]
fn what_only_dxc_accepts_is_a_warning() {
    assert_complaints(&[
        (
            "Texture2D a : register(s0);",
            &["warning at s0: binding type 's' only applies to sampler state"],
        ),
        (
            "SamplerState a : register(t0);",
            &["warning at t0: binding type 't' only applies to SRV resources"],
        ),
        (
            "RWBuffer<int> a : register(u);",
            &["warning at u: register has no number, and is read as u0"],
        ),
        (
            "Buffer<int> a : register(t1[2]);",
            &["warning at register(t1[2]): the subscript of a register is ignored"],
        ),
        (
            "Buffer<int> a : register(ps, t1);",
            &[
                "warning at ps: the profile 'ps' is ignored: the last register annotation applies to every target",
            ],
        ),
        (
            "Buffer<int> a : register(t1) : register(T1);",
            &["warning at T1: binding type 't' cannot be applied more than once"],
        ),
        (
            "cbuffer B { float a : register(c1); }",
            &[
                "warning at c1: binding type 'c' ignored in buffer declaration. Did you mean 'packoffset'?",
            ],
        ),
        (
            "float a : register(b4);",
            &[
                "warning at b4: binding type 'b' only applies to constant buffers. The 'bool constant' binding type is no longer supported",
            ],
        ),
        (
            "float a : register(i4);",
            &[
                "warning at i4: binding type 'i' ignored. The 'integer constant' binding type is no longer supported",
            ],
        ),
        (
            "struct S { RWBuffer<int> w; }; S s : register(t0);",
            &["warning at t0: binding type 't' only applies to types containing SRV resources"],
        ),
        (
            "struct S { RWBuffer<int> w; }; S s : register(c0);",
            &["warning at c0: binding type 'c' only applies to types containing numeric types"],
        ),
    ]);
}

#[test]
fn those_warnings_can_be_turned_off() {
    let source = format!("float a : register(b4);\n{IDLE}");
    assert!(errors(&source, "-T cs_6_0 -WX").contains("binding type 'b'"));
    let flags = "-T cs_6_0 -WX -Wno-legacy-constant-register-binding";
    assert!(complaints(&source, flags).is_empty());
}

#[test]
fn those_forms_bind_as_in_dxc() {
    let source = "Texture2D<int> a : register(s3);
        RWBuffer<int> b : register(u);
        Buffer<int> c : register(t1[2]);
        Buffer<int> d : register(cs, t5) : register(ps, t6);
        [numthreads(1, 1, 1)] void main() { b[0] = a[int2(0, 0)] + c[0] + d[0]; }";
    assert_eq!(compiled_registers(source, "-T cs_6_0"), "a=t3 b=u0 c=t1 d=t6");
    assert_same_interface(source, "-T cs_6_0");
}

#[test]
fn conflicts_and_overflow_are_errors() {
    const TOO_HIGH: &str = "error at t4294967294: register number should not exceed 4294967295";
    assert_complaints(&[
        (
            "RWBuffer<int> a : register(u1) : register(u2);",
            &["error at u2: binding type 'u' cannot be applied more than once"],
        ),
        (
            "cbuffer B : register(ps, b0) {}",
            &["error at ps: user defined constant buffer slots cannot be target specific"],
        ),
        (
            "float a : register(c0, space1);",
            &["error at space1: register space cannot be specified on global constants"],
        ),
        ("Buffer<int> a[3] : register(t4294967294);", &[TOO_HIGH]),
        ("struct S { Buffer<int> a, b[2]; }; S s : register(t4294967294);", &[TOO_HIGH]),
        ("Buffer<int> a[2] : register(t4294967293);", &[]),
    ]);
}

#[test]
fn only_buffers_and_uniforms_take_registers() {
    const MISPLACED: &str = "at register(t0): 'register' attribute only applies to cbuffer/tbuffer and external global variables";
    let (error, warning) = (format!("error {MISPLACED}"), format!("warning {MISPLACED}"));
    assert_complaints(&[
        ("struct S { Buffer<int> a : register(t0); };", &[&error]),
        ("static Buffer<int> a : register(t0);", &[&warning]),
        ("void f(Buffer<int> a : register(t0)) {}", &[&warning]),
        ("void f() { Buffer<int> a : register(t0); }", &[&warning]),
    ]);
}

#[test]
fn an_overlap_shows_both_declarations() {
    let source = "Buffer<int> A[8] : register(t0);
Buffer<int> B : register(t5);
RWBuffer<int> result;
[numthreads(1, 1, 1)] void main() { result[0] = A[0][0] + B[0]; }";
    let errors = errors(source, "-T cs_6_0");
    for part in [
        "resource A at register 0 overlaps with resource B at register 5 in space 0",
        "Buffer<int> A[8] : register(t0);",
        "A takes t0 to t7",
        "Buffer<int> B : register(t5);",
    ] {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn c_registers_are_rows_of_globals() {
    let source =
        format!("float a; float2 b : register(c2); float c; float d : register(i0);\n{IDLE}");
    assert_eq!(offsets(&source, "$Globals"), "d=0 b=32 a=40 c=44 size=48");
}
