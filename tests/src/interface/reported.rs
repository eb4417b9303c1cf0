//! Faults that users of other HLSL tools have met, each with its right outcome.

use gpu_harness::{Kind, Resource, compute};

use super::{compiled_registers, complaints, offsets, project_registers, semantics};
use crate::support::{assert_rejected, compile};

const COMPUTE: &str = "-T cs_6_0";

/// A compute shader that stores `values`.
fn storing(declarations: &str, values: &[&str]) -> String {
    let stores = values.iter().enumerate().map(|(at, value)| format!("results[{at}] = {value};"));
    format!(
        "{declarations}\nRWStructuredBuffer<int> results : register(u0);
        [numthreads(1, 1, 1)] void main() {{ {} }}",
        stores.collect::<String>()
    )
}

/// The first words of `u0`, after a run in which word `i` of `b0` holds `i`.
fn results<const N: usize>(source: &str) -> [u32; N] {
    let resources = [
        Resource::write(Kind::Raw, 0, [0; N]),
        Resource::read(Kind::Constants, 0, Vec::from_iter(0..64)),
    ];
    compute(&compile(source, COMPUTE), &resources)[0][..].try_into().unwrap()
}

#[test]
fn a_one_by_one_matrix_packs_like_a_scalar() {
    let source =
        storing("cbuffer B { int before; int1x1 cell; int2 after; }", &["cell._11", "after.y"]);
    assert_eq!(offsets(&source, "B"), "before=0 cell=4 after=8 size=16");
    assert_eq!(results(&source), [1, 3]);
}

#[test]
fn a_matrix_is_read_where_its_layout_says_though_it_starts_no_row() {
    let buffer = "struct S { int a; row_major int3x1 m; }; ConstantBuffer<S> B;";
    assert_eq!(results(&storing(buffer, &["B.m._11", "B.m._31", "B.m[B.a + 1].x"])), [1, 9, 5]);
}

#[test]
fn a_scalar_fills_the_row_of_a_vector_or_an_arrays_last_element() {
    let buffer = "cbuffer B { float2 a; int3 b; int c; int3 d[3]; int e; }";
    let source = storing(buffer, &["c", "d[2].y", "e"]);
    assert_eq!(offsets(&source, "B"), "a=0 b=16 c=28 d=32 e=76 size=80");
    assert_eq!(results(&source), [7, 17, 19]);
}

#[test]
fn members_without_packoffset_follow_those_with_it() {
    let source =
        storing("cbuffer B { int free; int placed : packoffset(c2.z); }", &["free", "placed"]);
    assert_eq!(
        complaints(&source, COMPUTE),
        [
            "warning at free: cannot mix packoffset elements with nonpackoffset elements in a cbuffer"
        ]
    );
    assert_eq!(offsets(&source, "B"), "placed=40 free=44 size=48");
    assert_eq!(results(&source), [11, 10]);
}

#[test]
fn a_structured_buffer_honours_row_major() {
    let source = "RWStructuredBuffer<row_major int3x2> cells;
        [numthreads(1, 1, 1)] void main() { cells[0] = int3x2(9, 8, 7, 6, 5, 4); }";
    assert_eq!(
        complaints(source, COMPUTE),
        ["warning at cells: the matrices in 'cells' are row-major, but DXC ignores row_major here"]
    );
    assert_eq!(offsets(source, "cells"), "element=0 size=24");
    assert_eq!(results(source), [9, 8, 7, 6, 5, 4]);
}

#[test]
fn an_unused_explicit_register_stays_taken_in_a_project() {
    let source = storing("Buffer<int> a, idle : register(t1), b;", &["b[0] - a[0]"]);
    assert_eq!(project_registers(&source), "a=t0 idle=t1 b=t2 results=u0");
    assert_eq!(compiled_registers(&source, COMPUTE), "a=t0 b=t1 results=u0");
}

#[test]
fn an_unbounded_array_keeps_to_its_own_space() {
    let declarations =
        "Buffer<int> all[] : register(t0, space2), a : register(t3, space1), b : register(t6);";
    let source = storing(declarations, &["all[a[0]][b[0]]"]);
    assert_eq!(project_registers(&source), "all=t0[],space2 a=t3,space1 b=t6 results=u0");
}

#[test]
fn a_b_register_on_a_number_is_a_row_of_globals() {
    let source = storing("int scale : register(b3);", &["scale"]);
    assert!(complaints(&source, COMPUTE)[0].starts_with("warning at b3: binding type 'b' only"));
    assert_eq!(offsets(&source, "$Globals"), "scale=48 size=52");
    assert_eq!(results(&source), [12]);
}

#[test]
fn an_array_takes_the_indices_after_its_semantic() {
    let source = "struct Vertex {
            float2 layers[4] : UV1;
            float2 extra : UV4; // error
        };
        void main(Vertex vertex) {}";
    assert_rejected(source, "-T vs_6_0", "semantic index overlap UV4");
    assert_rejected(source, "-T vs_6_0", "'vertex.layers' takes UV1, UV2, UV3, UV4");
}

#[test]
fn the_outermost_semantic_wins() {
    let source = "struct Skin { float4 weights : WEIGHTS2; uint4 joints; };
        struct Vertex { Skin skin : SKIN; float size; };
        void VSMain(Vertex v : RAW5) {}";
    assert_eq!(semantics(source, "inputs"), "v.skin.weights=RAW5 v.skin.joints=RAW6 v.size=RAW7");
    assert_eq!(
        complaints(source, "-T vs_6_0 -E VSMain"),
        [
            "warning at WEIGHTS2: semantic 'WEIGHTS2' on field overridden by function or enclosing type",
            "warning at SKIN: semantic 'SKIN' on field overridden by function or enclosing type"
        ]
    );
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = storing("// épaisseur, 厚さ\n#define SUM(a, b) \\\n    (a + b)", &["SUM(30, 7)"]);
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(compile(&saved, COMPUTE), compile(&clean, COMPUTE));
    assert_eq!(results(&saved), [37]);
}

#[test]
fn pasting_does_not_expand_a_register_number() {
    let declarations =
        "#define SLOT 2\n#define AT(n) register(t##n)\nBuffer<int> a : AT(SLOT); // error";
    assert_rejected(
        &storing(declarations, &["a[0]"]),
        COMPUTE,
        "register number should be an integer",
    );
}

#[test]
fn pragma_once_knows_a_file_under_two_spellings() {
    let main =
        storing("#include \"lib/math.hlsli\"\n#include \"./lib/../lib/math.hlsli\"", &["cube(3)"]);
    let header = "//- lib/math.hlsli\n#pragma once\nint cube(int x) { return x * x * x; }";
    assert_eq!(results(&format!("{main}\n{header}")), [27]);
}

#[test]
fn a_struct_argument_is_a_copy() {
    let declarations = "struct Pair { int a, b; }; static Pair pair = { 4, 5 };
        int spend(Pair copy) { copy.a *= copy.b; copy.b = 1; return copy.a + copy.b; }";
    assert_eq!(results(&storing(declarations, &["spend(pair)", "pair.a", "pair.b"])), [21, 4, 5]);
}
