//! Attacks a law of a few integers by one step of the rules from positions far beyond its table.

use super::attack::{Attack, Author, BEYOND_TABLES, Flaw};
use super::points::{random_point, suspects};
use crate::base::{Budget, ErrorKind, Int, OrLimit, Result, effort, text};
use crate::ir::{Component, Machine, Move, Op, Pattern, Point, Position};
use crate::law::gather::{Scope, values_of};
use crate::law::inverse::candidates;
use crate::law::step::{MOST_LISTED, Seen, Stepper};
use crate::law::{Law, breakpoints};
use crate::synth::Data;
use crate::synth::shape::{Progression, Runs, Shape};

/// How many random positions are tried. Slow ones stop at `LEAST_TRIALS`, or at `OVERRUN` times the usual effort.
const MOST_TRIALS: usize = 200;
const LEAST_TRIALS: usize = 12;
const OVERRUN: u64 = 4;
/// Most random points may lie outside the domain, so this many are drawn at most.
const MOST_DRAWS: usize = 20 * MOST_TRIALS;
/// About how many options of each move are visited: of a suspect or a position below that size, and of any other.
const NEAR_OPTIONS: u64 = 4096;
const FAR_OPTIONS: u64 = 256;
/// How many exact values just past the table are tried, of each kind.
const PAST_POSITIONS: usize = 8;
/// How many of the rules' numbers are attacked, and how many of the places where a guard changes.
const MOST_BREAKPOINTS: usize = 32;
/// Winning moves have dried up if at most one of the `LARGEST_WINS` largest won positions shows one. With fewer than
/// `LEAST_WINS` won positions, that says nothing.
const LEAST_WINS: usize = 16;
const LARGEST_WINS: usize = 12;
/// A law longer than this is mostly a list, which a table that ends in one value cannot tell from chance.
const LONGEST_UNCONFIRMED: usize = 24;
/// No heap that an attack draws has as many bits.
const ALL_HEAPS_BITS: u64 = 126;

struct Attacker<'a, 's> {
    stepper: &'a mut Stepper<'s>,
    law: &'a Law,
    data: &'a Data,
    /// The numbers beyond the table at which a guard of the rules changes.
    turning_points: Vec<Int>,
    /// The count of steps when the attack began.
    start: u64,
    /// How many large positions agreed.
    survived: usize,
    /// How many of them could have disagreed. A sample of the options cannot refute a win.
    tests: usize,
    /// How many positions showed options that give just the value claimed.
    confirmed: usize,
    /// How many showed no option for some smaller value, though every option that was seen had a value.
    unconfirmed: usize,
    /// The largest variable of any position whose value was decided, or whose test could have failed.
    tested_to: Int,
    /// The positions that the law calls won, and whose sample was seen in full.
    wins: Vec<Win>,
    /// The turning points at which a sample showed no winning move.
    unwon: Vec<Int>,
    /// The least position found that disagrees.
    failure: Option<Point>,
}

struct Win {
    point: Point,
    shows_move: bool,
}

