//! Who gets which register: members of structs, implicit registers, and a project's stable ones.

use hlsl_build::pipeline::{Goal, Numbering, Request};

use super::{IDLE, build, compiled_registers, project, project_registers, registers_of};
use crate::support::{assert_rejected, assert_same_interface};

/// A compute shader that stores `value`.
fn storing(declarations: &str, value: &str) -> String {
    format!(
        "{declarations}\nRWBuffer<int> result : register(u9);
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ result[0] = {value}; }}"
    )
}

const P: &str = "struct P { Buffer<int> a; RWBuffer<int> w; Buffer<int> b[2]; };";

#[test]
fn members_count_on_from_their_structs_register() {
    let source =
        storing(&format!("{P} P p[2] : register(t1) : register(u4);"), "p[1].b[1][0] + p[1].w[0]");
    assert_eq!(
        project_registers(&source),
        "p.0.a=t1 p.0.w=u4 p.0.b=t2[2] p.1.a=t4 p.1.w=u5 p.1.b=t5[2] result=u9"
    );
    assert_eq!(compiled_registers(&source, "-T cs_6_0"), "p.1.b.1=t6 p.1.w=u5 result=u9");
    assert_same_interface(&source, "-T cs_6_0");
}

#[test]
fn bases_come_before_fields_and_nested_structs() {
    let declarations = "struct Base { Buffer<int> x; }; struct Inner { Buffer<int> y[2][2]; };
        struct Outer : Base { int number; Inner inner; Buffer<int> z; }; Outer s : register(t3);";
    let source = storing(declarations, "s.x[0] + s.inner.y[1][0][0] + s.z[0] + s.number");
    assert_eq!(
        project_registers(&source),
        "$Globals=b0 s.Base.x=t3 s.inner.y=t4[4] s.z=t8 result=u9"
    );
    assert_same_interface(&source, "-T cs_6_0");
}

#[test]
fn a_struct_may_have_a_space_and_be_indexed_as_in_clang() {
    let source = storing(&format!("{P} P p : register(t2, space3);"), "p.b[i][0] + p.w[0]");
    assert_eq!(project_registers(&source), "p.a=t2,space3 p.w=u0 p.b=t3[2],space3 result=u9");
    assert_eq!(compiled_registers(&source, "-T cs_6_0"), "p.b=t3,space3 p.w=u0 result=u9");
}

#[test]
fn a_static_struct_binds_nothing() {
    let source =
        storing("struct S { Buffer<int> a; }; Buffer<int> real; static S s = { real };", "s.a[0]");
    assert_eq!(project_registers(&source), "real=t0 result=u9");
}

#[test]
fn implicit_registers_take_the_lowest_gap_that_fits() {
    let declarations = "Buffer<int> wide[2], fixed : register(t1), rest[], narrow;
        cbuffer Frame { int frame; } int loose;";
    let source =
        storing(declarations, "wide[i][0] + fixed[0] + rest[i][0] + narrow[0] + frame + loose");
    assert_eq!(
        compiled_registers(&source, "-T cs_6_0"),
        "$Globals=cb0 Frame=cb1 fixed=t1 narrow=t0 rest=t4 result=u9 wide=t2"
    );
    assert_same_interface(&source, "-T cs_6_0");
    assert_same_interface(&source.replace("rest[]", "rest[3]"), "-T cs_6_0 -auto-binding-space 4");
}

#[test]
fn a_resource_without_room_is_an_error() {
    let source = storing(
        "Buffer<int> all[] : register(t0);\nBuffer<int> late; // error",
        "all[i][0] + late[0]",
    );
    assert_rejected(&source, "-T cs_6_0", "resource late cannot be allocated");
    assert!(build(&source, &project()).unwrap_err().contains("resource late cannot be allocated"));
}

