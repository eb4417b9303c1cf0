//! Buffers, images and samplers, filled from a job and read back after it.

use anyhow::{Result, ensure};
use ash::vk;

use crate::device::Gpu;
use crate::job::{Format, Kind, Resource, Shape, Texture};

/// Direct3D 12 rounds constant buffer views up to this many words.
const CONSTANT_BUFFER_WORDS: usize = 64;
/// Every image stays in this layout.
pub const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A resource's Vulkan objects; those that it has no need of are null.
#[derive(Clone, Copy, Default)]
pub struct Object {
    /// Holds the resource's words, or a copy of a texture's.
    pub buffer: vk::Buffer,
    pub texels: vk::BufferView,
    pub view: vk::ImageView,
    pub sampler: vk::Sampler,
    image: Option<(vk::Image, Texture)>,
    mapping: Option<*const [u32]>,
}

impl Object {
    pub fn words(&self) -> Vec<u32> {
        self.mapping.map_or(Vec::new(), |words| unsafe { &*words }.to_vec())
    }
}

impl Gpu {
    pub fn upload(&self, resource: &Resource) -> Result<Object> {
        match resource.kind {
            Kind::Constants | Kind::Raw | Kind::Counter => {
                self.buffer(&resource.words, resource.kind == Kind::Constants)
            }
            Kind::Typed(format) => {
                let object = self.buffer(&resource.words, false)?;
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(object.buffer)
                    .format(vulkan_format(format))
                    .range(vk::WHOLE_SIZE);
                let texels = unsafe { self.device.create_buffer_view(&info, None)? };
                Ok(Object { texels, ..object })
            }
            Kind::Texture(texture) => {
                use vk::ImageUsageFlags as Usage;
                let usage = if resource.writable { Usage::STORAGE } else { Usage::SAMPLED };
                let object = self.texture(texture, usage, &resource.words)?;
                self.fill(&object, &resource.words);
                Ok(object)
            }
            Kind::Sampler { linear, comparison } => {
                let info = vk::SamplerCreateInfo::default()
                    .mag_filter(vk::Filter::from_raw(linear.into()))
                    .min_filter(vk::Filter::from_raw(linear.into()))
                    .mipmap_mode(vk::SamplerMipmapMode::from_raw(linear.into()))
                    .compare_enable(comparison)
                    .compare_op(vk::CompareOp::LESS)
                    .max_lod(vk::LOD_CLAMP_NONE);
                let sampler = unsafe { self.device.create_sampler(&info, None)? };
                Ok(Object { sampler, ..Object::default() })
            }
        }
    }