/// Attacks a law that agrees with the part `fitted` of the `whole` table.
pub(super) fn attack(
    stepper: &mut Stepper,
    law: &mut Law,
    [fitted, whole]: [&Data; 2],
    author: Author,
) -> Result<Attack> {
    let Stepper { scope, budget, .. } = *stepper;
    let mut attacker = Attacker {
        start: budget.steps(),
        turning_points: breakpoints::turning_points(scope.subject, fitted.reach(), budget)?,
        stepper,
        law,
        data: fitted,
        survived: 0,
        tests: 0,
        confirmed: 0,
        unconfirmed: 0,
        tested_to: fitted.reach().into(),
        wins: Vec::new(),
        unwon: Vec::new(),
        failure: None,
    };
    let stated = breakpoints::of_rules(scope, budget)?
        .into_iter()
        .rev()
        .filter(|number| *number > fitted.reach() / 4);
    let turns = attacker
        .turning_points
        .iter()
        .take(MOST_BREAKPOINTS)
        .cloned();
    let numbers: Vec<Int> = turns.chain(stated.take(MOST_BREAKPOINTS)).collect();
    attacker.run(&numbers, author)?;

    let untested = attacker.untested(&numbers);
    let mut evidence = format!("agrees with every value {}", scope.extent(fitted));
    if let Some(point) = &attacker.failure {
        let is_beside =
            |number: &&Int| point.iter().any(|variable| (variable - *number).abs() <= 3);
        let is_past_tables = numbers
            .iter()
            .find(is_beside)
            .is_some_and(|number| *number > BEYOND_TABLES);
        return Ok(Attack {
            evidence,
            flaw: Some(Flaw::Contradicted {
                values: values_of(point),
                is_past_tables,
            }),
        });
    }
    if let Some(number) = &untested {
        evidence += &format!(" (though no test bears it out near {number})");
    }
    evidence += &match (attacker.tests, scope.variables()) {
        (0, _) => String::new(),
        (count, [variable]) => format!(", and with the rules at {count} larger {variable}"),
        (count, _) => format!(
            ", and with the rules at {}",
            text::counted(count, "larger position")
        ),
    };
    let mut flaw = untested.map(Flaw::UntestedNumber);
    if author != Author::User {
        if flaw.is_none() && attacker.is_accident(whole)? {
            flaw = Some(Flaw::Unsupported);
        }
        if let Some(Shape::Runs(Runs {
            known_to: Some(last),
            ..
        })) = law.shape.as_deref()
        {
            evidence += &format!("; it claims nothing beyond {last}");
        }
        // A shape takes the gaps in a domain for heaps of value 0, so it must not be summed or counted.
        if fitted.first_of_line().is_none() && law.shape.is_some() {
            *law = law.with_body(law.function().body.clone());
        }
    }
    Ok(Attack { evidence, flaw })
}

impl Attacker<'_, '_> {
    fn spent(&self) -> u64 {
        self.stepper.budget.steps() - self.start
    }

    /// Tries the suspects around `numbers`, and then random positions. A user's law goes on to a smaller failure.
    fn run(&mut self, numbers: &[Int], author: Author) -> Result<()> {
        let Self { law, data, .. } = *self;
        let Stepper { scope, budget, .. } = *self.stepper;
        let mut numbers = numbers.to_vec();
        // A law that was written down may have exceptions of its own.
        if law.is_written() {
            let mut exceptions =
                breakpoints::of_law(scope.subject, &law.function(), data.reach(), budget)?;
            exceptions.retain(|number| *number > data.reach() && !numbers.contains(number));
            numbers.extend(exceptions.into_iter().take(MOST_BREAKPOINTS));
        }
        let mut pending = suspects(scope, law, data, &numbers);
        pending.reverse();
        let suspect_count = pending.len();
        let mut random = fastrand::Rng::with_seed(1);
        let mut trials = 0;
        for index in 0..suspect_count + MOST_DRAWS {
            budget.check()?;
            let is_suspect = index < suspect_count;
            let steps = if trials >= LEAST_TRIALS {
                effort::BRIEF
            } else {
                OVERRUN * effort::BRIEF
            };
            let has_ended = !is_suspect && (self.survived >= MOST_TRIALS || self.spent() > steps);
            if has_ended || self.failure.is_some() && author != Author::User {
                break;
            }
            let point = pending
                .pop()
                .unwrap_or_else(|| random_point(data, scope.last.as_ref(), &mut random));
            let is_smaller = self
                .failure
                .as_ref()
                .is_none_or(|failure| size(&point) < size(failure));
            let is_in_table = data.arity == 1 && point[0] <= data.reach();
            // A member may hold a list that is as long as one of its variables is large.
            let building = &budget.allowing(effort::SAMPLE);
            let machine = &mut Machine::new(scope.subject.program, building);
            let Some(position) = scope.member(machine, &point).or_fault()?.flatten() else {
                continue;
            };
            if !is_smaller || is_in_table {
                continue;
            }
            trials += usize::from(!is_suspect);
            let lost = self.trial(point, &position, is_suspect)?;
            // Lost positions may be too rare for chance to find, so one that turns up is tried next.
            if index + 1 >= suspect_count {
                pending.extend(lost);
            }
        }
        Ok(())
    }

