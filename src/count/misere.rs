//! Counts the lost sums of so many members of a family under misère play: in their quotient, or else sum by sum.

use super::convolution::{lost_products, lost_sums, total};
use super::members::{each_member, inside_domain};
use super::question::Question;
use crate::base::{Budget, Int, OrLimit, Result, Walk, Walked, effort, stop_if};
use crate::ir::{Machine, Members, Position, Term};
use crate::solve::{Census, Grounds, Histogram, Need, Solver, count};

/// Sums can be solved one by one if there are at most so many, whatever their order, of at most so many copies.
const MOST_SUMS: usize = 1 << 16;
const MOST_COPIES: usize = 64;

pub(super) struct Copies<'c> {
    pub question: &'c Question<'c>,
    pub copies: &'c Int,
    pub modulus: Option<&'c Int>,
}

/// The members that sums are made of.
#[derive(Clone, Copy)]
enum Summands {
    All,
    /// Those that are played under the normal convention when they stand alone.
    Normal,
}

impl Copies<'_> {
    /// The number of members, and that of the lost sums, which may have been reduced by the modulus.
    pub(super) fn count(&self, solver: &mut Solver, grounds: &mut Grounds) -> Result<[Int; 2]> {
        let [members, lost] = self.under_misere_play(Summands::All, solver)?;
        if !solver.mixes_conventions(self.question.family) {
            return Ok([members, lost]);
        }
        // A sum of normal members alone is normal too, so those sums are counted again.
        let budget = self.question.budget;
        let mut values = Histogram::default();
        self.each(Summands::Normal, |member| {
            let value = solver.playing(member).value(member, budget)?.on(grounds);
            Ok(count(&mut values, value, Need::Value, &Int::ONE, budget)?)
        })
        .finished()?;
        if values.is_empty() {
            return Ok([members, lost]);
        }
        let [_, miscounted] = self.under_misere_play(Summands::Normal, solver)?;
        Ok([
            members,
            lost - miscounted + lost_sums(&values, self.copies, self.modulus, budget)?,
        ])
    }

    fn includes(&self, summands: Summands, member: &[Term]) -> bool {
        matches!(summands, Summands::All) || !self.question.program.is_misere(member)
    }

    /// Shows each of the summands.
    fn each(&self, summands: Summands, mut visit: impl FnMut(&[Term]) -> Walk) -> Walk {
        let Question {
            program,
            family,
            bound,
            budget,
            ..
        } = self.question;
        each_member(program, family, bound, budget, &mut |_, member| {
            if self.includes(summands, member) {
                visit(member)
            } else {
                Ok(())
            }
        })
    }

    /// As [`Copies::count`], if every sum of the summands were misère.
    fn under_misere_play(&self, summands: Summands, solver: &mut Solver) -> Result<[Int; 2]> {
        let budget = self.question.budget;
        let census = match self.few_members(summands)? {
            None => self.census(summands, solver, budget)?,
            Some(members) => match self
                .census(summands, solver, &budget.allowing(effort::PASSING))
                .or_limit()?
            {
                Some(census) => census,
                None => {
                    let lost =
                        lost_orders(&members, self.copies.saturate() as usize, solver, budget)?;
                    return Ok([members.len().into(), lost]);
                }
            },
        };
        let members = total(census.counts.iter().map(|(_, count)| count));
        Ok([
            members,
            lost_products(&census, self.copies, self.modulus, budget)?,
        ])
    }

    fn census(&self, summands: Summands, solver: &mut Solver, budget: &Budget) -> Result<Census> {
        let mut runs = Vec::new();
        let mut positions = Vec::new();
        let Question {
            program,
            family,
            bound,
            ..
        } = self.question;
        let walk = family.members(&mut Machine::new(program, budget), bound, &mut |members| {
            match members {
                Members::Line { run, .. } => {
                    let run = inside_domain(program, run, budget)?;
                    if run.count > 0 {
                        runs.push(run);
                    }
                    budget.grow(&mut runs, 1)?;
                }
                Members::One(_, position) if self.includes(summands, position) => {
                    budget.grow(&mut positions, 1)?;
                    positions.push(position.to_vec());
                }
                Members::One(..) => {}
            }
            Ok(())
        });
        walk.finished()?;
        solver.census(&runs, positions, budget)
    }

    /// The members, if their sums are few.
    fn few_members(&self, summands: Summands) -> Result<Option<Vec<Position>>> {
        let Some(copies) = self
            .copies
            .to_usize()
            .filter(|copies| (1..=MOST_COPIES).contains(copies))
        else {
            return Ok(None);
        };
        let mut members = Vec::new();
        let mut sums = 1;
        let walk = self.each(summands, |member| {
            members.push(member.to_vec());
            stop_if(sums > MOST_SUMS)?;
            sums = sums * (members.len() + copies) / members.len();
            Ok(())
        });
        Ok((!walk.stopped()?).then_some(members))
    }
}

/// Solves each choice of `copies` members once, and counts the orders of the lost ones.
fn lost_orders(
    members: &[Position],
    copies: usize,
    solver: &mut Solver,
    budget: &Budget,
) -> Result<Int> {
    let factorial =
        |number: usize| (1..=number).fold(Int::ONE, |product, factor| product * Int::from(factor));
    let mut lost = Int::ZERO;
    let mut chosen = vec![0; copies];
    while chosen[0] < members.len() {
        let mut sum = Position::new();
        let mut orders = factorial(copies);
        for same in chosen.chunk_by(|a, b| a == b) {
            let repeated = |term: &Term| Term {
                copies: &term.copies * &Int::from(same.len()),
                ..term.clone()
            };
            sum.extend(members[same[0]].iter().map(repeated));
            orders = orders / factorial(same.len());
        }
        budget.spend(copies as u64)?;
        if solver.exactly(&sum, Need::Winner, budget)?.is_zero() {
            lost = lost + orders;
        }
        let place = chosen
            .iter()
            .rposition(|&member| member + 1 < members.len())
            .unwrap_or(0);
        let next = chosen[place] + 1;
        chosen[place..].fill(next);
    }
    Ok(lost)
}
