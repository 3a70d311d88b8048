//! The table of one code's values. It grows until it proves a period, and then gives values and moves for heaps of any
//! size.

use super::digit::{NONE, ONE, Shape, THREE, TWO};
use super::general::General;
use super::partitions::Partitions;
use super::period::next_search;
use super::rarity::Rarity;
use super::splitting::Splitting;
use super::taking::Taking;
use super::{Code, Period};
use crate::base::{Budget, Halt, Int, Result, Walked, vectors};
use crate::engine::{Column, Tape, with_cells};
use crate::nimber::Nimber;

/// The most heaps between two reports of progress.
const STRIDE: usize = 1 << 12;

/// The values of a code's heaps, as far as they have been needed.
pub(crate) struct Heaps {
    code: Code,
    laps: Option<usize>,
    values: Column,
    /// What the method has gathered from the values. It can always be built again from them.
    method: Option<Method>,
    period: Option<Period>,
    /// The table's length at the last search for a period.
    searched: usize,
}

enum Method {
    Taking(Taking),
    Splitting(Box<Splitting>),
    General(Box<General>),
    Partitions(Partitions),
}

impl Method {
    /// The method that takes values of any size.
    fn unbounded(code: &Code) -> Self {
        if code.is_hexadecimal() || code.most_heaps() <= 2 {
            Self::General(Box::new(General::new(code, vectors())))
        } else {
            Self::Partitions(Partitions::default())
        }
    }
}

impl Heaps {
    pub(crate) fn new(code: Code) -> Self {
        Self {
            laps: code.laps(),
            code,
            values: Column::default(),
            method: None,
            period: None,
            searched: 0,
        }
    }

    /// Appends values that an earlier run on the same code computed: all of `values` but the first `skipped`.
    pub(crate) fn append(
        &mut self,
        values: &Column,
        skipped: usize,
        budget: &Budget,
    ) -> Result<()> {
        self.values.extend(values, skipped..values.len(), budget)?;
        self.search_period();
        Ok(())
    }

    fn search_period(&mut self) {
        self.searched = self.values.len();
        self.period =
            with_cells!(&self.values, cells => Period::prove(&self.code, cells), _ => None);
    }

    /// The values from heap 0. None of them is a guess.
    pub(crate) fn values(&self) -> &Column {
        &self.values
    }

    /// Grows the table to `length` values, or until a period is proved. After an error it may be called again.
    pub(crate) fn extend(&mut self, length: u64, budget: &Budget) -> Result<()> {
        let end = usize::try_from(length).unwrap_or(usize::MAX);
        while self.period.is_none() && self.values.len() < end {
            budget.report("tabulating", self.values.len() as u64, Some(length));
            let next_search = next_search(self.searched, end);
            if self.values.len() < next_search {
                self.advance(next_search, budget)?;
            }
            if self.values.len() >= next_search {
                self.search_period();
            }
        }
        if self.period.is_some() {
            self.method = None;
        }
        Ok(())
    }

    /// Grows the table toward `end`.
    fn advance(&mut self, end: usize, budget: &Budget) -> Result<()> {
        let code = &self.code;
        let values = &mut self.values;
        let method = match &mut self.method {
            Some(method) => method,
            vacant => vacant.insert(match code.most_heaps() {
                1 => Method::Taking(Taking::new(code, budget)?),
                _ if code.splits_in_two() => {
                    Method::Splitting(Box::new(Splitting::new(code, vectors(), Tape::in_memory())))
                }
                _ => Method::unbounded(code),
            }),
        };
        let near = end.min(values.len() + STRIDE);
        match method {
            Method::Taking(taking) => taking.extend(code, values, near, budget),
            Method::General(general) => general.extend(code, values, near, budget),
            Method::Partitions(partitions) => partitions.extend(code, values, near, budget),
            Method::Splitting(splitting) => {
                if !splitting.extend(values, end, budget)? {
                    *method = Method::unbounded(code);
                }
                Ok(())
            }
        }
    }

    /// The period, once the table proves one.
    pub(crate) fn period(&self) -> Option<Period> {
        self.period
    }

