//! Maps integers to pixels, exactly at any size.

use std::ops::Range;

/// Each integer from `low` to `high` has an equal share of `length` pixels.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub low: i64,
    pub high: i64,
    pub length: usize,
}

impl Axis {
    fn count(&self) -> i128 {
        i128::from(self.high) - i128::from(self.low) + 1
    }

    /// The pixel that lies `halves` half shares past the start of the share of `value`.
    fn pixel(&self, value: i64, halves: i128) -> usize {
        ((2 * (i128::from(value) - i128::from(self.low)) + halves) * self.length as i128
            / (2 * self.count())) as usize
    }

    pub(super) fn centre(&self, value: i64) -> usize {
        self.pixel(value, 1)
    }

    /// The pixels of one integer's share, and at least one.
    pub(super) fn share(&self, value: i64) -> Range<usize> {
        let start = self.pixel(value, 0);
        start..self.pixel(value, 2).max(start + 1)
    }

    /// How many letters the widest label has.
    pub(super) fn letters(&self) -> usize {
        self.low.to_string().len().max(self.high.to_string().len())
    }

    /// The multiples of a round number that lie on the axis, at least `gap` pixels apart. There is always one.
    pub(super) fn ticks(&self, gap: usize) -> Vec<i64> {
        let mut steps = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
        let step = steps
            .find(|step| step * self.length as i128 >= self.count() * gap as i128)
            .unwrap_or(self.count());
        let first = i128::from(self.low) + (-i128::from(self.low)).rem_euclid(step);
        let ticks = (0..)
            .map(|index| first + index * step)
            .take_while(|&tick| tick <= self.high.into());
        let ticks: Vec<i64> = ticks.map(|tick| tick as i64).collect();
        if ticks.is_empty() {
            vec![self.low]
        } else {
            ticks
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn ticks_are_round_and_every_value_lands_on_the_axis() {
        assert_eq!(
            Axis {
                low: -7,
                high: 100,
                length: 500
            }
            .ticks(100),
            [0, 50, 100]
        );
        for (low, high) in [
            (0, 0),
            (3, 9),
            (i64::MIN, i64::MAX),
            (i64::MAX - 2, i64::MAX),
        ] {
            let axis = Axis {
                low,
                high,
                length: 500,
            };
            for value in axis.ticks(60).into_iter().chain([low, high]) {
                assert!(
                    axis.centre(value) < 500 && axis.share(value).end <= 500,
                    "{value} in {low}..={high}"
                );
            }
        }
    }
}
