//! Gives positions their images under misère play, at any size.
//!
//! `heap_index` lists the components that play can reach, and [`crate::misere`] gives each an image. A game with a code is
//! listed only until its images are proved periodic, or until `tail` shows that normal values give the rest. `steps` finds
//! a winning move from the images.

mod heap_index;
mod steps;
mod tail;

use heap_index::HeapIndex;
pub(super) use heap_index::{Line, last_heap};
pub(super) use tail::FirmTail;

use crate::base::{Budget, Int, Result};
use crate::games::octal::Period;
use crate::games::quarry;
use crate::ir::{GameId, Piece, Program, Run, Term};
use crate::misere::{Algebra, Forms, Genera, Heap, Image, Reduced, Valuation, check_period};
use crate::solve::step::parts;

/// A line that is needed up to here is listed at once, so that it can be searched while its quotient is sought.
pub(crate) const SHORT_LINE: usize = 256;
/// Between attempts to prove a period, a longer line grows by `LEAST_GROWTH` heaps and its length over `GROWTH_SHARE`.
const LEAST_GROWTH: usize = 8;
const GROWTH_SHARE: usize = 16;

/// The misère theory of one set of heaps: their images, their canonical forms, and a search of their sums.
pub(crate) struct Theory<'p> {
    program: &'p Program,
    pub index: HeapIndex<'p>,
    pub valuation: Valuation,
    /// The games that are Nim. While all is tame, their heaps need no listing.
    nims: Vec<GameId>,
    /// One for each line.
    extrapolations: Vec<Extrapolation>,
    pub forms: Forms,
    pub genera: Genera,
    pub reduced: Reduced,
}

/// What gives the images of a line past the heaps that are listed. It is discarded when the algebra changes.
#[derive(Default)]
struct Extrapolation {
    period: Option<Period>,
    tail: Option<FirmTail>,
    /// The length of the line at which they are next sought.
    next_attempt: usize,
}

impl Extrapolation {
    fn is_missing(&self) -> bool {
        self.period.is_none() && self.tail.is_none()
    }
}

/// `copies` components, boards or runs of Nim heaps with the same image, of which `piece` is the first.
pub(crate) struct Class {
    pub piece: Piece,
    pub copies: Int,
    pub image: Image,
}

impl<'p> Theory<'p> {
    pub(crate) fn new(
        program: &'p Program,
        nims: Vec<GameId>,
        lines: Vec<Line>,
        valuation: Valuation,
    ) -> Self {
        Self {
            program,
            extrapolations: lines.iter().map(|_| Extrapolation::default()).collect(),
            index: HeapIndex::new(program, lines),
            valuation,
            nims,
            forms: Forms::default(),
            genera: Genera::default(),
            reduced: Reduced::default(),
        }
    }

    pub(crate) fn algebra(&self) -> &Algebra {
        self.valuation.algebra()
    }

    pub(crate) fn period(&self, line: usize) -> Option<Period> {
        self.extrapolations[line].period
    }

    /// Whether the piece is Nim heaps whose images are known at any size.
    fn is_tame_nim(&self, piece: &Piece) -> bool {
        matches!(self.algebra(), Algebra::Tame)
            && self.nims.contains(&piece.sample().game)
            && last_heap(piece, 0).is_some()
    }

    /// The tame image of `count` Nim heaps from `first` up.
    fn nim_image(first: &Int, count: &Int) -> Image {
        Algebra::tame(
            &quarry::value(first, count).0,
            *count > 0 && first + count > 2,
        )
    }

    /// The image of a line's heap, if that is known.
    pub(crate) fn line_image(&self, line: usize, size: &Int) -> Option<Image> {
        let size = match self.period(line) {
            Some(Period {
                preperiod, period, ..
            }) if *size > preperiod as i64 => {
                preperiod + ((size - &Int::from(preperiod)) % Int::from(period)).to_usize()?
            }
            _ => size.to_usize()?,
        };
        let listed = self.index.heaps.lines[line]
            .get(size)
            .and_then(|&heap| self.valuation.image(heap));
        listed
            .map(Int::from)
            .or_else(|| self.extrapolations[line].tail.as_ref()?.image(&size.into()))
    }

