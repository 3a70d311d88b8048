//! A column of lists, and the operations on one.

use std::ops::Range;
use std::sync::Arc;

use super::{Column, NOWHERE, UNDEFINED};
use crate::base::Result;
use crate::ir::Value;

/// No longer range is listed. The examples' lists are far shorter.
const LONGEST_RANGE: i64 = 1 << 12;

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

/// The span of an undefined list.
const MISSING: Span = Span {
    start: NOWHERE,
    end: NOWHERE,
};

/// Rows may share items, so repeating a list copies nothing. Every item of a defined list is defined.
#[derive(Clone)]
pub(crate) struct Lists {
    spans: Arc<Vec<Span>>,
    items: Arc<Column>,
}

/// The spans of the lists that `fill` appends, and all their items. A list is undefined if `fill` gives `None`.
fn filled<T>(
    rows: usize,
    mut fill: impl FnMut(usize, &mut Vec<T>) -> Option<()>,
) -> (Vec<Span>, Vec<T>) {
    let mut spans = Vec::with_capacity(rows);
    let mut items = Vec::with_capacity(4 * rows);
    for row in 0..rows {
        let start = items.len();
        if fill(row, &mut items).is_some() {
            spans.push(Span {
                start: start as u32,
                end: items.len() as u32,
            });
        } else {
            items.truncate(start);
            spans.push(MISSING);
        }
    }
    (spans, items)
}

impl Lists {
    fn new(spans: Vec<Span>, items: Column) -> Self {
        Self {
            spans: Arc::new(spans),
            items: Arc::new(items),
        }
    }

    pub(super) fn undefined(rows: usize) -> Self {
        Self::new(vec![MISSING; rows], Column::repeated(0, 0))
    }

    /// Lists of the integers that `fill` appends for each row.
    pub(crate) fn of_words(
        rows: usize,
        fill: impl FnMut(usize, &mut Vec<i64>) -> Option<()>,
    ) -> Self {
        let (spans, items) = filled(rows, fill);
        Self::new(spans, Column::Words(Arc::new(items)))
    }

    pub(in crate::synth) fn of_values(values: &[Option<Value>]) -> Self {
        let (spans, items) = filled(values.len(), |row, items| {
            let list = values[row].as_ref()?;
            if list.length().ok()? > LONGEST_RANGE {
                return None;
            }
            items.extend(list.iter().ok()?.map(Some));
            Some(())
        });
        Self::checked(spans, Column::of_values(&items))
    }

    /// Lists of the cells of `source` whose places `choose` appends for each row.
    pub(super) fn chosen(
        source: &Column,
        rows: usize,
        choose: impl FnMut(usize, &mut Vec<u32>) -> Option<()>,
    ) -> Self {
        let (spans, places) = filled(rows, choose);
        Self::checked(spans, source.gathered(&places))
    }

    /// A list for each row, of the items that it owns. The owners ascend.
    pub(super) fn grouped(items: Column, owners: &[u32], has_failed: &[bool]) -> Self {
        let mut end = 0;
        let mut spans = Vec::with_capacity(has_failed.len());
        for (row, &has_failed) in (0..).zip(has_failed) {
            let start = end;
            while owners.get(end as usize) == Some(&row) {
                end += 1;
            }
            spans.push(if has_failed {
                MISSING
            } else {
                Span { start, end }
            });
        }
        Self::checked(spans, items)
    }

    /// A list with an undefined item is undefined.
    fn checked(mut spans: Vec<Span>, items: Column) -> Self {
        let is_total = matches!(&items, Column::Words(words) if !words.contains(&UNDEFINED));
        if !is_total {
            for span in &mut spans {
                if !(span.start..span.end).all(|item| items.is_defined(item as usize)) {
                    *span = MISSING;
                }
            }
        }
        Self::new(spans, items)
    }

    /// The numbers from each start to just before each end.
    pub(super) fn ranges(starts: &[i64], ends: &[i64]) -> Self {
        Self::of_words(starts.len(), |row, items| {
            let [start, end] = [starts[row], ends[row]];
            if start == UNDEFINED || end == UNDEFINED || end.checked_sub(start)? > LONGEST_RANGE {
                return None;
            }
            items.extend(start..end);
            Some(())
        })
    }

    pub(in crate::synth) fn len(&self) -> usize {
        self.spans.len()
    }

    /// How many items there are at most, for the count of steps.
    pub(in crate::synth) fn weight(&self) -> usize {
        let length = |span: &Span| (span.end - span.start) as usize;
        self.spans.iter().map(length).sum()
    }

    pub(in crate::synth) fn is_nested(&self) -> bool {
        matches!(*self.items, Column::Lists(_))
    }

    /// Where a row's items lie.
    #[inline]
    pub(in crate::synth) fn places(&self, row: usize) -> Option<Range<u32>> {
        let Span { start, end } = self.spans[row];
        (start != NOWHERE).then_some(start..end)
    }

