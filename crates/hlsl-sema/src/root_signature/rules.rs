//! What Direct3D demands of a root signature by itself, beyond its grammar.

use std::ops::RangeInclusive;

use super::coverage::Claim;
use super::{
    DescriptorFlags, DescriptorRange, Fault, ParameterKind, Registers, RootSignature,
    StaticSampler, Visibility, keywords, range_offsets,
};
use crate::types::ResourceClass;

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
const MIP_LOD_BIASES: RangeInclusive<f32> = -16.0..=15.99;
const MAX_ANISOTROPY: u32 = 16;

pub fn check(signature: &RootSignature) -> Result<(), Fault> {
    for parameter in &signature.parameters {
        match &parameter.kind {
            ParameterKind::Constants { .. } => {}
            ParameterKind::Descriptor { registers, flags } => check_flags(registers, *flags)?,
            ParameterKind::Table(ranges) => check_table(ranges)?,
        }
    }
    signature.samplers.iter().try_for_each(check_sampler)?;
    check_claims(signature)
}

fn require(holds: bool, registers: &Registers, otherwise: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(&registers.source, otherwise)) }
}

fn check_table(ranges: &[DescriptorRange]) -> Result<(), Fault> {
    let is_sampler = |range: &DescriptorRange| range.registers.class == ResourceClass::Sampler;
    for (range, start) in range_offsets(ranges) {
        let registers = &range.registers;
        let mixed = "a table cannot hold both samplers and other descriptors";
        require(is_sampler(range) == is_sampler(&ranges[0]), registers, mixed)?;
        require(registers.count != Some(0), registers, "'numDescriptors' cannot be 0")?;
        let appended = "a range that follows an unbounded one needs an 'offset'";
        require(start <= u32::MAX.into(), registers, appended)?;
        let fits = registers.last() <= u32::MAX.into();
        require(fits, registers, "the range runs past the last register")?;
        let end = start + u64::from(registers.count.unwrap_or(0));
        require(end <= 1 << 32, registers, "the range runs past the last offset of a table")?;
        check_flags(registers, range.flags)?;
    }
    Ok(())
}

fn check_flags(registers: &Registers, flags: DescriptorFlags) -> Result<(), Fault> {
    let data_flags = (flags & DescriptorFlags::DATA).bits().count_ones();
    let has_data = registers.class != ResourceClass::Sampler;
    require(has_data || data_flags == 0, registers, "samplers cannot have a DATA_ flag")?;
    require(data_flags <= 1, registers, "only one DATA_ flag can be given")?;
    let clash = DescriptorFlags::DATA_STATIC | DescriptorFlags::DESCRIPTORS_VOLATILE;
    require(!flags.contains(clash), registers, "DATA_STATIC cannot go with DESCRIPTORS_VOLATILE")
}

fn check_sampler(sampler: &StaticSampler) -> Result<(), Fault> {
    let registers = &sampler.registers;
    let bias_fits = MIP_LOD_BIASES.contains(&sampler.mip_lod_bias);
    require(bias_fits, registers, "'mipLODBias' must be between -16 and 15.99")?;
    let anisotropy_fits = sampler.max_anisotropy <= MAX_ANISOTROPY;
    require(anisotropy_fits, registers, "'maxAnisotropy' cannot be more than 16")?;
    let compares = sampler.comparison != keywords::COMPARISON_NONE;
    let message = "a comparison filter cannot go with COMPARISON_NONE";
    require(compares || !keywords::is_comparison_filter(sampler.filter), registers, message)
}

/// No stage may see a register twice, and none may be in a reserved space.
fn check_claims(signature: &RootSignature) -> Result<(), Fault> {
    let mut claims: Vec<Claim> = signature.claims_as_written().collect();
    claims
        .sort_by_key(|Claim { registers, .. }| (registers.class, registers.space, registers.first));
    // With no overlap so far, each visibility's latest claim is also the one that ends last.
    let mut latest: [Option<&Claim>; keywords::VISIBILITIES.len()] = Default::default();
    for claim in &claims {
        let reserved = "register spaces from 4294967280 up are reserved for the system";
        require(claim.registers.space < FIRST_RESERVED_SPACE, &claim.registers, reserved)?;
        if let Some(other) = latest.iter().flatten().find(|other| overlaps(other, claim)) {
            return Err(overlap_fault(signature, &claim.registers, &other.registers));
        }
        latest[claim.visibility as usize] = Some(claim);
    }
    Ok(())
}

fn overlaps(lower: &Claim, upper: &Claim) -> bool {
    let (a, b) = (&lower.registers, &upper.registers);
    let seen_together = lower.visibility == upper.visibility
        || lower.visibility == Visibility::All
        || upper.visibility == Visibility::All;
    seen_together && (a.class, a.space) == (b.class, b.space) && a.last() >= b.first.into()
}

fn overlap_fault(signature: &RootSignature, upper: &Registers, lower: &Registers) -> Fault {
    let (earlier, later) =
        if upper.source.start < lower.source.start { (upper, lower) } else { (lower, upper) };
    let earlier = &signature.text[earlier.source.start as usize..earlier.source.end as usize];
    let (letter, number, space) = (upper.class.letter(), upper.first, upper.space);
    let message =
        format!("register {letter}{number} of space {space} is also bound by '{earlier}'");
    Fault::new(&later.source, message)
}
