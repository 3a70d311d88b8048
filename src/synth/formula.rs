//! Finds the cheapest single formula that fits a table.
//!
//! The bank holds the cheap formulas. Costlier ones are a join of two of those, under at most one more step. They are
//! never built: each level is sorted by its values, so it is a trie, and two tries are descended together, one position
//! of the sample at a time, along only the pairs of values that give the wanted result.

use std::cmp::Reverse;

use super::bank::words::{Join, Step, UNDEFINED, Vocabulary};
use super::bank::{Bank, Domain, splits};
use super::sample::{sample, spread};
use super::{Data, Fitter};
use crate::base::{Budget, OrLimit, Result, Walk, Walked, stop_if};
use crate::ir::{Binary, Node, Op};

const WIDTH: usize = 40;
/// Fewer examples than this say nothing of any others.
const LEAST_SAMPLE: usize = 6;
/// How often a formula that fits only the sample may cause a new start with a better sample.
const RESTARTS: usize = 5;
/// By depth: how many formulas a level of the bank may hold, and by how much a formula's cost may exceed the bank's.
const LIMITS: [(usize, usize); 3] = [(120_000, 3), (120_000, 6), (1_200_000, 6)];

/// The cheapest formula, of at most `most` cost, that fits all but a few of the smallest positions.
pub(super) fn formula(
    fitter: &Fitter,
    data: &Data,
    vocabulary: Vocabulary,
    most: usize,
    budget: &Budget,
) -> Result<Option<Node>> {
    let constant = data
        .values
        .last()
        .map(|&last| data.patched(Node::outcome(last, data.winner), budget));
    if let Some(constant) = constant.transpose()?.flatten() {
        return Ok(Some(constant));
    }
    // Some formula fits any few values, so a formula must be shorter than the table that it explains.
    let most = most.min(if data.is_complete {
        data.len()
    } else if data.winner {
        data.len() / 6
    } else {
        (data.len() / 2 + 1).max(4)
    });
    let mut hard = Vec::new();
    for restart in 0..=RESTARTS {
        let mut indices = sample(data, WIDTH, &hard);
        if indices.len() < LEAST_SAMPLE && !data.is_complete {
            break;
        }
        // A rare value prunes most, so those come first.
        let frequency = |index: usize| {
            indices
                .iter()
                .filter(|&&other| data.values[other] == data.values[index])
                .count()
        };
        let mut keys: Vec<_> = indices
            .iter()
            .map(|&index| (frequency(index), Reverse(data.values[index]), index))
            .collect();
        keys.sort_by_key(|key| {
            if data.winner {
                (0, Reverse(0))
            } else {
                (key.0, key.1)
            }
        });
        indices = keys.into_iter().map(|key| key.2).collect();
        let bank = Bank::new(
            data.subset(indices),
            fitter,
            vocabulary,
            Domain::Total,
            budget,
        )?;
        let mut search = Search {
            bank,
            tries: vec![Vec::new()],
            verifier: Verifier {
                data,
                hard,
                best: None,
                patient: restart == RESTARTS,
                budget,
            },
        };
        let stopped = search
            .run(most, LIMITS[fitter.depth.min(LIMITS.len() - 1)])
            .stopped()
            .or_limit()?;
        if search.verifier.best.is_some() || stopped != Some(true) {
            return Ok(search.verifier.best);
        }
        hard = search.verifier.hard;
    }
    Ok(None)
}

/// Tests the formulas that fit the sample against the whole table.
struct Verifier<'a> {
    data: &'a Data,
    /// The positions at which earlier formulas failed.
    hard: Vec<usize>,
    best: Option<Node>,
    /// Whether to go on after a formula that fits only the sample.
    patient: bool,
    budget: &'a Budget,
}

impl Verifier<'_> {
    /// Stops the search at a formula with no exceptions, or when the sample needs mending.
    fn offer(&mut self, expr: Node) -> Walk {
        let latest = self.hard.iter().rev().take(WIDTH).copied();
        if !self.data.subset(latest).fits(&expr, self.budget)? {
            return Ok(());
        }
        if let Some(fitted) = self.data.patched(expr.clone(), self.budget)? {
            let plain = fitted == expr;
            self.best = self
                .best
                .take()
                .into_iter()
                .chain([fitted])
                .min_by_key(|law| law.size() + law.obscurity());
            return stop_if(plain);
        }
        let mut misfits = self.data.misfits(&expr, 48, self.budget)?;
        misfits.retain(|&index| index >= self.data.exceptional());
        self.hard.extend(spread(&misfits, 3));
        stop_if(!self.patient && self.best.is_none())
    }
}

