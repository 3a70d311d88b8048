//! Visits some of the options of a position that has too many to list.

use super::loops::Pass;
use super::options::first_fitting;
use crate::base::{Int, OrLimit, Result, Walk, Walked, stop_if};
use crate::ir::streams::block_corner;
use crate::ir::value::Range;
use crate::ir::{Binary, Component, ListFunction, Machine, Node, Op, Piece, Position, Term, Value};

/// However small the effort, a loop gets this many passes.
const LEAST_PASSES: u64 = 16;
/// A loop this short makes all its passes, whatever the hints are.
const LONGEST_UNHINTED: i64 = 4;
/// Each argument of a term may cost a binary search for each target, so later terms of an option are not steered.
const MOST_PROBED_TERMS: usize = 4;

/// A number that a component may have, such as the gap between the sides of a law's comparison. The options at which
/// its sign changes are worth a visit.
pub(crate) type Gauge<'g> = Box<dyn Fn(&Component) -> Result<Option<Int>> + 'g>;

/// Chooses passes through long loops: at their ends, at powers of two from them, at random, wherever an argument of the
/// option comes nearest to one of `targets`, and wherever one of `gauges` changes sign.
pub(crate) struct Sampler<'s> {
    /// About how many options of each move to visit.
    effort: u64,
    targets: &'s [Int],
    pub gauges: &'s [Gauge<'s>],
    /// If there are any, a long loop makes only the passes in which its variable has one of these values.
    pub hints: &'s [Int],
    /// If there is one, a loop over blocks makes only the pass for these cells, which are in reading order.
    pub block: Option<&'s [[usize; 2]]>,
    random: fastrand::Rng,
    /// Whether any option has been left out.
    pub partial: bool,
    /// An upper bound on the number of options left out, where one is known.
    pub left_out: Option<Int>,
}

impl<'s> Sampler<'s> {
    pub(crate) fn new(effort: u64, targets: &'s [Int]) -> Self {
        Self {
            effort,
            targets,
            gauges: &[],
            hints: &[],
            block: None,
            random: fastrand::Rng::with_seed(effort),
            partial: false,
            left_out: Some(Int::ZERO),
        }
    }

    /// The integers of a piece that can serve as targets: its arguments and their items, or a run's ends.
    pub(crate) fn integers(piece: &Piece) -> Vec<Int> {
        if let Piece::Run(run) = piece {
            return vec![run.first.clone(), run.last()];
        }
        let items = piece.sample().args.iter().flat_map(|arg| match arg {
            Value::List(list) => &list.items[..],
            _ => std::slice::from_ref(arg),
        });
        items.filter_map(|item| item.as_int().cloned()).collect()
    }

    pub(crate) fn options(
        &mut self,
        machine: &mut Machine,
        from: &Component,
        visit: &mut dyn FnMut(&[Term]) -> Walk,
    ) -> Walk {
        machine.options_by(from, visit, &mut |machine, form, pass| {
            self.walk(machine, &form.clauses, &form.option, self.effort, pass)
        })
    }

    /// The first of the sampled options that `fits`.
    pub(crate) fn find_option(
        &mut self,
        machine: &mut Machine,
        from: &Component,
        fits: impl FnMut(&[Term]) -> Result<bool>,
    ) -> Result<Option<Position>> {
        first_fitting(|visit| self.options(machine, from, visit), fits)
    }

