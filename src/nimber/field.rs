//! The nim product of machine words, by a change of basis and one carry-less multiplication.
//!
//! Nimbers below 2^64 form the field with 2^64 elements. A nimber outside its largest subfield generates it, so the
//! generator's first 64 powers are a basis, and in that basis multiplying is multiplying polynomials over GF(2).

use std::sync::OnceLock;

use crate::base::{Vectors, vectors};

const GENERATOR: u64 = 1 << 32;

pub(crate) struct Field {
    /// The polynomial of each byte of a nimber.
    to_polynomial: [[u64; 256]; 8],
    /// The nimber of each byte of a product of two polynomials, which saves reducing it.
    to_nimber: [[u64; 256]; 16],
    vectors: Vectors,
}

impl Field {
    pub(crate) fn get() -> &'static Self {
        static FIELD: OnceLock<Box<Field>> = OnceLock::new();
        FIELD.get_or_init(|| Box::new(Self::new(vectors())))
    }

    fn new(vectors: Vectors) -> Self {
        let powers = std::iter::successors(Some(1), |&power| Some(by_halves(power, GENERATOR, 64)));
        let powers: Vec<u64> = powers.take(128).collect();
        // Each row is a nimber and its polynomial. Gauss-Jordan elimination turns the nimbers into single bits.
        let mut nimbers = powers[..64].to_vec();
        let mut polynomials: Vec<u64> = (0..64).map(|degree| 1 << degree).collect();
        for bit in 0..64 {
            let pivot = (bit..64)
                .find(|&row| nimbers[row] >> bit & 1 == 1)
                .expect("the powers are a basis");
            nimbers.swap(bit, pivot);
            polynomials.swap(bit, pivot);
            for row in 0..64 {
                if row != bit && nimbers[row] >> bit & 1 == 1 {
                    nimbers[row] ^= nimbers[bit];
                    polynomials[row] ^= polynomials[bit];
                }
            }
        }
        Self {
            to_polynomial: byte_tables(&polynomials),
            to_nimber: byte_tables(&powers),
            vectors,
        }
    }

    #[inline]
    pub(crate) fn multiply(&self, left: u64, right: u64) -> u64 {
        let [left, right] =
            [left, right].map(|factor| apply(&self.to_polynomial, factor.to_le_bytes()));
        let product = match self.vectors {
            // SAFETY: this level is only reported for processors that have PCLMULQDQ.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 | Vectors::Avx512 => unsafe { carryless_instruction(left, right) },
            _ => carryless(left, right),
        };
        apply(&self.to_nimber, product.to_le_bytes())
    }
}

/// Tables for the linear map that sends bit `k` to `images[k]`.
fn byte_tables<const BYTES: usize>(images: &[u64]) -> [[u64; 256]; BYTES] {
    let mut tables = [[0; 256]; BYTES];
    for (table, images) in tables.iter_mut().zip(images.chunks(8)) {
        for byte in 1..256_usize {
            table[byte] = table[byte & (byte - 1)] ^ images[byte.trailing_zeros() as usize];
        }
    }
    tables
}

#[inline]
fn apply<const BYTES: usize>(tables: &[[u64; 256]; BYTES], bytes: [u8; BYTES]) -> u64 {
    (0..BYTES).fold(0, |image, index| {
        image ^ tables[index][usize::from(bytes[index])]
    })
}

/// The product of two polynomials over GF(2), four bits at a time, for processors with no instruction for it.
fn carryless(left: u64, right: u64) -> u128 {
    let mut multiples = [0; 16];
    for nibble in 1..16_usize {
        multiples[nibble] =
            multiples[nibble & (nibble - 1)] ^ u128::from(left) << nibble.trailing_zeros();
    }
    (0..16).fold(0, |product, place| {
        product ^ multiples[(right >> (4 * place) & 15) as usize] << (4 * place)
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "pclmulqdq")]
fn carryless_instruction(left: u64, right: u64) -> u128 {
    use std::arch::x86_64::{_mm_clmulepi64_si128, _mm_cvtsi64_si128};
    bytemuck::cast(_mm_clmulepi64_si128::<0>(
        _mm_cvtsi64_si128(left as i64),
        _mm_cvtsi64_si128(right as i64),
    ))
}

/// The product of two nimbers of `bits` bits, by splitting each in half. This slow method builds the tables, and the
/// tests compare the fast one with it.
fn by_halves(left: u64, right: u64, bits: u32) -> u64 {
    if left <= 1 || right <= 1 {
        return left * right;
    }
    let half = bits / 2;
    let [(left_high, left_low), (right_high, right_low)] =
        [left, right].map(|x| (x >> half, x & ((1 << half) - 1)));
    let low = by_halves(left_low, right_low, half);
    let mixed = by_halves(left_low ^ left_high, right_low ^ right_high, half);
    (mixed ^ low) << half
        ^ low
        ^ by_halves(
            by_halves(left_high, right_high, half),
            1 << (half - 1),
            half,
        )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Nimber;

    #[test]
    fn small_products_follow_the_definition_by_mex() {
        let product = |a, b| Field::get().multiply(a, b);
        for (x, y) in (0..40).flat_map(|x| (0..40).map(move |y| (x, y))) {
            let options = (0..x)
                .flat_map(|a| (0..y).map(move |b| product(a, y) ^ product(x, b) ^ product(a, b)));
            assert_eq!(Nimber::mex(options.map(Nimber::from)), product(x, y).into());
        }
    }

    #[test]
    fn every_kernel_agrees_with_splitting_in_half() {
        for field in Vectors::available().map(Field::new) {
            let mut random = fastrand::Rng::with_seed(1);
            for _ in 0..2000 {
                let left = random.u64(..);
                let right = random.u64(..) >> random.u32(0..64);
                assert_eq!(field.multiply(left, right), by_halves(left, right, 64));
            }
        }
    }
}
