//! Games of a few integers that are sums in disguise, such as a bar with a poisoned square: the value is the xor of
//! short terms. Xor is linear, so elimination finds the terms among thousands, however many there are.

use super::views::Number;
use super::wording::Names;
use crate::base::{Budget, Result, text};
use crate::law::samples::{Layout, Sample};

/// A law has at most this many terms for each variable that moves change.
const TERMS_PER_ENTRY: usize = 2;
/// The constants that may be added to a term, the likeliest first.
const OFFSETS: [i64; 3] = [0, -1, 1];

/// A variable, less another if there is one, plus a constant, and perhaps reduced. Parameters come after the entries.
#[derive(Clone, Copy)]
struct Term {
    first: usize,
    less: Option<usize>,
    offset: i64,
    reduction: Reduction,
}

#[derive(Clone, Copy)]
enum Reduction {
    None,
    Remainder(Number),
    Quotient(Number),
}

impl Term {
    /// `None` if it is negative or has no value, as no heap's value is.
    fn at(self, sample: &Sample) -> Option<i64> {
        let variable = |index: usize| sample.entries.iter().chain(&sample.parameters).nth(index);
        let heap = variable(self.first)? - self.less.map_or(Some(&0), variable)? + self.offset;
        let heap = Some(heap).filter(|&heap| heap >= 0)?;
        match self.reduction {
            Reduction::None => Some(heap),
            Reduction::Remainder(by) => heap.checked_rem(by.at(&sample.parameters).into()),
            Reduction::Quotient(by) => heap.checked_div(by.at(&sample.parameters).into()),
        }
    }

    fn text(self, names: &Names) -> String {
        let variables = [&names.entries[..], &names.parameters].concat();
        let mut parts = vec![variables[self.first].clone()];
        parts.extend(self.less.map(|less| format!("- {}", variables[less])));
        parts.extend((self.offset != 0).then(|| {
            format!(
                "{} {}",
                if self.offset < 0 { '-' } else { '+' },
                self.offset.abs()
            )
        }));
        let heap = if parts.len() > 1 {
            format!("({})", parts.join(" "))
        } else {
            parts.concat()
        };
        match self.reduction {
            Reduction::None => heap,
            Reduction::Remainder(by) => format!("{heap} % {}", by.text(names)),
            Reduction::Quotient(by) => format!("{heap} / {}", by.text(names)),
        }
    }
}

/// Every term, the plainest first.
fn terms(entries: usize, parameters: usize, moduli: &[Number]) -> Vec<Term> {
    let variables = 0..entries + parameters;
    let mut heaps: Vec<_> = (0..entries).map(|first| (first, None)).collect();
    for first in variables.clone() {
        let others = variables
            .clone()
            .filter(|&less| less != first && first.min(less) < entries);
        heaps.extend(others.map(|less| (first, Some(less))));
    }
    let mut reductions = vec![Reduction::None];
    reductions.extend(moduli.iter().map(|&modulus| Reduction::Remainder(modulus)));
    reductions.extend(moduli.iter().map(|&divisor| Reduction::Quotient(divisor)));
    let mut terms = Vec::new();
    for reduction in reductions {
        for &(first, less) in &heaps {
            terms.extend(OFFSETS.map(|offset| Term {
                first,
                less,
                offset,
                reduction,
            }));
        }
    }
    terms
}

/// The xor of some terms at each sample.
struct Sum {
    cells: Vec<i64>,
    /// Whether each term is in it.
    has: Vec<bool>,
}

impl Sum {
    /// The first sample at which it is not 0, and the lowest bit there.
    fn pivot(&self) -> Option<(usize, i64)> {
        let place = self.cells.iter().position(|&cell| cell != 0)?;
        Some((place, 1 << self.cells[place].trailing_zeros()))
    }

    fn reduce(&mut self, basis: &[((usize, i64), Self)], budget: &Budget) -> Result<()> {
        for ((place, bit), other) in basis {
            if self.cells[*place] & bit != 0 {
                self.cells
                    .iter_mut()
                    .zip(&other.cells)
                    .for_each(|(cell, other)| *cell ^= other);
                self.has
                    .iter_mut()
                    .zip(&other.has)
                    .for_each(|(has, other)| *has ^= other);
                budget.spend(self.cells.len() as u64 / 32)?;
            }
        }
        Ok(())
    }
}

/// The text of a short xor of terms that gives the values, if the layout has one variable for each entry.
pub(super) fn xor_of_terms(
    layout: &Layout,
    rows: &[(Sample, i64)],
    moduli: &[Number],
    budget: &Budget,
) -> Result<Option<String>> {
    let Some(entries) = layout.fixed_length() else {
        return Ok(None);
    };
    let terms = terms(entries, layout.parameters.len(), moduli);
    let mut wanted = Sum {
        cells: rows.iter().map(|row| row.1).collect(),
        has: vec![false; terms.len()],
    };
    let mut basis = Vec::new();
    for (index, term) in terms.iter().enumerate() {
        budget.spend(rows.len() as u64 / 2)?;
        let Some(cells) = rows.iter().map(|row| term.at(&row.0)).collect() else {
            continue;
        };
        let mut sum = Sum {
            cells,
            has: (0..terms.len()).map(|other| other == index).collect(),
        };
        sum.reduce(&basis, budget)?;
        basis.extend(sum.pivot().map(|pivot| (pivot, sum)));
    }
    wanted.reduce(&basis, budget)?;
    let names = Names::new(layout);
    let used: Vec<_> = terms
        .iter()
        .zip(&wanted.has)
        .filter(|&(_, &has)| has)
        .map(|(term, _)| term.text(&names))
        .collect();
    let fits = wanted.pivot().is_none() && (1..=TERMS_PER_ENTRY * entries).contains(&used.len());
    Ok(fits.then(|| text::joined(used, " xor ")))
}
