//! Looking at sixteen bytes of the source at once.

use wide::u8x16;

pub(super) const WIDTH: usize = 16;

/// Sixteen bytes. Those past the end of the source are NUL, which the source never holds.
#[derive(Clone, Copy)]
pub(super) struct Block([u8; WIDTH]);

impl Block {
    #[inline(always)]
    pub(super) fn at(bytes: &[u8], offset: usize) -> Self {
        match bytes.get(offset..offset + WIDTH).and_then(<[u8]>::first_chunk) {
            Some(&whole) => Self(whole),
            None => Self::padded(bytes, offset),
        }
    }

    #[cold]
    #[inline(never)]
    fn padded(bytes: &[u8], offset: usize) -> Self {
        let mut block = [0; WIDTH];
        block.iter_mut().zip(bytes.iter().skip(offset)).for_each(|(slot, &byte)| *slot = byte);
        Self(block)
    }

    /// The first eight bytes, with the first one lowest.
    #[inline(always)]
    pub(super) fn first_word(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }

    /// How many ASCII letters, digits and underscores the block starts with.
    #[inline(always)]
    pub(super) fn name_length(self) -> usize {
        let bytes = u8x16::from_array(self.0);
        let within = |bytes: u8x16, first: u8, last: u8| {
            let distance = bytes - u8x16::splat(first);
            distance.min(u8x16::splat(last - first)).simd_eq(distance)
        };
        let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
        let others = within(bytes, b'0', b'9') | bytes.simd_eq(u8x16::splat(b'_'));
        (letters | others).to_bitmask().trailing_ones() as usize
    }

    /// A bit for each byte that is one of `wanted`.
    #[inline(always)]
    fn matches<const N: usize>(self, wanted: [u8; N]) -> u32 {
        let equal = |byte| u8x16::from_array(self.0).simd_eq(u8x16::splat(byte));
        wanted.into_iter().fold(u8x16::splat(0), |found, byte| found | equal(byte)).to_bitmask()
    }
}

/// The offset of the first byte from `offset` on that is one of `wanted`, or else of the end.
#[inline(always)]
pub(super) fn find<const N: usize>(bytes: &[u8], mut offset: usize, wanted: [u8; N]) -> usize {
    while offset < bytes.len() {
        let found = Block::at(bytes, offset).matches(wanted)
            | Block::at(bytes, offset + WIDTH).matches(wanted) << WIDTH;
        if found != 0 {
            return offset + found.trailing_zeros() as usize;
        }
        offset += 2 * WIDTH;
    }
    bytes.len()
}

/// The offset of the first byte from `offset` on that is not a space.
#[inline(always)]
pub(super) fn skip_spaces(bytes: &[u8], mut offset: usize) -> usize {
    loop {
        let spaces = Block::at(bytes, offset).matches([b' '])
            | Block::at(bytes, offset + WIDTH).matches([b' ']) << WIDTH;
        if spaces != u32::MAX {
            return offset + spaces.trailing_ones() as usize;
        }
        offset += 2 * WIDTH;
    }
}
