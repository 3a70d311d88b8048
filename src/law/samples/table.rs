//! Exact values: of all the smallest lists, of short lists of large entries, and of long lists of small ones.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::draw::{Size, draw};
use super::layout::{Form, LARGEST_ENTRY, Layout, Sample};
use crate::base::{Budget, Error, ErrorKind, OrLimit, Result, text};
use crate::ir::Term;
use crate::law::Oracle;

/// All samples up to some weight are computed, as long as that makes at most about this many.
const SMALLEST: usize = 700;
/// The lengths that are sampled. Each gets the same effort, but the last ones only while they stay cheap.
const LENGTHS: [usize; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 18];
pub(in crate::law) const LONGEST_DRAWN: i64 = LENGTHS[LENGTHS.len() - 1] as i64;
/// How many samples are drawn of one length before their entries grow.
const DRAWS_PER_RUNG: u32 = 40;
/// Small parameters show their effect on short lists.
const LARGEST_PARAMETER: i64 = 7;
/// One position may take this share of the effort of a call of [`Table::grow`].
const POSITION_SHARE: u64 = 16;

/// Rules that fail at more than one position in this many are at fault, and not merely loose about their domain.
const FAULTY_SHARE: usize = 2;

pub(in crate::law) struct Table {
    /// Each sample and its value, in the order in which they were computed.
    pub rows: Vec<(Sample, i64)>,
    known: FxHashMap<Sample, Option<i64>>,
    ladders: Vec<Ladder>,
    random: Rng,
    /// The first fault of the rules. The positions that meet one are left out.
    fault: Option<Error>,
}

/// The samples of one length, whose entries grow.
struct Ladder {
    length: usize,
    top: i64,
    drawn: u32,
    spent: u64,
    /// Whether its last position took too much effort, or its entries can grow no more.
    rests: bool,
}

impl Table {
    pub(in crate::law) fn new() -> Self {
        let ladder = |length| Ladder {
            length,
            top: 1,
            drawn: 0,
            spent: 0,
            rests: false,
        };
        let ladders = LENGTHS.map(ladder).into();
        Self {
            rows: Vec::new(),
            known: FxHashMap::default(),
            ladders,
            random: Rng::with_seed(14),
            fault: None,
        }
    }

