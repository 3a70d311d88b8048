//! The mex of any suffix of a growing sequence, in logarithmic time.

/// The children of each node. Sixteen times of 32 bits fill one cache line.
const FAN: usize = 16;

/// For each value, when it last occurred, under a tree of minima with one cache line a node.
///
/// The mex of a suffix is the least value whose last occurrence lies before it.
pub(crate) struct RangeMex {
    /// Leaves first. A leaf holds the index after its value's last occurrence, or 0.
    levels: Vec<Vec<[u32; FAN]>>,
    length: u32,
}

impl RangeMex {
    pub(crate) fn new() -> Self {
        Self {
            levels: vec![vec![[0; FAN]]],
            length: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.length as usize
    }

    /// Appends a value. The sequence must stay shorter than 2^32.
    pub(crate) fn push(&mut self, value: usize) {
        self.length += 1;
        // One leaf beyond the largest value always stays empty, so that a mex is always found.
        while value + 1 >= FAN.pow(self.levels.len() as u32) {
            self.levels.push(vec![[0; FAN]]);
        }
        let mut index = value;
        let mut least = self.length;
        for level in &mut self.levels {
            if index / FAN >= level.len() {
                level.resize(index / FAN + 1, [0; FAN]);
            }
            let node = &mut level[index / FAN];
            if std::mem::replace(&mut node[index % FAN], least) == least {
                break;
            }
            index /= FAN;
            least = node.iter().copied().fold(u32::MAX, u32::min);
        }
    }

    /// The mex of the values from index `start` on.
    pub(crate) fn mex_from(&self, start: usize) -> usize {
        self.levels.iter().rev().fold(0, |index, level| {
            let absent = level
                .get(index)
                .and_then(|node| node.iter().position(|&after| after as usize <= start));
            index * FAN + absent.unwrap_or(0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Nimber;

    #[test]
    fn agrees_with_a_plain_mex() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut tree = RangeMex::new();
        let mut values = Vec::new();
        for length in 1..3000 {
            let start = random.usize(0..length) / random.usize(1..40);
            let mex = tree.mex_from(start);
            assert_eq!(
                Nimber::mex(
                    values[start..]
                        .iter()
                        .map(|&value| Nimber::from(value as u64))
                ),
                (mex as u64).into()
            );
            values.push(if random.u8(0..4) == 0 {
                random.usize(0..300)
            } else {
                mex
            });
            tree.push(values[length - 1]);
        }
    }
}
