//! Tame codes whose large heaps are all firm, so that the engines of normal play give their images.
//!
//! Let a move take at most `t` tokens and leave at most `h` heaps, and let every heap after `f` be firm, up to one
//! beyond `h f + t`. Any move from a later heap leaves a heap beyond `f`, so all its options are firm. Their misère
//! values are then their normal values, and so is its own.

use crate::base::{Budget, Int, Result};
use crate::games::octal::{Code, Heaps, Period};
use crate::misere::{Algebra, Image};

pub(crate) struct FirmTail {
    /// The first heap after the last fickle one.
    start: usize,
    normal: Heaps,
}

impl FirmTail {
    /// The tail, if the tame images of the first heaps prove that there is one.
    pub(crate) fn prove(code: &Code, images: &[u64]) -> Option<Self> {
        let last_fickle = images
            .iter()
            .rposition(|&image| !Algebra::is_firm(&image.into()))?;
        let is_long = images.len() > code.laps()? * last_fickle + code.head_length() + 1;
        is_long.then(|| Self {
            start: last_fickle + 1,
            normal: Heaps::new(code.clone()),
        })
    }

    /// Finds the images up to the heap `last`, or until their period is proved.
    pub(crate) fn extend(&mut self, last: usize, budget: &Budget) -> Result<()> {
        self.normal.extend((last as u64).saturating_add(1), budget)
    }

    pub(crate) fn image(&self, size: &Int) -> Option<Image> {
        if *size < self.start as i64 {
            return None;
        }
        Some(Algebra::tame(&self.normal.get(size)?.0, true))
    }

    pub(crate) fn period(&self) -> Option<Period> {
        let Period {
            preperiod,
            period,
            checked,
            ..
        } = self.normal.period()?;
        let preperiod = preperiod.max(self.start);
        Some(Period {
            preperiod,
            period,
            theorem: "the normal period of a tame game",
            checked: checked.max(preperiod + period),
        })
    }
}
