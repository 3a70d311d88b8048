//! The winners of a code's single heaps as a proved law, from the period of their images.

use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::engine::Column;
use crate::ir::{Piece, Run, Term};
use crate::law::Law;
use crate::solve::grounds::{Grounded, Reason};
use crate::solve::solver::Solver;

/// A line that ends before this heap is solved member by member.
const SHORTEST_LINE: i64 = 1 << 10;

impl Solver<'_> {
    /// The law of the winner on a long run's line, if a period is proved within `steps`, from no heap beyond the run's last.
    pub(in crate::solve) fn misere_period(
        &mut self,
        run: &Run,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Grounded<Law>>> {
        let piece = Piece::Run(run.clone().into());
        if run.last() < SHORTEST_LINE
            || self
                .coded_line(&piece, 0, budget)?
                .is_none_or(|line| line.code.laps().is_none())
        {
            return Ok(None);
        }
        let last = Piece::One(run.member(&(&run.count - 1)));
        let position = [Term::from(last.clone())];
        let theory = self.theory_for(&position, budget)?;
        theory
            .compute_image(&position, &budget.allowing(steps.min(effort::PATIENT)))
            .or_limit()?;
        let Some((line, _)) = theory.index.locate(&last) else {
            return Ok(None);
        };
        let Some(period) = theory.period(line) else {
            return Ok(None);
        };
        let mut wins = Column::default();
        for size in 0..period.preperiod + period.period {
            let Some(image) = theory.line_image(line, &Int::from(size)) else {
                return Ok(None);
            };
            wins.push(u64::from(!theory.algebra().is_lost(&image)).into(), budget)?;
        }
        let law = Law::proved_period(
            wins,
            [period.preperiod, period.period, period.checked],
            period.theorem,
        );
        Ok(Some(Grounded::by(
            law.for_winner(),
            Reason::Theorem(period.theorem),
        )))
    }
}
