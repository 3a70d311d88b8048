//! Two ways to compute the values of a ranking's shapes in order of rank. A *bite* is a move, named by the square that
//! it takes.

use super::ranking::{GROUP, Ranking};
use crate::base::{Budget, Result};
use crate::engine::Cell;

/// What a table holds for each shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entries {
    Values,
    /// The length, less one, of the row that makes a lost bar if it is put above the shape.
    FirstRows,
}

impl Ranking {
    /// Lists how far below the shape's rank each option lies, and gives the number of options.
    ///
    /// `columns` is scratch space, with the offset for each column of the current row. Whole groups are written, and
    /// the next row overwrites the excess.
    #[inline]
    fn list_offsets(
        &self,
        rows: &[usize],
        columns: &mut [[u32; GROUP]],
        offsets: &mut [u32],
    ) -> usize {
        columns[..rows[0].div_ceil(GROUP)].fill([0; GROUP]);
        let mut listed = 0;
        for (terms, &length) in self.terms.iter().zip(rows).rev() {
            let groups = terms
                .as_chunks::<GROUP>()
                .0
                .iter()
                .zip(offsets[listed..].as_chunks_mut::<GROUP>().0);
            for (column, (shorter, offsets)) in
                columns[..length.div_ceil(GROUP)].iter_mut().zip(groups)
            {
                *column = std::array::from_fn(|at| {
                    column[at] + terms[length].saturating_sub(shorter[at])
                });
                *offsets = *column;
            }
            listed += length;
        }
        let Some(last) = listed.checked_sub(1) else {
            return 0;
        };
        // The poisoned square cannot be taken, so the last offset replaces its own. It also pads the last group.
        let spare = offsets[last];
        offsets[listed - rows[0]] = spare;
        offsets[last..last + GROUP].fill(spare);
        last
    }

    /// Appends values until the shape of rank `last` has one. A shape costs a step for each of its squares.
    pub(super) fn fill_by_bites<C: Cell>(
        &self,
        values: &mut Vec<C>,
        last: usize,
        budget: &Budget,
    ) -> Result<()> {
        let mut rows = self.rows(values.len() as u32);
        let squares = self.outline.squares() as usize;
        budget.reserve(squares as u64, 2 * size_of::<u32>())?;
        let mut columns = vec![[0; GROUP]; (self.outline.width() as usize).div_ceil(GROUP)];
        let mut offsets = vec![0; squares + GROUP];
        let mut seen = vec![0_u8; (squares + 1).max(256)];
        for rank in values.len()..=last {
            let bites = self.list_offsets(&rows, &mut columns, &mut offsets);
            budget.spend(1 + bites as u64 / 16)?;
            report(rank, last, budget);
            // A group is read before any of it is marked, since some processors make a read wait for earlier marks.
            for group in &offsets.as_chunks::<GROUP>().0[..bites.div_ceil(GROUP)] {
                for value in group.map(|offset| values[rank - offset as usize]) {
                    seen[value.index()] = 1;
                }
            }
            // An option's value is less than the number of bites, so this clears every mark.
            values.push(C::narrow(memchr::memchr(0, &seen).unwrap_or(bites) as u64));
            seen[..bites].fill(0);
            self.advance(&mut rows);
        }
        Ok(())
    }

    /// Does the same in a few steps for each row of a shape. It starts again from the first shape and needs far more
    /// memory, and says whether the memory limit allowed that.
    ///
    /// The options from one row are the bite at its end, and the options from that row in the shape which that bite
    /// leaves. So each row keeps, for every filling of the rows below it, the set of values that its bites reach.
    pub(super) fn fill_by_rows<C: Cell>(
        &self,
        entries: Entries,
        values: &mut Vec<C>,
        last: usize,
        budget: &Budget,
    ) -> Result<bool> {
        let height = self.outline.height();
        let words = self.outline.squares() as usize / 64 + 1;
        // A filling that reaches the end of the row is never asked for again.
        let fillings = |row: usize| {
            self.terms.get(row + 1).map_or(1, |below| {
                below[(self.outline.0[row] as usize).min(below.len() - 1)]
            })
        };
        let total: u64 = (0..height).map(|row| u64::from(fillings(row))).sum();
        let values_to_come = (last + 1 - values.len()) * size_of::<C>();
        if budget
            .reserve(
                total
                    .saturating_mul(8 * words as u64)
                    .saturating_add(values_to_come as u64),
                1,
            )
            .is_err()
        {
            return Ok(false);
        }
        let mut starts = vec![0];
        (0..height).for_each(|row| starts.push(starts[row] + fillings(row) as usize * words));
        let mut sets = vec![0_u64; starts[height]];
        let mut rows = vec![0; height];
        let mut reached = Vec::new();
        for rank in 0..=last {
            // Every first row that is shorter than the shape is won, or else the shape takes its length from one.
            let least = match entries {
                Entries::Values => 0,
                Entries::FirstRows => rows
                    .first()
                    .map_or(0, |width: &usize| width.saturating_sub(1)),
            };
            budget.spend(1 + (height * (words - least / 64)) as u64 / 8)?;
            report(rank, last, budget);
            reached.clear();
            // The rank of the rows below, as they are and as the bite at the end of this row leaves them.
            let mut whole = 0;
            let mut bitten = 0;
            let mut length_below = 0;
            for (row, (terms, &length)) in self.terms.iter().zip(&rows).enumerate().rev() {
                let current_set = starts[row] + whole * words;
                if length == 0 {
                    sets[current_set..current_set + words].fill(0);
                    continue;
                }
                let term = terms[length] as usize;
                let shorter = terms[length - 1] as usize;
                if length > length_below {
                    bitten = whole;
                    if row > 0 || length > 1 || entries == Entries::FirstRows {
                        let value = values[rank - (term - shorter)].index();
                        sets[current_set + value / 64] |= 1 << (value % 64);
                    }
                }
                // Where the row below is as long, an earlier shape has already added the bite at the end.
                let set = starts[row] + bitten * words;
                if set != current_set && current_set < starts[row + 1] {
                    (0..words).for_each(|word| sets[current_set + word] = sets[set + word]);
                }
                reached.push(set);
                whole += term;
                bitten += shorter;
                length_below = length;
            }
            if rank == values.len() && least > 0 && values[bitten].index() < least {
                values.push(values[bitten]);
            } else if rank == values.len() {
                let unions = (least / 64..words).map(|word| {
                    (
                        word,
                        reached.iter().fold(0, |all, set| all | sets[set + word]),
                    )
                });
                let mut gaps = unions.filter(|&(_, union)| union != u64::MAX);
                let (word, union) = gaps
                    .next()
                    .expect("a set has more bits than the shape has squares");
                values.push(C::narrow(
                    64 * word as u64 + u64::from(union.trailing_ones()),
                ));
            }
            self.advance(&mut rows);
        }
        Ok(true)
    }
}

#[inline]
fn report(rank: usize, last: usize, budget: &Budget) {
    if rank.is_multiple_of(1 << 16) {
        budget.report("tabulating", rank as u64, Some(last as u64));
    }
}
