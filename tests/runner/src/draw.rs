//! One draw off screen, with Direct3D's conventions.

use anyhow::{Context, Result};
use ash::vk;

use crate::device::Gpu;
use crate::job::{Draw, Format, Shape, Texture};
use crate::memory::{LAYOUT, Object, vulkan_format};

type Stages<'a> = [vk::PipelineShaderStageCreateInfo<'a>];

/// Gives the targets, then the depth buffer.
pub fn draw(
    gpu: &Gpu,
    stages: &Stages,
    layout: vk::PipelineLayout,
    work: &Draw,
) -> Result<Vec<Object>> {
    let formats = (0..work.targets).map(|_| Format::Float4).chain([Format::Depth]);
    let attached = formats.map(|format| attach(gpu, work, format)).collect::<Result<Vec<_>>>()?;
    let (objects, attachments): (_, Vec<_>) = attached.into_iter().unzip();
    let (colors, depth) = attachments.split_at(work.targets as usize);
    let rendering = vk::RenderingInfo::default()
        .render_area(area(work))
        .layer_count(1)
        .color_attachments(colors)
        .depth_attachment(&depth[0]);
    let pipeline = pipeline(gpu, stages, layout, work)?;
    let (device, commands) = (&gpu.device, gpu.commands);
    unsafe {
        for (row, values) in (0..).zip(&work.attributes) {
            let words: Vec<_> = values.as_flattened().iter().map(|x| x.to_bits()).collect();
            let buffer = gpu.buffer(&words, false)?.buffer;
            device.cmd_bind_vertex_buffers(commands, row, &[buffer], &[0]);
        }
        device.cmd_begin_rendering(commands, &rendering);
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        if has(stages, vk::ShaderStageFlags::MESH_EXT) {
            gpu.mesh.cmd_draw_mesh_tasks(commands, work.vertices, 1, 1);
        } else {
            device.cmd_draw(commands, work.vertices, work.instances, 0, 0);
        }
        device.cmd_end_rendering(commands);
    }
    Ok(objects)
}

fn has(stages: &Stages, wanted: vk::ShaderStageFlags) -> bool {
    stages.iter().any(|stage| stage.stage == wanted)
}

fn area(work: &Draw) -> vk::Rect2D {
    vk::Extent2D { width: work.size, height: work.size }.into()
}

/// An image that receives the result, and how to render to it.
fn attach(
    gpu: &Gpu,
    work: &Draw,
    format: Format,
) -> Result<(Object, vk::RenderingAttachmentInfo<'static>)> {
    use vk::{ImageUsageFlags as Usage, ResolveModeFlags as Resolve};
    let (usage, resolve, clear) = match format {
        Format::Depth => (Usage::DEPTH_STENCIL_ATTACHMENT, Resolve::SAMPLE_ZERO, 1.0),
        _ => (Usage::COLOR_ATTACHMENT, Resolve::AVERAGE, 0.0),
    };
    let image = |samples| {
        let size = [work.size, work.size, 1];
        let texture = Texture { shape: Shape::D2, format, size, layers: 1, mips: 1, samples };
        gpu.texture(texture, usage, &vec![0; texture.words_before(1) as usize])
    };
    let result = image(1)?;
    let mut attachment = vk::RenderingAttachmentInfo::default()
        .image_view(result.view)
        .image_layout(LAYOUT)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: [clear; 4] } });
    if work.samples > 1 {
        attachment = attachment
            .image_view(image(work.samples)?.view)
            .resolve_mode(resolve)
            .resolve_image_view(result.view)
            .resolve_image_layout(LAYOUT);
    }
    Ok((result, attachment))
}

fn pipeline(
    gpu: &Gpu,
    stages: &Stages,
    layout: vk::PipelineLayout,
    work: &Draw,
) -> Result<vk::Pipeline> {
    let format = vulkan_format(Format::Float4);
    let (bindings, attributes): (Vec<_>, Vec<_>) = (0..work.attributes.len() as u32)
        .map(|row| {
            let binding = vk::VertexInputBindingDescription::default().binding(row).stride(16);
            let attribute = vk::VertexInputAttributeDescription::default();
            (binding, attribute.location(row).binding(row).format(format))
        })
        .unzip();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let topology = match has(stages, vk::ShaderStageFlags::TESSELLATION_CONTROL) {
        true => vk::PrimitiveTopology::PATCH_LIST,
        false => vk::PrimitiveTopology::TRIANGLE_LIST,
    };
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
    let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
    // A negative height turns y upwards, as in Direct3D.
    let size = work.size as f32;
    let viewports = [vk::Viewport::default().y(size).width(size).height(-size).max_depth(1.0)];
    let scissors = [area(work)];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .front_face(vk::FrontFace::CLOCKWISE)
        .line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(work.samples));
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    let opaque = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let (blends, formats) =
        (vec![opaque; work.targets as usize], vec![format; work.targets as usize]);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&formats)
        .depth_attachment_format(vulkan_format(Format::Depth));
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut rendering);
    let made =
        unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(made.map_err(|(_, error)| error).context("the driver refuses the pipeline")?[0])
}
