//! Runs DXIL on a Vulkan device, by way of dxil-spirv: a job for each line of input, and its
//! outcome on a line of output.
//!
//! Vulkan objects are never destroyed, so the caller starts a new runner now and then. That is
//! also what makes the `unsafe` calls sound: every handle and mapping outlives its uses.

mod descriptors;
mod device;
mod draw;
mod job;
mod memory;
mod translate;

use anyhow::{Context, Result};
use ash::vk;

use device::Gpu;
use job::{Job, Outcome, Work};

fn main() -> Result<()> {
    let gpu = Gpu::open().context("cannot open a Vulkan device")?;
    println!("ready");
    for line in std::io::stdin().lines() {
        let job = serde_json::from_str(&line?)?;
        let outcome: Outcome = run(&gpu, &job).map_err(|error| format!("{error:#}"));
        println!("{}", serde_json::to_string(&outcome)?);
    }
    Ok(())
}

fn run(gpu: &Gpu, job: &Job) -> Result<Vec<Vec<u32>>> {
    let (shaders, ranges) = translate::translate(job, gpu.wave_size)?;
    let stages = shaders.iter().map(|shader| gpu.stage(shader)).collect::<Result<Vec<_>>>()?;
    gpu.begin()?;
    let uploads = job.resources.iter().map(|resource| gpu.upload(resource));
    let mut objects = uploads.collect::<Result<Vec<_>>>()?;
    let (layout, set) = descriptors::describe(gpu, job, &ranges, &objects)?;
    gpu.barrier();
    let bind = |point| unsafe {
        gpu.device.cmd_bind_descriptor_sets(gpu.commands, point, layout, 0, &[set], &[]);
    };
    match &job.work {
        Work::Dispatch(groups) => {
            bind(vk::PipelineBindPoint::COMPUTE);
            dispatch(gpu, stages[0], layout, *groups)?;
        }
        Work::Draw(work) => {
            bind(vk::PipelineBindPoint::GRAPHICS);
            objects.extend(draw::draw(gpu, &stages, layout, work)?);
        }
    }
    gpu.barrier();
    objects.iter().for_each(|object| gpu.download(object));
    gpu.finish()?;
    Ok(objects.iter().map(memory::Object::words).collect())
}

fn dispatch(
    gpu: &Gpu,
    stage: vk::PipelineShaderStageCreateInfo,
    layout: vk::PipelineLayout,
    [x, y, z]: [u32; 3],
) -> Result<()> {
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
    unsafe {
        let made = gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        let pipeline = made.map_err(|(_, error)| error).context("the driver refuses it")?[0];
        gpu.device.cmd_bind_pipeline(gpu.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        gpu.device.cmd_dispatch(gpu.commands, x, y, z);
    }
    Ok(())
}
