//! Tries to refute a law far beyond its table.
//!
//! A law is right everywhere exactly when it agrees with one step of the rules everywhere. An option with the
//! position's own value refutes it. A missing smaller value refutes it only if every option was listed.

use super::aims::aims;
use super::claim::Form;
use super::data::Data;
use super::gather::Scope;
use super::shape::Shape;
use super::step::{Seen, Stepper};
use super::{Law, marks};
use crate::base::{Budget, ErrorKind, Int, MILLION, OrLimit, Result, text};
use crate::ir::{Machine, Point, Position};

/// How many large positions are tried if the effort allows, and how many for up to `OVERRUN` times that effort.
const MOST_TRIALS: usize = 200;
const LEAST_TRIALS: usize = 12;
const OVERRUN: u64 = 4;
/// The effort for one step of the rules from a random position, and from a suspect.
const TRIAL_STEPS: u64 = 600_000;
const SUSPECT_STEPS: u64 = 2 * MILLION;
/// The effort for the positions that were too costly for the table, of which each may take half of what is left.
const FRONTIER_STEPS: u64 = 12 * MILLION;
/// The effort for the exact values just past a table that has no such positions.
const PAST_STEPS: u64 = 2 * MILLION;
/// How many of the rules' numbers are attacked, and how many of the places where a guard changes.
const MOST_MARKS: usize = 32;
/// Where a guard changes and a sample of the options is in doubt, this many more are listed, with this effort.
const MOST_LISTED: i64 = 1 << 20;
const LISTING_STEPS: u64 = 40 * MILLION;
/// The effort for seeing whether winning moves dry up.
const DRYING_STEPS: u64 = 12 * MILLION;

#[derive(Default)]
pub(super) struct Attack {
    /// How many large positions agreed.
    pub survived: usize,
    /// How many of them could have disagreed. A sample of the options cannot refute a win.
    tests: usize,
    /// A number of the rules beyond the table, at which no test bore the law out.
    pub doubt: Option<Int>,
    /// How many of them showed no option for some smaller value, though every option that was seen had a value.
    pub unconfirmed: usize,
    /// How many of them showed options that give just the value claimed.
    pub confirmed: usize,
    /// The won positions whose sample was seen in full, and whether each showed a lost option.
    won: Vec<(Point, bool)>,
    /// The least position found that disagrees.
    pub refutation: Option<Point>,
    /// The number of the rules, if any, beside which that position lies.
    refuting_mark: Option<Int>,
}

impl Attack {
    /// The number of the rules at which the law failed, or could not be borne out.
    pub(super) fn contested_mark(&self) -> Option<&Int> {
        if self.refutation.is_some() { self.refuting_mark.as_ref() } else { self.doubt.as_ref() }
    }

    /// Whether winning moves dry up. If inverting the law finds one from each large won position in the table, but
    /// none from the largest positions beyond it, then the rules allow fewer moves out there than the law supposes.
    pub(super) fn dries_up(&self, stepper: &mut Stepper, law: &Law, data: &Data) -> Result<bool> {
        let mut won: Vec<_> = self.won.iter().collect();
        won.sort_by(|a, b| b.0.iter().min().cmp(&a.0.iter().min()));
        if won.len() < 16 || won[..12].iter().filter(|own| own.1).count() > 1 {
            return Ok(false);
        }
        let allowance = stepper.budget.allowing(DRYING_STEPS);
        let tabled = (data.len() / 2..data.len()).step_by((data.len() / 64) | 1).filter(|&at| data.values[at] != 0);
        for index in tabled.clone() {
            let point = data.exact_point(index);
            let Some(from) = stepper.scope.component(&point) else { return Ok(false) };
            let guesses = aims(law, &point, &Int::ZERO, &allowance)?;
            let seen = stepper.step(law, &from, &guesses, 1, &allowance)?;
            let aimed = |option: &Position| {
                let moved =
                    option.first().and_then(|term| stepper.scope.point(term.piece.sample())).unwrap_or_default();
                option.len() == 1 && moved.iter().zip(&point).any(|(new, old)| new != old && guesses.contains(new))
            };
            if !seen.options.get(&Int::ZERO).is_some_and(|option| law.shape.is_some() || aimed(option)) {
                return Ok(false);
            }
        }
        Ok(tabled.count() >= 4)
    }

