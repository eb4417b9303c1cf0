//! A file's text, and the way back from a token's offset to a place in it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::Place;
use crate::lexer::{Lexed, lex};

pub(crate) struct Source {
    pub path: Arc<Path>,
    pub text: String,
    /// Made from options rather than read from a file.
    pub is_synthetic: bool,
    /// For each backslash that joins two lines: where it was in the spliced text, and how many
    /// bytes have been taken out up to and including it.
    splices: Vec<(u32, u32)>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Follows a byte order mark, and takes any other file as UTF-8. A stray byte becomes U+FFFD,
    /// which a comment may hold.
    pub fn decode(path: Arc<Path>, bytes: &[u8]) -> (Arc<Self>, Lexed) {
        let (text, _, has_stray_bytes) = encoding_rs::UTF_8.decode(bytes);
        let mut text = text.into_owned();
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        Self::new(path, text, has_stray_bytes, false)
    }

    pub fn synthetic(text: String) -> (Arc<Self>, Lexed) {
        Self::new(Path::new("<command line>").into(), text, false, true)
    }

    fn new(
        path: Arc<Path>,
        text: String,
        has_stray_bytes: bool,
        is_synthetic: bool,
    ) -> (Arc<Self>, Lexed) {
        let (spliced, splices) = splice(&text, has_stray_bytes);
        let lexed = lex(&spliced);
        (Arc::new(Self { path, text, is_synthetic, splices, line_starts: OnceLock::new() }), lexed)
    }

    /// The place of a range of the spliced text.
    pub fn place(&self, range: Range<u32>) -> Place {
        let start = self.unsplice(range.start);
        let end = if range.is_empty() { start } else { self.unsplice(range.end - 1) + 1 };
        let line = self.line(range.start);
        let line_start = self.line_starts()[line as usize - 1] as usize;
        Place::on_line(self.path.to_path_buf(), &self.text, start..end, line, line_start)
    }

    /// The line, counted from one, of an offset in the spliced text.
    pub fn line(&self, offset: u32) -> u32 {
        let offset = self.unsplice(offset) as u32;
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The white space that starts the line of an offset in the spliced text.
    pub fn indentation(&self, offset: u32) -> &str {
        let line = &self.text[self.line_starts()[self.line(offset) as usize - 1] as usize..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    fn unsplice(&self, offset: u32) -> usize {
        let before = self.splices.partition_point(|&(at, _)| at <= offset);
        (offset + self.splices[..before].last().map_or(0, |&(_, removed)| removed)) as usize
    }
}

/// Joins each line that ends in a backslash to the next.
fn splice(text: &str, has_stray_bytes: bool) -> (Cow<'_, str>, Vec<(u32, u32)>) {
    let mut spliced = String::new();
    let mut splices = Vec::new();
    let mut copied = 0;
    for (at, _) in text.match_indices('\\') {
        let Some(rest) = text[at + 1..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')
        else {
            continue;
        };
        // The second byte of many a Shift-JIS character is a backslash's.
        if has_stray_bytes && text[..at].ends_with(|before: char| !before.is_ascii()) {
            continue;
        }
        spliced.push_str(&text[copied..at]);
        copied = text.len() - rest.len();
        splices.push((spliced.len() as u32, (copied - spliced.len()) as u32));
    }
    if splices.is_empty() {
        return (text.into(), splices);
    }
    spliced.push_str(&text[copied..]);
    (spliced.into(), splices)
}
