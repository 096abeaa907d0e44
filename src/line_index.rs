//! Takes a text, and gives the line on which each of its offsets lies.

/// Turns byte offsets into line numbers.
pub(crate) struct LineIndex {
    line_ends: Vec<usize>,
    first_line: u32,
}

impl LineIndex {
    pub fn new(text: &str, first_line: u32) -> Self {
        Self { line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(), first_line }
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.first_line + self.line_ends.partition_point(|&end| end < offset) as u32
    }
}
