//! The digest that makes Direct3D trust a container: MD5's rounds with a padding of its own.

use md5::block_api::compress;

const MD5_START: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

pub fn digest(bytes: &[u8]) -> [u8; 16] {
    let (blocks, tail) = bytes.as_chunks::<64>();
    let mut state = MD5_START;
    compress(&mut state, blocks);

    // The last block opens and ends with the length, and takes the tail in between if it fits.
    let mut padding = [[0; 64]; 2];
    let start = if tail.len() < 56 { 68 } else { 0 };
    let flat = padding.as_flattened_mut();
    flat[start..][..tail.len()].copy_from_slice(tail);
    flat[start + tail.len()] = 0x80;
    let length = bytes.len() as u32;
    flat[64..68].copy_from_slice(&(length << 3).to_le_bytes());
    flat[124..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &padding[start / 64..]);

    std::array::from_fn(|byte| state[byte / 4].to_le_bytes()[byte % 4])
}
