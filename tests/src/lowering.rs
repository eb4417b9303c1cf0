//! Shaders that stress lowering and the optimiser, held by the simulator to the effects of DXC's.

use dxil_simulator::compare;

use crate::support::{assert_rejected, compile, compile_unjudged, dxc, try_compile};

const TRIALS: u64 = 24;

#[track_caller]
fn check_as(source: &str, flags: &str) {
    check_against(source, source, flags);
}

#[track_caller]
fn check_against(source: &str, reference: &str, flags: &str) {
    let reference = dxc(reference, flags);
    for level in ["-O3", "-Od"] {
        let verdict = compare(&compile(source, &format!("{flags} {level}")), &reference, TRIALS);
        assert!(verdict.agreements > 0 && verdict.differences.is_empty(), "{level}: {verdict:#?}");
    }
}

/// A compute shader whose `body` has the unknown numbers `a`, `b` and `c`, and calls `put`.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWBuffer<int> output : register(u7); Buffer<uint> input : register(t7);
        static uint next; void put(int value) {{ output[next++] = value; }}
        {declarations}
        [numthreads(1, 1, 1)] void main() {{
            uint a = input[0], b = input[1], c = input[2];
            {body}
        }}"
    )
}

#[track_caller]
fn check(declarations: &str, body: &str) {
    check_as(&shader(declarations, body), "-T cs_6_6");
}

/// For code that some versions of DXC get wrong: they are given `plainly` in its place.
#[track_caller]
fn check_equal(declarations: &str, body: &str, plainly: &str) {
    check_against(&shader(declarations, body), &shader("", plainly), "-T cs_6_6");
}

#[track_caller]
fn check_rejected(declarations: &str, body: &str, message: &str) {
    assert_rejected(&shader(declarations, body), "-T cs_6_6", message);
}

#[test]
fn returns_from_nested_loops_and_switches() {
    check(
        "int find(uint n, uint m, inout int steps) {
            for (uint i = 0; i < n; i++) {
                uint j = 0;
                do {
                    steps++;
                    switch ((i + j + m) % 5) {
                        case 0: continue;
                        case 1: if (j > 1) return 100 + i;
                        case 2: steps += 10; break;
                        default: if (i == 2) break; steps += 100;
                        case 4: if (m == 3) return -1;
                    }
                    if (steps > 400) break;
                } while (++j < m);
            }
            return steps;
        }",
        "int steps = 0; put(find(a % 5, b % 6, steps)); put(steps); put(find(3, c % 4, steps));",
    );
}

#[test]
fn a_case_uses_what_another_declares() {
    check_equal(
        "",
        "switch (a % 3) { case 0: int x; x = 5; put(x); case 1: x = b; put(x); break; default: x = c; put(x + 1); }
        switch (2) { case 1: put(1); case 2: put(2); default: put(3); break; case 4: put(4); }",
"if (a % 3 == 0) put(5); put(a % 3 < 2 ? b : c + 1); put(2); put(3);",
    );
}

#[test]
fn arrays_indexed_at_run_time() {
    check(
        "struct Cell { int2 pair; bool flag; int row[3]; };
        static const int TABLE[2][3] = { 2, 3, 5, 7, 11, 13 };
        int pick(int values[6], uint i) { values[0] += 1; return values[i]; }
        void bump(inout Cell cells[5], uint i) { cells[i].row[i % 3] += 7; cells[i].pair[i % 2] = 9; }",
        "Cell cells[5] = (Cell[5])1;
        for (uint i = 0; i < b % 7; i++) { bump(cells, (i + a) % 5); cells[i % 5].flag = i & 1; }
        Cell chosen = cells[c % 5];
        put(chosen.pair.x + chosen.pair.y + chosen.flag + chosen.row[a % 3]);
        int six[6] = { a, b, c, 4, 5, 6 };
        for (uint k = 0; k < c % 5; k++) { put(six[(k + a) % 6]); six[1] += k; }
        put(pick(six, b % 6)); put(six[0]); put(TABLE[a % 2][b % 3]);",
    );
}

#[test]
fn vectors_and_matrices_indexed_at_run_time() {
    check(
        "groupshared int3x2 shared_matrix[2]; struct Item { int3 v; int2x3 m; row_major int2x3 r; };
        RWStructuredBuffer<Item> items; cbuffer Constants { int4 lanes; int3x3 grid[2]; };",
        "int3x2 m = { 1, 2, 3, 4, 5, 6 };
        m[a % 3][b % 2] = c; m[b % 3].yx += int2(10, 20); m._m01_m10 = m._m10_m01;
        put(m[0][0] + 2 * m[0][1] + 3 * m[1][0] + 4 * m[1][1] + 5 * m[c % 3][a % 2]);
        shared_matrix[0] = m; shared_matrix[1] = -m; shared_matrix[a % 2][b % 3][c % 2] = 77;
        put(shared_matrix[b % 2][c % 3].y);
        items[0].v[a % 3] = 1; items[1].m[b % 2][c % 3] = 2; items[2].r[a % 2] = int3(3, 4, 5);
        put(lanes[a % 4]); put(grid[b % 2][c % 3].z);",
    );
}

