//! Root signatures written in HLSL: DXC's verdict and DXC's bytes.

use fastrand::Rng;
use hlsl_sema::root_signature::{Scope, Version, parse};

use crate::support::*;

const VISIBILITIES: &str = "ALL VERTEX HULL DOMAIN GEOMETRY PIXEL AMPLIFICATION MESH";
const DATA_FLAGS: &str = "DATA_VOLATILE DATA_STATIC DATA_STATIC_WHILE_SET_AT_EXECUTE";
const RANGE_FLAGS: &str = "DATA_VOLATILE DATA_STATIC DATA_STATIC_WHILE_SET_AT_EXECUTE \
    DESCRIPTORS_VOLATILE DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS";
const ROOT_FLAGS: &str = "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT ALLOW_STREAM_OUTPUT \
    DENY_VERTEX_SHADER_ROOT_ACCESS DENY_HULL_SHADER_ROOT_ACCESS DENY_DOMAIN_SHADER_ROOT_ACCESS \
    DENY_GEOMETRY_SHADER_ROOT_ACCESS DENY_PIXEL_SHADER_ROOT_ACCESS DENY_MESH_SHADER_ROOT_ACCESS \
    DENY_AMPLIFICATION_SHADER_ROOT_ACCESS CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED \
    SAMPLER_HEAP_DIRECTLY_INDEXED";
const FILTERS: &str = "MIN_MAG_MIP_POINT MIN_MAG_POINT_MIP_LINEAR MIN_POINT_MAG_LINEAR_MIP_POINT \
    MIN_POINT_MAG_MIP_LINEAR MIN_LINEAR_MAG_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR \
    MIN_MAG_LINEAR_MIP_POINT MIN_MAG_MIP_LINEAR ANISOTROPIC";
const COMPARISONS: &str = "NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS";
const FLOATS: &str = "0 -0 -0.0 1 +2 -16 15.99 16 .5 3. 1e1 2.5e-1f -1.5F 3.402823466e+38f 1e39";

/// Writes root signatures, of which a good part break some rule.
struct Writer(Rng);

impl Writer {
    fn pick(&mut self, words: &str) -> String {
        self.0.choice(words.split(' ').collect::<Vec<_>>()).unwrap().to_owned()
    }

    fn flags(&mut self, words: &str, most: usize) -> String {
        let flags: Vec<_> = (0..self.0.usize(..=most)).map(|_| self.pick(words)).collect();
        if flags.is_empty() { "0".to_owned() } else { flags.join(" | ") }
    }

    fn value(&mut self, key: &str, in_table: bool) -> String {
        match key {
            "space" => self.pick("0 0 1 2 3 1000 4294967279"),
            "visibility" => format!("SHADER_VISIBILITY_{}", self.pick(VISIBILITIES)),
            "flags" if in_table => self.flags(RANGE_FLAGS, 2),
            "flags" => self.flags(DATA_FLAGS, 2),
            "numDescriptors" => self.pick("1 2 3 5 8 0 unbounded 4294967295 4294967290"),
            "offset" => self.pick("0 1 7 100 DESCRIPTOR_RANGE_OFFSET_APPEND 4294967294"),
            "filter" => {
                let reduction = self.pick(" COMPARISON_ MINIMUM_ MAXIMUM_");
                format!("FILTER_{reduction}{}", self.pick(FILTERS))
            }
            "addressU" | "addressV" | "addressW" => {
                format!("TEXTURE_ADDRESS_{}", self.pick("WRAP MIRROR CLAMP BORDER MIRROR_ONCE"))
            }
            "comparisonFunc" => format!("COMPARISON_{}", self.pick(COMPARISONS)),
            "borderColor" => {
                let color = self.pick("TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE");
                format!("STATIC_BORDER_COLOR_{color}")
            }
            "maxAnisotropy" => self.pick("0 1 4 8 16 17"),
            _ => self.pick(FLOATS),
        }
    }

    fn clause(&mut self, name: &str, keys: &str) -> String {
        let letter = match name {
            "SRV" => 't',
            "UAV" => 'u',
            "Sampler" | "StaticSampler" => 's',
            _ => 'b',
        };
        let mut arguments = vec![format!("{letter}{}", self.0.u32(..12))];
        if name == "RootConstants" {
            arguments.push(format!("num32BitConstants={}", self.0.u32(..70)));
        }
        for key in keys.split(' ') {
            if self.0.u8(..3) == 0 {
                arguments.push(format!("{key} = {}", self.value(key, keys.contains("offset"))));
            }
        }
        self.call(name, arguments)
    }

    fn call(&mut self, name: &str, mut arguments: Vec<String>) -> String {
        self.0.shuffle(&mut arguments);
        let name = if self.0.u8(..8) == 0 { name.to_lowercase() } else { name.to_owned() };
        format!("{name}({})", arguments.join(", "))
    }

    fn table(&mut self) -> String {
        let classes = if self.0.u8(..4) == 0 { "Sampler" } else { "CBV SRV UAV" };
        let mut parts = Vec::new();
        for _ in 0..self.0.u8(1..4) {
            let class = self.pick(classes);
            parts.push(self.clause(&class, "space numDescriptors offset flags"));
        }
        if self.0.bool() {
            parts.push(format!("visibility = {}", self.value("visibility", false)));
        }
        self.call("DescriptorTable", parts)
    }