/// What is applied last: some steps, and in a law for the winner a comparison with zero.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub cost: usize,
    steps: [Option<Step>; 2],
    /// Whether the first player wins where the result is zero, in a law for the winner.
    wins_at_zero: Option<bool>,
}

impl Finish {
    /// Every finish of up to two steps and a cost of up to 2, cheapest first.
    pub(super) fn all(steps: &[(usize, Step)], winner: bool) -> Vec<Self> {
        let cheap = || {
            steps
                .iter()
                .filter(|step| step.0 == 1)
                .map(|step| Some(step.1))
        };
        let single = steps.iter().map(|&(cost, step)| (cost, [Some(step), None]));
        let double = cheap().flat_map(|first| cheap().map(move |second| (2, [first, second])));
        let tests: &[_] = if winner {
            &[Some(false), Some(true)]
        } else {
            &[None]
        };
        let chains = [(0, [None, None])].into_iter().chain(single).chain(double);
        chains
            .flat_map(|(cost, steps)| {
                tests.iter().map(move |&wins_at_zero| Self {
                    cost,
                    steps,
                    wins_at_zero,
                })
            })
            .collect()
    }

    #[inline(always)]
    pub(super) fn gives(&self, mut value: i32, target: i64) -> bool {
        for step in self.steps.iter().flatten() {
            value = step.apply(value);
        }
        value != UNDEFINED
            && self
                .wins_at_zero
                .map_or(i64::from(value), |wins| ((value == 0) == wins).into())
                == target
    }

    pub(super) fn expr(&self, inner: Node) -> Node {
        let number = self
            .steps
            .iter()
            .flatten()
            .fold(inner, |inner, step| step.expr(inner));
        let Some(wins_at_zero) = self.wins_at_zero else {
            return number;
        };
        let nonzero = match number.sides() {
            Some((Binary::Subtract | Binary::Xor, left, right))
                if left.op != Op::Binary(Binary::Xor) =>
            {
                Node::binary(Binary::NotEqual, left.clone(), right.clone())
            }
            Some((Binary::Divide, left, right)) if !left.is_signed() => {
                Node::binary(Binary::AtLeast, left.clone(), right.clone())
            }
            _ if number.is_boolean() => number,
            _ => number.join(Binary::NotEqual, 0),
        };
        if wins_at_zero { !nonzero } else { nonzero }
    }
}

struct Search<'a> {
    bank: Bank,
    /// The formulas of each cost, in the order of their values.
    tries: Vec<Vec<u32>>,
    verifier: Verifier<'a>,
}

impl Search<'_> {
    fn run(&mut self, most: usize, (capacity, beyond): (usize, usize)) -> Walk {
        let budget = self.verifier.budget;
        let winner = self.verifier.data.winner;
        let finishes = Finish::all(&self.bank.grammar.steps, winner);
        let comparisons = [(1, Join::Plain(Binary::Less))];
        for cost in 1..=most {
            if self.verifier.best.is_some() && cost > self.bank.top() + 1
                || cost > self.bank.top() + beyond
            {
                break;
            }
            // The last cost is cheaper to search than to build.
            self.bank
                .grow_to(cost.min(most - 1).max(1), capacity, budget)?;
            self.sort_levels();
            let (bank, top) = (&self.bank, self.bank.top());
            for finish in finishes.iter().filter(|finish| finish.cost < cost) {
                let (inner, double) = (cost - finish.cost, finish.steps[1].is_some());
                if inner <= top {
                    // Steps that lead to a level of the bank have been tried there.
                    if finish.cost == 0 || cost > top {
                        Descent {
                            bank,
                            finish,
                            join: None,
                            verifier: &mut self.verifier,
                        }
                        .start(&self.tries[inner], &[0])?;
                    }
                } else if !double
                    && inner + 2 * finish.cost <= top + beyond
                    && (!winner || finish.cost == 0)
                {
                    let compared = if winner { &comparisons[..] } else { &[] };
                    for (join, left, right) in [
                        splits(compared, inner, top),
                        splits(&bank.grammar.joins, inner, top),
                    ]
                    .concat()
                    {
                        let mut descent = Descent {
                            bank,
                            finish,
                            join: Some(join),
                            verifier: &mut self.verifier,
                        };
                        descent.start(&self.tries[left], &self.tries[right])?;
                    }
                }
            }
            if !winner && (3..=top + 2).contains(&cost) {
                self.affine(cost - 2)?;
            }
        }
        Ok(())
    }

    fn sort_levels(&mut self) {
        for level in &self.bank.levels[self.tries.len()..] {
            let mut trie: Vec<u32> = level.clone().map(|index| index as u32).collect();
            trie.sort_unstable_by_key(|&index| self.bank.row(index as usize));
            self.tries.push(trie);
        }
    }

    /// Tries a multiple of each formula of one cost, plus a constant.
    fn affine(&mut self, cost: usize) -> Walk {
        let targets = &self.bank.sample.values;
        let Some(other) = targets.iter().position(|&target| target != targets[0]) else {
            return Ok(());
        };
        for index in self.bank.levels[cost].clone() {
            let row = self.bank.row(index);
            let Some(factor) = (targets[other] - targets[0])
                .checked_div(i64::from(row[other]) - i64::from(row[0]))
            else {
                continue;
            };
            let offset = targets[0] - factor * i64::from(row[0]);
            if row
                .iter()
                .zip(targets)
                .all(|(&value, &target)| factor * i64::from(value) + offset == target)
            {
                self.verifier
                    .offer(Node::linear([(factor, self.bank.expr(index))], offset))?;
            }
        }
        Ok(())
    }
}

