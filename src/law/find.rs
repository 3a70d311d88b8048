//! The search for a law: rounds of more data and longer formulas, until a candidate survives the attack.

use std::sync::Arc;

use super::attack::{attack, constants, extend, miss_on_frontier};
use super::claim::Form;
use super::data::Data;
use super::expr::{Expr, Function};
use super::fit::{Fitter, STAGES};
use super::gather::Scope;
use super::operations::Binary;
use super::shape::{Runs, Sequence, Shape, shapes};
use super::step::Stepper;
use super::{Finding, Law, Oracle, Subject, Want};
use crate::base::{Budget, OrLimit, Result, text};

/// For each round: the seconds for the table, the most values in it, and the seconds for each kind of formula.
const ROUNDS: [(f64, usize, f64); 4] =
    [(0.3, 1 << 20, 1.0), (0.8, 1 << 20, 2.5), (2.5, 1 << 22, 5.0), (6.0, 1 << 23, 0.0)];
/// With a law for the winner in hand, one for the value is sought for this many rounds.
const ROUNDS_FOR_VALUE: usize = 2;
/// The seconds for that, after the first round.
const SECONDS_FOR_VALUE: f64 = 3.0;
/// However slow a law is, it is held to this many values.
const LEAST_AGREED: usize = 4096;
const ATTACK_SECONDS: f64 = 0.3;
/// A list of more stray lost positions than this, with every later one won, is the table itself and no law.
const MOST_LISTED: usize = 12;

/// Finds the shortest law that fits the table and survives the attack. Running out of time is no error.
pub(crate) fn find(subject: &Subject, want: Want, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Finding> {
    if subject.family.variables.is_empty() {
        return Ok(Finding::Nothing("the family has no variable".into()));
    }
    let budget = &budget.share(0.94, f64::INFINITY);
    let scope = &Scope::new(subject, budget)?;
    let constants = constants(scope, budget)?.iter().filter_map(|constant| constant.to_i64()).collect();
    let mut search = Search { scope, constants, data: Data::default(), refuted: Vec::new(), doubt: None, best: None };
    search.rounds(if subject.misere { Want::Winner } else { want }, oracle, budget).or_limit()?;
    Ok(match search.best.take() {
        Some(law) => Finding::Law(Law { program: Some(Arc::new(subject.program.clone())), ..law }),
        None => Finding::Nothing(search.summary()),
    })
}

struct Search<'a> {
    scope: &'a Scope<'a>,
    constants: Vec<i64>,
    data: Data,
    refuted: Vec<Expr>,
    /// Where the first law that fitted the table broke down.
    doubt: Option<String>,
    best: Option<Law>,
}

