//! The language, the intrinsics and the buffers, in compute shaders.

use gpu_harness::{Format, HEAP_SPACE, Kind, Resource, float_words};

use super::records::{check, check_with_current_dxc, check_without_dxc};
use crate::support::assembly;

#[test]
fn floating_point_intrinsics() {
    check(include_str!("shaders/math.hlsl"), "-T cs_6_0", &[]);
}

#[test]
fn small_whole_powers_of_negative_numbers_in_hlsl_2016() {
    let source = "[numthreads(1, 1, 1)] void main() {
        put(float4(pow(F(-2), 3), pow(F(-2), 1), pow(F(-2), -2), pow(F(-2), 0))); // = -8 -2 0.25 1
        put(pow(F(-2, 3), 11)); // = -2048 177147
    }";
    check(source, "-T cs_6_0 -HV 2016", &[]);
}

#[test]
fn integers_and_conversions() {
    check(include_str!("shaders/integers.hlsl"), "-T cs_6_6", &[]);
}

#[test]
fn types_of_16_and_64_bits() {
    check(include_str!("shaders/widths.hlsl"), "-T cs_6_6 -enable-16bit-types", &[]);
}

#[test]
fn minimum_precision() {
    let small = Resource::write(Kind::Raw, 0, [0.5f32.to_bits(), 2f32.to_bits(), -3i32 as u32]);
    check(include_str!("shaders/minimum_precision.hlsl"), "-T cs_6_2", &[small]);
}

#[test]
fn matrices() {
    check(include_str!("shaders/matrices.hlsl"), "-T cs_6_0", &[]);
    // With this flag DXC truncates a matrix as if it were a vector.
    check_without_dxc(include_str!("shaders/matrices.hlsl"), "-T cs_6_0 -Zpr", &[]);
}

#[test]
fn control_flow() {
    for version in ["2018", "2021"] {
        let flags = format!("-T cs_6_0 -HV {version}");
        check_with_current_dxc(include_str!("shaders/control_flow.hlsl"), &flags, &[]);
    }
}

#[test]
fn structs_arrays_and_parameters() {
    check(include_str!("shaders/aggregates.hlsl"), "-T cs_6_0", &[]);
}

#[test]
fn literals_operators_and_assignments() {
    check(include_str!("shaders/expressions.hlsl"), "-T cs_6_0", &[]);
}

#[test]
fn aggregates_in_shared_and_static_memory() {
    let mixed = [0x0002_3e00, 3, 0, 0x4000_0000, 7, 8, 0, 0, 0, u32::MAX, 1];
    let resources =
        [Resource::write(Kind::Raw, 0, [0; 20]), Resource::read(Kind::Constants, 0, mixed)];
    let flags = "-T cs_6_3 -enable-16bit-types";
    let contents = check(include_str!("shaders/memory.hlsl"), flags, &resources);
    assert_eq!(
        contents[0][10..],
        [0, 0x4000_0000, 0, 0xc000_0000, 7, 8, 0xbe00_3e00, 0x4480, 1, 0]
    );
}

#[test]
fn templates_and_operators() {
    check(include_str!("shaders/templates.hlsl"), "-T cs_6_0", &[]);
}

#[test]
fn specialised_variable_templates() {
    let source = "template <class A, class B> static const int rank = 0;
    template <class A> static const int rank<A, A> = 1;
    template <class A, int N> static const int rank<vector<A, N>, bool> = 10 * N;
    template <> static const int rank<float, float> = 2;
    [numthreads(1, 1, 1)] void main() {
        put(int4(rank<int, float>, rank<int, int>, rank<float, float>, rank<int3, bool>)); // = 0 1 2 30
    }";
    check_with_current_dxc(source, "-T cs_6_0", &[]);
}

#[test]
fn namespaces_methods_and_inheritance() {
    check_with_current_dxc(include_str!("shaders/classes.hlsl"), "-T cs_6_0", &[]);
}

#[test]
fn enums_and_bit_fields() {
    let packed = Resource::write(Kind::Raw, 0, [4 << 10 | 0x3f << 4 | 5, 2, u32::MAX, 0]);
    let contents = check(include_str!("shaders/bit_fields.hlsl"), "-T cs_6_0", &[packed]);
    assert_eq!(contents[0], [1 << 10 | 0x3f << 4 | 5, 2, !(1 << 4), 0]);
}

fn special_values() -> [Resource; 1] {
    let values = [f32::NAN, f32::INFINITY, f32::from_bits(1), 16_777_216.0];
    [Resource::read(Kind::Constants, 0, float_words(&values))]
}

#[test]
fn precise_nan_and_denormals() {
    check(include_str!("shaders/special_values.hlsl"), "-T cs_6_0", &special_values());
}

#[test]
fn ieee_strictness() {
    check(include_str!("shaders/strict.hlsl"), "-T cs_6_0 -Gis", &special_values());
}

