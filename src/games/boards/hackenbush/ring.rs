//! The values left by every cut of a ring, all at once.
//!
//! A ring of k edges through the ground has k - 1 beads, each with a value of its own. A cut leaves two stalks, and the
//! stalk with the beads p, q, ... from the ground up is worth `1 + (p ^ (1 + (q ^ ...)))`. Stalks share their outer
//! steps, not their inner ones, so one by one they cost O(k^2). But no bit of `1 + (p ^ x)` depends on a higher bit of
//! x, so a composition of such steps is a binary trie, which takes a step, is applied and is inverted in O(log) each.

use crate::base::{Budget, Result};

/// A composition of such steps, as a bijection of the numbers below a power of two. The method works from any
/// bijection, so it is never reset between rings.
pub(super) struct Rings {
    bits: u32,
    /// Whether bit d of the input is flipped, at the index `1 << d | its lower bits`.
    flips: Vec<bool>,
    /// The bits that are flipped for every input, besides.
    mask: u32,
}

impl Rings {
    /// For stalks whose values are at most `largest`.
    pub(super) fn new(largest: usize) -> Self {
        let size = (largest + 1).next_power_of_two();
        Self {
            bits: size.ilog2(),
            flips: vec![false; size],
            mask: 0,
        }
    }

    /// For each edge in order round the ring, the value of the two stalks that its cut leaves.
    pub(super) fn cuts(&mut self, beads: &[u32], budget: &Budget) -> Result<Vec<u32>> {
        let left = self.stalks(beads.iter().rev(), budget)?;
        let right = self.stalks(beads.iter(), budget)?;
        Ok(left
            .iter()
            .rev()
            .zip(right)
            .map(|(left, right)| left ^ right)
            .collect())
    }

    /// The value of the stalk with the given beads from the top down, then of that without its top, and so on to 0.
    fn stalks<'a>(
        &mut self,
        beads: impl Iterator<Item = &'a u32>,
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        // The input that maps to 0 before a step is carried through that step and all later ones.
        let mut stalks = Vec::new();
        for bead in beads {
            budget.spend(4)?;
            self.mask ^= bead;
            stalks.push(self.preimage(*bead));
            self.increment();
        }
        stalks
            .iter_mut()
            .for_each(|input| *input = self.image(*input));
        stalks.push(0);
        Ok(stalks)
    }

    fn flip(&self, bit: u32, lower: u32) -> u32 {
        u32::from(self.flips[(1 << bit | lower) as usize]) << bit
    }

    fn image(&self, input: u32) -> u32 {
        (0..self.bits).fold(input ^ self.mask, |output, bit| {
            output ^ self.flip(bit, input & ((1 << bit) - 1))
        })
    }

    fn preimage(&self, output: u32) -> u32 {
        (0..self.bits).fold(0, |input, bit| {
            input | (output ^ self.mask ^ self.flip(bit, input)) & 1 << bit
        })
    }

    /// Adds 1 to every output, which flips a bit wherever all the lower ones are set.
    fn increment(&mut self) {
        let all_set = self.preimage(u32::MAX);
        for bit in 0..self.bits {
            self.flips[(1 << bit | all_set & ((1 << bit) - 1)) as usize] ^= true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_valuing_each_stalk() {
        let mut rings = Rings::new(60 * 16);
        let mut random = fastrand::Rng::with_seed(2);
        let step = |above: u32, bead: &u32| 1 + (above ^ bead);
        for count in 0..60 {
            let beads: Vec<u32> = (0..count).map(|_| random.u32(0..16)).collect();
            let plain = (0..=count)
                .map(|cut| beads[..cut].iter().rfold(0, step) ^ beads[cut..].iter().fold(0, step));
            assert_eq!(
                rings.cuts(&beads, &Budget::unlimited()).unwrap(),
                plain.collect::<Vec<_>>()
            );
        }
    }
}