#[test]
fn parameters_are_copied_in_and_out() {
    check_equal(
        "static int counter; static int list[8];
        void both(inout int x, inout int y) { x += 1; y *= 2; put(x); }
        void through_static(inout int x) { counter += 5; x += 1; put(counter); }
        int snapshot(int values[8], uint i) { list[i] = 50; return values[i]; }
        void narrow(out float x, inout int2 v) { x = 2.75; v = v.yx + 1; }",
        "int x = a % 9; both(x, x); put(x);
        counter = b % 9; through_static(counter); put(counter);
        list[c % 8] = 3; put(snapshot(list, c % 8));
        int3 v = int3(1, 2, 3); narrow(x, v.zx); put(x); put(v.x * 100 + v.y * 10 + v.z);",
        "put(a % 9 + 1); put(a % 9 * 2); put(b % 9 + 5); put(b % 9 + 1); put(3); put(2); put(422);",
    );
}

#[test]
fn structs_from_buffers_are_read_where_they_are_copied() {
    check(
        "struct Light { int4 color; int weights[6]; int total() { return color.x + weights[2]; } };
        cbuffer Frame { Light lights[4]; }; StructuredBuffer<Light> stored; RWStructuredBuffer<Light> changing;
        Light get(uint i) { return lights[i]; }
        Light either(uint i) { if (i & 1) return stored[i]; return get(i % 4); }",
        "uint i = a % 4; Light first = get(i); i = b % 4;
        for (uint k = 0; k < c % 4; k++) if (k != 1) put(first.weights[(k + i) % 6] + get(k).total());
        put(either(b % 8).weights[c % 6]);
        Light old = changing[0]; changing[0].color.x = 5; put(old.color.x);",
    );
}

#[test]
fn copies_of_arrays_are_indexed_where_they_came_from() {
    check(
        "cbuffer Frame { int4 packed[4]; int2 rows[6]; }; static int unpacked[16] = (int[16])packed;
        struct Run { int3 steps[8]; }; ByteAddressBuffer bytes;",
        "Run run = bytes.Load<Run>(4 * (a % 64)); int2 copy[6]; copy = rows;
        put(unpacked[a % 16]); put(run.steps[b % 8].z); put(copy[c % 6].y);",
    );
}

#[test]
fn unrolled_loops_leave_early() {
    check(
        "",
        "int sum = 0;
        [unroll] for (int i = 0; i < 6; i++) { if (i == a % 8) break; if (i == b % 8) continue; sum += i * i; }
        [unroll(3)] for (uint j = 0; j < c % 4; j++) sum *= 3;
        int k = 0; [unroll] while (true) { if (++k > 3) break; sum += k; }
        for (int n = 0; n < 3; n++) { if (sum & 1) continue; sum += n; }
        do { if (sum > 40) break; sum = -sum; } while (false);
        put(sum); put(k);",
    );
}

#[test]
fn a_guarded_index_may_be_out_of_bounds_where_it_does_not_run() {
    check(
        "int at(int values[2], uint i, uint count) { return i < count ? values[i] : 9; }",
        "int pair[2] = { a, b }; for (uint i = 0; i < 3; i++) if (i < c % 3) put(pair[i]);
        put(at(pair, 2, c % 3));",
    );
}

#[test]
fn a_bound_stays_constant_in_a_loop_that_changes_its_neighbours() {
    check(
        "struct Sum { int total, terms; void add(int x) { total += x; } };",
        "Sum sum = { 0, 3 }; int2 pair = int2(0, 2);
        for (uint k = 0; k < a % 4; k++) {
            pair.x++;
            [unroll] for (int i = 0; i < sum.terms + pair.y; i++) sum.add(input[i + pair.x] % 9);
        }
        put(sum.total); put(pair.x);",
    );
}

#[test]
fn loops_that_choose_resources_are_unrolled() {
    check(
        "RWBuffer<int> left : register(u0), right : register(u1);",
        "RWBuffer<int> from = left, to = right; int i = 0;
        while (i < 3) { to[i] = from[i] + a; RWBuffer<int> last = from; from = to; to = last; i++; }",
    );
}

#[test]
fn a_cast_packs_and_unpacks_bit_fields() {
    check(
        "struct Fields { uint low : 3; int middle : 5; uint high : 24; };",
        "Fields fields = (Fields)a; put(fields.low); put(fields.middle);
        fields.middle += b; put((uint)fields); Fields listed = { a, b, 3 }; put((uint)listed);",
    );
}

