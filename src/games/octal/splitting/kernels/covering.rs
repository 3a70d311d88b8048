//! Shows that many heaps at once have a move to one value, by uniting shifted bitmaps of the earlier heaps.

/// How many heaps are verified at once: the bits of a vector, less a byte that is lost to shifting.
pub(crate) const LANES: usize = 504;
/// One bit for each of those heaps.
pub(crate) type Lanes = [u64; 8];

/// Eight offsets into a bitmap that are equal modulo 8, so that one shift aligns them all.
#[derive(Clone, Copy)]
pub(crate) struct Witnesses {
    pub bytes: [u32; 8],
    pub shift: u32,
}

#[inline(always)]
pub(crate) fn lanes_at(bits: &[u8], byte: usize) -> Lanes {
    let words = bits[byte..][..size_of::<Lanes>()].as_chunks().0;
    std::array::from_fn(|word| u64::from_le_bytes(words[word]))
}

pub(super) fn portable(bits: &[u8], witnesses: &[Witnesses], mut lanes: Lanes) -> Lanes {
    for Witnesses { bytes, shift } in witnesses {
        let mut found = [0; 9];
        for &byte in bytes {
            found
                .iter_mut()
                .zip(lanes_at(bits, byte as usize))
                .for_each(|(found, more)| *found |= more);
        }
        for word in 0..8 {
            lanes[word] &= !(found[word] >> shift | found[word + 1] << 1 << (63 - shift));
        }
        if lanes == [0; 8] {
            break;
        }
    }
    lanes
}
