//! The ways to look at a list as another list. Each has a form on machine words, and the text that says the same.

use super::wording::{ITEM, Names};

/// A number that does not depend on the entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Constant(i32),
    Parameter(usize),
    /// A parameter and 1 more.
    Successor(usize),
    /// The sum of two parameters.
    Sum(usize, usize),
}

impl Number {
    pub(super) fn at(self, parameters: &[i64]) -> i32 {
        match self {
            Self::Constant(constant) => constant,
            Self::Parameter(index) => parameters[index] as i32,
            Self::Successor(index) => parameters[index] as i32 + 1,
            Self::Sum(first, second) => (parameters[first] + parameters[second]) as i32,
        }
    }

    /// Whether it is worth dividing by.
    pub(super) fn is_modulus(self) -> bool {
        !matches!(self, Self::Constant(..=1))
    }

    pub(super) fn text(self, names: &Names) -> String {
        match self {
            Self::Constant(constant) => constant.to_string(),
            Self::Parameter(index) => names.parameters[index].clone(),
            Self::Successor(index) => format!("({} + 1)", names.parameters[index]),
            Self::Sum(first, second) => format!(
                "({} + {})",
                names.parameters[first], names.parameters[second]
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum View {
    Sorted,
    Reversed,
    Distinct,
    Differences,
    /// The differences, with the first entry before them.
    Gaps,
    RunLengths,
    Multiplicities,
    /// Every other entry, from the first or the second, counted from the start or the end.
    EveryOther {
        skipped: usize,
        from_end: bool,
    },
    /// How many entries have each bit.
    BitCounts,
    Rest,
    AllButLast,
    LessPlaces,
    TimesPlaces,
    /// The places, from 1, of the odd or of the even entries.
    Places {
        odd: bool,
    },
    LowestTerms,
    /// What is left once equal neighbours have been removed in pairs, for as long as there are any.
    Cancelled,
    Remainders(Number),
    Quotients(Number),
    LessOne,
    Above(i32),
    PrimeFactorCounts,
    BitLengths,
    Popcounts,
}

impl View {
    /// Every view with its cost. `moduli` are the numbers to divide by.
    pub(super) fn all(moduli: &[Number]) -> Vec<(usize, Self)> {
        use View::*;
        let every_other = |skipped, from_end| EveryOther { skipped, from_end };
        let mut all = vec![(1, Sorted), (1, Reversed)];
        let plain = [
            Distinct,
            Multiplicities,
            Differences,
            Gaps,
            RunLengths,
            Rest,
            LessPlaces,
            LessOne,
            BitCounts,
        ];
        all.extend(plain.map(|view| (2, view)));
        all.extend(
            [
                every_other(0, false),
                every_other(1, false),
                every_other(0, true),
            ]
            .map(|view| (2, view)),
        );
        all.extend([(2, Above(0)), (2, Places { odd: true })]);
        all.extend(moduli.iter().map(|&modulus| (2, Remainders(modulus))));
        all.extend(moduli.iter().map(|&divisor| (3, Quotients(divisor))));
        let rare = [
            every_other(1, true),
            AllButLast,
            TimesPlaces,
            Places { odd: false },
            LowestTerms,
            Above(1),
        ];
        all.extend(
            rare.into_iter()
                .chain([PrimeFactorCounts, BitLengths, Popcounts, Cancelled])
                .map(|view| (3, view)),
        );
        all
    }

    /// Appends the view of `list` to `out`. `None` means that it has no value, as for a division by zero.
    pub(super) fn apply(self, list: &[i32], parameters: &[i64], out: &mut Vec<i32>) -> Option<()> {
        let start = out.len();
        let entries = list.iter().copied();
        let naturals = || {
            list.iter()
                .all(|&entry| entry >= 0)
                .then_some(entries.clone())
        };
        let divisor = |number: Number| Some(number.at(parameters)).filter(|&divisor| divisor > 0);
        let sorted = || {
            let mut sorted = smallvec::SmallVec::<[i32; 32]>::from_slice(list);
            sorted.sort_unstable();
            sorted
        };
        let runs = |list: &[i32], out: &mut Vec<i32>| {
            out.extend(list.chunk_by(i32::eq).map(|run| run.len() as i32))
        };
        let differences = list.windows(2).map(|pair| pair[1] - pair[0]);
        match self {
            Self::Sorted => out.extend(sorted()),
            Self::Reversed => out.extend(entries.rev()),
            Self::Distinct => out.extend(sorted().chunk_by(i32::eq).map(|run| run[0])),
            Self::Differences => out.extend(differences),
            Self::Gaps => out.extend(entries.take(1).chain(differences)),
            Self::RunLengths => runs(list, out),
            Self::Multiplicities => runs(&sorted(), out),
            Self::EveryOther {
                skipped,
                from_end: false,
            } => out.extend(entries.skip(skipped).step_by(2)),
            Self::EveryOther {
                skipped,
                from_end: true,
            } => out.extend(entries.rev().skip(skipped).step_by(2)),
            Self::BitCounts => {
                let bits = bit_length(naturals()?.max().unwrap_or(0));
                out.extend(
                    (0..bits).map(|bit| list.iter().map(|entry| entry >> bit & 1).sum::<i32>()),
                );
            }
            Self::Rest => out.extend(entries.skip(1)),
            Self::AllButLast => out.extend(entries.take(list.len().saturating_sub(1))),
            Self::LessPlaces => out.extend(entries.zip(0..).map(|(entry, place)| entry - place)),
            Self::TimesPlaces => out.extend(
                entries
                    .zip(0..)
                    .map(|(entry, place)| entry.saturating_mul(place)),
            ),
            Self::Places { odd } => out.extend(
                entries
                    .zip(1..)
                    .filter(|(entry, _)| (entry & 1 == 1) == odd)
                    .map(|(_, place)| place),
            ),
            Self::LowestTerms => {
                let common = entries.clone().fold(0, num_integer::gcd).max(1);
                out.extend(entries.map(|entry| entry / common));
            }
            Self::Cancelled => entries.for_each(|entry| match out[start..].last() {
                Some(&top) if top == entry => out.truncate(out.len() - 1),
                _ => out.push(entry),
            }),
            Self::Remainders(modulus) => {
                out.extend(divisor(modulus).map(|by| entries.map(move |x| x.rem_euclid(by)))?)
            }
            Self::Quotients(number) => {
                out.extend(divisor(number).map(|by| entries.map(move |x| x.div_euclid(by)))?)
            }
            Self::LessOne => out.extend(entries.map(|entry| entry - 1)),
            Self::Above(least) => out.extend(entries.filter(|&entry| entry > least)),
            Self::PrimeFactorCounts => out.extend(
                list.iter()
                    .all(|&entry| entry > 0)
                    .then_some(entries)?
                    .map(prime_factor_count),
            ),
            Self::BitLengths => out.extend(naturals()?.map(bit_length)),
            Self::Popcounts => out.extend(naturals()?.map(|entry| entry.count_ones() as i32)),
        }
        out[start..]
            .iter()
            .all(|entry| entry.unsigned_abs() < LARGEST_ITEM)
            .then_some(())
    }

    /// The view of a list. Views that change each entry alone share one comprehension.
    pub(super) fn of(self, inner: &Viewed, names: &Names) -> Viewed {
        let Viewed {
            item, list: source, ..
        } = inner;
        let list = inner.text();
        let each = |item: String| Viewed {
            item,
            is_loose: self == Self::LessOne,
            list: source.clone(),
        };
        let call = |name: &str| Viewed::plain(format!("{name}({})", bare(&list)));
        match self {
            Self::Sorted => call("sorted"),
            Self::Reversed => call("reversed"),
            Self::Distinct => Viewed::plain(format!("sorted({})", call("unique").list)),
            Self::Differences => call("differences"),
            Self::Gaps => Viewed::plain(format!("differences([0] + {list})")),
            Self::RunLengths => call("run_lengths"),
            Self::Multiplicities => call("multiplicities"),
            Self::EveryOther { skipped, from_end } => {
                let name = ["even_places", "odd_places"][skipped];
                if from_end {
                    Viewed::plain(format!("{name}({})", call("reversed").list))
                } else {
                    call(name)
                }
            }
            Self::BitCounts => call("bit_counts"),
            Self::Rest => call("rest"),
            Self::AllButLast => call("all_but_last"),
            Self::LessPlaces => call("less_places"),
            Self::TimesPlaces => call("times_places"),
            Self::Places { odd } => call(if odd {
                "places_of_odd"
            } else {
                "places_of_even"
            }),
            Self::LowestTerms => call("lowest_terms"),
            Self::Cancelled => call("cancelled"),
            Self::Above(least) => Viewed::plain(format!(
                "[{item} for {ITEM} in {source} if {item} > {least}]"
            )),
            Self::Remainders(modulus) => {
                each(format!("{} % {}", inner.operand(), modulus.text(names)))
            }
            Self::Quotients(divisor) => {
                each(format!("{} / {}", inner.operand(), divisor.text(names)))
            }
            Self::LessOne => each(format!("{item} - 1")),
            Self::PrimeFactorCounts => each(format!("len(prime_factors({item}))")),
            Self::BitLengths => each(format!("bitlen({item})")),
            Self::Popcounts => each(format!("popcount({item})")),
        }
    }
}

/// The text of a view: an expression in [`ITEM`], for each entry of a list.
pub(super) struct Viewed {
    item: String,
    /// Whether `item` needs brackets before a division.
    is_loose: bool,
    pub list: String,
}

impl Viewed {
    /// The list under some views, the innermost first.
    pub(super) fn new(views: &[View], names: &Names) -> Self {
        views
            .iter()
            .fold(Self::plain(names.list.clone()), |inner, view| {
                view.of(&inner, names)
            })
    }

    fn plain(list: String) -> Self {
        Self {
            item: ITEM.into(),
            is_loose: false,
            list,
        }
    }

    /// An entry, as the left side of a division.
    pub(super) fn operand(&self) -> String {
        if self.is_loose {
            format!("({})", self.item)
        } else {
            self.item.clone()
        }
    }

    pub(super) fn text(&self) -> String {
        if self.item == ITEM {
            self.list.clone()
        } else {
            format!("[{} for {ITEM} in {}]", self.item, self.list)
        }
    }
}

/// A view with a larger item has no value, so that no later view or fold can overflow.
const LARGEST_ITEM: u32 = 1 << 20;

/// A list as a function's only argument, where a comprehension needs no brackets.
pub(super) fn bare(list: &str) -> &str {
    let inner = list
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    inner
        .filter(|inner| inner.contains(" for "))
        .unwrap_or(list)
}

fn bit_length(number: i32) -> i32 {
    (i32::BITS - number.leading_zeros()) as i32
}

fn prime_factor_count(mut number: i32) -> i32 {
    let mut count = 0;
    let mut prime = 2;
    while prime * prime <= number {
        if number % prime == 0 {
            number /= prime;
            count += 1;
        } else {
            prime += 1;
        }
    }
    count + i32::from(number > 1)
}