    /// A row's items, if they are integers.
    #[inline]
    pub(in crate::synth) fn words(&self, row: usize) -> Option<&[i64]> {
        let Column::Words(words) = &*self.items else {
            return None;
        };
        let places = self.places(row)?;
        Some(&words[places.start as usize..places.end as usize])
    }

    pub(super) fn value(&self, row: usize) -> Result<Value> {
        let mut items = Vec::new();
        for place in self.places(row).unwrap_or_default() {
            items.extend(self.items.value(place as usize)?);
        }
        Value::list(items)
    }

    pub(in crate::synth) fn spell(&self, row: usize, key: &mut impl Extend<i64>) {
        let places = self.places(row);
        key.extend([places.clone().map_or(UNDEFINED, |all| all.len() as i64)]);
        match self.words(row) {
            Some(words) => key.extend(words.iter().copied()),
            None => places
                .unwrap_or_default()
                .for_each(|place| self.items.spell(place as usize, key)),
        }
    }

    pub(in crate::synth) fn gathered(&self, rows: &[u32]) -> Self {
        let span = |&row: &u32| self.spans.get(row as usize).copied().unwrap_or(MISSING);
        Self {
            spans: Arc::new(rows.iter().map(span).collect()),
            items: self.items.clone(),
        }
    }

    pub(super) fn followed_by(&self, other: &Self) -> Self {
        let offset = self.items.len() as u32;
        let moved = |span: &Span| match span.start {
            NOWHERE => MISSING,
            start => Span {
                start: start + offset,
                end: span.end + offset,
            },
        };
        let spans = self.spans.iter().copied();
        Self::checked(
            spans.chain(other.spans.iter().map(moved)).collect(),
            self.items.followed_by(&other.items),
        )
    }

    /// The row that owns each item, and the items in order.
    pub(super) fn flattened(&self) -> (Vec<u32>, Column) {
        let mut owners = Vec::with_capacity(self.weight());
        let mut places = Vec::with_capacity(owners.capacity());
        for (row, span) in (0..).zip(self.spans.iter()) {
            places.extend(span.start..span.end);
            owners.resize(places.len(), row);
        }
        (owners, self.items.gathered(&places))
    }

    /// A number for each list of integers.
    pub(super) fn folded(&self, fold: impl Fn(usize, &[i64]) -> Option<i64>) -> Column {
        (0..self.len())
            .map(|row| self.words(row).and_then(|words| fold(row, words)))
            .map(|word| word.unwrap_or(UNDEFINED))
            .collect()
    }

    /// Whether each list of lists holds the other's list of integers, or with `wanted` false whether it does not.
    pub(super) fn hold(&self, sought: &Self, wanted: bool) -> Column {
        let items = self.items.to_lists();
        sought.folded(|row, words| {
            let is_sought = |place: u32| items.words(place as usize) == Some(words);
            Some((self.places(row)?.any(is_sought) == wanted).into())
        })
    }

    pub(super) fn lengths(&self) -> Column {
        (0..self.len())
            .map(|row| self.places(row).map_or(UNDEFINED, |all| all.len() as i64))
            .collect()
    }

    pub(super) fn reversed(&self) -> Self {
        Self::chosen(&self.items, self.len(), |row, places| {
            places.extend(self.places(row)?.rev());
            Some(())
        })
    }

    /// Each list with the other's after it.
    pub(super) fn joined(&self, other: &Self) -> Self {
        let both = self.followed_by(other);
        Self::chosen(&both.items, self.len(), |row, places| {
            places.extend(both.places(row)?);
            places.extend(both.places(self.len() + row)?);
            Some(())
        })
    }

    /// One item of each list.
    pub(super) fn at(&self, indices: &[i64]) -> Column {
        let place = |(row, &index): (usize, &i64)| {
            let mut places = self.places(row)?;
            places.nth(usize::try_from(index).ok()?)
        };
        let places = indices.iter().enumerate().map(place);
        let places: Vec<u32> = places.map(|place| place.unwrap_or(NOWHERE)).collect();
        self.items.gathered(&places)
    }

    /// The part of each list from a start to just before an end. Either may lie past the list.
    pub(super) fn sliced(&self, starts: &[i64], ends: &[i64]) -> Self {
        let span = |row: usize| {
            let places = self.places(row)?;
            if starts[row] < 0 || ends[row] == UNDEFINED {
                return None;
            }
            let length = places.len() as i64;
            let start = starts[row].min(length);
            Some(Span {
                start: places.start + start as u32,
                end: places.start + ends[row].clamp(start, length) as u32,
            })
        };
        let spans = (0..self.len()).map(|row| span(row).unwrap_or(MISSING));
        Self {
            spans: Arc::new(spans.collect()),
            items: self.items.clone(),
        }
    }
}
