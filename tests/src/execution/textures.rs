//! Textures of every dimension, whose texels hold their own coordinates.

use gpu_harness::{Format, Kind, Resource, Shape, Texture, float_words};

use super::records::check;

const SIZE: u32 = 8;

/// The declarations of [`resources`], then `source`.
pub fn with_declarations(source: &str) -> String {
    let declarations = include_str!("shaders/textures.hlsli");
    format!("{declarations}{source}")
}

pub fn resources() -> Vec<Resource> {
    use {Format::*, Shape::*};
    let shapes = [D1, D1Array, D2, D2Array, D3, Cube, CubeArray].map(|shape| (shape, Float4, 1));
    let others = [(D2, Int4, 1), (D2, Depth, 1), (D2Array, Depth, 1), (Cube, Depth, 1)];
    let multisampled = [(D2, Float4, 4), (D2Array, Float4, 4)];
    let all = shapes.into_iter().chain(others).chain(multisampled);
    let textures = (0..).zip(all).map(|(register, (shape, format, samples))| {
        let (size, layers) = match shape {
            D1 => ([SIZE, 1, 1], 1),
            D1Array => ([SIZE, 1, 1], 3),
            D2 => ([SIZE, SIZE, 1], 1),
            D2Array => ([SIZE, SIZE, 1], 3),
            D3 => ([SIZE; 3], 1),
            Cube => ([SIZE, SIZE, 1], 6),
            CubeArray => ([SIZE, SIZE, 1], 12),
        };
        let mips = if samples == 1 { 3 } else { 1 };
        let texture = Texture { shape, format, size, layers, mips, samples };
        Resource::read(Kind::Texture(texture), register, texels(&texture))
    });
    let samplers = (0..).zip([(false, false), (true, false), (true, true)]);
    let samplers = samplers.map(|(register, (linear, comparison))| {
        Resource::read(Kind::Sampler { linear, comparison }, register, [])
    });
    textures.chain(samplers).collect()
}

fn texels(texture: &Texture) -> Vec<u32> {
    let mut words = Vec::new();
    for mip in 0..texture.mips {
        let [width, height, depth] = texture.size_of_mip(mip);
        for index in 0..width * height * depth * texture.layers {
            let place = [index % width, index / width % height, index / (width * height), mip];
            words.extend(match texture.format {
                _ if texture.samples > 1 => float_words(&[1.0, 2.0, 3.0, 4.0]),
                Format::Depth => float_words(&[place[0] as f32 / SIZE as f32]),
                Format::Float4 => float_words(&place.map(|n| n as f32)),
                _ => place.to_vec(),
            });
        }
    }
    words
}

fn blank(register: u32, shape: Shape, format: Format, size: [u32; 3], layers: u32) -> Resource {
    let texture = Texture { shape, format, size, layers, mips: 1, samples: 1 };
    Resource::write(Kind::Texture(texture), register, vec![0; texture.words_before(1) as usize])
}

#[test]
fn loads_stores_and_dimensions() {
    let mut all = vec![
        blank(0, Shape::D1, Format::Float4, [2, 1, 1], 1),
        blank(1, Shape::D2, Format::UInt, [2, 2, 1], 1),
        blank(2, Shape::D2Array, Format::Float, [2, 1, 1], 2),
        blank(3, Shape::D3, Format::Int4, [1, 1, 2], 1),
    ];
    all.extend(resources());
    let contents = check(&with_declarations(include_str!("shaders/loads.hlsl")), "-T cs_6_0", &all);
    assert_eq!(contents[0], float_words(&[4.0, 3.0, 2.0, 1.0, 1.0, 2.0, 3.0, 4.0]));
    assert_eq!(contents[1], [0, 7, 9, 0]);
    assert_eq!(contents[2], float_words(&[0.0, 0.0, 0.5, 0.0]));
    assert_eq!(contents[3], [0, 0, 0, 0, -1, -2, -3, -4].map(i32::cast_unsigned));
}

#[test]
fn sampling_and_gathering() {
    check(&with_declarations(include_str!("shaders/sampling.hlsl")), "-T cs_6_0", &resources());
}

#[test]
fn sampling_with_derivatives() {
    check(&with_declarations(include_str!("shaders/quads.hlsl")), "-T cs_6_6", &resources());
}
