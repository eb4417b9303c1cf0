//! Crates of shaders that grow in one respect each.
//!
//! In their text, `«…»` is repeated. There `@` counts up from 0, and `^` is one ahead of it.
//! Anywhere, `§` is the number of repetitions. A line `--- NAME` begins another file.

pub struct Shape {
    pub name: &'static str,
    /// The repetitions in the smaller crate.
    pub count: usize,
    text: &'static str,
}

const PRELUDE: &str = "RWStructuredBuffer<float> data;\n";
const MAIN: &str = "[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID)";

impl Shape {
    /// Each file's name and text. That of `Cargo.toml` goes after the `[package]` table.
    pub fn files(&self, count: usize) -> Vec<(String, String)> {
        let mut text = String::new();
        for (index, part) in self.text.split(['«', '»']).enumerate() {
            let numbered = |at: usize| {
                part.replace('@', &at.to_string()).replace('^', &(at + 1).to_string()) + "\n"
            };
            match index % 2 {
                0 => text += part,
                _ => text.extend((0..count).map(numbered)),
            }
        }
        let text = text.replace('§', &count.to_string()).replace("MAIN", MAIN);
        let files = text.split("--- ").enumerate().filter_map(|(index, part)| match index {
            0 => (!part.is_empty()).then(|| ("shader.hlsl".to_owned(), format!("{PRELUDE}{part}"))),
            _ => part.split_once('\n').map(|(name, text)| (name.to_owned(), text.to_owned())),
        });
        files.collect()
    }
}

const fn shape(name: &'static str, count: usize, text: &'static str) -> Shape {
    Shape { name, count, text }
}

