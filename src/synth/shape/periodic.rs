//! Sequences that repeat after a preperiod, where each value may gain a fixed amount from one period to the next.
//!
//! With no gain this is a plain period. With the same gain for all residues, the *saltus*, it is an arithmetic period.
//! With different gains it is an affine formula for each residue.

use super::{Progression, Sequence, Spectrum, affine_piece, by_residue};
use crate::base::{Budget, Int, Result};
use crate::engine::Column;
use crate::ir::{Binary, Node, Op};
use crate::synth::exceptions::with_exceptions;

/// The largest modulus whose residues may each have a slope of their own.
const MAX_MODULUS: usize = 1024;
/// A period up to this long may be written as an `if` chain in place of lists.
const MOST_CASES: i64 = 32;
/// Cases read better than indexed lists, so they are preferred even if they have this many more nodes.
const CASES_BONUS: usize = 12;
/// A cycle may be written as a period of up to this length with a few exceptions.
const LONGEST_INNER_PERIOD: usize = 12;
const MOST_EXCEPTIONS: usize = 3;
/// How many heaps with a given value are offered from the start of the sequence, and as many from its end.
const MOST_PREIMAGES: usize = 48;

#[derive(Clone)]
pub(crate) struct Periodic {
    first: i64,
    /// The preperiod and one period.
    values: Column,
    preperiod: usize,
    period: usize,
    /// What each value of the period gains from one period to the next. Empty if none gains.
    gains: Vec<i64>,
}

impl Periodic {
    pub(crate) fn from_zero(values: Column, preperiod: usize, period: usize) -> Self {
        Self {
            first: 0,
            values,
            preperiod,
            period,
            gains: Vec::new(),
        }
    }

    /// The shortest such law, if the sequence is at least three times as long as its preperiod and period together.
    pub(crate) fn fit(sequence: Sequence, budget: &Budget) -> Result<Option<Self>> {
        let values = sequence.values;
        let is_ample = |listed: usize| 3 * listed <= values.len();
        let mut found = eventual_period(values, budget)?
            .filter(|(preperiod, period)| is_ample(preperiod + period));
        if found.is_none() && !sequence.winner {
            let differences: Vec<i64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
            found = eventual_period(&differences, budget)?
                .filter(|(preperiod, period)| is_ample(preperiod + period + 1))
                .or_else(|| affine_by_residue(values));
        }
        let Some((preperiod, period)) = found else {
            return Ok(None);
        };
        let mut gains: Vec<i64> = (preperiod..preperiod + period)
            .map(|at| values[at + period] - values[at])
            .collect();
        if gains.iter().any(|&gain| gain < 0) {
            return Ok(None);
        }
        if gains.iter().all(|&gain| gain == 0) {
            gains.clear();
        }
        let mut column = Column::default();
        for &value in &values[..preperiod + period] {
            column.push((value as u64).into(), budget)?;
        }
        Ok(Some(Self {
            first: sequence.first,
            values: column,
            preperiod,
            period,
            gains,
        }))
    }

    /// The period, the preperiod and the saltus, if all residues gain alike.
    pub(crate) fn period(&self) -> Option<(Int, Int, Int)> {
        let start = if self.preperiod == 0 { 0 } else { self.start() };
        let uniform = self.gains.iter().all(|&gain| gain == self.gain(0));
        uniform.then(|| (self.period.into(), start.into(), self.gain(0).into()))
    }

    /// The law of who wins, with its own least period and preperiod.
    pub(crate) fn winners(&self) -> Option<Self> {
        let mut preperiod = self.preperiod;
        // A value that gains can be 0 only in the first period.
        if !self.gains.is_empty() {
            preperiod += self.period;
        }
        let mut wins = Vec::new();
        for index in 0..preperiod + self.period {
            let won = if index < self.values.len() {
                self.values.word(index) != 0
            } else {
                !self.at(&(self.first + index as i64).into())?.is_zero()
            };
            wins.push(u8::from(won));
        }
        let cycle = &wins[preperiod..];
        let repeats = |&period: &usize| {
            self.period.is_multiple_of(period) && cycle[period..] == cycle[..self.period - period]
        };
        let period = (1..=self.period).find(repeats)?;
        while preperiod > 0 && wins[preperiod - 1] == wins[preperiod - 1 + period] {
            preperiod -= 1;
        }
        wins.truncate(preperiod + period);
        Some(Self {
            first: self.first,
            values: Column::U8(wins),
            preperiod,
            period,
            gains: Vec::new(),
        })
    }