    pub(super) fn evidence(&self, scope: &Scope, data: &Data) -> String {
        let doubt =
            self.doubt.as_ref().map_or(String::new(), |mark| format!(" (though no test bears it out near {mark})"));
        let table = format!("agrees with every value {}{doubt}", scope.extent(data));
        match (self.tests, scope.variables()) {
            (0, _) => table,
            (count, [variable]) => format!("{table}, and with the rules at {count} larger {variable}"),
            (count, _) => format!("{table}, and with the rules at {}", text::counted(count, "larger position")),
        }
    }
}

/// The numbers that the family's rules state, ascending.
pub(super) fn constants(scope: &Scope, budget: &Budget) -> Result<Vec<Int>> {
    marks::constants(scope.subject, scope.call.iter().flat_map(|(template, _)| template.args.clone()).collect(), budget)
}

/// The positions at which a fit is most likely to break: the one asked about, and those at the rules' own numbers.
fn suspects(scope: &Scope, law: &Law, data: &Data, marks: &[Int]) -> Vec<Point> {
    let mut marks = marks.to_vec();
    if let Some(Shape::Runs(runs)) = law.shape.as_deref() {
        marks.extend(runs.starts().rev().take(8).map(|start| start - 1));
    }
    let mut points: Vec<Point> = scope.subject.asked.iter().map(|asked| Point::from(&asked[..])).collect();
    let bases = [0, data.len() / 2, data.len().saturating_sub(1)]
        .map(|index| (index < data.len()).then(|| data.exact_point(index)));
    let bases: Vec<Point> = points.iter().cloned().chain(bases.into_iter().flatten()).collect();
    for near in marks
        .iter()
        .flat_map(|mark| [-1, 0, 1, 2, 3].map(|shift| mark + shift).into_iter().chain([mark * 2, mark * 2 + 1]))
    {
        points.push(vec![near.clone(); data.arity].into());
        for (base, axis) in bases.iter().flat_map(|base| (0..data.arity).map(move |axis| (base, axis))) {
            let mut point = base.clone();
            point[axis] = near.clone();
            points.push(point);
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    points.retain(|point| seen.insert(point.clone()));
    points
}

/// A position beyond the table. Half lie near enough for their options to be listed.
fn random_point(data: &Data, top: Option<&Int>, random: &mut fastrand::Rng) -> Point {
    let (reach, top) = (data.reach().max(4), top.map_or(1 << 62, |top| top.saturate().min(1 << 62)) as i64);
    let near = if random.bool() { top.min(reach.saturating_mul(8)) } else { top };
    let least = 1 << random.u32(reach.ilog2()..=near.max(reach).ilog2());
    let size = random.i64(least..=least - 1 + least).clamp(reach.min(near), near.max(1));
    let number = |random: &mut fastrand::Rng| match random.u8(..4) {
        0 => {
            let base = [2, 2, 2, 3, 3, 5, 10][random.u32(..7) as usize];
            let power = i64::pow(base, size.max(1).ilog(base));
            let power = if random.bool() { power } else { power / base };
            let factor = if random.bool() { 1 } else { random.i64(1..=base) };
            power.checked_mul(factor).unwrap_or(power) + random.i64(-1..=1)
        }
        _ => random.i64(size / 2..=size),
    };
    let mut point = if data.len() == 0 {
        vec![Int::ONE; data.arity].into()
    } else {
        data.exact_point(random.u64(..data.len() as u64) as usize)
    };
    let large = random.u32(..data.arity as u32) as usize;
    for axis in 0..data.arity {
        if axis == large || random.u8(..3) > 0 {
            point[axis] = (number(random)
                >> if axis == large || random.bool() { 0 } else { random.u32(..=size.max(1).ilog2()) })
            .into();
        }
    }
    point
}

/// Holds `law` against the rules for about `steps`. With `thorough` it goes on after a refutation, for a smaller one.
pub(super) fn attack(stepper: &mut Stepper, law: &Law, data: &Data, steps: u64, thorough: bool) -> Result<Attack> {
    let Stepper { scope, budget, .. } = *stepper;
    let start = budget.steps();
    let mut attack = Attack::default();
    let mut random = fastrand::Rng::with_seed(1);
    let turns = marks::turning_points(scope.subject, data.reach(), budget)?;
    let stated = constants(scope, budget)?.into_iter().rev().filter(|mark| *mark > data.reach() / 4).take(MOST_MARKS);
    let marks: Vec<Int> = turns.iter().take(MOST_MARKS).cloned().chain(stated).collect();
    let mut pending = suspects(scope, law, data, &marks);
    // A law that was written down may have exceptions of its own.
    if let Form::Formula(function) = &law.form
        && function.source().is_some()
    {
        let mut own = marks::of_law(scope.subject, function, data.reach(), budget)?;
        own.retain(|mark| *mark > data.reach() && !marks.contains(mark));
        own.truncate(MOST_MARKS);
        pending = suspects(scope, law, data, &[&marks[..], &own].concat());
    }
    // The largest variable of any position whose test could have failed, and the turning points that showed no win.
    let mut tested_to = Int::from(data.reach());
    let mut unwon = Vec::new();
    pending.reverse();
    let mut machine = Machine::new(scope.subject.program, budget);
    let mut required = pending.len();
    let mut trials = 0;
    for _ in 0..required + 20 * MOST_TRIALS {
        budget.check()?;
        let suspect = required > 0;
        let spent = budget.steps() - start;
        if !suspect
            && (attack.survived >= MOST_TRIALS || spent > steps && (trials >= LEAST_TRIALS || spent > OVERRUN * steps))
        {
            break;
        }
        required = required.saturating_sub(1);
        let point = pending.pop().unwrap_or_else(|| random_point(data, scope.last.as_ref(), &mut random));
        let smaller = attack.refutation.as_ref().is_none_or(|known| order(&point) < order(known));
        let tabled = data.arity == 1 && point[0] <= data.reach();
        let Some(position) = scope.member(&mut machine, &point).or_fault()?.flatten().filter(|_| smaller && !tabled)
        else {
            continue;
        };
        trials += usize::from(!suspect);
        let allowance = budget.allowing(if suspect && spent < OVERRUN * steps { SUSPECT_STEPS } else { TRIAL_STEPS });
        let claimed = match law.number(&point, &allowance) {
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => continue,
            claimed => claimed.or_fault()?.filter(|claimed| !claimed.is_negative()),
        };
        let (expected, seen) = match (scope.component(&point), &claimed) {
            (_, None) => (None, Seen::default()),
            (None, _) => {
                let Some(value) = stepper.far(law, &position)? else { continue };
                (Some(value), Seen::default())
            }
            (Some(from), Some(claimed)) => {
                let mut guesses = aims(law, &point, if law.winner { &Int::ZERO } else { claimed }, &allowance)?;
                if !law.winner && !claimed.is_zero() {
                    guesses.extend(aims(law, &point, &Int::ZERO, &allowance)?);
                }
                let near = point.iter().all(|coordinate| *coordinate < 4096);
                let mut seen =
                    stepper.step(law, &from, &guesses, if near || suspect { 4096 } else { 256 }, &allowance)?;
                let is_turn = suspect && point.iter().any(|own| turns.iter().any(|turn| (own - turn).abs() <= 1));
                if is_turn && seen.partial && !seen.unknown && seen.value(law.winner, scope.subject.misere) < *claimed {
                    let has_no_win = !seen.options.contains_key(&Int::ZERO);
                    if seen.leaves_out_at_most(MOST_LISTED) && spent < LISTING_STEPS {
                        seen = stepper.step(law, &from, &[], u64::MAX, &budget.allowing(LISTING_STEPS))?;
                    } else if has_no_win
                        && !allowance.is_spent()
                        && marks::aims_cover_losses(scope, law, &guesses, &allowance)?
                    {
                        // What was left out is won, so it cannot change the winner.
                        seen.partial = false;
                    }
                    unwon.extend((seen.partial && has_no_win).then(|| point.iter().max().cloned()).flatten());
                }
                if seen.options.is_empty() && (seen.partial || seen.unknown) {
                    continue;
                }
                let value = seen.value(law.winner, scope.subject.misere);
                let whole = !seen.partial && !seen.unknown || law.winner && seen.options.contains_key(&Int::ZERO);
                attack.confirmed += usize::from(value == *claimed);
                attack.unconfirmed += usize::from(value < *claimed && !seen.unknown);
                if !claimed.is_zero() && !seen.unknown && !allowance.is_spent() {
                    attack.won.push((point.clone(), seen.options.contains_key(&Int::ZERO)));
                }
                // Lost positions may be too rare for chance to find, so one that turns up is tried next.
                if let Some([lost]) = seen.options.get(&Int::ZERO).map(Vec::as_slice).filter(|_| required == 0) {
                    pending.extend(scope.point(lost.piece.sample()));
                }
                (whole.then_some(value), seen)
            }
        };
        let is_claimed_win = law.winner && claimed.as_ref().is_some_and(|claimed| !claimed.is_zero());
        let agrees = claimed.is_some_and(|claimed| match &expected {
            Some(expected) => *expected == claimed,
            None => law.winner || !seen.rules_out(&claimed),
        });
        if agrees {
            attack.survived += 1;
            let could_fail = !seen.partial && expected.is_some() || !is_claimed_win && !seen.unknown;
            attack.tests += usize::from(could_fail);
            if could_fail || expected.is_some() {
                tested_to = point.iter().cloned().fold(tested_to, Int::max);
            }
            continue;
        }
        attack.refuting_mark = marks.iter().find(|&mark| point.iter().any(|own| (own - mark).abs() <= 3)).cloned();
        attack.refutation = Some(point);
        if !thorough {
            break;
        }
    }
    let farthest = scope.last.as_ref().or(scope.subject.asked.iter().flatten().max());
    let matters = |mark: &Int| farthest.is_none_or(|farthest| mark <= farthest);
    let wins_show = attack.won.iter().filter(|own| !own.1).count() <= unwon.len() + attack.won.len() / 8;
    let untested = marks.into_iter().filter(|mark| *mark > tested_to);
    attack.doubt = unwon.into_iter().filter(|_| wins_show).chain(untested).filter(matters).min();
    Ok(attack)
}

/// A position just beyond the table whose exact value is not the law's: one that was too costly for the table, or else
/// a neighbour of its last rows. These are where a near miss shows.
pub(super) fn miss_past_table(stepper: &mut Stepper, law: &Law, data: &Data) -> Result<Option<Point>> {
    let Stepper { scope, budget, .. } = *stepper;
    let allowance = budget.allowing(if data.frontier.is_empty() { PAST_STEPS } else { FRONTIER_STEPS });
    let mut machine = Machine::new(scope.subject.program, budget);
    let mut frontier: Vec<_> = data.frontier.clone();
    frontier.sort_by_key(|point| point.iter().fold(1_i64, |volume, at| volume.saturating_mul(at + 1)));
    frontier.truncate(8);
    let is_bounded = scope.subject.bound.is_some();
    for (shift, back) in (1..=8).zip((0..).step_by(data.len() / 64 + 1)).filter(|_| !is_bounded) {
        let last = data.point(data.len().saturating_sub(1 + back * (data.arity - 1).min(1)));
        frontier.push(last.iter().map(|&own| if own == data.reach() { own + shift } else { own }).collect());
    }
    for point in frontier {
        let point: Point = point.iter().map(|&at| at.into()).collect();
        let Some(position) = scope.member(&mut machine, &point)? else { continue };
        let Some(value) = stepper.exact(&position, &allowance.share(2))? else { continue };
        let value = if law.winner { value.min(Int::ONE) } else { value };
        if law.number(&point, &budget.allowing(SUSPECT_STEPS)).or_fault()?.is_some_and(|claimed| claimed != value) {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

fn order(point: &Point) -> (Option<&Int>, &Point) {
    (point.iter().max(), point)
}
