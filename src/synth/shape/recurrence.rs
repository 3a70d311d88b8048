//! Self-similar laws: each residue class is affine, or a simple function of the law at a smaller affine argument.
//!
//! A class that no rule explains is split by its next digit. So the classes form the tree of an automaton that reads
//! digits from the lowest, and every automatic sequence with a small kernel has such a law.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Progression, Sequence, Spectrum, affine_piece, by_residue};
use crate::base::{Budget, Int, Result, stack};
use crate::ir::Node;
use crate::synth::exceptions::with_exceptions;

const MAX_BASE: i64 = 36;
const MAX_MODULUS: i64 = 256;
const MAX_RULES: usize = 40;
/// A rule must hold on at least this many members of its class.
const LEAST_EVIDENCE: i64 = 16;
/// Values below this may be mapped by a table.
const MAX_MAPPED: i64 = 8;
/// Larger values could overflow when a rule multiplies them.
const LARGEST_VALUE: i64 = (1 << 40) - 1;
/// At most this many of the first values may be exceptions to the rules.
const LONGEST_HEAD: i64 = 64;
/// A spectrum is given up when it needs more ranges of heaps than this, or one range has so many progressions.
const MOST_RANGES: usize = 1 << 16;
const MOST_PROGRESSIONS: usize = 1 << 14;
/// The search for preimages stops after so many heaps, or so many heaps that several rules lead up from.
const MOST_VISITED: usize = 8000;
const MOST_FORKS: usize = 600;

/// The value at `n = modulus * q + residue`.
#[derive(Clone)]
struct Rule {
    modulus: i64,
    residue: i64,
    /// The rule applies `outer` to the law's value at `stride * q + shift`.
    stride: i64,
    shift: i64,
    outer: Outer,
}

#[derive(Clone, PartialEq)]
enum Outer {
    /// `Linear(factor, slope, offset)` is `factor * smaller + slope * q + offset`. With the factor 0 it does not recur.
    Linear(i64, i64, i64),
    /// `table[smaller]`.
    Table(Vec<i64>),
}

#[derive(Clone)]
pub(crate) struct Recurrence {
    first: i64,
    /// The values before the rules take over.
    head: Vec<i64>,
    /// The heaps and values in the head that the rules do not give.
    exceptions: Vec<(i64, i64)>,
    rules: Vec<Rule>,
}

impl Rule {
    /// Whether the rule needs no smaller value.
    fn is_direct(&self) -> bool {
        matches!(self.outer, Outer::Linear(0, ..))
    }

    /// The value at `heap` from the sequence's earlier values.
    fn predict(&self, sequence: Sequence, heap: i64) -> Option<i64> {
        let quotient = heap / self.modulus;
        let smaller = if self.is_direct() {
            0
        } else {
            earlier(sequence, self.stride * quotient + self.shift, heap)?
        };
        match &self.outer {
            Outer::Linear(factor, slope, offset) => {
                (factor * smaller).checked_add(slope.checked_mul(quotient)? + offset)
            }
            Outer::Table(table) => table.get(smaller as usize).copied(),
        }
    }

    /// With `by_difference` the smaller argument is written as what is taken from `n`, which several classes may share.
    fn expr(&self, winner: bool, by_difference: bool) -> Node {
        let quotient = || Node::slot(0) / self.modulus;
        let smaller = Node::recur(vec![if by_difference {
            Node::slot(0) - quotient() * (self.modulus - self.stride) + (self.shift - self.residue)
        } else {
            quotient() * self.stride + self.shift
        }]);
        match self.outer {
            Outer::Linear(0, 0, value) => Node::outcome(value, winner),
            Outer::Linear(1, ..) if winner => smaller,
            Outer::Linear(..) if winner => !smaller,
            Outer::Linear(0, slope, offset) => {
                affine_piece(slope, offset, self.modulus, self.residue)
            }
            Outer::Linear(factor, slope, offset) => {
                Node::linear([(factor, smaller), (slope, quotient())], offset)
            }
            Outer::Table(ref table) => smaller.select(table, false),
        }
    }
}