    fn start(&self) -> i64 {
        self.first + self.preperiod as i64
    }

    fn gain(&self, phase: usize) -> i64 {
        self.gains.get(phase).copied().unwrap_or(0)
    }

    fn phase(&self, heap: &Int) -> usize {
        ((heap - self.start()) % self.period as i64).saturate() as usize
    }

    pub(crate) fn at(&self, heap: &Int) -> Option<Int> {
        if *heap < self.start() {
            return Some(self.values.get((heap - self.first).to_usize()?).0);
        }
        let phase = self.phase(heap);
        Some(
            self.values.get(self.preperiod + phase).0
                + (heap - self.start()) / self.period as i64 * self.gain(phase),
        )
    }

    /// The slope and the offset, in `n / period`, of the value at a residue.
    fn piece(&self, residue: i64) -> (i64, i64) {
        let phase = self.phase(&residue.into());
        let slope = self.gain(phase);
        let quotient = (self.start() + phase as i64) / self.period as i64;
        (
            slope,
            (self.values.word(self.preperiod + phase) as i64)
                .saturating_sub(slope.saturating_mul(quotient)),
        )
    }

    pub(crate) fn expr(&self, winner: bool) -> Node {
        let period = self.period as i64;
        let (slopes, offsets): (Vec<i64>, Vec<i64>) =
            (0..period).map(|residue| self.piece(residue)).unzip();
        let mut tail;
        if self.gains.is_empty() {
            tail = cycle_expr(&offsets, winner);
        } else {
            let slope = (Node::slot(0) % period).select(&slopes, false);
            tail = Node::slot(0) / period * slope + cycle_expr(&offsets, false);
            if period <= MOST_CASES {
                let piece = |residue| {
                    affine_piece(
                        slopes[residue as usize],
                        offsets[residue as usize],
                        period,
                        residue,
                    )
                };
                let cases = by_residue(
                    0,
                    (0..period)
                        .map(|residue| (period, residue, piece(residue)))
                        .collect(),
                );
                let has_list = tail.count(|node| node.op == Op::Binary(Binary::Index)) > 0;
                if cases.size() <= tail.size() + if has_list { CASES_BONUS } else { 0 } {
                    tail = cases;
                }
            }
        }
        let head: Vec<_> = (self.first..)
            .zip((0..self.preperiod).map(|at| self.values.word(at) as i64))
            .collect();
        let regular = |heap: i64| {
            slopes[(heap % period) as usize] * (heap / period) + offsets[(heap % period) as usize]
        };
        let wrong: Vec<_> = head
            .iter()
            .copied()
            .filter(|&(heap, value)| value != regular(heap))
            .collect();
        with_exceptions(tail, &head, &wrong, winner)
    }

    pub(super) fn spectrum(
        &self,
        heaps: &Progression,
        budget: &Budget,
    ) -> Result<Option<Spectrum>> {
        let mut spectrum = Spectrum::default();
        let (head, tail) = heaps.split(&self.start().into());
        for class in head
            .classes(self.start().max(1))
            .chain(tail.classes(self.period as i64))
        {
            budget.spend(4)?;
            budget.grow_map(&spectrum.progressions)?;
            let Some(first) = self.at(&class.first) else {
                return Ok(None);
            };
            let gain = &class.step / self.period as i64 * self.gain(self.phase(&class.first));
            spectrum.add(Progression::new(first, gain, class.count), &Int::ONE);
        }
        Ok(Some(spectrum))
    }