    /// Holds the law to the rules at one member, and gives a lost option if one turned up.
    fn trial(
        &mut self,
        point: Point,
        position: &Position,
        is_suspect: bool,
    ) -> Result<Option<Point>> {
        let law = self.law;
        let Stepper { scope, budget, .. } = *self.stepper;
        let is_patient = is_suspect && self.spent() < OVERRUN * effort::BRIEF;
        let allowance = budget.allowing(if is_patient {
            effort::READING
        } else {
            effort::TRIAL
        });
        let claimed = match law.number(&point, &allowance) {
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => {
                return Ok(None);
            }
            claimed => claimed.or_fault()?,
        };
        let Some(claimed) = claimed.filter(|claimed| !claimed.is_negative()) else {
            self.failure = Some(point);
            return Ok(None);
        };
        let mut seen = Seen::default();
        let expected = if let Some(from) = scope.component(&point) {
            seen = self.step(&point, &from, &claimed, is_suspect, &allowance)?;
            if seen.options.is_empty() && !seen.is_complete() {
                return Ok(None);
            }
            let value = seen.value(law.winner, scope.subject.misere);
            let shows_move = seen.lost_option().is_some();
            self.confirmed += usize::from(value == claimed);
            self.unconfirmed += usize::from(value < claimed && !seen.unknown);
            if !claimed.is_zero() && !seen.unknown && !allowance.is_spent() {
                self.wins.push(Win {
                    point: point.clone(),
                    shows_move,
                });
            }
            (seen.is_complete() || law.winner && shows_move).then_some(value)
        } else {
            let Some(value) = self.stepper.far(law, position)? else {
                return Ok(None);
            };
            Some(value)
        };

        if expected
            .as_ref()
            .map_or(law.winner || !seen.rules_out(&claimed), |expected| {
                *expected == claimed
            })
        {
            let is_claimed_win = law.winner && !claimed.is_zero();
            let could_fail =
                !seen.partial && expected.is_some() || !is_claimed_win && !seen.unknown;
            self.survived += 1;
            self.tests += usize::from(could_fail);
            if could_fail || expected.is_some() {
                self.tested_to = point.into_iter().fold(self.tested_to.clone(), Int::max);
            }
        } else {
            self.failure = Some(point);
        }
        Ok(match seen.lost_option().map(Vec::as_slice) {
            Some([lost]) => scope.point(lost.piece.sample()),
            _ => None,
        })
    }

    /// A sample of the options. Where a guard changes and the sample falls short of the law, all are listed if they can be.
    fn step(
        &mut self,
        point: &Point,
        from: &Component,
        claimed: &Int,
        is_suspect: bool,
        allowance: &Budget,
    ) -> Result<Seen> {
        let law = self.law;
        let Stepper { scope, budget, .. } = *self.stepper;
        let may_list = self.spent() < effort::PART;
        let mut heaps = candidates(
            law,
            point,
            if law.winner { &Int::ZERO } else { claimed },
            allowance,
        )?;
        if !law.winner && !claimed.is_zero() {
            heaps.extend(candidates(law, point, &Int::ZERO, allowance)?);
        }
        let is_near = point.iter().all(|variable| *variable < NEAR_OPTIONS as i64);
        let effort = if is_near || is_suspect {
            NEAR_OPTIONS
        } else {
            FAR_OPTIONS
        };
        let mut seen = self.stepper.step(law, from, &heaps, effort, allowance)?;

        let is_at_turn = |variable: &Int| {
            self.turning_points
                .iter()
                .any(|turn| (variable - turn).abs() <= 1)
        };
        let falls_short = seen.partial
            && !seen.unknown
            && seen.value(law.winner, scope.subject.misere) < *claimed;
        if is_suspect && falls_short && point.iter().any(is_at_turn) {
            let shows_no_move = seen.lost_option().is_none();
            if may_list && seen.leaves_out_at_most(MOST_LISTED) {
                seen =
                    self.stepper
                        .step(law, from, &[], u64::MAX, &budget.allowing(effort::PART))?;
            } else if shows_no_move
                && !allowance.is_spent()
                && meets_every_loss(scope, law, &heaps, allowance)?
            {
                // What was left out is won, so it cannot change the winner.
                seen.partial = false;
            }
            if seen.partial && shows_no_move {
                self.unwon.extend(point.iter().max().cloned());
            }
        }
        Ok(seen)
    }

