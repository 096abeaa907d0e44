//! What the line scanners of both languages need.

use wide::u8x16;

const BLOCK: usize = 16;

pub(super) const NAME: ByteSet =
    ByteSet::of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

pub(super) struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).and(bytes)
    }

    pub const fn and(mut self, bytes: &[u8]) -> Self {
        let mut index = 0;
        while index < bytes.len() {
            self.0[bytes[index] as usize] = true;
            index += 1;
        }
        self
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
    // Apart, or the compiler loads every block byte by byte to suit the last one.
    #[cold]
    #[inline(never)]
    fn padded(text: &[u8]) -> u8x16 {
        u8x16::from_array(std::array::from_fn(|index| text.get(index).copied().unwrap_or(0)))
    }
    text.first_chunk().map_or_else(|| padded(text), |bytes| u8x16::from_array(*bytes))
}

#[inline]
fn is(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

/// Counts the bits of one block. `count_ones` is a dozen instructions where the processor is not known.
#[inline]
fn ones(bits: u32) -> isize {
    const OF_BYTE: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < table.len() {
            table[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        table
    };
    let [low, high, ..] = bits.to_le_bytes();
    (OF_BYTE[usize::from(low)] + OF_BYTE[usize::from(high)]).into()
}

/// A bit for each byte of the block that is one of `wanted`.
#[inline]
fn places<const N: usize>(block: u8x16, wanted: [u8; N]) -> u32 {
    wanted.into_iter().fold(u8x16::splat(0), |found, byte| found | is(block, byte)).to_bitmask()
}

#[inline]
pub(super) fn indentation(line: &[u8]) -> usize {
    match places(block(line), [b' ']).trailing_ones() as usize {
        BLOCK => line.iter().take_while(|&&byte| byte == b' ').count(),
        spaces => spaces,
    }
}

/// The offset of the first of `stops` at or after `at`, if it is within two blocks.
#[inline]
pub(super) fn nearby<const N: usize>(text: &[u8], at: usize, stops: [u8; N]) -> Option<usize> {
    let stop = places(block(text.get(at..)?), stops) | places(block(text.get(at + BLOCK..)?), stops) << BLOCK;
    (stop != 0).then(|| at + stop.trailing_zeros() as usize)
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
        // Square and curly brackets differ in one bit.
        let folded = block | u8x16::splat(b'[' ^ b'{');
        let count = |round, other| ones((is(block, round) | is(folded, other)).to_bitmask() & before_stop);
        *depth += count(b'(', b'{') - count(b')', b'}');
        if stop != 0 {
            return at + stop.trailing_zeros() as usize;
        }
        at += BLOCK;
    }
    text.len()
}

/// memchr counts the bytes at both ends one by one, and most texts are short.
#[inline]
pub(super) fn count_line_ends(bytes: &[u8]) -> u32 {
    let in_block = |bytes: &[u8; BLOCK]| places(u8x16::from_array(*bytes), [b'\n']);
    let (blocks, rest) = bytes.as_chunks();
    let in_rest = match bytes.last_chunk() {
        Some(last) => ones(in_block(last) >> (BLOCK - rest.len())),
        None => rest.iter().filter(|&&byte| byte == b'\n').count() as isize,
    };
    (blocks.iter().map(|block| ones(in_block(block))).sum::<isize>() + in_rest) as u32
}
