//! Vertex and pixel shaders, drawn off screen.

use gpu_harness::{Draw, Resource, Work, run};

use super::{Build, textures};

/// The width and height of every target.
pub const SIZE: u32 = 4;
const TOLERANCE: f32 = 2e-3;

/// `corner(0..3)` are the positions of a clockwise triangle that covers the target.
const PRELUDE: &str = "
    float2 corner_uv(uint n) { return float2(n == 1 ? 2 : 0, n == 2 ? 2 : 0); }
    float4 place(float2 uv, float z) { return float4(2 * uv.x - 1, 1 - 2 * uv.y, z, 1); }
    float4 corner(uint n) { return place(corner_uv(n), 0.5); }
    #line 1
";

pub struct Scene<'a> {
    pub source: &'a str,
    /// Such as `vs`, which is also the name of the entry point.
    pub stages: &'a [&'a str],
    pub draw: Draw,
    pub resources: Vec<Resource>,
    /// Whether DXC can compile it.
    pub with_dxc: bool,
}

impl<'a> Scene<'a> {
    pub fn new(source: &'a str) -> Self {
        let attributes = Vec::new();
        let draw =
            Draw { size: SIZE, targets: 1, samples: 1, vertices: 3, instances: 1, attributes };
        Self { source, stages: &["vs", "ps"], draw, resources: Vec::new(), with_dxc: true }
    }

    /// `expected` gives, for a pixel's column and row, its colour in each target and then perhaps
    /// its depth. Our stages are also mixed with DXC's, as in a team that moves over by degrees.
    #[track_caller]
    pub fn check<const N: usize>(&self, expected: impl Fn(f32, f32) -> [f32; N]) {
        use Build::*;
        let source = format!("{PRELUDE}{}", self.source);
        let mixes =
            [[Dxc; 2], [Optimised; 2], [Unoptimised; 2], [Dxc, Optimised], [Optimised, Dxc]];
        for mix in mixes.iter().filter(|mix| self.with_dxc || !mix.contains(&Dxc)) {
            let shaders = self.stages.iter().zip(mix.iter().cycle());
            let shaders: Vec<_> = shaders
                .map(|(stage, build)| build.compile(&source, &format!("-T {stage}_6_5 -E {stage}")))
                .collect();
            let contents = run(&shaders, &self.resources, &Work::Draw(self.draw.clone())).unwrap();
            for pixel in 0..SIZE * SIZE {
                let (x, y) = ((pixel % SIZE) as f32, (pixel / SIZE) as f32);
                let got: Vec<_> = contents[self.resources.len()..]
                    .iter()
                    .flat_map(|image| {
                        image.chunks(image.len() / (SIZE * SIZE) as usize).nth(pixel as usize)
                    })
                    .flatten()
                    .map(|&bits| f32::from_bits(bits))
                    .collect();
                let wanted = expected(x, y);
                let is_near = got[..N].iter().zip(wanted).all(|(a, b)| (a - b).abs() <= TOLERANCE);
                assert!(is_near, "{mix:?}: pixel {x}, {y} is {got:?}, not {wanted:?}");
            }
        }
    }
}

/// The coordinate, from 0 to 1, of the middle of a column or row.
pub fn centre(index: f32) -> f32 {
    (index + 0.5) / SIZE as f32
}

#[test]
fn vertex_attributes_of_every_shape() {
    let mut scene = Scene::new(
        "struct Vertex { float2 uv : UV; row_major float2x2 turn : TURN; float weights[2] : W; };
        void vs(Vertex v, uint id : SV_VertexID, out float4 at : SV_Position, out float4 c : C) {
            at = place(v.uv, 0);
            c = float4(mul(v.turn, v.uv), v.weights[id / 3], v.weights[1]);
        }
        float4 ps(float4 at : SV_Position, float4 c : C) : SV_Target { return c; }",
    );
    let corners = vec![[0.0; 4], [2.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0]];
    let same =
        [[1.0, 2.0], [3.0, 4.0], [5.0, 0.0], [6.0, 0.0]].map(|[x, y]| vec![[x, y, 9.0, 9.0]; 3]);
    scene.draw.attributes = [&[corners], &same[..]].concat();
    scene.check(|x, y| {
        let (u, v) = (centre(x), centre(y));
        [u + 2.0 * v, 3.0 * u + 4.0 * v, 5.0, 6.0]
    });
}

#[test]
fn interpolation_modes() {
    Scene::new(
        "struct Varying {
            float4 at : SV_Position;
            float corrected : A;
            noperspective float straight : B;
            nointerpolation float first : C;
            uint whole : D;
        };
        Varying vs(uint id : SV_VertexID) {
            float u = corner_uv(id).x;
            Varying v = { corner(id) * (id == 1 ? 3 : 1), u, u, id + 7, id + 20 };
            return v;
        }
        float4 ps(Varying v) : SV_Target { return float4(v.corrected, v.straight, v.first, v.whole); }",
    )
    .check(|x, _| {
        let weight = centre(x) / 2.0;
        [2.0 * (weight / 3.0) / (1.0 - weight + weight / 3.0), centre(x), 7.0, 20.0]
    });
}

#[test]
fn packed_and_indexed_varyings() {
    let mut scene = Scene::new(
        "struct Varying {
            float2 a : A; float3 b : B; float4 at : SV_Position; float3 c[3] : C; float2 d : D;
            float2x2 m : M; bool flag : FLAG;
        };
        Varying vs(uint id : SV_VertexID) {
            Varying v = { 1, 2, 3, 4, 5, corner(id), 6.xxx, 7.xxx, 8.xxx, 9, 10, 11, 12, 13, 14, true };
            v.c[id / 3 + 1] += 100;
            return v;
        }
        void ps(Varying v, out float4 colours[2] : SV_Target) {
            uint x = v.at.x, y = v.at.y;
            colours[0] = float4(v.a.y, v.b[x % 3], v.c[y % 3].z, v.d.x);
            colours[1] = float4(v.m[x % 2], v.m._m01, v.flag);
        }",
    );
    scene.draw.targets = 2;
    scene.check(|x, y| {
        let (c, row) = ([6.0, 107.0, 8.0][y as usize % 3], 2.0 * (x % 2.0));
        [2.0, 3.0 + x % 3.0, c, 9.0, 11.0 + row, 12.0 + row, 12.0, 1.0]
    });
}