    /// The least of the rules' numbers near which no test bore the law out. One beyond all that is asked does not count.
    fn untested(&self, numbers: &[Int]) -> Option<Int> {
        let scope = self.stepper.scope;
        let farthest = scope.last.as_ref().or(scope.subject.asked_integers().max());
        let mut untested: Vec<&Int> = numbers
            .iter()
            .filter(|number| **number > self.tested_to)
            .collect();
        // A missing winning move means something only if samples mostly show one.
        let without_move = self.wins.iter().filter(|win| !win.shows_move).count();
        if without_move <= self.unwon.len() + self.wins.len() / 8 {
            untested.extend(&self.unwon);
        }
        untested
            .into_iter()
            .filter(|number| farthest.is_none_or(|farthest| *number <= farthest))
            .min()
            .cloned()
    }

    /// Whether a found law that nothing has contradicted still seems to fit its table only by chance.
    fn is_accident(&mut self, whole: &Data) -> Result<bool> {
        Ok(self.lacks_support()
            || self.dries_up()?
            || miss_past_table(self.stepper, self.law, whole)?.is_some())
    }

    /// A table that ends in one value says little, so its law needs support from the options beyond it: few of them may
    /// fall short of the law, and if the law is long, most must bear it out.
    fn lacks_support(&self) -> bool {
        let Data { arity, values, .. } = self.data;
        let ends_flat = *arity == 1
            && values[values.len() / 2..]
                .windows(2)
                .all(|pair| pair[0] == pair[1]);
        let often_falls_short = 4 * self.unconfirmed > self.survived;
        let is_seldom_confirmed = 2 * self.confirmed <= self.survived;
        ends_flat
            && (often_falls_short
                || is_seldom_confirmed && self.law.function().body.size() > LONGEST_UNCONFIRMED)
    }

    /// Whether winning moves dry up. If inverting the law finds one from each large won position in the table, but
    /// none from the largest positions beyond it, then the rules allow fewer moves out there than the law supposes.
    fn dries_up(&mut self) -> Result<bool> {
        /// About how many rows of the table's later half are tried, and how many of them must be won.
        const ROWS: usize = 32;
        const LEAST_WON_ROWS: usize = 4;
        let Self { law, data, .. } = *self;
        let scope = self.stepper.scope;
        self.wins
            .sort_by(|left, right| right.point.iter().min().cmp(&left.point.iter().min()));
        if self.wins.len() < LEAST_WINS
            || self.wins[..LARGEST_WINS]
                .iter()
                .filter(|win| win.shows_move)
                .count()
                > 1
        {
            return Ok(false);
        }
        let allowance = self.stepper.budget.allowing(effort::BRIEF);
        let rows = (data.len() / 2..data.len()).step_by((data.len() / 2 / ROWS) | 1);
        let won_rows = rows.filter(|&row| data.values[row] != 0);
        for row in won_rows.clone() {
            let point = data.exact_point(row);
            let Some(from) = scope.component(&point) else {
                return Ok(false);
            };
            let heaps = candidates(law, &point, &Int::ZERO, &allowance)?;
            let seen = self.stepper.step(law, &from, &heaps, 1, &allowance)?;
            let is_by_inversion = |option: &Position| {
                let moved = option
                    .first()
                    .and_then(|term| scope.point(term.piece.sample()))
                    .unwrap_or_default();
                option.len() == 1
                    && moved
                        .iter()
                        .zip(&point)
                        .any(|(new, old)| new != old && heaps.contains(new))
            };
            if !seen
                .lost_option()
                .is_some_and(|option| law.shape.is_some() || is_by_inversion(option))
            {
                return Ok(false);
            }
        }
        Ok(won_rows.count() >= LEAST_WON_ROWS)
    }
}

