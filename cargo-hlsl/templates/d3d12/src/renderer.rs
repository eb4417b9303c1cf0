//! The two passes. Every register, offset, layout and root signature comes from `crate::shaders`.

use std::mem::ManuallyDrop;

use windows::Win32::Foundation::RECT;
use windows::Win32::Graphics::Direct3D::D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST;
use windows::Win32::Graphics::Direct3D12::*;
use windows::core::Result;

use crate::gpu::{self, Buffer, Gpu, Table};
use crate::shaders::checkers::{PatternInit, SIZE};
use crate::shaders::hlsl::view::{RwTexture2D, Texture2D};
use crate::shaders::hlsl::{self, ColumnMajor, Live, Reload};
use crate::shaders::pipelines::{checkers, triangle};
use crate::shaders::triangle::{Scene, SceneInit};

const BACKGROUND: [f32; 4] = [0.0, 0.0, 0.2, 1.0];

pub struct Renderer {
    shaders: Shaders,
    pipelines: Pipelines,
    board: ID3D12Resource,
    scene: Buffer<Scene>,
    corners: Buffer<triangle::Vertex>,
    checkers_table: Table,
    triangle_table: Table,
}

struct Shaders {
    compute: Live,
    vertex: Live,
    pixel: Live,
}

struct Pipelines {
    checkers: (ID3D12RootSignature, ID3D12PipelineState),
    triangle: (ID3D12RootSignature, ID3D12PipelineState),
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shaders = Shaders {
            compute: Live::new(checkers::COMPUTE_SHADER),
            vertex: Live::new(triangle::VERTEX_SHADER),
            pixel: Live::new(triangle::PIXEL_SHADER),
        };
        let corner =
            |position, uv| triangle::VertexInit { position, uv, tint: [255, 255, 51, 255] }.build();
        let corners = [
            corner([0.0, 0.7], [0.5, 0.0]),
            corner([0.7, -0.7], [1.0, 1.0]),
            corner([-0.7, -0.7], [0.0, 1.0]),
        ];
        let board = gpu.texture(SIZE, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS)?;
        let written = checkers::root::Resources { board: RwTexture2D(&board) };
        let read = triangle::root::Resources { board: Texture2D(&board) };
        Ok(Self {
            pipelines: Pipelines::new(gpu, &shaders)?,
            scene: gpu.upload(&[Scene::default()])?,
            corners: gpu.upload(&corners)?,
            checkers_table: gpu.table(checkers::root::RESOURCES, &written.slots())?,
            triangle_table: gpu.table(triangle::root::RESOURCES, &read.slots())?,
            shaders,
            board,
        })
    }

    /// Takes up what `cargo hlsl watch` has compiled. Does nothing in a release build.
    pub fn reload(&mut self, gpu: &Gpu) {
        let Shaders { compute, vertex, pixel } = &mut self.shaders;
        let news = [compute, vertex, pixel].map(Live::poll);
        if news.contains(&Reload::NeedsRebuild) {
            eprintln!("A shader's bindings or layouts changed. Rebuild the program to see it.");
        }
        if news.contains(&Reload::Changed) {
            match Pipelines::new(gpu, &self.shaders) {
                Ok(pipelines) => self.pipelines = pipelines,
                Err(error) => eprintln!("Keeping the old shaders: {error}"),
            }
        }
    }

    /// Draws into `target`, with the triangle turned by `angle`, and waits for the GPU.
    pub fn draw(&self, gpu: &Gpu, target: &ID3D12Resource, angle: f32) -> Result<()> {
        let (sin, cos) = angle.sin_cos();
        let rotation = ColumnMajor::from_rows([[cos, -sin], [sin, cos]]);
        self.scene.write(&[SceneInit { rotation, brightness: 1.0 }.build()])?;
        gpu.run(|list| {
            gpu::in_state(list, &self.board, D3D12_RESOURCE_STATE_UNORDERED_ACCESS, || {
                self.fill_board(list);
            });
            gpu::in_state(list, &self.board, D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE, || {
                gpu::in_state(list, target, D3D12_RESOURCE_STATE_RENDER_TARGET, || {
                    self.draw_triangle(gpu, list, target);
                });
            });
        })
    }

    fn fill_board(&self, list: &ID3D12GraphicsCommandList) {
        let (root_signature, state) = &self.pipelines.checkers;
        let arguments = checkers::root::Arguments {
            pattern: PatternInit { square: SIZE / 4, colors: [[1.0; 3], [0.8, 0.2, 0.0]] }.build(),
            resources: self.checkers_table.bind(list),
        };
        let [x, y, z] = checkers::COMPUTE_SHADER.groups([SIZE, SIZE, 1]);
        unsafe {
            list.SetComputeRootSignature(root_signature);
            list.SetPipelineState(state);
            hlsl::set_compute_arguments(list, &arguments.list());
            list.Dispatch(x, y, z);
        }
    }

    fn draw_triangle(&self, gpu: &Gpu, list: &ID3D12GraphicsCommandList, target: &ID3D12Resource) {
        let (root_signature, state) = &self.pipelines.triangle;
        let arguments = triangle::root::Arguments {
            scene: self.scene.address(),
            resources: self.triangle_table.bind(list),
        };
        let view = gpu.target_view(target);
        unsafe {
            let size = target.GetDesc().Height;
            let (pixels, end) = (size as f32, size.cast_signed());
            let viewport = D3D12_VIEWPORT {
                Width: pixels,
                Height: pixels,
                MaxDepth: 1.0,
                ..Default::default()
            };
            list.RSSetViewports(&[viewport]);
            list.RSSetScissorRects(&[RECT { left: 0, top: 0, right: end, bottom: end }]);
            list.OMSetRenderTargets(1, Some(&raw const view), false, None);
            list.ClearRenderTargetView(view, &BACKGROUND, None);
            list.SetGraphicsRootSignature(root_signature);
            list.SetPipelineState(state);
            hlsl::set_graphics_arguments(list, &arguments.list());
            list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
            list.IASetVertexBuffers(triangle::Vertex::SLOT, Some(&[self.corners.vertex_view()]));
            list.DrawInstanced(3, 1, 0, 0);
        }
    }
}

