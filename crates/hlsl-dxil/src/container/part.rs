//! The bytes of a part, as it is written.

#[derive(Default)]
pub struct Part(pub Vec<u8>);

impl Part {
    pub fn of_words(words: &[u32]) -> Self {
        let mut part = Self::default();
        part.words(words);
        part
    }

    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn words(&mut self, words: &[u32]) {
        self.0.reserve(4 * words.len());
        words.iter().for_each(|word| self.bytes(&word.to_le_bytes()));
    }

    /// Adds text with a zero after it, and gives its offset.
    pub fn text(&mut self, text: &str) -> u32 {
        let offset = self.len();
        self.bytes(text.as_bytes());
        self.0.push(0);
        offset
    }

    pub fn pad_to_word(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }
}