#[test]
fn a_library_leaves_implicit_registers_open_unless_it_is_a_project() {
    let source = "RWBuffer<int> a, b : register(u0), c : register(u0);
        [shader(\"raygeneration\")] void trace() { a[0] = b[0]; }";
    assert_same_interface(source, "-T lib_6_3");
    assert_rejected(&source.replace("b[0];", "b[0] + c[0];"), "-T lib_6_3", "overlaps");
    assert_same_interface(source, "-T lib_6_3 -auto-binding-space 2");
    assert_eq!(project_registers(source), "a=u1 b=u0 c=u0");
}

const TWO_ENTRIES: &str = "float4 VSMain() : SV_Position { return b[0]; }
    float4 PSMain() : SV_Target { return c[0]; }";

#[test]
fn a_project_numbers_what_is_declared_for_all_entry_points() {
    let source = format!("Buffer<float4> a, b, c;\n{TWO_ENTRIES}");
    assert_eq!(project_registers(&source), "a=t0 b=t1 c=t2");
}

#[test]
fn stripping_keeps_dxcs_numbering_for_each_entry_point() {
    let source = format!("Buffer<float4> a, b, c;\n{TWO_ENTRIES}");
    let compiled = build(&source, &Request { numbering: Numbering::Dxc, ..project() }).unwrap();
    for (container, name) in compiled.containers.iter().zip(["b", "c"]) {
        let [only] = &container.resources[..] else { panic!("{:?}", container.resources) };
        assert_eq!((only.name.as_str(), only.binding.register), (name, 0));
    }
}

#[test]
fn a_root_signature_keeps_dxcs_numbering() {
    let source = "Buffer<float4> a, b;
        [RootSignature(\"DescriptorTable(SRV(t0))\")] float4 PSMain() : SV_Target { return b[0]; }";
    assert_eq!(project_registers(source), "b=t0");
}

#[test]
fn a_shared_register_is_an_error_only_within_one_entry_point() {
    let source = format!("Buffer<float4> b : register(t0), c : register(t0);\n{TWO_ENTRIES}");
    assert_eq!(project_registers(&source), "b=t0 c=t0");
    let errors = build(&source.replace("c[0]", "c[0] + b[0]"), &project()).unwrap_err();
    assert!(errors.contains("resource b at register 0 overlaps with resource c"), "{errors}");
}

#[test]
fn an_unused_unbounded_array_reserves_nothing() {
    let source = storing("Buffer<int> all[] : register(t0), spare, used;", "used[0]");
    assert_eq!(project_registers(&source), "all=t0[] spare=t0 used=t1 result=u9");
    let source = storing("Buffer<int> first[], second[], last;", "second[i][0]");
    assert_eq!(project_registers(&source), "second=t1[] last=t0 result=u9");
}

#[test]
fn entry_points_with_an_unbounded_array_each_still_build() {
    let source = format!("Buffer<float4> b[], c[];\n{}", TWO_ENTRIES.replace("[0]", "[3][0]"));
    let compiled = build(&source, &project()).unwrap();
    assert!(compiled.containers.iter().all(|it| it.resources[0].binding.register == 0));
}

#[test]
fn variants_share_one_numbering_by_name() {
    let sources = [
        storing("Buffer<int> first, last;", "last[0]"),
        storing("Buffer<int> first, extra[2], last;", "last[0]"),
        storing("Buffer<int> first;", "first[0]"),
    ];
    let alone = sources.each_ref().map(|source| build(source, &project()).unwrap());
    let claims = alone.each_ref().map(|compiled| &compiled.claims);
    let numbering = Numbering::of_variants(&claims, None);
    let is_settled = claims.map(|claims| numbering.agrees_with(&Numbering::Stable, claims, None));
    assert_eq!(is_settled, [false, true, true]);
    let again = build(&sources[0], &Request { numbering, ..project() }).unwrap();
    assert_eq!(registers_of(&again), "first=t0 last=t3 result=u9");

    let guess = Request { numbering: Numbering::of_variants(&claims[2..], None), ..project() };
    assert_eq!(registers_of(&build(&sources[0], &guess).unwrap()), "first=t0 last=t1 result=u9");
}

#[test]
fn another_compiler_gets_the_implicit_registers_pinned() {
    let source = format!("{P} Buffer<int> a : register(t0), b : register(space2); P p;\n{IDLE}");
    let request = Request { goal: Goal::Declarations, ..project() };
    for source in [source.clone(), source.replace("main() {}", "main() { Unheard(); }")] {
        let pins = build(&source, &request).unwrap().pins;
        let annotations: Vec<_> = pins.iter().map(|pin| pin.annotation.as_str()).collect();
        assert_eq!(annotations, [": register(t0, space2)", ": register(t1)", ": register(u0)"]);
    }
}