    /// The image of a component or a board, if that is known.
    fn piece_image(&self, piece: &Piece) -> Option<Image> {
        if self.is_tame_nim(piece) {
            return Some(Self::nim_image(piece.sample().args[0].as_int()?, &Int::ONE));
        }
        let on_a_line = self
            .index
            .locate(piece)
            .and_then(|(line, size)| self.line_image(line, &size));
        on_a_line.or_else(|| {
            self.valuation
                .image(self.index.explored(piece)?)
                .map(Int::from)
        })
    }

    /// The members of a piece, in few classes where a period allows it. `None` if some image is not known.
    pub(crate) fn classes(&self, piece: &Piece, budget: &Budget) -> Result<Option<Vec<Class>>> {
        let period = match piece {
            Piece::Run(run) => self
                .index
                .locate(piece)
                .and_then(|(line, _)| Some((run, self.period(line)?))),
            _ => None,
        };
        let mut classes = Vec::new();
        for (index, piece) in (0_i64..).zip(parts(piece)) {
            let Some(copies) =
                period.map_or(Some(Int::ONE), |(run, period)| repeats(run, index, period))
            else {
                break;
            };
            let Some(image) = self.piece_image(&piece) else {
                return Ok(None);
            };
            budget.spend(2)?;
            budget.grow(&mut classes, 1)?;
            classes.push(Class {
                piece,
                copies,
                image,
            });
        }
        Ok(Some(classes))
    }

    /// As [`Self::classes`], but a run of Nim heaps stays whole.
    fn factors(
        &self,
        Term { copies, piece }: &Term,
        budget: &Budget,
    ) -> Result<Option<Vec<Class>>> {
        if let Piece::Run(run) = piece
            && self.is_tame_nim(piece)
            && run.step == 1
        {
            let image = Self::nim_image(&run.first, &run.count);
            return Ok(Some(vec![Class {
                piece: piece.clone(),
                copies: copies.clone(),
                image,
            }]));
        }
        let mut classes = self.classes(piece, budget)?;
        for class in classes.iter_mut().flatten() {
            class.copies = &class.copies * copies;
        }
        Ok(classes)
    }

    /// The image of a position, if that is known.
    pub(crate) fn image(&self, position: &[Term], budget: &Budget) -> Result<Option<Image>> {
        let algebra = self.algebra();
        let mut product = Int::ZERO;
        for term in position {
            let Some(classes) = self.factors(term, budget)? else {
                return Ok(None);
            };
            for Class { copies, image, .. } in classes {
                budget.spend(copies.bit_length() / 4)?;
                product = algebra.times(&product, &algebra.power(&image, &copies));
            }
        }
        Ok(Some(product))
    }

    /// Lists and values heaps until the position's image is known. After a limit it may be called again, and carries on.
    pub(crate) fn compute_image(&mut self, position: &[Term], budget: &Budget) -> Result<Image> {
        loop {
            if let Some(image) = self.image(position, budget)? {
                return Ok(image);
            }
            let mut needs = vec![0; self.extrapolations.len()];
            for Term { piece, .. } in position {
                budget.spend(2)?;
                if let Some((line, last)) = self.index.locate(piece) {
                    needs[line] = needs[line].max(last.to_usize().unwrap_or(usize::MAX));
                } else if !self.is_tame_nim(piece) {
                    for part in parts(piece) {
                        budget.spend(1).and(self.index.explore(&part, budget))?;
                    }
                }
            }
            while self.grow(&needs, budget)? {}
            for (extrapolation, &need) in self.extrapolations.iter_mut().zip(&needs) {
                if let (None, Some(tail)) = (extrapolation.period, &mut extrapolation.tail) {
                    tail.extend(need, budget)?;
                    extrapolation.period = tail.period();
                }
            }
        }
    }