    /// Adds samples for about `steps`.
    pub(in crate::law) fn grow(
        &mut self,
        layout: &Layout,
        steps: u64,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<()> {
        let allowance = budget.allowing(steps);
        let patience = steps / POSITION_SHARE;
        if self.rows.is_empty() {
            self.smallest(layout, patience, oracle, &allowance.share(3))
                .or_limit()?;
        }
        self.ladders
            .iter_mut()
            .for_each(|ladder| ladder.rests = false);
        self.climb(layout, patience, oracle, &allowance)
            .or_limit()?;
        self.take_common_fault()
            .map_or_else(|| budget.spend(0), Err)
    }

    fn smallest(
        &mut self,
        layout: &Layout,
        patience: u64,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<()> {
        let first = Sample {
            entries: vec![0; layout.fixed_length().unwrap_or(0)],
            parameters: vec![0; layout.parameters.len()],
        };
        let mut level = vec![first];
        let mut seen = 0;
        while !level.is_empty()
            && self.rows.len() + level.len() < 2 * SMALLEST
            && seen < 8 * SMALLEST
        {
            for sample in &level {
                self.value(layout, sample, oracle, &budget.allowing(patience))?;
                budget.spend(0)?;
            }
            seen += level.len();
            level = level
                .iter()
                .flat_map(|sample| heavier(layout, sample))
                .collect();
            level.sort();
            level.dedup();
        }
        Ok(())
    }

    fn climb(
        &mut self,
        layout: &Layout,
        patience: u64,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<()> {
        let bound = bound(layout);
        let count = if layout.fixed_length().is_some() {
            1
        } else {
            LENGTHS.len()
        };
        let rung = DRAWS_PER_RUNG * if count == 1 { 6 } else { 1 };
        let is_open =
            |ladder: &Ladder| !ladder.rests && (count == 1 || ladder.length as i64 <= bound);
        while let Some(at) = (0..count)
            .filter(|&at| is_open(&self.ladders[at]))
            .min_by_key(|&at| self.ladders[at].spent)
        {
            let Ladder { length, top, .. } = self.ladders[at];
            let start = budget.steps();
            let parameter = (top + 2)
                .max(length as i64)
                .min(LARGEST_PARAMETER)
                .min(bound);
            let allowance = budget.allowing(patience);
            if let Some((sample, position)) = draw(
                layout,
                Size {
                    length,
                    entry: top.min(bound),
                    parameter,
                },
                &mut self.random,
                budget,
            )? {
                self.compute(&sample, &position, oracle, &allowance)?;
            }
            let ladder = &mut self.ladders[at];
            ladder.spent += budget.steps() - start;
            ladder.drawn += 1;
            ladder.rests = allowance.is_spent();
            if ladder.drawn.is_multiple_of(rung) {
                ladder.rests |= top >= LARGEST_ENTRY;
                ladder.top = (top + 1 + top / 4).min(LARGEST_ENTRY);
            }
            budget.spend(0)?;
        }
        Ok(())
    }

    /// The value of a sample, if it is a member and `allowance` suffices. It joins the table.
    pub(in crate::law) fn value(
        &mut self,
        layout: &Layout,
        sample: &Sample,
        oracle: &mut dyn Oracle,
        allowance: &Budget,
    ) -> Result<Option<i64>> {
        if let Some(&known) = self.known.get(sample) {
            return Ok(known);
        }
        match layout.member(sample, allowance).or_fault()?.flatten() {
            Some(position) => self.compute(sample, &position, oracle, allowance),
            None => Ok(None),
        }
    }

    fn compute(
        &mut self,
        sample: &Sample,
        position: &[Term],
        oracle: &mut dyn Oracle,
        allowance: &Budget,
    ) -> Result<Option<i64>> {
        if let Some(&known) = self.known.get(sample) {
            return Ok(known);
        }
        let value = match oracle.exact(position, allowance).or_limit() {
            Ok(None) => return Ok(None),
            Ok(Some(value)) => value.0.to_i64(),
            Err(error) if error.kind() == ErrorKind::Input => {
                self.fault.get_or_insert(error);
                None
            }
            Err(error) => return Err(error),
        };
        self.known.insert(sample.clone(), value);
        self.rows.extend(value.map(|value| (sample.clone(), value)));
        Ok(value)
    }

    /// The rules' first fault, if they fail at more than a few small positions, such as the empty list.
    fn take_common_fault(&mut self) -> Option<Error> {
        self.fault
            .take_if(|_| FAULTY_SHARE * (self.known.len() - self.rows.len()) > self.known.len())
    }

    /// The largest entry, length or parameter.
    pub(in crate::law) fn reach(&self) -> i64 {
        let numbers = |(sample, _): &(Sample, i64)| {
            sample
                .entries
                .iter()
                .chain(&sample.parameters)
                .copied()
                .fold(sample.entries.len() as i64, i64::max)
        };
        self.rows.iter().map(numbers).max().unwrap_or(0)
    }

    /// What the table holds, as in `at 900 lists, of up to 12 entries, each at most 40`.
    pub(in crate::law) fn extent(&self, layout: &Layout) -> String {
        let samples = || self.rows.iter().map(|row| &row.0.entries);
        let longest = samples().map(Vec::len).max().unwrap_or(0);
        let largest = samples().flatten().max().copied().unwrap_or(0);
        let counted = |noun| text::counted(self.rows.len(), noun);
        let extent = match &layout.form {
            Form::List(_) => format!(
                "at {} (the longest of {longest}, the largest entry {largest})",
                counted("list")
            ),
            Form::Spread(_) => format!("at {} (the largest number {largest})", counted("position")),
            Form::Word(_, letters) => {
                format!(
                    "at {} over \"{}\" (the longest of {longest})",
                    counted("word"),
                    text::joined(letters, "")
                )
            }
        };
        extent
            + if self.fault.is_some() {
                ", leaving out those where the rules fail"
            } else {
                ""
            }
    }
}

/// The largest length and entry that `--to` allows.
fn bound(layout: &Layout) -> i64 {
    let bound = layout
        .subject
        .bound
        .as_ref()
        .filter(|_| layout.subject.family.unbounded.is_some());
    bound.and_then(|bound| bound.to_i64()).unwrap_or(i64::MAX)
}

/// The samples whose weight is one more.
fn heavier(layout: &Layout, sample: &Sample) -> Vec<Sample> {
    let bound = bound(layout);

    let Sample {
        entries,
        parameters,
    } = sample;
    let raised = (0..entries.len()).filter(|&at| entries[at] < bound.min(layout.largest_entry()));
    let mut heavier: Vec<Sample> = raised
        .map(|at| sample.changed(|sample| sample.entries[at] += 1))
        .collect();
    let raised = (0..parameters.len()).filter(|&at| parameters[at] < bound);
    heavier.extend(raised.map(|at| sample.changed(|sample| sample.parameters[at] += 1)));
    if layout.fixed_length().is_none() && (entries.len() as i64) < bound {
        heavier.push(sample.changed(|sample| sample.entries.push(0)));
    }
    heavier
}
