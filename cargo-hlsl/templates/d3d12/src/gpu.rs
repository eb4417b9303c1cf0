//! The least Direct3D 12 that the renderer needs. It waits for the GPU after every frame, so
//! nothing here is ever changed or dropped while in use.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use windows::Win32::Foundation::HANDLE;
use windows::Win32::Graphics::Direct3D::D3D_FEATURE_LEVEL_11_0;
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::*;
use windows::core::{Interface, Result};

use crate::shaders::hlsl::{self, Class, Plain};

pub const FORMAT: DXGI_FORMAT = DXGI_FORMAT_R8G8B8A8_UNORM;
pub const ONE_SAMPLE: DXGI_SAMPLE_DESC = DXGI_SAMPLE_DESC { Count: 1, Quality: 0 };

pub struct Gpu {
    pub device: ID3D12Device,
    pub queue: ID3D12CommandQueue,
    allocator: ID3D12CommandAllocator,
    list: ID3D12GraphicsCommandList,
    fence: ID3D12Fence,
    targets: ID3D12DescriptorHeap,
}

/// Memory that the CPU and the GPU both reach.
pub struct Buffer<T> {
    pub resource: ID3D12Resource,
    len: usize,
    element: PhantomData<T>,
}

/// The descriptors of one table. An engine would take them from one large heap.
pub struct Table(ID3D12DescriptorHeap);

impl Gpu {
    pub fn new() -> Result<Self> {
        let kind = D3D12_COMMAND_LIST_TYPE_DIRECT;
        unsafe {
            let device: ID3D12Device =
                created(|device| D3D12CreateDevice(None, D3D_FEATURE_LEVEL_11_0, device))?;
            let allocator = device.CreateCommandAllocator(kind)?;
            let list: ID3D12GraphicsCommandList =
                device.CreateCommandList(0, kind, &allocator, None)?;
            list.Close()?;
            Ok(Self {
                queue: device.CreateCommandQueue(&D3D12_COMMAND_QUEUE_DESC::default())?,
                fence: device.CreateFence(0, D3D12_FENCE_FLAG_NONE)?,
                targets: device.CreateDescriptorHeap(&D3D12_DESCRIPTOR_HEAP_DESC {
                    Type: D3D12_DESCRIPTOR_HEAP_TYPE_RTV,
                    NumDescriptors: 1,
                    ..Default::default()
                })?,
                device,
                allocator,
                list,
            })
        }
    }

    /// Runs the commands that `record` gives, and waits for them.
    pub fn run(&self, record: impl FnOnce(&ID3D12GraphicsCommandList)) -> Result<()> {
        unsafe {
            self.allocator.Reset()?;
            self.list.Reset(&self.allocator, None)?;
            record(&self.list);
            self.list.Close()?;
            self.queue.ExecuteCommandLists(&[Some(self.list.cast()?)]);
            let done = self.fence.GetCompletedValue() + 1;
            self.queue.Signal(&self.fence, done)?;
            self.fence.SetEventOnCompletion(done, HANDLE::default())
        }
    }

    pub fn root_signature(&self, bytes: &[u8]) -> Result<ID3D12RootSignature> {
        unsafe { self.device.CreateRootSignature(0, bytes) }
    }

    /// A square texture, in the common state.
    pub fn texture(&self, size: u32, flags: D3D12_RESOURCE_FLAGS) -> Result<ID3D12Resource> {
        let desc = D3D12_RESOURCE_DESC {
            Dimension: D3D12_RESOURCE_DIMENSION_TEXTURE2D,
            Width: size.into(),
            Height: size,
            Format: FORMAT,
            Flags: flags,
            ..Default::default()
        };
        self.resource(D3D12_HEAP_TYPE_DEFAULT, desc, D3D12_RESOURCE_STATE_COMMON)
    }

    pub fn upload<T: Plain>(&self, values: &[T]) -> Result<Buffer<T>> {
        let state = D3D12_RESOURCE_STATE_GENERIC_READ;
        let buffer = self.buffer(D3D12_HEAP_TYPE_UPLOAD, values.len(), state)?;
        buffer.write(values)?;
        Ok(buffer)
    }

    pub fn buffer<T>(
        &self,
        heap: D3D12_HEAP_TYPE,
        len: usize,
        state: D3D12_RESOURCE_STATES,
    ) -> Result<Buffer<T>> {
        let alignment = D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT.into();
        let desc = D3D12_RESOURCE_DESC {
            Dimension: D3D12_RESOURCE_DIMENSION_BUFFER,
            Width: ((len * size_of::<T>()) as u64).next_multiple_of(alignment),
            Height: 1,
            Layout: D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
            ..Default::default()
        };
        Ok(Buffer { resource: self.resource(heap, desc, state)?, len, element: PhantomData })
    }

