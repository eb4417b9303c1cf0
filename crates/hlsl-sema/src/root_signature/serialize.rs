//! Writes the contents of a container's `RTS0` part, in the order that Direct3D's own serialiser
//! uses: header, parameters, each parameter's payload, static samplers.

use super::{DescriptorFlags, ParameterKind, RootSignature, StaticSampler, Version};
use crate::types::ResourceClass;

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

impl RootSignature {
    pub fn serialize(&self) -> Vec<u8> {
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let entry = [type_code(&parameter.kind), parameter.visibility as u32, end(&words)];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS]
                .copy_from_slice(&entry);
            self.write_payload(&parameter.kind, &mut words);
        }
        let header = [
            self.version as u32,
            self.parameters.len() as u32,
            4 * HEADER_WORDS as u32,
            self.samplers.len() as u32,
            end(&words),
            self.flags.bits(),
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        words.extend(self.samplers.iter().flat_map(sampler_words));
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    fn write_payload(&self, kind: &ParameterKind, words: &mut Vec<u32>) {
        let flags_word =
            |flags: DescriptorFlags| (self.version == Version::V1_1).then_some(flags.bits());
        match kind {
            ParameterKind::Constants { registers, dwords } => {
                words.extend([registers.first, registers.space, *dwords]);
            }
            ParameterKind::Descriptor { registers, flags } => {
                words.extend([registers.first, registers.space]);
                words.extend(flags_word(*flags));
            }
            ParameterKind::Table(ranges) => {
                words.extend([ranges.len() as u32, end(words) + 8]);
                for range in ranges {
                    let registers = &range.registers;
                    let count = registers.count.unwrap_or(u32::MAX);
                    words.extend([registers.class as u32, count, registers.first, registers.space]);
                    words.extend(flags_word(range.flags));
                    words.push(range.offset.unwrap_or(u32::MAX));
                }
            }
        }
    }
}

/// The byte offset of the next word.
fn end(words: &[u32]) -> u32 {
    4 * words.len() as u32
}

fn type_code(kind: &ParameterKind) -> u32 {
    match kind {
        ParameterKind::Table(_) => 0,
        ParameterKind::Constants { .. } => 1,
        ParameterKind::Descriptor { registers, .. } => match registers.class {
            ResourceClass::Cbv => 2,
            ResourceClass::Srv => 3,
            _ => 4,
        },
    }
}

fn sampler_words(sampler: &StaticSampler) -> [u32; 13] {
    [
        sampler.filter,
        sampler.address[0],
        sampler.address[1],
        sampler.address[2],
        sampler.mip_lod_bias.to_bits(),
        sampler.max_anisotropy,
        sampler.comparison,
        sampler.border_color,
        sampler.min_lod.to_bits(),
        sampler.max_lod.to_bits(),
        sampler.registers.first,
        sampler.registers.space,
        sampler.visibility as u32,
    ]
}
