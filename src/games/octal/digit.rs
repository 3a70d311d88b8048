//! One digit of a code: how many heaps a move may leave, and of what sizes.

use std::fmt;

use crate::base::{Budget, Int, Result, Walk, text};

/// The bits of a digit, named for how many heaps the move leaves.
pub(super) const NONE: u8 = 1;
pub(super) const ONE: u8 = 2;
pub(super) const TWO: u8 = 4;
pub(super) const THREE: u8 = 8;

/// The bit that stands for this many heaps and any more.
pub(super) const MANY: usize = 31;

/// What the sizes must be, if a move leaves two heaps or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    #[default]
    Any,
    Different,
    NotAllEqual,
    Equal,
}

const MODIFIERS: [(char, Shape); 3] = [
    ('!', Shape::Different),
    ('?', Shape::NotAllEqual),
    ('=', Shape::Equal),
];

/// Two spellings of the same moves are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digit {
    /// Bit `b` allows leaving `b` heaps.
    pub(super) counts: u32,
    pub(super) shape: Shape,
}

impl From<u8> for Digit {
    fn from(bits: u8) -> Self {
        Self {
            counts: bits.into(),
            shape: Shape::Any,
        }
    }
}

impl Digit {
    /// Normalises a modifier that makes no difference for these counts, so that equal moves have equal digits.
    pub(super) fn new(counts: u32, shape: Shape) -> Self {
        let shape = match shape {
            _ if counts < TWO.into() => Shape::Any,
            Shape::NotAllEqual if counts < THREE.into() => Shape::Different,
            _ => shape,
        };
        Self { counts, shape }
    }

    /// Reads a row of digits, each with its modifier. An error is the cause of the refusal.
    pub(super) fn parse_all(mut text: &str) -> Result<Vec<Self>, String> {
        let mut digits = Vec::new();
        while let Some(first) = text.chars().next() {
            text = &text[first.len_utf8()..];
            let counts = match first {
                '*' => u32::MAX,
                '{' => {
                    let list;
                    (list, text) = text.split_once('}').ok_or("a `{` is not closed")?;
                    list.split(',')
                        .try_fold(0, |all, count| counts(count.trim()).map(|bits| all | bits))?
                }
                '!' | '?' | '=' => {
                    return Err(format!(
                        "`{first}` must follow a digit that has no other modifier"
                    ));
                }
                _ => first
                    .to_digit(16)
                    .ok_or_else(|| format!("{} is not a digit from 0 to F", text::quoted(first)))?,
            };
            let mut shape = Shape::Any;
            if let Some(&(symbol, modifier)) = MODIFIERS
                .iter()
                .find(|(symbol, _)| text.starts_with(*symbol))
            {
                text = &text[symbol.len_utf8()..];
                shape = modifier;
            }
            digits.push(Self::new(counts, shape));
        }
        Ok(digits)
    }

    pub(super) fn has(self, count: usize) -> bool {
        self.counts >> count.min(MANY) & 1 == 1
    }

    /// Whether a move may leave `count` heaps of `sizes` different sizes.
    pub(crate) fn allows(self, count: usize, sizes: usize) -> bool {
        let fits = match self.shape {
            Shape::Any => true,
            Shape::Different => sizes == count,
            Shape::NotAllEqual => sizes > 1,
            Shape::Equal => sizes == 1,
        };
        self.has(count) && (count < 2 || fits)
    }
}

/// The bits of `3` or `3+`.
fn counts(written: &str) -> Result<u32, String> {
    let number = written.strip_suffix('+').unwrap_or(written);
    match number.parse::<usize>() {
        Ok(count) if count < MANY && !number.starts_with('+') => Ok(if number == written {
            1 << count
        } else {
            u32::MAX << count
        }),
        _ => Err(format!(
            "braces hold numbers of heaps below {MANY}, as in `{{2,3}}` or `{{2+}}`"
        )),
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let endless = MANY + 1 - self.counts.leading_ones() as usize;
        let listed = (0..endless)
            .filter(|&count| self.has(count))
            .map(|count| count.to_string());
        match self.counts {
            ..16 => write!(f, "{:X}", self.counts)?,
            u32::MAX => f.write_str("*")?,
            _ => write!(
                f,
                "{{{}}}",
                text::joined(
                    listed.chain(self.has(MANY).then(|| format!("{endless}+"))),
                    ","
                )
            )?,
        }
        match MODIFIERS.iter().find(|(_, shape)| *shape == self.shape) {
            Some((symbol, _)) => write!(f, "{symbol}"),
            None => Ok(()),
        }
    }
}

/// All the moves that leave `total` tokens in `count` heaps, none of them empty.
pub(crate) struct Leaving {
    pub total: Int,
    pub count: usize,
    pub shape: Shape,
}

impl Leaving {
    /// Visits the heaps of each move, smallest first.
    pub(crate) fn each(&self, budget: &Budget, visit: &mut dyn FnMut(&[Int]) -> Walk) -> Walk {
        let count = Int::from(self.count);
        match self.shape {
            _ if self.count == 0 => visit(&[]),
            Shape::Equal if !(&self.total % &count).is_zero() => Ok(()),
            Shape::Equal => {
                budget.reserve(self.count as u64, size_of::<Int>())?;
                visit(&vec![&self.total / &count; self.count])
            }
            _ => self.complete(&mut Vec::new(), 1, &self.total, budget, visit),
        }
    }

    /// Parts `rest` into the heaps that `heaps` lacks, each of `least` or more.
    fn complete(
        &self,
        heaps: &mut Vec<Int>,
        least: i64,
        rest: &Int,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Int]) -> Walk,
    ) -> Walk {
        budget.spend(1)?;
        let lacking = (self.count - heaps.len()) as i64;
        if lacking == 1 {
            let is_barred = self.shape == Shape::NotAllEqual && heaps.first() == Some(rest);
            heaps.push(rest.clone());
            let shown = if is_barred { Ok(()) } else { visit(heaps) };
            heaps.pop();
            return shown;
        }
        let gap = i64::from(self.shape == Shape::Different);
        let most = (rest - &(Int::from(gap * lacking) * (lacking - 1) / 2)) / lacking;
        for heap in (least..i64::MAX).take_while(|&heap| most >= heap) {
            heaps.push(heap.into());
            self.complete(heaps, heap + gap, &(rest - heap), budget, visit)?;
            heaps.pop();
        }
        Ok(())
    }
}
