//! LLVM's bitstream: nested blocks of records. Only those of text are abbreviated.

/// The width of the id that opens each entry of a block.
const ID_WIDTH: u32 = 3;
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const RECORD: u64 = 3;
const TEXT_RECORD: u64 = 4;

pub struct Bitstream {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not in `bytes` yet.
    pending: u64,
    pending_bits: u32,
    id_width: u32,
}

impl Bitstream {
    pub fn new(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend(b"BC\xc0\xde");
        Self { bytes, pending: 0, pending_bits: 0, id_width: 2 }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    pub fn block(&mut self, id: u32, contents: impl FnOnce(&mut Self)) {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.fixed(id.into(), 8);
        self.fixed(ID_WIDTH.into(), 4);
        self.align();
        self.fixed(0, 32);
        let start = self.bytes.len();
        let outer_width = std::mem::replace(&mut self.id_width, ID_WIDTH);
        contents(self);
        self.fixed(END_BLOCK, ID_WIDTH);
        self.align();
        self.id_width = outer_width;
        let words = (self.bytes.len() - start) as u32 / 4;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.begin_record(code, operands.len());
        for &operand in operands {
            self.operand(operand);
        }
    }

    /// A record of the bytes of `text`.
    pub fn text_record(&mut self, code: u32, text: &str) {
        self.begin_record(code, text.len());
        text.bytes().for_each(|byte| self.operand(byte.into()));
    }

    /// Lets [`Self::text`] write records of `code` in this block, with a number first or without.
    pub fn abbreviate_text(&mut self, code: u8, has_number: bool) {
        const FIXED: u64 = 1;
        const VARIABLE: u64 = 2;
        const ARRAY: u64 = 3;
        let with_width = |encoding: u64, width: u64| encoding << 1 | width << 4;
        self.fixed(DEFINE_ABBREVIATION, ID_WIDTH);
        self.fixed(3 + u64::from(has_number), 5);
        self.fixed(1 | u64::from(code) << 1, 9);
        if has_number {
            self.fixed(with_width(VARIABLE, 6), 9);
        }
        self.fixed(ARRAY << 1, 4);
        self.fixed(with_width(FIXED, 8), 9);
    }

    pub fn text(&mut self, number: Option<u64>, text: &str) {
        self.fixed(TEXT_RECORD, ID_WIDTH);
        number.into_iter().for_each(|number| self.operand(number));
        self.operand(text.len() as u64);
        let (words, rest) = text.as_bytes().as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word).into(), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }

    /// Exactly `length` operands must follow.
    #[inline]
    pub fn begin_record(&mut self, code: u32, length: usize) {
        let (code, width) = short_operand(code.into());
        self.fixed(RECORD | code << ID_WIDTH, ID_WIDTH + width);
        self.operand(length as u64);
    }

    /// Five bits at a time, each group with a sixth that says whether more follow.
    #[inline(always)]
    pub fn operand(&mut self, mut value: u64) {
        while value >= 1 << 10 {
            self.fixed(value & 31 | (value >> 5 & 31) << 6 | 0x820, 12);
            value >>= 10;
        }
        let (bits, width) = short_operand(value);
        self.fixed(bits, width);
    }

    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }
}

/// The bits of an operand below 1024, and how many they are.
#[inline(always)]
fn short_operand(value: u64) -> (u64, u32) {
    if value < 32 { (value, 6) } else { (value & 31 | (value >> 5) << 6 | 0x20, 12) }
}

/// Puts the sign in the lowest bit, so that small negative numbers stay short.
pub fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_are_written_in_groups_of_five_bits() {
        for value in [0, 31, 32, 1023, 1024, 0x8000, u64::MAX] {
            let mut stream = Bitstream::new(0);
            stream.operand(value);
            stream.align();
            let mut bytes = stream.finish().split_off(4);
            bytes.resize(16, 0);
            let bits = u128::from_le_bytes(bytes.try_into().unwrap());
            let groups = (0..13).map(|group| (bits >> (6 * group) & 31) << (5 * group));
            assert_eq!(groups.sum::<u128>(), value.into());
            let continued = (0..13).filter(|group| bits >> (6 * group) & 32 != 0).count();
            assert_eq!(continued as u32, value.max(1).ilog2() / 5);
        }
    }
}