    fn walk<'a>(
        &mut self,
        machine: &mut Machine<'a>,
        clauses: &[Node],
        body: &Node,
        effort: u64,
        pass: &mut Pass<'_, 'a>,
    ) -> Walk {
        let Some((clause, rest)) = clauses.split_first() else {
            return pass(machine);
        };
        let Op::For(pattern) = &clause.op else {
            return machine.clause(clause, &mut |machine| {
                self.walk(machine, rest, body, effort, pass)
            });
        };
        let loops = 1 + rest
            .iter()
            .filter(|clause| matches!(clause.op, Op::For(_)))
            .count();
        let allowance = num_integer::Roots::nth_root(&effort, loops as u32).max(LEAST_PASSES);
        if let Some(cells) = self.block
            && clause.args[0].op == Op::Function(ListFunction::Blocks)
        {
            self.partial = true;
            self.left_out = None;
            let corner = machine.eval_all(&clause.args[0].args)?;
            if !block_corner(cells).is_ok_and(|own| own.map(Value::from) == corner[..]) {
                return Ok(());
            }
            let block = cells.iter().map(|&cell| Value::integers(cell));
            machine.bind(pattern, Value::list(block.collect::<Result<_>>()?)?)?;
            return self.walk(machine, rest, body, effort, pass);
        }
        if clause.args[0].is_stream() {
            let mut passes = 0;
            let mut later = Ok(());
            let walked = machine.clause(clause, &mut |machine| {
                passes += 1;
                later = self.walk(machine, rest, body, effort / allowance, pass);
                stop_if(later.is_err() || passes > allowance)
            });
            if walked.stopped()? {
                self.partial = true;
                self.left_out = None;
            }
            return later;
        }
        let items = match (machine.loop_items(clause)?, clause.simple_loop()) {
            (items, Some(_))
                if !self.hints.is_empty()
                    && items.length().is_ok_and(|all| all > LONGEST_UNHINTED) =>
            {
                self.partial = true;
                self.left_out = None;
                let mut picks = Vec::new();
                for hint in self.hints.iter().cloned().map(Value::Int) {
                    let is_item = Binary::In.apply(&hint, &items, machine.budget).or_fault()?;
                    if is_item == Some(Value::Bool(true)) {
                        picks.push(hint);
                    }
                }
                Value::list(picks)?
            }
            (Value::Range(range), Some((slot, _))) if range.length.saturate() > allowance => {
                self.partial = true;
                let mut picks = self.near_targets(machine, &range, slot, rest, body, allowance)?;
                picks.extend(self.at_sign_changes(machine, &range, slot, rest, body)?);
                picks.extend(self.spread(&range.length, allowance));
                let mut seen = rustc_hash::FxHashSet::default();
                picks.retain(|index| {
                    !index.is_negative() && *index < range.length && seen.insert(index.clone())
                });
                let skipped = &range.length - Int::from(picks.len());
                self.left_out = if loops == 1 {
                    self.left_out.take().map(|count| count + skipped)
                } else {
                    None
                };
                Value::integers(picks.iter().map(|index| range.at(index)))?
            }
            (items, _) => items,
        };
        let inner = effort
            / items
                .length()
                .map_err(|error| error.at(clause.span))?
                .saturate()
                .max(1);
        items.iter()?.try_for_each(|item| {
            machine.budget.spend(1)?;
            machine
                .bind(pattern, item)
                .map_err(|error| error.at(clause.span))?;
            self.walk(machine, rest, body, inner, pass)
        })
    }

    /// Indices into a loop of `length` passes, chosen without looking at the rules.
    fn spread(&mut self, length: &Int, allowance: u64) -> Vec<Int> {
        let quarter = allowance / 4;
        let bits = length.bit_length();
        let powers = (0..bits)
            .step_by((bits / quarter + 1) as usize)
            .map(Int::power_of_two);
        let offsets = (0..quarter)
            .map(Int::from)
            .chain(powers.flat_map(|power| [&power - 1, power]));
        let mut picks: Vec<Int> = offsets
            .flat_map(|offset| [length - 1 - &offset, offset])
            .collect();
        picks.swap(0, 1);
        picks.extend((0..quarter).map(|_| length.random_below(&mut self.random)));
        picks
    }

    /// The indices at which an argument passes a target, found as if the argument were monotone in the loop's variable.
    fn near_targets(
        &self,
        machine: &mut Machine,
        range: &Range,
        slot: usize,
        rest: &[Node],
        body: &Node,
        allowance: u64,
    ) -> Result<Vec<Int>> {
        let mut probe = |index: &Int| {
            machine.set(slot, range.at(index).into());
            let option = first_option(machine, rest, body)
                .or_fault()?
                .unwrap_or_default();
            Ok(option
                .iter()
                .take(MOST_PROBED_TERMS)
                .flat_map(|term| Self::integers(&term.piece))
                .collect())
        };
        let mut picks = Vec::new();
        if self.targets.is_empty() {
            return Ok(picks);
        }
        let mut last = &range.length - 1;
        let at_first: Vec<Int> = probe(&Int::ZERO)?;
        let at_second = probe(&Int::ONE)?;
        let mut at_last = probe(&last)?;
        // The last pass may leave nothing, as when a run of coins has shrunk to its anchor.
        if at_last.is_empty() {
            last = last - 1;
            at_last = probe(&last)?;
        }
        for (place, ((first, second), end)) in
            at_first.iter().zip(&at_second).zip(&at_last).enumerate()
        {
            let slope = second - first;
            let within = self.targets.iter().filter(|&target| {
                first != end && first.min(end) <= target && target <= first.max(end)
            });
            for target in within.take(allowance as usize) {
                let index = if first + &slope * &last == *end {
                    (target - first) / &slope
                } else {
                    let passed = |index: &Int| {
                        Ok(probe(index)?
                            .get(place)
                            .is_none_or(|at| at == target || (at > target) == (end > first)))
                    };
                    Int::bisect(&Int::ZERO, &last, passed)?
                };
                picks.extend([index.clone(), &index - 1, index + 1]);
            }
        }
        Ok(picks)
    }

    /// The indices at which a gauge of the option's first component changes sign, found as if it did so once.
    fn at_sign_changes(
        &self,
        machine: &mut Machine,
        range: &Range,
        slot: usize,
        rest: &[Node],
        body: &Node,
    ) -> Result<Vec<Int>> {
        let last = &range.length - 1;
        let mut picks = Vec::new();
        for gauge in self.gauges {
            let mut is_negative = |index: &Int| {
                machine.set(slot, range.at(index).into());
                let option = first_option(machine, rest, body)
                    .or_fault()?
                    .unwrap_or_default();
                let reading = option
                    .first()
                    .map(|term| gauge(term.piece.sample()))
                    .transpose()?
                    .flatten();
                Ok(reading.map(|reading| reading.is_negative()))
            };
            if let (Some(at_first), Some(at_last)) = (is_negative(&Int::ZERO)?, is_negative(&last)?)
                && at_first != at_last
            {
                let index = Int::bisect(&Int::ZERO, &last, |index| {
                    Ok(is_negative(index)? == Some(at_last))
                })?;
                picks.extend([index.clone(), &index - 1, index + 1]);
            }
        }
        Ok(picks)
    }
}

/// The option at the first pass through `clauses`, whatever their conditions say.
fn first_option(machine: &mut Machine, clauses: &[Node], body: &Node) -> Result<Position> {
    for clause in clauses
        .iter()
        .filter(|clause| !matches!(clause.op, Op::Filter(_)))
    {
        machine.passes(clause)?;
    }
    machine.terms(body)
}
