//! The damage. Most of it swaps a word for one of its kind, so that the later phases are reached.

use fastrand::Rng;

use super::Case;

/// Each line is a kind of word, any of which may stand in for another.
const KINDS: &str = "\
float int uint bool half double min16float min16int min16uint int64_t uint64_t float16_t uint16_t float1 float2 float3 float4 int2 int3 int4 uint2 uint3 uint4 bool2 bool3 bool4 half2 half4 double2 double3 uint64_t2 float1x1 float2x2 float4x1 float1x4 float2x3 float3x3 float3x4 float4x4 int2x2 bool2x2 double2x2 void
0 1 2 3 4 5 7 8 16 31 32 33 64 255 256 1024 4096 65536 2147483647 2147483648 4294967295 4294967296 18446744073709551615 0u 1u 1l 0x80000000 true false
x y z w xy yx xx xyz zyx xxx xyzw wzyx xxxx rgb a _m00 _11_22
+ - * / % & | ^ < > << >> && || == != <= >=
= += -= *= /= %= &= |= ^= <<= >>=
++ -- ! ~
in out inout const static uniform precise groupshared row_major column_major extern export typedef globallycoherent nointerpolation centroid sample linear noperspective unorm inline
point line triangle lineadj triangleadj vertices indices primitives payload
if while switch
break continue return discard
unroll loop branch flatten fastopt forcecase noinline earlydepthstencil
struct class enum namespace cbuffer tbuffer
define undef ifdef ifndef elif else endif include pragma error
Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer RasterizerOrderedBuffer ConstantBuffer TextureBuffer
Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture3D TextureCube TextureCubeArray RWTexture1D RWTexture2D RWTexture2DArray RWTexture3D RasterizerOrderedTexture2D
ByteAddressBuffer RWByteAddressBuffer RasterizerOrderedByteAddressBuffer SamplerState SamplerComparisonState RaytracingAccelerationStructure
PointStream LineStream TriangleStream InputPatch OutputPatch
Sample SampleLevel SampleBias SampleGrad SampleCmp SampleCmpLevelZero Gather GatherRed GatherCmp CalculateLevelOfDetail Load Load2 Load4 Store Store3 GetDimensions Append Consume IncrementCounter DecrementCounter
abs sin sqrt rsqrt exp2 log floor frac sign saturate normalize length any all countbits firstbithigh reversebits asuint asfloat asint f16tof32 f32tof16 isnan ddx ddy_fine fwidth clip transpose determinant rcp WaveActiveSum WaveActiveMax WavePrefixSum WaveReadLaneFirst WaveActiveBallot WaveActiveBitOr WaveMatch QuadReadAcrossX EvaluateAttributeCentroid NonUniformResourceIndex
min max dot mul pow cross step fmod atan2 distance reflect ldexp modf frexp and or WaveReadLaneAt QuadReadLaneAt EvaluateAttributeAtSample GetAttributeAtVertex
lerp clamp mad fma smoothstep select refract sincos faceforward
InterlockedAdd InterlockedMax InterlockedOr InterlockedExchange InterlockedCompareStore InterlockedCompareExchange
GroupMemoryBarrierWithGroupSync DeviceMemoryBarrier AllMemoryBarrierWithGroupSync IgnoreHit AcceptHitAndEndSearch
SV_Position SV_Target SV_Target1 SV_Target7 SV_Depth SV_DepthLessEqual SV_Coverage SV_InnerCoverage SV_StencilRef SV_SampleIndex SV_IsFrontFace SV_PrimitiveID SV_InstanceID SV_VertexID SV_ClipDistance SV_CullDistance SV_RenderTargetArrayIndex SV_ViewportArrayIndex SV_ViewID SV_Barycentrics SV_ShadingRate SV_CullPrimitive SV_DispatchThreadID SV_GroupID SV_GroupIndex SV_GroupThreadID SV_TessFactor SV_InsideTessFactor SV_DomainLocation SV_OutputControlPointID SV_GSInstanceID COLOR TEXCOORD TEXCOORD1
b0 b1 t0 t1 t2 u0 u1 u2 s0 s1 c0 c1 c4095 i0 t4294967295 space0 space1 space4294967295
CBV SRV UAV Sampler StaticSampler DescriptorTable RootConstants RootFlags
tri quad isoline triangle_cw integer fractional_odd
raygeneration closesthit anyhit miss intersection callable compute pixel vertex
( ) [ ] { } , ; : :: . ? # ## \" \\ /* //";

