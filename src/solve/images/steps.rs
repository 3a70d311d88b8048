//! Finds a winning move from the images of a position's components.
//!
//! For each component, `rest` is the product of all the others. A move in it wins if its option's image times `rest` is lost.

use rustc_hash::FxHashSet;

use super::{Class, Line, SHORT_LINE, Theory};
use crate::base::{Budget, Halt, Int, Result, Walked};
use crate::games::quarry;
use crate::ir::{Component, Piece, Run, Term};
use crate::misere::{Algebra, Image};
use crate::solve::step::{Step, steps};

impl Theory<'_> {
    /// A move that leaves a lost position, from a position whose image is known.
    pub(crate) fn winning_step(&self, position: &[Term], budget: &Budget) -> Result<Option<Step>> {
        let algebra = self.algebra();
        let mut classes = Vec::new();
        for (index, term) in position.iter().enumerate() {
            classes.extend(
                self.factors(term, budget)?
                    .into_iter()
                    .flatten()
                    .map(|class| (index, class)),
            );
        }
        // Products of the classes after and before each one, since a monoid has no division.
        let mut later = vec![Int::ZERO; classes.len() + 1];
        for (place, (_, class)) in classes.iter().enumerate().rev() {
            later[place] = algebra.times(
                &later[place + 1],
                &algebra.power(&class.image, &class.copies),
            );
        }
        let mut earlier = Int::ZERO;
        let mut tried = FxHashSet::default();
        for (
            (
                term,
                Class {
                    piece,
                    copies,
                    image,
                },
            ),
            later,
        ) in classes.iter().zip(&later[1..])
        {
            budget.spend(2 + copies.bit_length() / 4)?;
            earlier = algebra.times(&earlier, &algebra.power(image, &(copies - 1)));
            let rest = algebra.times(&earlier, later);
            earlier = algebra.times(&earlier, image);
            let step = match (piece, self.far_heap(piece)) {
                (Piece::Run(run), _) => self.step_in_nim_run(*term, run, &rest),
                (Piece::One(heap), _) if self.is_tame_nim(piece) => step_in_nim(*term, heap, &rest),
                (_, Some(far)) if !tried.insert((far.line, far.stand_in, rest.clone())) => None,
                (_, Some(far)) => self.step_by_code(*term, piece.sample(), &far, &rest, budget)?,
                (_, None) => self.step_by_rules(*term, piece, &rest, budget)?,
            };
            if step.is_some() {
                return Ok(step);
            }
        }
        Ok(None)
    }

    fn step_by_rules(
        &self,
        term: usize,
        piece: &Piece,
        rest: &Image,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let algebra = self.algebra();
        let mut found = None;
        let walk = steps(self.program, term, piece, budget, &mut |step| {
            if !self
                .image(&step.to, budget)?
                .is_some_and(|image| algebra.is_lost(&algebra.times(&image, rest)))
            {
                return Ok(());
            }
            found = Some(step);
            Err(Halt::Stopped)
        });
        walk.finished().map(|()| found)
    }

    /// The piece's stand-in, if it is a heap of a line and too large for its rules to be run quickly.
    fn far_heap(&self, piece: &Piece) -> Option<FarHeap> {
        let (line, _) = self.index.locate(piece)?;
        let Line { slot, code, .. } = &self.index.lines[line];
        let size = piece.sample().args[*slot]
            .as_int()
            .filter(|size| **size > SHORT_LINE as i64)?;
        self.line_image(line, size)?;
        let stand_in = match self.period(line).zip(code.laps()) {
            Some((period, laps)) => period.stand_in(size, laps, code.head_length())?,
            None => size.to_usize()?,
        };
        Some(FarHeap {
            line,
            stand_in,
            excess: size - &Int::from(stand_in),
        })
    }

    fn step_by_code(
        &self,
        term: usize,
        from: &Component,
        far: &FarHeap,
        rest: &Image,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let algebra = self.algebra();
        let line = &self.index.lines[far.line];
        let mut found = None;
        let walk = line
            .code
            .options(&far.stand_in.into(), budget, &mut |sizes| {
                let times = |product: Image, size| {
                    Some(algebra.times(&product, &self.line_image(far.line, size)?))
                };
                if !sizes
                    .iter()
                    .try_fold(rest.clone(), times)
                    .is_some_and(|image| algebra.is_lost(&image))
                {
                    return Ok(());
                }
                let mut sizes = sizes.to_vec();
                if let Some(largest) = sizes.last_mut() {
                    *largest = &*largest + &far.excess;
                }
                found = Some(
                    sizes
                        .into_iter()
                        .map(|size| from.with(line.slot, size).into())
                        .collect(),
                );
                Err(Halt::Stopped)
            });
        walk.finished()
            .map(|()| found.map(|to| Step::new(term, from.clone(), to)))
    }

    /// If any of the heaps has a winning move, so has the last one, or any that holds the top bit of the whole xor.
    fn step_in_nim_run(&self, term: usize, run: &Run, rest: &Image) -> Option<Step> {
        let algebra = self.algebra();
        let xor = algebra
            .times(rest, &Self::nim_image(&run.first, &run.count))
            .shift_right(1);
        let with_top_bit = xor
            .bit_length()
            .checked_sub(1)
            .and_then(|top| quarry::heap_with_bit(&run.first, &run.count, top));
        with_top_bit
            .into_iter()
            .chain([run.last()])
            .find_map(|size| {
                let below = Self::nim_image(&run.first, &(&size - &run.first));
                let above = Self::nim_image(&(&size + 1), &(run.last() - &size));
                step_in_nim(
                    term,
                    &run.template.with(0, size),
                    &algebra.times(rest, &algebra.times(&below, &above)),
                )
            })
    }
}

/// A heap whose moves match those of the heap `stand_in`, but for `excess` tokens in the largest heap left.
struct FarHeap {
    line: usize,
    stand_in: usize,
    excess: Int,
}

/// The winning move in a Nim heap beside a tame `rest`, if there is one.
fn step_in_nim(term: usize, heap: &Component, rest: &Image) -> Option<Step> {
    let left = Algebra::misere_value(rest);
    (left < *heap.args[0].as_int()?)
        .then(|| Step::new(term, heap.clone(), vec![heap.with(0, left).into()]))
}
