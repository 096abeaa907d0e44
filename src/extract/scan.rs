//! What the line scanners of both languages need.

pub(super) struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        let (mut table, mut index) = ([false; 256], 0);
        while index < bytes.len() {
            table[bytes[index] as usize] = true;
            index += 1;
        }
        Self(table)
    }

    /// The offset of the first of these bytes at or after `from`, or else the end of `text`.
    #[inline]
    pub fn next(&self, text: &[u8], from: usize) -> usize {
        let rest = text.get(from..).unwrap_or_default();
        rest.iter().position(|&byte| self.0[usize::from(byte)]).map_or(text.len(), |offset| from + offset)
    }
}

pub(super) fn count_line_ends(bytes: &[u8]) -> u32 {
    match bytes.len() {
        0..64 => bytes.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>().into(),
        _ => memchr::memchr_iter(b'\n', bytes).count() as u32,
    }
}
