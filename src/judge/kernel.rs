//! The vector operations that the fast parsers need, and a portable version of them that works on 64-bit words.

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

    /// The two numbers, if both fit a word.
    fn pair(self, fields: [Field; 2]) -> Option<[u64; 2]>;
}

/// The last `length` bytes of `window`, which are ASCII spaces and then the digits of one number.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub window: &'a [u8; WINDOW],
    pub length: usize,
}

impl Field<'_> {
    /// All ones in the bytes that belong to the field, or `None` if it is longer than its window.
    #[inline(always)]
    pub(super) fn mask(self) -> Option<&'static [u8; WINDOW]> {
        const RAMP: &[u8] = [[0; WINDOW], [0xff; WINDOW]].as_flattened();
        RAMP.get(self.length..)?.first_chunk()
    }
}

/// Joins two groups of 16 digits.
#[inline(always)]
pub(super) fn join(high: u64, low: u64) -> Option<u64> {
    high.checked_mul(10_u64.pow(16))?.checked_add(low)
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
    let gathered =
        |bytes: [u8; 8]| test(u64::from_le_bytes(bytes)).wrapping_mul(0x0002_0408_1020_4081) >> 56;
    block
        .as_chunks()
        .0
        .iter()
        .rfold(0, |mask, &bytes| mask << 8 | gathered(bytes))
}

/// The value of eight digits or spaces, the first in the lowest byte, by joining neighbours three times.
#[inline(always)]
fn eight_digits(word: u64) -> u64 {
    // Digits have bit 4 set, and no space has.
    let digits = word & ((word >> 4 & ONES) * 0x0f);
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (twos & 0x00ff_00ff_00ff_00ff).wrapping_mul(100 << 16 | 1) >> 16;
    (fours & 0x0000_ffff_0000_ffff).wrapping_mul(10_000 << 32 | 1) >> 32
}

#[inline(always)]
fn number(field: Field) -> Option<u64> {
    let (words, _) = field.window.as_chunks();
    let (masks, _) = field.mask()?.as_chunks();
    let group =
        |at: usize| eight_digits(u64::from_le_bytes(words[at]) & u64::from_le_bytes(masks[at]));
    join(
        group(0) * 10_u64.pow(8) + group(1),
        group(2) * 10_u64.pow(8) + group(3),
    )
}

impl Kernel for Portable {
    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn digits_and_spaces(self, block: &[u8; BLOCK]) -> [u64; 2] {
        let spaces = mask(block, |word| {
            within(word, b' ', b' ') | within(word, b'\t', b'\r')
        });
        [mask(block, |word| within(word, b'0', b'9')), spaces]
    }

    #[inline(always)]
    fn coins_and_tails(self, block: &[u8; BLOCK]) -> [u64; 2] {
        let [heads, tails] =
            [b'h', b't'].map(|side| mask(block, |word| within(word | (0x20 * ONES), side, side)));
        [heads | tails, tails]
    }

    #[inline(always)]
    fn pair(self, [first, second]: [Field; 2]) -> Option<[u64; 2]> {
        Some([number(first)?, number(second)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_agrees_with_reading_bytes(kernel: impl Kernel) {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let block: [u8; BLOCK] = std::array::from_fn(|_| random.u8(..));
            let mask = |set: &[u8]| {
                block
                    .iter()
                    .rfold(0, |mask, byte| mask << 1 | u64::from(set.contains(byte)))
            };
            assert_eq!(
                kernel.digits_and_spaces(&block),
                [mask(b"0123456789"), mask(b" \t\n\x0b\x0c\r")]
            );
            assert_eq!(
                kernel.coins_and_tails(&block),
                [mask(b"HThtT"), mask(b"Tt")]
            );

            let texts = [(); 2].map(|()| {
                let near_limit = u128::from(u64::MAX) - 2 + random.u128(0..5);
                let number = if random.bool() {
                    near_limit
                } else {
                    random.u128(..) >> random.u32(20..128)
                };
                let spaces = &"\r\n\t \x0b"[..random.usize(0..=5)];
                format!("{spaces}{number:0width$}", width = random.usize(0..=WINDOW))
            });
            let padded = texts
                .each_ref()
                .map(|text| [&block[..], text.as_bytes()].concat());
            let fields = [0, 1].map(|at| Field {
                window: padded[at].last_chunk().unwrap(),
                length: texts[at].len(),
            });
            let [first, second] = texts
                .each_ref()
                .map(|text| text.trim().parse().ok().filter(|_| text.len() <= WINDOW));
            assert_eq!(
                kernel.pair(fields),
                first.zip(second).map(Into::into),
                "{texts:?}"
            );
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
