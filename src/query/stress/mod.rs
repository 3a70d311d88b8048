//! Tests a user's program against the rules, on the smallest positions first. The caller runs the program.

mod order;
mod template;

use std::time::Duration;

use num_bigint::BigUint;

use super::report::integer;
use super::{Context, Counterexample, Time, Verification};
use crate::base::{Budget, Error, ErrorKind, Halt, Result, Walked, effort, text};
use crate::law;
use crate::solve::Need;
use template::Template;

/// A family with no bound is tried at this many positions, as far as their values take this effort in all.
const UNBOUNDED_POSITIONS: u64 = 1000;
/// The time limit of such a test, which only a slow program reaches.
const UNBOUNDED_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Stress<'a> {
    pub family: &'a str,
    pub to: Option<&'a BigUint>,
    /// The template of the program's input.
    pub input: Option<&'a str>,
    /// What the program prints for each winner. Without these it prints the value.
    pub verdicts: Option<&'a [String; 2]>,
}

/// What the program is given, and what it must print.
pub(crate) struct Trial<'t> {
    pub input: &'t str,
    pub expected: &'t str,
}

impl Context {
    /// Shows `run` one trial after another, smallest first, until it gives what the program did in place of the answer.
    pub(crate) fn stress(
        &self,
        request: &Stress,
        run: &mut dyn FnMut(Trial, &Budget) -> Result<Option<String>>,
    ) -> Result<Verification> {
        let mut session = self.open(Time::Limited)?;
        let family = session.family_to(request.family, request.to)?;
        let template = Template::parse(request.input, &family.variables, &mut session)?;
        let program = &session.program;
        let budget = &session.budget;
        let mut solver = session.solver(family.games(program));
        if solver.misere && request.verdicts.is_none() {
            let error = Error::input("under misère play a program must say who wins");
            return Err(error.help("name its words with `--verdicts FIRST,SECOND`"));
        }
        let last = request.to.map(integer);
        let is_endless = last.is_none() && family.unbounded.is_some();
        let allowance = budget.allowing(if is_endless {
            effort::PATIENT
        } else {
            u64::MAX
        });
        let need = if request.verdicts.is_some() {
            Need::Winner
        } else {
            Need::Value
        };
        let mut agreed = 0;
        let mut counterexample = None;
        let walk = order::smallest_first(
            &family,
            last.as_ref(),
            program,
            &allowance,
            &mut |values, position| {
                budget.report("running the program", agreed, None);
                allowance.check()?;
                if is_endless
                    && (agreed == UNBOUNDED_POSITIONS
                        || agreed > 0 && budget.elapsed() > UNBOUNDED_TIME)
                {
                    return Err(Halt::Stopped);
                }
                let value = solver
                    .playing(position)
                    .exactly(position, need, &allowance)?;
                let expected = request.verdicts.map_or_else(
                    || value.to_string(),
                    |words| words[usize::from(value.is_zero())].clone(),
                );
                let input = template.fill(values, program, budget)?;
                let Some(got) = run(
                    Trial {
                        input: &input,
                        expected: &expected,
                    },
                    budget,
                )?
                else {
                    agreed += 1;
                    return Ok(());
                };
                let at = family
                    .variables
                    .iter()
                    .cloned()
                    .zip(values.iter().map(ToString::to_string))
                    .collect();
                counterexample = Some(Counterexample {
                    at,
                    expected,
                    got,
                    options: Vec::new(),
                });
                Err(Halt::Stopped)
            },
        );
        let positions = text::counted(agreed, "position");
        let evidence = match walk.stopped() {
            _ if counterexample.is_some() => format!("agrees at the {positions} before it"),
            Ok(false) if agreed == 0 => return Err(law::nothing_to_check()),
            Ok(false) => format!("agrees with the rules at all {positions}"),
            Err(error) if error.kind() != ErrorKind::Limit || agreed == 0 => return Err(error),
            Err(error) if !is_endless => {
                return Err(error.help(format!("the program agrees at the first {positions}")));
            }
            Ok(true) | Err(_) => format!("agrees with the rules at the first {positions}"),
        };
        Ok(Verification {
            counterexample,
            evidence,
            warnings: session.warnings(),
        })
    }
}
