//! Each kind of difference from DXC that random programs have shown, with the right value.

use gpu_harness::{Kind, Resource};

use crate::support::compile;

/// `statements` leave their result in `r`.
#[track_caller]
fn check(year: u32, declarations: &str, statements: &str, expected: u32) {
    let source = format!(
        "RWByteAddressBuffer output : register(u0); {declarations}
        [numthreads(1, 1, 1)] void main() {{ uint r = 0; {statements} output.Store(0, r); }}"
    );
    for level in ["-O3", "-Od"] {
        let shader = compile(&source, &format!("-T cs_6_0 -HV {year} {level}"));
        let words = gpu_harness::compute(&shader, &[Resource::write(Kind::Raw, 0, [7])]);
        assert_eq!(words[0], [expected], "{level}: {statements}");
    }
}

const COUNTER: &str = "static uint calls; bool f() { calls++; return false; }";

#[test]
fn a_constant_condition_skips_an_arm_even_in_2018() {
    check(2018, COUNTER, "bool b = false ? f() : true; r = calls;", 0);
}

// DXC is wrong in the rest.

#[test]
fn logical_operators_never_short_circuit_in_2018() {
    check(2018, COUNTER, "if (true || f() || f()) r = calls;", 2);
}

#[test]
fn a_copy_of_a_static_struct_keeps_its_value() {
    let statics = "struct S { uint m; }; static S a = { 1 }, b = { 2 }; S get() { return a; }";
    check(2021, statics, "S old = get(); a = b; r = old.m;", 1);
}

#[test]
fn a_field_is_copied_into_and_out_of_a_method_of_its_struct() {
    let method = "struct S { uint m; void f(inout uint p) { m += 10; p += 1; } };";
    check(2021, method, "S s = { 1 }; s.f(s.m); r = s.m;", 2);
}

#[test]
fn outputs_are_written_back_from_left_to_right() {
    let function = "struct S { uint m; }; void f(out S a, inout S b) { a = b; b.m--; }";
    check(2021, function, "S s = { 8 }; f(s, s); r = s.m;", 7);
}

#[test]
fn shift_counts_wrap_in_constants_and_matrices() {
    check(2021, "static const uint nine = 9;", "r = nine >> 128u;", 9);
    check(2021, "", "uint2x2 m = 33; m >>= m._m10; r = m._m00;", 16);
}

#[test]
fn a_matrix_of_bools_can_be_combined_with_its_own_element() {
    let matrix = "struct S { bool2x3 m; }; static S s = { 1, 1, 1, 1, 1, 1 };";
    check(2021, matrix, "s.m &= s.m[output.Load(0) % 2][2]; r = all(s.m);", 1);
}