impl Search<'_> {
    fn rounds(&mut self, want: Want, oracle: &mut dyn Oracle, budget: &Budget) -> Result<()> {
        let mut whole = false;
        for (round, (seconds, most, _)) in ROUNDS.into_iter().enumerate() {
            if self.best.is_some() && round >= ROUNDS_FOR_VALUE {
                break;
            }
            let budget = &budget.slice(if self.best.is_some() { SECONDS_FOR_VALUE } else { f64::INFINITY });
            if !whole && (self.best.is_none() || self.data.len() < 1 << 14) {
                let (data, ended) =
                    self.scope.gather(seconds.min(budget.seconds_left() / 3.0), most, oracle, budget)?;
                whole = ended;
                if data.len() >= self.data.len() {
                    self.data = data;
                }
            }
            budget.check()?;
            let mut stepper = Stepper::new(self.scope, oracle, budget);
            let order: &[bool] = match want {
                _ if self.data.winner => &[true],
                Want::Value | Want::Period => &[false],
                Want::Winner => &[true, false],
                Want::Either if self.best.is_some() => &[false],
                Want::Either => &[false, true],
            };
            for &winner in order {
                let data = if winner { self.data.winners() } else { self.data.clone() };
                let Some(law) = self.round(&data, round, want != Want::Period, &mut stepper)? else { continue };
                let settled = want != Want::Either || !winner;
                self.best = Some(if want == Want::Winner && !winner { nonzero(law) } else { law });
                if settled {
                    return Ok(());
                }
            }
            if whole && want == Want::Period {
                break;
            }
        }
        Ok(())
    }

    /// Tries each kind of law on one table, cheapest kind first.
    fn round(&mut self, data: &Data, round: usize, formulas: bool, stepper: &mut Stepper) -> Result<Option<Law>> {
        let (budget, seconds) = (stepper.budget, ROUNDS[round].2);
        if !data.is_ample() {
            return Ok(None);
        }
        let shapes = shapes(data, budget)?;
        let mut candidates: Vec<(Expr, Option<Arc<Shape>>)> =
            shapes.iter().map(|shape| (shape.expr(data.winner), Some(shape.clone()))).collect();
        let (training, constants) = (data.training(), self.constants.clone());
        let fitter = Fitter { constants: &constants, effort: round };
        let shortest = candidates.iter().map(|candidate| candidate.0.size()).min();
        if let Some(size) = shortest.filter(|_| formulas) {
            let shorter = fitter.shorter(&training, size, &budget.share(0.2, 0.5)).or_limit()?.flatten();
            candidates.extend(shorter.map(|expr| (expr, None)));
        }
        candidates.sort_by_key(|candidate| candidate.0.size());
        for (expr, shape) in candidates {
            if let Some(law) = self.test(expr, shape, &shapes, data, stepper)? {
                return Ok(Some(law));
            }
        }
        for stage in STAGES.iter().filter(|_| formulas && seconds > 0.0) {
            budget.check()?;
            if let Some(expr) = stage(&fitter, &training, &budget.share(0.5, seconds)).or_limit()?.flatten()
                && let Some(law) = self.test(expr, None, &shapes, data, stepper)?
            {
                return Ok(Some(law));
            }
        }
        let constant_end = |runs: &Runs| runs.last().1.is_some() && self.scope.call.is_some();
        let Some(runs) = sequence(data).and_then(Runs::fit).filter(constant_end) else { return Ok(None) };
        let Some(runs) = extend(stepper, runs, data).or_limit()?.flatten() else { return Ok(None) };
        let shape = Arc::new(Shape::Runs(runs));
        self.test(shape.expr(data.winner), Some(shape), &[], data, stepper)
    }

    /// Holds a candidate against the whole table, and then against the rules beyond it.
    fn test(
        &mut self,
        expr: Expr,
        shape: Option<Arc<Shape>>,
        shapes: &[Arc<Shape>],
        data: &Data,
        stepper: &mut Stepper,
    ) -> Result<Option<Law>> {
        let (scope, budget) = (self.scope, stepper.budget);
        if self.refuted.contains(&expr) || shape.as_deref().is_some_and(|shape| only_lists(shape, data)) {
            return Ok(None);
        }
        let form = match &shape {
            Some(shape) if !matches!(**shape, Shape::Recurrence(_)) => Form::Shaped(shape.clone()),
            _ => Form::Found(Arc::new(expr.clone())),
        };
        let mut law = Law { shape, ..Law::conjectured(scope.variables(), form, data.winner) };
        // A law that is slow to evaluate is held to as much of the table as the time allows.
        let (slice, mut agreed) = (budget.slice(0.7), if matches!(law.form, Form::Shaped(_)) { data.len() } else { 0 });
        let patient = budget.slice(5.0);
        while agreed < data.len() {
            match data.evaluate(&expr, agreed, if agreed < LEAST_AGREED { &patient } else { &slice }).or_limit()? {
                Some(value) if value == Some(data.values[agreed]) => agreed += 1,
                None if agreed >= LEAST_AGREED => break,
                _ => return Ok(None),
            }
        }
        let checked = (agreed < data.len()).then(|| data.subset(0..agreed));
        let data = checked.as_ref().unwrap_or(data);
        if let Some(first) = data.first_of_line() {
            law.adopt(shapes, first, budget)?;
        }
        let attack = attack(stepper, &law, data, ATTACK_SECONDS, false)?;
        // A table that ends in one value says little, so its law needs positive proof from the options.
        let unsupported = ends_flat(data) && 4 * attack.unconfirmed > attack.survived;
        if attack.refutation.is_some()
            || unsupported
            || attack.dries_up(stepper, &law, data)?
            || miss_on_frontier(stepper, &law, &self.data.frontier)?.is_some()
        {
            if let (None, Some(refutation)) = (&self.doubt, &attack.refutation) {
                let named = scope.variables().iter().zip(&refutation.point).map(|(name, at)| format!("{name} = {at}"));
                let (text, at) = (text::shortened(&law.text()), text::joined(named, ", "));
                self.doubt = Some(format!("`{text}` fits a smaller table, but not the rules at {at}"));
            }
            self.refuted.push(expr);
            return Ok(None);
        }
        law.evidence = attack.evidence(scope, data);
        if let Some(Shape::Runs(Runs { known_to: Some(last), .. })) = law.shape.as_deref() {
            law.evidence += &format!("; it claims nothing beyond {last}");
        }
        if data.first_of_line().is_none() {
            (law.form, law.shape) = (Form::Found(Arc::new(expr)), None);
        }
        Ok(Some(law))
    }

    fn summary(&self) -> String {
        let data = &self.data;
        let Some(largest) = data.values.iter().max() else { return "no value could be computed".into() };
        let lost = data.rows().filter(|row| row.1 == 0).map(|(point, _)| match point {
            [heap] => heap.to_string(),
            _ => format!("({})", text::joined(point, ", ")),
        });
        let count = data.values.iter().filter(|&&value| value == 0).count();
        let largest = if data.winner { String::new() } else { format!("the largest value is {largest}, and ") };
        let lost = match count {
            0 => "no position is lost".into(),
            1 => format!("one position is lost: {}", text::joined(lost, "")),
            _ => format!(
                "{count} positions are lost: {}{}",
                text::joined(lost.take(16), ", "),
                if count > 16 { ", ..." } else { "" }
            ),
        };
        let doubt = self.doubt.as_ref().map_or(String::new(), |doubt| format!("; {doubt}"));
        format!("{}, {largest}{lost}{doubt}", self.scope.extent(data))
    }
}

