//! The ways to make one number of a list. Each has a form on machine words, and the text that says the same.

use super::views::{Number, Viewed, bare};
use super::wording::{ITEM, Names};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fold {
    Length,
    Sum,
    Xor,
    Min,
    Max,
    Gcd,
    First,
    Last,
    Mex,
    /// The side of the largest square in the Young diagram: the most `h` such that `h` entries are at least `h`.
    Square,
    Inversions,
    /// The length of the strictly rising run at the start.
    Rising,
    /// How many entries are no multiple of a number.
    Indivisible(Number),
    /// How many entries leave a residue.
    Residue {
        modulus: i32,
        residue: i32,
    },
    /// A fold with a second argument.
    With(Probe, Pivot),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Probe {
    Count,
    Place,
    /// The length of the run of that value at the start.
    Leading,
    AtLeast,
    /// The entry of that rank, from 1 for the largest.
    Largest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pivot {
    Number(Number),
    Fold(&'static Fold),
}

impl Fold {
    pub(super) fn all(parameters: usize, moduli: &[Number]) -> Vec<(usize, Self)> {
        use {Fold::*, Probe::*};
        let constant = |constant| Pivot::Number(Number::Constant(constant));
        let mut all: Vec<_> = [Length, Sum, Xor, Min, Max].map(|fold| (1, fold)).into();
        all.extend(
            [
                First,
                Last,
                Gcd,
                Square,
                With(Count, constant(0)),
                With(Count, constant(1)),
            ]
            .map(|fold| (2, fold)),
        );
        for pivot in [Pivot::Fold(&Min), Pivot::Fold(&Max)] {
            all.extend([(2, With(Count, pivot)), (2, With(Place, pivot))]);
        }
        all.extend([
            (2, With(Leading, constant(1))),
            (2, With(Count, constant(2))),
            (3, With(Leading, constant(0))),
        ]);
        all.extend(
            [
                Mex,
                Inversions,
                With(Largest, constant(2)),
                With(Count, constant(3)),
            ]
            .map(|fold| (3, fold)),
        );
        all.extend([
            (3, With(Count, Pivot::Fold(&Xor))),
            (3, With(Leading, Pivot::Fold(&First))),
        ]);
        all.extend(moduli.iter().map(|&modulus| {
            (
                if modulus == Number::Constant(2) { 1 } else { 2 },
                Indivisible(modulus),
            )
        }));
        let residues = [
            (2, 2, 0),
            (2, 3, 0),
            (2, 3, 1),
            (2, 3, 2),
            (3, 4, 0),
            (3, 4, 1),
            (3, 4, 2),
            (3, 4, 3),
        ];
        all.extend(residues.map(|(cost, modulus, residue)| (cost, Residue { modulus, residue })));
        all.push((2, Rising));
        let pivots = (0..parameters)
            .map(|index| Pivot::Number(Number::Parameter(index)))
            .chain([Pivot::Fold(&Square)]);
        all.extend(
            pivots.flat_map(|pivot| [AtLeast, Largest, Count].map(|probe| (3, With(probe, pivot)))),
        );
        all
    }

    pub(super) fn apply(self, list: &[i32], parameters: &[i64]) -> Option<i32> {
        let mut entries = list.iter().copied();
        let count =
            |keep: &dyn Fn(i32) -> bool| list.iter().filter(|&&entry| keep(entry)).count() as i32;
        match self {
            Self::Length => Some(list.len() as i32),
            Self::Sum => entries.try_fold(0, i32::checked_add),
            Self::Xor => Some(entries.fold(0, |sum, entry| sum ^ entry)),
            Self::Min => entries.min(),
            Self::Max => entries.max(),
            Self::Gcd => entries.map(i32::abs).reduce(num_integer::gcd),
            Self::First => entries.next(),
            Self::Last => entries.next_back(),
            Self::Mex => (0..).find(|number| !list.contains(number)),
            Self::Square => (0..).find(|&side| count(&|entry| entry > side) <= side),
            Self::Inversions => Some(
                (0..list.len())
                    .map(|at| {
                        list[..at]
                            .iter()
                            .filter(|&&earlier| earlier > list[at])
                            .count() as i32
                    })
                    .sum(),
            ),
            Self::Rising => Some(
                list.chunk_by(i32::lt)
                    .next()
                    .map_or(0, |run| run.len() as i32),
            ),
            Self::Indivisible(modulus) => Some(modulus.at(parameters))
                .filter(|&by| by > 0)
                .map(|by| count(&|entry| entry % by != 0)),
            Self::Residue { modulus, residue } => {
                Some(count(&|entry| entry.rem_euclid(modulus) == residue))
            }
            Self::With(probe, pivot) => {
                let pivot = match pivot {
                    Pivot::Number(number) => number.at(parameters),
                    Pivot::Fold(fold) => fold.apply(list, parameters)?,
                };
                match probe {
                    Probe::Count => Some(count(&|entry| entry == pivot)),
                    Probe::Place => entries
                        .position(|entry| entry == pivot)
                        .map(|place| place as i32),
                    Probe::Leading => {
                        Some(entries.take_while(|&entry| entry == pivot).count() as i32)
                    }
                    Probe::AtLeast => Some(count(&|entry| entry >= pivot)),
                    Probe::Largest => entries
                        .filter(|&least| pivot > 0 && count(&|entry| entry >= least) >= pivot)
                        .max(),
                }
            }
        }
    }

    pub(super) fn text(self, viewed: &Viewed, names: &Names) -> String {
        let list = viewed.text();
        let counted = |test: String| {
            format!(
                "sum(1 for {ITEM} in {} if {} % {test})",
                viewed.list,
                viewed.operand()
            )
        };
        let word = names.word.as_ref().filter(|_| list == names.list);
        let is_spread = !names.entries.is_empty() && list == names.list;
        let name = match self {
            Self::Length if let Some((word, _)) = word => return format!("len({word})"),
            Self::With(Probe::Count, Pivot::Number(Number::Constant(place)))
                if let Some((word, letters)) = word
                    && let Some(letter) = letters.get(place as usize) =>
            {
                return format!("count({word}, {letter})");
            }
            Self::Indivisible(modulus) => return counted(format!("{} != 0", modulus.text(names))),
            Self::Residue { modulus, residue } => {
                return counted(format!("{modulus} == {residue}"));
            }
            Self::Sum if is_spread => return format!("({})", names.entries.join(" + ")),
            Self::Xor if is_spread => return format!("({})", names.entries.join(" xor ")),
            Self::Min if is_spread => return format!("min({})", names.entries.join(", ")),
            Self::Max if is_spread => return format!("max({})", names.entries.join(", ")),
            Self::Rising => "rising_run",
            Self::First => return format!("{list}[0]"),
            Self::With(probe, pivot) => {
                let pivot = match pivot {
                    Pivot::Number(number) => number.text(names),
                    Pivot::Fold(fold) => fold.text(viewed, names),
                };
                let name =
                    ["count", "index", "leading", "count_at_least", "kth_largest"][probe as usize];
                return format!("{name}({list}, {pivot})");
            }
            Self::Length => "len",
            Self::Sum => "sum",
            Self::Xor => "nim_sum",
            Self::Min => "min",
            Self::Max => "max",
            Self::Gcd => "gcd",
            Self::Last => "last",
            Self::Mex => "mex",
            Self::Square => "h_index",
            Self::Inversions => "inversions",
        };
        format!("{name}({})", bare(&list))
    }
}
