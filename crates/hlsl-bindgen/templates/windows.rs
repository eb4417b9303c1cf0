#[cfg(windows)]
pub use self::direct3d::{bytecode, input_layout, set_compute_arguments, set_graphics_arguments};

#[cfg(windows)]
mod direct3d {
    extern crate alloc;

    use ::windows::Win32::Graphics::Direct3D12 as d3d;
    use ::windows::Win32::Graphics::Dxgi::Common::DXGI_FORMAT;
    use ::windows::core::{PCSTR, PCWSTR};

    use super::{Argument, Binding, Export, InputLayout, Shader, Slot};

    /// Points at `dxil`, which must outlive the result.
    pub const fn bytecode(dxil: &[u8]) -> d3d::D3D12_SHADER_BYTECODE {
        d3d::D3D12_SHADER_BYTECODE { pShaderBytecode: dxil.as_ptr().cast(), BytecodeLength: dxil.len() }
    }

    /// Points at the result of [`InputLayout::descs`], which must outlive this one.
    pub const fn input_layout(descs: &[d3d::D3D12_INPUT_ELEMENT_DESC]) -> d3d::D3D12_INPUT_LAYOUT_DESC {
        d3d::D3D12_INPUT_LAYOUT_DESC { pInputElementDescs: descs.as_ptr(), NumElements: descs.len() as u32 }
    }

    impl Slot {
        /// Where its view goes in the table at `start`. `step` is the heap's handle increment size.
        pub const fn cpu_handle(&self, start: d3d::D3D12_CPU_DESCRIPTOR_HANDLE, step: u32) -> d3d::D3D12_CPU_DESCRIPTOR_HANDLE {
            d3d::D3D12_CPU_DESCRIPTOR_HANDLE { ptr: start.ptr + self.offset as usize * step as usize }
        }
    }

    impl Shader {
        /// For a pipeline state's description.
        pub const fn bytecode(&self) -> d3d::D3D12_SHADER_BYTECODE {
            bytecode(self.dxil())
        }
    }

    impl Export {
        /// For a state object's description, and for `GetShaderIdentifier`.
        pub const fn pcwstr(&self) -> PCWSTR {
            PCWSTR(self.wide_name.as_ptr())
        }
    }

    impl Binding {
        /// For a root signature that is built by hand.
        pub const fn range(&self) -> d3d::D3D12_DESCRIPTOR_RANGE {
            d3d::D3D12_DESCRIPTOR_RANGE {
                RangeType: d3d::D3D12_DESCRIPTOR_RANGE_TYPE(self.class as i32),
                NumDescriptors: self.count,
                BaseShaderRegister: self.register,
                RegisterSpace: self.space,
                OffsetInDescriptorsFromTableStart: d3d::D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND,
            }
        }

        /// The `ViewDimension` of its shader resource view.
        pub const fn srv_dimension(&self) -> d3d::D3D12_SRV_DIMENSION {
            d3d::D3D12_SRV_DIMENSION(self.dimension.view())
        }

        /// The `ViewDimension` of its unordered access view.
        pub const fn uav_dimension(&self) -> d3d::D3D12_UAV_DIMENSION {
            d3d::D3D12_UAV_DIMENSION(self.dimension.view())
        }
    }

    impl InputLayout {
        /// What a `D3D12_INPUT_LAYOUT_DESC` points at.
        pub fn descs(&self) -> alloc::vec::Vec<d3d::D3D12_INPUT_ELEMENT_DESC> {
            let descs = self.elements.iter().map(|element| d3d::D3D12_INPUT_ELEMENT_DESC {
                SemanticName: PCSTR(element.semantic.as_ptr().cast()),
                SemanticIndex: element.index,
                Format: DXGI_FORMAT(element.format),
                InputSlot: element.slot,
                AlignedByteOffset: element.offset,
                InputSlotClass: d3d::D3D12_INPUT_CLASSIFICATION(element.instance_step.is_some().into()),
                InstanceDataStepRate: element.instance_step.unwrap_or(0),
            });
            descs.collect()
        }
    }

    impl From<d3d::D3D12_GPU_DESCRIPTOR_HANDLE> for super::Descriptor {
        fn from(handle: d3d::D3D12_GPU_DESCRIPTOR_HANDLE) -> Self {
            Self(handle.ptr)
        }
    }

    macro_rules! setter {
        ($name:ident, $constants:ident, $cbv:ident, $srv:ident, $uav:ident, $table:ident) => {
            /// Sets every root parameter, from the `list()` of a root signature's `Arguments`.
            ///
            /// # Safety
            ///
            /// That root signature must be set on `list`, and the addresses and descriptors must
            /// stay valid until the GPU has run it.
            pub unsafe fn $name(list: &d3d::ID3D12GraphicsCommandList, arguments: &[Argument<'_>]) {
                for (index, argument) in (0..).zip(arguments) {
                    // SAFETY: the caller's promise.
                    unsafe {
                        match *argument {
                            Argument::Constants(bytes) => {
                                let mut words = [0_u32; 64];
                                for (word, bytes) in words.iter_mut().zip(bytes.chunks(4)) {
                                    *word = bytes.iter().rfold(0, |word, &byte| (word << 8) | u32::from(byte));
                                }
                                let count = bytes.len().div_ceil(4).min(words.len());
                                list.$constants(index, count as u32, words.as_ptr().cast(), 0);
                            }
                            Argument::Cbv(address) => list.$cbv(index, address),
                            Argument::Srv(address) => list.$srv(index, address),
                            Argument::Uav(address) => list.$uav(index, address),
                            Argument::Table(start) => list.$table(index, d3d::D3D12_GPU_DESCRIPTOR_HANDLE { ptr: start }),
                            Argument::Unused => {}
                        }
                    }
                }
            }
        };
    }

    setter!(
        set_compute_arguments,
        SetComputeRoot32BitConstants,
        SetComputeRootConstantBufferView,
        SetComputeRootShaderResourceView,
        SetComputeRootUnorderedAccessView,
        SetComputeRootDescriptorTable
    );

    setter!(
        set_graphics_arguments,
        SetGraphicsRoot32BitConstants,
        SetGraphicsRootConstantBufferView,
        SetGraphicsRootShaderResourceView,
        SetGraphicsRootUnorderedAccessView,
        SetGraphicsRootDescriptorTable
    );
}
