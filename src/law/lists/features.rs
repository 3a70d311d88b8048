//! Features, which are folds of views, with their values on some samples. Of those that agree only the cheapest is kept.

use rustc_hash::FxHashSet;

use super::folds::Fold;
use super::views::{Number, View, Viewed};
use super::wording::{ITEM, Names};
use crate::base::{Budget, Result};
use crate::ir::Unary;
use crate::law::fit::words::{UNDEFINED, digest};
use crate::law::samples::{Layout, Sample};

/// The xor of a view is tried up to this cost, whatever the limit for other folds. A chance fit of it is most unlikely.
const HIGHEST_COST_XOR: usize = 7;
/// The cost of a function of the binary digits of a plain fold.
const BITS_COST: usize = 3;
/// The constants that every bank starts with, so that constant `c` is feature `c`.
const SMALL_CONSTANTS: i32 = 5;
/// How many of the rules' own constants are used, and how large they may be.
const MOST_CONSTANTS: usize = 3;
const LARGEST_CONSTANT: i64 = 64;

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Number(Number),
    /// One of a fixed number of entries.
    Entry(usize),
    Fold(Vec<View>, Fold),
    /// A function of the binary digits of a fold of the list itself.
    Bits(Unary, Fold),
}

pub(super) struct Feature {
    pub cost: usize,
    pub origin: Origin,
    /// Its value at each sample.
    pub row: Box<[i32]>,
}

impl Feature {
    /// The condition that it is 0, or with `is_zero` false that it is not, where that reads best with `all` or `any`.
    pub(super) fn quantified(&self, is_zero: bool, names: &Names) -> Option<String> {
        let Origin::Fold(views, Fold::Indivisible(modulus)) = &self.origin else {
            return None;
        };
        let (quantifier, test) = if is_zero {
            ("all", "==")
        } else {
            ("any", "!=")
        };
        let viewed = Viewed::new(views, names);
        let remainder = format!("{} % {}", viewed.operand(), modulus.text(names));
        Some(format!(
            "{quantifier}({remainder} {test} 0 for {ITEM} in {})",
            viewed.list
        ))
    }

    pub(super) fn text(&self, names: &Names) -> String {
        match &self.origin {
            Origin::Number(number) => number.text(names),
            Origin::Entry(place) => names.entries[*place].clone(),
            Origin::Fold(views, fold) => fold.text(&Viewed::new(views, names), names),
            Origin::Bits(function, fold) => {
                format!(
                    "{}({})",
                    function.name(),
                    fold.text(&Viewed::new(&[], names), names)
                )
            }
        }
    }
}

/// One view of every sample.
#[derive(Default)]
struct Sight {
    views: Vec<View>,
    items: Vec<i32>,
    /// Where each sample's items lie, if the view has a value there.
    spans: Vec<Option<(u32, u32)>>,
}

impl Sight {
    fn lists(&self) -> impl Iterator<Item = Option<&[i32]>> {
        self.spans
            .iter()
            .map(|span| span.map(|(start, end)| &self.items[start as usize..end as usize]))
    }

    fn push(&mut self, fill: impl FnOnce(&mut Vec<i32>) -> Option<()>) {
        let start = self.items.len();
        let span = fill(&mut self.items).map(|()| (start as u32, self.items.len() as u32));
        self.items
            .truncate(span.map_or(start, |span| span.1 as usize));
        self.spans.push(span);
    }

    fn digest(&self) -> u64 {
        digest(&self.items)
            ^ digest(
                &self
                    .spans
                    .iter()
                    .map(|span| span.map_or(-1, |(_, end)| end as i32))
                    .collect::<Vec<_>>(),
            )
    }
}

pub(super) struct Bank {
    /// The numbers come first.
    pub features: Vec<Feature>,
    /// The features that are worth dividing by.
    pub moduli: Vec<usize>,
    /// How many of the features are numbers.
    pub numbers: usize,
}