#[test]
fn statics_start_in_order() {
    check(
        "cbuffer Frame { int seed; }; static int calls;
        int count() { return ++calls; }
        static int first = count() + seed; static int unread = count(); static const int third = count() * first;",
        "put(third); put(calls); put(first);",
    );
}

#[test]
fn resources_pass_through_branches_and_loops() {
    check(
        "Buffer<int> buffers[8] : register(t8); struct Holder { Buffer<int> buffer; int bias; };
        Buffer<int> choose(uint i) { if (i & 1) return buffers[1]; return buffers[i % 8]; }",
        "Holder holder; holder.buffer = choose(a); holder.bias = 0;
        for (uint i = 0; i < b % 4; i++) { holder.bias += holder.buffer[i]; holder.buffer = buffers[i + 2]; }
        put(holder.buffer[holder.bias & 7]);
        put(buffers[(NonUniformResourceIndex(c) + 1) % 8][0]);",
    );
}

#[test]
fn payloads_and_exports() {
    check_as(
        "struct Payload { float3 color; bool hit; uint list[3]; float2x2 basis; };
        RaytracingAccelerationStructure scene : register(t0); RWBuffer<float> output : register(u0);
        void shade(inout Payload p, uint i) { p.list[i % 3] = i; p.color.y += 1; if (i > 9) IgnoreHit(); }
        [shader(\"anyhit\")] void any(inout Payload p, BuiltInTriangleIntersectionAttributes hit) {
            p.hit = hit.barycentrics.x > 0.5; shade(p, PrimitiveIndex()); p.color.x = p.color.y;
        }
        [shader(\"raygeneration\")] void generate() {
            Payload p = (Payload)0; RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };
            TraceRay(scene, 0, 255, 0, 0, 0, ray, p); output[0] = p.color.z + p.hit;
        }",
        "-T lib_6_3",
    );
    compile(
        "struct Pair { float a; int2 b; }; static int calls = 3;
        Pair elsewhere(float3 v, inout Pair p, out float2x3 m, bool2 flags, float2x2 n);
        export float2x3 here(float3 v, Pair p, inout int list[2], float2x2 n) {
            float2x3 m; list[calls++ & 1] = elsewhere(v, p, m, v.xy > 0, n).b.y; return m;
        }",
        "-T lib_6_3",
    );
}

#[test]
fn texel_offsets_become_constants() {
    check_as(
        "Texture2D image; SamplerState s;
        float4 main(float2 uv : UV) : SV_Target {
            float4 sum = 0;
            for (int y = -2; y <= 2; y++) for (int x = -2; x <= 2; x++) sum += image.Sample(s, uv, int2(x, y));
            return sum;
        }",
        "-T ps_6_0",
    );
}

#[test]
fn what_cannot_be_lowered_is_refused() {
    check_rejected("", "Buffer<int> unset; put(unset[0]); // error\n", "has not been given");
    check_rejected(
        "",
        "[unroll] for (uint i = 0; i < a; i++) put(i); // error\n",
        "cannot be unrolled",
    );
    check_rejected("int missing(int);", "put(missing(a)); // error\n", "never defined");
    check_rejected(
        "",
        "int v[2] = { a, b }; [unroll] for (int i = 0; i < 3; i++) put(v[i]);",
        "outside the array",
    );
    check_rejected(
        "Buffer<int> x, y;",
        "Buffer<int> z = x; if (a) z = y; put(z[0]);",
        "one global resource",
    );
    check_rejected(
        "",
        "[unroll] for (int i = 0; i < 60000; i++) [unroll] for (int j = 0; j < 60000; j++) a = a * b + c; put(a);",
        "grows past",
    );
}

#[test]
fn a_chain_of_calls_may_be_long_but_not_endless() {
    let chain = |length: usize| {
        let link = |i| {
            format!(
                "int f{i}(int x) {{ for (; x > 0; x--) if (x & 2) return f{}(x); return 0; }}\n",
                i - 1
            )
        };
        let links: String = (1..=length).map(link).collect();
        shader(&format!("int f0(int x) {{ return x; }} {links}"), &format!("put(f{length}(a));"))
    };
    compile_unjudged(&chain(1000), "-T cs_6_0").expect("it is within the limit");
    assert_rejected(&chain(1100), "-T cs_6_0", "nest more than 4096 deep");
}

#[test]
fn doubtful_code_earns_a_warning() {
    let source = shader(
        "void forget(out int x) {}",
        "int x; forget(x); [unroll(2)] for (int i = 0; i < 4; i++) put(i);",
    );
    let warnings = try_compile(&source, "-T cs_6_0").expect("it compiles").warnings;
    assert!(
        warnings.contains("`x` is never written") && warnings.contains("ends this loop early"),
        "{warnings}"
    );
}