#[test]
fn derivatives_and_sampling() {
    let source = textures::with_declarations(
        "float4 vs(uint id : SV_VertexID, out float2 uv : UV) : SV_Position {
            uv = corner_uv(id);
            return corner(id);
        }
        void ps(float4 at : SV_Position, float2 uv : UV, out float4 a : SV_Target0, out float4 b : SV_Target1) {
            a = float4(ddx(uv.x), ddy(3 * uv.y), ddx_fine(at.x * at.y), fwidth(at.x - 2 * at.y));
            b = plane.Sample(nearest, uv);
            b.z = plane.SampleBias(nearest, uv, 1).w;
        }",
    );
    let mut scene = Scene { resources: textures::resources(), ..Scene::new(&source) };
    scene.draw.targets = 2;
    scene.check(|x, y| [0.25, 0.75, y + 0.5, 3.0, x, y, 2.0, 1.0]);
}

#[test]
fn discard_and_clip_leave_helpers_for_derivatives() {
    Scene::new(
        "float4 vs(uint id : SV_VertexID) : SV_Position { return corner(id); }
        void drop_column(float x) { if (x < 1) discard; }
        float4 ps(float4 at : SV_Position) : SV_Target {
            drop_column(at.x);
            clip(float2(1, 3 - at.y));
            return float4(at.xy, ddx_fine(at.x * at.x), 1);
        }",
    )
    .check(|x, y| match x == 0.0 || y == 3.0 {
        true => [0.0, 0.0, 0.0, 0.0, 1.0],
        false => [x + 0.5, y + 0.5, if x < 2.0 { 2.0 } else { 6.0 }, 1.0, 0.5],
    });
}

#[test]
fn helper_lanes_before_shader_model_6_6() {
    Scene::new(
        "float4 vs(uint id : SV_VertexID) : SV_Position { return corner(id); }
        float4 ps(float4 at : SV_Position) : SV_Target {
            if (at.x < 1) discard;
            return float4(IsHelperLane(), ddx_fine(float(IsHelperLane())), 0, 1);
        }",
    )
    .check(|x, _| [0.0, -f32::from(x == 1.0), 0.0, f32::from(x > 0.0)]);
}

#[test]
fn written_depth_decides_between_instances() {
    let mut scene = Scene::new(
        "void vs(uint id : SV_VertexID, uint instance : SV_InstanceID,
                out float4 at : SV_Position, out uint which : WHICH) {
            at = corner(id);
            which = instance;
        }
        struct Pixel { float4 colour : SV_Target; float depth : SV_Depth; };
        Pixel ps(float4 at : SV_Position, uint which : WHICH, bool front : SV_IsFrontFace) {
            Pixel pixel = { which, front, at.zw, which ? 0.5 : at.x / 4 };
            return pixel;
        }",
    );
    scene.draw.instances = 2;
    scene.check(|x, _| [f32::from(x >= 2.0), 1.0, 0.5, 1.0, centre(x).min(0.5)]);
}

#[test]
fn clip_distances() {
    Scene::new(
        "void vs(uint id : SV_VertexID, out float4 at : SV_Position, out float2 kept : SV_ClipDistance) {
            at = corner(id);
            kept = float2(at.x, at.y + 0.5);
        }
        float4 ps() : SV_Target { return 1; }",
    )
    .check(|x, y| [f32::from(x >= 2.0 && y < 3.0)]);
}

#[test]
fn samples_coverage_and_evaluated_attributes() {
    let vertex = "void vs(uint id : SV_VertexID, out float x : X, out float4 at : SV_Position) {
        x = 4 * corner_uv(id).x;
        at = corner(id);
    }";
    let check = |pixel: &str, expected: fn(f32, f32) -> [f32; 4]| {
        let source = format!("{vertex}\n{pixel}");
        let mut scene = Scene::new(&source);
        scene.draw.samples = 4;
        scene.check(expected);
    };
    // The standard pattern has its samples at 3/8, 7/8, 1/8 and 5/8 of a pixel's width.
    check(
        "float4 ps(sample float x : X, uint index : SV_SampleIndex) : SV_Target {
            return float4(index, index == 1 ? 4 * x : 0, GetRenderTargetSampleCount(), 1);
        }",
        |x, _| [1.5, x + 0.875, 4.0, 1.0],
    );
    check(
        "float4 ps(float x : X) : SV_Target {
            return float4(EvaluateAttributeAtSample(x, 2), EvaluateAttributeSnapped(x, int2(4, 0)), 0, 1);
        }",
        |x, _| [x + 0.125, x + 0.75, 0.0, 1.0],
    );
    check("float4 ps(out uint kept : SV_Coverage) : SV_Target { kept = 13; return 4; }", |_, _| {
        [3.0; 4]
    });
    // lavapipe's centroid and input coverage are right only with one sample.
    let pixel = "float4 ps(centroid float x : X, uint covered : SV_Coverage) : SV_Target {
        return float4(x, EvaluateAttributeCentroid(x), covered, 1);
    }";
    Scene::new(&format!("{vertex}\n{pixel}")).check(|x, _| [x + 0.5, x + 0.5, 1.0, 1.0]);
}
