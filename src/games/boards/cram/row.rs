//! Cram on a single row, which is the octal game 0.07.

use std::sync::LazyLock;

use crate::base::Int;
use crate::games::octal::{Code, Period};

/// The values of short rows, as far as it takes to prove that they repeat.
struct Rows {
    values: Vec<u8>,
    period: Period,
}

/// The table doubles until it proves its period.
static ROWS: LazyLock<Rows> = LazyLock::new(|| {
    let code = Code::parse("0.07").expect("this is an octal code");
    let mut values = vec![0_u8; 2];
    loop {
        for rest in values.len() - 2..2 * values.len() - 2 {
            let seen = (0..=rest / 2).fold(0_u64, |seen, left| {
                seen | 1 << (values[left] ^ values[rest - left])
            });
            values.push(seen.trailing_ones() as u8);
        }
        if let Some(period) = Period::prove(&code, &values) {
            return Rows { values, period };
        }
    }
});

/// The value of a row of `length` cells.
#[inline]
pub(super) fn value(length: usize) -> u8 {
    let Rows { values, period } = &*ROWS;
    values
        .get(length)
        .copied()
        .unwrap_or_else(|| values[period.fold(length)])
}

pub(super) fn long_value(length: &Int) -> u8 {
    value(shortened(length))
}

/// The value of a closed loop of `length` cells, in which every move leaves the same row.
pub(super) fn loop_value(length: usize) -> u8 {
    u8::from(value(length - 2) == 0)
}

/// A modest length whose row has the same value as one of `length` cells, and the same values among its options.
fn shortened(length: &Int) -> usize {
    // A move takes two cells and leaves at most two rows.
    ROWS.period
        .stand_in(length, 2, 2)
        .expect("a length is not negative")
}

/// How many cells to leave before a domino so that the two rows have the value `target`.
pub(super) fn split(length: &Int, target: u64) -> Option<usize> {
    let rest = shortened(length).checked_sub(2)?;
    (0..=rest / 2).find(|&left| u64::from(value(left) ^ value(rest - left)) == target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_agrees_with_the_definition() {
        let mut plain = vec![0_u8; 2];
        for length in 2..1500 {
            let options: Vec<u8> = (0..=length - 2)
                .map(|left| plain[left] ^ plain[length - 2 - left])
                .collect();
            plain.push((0..).find(|value| !options.contains(value)).unwrap());
            assert_eq!(
                [value(length), long_value(&length.into())],
                [plain[length]; 2]
            );
            for target in 0..plain[length] {
                assert_eq!(
                    options[split(&length.into(), target.into()).unwrap()],
                    target
                );
            }
        }
    }
}