    pub(super) fn preimages(&self, target: &Int, limit: &Int) -> Vec<Int> {
        let word = target.saturate();
        let early = (0..self.values.len())
            .filter(|&index| self.values.word(index) == word)
            .take(MOST_PREIMAGES);
        let mut heaps: Vec<Int> = early
            .map(|index| (self.first + index as i64).into())
            .collect();
        let last_phase = self.phase(limit);
        let late = (0..self.period).filter_map(|back| {
            let phase = (last_phase + self.period - back) % self.period;
            let value = self.values.word(self.preperiod + phase);
            let gain = self.gain(phase);
            if gain == 0 {
                return (value == word).then(|| limit - back as i64);
            }
            let rise = target - Int::from(value);
            (!rise.is_negative() && (&rise % gain).is_zero())
                .then(|| rise / gain * self.period as i64 + (self.start() + phase as i64))
        });
        heaps.extend(late.take(MOST_PREIMAGES));
        heaps
    }
}

/// The formula `cycle[n % cycle.len()]`, written briefly. A cycle of constant blocks of equal length lists one value for
/// each block. A cycle that nearly repeats with a shorter period lists that period and its exceptions.
fn cycle_expr(cycle: &[i64], winner: bool) -> Node {
    let residue = || Node::slot(0) % cycle.len() as i64;
    let mut shortest = residue().select(cycle, winner);
    let block = cycle.iter().take_while(|&&value| value == cycle[0]).count();
    if block > 1
        && cycle.len() > 8
        && cycle
            .chunks(block)
            .all(|part| part.iter().all(|&value| value == part[0]))
    {
        let blocks: Vec<i64> = cycle.iter().copied().step_by(block).collect();
        let alternates =
            blocks.len() > 2 && (0..).zip(&blocks).all(|(index, &value)| value == index % 2);
        let index = residue() / block as i64;
        shortest = if winner && blocks[1..].iter().all(|&wins| wins != blocks[0]) {
            let is_first = residue().below(block as i64);
            if blocks[0] == 0 { !is_first } else { is_first }
        } else if alternates {
            (index % 2).select(&[0, 1], winner)
        } else {
            index.select(&blocks, winner)
        };
    }
    for inner in 2..=LONGEST_INNER_PERIOD.min(cycle.len() / 2) {
        let exceptions = (0..cycle.len()).filter(|&at| cycle[at] != cycle[at % inner]);
        if exceptions.clone().nth(MOST_EXCEPTIONS).is_some() {
            continue;
        }
        let outer = if cycle.len().is_multiple_of(inner) {
            Node::slot(0)
        } else {
            residue()
        };
        let mut chain = (outer % inner as i64).select(&cycle[..inner], winner);
        for at in exceptions.rev() {
            chain = residue()
                .equals(at as i64)
                .then(Node::outcome(cycle[at], winner), chain);
        }
        if chain.size() < shortest.size() {
            shortest = chain;
        }
    }
    shortest
}

/// The preperiod and period with the least sum, from the Z-function of the reversed values. It takes linear time.
fn eventual_period(values: &[i64], budget: &Budget) -> Result<Option<(usize, usize)>> {
    let length = values.len();
    let back = |index: usize| values[length - 1 - index];
    // For each shift, how many of the last values equal those that far before them.
    let mut matched = vec![0_u32; length / 3 + 1];
    // The match that reaches furthest so far covers `left..right`.
    let (mut left, mut right) = (0, 0);
    let mut best = None;
    for shift in 1..matched.len() {
        budget.spend(1)?;
        let mut run = if shift < right {
            (matched[shift - left] as usize).min(right - shift)
        } else {
            0
        };
        while shift + run < length && back(run) == back(shift + run) {
            run += 1;
        }
        matched[shift] = run as u32;
        if shift + run > right {
            (left, right) = (shift, shift + run);
        }
        if best.is_none_or(|(preperiod, period)| length - run < preperiod + period) {
            best = Some((length - run - shift, shift));
        }
    }
    Ok(best)
}

/// The least modulus whose residues are each affine, with the preperiod.
fn affine_by_residue(values: &[i64]) -> Option<(usize, usize)> {
    (1..=MAX_MODULUS.min(values.len() / 6)).find_map(|period| {
        let bends = |&at: &usize| {
            values[at + 2 * period] - values[at + period] != values[at + period] - values[at]
        };
        let preperiod = (0..values.len() - 2 * period)
            .rfind(bends)
            .map_or(0, |at| at + 1);
        (3 * (preperiod + 2 * period) <= values.len()).then_some((preperiod, period))
    })
}