impl Pipelines {
    fn new(gpu: &Gpu, shaders: &Shaders) -> Result<Self> {
        Ok(Self {
            checkers: Self::checkers(gpu, shaders)?,
            triangle: Self::triangle(gpu, shaders)?,
        })
    }

    fn checkers(
        gpu: &Gpu,
        shaders: &Shaders,
    ) -> Result<(ID3D12RootSignature, ID3D12PipelineState)> {
        let root_signature = gpu.root_signature(checkers::root::SIGNATURE)?;
        let desc = D3D12_COMPUTE_PIPELINE_STATE_DESC {
            pRootSignature: ManuallyDrop::new(Some(root_signature.clone())),
            CS: hlsl::bytecode(shaders.compute.dxil()),
            ..Default::default()
        };
        let state = unsafe { gpu.device.CreateComputePipelineState(&raw const desc) };
        drop(ManuallyDrop::into_inner(desc.pRootSignature));
        Ok((root_signature, state?))
    }

    fn triangle(
        gpu: &Gpu,
        shaders: &Shaders,
    ) -> Result<(ID3D12RootSignature, ID3D12PipelineState)> {
        let root_signature = gpu.root_signature(triangle::root::SIGNATURE)?;
        let elements = triangle::INPUT_LAYOUT.descs();
        let mut desc = D3D12_GRAPHICS_PIPELINE_STATE_DESC {
            pRootSignature: ManuallyDrop::new(Some(root_signature.clone())),
            VS: hlsl::bytecode(shaders.vertex.dxil()),
            PS: hlsl::bytecode(shaders.pixel.dxil()),
            InputLayout: hlsl::input_layout(&elements),
            PrimitiveTopologyType: D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            NumRenderTargets: 1,
            SampleDesc: gpu::ONE_SAMPLE,
            SampleMask: u32::MAX,
            ..Default::default()
        };
        desc.RTVFormats[0] = gpu::FORMAT;
        desc.BlendState.RenderTarget[0].RenderTargetWriteMask = 0b1111;
        desc.RasterizerState.FillMode = D3D12_FILL_MODE_SOLID;
        desc.RasterizerState.CullMode = D3D12_CULL_MODE_NONE;
        let state = unsafe { gpu.device.CreateGraphicsPipelineState(&raw const desc) };
        drop(ManuallyDrop::into_inner(desc.pRootSignature));
        Ok((root_signature, state?))
    }
}