impl Bank {
    /// The features up to the cost `highest_cost`. `constants` are those of the rules, ascending.
    pub(super) fn new(
        layout: &Layout,
        samples: &[&Sample],
        constants: &[i64],
        highest_cost: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let numbers = numbers(layout.parameters.len(), constants);
        let moduli: Vec<usize> = (0..numbers.len())
            .filter(|&at| numbers[at].1.is_modulus())
            .collect();
        let divisors: Vec<Number> = moduli.iter().map(|&at| numbers[at].1).collect();
        let views = View::all(&divisors);
        let feature = |cost, origin, value: &dyn Fn(&Sample) -> i32| Feature {
            cost,
            origin,
            row: samples.iter().map(|sample| value(sample)).collect(),
        };
        let number = |&(cost, number): &(usize, Number)| {
            feature(cost, Origin::Number(number), &|at| {
                number.at(&at.parameters)
            })
        };
        let mut features: Vec<Feature> = numbers.iter().map(number).collect();
        let entry = |place: usize| {
            feature(1, Origin::Entry(place), &|sample| {
                sample.entries[place] as i32
            })
        };
        features.extend((0..layout.fixed_length().unwrap_or(0)).map(entry));

        let mut seen: FxHashSet<u64> = features
            .iter()
            .map(|feature| digest(&feature.row))
            .collect();
        let mut whole = Sight::default();
        for sample in samples {
            whole.push(|items| {
                items.extend(sample.entries.iter().map(|&entry| entry as i32));
                Some(())
            });
        }
        let mut sighted = FxHashSet::from_iter([whole.digest()]);
        let mut levels = vec![vec![whole]];
        let folds = Fold::all(layout.parameters.len(), &divisors);
        for cost in 1..=HIGHEST_COST_XOR.max(highest_cost) {
            let mut add = |sight: &Sight, fold: Fold| {
                let value = |(list, sample): (Option<&[i32]>, &&Sample)| {
                    fold.apply(list?, &sample.parameters)
                };
                let row: Box<[i32]> = sight
                    .lists()
                    .zip(samples)
                    .map(|at| value(at).unwrap_or(UNDEFINED))
                    .collect();
                let is_usable =
                    2 * row.iter().filter(|&&cell| cell == UNDEFINED).count() < row.len();
                if is_usable && row.iter().any(|&cell| cell != row[0]) && seen.insert(digest(&row))
                {
                    // Every other entry is added up in real laws. Any other fold of them mostly hides a parity.
                    let is_alternate = matches!(sight.views.last(), Some(View::EveryOther { .. }));
                    let cost = cost
                        + if is_alternate && !matches!(fold, Fold::Sum | Fold::Xor) {
                            2
                        } else {
                            0
                        };
                    features.push(Feature {
                        cost,
                        origin: Origin::Fold(sight.views.clone(), fold),
                        row,
                    });
                }
                budget.spend((sight.items.len() / 8 + samples.len() / 4) as u64)
            };
            // The views of the cost before this one are made here, and the costliest are folded but never kept.
            let mut level = Vec::new();
            for &(view_cost, view) in views
                .iter()
                .filter(|view| view.0 < cost && (cost <= highest_cost || view.0 > 1))
            {
                for inner in &levels[cost - 1 - view_cost] {
                    let sight = look(inner, view, samples, budget)?;
                    if sighted.insert(sight.digest()) {
                        if cost > highest_cost {
                            add(&sight, Fold::Xor)?;
                        }
                        level.extend(
                            (cost <= highest_cost.max(HIGHEST_COST_XOR - 2)).then_some(sight),
                        );
                    }
                }
            }
            levels.extend((cost > 1).then_some(level));
            for &(fold_cost, fold) in folds
                .iter()
                .filter(|fold| fold.0 <= cost && cost <= highest_cost)
            {
                levels[cost - fold_cost]
                    .iter()
                    .try_for_each(|sight| add(sight, fold))?;
            }
        }
        for fold in [Fold::Xor, Fold::Sum, Fold::Max, Fold::Min, Fold::Length] {
            for function in [Unary::Lowbit, Unary::Popcount, Unary::Bitlen] {
                let value = |sample: &Sample| {
                    let entries: Vec<i32> =
                        sample.entries.iter().map(|&entry| entry as i32).collect();
                    let folded = fold.apply(&entries, &sample.parameters);
                    folded
                        .and_then(|word| function.on_word(word.into()))
                        .map_or(UNDEFINED, |word| word as i32)
                };
                features.push(feature(BITS_COST, Origin::Bits(function, fold), &value));
            }
        }
        Ok(Self {
            features,
            moduli,
            numbers: numbers.len(),
        })
    }
}