    /// Lengthens each line towards its heap in `needs`, and gives every listed heap an image. It says whether to go on:
    /// a line grew, or the algebra changed.
    fn grow(&mut self, needs: &[usize], budget: &Budget) -> Result<bool> {
        let mut has_grown = false;
        for (line, &need) in needs.iter().enumerate() {
            let sizes = &self.index.heaps.lines[line];
            let is_valued = sizes
                .last()
                .is_some_and(|&heap| self.valuation.image(heap).is_some());
            if self.extrapolations[line].is_missing() && sizes.len() <= need {
                let last = if need <= SHORT_LINE {
                    need
                } else {
                    need.min(self.extrapolations[line].next_attempt)
                };
                self.index.lengthen(
                    line,
                    if is_valued {
                        last.max(sizes.len())
                    } else {
                        last
                    },
                    budget,
                )?;
                has_grown = true;
            }
        }
        budget.report("finding the quotient", self.index.heaps.len() as u64, None);
        let generation = self.valuation.generation();
        self.valuation.extend(&self.index.heaps, budget)?;
        if self.valuation.generation() != generation {
            self.extrapolations.fill_with(Extrapolation::default);
            has_grown = true;
        }
        for line in 0..needs.len() {
            if self.extrapolations[line].is_missing()
                && self.index.heaps.lines[line].len() > self.extrapolations[line].next_attempt
            {
                self.seek_period(line, budget)?;
            }
        }
        Ok(has_grown)
    }

    /// Proves a period of a line's images, or else a firm tail, if those that are known suffice.
    ///
    /// The proof for normal play shows that each later heap has the same images of options as the one a period before
    /// it. Such a heap changes nothing that the checker looks at (Plambeck and Siegel, 2008).
    pub(crate) fn seek_period(&mut self, line: usize, budget: &Budget) -> Result<()> {
        let code = &self.index.lines[line].code;
        let sizes = &self.index.heaps.lines[line];
        if let Some(laps) = code.laps() {
            budget.reserve(sizes.len() as u64, size_of::<u64>())?;
            let images: Vec<u64> = sizes
                .iter()
                .map_while(|&heap| self.valuation.image(heap))
                .collect();
            if let Some(period) = Period::prove(code, &images) {
                check_period(
                    &images,
                    period.preperiod,
                    period.period,
                    laps,
                    code.head_length(),
                )?;
                self.extrapolations[line].period = Some(Period {
                    theorem: "the periodicity theorem for misère quotients",
                    ..period
                });
            } else if matches!(self.valuation.algebra(), Algebra::Tame) {
                self.extrapolations[line].tail = FirmTail::prove(code, &images);
            }
        }
        self.extrapolations[line].next_attempt =
            sizes.len() + LEAST_GROWTH + sizes.len() / GROWTH_SHARE;
        Ok(())
    }

    /// As [`Self::listed`], but only if each component has been explored or lies near the start of a line.
    pub(crate) fn listed_if_quick(
        &mut self,
        position: &[Term],
        budget: &Budget,
    ) -> Result<Option<Vec<(Heap, Int)>>> {
        let is_near = |Term { piece, .. }: &Term| match self.index.locate(piece) {
            Some((_, last)) => last <= SHORT_LINE as i64,
            None => self.index.has_explored(piece),
        };
        position
            .iter()
            .all(is_near)
            .then(|| self.listed(position, budget))
            .transpose()
    }

    /// The heaps of a position with their copies, however long the listing takes.
    pub(crate) fn listed(
        &mut self,
        position: &[Term],
        budget: &Budget,
    ) -> Result<Vec<(Heap, Int)>> {
        let mut sum = Vec::new();
        for Term { copies, piece } in position {
            for part in parts(piece) {
                budget.spend(2)?;
                budget.grow(&mut sum, 1)?;
                let heap = match self.index.locate(&part) {
                    Some((line, size)) => {
                        let size = size.to_usize().unwrap_or(usize::MAX);
                        self.index.lengthen(line, size, budget)?;
                        self.index.heaps.lines[line][size]
                    }
                    None => self.index.explore(&part, budget)?,
                };
                sum.push((heap, copies.clone()));
            }
        }
        Ok(sum)
    }
}

/// How many members of a run the one at `index` stands for: itself, and those a whole number of periods later. `None` if an
/// earlier member stands for it.
fn repeats(
    run: &Run,
    index: i64,
    Period {
        preperiod, period, ..
    }: Period,
) -> Option<Int> {
    let is_periodic = |index: i64| index >= 0 && run.heap(&index.into()) >= preperiod as i64;
    let period = period as i64;
    if !is_periodic(index) {
        return Some(Int::ONE);
    }
    (!is_periodic(index - period)).then(|| (&run.count - index - 1) / period + 1)
}