/// A position just beyond the table whose exact value is not the law's: one that was too costly for the table, or else
/// a neighbour of its last rows. These are where a near miss shows.
pub(in crate::law) fn miss_past_table(
    stepper: &mut Stepper,
    law: &Law,
    data: &Data,
) -> Result<Option<Point>> {
    let Stepper { scope, budget, .. } = *stepper;
    let allowance = budget.allowing(if data.frontier.is_empty() {
        effort::READING
    } else {
        effort::BRIEF
    });
    let mut machine = Machine::new(scope.subject.program, budget);
    let mut points = data.frontier.clone();
    points.sort_by_key(|point| {
        point
            .iter()
            .fold(1_i64, |volume, side| volume.saturating_mul(side + 1))
    });
    points.truncate(PAST_POSITIONS);
    if scope.subject.bound.is_none() {
        let stride = if data.arity > 1 {
            data.len() / 64 + 1
        } else {
            0
        };
        for index in 0..PAST_POSITIONS {
            let row = data.point(data.len().saturating_sub(1 + index * stride));
            let pushed_out = |&variable: &i64| {
                if variable == data.reach() {
                    variable + 1 + index as i64
                } else {
                    variable
                }
            };
            points.push(row.iter().map(pushed_out).collect());
        }
    }
    for point in points {
        let point: Point = point.into_iter().map(Int::from).collect();
        let Some(position) = scope.member(&mut machine, &point)? else {
            continue;
        };
        let Some(value) = stepper.exact(law, &position, &allowance.share(2))? else {
            continue;
        };
        if law
            .number(&point, &budget.allowing(effort::READING))
            .or_fault()?
            .is_some_and(|claimed| claimed != value)
        {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

fn size(point: &Point) -> (Option<&Int>, &Point) {
    (point.iter().max(), point)
}

/// Whether a sample around `candidates` meets every option that the law calls lost. So it does if the law has no lost
/// heap but these, and every move leaves one heap that is affine in the variable of its only loop.
fn meets_every_loss(scope: &Scope, law: &Law, candidates: &[Int], budget: &Budget) -> Result<bool> {
    let (Some(slice), Some(shape), Some(first)) = (&scope.slice, &law.shape, law.first) else {
        return Ok(false);
    };
    let is_affine = |form: &Move| {
        let mut binders = form
            .clauses
            .iter()
            .filter(|clause| !matches!(clause.op, Op::Filter(_)));
        let is_affine_in = |slot: usize| form.option.args.iter().all(|arg| arg.is_affine_in(slot));
        form.option.called_game() == Some(slice.game)
            && binders.next().is_none_or(
                |only| matches!(only.op, Op::For(Pattern::Bind { slot, .. }) if is_affine_in(slot)),
            )
            && binders.next().is_none()
    };
    let rules = scope.subject.program.game(slice.game).written();
    if slice.slots.len() != 1
        || !law.winner
        || !rules.is_some_and(|rules| rules.moves.iter().all(is_affine))
    {
        return Ok(false);
    }
    let mut lost = 0;
    for heap in candidates.iter().filter(|heap| **heap >= first) {
        lost += i64::from(
            law.number(std::slice::from_ref(heap), budget).or_fault()? == Some(Int::ZERO),
        );
    }
    let heaps = Progression::new(first.into(), Int::ONE, Int::power_of_two(ALL_HEAPS_BITS));
    Ok(shape
        .spectrum(&heaps, budget)
        .or_limit()?
        .flatten()
        .is_some_and(|spectrum| spectrum.zeros() == lost))
}
