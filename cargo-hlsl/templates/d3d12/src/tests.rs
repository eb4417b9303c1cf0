use windows::Win32::Graphics::Direct3D12::*;
use windows::core::Result;

use crate::gpu::{self, Gpu};
use crate::renderer::Renderer;

/// A row is then the 256 bytes that a copy needs.
const SIZE: u32 = 64;

const BACKGROUND: [u8; 4] = [0, 0, 51, 255];
const LIGHT: [u8; 4] = [255, 255, 51, 255];
const DARK: [u8; 4] = [204, 51, 0, 255];

#[test]
fn the_triangle_shows_the_checkerboard() -> Result<()> {
    let upright = draw(0.0)?;
    assert_eq!([upright[2][2], upright[15][15]], [BACKGROUND; 2]);
    assert_eq!([upright[49][15], upright[49][26]], [DARK, LIGHT]);
    assert_eq!([upright[49][37], upright[49][48]], [DARK, LIGHT]);
    assert_eq!([upright[37][26], upright[37][37]], [DARK, LIGHT]);

    // A quarter turn to the left takes the lower right corner to the upper right.
    let turned = draw(std::f32::consts::FRAC_PI_2)?;
    assert_eq!([turned[15][49], turned[48][49], turned[49][15]], [LIGHT, DARK, BACKGROUND]);
    Ok(())
}

/// The rows of one frame.
fn draw(angle: f32) -> Result<Vec<[[u8; 4]; SIZE as usize]>> {
    let gpu = Gpu::new()?;
    let target = gpu.texture(SIZE, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET)?;
    Renderer::new(&gpu)?.draw(&gpu, &target, angle)?;

    let rows =
        gpu.buffer(D3D12_HEAP_TYPE_READBACK, SIZE as usize, D3D12_RESOURCE_STATE_COPY_DEST)?;
    let footprint = D3D12_SUBRESOURCE_FOOTPRINT {
        Format: gpu::FORMAT,
        Width: SIZE,
        Height: SIZE,
        Depth: 1,
        RowPitch: 4 * SIZE,
    };
    gpu.run(|list| {
        gpu::in_state(list, &target, D3D12_RESOURCE_STATE_COPY_SOURCE, || unsafe {
            let from = D3D12_TEXTURE_COPY_LOCATION {
                pResource: std::mem::transmute_copy(&target),
                ..Default::default()
            };
            let mut to = D3D12_TEXTURE_COPY_LOCATION {
                pResource: std::mem::transmute_copy(&rows.resource),
                Type: D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                ..Default::default()
            };
            to.Anonymous.PlacedFootprint.Footprint = footprint;
            list.CopyTextureRegion(&raw const to, 0, 0, 0, &raw const from, None);
        });
    })?;
    rows.mapped(|rows| rows.to_vec())
}
