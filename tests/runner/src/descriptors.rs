//! The one descriptor set, with a binding for each register range.

use anyhow::{Result, ensure};
use ash::vk;

use crate::device::Gpu;
use crate::job::{Job, Kind, Resource};
use crate::memory::{LAYOUT, Object};

/// Registers that a shader declares.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub ty: vk::DescriptorType,
    pub writable: bool,
    pub is_counter: bool,
    pub space: u32,
    pub first: u32,
    /// `None` for an unbounded array or a descriptor heap.
    pub count: Option<u32>,
}

fn descriptor_type(kind: Kind, writable: bool) -> vk::DescriptorType {
    match (kind, writable) {
        (Kind::Constants, _) => vk::DescriptorType::UNIFORM_BUFFER,
        (Kind::Raw | Kind::Counter, _) => vk::DescriptorType::STORAGE_BUFFER,
        (Kind::Typed(_), false) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        (Kind::Typed(_), true) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        (Kind::Texture(_), false) => vk::DescriptorType::SAMPLED_IMAGE,
        (Kind::Texture(_), true) => vk::DescriptorType::STORAGE_IMAGE,
        (Kind::Sampler { .. }, _) => vk::DescriptorType::SAMPLER,
    }
}

impl Range {
    fn slot(&self, resource: &Resource) -> Option<usize> {
        let fits = descriptor_type(resource.kind, resource.writable) == self.ty
            && (resource.writable, resource.space) == (self.writable, self.space)
            && (resource.kind == Kind::Counter) == self.is_counter;
        let slot = resource.register.checked_sub(self.first)?;
        (fits && self.count.is_none_or(|count| slot < count)).then_some(slot as usize)
    }

    /// What each register holds. Gaps are null descriptors, which read as zero.
    fn contents(&self, job: &Job, objects: &[Object]) -> Result<Vec<Object>> {
        let mut slots = Vec::new();
        for (resource, object) in job.resources.iter().zip(objects) {
            if let Some(slot) = self.slot(resource) {
                let length = slots.len().max(slot + 1).max(self.count.unwrap_or(0) as usize);
                slots.resize(length, Object::default());
                slots[slot] = *object;
            }
        }
        ensure!(!slots.is_empty(), "the job binds nothing to {self:?}");
        Ok(slots)
    }
}

pub fn describe(
    gpu: &Gpu,
    job: &Job,
    ranges: &[Range],
    objects: &[Object],
) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    let contents = ranges.iter().map(|range| range.contents(job, objects));
    let contents = contents.collect::<Result<Vec<_>>>()?;
    let (mut bindings, mut sizes) = (Vec::new(), Vec::new());
    for (range, slots) in ranges.iter().zip(&contents) {
        let (ty, descriptor_count) = (range.ty, slots.len() as u32);
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(bindings.len() as u32)
            .descriptor_type(ty)
            .descriptor_count(descriptor_count);
        bindings.push(binding.stage_flags(vk::ShaderStageFlags::ALL));
        sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
    }
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [gpu.device.create_descriptor_set_layout(&info, None)?];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(gpu.device.create_descriptor_pool(&info, None)?)
            .set_layouts(&layouts);
        let set = gpu.device.allocate_descriptor_sets(&info)?[0];
        for (binding, slots) in bindings.iter().zip(&contents) {
            write(gpu, set, binding, slots);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        Ok((gpu.device.create_pipeline_layout(&info, None)?, set))
    }
}

fn write(
    gpu: &Gpu,
    set: vk::DescriptorSet,
    binding: &vk::DescriptorSetLayoutBinding,
    slots: &[Object],
) {
    let (mut buffers, mut texels, mut images) = (Vec::new(), Vec::new(), Vec::new());
    for &Object { buffer, texels: texel_view, view, sampler, .. } in slots {
        buffers.push(vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE });
        texels.push(texel_view);
        images.push(vk::DescriptorImageInfo { sampler, image_view: view, image_layout: LAYOUT });
    }
    // Vulkan reads whichever of the arrays suits the descriptor type.
    let write = vk::WriteDescriptorSet::default()
        .dst_set(set)
        .dst_binding(binding.binding)
        .descriptor_type(binding.descriptor_type)
        .buffer_info(&buffers)
        .texel_buffer_view(&texels)
        .image_info(&images);
    unsafe { gpu.device.update_descriptor_sets(&[write], &[]) }
}
