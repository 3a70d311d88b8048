//! What another prover needs to be told, so that it can check a law by linear arithmetic alone.

use num_integer::Integer;

use super::flat::{FlatGame, FlatMove, all, any, evaluate};
use super::strategy::{Aim, Case, FlatReader};
use super::{Claims, ending, tables};
use crate::base::{Budget, Error, Result};
use crate::ir::{Binary, Node, Op};

/// A period is checked heap by heap up to a bound. This many options in all take Lean about half a minute.
const MOST_OPTIONS: i64 = 150_000;
/// A move with more loops than this has too many ways to be shifted.
const MOST_LOOPS: usize = 3;

pub(crate) struct Certificate {
    pub games: Vec<FlatGame>,
    pub misere: bool,
    pub reason: Reason,
}

pub(crate) enum Reason {
    Induction {
        /// Each move lowers one of these and keeps those before it. A measure has an expression for each game.
        measures: Vec<Vec<Node>>,
        /// For each game, the cases that give a lost option or a smaller value.
        winning: Vec<Vec<Case>>,
        /// For each game under misère play, the cases that give some move from a lost position.
        moving: Vec<Vec<Case>>,
    },
    Period(Period),
}

/// From `bound` on, a heap has the same options as the heap one period smaller, up to whole periods.
pub(crate) struct Period {
    /// The values of the preperiod and of one period.
    pub values: Vec<i64>,
    pub preperiod: i64,
    pub period: i64,
    pub bound: i64,
    /// Above every constant of the law.
    pub settled: i64,
    /// For each move, the sets of loops, as bits, of which one must change by the period along with the heap.
    pub shifts: Vec<Vec<usize>>,
}

impl Claims<'_> {
    /// The claims must be proved. Where they have no certificate, the error is a limit that says why.
    pub(crate) fn certificate(&self, budget: &Budget) -> Result<Certificate> {
        let mut games = self.flat(budget)?;
        let is_for_winner = games.iter().any(|game| game.law.is_boolean());
        if is_for_winner {
            if games
                .iter()
                .flat_map(|game| &game.moves)
                .any(|form| form.calls.len() > 1)
            {
                return Err(Error::limit(
                    "a move that leaves a sum needs a law for the value, and not only for the winner",
                ));
            }
            for game in games.iter_mut().filter(|game| !game.law.is_boolean()) {
                game.law = game.law.clone().join(Binary::NotEqual, 0);
            }
        } else if let Some(period) = self.period(&games, budget)? {
            return Ok(Certificate {
                games,
                misere: false,
                reason: Reason::Period(period),
            });
        }
        let measures = self.reading(&[], budget, |reader| {
            ending::measures(reader, &tables(reader)?)
        })?;
        let cases = |aim: Aim| {
            (0..games.len())
                .map(|place| self.cases(&games, place, aim, budget))
                .collect::<Result<_>>()
        };
        let reason = Reason::Induction {
            measures: measures.into_iter().map(|measure| measure.0).collect(),
            winning: cases(if is_for_winner { Aim::Win } else { Aim::Value })?,
            moving: if self.misere {
                cases(Aim::Move)?
            } else {
                Vec::new()
            },
        };
        Ok(Certificate {
            games,
            misere: self.misere,
            reason,
        })
    }

    fn period(&self, games: &[FlatGame], budget: &Budget) -> Result<Option<Period>> {
        let [game] = games else {
            return Ok(None);
        };
        let legalities: Vec<Node> = game
            .moves
            .iter()
            .map(|form| form.legality(game.first_loop(), games))
            .collect();
        let has_few_loops = game.moves.iter().all(|form| form.names.len() <= MOST_LOOPS);
        let Some((values, preperiod, period)) =
            repetition(&game.law).filter(|_| game.names.len() == 1 && has_few_loops)
        else {
            return Ok(None);
        };
        let take = legalities
            .iter()
            .chain([&game.domain])
            .map(largest_constant)
            .max()
            .unwrap_or(0);
        let parts = game
            .moves
            .iter()
            .map(|form| form.calls.len())
            .max()
            .unwrap_or(1)
            .max(1) as i64;
        let least = parts * (preperiod.max(1) + period);
        for bound in [least + take, least + parts * take + period + 2] {
            if bound.saturating_pow(parts as u32) / parts > MOST_OPTIONS {
                break;
            }
            let shifter = Shifter {
                sets: FlatReader::new(self, game.first_loop() + MOST_LOOPS, budget),
                game,
                preperiod,
                period,
                bound,
            };
            let shifts = game
                .moves
                .iter()
                .zip(&legalities)
                .map(|(form, legal)| shifter.shifts(form, legal));
            if let Some(shifts) = shifts.collect::<Result<Option<_>>>()? {
                return Ok(Some(Period {
                    values,
                    preperiod,
                    period,
                    bound,
                    settled: settled(&game.law),
                    shifts,
                }));
            }
        }
        Ok(None)
    }
}

