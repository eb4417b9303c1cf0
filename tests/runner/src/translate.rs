//! DXIL to SPIR-V, giving each register range the next binding of descriptor set 0.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use ash::vk::{self, DescriptorType};
use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding,
    VulkanBinding, VulkanDescriptorType, VulkanVertexInput,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob, ShaderStage};

use crate::descriptors::Range;
use crate::job::{HEAP_SPACE, Job, Work};

pub struct Shader {
    pub stage: vk::ShaderStageFlags,
    pub spirv: Vec<u32>,
}

/// The job's shaders, and their ranges by binding number.
pub fn translate(job: &Job, wave_size: u32) -> Result<(Vec<Shader>, Vec<Range>)> {
    let samples = if let Work::Draw(draw) = &job.work { draw.samples } else { 1 };
    let binder = Binder::default();
    let mut shaders = Vec::new();
    for words in &job.shaders {
        let container: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let blob = ParsedBlob::parse(&container).context("cannot parse the container")?;
        let mut converter = Converter::new(&blob)?;
        for option in options(wave_size, samples) {
            converter.add_option(&option)?;
        }
        binder.attach(&mut converter);
        converter.run().context("cannot translate DXIL to SPIR-V")?;
        let stage = vulkan_stage(blob.shader_stage())?;
        shaders.push(Shader { stage, spirv: converter.compiled_spirv()? });
    }
    let ranges = binder.0.lock().unwrap().clone();
    Ok((shaders, ranges))
}

fn vulkan_stage(stage: ShaderStage) -> Result<vk::ShaderStageFlags> {
    Ok(match stage {
        ShaderStage::Compute => vk::ShaderStageFlags::COMPUTE,
        ShaderStage::Vertex => vk::ShaderStageFlags::VERTEX,
        ShaderStage::Hull => vk::ShaderStageFlags::TESSELLATION_CONTROL,
        ShaderStage::Domain => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
        ShaderStage::Geometry => vk::ShaderStageFlags::GEOMETRY,
        ShaderStage::Pixel => vk::ShaderStageFlags::FRAGMENT,
        ShaderStage::Amplification => vk::ShaderStageFlags::TASK_EXT,
        ShaderStage::Mesh => vk::ShaderStageFlags::MESH_EXT,
        other => bail!("cannot run a shader of stage {other:?}"),
    })
}

fn options(wave_size: u32, sample_count: u32) -> Vec<ConverterOption> {
    use ConverterOption::*;
    vec![
        // Every buffer is bound at offset 0, so the offset bindings are never read.
        SsboAlignment { alignment: 1 },
        ScalarBlockLayout { supported: true, supports_per_component_robustness: true },
        TypedUavReadWithoutFormat { supported: true },
        ShaderDemoteToHelper { supported: true },
        RasterizerSampleCount { sample_count, spec_constant: false },
        SubgroupProperties { minimum_size: wave_size, maximum_size: wave_size },
        ComputeShaderDerivatives { supports_nv: false, supports_khr: true },
        QuadControlReconvergence {
            supports_quad_control: false,
            supports_maximal_reconvergence: true,
            force_maximal_reconvergence: true,
        },
    ]
}

#[derive(Clone, Default)]
struct Binder(Arc<Mutex<Vec<Range>>>);

impl Binder {
    fn attach(&self, converter: &mut Converter) {
        converter
            .set_vertex_input_remapper(|d3d| Some(VulkanVertexInput { location: d3d.start_row }));
        let binder = self.clone();
        converter.set_cbv_remapper(move |d3d| {
            Some(CbvVulkanBinding::Uniform(binder.bind(range(d3d, DescriptorType::UNIFORM_BUFFER))))
        });
        let binder = self.clone();
        converter.set_sampler_remapper(move |d3d| {
            Some(binder.bind(range(d3d, DescriptorType::SAMPLER)))
        });
        let binder = self.clone();
        converter.set_srv_remapper(move |d3d| {
            let buffer_binding = binder.bind(view(d3d, false));
            Some(SrvVulkanBinding { buffer_binding, offset_binding: buffer_binding })
        });
        let binder = self.clone();
        converter.set_uav_remapper(move |uav| {
            let range = view(&uav.binding, true);
            let buffer_binding = binder.bind(range);
            let counter = uav.has_counter.then(|| binder.bind(Range { is_counter: true, ..range }));
            let counter_binding = counter.unwrap_or(buffer_binding);
            Some(UavVulkanBinding {
                buffer_binding,
                counter_binding,
                offset_binding: buffer_binding,
            })
        });
    }

    fn bind(&self, range: Range) -> VulkanBinding {
        let mut ranges = self.0.lock().unwrap();
        ranges.push(range);
        VulkanBinding {
            set: 0,
            binding: ranges.len() as u32 - 1,
            root_constant_index: 0,
            bindless: Bindless { heap_root_offset: 0, use_heap: range.space == HEAP_SPACE },
            // Left to itself, dxil-spirv makes texel buffers, which cannot hold 16-bit values.
            descriptor_type: match range.ty {
                DescriptorType::STORAGE_BUFFER => VulkanDescriptorType::Ssbo,
                _ => VulkanDescriptorType::Identity,
            },
        }
    }
}

fn range(d3d: &D3dBinding, ty: DescriptorType) -> Range {
    Range {
        ty,
        writable: false,
        is_counter: false,
        space: d3d.register_space,
        first: if d3d.register_space == HEAP_SPACE { 0 } else { d3d.register_index },
        count: (d3d.range_size != u32::MAX).then_some(d3d.range_size),
    }
}

fn view(d3d: &D3dBinding, writable: bool) -> Range {
    use ResourceKind::*;
    let ty = match (d3d.kind, writable) {
        (RawBuffer | StructuredBuffer, _) => DescriptorType::STORAGE_BUFFER,
        (TypedBuffer | TBuffer, false) => DescriptorType::UNIFORM_TEXEL_BUFFER,
        (TypedBuffer, true) => DescriptorType::STORAGE_TEXEL_BUFFER,
        (_, false) => DescriptorType::SAMPLED_IMAGE,
        (_, true) => DescriptorType::STORAGE_IMAGE,
    };
    Range { writable, ..range(d3d, ty) }
}