fn look(inner: &Sight, view: View, samples: &[&Sample], budget: &Budget) -> Result<Sight> {
    budget.spend((inner.items.len() / 4 + samples.len() / 2) as u64)?;
    let mut sight = Sight {
        views: [&inner.views[..], &[view]].concat(),
        ..Sight::default()
    };
    sight.items.reserve(inner.items.len());
    for (list, sample) in inner.lists().zip(samples) {
        sight.push(|items| view.apply(list?, &sample.parameters, items));
    }
    Ok(sight)
}

/// The numbers that a formula may use, with their costs.
pub(super) fn numbers(parameters: usize, constants: &[i64]) -> Vec<(usize, Number)> {
    let mut numbers: Vec<_> = (0..SMALL_CONSTANTS)
        .map(|number| (usize::from(number > 2), Number::Constant(number)))
        .collect();
    let small = constants
        .iter()
        .rev()
        .filter(|&&number| number <= LARGEST_CONSTANT);
    let mut stated: Vec<i32> = small
        .flat_map(|&number| [number as i32 + 1, number as i32])
        .collect();
    stated.retain(|&number| number >= SMALL_CONSTANTS);
    stated.dedup();
    numbers.extend(
        stated
            .into_iter()
            .take(MOST_CONSTANTS)
            .map(|number| (1, Number::Constant(number))),
    );
    for index in 0..parameters {
        numbers.extend([(1, Number::Parameter(index)), (1, Number::Successor(index))]);
        numbers.extend((0..index).map(|earlier| (2, Number::Sum(earlier, index))));
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::{self, Text};
    use crate::law::Subject;
    use crate::law::lists::wording::Draft;

    #[test]
    fn every_feature_on_words_is_what_its_text_says() {
        let budget = &Budget::unlimited();
        let mut program = crate::ir::Program::default();
        lang::load(
            &mut program,
            &[Text::closed("rules", "game g(xs, k): move end for x in xs")],
            budget,
        )
        .unwrap();
        let family = lang::family(&program, &Text::closed("family", "g(xs, k)"), budget).unwrap();
        let subject = Subject::new(&program, &family, false);
        let layout = Layout::new(&subject, budget).unwrap().unwrap();
        let mut random = fastrand::Rng::with_seed(3);
        let sample = |index: i64| Sample {
            entries: (0..index % 8)
                .map(|_| random.i64(index % 2..=2 + index / 2))
                .collect(),
            parameters: vec![index % 5],
        };
        let samples: Vec<Sample> = (0..40).map(sample).collect();
        let bank = Bank::new(
            &layout,
            &samples.iter().collect::<Vec<_>>(),
            &[6],
            5,
            budget,
        )
        .unwrap();
        let cheap: Vec<_> = bank
            .features
            .iter()
            .filter(|feature| feature.cost <= 4)
            .collect();
        assert!(cheap.len() > 400);
        for feature in cheap {
            let text = feature.text(&Names::new(&layout));
            let law = Draft::new(text.clone(), false)
                .law(&layout, budget)
                .unwrap()
                .unwrap();
            for (sample, &cell) in samples
                .iter()
                .zip(&feature.row)
                .filter(|&(_, &cell)| cell != UNDEFINED)
            {
                let value = law.number_at(layout.values(sample).unwrap(), budget);
                assert_eq!(
                    value.ok(),
                    Some(i64::from(cell).into()),
                    "{text} at {sample:?}"
                );
            }
        }
    }
}
