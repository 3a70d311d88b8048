//! The move that leaves a board on which the second player can copy every move through its centre.

use super::region::{Cell, dominoes};
use crate::base::{Budget, Result};
use crate::ir::Coins;

/// A domino that leaves the free cells symmetric under a half turn, with no domino that meets its own image.
pub(super) fn reply(board: &Coins, budget: &Budget) -> Result<Option<[Cell; 2]>> {
    let cells: Vec<Cell> = board
        .live()
        .map(|cell| cell.map(|coordinate| coordinate as u32))
        .collect();
    let sums = cells.iter().fold([0, 0], |sums, cell| {
        [0, 1].map(|axis| sums[axis] + u64::from(cell[axis]))
    });
    let left = cells.len().saturating_sub(2).max(1) as u64;
    for domino in dominoes(&cells) {
        budget.spend(1)?;
        // The centre of a symmetric set is the mean of its cells. These are twice its coordinates.
        let totals =
            [0, 1].map(|axis| 2 * (sums[axis] - u64::from(domino[0][axis] + domino[1][axis])));
        if totals.iter().any(|total| total % left != 0) {
            continue;
        }
        let is_free = |cell: Cell| {
            !domino.contains(&cell) && board.is_live(cell.map(|coordinate| coordinate as usize))
        };
        let has_distant_image = |&cell: &Cell| {
            let image =
                [0, 1].map(|axis| (totals[axis] / left).saturating_sub(cell[axis].into()) as u32);
            let distance = cell[0].abs_diff(image[0]) + cell[1].abs_diff(image[1]);
            is_free(image) && distance > 1
        };
        let kept = cells.iter().filter(|cell| !domino.contains(cell));
        if kept.inspect(|_| budget.count(1)).all(has_distant_image) {
            return Ok(Some(domino));
        }
    }
    Ok(None)
}
