//! What the line scanners of both languages need.

use wide::u8x16;

const BLOCK: usize = 16;

pub(super) const NAME: ByteSet =
    ByteSet::of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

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

    /// How many of these bytes `text` starts with.
    pub fn span(&self, text: &str) -> usize {
        text.bytes().take_while(|&byte| self.0[usize::from(byte)]).count()
    }

    pub fn holds_all(&self, text: &str) -> bool {
        self.span(text) == text.len()
    }

    /// The offset of the first of these bytes at or after `from`, or else the end of `text`.
    #[inline]
    pub fn next(&self, text: &[u8], from: usize) -> usize {
        let rest = text.get(from..).unwrap_or_default();
        rest.iter().position(|&byte| self.0[usize::from(byte)]).map_or(text.len(), |offset| from + offset)
    }
}

/// The first bytes of `text`, with zeros past its end.
#[inline]
fn block(text: &[u8]) -> u8x16 {
    u8x16::from_array(
        text.first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))),
    )
}

/// A bit for each byte of the block that is one of `wanted`.
#[inline]
fn places<const N: usize>(block: u8x16, wanted: [u8; N]) -> u32 {
    wanted
        .into_iter()
        .fold(u8x16::splat(0), |found, byte| found | block.simd_eq(u8x16::splat(byte)))
        .to_bitmask()
}

#[inline]
pub(super) fn indentation(line: &[u8]) -> usize {
    match places(block(line), [b' ']).trailing_ones() as usize {
        BLOCK => line.iter().take_while(|&&byte| byte == b' ').count(),
        spaces => spaces,
    }
}

/// The offset of the first of `stops` at or after `at`, or else the end of `text`. Each bracket on the way
/// changes `depth`.
#[inline]
pub(super) fn past_brackets<const N: usize>(
    text: &[u8],
    mut at: usize,
    stops: [u8; N],
    depth: &mut isize,
) -> usize {
    while at < text.len() {
        let block = block(&text[at..]);
        let stop = places(block, stops);
        let before_stop = !stop & stop.wrapping_sub(1);
        *depth += (places(block, *b"([{") & before_stop).count_ones() as isize;
        *depth -= (places(block, *b")]}") & before_stop).count_ones() as isize;
        if stop != 0 {
            return at + stop.trailing_zeros() as usize;
        }
        at += BLOCK;
    }
    text.len()
}

pub(super) fn count_line_ends(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}
