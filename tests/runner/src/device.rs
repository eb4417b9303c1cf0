//! The first Vulkan 1.3 device, with one command buffer.

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use ash::{ext, khr, vk};

use crate::translate::Shader;

/// ash 0.38 predates this extension, whose feature struct is that of the NV one.
const COMPUTE_DERIVATIVES: &CStr = c"VK_KHR_compute_shader_derivatives";

const EXTENSIONS: [&CStr; 4] = [
    ext::robustness2::NAME,
    ext::mesh_shader::NAME,
    khr::shader_maximal_reconvergence::NAME,
    COMPUTE_DERIVATIVES,
];

pub struct Gpu {
    pub device: ash::Device,
    pub mesh: ext::mesh_shader::Device,
    pub commands: vk::CommandBuffer,
    pub memory_type: u32,
    pub wave_size: u32,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        unsafe {
            let loader = Box::leak(Box::new(ash::Entry::load()?));
            let app = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&app);
            let instance = loader.create_instance(&info, None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("no device")?;
            let device = create_device(&instance, physical)?;

            let mut subgroup = vk::PhysicalDeviceSubgroupProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroup);
            instance.get_physical_device_properties2(physical, &mut properties);
            let host =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory_type = instance
                .get_physical_device_memory_properties(physical)
                .memory_types_as_slice()
                .iter()
                .position(|memory| memory.property_flags.contains(host))
                .context("no host-visible memory")? as u32;

            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&info, None)?)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            let mesh = ext::mesh_shader::Device::new(&instance, &device);
            Ok(Self { device, mesh, commands, memory_type, wave_size: subgroup.subgroup_size })
        }
    }

    pub fn stage(&self, shader: &Shader) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let info = vk::ShaderModuleCreateInfo::default().code(&shader.spirv);
        let module = unsafe { self.device.create_shader_module(&info, None)? };
        // dxil-spirv gives every entry point this name.
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        Ok(stage.stage(shader.stage).module(module))
    }

    pub fn begin(&self) -> Result<()> {
        unsafe {
            self.device.reset_command_buffer(self.commands, Default::default())?;
            Ok(self.device.begin_command_buffer(self.commands, &Default::default())?)
        }
    }

    /// Makes everything before it visible to everything after it, the host included.
    pub fn barrier(&self) {
        let stages = vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST;
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(stages)
            .src_access_mask(access)
            .dst_stage_mask(stages)
            .dst_access_mask(access)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &info) }
    }

    /// Runs the recorded commands to their end.
    pub fn finish(&self) -> Result<()> {
        self.barrier();
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            let queue = self.device.get_device_queue(0, 0);
            let commands = [self.commands];
            let info = vk::SubmitInfo::default().command_buffers(&commands);
            self.device.queue_submit(queue, &[info], vk::Fence::null())?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }
}

/// Turns on every feature that the device has.
fn create_device(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<ash::Device> {
    let offered = unsafe { instance.enumerate_device_extension_properties(physical)? };
    for name in EXTENSIONS {
        let found = offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name));
        ensure!(found, "the device lacks {name:?}, which lavapipe of Mesa 26 has");
    }
    let mut core11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut core12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut core13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
    let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
    let mut derivatives = vk::PhysicalDeviceComputeShaderDerivativesFeaturesNV::default();
    let mut reconvergence = vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut core11)
        .push_next(&mut core12)
        .push_next(&mut core13)
        .push_next(&mut robustness)
        .push_next(&mut mesh)
        .push_next(&mut derivatives)
        .push_next(&mut reconvergence);
    let extensions = EXTENSIONS.map(CStr::as_ptr);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    unsafe {
        instance.get_physical_device_features2(physical, &mut features);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        Ok(instance.create_device(physical, &info, None)?)
    }
}