/// The value at `heap`, if that is in the sequence and less than `before`.
fn earlier(sequence: Sequence, heap: i64, before: i64) -> Option<i64> {
    (sequence.first..before)
        .contains(&heap)
        .then(|| sequence.values[(heap - sequence.first) as usize])
}

/// Looks for the rules of one sequence.
struct Fitter<'a> {
    sequence: Sequence<'a>,
    /// The rules need not hold below this heap.
    start: i64,
    end: i64,
    /// The largest value, if rules may map values by a table: it must be small, and appear early.
    ceiling: Option<i64>,
    budget: &'a Budget,
}

impl Fitter<'_> {
    fn value(&self, heap: i64) -> i64 {
        self.sequence.values[(heap - self.sequence.first) as usize]
    }

    /// Appends rules that cover a class, splitting it as far as needed.
    fn cover(&self, base: i64, modulus: i64, residue: i64, rules: &mut Vec<Rule>) -> Result<bool> {
        if modulus > MAX_MODULUS
            || (self.end - self.start) / modulus < LEAST_EVIDENCE
            || rules.len() >= MAX_RULES
        {
            return Ok(false);
        }
        if let Some(rule) = self.explain(base, modulus, residue)? {
            rules.push(rule);
            return Ok(true);
        }
        for digit in 0..base {
            if !self.cover(base, modulus * base, residue + digit * modulus, rules)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The simplest rule for a whole class.
    fn explain(&self, base: i64, modulus: i64, residue: i64) -> Result<Option<Rule>> {
        let first = self.start + (residue - self.start).rem_euclid(modulus);
        let heaps = || (first..self.end).step_by(modulus as usize);
        let holds = |rule: &Rule| {
            heaps().all(|heap| rule.predict(self.sequence, heap) == Some(self.value(heap)))
        };
        let linear = |factor: i64, sloped: bool, stride: i64, shift: i64| {
            let rest = |heap: i64| {
                let smaller = if factor == 0 {
                    0
                } else {
                    earlier(self.sequence, stride * (heap / modulus) + shift, heap)?
                };
                Some(self.value(heap) - factor * smaller)
            };
            let slope = if sloped {
                rest(first + modulus)? - rest(first)?
            } else {
                0
            };
            let offset = rest(first)?.checked_sub(slope.checked_mul(first / modulus)?)?;
            Some(Rule {
                modulus,
                residue,
                stride,
                shift,
                outer: Outer::Linear(factor, slope, offset),
            })
            .filter(holds)
        };
        let mapped = |stride: i64, shift: i64| {
            let mut table = vec![None; self.ceiling? as usize + 1];
            for heap in heaps() {
                let smaller = earlier(self.sequence, stride * (heap / modulus) + shift, heap)?;
                if *table[smaller as usize].get_or_insert(self.value(heap)) != self.value(heap) {
                    return None;
                }
            }
            let outer = Outer::Table(
                table
                    .into_iter()
                    .map(|entry| entry.unwrap_or(self.value(first)))
                    .collect(),
            );
            Some(Rule {
                modulus,
                residue,
                stride,
                shift,
                outer,
            })
        };
        if let Some(rule) = linear(0, !self.sequence.winner, 0, 0) {
            return Ok(Some(rule));
        }
        let plausible = |&stride: &i64| {
            stride <= 10 || modulus % stride == 0 || stride == modulus - modulus / base
        };
        let mut fitting = Vec::new();
        for stride in (1..modulus).filter(plausible) {
            for shift in (0..=stride + 1).chain([-1, -2]) {
                self.budget.spend(16)?;
                let first_of = |factors: &[i64], sloped| {
                    factors
                        .iter()
                        .find_map(|&factor| linear(factor, sloped, stride, shift))
                };
                // The simplest outer functions come first. A winner can only be kept or reversed.
                let mut rule = first_of(&[1, -1], false);
                if !self.sequence.winner {
                    rule = rule
                        .or_else(|| mapped(stride, shift))
                        .or_else(|| first_of(&[2, 3, 4], false))
                        .or_else(|| first_of(&[1, 2, -1], true));
                }
                if let Some(rule) = rule {
                    self.budget.spend((self.end / modulus) as u64)?;
                    fitting.push(rule);
                }
            }
        }
        Ok(fitting
            .into_iter()
            .min_by_key(|rule| rule.expr(self.sequence.winner, false).size()))
    }
}

impl Recurrence {
    /// The shortest recurrence in any small base.
    pub(crate) fn fit(sequence: Sequence, budget: &Budget) -> Result<Option<Self>> {
        let Sequence {
            first,
            values,
            winner,
        } = sequence;
        let largest = |values: &[i64]| values.iter().copied().max().unwrap_or(0);
        let top = largest(values);
        if top > LARGEST_VALUE {
            return Ok(None);
        }
        let early = values.len() / 16;
        let ceiling =
            (!winner && top < MAX_MAPPED && top == largest(&values[..early])).then_some(top);
        let start = first + LONGEST_HEAD.min(early as i64);
        let fitter = Fitter {
            sequence,
            start,
            end: first + values.len() as i64,
            ceiling,
            budget,
        };
        let mut fitting = Vec::new();
        for base in 2..=MAX_BASE {
            let mut rules = Vec::new();
            if !fitter.cover(base, 1, 0, &mut rules)? || rules.iter().all(Rule::is_direct) {
                continue;
            }
            let mut found = Self {
                first,
                head: Vec::new(),
                exceptions: Vec::new(),
                rules,
            };
            let irregular = |&(heap, value): &(i64, i64)| {
                found.rule(&heap.into()).predict(sequence, heap) != Some(value)
            };
            found.exceptions = (first..start)
                .zip(values.iter().copied())
                .filter(irregular)
                .collect();
            if let Some((last, _)) = found.exceptions.last() {
                found.head = values[..=(last - first) as usize].to_vec();
            }
            fitting.push(found);
        }
        Ok(fitting
            .into_iter()
            .min_by_key(|found| found.expr(winner).size()))
    }

    fn rule(&self, heap: &Int) -> &Rule {
        self.rules
            .iter()
            .find(|rule| heap % rule.modulus == rule.residue)
            .expect("the classes cover every number")
    }

    pub(super) fn expr(&self, winner: bool) -> Node {
        let [plain, by_difference] = [false, true].map(|by_difference| {
            by_residue(
                0,
                self.rules
                    .iter()
                    .map(|rule| (rule.modulus, rule.residue, rule.expr(winner, by_difference)))
                    .collect(),
            )
        });
        // Emitted code can bound a recursion's result only if it sees the argument shrink, which a difference hides. So
        // that form is used only where every call's result is returned unchanged.
        let tail_calls = self
            .rules
            .iter()
            .all(|rule| matches!(rule.outer, Outer::Linear(0, ..) | Outer::Linear(1, 0, 0)));
        let rules = if tail_calls && by_difference.size() < plain.size() {
            by_difference
        } else {
            plain
        };
        let head: Vec<_> = (self.first..).zip(self.head.iter().copied()).collect();
        with_exceptions(rules, &head, &self.exceptions, winner)
    }

    pub(super) fn spectrum(
        &self,
        heaps: &Progression,
        budget: &Budget,
    ) -> Result<Option<Spectrum>> {
        let spectrum = self.tally(heaps, &mut FxHashMap::default(), budget)?;
        Ok(spectrum.map(Rc::unwrap_or_clone))
    }

    /// The spectrum of `heaps`, from those of the smaller ranges that the rules lead to. The same few ranges come up at each
    /// depth, so `known` makes the work grow with the number of digits.
    fn tally(
        &self,
        heaps: &Progression,
        known: &mut FxHashMap<Progression, Rc<Spectrum>>,
        budget: &Budget,
    ) -> Result<Option<Rc<Spectrum>>> {
        if let Some(spectrum) = known.get(heaps) {
            return Ok(Some(spectrum.clone()));
        }
        if heaps.first < self.first || heaps.step.is_zero() || known.len() > MOST_RANGES {
            return Ok(None);
        }
        let mut spectrum = Spectrum::default();
        let (head, tail) = heaps.split(&(self.first + self.head.len() as i64).into());
        for index in 0..head.count.saturate() {
            let value = self.head[(head.at(&index.into()) - self.first).saturate_usize()];
            spectrum.add(
                Progression::new(value.into(), Int::ZERO, Int::ONE),
                &Int::ONE,
            );
        }
        let mut calls: Vec<(&Outer, Vec<Progression>)> = Vec::new();
        for rule in &self.rules {
            budget.spend(rule.modulus as u64)?;
            let Some(class) = tail
                .classes(rule.modulus)
                .find(|class| &class.first % rule.modulus == rule.residue)
            else {
                continue;
            };
            let quotients = class.quotients(rule.modulus);
            let smaller = quotients.scaled(rule.stride, rule.shift);
            match (
                &rule.outer,
                calls.iter_mut().find(|(outer, _)| **outer == rule.outer),
            ) {
                (&Outer::Linear(0, slope, offset), _) => {
                    spectrum.add(quotients.scaled(slope, offset), &Int::ONE)
                }
                (&Outer::Linear(_, slope, _), _) if slope != 0 => return Ok(None),
                (_, Some((_, ranges))) => ranges.push(smaller),
                (outer, None) => calls.push((outer, vec![smaller])),
            }
        }
        for (outer, ranges) in calls {
            for smaller in Progression::interleaved(ranges) {
                let inner = stack::for_level(|| self.tally(&smaller, known, budget))?;
                let Some(inner) =
                    inner.filter(|inner| inner.progressions.len() < MOST_PROGRESSIONS)
                else {
                    return Ok(None);
                };
                budget.spend(inner.progressions.len() as u64)?;
                for (values, times) in &inner.progressions {
                    match outer {
                        Outer::Linear(factor, _, offset) => {
                            spectrum.add(values.scaled(*factor, *offset), times)
                        }
                        Outer::Table(table) => match table.get(values.first.saturate_usize()) {
                            Some(&entry) if values.count == 1 => {
                                spectrum.add(values.scaled(0, entry), times)
                            }
                            _ => return Ok(None),
                        },
                    }
                }
            }
        }
        Ok(Some(
            known
                .entry(heaps.clone())
                .or_insert(Rc::new(spectrum))
                .clone(),
        ))
    }

    /// Starts from the heaps whose values need no recursion, and follows the rules upward, largest heap first.
    pub(super) fn preimages(&self, target: &Int, limit: &Int) -> Vec<Int> {
        let mut pending: Vec<(Int, Int)> = (self.first..)
            .zip(&self.head)
            .map(|(heap, &value)| (heap.into(), value.into()))
            .collect();
        for rule in &self.rules {
            let Outer::Linear(0, slope, offset) = rule.outer else {
                continue;
            };
            let last = (limit - rule.residue) / rule.modulus;
            let quotients = if slope == 0 {
                vec![Int::ZERO, Int::ONE, last]
            } else {
                vec![(target - offset) / slope]
            };
            pending.extend(
                quotients
                    .iter()
                    .map(|q| (q * rule.modulus + rule.residue, q * slope + offset)),
            );
        }
        pending.sort_by_key(|(_, value)| value == target);
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut forks = 0;
        while seen.len() < MOST_VISITED
            && forks < MOST_FORKS
            && let Some((heap, value)) = pending.pop()
        {
            let waiting = pending.len();
            if heap < self.first || heap > *limit || !seen.insert(heap.clone()) {
                continue;
            }
            for rule in self
                .rules
                .iter()
                .filter(|rule| !rule.is_direct() && (&heap - rule.shift) % rule.stride == 0)
            {
                let quotient = (&heap - rule.shift) / rule.stride;
                let above = match &rule.outer {
                    Outer::Linear(factor, slope, offset) => {
                        &value * *factor + &quotient * *slope + *offset
                    }
                    Outer::Table(table) => table
                        .get(value.saturate_usize())
                        .copied()
                        .unwrap_or(0)
                        .into(),
                };
                pending.push((quotient * rule.modulus + rule.residue, above));
            }
            forks += usize::from(pending.len() > waiting + 1);
            if value == *target {
                found.push(heap);
            }
        }
        found.sort_by(|a, b| b.cmp(a));
        found
    }
}