fn ends_flat(data: &Data) -> bool {
    data.arity == 1 && data.values[data.len() / 2..].windows(2).all(|pair| pair[0] == pair[1])
}

/// Whether a law for the winner would only list the lost positions that were seen, as for Grundy's game.
fn only_lists(shape: &Shape, data: &Data) -> bool {
    let strays = || data.values.windows(3).filter(|three| matches!(three, [1, 0, 1])).count();
    data.winner && !matches!(shape, Shape::Recurrence(_)) && ends_flat(data) && strays() > MOST_LISTED
}

fn sequence(data: &Data) -> Option<Sequence<'_>> {
    Some(Sequence { first: data.first_of_line()?, values: &data.values, winner: data.winner })
}

/// A law for the value as a law for the winner.
fn nonzero(law: Law) -> Law {
    let value = match (law.for_winner(), &law.form) {
        (Some(periodic), _) => return periodic,
        (_, Form::Found(expr)) => Expr::clone(expr),
        (_, Form::Shaped(shape)) => shape.expr(false),
        (_, Form::Stated(..)) => return law,
    };
    let function = Function { name: "value".into(), params: law.variables.clone(), body: value, growth: None };
    let args = (0..law.variables.len()).map(Expr::Var).collect();
    let value = if function.body.recurs() { Expr::Apply(Arc::new(function), args) } else { function.body };
    Law { form: Form::Found(Arc::new(value.join(Binary::NotEqual, 0))), winner: true, ..law }
}