pub const SHAPES: &[Shape] = &[
    shape(
        "functions",
        1500,
        "«float f@(float x) { return x * data[@] + @; }»
        MAIN { float x = id; «x = f@(x);» data[id] = x; }",
    ),
    shape(
        "struct-fields",
        2000,
        "struct Big { «float f@;» };
        MAIN { Big big; «big.f@ = data[@];» Big copy = big; «data[id + @] = copy.f@;» }",
    ),
    shape(
        "buffer-fields",
        400,
        "cbuffer Values { «float4 v@;» }
        MAIN { float4 sum = id; «sum = sum * sum + v@;» data[id] = dot(sum, sum); }",
    ),
    shape(
        "unrolled-iterations",
        4000,
        "MAIN { float x = id; [unroll] for (int i = 0; i < §; i++) x = x * data[i] + i;
        data[id] = x; }",
    ),
    shape(
        "unrolled-exits",
        1000,
        "MAIN { float x = id;
        [unroll] for (int i = 0; i < §; i++) { x = x * data[i] + i; if (x > 9) break; }
        data[id] = x; }",
    ),
    shape(
        "includes",
        800,
        "«#include \"h@.hlsli\"» MAIN { float x = id; «x = f@(x);» data[id] = x; }
        «--- h@.hlsli\n#pragma once\nfloat f@(float x) { return x * x + @; }»",
    ),
    shape(
        "shader-files",
        300,
        "«--- s@.hlsl\n#include \"common.hlsli\"\nMAIN { data[id] = blend(data[id], scale + @); }»
        --- common.hlsli\nRWStructuredBuffer<float> data; cbuffer Values { float scale; }
        float blend(float a, float b) { return lerp(a, b, saturate(a * b)); }",
    ),
    shape(
        "files-with-own-types",
        300,
        "«--- s@.hlsl\nstruct Item@ { float a@; }; RWStructuredBuffer<Item@> items@;
        MAIN { items@[id].a@ = @; }»",
    ),
    shape(
        "listed-shaders",
        300,
        "MAIN { data[id] = VALUE; }
        --- Cargo.toml\n«[[package.metadata.hlsl.shader]]\npath = 'shader.hlsl'\nname = 's@'
        defines = { VALUE = @ }»",
    ),
    shape(
        "variants",
        300,
        "MAIN { data[id] = VALUE; }
        --- Cargo.toml\n[[package.metadata.hlsl.shader]]\npath = 'shader.hlsl'
        variants.VALUE = [«@,»]",
    ),
    shape(
        "entry-points",
        300,
        "«float f@(float x) { return x * x + @; }
        [numthreads(8, 1, 1)] void e@(uint id : SV_GroupIndex) { data[id] = f@(data[id]); }»",
    ),
    shape(
        "entry-points-with-resources",
        100,
        "«RWBuffer<float> b@; [numthreads(8, 1, 1)] void e@(uint id : SV_GroupIndex) { b@[id] = @; }»",
    ),
    shape(
        "exports",
        600,
        "«export float f@(float x) { return x * data[@]; }»
        --- Cargo.toml\n[[package.metadata.hlsl.shader]]\npath = 'shader.hlsl'\nprofile = 'lib_6_3'",
    ),
    shape(
        "resources",
        1000,
        "«Texture2D<float> t@;» MAIN { float x = 0; «x += t@[id.xx];» data[id] = x; }",
    ),
    shape(
        "explicit-registers",
        1000,
        "«Buffer<float> t@ : register(t@);» MAIN { float x = 0; «x += t@[id];» data[id] = x; }",
    ),
    shape(
        "constant-buffers",
        500,
        "«cbuffer B@ { float v@; }» MAIN { float x = id; «x = x * x + v@;» data[id] = x; }",
    ),
    shape(
        "structs",
        500,
        "«struct S@ { float a; uint b; }; StructuredBuffer<S@> s@;»
        MAIN { float x = 0; «x += s@[id].a;» data[id] = x; }",
    ),
    shape(
        "root-signature-ranges",
        1000,
        "«Buffer<float> t@ : register(t@);»
        [RootSignature(\"DescriptorTable(\" «\"SRV(t@),\"» \"UAV(u0))\")]
        MAIN { float x = 0; «x += t@[id];» data[id] = x; }",
    ),
    shape(
        "pipelines",
        200,
        "«--- s@.hlsl\nRWBuffer<float> data; MAIN { data[id] = @; }»
        --- Cargo.toml\n«[[package.metadata.hlsl.pipeline]]\nname = 'p@'\nentries = ['s@']»",
    ),
    shape(
        "table-settings",
        500,
        "«Buffer<float> t@;» MAIN { float x = 0; «x += t@[id];» data[id] = x; }
        --- Cargo.toml\n[[package.metadata.hlsl.pipeline]]\nname = 'p'\nentries = ['shader']
        tables.all = [«'t@',»]",
    ),
    shape(
        "locals",
        3000,
        "MAIN { float v0 = id; «float v^ = v@ * v@ + @;» data[id] = v§; }",
    ),
    shape(
        "branches",
        1500,
        "MAIN { float x = id; «float v@ = x; if (x > @) { data[@] = x; v@ = data[^]; } x += v@;»
        data[id] = x; }",
    ),
    shape("early-returns", 1500, "MAIN { «if (data[@] > id) return; data[^] = id;» }"),
    shape(
        "early-returns-of-values",
        1500,
        "float f(uint id) { «if (data[@] > id) return data[^];» return 0; }
        MAIN { data[id] = f(id); }",
    ),
    shape(
        "loops",
        1000,
        "MAIN { float x = 0; «for (uint i@ = 0; i@ < id; i@++) x = x * data[i@] + @;»
        data[id] = x; }",
    ),
    shape(
        "loop-variables",
        1500,
        "MAIN { «float v@ = @;» for (uint i = 0; i < id; i++) { «v@ *= data[i];» }
        «data[@] = v@;» }",
    ),
    shape(
        "loop-exits",
        1500,
        "MAIN { float x = 0;
        for (uint i = 0; i < id; i++) { «x += data[i + @]; if (x > @) break;» } data[id] = x; }",
    ),
    shape(
        "switch-cases",
        1500,
        "MAIN { float x = 0; switch (id) { «case @: x = data[^]; break;» } data[id] = x; }",
    ),
    shape(
        "switch-constants",
        1500,
        "MAIN { float x = 0; switch (id) { «case @: x = @ % 3; break;» } data[id] = x; }",
    ),
    shape(
        "fall-through-cases",
        1500,
        "MAIN { float x = 0; switch (id) { «case @: x += data[^];» } data[id] = x; }",
    ),
    shape(
        "else-ifs",
        190,
        "MAIN { float x; «if (data[@] > id) x = data[^]; else» x = 0; data[id] = x; }",
    ),
    shape(
        "call-chain",
        100,
        "float f0(float x) { return x; } «float f^(float x) { return f@(x * data[@]) + 1; }»
        MAIN { data[id] = f§(id); }",
    ),
    shape(
        "call-chain-with-statics",
        100,
        "void f0() {} «static float s@; void f^() { if (data[@] > 0) s@ = data[^]; f@(); }»
        MAIN { for (uint i = 0; i < id; i++) f§(); «data[@] = s@;» }",
    ),
    shape(
        "statics",
        1500,
        "«static float s@ = @; void f@() { if (data[@] > 0) s@ = data[^]; }»
        MAIN { «f@();» «data[@] = s@;» }",
    ),
    shape(
        "group-shared",
        800,
        "«groupshared float g@;»
        MAIN { «g@ = data[id + @];» GroupMemoryBarrierWithGroupSync(); «data[@] = g@;» }",
    ),
    shape("constant-table", 20000, "static const float t[] = { «@.5,» }; MAIN { data[id] = t[id]; }"),
    shape(
        "array-elements",
        3000,
        "MAIN { float a[§]; «a[@] = data[@];» a[id] = 0; «data[@] = a[@];» }",
    ),
    shape(
        "indexed-arrays",
        600,
        "MAIN { float x = id; «float a@[3] = { x, 1, 2 }; a@[id] += x; x = a@[x];» data[id] = x; }",
    ),
    shape(
        "macros",
        3000,
        "«#define M@(x) ((x) * x + @)» MAIN { float x = id; «x = M@(x);» data[id] = x; }",
    ),
    shape(
        "overloads",
        200,
        "«struct S@ { float v; }; float f(S@ s) { return s.v * s.v + @; }»
        MAIN { float x = id; «x = f((S@)x);» data[id] = x; }",
    ),
    shape(
        "methods",
        1500,
        "struct S { float v; «void m@() { v = v * v + @; }» };
        MAIN { S s = { data[id] }; «s.m@();» data[id] = s.v; }",
    ),
    shape(
        "template-instances",
        1500,
        "template <int N> struct S { float v; float f() { return v * v + N; } };
        template <int N> float f(float x) { S<N> s = { x }; return s.f(); }
        MAIN { float x = id; «x = f<@>(x);» data[id] = x; }",
    ),
    shape(
        "namespaces",
        1500,
        "«namespace n@ { static const float c@ = @; float f(float x) { return x * x + c@; } }»
        MAIN { float x = id; «x = n@::f(x);» data[id] = x; }",
    ),
    shape(
        "enumerators",
        3000,
        "enum Kind { «K@,» }; cbuffer Values { Kind kind; } MAIN { «data[K@] = kind;» }",
    ),
    shape("warnings", 1500, "MAIN { float4 v = data[id]; «float w@ = v; data[@] = w@;» }"),
    shape(
        "pixel-samples",
        1000,
        "Texture2D image; SamplerState nearest;
        float4 PSMain(float4 uv : UV) : SV_Target { «uv += image.Sample(nearest, uv.xy + @);»
        return uv; }",
    ),
];