    /// Whether a period, if there is one, can be proved.
    pub(crate) fn is_finite(&self) -> bool {
        self.laps.is_some()
    }

    pub(crate) fn can_prove(&self) -> bool {
        self.code.can_prove()
    }

    /// The value of a heap that the table or the period covers.
    pub(crate) fn get(&self, heap: &Int) -> Option<Nimber> {
        self.stand_in(heap)
            .map(|heap| self.values.get(self.index(heap)))
    }

    /// Where the table has the value of `heap`.
    fn index(&self, heap: usize) -> usize {
        match self.period {
            Some(period) if heap >= self.values.len() => period.fold(heap),
            _ => heap,
        }
    }

    /// A heap whose moves the table covers and that stands for `heap`, as [`Period::stand_in`] explains.
    fn stand_in(&self, heap: &Int) -> Option<usize> {
        match self.period.zip(self.laps) {
            Some((period, laps)) => period.stand_in(heap, laps, self.code.head_length()),
            None => heap.to_usize().filter(|&heap| heap < self.values.len()),
        }
    }

    /// The heaps left by a move from `heap` to the value `target`, where [`Heaps::get`] covers `heap`.
    pub(crate) fn reach(
        &self,
        heap: &Int,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        let (Some(near), Some(target)) = (self.stand_in(heap), target.to_u64()) else {
            return Ok(None);
        };
        Ok(self.search(near, target, budget)?.map(|parts| {
            let mut parts: Vec<Int> = parts.into_iter().map(Int::from).collect();
            if let Some(largest) = parts.last_mut() {
                *largest = &*largest + (heap - &Int::from(near));
            }
            parts
        }))
    }

    /// The heaps left by a move to the value `target`. It tries the moves that leave the fewest heaps first.
    fn search(&self, heap: usize, target: u64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        let code = &self.code;
        let value = |heap| self.values.word(self.index(heap));
        if target == value(heap) {
            return Ok(None);
        }
        if target == 0 && code.digit(heap) & NONE != 0 {
            return Ok(Some(Vec::new()));
        }
        let rests = |bit| code.amounts(bit, heap).map(|amount| heap - amount);
        if let Some(rest) = rests(ONE).find(|&rest| rest > 0 && value(rest) == target) {
            return Ok(Some(vec![rest]));
        }
        if !code.is_hexadecimal() && !code.splits_in_two() {
            return self.scan(heap, target, budget);
        }
        let split = |least: usize, total: usize, target: u64, shape: Shape| {
            let mut smalls = least..=total.saturating_sub((shape == Shape::Different).into()) / 2;
            budget
                .spend(1 + total as u64 / 16)
                .map(|()| smalls.find(|&small| value(small) ^ value(total - small) == target))
        };
        for rest in rests(TWO) {
            if let Some(small) = split(1, rest, target, code.full_digit(heap - rest).shape)? {
                return Ok(Some(vec![small, rest - small]));
            }
        }
        for rest in rests(THREE) {
            for least in 1..=rest / 3 {
                if let Some(middle) = split(least, rest - least, target ^ value(least), Shape::Any)?
                {
                    return Ok(Some(vec![least, middle, rest - least - middle]));
                }
            }
        }
        Ok(None)
    }

    /// The same by trying every move, for codes with many heaps or with modifiers.
    fn scan(&self, heap: usize, target: u64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        let mut found = None;
        let walk = self.code.options(&heap.into(), budget, &mut |parts| {
            let sizes = parts.iter().map(|part| part.saturate() as usize);
            if sizes
                .clone()
                .fold(0, |sum, size| sum ^ self.values.word(self.index(size)))
                != target
            {
                return Ok(());
            }
            found = Some(sizes.collect());
            Err(Halt::Stopped)
        });
        walk.finished().map(|()| found)
    }

    /// The table's last heap with a rare value, under the mask that makes the fewest heaps rare.
    ///
    /// Only finite codes that split a heap in two have rare values.
    pub(crate) fn last_rare(&self) -> Option<u64> {
        if !self.code.splits_in_two() {
            return None;
        }
        with_cells!(&self.values, cells => Rarity::last_rare(cells, &self.code), _ => None)
            .map(|heap| heap as u64)
    }
}