fn largest_constant(node: &Node) -> i64 {
    let mut largest = 0;
    node.walk(&mut |part| {
        largest = largest.max(
            part.as_int()
                .and_then(|number| number.abs().to_i64())
                .unwrap_or(0),
        )
    });
    largest
}

fn settled(law: &Node) -> i64 {
    largest_constant(law).min(MOST_OPTIONS) + 1
}

/// If a law of one heap repeats with its moduli: its values to the end of the first period, the preperiod and the period.
fn repetition(law: &Node) -> Option<(Vec<i64>, i64, i64)> {
    let mut period = 1_i64;
    law.walk(&mut |node| {
        if let Some((Binary::Remainder, number, modulus)) = node.sides()
            && number.op != Op::Binary(Binary::Remainder)
        {
            period = period
                .lcm(&evaluate(modulus, &[]).unwrap_or(1))
                .min(MOST_OPTIONS);
        }
    });
    let settled = settled(law);
    let mut values = (0..settled + 3 * period)
        .map(|heap| evaluate(law, &[heap]).filter(|&value| value >= 0))
        .collect::<Option<Vec<_>>>()?;
    let differs = |heap: &i64| values[*heap as usize] != values[(heap + period) as usize];
    let preperiod = (0..settled + 2 * period)
        .rev()
        .find(differs)
        .map_or(0, |last| last + 1);
    values.truncate((preperiod + period) as usize);
    (preperiod <= settled).then_some((values, preperiod, period))
}

struct Shifter<'a> {
    sets: FlatReader<'a>,
    game: &'a FlatGame,
    preperiod: i64,
    period: i64,
    bound: i64,
}

impl Shifter<'_> {
    /// That the move still works, with an option of the same values, once the heap and some loops change by `step`.
    fn survives(&self, form: &FlatMove, legal: &Node, loops: usize, step: i64) -> Node {
        let first_loop = self.game.first_loop();
        let is_shifted =
            |slot: usize| slot == 0 || slot >= first_loop && loops >> (slot - first_loop) & 1 == 1;
        let slots: Vec<Node> = (0..first_loop + MOST_LOOPS)
            .map(|slot| Node::slot(slot) + if is_shifted(slot) { step } else { 0 })
            .collect();
        let shifted = |node: &Node| node.substituted(&|slot| slots.get(slot));
        let alike = form.calls.iter().map(|call| {
            let before = call.args[0].clone();
            let after = shifted(&before);
            let is_late = before
                .clone()
                .join(Binary::Min, after.clone())
                .join(Binary::AtLeast, self.preperiod);
            any([
                after.clone().equals(before.clone()),
                all([is_late, after.equals(before + step)]),
            ])
        });
        all(std::iter::once(shifted(legal)).chain(alike))
    }

    fn shifts(&self, form: &FlatMove, legal: &Node) -> Result<Option<Vec<usize>>> {
        let space = &self.sets.reader.space;
        let heap = || Node::slot(0);
        let domain = &self.game.domain;
        let falls = all(form
            .calls
            .iter()
            .map(|call| call.args[0].clone().below(heap())));
        let is_large = heap().join(Binary::AtLeast, self.bound - self.period);
        if !space.implies(
            &self.sets.set(&all([domain.clone(), legal.clone()]))?,
            &self.sets.set(&falls)?,
        )? || !space.implies(&self.sets.set(&is_large)?, &self.sets.set(domain)?)?
        {
            return Ok(None);
        }
        let mut shifts = Vec::new();
        for (step, least) in [
            (-self.period, self.bound),
            (self.period, self.bound - self.period),
        ] {
            let mut left = self
                .sets
                .set(&all([legal.clone(), heap().join(Binary::AtLeast, least)]))?;
            for loops in 0..1 << form.names.len() {
                let surviving = self.sets.set(&self.survives(form, legal, loops, step))?;
                if !space.and(&left, &surviving)?.is_empty() && !shifts.contains(&loops) {
                    shifts.push(loops);
                }
                left = space.minus(&left, &surviving)?;
            }
            if !left.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(shifts))
    }
}
