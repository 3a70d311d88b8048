//! What the fast paths ask of a processor, and a version that needs only 64-bit words.

/// The bytes that a kernel classifies at once, one for each bit of a mask.
pub(super) const BLOCK: usize = 64;
/// The bytes that a kernel may look at to read one number.
pub(super) const WINDOW: usize = 32;

pub(super) trait Kernel: Copy {
    /// Runs `work` with this kernel's instructions enabled. Only code inlined into it gains from them.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T;

    /// The masks of the digits and of ASCII white space.
    fn digits_and_spaces(self, block: &[u8; BLOCK]) -> [u64; 2];

    /// The masks of the coins and of the tails among them, in either case.
    fn coins_and_tails(self, block: &[u8; BLOCK]) -> [u64; 2];

    /// The number whose last digit ends `window`, if it has at most 24 digits and fits a word.
    fn number(self, window: &[u8; WINDOW]) -> Option<u64>;
}

/// Joins three groups of eight digits, the highest first.
#[inline(always)]
pub(super) fn join([high, middle, low]: [u64; 3]) -> Option<u64> {
    high.checked_mul(10_u64.pow(16))?.checked_add(middle * 10_u64.pow(8) + low)
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

const ONES: u64 = 0x0101_0101_0101_0101;
const TOPS: u64 = 0x80 * ONES;

/// The top bit of each byte of `word` that lies in the ASCII range `low..=high`.
#[inline(always)]
fn within(word: u64, low: u8, high: u8) -> u64 {
    let at_least = |bound: u8| (word & !TOPS) + u64::from(0x80 - bound) * ONES;
    at_least(low) & !at_least(high + 1) & !word & TOPS
}

/// Gathers the top bits of the bytes that `test` marks in each word of `block`.
#[inline(always)]
fn mask(block: &[u8; BLOCK], test: impl Fn(u64) -> u64) -> u64 {
    let gathered = |bytes: [u8; 8]| test(u64::from_le_bytes(bytes)).wrapping_mul(0x0002_0408_1020_4081) >> 56;
    block.as_chunks().0.iter().rfold(0, |mask, &bytes| mask << 8 | gathered(bytes))
}

/// The value of eight digits, the first in the lowest byte, by joining neighbours three times.
#[inline(always)]
fn eight_digits(word: u64) -> u64 {
    let twos = (word & (0x0f * ONES)).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (twos & 0x00ff_00ff_00ff_00ff).wrapping_mul(100 << 16 | 1) >> 16;
    (fours & 0x0000_ffff_0000_ffff).wrapping_mul(10_000 << 32 | 1) >> 32
}

impl Kernel for Portable {
    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn digits_and_spaces(self, block: &[u8; BLOCK]) -> [u64; 2] {
        let spaces = mask(block, |word| within(word, b' ', b' ') | within(word, b'\t', b'\r'));
        [mask(block, |word| within(word, b'0', b'9')), spaces]
    }

    #[inline(always)]
    fn coins_and_tails(self, block: &[u8; BLOCK]) -> [u64; 2] {
        let [heads, tails] = [b'h', b't'].map(|side| mask(block, |word| within(word | (0x20 * ONES), side, side)));
        [heads | tails, tails]
    }

    #[inline(always)]
    fn number(self, window: &[u8; WINDOW]) -> Option<u64> {
        let (words, mut groups, mut ended) = (window.as_chunks().0, [0; 3], false);
        for (group, &bytes) in groups.iter_mut().zip(&words[1..]).rev() {
            let word = u64::from_le_bytes(bytes);
            let others = !within(word, b'0', b'9') & TOPS;
            let last_digits = !u64::MAX.unbounded_shr(others.leading_zeros());
            *group = if ended { 0 } else { eight_digits(word & last_digits) };
            ended |= others != 0;
        }
        if ended || !window[7].is_ascii_digit() { join(groups) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_agrees_with_reading_bytes(kernel: impl Kernel) {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let block: [u8; BLOCK] = std::array::from_fn(|_| random.u8(..));
            let mask = |set: &[u8]| block.iter().rfold(0, |mask, byte| mask << 1 | u64::from(set.contains(byte)));
            assert_eq!(kernel.digits_and_spaces(&block), [mask(b"0123456789"), mask(b" \t\n\x0b\x0c\r")]);
            assert_eq!(kernel.coins_and_tails(&block), [mask(b"HThtT"), mask(b"Tt")]);

            let near_limit = u128::from(u64::MAX) - 2 + random.u128(0..5);
            let number = if random.bool() { near_limit } else { random.u128(..) >> random.u32(30..128) };
            let digits = format!("{number:0width$}", width = random.usize(0..=WINDOW));
            let text = [&block[..], b"\xa0", digits.as_bytes()].concat();
            let expected = digits.parse().ok().filter(|_| digits.len() <= 24);
            assert_eq!(kernel.number(text.last_chunk().unwrap()), expected, "{digits}");
        }
    }

    #[test]
    fn every_kernel_agrees_with_reading_bytes() {
        assert_agrees_with_reading_bytes(Portable);
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = super::super::avx2::Avx2::new(crate::base::vectors()) {
            assert_agrees_with_reading_bytes(kernel);
        }
    }
}