const FLAGS: &[&str] = &["-Od", "-HV 2018", "-HV 202x", "-enable-16bit-types", "-Zpr", "-Gis"];
const STAGES: &[&str] = &["vs", "ps", "cs", "gs", "hs", "ds", "ms", "as", "lib"];

pub(super) fn mutated(seeds: &[Case], rng: &mut Rng) -> Case {
    let mut case = seeds[rng.usize(..seeds.len())].clone();
    for _ in 0..*pick(rng, &[1, 1, 1, 1, 1, 2, 2, 4]) {
        let donor = &seeds[rng.usize(..seeds.len())].source;
        if !case.source.is_empty() {
            case.source = match rng.u32(..20) {
                0 => damage_bytes(case.source, rng),
                1..6 => damage_lines(&case.source, donor, rng),
                _ => damage_words(&case.source, rng),
            };
        }
    }
    match rng.u32(..12) {
        0..3 => case.flags = format!("{} {}", case.flags, pick(rng, FLAGS)),
        3 => case.flags += &format!(" -T {}_6_{}", pick(rng, STAGES), rng.u32(..7)),
        _ => {}
    }
    case
}

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn damage_bytes(mut source: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    let at = rng.usize(..source.len());
    match rng.u32(..3) {
        0 => source.truncate(at),
        1 => source[at] = rng.u8(..),
        _ => source.insert(at, rng.u8(..)),
    }
    source
}

fn damage_lines(source: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n').collect::<Vec<_>>();
    let mut own = lines(source);
    let (at, other) = (rng.usize(..own.len()), rng.usize(..own.len()));
    match rng.u32(..6) {
        0 | 1 => _ = own.remove(at),
        2 => own.swap(at, other),
        3 => own.insert(at, own[other]),
        4 => {
            let heads =
                ["if (false)\n", "for (int n = 0; n < 3; n++)\n", "for (;;)\n", "return;\n"];
            own.insert(at, pick(rng, &heads).as_bytes());
        }
        _ => own.insert(at, rng.choice(lines(donor)).unwrap_or_default()),
    }
    own.concat()
}

fn damage_words(source: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut words = words(source);
    let kinds: Vec<Vec<&[u8]>> =
        KINDS.lines().map(|line| line.split(' ').map(str::as_bytes).collect()).collect();
    let (punctuation, meaningful) = kinds.split_last().expect("there are kinds");
    let kind_of = |word: &[u8]| match word[0] {
        b'0'..=b'9' => Some(&meaningful[1]),
        _ => meaningful.iter().find(|kind| kind.contains(&word)),
    };
    let is_name = |word: &[u8]| word[0].is_ascii_alphabetic() && kind_of(word).is_none();
    let choice = rng.u32(..12);
    let mut find = |wanted: &dyn Fn(&[u8]) -> bool| {
        let mut tries = std::iter::repeat_with(|| rng.usize(..words.len())).take(200);
        tries.find(|&at| wanted(words[at])).unwrap_or(0)
    };
    let (known, name) = (find(&|word| kind_of(word).is_some()), find(&is_name));
    let any = find(&|word| !word[0].is_ascii_whitespace());
    // A name from nearby is likely to be in scope.
    let nearby = &words[name.saturating_sub(60)..words.len().min(name + 20)];
    let nearby: Vec<_> = nearby.iter().copied().filter(|word| is_name(word)).collect();
    match choice {
        0..7 => words[known] = *pick(rng, kind_of(words[known]).unwrap_or(punctuation)),
        7 | 8 => words[name] = rng.choice(nearby).unwrap_or_default(),
        9 => {
            let suffixes = ["[0]", "[2]", "[]", ".x", ".yx", "()", "++", " = 0", ".Load(0)"];
            words.insert(name + 1, pick(rng, &suffixes).as_bytes());
        }
        10 => _ = words.drain(any..words.len().min(any + rng.usize(1..6))),
        _ => {
            let kind = pick(rng, &kinds);
            words.splice(any..any, [*pick(rng, kind), b" "]);
        }
    }
    words.concat()
}

/// Runs of letters, of operator signs or of spaces, and other single bytes. Strings are cut up too,
/// so that root signatures are damaged word by word.
pub(super) fn words(source: &[u8]) -> Vec<&[u8]> {
    let class = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => Some(0),
        b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' | b'!' => {
            Some(1)
        }
        b' ' | b'\t' => Some(2),
        _ => None,
    };
    source.chunk_by(|&a, &b| class(a).is_some() && class(a) == class(b)).collect()
}
