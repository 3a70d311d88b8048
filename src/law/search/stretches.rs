//! Follows a law of constant stretches beyond its table.

use std::sync::Arc;

use crate::base::{Int, Result, effort};
use crate::law::Law;
use crate::law::breakpoints;
use crate::law::formula::Form;
use crate::law::inverse::candidates;
use crate::law::step::Stepper;
use crate::synth::Data;
use crate::synth::shape::{Runs, Sequence, Shape};

/// How far the boundaries of stretches are sought, unless a larger position is asked about.
const HORIZON: i64 = 4_000_000_000_000_000_000;

/// The table's stretches, if it ends in a constant one and they can be followed from there.
pub(super) fn extended(stepper: &mut Stepper, data: &Data) -> Result<Option<Shape>> {
    let sequence = |first| Sequence {
        first,
        values: &data.values,
        winner: data.winner,
    };
    match data.first_of_line().map(sequence).and_then(Runs::fit) {
        Some(runs) if runs.last().1.is_some() && stepper.scope.slice.is_some() => {
            Ok(extend(stepper, runs, data)?.map(Shape::Runs))
        }
        _ => Ok(None),
    }
}

/// Continues constant stretches beyond the table. It walks on in small ratios until one step of the rules gives
/// another value, and bisects for the boundary.
fn extend(stepper: &mut Stepper, mut runs: Runs, data: &Data) -> Result<Option<Runs>> {
    let scope = stepper.scope;
    stepper.doubt_oracle();
    let allowance = stepper.budget.allowing(effort::PATIENT);
    let asked = scope.subject.asked_integers().cloned();
    let horizon = scope
        .last
        .clone()
        .unwrap_or_else(|| asked.fold(HORIZON.into(), Int::max));
    let stops: Vec<Int> = breakpoints::of_rules(scope, &allowance)?
        .iter()
        .flat_map(|stop| [stop.clone(), stop + 1])
        .collect();
    let mut good = Int::from(data.reach());
    let mut grown = false;
    while good < horizon {
        let Some(current) = runs.last().1 else {
            return Ok(None);
        };
        let law = Law::conjectured(
            scope.variables(),
            Form::Shaped(Arc::new(Shape::Runs(runs.clone()))),
            data.winner,
        );
        let mut value_at = |heap: &Int| {
            allowance.check()?;
            let point = [heap.clone()];
            let Some(from) = scope.component(&point) else {
                return Ok(None);
            };
            let seen = stepper.step(
                &law,
                &from,
                &candidates(&law, &point, &Int::ZERO, &allowance)?,
                96,
                &allowance,
            )?;
            allowance.check()?;
            Ok(seen
                .value(data.winner, scope.subject.misere)
                .to_i64()
                .filter(|_| !seen.unknown))
        };
        while good < horizon {
            let ahead = (&good + &good / 16 + 1).min(horizon.clone());
            let next = stops
                .iter()
                .find(|stop| **stop > good)
                .map_or(ahead.clone(), |stop| ahead.min(stop.clone()));
            let Some(ahead) = value_at(&next)? else {
                return Ok(None);
            };
            if ahead == current {
                good = next;
                continue;
            }
            good = Int::bisect(&(&good + 1), &next, |heap| {
                Ok(value_at(heap)? != Some(current))
            })?;
            let Some(value) = value_at(&good)? else {
                return Ok(None);
            };
            // Stretches that do not lengthen are some other kind of law.
            if grown && &good - runs.last().0 < 3 || !runs.push(good.clone(), value) {
                return Ok(None);
            }
            grown = true;
            break;
        }
    }
    runs.known_to = (grown || *runs.last().0 > 64).then_some(horizon);
    Ok(Some(runs))
}