    fn signature(&mut self) -> String {
        let sampler_keys = "space visibility filter addressU addressV addressW mipLODBias \
            maxAnisotropy comparisonFunc borderColor minLOD maxLOD";
        let mut parts = vec![format!("RootFlags({})", self.flags(ROOT_FLAGS, 4))];
        for _ in 0..self.0.u8(1..5) {
            parts.push(match &*self.pick("CBV SRV UAV RootConstants StaticSampler table table") {
                "table" => self.table(),
                name @ "RootConstants" => self.clause(name, "space visibility"),
                name @ "StaticSampler" => self.clause(name, sampler_keys),
                name => self.clause(name, "space visibility flags"),
            });
        }
        self.0.shuffle(&mut parts);
        parts.join(", ")
    }

    /// Drops or doubles one word or mark.
    fn damage(&mut self, text: &str) -> String {
        let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
        let mut tokens: Vec<&str> = spaced.split_whitespace().collect();
        let at = self.0.usize(..tokens.len());
        match self.0.bool() {
            true => drop(tokens.remove(at)),
            false => tokens.insert(at, tokens[self.0.usize(..tokens.len())]),
        }
        tokens.join(" ")
    }
}

#[test]
fn random_signatures_get_the_verdict_and_bytes_of_dxc() {
    let mut accepted = 0;
    for seed in 0..600 {
        let mut writer = Writer(Rng::with_seed(seed));
        let mut text = writer.signature();
        if seed % 4 == 0 {
            text = writer.damage(&text);
        }
        let (version, name) = match seed % 3 {
            0 => (Version::V1_0, "rootsig_1_0"),
            _ => (Version::V1_1, "rootsig_1_1"),
        };
        let source = format!("[RootSignature(\"{text}\")] [numthreads(1, 1, 1)] void main() {{}}");
        let theirs = try_dxc(&source, &format!("-T cs_6_0 -force-rootsig-ver {name}"));
        match (parse(&text, None, version, Scope::Global), theirs) {
            (Ok(ours), Ok(theirs)) => {
                assert_eq!(ours.serialize(), parts(&theirs)["RTS0"], "{name}: {text}");
                accepted += 1;
            }
            (Err(_), Err(_)) => {}
            (Ok(_), Err(theirs)) => panic!("only DXC rejects {text}\n{theirs}"),
            (Err(ours), Ok(_)) => panic!("only we reject {text}\n{}", ours.message),
        }
    }
    assert!((150..450).contains(&accepted), "{accepted} leaves one verdict barely tested");
}

#[test]
fn a_signature_alone_is_the_container_that_dxc_writes() {
    let text = "CBV(b1), DescriptorTable(SRV(t0, numDescriptors = 3)), StaticSampler(s2)";
    let ours = parse(text, None, Version::V1_1, Scope::Global).unwrap();
    let ours = hlsl_dxil::container::of_root_signature(&ours);
    let theirs = dxc(&format!("#define ROOT \"{text}\""), "-T rootsig_1_1 -E ROOT");
    assert!(hlsl_dxil::container::is_signed(&ours));
    assert_eq!(parts(&ours), parts(&theirs));
}

fn pixel_shader(root_signature: &str) -> String {
    format!(
        "Texture2D maps[2] : register(t1);
         RWStructuredBuffer<float4> log : register(u0);
         Texture2D unused : register(t9);
         [RootSignature(\"{root_signature}\")]
         float4 main(uint2 at : AT) : SV_Target {{
             return log[log.IncrementCounter()] = maps[at.x][at];
         }}"
    )
}

#[test]
fn a_signature_need_bind_only_what_the_shader_uses() {
    let source = pixel_shader("DescriptorTable(SRV(t0, numDescriptors = 3), UAV(u0))");
    assert_same_interface(&source, "-T ps_6_0");
    assert_same_interface(&source, "-T ps_6_0 -force-rootsig-ver rootsig_1_0");
}

#[test]
fn the_last_of_two_signatures_counts() {
    let source = "[RootSignature(\"CBV(b0)\")] [RootSignature(\"UAV(u1)\")] void main() {}";
    assert_same_interface(source, "-T vs_6_0");
}

#[test]
fn a_resource_that_the_signature_cannot_reach_is_an_error() {
    let maps = "DescriptorTable(SRV(t1, numDescriptors = 2))";
    let log = "DescriptorTable(UAV(u0))";
    for (root_signature, message) in [
        (maps.to_owned(), "'log' (u0, space0) is not bound by the root signature"),
        (format!("{maps}, UAV(u0)"), "'log' (u0, space0) needs a descriptor table"),
        (format!("{log}, DescriptorTable(SRV(t1), SRV(t2))"), "to bind all its 2 registers"),
        (
            format!("{maps}, DescriptorTable(UAV(u0), visibility = SHADER_VISIBILITY_VERTEX)"),
            "not visible to pixel shaders",
        ),
        (
            format!("{maps}, {log}, RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS)"),
            "denies pixel shaders access",
        ),
    ] {
        let source = pixel_shader(&root_signature);
        assert_rejected(&source, "-T ps_6_0", message);
        assert!(try_dxc(&source, "-T ps_6_0").is_err(), "DXC accepts {root_signature}");
    }
}

#[test]
fn an_error_points_into_the_macro_that_holds_the_signature() {
    let source = "#define ROOT \"CBV(b0), \" \\
                     \"SRV(t0, spce = 1)\" // error
                  [numthreads(1, 1, 1)] void main() {}";
    assert_rejected(source, "-T cs_6_0 -rootsig-define ROOT", "did you mean 'space'?");
    let source = source.replace("[numthreads", "[RootSignature(ROOT)] [numthreads");
    assert_rejected(&source, "-T cs_6_0", "did you mean 'space'?");
}