    fn resource(
        &self,
        heap: D3D12_HEAP_TYPE,
        desc: D3D12_RESOURCE_DESC,
        state: D3D12_RESOURCE_STATES,
    ) -> Result<ID3D12Resource> {
        let heap = &D3D12_HEAP_PROPERTIES { Type: heap, ..Default::default() };
        let desc = &D3D12_RESOURCE_DESC {
            DepthOrArraySize: 1,
            MipLevels: 1,
            SampleDesc: ONE_SAMPLE,
            ..desc
        };
        created(|made| unsafe {
            self.device.CreateCommittedResource(heap, D3D12_HEAP_FLAG_NONE, desc, state, None, made)
        })
    }

    /// Puts a view of each texture where the root signature expects it.
    pub fn table(
        &self,
        table: hlsl::Table,
        textures: &[(hlsl::Slot, &ID3D12Resource)],
    ) -> Result<Table> {
        let kind = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
        unsafe {
            let heap: ID3D12DescriptorHeap =
                self.device.CreateDescriptorHeap(&D3D12_DESCRIPTOR_HEAP_DESC {
                    Type: kind,
                    NumDescriptors: table.len,
                    Flags: D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE,
                    NodeMask: 0,
                })?;
            let step = self.device.GetDescriptorHandleIncrementSize(kind);
            for &(slot, texture) in textures {
                let at = slot.cpu_handle(heap.GetCPUDescriptorHandleForHeapStart(), step);
                match slot.binding.class {
                    Class::Uav => self.device.CreateUnorderedAccessView(texture, None, None, at),
                    _ => self.device.CreateShaderResourceView(texture, None, at),
                }
            }
            Ok(Table(heap))
        }
    }

    /// A render target view, good until the next call.
    pub fn target_view(&self, target: &ID3D12Resource) -> D3D12_CPU_DESCRIPTOR_HANDLE {
        unsafe {
            let view = self.targets.GetCPUDescriptorHandleForHeapStart();
            self.device.CreateRenderTargetView(target, None, view);
            view
        }
    }
}

impl<T: Plain> Buffer<T> {
    pub fn write(&self, values: &[T]) -> Result<()> {
        self.mapped(|memory| memory.copy_from_slice(values))
    }

    pub fn mapped<R>(&self, visit: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        let mut start = std::ptr::null_mut();
        unsafe {
            self.resource.Map(0, None, Some(&raw mut start))?;
            let result = visit(std::slice::from_raw_parts_mut(start.cast(), self.len));
            self.resource.Unmap(0, None);
            Ok(result)
        }
    }

    pub fn address(&self) -> hlsl::Address<T> {
        hlsl::Address::new(unsafe { self.resource.GetGPUVirtualAddress() })
    }

    pub fn vertex_view(&self) -> D3D12_VERTEX_BUFFER_VIEW {
        D3D12_VERTEX_BUFFER_VIEW {
            BufferLocation: self.address().0,
            SizeInBytes: (self.len * size_of::<T>()) as u32,
            StrideInBytes: size_of::<T>() as u32,
        }
    }
}

impl Table {
    /// Sets its heap on `list`, and gives where it starts.
    pub fn bind(&self, list: &ID3D12GraphicsCommandList) -> hlsl::Descriptor {
        unsafe {
            list.SetDescriptorHeaps(&[Some(self.0.clone())]);
            self.0.GetGPUDescriptorHandleForHeapStart().into()
        }
    }
}

/// Takes a resource from the common state to `state` for the commands of `record`, and back.
pub fn in_state(
    list: &ID3D12GraphicsCommandList,
    resource: &ID3D12Resource,
    state: D3D12_RESOURCE_STATES,
    record: impl FnOnce(),
) {
    let transition = |before, after| unsafe {
        let transition = D3D12_RESOURCE_TRANSITION_BARRIER {
            // A copy that is never dropped, so it holds no reference.
            pResource: std::mem::transmute_copy(resource),
            Subresource: D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES,
            StateBefore: before,
            StateAfter: after,
        };
        list.ResourceBarrier(&[D3D12_RESOURCE_BARRIER {
            Anonymous: D3D12_RESOURCE_BARRIER_0 { Transition: ManuallyDrop::new(transition) },
            ..Default::default()
        }]);
    };
    transition(D3D12_RESOURCE_STATE_COMMON, state);
    record();
    transition(state, D3D12_RESOURCE_STATE_COMMON);
}

/// Calls a function that gives its result through a pointer.
fn created<T>(create: impl FnOnce(&mut Option<T>) -> Result<()>) -> Result<T> {
    let mut made = None;
    create(&mut made)?;
    Ok(made.expect("Direct3D reported success"))
}