    pub fn buffer(&self, words: &[u32], is_constants: bool) -> Result<Object> {
        use vk::BufferUsageFlags as Usage;
        ensure!(!words.is_empty(), "a buffer cannot be empty");
        let mut padded = words.to_vec();
        if is_constants {
            padded.resize(words.len().next_multiple_of(CONSTANT_BUFFER_WORDS), 0);
        }
        let size = 4 * padded.len() as u64;
        let usage = Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let buffer = self.device.create_buffer(&info, None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(buffer))?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let start = self.device.map_memory(memory, 0, size, Default::default())?.cast::<u32>();
            start.copy_from_nonoverlapping(padded.as_ptr(), padded.len());
            let mapping = Some(std::ptr::slice_from_raw_parts(start, words.len()));
            Ok(Object { buffer, mapping, ..Object::default() })
        }
    }

    /// An image with undefined contents, and `words` in its buffer.
    pub fn texture(
        &self,
        texture: Texture,
        usage: vk::ImageUsageFlags,
        words: &[u32],
    ) -> Result<Object> {
        let wanted = texture.words_before(texture.mips) as usize;
        ensure!(words.len() == wanted, "{texture:?} takes {wanted} words, not {}", words.len());
        let (dimensions, view_type) = vulkan_shape(texture.shape);
        let mut info = vk::ImageCreateInfo::default()
            .image_type(dimensions)
            .format(vulkan_format(texture.format))
            .extent(extent(texture.size))
            .mip_levels(texture.mips)
            .array_layers(texture.layers)
            .samples(vk::SampleCountFlags::from_raw(texture.samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        if matches!(texture.shape, Shape::Cube | Shape::CubeArray) {
            info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let memory = self.allocate(self.device.get_image_memory_requirements(image))?;
            self.device.bind_image_memory(image, memory, 0)?;
            let barriers = [vk::ImageMemoryBarrier2::default()
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .new_layout(LAYOUT)
                .image(image)
                .subresource_range(whole(&texture))];
            let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
            self.device.cmd_pipeline_barrier2(self.commands, &dependency);
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(view_type)
                .format(info.format)
                .subresource_range(whole(&texture));
            let view = self.device.create_image_view(&info, None)?;
            Ok(Object { view, image: Some((image, texture)), ..self.buffer(words, false)? })
        }
    }

    fn fill(&self, object: &Object, words: &[u32]) {
        let Some((image, texture)) = object.image else { return };
        let (device, commands) = (&self.device, self.commands);
        if texture.samples > 1 {
            let color = vk::ClearColorValue { uint32: std::array::from_fn(|at| words[at]) };
            let ranges = [whole(&texture)];
            unsafe { device.cmd_clear_color_image(commands, image, LAYOUT, &color, &ranges) }
        } else {
            let (buffer, levels) = (object.buffer, levels(&texture));
            unsafe { device.cmd_copy_buffer_to_image(commands, buffer, image, LAYOUT, &levels) }
        }
    }

    /// Copies a texture to where [`Object::words`] finds it.
    pub fn download(&self, object: &Object) {
        if let Some((image, texture @ Texture { samples: 1, .. })) = object.image {
            let (commands, buffer, levels) = (self.commands, object.buffer, levels(&texture));
            unsafe {
                self.device.cmd_copy_image_to_buffer(commands, image, LAYOUT, buffer, &levels)
            }
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(self.memory_type);
        Ok(unsafe { self.device.allocate_memory(&info, None)? })
    }
}

pub fn vulkan_format(format: Format) -> vk::Format {
    match format {
        Format::Float => vk::Format::R32_SFLOAT,
        Format::Float4 => vk::Format::R32G32B32A32_SFLOAT,
        Format::Int => vk::Format::R32_SINT,
        Format::Int4 => vk::Format::R32G32B32A32_SINT,
        Format::UInt => vk::Format::R32_UINT,
        Format::UInt2 => vk::Format::R32G32_UINT,
        Format::UInt4 => vk::Format::R32G32B32A32_UINT,
        Format::Depth => vk::Format::D32_SFLOAT,
    }
}

fn vulkan_shape(shape: Shape) -> (vk::ImageType, vk::ImageViewType) {
    use vk::{ImageType as Image, ImageViewType as View};
    match shape {
        Shape::D1 => (Image::TYPE_1D, View::TYPE_1D),
        Shape::D1Array => (Image::TYPE_1D, View::TYPE_1D_ARRAY),
        Shape::D2 => (Image::TYPE_2D, View::TYPE_2D),
        Shape::D2Array => (Image::TYPE_2D, View::TYPE_2D_ARRAY),
        Shape::D3 => (Image::TYPE_3D, View::TYPE_3D),
        Shape::Cube => (Image::TYPE_2D, View::CUBE),
        Shape::CubeArray => (Image::TYPE_2D, View::CUBE_ARRAY),
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

fn whole(texture: &Texture) -> vk::ImageSubresourceRange {
    let aspect = match texture.format {
        Format::Depth => vk::ImageAspectFlags::DEPTH,
        _ => vk::ImageAspectFlags::COLOR,
    };
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
    range.level_count(texture.mips).layer_count(texture.layers)
}

fn levels(texture: &Texture) -> Vec<vk::BufferImageCopy> {
    let level = |mip| {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(whole(texture).aspect_mask)
            .mip_level(mip)
            .layer_count(texture.layers);
        vk::BufferImageCopy::default()
            .buffer_offset(4 * u64::from(texture.words_before(mip)))
            .image_subresource(layers)
            .image_extent(extent(texture.size_of_mip(mip)))
    };
    (0..texture.mips).map(level).collect()
}