/// lavapipe simplifies these whatever the DXIL says, so the DXIL itself is read.
#[test]
fn precise_keeps_what_nan_and_negative_zero_can_tell_apart() {
    let source = "float4 main(float a : A) : SV_Target {
        QUALIFIER float4 kept = float4(a - a, a * 0, a + 0, a / a);
        return kept;
    }";
    for flags in ["-DQUALIFIER=precise", "-DQUALIFIER= -Gis"] {
        let text = assembly(source, &format!("-T ps_6_0 {flags}"));
        for instruction in ["fsub float", "fmul float", "fadd float", "fdiv float"] {
            assert!(text.contains(instruction), "{flags}: no {instruction} in\n{text}");
        }
    }
}

#[test]
fn buffer_layouts() {
    let counting: Vec<_> = (0..70).map(|n| (n as f32).to_bits()).collect();
    let resources = [
        Resource::write(Kind::Raw, 0, [0; 14]),
        Resource::write(Kind::Raw, 1, [0; 4]),
        Resource::write(Kind::Typed(Format::Float4), 2, [0; 4]),
        Resource::read(Kind::Constants, 0, &counting[..]),
        Resource::read(Kind::Constants, 1, &counting[..]),
        Resource::read(Kind::Constants, 2, &counting[..]),
        Resource::read(Kind::Raw, 0, &counting[..]),
        Resource::read(Kind::Raw, 1, &counting[..]),
        Resource::read(Kind::Typed(Format::Float4), 2, &counting[..68]),
    ];
    let item = [-2, 15, -1, 17, 18, -3, 20, -4, 22, 23, 24, 25, 26, 127].map(|n| n as f32);
    // Each of these models has other operations for buffers or for handles.
    for model in ["-T cs_6_0", "-T cs_6_2", "-T cs_6_6"] {
        let contents = check(include_str!("shaders/buffers.hlsl"), model, &resources);
        assert_eq!(contents[0], float_words(&item));
        assert_eq!(contents[1], float_words(&[0.0, 1.0, 2.0, 3.0]));
        assert_eq!(contents[2], float_words(&[2.0, 4.0, 6.0, 8.0]));
    }
}

#[test]
fn resource_arrays_heaps_and_counters() {
    let mut resources = vec![
        Resource::write(Kind::Raw, 0, [0; 4]),
        Resource::write(Kind::Counter, 0, [0]),
        Resource::write(Kind::Raw, 1, [7, 8, 9]),
        Resource::write(Kind::Counter, 1, [3]),
    ];
    for register in 0..7 {
        let buffer = Resource::read(Kind::Raw, register, [10 + register]);
        resources.extend([buffer.clone(), buffer.in_space(HEAP_SPACE)]);
    }
    let contents = check(include_str!("shaders/resources.hlsl"), "-T cs_6_6", &resources);
    assert_eq!(contents[..4], [vec![9, 1, 8, 2], vec![2], vec![7, 8, 9], vec![1]]);
}

#[test]
fn atomics_and_barriers() {
    let resources = [
        Resource::write(Kind::Raw, 0, [0, 0]),
        Resource::write(Kind::Raw, 1, [0, 0xfff, 5]),
        Resource::write(Kind::Typed(Format::UInt), 2, [1]),
    ];
    let contents = check(include_str!("shaders/atomics.hlsl"), "-T cs_6_6", &resources);
    assert_eq!(contents, [vec![4, -9i32 as u32], vec![u32::MAX, 0xf00, 6], vec![0xfe]]);
}

#[test]
fn byte_buffers_compare_literals_without_sign_unless_they_are_negated() {
    let source = "RWByteAddressBuffer bytes : register(u0);
    [numthreads(1, 1, 1)] void main() {
        bytes.InterlockedMin(0, 42);
        bytes.InterlockedMax(4, ~0);
        bytes.InterlockedMin(8, -1);
        int before;
        bytes.InterlockedMin(12, I(42), before);
        put(before); // = -1
    }";
    let contents = check(source, "-T cs_6_0", &[Resource::write(Kind::Raw, 0, [!0, 5, 5, !0])]);
    assert_eq!(contents[0], [42, !0, !0, !0]);
}

#[test]
fn waves_and_convergence() {
    check(include_str!("shaders/waves.hlsl"), "-T cs_6_5", &[]);
}

/// DXC lets the operation see all eight lanes.
#[test]
fn a_wave_operation_before_a_return_sees_the_lanes_of_its_iteration() {
    let source = "int size_of_group(int key) {
        for (;;) {
            if (WaveReadLaneFirst(key) == key) return WaveActiveCountBits(true);
        }
    }
    [numthreads(8, 1, 1)] void main(uint index : SV_GroupIndex) {
        thread = index;
        put(size_of_group(index / 3)); // = 3 3 3 3 3 3 2 2
    }";
    check_without_dxc(source, "-T cs_6_0", &[]);
}

#[test]
fn beyond_dxc() {
    check_without_dxc(include_str!("shaders/beyond_dxc.hlsl"), "-T cs_6_0", &[]);
}
