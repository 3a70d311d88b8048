//! Counts the members of a family that have each image. `count --copies` raises those counts to a power in the monoid.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Int, Result};
use crate::ir::{Machine, Piece, Position, Run, Term};
use crate::misere::{Algebra, Image};
use crate::solve::images::Class;
use crate::solve::solver::Solver;

pub(crate) struct Census {
    pub algebra: Algebra,
    /// Ascending by image.
    pub counts: Vec<(Image, Int)>,
}

impl Solver<'_> {
    /// The census of the members of `runs` that lie in the domain, and of `positions`.
    pub(crate) fn census(
        &mut self,
        runs: &[Run],
        mut positions: Vec<Position>,
        budget: &Budget,
    ) -> Result<Census> {
        let mut lines = Vec::new();
        let mut machine = Machine::new(self.program, budget);
        for run in runs {
            let piece = Piece::Run(run.clone().into());
            if self.coded_line(&piece, 0, budget)?.is_some() {
                lines.push(Term::from(piece));
                continue;
            }
            for member in run.members() {
                budget.spend(4)?;
                budget.grow(&mut positions, 1)?;
                if machine.admits(&member)? {
                    positions.push(vec![member.into()]);
                }
            }
        }
        let all: Position = positions.iter().flatten().chain(&lines).cloned().collect();
        let theory = self.theory_for(&all, budget)?;
        // The algebra may change while heaps are added, so all are added before any image is kept.
        theory.compute_image(&all, budget)?;
        let mut counts = FxHashMap::<Image, Int>::default();
        let mut add = |image: Image, copies: &Int| {
            let count = counts.entry(image).or_default();
            *count = &*count + copies;
        };
        for position in &positions {
            add(theory.compute_image(position, budget)?, &Int::ONE);
        }
        for line in &lines {
            for Class { image, copies, .. } in
                theory.classes(&line.piece, budget)?.unwrap_or_default()
            {
                add(image, &copies);
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable();
        Ok(Census {
            algebra: theory.algebra().clone(),
            counts,
        })
    }
}
