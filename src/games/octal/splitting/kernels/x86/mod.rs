//! The kernels that are written in x86-64 vector instructions. Each gives the same result as its portable twin.

pub(super) mod avx2;
pub(super) mod avx512;

/// A table for a byte shuffle, whose entries from `first` on are the eight powers of two.
#[inline(always)]
const fn powers_from(first: u32) -> u128 {
    0x8040_2010_0804_0201 << (8 * first)
}

/// The first `N` bytes from `start`.
#[inline(always)]
fn window<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    bytes[start..][..N].as_chunks().0[0]
}