/// A descent of two tries, or with no join of just the left one.
struct Descent<'d, 'a> {
    bank: &'d Bank,
    finish: &'d Finish,
    join: Option<Join>,
    verifier: &'d mut Verifier<'a>,
}

impl Descent<'_, '_> {
    fn start(&mut self, left: &[u32], right: &[u32]) -> Walk {
        if left.is_empty() || right.is_empty() {
            Ok(())
        } else {
            self.descend(left, right, 0)
        }
    }

    #[inline(always)]
    fn fits(&self, a: i32, b: i32, depth: usize) -> bool {
        self.finish.gives(
            self.join.map_or(a, |join| join.apply(a, b)),
            self.bank.sample.values[depth],
        )
    }

    /// Each value at `depth` among some formulas that agree before it, with those that have it.
    fn branches<'t>(
        bank: &Bank,
        mut formulas: &'t [u32],
        depth: usize,
    ) -> impl Iterator<Item = (i32, &'t [u32])> {
        std::iter::from_fn(move || {
            let value = bank.row(*formulas.first()? as usize)[depth];
            let has_value = |&index: &u32| bank.row(index as usize)[depth] == value;
            // Most branches are short, so their end is bracketed from the start.
            let mut bracket = 1;
            while formulas.get(bracket).is_some_and(has_value) {
                bracket *= 2;
            }
            let known = bracket / 2 + 1;
            let branch;
            (branch, formulas) = formulas.split_at(
                known + formulas[known..bracket.min(formulas.len())].partition_point(has_value),
            );
            Some((value, branch))
        })
    }

    fn descend(&mut self, left: &[u32], right: &[u32], depth: usize) -> Walk {
        let bank = self.bank;
        let budget = self.verifier.budget;
        if left.len() * right.len() > 24 && depth < bank.sample.len() {
            let rights: smallvec::SmallVec<[_; 16]> = Self::branches(bank, right, depth).collect();
            for (a, left) in Self::branches(bank, left, depth) {
                budget.spend(3 + rights.len() as u64 / 2)?;
                for &(b, right) in &rights {
                    if self.fits(a, b, depth) {
                        self.descend(left, right, depth + 1)?;
                    }
                }
            }
            return Ok(());
        }
        budget.spend(4 + (left.len() * right.len()) as u64 / 2)?;
        for (left, right) in left.iter().flat_map(|&left| {
            right
                .iter()
                .map(move |&right| (left as usize, right as usize))
        }) {
            let (a, b) = (bank.row(left), bank.row(right));
            if (depth..a.len()).all(|at| self.fits(a[at], b[at], at)) {
                let inner = self.join.map_or_else(
                    || bank.expr(left),
                    |join| join.expr(bank.expr(left), bank.expr(right)),
                );
                self.verifier.offer(self.finish.expr(inner))?;
            }
        }
        Ok(())
    }
}
